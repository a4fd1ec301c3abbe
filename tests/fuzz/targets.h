/* What the fuzzer feeds each parser. Beyond not crashing, what is accepted must survive being written and read again.
 */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "util/names.h"

/* Each has a folder of its name in seeds/. Whatever once broke it is kept there. */
extern const Names FUZZ_TARGETS;

/* Returns whether the parser accepted the bytes, and aborts if a property does not hold. */
bool fuzz_one(uint32_t target, const void *bytes, size_t length);

#endif
