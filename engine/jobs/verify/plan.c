/* Turns a request into the cases to check. */
#include "engine/engines/kernel_file.h"
#include "engine/engines/tuner.h"
#include "engine/jobs/verify/verify.h"
#include "util/hash.h"
#include "util/memory.h"
#include "util/printable.h"

enum { MOST_CASES = 500000 };

typedef struct {
    const Request *request;
    Layers layers;
    Layers generic; /* for the kernel that shares a workspace: the same one wherever a case is replayed */
    uint32_t sm;
    DeviceInfo device;
    bool for_formats, for_watching;
    bool *used;  /* for each rule of the layers */
    List *swept; /* a hash of each kernel that has had the full level */
    List *cases;
    Text *warnings;
    Error *error;
} Planner;

/* Its states differ from the plan's own in width and meaning. */
static bool plan_other(const Planner *planner, const Plan *plan, Plan *other) {
    static const Settings settings = {[FIELD_TYPE] = "i64", [FIELD_N] = "30011"};
    const Problem problem =
        settings_problem(plan->problem.primitive == PRIMITIVE_SCAN ? PRIMITIVE_RLE : PRIMITIVE_SCAN, settings);
    const Question question = {&(Subject){.sm = planner->device.limits.sm}, &planner->generic, &problem, FORCE_LOOKBACK,
                               &planner->device};
    Choice choice;
    const bool ok = subject_select(&question, &choice, planner->error);
    *other = choice.plan;
    return ok && (choice.runnable || FAIL(planner->error, choice.reason.kind, "%s", choice.reason.message));
}

/* Problems share a kernel where only a sign differs, or where items are only moved. Policies do where only the length
 * of a wait differs. */
static bool is_swept(const Planner *planner, const Plan *plan) {
    KernelSpec spec = kernel_spec(plan);
    const uint64_t hash = hash_bytes(planner->sm, text_string(&spec.defines), spec.defines.length);
    bool found = false;
    kernel_spec_free(&spec);
    for (size_t i = 0; i < planner->swept->count; ++i) {
        found |= *LIST_AT(planner->swept, const uint64_t, i) == hash;
    }
    (void)(found || LIST_ADD(planner->swept, hash, planner->error)); /* at worst it is swept twice */
    return found;
}

/* The full level's sweeps and repeats test how tiles move, which no operator changes. So they are left to the sums and
 * rle, and to each other problem's policy for the largest sizes; and a kernel gets them once. */
static Level level_for(const Planner *planner, const Choice *choice, bool largest) {
    const Request *const request = planner->request;
    const Problem *const problem = &choice->plan.problem;
    if (request->level == LEVEL_QUICK || planner->for_formats || !(largest || problem->op == FIELDS[FIELD_OP].usual)) {
        return LEVEL_QUICK;
    }
    const bool may_repeat = choice->runnable && !ENGINES[request->subject.engine]->launches_itself &&
                            !problem->deterministic && !axes_given(&request->axes, FIELD_N);
    return may_repeat && is_swept(planner, &choice->plan) ? LEVEL_QUICK : LEVEL_FULL;
}

static bool check_count(uint64_t checks, Error *error) {
    return checks <= MOST_CASES ||
           FAIL(error, ERROR_INPUT, "the axes multiply to more than %d checks; narrow one of them", MOST_CASES);
}

/* A call form is a kernel of its own, and a kernel's cases are shown together. Their order is kept otherwise. */
static void gather_forms(List *cases, size_t first) {
    for (size_t end = first + 1; end < cases->count; ++end) {
        for (Case *item = LIST_AT(cases, Case, end);
             item > LIST_AT(cases, Case, first) && item[-1].plan.form > item->plan.form; --item) {
            const Case later = item[-1];
            item[-1] = *item;
            *item = later;
        }
    }
}

