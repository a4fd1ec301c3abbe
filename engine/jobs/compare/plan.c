/* Turns a request into the matches to time. */
#include "engine/jobs/compare/shapes.h"
#include "engine/verify/segments.h"
#include "tuning/problem/size.h"
#include "tuning/profile/changes.h"
#include "tuning/profile/models.h"
#include "tuning/search/classes.h"
#include "util/printable.h"

#include <stdlib.h>

enum { MOST_MATCHES = 20000, LARGEST_USUAL_SIZE = 1 << 28 };

typedef struct {
    const Request *request;
    const DeviceInfo *device;
    const Input *input;
    Contestants contestants;
    Layers common;
    List *matches;
    Text *warnings;
    Error *error;
} Planner;

static bool is_given_at_any_size(const Layers *layers, const Problem *problem, uint32_t sm) {
    bool given = false;
    for (size_t i = 0; !given && i < layers->given_rules; ++i) {
        given = rule_matches_some_size(layers_rule(layers, i), problem, sm);
    }
    return given;
}

/* The warning comes once for all of a problem's sizes. */
static void warn_of_missing_rule(const Contestant *contestant, const Layers *layers, const Rule *rule, Text *warnings) {
    const Problem *const problem = &contestant->plan.problem;
    Text line = {0};
    text_put_line(&line, "%s has no rule for %s%s it runs %s", contestant->name, problem_text(problem).text,
                  is_given_at_any_size(layers, problem, contestant->sm) ? " at some sizes, where" : ", so",
                  rule_place(rule).text);
    if (strstr(text_string(warnings), text_string(&line)) == NULL) {
        text_put(warnings, text_string(&line));
    }
    text_free(&line);
}

/* The warning comes once: of a card with no rules of its own, or else of the first problem that its rules leave out. */
static void warn_of_unmeasured_gpu(const Planner *planner, const Layers *layers, const Problem *problem,
                                   const Rule *rule) {
    static const char offer[] = "`scanscope tune` finds this GPU's own";
    const SmLimits *const limits = &planner->device->limits;
    if (strstr(text_string(planner->warnings), offer) != NULL) {
        return;
    }
    const ModelNotice notice = planner->matches->count == 0 ? model_notice(layers, limits) : (ModelNotice){""};
    if (notice.text[0] != '\0') {
        text_printf(planner->warnings, "%s; %s\n", notice.text, offer);
    } else if (model_borrows_rule(limits, rule)) {
        text_printf(planner->warnings, "%s at n = %s runs a policy that was tuned on another GPU; %s\n",
                    problem_text(problem).text, size_text(problem->n).text, offer);
    }
}

