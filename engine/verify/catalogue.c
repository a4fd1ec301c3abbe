#include "engine/verify/catalogue.h"

#include "engine/verify/segments.h"
#include "engine/verify/sentinels.h"
#include "tuning/problem/segment_shape.h"
#include "util/hash.h"

#include <inttypes.h>
#include <strings.h>

static const char *const levels[] = {[LEVEL_QUICK] = "quick", [LEVEL_FULL] = "full"};
const Names LEVEL_NAMES = NAMES_OF("level", levels);

/* What a case's size is counted in. */
typedef enum {
    UNIT_ITEM,
    UNIT_WARP,
    UNIT_TILE,
    UNIT_WINDOW,   /* the tiles that one poll covers, and the tile that polls */
    UNIT_GRID,     /* a tile for every block that can be resident */
    UNIT_RESIDENT, /* the most tiles that the resident path takes */
    UNIT_RING,     /* lookahead: a tile for every stage of every block */
    UNIT_SEVERAL,  /* a few tiles for every SM */
    UNIT_WAVES,    /* several waves of blocks; for lookahead, several laps of any ring */
    UNIT_MANY,     /* a thousand tiles on a GPU */
    UNIT_LARGE,    /* 2^26 items on a GPU */
    UNIT_LAUNCH,   /* the most that an engine which cuts its input gives one launch */
    UNIT_4GIB
} Unit;

/* Conditions on where a case applies; all that are set must hold. */
typedef enum {
    IF_FULL = 1 << 0,
    IF_TIME_ALLOWS = 1 << 1, /* full, small tiles, or on a GPU a problem's policy for the largest sizes */
    IF_CHEAP = 1 << 18,      /* full, or small tiles */
    IF_HUGE = 1 << 2,
    IF_JOINS = 1 << 3,
    IF_KEYS = 1 << 4, /* that are compared; or segments */
    IF_FLAGS = 1 << 19,
    IF_SCANS = 1 << 20,
    IF_OFFSETS = 1 << 22,
    IF_TOTAL_PREDICATE = 1 << 23,
    IF_BOOLS = 1 << 24,
    IF_KEYS_APART = 1 << 21, /* keys or flags that the output must not overlap */
    IF_LENGTHS = 1 << 5,
    IF_LOOKAHEAD = 1 << 6,
    IF_FLOAT_VALUES = 1 << 7,
    IF_FLOAT_KEYS = 1 << 8,
    IF_ROUNDS = 1 << 9,
    IF_SAME_BITS = 1 << 10,
    IF_SHORT_LENGTHS = 1 << 11,
    IF_WIDE = 1 << 12,
    IF_LOOKBACK = 1 << 13,
    IF_RESIDENT = 1 << 25,
    IF_ANY_FORM = 1 << 14,
    IF_COMPACTS = 1 << 16,
    IF_ALIASES = 1 << 17,
    IF_SURROUNDINGS = 1 << 26,
    IF_RACED = 1 << 27,   /* results that have one right set of bits, of a kernel that is worth a third of a second */
    IF_FORMS = 1 << 28,   /* each is a compile more: full, or a primitive's first problem */
    IF_WATCHED = 1 << 29, /* a compile more too: the policy for the largest sizes, and a few small ones of ours */
    IF_CUTS = 1 << 30,
    IF_STRESSED = 1 << 15 /* the long repeats: full, less min, max, unsigned types and policies for small sizes */
} When;

typedef enum { FORM_VARIED, FORM_PLAIN, FORM_INCLUSIVE, FORM_INIT_TEN } Form;

typedef struct {
    const char *name;
    Unit unit;
    uint64_t count;
    int32_t extra; /* the size is count units, this many items, and the tiles below */
    uint32_t tiles;
    uint32_t when;
    ValuePattern values;
    KeyPattern keys;
    Form form;
    CallForm call_form; /* the case applies where the engine has it */
    Trial trial;
    Surroundings surroundings;
    RarePath rare_path;
    uint32_t rounds;
    uint32_t limit_tiles; /* stands in for the longest run that a length can hold */
    Sentinel sentinel;
    uint64_t density;  /* what its pattern of keys makes of one */
    bool is_asked_for; /* that density, which may then be 0 */
    bool only_files;   /* it is for a mistake that a first kernel makes */
    bool only_segments, in_place, shifted, few_runs;
    bool tries_format; /* it is among the few that each of a primitive's `formats` gets */
} CaseTemplate;

#define SIZE(in, units, items) .unit = UNIT_##in, .count = (units), .extra = (items)
#define WITH_SENTINEL(id) SIZE(TILE, 3, 5), .sentinel = SENTINEL_##id, .only_files = true
#define IN_FORM(id) .call_form = CALL_##id, .trial = TRIAL_RAGGED, .rounds = 5
enum { SMALL_TILE_ITEMS = 1024, MILLION = 1 << 20 };

#define RUNS_PREFIX "runs-up-to-"
#define KEEP_PREFIX "keep-"
#define SEGMENTS_PREFIX "segments-"
#define HUGE_RUN ((uint64_t)1 << 31)

