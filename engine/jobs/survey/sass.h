/* How two kernels' instructions differ, by NVIDIA's disassembler. */
#ifndef ENGINE_JOBS_SURVEY_SASS_H
#define ENGINE_JOBS_SURVEY_SASS_H

#include "engine/jobs/survey/survey.h"

#define SASS_FOLDER "sass"

typedef struct {
    char name[128]; /* of its file, from the review's folder */
    size_t row;     /* the first that it is for */
    Text text;
} SassDiff;

/* Gives each KernelPair's row a summary and the name of its SassDiff, which like pairs share. `folder` has the cubins.
 * Without the disassembler it fails, and says how to get that. */
bool sass_compare(const List *pairs, const char *folder, Table *code, List *diffs, Error *error);

/* Appends the instructions of one function in a listing, a line each. Addresses, labels and registers lose their
 * numbers, since one instruction more would change them all. */
void sass_normalise(const char *listing, const char *symbol, Text *out);

/* Appends the counts of two such texts' instructions, in all and for each kind in which they differ. */
void sass_summarise(const char *old, const char *new, Text *out);

/* Whether that is a SassDiff's name, and so leads nowhere else. */
bool sass_is_name(const char *name);

#endif
