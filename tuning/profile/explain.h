/* Says in words why a selection came out as it did. */
#ifndef TUNING_EXPLAIN_H
#define TUNING_EXPLAIN_H

#include "tuning/profile/selector.h"

/* Appends lines of the form "label<TAB>text". A line that continues the one above has an empty label. */
void explain_selection(Text *out, const Layers *layers, const Problem *problem, const SmLimits *limits, Force force,
                       const Selection *selection);

#endif
