/* A simulated GPU, as a library that stands in for the driver, CUPTI, NVML and CUB's kernels. Its 4 MiB are the host's,
 * and its times follow a formula. The CPU references give the results of CUB's kernels and, with $SIM_GPUS set, of
 * ours; compute.h says which problems they lack. With it, the commands that time run in tests. It can stand in for
 * NVRTC too. */
#ifndef TESTS_SUPPORT_SIM_SIM_H
#define TESTS_SUPPORT_SIM_SIM_H

#include "kernels/abi.h"
#include "kernels/cub_calls/call.h"

#include <pthread.h>
#include <stdbool.h>

/* A kernel has run for so long. */
void sim_record(const char *kernel, double us);

/* The stream has stood still for so long, with no record. */
void sim_hold_stream(double us);

uint64_t sim_now_ns(void);

/* Held while a kernel runs. */
extern pthread_mutex_t sim_busy;

/* True while a graph is being captured, which is then to call `replay`. */
bool sim_capture(void (*replay)(void));

/* Tells the profiler of a kernel. True while it is enabled, which makes every kernel slow. */
bool sim_profile(const char *kernel);

/* Defines a function of CUPTI whose arguments do not matter here. */
#define CUPTI_IGNORED(name)                                                                                            \
    CUptiResult ignored_##name(void) __asm__(#name);                                                                   \
    CUptiResult ignored_##name(void) {                                                                                 \
        return CUPTI_SUCCESS;                                                                                          \
    }

/* $SIM_GPUS counts the cards, and $SIM_CARD_0 and so on list each one's flaws. None depends on the host's speed.
 *   wrong, faults, hangs    our kernel does so
 *   decays                  it is wrong once, early in a soak
 *   picky                   in a soak, it is wrong for every input but the first
 *   killed                  the process is killed in a soak
 *   slow, crawls            its memory has 85% or 50% of the speed
 *   deep                    only a copy with many loads in flight reaches its memory's speed
 *   busy                    another program takes half of its time
 *   hot, capped, set        NVML reports heat, a power cap or fixed clocks, and the clock is low
 *   warm, braked, sags      it reports a software thermal slowdown, a power brake or a bare hardware slowdown
 *   dozes, blips            it reports heat only while idle, or a hardware slowdown only once
 *   ecc, lost               NVML counts an uncorrected error at every reading, or loses the card
 *   scarred, aged           it had an uncorrected error since the driver was loaded, or only before that
 *   mended                  it has remapped a row or retired a page for one
 *   pending, spent          a repair waits for a reset, or row remapping has failed
 *   paged                   it retires pages and remaps no rows
 *   narrow, dated           its PCIe link has half its lanes, or an older generation
 *   frayed, snaps, alone    one NVLink is down, or goes down; or all are
 *   jostled, grave, deaf    it has a program's Xid, or the hardware's too; or NVML reports none
 *   inforom, unplugged      NVML has no counts for it, or no handle, and says why
 *   slice                   it is a MIG instance
 *   integrated              it says so
 *   exits=N                 every wait for the GPU fails with the CUresult N
 *   wedged                  on card 0: the driver never starts
 *   shared                  it refuses cooperative launches, as when a stream has only some of the SMs
 *   hogged                  half of its memory is taken
 *   sms=N                   it has so many SMs, and not 2
 * These show only in a launch apart:
 *   flips=N, traps=N        SM N gets a bit of a result wrong, or faults
 *   absent=N                no block reaches SM N
 *   stuck=N                 bit 9 is 1 throughout the 1,024 bytes from N on, in the memory that is checked
 *   garbles=N, link=N       with fences, SM N's messages are wrong, or only those to the next SM
 *   quits                   with `flips`, the process is killed a few tries after its first wrong one
 *   orderly                 messages are in order without fences too
 *   mute                    it never answers */
bool sim_has(int32_t card, const char *flaw);

/* The N of a flaw such as "exits="; or -1. */
int64_t sim_number(int32_t which, const char *flaw);
uint32_t sim_sm_count(int32_t which);

/* A launch apart of that kind. `scan` runs the plan's own kernel. */
void sim_run_apart(uint32_t kind, const SsParams *launch, void (*scan)(const void *module, const SsParams *params),
                   const void *module);

/* The one that this process uses. */
int32_t sim_card(void);

/* Of a copy or of our kernel, on that card. */
double sim_stream_us(uint64_t bytes);

/* The next wait for the GPU fails. */
void sim_fault(void);

/* The next wait for the GPU never returns. */
void sim_hang(void);

/* What an adapter from fake_nvcc.sh calls, with its entry's C++ on one line. Entries that match the regular expression
 * in $SIM_REFUSES do not launch, those in $SIM_FAULTS fault, and those in $SIM_WRONG give a wrong last item. Those in
 * $SIM_OVERRUNS take their scratch to be aligned; in $SIM_READS_EARLY, now and then use what it held before; in
 * $SIM_ONE_THREAD, launch only from the first thread; in $SIM_NEEDS_ITEMS, refuse an empty input; and in $SIM_STRAYS,
 * give a watched function values of their own.
 *
 * A lookahead is best with 5 warps and tiles of 24 KiB: then it takes 0.6 of the default's time for each item, and
 * twice its time to start. No lookback gains more than 10%. */
const char *sim_cub_call(SsCubCall *call, const char *entry);

#endif
