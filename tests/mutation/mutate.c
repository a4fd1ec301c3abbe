/* Measures the verifier: it runs the quick level on the emulator against a seeded sample of mutated kernels.
 *   mutate SEED COUNT   tries COUNT mutants, on all cores
 *   mutate TEXT         tries those whose "file function change" holds TEXT
 * It exits with 1 if a survivor is not in survivors.csv, or that file lists a mutant which is caught or gone. */
#include "engine/compile/sources.h"
#include "engine/jobs/jobs.h"
#include "engine/report/report.h"
#include "engine/table/formats.h"
#include "tests/mutation/mutants.h"
#include "tuning/problem/size.h"
#include "util/files.h"
#include "util/hash.h"
#include "util/pool.h"
#include "util/sheet.h"
#include "util/tool.h"

#include <stdio.h>
#include <stdlib.h>

/* Where a file is compiled. Leaving out the other kernels saves time, and could only lose a catch. The first match
 * counts. */
static const struct {
    const char *prefix, *flag;
    const char *policy; /* given outright, for one type */
} scopes[] = {
    {"intrinsics/gpu", ""},
    {"cub_calls/", ""},
    {"support.cu", ""},
    {"trace_abi.h", ""},
    {"intrinsics/emu_", ""}, /* the emulator's own checks, which test_litmus and test_planted try */
    {"pipelines/trace.h", ""},
    {"pipelines/lookahead_trace.h", ""},
    {"pipelines/lookahead", "--algorithm=lookahead"},
    {"pipelines/ring.h", "--algorithm=lookahead"},
    {"pipelines/lookback", "--algorithm=lookback"},
    {"pipelines/resident.h", "--type=i32", "--policy=lookback:threads=96,items=2,grid=resident"},
    {"pipelines/delay.h", "--algorithm=lookback"},
    {"operators/prelude.h", ""},
    {"operators/maths.h", ""},
    {"operators/file.h", ""},
    {"common/optional.h", ""},
    {"common/scaled.h", ""},
    {"operators/", "--primitive=scan,scan_by_key"},
    {"common/values.h", "--primitive=scan,scan_by_key,reduce_by_key"},
    {"common/formats.h", "--primitive=scan,scan_by_key,reduce_by_key"},
    {"common/accumulator.h", "--primitive=scan,scan_by_key"},
    {"common/lengths.h", "--primitive=rle,non_trivial_runs"},
    {"common/narrow_items.h", "--primitive=partition"},
    {"common/where.h", "--primitive=select,partition"},
    {"", "--primitive=all"},
};

static size_t scope_row(const char *file) {
    size_t i = 0;
    while (strncmp(file, scopes[i].prefix, strlen(scopes[i].prefix)) != 0) {
        ++i;
    }
    return i;
}

/* Empty for a file that the verifier never runs on the emulator. */
static ShortText scope_of(const char *file) {
    for (Primitive id = 0; id < PRIMITIVE_COUNT; ++id) {
        if (strcmp(PRIMITIVES[id]->kernel_header, file) == 0) {
            return short_printf("--primitive=%s", names_at(&PRIMITIVE_NAMES, id));
        }
    }
    return short_printf("%s", scopes[scope_row(file)].flag);
}

/* The first three are the verdicts of survivors.csv. */
typedef enum {
    RESULT_SAME,
    RESULT_GPU,
    RESULT_MISSED,
    RESULT_UNLISTED,
    RESULT_CAUGHT,
    RESULT_INVALID,
    RESULT_COUNT
} Result;
static const char *const results[RESULT_COUNT] = {"same", "gpu", "missed", "UNLISTED", "caught", "invalid"};

typedef struct {
    uint64_t rank; /* first, for size_ascending */
    const Mutant *mutant;
    Result listed, result;
} Trial;

typedef struct {
    char text[600];
} MutantName;

static MutantName name_of(const char *file, const char *function, const char *change) {
    MutantName name;
    FORMAT(name.text, "%s %s %s", file, function, change);
    return name;
}

