/* Traces in Chrome's format, which Perfetto opens: a process for each contestant's SM, and a thread for each row. */
#ifndef ENGINE_TRACE_CHROME_H
#define ENGINE_TRACE_CHROME_H

#include "engine/trace/trace.h"

/* It starts as {0}. */
typedef struct {
    Text json;
    uint32_t processes;
} ChromeTrace;

/* Each SM gets the tiles of its Timeline, and a mark where others are left out. */
void chrome_add(ChromeTrace *chrome, const char *contestant, const Trace *trace);

/* Ends the text, once it has a process. */
void chrome_finish(ChromeTrace *chrome);

#endif
