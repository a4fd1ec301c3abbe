/* The parts of a row that several primitives have alike. */
#ifndef TUNING_PRIMITIVES_ALIKE_H
#define TUNING_PRIMITIVES_ALIKE_H

#include "tuning/problem/primitive.h"

/* A class for each size of item; the same, by flags and by a predicate; and one for sizes of value and key. */
extern const TuningClass CLASSES_BY_SIZE[], CLASSES_BY_SIZE_AND_WAY[], CLASSES_BY_TWO_SIZES[];

CarryShape carry_of_count(uint32_t value_words);
CarryShape carry_of_count_and_position(uint32_t value_words);

#endif
