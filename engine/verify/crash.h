/* The user's code runs only in a worker. If it crashes or hangs there, the worker says where, and ends. */
#ifndef ENGINE_VERIFY_CRASH_H
#define ENGINE_VERIFY_CRASH_H

#include "util/tool.h"

#include <signal.h>
#include <stdint.h>
#include <time.h>

/* It runs in the signal's handler, with the user's frames below it. Their code holds no locks, so it may call anything.
 * The signal is SIGVTALRM if the time ran out. */
typedef void CrashExplainer(const void *context, int32_t signal, Error *error);

typedef struct {
    CrashExplainer *explain;
    const void *context;
    bool is_timed;
    timer_t timer;
    stack_t earlier_stack;
    uint8_t stack[128 << 10]; /* for the handler, since endless recursion uses up the thread's */
} CrashWatch;

/* `end` does not return. */
void crashes_report_to(void (*end)(const Error *error));

/* For any thread, around work that calls the user's code. `seconds` is of that thread's CPU time, or 0 for no limit.
 * A crash anywhere else ends the process as it would have. */
void crash_watch_begin(CrashWatch *watch, CrashExplainer *explain, const void *context, uint32_t seconds);

/* For an explainer: "recurrence.c:7", from the innermost frame of that object whose file is the user's. It is empty if
 * addr2line does not tell. */
typedef bool CrashFileTest(const void *context, const char *name);
ShortText crash_place(const SharedObject *object, CrashFileTest *is_users, const void *context);

/* Harmless on a watch that has not begun. */
void crash_watch_end(CrashWatch *watch);

#endif
