/* What every test program shares: cmocka, a scratch folder to work in, and a way to run the real binary. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "engine/table/table.h"
#include "util/files.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { EXIT_SKIPPED = 77 };

#define RELEASED SOURCE_DIR "/tests/released/0.1.0/"
#define COLUMNS_NAMED SOURCE_DIR "/tests/support/columns.sh "
#define PLAIN_OPERATOR SOURCE_DIR "/tests/fuzz/seeds/operator/plain"
#define EXAMPLE_OPERATORS SOURCE_DIR "/examples/operators/"

/* A group's setup and teardown. The scratch folder is the working folder and holds the user's configuration, and
 * scanscope is in PATH. Compiled kernels are shared between tests, in the build folder. */
int harness_begin(void **state);
int harness_end(void **state);

bool harness_has_gpu(void);

/* SOURCE_DIR, or what stands for it on the machine of .ci/gpu. */
const char *harness_source_folder(void);

#define RUN_TESTS(tests) cmocka_run_group_tests(tests, harness_begin, harness_end)
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Valid until the next command. */
typedef struct {
    int32_t status;
    const char *out, *err;
} Ran;

Ran shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Fails the test, showing what was printed, unless the command exits so. */
Ran expect_exit(int32_t status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* It must exit so, print nothing, and say `cause` in one line. */
void expect_refusal(int32_t status, const char *command, const char *cause);

void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);
void write_text(const char *path, const char *text);
Table read_table(const char *path);

/* `run` on the emulator turns `input`, as in.csv, into `output`; and the same with each algorithm. */
void expect_run(const char *flags, const char *input, const char *output);
void expect_both_run(const char *flags, const char *input, const char *output);
size_t count_rows(const Table *table, Column column, const char *cell);

/* Makes a folder that passes for CCCL 3.6.0, and has fake_nvcc.sh answer for it from then on. That file explains
 * `tuning`. */
void fake_tree(const char *folder, const char *tuning);

/* Before a command, after fake_tree: it then runs on the simulated GPU of sim/sim.h. */
#define SIM_LIBRARY BINARY_DIR "/tests/libsim_gpu.so"
#define ON_SIM                                                                                                         \
    "env SCANSCOPE_DRIVER=" SIM_LIBRARY " SCANSCOPE_CUPTI=" SIM_LIBRARY " SCANSCOPE_NVML=" SIM_LIBRARY                 \
    " FAKE_NVCC_BUILDS=" SIM_LIBRARY " "

/* Writes tests/data/simulated.cu there, with those words on its scanscope: line, and has fake_nvcc.sh compile it from
 * then on. The tree `t` is made too. */
void simulated_file(const char *path, const char *line);

/* Copies a kernel file into the folder `planted`, with the first `from` replaced. Earlier plantings are removed. */
void plant(const char *file, const char *from, const char *to);

/* Arguments for it: a look back that forgets every window but its last. */
#define LAST_WINDOW_ONLY                                                                                               \
    "pipelines/lookback_prefix.h", "carry_join(carry_warp_total(window.carry), prefix)",                               \
        "carry_warp_total(window.carry)"

#endif
