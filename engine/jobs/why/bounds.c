#include "engine/jobs/why/why.h"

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
                                     "too_few_loads", "startup", "filling", "waiting", "draining", "unclear"};
const Names BOUND_NAMES = NAMES_OF("bound", bounds);

const BoundRule BOUND_RULES[] = {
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

static const BoundRule *first_rule(const Figures *figures, const BoundRule *from, Bound unlike) {
    for (const BoundRule *rule = from; rule < BOUND_RULES + BOUND_RULE_COUNT; ++rule) {
        if (rule->bound != unlike && holds(rule, figures)) {
            return rule;
        }
    }
    return NULL;
}

/* What there is to say of waiting that no rule explains. */
static const char *figures_of_waiting(const Figures *figures) {
    if (figures->of[COLUMN_BANK_CONFLICT_PCT] >= 50) {
        return "no cause stands out, though " CONFLICTS;
    }
    if (!isnan(figures->of[COLUMN_TILE_WORK])) {
        return "no cause stands out: a tile spends {tile_work_pct}% of its time in work, {tile_wait_load_pct}% "
               "waiting for its load and {tile_wait_prefix_pct}% for its prefix";
    }
    if (!isnan(figures->of[COLUMN_DRAM_PCT])) {
        return "no cause stands out: DRAM runs at {dram_pct}% of its peak, issue at {issue_pct}% and shared memory at "
               "{shared_pipe_pct}%";
    }
    return isnan(figures->of[COLUMN_TRAFFIC_PCT])
               ? "its cause is not known, with neither counters nor a trace"
               : "no cause stands out: L2's misses run at {traffic_pct}% of a copy's speed, issue at {issue_pct}% and "
                 "shared memory at {shared_pipe_pct}%";
}

static void explain_waiting(Diagnosis *diagnosis, const BoundRule *rule, const Figures *figures) {
    const BoundRule *const other = rule != NULL ? first_rule(figures, rule, rule->bound) : NULL;
    diagnosis->advice = rule != NULL                                  ? rule->advice
                        : figures->of[COLUMN_BANK_CONFLICT_PCT] >= 50 ? ODD_VECTORS
                                                                      : "tune, or one knob at a time";
    if (other == NULL) {
        diagnosis->bound = rule != NULL ? rule->bound : BOUND_WAITING;
        say(diagnosis, rule != NULL ? rule->sentence : figures_of_waiting(figures), figures);
        return;
    }
    APPEND(diagnosis->detail, "either %s, as ", names_at(&BOUND_NAMES, rule->bound));
    say(diagnosis, rule->sentence, figures);
    APPEND(diagnosis->detail, "; or %s, as ", names_at(&BOUND_NAMES, other->bound));
    say(diagnosis, other->sentence, figures);
}

static void explain_end(Diagnosis *diagnosis, const Figures *figures) {
    static const BoundRule ends[] = {{BOUND_STARTUP, .sentence = "a call on a single item takes {one_item_us} us",
                                      "fewer and larger calls; a resident lookback with few items starts soonest"},
                                     {BOUND_FILLING, .sentence = "an SM's first load lands after {startup_us} us",
                                      "fewer items, so that the first tile lands sooner"},
                                     {BOUND_DRAINING,
                                      .sentence = "the kernel ends {drain_us} us after an SM's last load lands",
                                      "fewer items or stages, or more warps, so that less is left to do at the end"}};
    for (const BoundRule *end = ends; end < ends + COUNT_OF(ends); ++end) {
        if (end->bound == diagnosis->bound) {
            say(diagnosis, end->sentence, figures);
            diagnosis->advice = end->advice;
        }
    }
}

Diagnosis bounds_diagnose(const Figures *figures) {
    Figures known = *figures;
#define FORGET(id, ...) known.of[COLUMN_##id] = (double)NAN;
    if (known.of[COLUMN_TRACE_OVERHEAD_PCT] >= MOST_TRACE_OVERHEAD_PCT) {
        SHARE_COLUMN_LIST(FORGET)
    }
    const BoundRule *const rule = first_rule(&known, BOUND_RULES, BOUND_UNCLEAR);
    const BudgetPart *const part = budget_largest_loss(&known);
    Diagnosis diagnosis = {BOUND_UNCLEAR, "", "again, with a larger --budget"};
    if (rule != NULL && rule->bound == BOUND_MEMORY) {
        diagnosis = (Diagnosis){rule->bound, "", rule->advice};
        say(&diagnosis, rule->sentence, &known);
    } else if (part == NULL) {
        FORMAT(diagnosis.detail, "it has no budget, since a copy or a call on a single item was not timed");
    } else {
        const double us = known.of[COLUMN_US];
        const double lost = known.of[part->column];
        diagnosis.bound = part->bound;
        FORMAT(diagnosis.detail, "%s takes %s of its %s us, and without that it would be %.2fx as fast; ", part->name,
               figure_text(COLUMN_US, lost).text, figure_text(COLUMN_US, us).text, us / (us - lost));
        if (part->bound == BOUND_WAITING) {
            explain_waiting(&diagnosis, rule, &known);
        } else {
            explain_end(&diagnosis, &known);
        }
    }
    return diagnosis;
}
