/* Says in plain words what kind of mistake a failure points to. That is a guess, from what the shrunk case still needs
 * in order to fail. */
#ifndef ENGINE_VERIFY_MISTAKES_H
#define ENGINE_VERIFY_MISTAKES_H

#include "engine/verify/case.h"
#include "engine/verify/outcome.h"

typedef struct {
    const Case *item;
    const Outcome *outcome;
    bool comes_and_goes;
    bool needs_rubbish; /* it never failed on scratch of zeros */
} Clues;

const char *mistake_of(const Clues *clues);

#endif
