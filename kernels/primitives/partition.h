/* Partition: select, and the other values from the end of the output backwards. */
#ifndef SS_PARTITION_H
#define SS_PARTITION_H

#define SS_LISTS_THE_REST 1

#include "primitives/select.h"

#endif
