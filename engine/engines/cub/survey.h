/* The parts of a survey, which learns a tree's Facts from its public calls alone. */
#ifndef ENGINE_ENGINES_CUB_SURVEY_H
#define ENGINE_ENGINES_CUB_SURVEY_H

#include "engine/engines/cub/nvcc.h"
#include "engine/engines/facts.h"
#include "tuning/problem/axes.h"

/* Appends the facts of each Specimen in turn. Policies and launches are for all of `sms`. The cubins are written into
 * `folder`, unless it is empty. */
bool cub_survey(const Cccl *cccl, const Sources *sources, const List *specimens, const Axis *sms, uint32_t threads,
                const char *folder, Text *facts, Error *error);

/* The same for all the kernels of a file of the user's, as specimen 0. It is compiled for those of `sms` that nvcc has,
 * and is never run. */
bool cub_survey_file(const Cccl *cccl, const Sources *sources, const char *file, const Axis *sms, const char *folder,
                     Text *facts, Error *error);

/* Writes each FACT_CUBIN among the facts there, unless `folder` is empty. */
bool code_write_cubins(const Text *facts, const char *folder, Error *error);

/* These two read a built survey.cu, and give each fact the number of its entry. */
bool code_read_kernels(const NvccBuild *build, size_t entry_count, const Axis *targets, Text *facts, Error *error);
bool launches_read(const NvccBuild *build, Text *facts, Error *error);

/* Every kernel of a unit that was built as one cubin. */
bool code_read_file(const NvccBuild *build, uint32_t target, Text *facts, Error *error);

/* The last of the names that a mangled one starts with. */
ShortText code_plain_name(const char *mangled);

/* The product of the extent that follows those words, such as 3x4x1; 0 if the text lacks them. */
uint64_t code_product_after(const char *text, const char *words, char separator);

/* Appends a FACT_MISFIT for each SM on which these facts, all of one specimen, do not agree. */
void misfits_find(const Specimen *specimen, const Text *facts, Text *misfits);

#endif
