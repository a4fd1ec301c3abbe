/* Measures the verifier for each primitive by itself. A trial is a mutant and a primitive, and its judge is the quick
 * level of that primitive alone, on the emulator.
 *   mutate SEED COUNT [PRIMITIVE]   draws mutants until each primitive has COUNT that change its results
 *   mutate TEXT [PRIMITIVE]         tries those whose "file function change" holds TEXT, even if they are listed
 * It exits with 1 if a survivor is not in survivors.csv, or that file lists a mutant which is caught or gone. */
#include "engine/compile/cache.h"
#include "engine/emu/emulator.h"
#include "engine/jobs/jobs.h"
#include "engine/report/report.h"
#include "engine/table/formats.h"
#include "tests/mutation/reach.h"
#include "tuning/problem/size.h"
#include "util/hash.h"
#include "util/memory.h"
#include "util/pool.h"
#include "util/sheet.h"
#include "util/tool.h"

#include <inttypes.h>
#include <sched.h>
#include <stdio.h>

#define PROGRAM BINARY_DIR "/scanscope"

/* The emulator's own checks, which test_litmus and test_planted try; what only records; and what it never compiles. */
static const char *const left_out[] = {"intrinsics/emu_", "trace",      "common/watch.h",      "intrinsics/gpu",
                                       "cub_calls/",      "support.cu", "operators/prelude.h", "operators/maths.h"};

/* The first three are the verdicts of survivors.csv. */
typedef enum {
    RESULT_SAME,
    RESULT_GPU,
    RESULT_MISSED,
    RESULT_UNLISTED,
    RESULT_CAUGHT,
    RESULT_INVALID,
    RESULT_ABSENT, /* from the primitive's kernels; or it was not tried */
    RESULT_COUNT
} Result;
static const char *const results[RESULT_COUNT] = {"same", "gpu", "missed", "UNLISTED", "caught", "invalid", "absent"};

typedef struct {
    char text[600];
} MutantName;

/* A mutant, with its trial for each primitive. */
typedef struct {
    uint64_t rank; /* first, for size_ascending */
    const Mutant *mutant;
    MutantName name;
    Result listed[PRIMITIVE_COUNT], result[PRIMITIVE_COUNT];
} Draw;

/* What a trial shows, before survivors.csv has its say. */
typedef struct {
    Result result;
    char how[160];
} Finding;

typedef struct {
    Sources sources;
    List draws;
    Kernels kernels[PRIMITIVE_COUNT];
    uint64_t wanted[PRIMITIVE_COUNT];
    _Atomic uint64_t found[PRIMITIVE_COUNT]; /* caught, or listed as missed */
    bool tries_listed;
    uint64_t judge; /* a hash of the program, this tool and the compiler */
    cpu_set_t cores;
} Study;

static MutantName name_of(const char *file, const char *function, const char *change) {
    MutantName name;
    FORMAT(name.text, "%s %s %s", file, function, change);
    return name;
}

static void require(bool ok, const Error *error) {
    if (!ok) {
        (void)fprintf(stderr, "mutate: %s\n", error->message);
        exit(2);
    }
}

/* ---- One trial ---- */

static Finding verify(const char *folder, Primitive primitive) {
    const Path output = path_join(folder, "checks.csv");
    Path cache;
    FORMAT(cache.text, "XDG_CACHE_HOME=%.4000s", folder);
    const char *const program = PROGRAM;
    const char *const arguments[] = {
        "env",         cache.text, program,    "verify",    "--device=emu", "--timeout=20",
        "--kernels",   folder,     "--output", output.text, "--primitive",  names_at(&PRIMITIVE_NAMES, primitive),
        "--fail-fast", NULL};
    Text log = {0};
    Table checks = {0};
    Error error;
    Finding finding = {RESULT_UNLISTED, "every check passes"};
    const bool passes = tool_run_within(UINT32_MAX, arguments, &log, &error);
    const bool fails =
        !passes && table_read(&checks, output.text, TABLE_KINDS, &(Error){0}) && summary_tally(&checks).bad > 0;
    for (size_t row = 0; fails && finding.result != RESULT_CAUGHT && row < checks.rows; ++row) {
        if (summary_row_is_bad(&checks, row)) {
            finding.result = RESULT_CAUGHT;
            FORMAT(finding.how, "%s in %s, check %zu: %s", table_get(&checks, row, COLUMN_STATUS),
                   table_get(&checks, row, COLUMN_CASE), row + 1, table_get(&checks, row, COLUMN_DETAIL));
        }
    }
    if (!passes && !fails) {
        require(strstr(text_string(&log), "cc failed") != NULL ||
                    strstr(text_string(&log), "cannot load compiled") != NULL,
                &error);
        finding = (Finding){RESULT_INVALID, ""};
    }
    table_free(&checks);
    text_free(&log);
    return finding;
}

