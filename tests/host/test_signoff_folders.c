/* What becomes of a sign-off's folder when another run comes, and what `show` makes of a cluster's folders. */
#include "tests/support/harness.h"

#define SIGNOFF ON_SIM "scanscope signoff --primitive scan --type i32 --op sum --n 2^16 "

/* Made once, and copied by each test: three sound cards, two, and two of which the second is wrong. */
static int begin(void **state) {
    const int status = harness_begin(state);
    (void)expect_exit(0, "SIM_GPUS=3 " SIGNOFF "--output three && SIM_GPUS=2 " SIGNOFF "--output two");
    (void)expect_exit(1, "SIM_GPUS=2 SIM_CARD_1=wrong " SIGNOFF "--soak 0.2 --output failed");
    return status;
}

/* Copies a sign-off as that of another machine, whose UUIDs start with `digit`. An empty `host` keeps the name. */
static void copy_as(const char *from, const char *to, const char *host, char digit) {
    (void)expect_exit(0,
                      "mkdir -p %s && cp %s/* %s && own=$(uname -n) && new=%s && sed -i \"s/GPU-a/GPU-%c/; "
                      "s/\\(^\\|,\\)$own,/\\1${new:-$own},/\" %s/*.csv",
                      to, from, to, host, digit, to);
}

static void expect_kept(const char *original, const char *command, const char *cause) {
    char line[2048];
    (void)expect_exit(0, "rm -rf used && cp -r %s used", original);
    FORMAT(line, "%s --output used", command);
    expect_refusal(2, line, cause);
    (void)expect_exit(0, "diff -r %s used", original);
}

TEST(a_run_that_is_no_successor_is_refused_and_changes_nothing) {
    expect_kept("failed", "SIM_GPUS=2 " SIGNOFF "--soak 0.2 --device 0", "holds the FAIL of GPU 1");
    expect_kept("failed", "SIM_GPUS=1 " SIGNOFF "--soak 0.2", "holds the FAIL of GPU 1");
    expect_kept("failed", "SIM_GPUS=2 " SIGNOFF "--soak 0.1", "only a run with as long a --soak");
    expect_kept("failed", "SIM_GPUS=2 " ON_SIM "scanscope signoff --soak 0.2", "only a run with its narrowing flags");
    expect_kept("two", "SIM_GPUS=2 " SIGNOFF "--device 1", "holds the PASS of GPU 0");
    expect_kept("two", "SIM_GPUS=2 " SIGNOFF "--n 2^17", "another scope");
    expect_kept("two", SIGNOFF "--device emu", "which this run does not check");
    expect_kept("two", "SIM_GPUS=2 " SIGNOFF "--expect absent", "--expect");
    copy_as("two", "elsewhere", "node9", 'a');
    expect_kept("elsewhere", "SIM_GPUS=2 " SIGNOFF, "another host, node9");
    copy_as("two", "others", "", 'c');
    expect_kept("others", "SIM_GPUS=2 " SIGNOFF, "which this run does not check");
    (void)expect_exit(0, "cp -r failed full && sed -i s/,quick,/,full,/ full/devices.csv");
    expect_kept("full", "SIM_GPUS=2 " SIGNOFF "--soak 0.2", "only a run with --level full");
    expect_refusal(2, "SIM_GPUS=2 " SIGNOFF "--expect absent --output never", "--expect");
    assert_false(file_exists("never"));
}

TEST(a_review_and_a_signoff_keep_out_of_each_others_folders) {
    const char *const review =
        "scanscope review --ref-profile generic --cmp-profile generic --primitive scan --type i32 --sm 90";
    (void)expect_exit(0, "%s --output review && %s --output review && mkdir loose && echo mine > loose/compare.csv",
                      review, review);
    expect_kept("review", "SIM_GPUS=1 " SIGNOFF, "holds a review");
    expect_kept("loose", "SIM_GPUS=1 " SIGNOFF, "used/compare.csv, which is no sign-off's");
    expect_kept("failed", review, "holds a sign-off");
    expect_kept("loose", review, "used/compare.csv, which is no review's");
}

