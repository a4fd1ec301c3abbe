/* The parts of a row that several primitives have in common. */
#ifndef TUNING_PRIMITIVES_COMMON_PARTS_H
#define TUNING_PRIMITIVES_COMMON_PARTS_H

#include "tuning/primitives/reference.h"

/* A class for each size of item; the same, by flags and by a predicate; and one for sizes of value and key. */
extern const TuningClass CLASSES_BY_SIZE[], CLASSES_BY_SIZE_AND_WAY[], CLASSES_BY_TWO_SIZES[];

/* A row's `formats`: for one that joins values, one that has only keys, and one that keeps values by flags or a
 * predicate. */
extern const Variety FORMATS_OF_JOINING[], FORMATS_OF_KEYS[], FORMATS_OF_KEEPING[];

/* scan_reference.c serves the scans, and select_reference.c select and partition. */
extern const ReferenceOps SCAN_REFERENCE, SELECT_REFERENCE;

CarryShape carry_of_value(uint32_t value_words);
CarryShape carry_of_count(uint32_t value_words);
CarryShape carry_of_count_and_position(uint32_t value_words);

/* Unique's `run`, for any primitive whose first input is its keys and whose first output lists them. Returns how many
 * it listed. */
uint32_t reference_list_first_keys(const Problem *problem, Reference *reference, const DataBlock *block,
                                   Expected *expected);

#endif