/* The case shared-workspace runs a scan between any other primitive's launches, and an rle between a scan's. That
 * kernel gets the original file, since its failure would be no catch of this primitive's. */
static void confine(const Mutant *mutant, Primitive primitive, const char *mutated, const char *folder) {
    Text both = {0};
    Error error;
    text_printf(&both,
                "#if (SS_COMPACTS || SS_KEY_BYTES || SS_OFFSET_BYTES) == %d\n#line 1\n%s#else\n#line 1\n%s#endif\n",
                primitive != PRIMITIVE_SCAN, mutated, mutant->source);
    require(file_write(path_join(folder, mutant->file).text, both.bytes, both.length, &error), &error);
    text_free(&both);
}

static Finding examine(const Study *study, const Mutant *mutant, Primitive primitive, bool runs) {
    static const Finding without_run[] = {[REACH_NOTHING] = {RESULT_ABSENT, ""},
                                          [REACH_INVALID] = {RESULT_INVALID, ""},
                                          [REACH_QUICK] = {RESULT_UNLISTED, "not run"},
                                          [REACH_OTHER] = {RESULT_UNLISTED, "no kernel of the quick level has it"}};
    Path folder;
    Text source = {0};
    Error error;
    mutant_apply(mutant, &source);
    require(folder_create_temporary(&folder, &error) && sources_write(&study->sources, folder.text, &error) &&
                file_write(path_join(folder.text, mutant->file).text, source.bytes, source.length, &error),
            &error);
    const Reach reach = kernels_reached(&study->kernels[primitive], mutant, folder.text, !runs);
    const bool verifies = reach == REACH_QUICK && runs;
    if (verifies) {
        confine(mutant, primitive, text_string(&source), folder.text);
    }
    const Finding finding = verifies ? verify(folder.text, primitive) : without_run[reach];
    text_free(&source);
    folder_remove(folder.text);
    return finding;
}

/* With several cores, `verify` would compile many kernels ahead, and most mutants fail in the first. */
static void keep_to_one_core(const cpu_set_t *cores, uint32_t thread) {
    cpu_set_t one;
    CPU_ZERO(&one);
    for (size_t core = 0, number = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, cores) && number++ == thread) {
            CPU_SET(core, &one);
        }
    }
    (void)sched_setaffinity(0, sizeof one, &one);
}

/* Findings are cached, so that a study goes on where it stopped, and costs little again once its survivors are listed.
 * A mutant that is listed as changing no result counts for nothing, so a draw does not run it. */
static void run_trial(void *context, size_t piece, uint32_t thread) {
    Study *const study = context;
    Draw *const draw = LIST_AT(&study->draws, Draw, piece / PRIMITIVE_COUNT);
    const Primitive primitive = (Primitive)(piece % PRIMITIVE_COUNT);
    const Result listed = draw->listed[primitive];
    const bool runs = study->tries_listed || listed >= RESULT_MISSED;
    if (study->found[primitive] >= study->wanted[primitive]) {
        return;
    }
    MutantName key;
    Text cached = {0};
    Finding finding;
    FORMAT(key.text, "mutant %" PRIx64 " %u %d %s", study->judge, primitive, runs, draw->name.text);
    if (cache_load(key.text, &cached) && cached.length == sizeof finding) {
        memcpy(&finding, cached.bytes, sizeof finding);
    } else {
        keep_to_one_core(&study->cores, thread);
        finding = examine(study, draw->mutant, primitive, runs);
        cache_store(key.text, &finding, sizeof finding);
    }
    text_free(&cached);
    /* The emulator also refuses some harmless things, such as a prefetch outside the input. */
    const bool harmless = listed == RESULT_SAME && strncmp(finding.how, "FAULT", strlen("FAULT")) == 0;
    const Result result = finding.result == RESULT_UNLISTED || harmless ? listed : finding.result;
    draw->result[primitive] = result;
    study->found[primitive] += result == RESULT_CAUGHT || result == RESULT_MISSED;
    if (result != RESULT_ABSENT) {
        (void)printf("%s\t%s\t%zu\t%s\t%s\n", results[result], names_at(&PRIMITIVE_NAMES, primitive),
                     piece / PRIMITIVE_COUNT + 1, draw->name.text, finding.how);
        (void)fflush(stdout);
    }
}