static const CaseTemplate templates[] = {
    {"empty", SIZE(ITEM, 0, 0)},
    {"one", SIZE(ITEM, 1, 0)},
    {"warp-1", SIZE(WARP, 1, -1)},
    {"warp", SIZE(WARP, 1, 0), .when = IF_FULL},
    {"warp+1", SIZE(WARP, 1, 1)},
    {"tile-1", SIZE(TILE, 1, -1)},
    {"tile", SIZE(TILE, 1, 0)},
    {"tile+1", SIZE(TILE, 1, 1)},
    {"window-1", SIZE(WINDOW, 1, -1), .when = IF_TIME_ALLOWS},
    {"window+1", SIZE(WINDOW, 1, 1), .when = IF_TIME_ALLOWS},
    {"grid-1", SIZE(GRID, 1, -1), .when = IF_CHEAP},
    {"grid+1", SIZE(GRID, 1, 1)},
    {"ring-1", SIZE(RING, 1, -1), .when = IF_LOOKAHEAD | IF_CHEAP},
    {"ring+1", SIZE(RING, 1, 1), .when = IF_LOOKAHEAD},
    {"three-laps", SIZE(RING, 3, 5), .when = IF_LOOKAHEAD | IF_STRESSED},
    {"long-walk", SIZE(WINDOW, 2, 3), .tiles = 4, .values = VALUES_EARLY, .keys = KEYS_EARLY_HEADS,
     .rare_path = RARE_PATH_LONG_WALK},
    {"late-predecessor", SIZE(TILE, 7, 3), .keys = KEYS_EARLY_HEADS, .rare_path = RARE_PATH_LATE, .rounds = 2,
     .tries_format = true},
    {"high-words", SIZE(TILE, 32, 0), .when = IF_COMPACTS | IF_LOOKBACK | IF_TIME_ALLOWS,
     .rare_path = RARE_PATH_HIGH_WORDS},
    {"full-ring", SIZE(RING, 1, 3), .tiles = 12, .when = IF_LOOKAHEAD, .rare_path = RARE_PATH_FULL_RING},
    {"resident-late", SIZE(TILE, 7, 3), .when = IF_RESIDENT, .keys = KEYS_TILE_EDGES, .rare_path = RARE_PATH_RESIDENT,
     .rounds = 2},
    {"resident-most", SIZE(RESIDENT, 1, 0), .when = IF_RESIDENT, .values = VALUES_EARLY, .keys = KEYS_EARLY_HEADS},
    {"resident+1", SIZE(RESIDENT, 1, 1), .when = IF_RESIDENT},
    {"resident-groups", SIZE(TILE, 64, 1), .when = IF_RESIDENT, .keys = KEYS_TILE_EDGES, .rounds = 2},
    {"single-tile-between", SIZE(TILE, 3, 1), .when = IF_RESIDENT, .trial = TRIAL_SMALL_BETWEEN, .rounds = 3},
    {"tiny-ranges", SIZE(ITEM, 33, 0), .trial = TRIAL_TINY_RANGES, .rounds = 12, .tries_format = true},
    {"tiny-ranges-all", SIZE(ITEM, 33, 0), .when = IF_FULL, .trial = TRIAL_TINY_RANGES},
    {"alignments", SIZE(TILE, 2, 37), .trial = TRIAL_ALIGNMENTS, .rounds = 4, .tries_format = true},
    {"alignments-all", SIZE(TILE, 2, 37), .when = IF_FULL, .trial = TRIAL_ALIGNMENTS},
    {"shifted", SIZE(SEVERAL, 1, 3), .when = IF_TIME_ALLOWS, .shifted = true},
    {"in-place", SIZE(TILE, 5, 3), .when = IF_ALIASES, .in_place = true},
    {"in-place-shifted", SIZE(SEVERAL, 1, 3), .when = IF_ALIASES | IF_FULL, .in_place = true, .shifted = true},
    {"in-place-distinct", SIZE(SEVERAL, 1, 3), .when = IF_ALIASES | IF_COMPACTS | IF_KEYS, .keys = KEYS_UNIFORM,
     .in_place = true},
    {"in-place-late", SIZE(TILE, 7, 3), .when = IF_ALIASES | IF_COMPACTS, .rare_path = RARE_PATH_LATE,
     .in_place = true},
    {"output-over-keys", SIZE(TILE, 2, 0), .when = IF_KEYS_APART, .trial = TRIAL_OVER_KEYS},
    {"operand-order", SIZE(TILE, 2, 0), .when = IF_JOINS, .values = VALUES_TWO_MARKS, .keys = KEYS_EQUAL,
     .form = FORM_INCLUSIVE},
    {"past-the-end", SIZE(ITEM, 10000, 0), .when = IF_JOINS, .values = VALUES_FIVES, .form = FORM_INCLUSIVE,
     .tries_format = true},
    {"init-once", SIZE(TILE, 3, 0), .when = IF_SCANS, .values = VALUES_ONES, .keys = KEYS_TILE_EDGES,
     .form = FORM_INIT_TEN},
    {"initial-values", SIZE(WARP, 1, 1), .when = IF_SCANS | IF_ANY_FORM, .keys = KEYS_PAIRS, .trial = TRIAL_INITS,
     .rounds = INIT_ROUNDS, .tries_format = true},
    {"special-values", SIZE(TILE, 3, 7), .when = IF_FLOAT_VALUES, .values = VALUES_SPECIAL, .keys = KEYS_TILE_EDGES,
     .form = FORM_INCLUSIVE, .tries_format = true},
    {"sentinel-zero", WITH_SENTINEL(ZERO)},
    {"sentinel-minus-one", WITH_SENTINEL(MINUS_ONE)},
    {"sentinel-lowest", WITH_SENTINEL(LOWEST)},
    {"sentinel-highest", WITH_SENTINEL(HIGHEST)},
    {"far-factors", SIZE(TILE, 5, 7), .when = IF_ROUNDS, .values = VALUES_FAR_FACTORS, .rounds = 4,
     .tries_format = true},
    {"near-ties", SIZE(ITEM, 4000, 0), .when = IF_ROUNDS, .values = VALUES_NEAR_TIES, .keys = KEYS_DENSE_START,
     .tries_format = true},
    {"rounding", SIZE(ITEM, 500000, 0), .when = IF_ROUNDS, .values = VALUES_NORMAL, .keys = KEYS_EQUAL},
    {"same-bits", SIZE(WINDOW, 2, 9), .when = IF_SAME_BITS, .values = VALUES_NORMAL, .keys = KEYS_EQUAL,
     .trial = TRIAL_SAME_BITS, .rounds = 3},
    {"same-bits-long-walk", SIZE(WINDOW, 3, 9), .when = IF_SAME_BITS | IF_TIME_ALLOWS, .values = VALUES_NORMAL,
     .keys = KEYS_EQUAL, .trial = TRIAL_SAME_BITS, .rare_path = RARE_PATH_LONG_WALK, .rounds = 2},
    {"deepest-walk", SIZE(TILE, 34 * (uint64_t)32, 0), .when = IF_SAME_BITS | IF_LOOKBACK | IF_TIME_ALLOWS,
     .keys = KEYS_EARLY_HEADS, .rare_path = RARE_PATH_DEEPEST_WALK},
    {"same-bits-tenths", SIZE(ITEM, 250000, 0), .when = IF_SAME_BITS | IF_TIME_ALLOWS, .values = VALUES_TENTHS,
     .keys = KEYS_EQUAL, .trial = TRIAL_SAME_BITS, .rounds = 6},
    {"same-bits-many", SIZE(MANY, 3, 9), .when = IF_SAME_BITS | IF_FULL, .values = VALUES_NORMAL, .keys = KEYS_EQUAL,
     .trial = TRIAL_SAME_BITS, .rounds = 4},
    {"keys-equal", SIZE(SEVERAL, 1, 11), .when = IF_KEYS, .keys = KEYS_EQUAL},
    {"keys-equal-window", SIZE(WINDOW, 2, 11), .when = IF_KEYS | IF_TIME_ALLOWS, .keys = KEYS_EQUAL},
    {"keys-distinct", SIZE(TILE, 3, 1), .when = IF_KEYS, .keys = KEYS_UNIFORM, .tries_format = true},
    {"keys-on-edges", SIZE(TILE, 14, 0), .when = IF_KEYS, .keys = KEYS_TILE_EDGES},
    {"keys-last-differs", SIZE(TILE, 2, 0), .when = IF_KEYS, .keys = KEYS_LAST_DIFFERS},
    {"keys-dense-start", SIZE(TILE, 3, 0), .when = IF_KEYS, .keys = KEYS_DENSE_START, .tries_format = true},
    {"keys-special", SIZE(TILE, 2, 5), .when = IF_FLOAT_KEYS, .keys = KEYS_SPECIAL, .tries_format = true},
    {"short-runs-on-edges", SIZE(TILE, 17, 0), .when = IF_KEYS | IF_COMPACTS | IF_TIME_ALLOWS,
     .keys = KEYS_SHORT_ON_EDGES, .rounds = 2},
    {"nothing-kept", SIZE(TILE, 3, 1), .when = IF_FLAGS, .keys = KEYS_EQUAL},
    {"everything-kept", SIZE(TILE, 3, 1), .when = IF_FLAGS, .keys = KEYS_ALL_KEPT, .tries_format = true},
    {"kept-on-edges", SIZE(TILE, 6, 0), .when = IF_FLAGS, .keys = KEYS_TILE_EDGES},
    {"only-last-kept", SIZE(TILE, 2, 5), .when = IF_FLAGS, .keys = KEYS_LAST_DIFFERS},
    {"any-flags", SIZE(TILE, 9, 5), .when = IF_FLAGS, .tries_format = true},
    {"any-values", SIZE(TILE, 2, 5), .when = IF_TOTAL_PREDICATE, .values = VALUES_ANY_BITS, .tries_format = true},
    {"any-bools", SIZE(TILE, 2, 5), .when = IF_BOOLS, .values = VALUES_ANY_BITS, .tries_format = true},
    {"odd-rows", SIZE(TILE, 5, 7), .keys = KEYS_ODD_ROWS, .trial = TRIAL_ROWS, .rounds = ODD_ROWS},
    {"many-short-segments", SIZE(ITEM, 300000, 0), .only_segments = true, .keys = KEYS_UNIFORM,
     .density = SHAPE_BETWEEN(0, 2)},
    {"empty-at-start", SIZE(TILE, 3, 1), .keys = KEYS_EMPTY_AT_START, .density = MILLION},
    {"empty-at-end", SIZE(TILE, 3, 0), .keys = KEYS_EMPTY_AT_END, .density = MILLION},
    {"empty-on-edges", SIZE(TILE, 3, 0), .keys = KEYS_EMPTY_ON_EDGES, .density = MILLION / 4 + 1},
    {"few-empty-on-edges", SIZE(TILE, 9, 1), .keys = KEYS_EMPTY_ON_EDGES, .density = 1100},
    {"first-part-empty", SIZE(TILE, 3, 1), .keys = KEYS_THIRDS, .density = 6},
    {"second-part-empty", SIZE(TILE, 3, 1), .keys = KEYS_THIRDS, .density = 5},
    {"rest-empty", SIZE(TILE, 3, 1), .keys = KEYS_THIRDS, .density = 3, .tries_format = true},
    {"only-second-part", SIZE(TILE, 3, 1), .keys = KEYS_THIRDS, .density = 2},
    {"run-over-limit", SIZE(TILE, 4, 0), .when = IF_LENGTHS, .keys = KEYS_LAST_DIFFERS, .limit_tiles = 3},
    {"last-run-over-limit", SIZE(TILE, 3, 1), .when = IF_LENGTHS, .keys = KEYS_EQUAL, .limit_tiles = 3},
    {"early-run-over-limit", SIZE(TILE, 14, 0), .when = IF_LENGTHS, .keys = KEYS_TILE_EDGES, .limit_tiles = 1,
     .rounds = 4},
    {"repeats-over-limit", SIZE(TILE, 4, 0), .when = IF_LENGTHS | IF_CHEAP, .keys = KEYS_TILE_EDGES, .limit_tiles = 2,
     .rounds = 32},
    {"offset-over-limit", SIZE(TILE, 3, 5), .when = IF_OFFSETS, .keys = KEYS_PAIRS, .limit_tiles = 3},
    {"offset-at-limit", SIZE(TILE, 3, 3), .when = IF_OFFSETS, .keys = KEYS_PAIRS, .limit_tiles = 3},
    {"run-at-limit", SIZE(TILE, 3, 1), .when = IF_LENGTHS, .keys = KEYS_LAST_DIFFERS, .limit_tiles = 3},
    {"shared-workspace", SIZE(TILE, 5, 1), .trial = TRIAL_SHARED, .rounds = 3},
    {"tag-wrap", SIZE(TILE, 9, 1), .keys = KEYS_TILE_EDGES, .trial = TRIAL_TAG_WRAP, .rounds = 3, .shifted = true},
    {"tag-wrap-repeats", SIZE(TILE, 2, 1), .when = IF_CHEAP, .trial = TRIAL_TAG_WRAP, .rounds = 12},
    {"graph-replay", SIZE(TILE, 9, 1), .keys = KEYS_TILE_EDGES, .trial = TRIAL_GRAPH, .rounds = 2},
    {"contended", SIZE(SEVERAL, 1, 1), .keys = KEYS_TILE_EDGES, .trial = TRIAL_CONTENDED},
    {"unmapped-after", SIZE(TILE, 4, 5), .when = IF_SURROUNDINGS, .trial = TRIAL_RAGGED,
     .surroundings = AMID_UNMAPPED_AFTER, .rounds = 5},
    {"unmapped-before", SIZE(TILE, 4, 5), .when = IF_SURROUNDINGS, .trial = TRIAL_RAGGED,
     .surroundings = AMID_UNMAPPED_BEFORE, .rounds = 3},
    {"late-input", SIZE(TILE, 9, 1), .when = IF_SURROUNDINGS, .surroundings = AMID_LATE_INPUT},
    {"used-scratch", SIZE(SEVERAL, 4, 3), .when = IF_SURROUNDINGS, .surroundings = AMID_USED_SCRATCH},
    {"few-sms", SIZE(SEVERAL, 1, 7), .when = IF_SURROUNDINGS, .keys = KEYS_TILE_EDGES, .surroundings = AMID_FEW_SMS},
    {"two-threads", SIZE(SEVERAL, 3, 7), .when = IF_SURROUNDINGS | IF_RACED, .surroundings = AMID_OTHER_THREAD},
    {"race", SIZE(WAVES, 1, 7), .when = IF_SURROUNDINGS | IF_RACED, .surroundings = AMID_RACE},
    {"race-in-place", SIZE(WAVES, 1, 7), .when = IF_SURROUNDINGS | IF_RACED | IF_ALIASES | IF_COMPACTS,
     .keys = KEYS_ONE_GAP, .surroundings = AMID_RACE, .in_place = true},
    {"64-bit-offsets", IN_FORM(WIDE_OFFSETS), SIZE(SEVERAL, 1, 5), .when = IF_FORMS},
    {"flagged-if", IN_FORM(FLAGGED_IF), SIZE(SEVERAL, 1, 5), .when = IF_FORMS},
    {"distinct-outputs", IN_FORM(DISTINCT_OUTPUTS), SIZE(SEVERAL, 1, 5), .when = IF_FORMS},
    {"iterators", IN_FORM(ITERATORS), SIZE(SEVERAL, 1, 5), .when = IF_FORMS},
    {"computed-flags", SIZE(WAVES, 1, 7), .when = IF_FORMS | IF_RACED, .keys = KEYS_ONE_GAP,
     .call_form = CALL_COMPUTED_FLAGS, .surroundings = AMID_RACE, .in_place = true},
    {"older-ptx-late", SIZE(TILE, 9, 1), .when = IF_FORMS, .call_form = CALL_OLDER_PTX,
     .surroundings = AMID_LATE_INPUT},
    {"older-ptx", SIZE(SEVERAL, 1, 7), .when = IF_FORMS | IF_RACED, .call_form = CALL_OLDER_PTX,
     .surroundings = AMID_RACE},
    {"watched-operator", IN_FORM(WATCHED_OPERATOR), SIZE(TILE, 3, 5), .when = IF_WATCHED, .shifted = true},
    {"watched-operator-few", IN_FORM(WATCHED_OPERATOR), SIZE(ITEM, 250, 0), .when = IF_WATCHED, .form = FORM_INIT_TEN},
    {"watched-predicate", IN_FORM(WATCHED_PREDICATE), SIZE(TILE, 3, 5), .when = IF_WATCHED, .shifted = true,
     .values = VALUES_ANY_BITS, .tries_format = true},
    {"watched-equality", IN_FORM(WATCHED_EQUALITY), SIZE(TILE, 3, 5), .when = IF_WATCHED, .shifted = true},
    {"large", SIZE(LARGE, 1, 1), .keys = KEYS_TILE_EDGES, .only_files = true},
    {"contended-many", SIZE(MANY, 2, 1), .when = IF_STRESSED, .trial = TRIAL_CONTENDED, .rounds = 2},
    {"fresh-data", SIZE(MANY, 1, 0), .when = IF_STRESSED, .keys = KEYS_TILE_EDGES, .rounds = 3},
    {"fresh-data-long", SIZE(MANY, 1, 0), .when = IF_HUGE, .keys = KEYS_TILE_EDGES, .rounds = 40},
    {"small-between-large", SIZE(LARGE, 1, 0), .when = IF_HUGE, .trial = TRIAL_SMALL_BETWEEN, .rounds = 3},
    {"past-4GiB", SIZE(4GIB, 1, 1), .when = IF_HUGE | IF_WIDE, .form = FORM_INCLUSIVE},
    {"past-2^32", SIZE(ITEM, (uint64_t)1 << 32, 1), .when = IF_HUGE | IF_SCANS, .keys = KEYS_TILE_EDGES,
     .form = FORM_INCLUSIVE, .in_place = true},
    {"pairs-past-2^32", SIZE(ITEM, (uint64_t)1 << 32, 2), .when = IF_HUGE | IF_COMPACTS, .keys = KEYS_PAIRS},
    {"kept-past-2^32", SIZE(ITEM, (uint64_t)1 << 32, 2), .when = IF_HUGE | IF_FLAGS, .keys = KEYS_ALL_KEPT},
    {"rows-past-2^32", SIZE(ITEM, (uint64_t)1 << 32, 5000), .when = IF_HUGE, .only_segments = true,
     .keys = KEYS_UNIFORM, .density = 1000, .in_place = true},
    {"part-past-2^32", SIZE(ITEM, (uint64_t)1 << 32, 2), .when = IF_HUGE, .keys = KEYS_THIRDS, .density = 2},
    {"launch-1", SIZE(LAUNCH, 1, -1), .when = IF_HUGE | IF_CUTS, .keys = KEYS_TILE_EDGES},
    {"launch", SIZE(LAUNCH, 1, 0), .when = IF_HUGE | IF_CUTS, .keys = KEYS_TILE_EDGES},
    {"launch+2", SIZE(LAUNCH, 1, 2), .when = IF_HUGE | IF_CUTS, .keys = KEYS_PAIRS},
    {"longest-i32-run", SIZE(ITEM, HUGE_RUN, 0), .when = IF_HUGE | IF_SHORT_LENGTHS, .keys = KEYS_LAST_DIFFERS,
     .few_runs = true},
    {"run-of-2^31", SIZE(ITEM, HUGE_RUN, 1), .when = IF_HUGE | IF_LENGTHS, .keys = KEYS_LAST_DIFFERS, .few_runs = true},
    {"last-run-past-2^32", SIZE(ITEM, 2 * HUGE_RUN, 5), .when = IF_HUGE | IF_LENGTHS, .keys = KEYS_EQUAL,
     .few_runs = true},
};

