/* Which of our policies a search tries: a spread of shapes first, then small changes to the best. */
#include "engine/engines/own/parts.h"

enum { MOST_VECTORS = 15, MOST_LOOKBACK_THREADS = 512, LEAST_STAGES = 3 };

/* Far beyond it, no grid is resident. */
enum { MOST_RESIDENT_ITEMS = 1 << 23 };

/* A lookback block hides its waits behind the others on its SM. A GPU with more room would not show their lack. */
enum { LEAST_DERIVED_BLOCKS = 3 };

static uint32_t stages_of(const StudySpec *spec, const Policy *policy) {
    Geometry geometry;
    Error ignored;
    return geometry_derive(&spec->problem, policy, &spec->limits, &geometry, &ignored) ? geometry.stages : 0;
}

static bool may_be_resident(const StudySpec *spec) {
    return spec->searched[ALGORITHM_LOOKBACK] && spec->sizes[0] <= MOST_RESIDENT_ITEMS;
}

/* A resident grid's wider states would only enlarge the workspace of an input that is never resident. */
static bool suits_size(const Policy *policy, uint64_t n) {
    return policy->algorithm != ALGORITHM_LOOKBACK || policy->lookback.grid != GRID_RESIDENT ||
           n <= MOST_RESIDENT_ITEMS;
}

/* A class's rules serve other operators too. Of those with results of one size, a float product keeps the most in
 * shared memory, and for the sizes that no float has, a file's operator. */
static Problem with_widest_accumulator(Problem problem) {
    static const Type floats[] = {TYPE_F16, TYPE_F32, TYPE_C32};
    const uint32_t result_bytes = type_info(problem_result_type(&problem))->bytes;
    problem.op = OP_FILE;
    for (size_t i = 0; i < COUNT_OF(floats); ++i) {
        if (type_info(floats[i])->bytes == result_bytes) {
            field_set(&problem, FIELD_OUT_TYPE, floats[i]);
            problem.op = OP_PROD;
        }
    }
    problem.has_op_file = problem.op == OP_FILE;
    return problem;
}

/* A policy must launch for all of its class, and one for another SM must leave enough blocks on that. */
static uint32_t propose(Study *study, const FullPolicy *full) {
    const StudySpec *const spec = &study->spec;
    const Problem widest = problem_joins(&spec->problem) ? with_widest_accumulator(spec->problem) : spec->problem;
    Geometry geometry;
    const bool inside = geometry_derive(&widest, &full->policy, &spec->limits, &geometry, &(Error){0}) &&
                        (!spec->is_derived || full->policy.algorithm != ALGORITHM_LOOKBACK ||
                         (geometry_derive(&spec->problem, &full->policy, &spec->limits, &geometry, &(Error){0}) &&
                          geometry_blocks_per_sm(&geometry, &spec->limits, 0) >= LEAST_DERIVED_BLOCKS));
    return inside ? study_propose(study, &full->policy) : NOBODY;
}

typedef struct {
    uint32_t threads, vectors;
    Access load;
} LookbackSeed;

typedef struct {
    uint32_t warps, vectors, window;
} LookaheadSeed;

/* Each list is in the order of how often its shapes win on an H100 and an H200. They are few, since a search is bound
 * by its compiles and the rest of those go to refining the leaders. */

/* A small input waits for memory's latency, not its bandwidth, so it wants many threads with few items. The large tiles
 * keep a few million items resident, where lookahead's start still weighs. */
static const LookbackSeed RESIDENT_SEEDS[] = {
    {256, 1, ACCESS_DIRECT},         {512, 3, ACCESS_DIRECT},          {512, 11, ACCESS_WARP_TRANSPOSE},
    {512, 1, ACCESS_DIRECT},         {384, 7, ACCESS_WARP_TRANSPOSE},  {512, 2, ACCESS_DIRECT},
    {512, 5, ACCESS_WARP_TRANSPOSE}, {512, 3, ACCESS_WARP_TRANSPOSE},  {512, 5, ACCESS_DIRECT},
    {256, 1, ACCESS_WARP_TRANSPOSE}, {1024, 1, ACCESS_DIRECT},         {512, 7, ACCESS_WARP_TRANSPOSE},
    {256, 2, ACCESS_DIRECT},         {512, 15, ACCESS_WARP_TRANSPOSE}, {256, 3, ACCESS_WARP_TRANSPOSE}};

