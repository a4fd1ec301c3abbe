/* Runs the parts of a review in turn. */
#ifndef TUI_CLI_REVIEWING_H
#define TUI_CLI_REVIEWING_H

#include "engine/jobs/review/review.h"
#include "tui/cli/commands.h"

/* How far a review goes. A bisection wants only what shows the change that it follows. */
typedef enum { DEPTH_SELECTION, DEPTH_LAUNCHES, DEPTH_CODE, DEPTH_CHECKS, DEPTH_ALL } Depth;

/* It starts as {0}, and must not move. */
typedef struct {
    Review review;
    SourceJob jobs[SIDE_COUNT];
    bool is_open; /* so there is something to report, even after a failure */
} Reviewing;

/* `code_sms` may be NULL. After a failure, that part and the later ones say why they are missing. */
bool reviewing_run(Reviewing *reviewing, const Options *options, const Request *request, Depth depth,
                   const Axis *code_sms, Error *error);
void reviewing_free(Reviewing *reviewing);

/* Takes the review of two revisions, and leaves in its place that of the first commit that differs as they do. If
 * `is_sure` is cleared, that is one of several which the review covers. */
bool bisect(Reviewing *reviewing, const Options *options, bool *is_sure, Error *error);

#endif
