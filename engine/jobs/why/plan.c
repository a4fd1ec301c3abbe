/* Turns a request into the tasks of `why`: the matches of a comparison, with one problem unless more are named. */
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/why/why.h"

enum { MOST_TASKS = 500, USUAL_SIZE = 1 << 28, LEAST_USUAL_SIZE = 1 << 10 };

/* The usual size, halved until the widest problem fits. */
static uint64_t usual_size(const Axes *axes, const DeviceInfo *device) {
    const Placement placement = {.copy_room = true};
    List problems = {0};
    uint64_t n = USUAL_SIZE;
    Error ignored;
    (void)axes_problems(axes, &problems, &ignored);
    for (size_t i = 0; i < problems.count; ++i) {
        Problem *const problem = LIST_AT(&problems, Problem, i);
        for (problem->n = n; n > LEAST_USUAL_SIZE && !request_fits(problem, &placement, device, &ignored);) {
            problem->n = n /= 2;
        }
    }
    list_free(&problems);
    return n;
}

static Request narrowed(const Request *request, const DeviceInfo *device) {
    Request one = *request;
    Axes *const axes = &one.axes;
    axes_default(axes, FIELD_PRIMITIVE, "scan");
    axes_default(axes, FIELD_TYPE, "i32");
    if (!axes_given(axes, FIELD_N)) {
        axes_set(axes, FIELD_N, usual_size(axes, device));
    }
    return one;
}

/* Keeps each problem's middle density only, unless densities were given. */
static void keep_middle_densities(const Axes *axes, List *matches) {
    size_t kept = 0;
    for (size_t i = 0; i < matches->count; ++i) {
        const Match match = *LIST_AT(matches, const Match, i);
        const FieldId field = data_spec_density_field(&match.problem, &match.data_spec);
        if (field == FIELD_COUNT || axes_given(axes, field) ||
            match.data_spec.density == axes_middle_density(&match.problem)) {
            *LIST_AT(matches, Match, kept++) = match;
        }
    }
    matches->count = kept;
}

static bool same_contestant(const Contestant *a, const Contestant *b) {
    const Primitive primitive = a->plan.problem.primitive;
    return strcmp(a->name, b->name) == 0 && a->plan.engine == b->plan.engine && a->plan.source == b->plan.source &&
           strcmp(a->plan.extra.text, b->plan.extra.text) == 0 &&
           strcmp(policy_text(&a->plan.policy, primitive).text, policy_text(&b->plan.policy, primitive).text) == 0;
}

/* Nothing is set against the reference here, so one that is on both sides runs once. Rows are told apart by name. */
static void settle_reference(Match *match) {
    Contestant *const first = match->contestants;
    if (match->count == 2 && same_contestant(first, first + 1)) {
        match->count = 1;
    }
    for (uint32_t i = 1; i < match->count; ++i) {
        if (strcmp(first->name, first[i].name) == 0) {
            APPEND(first->name, " (ref)");
        }
    }
}

static bool check_trace(const List *matches, Error *error) {
    const Match *const match = matches->items;
    bool any = false;
    for (uint32_t i = 0; i < match->count; ++i) {
        any |= ENGINES[match->contestants[i].plan.engine]->traces;
    }
    return (matches->count == 1 ||
            FAIL(error, ERROR_INPUT, "--trace takes one problem at one size, and these flags name %zu",
                 matches->count)) &&
           (any ||
            FAIL(error, ERROR_INPUT, "--trace needs a contestant of scanscope's: CUB's kernels cannot be traced"));
}

bool why_plan(const Request *request, const DeviceInfo *device, const Input *input, List *tasks, Text *warnings,
              Error *error) {
    const Request one = input != NULL ? *request : narrowed(request, device);
    List matches = {0};
    bool ok = compare_plan(&one, device, input, &matches, warnings, error);
    keep_middle_densities(&request->axes, &matches);
    ok = ok &&
         (matches.count <= MOST_TASKS ||
          FAIL(error, ERROR_INPUT, "these flags name %zu problems, and why takes at most %d", matches.count,
               MOST_TASKS)) &&
         (request->trace == NULL || check_trace(&matches, error));
    for (size_t i = 0; ok && i < matches.count; ++i) {
        WhyTask why_task = {*LIST_AT(&matches, const Match, i), request->trace != NULL};
        settle_reference(&why_task.match);
        ok = LIST_ADD(tasks, why_task, error);
    }
    list_free(&matches);
    return ok;
}
