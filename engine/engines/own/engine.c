/* Our own kernels, as an engine. Its state on a device is a Store. */
#include "engine/engines/notation.h"
#include "engine/engines/own/parts.h"
#include "engine/engines/own/watch.h"
#include "engine/launch/store.h"
#include "util/memory.h"

typedef struct {
    Plan plan; /* as it runs */
    void *kernel;
} OwnCall;

static bool size_breaks(const Question *question, bool thorough, List *sizes, Error *error) {
    (void)thorough;
    return select_size_breaks(question->layers, question->problem, question->subject->sm, sizes, error);
}

static bool choose(const Question *question, Choice *choice, Error *error) {
    const SmLimits target = limits_to_select_by(question->subject->sm, question->device);
    Selection selection;
    if (!select_by_text_or_rule(question->subject->policy, question->layers, question->problem, &target,
                                question->force, &selection, error)) {
        return false;
    }
    choice->rule = selection.rule;
    choice->runnable =
        plan_of_selection(&choice->plan, question->problem, &selection, &target, question->device, &choice->reason);
    return true;
}

static void *open_store(Device *device, const char *source, bool describes) {
    (void)source, (void)describes;
    Store *const store = NEW(Store);
    store->device = device;
    return store;
}

static bool expect(void *store, const Plan *plan, size_t task, Error *error) {
    Plan to_run;
    return watch_plan_to_run(plan, &((const Store *)store)->device->info, &to_run, error) &&
           store_expect(store, &to_run, task, error);
}

static bool start(void *store, Error *error) {
    return store_start(store, error);
}

static void retire(void *store, size_t task) {
    store_retire(store, task);
}

static void close_store(void *store) {
    store_free(store);
    free(store);
}

static bool prepare(void *store, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
                    Error *error) {
    OwnCall *const own = call->own = NEW(OwnCall);
    return watch_plan_to_run(plan, &call->device->info, &own->plan, error) &&
           store_get(store, &own->plan, &own->kernel, error) &&
           launch_prepare(&call->launch, &own->plan, buffers, workspace, call->device->info.sm_count, error);
}

static bool queue(void *context, Error *error) {
    const Call *const call = context;
    const OwnCall *const own = call->own;
    return own->plan.form == CALL_PLAIN ? launch_start(call->device, own->kernel, &call->launch, error)
                                        : watch_run(call->device, own->kernel, &own->plan, &call->launch, error);
}

static bool refuse_spills(void *store, const Plan *plan, Error *error) {
    const Text *binary = NULL;
    return store_binary(store, plan, &binary, error) &&
           (compiler_resources(binary).spill_bytes + compiler_resources(binary).stack_bytes == 0 ||
            FAIL(error, ERROR_INPUT, "it spills"));
}

const Engine OWN_ENGINE = {.name = "scanscope",
                           .title = "scanscope",
                           .contestants = {NULL, "lookback", "lookahead", "selected"},
                           .knobs = (1U << KNOB_COUNT) - 1,
                           .own_knobs = &(OwnKnobs){0},
                           .traces = true,
                           .inspector = &OWN_INSPECTOR,
                           .tuner = &OWN_TUNER,
                           .size_breaks = size_breaks,
                           .select = choose,
                           .has_form = watch_has_form,
                           .adapt_case = watch_adapt_case,
                           .write_call = own_write_call,
                           .open = open_store,
                           .expect = expect,
                           .start = start,
                           .retire = retire,
                           .close = close_store,
                           .prepare = prepare,
                           .queue = queue,
                           .release = free,
                           .refuse_spills = refuse_spills};
