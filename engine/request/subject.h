/* Whose kernels a job looks at, and with which policies. A request has one, and one for each side of a comparison. */
#ifndef ENGINE_REQUEST_SUBJECT_H
#define ENGINE_REQUEST_SUBJECT_H

#include "engine/engines/source.h"

/* Strings are borrowed, and NULL if not given. */
struct Subject {
    EngineId engine;
    const char *source;
    const Opened *opened; /* its answers, once they have been asked for. Without them it chooses only for the device */
    LayerNames profiles;
    const char *policy;
    uint32_t sm;          /* whose policies; 0 if not given */
    bool newest_compiler; /* it answers as under that, and not under the one in use */
};

/* The default engine's if `opened` is NULL. */
static inline Subject subject_of(const Opened *opened) {
    return opened != NULL ? (Subject){opened->engine, opened->source.text, opened} : (Subject){ENGINE_DEFAULT};
}

static inline const Engine *subject_engine(const Subject *subject) {
    return ENGINES[subject->engine];
}

static inline const char *subject_source(const Subject *subject) {
    return subject->source != NULL ? subject->source : "";
}

/* Its profiles, over the engine's own. */
static inline bool subject_load_layers(const Subject *subject, Layers *layers, Error *error) {
    return layers_load_over(layers, &subject->profiles, subject_engine(subject)->profile, error);
}

/* Refuses a source that cannot be given a policy. */
static inline bool subject_check_tunable(const Subject *subject, Error *error) {
    const SourceOps *const source = subject_engine(subject)->source;
    return source == NULL || source->check_tunable(subject_source(subject), &(Absence){ABSENCE_NONE}, error);
}

/* What its source says of the plan, if it has one. */
static inline Description subject_describe(const Subject *subject, const Plan *plan) {
    const SourceOps *const source = subject_engine(subject)->source;
    return source != NULL && subject->opened != NULL ? source->describe(subject->opened, plan)
                                                     : (Description){.file = plan->stated.label};
}

/* The question's subject has its SM. */
static inline bool subject_select(const Question *question, Choice *choice, Error *error) {
    *choice = (Choice){.sm = question->subject->sm};
    const bool ok = subject_engine(question->subject)->select(question, choice, error);
    choice->plan.engine = question->subject->engine;
    return ok;
}

#endif
