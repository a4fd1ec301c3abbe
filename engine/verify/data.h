/* Inputs. Any block of an input can be made on its own, so none has to be held whole on the host. */
#ifndef ENGINE_DATA_H
#define ENGINE_DATA_H

#include "engine/verify/data_spec.h"

/* What is timed, unless the user gives data. */
DataSpec data_spec_for_timing(uint64_t density, uint64_t seed);

/* The field that the data spec's density is a value of; FIELD_COUNT if it has none. */
FieldId data_spec_density_field(const Problem *problem, const DataSpec *data_spec);

/* `first` is a multiple of DATA_BLOCK_ITEMS, and the arrays have room up to the next. */
void data_make(const Problem *problem, const DataSpec *data_spec, const DataBlock *block);

/* Whether every way of grouping the items gives the same bits. */
bool data_is_exact(const Problem *problem, const DataSpec *data_spec);

#endif
