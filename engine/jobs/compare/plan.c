#include "engine/jobs/compare/plan.h"

#include "tuning/problem/size.h"
#include "tuning/profile/changes.h"
#include "tuning/search/classes.h"

#include <stdlib.h>

enum { MOST_MATCHES = 20000, LARGEST_USUAL_SIZE = 1 << 28, CUB_FIRST_LOOKAHEAD_TUNING = 100 };

static const struct {
    const char *name;
    bool is_cub;
    Force force;
} kinds[] = {
    {"lookback", false, FORCE_LOOKBACK},    {"lookahead", false, FORCE_LOOKAHEAD},
    {"selected", false, FORCE_NOTHING},     {"cub", true, FORCE_NOTHING},
    {"cub-lookback", true, FORCE_LOOKBACK}, {"cub-lookahead", true, FORCE_LOOKAHEAD},
};
const Names CONTESTANT_NAMES = NAMES_OF("contestant", kinds);

/* A contestant, before it meets a problem. */
typedef struct {
    Side side;
    uint32_t kind;
    const char *policy; /* given outright; then `kind` means nothing */
} Entry;

typedef struct {
    const Request *request;
    const DeviceInfo *device;
    const Input *input;
    Layers layers[SIDE_COUNT];
    Layers for_cub[SIDE_COUNT]; /* the profiles named, above CUB's own */
    Layers common;
    Entry entries[MATCH_MOST_CONTESTANTS];
    uint32_t count;
    List *matches;
    Error *error;
} Planner;

static bool add_entry(Planner *planner, Entry entry) {
    if (entry.side == SIDE_REF && planner->count > 0) {
        return FAIL(planner->error, ERROR_INPUT,
                    "there is one reference: give one contestant to --ref, or one --ref-policy");
    }
    if (planner->count == MATCH_MOST_CONTESTANTS) {
        return FAIL(planner->error, ERROR_INPUT, "at most %d contestants can be set against the reference",
                    MATCH_MOST_CONTESTANTS - 1);
    }
    planner->entries[planner->count++] = entry;
    return true;
}

static bool sets_tunings_apart(const SideRequest *side) {
    return side->profiles.count > 0 || side->sm != 0;
}

/* Where a side has a profile or an SM of its own, it is the tunings that compete, so both default to `selected`. */
static bool list_side(Planner *planner, Side side) {
    const Request *const request = planner->request;
    const SideRequest *const own = &request->sides[side];
    const char *const also = side == SIDE_CMP ? request->policy : NULL;
    const bool tunings = sets_tunings_apart(&request->sides[SIDE_REF]) || sets_tunings_apart(&request->sides[SIDE_CMP]);
    const char *list = own->contestants;
    if (list == NULL && own->policy_count == 0 && also == NULL) {
        list = tunings ? "selected" : kinds[side].name;
    }
    ShortText name;
    const LayerNames *const named = own->profiles.count > 0 ? &own->profiles : &request->profiles;
    bool ok = layers_load(&planner->layers[side], named, planner->error) &&
              layers_load_over(&planner->for_cub[side], named, "cub", planner->error);
    while (ok && text_split(&list, ",", name.text, sizeof name.text)) {
        Entry entry = {side, 0, NULL};
        ok = names_parse(&CONTESTANT_NAMES, name.text, &entry.kind, planner->error) && add_entry(planner, entry);
    }
    for (uint32_t i = 0; ok && i < own->policy_count; ++i) {
        ok = add_entry(planner, (Entry){side, 0, own->policies[i]});
    }
    return ok && (also == NULL || add_entry(planner, (Entry){side, 0, also}));
}

/* Plain `cub` chooses for itself, and a policy given outright needs no rule. */
static bool check_tunings_used(const Planner *planner) {
    const Request *const request = planner->request;
    bool by_rule[SIDE_COUNT] = {false};
    bool any_cub = false;
    for (uint32_t i = 0; i < planner->count; ++i) {
        const Entry *const entry = &planner->entries[i];
        const bool own_choice =
            entry->policy == NULL && kinds[entry->kind].is_cub && kinds[entry->kind].force == FORCE_NOTHING;
        by_rule[entry->side] |= entry->policy == NULL && !own_choice;
        any_cub |= own_choice;
    }
    const char *idle =
        request->profiles.count > 0 && any_cub && !by_rule[SIDE_REF] && !by_rule[SIDE_CMP] ? "--profile" : NULL;
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        if (request->sides[side].profiles.count > 0 && !by_rule[side]) {
            idle = side == SIDE_REF ? "--ref-profile" : "--cmp-profile";
        }
    }
    return idle == NULL || FAIL(planner->error, ERROR_INPUT,
                                "no contestant would use %s: `cub` chooses its own policy, and one given outright "
                                "needs no rule; cub-lookback and cub-lookahead run a profile's policies in CUB",
                                idle);
}

