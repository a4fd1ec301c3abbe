/* Faults planted in the kernels, as a card's parts would have them, and what a sign-off makes of each. Without a GPU,
 * it reports itself skipped. SCANSCOPE_TEST_SEED draws other SMs, bits and addresses. */
#include "engine/jobs/parts/suspects.h"
#include "tests/kernels/gpu_faults.h"
#include "util/hash.h"

#include <stdio.h>
#include <stdlib.h>

#define SIGNOFF "rm -rf s; scanscope signoff --device 0 --n 2^16 --timeout 3 --output s "
#define SUMS "--primitive scan --type i32 --op sum"
#define READ_SM "uint32_t sm; asm volatile(\"mov.u32 %%0, %%%%smid;\" : \"=r\"(sm)); "

enum { FEWEST_SMS = 16 };

static Table card;
static uint32_t sm_count = FEWEST_SMS;

static uint32_t draw(uint32_t limit) {
    static Random random;
    const char *const seed = getenv("SCANSCOPE_TEST_SEED");
    random.seed = seed != NULL ? hash_string(0, seed) : 1;
    return random_below(&random, limit);
}

static void sign_off(int32_t status, const char *flags) {
    (void)expect_exit(status, SIGNOFF "%s", flags);
    table_free(&card);
    card = read_table("s/devices.csv");
    (void)printf("%s s: %s\n", table_get(&card, 0, COLUMN_SECONDS), table_get(&card, 0, COLUMN_DETAIL));
}

static void expect_blame(const char *diagnosis, const char *sms) {
    assert_string_equal(table_get(&card, 0, COLUMN_DIAGNOSIS), diagnosis);
    assert_string_equal(table_get(&card, 0, COLUMN_SUSPECT_SMS), sms);
}

/* About one sum in 4,000 gets a bit wrong, where the condition holds. */
static void plant_wrong_sums(const char *condition) {
    char text[512];
    FORMAT(text,
           READ_SM "const Bits bits = result_bits(earlier + later); return result_from_bits(bits ^ ((%s) && "
                   "(uint32_t)bits * 2654435761U >> 20 == 77 ? 1U << %u : 0));",
           condition, draw(32));
    plant(AT_THE_SUM, text);
}

/* The size is too small to time the memory, so the verdict is INCOMPLETE. */
TEST(a_sound_card_is_covered_and_its_control_sees_reorderings) {
    sign_off(3, SUMS);
    Table parts = read_table("s/parts.csv");
    sm_count = (uint32_t)table_real(&card, 0, COLUMN_SM_COUNT);
    expect_blame("", "");
    assert_int_equal(count_rows(&parts, COLUMN_STATUS, "PASS"), parts.rows);
    assert_int_equal(table_real(&card, 0, COLUMN_SMS_CHECKED), sm_count);
    assert_true(table_real(&card, 0, COLUMN_MEMORY_CHECKED) >= 90);
    table_free(&parts);
}

TEST(a_rare_wrong_bit_names_its_sm) {
    const uint32_t sm = draw(sm_count);
    plant_wrong_sums(short_printf("sm == %u", sm).text);
    sign_off(1, SUMS " --kernels planted");
    expect_blame("sms", short_printf("%u", sm).text);
}

TEST(a_fault_in_one_kind_of_arithmetic_names_both_its_sms) {
    const uint32_t sm = draw(sm_count - 1);
    plant_wrong_sums(short_printf("SS_ACC_IS_FLOAT && sm - %uU < 2", sm).text);
    sign_off(1, "--primitive scan --type f64 --op sum --kernels planted");
    expect_blame("sms", short_printf("%u %u", sm, sm + 1).text);
}

TEST(a_fault_on_every_sm_is_not_blamed_on_the_card) {
    plant_wrong_sums("true");
    sign_off(1, SUMS " --kernels planted");
    expect_blame("everywhere", "");
    assert_contains(table_get(&card, 0, COLUMN_DETAIL), "probably the software's");
}

/* Where the memory lies is not known beforehand, so the range recurs in every 8 GiB. */
TEST(a_stuck_bit_names_its_addresses) {
    enum { RANGE_SHIFT = 22, PERIOD = 2048 };
    const uint32_t chosen = draw(PERIOD);
    const uint32_t bit = draw(32);
    char text[512];
    FORMAT(text,
           "const uint32_t go = wanted; uint32_t held[4]; for (uint32_t i = 0; i < (width + 3) / 4; ++i) "
           "held[i] = words[i] | ((address >> %d) %% %d == %u ? 1U << %u : 0); words = held;",
           RANGE_SHIFT, PERIOD, chosen, bit);
    plant(AT_THE_STORE, text);
    sign_off(1, SUMS " --kernels planted");
    expect_blame("addresses", "");
    Ranges ranges = {0};
    ranges_read(&ranges, table_get(&card, 0, COLUMN_SUSPECT_ADDRESSES));
    for (uint32_t i = 0; i < ranges.count && ranges.count < MOST_RANGES; ++i) {
        assert_int_equal((ranges.ranges[i].begin >> RANGE_SHIFT) % PERIOD, chosen);
        assert_int_equal((ranges.ranges[i].end - 1) >> RANGE_SHIFT, ranges.ranges[i].begin >> RANGE_SHIFT);
    }
    assert_contains(table_get(&card, 0, COLUMN_DETAIL), short_printf("bit %u was wrong, always as 1", bit).text);
}

TEST(an_sm_that_ignores_fences_is_named) {
    const uint32_t sm = draw(sm_count);
    char text[256];
    FORMAT(text, READ_SM "if (sm != %u) asm volatile(\"fence.sc.gpu;\"", sm);
    plant(AT_THE_FENCE, text);
    sign_off(1, SUMS " --kernels planted");
    expect_blame("sms", short_printf("%u", sm).text);
    assert_contains(table_get(&card, 0, COLUMN_DETAIL), "the ordering test by fences");
}

TEST(an_sm_that_faults_is_named) {
    const uint32_t sm = draw(sm_count);
    char text[256];
    FORMAT(text, READ_SM "if (sm == %u) __trap(); return earlier + later;", sm);
    plant(AT_THE_SUM, text);
    sign_off(1, SUMS " --kernels planted");
    expect_blame("sms", short_printf("%u", sm).text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_card_is_covered_and_its_control_sees_reorderings),
        cmocka_unit_test(a_rare_wrong_bit_names_its_sm),
        cmocka_unit_test(a_fault_in_one_kind_of_arithmetic_names_both_its_sms),
        cmocka_unit_test(a_fault_on_every_sm_is_not_blamed_on_the_card),
        cmocka_unit_test(a_stuck_bit_names_its_addresses),
        cmocka_unit_test(an_sm_that_ignores_fences_is_named),
        cmocka_unit_test(an_sm_that_faults_is_named),
    };
    const int32_t failed = harness_has_gpu() ? RUN_TESTS(tests) : EXIT_SKIPPED;
    table_free(&card);
    return failed;
}
