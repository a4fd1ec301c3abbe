/* A program written against the header of 0.1.0, and linked with today's library. test_released.c runs it over the fake
 * driver. It exits with the number of its first expectation that fails. */
#include "tests/library/fake_driver.h"
#include "tests/released/0.1.0/scanscope.h"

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

static bool reports_failures(void) {
    scanscope_plan *plan = NULL;
    const bool invalid =
        scanscope_prepare(&(scanscope_problem){.reserved = {0, 0, 0, 1}}, 1, &plan) == SCANSCOPE_INVALID;
    fake_driver.out_of_memory = true;
    return invalid && scanscope_prepare(&(scanscope_problem){0}, 1, &plan) == SCANSCOPE_TOO_LARGE && plan == NULL &&
           *scanscope_message() != '\0' && *scanscope_version() != '\0';
}

int main(void) {
    static bool (*const expectations[])(void) = {scans, scans_by_key, encodes, reports_failures};
    for (size_t i = 0; i < sizeof expectations / sizeof *expectations; ++i) {
        if (!expectations[i]()) {
            return (int)i + 1;
        }
    }
    return 0;
}