/* ---- The study ---- */

/* A mutant's rank depends only on the seed and its name, so an edit elsewhere leaves the sample as it was. Equal lines
 * of one function give equal changes, and the later ones are numbered. */
static void list_draws(Study *study, uint64_t seed, List *mutants) {
    const Sources *const sources = &study->sources;
    Error error;
    for (uint32_t i = 0; i < sources->count; ++i) {
        bool wanted = true;
        for (size_t j = 0; j < COUNT_OF(left_out); ++j) {
            wanted &= strstr(sources->names[i], left_out[j]) == NULL;
        }
        require(!wanted || mutants_of(sources->names[i], sources->texts[i], mutants, &error), &error);
    }
    for (size_t i = 0; i < mutants->count; ++i) {
        const Mutant *const mutant = LIST_AT(mutants, const Mutant, i);
        Draw draw = {0, mutant, name_of(mutant->file, mutant->function.text, mutant->change)};
        uint32_t number = 1;
        for (const Mutant *earlier = mutants->items; earlier < mutant; ++earlier) {
            number += earlier->file == mutant->file && strcmp(earlier->change, mutant->change) == 0 &&
                      strcmp(earlier->function.text, mutant->function.text) == 0;
        }
        if (number > 1) {
            APPEND(draw.name.text, " #%u", number);
        }
        draw.rank = hash_string(seed, draw.name.text);
        for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
            draw.listed[primitive] = RESULT_UNLISTED;
            draw.result[primitive] = RESULT_ABSENT;
        }
        LIST_PUSH(&study->draws, draw);
    }
    require(study->draws.count > 0, &(Error){ERROR_INPUT, "the kernels have no mutants"});
    qsort(study->draws.items, study->draws.count, sizeof(Draw), size_ascending);
}

/* `primitives` is "all", or names with spaces between. */
static void mark(Draw *draw, const char *primitives, const char *verdict) {
    const Names verdicts = {"verdict", results, sizeof *results, RESULT_UNLISTED};
    uint32_t result = 0;
    Error error;
    require(names_parse(&verdicts, verdict, &result, &error), &error);
    for (ShortText word; text_split(&primitives, " ", word.text, sizeof word.text);) {
        Axis named = {0};
        require(axis_add_choice(FIELD_PRIMITIVE, word.text, &named, &error), &error);
        for (uint32_t i = 0; i < named.count; ++i) {
            draw->listed[named.values[i]] = (Result)result;
        }
    }
}

/* Returns how many rows name no mutant. */
static size_t mark_survivors(const List *draws) {
    const char *const path = SOURCE_DIR "/tests/mutation/survivors.csv";
    Text text = {0};
    Sheet sheet;
    Error error;
    size_t stale = 0;
    require(file_read(path, 1 << 20, &text, &error) && sheet_parse(&sheet, path, &text, ',', &error), &error);
    for (size_t row = 1; row < sheet_rows(&sheet); ++row) {
        const MutantName name =
            name_of(sheet_cell(&sheet, row, 0), sheet_cell(&sheet, row, 1), sheet_cell(&sheet, row, 2));
        size_t i = 0;
        while (i < draws->count && strcmp(LIST_AT(draws, Draw, i)->name.text, name.text) != 0) {
            ++i;
        }
        if (i < draws->count) {
            mark(LIST_AT(draws, Draw, i), sheet_cell(&sheet, row, 3), sheet_cell(&sheet, row, 4));
        } else {
            (void)printf("GONE\t%s\n", name.text);
            ++stale;
        }
    }
    sheet_free(&sheet);
    text_free(&text);
    return stale;
}

static void keep_matching(List *draws, const char *text) {
    size_t kept = 0;
    for (size_t i = 0; i < draws->count; ++i) {
        if (strstr(LIST_AT(draws, Draw, i)->name.text, text) != NULL) {
            *LIST_AT(draws, Draw, kept++) = *LIST_AT(draws, Draw, i);
        }
    }
    draws->count = kept;
}

