/* The shrinker's search, on faults that are formulas, and the grouping of saved rows. */
#include "tests/support/harness.h"

#include "engine/jobs/verify/causes.h"
#include "engine/verify/shrink.h"
#include "util/memory.h"

enum { TILE = 480, DRAWS = 600 };

/* It fails from a size on, at sizes with one remainder. Below `sure_from` it fails only in every fifth run. */
typedef struct {
    uint64_t from, modulus, remainder, sure_from;
    bool needs_offset;
    uint32_t runs;
} Model;

static bool model_fails(Model *model, const Case *item) {
    const uint64_t n = item->plan.problem.n;
    if (n == 0) { /* a second fault, with the same symptom */
        return true;
    }
    return n >= model->from && n % model->modulus == model->remainder &&
           (!model->needs_offset || item->placement.offsets[0] != 0) &&
           (n >= model->sure_from || ++model->runs % 5 == 0);
}

/* The caller frees the result. */
static Shrink *shrink_model(Model *model, uint64_t n) {
    Case item = {
        .plan = {problem_usual(), .geometry = {.items = 5, .tile_items = TILE}}, .rounds = 1, .placement = {{3}, true}};
    Shrink *const shrink = NEW(Shrink);
    item.plan.problem.n = n;
    for (shrink_begin(shrink, &item, "wrong", 8); shrink->stage != SHRINK_DONE; shrink_advance(shrink)) {
        while (shrink_next(shrink, &item)) {
            shrink_note(shrink, model_fails(model, &item) ? "wrong" : NULL, 0);
        }
    }
    return shrink;
}

TEST(the_least_size_is_found_whatever_remainder_it_needs) {
    static const uint64_t moduli[] = {1, 2, 4, 5, 16, 32, 160, TILE};
    Random random = {31, 0};
    for (uint32_t draw = 0; draw < DRAWS; ++draw) {
        const uint64_t modulus = moduli[draw % COUNT_OF(moduli)];
        const uint64_t least = 1 + random_next(&random) % ((uint64_t)8 << random_next(&random) % 18);
        Model model = {least, modulus, least % modulus, .needs_offset = draw % 3 == 0};
        Shrink *const shrink = shrink_model(&model, least + random_next(&random) % 10000 * modulus);
        const Case example = shrink_example(shrink);
        assert_int_equal(example.plan.problem.n, least);
        assert_int_equal(example.placement.offsets[0], model.needs_offset ? 3 : 0);
        assert_true(example.data_spec.values == VALUES_ONES && !example.placement.in_place);
        assert_true(shrink->same.failures == 8 && !shrink->was_cut_short && !shrink->stepped_back);
        free(shrink);
    }
}

TEST(an_example_that_seldom_fails_gives_way_to_one_that_does) {
    Model model = {0, 1, 0, .sure_from = 50000};
    Shrink *const shrink = shrink_model(&model, 100000);
    assert_true(shrink->stepped_back && shrink_example(shrink).plan.problem.n >= model.sure_from);
    assert_int_equal(shrink->same.failures, 8);
    free(shrink);
}

TEST(a_failure_that_comes_and_goes_is_counted) {
    Model model = {0, 1, 0, .sure_from = UINT64_MAX};
    Shrink *const shrink = shrink_model(&model, 100000);
    assert_int_equal(shrink->same.runs, 8);
    assert_in_range(shrink->same.failures, 1, 2);
    free(shrink);
}

TEST(a_symptom_has_no_numbers_and_no_round) {
    static const char *const pairs[][2] = {
        {"in round 2 of 3: lengths[7] is 0, expected 1; 9 bad items", "FAIL, wrong items"},
        {"with n = 3, input offset 1 and output offset 2: 1 byte was written before the output, the nearest 1 byte out",
         "FAIL, bytes written before the output"},
        {"exclusive from -7: in the other thread: 12 bytes were written past the end of the scratch, the nearest",
         "FAIL, bytes written past the end of the scratch"},
        {"the kernel was still running after 0.3 s, and was killed", "FAIL, the kernel was still running after N s"},
        {"", "FAIL, "}};
    for (size_t i = 0; i < COUNT_OF(pairs); ++i) {
        assert_string_equal(symptom_of("FAIL", pairs[i][0]).text, pairs[i][1]);
    }
}

#define WRONG "FAIL,output[1] is 0; 1 bad item,again"

TEST(saved_rows_are_grouped_from_their_cells) {
    write_text("saved.csv", "format_version,primitive,type,sm,algorithm,case,n,status,detail,replay,shrunk_n,"
                            "shrunk_tiles,shrunk_data\n"
                            "1,scan,i32,90,lookback,a,9000," WRONG ",,,\n"
                            "1,scan,i64,90,lookback,b,5000," WRONG ",481,2,<b>ones\n"
                            "1,rle,i32,90,lookback,c,7000," WRONG ",500,2,ones\n"
                            "1,unique,i32,90,lookback,d,7000," WRONG ",0,0,no items\n"
                            "1,scan,i32,90,lookback,e,9,FAULT,the worker died: Aborted,again,,,\n"
                            "1,scan,i32,90,lookback,f,9,PASS,,again,,,\n");
    const char *const shown = expect_exit(0, "scanscope show saved.csv").out;
    assert_contains(shown, "Cause 1: 3 rows of FAIL, wrong items\n"
                           "  rows in: scan lookback (2, from n = 481), rle lookback (1, from n = 500)\n"
                           "  example: FAIL scan i64, lookback, case b,");
    assert_contains(shown, "Cause 2: 1 row of FAIL, wrong items\n  example: FAIL unique");
    assert_contains(shown, "Cause 3: 1 row of FAULT, the worker died\n");
    assert_contains(shown, CAUSES_RULE);
    assert_contains(expect_exit(0, "scanscope show saved.csv --format md").out, "  - shrunk to: n = 481 (2 tiles)");
    assert_contains(expect_exit(0, "scanscope show saved.csv --format html").out, "(2 tiles), &#60;b&#62;ones");
    const char *const older = expect_exit(0, "cut -d, -f-10 saved.csv > older.csv; scanscope show older.csv").out;
    assert_contains(older, "Cause 1: 2 rows of FAIL, wrong items\n  example: FAIL scan i64, lookback, case b,");
    assert_contains(older, "Cause 4: ");
    assert_lacks(older, "shrunk to");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_size_is_found_whatever_remainder_it_needs),
        cmocka_unit_test(an_example_that_seldom_fails_gives_way_to_one_that_does),
        cmocka_unit_test(a_failure_that_comes_and_goes_is_counted),
        cmocka_unit_test(a_symptom_has_no_numbers_and_no_round),
        cmocka_unit_test(saved_rows_are_grouped_from_their_cells),
    };
    return RUN_TESTS(tests);
}
