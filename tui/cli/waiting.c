#include "tui/cli/waiting.h"

#include "util/clock.h"

#define QUICK_SECONDS 2.0

bool wait_for_errands(Errand *errands, size_t count, const char *doing, Error *error) {
    const volatile sig_atomic_t *const interrupted = console_catch_interrupts();
    bool announced = false;
    for (Errand *errand = errands; errand < errands + count; ++errand) {
        while (errand->state == ERRAND_RUNNING && !*interrupted) {
            const double seconds = clock_seconds() - errands[0].started;
            if (seconds > QUICK_SECONDS && !announced) {
                console_say("%s; the result is cached until a header changes", doing);
                announced = true;
            }
            if (announced) {
                console_progress(short_printf("nvcc has run for %.0f s", seconds).text);
            }
            errand_pump(errand, 200);
        }
        console_progress(NULL);
        if (errand->state == ERRAND_FAILED || *interrupted) {
            *error = *interrupted ? (Error){ERROR_NONE, "interrupted"} : errand->error;
            return false;
        }
    }
    return true;
}

bool wait_for_trees(Request *request, Errand errands[SIDE_COUNT], Error *error) {
    const bool two_sides = request_compares_trees(request);
    const bool differ = strcmp(request_tree_folder(request, SIDE_REF), request_tree_folder(request, SIDE_CMP)) != 0;
    const size_t count = differ ? SIDE_COUNT : 1;
    for (size_t side = 0; side < count; ++side) {
        errand_ask(&errands[side], request_tree_folder(request, (Side)side), request->kernels, &request->axes);
    }
    request->tree = &errands[count - 1].tree;
    request->sides[SIDE_REF].tree = two_sides || request->borrows_choices ? &errands[SIDE_REF].tree : NULL;
    request->sides[SIDE_CMP].tree = two_sides || request->borrows_choices ? request->tree : NULL;
    return wait_for_errands(errands, count, "compiling CCCL's selectors, which takes up to a minute", error);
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
