/* The machine code of CUB's kernels, which needs nvcc and no GPU.
 * The host object's relocations lead from each entry to its kernels' stubs, whose
 * names hold those of the kernels in the cubins. */
#include "engine/engines/cub/survey.h"
#include "util/elf.h"
#include "util/hash.h"
#include "util/memory.h"

#include <ctype.h>

#define TEXT ".text."
#define STUB "__device_stub_"

ShortText code_plain_name(const char *mangled) {
    ShortText name = short_printf("%.*s", (int32_t)strcspn(mangled, "]"), mangled);
    for (const char *at = strncmp(mangled, "_Z", 2) == 0 ? mangled + strspn(mangled, "_ZNL") : "";
         isdigit((unsigned char)*at); at += *at == 'L') {
        char *start = NULL;
        const size_t length = strtoul(at, &start, 10);
        FORMAT(name.text, "%.*s", (int32_t)length, start);
        at = start + strnlen(start, length);
    }
    return name;
}

static uint32_t number_before(const char *start, const char *end, const char *words) {
    const char *at = memmem(start, (size_t)(end - start), words, strlen(words));
    while (at != NULL && at > start && isdigit((unsigned char)at[-1])) {
        --at;
    }
    return at != NULL ? (uint32_t)strtoul(at, NULL, 10) : 0;
}

static void read_report(const char *log, const char *mangled, MachineCode *kernel) {
    Text heading = {0};
    text_printf(&heading, "'%s' for 'sm_%u'", mangled, kernel->target);
    const char *const start = strstr(log, text_string(&heading));
    const char *const used = start != NULL ? strstr(start, "Used ") : NULL;
    if (used != NULL) {
        const char *const end = strchrnul(used, '\n');
        kernel->registers = number_before(start, end, " registers");
        kernel->stack_bytes = number_before(start, end, " bytes stack frame");
        kernel->spill_bytes = number_before(start, end, " bytes spill stores");
        kernel->shared_bytes = number_before(start, end, " bytes smem");
    }
    text_free(&heading);
}

/* A kernel's constant banks and shared memory are sections that end in its name. */
static uint64_t hash_code(const Elf *cubin, uint32_t text) {
    const char *const suffix = elf_name(cubin, text) + strlen(TEXT) - 1;
    uint64_t hash = hash_bytes(0, elf_contents(cubin, text), cubin->sections[text].sh_size);
    for (uint32_t i = 0; i < cubin->count; ++i) {
        const char *const name = elf_name(cubin, i);
        const Elf64_Shdr *const section = &cubin->sections[i];
        if (strncmp(name, ".nv.", strlen(".nv.")) != 0 || strcmp(strchrnul(name + strlen(".nv."), '.'), suffix) != 0) {
            continue;
        }
        if (strncmp(name, ".nv.constant", strlen(".nv.constant")) == 0) {
            hash += hash_bytes(1, elf_contents(cubin, i), section->sh_size);
        } else if (section->sh_type == SHT_NOBITS) {
            hash += hash_at(2, section->sh_size);
        }
    }
    return hash;
}

/* The kernel that a host section is the stub of; 0 for none. */
static uint32_t kernel_of_stub(const char *section, const Elf *cubin) {
    const char *const stub = strstr(section, STUB "_Z");
    for (uint32_t i = 0; stub != NULL && i < cubin->count; ++i) {
        const char *const name = elf_name(cubin, i);
        if (strncmp(name, TEXT, strlen(TEXT)) == 0 &&
            strncmp(stub + strlen(STUB), name + strlen(TEXT), strlen(name) - strlen(TEXT)) == 0) {
            return i;
        }
    }
    return 0;
}

/* Between a kernel's parameters and its body, the PTX states how it may be launched: its threads, its cluster. */
static Text attributes_of(const char *ptx, const char *mangled) {
    Text heading = {0};
    Text attributes = {0};
    text_printf(&heading, ".entry %s(", mangled);
    const char *const start = strstr(ptx, text_string(&heading));
    const char *const after = start != NULL ? strchrnul(start, ')') : "";
    text_add(&attributes, after, strcspn(after, "{"));
    text_free(&heading);
    return attributes;
}

uint64_t code_product_after(const char *text, const char *words, char separator) {
    const char *const found = strstr(text, words);
    uint64_t product = found != NULL;
    for (char *end = NULL; found != NULL && (end == NULL || *end == separator);) {
        product *= strtoull(end == NULL ? found + strlen(words) : end + 1, &end, 10);
    }
    return product;
}

/* What nvcc made for one target. */
typedef struct {
    Elf cubin;
    Text ptx;
    const char *log;
    MachineCode common; /* to its kernels */
} Compiled;

