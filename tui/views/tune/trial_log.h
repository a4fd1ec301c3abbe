/* The Tune view's finished trials: listed on the screen, and kept as rows to export. */
#ifndef TUI_VIEWS_TUNE_TRIAL_LOG_H
#define TUI_VIEWS_TUNE_TRIAL_LOG_H

#include "engine/engines/engine.h"
#include "engine/table/table.h"
#include "tui/screen/draw.h"

typedef struct {
    Problem problem;
    uint64_t conditions; /* tells apart the SMs, engines, devices and data that trials ran with */
    EngineId engine;
    FullPolicy policy;
    char change[96];
    ShortText status;
    double us, percent; /* NaN unless it was timed */
} LoggedTrial;

/* It starts as {0}. */
typedef struct {
    List trials;  /* of LoggedTrial, the oldest first */
    Table checks; /* from the emulator */
    Table times;
} TrialLog;

/* `trial` has its problem, conditions and policy; the rest is filled from the rows. */
void trial_log_add(TrialLog *log, LoggedTrial trial, const Table *rows);

/* The last one of this problem and conditions with that algorithm and shape; or NULL. */
const LoggedTrial *trial_log_find(const TrialLog *log, const LoggedTrial *like);

/* The latest ones, as many as fit. */
void trial_log_draw(const TrialLog *log, Rect rect);
void trial_log_free(TrialLog *log);

#endif
