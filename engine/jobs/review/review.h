/* A review of two CCCL trees or two profiles: what is selected, the machine code, the checks and the times. */
#ifndef ENGINE_JOBS_REVIEW_REVIEW_H
#define ENGINE_JOBS_REVIEW_REVIEW_H

#include "engine/report/report.h"
#include "engine/request/request.h"

typedef enum { REVIEW_SELECTION, REVIEW_CODE, REVIEW_CHECKS, REVIEW_SPEED, REVIEW_PARTS } ReviewPart;

typedef struct {
    Request request; /* with a source, both sides have theirs opened */
    Table tables[REVIEW_PARTS];
    Error not_run[REVIEW_PARTS]; /* why a part is missing or cut short; an empty message if it is whole */
    List headers;                /* of HeaderChange, where two trees are compared */
    uint32_t touched;            /* a bit for each primitive under review that includes one of them */
    List plans;                  /* whose machine code is compared */
    Axis code_sms, lacking_sms;  /* that it is compiled for, and that nvcc does not have */
    List targets;                /* what is checked and timed */
    List checked;                /* the same, at a size which gets a tree's kernels for 64-bit offsets checked too */
    uint32_t device_sm;
    bool is_whole;  /* no error or interrupt stopped it */
    size_t changes; /* distinct pairs of an old and a new policy */
    size_t changes_run, changes_unrunnable;
} Review;

/* Finds what is selected differently, and which headers differ. The review is to be freed, even on failure. */
bool review_open(Review *review, const Request *request, Error *error);
void review_free(Review *review);

/* Chooses `plans` and the SMs: a sample of problems, and one for each changed policy on each SM. */
bool review_choose_code(Review *review, Error *error);

/* Fills the table of machine code from each side's MachineCode. */
void review_compare_code(Review *review, const Text kernels[SIDE_COUNT]);

/* Chooses `targets`: a problem for each changed policy, those whose code for this SM changed, and one for each
 * primitive that includes a changed header. */
void review_choose_targets(Review *review, uint32_t device_sm);

/* The request for REVIEW_CHECKS or REVIEW_SPEED. */
Request review_request(const Review *review, ReviewPart part);

/* Counts the rows of the table of machine code that are not SAME. */
size_t review_code_changes(const Review *review);

/* Whether a selection or a kernel that was compared is different. */
bool review_found_change(const Review *review);

extern const TableKind CODE_TABLE;

enum { REVIEW_TABLE_FILES = 4 };

/* The tables come first, by ReviewPart, and then the report as Markdown and as a page. */
extern const char *const REVIEW_FILES[REVIEW_TABLE_FILES + 2];

/* Appends a line of the report (report.c) for each part, in plain words. */
void review_list_verdicts(const Review *review, Text *out);

void review_write(const Review *review, const Printer *printer, Text *out);

#endif
