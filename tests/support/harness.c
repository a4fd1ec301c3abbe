#include "tests/support/harness.h"

#include "engine/jobs/jobs.h"
#include "engine/table/formats.h"
#include "tuning/problem/field.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_BYTES = 1 << 28, COMMAND_BYTES = 4096 };

static Path scratch;
static Text out;
static Text err;

/* .ci/gpu takes the GPU's tests to another machine, in one folder that stands for both the source and the build. */
static const char *moved_or(const char *folder) {
    const char *const kit = getenv("SCANSCOPE_TEST_KIT");
    return kit != NULL ? kit : folder;
}

const char *harness_source_folder(void) {
    return moved_or(SOURCE_DIR);
}

int harness_begin(void **state) {
    (void)state;
    Error error;
    Text path = {0};
    const char *const build = moved_or(BINARY_DIR);
#ifdef __SANITIZE_ADDRESS__
    /* NVRTC lifts the stack's limit where it may, and the sanitizer then warns of every jump out of a signal handler.
     */
    (void)setrlimit(RLIMIT_STACK, &(struct rlimit){8 << 20, 8 << 20});
#endif
    text_printf(&path, "%s:%s/examples:%s", build, build, getenv("PATH"));
    const bool ok = folder_create_temporary(&scratch, &error) && chdir(scratch.text) == 0 &&
                    setenv("PATH", text_string(&path), 1) == 0 && setenv("XDG_CONFIG_HOME", scratch.text, 1) == 0 &&
                    setenv("XDG_CACHE_HOME", path_join(build, "test-cache").text, 1) == 0;
    text_free(&path);
    return ok ? 0 : -1;
}

int harness_end(void **state) {
    (void)state;
    folder_remove(scratch.text);
    text_free(&out);
    text_free(&err);
    return 0;
}

bool harness_has_gpu(void) {
    char command[COMMAND_BYTES];
    FORMAT(command, "'%s/scanscope' devices --format csv | grep -q '^gpu,.*,ok,'", moved_or(BINARY_DIR));
    return system(command) == 0; // NOLINT(cert-env33-c): a fixed command
}

static Ran run_command(const char *command) {
    char line[COMMAND_BYTES + 64];
    Error error;
    FORMAT(line, "{ %s\n} >.out 2>.err </dev/null", command);
    const int32_t status = system(line); // NOLINT(cert-env33-c): the tests are written as a user's shell commands
    text_free(&out);
    text_free(&err);
    assert_true(file_read(".out", MOST_BYTES, &out, &error) && file_read(".err", MOST_BYTES, &err, &error));
    return (Ran){WIFEXITED(status) ? WEXITSTATUS(status) : -1, text_string(&out), text_string(&err)};
}

Ran shell(const char *format, ...) {
    char command[COMMAND_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    return run_command(command);
}

Ran expect_exit(int32_t status, const char *format, ...) {
    char command[COMMAND_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    const Ran ran = run_command(command);
    if (ran.status != status) {
        (void)fprintf(stderr, "%s\n%.3000s\n%.3000s\n", command, ran.out, ran.err);
        fail_msg("exited with %d, not %d", ran.status, status);
    }
    return ran;
}

void expect_refusal(int32_t status, const char *command, const char *cause) {
    const Ran ran = expect_exit(status, "%s", command);
    assert_string_equal(ran.out, "");
    assert_contains(ran.err, cause);
    assert_int_equal(strcspn(ran.err, "\n") + 1, strlen(ran.err));
}

void assert_contains(const char *text, const char *part) {
    if (strstr(text, part) == NULL) {
        (void)fprintf(stderr, "%.6000s\n", text);
        fail_msg("'%s' is missing from the above", part);
    }
}

void assert_lacks(const char *text, const char *part) {
    if (strstr(text, part) != NULL) {
        (void)fprintf(stderr, "%.6000s\n", text);
        fail_msg("'%s' should not be in the above", part);
    }
}

void write_text(const char *path, const char *text) {
    Error error;
    assert_true(file_write(path, text, strlen(text), &error));
}

Table read_table(const char *path) {
    Table table;
    Error error;
    if (!table_read(&table, path, TABLE_KINDS, &error)) {
        fail_msg("%s", error.message);
    }
    return table;
}

size_t count_rows(const Table *table, Column column, const char *cell) {
    size_t count = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        count += table_is(table, row, column, cell);
    }
    return count;
}

void plant(const char *file, const char *from, const char *to) {
    Text source = {0};
    Text changed = {0};
    Error error;
    assert_true(
        file_read(path_join(path_join(moved_or(SOURCE_DIR), "kernels").text, file).text, MOST_BYTES, &source, &error));
    const char *const text = text_string(&source);
    const char *const at = strstr(text, from);
    assert_contains(text, from);
    text_printf(&changed, "%.*s%s%s", (int32_t)(at - text), text, to, at + strlen(from));
    (void)expect_exit(0, "rm -rf planted && mkdir -p planted/$(dirname %s)", file);
    write_text(path_join("planted", file).text, text_string(&changed));
    text_free(&source);
    text_free(&changed);
}

void fake_tree(const char *folder, const char *tuning) {
    assert_int_equal(setenv("SCANSCOPE_NVCC", SOURCE_DIR "/tests/support/fake_nvcc.sh", 1), 0);
    assert_int_equal(setenv("XDG_CACHE_HOME", scratch.text, 1), 0);
    (void)expect_exit(
        0,
        "T='%s'; mkdir -p \"$T/cuda/std/__cccl\" \"$T/cub/device\" && cd \"$T\" && touch cub/version.cuh "
        "cub/device/device_segmented_scan.cuh &&"
        "echo '#include <cub/tuning>' | tee cub/device/device_scan.cuh > cub/device/device_run_length_encode.cuh &&"
        "echo '#define CCCL_VERSION 3006000' > cuda/std/__cccl/version.h && echo '%s' > cub/tuning",
        folder, tuning);
}

void simulated_file(const char *path, const char *line) {
    fake_tree("t", "11 107");
    (void)expect_exit(0,
                      "D=" SOURCE_DIR "/tests/data; cp -n $D/loops.h .; "
                      "{ echo '// scanscope: %s'; cat $D/simulated.cu; } > next && mv next '%s'",
                      line, path);
}

void expect_run(const char *flags, const char *input, const char *output) {
    write_text("in.csv", input);
    assert_string_equal(expect_exit(0, "scanscope run --device emu --input in.csv %s", flags).out, output);
}

void expect_both_run(const char *flags, const char *input, const char *output) {
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
        char all[512];
        FORMAT(all, "--algorithm %s %s", names_at(&ALGORITHM_NAMES, algorithm), flags);
        expect_run(all, input, output);
    }
}