static void name_contestant(const Planner *planner, uint32_t index, Contestant *contestant) {
    const Entry *const entry = &planner->entries[index];
    const SideRequest *const side = &planner->request->sides[entry->side];
    if (entry->policy != NULL) {
        FORMAT(contestant->name, "%s", policy_brief(&contestant->plan.policy).text);
        return;
    }
    FORMAT(contestant->name, "%s", kinds[entry->kind].name);
    if (side->profiles.count > 0 && (!contestant->is_cub || contestant->rival.tuned)) {
        const char *const slash = strrchr(side->profiles.names[0], '/');
        APPEND(contestant->name, " (%.32s)", slash != NULL ? slash + 1 : side->profiles.names[0]);
    }
    if (side->sm != 0 && (!contestant->is_cub || contestant->rival.tuned)) {
        APPEND(contestant->name, " (sm_%u)", side->sm);
    }
}

/* A forced CUB runs the policy of a profile named, or else its own. Where it has no lookahead tuning, it gets that of
 * sm_100. */
static void plan_cub(const Planner *planner, const Entry *entry, const Problem *problem, Contestant *contestant) {
    const Force force = kinds[entry->kind].force;
    SmLimits limits = sm_limits(contestant->sm);
    Selection selection = select_policy(&planner->for_cub[entry->side], problem, &limits, force);
    if (selection.rule == NULL && force == FORCE_LOOKAHEAD) {
        limits = sm_limits(CUB_FIRST_LOOKAHEAD_TUNING);
        selection = select_policy(&planner->for_cub[entry->side], problem, &limits, force);
    }
    if (selection_is_measured(&selection)) { /* the tuner fitted that depth to our kernel; CUB picks its own */
        selection.policy.lookahead.stages = STAGES_AUTO;
    }
    contestant->rival = (RivalSpec){.problem = *problem, .tuned = force != FORCE_NOTHING, .policy = selection.policy};
    if (force == FORCE_NOTHING) {
        contestant->sm = planner->device->limits.sm;
    } else if (selection.rule == NULL) {
        Error reason;
        error_set(&reason, ERROR_UNAVAILABLE, "CUB has no lookahead policy for this %s",
                  names_at(&PRIMITIVE_NAMES, problem->primitive));
        contestant->ruled_out = outcome_of(&reason);
    } else {
        contestant->sm = limits.sm;
        FORMAT(contestant->rival.extra, "%s", selection.rule->extra);
    }
}

static bool plan_contestant(const Planner *planner, uint32_t index, const Problem *problem, uint32_t sm,
                            Contestant *contestant) {
    const Entry *const entry = &planner->entries[index];
    const uint32_t own_sm = planner->request->sides[entry->side].sm;
    *contestant =
        (Contestant){.sm = own_sm != 0 ? own_sm : sm, .is_cub = entry->policy == NULL && kinds[entry->kind].is_cub};
    if (contestant->is_cub) {
        plan_cub(planner, entry, problem, contestant);
    } else {
        const SmLimits target = request_limits(contestant->sm, planner->device);
        Selection selection;
        Error reason;
        if (!request_select(entry->policy, &planner->layers[entry->side], problem, &target, kinds[entry->kind].force,
                            &selection, planner->error)) {
            return false;
        }
        if (!request_plan(&contestant->plan, problem, &selection, &target, planner->device, &reason)) {
            contestant->ruled_out = outcome_of(&reason);
        }
    }
    name_contestant(planner, index, contestant);
    return true;
}

/* Rows are told apart by name, so two cmp contestants that share one are numbered. */
static void number_namesakes(Match *match) {
    for (uint32_t i = match->count; i-- > 2;) {
        uint32_t earlier = 0;
        for (uint32_t j = 1; j < i; ++j) {
            earlier += strcmp(match->contestants[i].name, match->contestants[j].name) == 0;
        }
        if (earlier > 0) {
            APPEND(match->contestants[i].name, " (%u)", earlier + 1);
        }
    }
}

static bool plan_match(const Planner *planner, const Problem *problem, uint64_t max_run, uint32_t sm) {
    const bool given = planner->input != NULL;
    Match match = {.problem = *problem,
                   .recipe = given ? (Recipe){.values = VALUES_GIVEN, .keys = KEYS_GIVEN}
                                   : recipe_for_timing(max_run, planner->request->seed),
                   .sm = sm,
                   .offset = planner->request->offset,
                   .count = planner->count};
    const SmLimits limits = request_limits(sm, planner->device);
    match.selected = select_policy(&planner->common, problem, &limits, FORCE_NOTHING).policy.algorithm;
    const Placement placement = match_placement(&match);
    Error reason;
    const bool fits = request_fits(problem, &placement, planner->device, &reason);
    if (problem->n == 0) {
        return FAIL(planner->error, ERROR_INPUT, "an empty input launches nothing, so there is nothing to time");
    }
    for (uint32_t i = 0; i < match.count; ++i) {
        if (!plan_contestant(planner, i, problem, sm, &match.contestants[i])) {
            return false;
        }
        if (!fits) {
            match.contestants[i].ruled_out = outcome_of(&reason);
        }
    }
    number_namesakes(&match);
    return (planner->matches->count < MOST_MATCHES ||
            FAIL(planner->error, ERROR_INPUT, "the axes multiply to more than %d comparisons; narrow one of them",
                 MOST_MATCHES)) &&
           LIST_ADD(planner->matches, match, planner->error);
}

