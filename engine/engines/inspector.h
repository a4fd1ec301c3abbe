/* How an engine says what it selects, and why. None of this needs a GPU. */
#ifndef ENGINE_ENGINES_INSPECTOR_H
#define ENGINE_ENGINES_INSPECTOR_H

#include "engine/cuda/compiler.h"
#include "engine/engines/engine.h"
#include "tuning/problem/axes.h"

typedef struct {
    Problem problem; /* these three are the question */
    SmLimits limits;
    Force force;
    Selection selection; /* where the engine chose for itself, it has only the policy */
    const char *printed; /* that choice in the engine's words; NULL where a rule or a text gave the policy */
    PolicyText text;     /* that choice as policy text */
} Answer;

/* An answer's kernel, compiled. */
typedef struct {
    Resources resources;              /* its target is 0 if it was not compiled */
    Geometry geometry;                /* `block_threads` is 0 if the launch decides it */
    char reason[ERROR_MESSAGE_BYTES]; /* why it was not compiled, if that needs saying */
} Compiled;

struct Inspector {
    /* It fails only on bad policy text. */
    bool (*answer)(const Subject *subject, const Layers *layers, Answer *answer, Error *error);
    /* Appends "label<TAB>text" lines. */
    void (*explain)(const Subject *subject, const Layers *layers, const Answer *answer, Text *out);
    /* Fills the last row, which has the problem. */
    void (*put_answer)(const Subject *subject, const Answer *answer, Table *table);
    /* Fills one of `compiled`, which are zeroed, for each answer. `kernels` is as for sources_load. */
    bool (*compile)(const Subject *subject, const char *kernels, const List *answers, Compiled *compiled, Error *error);
    /* Adds the rows of a diff: what the second of two sides selects otherwise, on every SM that the axes leave open. */
    bool (*changes)(const Subject *sides, const Axes *axes, Table *table, Error *error);
    /* These two are for an engine that chooses itself. The first says whether two printed choices differ, and in `how`,
     * which may be NULL, how. The second writes all of its choices as a profile. */
    bool (*differ)(const char *old, const char *new, Text *how);
    bool (*write_profile)(const Subject *subject, Text *out, Error *error);
    /* Fails with the reason if the engine would run something else than the selection's rule says. May be NULL. */
    bool (*runs_as_written)(const Answer *answer, Error *error);
};

#endif
