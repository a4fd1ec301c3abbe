/* The knobs that the Tune view lists for a policy: those that all engines share, then the engine's own. */
#ifndef TUI_VIEWS_TUNE_KNOB_ROWS_H
#define TUI_VIEWS_TUNE_KNOB_ROWS_H

#include "engine/engines/engine.h"

typedef struct {
    const OwnKnob *own; /* NULL for a shared knob */
    uint32_t id;        /* a KnobId, or its number among the engine's own */
} KnobRow;

enum { KNOB_ROWS_MOST = KNOB_COUNT + OWN_KNOBS_MOST };

int32_t knob_rows(EngineId id, Primitive primitive, Algorithm algorithm, KnobRow rows[KNOB_ROWS_MOST]);
const char *knob_row_name(KnobRow row);
ShortText knob_row_text(KnobRow row, const FullPolicy *policy);
void knob_row_step(KnobRow row, FullPolicy *policy, bool up);

/* "32 to 1024", or the names of its choices. */
PolicyText knob_row_range(KnobRow row);

/* Appends an Offer for each value, or for a spread of them where there are many. */
void knob_row_offer(KnobRow row, const Problem *problem, List *offers);

bool knob_row_is_number(KnobRow row);

/* It leaves the policy alone on failure. */
bool knob_row_parse(KnobRow row, const char *text, FullPolicy *policy, Error *error);

#endif
