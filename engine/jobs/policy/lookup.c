#include "engine/jobs/policy/lookup.h"

#include "engine/request/subject.h"

static void *look_up(void *context) {
    Lookup *const lookup = context;
    const Subject subject = subject_of(NULL);
    lookup->found = subject_engine(&subject)->inspector->compile(&subject, lookup->kernels, &(List){&lookup->answer, 1},
                                                                 &lookup->compiled, &lookup->error);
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

static KernelSpec spec_of(const Answer *answer) {
    return kernel_spec(
        &(Plan){answer->problem, answer->selection.policy, answer->selection.geometry, answer->limits.sm});
}

bool lookup_ask(Lookup *lookup, const Answer *answer) {
    if (lookup->running) {
        return false;
    }
    if (lookup->answered) {
        KernelSpec wanted = spec_of(answer);
        KernelSpec known = spec_of(&lookup->answer);
        const bool same = kernel_spec_same(&wanted, &known);
        kernel_spec_free(&wanted);
        kernel_spec_free(&known);
        if (same) {
            return true;
        }
    }
    lookup->answer = *answer;
    lookup->answered = false;
    lookup->done = false;
    lookup->running = pthread_create(&lookup->thread, NULL, look_up, lookup) == 0;
    return false;
}
