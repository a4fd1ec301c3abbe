/* The emulator against known answers of PTX's memory model. The programs are in litmus/pipelines/lookback.cu. */
#include "engine/emu/emulator.h"
#include "engine/engines/notation.h"
#include "engine/launch/launch.h"
#include "tests/support/harness.h"
#include "tuning/problem/axes.h"

#include <stdlib.h>

#define FOLDER SOURCE_DIR "/tests/kernels/litmus"
#define FILE_NAME "pipelines/lookback.cu"
#define CHECK(call)                                                                                                    \
    if (!(call)) {                                                                                                     \
        fail_msg("%s", error.message);                                                                                 \
        abort();                                                                                                       \
    }

enum { THREADS = 128, MEMORY_BYTES = 256, SOURCE_AT = 128, OUTCOME_WORDS = 6, SEEDS = 200, RACING_SEEDS = 3 };

/* How many threads apart its roles are. */
typedef enum { LANES = 1, WARPS = 32, BLOCKS = THREADS } Apart;

/* RACES holds for every schedule. The others also say that no race may be reported. */
typedef enum { RACES, SOMETIMES, NEVER, ALWAYS } Answer;

typedef struct {
    const char *program, *letters;
    Apart apart;
    Answer answer;
    const char *what; /* a part of the report; or the words x, y, r0, r1, r2 and r3 as digits, with . for any */
} Litmus;

#define UNORDERED "nothing orders the two"
#define UNFENCED "no proxy fence lies between the two"

