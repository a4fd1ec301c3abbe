#include "tui/cli/waiting.h"

#include "util/clock.h"

#define QUICK_SECONDS 2.0

bool wait_for_nvcc_jobs(NvccJob *nvcc_jobs, size_t count, const char *doing, Error *error) {
    const volatile sig_atomic_t *const interrupted = console_catch_interrupts();
    bool announced = false;
    for (NvccJob *nvcc_job = nvcc_jobs; nvcc_job < nvcc_jobs + count; ++nvcc_job) {
        while (nvcc_job->state == NVCC_JOB_RUNNING && !*interrupted) {
            const double seconds = clock_seconds() - nvcc_jobs[0].started;
            if (seconds > QUICK_SECONDS && !announced) {
                console_say("%s; the result is cached until a header changes", doing);
                announced = true;
            }
            if (announced) {
                console_progress(short_printf("nvcc has run for %.0f s", seconds).text);
            }
            nvcc_job_pump(nvcc_job, 200);
        }
        console_progress(NULL);
        if (nvcc_job->state == NVCC_JOB_FAILED || *interrupted) {
            *error = *interrupted ? (Error){ERROR_NONE, "interrupted"} : nvcc_job->error;
            return false;
        }
    }
    return true;
}

bool wait_for_trees(Request *request, NvccJob nvcc_jobs[SIDE_COUNT], Error *error) {
    const bool two_sides = request_compares_trees(request);
    const bool differ = strcmp(request_tree_folder(request, SIDE_REF), request_tree_folder(request, SIDE_CMP)) != 0;
    const size_t count = differ ? SIDE_COUNT : 1;
    for (size_t side = 0; side < count; ++side) {
        nvcc_job_ask(&nvcc_jobs[side], request_tree_folder(request, (Side)side), request->kernels, &request->axes);
    }
    request->tree = &nvcc_jobs[count - 1].tree;
    request->sides[SIDE_REF].tree = two_sides || request->borrows_choices ? &nvcc_jobs[SIDE_REF].tree : NULL;
    request->sides[SIDE_CMP].tree = two_sides || request->borrows_choices ? request->tree : NULL;
    return wait_for_nvcc_jobs(nvcc_jobs, count, "compiling CCCL's selectors, which takes up to a minute", error);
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
