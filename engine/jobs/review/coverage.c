/* What a review of two trees looked at, and what it did not. */
#include "engine/jobs/review/review.h"
#include "util/printable.h"

static void put_families_line(const Review *review, const char *lead, uint32_t families, const char *rest, Text *out) {
    Text names = {0};
    review_put_some_families(review, families, &names);
    if (families != 0) {
        text_put_line(out, "%s%s%s", lead, text_string(&names), rest);
    }
    text_free(&names);
}

uint32_t review_printing_families(const Review *review) {
    return survey_printing_families(&review->surveys[SURVEY_POLICIES]) |
           survey_printing_families(&review->surveys[SURVEY_SAMPLE]);
}

static void list_covered(const Review *review, Text *out) {
    const Survey *const sample = &review->surveys[SURVEY_SAMPLE];
    const char *const sms = axes_given(&review->request.axes, FIELD_SM) ? "the SMs that are named" : "every SM";
    char rest[256];
    text_put_line(out, "Compared:");
    FORMAT(rest, ", for %s and %s.",
           request_names_problems(&review->request) ? "the problems that are named" : "every problem", sms);
    put_families_line(review, "  What the selectors answer for ", review->answered, rest, out);
    FORMAT(rest, " print, on %s.", sms);
    put_families_line(review, "  The policies that the calls of ", review_printing_families(review) & ~review->answered,
                      rest, out);
    if (review->tables[REVIEW_LAUNCHES].rows > 0) {
        FORMAT(rest, ", at several sizes on %s. launches.csv names the calls.", sms);
        put_families_line(review, "  The launches of ", review->touched, rest, out);
    }
    if (review->tables[REVIEW_CODE].rows > 0) {
        Text compiled = {0};
        review_put_sms(&review->code_sms, &compiled);
        text_put_line(
            out,
            "  The kernels of each call in code.csv, %zu in all, as nvcc %s compiles them for %s, or for the SM "
            "whose policy changed.",
            sample->specimens.count + review->surveys[SURVEY_FILE].specimens.count,
            sample->opened[SIDE_CMP]->compiler.text, text_string(&compiled));
        text_free(&compiled);
    }
}

static void list_refusals(const Review *review, Text *out) {
    const uint32_t refused = review->touched & PRIMITIVE_FAMILIES & ~review->answered;
    const char *reason = NULL;
    char rest[2 * ERROR_MESSAGE_BYTES];
    for (uint32_t i = 0; reason == NULL && i < SIDE_COUNT * PRIMITIVE_COUNT; ++i) {
        reason = review_engine(review)->source->refusal(review->request.sides[i % SIDE_COUNT].subject.opened,
                                                        (Primitive)(i / SIDE_COUNT));
    }
    FORMAT(rest, ", and so their other types, their checks and their speed. %s.",
           reason != NULL ? reason : "They were not asked");
    put_families_line(review, "  The selectors of ", refused, rest, out);
}

void review_list_coverage(const Review *review, Text *out) {
    const Table *const launches = &review->tables[REVIEW_LAUNCHES];
    size_t unreached = 0;
    Text lacks = {0};
    if (review->not_run[REVIEW_LAUNCHES].message[0] != '\0') {
        text_put_line(out, "The review was cut short, and covers only the rows in its tables.");
        return;
    }
    if (review->touched != 0 || review->tables[REVIEW_CODE].rows > 0) {
        list_covered(review, out);
    }
    text_put_line(out, "Not compared:");
    for (size_t i = 0; i < review->headers.count; ++i) {
        unreached += (LIST_AT(&review->headers, const HeaderChange, i)->included_by & review->touched) == 0;
    }
    if (unreached > 0) {
        text_put_line(out, "  %zu header%s that no call under review includes%s.", unreached, unreached == 1 ? "" : "s",
                      review->request.also != NULL ? ", except as far as the file of --also uses them"
                                                   : ". --also FILE.cu adds kernels of your own");
    }
    put_families_line(review, "  ", review->including & ~review->touched,
                      ": they include a file of policies that differs, but have their own. Name them with --primitive.",
                      out);
    put_families_line(review, "  More than a call or two of ", review->touched & ~review->sampled,
                      ". Name them with --primitive for their other forms and types.", out);
    list_refusals(review, out);
    put_families_line(review, "  The policies of ",
                      review->touched & ~review->answered & ~review_printing_families(review),
                      ", which a tree does not print. A change may still show in their kernels or launches.", out);
    survey_list_lacks(&review->surveys[SURVEY_SAMPLE], &lacks);
    survey_list_lacks(&review->surveys[SURVEY_FILE], &lacks);
    for (char *cursor = lacks.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        text_put_line(out, "  %s.", line);
    }
    if (table_count_is(launches, COLUMN_STATUS, "SKIP") > 0) {
        text_put_line(out,
                      "  The launches of the %zu rows that are SKIP, whose host code needs more than the stand-in for "
                      "the runtime has.",
                      table_count_is(launches, COLUMN_STATUS, "SKIP"));
    }
    if (review->touched != 0) {
        text_put_line(out, "  The kernels of other types, overloads and SMs, and those that only a newer nvcc selects; "
                           "the arguments of "
                           "launches; and code that none of these calls uses, even in a header that they include.");
    }
    text_free(&lacks);
}
