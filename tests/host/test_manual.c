/* Every command that the manual or the help shows is run. One that needs a GPU, or a real CCCL tree, must get as far as
 * saying so. */
#include "tests/support/harness.h"
#include "tui/cli/options.h"

#include <glob.h>
#include <stdlib.h>

/* What the examples take for granted. */
static void make_files(void) {
    static const char *const trees[] = {"cccl", "main", "mine", "old", "new", "3.5", "3.6", "wheel"};
    for (size_t i = 0; i < COUNT_OF(trees); ++i) {
        fake_tree(trees[i], "11 107");
    }
    write_text("new.csv", "format_version,primitive,type,op,sm_min,sm_max,algorithm,threads,items\n1,scan,i8,sum,90,90,"
                          "lookback,128,12\n");
    write_text("data.csv", "value\n1\n2\n3\n");
    (void)expect_exit(
        0,
        "for f in old i8 new-gpu; do cp new.csv $f.csv; done; cp data.csv values.csv; cp data.csv mine.csv;"
        "for f in before after scan; do cp " RELEASED "compare.csv $f.csv; done;"
        "for f in mine bytes keys mask; do scanscope run --device emu --type u8 --input data.csv --output $f.npy; done;"
        "cp -r " SOURCE_DIR "/examples " SOURCE_DIR "/kernels .; mkdir -p cluster profiles;"
        "cp -r " SOURCE_DIR "/profiles/results/h100-signoff last-month; cp -r last-month cluster/a; cp "
        "examples/kernels/three_pass.cu mine.cu");
    (void)expect_exit(
        0, "cd cccl && git init -qb main && for tag in v3.3.4 v3.4.0; do echo $tag > cub/other && git add . &&"
           "git -c user.name=n -c user.email=n@example.org commit -qm $tag && git tag $tag; done");
}

/* `run` is made to work on the emulator. Returns whether it ran to its end. */
static bool try_command(const char *where, const char *line) {
    const char *const command = line + (strncmp(line, "build/", strlen("build/")) == 0 ? strlen("build/") : 0);
    const char *const comment = strstr(command, "  #");
    const int32_t length = (int32_t)(comment != NULL ? (size_t)(comment - command) : strlen(command));
    const bool emulates = strncmp(command, "scanscope run ", strlen("scanscope run ")) == 0 &&
                          strstr(command, "--device") == NULL && strstr(command, "--cccl") == NULL &&
                          strstr(command, "--source") == NULL;
    const Ran ran = shell("SCANSCOPE_DRIVER=/absent %.*s%s", length, command, emulates ? " --device emu" : "");
    const bool lacks_gpu = ran.status == 3 && (strstr(ran.err, "GPU") != NULL || strstr(ran.err, "driver") != NULL);
    const bool lacks_terminal = ran.status == 2 && strstr(ran.err, "the screen needs a terminal") != NULL;
    const bool lacks_nvcc = ran.status == 3 && (strstr(ran.err, "this one compiles no kernels") != NULL ||
                                                strstr(ran.err, "this nvcc has no target") != NULL);
    if (ran.status != 0 && !lacks_gpu && !lacks_terminal && !lacks_nvcc) {
        fail_msg("%s: %s\nexited with %d: %s", where, line, ran.status, ran.err);
    }
    return ran.status == 0;
}

static bool is_ours(const char *line) {
    return strncmp(line, "scanscope", strlen("scanscope")) == 0 ||
           strncmp(line, "build/scanscope ", strlen("build/scanscope ")) == 0 ||
           strncmp(line, "printf ", strlen("printf ")) == 0 || (strstr(line, "planted/") != NULL);
}

static uint32_t try_page(const char *path) {
    Text page = {0};
    uint32_t finished = 0;
    bool in_shell = false;
    assert_true(file_read(path, 1 << 20, &page, &(Error){0}));
    for (char *at = page.bytes; (at = strstr(at, "\\\n")) != NULL;) {
        at[0] = at[1] = ' ';
    }
    for (char *cursor = page.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        in_shell = strncmp(line, "```", 3) == 0 ? strcmp(line, "```sh") == 0 : in_shell;
        finished += in_shell && is_ours(line) && try_command(path, line);
    }
    text_free(&page);
    return finished;
}

TEST(the_manuals_commands_run) {
    glob_t pages;
    uint32_t finished = 0;
    make_files();
    assert_int_equal(glob(SOURCE_DIR "/{README,docs/*}.md", GLOB_BRACE, NULL, &pages), 0);
    for (size_t i = 0; i < pages.gl_pathc; ++i) {
        finished += try_page(pages.gl_pathv[i]);
    }
    globfree(&pages);
    assert_in_range(finished, 10, UINT32_MAX);
}

TEST(the_helps_examples_run) {
    char line[256];
    (void)expect_exit(0, "for f in before after scan saved; do cp " RELEASED "compare.csv $f.csv; done");
    for (CommandId id = 0; id < COMMAND_COUNT; ++id) {
        for (const char *rest = COMMANDS[id].examples; text_split(&rest, "\n", line, sizeof line);) {
            (void)(*line != '\0' && try_command("--help", line));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_manuals_commands_run),
                                       cmocka_unit_test(the_helps_examples_run)};
    return RUN_TESTS(tests);
}