static Litmus litmus_tests[] = {
    {"message", "dd", BLOCKS, ALWAYS, "111"},
    {"message", "DD", BLOCKS, ALWAYS, "111"},
    {"message", "-D", BLOCKS, RACES, "global memory, at byte 0 of the workspace: thread 0 of block 0 writes it at"},
    {"message", "D-", BLOCKS, RACES, "and thread 0 of block 1 reads it at"},
    {"message", "Bd", BLOCKS, RACES, UNORDERED},
    {"message", "dB", BLOCKS, RACES, UNORDERED},
    {"message", "pp", WARPS, RACES, UNORDERED},
    {"message", "bb", WARPS, ALWAYS, "111"},
    {"message", "db", WARPS, ALWAYS, "111"},
    {"message", "bd", WARPS, ALWAYS, "111"},
    {"message", "--", LANES, RACES, "thread 1 of block 0 reads"},
    {"message_after_fence", "DD", BLOCKS, RACES, UNORDERED},
    {"relaxed_message", "dd", BLOCKS, ALWAYS, "111"},
    {"relaxed_message", "-D", BLOCKS, SOMETIMES, "110"},
    {"relaxed_message", "D-", BLOCKS, SOMETIMES, "110"},
    {"relaxed_message", "BB", BLOCKS, SOMETIMES, "110"},
    {"relaxed_message", "bb", WARPS, ALWAYS, "111"},
    {"flag_at_block_scope", "", BLOCKS, RACES, "writes it (relaxed, at block scope)"},
    {"flag_at_block_scope", "", WARPS, ALWAYS, ".1"},
    {"plain_flag", "", BLOCKS, RACES, "reads it (relaxed)"},
    {"plain_read_of_observed_flag", "", BLOCKS, ALWAYS, ".11"},
    {"store_buffering", "DD", BLOCKS, NEVER, "..00"},
    {"store_buffering", "DD", BLOCKS, SOMETIMES, "..01"},
    {"store_buffering", "--", BLOCKS, SOMETIMES, "..00"},
    {"store_buffering", "D-", BLOCKS, SOMETIMES, "..00"},
    {"store_buffering", "dd", BLOCKS, SOMETIMES, "..00"},
    {"store_buffering", "DB", BLOCKS, SOMETIMES, "..00"},
    {"store_buffering", "DB", WARPS, NEVER, "..00"},
    {"two_writes_each", "DD", BLOCKS, NEVER, "11"},
    {"two_writes_each", "D-", BLOCKS, SOMETIMES, "11"},
    {"independent_reads", "DD", BLOCKS, NEVER, "..00"},
    {"independent_reads", "dd", BLOCKS, SOMETIMES, "..00"},
    {"coherence", "", BLOCKS, ALWAYS, "2...2"},
    {"coherence", "", BLOCKS, NEVER, "..21"},
    {"coherence", "", BLOCKS, NEVER, "..20"},
    {"coherence", "", BLOCKS, NEVER, "..10"},
    {"coherence", "", BLOCKS, SOMETIMES, "..12"},
    {"coherence_through_reader", "dd", BLOCKS, ALWAYS, "111"},
    {"coherence_through_reader", "-d", BLOCKS, SOMETIMES, "110"},
    {"increments", "", BLOCKS, NEVER, "3"},
    {"increments", "", BLOCKS, SOMETIMES, "7"},
    {"third_thread", "ddd", BLOCKS, ALWAYS, "111"},
    {"third_thread", "dd-", BLOCKS, RACES, UNORDERED},
    {"third_thread", "ddb", BLOCKS, RACES, UNORDERED},
    {"release_sequence", "ddi", BLOCKS, ALWAYS, "121"},
    {"release_sequence", "bbi", WARPS, ALWAYS, "121"},
    {"release_sequence", "dd-", BLOCKS, RACES, UNORDERED},
    {"barrier_then_message", "dds", BLOCKS, ALWAYS, "111"},
    {"barrier_then_message", "ddw", BLOCKS, RACES, "thread 32 of block 0 writes"},
    {"write_then_read", "w1", LANES, ALWAYS, "..1"},
    {"write_then_read", "x1", LANES, RACES, "shared memory, at byte 64: "},
    {"write_then_read", "w1", WARPS, RACES, UNORDERED},
    {"write_then_read", "d1", WARPS, RACES, UNORDERED},
    {"write_then_read", "s3", WARPS, ALWAYS, "..1"},
    {"write_then_read", "q1", WARPS, ALWAYS, "..1"},
    {"write_then_read", "q2", WARPS, RACES, UNORDERED},
    {"or_then_read", "w", LANES, ALWAYS, "..3"},
    {"or_then_read", "x", LANES, RACES, "writes it (relaxed, at block scope)"},
    {"or_then_read", "s", WARPS, ALWAYS, "..3"},
    {"or_then_read", "w", WARPS, RACES, UNORDERED},
    {"read_then_write", "s", WARPS, ALWAYS, ""},
    {"read_then_write", "q", WARPS, RACES, "at byte 67: "},
    {"neighbouring_bytes", "1", LANES, ALWAYS, ""},
    {"neighbouring_bytes", "2", LANES, RACES, UNORDERED},
    {"whole_struct", "s", WARPS, ALWAYS, "..0"},
    {"whole_struct", "-", WARPS, RACES, "at byte 96: "},
    {"one_output", "<", BLOCKS, ALWAYS, ""},
    {"one_output", "=", BLOCKS, RACES, "global memory"},
    {"use_before_init", "s", WARPS, ALWAYS, ""},
    {"use_before_init", "-", WARPS, RACES, "uses it as an mbarrier"},
    {"phases", "00", WARPS, ALWAYS, "..1"},
    {"phases", "02", WARPS, ALWAYS, "..1"},
    {"phases", "22", WARPS, ALWAYS, "..1"},
    {"phases", "20", WARPS, NEVER, "..1"},
    {"phases", "10", WARPS, RACES, UNORDERED},
    {"phases", "21", WARPS, RACES, UNORDERED},
    {"arrivals", "t", WARPS, ALWAYS, "..1"},
    {"arrivals", "-", WARPS, RACES, UNORDERED},
    {"async_then_read", "a-0", WARPS, ALWAYS, "..1"},
    {"async_then_read", "--0", WARPS, RACES, "an asynchronous copy started by thread 0 of block 0 writes it"},
    {"async_then_read", "as1", WARPS, ALWAYS, "..1"},
    {"async_then_read", "sa1", WARPS, RACES, UNORDERED},
    {"async_then_read", "a-1", LANES, RACES, UNORDERED},
    {"async_by_mbarrier", "-", WARPS, ALWAYS, "..1"},
    {"async_by_mbarrier", "n", WARPS, RACES, UNORDERED},
    {"bulk_then_read", "-", WARPS, ALWAYS, "..1"},
    {"bulk_then_read", "n", WARPS, RACES, "a bulk copy started by thread 0 of block 0 writes it"},
    {"init_then_bulk", "p", WARPS, ALWAYS, ""},
    {"init_then_bulk", "-", WARPS, RACES, UNFENCED},
    {"read_then_bulk", "ps--", WARPS, NEVER, "..1"},
    {"read_then_bulk", "-sp-", WARPS, NEVER, "..1"},
    {"read_then_bulk", "-s--", WARPS, RACES, UNFENCED},
    {"read_then_bulk", "DsD-", WARPS, RACES, UNFENCED},
    {"read_then_bulk", "-s-p", WARPS, RACES, UNFENCED},
    {"read_then_bulk", "p-p-", WARPS, RACES, UNORDERED},
    {"write_then_bulk", "-pk", WARPS, ALWAYS, "1"},
    {"write_then_bulk", "p-k", WARPS, RACES, UNFENCED},
    {"write_then_bulk", "-pp", WARPS, RACES, "a bulk copy started by thread 0 of block 0 reads it"},
    {"bulk_then_global", "", WARPS, RACES, "global memory"},
};

static Sources sources;
static Device *device;
static void *kernel;
static uint64_t memory;
static bool uses_clang;

