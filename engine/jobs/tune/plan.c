/* Turns a request into the studies to run. */
#include "engine/engines/tuner.h"
#include "engine/jobs/tune/tune.h"
#include "tuning/problem/size.h"
#include "tuning/search/classes.h"
#include "util/memory.h"
#include "util/printable.h"

static const Tuner *tuner_of(const Request *request) {
    return subject_engine(&request->subject)->tuner;
}

enum { MOST_STUDIES = 2000 };

static bool list_problems(const Request *request, List *problems, Error *error) {
    Axes axes = request->axes;
    axes_default(&axes, FIELD_PRIMITIVE, "all");
    axes_set(&axes, FIELD_N, 0);
    if (request_names_problems(request)) {
        return axes_problems(&axes, problems, error);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < axes.axis[FIELD_PRIMITIVE].count; ++i) {
        ok = classes_problems((Primitive)axes.axis[FIELD_PRIMITIVE].values[i], problems, error);
    }
    return ok;
}

/* The device memory that a study needs if this is its largest size. */
static uint64_t bytes_needed(const StudySpec *spec, uint64_t n) {
    Problem problem = spec->problem;
    problem.n = n;
    return (spec->density_count + 1) * fixture_bytes_needed(&problem, &(Placement){0});
}

static bool choose_sizes(const Request *request, const DeviceInfo *device, StudySpec *spec, Text *warnings,
                         Error *error) {
    const bool given = axes_given(&request->axes, FIELD_N);
    Axes axes = request->axes;
    axes_default(&axes, FIELD_N, tuner_of(request)->usual_sizes);
    Axis *const sizes = &axes.axis[FIELD_N];
    qsort(sizes->values, sizes->count, sizeof *sizes->values, size_ascending);
    if (sizes->count > STUDY_MOST_SIZES || sizes->values[0] == 0) {
        return FAIL(error, ERROR_INPUT, "--n: tune takes at most %d sizes, of 1 item or more", STUDY_MOST_SIZES);
    }
    for (uint32_t i = 0; i < sizes->count; ++i) {
        const uint64_t needed = bytes_needed(spec, sizes->values[i]);
        const bool fits = needed <= device->memory_bytes / 10 * 8;
        if (!fits && !given && i > 0) {
            text_put_line(warnings, "%s is tuned only up to %s items, since %s do not fit the GPU",
                          problem_text(&spec->problem).text, size_text(sizes->values[i - 1]).text,
                          size_text(sizes->values[i]).text);
            return true;
        }
        if (!fits) {
            return FAIL(error, ERROR_TOO_LARGE, "tuning %s at %s items needs %s of device memory, and the %s has %s",
                        problem_text(&spec->problem).text, size_text(sizes->values[i]).text, bytes_text(needed).text,
                        device->name, bytes_text(device->memory_bytes).text);
        }
        spec->sizes[spec->size_count++] = sizes->values[i];
    }
    return true;
}

/* Another SM's policies can be timed here only if they run as they would there. */
static bool check_sm(const Request *request, const DeviceInfo *device, uint32_t sm, Error *error) {
    const SmLimits limits = sm_limits(sm);
    const uint32_t needed = sm >= SM_FIRST_BULK ? SM_FIRST_BULK : sm >= SM_FIRST_ASYNC ? SM_FIRST_ASYNC : SM_OLDEST;
    if (sm == device->limits.sm) {
        return true;
    }
    if (engine_chooses_itself(request->subject.engine)) {
        return FAIL(error, ERROR_INPUT, "--sm: %s is tuned only for the GPU's own SM, sm_%u",
                    subject_engine(&request->subject)->title, device->limits.sm);
    }
    return (limits.shared_per_block <= device->limits.shared_per_block && device->limits.sm >= needed) ||
           FAIL(error, ERROR_UNAVAILABLE, "--sm: the %s lacks the shared memory or the copies of sm_%u", device->name,
                sm);
}