static uint32_t conditions_met(const Catalogue *catalogue) {
    const Plan *const plan = &catalogue->base.plan;
    const Problem *const problem = &plan->problem;
    const bool named = catalogue->only != NULL;
    const bool full = catalogue->level == LEVEL_FULL || named;
    const bool small = plan->geometry.tile_items <= SMALL_TILE_ITEMS;
    const bool cheap = full || small;
    const ArrayId key_array = primitive_keys(problem->primitive);
    const bool keys = problem_has_runs(problem);
    const bool lengths = primitive_lists_lengths(problem->primitive);
    const struct {
        When condition;
        bool holds;
    } facts[] = {
        {IF_FULL, full},
        {IF_CHEAP, cheap},
        {IF_TIME_ALLOWS, cheap || (catalogue->for_largest && !catalogue->device->choice.emulated)},
        {IF_HUGE, named || (full && catalogue->with_huge)},
        {IF_JOINS, problem_joins(problem)},
        {IF_SCANS, !primitive_compacts(problem->primitive)},
        {IF_FLAGS, problem_has_flags(problem)},
        {IF_KEYS_APART, problem_has(problem, key_array) && primitive_alias(problem->primitive) != key_array},
        {IF_KEYS, problem_has_heads(problem)},
        {IF_LENGTHS, lengths},
        {IF_TOTAL_PREDICATE, problem_has_total_predicates(problem)},
        {IF_BOOLS, problem->type == TYPE_BOOL},
        {IF_OFFSETS, primitive_lists_offsets(problem->primitive)},
        {IF_COMPACTS, primitive_compacts(problem->primitive)},
        {IF_ALIASES, problem_may_alias(problem)},
        {IF_LOOKAHEAD, plan->policy.algorithm == ALGORITHM_LOOKAHEAD},
        {IF_LOOKBACK, plan->policy.algorithm == ALGORITHM_LOOKBACK},
        {IF_RESIDENT, plan->geometry.resident_tiles != 0},
        {IF_ANY_FORM, !catalogue->form_is_given && !problem->has_op_file},
        {IF_FLOAT_VALUES, problem_value_bytes(problem) != 0 && !problem->has_where && !problem->has_op_file &&
                              type_is_float(problem->type)},
        {IF_FLOAT_KEYS, keys && type_is_float(problem_array_type(problem, key_array))},
        {IF_ROUNDS, problem_rounds(problem)},
        {IF_SAME_BITS, problem_rounds(problem) && problem->deterministic},
        {IF_SHORT_LENGTHS, lengths && problem->length_type == TYPE_I32},
        {IF_STRESSED, named || (full && (catalogue->for_largest || small) && !OPERATORS[problem->op].compares &&
                                type_info(problem->type)->kind != KIND_UNSIGNED)},
        {IF_SURROUNDINGS, catalogue->with_surroundings && !catalogue->device->choice.emulated},
        {IF_RACED, !type_is_tuple(problem_result_type(problem)) && data_is_exact(problem, &(DataSpec){VALUES_RANDOM}) &&
                       (named || catalogue->with_huge ||
                        (catalogue->for_largest && (full || ENGINES[plan->engine]->launches_itself)))},
        {IF_FORMS, catalogue->with_surroundings && (named || catalogue->with_huge || (full && catalogue->for_largest))},
        {IF_WATCHED, catalogue->with_surroundings &&
                         (named || catalogue->for_largest ||
                          (small && !ENGINES[plan->engine]->launches_itself &&
                           (problem_joins(problem) || catalogue->for_format || plan->geometry.resident_tiles != 0)))},
        {IF_CUTS, ENGINES[plan->engine]->cuts_input && primitive_compacts(problem->primitive)},
        {IF_WIDE, type_info(problem->type)->bytes > 1},
    };
    uint32_t met = 0;
    for (size_t i = 0; i < COUNT_OF(facts); ++i) {
        met |= facts[i].holds ? (uint32_t)facts[i].condition : 0;
    }
    return met;
}

