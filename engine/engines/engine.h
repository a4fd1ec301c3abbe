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
    bool by_rule;        /* an engine that could choose for itself is to follow the layers */
    const CubTree *tree; /* what CUB would choose; without it, CUB chooses for the device whatever `sm` is */
    uint32_t tree_number;
} Question;

/* What ran, where the plan cannot say. Empty texts are unknown. */
typedef struct {
    ShortText version, revision, compiler, accumulator;
    PolicyText policy;
    char printed[1024];
} Description;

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
    CubAdapters adapters[PLAN_MOST_TREES];
    bool describes; /* set before engines_expect if `describe` will be called */
} Engines;

/* A plan, bound to its arrays and ready to queue any number of times. */
typedef struct {
    EngineId engine;
    Device *device;
    void *kernel;
    Launch launch;
    SsCubFunction *cub;
    SsCubCall cub_call;
    bool must_launch; /* the tree chose this policy for this very GPU, so a refusal is its fault */
} Call;

typedef struct {
    const char *profile; /* the built-in one that lies under those named; NULL for the default layers */
    uint32_t knobs;      /* a bit for each KnobId that it has */
    bool chooses_itself; /* unforced, it takes no policy from rules */
    bool is_optional;    /* a machine may lack what it needs, which then only skips it */
    bool is_foreign;     /* it has no workspace or drills of ours, and runs only on a GPU */
    bool traces;         /* a plan of its own may be `traced` */
    /* The sizes from which it may choose otherwise, ascending from 0; with `thorough`, also those of other kernels. */
    bool (*size_breaks)(const Question *question, bool thorough, List *sizes, Error *error);
    /* It fails only on bad policy text. */
    bool (*select)(const Question *question, Choice *choice, Error *error);
    /* Announces that task number `task` will want the plan, so that it can be compiled meanwhile. */
    bool (*expect)(Engines *engines, const Plan *plan, size_t task, Error *error);
    bool (*prepare)(Engines *engines, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
                    Error *error);
    bool (*queue)(Call *call, Error *error);
    void (*describe)(Engines *engines, const Plan *plan, Description *description);
    /* Whether the compiled kernel keeps registers in memory, as far as the engine knows. Only on a GPU. */
    bool (*spills)(Engines *engines, const Plan *plan, bool *spills, Error *error);
} Engine;

extern const Engine SCANSCOPE_ENGINE, CUB_ENGINE;
extern const Engine *const ENGINES[ENGINE_COUNT];

extern const Names ENGINE_NAMES;

/* Takes the prefix "cub:" off a policy or a profile's name, and then sets the engine. */
const char *engine_take_prefix(const char *text, EngineId *engine);

/* The tile of one of CUB's policies. */
Geometry cub_geometry(const Policy *policy);

/* `tree` is NULL if its answers are unknown. */
void cub_describe(const Cccl *cccl, const CubTree *tree, const Plan *plan, Description *description);

/* The named profiles over the engine's own. */
bool engine_load_layers(EngineId engine, const LayerNames *names, Layers *layers, Error *error);
bool engine_select(EngineId engine, const Question *question, Choice *choice, Error *error);

/* What the tuner fitted to our kernel means nothing to an engine that lacks the knob, so that gets its default. */
Policy engine_policy(EngineId engine, const Selection *selection);

/* Each tree is a folder, or "" for the toolkit's. All calls of engines_expect come before engines_start. */
Engines engines_open(Device *device, const Path trees[PLAN_MOST_TREES]);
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