static MutantName trial_name(const Trial *trial) {
    return name_of(trial->mutant->file, trial->mutant->function.text, trial->mutant->change);
}

static _Noreturn void die(const Error *error) {
    (void)fprintf(stderr, "mutate: %s\n", error->message);
    exit(2);
}

static void write_mutant(const Mutant *mutant, const char *folder) {
    const Path path = path_join(folder, mutant->file);
    Path parent = path;
    Text source = {0};
    Error error;
    *strrchr(parent.text, '/') = '\0';
    mutant_apply(mutant, &source);
    if (!folder_create(parent.text, &error) || !file_write(path.text, source.bytes, source.length, &error)) {
        die(&error);
    }
    text_free(&source);
}

static void try_mutant(void *trials, size_t index, uint32_t thread) {
    (void)thread;
    Trial *const trial = (Trial *)trials + index;
    Path folder;
    Path cache;
    Error error;
    if (!folder_create_temporary(&folder, &error)) {
        die(&error);
    }
    const Path kernels = path_join(folder.text, "kernels");
    const Path output = path_join(folder.text, "checks.csv");
    const ShortText scope = scope_of(trial->mutant->file);
    const char *const program = BINARY_DIR "/scanscope";
    FORMAT(cache.text, "XDG_CACHE_HOME=%.4000s", folder.text);
    const char *const arguments[] = {"env",
                                     cache.text,
                                     "XDG_CONFIG_HOME=/absent",
                                     program,
                                     "verify",
                                     "--device=emu",
                                     "--fail-fast",
                                     "--timeout=20",
                                     "--kernels",
                                     kernels.text,
                                     "--output",
                                     output.text,
                                     scope.text,
                                     scopes[scope_row(trial->mutant->file)].policy,
                                     NULL};
    Text log = {0};
    Table checks = {0};
    write_mutant(trial->mutant, kernels.text);
    if (tool_run_within(UINT32_MAX, arguments, &log, &error)) {
        trial->result = trial->listed;
    } else if (table_read(&checks, output.text, TABLE_KINDS, &(Error){0}) && summary_tally(&checks).bad > 0) {
        trial->result = RESULT_CAUGHT;
    } else if (strstr(text_string(&log), "cc failed") != NULL ||
               strstr(text_string(&log), "cannot load compiled") != NULL) {
        trial->result = RESULT_INVALID;
    } else {
        die(&error);
    }
    (void)printf("%-8s %s\n", results[trial->result], trial_name(trial).text);
    (void)fflush(stdout);
    table_free(&checks);
    text_free(&log);
    folder_remove(folder.text);
}

/* Returns how many rows name no mutant. */
static size_t mark_survivors(const List *trials) {
    const char *const path = SOURCE_DIR "/tests/mutation/survivors.csv";
    const Names verdicts = {"verdict", results, sizeof *results, RESULT_UNLISTED};
    Text text = {0};
    Sheet sheet;
    Error error;
    size_t stale = 0;
    if (!file_read(path, 1 << 20, &text, &error) || !sheet_parse(&sheet, path, &text, ',', &error)) {
        die(&error);
    }
    for (size_t row = 1; row < sheet_rows(&sheet); ++row) {
        const MutantName name =
            name_of(sheet_cell(&sheet, row, 0), sheet_cell(&sheet, row, 1), sheet_cell(&sheet, row, 2));
        uint32_t verdict = 0;
        bool found = false;
        if (!names_parse(&verdicts, sheet_cell(&sheet, row, 3), &verdict, &error)) {
            die(&error);
        }
        for (Trial *trial = trials->items; trial < LIST_AT(trials, Trial, trials->count); ++trial) {
            if (strcmp(trial_name(trial).text, name.text) == 0) {
                trial->listed = (Result)verdict;
                found = true;
            }
        }
        if (!found) {
            (void)printf("GONE     %s\n", name.text);
            ++stale;
        }
    }
    sheet_free(&sheet);
    text_free(&text);
    return stale;
}