static uint64_t unit_items(const Catalogue *catalogue, Unit unit) {
    const Plan *const plan = &catalogue->base.plan;
    const Geometry *const geometry = &plan->geometry;
    const DeviceInfo *const device = catalogue->device;
    const uint64_t tile = geometry->tile_items;
    const uint64_t items[] = {
        [UNIT_ITEM] = 1,
        [UNIT_WARP] = tile / geometry->warps,
        [UNIT_TILE] = tile,
        [UNIT_WINDOW] = tile * (policy_window_tiles(&plan->policy) + 1),
        [UNIT_GRID] = tile * device->sm_count * geometry_blocks_per_sm(geometry, &device->limits, 0),
        [UNIT_RESIDENT] = tile * geometry->resident_tiles,
        [UNIT_RING] = tile * device->sm_count * geometry->stages,
        [UNIT_SEVERAL] = tile * device->sm_count * 2,
        [UNIT_WAVES] = tile * device->sm_count * MAX(3 * geometry_blocks_per_sm(geometry, &device->limits, 0), 20),
        [UNIT_MANY] = tile * (device->choice.emulated ? 50 : 1000),
        [UNIT_LARGE] = (uint64_t)1 << (device->choice.emulated ? 21 : 26),
        [UNIT_LAUNCH] = INT32_MAX / tile * tile,
        [UNIT_4GIB] = ((uint64_t)1 << 32) / type_info(plan->problem.type)->bytes,
    };
    return items[unit];
}

