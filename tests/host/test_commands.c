/* The headless commands as a user meets them. */
#include "tests/support/harness.h"
#include "tui/cli/options.h"

#define NO_GPU "SCANSCOPE_DRIVER=/absent/libcuda.so.1 "
#define RUN "scanscope run --device emu "

TEST(bad_usage_gets_one_clear_line) {
    expect_refusal(2, "scanscope verify --tpye i32", "unknown flag '--tpye'; did you mean --type?");
    expect_refusal(2, "scanscope policy --type i33", "--type: unknown type 'i33'");
    expect_refusal(2, "scanscope policy --type", "--type needs a value");
    expect_refusal(2, "scanscope policy --level full", "policy does not take --level");
    expect_refusal(2, "scanscope polcy", "unknown command 'polcy'");
    expect_refusal(2, "scanscope compare --cmp bogus", "unknown contestant 'bogus'");
    expect_refusal(2, "scanscope policy --sm 90 --type i8 --init 300", "300 does not fit i8");
    expect_refusal(2, "scanscope verify --output nowhere/a.csv", "cannot write nowhere/a.csv");
    expect_refusal(2, "scanscope verify --device emu --case nope", "no case named 'nope'");
    expect_refusal(2, "scanscope", "the screen needs a terminal");
    expect_refusal(2, "scanscope compare --classes --budget 0", "--budget: '0' is not a number above 0");
}

TEST(the_help_has_each_flag_once_and_the_everyday_ones_first) {
    for (CommandId id = 0; id < COMMAND_COUNT; ++id) {
        Text help = {0};
        options_help(id, &help);
        *strstr(help.bytes, "Examples:") = '\0';
        for (const Flag *flag = FLAGS; flag->name != NULL; ++flag) {
            const char *const start = id == COMMAND_SCREEN ? " " : "\n  ";
            const ShortText word = short_printf("%s%s", start, flag->name);
            uint32_t count = 0;
            for (const char *at = strstr(help.bytes, "\nEveryday:\n  --");
                 at != NULL && (at = strstr(at + 1, word.text)) != NULL;) {
                count += strchr(" \n", at[strlen(word.text)]) != NULL;
            }
            if (flag_applies(flag, id) && count != 1) {
                fail_msg("%s is %u times in the help of '%s'", flag->name, count, COMMANDS[id].name);
            }
        }
        text_free(&help);
    }
}

TEST(each_command_has_help_with_examples) {
    for (CommandId id = 0; id < COMMAND_COUNT; ++id) {
        ShortText example;
        FORMAT(example.text, "Examples:\n  scanscope%s%s", id == COMMAND_SCREEN ? "" : " ", COMMANDS[id].name);
        assert_contains(expect_exit(0, "scanscope %s --help", COMMANDS[id].name).out, example.text);
    }
    assert_contains(expect_exit(0, "scanscope compare --help").out, "--ref-profile FILE");
    assert_string_equal(expect_exit(0, "scanscope --version").out, "scanscope " SCANSCOPE_VERSION "\n");
}

TEST(a_machine_that_lacks_something_says_what) {
    expect_refusal(3, NO_GPU "scanscope verify", "the NVIDIA driver is missing");
    expect_refusal(3, NO_GPU "scanscope compare", "libcuda.so.1");
    expect_refusal(3, "SCANSCOPE_DRIVER=libm.so.6 scanscope verify", "lacks cuInit");
    expect_refusal(3, "SCANSCOPE_NVRTC=/absent scanscope policy --sm 90 --resources", "NVRTC is missing");
    expect_refusal(3, "scanscope compare --device emu", "never reports a time");
    expect_refusal(3, "PATH=" BINARY_DIR " scanscope verify --device emu", "the emulator needs a C compiler");
    expect_refusal(3, "scanscope verify --device emu --type i32 --n 2^40", "of device memory");
    assert_contains(expect_exit(0, NO_GPU "scanscope devices --format csv").out, "gpu,,missing");
    const Ran ran =
        expect_exit(3, "scanscope verify --device emu --primitive scan --type i32 --sm 75 --algorithm lookahead");
    assert_contains(ran.out, "SKIP");
    assert_contains(ran.err, "nothing was checked: lookahead needs mbarriers");
}