static bool plan_kernel(const Planner *planner, const Choice *choice, bool largest, bool with_huge) {
    const Request *const request = planner->request;
    const Problem *const problem = &choice->plan.problem;
    const Axis densities = axes_densities(&request->axes, problem);
    Catalogue catalogue = {.base = {.plan = choice->plan, .sm = planner->sm, .name = "all"},
                           .device = &planner->device,
                           .level = level_for(planner, choice, largest),
                           .for_largest = largest,
                           .for_format = planner->for_formats,
                           .only_watched = planner->for_watching,
                           .with_huge = with_huge && largest,
                           .form_is_given =
                               axes_give_role(&request->axes, FIELD_ROLE_FORM) || plan_is_of_file(&choice->plan),
                           .with_surroundings = true,
                           .seed = request->seed,
                           .densities = &densities,
                           .only = request->only_case,
                           .cases = planner->cases};
    const bool sized = axes_given(&request->axes, FIELD_N);
    Error reason;
    if (!choice->runnable && planner->for_watching) {
        return true; /* the primitive's other problems say why */
    }
    if (!choice->runnable) {
        FORMAT(catalogue.base.skip, "%s", choice->reason.message);
        catalogue.base.plan.problem.n = sized ? problem->n : 0;
        return LIST_ADD(planner->cases, catalogue.base, planner->error);
    }
    const size_t first = planner->cases->count;
    if (!plan_other(planner, &catalogue.base.plan, &catalogue.base.other) ||
        !(sized ? catalogue_add_sized : catalogue_add_all)(&catalogue, planner->error)) {
        return false;
    }
    gather_forms(planner->cases, first);
    for (size_t i = first; i < planner->cases->count; ++i) {
        Case *const item = LIST_AT(planner->cases, Case, i);
        if (!request_fits(&item->plan.problem, &item->placement, &planner->device, &reason)) {
            FORMAT(item->skip, "%s", reason.message);
        } else if (request->lacks_cc && (item->plan.problem.has_where || item->plan.problem.has_op_file ||
                                         item->plan.form == CALL_WATCHED_OPERATOR)) {
            FORMAT(item->skip, "a predicate or an operator in C needs cc, which this machine lacks");
        }
    }
    return check_count(planner->cases->count, planner->error);
}

/* An engine that chooses for itself may have a second algorithm, which it would select on another GPU or with another
 * compiler. That one is forced; if it cannot be here, one row says why. */
static bool plan_other_algorithm(const Planner *planner, Question question, Algorithm selected) {
    const Engine *const engine = subject_engine(question.subject);
    Choice choice;
    question.force = selected == ALGORITHM_LOOKBACK ? FORCE_LOOKAHEAD : FORCE_LOOKBACK;
    if (!subject_select(&question, &choice, planner->error)) {
        return false;
    }
    if (!choice.runnable) {
        return true;
    }
    const FullPolicy policy = full_policy(engine->own_knobs, choice.plan.policy, choice.plan.extra.text);
    choice.runnable =
        engine->tuner->can_launch(question.subject, question.problem, &planner->device.limits, &policy, &choice.reason);
    return plan_kernel(planner, &choice, true, false);
}

/* A file has one kernel for each problem, whose tile was observed. */
static bool plan_file(const Planner *planner, const Question *question, bool with_huge) {
    const List *const all = planner->request->observed;
    const Observed *observed = all->items;
    Choice choice;
    for (size_t i = 1; i < all->count && !problem_same_kind(&observed->problem, question->problem); ++i) {
        ++observed;
    }
    if (!subject_select(question, &choice, planner->error)) {
        return false;
    }
    if (strcmp(observed->file.text, choice.plan.stated.label.text) != 0) {
        return FAIL(planner->error, ERROR_INPUT, KERNEL_FILE_CHANGED, question->subject->source);
    }
    if (!plan_take_observed(&choice.plan, observed) && planner->warnings->length == 0) {
        text_put_line(planner->warnings,
                      "the launches of %s show no tile, so the edge cases are those of %u items; state --tile on its "
                      "scanscope: line",
                      path_name(question->subject->source), choice.plan.geometry.tile_items);
    }
    return plan_kernel(planner, &choice, true, with_huge);
}

