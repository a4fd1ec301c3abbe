/* The machine code of CUB's kernels, which needs nvcc and no GPU.
 * One unit holds all plans. The host object's relocations lead from each plan's entry to its kernels' stubs, whose
 * names hold those of the kernels in the cubins. */
#include "engine/engines/cub/nvcc.h"
#include "engine/engines/cub/parts.h"
#include "util/elf.h"
#include "util/hash.h"
#include "util/memory.h"
#include "util/pool.h"

#include <ctype.h>

#define TEXT ".text."
#define STUB "__device_stub_"

typedef struct {
    NvccUnit unit; /* first, so that a build leads back here */
    size_t plan_count;
    const Axis *sms;
} Compilation;

/* The last of the names that a mangled one starts with. */
static ShortText plain_name(const char *mangled) {
    ShortText name = {""};
    for (const char *at = mangled + strspn(mangled, "_ZNL"); isdigit((unsigned char)*at); at += *at == 'L') {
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
    text_printf(&heading, "'%s' for 'sm_%u'", mangled, kernel->sm);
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

/* CUB launches its empty kernel only to learn which code the driver picked. */
static bool add_kernels(const Elf *host, const bool *reached, const Elf *cubin, MachineCode kernel, const char *log,
                        Text *kernels, Error *error) {
    const size_t before = kernels->length;
    for (uint32_t i = 0; i < host->count; ++i) {
        const bool is_code = (host->sections[i].sh_flags & SHF_EXECINSTR) != 0;
        const uint32_t text = reached[i] && is_code ? kernel_of_stub(elf_name(host, i), cubin) : 0;
        const char *const mangled = text != 0 ? elf_name(cubin, text) + strlen(TEXT) : "";
        kernel.name = plain_name(mangled);
        if (text != 0 && strcmp(kernel.name.text, "EmptyKernel") != 0) {
            kernel.hash = hash_code(cubin, text);
            kernel.code_bytes = (uint32_t)cubin->sections[text].sh_size;
            read_report(log, mangled, &kernel);
            text_add(kernels, &kernel, sizeof kernel);
        }
    }
    return kernels->length > before || FAIL(error, ERROR_UNAVAILABLE, "no kernel was found in what nvcc compiled");
}

static bool read_kernels(const Compilation *compilation, const char *folder, const Elf *host, const char *log,
                         Text *kernels, Error *error) {
    const Axis *const sms = compilation->sms;
    bool *const reached = NEW_ARRAY(bool, compilation->plan_count * host->count);
    bool ok = true;
    for (size_t plan = 0; ok && plan < compilation->plan_count; ++plan) {
        elf_reach(host, elf_find(host, short_printf(TEXT "ss_cub_call_%zu", plan).text), reached + plan * host->count);
    }
    for (uint32_t i = 0; ok && i < sms->count; ++i) {
        const uint32_t sm = (uint32_t)sms->values[i];
        const ShortText name =
            sms->count > 1 ? short_printf("adapter.compute_%u.cubin", sm) : (ShortText){"adapter.cubin"};
        Elf cubin;
        ok = elf_read(&cubin, path_join(folder, name.text).text, error);
        for (uint32_t plan = 0; ok && plan < compilation->plan_count; ++plan) {
            ok = add_kernels(host, reached + (size_t)plan * host->count, &cubin, (MachineCode){plan, sm}, log, kernels,
                             error);
        }
        elf_free(&cubin);
    }
    free(reached);
    return ok;
}

static bool take_kernels(const NvccBuild *build, Text *kernels, Error *error) {
    Elf host = {0};
    const bool ok = (build->built || FAIL_IN(error, "CCCL %s", build->unit->cccl->revision.text)) &&
                    elf_read(&host, path_join(build->folder, "output").text, error) &&
                    read_kernels((const Compilation *)build->unit, build->folder, &host, build->log, kernels, error);
    elf_free(&host);
    return ok;
}

bool cub_machine_code(const Cccl *cccl, const Sources *sources, const List *plans, const Axis *sms, Text *kernels,
                      Error *error) {
    Text flags = {0};
    Text settings = {0};
    Text entries = {0};
    CubNeeds needs = {0};
    bool ok = true;
    text_printf(&flags, "-c -O0 --keep --threads=%u -Xptxas=-v -Xcompiler=-ffunction-sections,-fdata-sections",
                pool_threads());
    for (uint32_t i = 0; i < sms->count; ++i) {
        text_printf(&flags, " -gencode=arch=compute_%u,code=sm_%u", (uint32_t)sms->values[i], (uint32_t)sms->values[i]);
    }
    for (size_t i = 0; ok && i < plans->count; ++i) {
        Text entry = {0};
        ok = entry_write(cccl, (uint32_t)sms->values[0], LIST_AT(plans, const Plan, i), CALLED_PLAINLY, &entry, &needs,
                         error);
        entry_export(&entries, text_string(&entry), i);
        text_free(&entry);
    }
    cub_put_settings(&settings, needs);
    text_printf(&settings, "// cached as records of %zu bytes\n", sizeof(MachineCode));
    const Compilation compilation = {{cccl,
                                      sources,
                                      "adapter.cu",
                                      text_string(&flags),
                                      {"settings.h", "entries.h"},
                                      {&settings, &entries},
                                      take_kernels},
                                     plans->count,
                                     sms};
    ok = ok && nvcc_fetch(&compilation.unit, kernels, error);
    text_free(&flags);
    text_free(&settings);
    text_free(&entries);
    return ok;
}
