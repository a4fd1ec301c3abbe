/* A card's row, with the verdict that its own evidence gives. docs/signoff.md states the rules. */
#ifndef ENGINE_JOBS_SIGNOFF_VERDICT_H
#define ENGINE_JOBS_SIGNOFF_VERDICT_H

#include "engine/jobs/signoff/card.h"

/* `scope` names the flags that narrowed the sign-off, and is empty for a whole one. */
void verdict_add_row(Table *cards, const Card *card, Level level, const char *scope);

#endif
