#include "engine/engines/engine.h"

#include <strings.h>

const Engine *const ENGINES[ENGINE_COUNT] = {[ENGINE_SCANSCOPE] = &SCANSCOPE_ENGINE, [ENGINE_CUB] = &CUB_ENGINE};

static const char *const spellings[ENGINE_COUNT] = {[ENGINE_SCANSCOPE] = "scanscope", [ENGINE_CUB] = "cub"};
const Names ENGINE_NAMES = NAMES_OF("engine", spellings);

const char *engine_take_prefix(const char *text, EngineId *engine) {
    const size_t length = strcspn(text, ":");
    for (EngineId id = 0; id < ENGINE_COUNT && text[length] == ':'; ++id) {
        if (strlen(spellings[id]) == length && strncasecmp(text, spellings[id], length) == 0) {
            *engine = id;
            return text + length + 1;
        }
    }
    return text;
}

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

Engines engines_open(Device *device, const Path trees[PLAN_MOST_TREES]) {
    Engines engines = {device, {.device = device}};
    for (uint32_t i = 0; i < PLAN_MOST_TREES; ++i) {
        engines.adapters[i] = (CubAdapters){device->sources, trees[i].text, device->info.limits.sm};
    }
    return engines;
}

bool engines_expect(Engines *engines, const Plan *plan, size_t task, Error *error) {
    return ENGINES[plan->engine]->expect(engines, plan, task, error);
}

bool engines_start(Engines *engines, Error *error) {
    bool ok = store_start(&engines->store, error);
    for (uint32_t i = 0; ok && i < PLAN_MOST_TREES; ++i) {
        ok = adapters_start(&engines->adapters[i], error);
    }
    return ok;
}

void engines_retire(Engines *engines, size_t task) {
    store_retire(&engines->store, task);
}

void engines_close(Engines *engines) {
    for (uint32_t i = 0; i < PLAN_MOST_TREES; ++i) {
        adapters_free(&engines->adapters[i]);
    }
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
