/* A structured array's fields go by name, as a CSV's columns do. */
#include "engine/input/input.h"
#include "tests/support/harness.h"

#define RUN "scanscope run --device emu --input a.npy "

static void write_npy(const char *descriptor, uint32_t rows, const void *records, size_t bytes) {
    enum { HEADER_BYTES = 246 };
    char header[HEADER_BYTES];
    Text file = {0};
    FORMAT(header, "{'descr': %s, 'fortran_order': False, 'shape': (%u,), }", descriptor, rows);
    text_add(&file, "\x93NUMPY\1\0\366", 10);
    text_printf(&file, "%-*s\n", HEADER_BYTES - 1, header);
    text_add(&file, records, bytes);
    assert_true(file_write("a.npy", file.bytes, file.length, &(Error){0}));
    text_free(&file);
}

/* The fields hold 1, 2 and 3 in the one record. */
static void write_fields(const char *first, const char *second, const char *third) {
    char descriptor[128];
    FORMAT(descriptor, "[('%s', '<i4'), ('%s', '<i4'), ('%s', '<i4')]", first, second, third);
    write_npy(descriptor, 1, (const int32_t[]){1, 2, 3}, 12);
}

static void expect_loaded(Request request, Primitive primitive, const char *value, const char *warning) {
    Input input;
    Error error;
    request.input = "a.npy";
    if (!input_load(&input, &request, &error)) {
        fail_msg("%s", error.message);
    }
    assert_int_equal(input.problem.primitive, primitive);
    assert_string_equal(
        item_text(input.problem.type, input.arrays[primitive_values(input.problem.primitive)].bytes).text, value);
    assert_true(warning != NULL ? strstr(text_string(&input.warnings), warning) != NULL : input.warnings.length == 0);
    input_free(&input);
}

TEST(names_decide_what_each_field_is) {
    static const struct {
        const char *names[3];
        Primitive primitive;
        const char *value, *warning;
    } files[] = {{{"c", "a", "b"}, PRIMITIVE_SCAN, "(2, 3, 1)"},
                 {{"B", "key", "A"}, PRIMITIVE_SCAN_BY_KEY, "(3, 1)"},
                 {{"value_b", "value_a", "key"}, PRIMITIVE_SCAN_BY_KEY, "(2, 1)"},
                 {{"index", "Value", "Key"}, PRIMITIVE_SCAN_BY_KEY, "2"},
                 {{"x", "y", "z"}, PRIMITIVE_SCAN, "(1, 2, 3)"},
                 {{"r", "g", "b"}, PRIMITIVE_SCAN, "(1, 2, 3)", "the field b is member c"},
                 {{"flag", "index", "value"}, PRIMITIVE_SCAN, "3", "leaves out the flag column"}};
    for (size_t i = 0; i < COUNT_OF(files); ++i) {
        write_fields(files[i].names[0], files[i].names[1], files[i].names[2]);
        expect_loaded(request_default(), files[i].primitive, files[i].value, files[i].warning);
    }
    Request request = request_default();
    write_fields("value", "index", "count");
    assert_true(axes_add(&request.axes, FIELD_TYPE, "i32+i32+i32", &(Error){0}));
    expect_loaded(request, PRIMITIVE_SCAN, "(1, 2, 3)", NULL);
    request = request_default();
    request.key_column = "index";
    request.value_column = "count";
    expect_loaded(request, PRIMITIVE_SCAN_BY_KEY, "3", NULL);
    write_fields("keys", "values", "x");
    expect_refusal(2, RUN, "is the column 'keys' meant to be key?");
    write_fields("value_a", "value_b", "value_d");
    expect_refusal(2, RUN, "has value_d, but no value_c");
}

TEST(other_fields_are_passed_over) {
    write_npy("[('city', '<U1'), ('value', '>i4'), ('', '|V1'), ('day', '<M8[D]'), ('flag', '|b1')]", 2,
              "A\0\0\0\0\0\1\2.12345678\0"
              "B\0\0\0\0\0\1\3.12345678\1",
              36);
    assert_string_equal(expect_exit(0, RUN "--primitive select").out, "value\n259\n");
    expect_refusal(2, RUN "--value-column city", "city: its dtype '<U1' is not a plain integer");
}

TEST(our_own_arrays_are_read_again) {
    write_text("in.csv", "key,value\n6,2\n6,3\n8,4\n");
    (void)expect_exit(0, "scanscope run --device emu --primitive reduce_by_key --input in.csv --output a.npy");
    assert_string_equal(expect_exit(0, RUN "--inclusive").out, "value\n5\n4\n");
}

TEST(complex128_is_two_f64) {
    write_npy("'<c16'", 2, (const double[]){0.1, -2, 1, 0.5}, 32);
    assert_string_equal(expect_exit(0, RUN "--inclusive").out, "value_a,value_b\n0.1,-2.0\n1.1,-1.5\n");
}

TEST(narrow_items_and_members_widen) {
    write_npy("'|u1'", 2, "\377\7", 2);
    assert_string_equal(expect_exit(0, RUN "--inclusive").out, "value\n255\n262\n");
    write_npy("[('a', '|i1'), ('b', '|u1')]", 2, "\200\1\377\2", 4);
    assert_string_equal(expect_exit(0, RUN "--inclusive --init '(-1,1)'").out, "value_a,value_b\n-129,2\n-130,4\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_decide_what_each_field_is), cmocka_unit_test(other_fields_are_passed_over),
        cmocka_unit_test(our_own_arrays_are_read_again),   cmocka_unit_test(complex128_is_two_f64),
        cmocka_unit_test(narrow_items_and_members_widen),
    };
    return RUN_TESTS(tests);
}
