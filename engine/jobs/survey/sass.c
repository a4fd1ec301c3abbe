#include "engine/jobs/survey/sass.h"

#include "engine/compile/nvcc_path.h"
#include "util/memory.h"
#include "util/pool.h"
#include "util/tool.h"

#include <fnmatch.h>

#define DIGITS "0123456789"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define WORD DIGITS CAPITALS "abcdefghijklmnopqrstuvwxyz_"

static void put_operands(const char *at, const char *end, Text *out) {
    while (at < end) {
        const size_t word = MAX(strspn(at, WORD), 1);
        const size_t letters = strspn(at, "URPB");
        if (*at == '`') {
            text_put(out, "label");
            at += strcspn(at, ")") + 1;
        } else if (strncmp(at, ".reuse", strlen(".reuse")) == 0) {
            at += strlen(".reuse");
        } else {
            const bool is_register = at[-1] != '.' && letters > 0 && letters + strspn(at + letters, DIGITS) == word;
            text_add(out, at, is_register ? letters : word);
            at += word;
        }
    }
}

void sass_normalise(const char *listing, const char *symbol, Text *out) {
    Text heading = {0};
    text_printf(&heading, "\n.text.%s:", symbol);
    const char *line = strstr(listing, text_string(&heading));
    while (line != NULL && (line = strchr(line + 1, '\n')) != NULL &&
           strncmp(line, "\n//----", strlen("\n//----")) != 0) {
        const char *at = line + 1 + strspn(line + 1, " \t");
        const char *end = at + strcspn(at, ";\n");
        if (strncmp(at, "/*", 2) == 0 && *end == ';') {
            at += 2 + strcspn(at + 2, "/") + 1;
            at += strspn(at, " \t");
            while (end > at && end[-1] == ' ') {
                --end;
            }
            if (strncmp(at, "NOP", strlen("NOP")) != 0) {
                put_operands(at, end, out);
                text_put(out, "\n");
            }
        }
    }
    text_free(&heading);
}

/* An opcode belongs to the first kind that has a pattern for it. */
static const struct {
    const char *name, *opcodes;
} KINDS[] = {
    {"atomics", "ATOM* RED REDG"},
    {"copies", "LDGSTS UBLK* UTMA* LDGDEPBAR"},
    {"global loads", "LDG LD"},
    {"global stores", "STG ST"},
    {"shared memory", "LDS* STS*"},
    {"local memory", "LDL STL"},
    {"constant loads", "LDC* ULDC"},
    {"barriers and fences", "BAR MEMBAR FENCE ERRBAR CGAERRBAR CCTL* DEPBAR SYNCS ARRIVES UCGABAR* ACQBULK PREEXIT"},
    {"between lanes", "SHFL VOTE* MATCH *REDUX ELECT WARPSYNC"},
    {"branches", "BRA BRX* JMP JMX* CALL RET EXIT BSSY BSYNC BREAK YIELD NANOSLEEP *COLLECTIVE BPT"},
    {"floating point", "F[ACFMS2R]* D[AFMS]* H[AFMS]* MUFU I2F*"},
    {"integer and other", "*"}};

static size_t kind_of(const char *line) {
    line += *line == '@' ? strcspn(line, " ") + 1 : 0;
    const ShortText opcode = short_printf("%.*s", (int32_t)strspn(line, WORD), line);
    for (size_t kind = 0;; ++kind) {
        ShortText pattern;
        for (const char *rest = KINDS[kind].opcodes; text_split(&rest, " ", pattern.text, sizeof pattern.text);) {
            if (fnmatch(pattern.text, opcode.text, 0) == 0) {
                return kind;
            }
        }
    }
}

void sass_summarise(const char *old, const char *new, Text *out) {
    size_t counts[SIDE_COUNT][COUNT_OF(KINDS)] = {{0}};
    size_t totals[SIDE_COUNT] = {0};
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        for (const char *line = side == SIDE_REF ? old : new; *line != '\0'; line = strchr(line, '\n') + 1) {
            ++counts[side][kind_of(line)];
            ++totals[side];
        }
    }
    if (strcmp(old, new) == 0) {
        text_printf(out, "the same %zu instructions, with other registers, timing, constants or attributes",
                    totals[SIDE_CMP]);
        return;
    }
    if (memcmp(counts[SIDE_REF], counts[SIDE_CMP], sizeof *counts) == 0) {
        text_printf(out, "%zu instructions, as many of each kind, but not the same", totals[SIDE_CMP]);
        return;
    }
    text_printf(out, "instructions %zu to %zu", totals[SIDE_REF], totals[SIDE_CMP]);
    for (size_t kind = 0; kind < COUNT_OF(KINDS); ++kind) {
        if (counts[SIDE_REF][kind] != counts[SIDE_CMP][kind]) {
            text_printf(out, ", %s %zu to %zu", KINDS[kind].name, counts[SIDE_REF][kind], counts[SIDE_CMP][kind]);
        }
    }
}

bool sass_is_name(const char *name) {
    return fnmatch(SASS_FOLDER "/[0-9]*-sm_[0-9]*.diff", name, FNM_PATHNAME) == 0;
}

typedef struct {
    uint64_t cubin;
    Text text;
    Error error;
} Listing;

typedef struct {
    Path program; /* the disassembler */
    const char *folder;
    List listings;
} Disassembly;

/* It is beside nvcc in a whole toolkit; else it is left to PATH. */
static Path find_disassembler(void) {
    Path nvcc;
    const Path beside = path_join(nvcc_find(&nvcc, &(Error){0}) ? path_folder(nvcc.text).text : "", "nvdisasm");
    return nvcc.text[0] != '\0' && file_exists(beside.text) ? beside : (Path){"nvdisasm"};
}

