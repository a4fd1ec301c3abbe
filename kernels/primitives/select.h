/* Select: unique, where flags or a predicate make the heads and the values are listed. */
#ifndef SS_SELECT_H
#define SS_SELECT_H

#include "primitives/unique.h"

#endif
