/* libFuzzer's entry point. SCANSCOPE_FUZZ_TARGET names the parser. */
#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const char *const name = getenv("SCANSCOPE_FUZZ_TARGET");
    uint32_t target = 0;
    Error error;
    if (!names_parse(&FUZZ_TARGETS, name != NULL ? name : "", &target, &error)) {
        (void)fprintf(stderr, "SCANSCOPE_FUZZ_TARGET: %s\n", error.message);
        exit(2);
    }
    (void)fuzz_one(target, bytes, length);
    return 0;
}
