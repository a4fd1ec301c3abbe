/* Numbers, sizes, axes, policy text and CUB's variant names. */
#include "engine/engines/notation.h"
#include "tests/support/harness.h"
#include "tuning/policy/geometry.h"
#include "tuning/problem/axes.h"
#include "tuning/problem/size.h"
#include "util/hash.h"

#include <math.h>

static const char *reread(Type type, const char *text) {
    static Error error;
    Scalar value = 0;
    if (scalar_parse(type, text, &value, &error)) {
        FORMAT(error.message, "%s", scalar_text(type, value).text);
    }
    return error.message;
}

TEST(integers_are_exact_or_refused) {
    assert_string_equal(reread(TYPE_I8, "-128"), "-128");
    assert_string_equal(reread(TYPE_I32, "1.50e3"), "1500");
    assert_string_equal(reread(TYPE_U64, "18446744073709551615"), "18446744073709551615");
    assert_string_equal(reread(TYPE_I128, "-170141183460469231731687303715884105728"),
                        "-170141183460469231731687303715884105728");
    assert_contains(reread(TYPE_I8, "128"), "does not fit i8");
    assert_contains(reread(TYPE_U8, "-1"), "does not fit u8");
    assert_contains(reread(TYPE_I128, "1e400"), "does not fit");
    assert_contains(reread(TYPE_I32, "2.5"), "not a whole number");
    assert_contains(reread(TYPE_I32, "12x"), "not a number");
    assert_contains(reread(TYPE_F16, "65520"), "does not fit f16");
    assert_string_equal(reread(TYPE_F32, "0.1"), "0.1");
    assert_string_equal(reread(TYPE_BF16, "-inf"), "-inf");
}

TEST(half_floats_round_to_nearest_even) {
    assert_int_equal((uint32_t)scalar_from_real(TYPE_F16, 1), 0x3c00);
    assert_int_equal((uint32_t)scalar_from_real(TYPE_BF16, -2), 0xc000);
    assert_int_equal((uint32_t)scalar_from_real(TYPE_F16, 0x1p-24), 1);
    for (Type type = TYPE_F16; type <= TYPE_BF16; ++type) {
        for (uint32_t bits = 0; bits + 1 < scalar_highest(type); ++bits) {
            const double middle = (scalar_to_real(type, bits) + scalar_to_real(type, bits + 1)) / 2;
            assert_int_equal((uint32_t)scalar_from_real(type, scalar_to_real(type, bits)), bits);
            assert_int_equal((uint32_t)scalar_from_real(type, middle), bits + bits % 2);
            assert_int_equal((uint32_t)scalar_from_real(type, nextafter(middle, 1e300)), bits + 1);
        }
    }
}

TEST(sizes_and_ranges) {
    static const uint64_t expected[] = {1000,    1000000, (1 << 20) + 1, 1 << 16,
                                        1 << 20, 1 << 24, 1 << 28,       ((uint64_t)1 << 33) - 1};
    static const char *const bad[] = {"-1", "1.5", "2^", "2^99", "2^28:2^16", "0:8", "1:2:3:4", "", "1k"};
    Axes axes = {0};
    Error error;
    assert_true(axes_add(&axes, FIELD_N, "1000, 1e6,2^20+1,2^16:2^28:4,2^33-1,1000", &error));
    assert_int_equal(axes.axis[FIELD_N].count, COUNT_OF(expected));
    assert_memory_equal(axes.axis[FIELD_N].values, expected, sizeof expected);
    for (size_t i = 0; i < COUNT_OF(bad); ++i) {
        assert_false(axes_add(&axes, FIELD_N, bad[i], &error));
    }
    assert_string_equal(size_text((1 << 20) + 1).text, "2^20+1");
}

TEST(axes_multiply_only_where_they_apply) {
    Axes axes = {0};
    List problems = {0};
    Error error;
    axes_default(&axes, FIELD_PRIMITIVE, "ALL");
    axes_default(&axes, FIELD_TYPE, "I8,f32");
    axes_default(&axes, FIELD_KEY_TYPE, "i8,i16,i32");
    axes_default(&axes, FIELD_OP, "sum,Max");
    axes_default(&axes, FIELD_SM, "90,sm_90,9.0");
    assert_int_equal(axes.axis[FIELD_SM].count, 1);
    assert_true(axes_problems(&axes, &problems, &error));
    assert_int_equal(problems.count, 4 + 12 + 2 + 2 + 2 + 2 + 12 + 2 + 6 + 4 + 2);
    list_free(&problems);
}

static const char *policy_for(Primitive primitive, Type type, const char *text) {
    static Error error;
    const Problem problem = {.primitive = primitive, .type = type};
    Policy policy;
    if (policy_parse(text, &problem, &policy, &error)) {
        FORMAT(error.message, "%s", policy_text(&policy, primitive).text);
    }
    return error.message;
}

TEST(policy_text_round_trips) {
    static const char back[] = "lookback:threads=512,items=24,load=direct,load_modifier=default,store=direct,delay=no_"
                               "delay,delay_ns=0,l2_write_ns=0";
    static const char *const texts[] = {back, "lookahead:warps=8,items=28,window=5,stages=auto",
                                        "lookahead:warps=1,items=255,window=8,stages=3,copy=async"};
    for (size_t i = 0; i < COUNT_OF(texts); ++i) {
        assert_string_equal(policy_for(PRIMITIVE_SCAN, TYPE_I32, texts[i]), texts[i]);
    }
    assert_lacks(policy_for(PRIMITIVE_RLE, TYPE_I32, texts[0]), "store");
    assert_contains(policy_for(PRIMITIVE_SCAN, TYPE_I32, "lookback:threads=2000,items=4"), "threads must be");
    assert_contains(policy_for(PRIMITIVE_SCAN, TYPE_I32, "lookahead:warps=4"), "needs a value for items");
    assert_contains(policy_for(PRIMITIVE_SCAN, TYPE_I32, "lookahead:threads=4"), "has no knob 'threads'");
}

