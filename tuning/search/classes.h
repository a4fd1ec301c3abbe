/* Tuning by class: one problem is searched, and its rules cover all that move data alike. */
#ifndef TUNING_CLASSES_H
#define TUNING_CLASSES_H

#include "tuning/profile/save.h"
#include "tuning/search/study.h"

/* Appends the Problem that stands for each class of the primitive. Together they cover all of its problems. */
bool classes_problems(Primitive primitive, List *problems, Error *error);

/* Appends a NewRule for each band. They cover the study's problem, or with `whole_class` the class it stands for.
 * `source` is borrowed. */
void classes_rules(const Study *study, bool whole_class, const char *source, List *rules);

#endif
