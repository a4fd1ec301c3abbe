/* Profiles, results and inputs give the same answer however a person or a spreadsheet has saved them. */
#include "tests/support/harness.h"

#include <sys/resource.h>

/* Each is a shell pipeline. `cells` applies awk to every cell, and joins them with its second argument. */
#define CELLS                                                                                                          \
    "cells() { awk -v to=\"$2\" '{ n = split($0, part, \",\"); row = \"\"; c = \"\"; k = 0;"                           \
    "for (i = 1; i <= n; ++i) { c = c part[i]; if (gsub(/\"/, \"&\", c) % 2) { c = c \",\"; continue }"                \
    "'\"$1\"'; row = k++ ? (back ? c to row : row to c) : c; c = \"\" } print row }'; }; "

static const char *const forms[] = {
    "{ printf '\\357\\273\\277'; cat; }",
    "sed 's/$/\\r/'",
    "tr '\\n' '\\r'",
    "iconv -t UTF-16",
    "{ printf '\\376\\377'; iconv -t UTF-16BE; }",
    "cells '' ';'",
    "cells '' '\\t'",
    "cells 'if (c ~ /^-?[0-9]+[.][0-9]+$/) sub(/[.]/, \",\", c)' ';' | sed 's/$/\\r/' | iconv -t UTF-16",
    "cells 'if (c ~ /^-?[0-9]+[.][0-9]+$/) sub(/[.]/, \",\", c)' '\\t'",
    "cells 'if (c ~ /^-?[0-9]+[.][0-9]+$/) { sub(/[.]/, \",\", c); c = \"\\\"\" c \"\\\"\" }' ,",
    "cells 'if (c ~ /^[0-9]+$/) c = c \".0\"' ,",
    "cells 'if (NR == 1 || c ~ /^(scan|i8|i32|sum|false)$/) c = toupper(c)' ,",
    "cells 'if (NR == 1) gsub(/_/, \" \", c); c = \"  \" c \" \"' ,",
    "cells 'back = 1' ,",
    "sed '1s/$/,remark/; 2,$s/$/,\"two\\nlines, \"\"quoted\"\"\"/'",
    "sed 's/$/\\n\\n,,,/'",
    "{ printf 'My figures, second try\\n\\n'; cat; }",
    "{ printf 'My \"best\" run, on a 5\" disk\n'; cat; }",
    "{ printf 'Data, run 3\nMon, 3 May\n\n'; cells 'if (c ~ /^-?[0-9]+[.][0-9]+$/) sub(/[.]/, \",\", c)' ';'; }",
    "cells 'if (c == \"\") c = \"NA\"' ,",
};

/* `command` reads form.csv. */
static void expect_same_in_every_form(const char *sample, const char *command) {
    Text expected = {0};
    text_put(&expected, expect_exit(0, "cp %s form.csv && %s", sample, command).out);
    assert_true(expected.length > 20);
    for (size_t i = 0; i < COUNT_OF(forms); ++i) {
        if (strcmp(expect_exit(0, "%s { %s; } < %s > form.csv && %s", CELLS, forms[i], sample, command).out,
                   expected.bytes) != 0) {
            fail_msg("%s differs after %s", sample, forms[i]);
        }
    }
    text_free(&expected);
}

TEST(profiles) {
    write_text("rules.csv", "format_version,primitive,type,sm_min,n_max,algorithm,threads,items,la_warps,la_items\n"
                            "1,scan,i32,8.6,2^20,lookback,96,5,,\n1,scan,i8 i32,90,,lookahead,,,3,48\n");
    expect_same_in_every_form("rules.csv", "scanscope policy --sm 80,90 --primitive scan --type i8,i32 --profile "
                                           "form.csv --format csv | sed 's/form.csv:[0-9]*/form.csv/' | grep form.csv");
}

TEST(results) {
    expect_same_in_every_form(RELEASED "compare.csv", "scanscope diff " RELEASED "compare.csv form.csv --format csv");
    expect_same_in_every_form(RELEASED "verify.csv", "scanscope diff " RELEASED "verify.csv form.csv --format md");
    (void)expect_exit(0, "scanscope policy --sm 90 --type i8 --output a.json && iconv -t UTF-16 a.json > b.json && "
                         "scanscope diff a.json b.json | grep '0 policy and 0 verdict; 0 are only'");
    expect_refusal(2, "sed 2s/,65536,/,65.536,/ " RELEASED "compare.csv > a.csv; scanscope diff a.csv a.csv",
                   "a.csv:2: n should be a whole number, not '65.536'");
    expect_refusal(2, "sed 2s/PASS/FAILED/ " RELEASED "compare.csv > a.csv; scanscope diff a.csv a.csv",
                   "a.csv:2: ref_check: unknown status 'FAILED'");
    assert_lacks(expect_exit(0,
                             "sed s/,13.0,/,13,/ " RELEASED
                             "compare.csv > a.csv; grep -q ,13, a.csv && scanscope diff a.csv " RELEASED "compare.csv")
                     .err,
                 "differs");
}