TEST(variant_names_keep_their_traps) {
    const char *const name = "ipt_22.tpb_384.ns_1904.dcid_6.l2w_830.trp_1.ld_0";
    assert_string_equal(policy_for(PRIMITIVE_SCAN, TYPE_I32, name),
                        "lookback:threads=384,items=22,load=warp_transpose,load_modifier=default,"
                        "store=warp_transpose,delay=exponential_backon_jitter,delay_ns=1904,l2_write_ns=830");
    assert_contains(policy_for(PRIMITIVE_SCAN, TYPE_I8, name), "threads=384,items=44,");
    assert_contains(policy_for(PRIMITIVE_SCAN, TYPE_I128, name), "threads=384,items=5,");
    assert_contains(policy_for(PRIMITIVE_SCAN, TYPE_I32, "ipt_24.tpb_1024.trp_0.ld_1"),
                    "threads=512,items=24,load=direct,load_modifier=ca");
    assert_contains(policy_for(PRIMITIVE_SCAN_BY_KEY, TYPE_I8, name), "items=22,");
    assert_contains(policy_for(PRIMITIVE_SCAN, TYPE_I32, "wrps_4.lbi_3.ipt_80.lbs_-2.bis_2"),
                    "warps=4,items=79,window=3");
    assert_contains(policy_for(PRIMITIVE_SCAN, TYPE_I32, "wrps_4.ipt_8.tpb_128"), "does not belong");
}

TEST(the_ring_fits_each_sm) {
    const Problem problem = {.type = TYPE_I32};
    const Policy policy = {ALGORITHM_LOOKAHEAD, .lookahead = {8, 28, 5, STAGES_AUTO, COPY_AUTO}};
    const uint32_t expected[][3] = {{90, 7, COPY_BULK}, {80, 5, COPY_ASYNC}, {86, 3, COPY_ASYNC}, {120, 3, COPY_BULK}};
    Geometry geometry;
    Error error;
    for (size_t i = 0; i < COUNT_OF(expected); ++i) {
        const SmLimits limits = sm_limits(expected[i][0]);
        assert_true(geometry_derive(&problem, &policy, &limits, &geometry, &error));
        assert_int_equal(geometry.stages, expected[i][1]);
        assert_int_equal(geometry.copy, expected[i][2]);
    }
    const SmLimits turing = sm_limits(75);
    assert_false(geometry_derive(&problem, &policy, &turing, &geometry, &error));
    assert_contains(error.message, "sm_75 lacks");
}

static uint64_t fullest_sm(const Geometry *geometry, uint64_t tiles) {
    return (tiles + geometry->sm_count - 1) / geometry->sm_count;
}

TEST(a_resident_grid_is_fitted_to_the_sms) {
    const Problem problem = {.type = TYPE_I32};
    const SmLimits limits = sm_limits(90);
    Random random = {1, 0};
    Geometry geometry;
    Error error;
    for (uint32_t draw = 0; draw < 10000; ++draw) {
        const Policy policy = {ALGORITHM_LOOKBACK, .lookback = {32 * (1 + random_below(&random, 32)), 4, ACCESS_DIRECT,
                                                                .grid = GRID_RESIDENT}};
        assert_true(geometry_derive(&problem, &policy, &limits, &geometry, &error));
        const uint64_t n = 1 + random_below(&random, 2 * geometry.tile_items * geometry.resident_tiles);
        const uint64_t whole_tiles = geometry_tiles(&geometry, n);
        geometry.sm_count = 1 + random_below(&random, 200);
        const Geometry fitted = geometry_fit(&geometry, n);
        const uint64_t tiles = geometry_tiles(&geometry, n);
        assert_in_range(fitted.block_threads, MIN(256, geometry.block_threads), geometry.block_threads);
        assert_int_equal(fullest_sm(&geometry, tiles), fullest_sm(&geometry, whole_tiles));
        assert_int_equal(tiles <= fitted.block_threads, whole_tiles <= geometry.resident_tiles);
        assert_true(geometry_workspace_bytes(&geometry, n + random_below(&random, (uint32_t)n)) >=
                    geometry_workspace_bytes(&fitted, n));
    }
    const Policy wide = {ALGORITHM_LOOKBACK, .lookback = {512, 4, ACCESS_DIRECT, .grid = GRID_RESIDENT}};
    assert_true(geometry_derive(&problem, &wide, &limits, &geometry, &error));
    geometry.sm_count = 132;
    const uint64_t tile = geometry.tile_items;
    assert_int_equal(geometry_fit(&geometry, tile).block_threads, 512);
    assert_int_equal(geometry_fit(&geometry, tile + 1).block_threads, 256);
    assert_int_equal(geometry_fit(&geometry, 132 * tile).block_threads, 512);
    assert_int_equal(geometry_fit(&geometry, 132 * tile + 1).block_threads, 288);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_exact_or_refused),
        cmocka_unit_test(half_floats_round_to_nearest_even),
        cmocka_unit_test(sizes_and_ranges),
        cmocka_unit_test(axes_multiply_only_where_they_apply),
        cmocka_unit_test(policy_text_round_trips),
        cmocka_unit_test(variant_names_keep_their_traps),
        cmocka_unit_test(the_ring_fits_each_sm),
        cmocka_unit_test(a_resident_grid_is_fitted_to_the_sms),
    };
    return RUN_TESTS(tests);
}