static Listing *listing_of(Disassembly *disassembly, uint64_t cubin) {
    for (size_t i = 0;; ++i) {
        if (i == disassembly->listings.count) {
            LIST_PUSH(&disassembly->listings, (Listing){cubin});
        }
        if (LIST_AT(&disassembly->listings, Listing, i)->cubin == cubin) {
            return LIST_AT(&disassembly->listings, Listing, i);
        }
    }
}

static void disassemble(void *context, size_t number, uint32_t thread) {
    (void)thread;
    const Disassembly *const disassembly = context;
    Listing *const listing = LIST_AT(&disassembly->listings, Listing, number);
    const Path cubin = path_join(disassembly->folder, cubin_file_name(listing->cubin).text);
    const char *const arguments[] = {disassembly->program.text, "--print-code", "--no-dataflow", cubin.text, NULL};
    Error error;
    if (!tool_run_within(NVCC_SECONDS, arguments, &listing->text, &error)) {
        listing->error = error;
    }
}

/* diff exits with 1 where the files differ. */
static bool write_diff(const char *folder, const Text texts[SIDE_COUNT], Text *diff, Error *error) {
    const Path old = path_join(folder, "old");
    const Path new = path_join(folder, "new");
    const char *const arguments[] = {"sh",     "-c",     "diff -u -L old -L new \"$0\" \"$1\"; test $? -le 1",
                                     old.text, new.text, NULL};
    return file_write(old.text, text_string(&texts[SIDE_REF]), texts[SIDE_REF].length, error) &&
           file_write(new.text, text_string(&texts[SIDE_CMP]), texts[SIDE_CMP].length, error) &&
           tool_run(arguments, diff, error);
}

static bool compare_pair(Disassembly *disassembly, const KernelPair *pair, Table *code, List *diffs, Error *error) {
    const Fact *const new = pair->kernels[SIDE_CMP];
    Text texts[SIDE_COUNT] = {{0}};
    Text detail = {0};
    SassDiff diff = {.row = pair->row};
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        sass_normalise(text_string(&listing_of(disassembly, pair->kernels[side]->code.cubin)->text),
                       fact_text(pair->kernels[side]), &texts[side]);
    }
    sass_summarise(text_string(&texts[SIDE_REF]), text_string(&texts[SIDE_CMP]), &detail);
    text_printf(&detail, "%s%s", table_filled(code, pair->row, COLUMN_DETAIL) ? "; " : "",
                table_get(code, pair->row, COLUMN_DETAIL));
    FORMAT(diff.name, SASS_FOLDER "/%03zu-%.*s-sm_%u.diff", diffs->count + 1,
           (int32_t)strspn(new->code.name.text, WORD), new->code.name.text, new->sm);
    text_printf(&diff.text, "%s on sm_%u, in %s\n%s\n", new->code.name.text, new->sm,
                table_get(code, pair->row, COLUMN_CALL), text_string(&detail));
    const bool ok =
        ((texts[SIDE_REF].length > 0 && texts[SIDE_CMP].length > 0) ||
         FAIL(error, ERROR_UNAVAILABLE, "nvdisasm's listing of %s is not understood", new->code.name.text)) &&
        write_diff(disassembly->folder, texts, &diff.text, error);
    if (ok) {
        table_set(code, pair->row, COLUMN_DETAIL, text_string(&detail));
        table_set(code, pair->row, COLUMN_SASS, diff.name);
        LIST_PUSH(diffs, diff);
    } else {
        text_free(&diff.text);
    }
    text_free(&texts[SIDE_REF]);
    text_free(&texts[SIDE_CMP]);
    text_free(&detail);
    return ok;
}

static void copy_cell(Table *code, size_t from, size_t to, Column column) {
    char *const cell = memory_copy_text(table_get(code, from, column));
    table_set(code, to, column, cell);
    free(cell);
}

bool sass_compare(const List *pairs, const char *folder, Table *code, List *diffs, Error *error) {
    const KernelPair *const all = pairs->items;
    Disassembly disassembly = {find_disassembler(), folder};
    for (size_t i = 0; i < SIDE_COUNT * pairs->count; ++i) {
        (void)listing_of(&disassembly, all[i / SIDE_COUNT].kernels[i % SIDE_COUNT]->code.cubin);
    }
    pool_run(disassembly.listings.count, disassemble, &disassembly);
    bool ok = true;
    for (size_t i = 0; ok && i < disassembly.listings.count; ++i) {
        const Error *const own = &LIST_AT(&disassembly.listings, const Listing, i)->error;
        ok = own->kind == ERROR_NONE ||
             FAIL(error, own->kind, "%s. `pip install nvidia-cuda-nvdisasm` has the newest; put its folder in PATH",
                  own->message);
    }
    for (const KernelPair *pair = all; ok && pair < all + pairs->count; ++pair) {
        const KernelPair *like = all;
        while (like->kernels[SIDE_REF]->code.hash != pair->kernels[SIDE_REF]->code.hash ||
               like->kernels[SIDE_CMP]->code.hash != pair->kernels[SIDE_CMP]->code.hash) {
            ++like;
        }
        ok = like != pair || compare_pair(&disassembly, pair, code, diffs, error);
        copy_cell(code, like->row, pair->row, COLUMN_DETAIL);
        copy_cell(code, like->row, pair->row, COLUMN_SASS);
    }
    for (size_t i = 0; i < disassembly.listings.count; ++i) {
        text_free(&LIST_AT(&disassembly.listings, Listing, i)->text);
    }
    list_free(&disassembly.listings);
    return ok;
}
