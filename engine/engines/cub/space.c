/* Which of CUB's policies a search tries. Each has a variant's name, so that a winner can be committed as upstream's
 * are. */
#include "engine/engines/cub/parts.h"
#include "engine/engines/cub/variant.h"

enum {
    LEAST_THREADS = 64,
    MOST_THREADS = 1024,
    MOST_ITEMS = 48, /* of a lookback thread */
    MOST_WARPS = 12,
    MOST_WINDOW = 8,
    ITEMS_STEP = 8, /* a lookahead scan's items are one short of a multiple, which spreads them over the banks */
    MOST_RLE_ITEMS = 32,
    MOST_DELAY_NS = 2048,
    MOST_L2_WRITE_NS = 1200
};

/* A profile holds only what our kernels could launch too, and the winner is saved in one. */
static uint32_t propose(Study *study, const FullPolicy *policy) {
    const StudySpec *const spec = &study->spec;
    const PolicyText extra = full_policy_extra(&CUB_KNOBS, policy, spec->problem.primitive);
    const CppCall call = {&spec->problem, MAX(cpp_accumulator_bytes(&spec->problem),
                                              type_info(problem_accumulator(&spec->problem))->bytes)};
    const CppBranch branch = {spec->compiled_sm, policy->policy, extra.text};
    Geometry geometry;
    Error ignored;
    const bool inside = spec->searched[policy->policy.algorithm] &&
                        variant_name(policy, &spec->problem).text[0] != '\0' && cub_can_run(&call, &branch, &ignored) &&
                        geometry_derive(&spec->problem, &policy->policy, &spec->limits, &geometry, &ignored);
    const FullPolicy plain = full_policy(&CUB_KNOBS, policy->policy, extra.text);
    return inside ? study_add(study, &plain) : NOBODY;
}

static uint32_t between(Random *random, uint32_t least, uint32_t most) {
    return least + random_below(random, most - least + 1);
}

/* Up to three steps either way. */
static uint32_t moved(Random *random, uint32_t value, uint32_t step, uint32_t least, uint32_t most) {
    const uint32_t distance = step * between(random, 1, 3);
    return random_below(random, 2) == 0 ? MIN(value + distance, most) : MAX(value - MIN(value, distance), least);
}

static uint32_t widest_bytes(const Problem *problem) {
    return MAX(type_info(variant_problem_in_cub(problem).type)->bytes, problem_key_bytes(problem));
}

static void draw_delay(LookbackPolicy *part, Random *random) {
    part->delay = (Delay)between(random, DELAY_NONE, DELAY_BACKON);
    part->delay_ns = part->delay == DELAY_NONE ? 0 : 4 * between(random, 8, MOST_DELAY_NS / 4);
    part->l2_write_ns = 5 * between(random, 0, MOST_L2_WRITE_NS / 5);
}

/* A thread holds 24 to 160 bytes. */
static LookbackPolicy draw_lookback(const Problem *problem, Random *random) {
    const Access access = random_below(random, 4) == 0 ? ACCESS_DIRECT : ACCESS_WARP_TRANSPOSE;
    const uint32_t bytes = MAX(widest_bytes(problem), 4);
    LookbackPolicy part = {32 * between(random, 4, 16), MAX(between(random, 24, 160) / bytes, 2), access,
                           (Modifier)between(random, MODIFIER_DEFAULT, MODIFIER_CA), access};
    if (!CUB_CALLS[problem->primitive].has_blocks_of_segments) {
        draw_delay(&part, random);
    }
    return part;
}

/* As near to that tile as the kernel's steps allow. */
static uint32_t items_for_tile(const Problem *problem, uint32_t tile_items, uint32_t warps) {
    const uint32_t items = tile_items / (32 * warps);
    return CUB_CALLS[problem->primitive].lookahead == CUB_RLE_LOOKAHEAD
               ? MIN(MAX(items, 1), MOST_RLE_ITEMS)
               : MIN(MAX((items + ITEMS_STEP / 2) / ITEMS_STEP, 1) * ITEMS_STEP, 256) - 1;
}

