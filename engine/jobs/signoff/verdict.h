/* A card's row, with the verdict that its own evidence gives. docs/signoff.md states the rules. */
#ifndef ENGINE_JOBS_SIGNOFF_VERDICT_H
#define ENGINE_JOBS_SIGNOFF_VERDICT_H

#include "engine/jobs/signoff/card.h"

void verdict_add_row(Table *cards, const Card *card);

#endif