static int load_programs(void **state) {
    static const Settings settings = {[FIELD_TYPE] = "i64"};
    const SmLimits limits = sm_limits(90);
    const Problem problem = settings_problem(PRIMITIVE_SCAN, settings);
    Policy policy;
    Plan plan = {{0}};
    Text binary = {0};
    Error error;
    const int status = harness_begin(state);
    if (uses_clang) {
        const Ran path = expect_exit(0, "ln -s \"$(command -v clang)\" cc && printf %%s \"$PWD:$PATH\"");
        assert_int_equal(setenv("PATH", path.out, 1), 0);
    }
    CHECK(policy_parse("lookback:threads=128,items=1", &problem, &policy, &error) &&
          plan_make(&plan, &problem, &policy, &limits, &(DeviceInfo){.limits = limits}, &error))
    KernelSpec spec = kernel_spec(&plan);
    CHECK(sources_load(&sources, FOLDER, &error) && emulator_open(&sources, &device, &error) &&
          device->ops->build(device, &spec, &binary, &error) && device->ops->load(device, &binary, &kernel, &error) &&
          device->ops->allocate(device, MEMORY_BYTES, &memory, &error))
    emulator_find_races(device);
    kernel_spec_free(&spec);
    text_free(&binary);
    return status;
}

static int unload_programs(void **state) {
    device->ops->release(device, memory, MEMORY_BYTES);
    device->ops->unload(device, kernel);
    device->ops->close(device);
    sources_free(&sources);
    return harness_end(state);
}

static bool run(const Litmus *litmus, uint64_t seed, uint64_t *words, Error *error) {
    const uint64_t source[] = {1, 1, 1, 1};
    Launch launch = {litmus->apart == BLOCKS ? 4 : 1, THREADS, MEMORY_BYTES, .seed = seed};
    launch.params = (SsParams){.workspace = memory,
                               .n = COUNT_OF(source),
                               .resident = true,
                               .delay_ns = litmus->apart,
                               .alarm = (uintptr_t)litmus->program,
                               .values = memory + SOURCE_AT};
    memcpy(launch.params.init, litmus->letters, strlen(litmus->letters));
    return device->ops->fill(device, memory, 0, MEMORY_BYTES, error) &&
           device->ops->upload(device, memory + SOURCE_AT, source, sizeof source, error) &&
           device->ops->launch(device, kernel, &launch, error) &&
           device->ops->download(device, words, memory, OUTCOME_WORDS * sizeof *words, error);
}

static void expect_marked_lines(const char *report) {
    size_t count = 0;
    for (const char *at = report; (at = strstr(at, " at " FILE_NAME ":")) != NULL; ++count) {
        at = strchr(at, ':') + 1;
        const char *line = sources_text(&sources, FILE_NAME);
        for (uint64_t number = strtoull(at, NULL, 10); number > 1; --number) {
            line = strchr(line, '\n') + 1;
        }
        if (memmem(line, strcspn(line, "\n"), "/* races */", strlen("/* races */")) == NULL) {
            fail_msg("it names a line that does not race: %s", report);
        }
    }
    if (count != 2) {
        fail_msg("it does not name two lines: %s", report);
    }
}

static void races(void **state) {
    const Litmus *const litmus = *state;
    for (uint64_t seed = 0; seed < RACING_SEEDS; ++seed) {
        uint64_t words[OUTCOME_WORDS];
        Error error;
        assert_false(run(litmus, seed, words, &error));
        assert_contains(error.message, "a race in ");
        assert_contains(error.message, litmus->what);
        assert_int_equal(error.kind, ERROR_WRONG);
        expect_marked_lines(error.message);
    }
}

static void has_its_outcomes(void **state) {
    const Litmus *const litmus = *state;
    uint32_t matches = 0;
    for (uint64_t seed = 0; litmus->answer == SOMETIMES ? seed < 10 * (uint64_t)SEEDS && matches == 0 : seed < SEEDS;
         ++seed) {
        uint64_t words[OUTCOME_WORDS] = {0};
        Error error;
        bool match = true;
        CHECK(run(litmus, seed, words, &error))
        for (size_t i = 0; litmus->what[i] != '\0'; ++i) {
            match &= litmus->what[i] == '.' || words[i] == (uint64_t)(litmus->what[i] - '0');
        }
        matches += match;
    }
    assert_int_equal(matches, litmus->answer == ALWAYS ? SEEDS : litmus->answer == SOMETIMES);
}

int main(void) {
    struct CMUnitTest tests[COUNT_OF(litmus_tests)];
    ShortText names[COUNT_OF(litmus_tests)];
    for (size_t i = 0; i < COUNT_OF(litmus_tests); ++i) {
        Litmus *const litmus = &litmus_tests[i];
        names[i] = short_printf("%s %s, %u apart", litmus->program, litmus->letters, litmus->apart);
        tests[i] = (struct CMUnitTest){.name = names[i].text,
                                       .test_func = litmus->answer == RACES ? races : has_its_outcomes,
                                       .initial_state = litmus};
    }
    const int failed = cmocka_run_group_tests(tests, load_programs, unload_programs);
    uses_clang = getenv("SCANSCOPE_TEST_LONG") != NULL; /* it has hooks of its own, and CI has it for the fuzzer */
    return failed + (uses_clang ? cmocka_run_group_tests(tests, load_programs, unload_programs) : 0);
}