static void choose_form(Problem *problem, Form form, uint64_t random) {
    problem->inclusive = form == FORM_INCLUSIVE || (form == FORM_VARIED && (random & 1) != 0);
    /* Only the user knows which values their operator takes. */
    problem->has_init = !problem->has_op_file && (form == FORM_INIT_TEN || (form == FORM_VARIED && (random & 2) != 0));
    const Type type = problem_result_type(problem);
    problem->init = item_from_integer(type, form == FORM_INIT_TEN ? 10 : -7);
    if (form == FORM_VARIED && OPERATORS[problem->op].compares) {
        /* Near the identity, or it would hide the data. */
        const int64_t sign = OPERATORS[problem->op].data == TELLING_FALLING ? 1 : -1;
        const Scalar identity = sign > 0 ? scalar_highest(type) : scalar_lowest(type);
        problem->init = item_of(type_is_float(type) ? scalar_from_integer(type, sign * 30720) : identity ^ 7);
    }
    *problem = problem_normalise(*problem);
}

static uint32_t rounds_of(const CaseTemplate *template, const Problem *problem) {
    const uint32_t offsets = 16 / type_alignment(problem->type);
    if (template->rounds != 0) {
        return template->rounds;
    }
    if (template->trial == TRIAL_TINY_RANGES) {
        return offsets * 34;
    }
    return template->trial == TRIAL_ALIGNMENTS ? MAX(offsets * offsets, 16) : 1;
}

