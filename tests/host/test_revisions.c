/* Trees named as DIR@REV, and --bisect, in scratch repositories with a stand-in for nvcc. */
#include "tests/support/harness.h"

#define GIT "git -c user.name=n -c user.email=n@example.org "
#define I32 " --primitive scan --type i32 --op sum --sm 90 "
#define BISECT "SCANSCOPE_DRIVER=absent scanscope review --bisect --ref-cccl r@start --cmp-cccl r@HEAD" I32

/* Commit K is named cK, and edits a header that no call includes. Its tuning is the K-th of those given. */
static void make_history(const char *const *tunings, size_t count) {
    (void)expect_exit(0, "rm -rf r; git init -q r");
    for (size_t i = 0; i < count; ++i) {
        fake_tree("r/include", tunings[i]);
        (void)expect_exit(0,
                          "cd r; echo %zu > include/cub/other; git add . && " GIT "commit -qm c%zu &&"
                          "echo %zu > notes && git add . && " GIT "commit -qm 'no header'",
                          i, i, i);
    }
    (void)expect_exit(0, "cd r; git tag start $(git rev-list --max-parents=0 HEAD)");
}

TEST(a_revision_is_read_and_the_checkout_is_left_alone) {
    make_history((const char *[]){"11 90", "12 90"}, 2);
    (void)expect_exit(0,
                      "echo 13 90 > r/include/cub/tuning; mv r 'a@b'; find a@b -type f | sort | xargs cksum > before");
    const ShortText commit = short_printf("%.40s", expect_exit(0, "git -C a@b rev-parse start").out);
    const char *const row = expect_exit(0, "scanscope policy --cccl a@b@start --format csv" I32).out;
    assert_contains(row, "items=11");
    assert_contains(row, commit.text);
    assert_contains(expect_exit(0, "scanscope policy --cccl 'a@b/include@HEAD@{0}'" I32).out, "items=12");
    assert_contains(expect_exit(0, "scanscope policy --cccl a@b" I32).out, "items=13");
    assert_contains(expect_exit(0, "git clone -q --bare a@b bare; scanscope policy --cccl bare@start" I32).out,
                    "items=11");
    assert_contains(expect_exit(0, ON_SIM "scanscope verify --cccl a@b@start --case one --format csv" I32).out,
                    short_printf("a@b@%s", commit.text).text);
    (void)expect_exit(0, "find a@b -type f | sort | xargs cksum | cmp - before");
    expect_refusal(2, "scanscope policy --cccl a@b@nowhere", "git knows no commit 'nowhere'");
    assert_contains(
        expect_exit(0, "git -C bare update-ref HEAD start; GIT_DIR=$PWD/bare scanscope policy --cccl a@b@HEAD" I32).out,
        "items=12");
    expect_refusal(2, "git -C a@b branch start; scanscope policy --cccl a@b@start", "names several things");
    expect_refusal(2, "scanscope policy --cccl a@b@--all", "git knows no commit");
    expect_refusal(2, "mkdir plain; GIT_CEILING_DIRECTORIES=$PWD scanscope policy --cccl plain@HEAD",
                   "plain has no revisions");
    expect_refusal(2, "scanscope policy --cccl a@b/include/cub@HEAD", "holds no CCCL");
}

TEST(a_bisection_finds_the_commit_past_those_that_it_cannot_read) {
    make_history((const char *[]){"7 90", "7 90", "7 90", "7 90 broken", "7 90", "9 90", "9 90"}, 7);
    const char *const text = expect_exit(0, BISECT).out;
    assert_contains(text, ", c5. Of 6 commits that touch a header, 4 were tried, and 1 of those passed over.");
    assert_contains(text, "Bisection: the selection changes first at ");
    assert_contains(text, "items_per_thread from 7 to 9");
    assert_contains(expect_exit(0, "SCANSCOPE_DRIVER=absent scanscope review --bisect "
                                   "--ref-cccl r@start --cmp-cccl r@HEAD --primitive rle")
                        .out,
                    "there is nothing to look for");
    expect_refusal(2, "scanscope review --bisect --ref-cccl r --cmp-cccl r@HEAD", "names no revision");
    expect_refusal(2, "scanscope review --bisect --ref-cccl r@HEAD --cmp-cccl r@start --primitive scan",
                   "is it the older?");
}

TEST(where_no_tree_tells_its_policy_the_launches_do) {
    make_history((const char *[]){"7 90", "7 90 silent", "7 90 silent", "9 90 silent", "9 90 silent", "9 90"}, 6);
    assert_contains(expect_exit(0, BISECT).out, ", c3. Of 5 commits");
}

TEST(a_change_among_unreadable_commits_is_given_as_a_range) {
    make_history((const char *[]){"7 90", "7 90", "7 90 broken", "9 90 broken", "9 90"}, 5);
    assert_contains(expect_exit(3, BISECT).out, "at one of the 3 commits from ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_revision_is_read_and_the_checkout_is_left_alone),
        cmocka_unit_test(a_bisection_finds_the_commit_past_those_that_it_cannot_read),
        cmocka_unit_test(where_no_tree_tells_its_policy_the_launches_do),
        cmocka_unit_test(a_change_among_unreadable_commits_is_given_as_a_range),
    };
    return RUN_TESTS(tests);
}