/* On a large input, polls that come too soon slow every block, by up to a tenth where states are wide. Small changes
 * to a policy with no delay seldom find that. */
static const LookbackSeed PATIENT_SEEDS[] = {{256, 5, ACCESS_DIRECT},          {256, 9, ACCESS_WARP_TRANSPOSE},
                                             {128, 11, ACCESS_WARP_TRANSPOSE}, {128, 7, ACCESS_DIRECT},
                                             {128, 15, ACCESS_WARP_TRANSPOSE}, {192, 7, ACCESS_WARP_TRANSPOSE}};

static const LookbackSeed EAGER_SEEDS[] = {
    {128, 7, ACCESS_WARP_TRANSPOSE}, {256, 5, ACCESS_WARP_TRANSPOSE}, {256, 11, ACCESS_WARP_TRANSPOSE}};

/* The longest list. Large tiles ask least of the one warp that takes tickets and the one that looks ahead, which bound
 * a fast memory. A short window polls less, and so holds up fewer stores. */
static const LookaheadSeed LOOKAHEAD_SEEDS[] = {{8, 5, 5}, {8, 7, 3},  {4, 1, 5},  {12, 5, 5}, {6, 7, 5},  {8, 7, 5},
                                                {8, 5, 3}, {4, 7, 5},  {8, 3, 5},  {10, 7, 5}, {11, 5, 5}, {4, 15, 5},
                                                {8, 9, 5}, {13, 5, 3}, {12, 3, 5}, {4, 3, 5}};

static void propose_lookback(Study *study, LookbackSeed seed, LookbackPolicy rest) {
    rest.threads = seed.threads;
    rest.items = seed.vectors * geometry_vector_items(&study->spec.problem);
    rest.load = seed.load;
    if (study->spec.searched[ALGORITHM_LOOKBACK]) {
        (void)propose(study, &(FullPolicy){{ALGORITHM_LOOKBACK, .lookback = rest}});
    }
}

static void propose_resident(Study *study, size_t rank, uint32_t wait_ns) {
    if (rank < COUNT_OF(RESIDENT_SEEDS) && may_be_resident(&study->spec)) {
        const LookbackSeed seed = RESIDENT_SEEDS[rank];
        propose_lookback(study, seed,
                         (LookbackPolicy){.store = seed.load, .l2_write_ns = wait_ns, .grid = GRID_RESIDENT});
    }
}

static void propose_lookahead(Study *study, LookaheadSeed seed) {
    const uint32_t items = seed.vectors * geometry_vector_items(&study->spec.problem);
    const Policy policy = {ALGORITHM_LOOKAHEAD, .lookahead = {seed.warps, items, seed.window, STAGES_AUTO, COPY_AUTO}};
    if (study->spec.searched[ALGORITHM_LOOKAHEAD] && stages_of(&study->spec, &policy) >= LEAST_STAGES) {
        (void)propose(study, &(FullPolicy){policy});
    }
}

/* The lists take turns, since a short budget or a host with few cores reaches only the first seeds, and each list
 * serves other sizes. A wait is a launch parameter, so the further ones cost no compile. */
static void propose_seeds(Study *study) {
    const LookbackPolicy eager = {.store = ACCESS_WARP_TRANSPOSE};
    const LookbackPolicy patient = {
        .store = ACCESS_WARP_TRANSPOSE, .delay = DELAY_BACKON_JITTER, .delay_ns = 400, .l2_write_ns = 1400};
    for (size_t rank = 0; rank < COUNT_OF(LOOKAHEAD_SEEDS); ++rank) {
        propose_resident(study, rank, 100);
        propose_lookahead(study, LOOKAHEAD_SEEDS[rank]);
        if (rank < COUNT_OF(PATIENT_SEEDS)) {
            propose_lookback(study, PATIENT_SEEDS[rank], patient);
        }
        if (rank < COUNT_OF(EAGER_SEEDS)) {
            propose_lookback(study, EAGER_SEEDS[rank], eager);
        }
    }
    for (size_t rank = 0; rank < COUNT_OF(RESIDENT_SEEDS); ++rank) {
        propose_resident(study, rank, 200);
    }
}

/* One or two steps either way, within least..most. */
static uint32_t nudge(uint32_t value, uint32_t step, uint32_t least, uint32_t most, Random *random) {
    const uint32_t distance = step * (1 + random_below(random, 2));
    const uint32_t moved = random_below(random, 2) == 0 ? value + distance : value - MIN(value, distance);
    return MIN(MAX(moved / step * step, least), most);
}

