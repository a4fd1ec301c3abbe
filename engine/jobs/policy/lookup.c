#include "engine/jobs/policy/lookup.h"

static void *look_up(void *context) {
    Lookup *const lookup = context;
    Survey survey = {0};
    lookup->found =
        survey_add(&survey, &lookup->plan, &lookup->error) && survey_run(&survey, lookup->kernels, &lookup->error);
    if (lookup->found) {
        lookup->resources = *survey_get(&survey, &lookup->plan);
    }
    survey_free(&survey);
    lookup->done = true;
    return NULL;
}

void lookup_finish(Lookup *lookup) {
    if (lookup->running) {
        (void)pthread_join(lookup->thread, NULL);
        lookup->running = false;
        lookup->answered = true;
    }
}

bool lookup_poll(Lookup *lookup) {
    const bool finished = lookup->running && lookup->done;
    if (finished) {
        lookup_finish(lookup);
    }
    return finished;
}

bool lookup_ask(Lookup *lookup, const Plan *plan) {
    if (lookup->running) {
        return false;
    }
    if (lookup->answered) {
        KernelSpec wanted = kernel_spec(plan);
        KernelSpec known = kernel_spec(&lookup->plan);
        const bool same = kernel_spec_same(&wanted, &known);
        kernel_spec_free(&wanted);
        kernel_spec_free(&known);
        if (same) {
            return true;
        }
    }
    lookup->plan = *plan;
    lookup->answered = false;
    lookup->done = false;
    lookup->running = pthread_create(&lookup->thread, NULL, look_up, lookup) == 0;
    return false;
}
