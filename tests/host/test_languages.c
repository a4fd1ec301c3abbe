/* An operator's file means the same as C, on the host and the emulator, and as C++, on a GPU. */
#include "tests/support/harness.h"

#define RUN "scanscope run --device emu --input in.csv --inclusive --algorithm lookback --op-file op.c "
#define LARGER "item identity(void) { return 0; }\nitem combine(item a, item b) { return abs(b) > abs(a) ? b : a; }\n"
#define FLAGS "--inclusive --algorithm lookback --op-file op.c "

TEST(abs_keeps_its_operands_type) {
    write_text("op.c", LARGER);
    expect_run(FLAGS "--type f64", "0.25\n-0.75\n0.5\n", "value\n0.25\n-0.75\n-0.75\n");
    expect_run(FLAGS "--type i64", "7\n-4294967296\n9\n", "value\n7\n-4294967296\n-4294967296\n");
    expect_refusal(2, "echo 7 > in.csv; " RUN "--type u32", "does not compile where item is u32");
    write_text("op.c", "static int abs(int x) { return x % 10; }\n" LARGER);
    expect_run(FLAGS "--type i32", "19\n25\n", "value\n19\n19\n");
}

/* Each line holds under one reading only, or is unknown to a compiler that gets no help. A compiler that finds one
 * false refuses the file. */
static const char FACTS[] =
    "#define HOLDS(name, fact) enum { name = 1 / (fact) };\n"
    "#define IS(name, type, value) HOLDS(name, sizeof(value) == sizeof(type))\n"
    "enum sign { MINUS, ZERO, PLUS };\n"
    "typedef enum { FIRST } place;\n"
    "static void facts(void) {\n"
    "IS(character, int, 'a') IS(narrow, float, abs(1.5f)) IS(wide, int64_t, abs(INT64_MAX))\n"
    "IS(widest, __int128_t, abs((__int128_t)1)) IS(promoted, int, abs((int8_t)1))\n"
    "IS(f1, double, fdim(1.0f, 2.0f)) IS(f2, double, asinh(1.0f)) IS(f3, double, nextafter(1.0f, 2.0f))\n"
    "IS(f4, double, lgamma(1.0f)) IS(f5, double, scalbn(1.0f, 2)) IS(f6, double, remainder(1.0f, 2))\n"
    "IS(fast, int64_t, (int_fast16_t)1) IS(angle, double, M_PI_2) IS(none, float, NAN)\n"
    "HOLDS(tagged, (enum sign)MINUS - 1 < 0 && MINUS == 0 && PLUS == 2) HOLDS(named, (place)FIRST - 1 < 0)\n}\n"
    "item identity(void) { return 0; }\n"
    "item combine(item a, item b) { return a + b * isinf(-INFINITY * (b != 0 ? b * b : 1)) * signbit(-1 - b * b); }\n";

TEST(both_languages_agree_on_what_they_would_read_differently) {
    write_text("op.c", FACTS);
    expect_run(FLAGS "--type f32", "2\n3\n", "value\n2.0\n5.0\n");
    const Ran ran = shell("scanscope policy --resources --sm 90 --primitive scan --type f32 --n 99 --op-file op.c");
    if (ran.status == 3 && strstr(ran.err, "cannot compile") == NULL) {
        skip();
    }
    assert_string_equal(ran.err, "");
    assert_int_equal(ran.status, 0);
}

TEST(what_cannot_be_made_to_agree_is_refused) {
    static const char *const bodies[][2] = {
        {"return a + b * (int)sizeof(a < b) / 4;", "another type in C++"},
        {"return a + b * (int)sizeof !a / 4;", "another type in C++"},
        {"long double sum = a; return sum + b;", "no long double"},
        {"return a * 1e-0L + b;", "no long double"},
        {"\n#ifdef __CUDA_ARCH__\nreturn a;\n#endif\nreturn a + b;", "op.c:3: an operator may not ask which compiler"},
        {"auto sum = a + b; return sum;", "does not compile"},
        {"item new = a + b; return new;", "does not compile"},
        {"item sum = a++ + a; return sum + b;", "does not compile"},
        {"return max(a, b);", "does not compile"},
        {"return (int8_t)(a * 100) + b;", "casts a float out of range"},
    };
    write_text("in.csv", "2\n3\n");
    for (size_t i = 0; i < COUNT_OF(bodies); ++i) {
        char text[256];
        FORMAT(text, "item identity(void) { return 0; }\nitem combine(item a, item b) { %s }\n", bodies[i][0]);
        write_text("op.c", text);
        expect_refusal(2, RUN "--type f32", bodies[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(abs_keeps_its_operands_type),
        cmocka_unit_test(both_languages_agree_on_what_they_would_read_differently),
        cmocka_unit_test(what_cannot_be_made_to_agree_is_refused),
    };
    return RUN_TESTS(tests);
}
