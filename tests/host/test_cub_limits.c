/* A tile that CUB would compile as 64 threads of 1 item. tests/toolkits/tiles.c holds the limit to CUB's own headers.
 */
#include "tests/support/harness.h"

#define SHRINKS "past 48 KiB CUB silently compiles 64 threads of 1 item"
#define UNIQUE " --primitive unique --type i32 --n 2^12 "
#define TOO_LARGE "lookback:threads=256,items=49"

TEST(the_last_tile_that_fits_is_written_and_the_next_is_refused) {
    static const struct {
        const char *problem, *knobs;
        uint32_t items;
    } edges[] = {
        {"unique --type i32", "threads=256", 48},
        {"select --type i64", "threads=384", 15}, /* 16 items are padded */
        {"select --type i64", "threads=384,load=direct", 16},
        {"partition --type i128 --where x", "threads=128", 24},
        {"select --type f32+f32+f32", "threads=160", 25},
        {"reduce_by_key --type i8 --key-type i8", "threads=256", 23}, /* a sum is an int */
        {"reduce_by_key --type i8 --key-type i8 --op max", "threads=512", 47},
        {"reduce_by_key --type f32+f32+f32 --key-type i16", "threads=256", 11},
        {"rle --type i8 --length-type i64", "threads=128", 23},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(edges); ++i) {
        const uint32_t items = edges[i / 2].items;
        const Ran ran =
            expect_exit(i % 2 == 0 ? 0 : 2,
                        "SCANSCOPE_NVCC=absent scanscope policy --sm 90 --format cpp --primitive %s --policy "
                        "lookback:%s,items=%zu",
                        edges[i / 2].problem, edges[i / 2].knobs, items + i % 2);
        if (i % 2 == 1) {
            assert_contains(ran.err, short_printf("1 item; items=%u fits", items).text);
        }
    }
}

TEST(no_command_gives_it_to_cub) {
    fake_tree("t", "11 107");
    write_text("p.csv", "format_version,primitive,algorithm,threads,items\n2,unique,lookback,256,49\n");
    expect_refusal(2, "scanscope policy --sm 90 --format cpp --profile p.csv" UNIQUE, SHRINKS);
    assert_contains(expect_exit(3, ON_SIM "scanscope verify --cccl t --policy " TOO_LARGE UNIQUE).err, SHRINKS);
    assert_contains(
        expect_exit(3, ON_SIM "scanscope compare --cccl t --ref-policy cub:" TOO_LARGE " --cmp cub" UNIQUE).err,
        SHRINKS);
    assert_contains(expect_exit(2, ON_SIM "scanscope tune --cccl t --profile p.csv --output won.csv" UNIQUE).err,
                    SHRINKS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_tile_that_fits_is_written_and_the_next_is_refused),
        cmocka_unit_test(no_command_gives_it_to_cub),
    };
    return RUN_TESTS(tests);
}
