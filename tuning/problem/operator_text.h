/* Makes the user's C fit to be part of a CUDA program, line for line. */
#ifndef TUNING_PROBLEM_OPERATOR_TEXT_H
#define TUNING_PROBLEM_OPERATOR_TEXT_H

#include "tuning/problem/operator_source.h"

/* Fills in what follows from the file's source and name. It refuses a text that lacks a function, that includes
 * another file, or that C and CUDA C++ would read differently. */
bool operator_text_prepare(OperatorFile *file, Error *error);

#endif