static bool make_spec(const Request *request, const DeviceInfo *device, const Problem *problem, uint32_t sm,
                      StudySpec *spec, Text *warnings, Error *error) {
    const Axis *const algorithms = &request->axes.axis[FIELD_ALGORITHM];
    const Axis densities = axes_densities(&request->axes, problem);
    if (densities.count > STUDY_MOST_DENSITIES) {
        return FAIL(error, ERROR_INPUT, "%s: tune takes at most %d values", FIELDS[problem_density_field(problem)].flag,
                    STUDY_MOST_DENSITIES);
    }
    *spec = (StudySpec){.problem = *problem,
                        .limits = limits_to_select_by(sm, device),
                        .sm_count = device->sm_count,
                        .is_derived = sm != device->limits.sm,
                        .density_count = densities.count,
                        .searched = {algorithms->count == 0, algorithms->count == 0},
                        .budget_seconds =
                            request->budget_seconds > 0 ? request->budget_seconds : tuner_of(request)->usual_budget,
                        .threshold_percent = request->threshold_percent,
                        .seed = request->seed,
                        .engine = request->subject.engine,
                        .picks_once = tuner_of(request)->space->draw != NULL};
    spec->is_ragged = !spec->picks_once && !axes_given(&request->axes, FIELD_N);
    memcpy(spec->densities, densities.values, densities.count * sizeof *densities.values);
    for (uint32_t i = 0; i < algorithms->count; ++i) {
        spec->searched[algorithms->values[i]] = true;
    }
    return choose_sizes(request, device, spec, warnings, error);
}

/* The data is timed as it is: at its one size, with its own runs. */
static bool narrow_to_input(Request *request, const Input *input, List *problems, Error *error) {
    Problem problem = input->problem;
    problem.n = 0;
    axes_set(&request->axes, FIELD_N, input->problem.n);
    axes_set(&request->axes, FIELD_MAX_RUN, 1);
    axes_set(&request->axes, FIELD_KEEP, 1);
    axes_set(&request->axes, FIELD_SEGMENTS, 1);
    return (input->problem.n > 0 ||
            FAIL(error, ERROR_INPUT, "an empty input launches nothing, so there is nothing to time")) &&
           LIST_ADD(problems, problem, error);
}

/* The user's own profile is among the default layers, so only an engine's own file needs loading. */
static bool load_earlier(const Request *request, const char *profile, EarlierProfiles *earlier, Error *error) {
    const Subject saved = {request->subject.engine, .profiles = {1, {profile}}};
    return subject_load_layers(&request->subject, &earlier->given, error) &&
           (tuner_of(request)->profile_file == NULL || profile_is_blank(profile) ||
            subject_load_layers(&saved, &earlier->saved, error));
}

bool tune_plan(const Request *request, const DeviceInfo *device, const Input *input, const char *profile, List *studies,
               Text *warnings, Error *error) {
    Request narrowed = *request;
    EarlierProfiles earlier = {{{0}}};
    List problems = {0};
    Study *const study = NEW(Study);
    bool ok = load_earlier(request, profile, &earlier, error) &&
              (input != NULL ? narrow_to_input(&narrowed, input, &problems, error)
                             : list_problems(request, &problems, error));
    const Axis sms = request_sms(request, device->limits.sm);
    ok = ok && (sms.count * problems.count <= MOST_STUDIES ||
                FAIL(error, ERROR_INPUT, "the axes multiply to more than %d problems to tune; narrow one of them",
                     MOST_STUDIES));
    for (size_t i = 0; ok && i < sms.count * problems.count; ++i) {
        const uint32_t sm = (uint32_t)sms.values[i / problems.count];
        StudySpec spec;
        ok = check_sm(request, device, sm, error) &&
             make_spec(&narrowed, device, LIST_AT(&problems, const Problem, i % problems.count), sm, &spec, warnings,
                       error);
        spec.has_input = input != NULL;
        if (ok && tuner_of(request)->begin(&request->subject, &earlier, &spec, study, warnings, error)) {
            LIST_PUSH(studies, *study);
        } else if (ok && error->kind == ERROR_UNAVAILABLE && !axes_given(&request->axes, FIELD_PRIMITIVE)) {
            text_put_line(warnings, "left out: %s", error->message);
            ok = studies->count > 0 || i + 1 < problems.count; /* others run, or may yet */
        } else {
            ok = false;
        }
    }
    free(study);
    list_free(&problems);
    layers_free(&earlier.given);
    layers_free(&earlier.saved);
    return ok;
}