TEST(inputs) {
    write_text("data.csv", "key,value\n1,1.5\n1,2.125\n2,-1000.25\n2,4\n");
    expect_same_in_every_form("data.csv", "scanscope run --device emu --type f64 --inclusive --input form.csv");
    write_text("column.csv", "value\n1,5\n2,125\n");
    assert_string_equal(expect_exit(0, "scanscope run --device emu --type f64 --inclusive --input column.csv").out,
                        "value\n1.5\n3.625\n");
}

TEST(past_a_limit_the_refusal_names_it) {
    expect_refusal(2, "truncate -s 1025M big.csv; scanscope diff big.csv big.csv",
                   "big.csv is larger than the limit of 1.0 GiB");
    expect_refusal(2, "scanscope policy --sm 90 --profile big.csv", "limit of 16.0 MiB");
    expect_refusal(2, "{ echo value; yes 1 | head -1100000 | tr -d '\\n'; } > a.csv; scanscope run --input a.csv",
                   "a.csv:2: the line is longer than the limit of 1.0 MiB");
    expect_refusal(
        2,
        "{ echo format_version,algorithm; yes 1,x | head -10001; } > a.csv; scanscope policy --sm 90 --profile a.csv",
        "more than 10000 rules");
    expect_refusal(2, "scanscope policy --sm all --key-type all --op all --n 1:2^50:1", "more than 200000 problems");
}

TEST(each_command_refuses_too_many_problems) {
#define MANY " --primitive all --type all --key-type all --op all "
    expect_refusal(2, "scanscope verify --device emu" MANY "--n 1:2^49:1 --sm 80,90", "more than 500000 checks");
    expect_refusal(2, "scanscope verify --device emu" MANY "--sm all", "more than 500000 checks");
    expect_refusal(2, ON_SIM "scanscope compare --type all --key-type all --op all --n 1:2^49:1", "more than 20000");
    expect_refusal(2, ON_SIM "scanscope tune --primitive scan_by_key --type all --key-type all --op all --sm 75,80",
                   "more than 2000 problems");
}

/* Of the commands that have ended. Unlike the clock, it leaves out other programs' work. */
static double processor_seconds(void) {
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_CHILDREN, &usage), 0);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static double seconds_for(const char *command, uint32_t rows) {
    (void)expect_exit(
        0,
        "awk -F, -v OFS=, 'NR == 1; NR == 2 { for ($9 = 1; $9 <= %u; ++$9) print }' " RELEASED
        "compare.csv > rows.csv; { echo format_version,primitive,type,n_min,n_max,algorithm,threads,items; "
        "seq %u | sed 's/.*/1,scan,i32,&,&,lookback,32,1/'; } > rules.csv",
        rows, rows / 10);
    const double start = processor_seconds();
    (void)expect_exit(0, "%s > /dev/null", command);
    return processor_seconds() - start;
}

/* Ten times the rows would take a hundred times as long if anything were quadratic. */
TEST(below_the_limits_time_grows_linearly) {
#ifdef __SANITIZE_ADDRESS__
    skip(); /* it would take minutes, and time the sanitizer */
#endif
    static const char *const commands[] = {"scanscope diff rows.csv rows.csv",
                                           "scanscope policy --check --profile rules.csv"};
    for (size_t i = 0; i < COUNT_OF(commands); ++i) {
        const double few = seconds_for(commands[i], 10000);
        assert_true(seconds_for(commands[i], 100000) < 35 * few);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(profiles),
        cmocka_unit_test(results),
        cmocka_unit_test(inputs),
        cmocka_unit_test(past_a_limit_the_refusal_names_it),
        cmocka_unit_test(each_command_refuses_too_many_problems),
        cmocka_unit_test(below_the_limits_time_grows_linearly),
    };
    return RUN_TESTS(tests);
}