TEST(run_gives_the_known_answers) {
    expect_run("--init 10", "1\n2\n3", "value\n10\n11\n13\n");
    expect_run("--init 10 --algorithm lookahead", "\xef\xbb\xbf Value \r\n1\r\n2\r\n3\r\n", "value\n10\n11\n13\n");
    expect_run("--type i8 --inclusive", "127\n1\n", "value\n127\n-128\n");
    expect_run("--type f32 --op min --inclusive", "nan\n0\n-0\n", "value\nnan\n0.0\n-0.0\n");
    expect_run("--type f32 --inclusive", "A title\nvalue;key\n1,5;1\n2;1\n4;2\n", "value\n1.5\n3.5\n4.0\n");
    expect_run("--primitive rle --type f32", "nan\nnan\n-0.0\n0.0\n", "key,length\nnan,1\nnan,1\n-0.0,2\n");
    expect_run("--type f32", "key\n", "key,length\n");
}

TEST(run_reads_arrays) {
    (void)expect_exit(0, "printf '\\223NUMPY\\1\\0\\042\\0{\"descr\": \">i2\", \"shape\": (2,), }\\n\\1\\0\\0\\3' > "
                         "a.npy; printf '\\5\\5' > k.bin");
    assert_string_equal(expect_exit(0, RUN "--input a.npy --inclusive").out, "value\n256\n259\n");
    assert_string_equal(expect_exit(0, RUN "--input a.npy --keys k.bin --key-type u8").out, "value\n0\n256\n");
    expect_refusal(2, RUN "--input a.npy --type f32", "holds i16, not f32");
    expect_refusal(2, RUN "--input k.bin --type i32", "not a whole number of i32 items");
    expect_refusal(2, "head -c 47 a.npy > cut.npy;" RUN "--input cut.npy", "promises 2 items");
}

TEST(run_never_drops_or_bends_a_value) {
    static const char *const cases[][2] = {
        {"value\n1\n\"\"\n3\n", "in.csv:3: value: the cell is empty"},
        {"1\n2\nvalue\n3\n", "in.csv:1: this looks like data"},
        {"1,2\n3,4\n", "need a header"},
        {"value\n1,2\n", "in.csv:2: value: 1.2 is not a whole number"},
        {"key,value\n1,2,3\n", "in.csv:2: 3 cells"},
        {"key;value\n1;2.000\n", "in.csv:2: value: the point in '2.000' could be a decimal mark or a thousands"},
        {"key\tvalue\n1\t2,000\n", "in.csv:2: value: the comma in '2,000' could be"},
        {"value\n1.000.000\n", "in.csv:2: value: '1.000.000' seems to have a thousands separator"},
        {"key\tvalue\n1\t2.000\n", "in.csv:2: value: the point in '2.000' could be"},
        {"key,value,ids\n1,\"1,000\",\"3,4\"\n", "in.csv:2: value: the comma in '1,000' could be"},
        {"keys,value\n1,5\n", "in.csv:1: is the column 'keys' meant to be key?"},
        {"Key,Val\n1,5\n", "in.csv:1: is the column 'Val' meant to be value?"},
        {"", "in.csv is empty"}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        write_text("in.csv", cases[i][0]);
        expect_refusal(2, RUN "--input in.csv", cases[i][1]);
    }
    write_text("in.csv", "1\n\n3000000000\n");
    expect_refusal(2, RUN "--input in.csv --type i32", "in.csv:3: value: 3000000000 does not fit i32");
    write_text("in.csv", "key;value\n1;1.250\n1;999\n");
    expect_refusal(2, RUN "--input in.csv --type f64", "in.csv:2: value: the point in '1.250' could be");
    expect_refusal(2, RUN "--input in.csv --output ./in.csv", "would overwrite ./in.csv, which this command reads");
    write_text("in.csv", "keys,value\n1,5\n2,4\n");
    assert_string_equal(expect_exit(0, RUN "--input in.csv --primitive scan").out, "value\n0\n5\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_usage_gets_one_clear_line),
        cmocka_unit_test(the_help_has_each_flag_once_and_the_everyday_ones_first),
        cmocka_unit_test(each_command_has_help_with_examples),
        cmocka_unit_test(a_machine_that_lacks_something_says_what),
        cmocka_unit_test(run_gives_the_known_answers),
        cmocka_unit_test(run_reads_arrays),
        cmocka_unit_test(run_never_drops_or_bends_a_value),
    };
    return RUN_TESTS(tests);
}
