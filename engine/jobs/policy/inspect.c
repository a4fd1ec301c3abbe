#include "engine/jobs/policy/inspect.h"

#include "engine/engines/engine.h"
#include "tuning/policy/members.h"
#include "tuning/policy/parse.h"
#include "tuning/policy/variant.h"
#include "tuning/profile/models.h"

size_t inspection_on_first_sm(const Inspection *inspection, size_t index) {
    return index - index / inspection->size_count % inspection->sm_count * inspection->size_count;
}

static bool same_answer(const Answer *a, const Answer *b) {
    if (a->cub != NULL) {
        return !members_differ(a->cub->printed, b->cub->printed, NULL);
    }
    return a->selection.runnable == b->selection.runnable &&
           policy_same(&a->selection.policy, &b->selection.policy, a->problem.primitive);
}

bool inspection_differs(const Inspection *inspection, size_t index) {
    const size_t first = inspection_on_first_sm(inspection, index);
    bool differs = false;
    for (size_t sm = 1; sm < inspection->sm_count; ++sm) {
        differs |= !same_answer(inspection_answer(inspection, first),
                                inspection_answer(inspection, first + sm * inspection->size_count));
    }
    return differs;
}

static bool answer_problem(Inspection *inspection, const Request *request, const Axes *axes, Answer answer,
                           const DeviceInfo *device, Error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < inspection->sm_count * inspection->size_count; ++i) {
        answer.limits = limits_to_select_by((uint32_t)axes->axis[FIELD_SM].values[i / inspection->size_count], device);
        answer.limits.model = request->model != NULL ? inspection->model : answer.limits.model;
        answer.problem.n = axes->axis[FIELD_N].values[i % inspection->size_count];
        answer.cub = inspection->tree != NULL ? tree_answer(inspection->tree, inspection->nvcc, &answer.problem,
                                                            CALLED_PLAINLY, answer.limits.sm)
                                              : NULL;
        const Problem named = request->names_are_cubs && request->policy != NULL && variant_is_name(request->policy)
                                  ? variant_problem_in_cub(&answer.problem)
                                  : answer.problem;
        ok = (answer.cub != NULL || select_by_text_or_rule(request->policy, &inspection->layers, &named, &answer.limits,
                                                           answer.force, &answer.selection, error)) &&
             LIST_ADD(&inspection->answers, answer, error);
    }
    return ok;
}

bool inspect(Inspection *inspection, const Request *request, const DeviceInfo *device, Error *error) {
    const Axis unforced = {1, {FORCE_NOTHING}};
    Axes axes = request->axes;
    axes.axis[FIELD_SM] = request_sms(request, device != NULL ? device->limits.sm : SM_DEFAULT);
    axes_default(&axes, FIELD_PRIMITIVE, "all");
    axes_default(&axes, FIELD_TYPE, "all");
    axes_sweep(&axes, FIELD_N);
    *inspection = (Inspection){.tree = request->tree,
                               .nvcc = request->newest_nvcc ? NVCC_NEWEST : NVCC_IN_USE,
                               .sm_count = axes.axis[FIELD_SM].count,
                               .size_count = axes.axis[FIELD_N].count};
    inspection->given_extra = policy_extra(request->policy != NULL ? request->policy : "");
    inspection->only_given = request->names_are_cubs && request->policy == NULL;
    Axis forces;
    List problems = {0};
    bool ok = (!request->differences || inspection->sm_count > 1 ||
               FAIL(error, ERROR_INPUT, "--differences needs two SMs or more, as in --sm 100,107")) &&
              request_forces(request, &unforced, &forces, error) &&
              (request->tree != NULL || engine_load_layers(request->names_are_cubs ? ENGINE_CUB : ENGINE_SCANSCOPE,
                                                           &request->profiles, &inspection->layers, error)) &&
              (request->model == NULL || model_parse(&inspection->layers, request->model, &inspection->model, error) ||
               FAIL_IN(error, "--model")) &&
              axes_problems(&axes, &problems, error);
    for (size_t i = 0; ok && i < problems.count; i += inspection->size_count) {
        for (uint32_t j = 0; ok && j < forces.count; ++j) {
            const Answer answer = {.problem = *LIST_AT(&problems, const Problem, i), .force = (Force)forces.values[j]};
            ok = answer_problem(inspection, request, &axes, answer, device, error);
        }
    }
    list_free(&problems);
    return ok;
}

void inspection_free(Inspection *inspection) {
    layers_free(&inspection->layers);
    list_free(&inspection->answers);
}
