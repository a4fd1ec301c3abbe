/* A program written against a release's header, and linked with today's library. test_released.c runs it over the fake
 * driver. It exits with the number of its first expectation that fails. */
#include "tests/library/fake_driver.h"

#include RELEASED_HEADER

#include <stddef.h>
#include <string.h>

/* Only their addresses are used. */
static _Alignas(16) int64_t arrays[4][64];

static bool launched(uint64_t n, uint32_t threads) {
    return fake_driver.params.n == n && fake_driver.threads == threads && fake_driver.stream == arrays;
}

static bool scans(void) {
    const int16_t init = -2;
    const scanscope_problem problem = {.type = SCANSCOPE_I16,
                                       .op = SCANSCOPE_MAX,
                                       .inclusive = true,
                                       .init = &init,
                                       .policy = "lookback:threads=96,items=5"};
    scanscope_plan *plan = NULL;
    const bool ok = scanscope_prepare(&problem, 64, &plan) == SCANSCOPE_OK &&
                    scanscope_scan(plan, arrays[0], arrays[0], 64, (scanscope_stream)arrays) == SCANSCOPE_OK &&
                    launched(64, 96) && fake_driver.params.inclusive && fake_driver.params.init[0] == 0xfffe &&
                    strstr(scanscope_policy(plan, 1), problem.policy) != NULL && scanscope_policy(plan, 65) == NULL;
    scanscope_release(plan);
    return ok;
}

static bool scans_by_key(void) {
    const scanscope_problem problem = {.primitive = SCANSCOPE_SCAN_BY_KEY,
                                       .type = SCANSCOPE_F64,
                                       .key_type = SCANSCOPE_U8,
                                       .deterministic = true,
                                       .policy = "lookahead:warps=2,items=6"};
    const uint8_t *const keys = (const uint8_t *)arrays[0] + 1; /* only 1-byte keys may start here */
    scanscope_plan *plan = NULL;
    const bool ok =
        scanscope_prepare(&problem, 64, &plan) == SCANSCOPE_OK &&
        scanscope_scan_by_key(plan, keys, arrays[1], arrays[2], 63, (scanscope_stream)arrays) == SCANSCOPE_OK &&
        launched(63, 192) && scanscope_scan_by_key(plan, arrays[0], keys, arrays[2], 1, NULL) == SCANSCOPE_INVALID;
    scanscope_release(plan);
    return ok;
}

static bool encodes(void) {
    const scanscope_problem problem = {SCANSCOPE_RLE, SCANSCOPE_BF16, .length_type = SCANSCOPE_I64};
    scanscope_plan *plan = NULL;
    const bool ok =
        scanscope_prepare(&problem, 64, &plan) == SCANSCOPE_OK &&
        scanscope_rle(plan, arrays[0], arrays[1], arrays[2], arrays[3], 7, NULL) == SCANSCOPE_OK &&
        fake_driver.params.n == 7 &&
        scanscope_rle(plan, arrays[0], arrays[1], (int32_t *)arrays[2] + 1, arrays[3], 7, NULL) == SCANSCOPE_INVALID &&
        scanscope_scan(plan, arrays[0], arrays[1], 7, NULL) == SCANSCOPE_INVALID;
    scanscope_release(plan);
    return ok;
}

#if defined SCANSCOPE_API_VERSION
#define SMALL "lookback:threads=96,items=5"

