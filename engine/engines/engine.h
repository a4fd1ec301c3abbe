/* An engine is a set of kernels for the primitives: ours, or CUB's. Jobs reach one only through these calls. */
#ifndef ENGINE_ENGINES_ENGINE_H
#define ENGINE_ENGINES_ENGINE_H

#include "engine/cub/adapters.h"
#include "engine/launch/launch.h"
#include "engine/launch/store.h"

/* What is wanted of an engine. */
typedef struct {
    const Problem *problem;
    const Layers *layers;
    const char *policy; /* given outright, or NULL */
    Force force;
    uint32_t sm; /* whose policy */
    const DeviceInfo *device;
} Question;

typedef struct {
    Plan plan;
    const Rule *rule; /* that gave the policy, if one did */
    uint32_t sm;      /* whose policy it turned out to be */
    bool runnable;
    Error reason; /* if not */
} Choice;

/* Every engine's compiled kernels on one device. */
typedef struct {
    Device *device;
    Store store;
    CubAdapters adapters;
} Engines;

/* A plan, bound to its arrays and ready to queue any number of times. */
typedef struct {
    EngineId engine;
    Device *device;
    void *kernel;
    Launch launch;
    SsCubFunction *cub;
    SsCubCall cub_call;
} Call;

typedef struct {
    const char *name;
    const char *profile; /* the built-in one that lies under those named; NULL for the default layers */
    uint32_t knobs;      /* a bit for each KnobId that it has */
    bool chooses_itself; /* unforced, it takes no policy from rules */
    bool is_optional;    /* a machine may lack what it needs, which then only skips it */
    /* It fails only on bad policy text. */
    bool (*select)(const Question *question, Choice *choice, Error *error);
    /* Announces that task number `task` will want the plan, so that it can be compiled meanwhile. */
    bool (*expect)(Engines *engines, const Plan *plan, size_t task, Error *error);
    bool (*prepare)(Engines *engines, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
                    Error *error);
    bool (*queue)(Call *call, Error *error);
    /* The version of its source, where that is not scanscope's own. */
    ShortText (*describe)(const Engines *engines);
    /* Whether the compiled kernel keeps registers in memory, as far as the engine knows. Only on a GPU. */
    bool (*spills)(Engines *engines, const Plan *plan, bool *spills, Error *error);
} Engine;

extern const Engine SCANSCOPE_ENGINE, CUB_ENGINE;
extern const Engine *const ENGINES[ENGINE_COUNT];

/* The named profiles over the engine's own. */
bool engine_load_layers(EngineId engine, const LayerNames *names, Layers *layers, Error *error);
bool engine_select(EngineId engine, const Question *question, Choice *choice, Error *error);

/* What the tuner fitted to our kernel means nothing to an engine that lacks the knob, so that gets its default. */
Policy engine_policy(EngineId engine, const Selection *selection);

/* `cccl` is a folder, or "" for the toolkit's. All calls of engines_expect come before engines_start. */
Engines engines_open(Device *device, const char *cccl);
bool engines_expect(Engines *engines, const Plan *plan, size_t task, Error *error);
bool engines_start(Engines *engines, Error *error);

/* Unloads what no task after this one wants. */
void engines_retire(Engines *engines, size_t task);
void engines_close(Engines *engines);

/* It waits for an announced plan's kernel. The call is to be released, even on failure. */
bool call_prepare(Engines *engines, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
                  Error *error);

/* Does not wait. `call` is a Call, so that this can be a TimedCall. */
bool call_queue(void *call, Error *error);
void call_release(Call *call);

#endif
