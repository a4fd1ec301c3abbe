#include "engine/engines/engine.h"

#include "engine/cuda/gpu.h"

#include <strings.h>

#define DECLARE(id) extern const Engine id##_ENGINE;
#define ADDRESS(id) &id##_ENGINE,
ENGINE_LIST(DECLARE)
const Engine *const ENGINES[ENGINE_COUNT] = {ENGINE_LIST(ADDRESS)};

const Names *engine_names(void) {
    static const char *words[ENGINE_COUNT];
    static const Names names = NAMES_OF("engine", words);
    for (EngineId id = 0; id < ENGINE_COUNT; ++id) {
        words[id] = ENGINES[id]->name;
    }
    return &names;
}

const char *engine_take_prefix(const char *text, EngineId *engine) {
    const size_t length = strcspn(text, ":");
    for (EngineId id = 0; id < ENGINE_COUNT && text[length] == ':'; ++id) {
        if (strlen(ENGINES[id]->name) == length && strncasecmp(text, ENGINES[id]->name, length) == 0) {
            *engine = id;
            return text + length + 1;
        }
    }
    return text;
}

const char *engine_contestant(EngineId engine) {
    return ENGINES[engine]->contestants[engine_chooses_itself(engine) ? AS_IT_CHOOSES : AS_RULES_SELECT];
}

Policy engine_policy(EngineId engine, const Selection *selection) {
    Policy policy = selection->policy;
    for (KnobId id = 0; selection_is_measured(selection) && id < KNOB_COUNT; ++id) {
        uint32_t value = 0;
        if ((ENGINES[engine]->knobs >> id & 1) == 0 && knob_parse(id, KNOBS[id].fallback, &value, &(Error){0})) {
            knob_set(&policy, id, value);
        }
    }
    return policy;
}

void *engines_state(Engines *engines, const Plan *plan) {
    void **const state = &engines->states[plan->engine][plan->source];
    if (*state == NULL) {
        *state = ENGINES[plan->engine]->open(engines->device, engines->sources[plan->source].text, engines->describes);
    }
    return *state;
}

enum { STATE_COUNT = ENGINE_COUNT * PLAN_MOST_SOURCES };

static void **state_at(Engines *engines, uint32_t index) {
    return &engines->states[index / PLAN_MOST_SOURCES][index % PLAN_MOST_SOURCES];
}

bool engines_expect(Engines *engines, const Plan *plan, size_t task, Error *error) {
    return ENGINES[plan->engine]->expect(engines_state(engines, plan), plan, task, error);
}

bool engines_start(Engines *engines, Error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < STATE_COUNT; ++i) {
        ok = *state_at(engines, i) == NULL || ENGINES[i / PLAN_MOST_SOURCES]->start(*state_at(engines, i), error);
    }
    return ok;
}

Description engines_describe(Engines *engines, const Plan *plan) {
    Description description = {0};
    if (ENGINES[plan->engine]->describe != NULL) {
        ENGINES[plan->engine]->describe(engines_state(engines, plan), plan, &description);
    }
    description.file = plan->stated.label;
    return description;
}

bool engines_refuse_spills(Engines *engines, const Plan *plan, Error *error) {
    const Engine *const engine = ENGINES[plan->engine];
    return engine->refuse_spills == NULL || engine->refuse_spills(engines_state(engines, plan), plan, error);
}

void engines_retire(Engines *engines, size_t task) {
    for (uint32_t i = 0; i < STATE_COUNT; ++i) {
        if (*state_at(engines, i) != NULL && ENGINES[i / PLAN_MOST_SOURCES]->retire != NULL) {
            ENGINES[i / PLAN_MOST_SOURCES]->retire(*state_at(engines, i), task);
        }
    }
}

void engines_close(Engines *engines) {
    for (uint32_t i = 0; i < STATE_COUNT; ++i) {
        if (*state_at(engines, i) != NULL) {
            ENGINES[i / PLAN_MOST_SOURCES]->close(*state_at(engines, i));
            *state_at(engines, i) = NULL;
        }
    }
}

bool call_bind(Engines *engines, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
               Error *error) {
    *call = (Call){plan->engine, engines->device};
    return ENGINES[plan->engine]->prepare(engines_state(engines, plan), plan, buffers, workspace, call, error);
}

bool call_prepare(Engines *engines, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
                  Error *error) {
    Device *const device = engines->device;
    const bool ok =
        call_bind(engines, plan, buffers, workspace, call, error) &&
        (call->scratch.bytes == 0 || device->ops->allocate(device, call->scratch.bytes, &call->given_scratch, error));
    call->scratch.address = call->given_scratch;
    return ok;
}

/* Our own launches take their mode to the device, which may be the emulator. */
bool call_queue(void *call, Error *error) {
    const Call *const own = call;
    const Engine *const engine = ENGINES[own->engine];
    return engine->launches_itself
               ? gpu_queue_in_mode(gpu_of(own->device), own->launch.mode, engine->queue, call, error)
               : engine->queue(call, error);
}

void call_release(Call *call) {
    if (call->given_scratch != 0) {
        call->device->ops->release(call->device, call->given_scratch, call->scratch.bytes);
    }
    if (call->own != NULL && ENGINES[call->engine]->release != NULL) {
        ENGINES[call->engine]->release(call->own);
    }
    *call = (Call){0};
}

bool call_check_strays(CallForm form, uint32_t count, Type type, const Item *first, Error *error) {
    return count == 0 || FAIL(error, ERROR_WRONG, "the %s was given %u values that are none of the caller's, first %s",
                              call_form_name(form) + strlen("watched-"), count, item_text(type, first).text);
}
