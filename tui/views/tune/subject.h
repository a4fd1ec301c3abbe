/* What the Tune view does differently for our kernels and for a chosen tree's. */
#ifndef TUI_VIEWS_TUNE_SUBJECT_H
#define TUI_VIEWS_TUNE_SUBJECT_H

#include "tui/screen/app.h"
#include "tuning/policy/cub_knobs.h"

typedef struct {
    EngineId engine;
    const char *baseline;   /* what an edit is set against */
    const char *contestant; /* the baseline's name in a comparison */
    double settle_seconds;  /* before a trial, so that a held key does not start a worker for each step */
    /* What is selected now, with a part to start from for each algorithm. False if nothing can run. */
    bool (*selected)(const App *app, const Problem *problem, CubPolicy *policy);
    bool (*can_launch)(const App *app, const Problem *problem, const CubPolicy *policy, Error *error);
    /* Appends "label<TAB>text" lines about a policy that can. */
    void (*describe)(App *app, const Problem *problem, const CubPolicy *policy, Text *out);
} TuneOps;

const TuneOps *tune_subject(const App *app);

#endif