static uint64_t hash_of_judge(void) {
    char compiler[256];
    Text programs = {0};
    Error error;
    require(emulator_compiler(compiler, sizeof compiler, &error) && file_read(PROGRAM, 1 << 30, &programs, &error) &&
                file_read("/proc/self/exe", 1 << 30, &programs, &error),
            &error);
    const uint64_t hash = hash_bytes(hash_string(0, compiler), programs.bytes, programs.length);
    text_free(&programs);
    return hash;
}

/* Prints the primitive's row, and returns how many of its trials survivors.csv has wrong. Trials that ran on past the
 * last one wanted do not count. A survivor counts as missed until it is listed. */
static size_t report(const Study *study, Primitive primitive) {
    const char *const name = names_at(&PRIMITIVE_NAMES, primitive);
    size_t counts[RESULT_COUNT] = {0};
    size_t wrongly_listed = 0;
    for (size_t i = 0;
         i < study->draws.count && counts[RESULT_CAUGHT] + counts[RESULT_MISSED] < study->wanted[primitive]; ++i) {
        const Draw *const draw = LIST_AT(&study->draws, const Draw, i);
        ++counts[draw->result[primitive]];
        if (draw->listed[primitive] != RESULT_UNLISTED && draw->result[primitive] == RESULT_CAUGHT) {
            (void)fprintf(stderr, "LISTED, but %s catches it: %s\n", name, draw->name.text);
            ++wrongly_listed;
        }
    }
    const size_t missed = counts[RESULT_MISSED] + counts[RESULT_UNLISTED];
    const size_t changing = counts[RESULT_CAUGHT] + missed;
    (void)printf("| %s | %zu | %zu | %zu | %zu | %zu | %s |\n", name, counts[RESULT_INVALID], counts[RESULT_SAME],
                 counts[RESULT_GPU], counts[RESULT_CAUGHT], missed,
                 changing > 0 ? short_printf("%.1f%%", 100.0 * (double)counts[RESULT_CAUGHT] / (double)changing).text
                              : "");
    return counts[RESULT_UNLISTED] + wrongly_listed;
}

int main(int argc, char **argv) {
    Study *const study = NEW(Study);
    uint64_t seed = 0;
    uint64_t count = UINT64_MAX;
    Axis primitives = {0};
    List mutants = {0};
    Path originals;
    Error error = {ERROR_INPUT, "usage: mutate SEED COUNT [PRIMITIVE], or mutate TEXT [PRIMITIVE]"};
    const bool draws = argc > 2 && text_to_u64(argv[1], &seed) && text_to_u64(argv[2], &count);
    const int32_t last = draws ? 3 : 2;
    require((argc == last || argc == last + 1) &&
                axis_add_choice(FIELD_PRIMITIVE, argc > last ? argv[last] : "all", &primitives, &error) &&
                sources_load(&study->sources, NULL, &error) && folder_create_temporary(&originals, &error) &&
                sources_write(&study->sources, originals.text, &error),
            &error);
    (void)setenv("XDG_CONFIG_HOME", "/absent", 1); /* the user's own profile would select other policies */
    (void)sched_getaffinity(0, sizeof study->cores, &study->cores);
    study->judge = hash_of_judge();
    study->tries_listed = !draws;
    list_draws(study, seed, &mutants);
    size_t faults = mark_survivors(&study->draws);
    keep_matching(&study->draws, draws ? "" : argv[1]);
    for (uint32_t i = 0; count > 0 && i < primitives.count; ++i) {
        const Primitive primitive = (Primitive)primitives.values[i];
        study->wanted[primitive] = count;
        require(kernels_list(&study->kernels[primitive], primitive, originals.text, &error), &error);
    }
    pool_run(study->draws.count * PRIMITIVE_COUNT, run_trial, study);
    (void)printf(
        "\n| Primitive | Do not compile | Change no result | Only on a GPU | Caught | Missed | Share caught |\n"
        "|---|--:|--:|--:|--:|--:|--:|\n");
    for (uint32_t i = 0; i < primitives.count; ++i) {
        faults += report(study, (Primitive)primitives.values[i]);
        kernels_free(&study->kernels[primitives.values[i]]);
    }
    folder_remove(originals.text);
    list_free(&study->draws);
    list_free(&mutants);
    sources_free(&study->sources);
    free(study);
    return faults > 0;
}
