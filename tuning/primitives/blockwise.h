/* Lets the reference work on blocks at once: a summary needs nothing earlier, and advancing by one is quick. */
#ifndef TUNING_PRIMITIVES_BLOCKWISE_H
#define TUNING_PRIMITIVES_BLOCKWISE_H

#include "tuning/primitives/reference.h"

Reference reference_summarise(const Problem *problem, const DataBlock *block);
void reference_advance(const Problem *problem, Reference *reference, const DataBlock *block, const Reference *summary);

#endif
