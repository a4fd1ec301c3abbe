/* What an engine does whose kernels come from a source that the user names, such as a CCCL tree. An empty source stands
 * for the one that the machine has anyway. */
#ifndef ENGINE_ENGINES_SOURCE_H
#define ENGINE_ENGINES_SOURCE_H

#include "engine/compile/sources.h"
#include "engine/engines/engine.h"
#include "engine/engines/facts.h"
#include "tuning/problem/axes.h"

/* A source that has answered. The engine's private state begins with this. */
typedef struct {
    EngineId engine;
    Path source;   /* a name for it that cannot come to mean another */
    char name[96]; /* "CCCL 3.6.0 (h0123456789abcdef)" */
    ShortText version, revision, compiler;
    char compiler_release[128];
    uint64_t hash; /* of its files */
    Axis targets;  /* the SMs that its compiler has */
} Opened;

typedef enum { HEADER_EDITED, HEADER_ADDED, HEADER_REMOVED } HeaderFate;

typedef struct {
    char name[256]; /* as it is included */
    HeaderFate fate;
    /* These are sets of families. The first has those whose calls include it, in either source and under any #if. */
    uint32_t included_by;
    uint32_t serves;  /* the same; but of a file of policies, only those whose own such files lead to it */
    uint32_t owners;  /* whose own such file it is */
    uint32_t nearest; /* those that reach it through the fewest includes, or all if they are few */
    bool tests_sm;    /* its code may depend on the SM that it is compiled for */
} HeaderChange;

/* A glance is a call or two of a family, and a sample has its forms and a few types. The last has every type and width
 * of offsets that may select differently, and is too many to compile their kernels. */
typedef enum { BREADTH_GLANCE, BREADTH_SAMPLE, BREADTH_POLICIES } Breadth;

/* C++ that is printed for the user. It starts as {0}. */
typedef struct {
    Text text;
    Text uses; /* the engine's own record of the calls that the text is for */
} Selectors;

static inline void selectors_free(Selectors *selectors) {
    text_free(&selectors->text);
    text_free(&selectors->uses);
}

/* Where the machine, and not the user's choice, is why a source cannot be given a policy. */
typedef enum { ABSENCE_NONE, ABSENCE_MISSING, ABSENCE_TOO_OLD } Absence;

/* Long work for the source's compiler, as a worker is given it. */
typedef struct {
    const char *source;
    const Sources *sources;
    void *items;
    size_t item_bytes;
    const Axis *sms;
    const char *text; /* for a survey, the folder for its cubins; it may be empty */
    uint32_t threads; /* its share of the cores */
} SourceWork;

typedef bool SourceWorker(const SourceWork *work, Text *output, Error *error);

typedef struct Inspection Inspection; /* engine/jobs/policy/inspect.h */

struct SourceOps {
    const char *flag; /* that names a source */
    /* Refuses what is no such source, without running a compiler. */
    bool (*check)(const char *source, Error *error);
    /* Refuses a source that cannot be given a policy. */
    bool (*check_tunable)(const char *source, Absence *absence, Error *error);
    /* The machine's own source. */
    bool (*find_usual)(ShortText *version, Path *compiler, Error *error);

    /* Opening has three steps. These list the Problems that some flags need answers for, get the answers, and take them
     * over. */
    bool (*list_questions)(const Axes *axes, List *problems, Error *error);
    SourceWorker *ask;
    SourceWorker *ask_what_answers; /* a selector that cannot answer is no failure */
    Opened *(*open)(Text *answers, Error *error);
    void (*close)(Opened *opened);
    bool (*was_asked)(const Opened *opened, const Problem *problem);
    const char *(*refusal)(const Opened *opened, Primitive primitive); /* why it did not answer, or NULL */
    Description (*describe)(const Opened *opened, const Plan *plan);

    /* From this size on, other kernels run, with 64-bit offsets. */
    uint64_t (*first_wide_size)(Primitive primitive);
    const Names *families;
    /* These append Specimens: those for a family, with no SMs; and for each policy that the source selects for the
     * axes' primitives, one with its SM. */
    bool (*list_specimens)(const Axes *axes, uint32_t family, Breadth breadth, List *specimens, Error *error);
    bool (*list_choices)(const Opened *opened, const Axes *axes, const Axis *sms, List *specimens, Error *error);
    Specimen (*specimen_of)(const Plan *plan);
    /* These give Facts: of each Specimen in turn, or of the file whose path is the items. */
    SourceWorker *survey, *survey_file;
    /* For the texts of FACT_POLICY: whether two differ, and how; and one in short. */
    bool (*policies_differ)(const char *old, const char *new, Text *how);
    void (*put_policy)(const char *printed, Text *out);
    /* For two revisions: a line for each commit after the first, up to the second, that touches a header. It has the
     * commit as a source, a tab and a description. */
    bool (*list_commits)(const char *old, const char *new, Text *lines, Error *error);
    /* Appends a HeaderChange, by name, for each header that differs in more than comments and spacing. */
    bool (*compare_headers)(const Opened *old, const Opened *new, List *changes, Error *error);

    /* C++ for what rules select, and for the picks in a tuner's table. */
    bool (*write_answers)(const Inspection *inspection, Selectors *selectors, Error *error);
    void (*write_picks)(const Table *table, Selectors *selectors);
    /* Compiles that very text for each of its uses, and gives a comment that says so. */
    SourceWorker *prove;
};

/* The engine whose source that flag names. */
static inline EngineId engine_of_flag(const char *flag) {
    EngineId found = ENGINE_DEFAULT;
    for (EngineId id = 0; id < ENGINE_COUNT; ++id) {
        found = ENGINES[id]->source != NULL && strcmp(ENGINES[id]->source->flag, flag) == 0 ? id : found;
    }
    return found;
}

#endif
