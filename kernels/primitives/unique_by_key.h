/* Unique by key: unique, with each head's value listed beside its key. */
#ifndef SS_UNIQUE_BY_KEY_H
#define SS_UNIQUE_BY_KEY_H

#include "primitives/unique.h"

#endif
