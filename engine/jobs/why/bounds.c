#include "engine/jobs/why/why.h"

/* No cause is named for a loss below the first. A trace whose overhead reaches the second is ignored, since it no
 * longer describes the plain kernel. */
enum { LEAST_LOST_PCT = 8, MOST_TRACE_OVERHEAD_PCT = 25 };

// clang-format off
#define AT_LEAST(id, limit) {COLUMN_##id, IS_AT_LEAST, limit}
#define BELOW(id, limit) {COLUMN_##id, IS_BELOW, limit}
#define UNTRACED {COLUMN_TILE_WAIT_PREFIX, IS_ABSENT}
#define NO_DRAM {COLUMN_DRAM_PCT, IS_ABSENT}
#define LOOKS_BACK {COLUMN_LOOKAHEAD_WORK, IS_ABSENT}

#define CONFLICTS "shared memory is busy {shared_pipe_pct}% of the time, and {bank_conflict_pct}% of that is bank conflicts"
#define HELD "an SM holds {kib_held} KiB of input, which a copy gets through in {held_us} us"
#define BLOCK_WAITS "a block waits for its prefix {tile_wait_prefix_pct}% of its {tile_us} us, over {polls_per_tile} polls"
#define AT_BARRIER "warps stand at a barrier {stall_barrier_pct}% of the time, as they do while one looks back"
#define ODD_VECTORS "items that make an odd number of 16-byte vectors"
#define LITTLE_LEFT "tune, for the last few percent; past a copy's speed, only fewer bytes help"
#define SHORTER_WAITS "lookahead, or more items; if delay_ns or l2_write_ns is long, shorten it"

static const char *const bounds[] = {"memory",        "instructions", "shared_memory", "prefix_wait",
                                     "too_few_loads", "startup",      "unclear"};
const Names BOUND_NAMES = NAMES_OF("bound", bounds);

const BoundRule BOUND_RULES[] = {
    {BOUND_STARTUP, {AT_LEAST(ONE_ITEM_PCT, 50)},
     "a call on a single item takes {one_item_us} us, which is {one_item_pct}% of this call's {us} us",
     "fewer and larger calls; of the two algorithms, lookback starts sooner"},
    {BOUND_MEMORY, {AT_LEAST(OF_COPY_PCT, 90)},
     "it runs at {of_copy_pct}% of a copy's speed: {us} us against {copy_us} us for the same bytes", LITTLE_LEFT},
    {BOUND_MEMORY, {AT_LEAST(DRAM_PCT, 85)},
     "DRAM runs at {dram_pct}% of its peak, moving {moved_pct}% of the bytes needed", "moving fewer bytes"},
    {BOUND_MEMORY, {AT_LEAST(TRAFFIC_PCT, 90), NO_DRAM},
     "L2's misses run at {traffic_pct}% of a copy's speed, moving {moved_pct}% of the bytes needed", "moving fewer bytes"},

    {BOUND_SHARED_MEMORY, {AT_LEAST(SHARED_PIPE_PCT, 40), AT_LEAST(BANK_CONFLICT_PCT, 70)}, CONFLICTS,
     ODD_VECTORS "; in CUB, an odd number of items"},
    {BOUND_SHARED_MEMORY, {AT_LEAST(SHARED_PIPE_PCT, 60), AT_LEAST(BANK_CONFLICT_PCT, 35)}, CONFLICTS,
     ODD_VECTORS "; if they do, the kernel's own scatter conflicts"},
    {BOUND_INSTRUCTIONS, {AT_LEAST(ISSUE_PCT, 70)},
     "{issue_pct}% of the issue slots are taken, by {instructions_per_item} warp instructions for each item",
     "more items, which spreads each thread's fixed work"},
    {BOUND_INSTRUCTIONS, {AT_LEAST(TILE_WAIT_WARPS, 55), BELOW(SHARED_PIPE_PCT, 40)},
     "a tile waits {tile_wait_warps_pct}% of its time for warps that are busy with earlier ones, and they take only "
     "{issue_pct}% of the issue slots", "more warps, with fewer items each"},
    {BOUND_TOO_FEW_LOADS, {BELOW(HELD_US, 7), BELOW(LOOKAHEAD_WORK, 70), BELOW(REDUCE_WORK, 60), BELOW(OUTPUT_WORK, 60)},
     HELD ", but a tile keeps its stage for {tile_us} us", "more stages, and more items or warps"},
    {BOUND_TOO_FEW_LOADS, {BELOW(HELD_US, 5), AT_LEAST(TILE_WAIT_LOAD, 25), BELOW(TILE_WAIT_PREFIX, 45)},
     HELD ", but a tile stays for {tile_us} us", "more items, or a block of which more fit an SM"},
    {BOUND_TOO_FEW_LOADS, {BELOW(HELD_US, 3), UNTRACED},
     HELD ", but a tile stays for {tile_us} us", "more items or threads, as far as a tile fits; or a lookahead, if there is one"},
    {BOUND_PREFIX_WAIT, {AT_LEAST(TILE_WAIT_PREFIX, 60), AT_LEAST(LOOKAHEAD_WORK, 70)},
     "a tile waits for its prefix {tile_wait_prefix_pct}% of its time, and the lookahead warp is folding "
     "{lookahead_work_pct}% of the time", "a larger window, or more items so that there are fewer tiles"},
    {BOUND_PREFIX_WAIT, {AT_LEAST(TILE_WAIT_PREFIX, 50), BELOW(TILE_WORK, 20), LOOKS_BACK}, BLOCK_WAITS, SHORTER_WAITS},
    {BOUND_PREFIX_WAIT,
     {AT_LEAST(TILE_WAIT_PREFIX, 40), BELOW(TILE_WORK, 25), BELOW(LOST_PCT, 40), BELOW(BANK_CONFLICT_PCT, 50), LOOKS_BACK},
     BLOCK_WAITS, SHORTER_WAITS},
    {BOUND_PREFIX_WAIT, {AT_LEAST(STALL_BARRIER, 58), UNTRACED, NO_DRAM}, AT_BARRIER, SHORTER_WAITS},
    {BOUND_PREFIX_WAIT, {AT_LEAST(STALL_BARRIER, 58), UNTRACED},
     AT_BARRIER ", and DRAM runs at {dram_pct}% of its peak", SHORTER_WAITS},
};
// clang-format on
const size_t BOUND_RULE_COUNT = COUNT_OF(BOUND_RULES);