static bool plan_contestant(const Planner *planner, uint32_t index, const Problem *problem, uint32_t sm,
                            Contestant *contestant) {
    const ContestantSpec *const spec = &planner->contestants.specs[index];
    Subject subject = request_side(planner->request, spec->side);
    subject.engine = spec->engine;
    subject.policy = spec->policy;
    subject.source = spec->file != NULL ? spec->file : subject.source;
    subject.sm = subject.sm != 0 ? subject.sm : sm;
    const Question question = {&subject,        &planner->contestants.layers[spec->side][spec->engine],
                               problem,         spec->force,
                               planner->device, spec->by_rule};
    Choice choice;
    if (!subject_select(&question, &choice, planner->error)) {
        return false;
    }
    choice.plan.source = spec->file != NULL ? spec->place_of_file
                                            : subject_engine(&subject)->source != NULL && spec->side == SIDE_CMP &&
                                                  !request_shares_source(planner->request);
    *contestant = (Contestant){.sm = choice.sm, .plan = choice.plan};
    if (!choice.runnable) {
        contestant->ruled_out = outcome_of(&choice.reason);
    }
    contestants_name(spec, &planner->request->sides[spec->side].subject, contestant);
    if (!engine_chooses_itself(spec->engine) && choice.rule != NULL && subject.sm == planner->device->limits.sm &&
        !request_compares_profiles(planner->request) && planner->request->subject.profiles.count == 0) {
        warn_of_unmeasured_gpu(planner, question.layers, problem, choice.rule);
    }
    if (engine_chooses_itself(spec->engine) && choice.rule != NULL && question.layers->given_rules > 0 &&
        !layers_rule_is_given(question.layers, choice.rule)) {
        warn_of_missing_rule(contestant, question.layers, choice.rule, planner->warnings);
    }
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

static bool check_count(uint64_t matches, Error *error) {
    return matches <= MOST_MATCHES ||
           FAIL(error, ERROR_INPUT, "the axes multiply to more than %d comparisons; narrow one of them", MOST_MATCHES);
}

static bool plan_match(const Planner *planner, Problem sized, Shape shape, uint32_t sm) {
    const bool given = planner->input != NULL;
    const Problem *const problem = &sized;
    sized.n = shape.n;
    Match match = {.problem = sized,
                   .data_spec = given ? (DataSpec){.values = VALUES_GIVEN, .keys = KEYS_GIVEN}
                                      : data_spec_for_timing(shape.density, planner->request->seed),
                   .sm = sm,
                   .offset = shape.offset,
                   .shape = shape.number,
                   .cache = planner->request->cache,
                   .count = planner->contestants.count};
    const SmLimits limits = limits_to_select_by(sm, planner->device);
    match.selected = select_policy(&planner->common, problem, &limits, FORCE_NOTHING).policy.algorithm;
    const Placement placement = match_placement(&match);
    Error reason;
    bool has_file = false;
    for (uint32_t i = 0; i < match.count; ++i) {
        has_file |= planner->contestants.specs[i].file != NULL;
    }
    const bool fits = segments_lay(&match.problem, &match.data_spec, has_file, &reason) &&
                      request_fits(&match.problem, &placement, planner->device, &reason);
    if (problem->n == 0) {
        return FAIL(planner->error, ERROR_INPUT, "an empty input launches nothing, so there is nothing to time");
    }
    for (uint32_t i = 0; i < match.count; ++i) {
        if (!plan_contestant(planner, i, &match.problem, sm, &match.contestants[i])) {
            return false;
        }
        if (!fits) {
            match.contestants[i].ruled_out = outcome_of(&reason);
        }
    }
    number_namesakes(&match);
    return check_count(planner->matches->count + 1, planner->error) &&
           LIST_ADD(planner->matches, match, planner->error);
}

static bool list_problems(const Planner *planner, List *problems) {
    Axes all = planner->request->axes;
    if (planner->request->classes && (planner->input != NULL || request_names_problems(planner->request))) {
        return FAIL(planner->error, ERROR_INPUT,
                    "--classes chooses the types, operator and form; only --primitive narrows it");
    }
    if (planner->input != NULL) {
        return LIST_ADD(problems, planner->input->problem, planner->error);
    }
    axes_default(&all, FIELD_PRIMITIVE, "all");
    bool ok = true;
    for (uint32_t i = 0; ok && i < all.axis[FIELD_PRIMITIVE].count; ++i) {
        const uint64_t primitive = all.axis[FIELD_PRIMITIVE].values[i];
        Axes axes = all;
        axes_set(&axes, FIELD_PRIMITIVE, primitive);
        axes_set(&axes, FIELD_N, 0);
        axes_default(&axes, FIELD_TYPE, PRIMITIVES[primitive]->timed_types);
        ok = planner->request->classes ? classes_problems((Primitive)primitive, problems, planner->error)
                                       : axes_problems(&axes, problems, planner->error);
    }
    return ok;
}

/* The usual sizes may all miss a stretch in which two profiles differ. Its last size is then added, or its
 * first if it starts beyond the usual ones. */
static void add_changed_sizes(const Planner *planner, const Problem *problem, uint32_t sm, Axis *sizes) {
    const SmLimits limits = limits_to_select_by(sm, planner->device);
    List changes = {0};
    changes_find(&planner->contestants.layers[SIDE_REF][ENGINE_DEFAULT],
                 &planner->contestants.layers[SIDE_CMP][ENGINE_DEFAULT], problem, &limits, FORCE_NOTHING, &changes);
    for (size_t i = 0; i < changes.count && sizes->count < AXIS_MOST_VALUES; ++i) {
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
}

static bool plan_drawn(const Planner *planner, const Problem *problem, uint32_t sm) {
    bool ok = true;
    for (Shape shape = {0}; ok && shape.number < planner->request->shapes;) {
        shape = shapes_next(planner->request, problem, shape);
        ok = plan_match(planner, *problem, shape, sm);
    }
    return ok;
}

static bool plan_problem(const Planner *planner, Problem problem, uint32_t sm) {
    const uint32_t offset = planner->request->offset;
    if (planner->input != NULL) {
        return plan_match(planner, problem, (Shape){problem.n, 0, offset}, sm);
    }
    if (planner->request->shapes > 0) {
        return plan_drawn(planner, &problem, sm);
    }
    Axes axes = planner->request->axes;
    if (problem.n != 0) {
        axes_set(&axes, FIELD_N, problem.n);
    }
    axes_sweep(&axes, FIELD_N);
    const Axis densities = axes_densities(&axes, &problem);
    Axis *const sizes = &axes.axis[FIELD_N];
    if (!axes_given(&planner->request->axes, FIELD_N) && request_compares_profiles(planner->request)) {
        add_changed_sizes(planner, &problem, sm, sizes);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < densities.count * sizes->count; ++i) {
        const Shape shape = {sizes->values[i % sizes->count], densities.values[i / sizes->count], offset};
        ok = plan_match(planner, problem, shape, sm);
    }
    return ok;
}

/* Selecting policies takes most of the time of planning, so a request that is too large is refused before any is. */
static bool check_size_of_request(const Request *request, const List *problems, uint32_t sms, Error *error) {
    Axes axes = request->axes;
    uint64_t matches = 0;
    axes_sweep(&axes, FIELD_N);
    for (size_t i = 0; i < problems->count && matches <= MOST_MATCHES; ++i) {
        const Axis densities = axes_densities(&axes, LIST_AT(problems, const Problem, i));
        matches += (uint64_t)sms * (request->shapes > 0 ? request->shapes : axes.axis[FIELD_N].count * densities.count);
    }
    return check_count(matches, error);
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

bool compare_plan(const Request *request, const DeviceInfo *device, const Input *input, List *matches, Text *warnings,
                  Error *error) {
    const Axis sms = request_sms(request, device->limits.sm);
    Planner planner = {
        .request = request, .device = device, .input = input, .matches = matches, .warnings = warnings, .error = error};
    List problems = {0};
    const List *const targets = request->targets;
    bool ok = contestants_make(&planner.contestants, request, error) &&
              layers_load(&planner.common, &request->subject.profiles, error) &&
              (targets != NULL || list_problems(&planner, &problems)) &&
              check_size_of_request(request, &problems, sms.count, error);
    for (size_t i = 0; ok && targets != NULL && i < targets->count; ++i) {
        ok = plan_problem(&planner, LIST_AT(targets, const Target, i)->problem, LIST_AT(targets, const Target, i)->sm);
    }
    for (size_t i = 0; ok && i < sms.count * problems.count; ++i) {
        ok = plan_problem(&planner, *LIST_AT(&problems, const Problem, i % problems.count),
                          (uint32_t)sms.values[i / problems.count]);
    }
    list_free(&problems);
    contestants_free(&planner.contestants);
    layers_free(&planner.common);
    return ok && check_something_fits(device, matches, error);
}