TEST(a_successor_keeps_the_earlier_signoff_unless_both_passed) {
    const Ran ran = expect_exit(0, "cp -r failed again && SIM_GPUS=2 " SIGNOFF "--soak 0.2 --output again");
    assert_contains(ran.err, "the last sign-off here failed, and is now in again/earlier/");
    (void)expect_exit(0, "SIM_GPUS=2 " SIGNOFF "--soak 0.2 --output again && diff -r failed again/earlier/*");
    (void)expect_exit(0, "SIM_GPUS=2 " SIGNOFF "--output again && test $(ls again/earlier | wc -l) = 2");
}

static void expect_no_verdict(const char *folder) {
    (void)expect_exit(1, "cat %s/report.* %s/devices.csv | grep -E '(: |<b>|,)PASS'", folder, folder);
    assert_contains(expect_exit(3, "scanscope show %s", folder).out,
                    "was killed, could not be saved, or is still running");
    (void)expect_exit(0, "diff -r two %s/earlier/*", folder);
}

#define UNTIL_BEGUN "while kill -0 $! && ! grep -qs INCOMPLETE $f/report.html; do sleep 0.05; done; "

TEST(a_killed_run_does_not_leave_the_last_pass_standing) {
    const Ran twice = expect_exit(137, "export SIM_GPUS=2; f=killed; cp -r two $f; " SIGNOFF
                                       "--soak 1h --output $f & " UNTIL_BEGUN SIGNOFF
                                       "--output $f; echo second: $?; kill -KILL $!; wait $!");
    assert_contains(twice.out, "second: 2");
    assert_contains(twice.err, "another run is using ");
    expect_no_verdict("killed");
    assert_contains(expect_exit(3, "scanscope show killed/devices.csv").err, "the last one there was killed");
    expect_refusal(2, "SIM_GPUS=1 " SIGNOFF "--expect killed", "since its sign-off has not ended");
    const Ran ran = expect_exit(3, "SIM_GPUS=1 SIM_CARD_0=killed " SIGNOFF "--soak 1 --output killed");
    assert_contains(ran.err, "INCOMPLETE GPU 0: the worker died: Killed");
    assert_contains(ran.err, "the last sign-off in this folder counts 2 cards");
    (void)expect_exit(0, "! test -e killed/UNFINISHED.txt && diff -r two killed/earlier/*");

    (void)expect_exit(137, "f=wedged; cp -r two $f; SIM_CARD_0=wedged " SIGNOFF "--output $f & " UNTIL_BEGUN
                           "kill -KILL $!; wait $!");
    expect_no_verdict("wedged");
}

/* First no byte can be written at all, and then the disk fills during the run. */
TEST(a_full_disk_does_not_leave_the_last_pass_standing) {
    (void)expect_exit(0, "cp -r two cramped; (trap '' XFSZ; ulimit -f 0; SIM_GPUS=2 " SIGNOFF
                         "--output cramped; echo status $?) 2>&1 | grep -x 'status 3'");
    expect_no_verdict("cramped");
    const Ran ran = expect_exit(3, "f=filled; cp -r two $f; SIM_GPUS=2 " SIGNOFF "--soak 1 --output $f & " UNTIL_BEGUN
                                   "ln -sf /dev/full $f/soak.csv; wait $!");
    assert_contains(ran.err, "No space left");
    expect_no_verdict("filled");
}

TEST(a_machine_with_no_gpu_left_does_not_keep_its_last_pass) {
    (void)expect_exit(3, "cp -r two dead && SCANSCOPE_DRIVER=/absent scanscope signoff --output dead");
    assert_contains(expect_exit(0, "cat dead/report.md").out, "sign-off: INCOMPLETE");
    (void)expect_exit(0, "scanscope show dead --format html | cmp - dead/report.html && diff -r two dead/earlier/*");
    (void)expect_exit(3, "cp -r failed stays && SCANSCOPE_DRIVER=/absent scanscope signoff --output stays");
    (void)expect_exit(0, "diff -r failed stays");
    (void)expect_exit(3, "SIM_GPUS=1 " SIGNOFF "--device 0,1 --output fresh");
    assert_contains(expect_exit(3, "scanscope show two fresh").out, "INCOMPLETE unseen GPUs: there is no GPU 1");
}

