#include "engine/verify/mistakes.h"

#define RACE                                                                                                           \
    "a race, such as a missing __threadfence between a tile's value and its flag, or a missing __syncthreads or "      \
    "__syncwarp"
#define NOT_CLEARED "state that is not cleared: the scratch may hold anything, even an earlier call's flags"

static bool says(const Clues *clues, const char *words) {
    return strstr(clues->outcome->detail, words) != NULL;
}

static bool is_past_32_bits(const Problem *problem) {
    bool past = false;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        past |= problem_array_bytes(problem, id, problem->n) > INT32_MAX;
    }
    return past;
}

static bool changes_input(const Clues *clues) {
    const Problem *const problem = &clues->item->plan.problem;
    bool changed = false;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        changed |= problem_reads(problem, id) &&
                   says(clues, short_printf("%s[", primitive_array(problem->primitive, id)->name).text);
    }
    return changed;
}

static bool is_shifted(const Case *item) {
    return placement_has_offsets(&item->placement) || item->trial == TRIAL_ALIGNMENTS ||
           item->trial == TRIAL_TINY_RANGES;
}

/* What the failure's own words settle. */
static const char *by_symptom(const Clues *clues) {
    const Case *const item = clues->item;
    const Showing showing = showing_of(clues->outcome);
    if (says(clues, "on the host")) {
        return showing == SHOWS_HANG
                   ? "a loop on the host that never ends, or a wait there for a kernel that hangs"
                   : "a mistake in the host code, such as reading a device pointer or a failed assert";
    }
    if (says(clues, "MISALIGNED_ADDRESS")) {
        return "an assumed alignment: a vector load or store on a pointer that is aligned only as its items are, or "
               "on a part of the scratch";
    }
    if (showing == SHOWS_STRAY) {
        return "a call of the operator or the predicate on what lies past the end, or was never loaded";
    }
    if (showing == SHOWS_REFUSAL && item->surroundings != AMID_OTHER_THREAD) {
        return item->plan.problem.n == 0 ? "a launch of no blocks: for n = 0, return before it"
               : is_past_32_bits(&item->plan.problem)
                   ? "a size in 32 bits, or a grid that grows too large"
                   : "a launch that CUDA refuses, or a limit on n that the scanscope: line does not state";
    }
    if (is_past_32_bits(&item->plan.problem)) {
        return "an index, a count or an offset in bytes that is kept in 32 bits";
    }
    if (showing == SHOWS_OUTSIDE && !clues->needs_rubbish) {
        return says(clues, "the scratch")
                   ? "too little scratch: the call uses more than it asked for in scratch_bytes"
                   : "a write outside an array, as when the last tile stores without a test of its bounds";
    }
    return changes_input(clues) && !item->placement.in_place ? "a write to an input, which must stay as it is" : NULL;
}

static const char *by_surroundings(const Clues *clues) {
    static const char *const amid[] = {
        [AMID_UNMAPPED_AFTER] =
            "a read or write past the end of an array, as when the last tile loads without a test of its bounds",
        [AMID_UNMAPPED_BEFORE] = "a read before the start of an array, as of item -1",
        [AMID_LATE_INPUT] =
            "work on the wrong stream: every launch, memset and copy must go on the stream that is given",

        [AMID_FEW_SMS] = "blocks that wait for each other, and are assumed to run all at once or in order",
        [AMID_OTHER_THREAD] =
            "state that all calls share, in a static or __device__ variable; or work on the wrong stream",
        [AMID_RACE] = (RACE)};
    const Case *const item = clues->item;
    if (item->trial == TRIAL_GRAPH) {
        return "work that a graph does not replay: on another stream, or by the host in each call";
    }
    return amid[item->surroundings];
}

static const char *by_data(const Clues *clues) {
    const Case *const item = clues->item;
    const Problem *const problem = &item->plan.problem;
    const ValuePattern values = item->data_spec.values;
    const bool is_one_tile = problem->n <= item->plan.geometry.tile_items;
    if (item->data_spec.sentinel != SENTINEL_NONE) {
        return "a value that stands for \"none\", as padding, a key before the first or a state, though data may hold "
               "it";
    }
    if (showing_of(clues->outcome) == SHOWS_HANG) {
        return "a wait for a block that has not started or a flag that is never set, or a barrier that only some "
               "threads reach";
    }
    if (showing_of(clues->outcome) == SHOWS_FAULT) {
        return "an index that is out of bounds, in an array, the scratch or shared memory";
    }
    if (item->trial == TRIAL_SAME_BITS && says(clues, "other bits")) {
        return "a float sum whose order depends on timing";
    }
    if (item->rounds > 1) {
        return "state that an earlier call left behind, as in a static or __device__ variable";
    }
    if (values == VALUES_SPECIAL || item->data_spec.keys == KEYS_SPECIAL) {
        return "a case of floats: NaNs, infinities or subnormals";
    }
    if (values == VALUES_NORMAL || values == VALUES_TENTHS) {
        return "a float sum that loses too much precision, as in an accumulator that is too narrow";
    }
    if (problem->n == 0) {
        return "a count that is not written when there are no items";
    }
    if (problem->n <= 2) {
        return "another result than the scanscope: line names: check --inclusive, --op, --init and the type";
    }
    if (problem->n > 1 << 24) {
        return "a limit that only a large size meets, such as a grid's, a float's or that of a narrow counter";
    }
    if (problem_joins(problem) && values != VALUES_ONES && values != VALUES_TWO_MARKS) {
        return is_one_tile ? "a mistake within a tile that plain values hide, such as lost bits or swapped operands"
                           : "a carry between tiles that loses bits, as when it shares a word with its flag, or whose "
                             "operands are swapped";
    }
    return is_one_tile ? "a mistake within one tile: between lanes or warps, or at its ragged end"
                       : "a carry between tiles that is lost, repeated or misplaced";
}

const char *mistake_of(const Clues *clues) {
    const char *mistake = by_symptom(clues);
    if (mistake == NULL && clues->needs_rubbish && clues->item->surroundings != AMID_LATE_INPUT) {
        mistake = clues->comes_and_goes ? NOT_CLEARED "; or else " RACE : NOT_CLEARED;
    }
    const bool is_incidental = clues->comes_and_goes && showing_of(clues->outcome) == SHOWS_WRONG_ITEM &&
                               clues->item->surroundings != AMID_LATE_INPUT &&

                               clues->item->surroundings != AMID_OTHER_THREAD;
    mistake = mistake != NULL || is_incidental ? mistake : by_surroundings(clues);
    if (mistake != NULL) {
        return mistake;
    }
    if (clues->item->placement.in_place) {
        return "an output that overwrites input which is still needed; if it is not meant to run in place, state "
               "--not-in-place";
    }
    if (clues->comes_and_goes || clues->item->trial == TRIAL_CONTENDED) {
        return showing_of(clues->outcome) == SHOWS_HANG ? by_data(clues) : RACE;
    }
    return is_shifted(clues->item) ? "an assumed alignment: the arrays are aligned only as their items are"
                                   : by_data(clues);
}
