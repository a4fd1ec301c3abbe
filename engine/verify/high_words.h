/* Checks that lookback carries a count or a position past 2^32 from tile to tile, without an input of that size. */
#ifndef ENGINE_VERIFY_HIGH_WORDS_H
#define ENGINE_VERIFY_HIGH_WORDS_H

#include "engine/verify/round.h"

/* For a round that has been set up on a fresh workspace, with our lookback kernel of a primitive that compacts. Its
 * outputs are not checked. */
bool high_words_check(Round *round, Error *error);

#endif