TEST(a_missing_card_is_counted_from_a_like_host_the_folder_or_the_flag) {
    copy_as("three", "like", "node8", 'c');
    assert_contains(expect_exit(3, "SIM_GPUS=2 " SIGNOFF "--expect like").out, "counts 3 cards, and CUDA lists 2");
    (void)expect_exit(0, "SIM_GPUS=2 " SIGNOFF "--expect like --device 0,1");
    (void)expect_exit(3, "SIM_GPUS=2 " SIGNOFF "--expect three --device 0,1");
    (void)expect_exit(0, "SIM_GPUS=2 " SIGNOFF "--expect like --cards 2 --output stated");
    (void)expect_exit(0, "scanscope show like stated");
    assert_contains(expect_exit(3, "SIM_GPUS=2 " SIGNOFF "--cards 3 --device 0").out, "--cards states 3 cards");
    assert_contains(expect_exit(3, "cp -r three shrunk && SIM_GPUS=2 " SIGNOFF "--output shrunk").err,
                    "this folder counts 3 cards");
}

TEST(a_host_with_fewer_cards_than_its_like_is_incomplete) {
    for (uint32_t named = 0; named < 2; ++named) { /* virtual machines may share one name */
        copy_as("three", "rack/a", named ? "a" : "", 'c');
        copy_as("two", "rack/b", named ? "b" : "", 'd');
        copy_as("three", "rack/c", named ? "c" : "", 'e');
        (void)expect_exit(3, "scanscope show rack/*/ --output rack.csv");
        Table cards = read_table("rack.csv");
        assert_true(cards.rows == 9 && table_is(&cards, 8, COLUMN_MISSING_CARDS, "1"));
        assert_contains(table_get(&cards, 8, COLUMN_DETAIL), "GPU-dbababab has 2 of the 3 cards");
        table_free(&cards);
        (void)expect_exit(0, "scanscope show rack/a rack/c");
    }
    (void)expect_exit(0, "sed -i 's/Simulated GPU/Another GPU/' rack/b/*.csv && scanscope show rack/*/");
}

TEST(show_exits_with_the_verdict_and_a_broken_folder_hides_no_other) {
    static const struct {
        const char *damage, *reason;
    } cases[] = {
        {"rm row/b/*", "it has no devices.csv"},  {"rm -r row/b", "row/b"},
        {": > row/b/devices.csv", "devices.csv"}, {"truncate -s -40 row/b/devices.csv", "devices.csv"},
        {"rm row/b/verify.csv", "verify.csv"},    {": > row/b/UNFINISHED.txt", "the sign-off in row/b was killed"}};
    copy_as("two", "row/a", "a", 'c');
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        copy_as("two", "row/b", "b", 'd');
        const Ran ran = expect_exit(3, "%s; scanscope show row/a row/b --format md", cases[i].damage);
        assert_contains(ran.out, "sign-off: INCOMPLETE");
        assert_contains(ran.out, cases[i].reason);
    }
    copy_as("failed", "row/c", "c", 'e');
    (void)expect_exit(1, "scanscope show row/a row/c");
    (void)expect_exit(1, "scanscope show row/c/devices.csv");
    (void)expect_exit(1, "rm row/c/soak.csv && scanscope show row/*/");
    expect_refusal(2, "scanscope show row", "not a sign-off's folder");
}