static uint32_t nudge_items(const Problem *problem, uint32_t items, Random *random) {
    const uint32_t vector = geometry_vector_items(problem);
    const uint32_t vectors = nudge(MAX(items / vector, 1), 1, 1, MOST_VECTORS, random);
    return vector * (random_below(random, 4) == 0 ? vectors : vectors | 1);
}

/* About the same tile, for `to` warps in place of `from`. */
static uint32_t reshape_items(const Problem *problem, uint32_t items, uint32_t from, uint32_t to) {
    return geometry_vector_items(problem) * MIN((items * from / to / geometry_vector_items(problem)) | 1, MOST_VECTORS);
}

static void change_delay(LookbackPolicy *part, Random *random) {
    part->delay = (Delay)random_below(random, DELAY_BACKON + 1);
    part->delay_ns = part->delay == DELAY_NONE ? 0 : 50U << random_below(random, 6);
    part->l2_write_ns = 200 * random_below(random, 7);
}

static void change_lookback(const StudySpec *spec, LookbackPolicy *part, Random *random) {
    const Problem *const problem = &spec->problem;
    const bool resident = part->grid == GRID_RESIDENT;
    const uint32_t threads = nudge(part->threads, part->threads < 256 ? 32 : 64, 64,
                                   resident ? KNOBS[KNOB_THREADS].most : MOST_LOOKBACK_THREADS, random);
    if (may_be_resident(spec) && random_below(random, 10) == 0) {
        part->grid = resident ? GRID_TICKETED : GRID_RESIDENT;
        return;
    }
    switch (random_below(random, resident ? 9 : 12)) { /* the resident path has only the first wait */
    case 0:
    case 1:
    case 2:
        part->items = nudge_items(problem, part->items, random);
        break;
    case 3:
    case 4:
        part->items = reshape_items(problem, part->items, part->threads, threads);
        part->threads = threads;
        break;
    case 5:
        part->threads = threads;
        break;
    case 6:
        part->load = part->load == ACCESS_DIRECT ? ACCESS_WARP_TRANSPOSE : ACCESS_DIRECT;
        part->store = knob_applies(KNOB_STORE, problem->primitive) ? (Access)random_below(random, 2) : part->store;
        break;
    case 7:
        part->load_modifier = (Modifier)random_below(random, MODIFIER_LDG + 1);
        break;
    case 8:
        part->l2_write_ns = nudge(part->l2_write_ns, resident ? 100 : 200, 0, 2000, random);
        break;
    case 9:
        part->delay_ns = part->delay == DELAY_NONE ? 0 : nudge(part->delay_ns, 100, 100, 2000, random);
        break;
    default:
        change_delay(part, random);
    }
}

static void change_lookahead(const StudySpec *spec, Policy *policy, Random *random) {
    LookaheadPolicy *const part = &policy->lookahead;
    const uint32_t warps = nudge(part->warps, 1, 1, KNOBS[KNOB_LA_WARPS].most, random);
    const uint32_t stages = stages_of(spec, policy);
    const uint32_t change = random_below(random, 12);
    if (change < 8) { /* a depth that suited the old tile means nothing for the new */
        part->stages = STAGES_AUTO;
    }
    if (change < 3) {
        part->items = nudge_items(&spec->problem, part->items, random);
    } else if (change < 8) {
        part->items = change < 6 ? part->items : reshape_items(&spec->problem, part->items, part->warps, warps);
        part->warps = warps;
    } else if (change < 10) {
        part->window = nudge(part->window, 1, 2, 10, random);
    } else if (change == 10 || spec->limits.sm < SM_FIRST_BULK) {
        part->stages = stages > LEAST_STAGES ? stages - 1 : part->stages;
    } else {
        part->copy = part->copy == COPY_ASYNC ? COPY_AUTO : COPY_ASYNC;
    }
}

static FullPolicy neighbour(const StudySpec *spec, FullPolicy full, Random *random) {
    if (full.policy.algorithm == ALGORITHM_LOOKBACK) {
        change_lookback(spec, &full.policy.lookback, random);
    } else {
        change_lookahead(spec, &full.policy, random);
    }
    return full;
}

const Space OWN_SPACE = {propose, neighbour, .propose_seeds = propose_seeds, .suits_size = suits_size};
