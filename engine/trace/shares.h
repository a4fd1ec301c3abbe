/* What a trace comes to, over all SMs. docs/why.md defines each figure. */
#ifndef ENGINE_TRACE_SHARES_H
#define ENGINE_TRACE_SHARES_H

#include "engine/table/figures.h"
#include "engine/trace/trace.h"

void shares_of_trace(const Trace *trace, const Plan *plan, Figures *figures);

#endif
