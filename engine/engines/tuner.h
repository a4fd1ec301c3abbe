/* What the tuner, and the Tune view, need from an engine. */
#ifndef ENGINE_ENGINES_TUNER_H
#define ENGINE_ENGINES_TUNER_H

#include "engine/engines/engine.h"
#include "tuning/search/study.h"

/* The profiles that the user named, and the one that gets the picks. */
typedef struct {
    Layers given, saved;
} EarlierProfiles;

/* Where an engine has no lookahead to start from. */
#define SMALL_LOOKAHEAD ((LookaheadPolicy){4, 8, 5, STAGES_AUTO, COPY_AUTO})

struct Tuner {
    const Space *space;
    double usual_budget; /* in seconds, for each problem */
    const char *usual_sizes;
    const char *profile_file; /* that gets the picks, in the user's folder; NULL for the user's own profile */
    const char *baseline;     /* what a policy is set against, in words */
    const char *discarded;    /* what to call the candidates that never ran */

    /* Opens a study with its first candidates. It is an ERROR_UNAVAILABLE if no algorithm asked for can run. */
    bool (*begin)(const Subject *subject, const EarlierProfiles *earlier, StudySpec *spec, Study *study, Text *warnings,
                  Error *error);
    bool (*plan)(const StudySpec *spec, const Candidate *candidate, const Problem *problem, const DeviceInfo *device,
                 Plan *plan, Error *error);

    /* For a file, whose knobs the study carries: "ipt_12.tpb_256", and the same as the compiler's flags. Its pick is
     * saved in no profile, and it has none of the functions below. */
    PolicyText (*variant_of)(const StudySpec *spec, const FullPolicy *policy);
    PolicyText (*flags_of)(const StudySpec *spec, const FullPolicy *policy);

    /* What is selected now, with a part to start from for each algorithm. False if nothing can run. */
    bool (*selected)(const Subject *subject, const Layers *layers, const Problem *problem, const SmLimits *limits,
                     FullPolicy *policy);
    bool (*can_launch)(const Subject *subject, const Problem *problem, const SmLimits *limits, const FullPolicy *policy,
                       Error *error);
    /* Reads any text that stands for a policy, as the engine means it. */
    bool (*parse)(const char *text, const Problem *problem, Policy *policy, Error *error);

    /* The rest are for a space that picks once, whose pick a maintainer commits. The name is empty if there is none. */
    PolicyText (*name)(const FullPolicy *policy, const Problem *problem);
    void (*write_line)(const Subject *subject, const Problem *problem, const FullPolicy *policy, Text *out);
    void (*write_selector)(const Subject *subject, const StudySpec *spec, const FullPolicy *policy, const char *comment,
                           Text *out);
};

#endif
