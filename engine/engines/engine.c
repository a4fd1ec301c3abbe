#include "engine/engines/engine.h"

const Engine *const ENGINES[ENGINE_COUNT] = {[ENGINE_SCANSCOPE] = &SCANSCOPE_ENGINE, [ENGINE_CUB] = &CUB_ENGINE};

bool engine_load_layers(EngineId engine, const LayerNames *names, Layers *layers, Error *error) {
    return layers_load_over(layers, names, ENGINES[engine]->profile, error);
}

bool engine_select(EngineId engine, const Question *question, Choice *choice, Error *error) {
    *choice = (Choice){.sm = question->sm};
    const bool ok = ENGINES[engine]->select(question, choice, error);
    choice->plan.engine = engine;
    return ok;
}

Policy engine_policy(EngineId engine, const Selection *selection) {
    Policy policy = selection->policy;
    for (KnobId id = 0; selection_is_measured(selection) && id < KNOB_COUNT; ++id) {
        uint32_t value = 0;
        Error ignored;
        if ((ENGINES[engine]->knobs >> id & 1) == 0 && knob_parse(id, KNOBS[id].fallback, &value, &ignored)) {
            knob_set(&policy, id, value);
        }
    }
    return policy;
}

Engines engines_open(Device *device, const char *cccl) {
    return (Engines){
        device, {.device = device}, {.sources = device->sources, .folder = cccl, .sm = device->info.limits.sm}};
}

bool engines_expect(Engines *engines, const Plan *plan, size_t task, Error *error) {
    return ENGINES[plan->engine]->expect(engines, plan, task, error);
}

bool engines_start(Engines *engines, Error *error) {
    return store_start(&engines->store, error) && adapters_start(&engines->adapters, error);
}

void engines_retire(Engines *engines, size_t task) {
    store_retire(&engines->store, task);
}

void engines_close(Engines *engines) {
    adapters_free(&engines->adapters);
    store_free(&engines->store);
}

bool call_prepare(Engines *engines, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
                  Error *error) {
    *call = (Call){.engine = plan->engine, .device = engines->device};
    return ENGINES[plan->engine]->prepare(engines, plan, buffers, workspace, call, error);
}

bool call_queue(void *call, Error *error) {
    return ENGINES[((const Call *)call)->engine]->queue(call, error);
}

void call_release(Call *call) {
    if (call->cub_call.scratch != 0) {
        call->device->ops->release(call->device, call->cub_call.scratch, call->cub_call.scratch_bytes);
        call->cub_call.scratch = 0;
    }
}
