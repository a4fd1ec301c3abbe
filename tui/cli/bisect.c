/* review --bisect: halves the commits between two revisions, by reviewing the old one against each. */
#include "tui/cli/reviewing.h"
#include "util/memory.h"

/* What is followed: the first of these in which the two ends differ. */
typedef enum { SIGN_FAILURE, SIGN_SLOW, SIGN_MISFIT, SIGN_SELECTION, SIGN_LAUNCHES, SIGN_CODE, SIGN_COUNT } Sign;

static const struct {
    const char *change;
    Depth depth;
} SIGNS[SIGN_COUNT] = {{"a check fails", DEPTH_CHECKS},
                       {"a row is SLOW", DEPTH_ALL},
                       {"a call does not compile, or does not run as written", DEPTH_CODE},
                       {"the selection changes", DEPTH_SELECTION},
                       {"a launch changes", DEPTH_LAUNCHES},
                       {"a kernel changes", DEPTH_CODE}};

typedef enum { AS_OLD, CHANGED, UNREADABLE } Finding;

typedef struct {
    const char *source, *description;
} Commit;

typedef struct {
    const Options *options;
    Path old;
    Text lines;
    List commits; /* the first is the old end, and the last has the new end's headers */
    Sign sign;
    Axis code_sms;
    bool by_shapes; /* the selection's change shows in a grid or a block, which any tree gives away */
    size_t lacks;   /* the calls that an end could not compile */
    size_t tried, unreadable;
} Bisection;

static bool shows(const Review *review, Sign sign) {
    const Table *const tables = review->tables;
    const bool signs[SIGN_COUNT] = {review_failures(review, REVIEW_CHECKS).new > 0,
                                    summary_tally(&tables[REVIEW_SPEED]).slow > 0,
                                    review_failures(review, REVIEW_FIT).new > 0,
                                    tables[REVIEW_SELECTION].rows > 0,
                                    table_count_is(&tables[REVIEW_LAUNCHES], COLUMN_STATUS, "DIFFERENT") > 0,
                                    table_count_is(&tables[REVIEW_CODE], COLUMN_STATUS, "DIFFERENT") > 0};
    return signs[sign];
}

static size_t count_reshaped(const Review *review) {
    return survey_count_reshaped(&review->surveys[SURVEY_POLICIES]) +
           survey_count_reshaped(&review->surveys[SURVEY_SAMPLE]);
}

static Finding judge(const Bisection *bisection, const Review *review) {
    const bool compiles = survey_count_lacks(&review->surveys[SURVEY_SAMPLE], SIDE_CMP) <= bisection->lacks;
    const bool tells_selection = (review->touched & ~review->answered & ~review_printing_families(review)) == 0;
    if ((shows(review, bisection->sign) && (compiles || bisection->sign != SIGN_MISFIT)) ||
        (bisection->sign == SIGN_SELECTION && !tells_selection && bisection->by_shapes && count_reshaped(review) > 0)) {
        return CHANGED;
    }
    const bool was_run = bisection->sign > SIGN_SLOW || review->touched == 0 ||
                         (review->answered == (review->touched & PRIMITIVE_FAMILIES) &&
                          rows_disturbed(&review->tables[REVIEW_SPEED]) == 0);
    return compiles && was_run && (bisection->sign != SIGN_SELECTION || tells_selection || bisection->by_shapes)
               ? AS_OLD
               : UNREADABLE;
}

static Request request_between(const Bisection *bisection, size_t old, size_t new) {
    Request request = bisection->options->request;
    request.sides[SIDE_REF].subject.source = LIST_AT(&bisection->commits, const Commit, old)->source;
    request.sides[SIDE_CMP].subject.source = LIST_AT(&bisection->commits, const Commit, new)->source;
    return request;
}

/* It fails if the machine or the user stopped it, and not the commit. */
static bool try_commit(Bisection *bisection, size_t number, Finding *finding, Error *error) {
    static const char *const words[] = {
        [AS_OLD] = "as the old tree", [CHANGED] = "changed", [UNREADABLE] = "cannot be read"};
    const Request request = request_between(bisection, 0, number);
    Reviewing *const step = NEW(Reviewing);
    const bool ran =
        reviewing_run(step, bisection->options, &request, SIGNS[bisection->sign].depth, &bisection->code_sms, error);
    *finding = ran ? judge(bisection, &step->review) : UNREADABLE;
    reviewing_free(step);
    free(step);
    const bool ok = ran || error->kind == ERROR_SOURCE || error->kind == ERROR_INPUT;
    if (ok) {
        console_say("bisect: %s: %s", words[*finding], LIST_AT(&bisection->commits, const Commit, number)->description);
        ++bisection->tried;
        bisection->unreadable += *finding == UNREADABLE;
    }
    return ok;
}

