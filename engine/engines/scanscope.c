/* Our own kernels, as an engine. */
#include "engine/cuda/compiler.h"
#include "engine/engines/engine.h"

static bool choose(const Question *question, Choice *choice, Error *error) {
    const SmLimits target = limits_to_select_by(question->sm, question->device);
    Selection selection;
    if (!select_by_text_or_rule(question->policy, question->layers, question->problem, &target, question->force,
                                &selection, error)) {
        return false;
    }
    choice->rule = selection.rule;
    choice->runnable = plan_of_selection(&choice->plan, question->problem, &selection, &target,
                                         &question->device->limits, &choice->reason);
    return true;
}

static bool expect(Engines *engines, const Plan *plan, size_t task, Error *error) {
    return store_expect(&engines->store, plan, task, error);
}

static bool prepare(Engines *engines, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
                    Error *error) {
    return store_get(&engines->store, plan, &call->kernel, error) &&
           launch_prepare(&call->launch, plan, buffers, workspace, engines->device->info.sm_count, error);
}

static bool queue(Call *call, Error *error) {
    return launch_start(call->device, call->kernel, &call->launch, error);
}

static void describe(Engines *engines, const Plan *plan, Description *description) {
    (void)engines, (void)plan;
    *description = (Description){0};
}

static bool size_breaks(const Question *question, bool thorough, List *sizes, Error *error) {
    (void)thorough;
    return select_size_breaks(question->layers, question->problem, question->sm, sizes, error);
}

static bool find_spills(Engines *engines, const Plan *plan, bool *spills, Error *error) {
    const Text *binary = NULL;
    const bool ok = store_binary(&engines->store, plan, &binary, error);
    *spills = ok && compiler_resources(binary).spill_bytes + compiler_resources(binary).stack_bytes != 0;
    return ok;
}

const Engine SCANSCOPE_ENGINE = {.traces = true,
                                 .size_breaks = size_breaks,
                                 .knobs = (1U << KNOB_COUNT) - 1,
                                 .select = choose,
                                 .expect = expect,
                                 .prepare = prepare,
                                 .queue = queue,
                                 .describe = describe,
                                 .spills = find_spills};
