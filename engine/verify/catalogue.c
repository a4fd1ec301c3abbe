#include "engine/verify/catalogue.h"

#include "engine/verify/case_templates.h"
#include "engine/verify/segments.h"
#include "engine/verify/sentinels.h"
#include "util/hash.h"

#include <inttypes.h>
#include <strings.h>

static const char *const levels[] = {[LEVEL_QUICK] = "quick", [LEVEL_FULL] = "full"};
const Names LEVEL_NAMES = NAMES_OF("level", levels);

enum { SMALL_TILE_ITEMS = 1024 };

#define RUNS_PREFIX "runs-up-to-"
#define KEEP_PREFIX "keep-"
#define SEGMENTS_PREFIX "segments-"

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

/* For each SM. Registers leave room for fewer blocks than this counts. Only of our own kernels are the ring and the
 * shared memory known, so others get more. */
static uint32_t tiles_of_waves(const Plan *plan, const SmLimits *limits) {
    const uint32_t blocks = geometry_blocks_per_sm(&plan->geometry, limits, 0);
    return ENGINES[plan->engine]->launches_itself ? MAX(3 * blocks, 20)
                                                  : MAX(2 * MAX(blocks, plan->geometry.stages), 12);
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
        [UNIT_LAYER] = tile * device->sm_count,
        [UNIT_SEVERAL] = tile * device->sm_count * 2,
        [UNIT_WAVES] = tile * device->sm_count * tiles_of_waves(plan, &device->limits),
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

/* Each by `shift` items; or without one by an odd number of its own, so that no two stay aligned alike. */
static void shift_arrays(Primitive primitive, uint32_t shift, uint32_t offsets[MOST_ARRAYS]) {
    offsets[primitive_keys(primitive)] = offsets[primitive_offsets(primitive)] = shift != 0 ? shift : 1;
    offsets[primitive_values(primitive)] = shift != 0 ? shift : 3;
    for (uint32_t number = 0; primitive_output(primitive, number) != NO_ARRAY; ++number) {
        offsets[primitive_output(primitive, number)] = shift != 0 ? shift : 5 + 2 * number;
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
        (catalogue->only_watched && (template->when & IF_WATCHED) == 0) ||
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
    item.data_spec =
        (DataSpec){template->values,
                   template->keys,
                   density_of(problem, template),
                   template->by_whole_tile ? tile : geometry_fit(&item.plan.geometry, problem->n).tile_items,
                   hash_at(catalogue->seed, name_hash),
                   .sentinel = template->sentinel};
    item.placement = (Placement){.in_place = template->in_place && problem_may_alias(problem),
                                 .most_selected = template->few_runs ? 1024 : 0};
    if (template->shifted) {
        shift_arrays(problem->primitive, template->shift, item.placement.offsets);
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
    for (size_t i = 0; ok && i < CASE_TEMPLATE_COUNT; ++i) {
        ok = (CASE_TEMPLATES[i].when & ~met) != 0 || add(catalogue, &CASE_TEMPLATES[i], error);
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
    for (size_t i = 0; i < CASE_TEMPLATE_COUNT; ++i) {
        found |= text_same(name, CASE_TEMPLATES[i].name);
    }
    return found;
}