/* The change comes after `good`, and no later than `bad`. Unreadable commits come in runs, so the search goes to each
 * edge of those that it has met, and then to the middle of the widest gaps among them. */
static bool search(Bisection *bisection, size_t *good, size_t *bad, Error *error) {
    enum { MOST_INNER_TRIES = 4 };
    bool *const skipped = NEW_ARRAY(bool, bisection->commits.count);
    bool ok = true;
    for (uint32_t inner_tries = 0; ok;) {
        size_t next = 0;
        size_t widest = 1;
        bool is_inner = true;
        for (size_t from = *good, to = from + 1; to <= *bad; ++to) {
            const bool is_edge = from == *good || to == *bad;
            if (to < *bad && !skipped[to]) {
                continue;
            }
            if (to - from > 1 && (is_edge == is_inner ? is_edge : to - from > widest)) {
                next = from + (to - from) / 2;
                widest = to - from;
                is_inner = !is_edge;
            }
            from = to;
        }
        Finding finding = UNREADABLE;
        if (next == 0 || (is_inner && inner_tries++ == MOST_INNER_TRIES)) {
            break;
        }
        ok = try_commit(bisection, next, &finding, error);
        skipped[next] = finding == UNREADABLE;
        *good = finding == AS_OLD ? next : *good;
        *bad = finding == CHANGED ? next : *bad;
    }
    free(skipped);
    return ok;
}

static bool list_commits(Bisection *bisection, const Review *ends, Error *error) {
    const SideRequest *const sides = ends->request.sides;
    bisection->old = sides[SIDE_REF].subject.opened->source;
    LIST_PUSH(&bisection->commits, (Commit){bisection->old.text});
    if (!review_engine(ends)->source->list_commits(bisection->old.text, sides[SIDE_CMP].subject.opened->source.text,
                                                   &bisection->lines, error)) {
        return false;
    }
    for (char *cursor = bisection->lines.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        const char *const source = strsep(&line, "\t");
        const Commit commit = {source, line};
        LIST_PUSH(&bisection->commits, commit);
    }
    return true;
}

static void write_preface(const Bisection *bisection, size_t good, size_t bad, char *preface, size_t size) {
    const Commit *const commits = bisection->commits.items;
    const char *const change = SIGNS[bisection->sign].change;
    if (bad == good + 1) {
        format_into(preface, size, "%s first at %s", change, commits[bad].description);
    } else {
        format_into(preface, size,
                    "%s at one of the %zu commits from %.300s to %.300s. Those tried before the last cannot be read",
                    change, bad - good, commits[good + 1].description, commits[bad].description);
    }
    format_append(preface, size, ". Of %zu commits that touch a header, %zu were tried, and %zu of those passed over",
                  bisection->commits.count - 1, bisection->tried, bisection->unreadable);
}

bool bisect(Reviewing *reviewing, const Options *options, bool *is_sure, Error *error) {
    Review *const review = &reviewing->review;
    const Survey *const sample = &review->surveys[SURVEY_SAMPLE];
    Bisection bisection = {options, .code_sms = review->code_sms, .by_shapes = count_reshaped(review) > 0,
                           .lacks = MAX(survey_count_lacks(sample, SIDE_REF), survey_count_lacks(sample, SIDE_CMP))};
    while (bisection.sign < SIGN_COUNT &&
           (!shows(review, bisection.sign) || (bisection.sign == SIGN_SLOW && !options->fail_on_slow))) {
        ++bisection.sign;
    }
    if (bisection.sign == SIGN_COUNT) {
        FORMAT(review->preface, "there is nothing to look for, since no check, selection, launch or kernel that both "
                                "revisions have differs");
        return true;
    }
    size_t good = 0;
    bool ok = list_commits(&bisection, review, error);
    size_t bad = bisection.commits.count - 1;
    if (ok) {
        console_say("bisect: looking among %zu commits for the first at which %s", bad, SIGNS[bisection.sign].change);
        ok = search(&bisection, &good, &bad, error);
    }
    if (ok) {
        const Request request = request_between(&bisection, good, bad);
        char preface[sizeof review->preface];
        write_preface(&bisection, good, bad, preface, sizeof preface);
        console_say("bisect: %s", preface);
        *is_sure = bad == good + 1;
        reviewing_free(reviewing);
        ok = reviewing_run(reviewing, options, &request, DEPTH_ALL, NULL, error);
        FORMAT(review->preface, "%s", preface);
    } else {
        FORMAT(review->preface, "INCOMPLETE: %.500s. This is the review of the two ends", error->message);
        review->is_whole = false;
    }
    text_free(&bisection.lines);
    list_free(&bisection.commits);
    return ok;
}
