/* An engine is a set of kernels for the primitives. All that is particular to one lies in its folder, and jobs reach it
 * only through its row of ENGINES. This header has what it takes to run a kernel; the row points to the rest. */
#ifndef ENGINE_ENGINES_ENGINE_H
#define ENGINE_ENGINES_ENGINE_H

#include "engine/compile/template.h"
#include "engine/launch/launch.h"
#include "tuning/policy/own_knobs.h"

typedef struct Subject Subject;     /* engine/request/subject.h */
typedef struct Case Case;           /* engine/verify/case.h */
typedef struct Repro Repro;         /* engine/repro/repro.h */
typedef struct Table Table;         /* engine/table/table.h */
typedef struct FileOps FileOps;     /* kernel_file.h */
typedef struct Inspector Inspector; /* inspector.h */
typedef struct SourceOps SourceOps; /* source.h */
typedef struct Tuner Tuner;         /* tuner.h */

/* What is wanted of an engine. */
typedef struct {
    const Subject *subject;
    const Layers *layers; /* the subject's profiles, loaded */
    const Problem *problem;
    Force force;
    const DeviceInfo *device;
    bool by_rule; /* an engine that could choose for itself is to follow the layers */
} Question;

typedef struct {
    Plan plan;
    const Rule *rule; /* that gave the policy, if one did */
    uint32_t sm;      /* whose policy it turned out to be */
    bool runnable;
    Error reason; /* if not */
} Choice;

/* What ran, where the plan cannot say. Empty texts are unknown. */
typedef struct {
    ShortText version, revision, compiler, accumulator;
    ShortText file; /* the label of a file of the user's */
    PolicyText policy;
    char printed[1024];
} Description;

/* A plan, bound to its arrays and ready to queue any number of times. */
typedef struct {
    EngineId engine;
    Device *device;
    Launch launch;     /* an engine that launches itself heeds only its stream */
    Workspace scratch; /* such an engine sets the bytes; they may hold anything */
    uint64_t given_scratch;
    void *own;
} Call;

/* The ways in which an engine can enter a comparison. */
typedef enum { AS_IT_CHOOSES, AS_LOOKBACK, AS_LOOKAHEAD, AS_RULES_SELECT, AS_COUNT } Entrance;

typedef struct {
    const char *name, *title;          /* in flags and tables, and in sentences */
    const char *contestants[AS_COUNT]; /* the first is NULL if it takes every policy from rules */
    const char *profile;               /* the built-in one that lies under those named; NULL for the default layers */
    uint32_t knobs;                    /* a bit for each KnobId that it has */
    const OwnKnobs *own_knobs;
    /* Host code of its own launches its kernels, through the CUDA runtime. So it needs a GPU, a machine may lack its
     * compiler, it has no workspace of ours, and no case can reach into its launch. */
    bool launches_itself;
    bool multiplies_in_results; /* a float product is kept in the results' accumulator, and not in f64 */
    bool cuts_input;            /* into launches of the most whole tiles that an i32 can index, if it compacts */
    bool traces;                /* a plan of its own may be `traced` */
    const Inspector *inspector; /* NULL if it has no policies */
    const SourceOps *source;    /* NULL if its kernels are built in */
    const FileOps *file;        /* NULL unless they are a file of the user's */
    const Tuner *tuner;

    /* The sizes from which it may choose otherwise, ascending from 0; with `thorough`, also those of other kernels. */
    bool (*size_breaks)(const Question *question, bool thorough, List *sizes, Error *error);
    /* It fails only on bad policy text. */
    bool (*select)(const Question *question, Choice *choice, Error *error);
    /* Whether the plan can be called so too. NULL if the engine has only the plain form. */
    bool (*has_form)(const Plan *plan, CallForm form);
    /* Skips or narrows a case in which its result is rightly not ours. May be NULL. */
    void (*adapt_case)(Case *item, bool form_is_given);
    /* Its part of a standalone program: `headers`, `call`, which defines the function `run`, `nvcc_flags` and
     * `subject`. */
    bool (*write_call)(const Repro *repro, const Sources *sources, Values *values, Error *error);

    /* The rest run in a worker, on the private state that `open` gives for one source and device. */
    void *(*open)(Device *device, const char *source, bool describes);
    /* Announces that task number `task` will want the plan, so that it can be compiled meanwhile. */
    bool (*expect)(void *state, const Plan *plan, size_t task, Error *error);
    bool (*start)(void *state, Error *error);
    void (*retire)(void *state, size_t task); /* may be NULL, as may the last three */
    void (*close)(void *state);
    bool (*prepare)(void *state, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
                    Error *error);
    bool (*queue)(void *call, Error *error);
    void (*release)(void *own);
    void (*describe)(void *state, const Plan *plan, Description *description);
    /* Fails with an ERROR_INPUT if the compiled kernel keeps registers in memory. */
    bool (*refuse_spills)(void *state, const Plan *plan, Error *error);
} Engine;

extern const Engine *const ENGINES[ENGINE_COUNT];

const Names *engine_names(void);

/* Takes a prefix such as "cub:" off a policy or a profile's name, and then sets the engine. */
const char *engine_take_prefix(const char *text, EngineId *engine);

/* The contestant that runs what the engine selects when nothing is forced. */
const char *engine_contestant(EngineId engine);

static inline bool engine_chooses_itself(EngineId engine) {
    return ENGINES[engine]->contestants[AS_IT_CHOOSES] != NULL;
}

static inline bool plan_is_of_file(const Plan *plan) {
    return ENGINES[plan->engine]->file != NULL;
}

/* What the tuner fitted to our kernel means nothing to an engine that lacks the knob, so that gets its default. */
Policy engine_policy(EngineId engine, const Selection *selection);

/* Every engine's compiled kernels on one device. It starts as {device, sources}. */
typedef struct {
    Device *device;
    const Path *sources; /* by a plan's `source`; an empty one stands for the engine's usual */
    bool describes;      /* engines_describe will be called */
    void *states[ENGINE_COUNT][PLAN_MOST_SOURCES];
} Engines;

/* All calls of engines_expect come before engines_start. */
bool engines_expect(Engines *engines, const Plan *plan, size_t task, Error *error);
bool engines_start(Engines *engines, Error *error);
Description engines_describe(Engines *engines, const Plan *plan);
bool engines_refuse_spills(Engines *engines, const Plan *plan, Error *error);

/* Unloads what no task after this one wants. */
void engines_retire(Engines *engines, size_t task);

/* The private state of the plan's engine, which is opened if need be. */
void *engines_state(Engines *engines, const Plan *plan);

/* They can then be used afresh. */
void engines_close(Engines *engines);

/* These wait for an announced plan's kernel. The call is to be released, even on failure. call_bind leaves it to the
 * caller to find the scratch that the engine asks for. */
bool call_bind(Engines *engines, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
               Error *error);
bool call_prepare(Engines *engines, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
                  Error *error);

/* Does not wait. `call` is a Call, so that this can be a TimedCall. */
bool call_queue(void *call, Error *error);
void call_release(Call *call);

/* For a watched form: fails with an ERROR_WRONG if the user's function was given any values of no caller's. */
bool call_check_strays(CallForm form, uint32_t count, Type type, const Item *first, Error *error);

#endif