/* CUB launches its empty kernel only to learn which code the driver picked. */
static void add_kernel(const Compiled *compiled, uint32_t text, uint32_t entry, Text *facts) {
    const char *const mangled = elf_name(&compiled->cubin, text) + strlen(TEXT);
    Fact fact = {FACT_KERNEL, entry, compiled->common.target, .code = compiled->common};
    fact.code.name = code_plain_name(mangled);
    Text attributes = attributes_of(text_string(&compiled->ptx), mangled);
    fact.code.hash = hash_string(hash_code(&compiled->cubin, text), text_string(&attributes));
    fact.code.code_bytes = (uint32_t)compiled->cubin.sections[text].sh_size;
    fact.code.most_threads = (uint32_t)code_product_after(text_string(&attributes), "ntid ", ',');
    text_free(&attributes);
    read_report(compiled->log, mangled, &fact.code);
    if (strcmp(fact.code.name.text, "EmptyKernel") != 0) {
        facts_add(facts, fact, mangled);
    }
}

/* It is to be freed, even on failure. */
static bool compiled_read(Compiled *compiled, const NvccBuild *build, const char *cubin, uint32_t target, Text *facts,
                          Error *error) {
    *compiled = (Compiled){.log = build->log, .common.target = target};
    if (!elf_read(&compiled->cubin, path_join(build->folder, cubin).text, error)) {
        return false;
    }
    const Text *const bytes = &compiled->cubin.bytes;
    compiled->common.cubin = hash_bytes(0, bytes->bytes, bytes->length);
    facts_add_bytes(facts, (Fact){FACT_CUBIN, .code = compiled->common}, bytes->bytes, bytes->length);
    return true;
}

static void compiled_free(Compiled *compiled) {
    elf_free(&compiled->cubin);
    text_free(&compiled->ptx);
}

static void add_reached(const Elf *host, const bool *reached, const Compiled *compiled, uint32_t entry, Text *facts) {
    for (uint32_t i = 0; i < host->count; ++i) {
        const bool is_code = (host->sections[i].sh_flags & SHF_EXECINSTR) != 0;
        const uint32_t text = reached[i] && is_code ? kernel_of_stub(elf_name(host, i), &compiled->cubin) : 0;
        if (text != 0) {
            add_kernel(compiled, text, entry, facts);
        }
    }
}

bool code_read_kernels(const NvccBuild *build, size_t entry_count, const Axis *targets, Text *facts, Error *error) {
    Elf host;
    bool ok = elf_read(&host, path_join(build->folder, "survey.o").text, error);
    bool *const reached = NEW_ARRAY(bool, entry_count *host.count);
    for (size_t entry = 0; ok && entry < entry_count; ++entry) {
        const uint32_t section = elf_find(&host, short_printf(TEXT "ss_cub_call_%zu", entry).text);
        if (section != 0) { /* else it was ruled out */
            elf_reach(&host, section, reached + entry * host.count);
        }
    }
    for (uint32_t i = 0; ok && i < targets->count; ++i) {
        const uint32_t target = (uint32_t)targets->values[i];
        const ShortText stem =
            short_printf(targets->count > 1 ? "survey.compute_%u" : "survey%.0u", targets->count > 1 ? target : 0);
        Compiled compiled;
        ok = compiled_read(&compiled, build, short_printf("%s.cubin", stem.text).text, target, facts, error) &&
             file_read(path_join(build->folder, short_printf("%s.ptx", stem.text).text).text, 1 << 30, &compiled.ptx,
                       error);
        for (uint32_t entry = 0; ok && entry < entry_count; ++entry) {
            add_reached(&host, reached + (size_t)entry * host.count, &compiled, entry, facts);
        }
        compiled_free(&compiled);
    }
    free(reached);
    elf_free(&host);
    return ok;
}

bool code_read_file(const NvccBuild *build, uint32_t target, Text *facts, Error *error) {
    Compiled compiled = {0};
    const char *const file = path_name(build->unit->unit);
    const char *const dot = strrchr(file, '.');
    Path ptx;
    FORMAT(ptx.text, "%s/%.*s.ptx", build->folder, (int32_t)(dot != NULL ? (size_t)(dot - file) : strlen(file)), file);
    const bool ok = build->built && compiled_read(&compiled, build, "output", target, facts, error) &&
                    file_read(ptx.text, 1 << 30, &compiled.ptx, error);
    for (uint32_t i = 0; ok && i < compiled.cubin.count; ++i) {
        if (strncmp(elf_name(&compiled.cubin, i), TEXT, strlen(TEXT)) == 0) {
            add_kernel(&compiled, i, 0, facts);
        }
    }
    compiled_free(&compiled);
    return ok;
}

bool code_write_cubins(const Text *facts, const char *folder, Error *error) {
    bool ok = true;
    for (const Fact *fact = facts_first(facts); ok && *folder != '\0' && fact != NULL; fact = facts_next(facts, fact)) {
        if (fact->kind == FACT_CUBIN) {
            const Path path = path_join(folder, cubin_file_name(fact->code.cubin).text);
            ok = file_exists(path.text) || file_write(path.text, fact_text(fact), fact->text_bytes, error);
        }
    }
    return ok;
}