static bool holds(const BoundRule *rule, const Figures *figures) {
    bool all = true;
    for (const BoundCondition *condition = rule->conditions; condition < rule->conditions + BOUND_MOST_CONDITIONS;
         ++condition) {
        const double figure = figures->of[condition->figure];
        const bool results[] = {[IS_UNUSED] = true,
                                [IS_AT_LEAST] = figure >= condition->limit,
                                [IS_BELOW] = figure < condition->limit,
                                [IS_ABSENT] = isnan(figure) != 0};
        all &= results[condition->is];
    }
    return all;
}

static void say(Diagnosis *diagnosis, const char *sentence, const Figures *figures) {
    for (const char *brace = NULL; (brace = strchr(sentence, '{')) != NULL; sentence = strchr(brace, '}') + 1) {
        const ShortText name = short_printf("%.*s", (int32_t)strcspn(brace + 1, "}"), brace + 1);
        APPEND(diagnosis->detail, "%.*s%s", (int32_t)(brace - sentence), sentence,
               figure_text(column_named(name.text), figures->of[column_named(name.text)]).text);
    }
    APPEND(diagnosis->detail, "%s", sentence);
}

static Diagnosis by_rule(const BoundRule *rule, const Figures *figures) {
    Diagnosis diagnosis = {rule->bound, "", rule->advice};
    say(&diagnosis, rule->sentence, figures);
    return diagnosis;
}

static bool loses_enough(const Figures *figures) {
    return figures->of[COLUMN_LOST_PCT] >= fmax(LEAST_LOST_PCT, figures->of[COLUMN_ONE_ITEM_PCT]);
}

static Diagnosis by_no_rule(const Figures *figures) {
    Diagnosis diagnosis = {BOUND_UNCLEAR, "", "tune, or one knob at a time"};
    const char *sentence = "no cause stands out at {of_copy_pct}% of a copy's speed, with neither counters nor a trace";
    if (!loses_enough(figures)) {
        sentence = "memory and start-up share most of the time: a copy takes {of_copy_pct}% of it, and a call on a "
                   "single item {one_item_pct}%";
        diagnosis.advice = "a larger size, where start-up does not count";
    } else if (figures->of[COLUMN_BANK_CONFLICT_PCT] >= 50) {
        sentence = "no cause stands out, though " CONFLICTS;
        diagnosis.advice = ODD_VECTORS;
    } else if (!isnan(figures->of[COLUMN_TILE_WORK])) {
        sentence = "no cause stands out: a tile spends {tile_work_pct}% of its time in work, {tile_wait_load_pct}% "
                   "waiting for its load and {tile_wait_prefix_pct}% for its prefix";
    } else if (!isnan(figures->of[COLUMN_DRAM_PCT])) {
        sentence = "no cause stands out: DRAM runs at {dram_pct}% of its peak, issue at {issue_pct}% and shared memory "
                   "at {shared_pipe_pct}%";
    } else if (!isnan(figures->of[COLUMN_TRAFFIC_PCT])) {
        sentence =
            "no cause stands out: L2's misses run at {traffic_pct}% of a copy's speed, issue at {issue_pct}% and "
            "shared memory at {shared_pipe_pct}%";
    }
    say(&diagnosis, sentence, figures);
    return diagnosis;
}

Diagnosis bounds_diagnose(const Figures *figures) {
    Figures known = *figures;
#define FORGET(id, ...) known.of[COLUMN_##id] = (double)NAN;
    if (known.of[COLUMN_TRACE_OVERHEAD_PCT] >= MOST_TRACE_OVERHEAD_PCT) {
        SHARE_COLUMN_LIST(FORGET)
    }
    const BoundRule *found = NULL;
    for (const BoundRule *rule = BOUND_RULES; rule < BOUND_RULES + BOUND_RULE_COUNT; ++rule) {
        const bool settles = rule->bound == BOUND_STARTUP || rule->bound == BOUND_MEMORY;
        if (!holds(rule, &known) || !(settles || loses_enough(&known))) {
            continue;
        }
        if (settles) {
            return by_rule(rule, &known);
        }
        if (found != NULL && found->bound != rule->bound) {
            Diagnosis mixed = {BOUND_UNCLEAR, "", found->advice};
            FORMAT(mixed.detail, "either %s, as %s; or %s, as ", names_at(&BOUND_NAMES, found->bound),
                   by_rule(found, &known).detail, names_at(&BOUND_NAMES, rule->bound));
            say(&mixed, rule->sentence, &known);
            return mixed;
        }
        found = found != NULL ? found : rule;
    }
    return found != NULL ? by_rule(found, &known) : by_no_rule(&known);
}
