/* A simulated GPU, as a library that stands in for the driver, CUPTI and CUB's kernels. Its 4 MiB are the host's, its
 * one kernel is a sum scan of integers, and its times follow a formula. With it, the commands that time run in tests.
 */
#ifndef TESTS_SUPPORT_SIM_SIM_H
#define TESTS_SUPPORT_SIM_SIM_H

#include "kernels/cub_calls/call.h"

#include <stdbool.h>

/* A kernel has run for so long. */
void sim_record(const char *kernel, double us);

/* Tells the profiler of a kernel. True while it is enabled, which makes every kernel slow. */
bool sim_profile(const char *kernel);

/* Defines a function of CUPTI whose arguments do not matter here. */
#define CUPTI_IGNORED(name)                                                                                            \
    CUptiResult ignored_##name(void) __asm__(#name);                                                                   \
    CUptiResult ignored_##name(void) {                                                                                 \
        return CUPTI_SUCCESS;                                                                                          \
    }

/* The next wait for the GPU fails. */
void sim_fault(void);

/* What an adapter from fake_nvcc.sh calls, with its entry's C++ on one line. Entries that match the regular expression
 * in $SIM_REFUSES do not launch, those in $SIM_FAULTS fault, and those in $SIM_WRONG give a wrong last item.
 *
 * A lookahead is best with 5 warps and tiles of 24 KiB: then it takes 0.6 of the default's time for each item, and
 * twice its time to start. No lookback gains more than 10%. */
const char *sim_cub_call(SsCubCall *call, const char *entry);

#endif