TEST(a_fail_guards_its_folder_until_the_card_passes) {
    (void)expect_exit(137, "f=guarded; cp -r failed $f; SIM_GPUS=2 " SIGNOFF "--soak 1h --output $f & " UNTIL_BEGUN
                           "kill -KILL $!; wait $!");
    expect_kept("guarded", "SIM_GPUS=2 " SIGNOFF, "holds the FAIL of GPU 1");
    const Ran blind = expect_exit(3, "SIM_GPUS=2 " ON_SIM "SCANSCOPE_NVML=/absent scanscope signoff --primitive scan "
                                     "--type i32 --op sum --n 2^16 --soak 0.2 --output guarded");
    assert_contains(blind.err, "an earlier sign-off here failed, and is now in guarded/earlier/");
    expect_kept("guarded", "SIM_GPUS=2 " SIGNOFF, "only a run with as long a --soak");
    (void)expect_exit(0, "SIM_GPUS=2 " SIGNOFF "--soak 0.2 --output guarded");
    assert_lacks(expect_exit(0, "SIM_GPUS=2 " SIGNOFF "--output guarded").err, "failed");
}

TEST(cards_that_were_left_out_still_count) {
    (void)expect_exit(0, "SIM_GPUS=3 " SIGNOFF "--cards 3 --device 0 --output part && scanscope show part");
    copy_as("three", "whole", "whole", 'c');
    const Ran ran = expect_exit(3, "scanscope show whole part");
    assert_contains(ran.out, "has 3 cards, and --device left out 2");
    assert_lacks(ran.out, "--cards");
    assert_contains(expect_exit(3, "SIM_GPUS=1 " SIGNOFF "--expect part").out, "counts 3 cards");
    assert_contains(expect_exit(3, "SIM_GPUS=2 " SIGNOFF "--device 0 --output part").err, "counts 3 cards");
}

TEST(a_large_cluster_lists_its_worst_hosts_first_and_keeps_only_their_details) {
    enum { HOSTS = 23 }; /* of three cards */
    for (uint32_t i = 0; i < HOSTS; ++i) {
        copy_as("three", short_printf("many/n%02u", i).text, short_printf("n%02u", i).text, (char)('A' + i));
    }
    copy_as("failed", "many/z", "z", 'z');
    const Ran ran = expect_exit(
        1, "mkdir many/y && sed -i '3s/,PASS,/,FAIL,/' many/n22/verify.csv && scanscope show many/*/ --format md");
    const char *const failed = strstr(ran.out, "| z ");
    assert_contains(ran.out, "71 cards on 25 hosts: 2 failed, 69 passed");
    assert_true(failed != NULL && strstr(ran.out, "| n22 ") < failed && failed < strstr(ran.out, "| many/y") &&
                strstr(ran.out, "| many/y") < strstr(ran.out, "| n00 "));
    assert_contains(ran.out, "|     3 |      1 |      88.5 | GPU 1: ");
    assert_contains(ran.out, "These are the 64 cards that did worst");
    assert_contains(ran.out, "Of 256 checks");
    assert_contains(expect_exit(1, "scanscope show many/*/ --format html").out, "--device 1</pre>");
    assert_contains(expect_exit(0, "scanscope show many/*/ | head -5").out, "n22");
    assert_string_equal(expect_exit(0, "scanscope show many/*/ --format csv | grep -c Simulated").out, "71\n");
}

TEST(a_cluster_names_its_stale_and_unsoaked_hosts) {
    copy_as("two", "old", "old", 'c');
    copy_as("failed", "soaked", "soaked", 'd');
    const Ran ran = expect_exit(1, "sed -i -E 's/,[0-9-]{10}T/,2020-02-03T/' old/*.csv && scanscope show soaked old");
    assert_contains(ran.out, "; dated 2020-02-03 to 2");
    assert_contains(ran.out, "before the latest: old (2020-02-03)\n");
    assert_contains(ran.out, "though others were: old (2 of 2 cards)\n");
    expect_kept("two", SIGNOFF "--soak soon", "used still holds the PASS of 2");
    expect_kept("two", "SIM_GPUS=2 " SIGNOFF "--expect absent", "used still holds the PASS of 2");
}