/* Each policy that some size selects; or, where sizes are given, the one for the problem's own. */
static bool plan_problem(const Planner *planner, Problem problem, Force force, bool with_huge) {
    const Request *const request = planner->request;
    Subject subject = request->subject;
    subject.sm = planner->sm;
    const Question question = {&subject, &planner->layers, &problem,
                               force,    &planner->device, subject.profiles.count > 0};
    if (request->observed != NULL) {
        return plan_file(planner, &question, with_huge);
    }
    const bool thorough = request->level == LEVEL_FULL || request->only_case != NULL;
    List sizes = {0};
    List plans = {0};
    Error *const error = planner->error;
    bool ok = axes_given(&request->axes, FIELD_N)
                  ? LIST_ADD(&sizes, problem.n, error)
                  : ENGINES[request->subject.engine]->size_breaks(&question, thorough, &sizes, error);
    for (size_t i = sizes.count; ok && i-- > 0;) { /* from the largest, whose policy gets the huge cases */
        Choice choice;
        problem.n = *LIST_AT(&sizes, const uint64_t, i);
        ok = subject_select(&question, &choice, error);
        if (ok && choice.rule != NULL) {
            planner->used[choice.rule - layers_rule(&planner->layers, 0)] = true;
        }
        bool fresh = ok;
        for (size_t j = 0; fresh && j < plans.count; ++j) {
            const Plan *const other = LIST_AT(&plans, const Plan, j);
            fresh = !policy_same(&choice.plan.policy, &other->policy, problem.primitive) ||
                    choice.plan.wide_offsets != other->wide_offsets;
        }
        if (fresh) {
            ok = plan_kernel(planner, &choice, plans.count == 0, with_huge) && LIST_ADD(&plans, choice.plan, error);
        }
    }
    const Plan *const smallest = ok && plans.count > 0 ? LIST_AT(&plans, const Plan, plans.count - 1) : NULL;
    if (smallest != NULL && smallest->own_choice && subject.opened != NULL && request->targets == NULL) {
        ok = plan_other_algorithm(planner, question, smallest->policy.algorithm);
    }
    list_free(&sizes);
    list_free(&plans);
    return ok;
}

static bool is_usual(Problem problem) {
    const Problem usual = problem_usual();
    problem.deterministic = false;
    return problem_same_kind(&problem, &usual);
}

/* Huge cases go to each primitive's first problem, to the i32 sum for offsets past 4 GiB, and to all of a file's. */
static bool plan_sm(const Planner *planner, const List *problems, const Axis *forces) {
    bool seen[PRIMITIVE_COUNT] = {false};
    bool ok = true;
    for (size_t i = 0; ok && i < problems->count; ++i) {
        const Problem *const problem = LIST_AT(problems, const Problem, i);
        const bool with_huge = !seen[problem->primitive] || is_usual(*problem) || planner->request->observed != NULL;
        seen[problem->primitive] = true;
        for (uint32_t j = 0; ok && j < forces->count; ++j) {
            ok = plan_problem(planner, *problem, (Force)forces->values[j], with_huge);
        }
    }
    return ok;
}

/* Like primitives share their formats' code. To keep a GPU's spot check short, only the first of them gets it there. */
static bool repeats_formats(const Planner *planner, Primitive primitive) {
    bool repeats = false;
    for (Primitive earlier = 0; earlier < primitive; ++earlier) {
        repeats |=
            request_covers(planner->request, earlier) && PRIMITIVES[earlier]->formats == PRIMITIVES[primitive]->formats;
    }
    return repeats && planner->for_formats && planner->request->level == LEVEL_QUICK &&
           !planner->device.choice.emulated;
}

