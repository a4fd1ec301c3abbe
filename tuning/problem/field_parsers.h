/* The parsers that the rows of field_list.h name. Each adds to an axis what one word of a flag's list stands for. */
#ifndef TUNING_PROBLEM_FIELD_PARSERS_H
#define TUNING_PROBLEM_FIELD_PARSERS_H

#include "tuning/problem/field_row.h"

/* As field_takes, for a row. */
bool field_row_takes(const Field *field, uint64_t choice);

/* A name, a tuple where the field takes those, or "all". */
bool axis_add_choice(const Field *field, const char *text, Axis *axis, Error *error);

/* A size, or first:last[:step], which multiplies by 2^step. */
bool axis_add_sizes(const Field *field, const char *text, Axis *axis, Error *error);
bool axis_add_max_runs(const Field *field, const char *text, Axis *axis, Error *error);

bool axis_add_percent(const Field *field, const char *text, Axis *axis, Error *error);
bool axis_add_sms(const Field *field, const char *text, Axis *axis, Error *error);

#endif
