/* The scripts that put the tuner's rules among the shipped ones, run on a copy of their folder. */
#include "tests/support/harness.h"

#define SHIPPED SOURCE_DIR "/profiles/measured.csv"
#define HEADER "format_version,primitive,type,sm_min,n_min,n_max,algorithm,threads,items,origin,device,device_gbps\n"
#define OF_H100 ",measured,NVIDIA H100 80GB HBM3,3352\n"
#define WIDER_THAN_A_BYTE                                                                                              \
    "2,rle,2B,90,,,lookback,96,3" OF_H100 "2,rle,4B,90,,,lookback,96,3" OF_H100 "2,rle,8B,90,,,lookback,96,3" OF_H100  \
    "2,rle,16B,90,,,lookback,96,3" OF_H100

static void copy_scripts(void) {
    (void)expect_exit(0, "rm -rf p && mkdir p && cd " SOURCE_DIR
                         "/profiles && cp merge.py renew.sh measured.csv $OLDPWD/p");
}

static const char *merged_policy(const char *flags) {
    return expect_exit(0, "scanscope policy --profile p/measured.csv --type i8 --format csv %s", flags).out;
}

static void expect_unmerged(const char *command, const char *cause) {
    copy_scripts();
    assert_contains(expect_exit(1, "%s", command).err, cause);
    (void)expect_exit(0, "cmp p/measured.csv " SHIPPED);
}

TEST(the_shipped_copies_are_those_that_the_script_makes) {
    copy_scripts();
    (void)expect_exit(0, "awk -F, '$8 != 100' " SHIPPED " > p/measured.csv && ! cmp -s p/measured.csv " SHIPPED);
    (void)expect_exit(0, "p/merge.py && cmp p/measured.csv " SHIPPED);
}

TEST(new_rules_replace_one_primitive_of_one_model_and_reach_its_copies) {
    copy_scripts();
    write_text("t.csv", HEADER "2,rle,1B,90,,,lookback,96,5" OF_H100 WIDER_THAN_A_BYTE);
    (void)expect_exit(0, "p/merge.py t.csv");
    assert_contains(merged_policy("--primitive rle --sm 90 --n 2^28"), "threads=96,items=5");
    assert_contains(merged_policy("--primitive rle --sm 107 --n 2^22"), "threads=96,items=5");
    assert_contains(merged_policy("--primitive rle --sm 107 --n 2^22+1"), "cub.csv:");
    assert_lacks(merged_policy("--primitive rle --sm 90 --model H200"), "threads=96,items=5");
    (void)expect_exit(0, "others() { awk -F, '!($2 == \"rle\" && ($8 == 100 || $30 ~ /H100/))' \"$1\"; }; "
                         "others p/measured.csv > now && others " SHIPPED " | cmp - now");
}

TEST(rules_that_leave_out_a_class_or_a_size_change_nothing) {
    write_text("t.csv", HEADER WIDER_THAN_A_BYTE);
    expect_unmerged("p/merge.py t.csv", "lacks rle 90 NVIDIA H100 80GB HBM3 1B");
    write_text("t.csv", HEADER "2,rle,1B,90,,999,lookback,96,5" OF_H100
                               "2,rle,1B,90,1001,,lookback,96,5" OF_H100 WIDER_THAN_A_BYTE);
    expect_unmerged("p/merge.py t.csv", "lacks rle 90 NVIDIA H100 80GB HBM3 1B at some");
    write_text("t.csv", HEADER "2,rle,1B,90,,999,lookback,96,5,measured,A new model,3000\n");
    expect_unmerged("p/merge.py t.csv", "lacks rle 90 A new model 1B at some");
}

TEST(a_policy_that_cannot_launch_changes_nothing) {
    write_text("t.csv", HEADER "2,rle,1B,90,,,lookback,4096,5" OF_H100 WIDER_THAN_A_BYTE);
    expect_unmerged("p/merge.py t.csv", "threads");
}

TEST(a_search_of_small_sizes_alone_changes_nothing) {
    expect_unmerged("TMPDIR=$PWD SIM_GPUS=1 SCANSCOPE_NVRTC=" SIM_LIBRARY " " ON_SIM
                    "p/renew.sh 86 --primitive rle --n 2^12 --budget 0.01",
                    "must have every class of a primitive at every size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shipped_copies_are_those_that_the_script_makes),
        cmocka_unit_test(new_rules_replace_one_primitive_of_one_model_and_reach_its_copies),
        cmocka_unit_test(rules_that_leave_out_a_class_or_a_size_change_nothing),
        cmocka_unit_test(a_policy_that_cannot_launch_changes_nothing),
        cmocka_unit_test(a_search_of_small_sizes_alone_changes_nothing),
    };
    return RUN_TESTS(tests);
}
