/* The knobs that the Tune view lists for a policy: those that its engine shares with the other, then CUB's own. */
#ifndef TUI_VIEWS_TUNE_KNOB_ROWS_H
#define TUI_VIEWS_TUNE_KNOB_ROWS_H

#include "engine/engines/engine.h"
#include "tuning/policy/cub_knobs.h"

/* A KnobId, or KNOB_COUNT more than a CubKnobId. */
typedef uint32_t KnobRow;

enum { KNOB_ROWS_MOST = KNOB_COUNT + CUB_KNOB_COUNT };

int32_t knob_rows(EngineId engine, Primitive primitive, Algorithm algorithm, KnobRow rows[KNOB_ROWS_MOST]);
const char *knob_row_name(KnobRow row);
ShortText knob_row_text(KnobRow row, const CubPolicy *policy);
void knob_row_step(KnobRow row, CubPolicy *policy, bool up);

/* "32 to 1024", or the names of its choices. */
PolicyText knob_row_range(KnobRow row);

/* Appends an Offer for each value, or for a spread of them where there are many. */
void knob_row_offer(KnobRow row, const Problem *problem, List *offers);

bool knob_row_is_number(KnobRow row);

/* It leaves the policy alone on failure. */
bool knob_row_parse(KnobRow row, const char *text, CubPolicy *policy, Error *error);

#endif