/* These reach into our own launch or workspace, or count on the way in which we keep a product. */
static bool is_only_ours(const CaseTemplate *template) {
    const uint32_t trials = 1U << TRIAL_OVER_KEYS | 1U << TRIAL_SHARED | 1U << TRIAL_TAG_WRAP;
    return template->rare_path != RARE_PATH_NONE || template->limit_tiles != 0 || template->unit == UNIT_RING ||
           (trials >> template->trial & 1) != 0 || template->values == VALUES_FAR_FACTORS ||
           template->values == VALUES_NEAR_TIES;
}

static bool takes_values(const Problem *problem, ValuePattern values) {
    const bool multiplies = problem_multiplies_floats(problem) && type_has_floats(problem->type);
    return values == VALUES_NEAR_TIES ? multiplies && !problem_converts(problem) && problem_value_bytes(problem) == 2
                                      : multiplies || values != VALUES_FAR_FACTORS;
}

/* The data knows which numbers go to which of three parts only under the usual predicates. */
static bool has_usual_thirds(const Problem *problem) {
    return primitive_deals(problem->primitive) && strcmp(problem->where.text, FIRST_OF_THREE) == 0 &&
           strcmp(problem->where_second.text, FIELDS[FIELD_WHERE_SECOND].sample) == 0;
}