/* Unless the request names problems, these go first: they are quick and reach far, so --fail-fast ends soon. */
static bool plan_varieties(const Planner *planner) {
    const Request *const request = planner->request;
    const Axis *const algorithms = &request->axes.axis[FIELD_ALGORITHM];
    const bool wanted = !ENGINES[request->subject.engine]->launches_itself && !request_names_problems(request) &&
                        request->subject.policy == NULL && !axes_given(&request->axes, FIELD_N);
    bool ok = true;
    for (Primitive primitive = 0; wanted && primitive < PRIMITIVE_COUNT; ++primitive) {
        const PrimitiveInfo *const row = PRIMITIVES[primitive];
        const bool is_due = request_covers(request, primitive) && !repeats_formats(planner, primitive);
        for (const Variety *variety = planner->for_formats ? row->formats : row->varieties;
             ok && is_due && variety->policy != NULL; ++variety) {
            const Problem problem = settings_problem(primitive, variety->settings);
            const Question question = {&(Subject){.policy = variety->policy, .sm = planner->sm}, NULL, &problem,
                                       FORCE_NOTHING, &planner->device};
            Choice choice;
            ok = subject_select(&question, &choice, planner->error) &&
                 ((algorithms->count > 0 && !axis_has(algorithms, choice.plan.policy.algorithm)) ||
                  plan_kernel(planner, &choice, false, false));
        }
    }
    return ok;
}

static bool check_something_fits(const Request *request, const DeviceInfo *device, const List *cases, Error *error) {
    const bool named = request->only_case == NULL || catalogue_has_name(request->only_case);
    if (cases->count == 0 || !named) {
        return FAIL(error, ERROR_INPUT,
                    "no case named '%s' applies to these problems; the case column of a run lists the names",
                    request->only_case);
    }
    bool fits = false;
    for (size_t i = cases->count; !fits && i-- > 0;) {
        const Case *const item = LIST_AT(cases, const Case, i);
        fits = request_fits(&item->plan.problem, &item->placement, device, error);
    }
    return fits;
}

static void warn_of_unused_rules(const Planner *planner, Text *warnings) {
    const Rule *first = NULL;
    size_t unused = 0;
    for (size_t i = 0; i < planner->layers.given_rules; ++i) {
        first = first == NULL && !planner->used[i] ? layers_rule(&planner->layers, i) : first;
        unused += !planner->used[i];
    }
    if (first != NULL && planner->request->subject.policy == NULL && planner->request->targets == NULL) {
        text_put_line(warnings,
                      "%zu of the %zu rules of --profile are not checked, first %s; name their SMs, types, operators "
                      "or --deterministic",
                      unused, planner->layers.given_rules, rule_place(first).text);
    }
}

static bool plan_targets(Planner *planner, const DeviceInfo *device, const Axis *forces) {
    const List *const targets = planner->request->targets;
    bool ok = true;
    for (size_t i = 0; ok && i < targets->count * forces->count; ++i) {
        const Target *const target = LIST_AT(targets, const Target, i / forces->count);
        planner->device = request_device_for(device, target->sm);
        planner->sm = target->sm;
        ok = plan_problem(planner, target->problem, (Force)forces->values[i % forces->count], false);
    }
    return ok;
}

/* Selecting policies takes most of the time of planning, so a request that is far too large is refused before any is.
 * One kernel's cases stand for those of every problem of its primitive. */
static bool check_size_of_request(const Planner *planner, const List *problems, uint64_t kernels_of_each) {
    const Request *const request = planner->request;
    size_t of_one[PRIMITIVE_COUNT] = {0};
    bool known[PRIMITIVE_COUNT] = {false};
    uint64_t checks = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < problems->count; ++i) {
        const Problem *const problem = LIST_AT(problems, const Problem, i);
        if (!known[problem->primitive]) {
            const Question question = {&(Subject){.sm = planner->sm}, &planner->generic, problem, FORCE_LOOKBACK,
                                       &planner->device};
            Choice choice;
            List cases = {0};
            ok = subject_select(&question, &choice, planner->error);
            choice.plan.engine = request->subject.engine;
            const Axis densities = axes_densities(&request->axes, problem);
            const bool sized = axes_given(&request->axes, FIELD_N);
            const Catalogue catalogue = {.base.plan = choice.plan,
                                         .device = &planner->device,
                                         .level = sized ? request->level : LEVEL_QUICK,
                                         .densities = &densities,
                                         .only = request->only_case,
                                         .cases = &cases};
            ok = ok &&
                 (!choice.runnable || (sized ? catalogue_add_sized : catalogue_add_all)(&catalogue, planner->error));
            of_one[problem->primitive] = cases.count;
            known[problem->primitive] = true;
            list_free(&cases);
        }
        checks += of_one[problem->primitive] * kernels_of_each;
    }
    return ok && check_count(checks, planner->error);
}

