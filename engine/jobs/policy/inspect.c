#include "engine/jobs/policy/inspect.h"

#include "tuning/profile/models.h"
#include "util/memory.h"

size_t inspection_on_first_sm(const Inspection *inspection, size_t index) {
    return index - index / inspection->size_count % inspection->sm_count * inspection->size_count;
}

static bool answer_problem(Inspection *inspection, const Request *request, const Axes *axes, Answer answer,
                           const DeviceInfo *device, Error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < inspection->sm_count * inspection->size_count; ++i) {
        answer.limits = limits_to_select_by((uint32_t)axes->axis[FIELD_SM].values[i / inspection->size_count], device);
        answer.limits.model = request->model != NULL ? inspection->model : answer.limits.model;
        answer.problem.n = axes->axis[FIELD_N].values[i % inspection->size_count];
        ok = subject_engine(&request->subject)
                 ->inspector->answer(&request->subject, &inspection->layers, &answer, error);
        LIST_PUSH(&inspection->answers, answer);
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
    *inspection = (Inspection){request, .sm_count = axes.axis[FIELD_SM].count, .size_count = axes.axis[FIELD_N].count};
    Axis forces;
    List problems = {0};
    bool ok = (!request->differences || inspection->sm_count > 1 ||
               FAIL(error, ERROR_INPUT, "--differences needs two SMs or more, as in --sm 100,107")) &&
              request_forces(request, &unforced, &forces, error) &&
              subject_load_layers(&request->subject, &inspection->layers, error) &&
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