static bool lists(void) {
    const uint8_t *const flags = (const uint8_t *)arrays[1];
    scanscope_stream stream = (scanscope_stream)arrays;
    int64_t *const count = &arrays[3][63];
    scanscope_plan *plans[5] = {NULL};
    const bool ok =
        scanscope_prepare(&(scanscope_problem){SCANSCOPE_UNIQUE, SCANSCOPE_U128, .policy = SMALL}, 9, &plans[0]) ==
            SCANSCOPE_OK &&
        scanscope_unique(plans[0], arrays[0], arrays[0], count, 1, stream) == SCANSCOPE_OK && launched(1, 96) &&
        scanscope_prepare_where(&(scanscope_problem){SCANSCOPE_SELECT, .policy = SMALL}, "x < 50", 9, &plans[1]) ==
            SCANSCOPE_OK &&
        scanscope_select(plans[1], arrays[0], NULL, arrays[2], count, 2, stream) == SCANSCOPE_OK && launched(2, 96) &&
        scanscope_prepare(&(scanscope_problem){SCANSCOPE_PARTITION, .policy = SMALL}, 9, &plans[2]) == SCANSCOPE_OK &&
        scanscope_partition(plans[2], arrays[0], flags, arrays[2], count, 3, stream) == SCANSCOPE_OK &&
        launched(3, 96) &&
        scanscope_prepare(
            &(scanscope_problem){SCANSCOPE_REDUCE_BY_KEY, SCANSCOPE_C32, .op = SCANSCOPE_PROD, .policy = SMALL}, 9,
            &plans[3]) == SCANSCOPE_OK &&
        scanscope_reduce_by_key(plans[3], arrays[0], arrays[1], arrays[2], arrays[3], count, 4, stream) ==
            SCANSCOPE_OK &&
        launched(4, 96) &&
        scanscope_prepare(&(scanscope_problem){SCANSCOPE_NON_TRIVIAL_RUNS, .policy = SMALL}, 9, &plans[4]) ==
            SCANSCOPE_OK &&
        scanscope_non_trivial_runs(plans[4], arrays[0], arrays[1], arrays[2], count, 5, stream) == SCANSCOPE_OK &&
        launched(5, 96);
    for (size_t i = 0; i < sizeof plans / sizeof(scanscope_plan *); ++i) {
        scanscope_release(plans[i]);
    }
    return ok;
}

static bool takes_extras(void) {
    const int64_t init = -(INT64_C(1) << 40);
    const scanscope_extras pair = {
        .members = {SCANSCOPE_F32, SCANSCOPE_I32},
        .operator_source = "item identity(void) { return (item){0, 0}; }\n"
                           "item combine(item earlier, item later) { return later.b != 0 ? later : earlier; }\n",
        .operator_name = "latest.c"};
    scanscope_plan *wide = NULL;
    scanscope_plan *own = NULL;
    const bool ok = scanscope_prepare_with(&(scanscope_problem){.type = SCANSCOPE_BOOL, .init = &init, .policy = SMALL},
                                           &(scanscope_extras){.out_type = SCANSCOPE_I64}, 9, &wide) == SCANSCOPE_OK &&
                    scanscope_scan(wide, arrays[0], arrays[1], 9, NULL) == SCANSCOPE_OK &&
                    memcmp(fake_driver.params.init, &init, sizeof init) == 0 &&
                    scanscope_prepare_with(&(scanscope_problem){.type = SCANSCOPE_TUPLE, .policy = SMALL}, &pair, 9,
                                           &own) == SCANSCOPE_OK &&
                    scanscope_scan(own, arrays[0], arrays[1], 6, (scanscope_stream)arrays) == SCANSCOPE_OK &&
                    launched(6, 96);
    scanscope_release(wide);
    scanscope_release(own);
    return ok;
}
#endif

static bool reports_failures(void) {
    scanscope_plan *plan = NULL;
    const bool invalid =
        scanscope_prepare(&(scanscope_problem){.reserved = {0, 0, 0, 1}}, 1, &plan) == SCANSCOPE_INVALID;
    fake_driver.out_of_memory = true;
    return invalid && scanscope_prepare(&(scanscope_problem){0}, 1, &plan) == SCANSCOPE_TOO_LARGE && plan == NULL &&
           *scanscope_message() != '\0' && *scanscope_version() != '\0';
}

int main(void) {
    static bool (*const expectations[])(void) = {
        scans,
        scans_by_key,
        encodes,
#if defined SCANSCOPE_API_VERSION
        lists,
        takes_extras,
#endif
        reports_failures
    };
    for (size_t i = 0; i < sizeof expectations / sizeof *expectations; ++i) {
        if (!expectations[i]()) {
            return (int)i + 1;
        }
    }
    return 0;
}
