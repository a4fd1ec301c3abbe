/* Generated segments. How many there are sizes an array, so they are laid before the arrays are placed. */
#ifndef ENGINE_VERIFY_SEGMENTS_H
#define ENGINE_VERIFY_SEGMENTS_H

#include "engine/verify/data_spec.h"

/* The density at which KEYS_UNIFORM makes every item a head. Segments are then given by offsets, and are no rows. */
uint64_t density_of_singles(Primitive primitive);

/* The length of every segment but the last; 0 if they differ. */
uint64_t segments_row(const DataSpec *data_spec);

/* Sets the problem's `segments`, if it takes any and they are not the user's. With `needs_offsets`, rows get those too.
 * It fails if the offsets do not fit their type. */
bool segments_lay(Problem *problem, const DataSpec *data_spec, bool needs_offsets, Error *error);

/* Writes the offsets of a problem that was laid. Later seeds of the data leave them as they are. */
void segments_write(const Problem *problem, const DataSpec *data_spec, void *offsets);

/* How many of the problem's segments start before that item. */
uint64_t segments_before(const Problem *problem, const void *offsets, uint64_t item);

/* False for a problem that has no segments. */
bool segments_start_at(const Problem *problem, const void *offsets, uint64_t item);

/* Gives each item of the block a 1 if it starts a segment, and else a 0. */
void segments_mark(const Problem *problem, const void *offsets, const ArrayBlock *block);

#endif
