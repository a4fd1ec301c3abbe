/* A review of two CCCL trees or two profiles: what is selected, the machine code and its launches, the checks and the
 * times. */
#ifndef ENGINE_JOBS_REVIEW_REVIEW_H
#define ENGINE_JOBS_REVIEW_REVIEW_H

#include "engine/jobs/survey/sass.h"
#include "engine/report/report.h"
#include "engine/request/request.h"

typedef enum {
    REVIEW_SELECTION,
    REVIEW_CODE,
    REVIEW_LAUNCHES,
    REVIEW_FIT,
    REVIEW_CHECKS,
    REVIEW_SPEED,
    REVIEW_HEADERS,
    REVIEW_PARTS
} ReviewPart;

/* The first compiles only host code, for many types. The second compiles a sample's kernels, and the third those of
 * --also. */
typedef enum { SURVEY_POLICIES, SURVEY_SAMPLE, SURVEY_FILE, SURVEY_COUNT } ReviewSurvey;

typedef struct {
    Request request; /* with a source, both sides have theirs opened */
    Table tables[REVIEW_PARTS];
    Error not_run[REVIEW_PARTS]; /* why a part is missing or cut short; an empty message if it is whole */
    char preface[1024];          /* what a bisection found */

    List headers; /* of HeaderChange, where two trees are compared */
    /* Sets of the families under review: those that include one of the headers, those that are looked at, and the
     * primitives among them whose selectors answer in both trees. */
    uint32_t including, touched, answered;
    uint32_t sampled; /* the touched families that get a whole sample, and not a glance */
    Survey surveys[SURVEY_COUNT];
    Axis code_sms; /* that the sample is compiled for */
    List diffs;    /* of SassDiff */
    Error no_sass;

    List targets; /* what is checked and timed */
    List checked; /* the same, at a size which gets a tree's kernels for 64-bit offsets checked too */
    uint32_t device_sm;
    bool is_whole;  /* no error or interrupt stopped it */
    size_t changes; /* distinct pairs of an old and a new policy */
    size_t changes_run, changes_unrunnable;
} Review;

/* Only for a review of two sources. */
static inline const Engine *review_engine(const Review *review) {
    return ENGINES[review->request.sides[SIDE_REF].subject.opened->engine];
}

/* Finds which headers differ; the sources need no answers yet. The review is to be freed, even on failure. */
bool review_open(Review *review, const Request *request, Error *error);
void review_free(Review *review);

/* Finds what the selectors choose differently. Two sources now have the answers of the touched primitives. */
bool review_compare_selections(Review *review, Error *error);

/* Chooses a survey's calls, of which there may be none. Each comes after the facts of the one before. `code_sms` is
 * kept if it is set. With `host_only`, a sample gets no kernels. */
bool review_choose_survey(Review *review, ReviewSurvey which, bool host_only, Error *error);

/* Fills the tables that the surveys give. The folder has their cubins; with NULL there is no SASS. */
void review_take_surveys(Review *review, const char *folder);

/* Chooses `targets`: a problem for each changed policy, those whose code for this SM changed, and one for each
 * primitive that includes a changed header. */
void review_choose_targets(Review *review, uint32_t device_sm);

/* The request for REVIEW_CHECKS or REVIEW_SPEED. */
Request review_request(const Review *review, ReviewPart part);

/* The request that checks the old side where the new one failed. It fills `targets`, which may stay empty. */
Request review_request_of_old(const Review *review, List *targets);

/* Marks each failed check that the old side's table has too. */
void review_mark_old_failures(Review *review, const Table *old);

typedef struct {
    size_t new, old;
} Failures;

/* Of REVIEW_FIT, REVIEW_CHECKS or REVIEW_SPEED; or with REVIEW_PARTS, of all three. */
Failures review_failures(const Review *review, ReviewPart wanted);

/* Whether a selection, a kernel or a launch that was compared is different. */
bool review_found_change(const Review *review);

/* Whether a kernel or a launch differs in a call that is no primitive's. */
bool review_changes_others(const Review *review);

extern const TableKind HEADER_TABLE;

/* The tables come first, by ReviewPart, then the report as Markdown and as a page, and the checks' summary. */
extern const char *const REVIEW_FILES[REVIEW_PARTS + 3];

/* Appends a line of the report (report.c) for each part, in plain words. */
void review_list_verdicts(const Review *review, Text *out);

/* Those whose calls print their policies in both trees. */
uint32_t review_printing_families(const Review *review);

/* Appends the lines that end the report of two trees: what was compared, and what was not. */
void review_list_coverage(const Review *review, Text *out);

void review_write(const Review *review, const Printer *printer, Text *out);

/* These append lists with commas. */
void review_put_families(const Review *review, uint32_t families, Text *out);
void review_put_some_families(const Review *review, uint32_t families, Text *out); /* a long one as a count */
void review_put_sms(const Axis *sms, Text *out);

#endif