/* Float keys compare like integers and take as long, so by default rle leaves them out. */
static bool list_problems(const Planner *planner, List *problems) {
    Axes all = planner->request->axes;
    if (planner->request->classes && (planner->input != NULL || request_names_problems(planner->request))) {
        return FAIL(planner->error, ERROR_INPUT,
                    "--classes chooses the types, operator and form; only --primitive narrows it");
    }
    if (planner->input != NULL) {
        return LIST_ADD(problems, planner->input->problem, planner->error);
    }
    axes_default(&all, AXIS_PRIMITIVE, "all");
    bool ok = true;
    for (uint32_t i = 0; ok && i < all.axis[AXIS_PRIMITIVE].count; ++i) {
        const uint64_t primitive = all.axis[AXIS_PRIMITIVE].values[i];
        Axes axes = all;
        axes_set(&axes, AXIS_PRIMITIVE, primitive);
        axes_set(&axes, AXIS_N, 0);
        axes_default(&axes, AXIS_TYPE, primitive == PRIMITIVE_RLE ? "i8,i16,i32,i64" : "i8,i16,i32,i64,f32,f64");
        ok = planner->request->classes ? classes_problems((Primitive)primitive, problems, planner->error)
                                       : axes_problems(&axes, problems, planner->error);
    }
    return ok;
}

/* The usual sizes may all miss a stretch in which two profiles differ. Its largest size that is worth timing is added.
 */
static bool add_changed_sizes(const Planner *planner, const Problem *problem, uint32_t sm, Axis *sizes) {
    const SmLimits limits = request_limits(sm, planner->device);
    List changes = {0};
    const bool ok = changes_find(&planner->layers[SIDE_REF], &planner->layers[SIDE_CMP], problem, &limits,
                                 FORCE_NOTHING, &changes, planner->error);
    for (size_t i = 0; ok && i < changes.count && sizes->count < AXIS_MOST_VALUES; ++i) {
        const Change *const change = LIST_AT(&changes, const Change, i);
        bool missed = change->last > 0;
        for (uint32_t j = 0; j < sizes->count; ++j) {
            missed &= sizes->values[j] < change->first || sizes->values[j] > change->last;
        }
        sizes->values[sizes->count] = change->first > LARGEST_USUAL_SIZE ? change->first : change->last;
        sizes->count += missed;
    }
    qsort(sizes->values, sizes->count, sizeof *sizes->values, size_ascending);
    list_free(&changes);
    return ok;
}

static bool plan_problem(const Planner *planner, Problem problem, uint32_t sm) {
    if (planner->input != NULL) {
        return plan_match(planner, &problem, 0, sm);
    }
    Axes axes = planner->request->axes;
    axes_default(&axes, AXIS_N, "2^16:2^28:4");
    const Axis max_runs = axes_max_runs(&axes, problem.primitive);
    Axis *const sizes = &axes.axis[AXIS_N];
    bool ok = planner->request->axes.axis[AXIS_N].count > 0 || !request_compares_profiles(planner->request) ||
              add_changed_sizes(planner, &problem, sm, sizes);
    for (uint32_t i = 0; ok && i < max_runs.count * sizes->count; ++i) {
        problem.n = sizes->values[i % sizes->count];
        ok = plan_match(planner, &problem, max_runs.values[i / sizes->count], sm);
    }
    return ok;
}

static bool check_something_fits(const DeviceInfo *device, const List *matches, Error *error) {
    bool fits = false;
    for (size_t i = matches->count; !fits && i-- > 0;) {
        const Match *const match = LIST_AT(matches, const Match, i);
        const Placement placement = match_placement(match);
        fits = request_fits(&match->problem, &placement, device, error);
    }
    return fits;
}

bool compare_plan(const Request *request, const DeviceInfo *device, const Input *input, List *matches, Error *error) {
    const Axis sms = request_sms(request, device->limits.sm);
    Planner planner = {.request = request, .device = device, .input = input, .matches = matches, .error = error};
    List problems = {0};
    Cccl cccl;
    bool ok = (request->cccl == NULL || cccl_locate(&cccl, request->cccl, error)) && list_side(&planner, SIDE_REF) &&
              list_side(&planner, SIDE_CMP) && check_tunings_used(&planner) &&
              layers_load(&planner.common, &request->profiles, error) && list_problems(&planner, &problems);
    for (size_t i = 0; ok && i < sms.count * problems.count; ++i) {
        ok = plan_problem(&planner, *LIST_AT(&problems, const Problem, i % problems.count),
                          (uint32_t)sms.values[i / problems.count]);
    }
    list_free(&problems);
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        layers_free(&planner.layers[side]);
        layers_free(&planner.for_cub[side]);
    }
    layers_free(&planner.common);
    return ok && check_something_fits(device, matches, error);
}
