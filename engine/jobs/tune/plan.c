#include "engine/jobs/tune/plan.h"

#include "engine/jobs/tune/gpu_bench.h"
#include "tuning/problem/size.h"
#include "tuning/search/classes.h"

#include <stdlib.h>

#define USUAL_BUDGET_SECONDS 10.0
#define USUAL_SIZES "2^14:2^28:2"

enum { MOST_STUDIES = 2000 };

static bool list_problems(const Request *request, List *problems, Error *error) {
    Axes axes = request->axes;
    axes_default(&axes, FIELD_PRIMITIVE, "all");
    axes_set(&axes, FIELD_N, 0);
    if (request_names_problems(request)) {
        return axes_problems(&axes, problems, error) &&
               (problems->count <= MOST_STUDIES ||
                FAIL(error, ERROR_INPUT, "the axes multiply to more than %d problems to tune; narrow one of them",
                     MOST_STUDIES));
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < axes.axis[FIELD_PRIMITIVE].count; ++i) {
        ok = classes_problems((Primitive)axes.axis[FIELD_PRIMITIVE].values[i], problems, error);
    }
    return ok;
}

static bool choose_sizes(const Request *request, const DeviceInfo *device, StudySpec *spec, Error *error) {
    const bool given = axes_given(&request->axes, FIELD_N);
    Axes axes = request->axes;
    axes_default(&axes, FIELD_N, USUAL_SIZES);
    Axis *const sizes = &axes.axis[FIELD_N];
    qsort(sizes->values, sizes->count, sizeof *sizes->values, size_ascending);
    if (sizes->count > STUDY_MOST_SIZES || sizes->values[0] == 0) {
        return FAIL(error, ERROR_INPUT, "--n: tune takes at most %d sizes, of 1 item or more", STUDY_MOST_SIZES);
    }
    for (uint32_t i = 0; i < sizes->count; ++i) {
        const uint64_t needed = gpu_bench_bytes(spec, sizes->values[i]);
        if (needed > device->memory_bytes / 10 * 8) {
            return (!given && i > 0) ||
                   FAIL(error, ERROR_TOO_LARGE, "tuning %s at %s items needs %s of device memory, and the %s has %s",
                        problem_text(&spec->problem).text, size_text(sizes->values[i]).text, bytes_text(needed).text,
                        device->name, bytes_text(device->memory_bytes).text);
        }
        spec->sizes[spec->size_count++] = sizes->values[i];
    }
    return true;
}

static bool make_spec(const Request *request, const DeviceInfo *device, const Problem *problem, StudySpec *spec,
                      Error *error) {
    const Axis *const algorithms = &request->axes.axis[FIELD_ALGORITHM];
    const Axis max_runs = axes_max_runs(&request->axes, problem->primitive);
    if (max_runs.count > STUDY_MOST_RUN_LENGTHS) {
        return FAIL(error, ERROR_INPUT, "--max-run: tune takes at most %d values", STUDY_MOST_RUN_LENGTHS);
    }
    *spec = (StudySpec){.problem = *problem,
                        .limits = device->limits,
                        .run_length_count = max_runs.count,
                        .searched = {algorithms->count == 0, algorithms->count == 0},
                        .budget_seconds = request->budget_seconds > 0 ? request->budget_seconds : USUAL_BUDGET_SECONDS,
                        .threshold_percent = request->threshold_percent,
                        .seed = request->seed};
    memcpy(spec->max_runs, max_runs.values, max_runs.count * sizeof *max_runs.values);
    for (uint32_t i = 0; i < algorithms->count; ++i) {
        spec->searched[algorithms->values[i]] = true;
    }
    return choose_sizes(request, device, spec, error);
}

bool tune_plan(const Request *request, const DeviceInfo *device, List *studies, Error *error) {
    Layers layers = {0};
    List problems = {0};
    Study *const study = malloc(sizeof *study);
    bool ok = (study != NULL || FAIL_NO_MEMORY(error)) && layers_load(&layers, &request->profiles, error) &&
              list_problems(request, &problems, error);
    for (size_t i = 0; ok && i < problems.count; ++i) {
        StudySpec spec;
        ok = make_spec(request, device, LIST_AT(&problems, const Problem, i), &spec, error);
        if (ok) {
            study_begin(study, &spec, &layers);
            ok = LIST_ADD(studies, *study, error);
        }
    }
    free(study);
    list_free(&problems);
    layers_free(&layers);
    return ok;
}