static bool takes_keys(const Problem *problem, const CaseTemplate *template) {
    const bool is_of_segments =
        template->only_segments || (template->keys >= KEYS_ODD_ROWS && template->keys < KEYS_GIVEN);
    return is_of_segments ? primitive_has_segments(problem->primitive)
                          : template->keys != KEYS_THIRDS || has_usual_thirds(problem);
}

static uint64_t density_of(const Problem *problem, const CaseTemplate *template) {
    if (template->keys != KEYS_UNIFORM || template->density != 0 || template->is_asked_for) {
        return template->density;
    }
    return density_of_singles(problem->primitive);
}

static bool takes_sentinel(const Problem *problem, Sentinel sentinel) {
    bool takes = sentinel == SENTINEL_NONE;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        takes |= sentinels_reach(problem, sentinel, id);
    }
    return takes;
}

/* Each by an odd number of items of its own, so that no two stay aligned alike. */
static void shift_arrays(Primitive primitive, uint32_t offsets[MOST_ARRAYS]) {
    offsets[primitive_keys(primitive)] = offsets[primitive_offsets(primitive)] = 1;
    offsets[primitive_values(primitive)] = 3;
    for (uint32_t number = 0; primitive_output(primitive, number) != NO_ARRAY; ++number) {
        offsets[primitive_output(primitive, number)] = 5 + 2 * number;
    }
}

/* Such a case has nothing else that sets it apart. */
static bool is_about_size(const CaseTemplate *template) {
    const bool is_plain = template->values == VALUES_RANDOM && template->keys == KEYS_MIXED &&
                          template->form == FORM_VARIED && template->trial == TRIAL_PLAIN &&
                          template->sentinel == SENTINEL_NONE && template->surroundings == AMID_NOTHING &&
                          !template->in_place && !template->shifted;
    return template->trial == TRIAL_TINY_RANGES ||
           (template->trial == TRIAL_PLAIN && (template->when & IF_HUGE) != 0 && template->rounds == 0) ||
           (is_plain && !template->tries_format);
}

static bool is_about_offsets(const CaseTemplate *template) {
    return template->trial == TRIAL_TINY_RANGES || template->trial == TRIAL_ALIGNMENTS ||
           (template->shifted && template->call_form == CALL_PLAIN);
}

