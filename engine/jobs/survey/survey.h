/* Some calls of one or two sources, compiled and run without a GPU, and the tables that their facts give. */
#ifndef ENGINE_JOBS_SURVEY_SURVEY_H
#define ENGINE_JOBS_SURVEY_SURVEY_H

#include "engine/request/subject.h"
#include "engine/table/rows.h"

typedef struct {
    const Opened *opened[SIDE_COUNT]; /* a lone source is SIDE_CMP's */
    Axis sms;
    List specimens;
    const char *file; /* if set, its kernels are the only specimen */
    Text facts[SIDE_COUNT];
} Survey;

static inline const SourceOps *survey_ops(const Survey *survey) {
    return ENGINES[survey->opened[SIDE_CMP]->engine]->source;
}

static inline Specimen *survey_specimen(const Survey *survey, size_t number) {
    return LIST_AT(&survey->specimens, Specimen, number);
}

void survey_free(Survey *survey);

/* Those of --sm, or else every one that exists. */
bool survey_choose_sms(const Axes *axes, Axis *sms, Error *error);

/* The bit of an SM in a Specimen's set; 0 if the survey lacks it. */
uint32_t survey_sm_bit(const Survey *survey, uint32_t sm);

/* A call that is there already only gains the SMs. */
void survey_add(Survey *survey, const Specimen *specimen);

/* One side's facts of one specimen, which are borrowed. */
Text survey_facts(const Survey *survey, Side side, uint32_t specimen);

/* NULL if there is none. */
const Fact *facts_find(const Text *facts, FactKind kind, uint32_t sm, uint64_t n);

/* Begins a row with the call's name, and its problem if it is a primitive's. */
void survey_begin_row(const Survey *survey, uint32_t number, uint32_t sm, Table *table);

/* A call and an SM for each distinct way in which two sources select or launch differently. */
typedef struct {
    uint32_t specimen, sm;
    uint64_t hash; /* of the family and the difference */
} SurveyChange;

void survey_list_changes(const Survey *survey, List *changes);

/* These append rows, but none for a call and SM that the table has. survey_put_selections takes only those families.
 * A call that only the old source compiles is a misfit too. */
void survey_put_selections(const Survey *survey, uint32_t families, Table *diff);
void survey_put_launches(const Survey *survey, Table *table);
void survey_put_misfits(const Survey *survey, Table *table);
void survey_put_policies(const Survey *survey, Table *table);

/* Counts the calls and SMs whose largest input gets another grid or block in its last launch. */
size_t survey_count_reshaped(const Survey *survey);

/* Those of which some call prints its policy in each source. */
uint32_t survey_printing_families(const Survey *survey);

/* Counts the calls of which that side knows nothing. */
size_t survey_count_lacks(const Survey *survey, Side side);

/* Whether the compiler refused some call of a side, and took none. */
bool survey_is_broken(const Survey *survey);

/* Appends a line for each reason why some calls are unknown. */
void survey_list_lacks(const Survey *survey, Text *out);

/* A row of the table of machine code that is DIFFERENT. */
typedef struct {
    size_t row;
    const Fact *kernels[SIDE_COUNT];
} KernelPair;

/* Appends a row for each kernel, and to `pairs` those that differ. They point into the survey. */
void survey_put_code(const Survey *survey, Table *table, List *pairs);

extern const TableKind CODE_TABLE, LAUNCH_TABLE, MISFIT_TABLE, CALL_POLICY_TABLE;

/* A misfit's `finding`. */
#define MISFIT_NEW "new"
#define MISFIT_OLD "old"

static inline size_t rows_changed(const Table *table) {
    return table->rows - table_count_is(table, COLUMN_STATUS, "SAME");
}

#endif