TEST(a_saved_pass_is_held_to_its_own_row_and_tables) {
    static const struct {
        const char *edit;
        int32_t status;
        const char *reason;
    } cases[] = {
        {"sed -i s/none,none,none/none,hw_thermal,none/ devices.csv", 1, "during the run: hw_thermal"},
        {"sed -i s/none,none,none/none,hw_slowdown,none/ devices.csv", 3, "during the run: hw_slowdown"},
        {"sed -i s/,96.00.51.00.01,0,0,0,0,/,96.00.51.00.01,0,0,2,2,/ devices.csv", 3, "from before the run"},
        {"sed -i s/,88.5,100.0,/,88.5,200.0,/ devices.csv", 1, "too slow for its memory's rating"},
        {"sed -i '1s/,disturbed,/,unused,/; 1s/$/,disturbed/; 2,$s/$/,busy/' compare.csv", 3, "another program"},
        {"cp ../failed/verify.csv .", 1, "verify.csv has a wrong result"},
        {"cp ../failed/compare.csv .", 1, "compare.csv has a wrong result"},
        {"cp ../failed/soak.csv .", 1, "soak.csv has a wrong result"},
        {"sed -i '$d' verify.csv", 3, "verify.csv does not bear out"},
        {"sed -i '2,$d' compare.csv", 3, "compare.csv does not bear out"}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        const Ran ran = expect_exit(cases[i].status,
                                    "rm -rf edited; cp -r two edited; (cd edited; %s); "
                                    "scanscope show edited",
                                    cases[i].edit);
        assert_contains(ran.out, cases[i].reason);
    }
    assert_contains(expect_exit(1, "cp -r failed cut && sed -i '2,$d' cut/soak.csv && scanscope show cut").out,
                    "INCOMPLETE GPU 0: soak.csv does not bear out");
    (void)expect_exit(1, "sed s/none,none,none/none,power_brake,none/ two/devices.csv > braked.csv; "
                         "scanscope show braked.csv");
}

TEST(no_other_command_overwrites_a_signoffs_files) {
    static const char *const commands[] = {"show two --output own/report.md", "show two --output own/devices.csv",
                                           "verify --device emu --output own/verify.csv",
                                           "show own two --output own/report.html",
                                           "show own --format csv --output own/report.md"};
    (void)expect_exit(0, "cp -r failed own");
    for (size_t i = 0; i < COUNT_OF(commands); ++i) {
        expect_refusal(2, short_printf("scanscope %s", commands[i]).text, "belongs to a sign-off");
    }
    (void)expect_exit(1, "rm own/report.html; scanscope show own --output own/report.html");
    (void)expect_exit(0, "diff -r failed own && scanscope show two --output own/other.md");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_that_is_no_successor_is_refused_and_changes_nothing),
        cmocka_unit_test(a_review_and_a_signoff_keep_out_of_each_others_folders),
        cmocka_unit_test(a_successor_keeps_the_earlier_signoff_unless_both_passed),
        cmocka_unit_test(a_killed_run_does_not_leave_the_last_pass_standing),
        cmocka_unit_test(a_full_disk_does_not_leave_the_last_pass_standing),
        cmocka_unit_test(a_machine_with_no_gpu_left_does_not_keep_its_last_pass),
        cmocka_unit_test(a_missing_card_is_counted_from_a_like_host_the_folder_or_the_flag),
        cmocka_unit_test(a_host_with_fewer_cards_than_its_like_is_incomplete),
        cmocka_unit_test(show_exits_with_the_verdict_and_a_broken_folder_hides_no_other),
        cmocka_unit_test(a_fail_guards_its_folder_until_the_card_passes),
        cmocka_unit_test(cards_that_were_left_out_still_count),
        cmocka_unit_test(a_large_cluster_lists_its_worst_hosts_first_and_keeps_only_their_details),
        cmocka_unit_test(a_cluster_names_its_stale_and_unsoaked_hosts),
        cmocka_unit_test(a_saved_pass_is_held_to_its_own_row_and_tables),
        cmocka_unit_test(no_other_command_overwrites_a_signoffs_files),
    };
    return cmocka_run_group_tests(tests, begin, harness_end);
}