static bool add(const Catalogue *catalogue, const CaseTemplate *template, Error *error) {
    const Engine *const engine = ENGINES[catalogue->base.plan.engine];
    if ((catalogue->only != NULL && !text_same(catalogue->only, template->name)) ||
        (engine->launches_itself ? is_only_ours(template) : template->surroundings == AMID_USED_SCRATCH) ||
        (template->only_files && engine->file == NULL) ||
        !takes_sentinel(&catalogue->base.plan.problem, template->sentinel) ||
        (catalogue->for_format && !template->tries_format) ||
        !takes_values(&catalogue->base.plan.problem, template->values) ||
        !takes_keys(&catalogue->base.plan.problem, template) ||
        (template->call_form != CALL_PLAIN &&
         (engine->has_form == NULL || !engine->has_form(&catalogue->base.plan, template->call_form)))) {
        return true;
    }
    Case item = catalogue->base;
    Problem *const problem = &item.plan.problem;
    const uint32_t tile = item.plan.geometry.tile_items;
    const uint64_t name_hash = hash_string(0, template->name);
    FORMAT(item.name, "%s", template->name);
    problem->n = template->count * unit_items(catalogue, template->unit) + (uint64_t)(int64_t) template->extra +
                 (uint64_t) template->tiles * tile;
    if (!catalogue->form_is_given) {
        choose_form(problem, template->form, hash_at(name_hash, catalogue->seed));
    }
    item.plan.form = template->call_form;
    item.plan.wide_offsets |= template->call_form == CALL_WIDE_OFFSETS;
    item.trial = template->trial;
    item.surroundings = template->surroundings;
    item.rare_path = template->rare_path;
    item.rounds = rounds_of(template, problem);
    item.data_spec = (DataSpec){template->values,
                                template->keys,
                                density_of(problem, template),
                                tile,
                                hash_at(catalogue->seed, name_hash),
                                .sentinel = template->sentinel};
    item.placement = (Placement){.in_place = template->in_place && problem_may_alias(problem),
                                 .most_selected = template->few_runs ? 1024 : 0};
    if (template->shifted) {
        shift_arrays(problem->primitive, item.placement.offsets);
    }
    item.longest_run = template->limit_tiles * (uint64_t)tile;
    if (engine->adapt_case != NULL) {
        engine->adapt_case(&item, catalogue->form_is_given);
    }
    case_keep_to_limits(&item, is_about_size(template), is_about_offsets(template));
    return LIST_ADD(catalogue->cases, item, error);
}

/* At a size that the user gave, such a case is the very problem that they named, so its form is not varied. */
static bool add_densities(const Catalogue *catalogue, Unit unit, uint64_t count, Error *error) {
    const FieldId field = problem_density_field(&catalogue->base.plan.problem);
    bool ok = true;
    for (uint32_t i = 0; ok && field != FIELD_COUNT && i < catalogue->densities->count; ++i) {
        const uint64_t density = catalogue->densities->values[i];
        const char *const prefix = field == FIELD_KEEP      ? KEEP_PREFIX
                                   : field == FIELD_MAX_RUN ? RUNS_PREFIX
                                                            : SEGMENTS_PREFIX;
        const ShortText name = short_printf("%s%s", prefix, field_number_text(field, density).text);
        const CaseTemplate template = {.name = name.text,
                                       .unit = unit,
                                       .count = count,
                                       .keys = KEYS_UNIFORM,
                                       .density = density,
                                       .form = unit == UNIT_ITEM ? FORM_PLAIN : FORM_VARIED,
                                       .is_asked_for = true};
        ok = add(catalogue, &template, error);
    }
    return ok;
}

bool catalogue_add_all(const Catalogue *catalogue, Error *error) {
    const uint32_t met = conditions_met(catalogue);
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(templates); ++i) {
        ok = (templates[i].when & ~met) != 0 || add(catalogue, &templates[i], error);
    }
    return ok && add_densities(catalogue, UNIT_SEVERAL, 1, error);
}

bool catalogue_add_sized(const Catalogue *catalogue, Error *error) {
    const uint64_t n = catalogue->base.plan.problem.n;
    const uint32_t met = conditions_met(catalogue);
    const CaseTemplate sized[] = {
        {"random", SIZE(ITEM, n, 0)},
        {"shifted", SIZE(ITEM, n, 0), .shifted = true},
        {"in-place", SIZE(ITEM, n, 0), .when = IF_ALIASES | IF_FULL, .in_place = true},
        {"keys-equal", SIZE(ITEM, n, 0), .when = IF_KEYS | IF_FULL, .keys = KEYS_EQUAL},
        {"contended", SIZE(ITEM, n, 0), .when = IF_FULL, .trial = TRIAL_CONTENDED, .rounds = 3},
        {"same-bits", SIZE(ITEM, n, 0), .when = IF_SAME_BITS, .values = VALUES_NORMAL, .keys = KEYS_EQUAL,
         .trial = TRIAL_SAME_BITS, .rounds = 3},
    };
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(sized); ++i) {
        ok = (sized[i].when & ~met) != 0 || add(catalogue, &sized[i], error);
    }
    return ok && add_densities(catalogue, UNIT_ITEM, n, error);
}

bool catalogue_has_name(const char *name) {
    bool found = text_same(name, "random") || strncasecmp(name, RUNS_PREFIX, strlen(RUNS_PREFIX)) == 0 ||
                 strncasecmp(name, KEEP_PREFIX, strlen(KEEP_PREFIX)) == 0 ||
                 strncasecmp(name, SEGMENTS_PREFIX, strlen(SEGMENTS_PREFIX)) == 0;
    for (size_t i = 0; i < COUNT_OF(templates); ++i) {
        found |= text_same(name, templates[i].name);
    }
    return found;
}
