/* A full disk, a damaged cache, a kill and a second instance lose nothing, and never lead to a wrong kernel. */
#include "engine/compile/cache.h"
#include "tests/support/harness.h"
#include "tuning/problem/size.h"
#include "tuning/profile/save.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CACHE "export XDG_CACHE_HOME=$PWD/cache; "
#define CHECK                                                                                                          \
    "scanscope verify --device emu --primitive scan --type i32 --case tile+1 --policy lookback:threads=64,items=4 "    \
    "--op "
#define RESOURCES                                                                                                      \
    "scanscope policy --sm 90 --primitive scan --type i32 --n 1 --resources --format csv --policy "                    \
    "lookback:threads=64,items=4"
#define EXPORT "scanscope policy --sm 90 --output out.csv"

/* Writes fail beyond 2 KiB, as on a disk that has just filled. */
#define FULL_AT_2K "ulimit -f 4; "

static bool dies_in_fsync;

/* This stands in for the C library's, so that a writer can be killed with its draft written and not yet renamed. */
int fsync(int descriptor) { // NOLINT(readability-inconsistent-declaration-parameter-name)
    return dies_in_fsync ? raise(SIGKILL) : fdatasync(descriptor);
}

/* True in a child, which its first write kills. False in the parent, once that has happened. */
static bool in_doomed_writer(void) {
    int32_t status = 0;
    dies_in_fsync = fork() == 0;
    assert_true(dies_in_fsync || (wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
    return dies_in_fsync;
}

TEST(a_damaged_or_misplaced_cache_entry_is_rebuilt) {
    static const char *const damages[] = {
        "printf damage | dd of=$1 bs=1 seek=2000 conv=notrunc", "truncate -s 3000 $1", "truncate -s 0 $1",
        "mv $1 swapped && mv $2 $1 && mv swapped $2", /* each now holds the other operator's kernel */
        "rm $1 && mkdir $1"};
    (void)expect_exit(0, CACHE CHECK "sum,max && mv cache sound");
    for (size_t i = 0; i < COUNT_OF(damages); ++i) {
        (void)expect_exit(0,
                          CACHE "cp -r sound cache && set -- cache/scanscope/* && %s && ! diff -r cache sound && " CHECK
                                "sum,max && ! grep -r damage cache && rm -r cache",
                          damages[i]);
    }
}

TEST(an_edited_kernel_is_not_taken_from_the_cache) {
    (void)expect_exit(0, CHECK "sum");
    plant("pipelines/lookback.cu", "carry_join(prefix, in_tile)", "in_tile");
    (void)expect_exit(1, CHECK "sum --kernels planted");
    (void)expect_exit(0, CHECK "sum");
}

TEST(an_unwritable_or_full_cache_only_costs_time) {
    (void)expect_exit(0, "XDG_CACHE_HOME=/dev/null/cache " CHECK "sum");
    (void)expect_exit(0, CACHE RESOURCES " > sound.csv && rm -r cache && (" FULL_AT_2K RESOURCES ") | cmp - sound.csv");
    assert_string_equal(expect_exit(0, "find cache -type f; rm -r cache").out, "");
}

TEST(a_kill_while_the_cache_is_written_leaves_no_entry) {
    if (in_doomed_writer()) {
        Path here;
        (void)setenv("XDG_CACHE_HOME", path_join(getcwd(here.text, sizeof here.text), "cache").text, 1);
        cache_store("key", "payload", 7);
        _exit(0);
    }
    assert_string_equal(expect_exit(0, "ls cache/scanscope/*.part > /dev/null && find cache -name '*.bin'").out, "");
    (void)expect_exit(0, CACHE RESOURCES " && ls cache/scanscope/*.bin && rm -r cache");
}

TEST(a_full_disk_keeps_the_old_file_and_prints_the_table) {
    write_text("out.csv", "precious");
    const Ran ran = expect_exit(0, "(" FULL_AT_2K EXPORT "; echo status $? >&2) | cat");
    assert_contains(ran.err, "cannot write out.csv");
    assert_contains(ran.err, "status 3");
    assert_contains(ran.out, "\nrle,f64,");
    assert_string_equal(expect_exit(0, "cat out.csv*").out, "precious");
    assert_contains(expect_exit(3, "scanscope policy --sm 90 --format csv --output /dev/full").err, "No space left");
    assert_contains(expect_exit(3, "scanscope policy --sm 90 > /dev/full").err, "No space left");
}

TEST(a_kill_during_an_export_keeps_the_old_file) {
    write_text("out.csv", "precious");
    if (in_doomed_writer()) {
        _exit(file_write("out.csv", "new", 3, &(Error){0}));
    }
    assert_string_equal(expect_exit(0, "cat out.csv; rm out.csv.*.part").out, "precious");
}

TEST(a_limit_on_file_sizes_is_the_machines_lack) {
    const Ran ran = expect_exit(
        0, "echo old > kept.csv; (" FULL_AT_2K ON_SIM "SIM_GPUS=1 scanscope compare --primitive scan --type i32 "
           "--op sum --n 2^8:2^11:1 --output kept.csv; echo status $? >&2) | cat; cat kept.csv");
    assert_contains(ran.err, "File too large");
    assert_contains(ran.err, "status 3");
    assert_contains(ran.out, "lookahead");
    assert_contains(ran.out, "\nold\n");
    assert_contains(expect_exit(3, FULL_AT_2K "scanscope policy --sm 90 > printed").err, "File too large");
}

TEST(a_dangling_link_gets_its_target_written) {
    (void)expect_exit(0, "mkdir -p links/far && ln -s far/real.csv links/near.csv && ln -s links/near.csv new.csv &&"
                         "scanscope policy --sm 90 --output new.csv && test -L new.csv && test -L links/near.csv &&"
                         "grep -q ^rle, links/far/real.csv");
    (void)expect_exit(0, "ln -s ../stored links/cache && XDG_CACHE_HOME=$PWD/links/cache " RESOURCES
                         " && ls stored/scanscope/*.bin");
    expect_refusal(2, "ln -s absent/a.csv lost.csv; scanscope policy --output lost.csv", "No such file or directory");
    expect_refusal(2, "ln -s loop.csv loop.csv; scanscope policy --output loop.csv", "levels of symbolic links");
    expect_refusal(2, "mkdir scanscope; ln -s scanscope/tuned.csv own.csv; scanscope policy --output own.csv",
                   "your own profile");
    expect_refusal(2, "ln -s t.json u.json; scanscope why --trace t.json --output u.json", "name the same file");
    (void)expect_exit(0, "test -L lost.csv && test -L loop.csv && rmdir scanscope");
}

TEST(an_empty_profile_of_ones_own_has_no_rules) {
    static const char *const blanks[] = {"", "\n", "\xef\xbb\xbf\r\n"};
    NewRule rule = {.sm = 90, .n_max = SIZE_MOST, .policy = {ALGORITHM_LOOKBACK, {96, 3}}, .source = ""};
    new_rule_cover(&rule, &(Problem){.type = TYPE_I32});
    (void)expect_exit(0, "scanscope policy --sm 90 --primitive scan --type i32 > shipped && mkdir scanscope");
    for (size_t i = 0; i < COUNT_OF(blanks); ++i) {
        write_text("scanscope/tuned.csv", blanks[i]);
        (void)expect_exit(0, "P='scanscope policy --sm 90 --primitive scan --type i32'; $P | cmp - shipped && "
                             "$P --profile scanscope/tuned.csv | cmp - shipped");
        assert_true(profile_save_rules("scanscope/tuned.csv", &rule, 1, &(Error){0}));
        assert_contains(expect_exit(0, "scanscope policy --sm 90 --primitive scan --type i32").out, "threads=96,");
    }
    expect_refusal(2, "rm -r scanscope; : > cut.csv; scanscope policy --profile cut.csv", "cut.csv is empty");
}

TEST(a_profile_survives_a_full_disk_and_a_kill) {
    static const char old[] = "format_version,algorithm,threads,items\n1,lookback,32,1\n";
    NewRule rule = {.sm = 90, .n_max = 9, .policy = {ALGORITHM_LOOKBACK, {64, 3}}, .source = ""};
    new_rule_cover(&rule, &(Problem){.type = TYPE_I32});
    write_text("mine.csv", old);
    int32_t status = 0;
    if (fork() == 0) { /* as in a program that calls the library, SIGXFSZ is not ignored */
        Error error;
        (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
        _exit(profile_save_rules("mine.csv", &rule, 1, &error) ? 0 : (int32_t)error.kind);
    }
    assert_true(wait(&status) > 0 && WIFEXITED(status) && WEXITSTATUS(status) == ERROR_UNAVAILABLE);
    if (in_doomed_writer()) {
        _exit(profile_save_rules("mine.csv", &rule, 1, &(Error){0}));
    }
    assert_string_equal(expect_exit(0, "cat mine.csv").out, old);
    Error error;
    assert_true(profile_save_rules("mine.csv", &rule, 1, &error)); /* the dead writer's lock is gone */
}

TEST(instances_at_once_share_a_cold_cache_and_an_output) {
    (void)expect_exit(0,
                      CACHE "for i in 1 2 3 4; do " CHECK "sum,max --seed $i --output both.csv & all=\"$all $!\"; done;"
                            "for one in $all; do wait $one || exit 1; done");
    Table table = read_table("both.csv");
    assert_true(table.rows == 2 && count_rows(&table, COLUMN_STATUS, "PASS") == 2 &&
                table_cells_agree(&table, 0, 1, COLUMN_SEED));
    table_free(&table);
    assert_string_equal(expect_exit(0, "ls cache/scanscope | wc -l; ls both.csv*; rm -r cache").out, "2\nboth.csv\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_or_misplaced_cache_entry_is_rebuilt),
        cmocka_unit_test(an_edited_kernel_is_not_taken_from_the_cache),
        cmocka_unit_test(an_unwritable_or_full_cache_only_costs_time),
        cmocka_unit_test(a_kill_while_the_cache_is_written_leaves_no_entry),
        cmocka_unit_test(a_full_disk_keeps_the_old_file_and_prints_the_table),
        cmocka_unit_test(a_kill_during_an_export_keeps_the_old_file),
        cmocka_unit_test(a_limit_on_file_sizes_is_the_machines_lack),
        cmocka_unit_test(a_dangling_link_gets_its_target_written),
        cmocka_unit_test(an_empty_profile_of_ones_own_has_no_rules),
        cmocka_unit_test(a_profile_survives_a_full_disk_and_a_kill),
        cmocka_unit_test(instances_at_once_share_a_cold_cache_and_an_output),
    };
    return RUN_TESTS(tests);
}
