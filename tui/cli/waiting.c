/* Waits for long work in a headless command, with progress, until it ends or is interrupted. */
#include "tui/cli/commands.h"
#include "util/clock.h"
#include "util/pool.h"

#define QUICK_SECONDS 2.0

bool wait_for_sources(SourceJob *jobs, size_t count, const char *doing, Error *error) {
    const volatile sig_atomic_t *const interrupted = console_catch_interrupts();
    bool announced = false;
    for (SourceJob *job = jobs; job < jobs + count; ++job) {
        while (job->state == SOURCE_RUNNING && !*interrupted) {
            const double seconds = clock_seconds() - jobs[0].started;
            if (seconds > QUICK_SECONDS && !announced) {
                console_say("%s; the result is cached until a header changes", doing);
                announced = true;
            }
            if (announced) {
                console_progress(short_printf("nvcc has run for %.0f s", seconds).text);
            }
            source_job_pump(job, 200);
        }
        console_progress(NULL);
        if (job->state == SOURCE_FAILED || *interrupted) {
            *error = *interrupted ? (Error){ERROR_NONE, "interrupted"} : job->error;
            return false;
        }
    }
    return true;
}

bool wait_for_opening(const Options *options, Request *request, SourceJob jobs[SIDE_COUNT], Error *error) {
    const size_t count = !options_need_sources(options) ? 0 : request_shares_source(request) ? 1 : SIDE_COUNT;
    for (size_t side = 0; side < count; ++side) {
        const Subject subject = request_source(request, (Side)side);
        if (request_has_primitives(request)) {
            source_job_open(&jobs[side], &subject, request->kernels, &request->axes);
        } else {
            source_job_open_for(&jobs[side], &subject, &request->axes, 0);
        }
    }
    const bool ok =
        count == 0 || wait_for_sources(jobs, count, "compiling CCCL's selectors, which takes up to a minute", error);
    request_take_opened(request, jobs[SIDE_REF].opened, jobs[count == SIDE_COUNT].opened);
    return ok;
}

bool wait_for_survey(Survey *survey, const char *folder, Error *error) {
    const Side first = survey->opened[SIDE_REF] != NULL ? SIDE_REF : SIDE_CMP;
    SourceJob jobs[SIDE_COUNT] = {{0}};
    size_t compiles = 0;
    if (survey->specimens.count == 0) {
        return true;
    }
    for (Side side = first; side < SIDE_COUNT; ++side) {
        const Subject subject = subject_of(survey->opened[side]);
        source_job_survey(&jobs[side], &subject, &survey->specimens, survey->file, &survey->sms,
                          MAX(pool_threads() / (SIDE_COUNT - first), 1), folder);
    }
    for (size_t i = 0; i < survey->specimens.count; ++i) {
        compiles += MAX(axis_of_bits(survey_specimen(survey, i)->sms).count, 1);
    }
    char doing[128];
    FORMAT(doing, "compiling %zu call%s%s, for a few seconds of one core each", compiles, compiles == 1 ? "" : "s",
           first == SIDE_REF ? " in both trees" : "");
    const bool ok = wait_for_sources(&jobs[first], SIDE_COUNT - first, doing, error);
    for (Side side = first; side < SIDE_COUNT; ++side) {
        survey->facts[side] = ok ? jobs[side].output : (Text){0};
        jobs[side].output = ok ? (Text){0} : jobs[side].output;
        source_job_free(&jobs[side]);
    }
    return ok;
}

bool wait_for_sweep(Sweep *sweep) {
    const volatile sig_atomic_t *const interrupted = console_catch_interrupts();
    console_warn(&sweep->warnings);
    while (sweep->state == SWEEP_RUNNING && !*interrupted) {
        char line[320];
        FORMAT(line, "%s %s%s%s", sweep->ops->doing, sweep_progress(sweep).text, sweep->activity[0] != '\0' ? ": " : "",
               sweep->activity);
        console_progress(line);
        sweep_pump(sweep, 200);
        if (sweep->warnings.length > 0) { /* a job may plan late */
            console_progress(NULL);
            console_warn(&sweep->warnings);
        }
        if (sweep->notice[0] != '\0') {
            console_progress(NULL);
            console_say("%s", sweep->notice);
            sweep->notice[0] = '\0';
        }
    }
    console_progress(NULL);
    const bool finished = sweep->state != SWEEP_RUNNING;
    sweep_stop(sweep, STOP_INTERRUPTED);
    return finished;
}