/* A mutant's rank depends only on the seed and its name, so an edit elsewhere leaves the sample as it was. */
static void list_trials(const Sources *sources, uint64_t seed, List *mutants, List *trials) {
    Error error;
    bool ok = true;
    for (uint32_t i = 0; ok && i < sources->count; ++i) {
        ok = scope_of(sources->names[i]).text[0] == '\0' ||
             mutants_of(sources->names[i], sources->texts[i], mutants, &error);
    }
    for (size_t i = 0; ok && i < mutants->count; ++i) {
        Trial trial = {0, LIST_AT(mutants, const Mutant, i), RESULT_UNLISTED, RESULT_UNLISTED};
        trial.rank = hash_string(seed, trial_name(&trial).text);
        ok = LIST_ADD(trials, trial, &error);
    }
    if (!ok || trials->count == 0) {
        die(&error);
    }
    qsort(trials->items, trials->count, sizeof(Trial), size_ascending);
}

/* Equal lines of one function give mutants of one name, which is rightly listed if any of them survives. */
static bool any_so_named_survives(const Trial *trials, size_t count, const Trial *trial) {
    bool any = false;
    for (size_t i = 0; i < count; ++i) {
        any |= trials[i].rank == trial->rank && trials[i].result == trial->listed;
    }
    return any;
}

static size_t report(const Trial *trials, size_t count, size_t all) {
    size_t counts[RESULT_COUNT] = {0};
    size_t wrongly_listed = 0;
    for (size_t i = 0; i < count; ++i) {
        ++counts[trials[i].result];
        if (trials[i].listed != RESULT_UNLISTED && !any_so_named_survives(trials, count, &trials[i])) {
            (void)printf("LISTED, but %s: %s\n", results[trials[i].result], trial_name(&trials[i]).text);
            ++wrongly_listed;
        }
    }
    const size_t changing = counts[RESULT_CAUGHT] + counts[RESULT_MISSED] + counts[RESULT_UNLISTED];
    (void)printf(
        "Of %zu mutants, %zu were tried: %zu do not compile, %zu change no result, and only a GPU could see %zu.\n"
        "Of the other %zu, the quick level caught %zu (%.1f%%); %zu survivors are not listed.\n",
        all, count, counts[RESULT_INVALID], counts[RESULT_SAME], counts[RESULT_GPU], changing, counts[RESULT_CAUGHT],
        100.0 * (double)counts[RESULT_CAUGHT] / (double)MAX(changing, 1), counts[RESULT_UNLISTED]);
    return counts[RESULT_UNLISTED] + wrongly_listed;
}

int main(int argc, char **argv) {
    uint64_t seed = 0;
    uint64_t count = 0;
    Sources sources;
    List mutants = {0};
    List trials = {0};
    Error error = {ERROR_INPUT, "usage: mutate SEED COUNT, or mutate TEXT"};
    if ((argc != 2 && (argc != 3 || !text_to_u64(argv[1], &seed) || !text_to_u64(argv[2], &count))) ||
        !sources_load(&sources, NULL, &error)) {
        die(&error);
    }
    list_trials(&sources, seed, &mutants, &trials);
    size_t faults = mark_survivors(&trials);
    for (size_t i = 0; argc == 2 && i < trials.count; ++i) {
        if (strstr(trial_name(LIST_AT(&trials, Trial, i)).text, argv[1]) != NULL) {
            *LIST_AT(&trials, Trial, count++) = *LIST_AT(&trials, Trial, i);
        }
    }
    count = MIN(count, trials.count);
    if (!pool_run(count, try_mutant, trials.items, &error)) {
        die(&error);
    }
    faults += report(trials.items, count, trials.count);
    list_free(&trials);
    list_free(&mutants);
    sources_free(&sources);
    return faults > 0;
}