/* A stage holds 10 to 46 KiB. */
static LookaheadPolicy draw_lookahead(const Problem *problem, Random *random) {
    const uint32_t warps = between(random, 2, 8);
    const uint32_t tile_items = 1024 * between(random, 10, 46) / type_info(problem_wider_type(problem))->bytes;
    return (LookaheadPolicy){warps, items_for_tile(problem, tile_items, warps), between(random, 3, MOST_WINDOW),
                             STAGES_AUTO, COPY_AUTO};
}

static FullPolicy draw(const StudySpec *spec, Algorithm algorithm, Random *random) {
    FullPolicy drawn = full_policy(&CUB_KNOBS, (Policy){algorithm}, "");
    if (algorithm == ALGORITHM_LOOKBACK) {
        drawn.policy.lookback = draw_lookback(&spec->problem, random);
    } else {
        drawn.policy.lookahead = draw_lookahead(&spec->problem, random);
    }
    return drawn;
}

/* Upstream's ranges for a scan's stages; a few steps for the others. */
static void change_own_knob(const Problem *problem, FullPolicy *whole, Random *random) {
    CubKnobId applying[CUB_KNOB_COUNT] = {0};
    uint32_t count = 0;
    for (CubKnobId each = 0; each < CUB_KNOB_COUNT; ++each) {
        applying[count] = each;
        count += CUB_KNOBS.applies(each, problem->primitive, whole->policy.algorithm);
    }
    const CubKnobId id = applying[random_below(random, count)];
    const OwnKnob *const knob = &CUB_KNOBS.rows[id];
    int32_t *const value = &whole->own.values[id];
    *value = knob->least < 0 ? (int32_t)random_below(random, 5) - 2
                             : (int32_t)moved(random, (uint32_t)*value, (uint32_t)knob->step, (uint32_t)knob->least,
                                              (uint32_t)knob->most);
}

static void change_lookback(const Problem *problem, FullPolicy *whole, Random *random) {
    LookbackPolicy *const part = &whole->policy.lookback;
    const uint32_t change = random_below(random, 16);
    if (change < 4) {
        part->items = moved(random, part->items, 1, 1, MOST_ITEMS);
    } else if (change < 8) {
        part->threads = moved(random, part->threads, 32, LEAST_THREADS, MOST_THREADS);
    } else if (change == 8) {
        part->load = part->load == ACCESS_DIRECT ? ACCESS_WARP_TRANSPOSE : ACCESS_DIRECT;
    } else if (change == 9) {
        part->load_modifier = part->load_modifier == MODIFIER_DEFAULT ? MODIFIER_CA : MODIFIER_DEFAULT;
    } else if (change == 15 || CUB_CALLS[problem->primitive].has_blocks_of_segments) {
        change_own_knob(problem, whole, random);
    } else if (change < 12) {
        part->l2_write_ns = moved(random, part->l2_write_ns, 100, 0, MOST_L2_WRITE_NS);
    } else if (change == 12 && part->delay != DELAY_NONE) {
        part->delay_ns = moved(random, part->delay_ns, 128, 0, MOST_DELAY_NS);
    } else {
        draw_delay(part, random);
    }
    part->store = part->load; /* a name has one field for both */
}

static void change_lookahead(const Problem *problem, FullPolicy *whole, Random *random) {
    LookaheadPolicy *const part = &whole->policy.lookahead;
    const uint32_t tile_items = 32 * part->warps * part->items;
    const uint32_t change = random_below(random, 10);
    if (change < 3) {
        const uint32_t percent = random_below(random, 2) == 0 ? between(random, 70, 90) : between(random, 110, 140);
        part->items = items_for_tile(problem, tile_items * percent / 100, part->warps);
    } else if (change < 6) {
        part->warps = moved(random, part->warps, 1, 1, MOST_WARPS);
        part->items = change == 3 ? part->items : items_for_tile(problem, tile_items, part->warps);
    } else if (change < 8) {
        part->window = moved(random, part->window, 1, 1, MOST_WINDOW);
    } else {
        change_own_knob(problem, whole, random);
    }
}

static FullPolicy neighbour(const StudySpec *spec, FullPolicy policy, Random *random) {
    (policy.policy.algorithm == ALGORITHM_LOOKBACK ? change_lookback : change_lookahead)(&spec->problem, &policy,
                                                                                         random);
    return policy;
}

const Space CUB_SPACE = {propose, neighbour, draw};