static bool plan_request(const Request *request, const DeviceInfo *device, List *cases, Text *warnings, Error *error) {
    const Axis sms = request_sms(request, device->limits.sm);
    const Axis both = {2, {FORCE_LOOKBACK, FORCE_LOOKAHEAD}};
    const Axis selected = {1, {FORCE_NOTHING}};
    const bool as_selected =
        engine_chooses_itself(request->subject.engine) || request->targets != NULL || request->observed != NULL;
    const LayerNames generic = {1, {"generic"}};
    List swept = {0};
    Planner planner = {.request = request,
                       .sm = device->limits.sm,
                       .device = *device,
                       .swept = &swept,
                       .cases = cases,
                       .warnings = warnings,
                       .error = error};
    Axis forces;
    List problems = {0};
    List watched = {0};
    bool ok =
        request_check_engine(request, device, error) &&
        request_forces(request, as_selected ? &selected : &both, &forces, error) &&
        subject_load_layers(&request->subject, &planner.layers, error) &&
        layers_load(&planner.generic, &generic, error) && presets_problems(request, &problems, &watched, error) &&
        (request->targets != NULL || check_size_of_request(&planner, &problems, (uint64_t)sms.count * forces.count));
    planner.used = NEW_ARRAY(bool, planner.layers.rules.count);
    ok = ok && (request->targets == NULL || plan_targets(&planner, device, &forces));
    for (uint32_t i = 0; ok && request->targets == NULL && i < sms.count; ++i) {
        planner.device = request_device_for(device, (uint32_t)sms.values[i]);
        planner.sm = (uint32_t)sms.values[i];
        Planner of_formats = planner;
        of_formats.for_formats = true;
        Planner of_watching = planner;
        of_watching.for_watching = true;
        ok = plan_varieties(&planner) && plan_varieties(&of_formats) && plan_sm(&planner, &problems, &forces) &&
             plan_sm(&of_watching, &watched, &forces);
    }
    if (ok) {
        warn_of_unused_rules(&planner, warnings);
    }
    free(planner.used);
    list_free(&swept);
    list_free(&problems);
    list_free(&watched);
    layers_free(&planner.layers);
    layers_free(&planner.generic);
    return ok;
}

/* A race keeps the GPU busy and leaves the cores idle, so the kernels that have one run while the others compile. */
static void put_raced_kernels_first(List *cases) {
    const Case *const all = cases->items;
    List sorted = {0};
    for (uint32_t pass = 0; pass < 2; ++pass) {
        for (size_t first = 0, end = 0; first < cases->count; first = end) {
            bool is_raced = false;
            for (; end < cases->count && (end == first || case_same_kernel(&all[first], &all[end])); ++end) {
                is_raced |= all[end].surroundings == AMID_RACE;
            }
            for (size_t i = first; i < end && is_raced == (pass == 0); ++i) {
                LIST_PUSH(&sorted, all[i]);
            }
        }
    }
    list_free(cases);
    *cases = sorted;
}

bool verify_plan(const Request *request, const DeviceInfo *device, List *cases, Text *warnings, Error *error) {
    const Request first = request->first != NULL ? request_for_first(request) : *request;
    Text repeated = {0};
    const bool ok = (request->first == NULL || plan_request(&first, device, cases, &repeated, error)) &&
                    plan_request(request, device, cases, warnings, error);
    text_free(&repeated);
    if (ok && request->level == LEVEL_QUICK && request->first == NULL &&
        !subject_engine(&request->subject)->launches_itself) {
        put_raced_kernels_first(cases);
    }
    return ok && check_something_fits(request, device, cases, error);
}
