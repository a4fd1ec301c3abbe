#include "engine/jobs/review/review.h"

#include "engine/jobs/compare/compare.h"
#include "engine/jobs/diff/table.h"
#include "engine/jobs/policy/inspect.h"
#include "engine/jobs/summary/summary.h"
#include "engine/jobs/verify/causes.h"
#include "engine/jobs/verify/verify.h"
#include "util/memory.h"

#define FAILS_IN_OLD "; the old tree fails this too"

const char *const REVIEW_FILES[] = {"selection.csv", "code.csv",    "launches.csv", "fit.csv",     "verify.csv",
                                    "compare.csv",   "headers.csv", "review.md",    "report.html", SUMMARY_FILE};

const TableKind HEADER_TABLE = {
    "headers", 0,
    COLUMNS_OF(COLUMN_HEADER, COLUMN_STATUS, COLUMN_INCLUDED_BY, COLUMN_COMPILED_FOR, COLUMN_FORMAT_VERSION),
    .telling = COLUMN_HEADER};

void review_put_families(const Review *review, uint32_t families, Text *out) {
    const Axis each = axis_of_bits(families);
    for (uint32_t i = 0; i < each.count; ++i) {
        text_printf(out, "%s%s", i > 0 ? ", " : "",
                    names_at(review_engine(review)->source->families, (uint32_t)each.values[i]));
    }
}

void review_put_some_families(const Review *review, uint32_t families, Text *out) {
    enum { MOST_NAMED = 13 };
    const uint32_t count = axis_of_bits(families).count;
    const uint32_t all = review_engine(review)->source->families->count;
    if (count > MOST_NAMED || count == 0) {
        text_printf(out, "%s of the %u algorithms",
                    count == all ? "all"
                    : count == 0 ? "none"
                                 : short_printf("%u", count).text,
                    all);
    } else {
        review_put_families(review, families, out);
    }
}

void review_put_sms(const Axis *sms, Text *out) {
    for (uint32_t i = 0; i < sms->count; ++i) {
        text_printf(out, "%ssm_%u", i > 0 ? ", " : "", (uint32_t)sms->values[i]);
    }
}

static void put_header(Review *review, const HeaderChange *change) {
    static const char *const fates[] = {
        [HEADER_EDITED] = "DIFFERENT", [HEADER_ADDED] = "ADDED", [HEADER_REMOVED] = "REMOVED"};
    Table *const table = &review->tables[REVIEW_HEADERS];
    Text families = {0};
    table_add_row(table);
    table_put(table, COLUMN_HEADER, change->name);
    table_put(table, COLUMN_STATUS, fates[change->fate]);
    review_put_families(review, change->included_by, &families);
    table_put_text(table, COLUMN_INCLUDED_BY, &families);
    review_put_families(review, change->included_by & review->touched, &families);
    table_put_text(table, COLUMN_COMPILED_FOR, &families);
    table_put_count(table, COLUMN_FORMAT_VERSION, TABLE_FORMAT_VERSION);
}

/* A family that is named is looked at even if it only includes another's policies. */
static bool compare_headers(Review *review, Error *error) {
    const Request *const request = &review->request;
    const bool ok = review_engine(review)->source->compare_headers(
        request->sides[SIDE_REF].subject.opened, request->sides[SIDE_CMP].subject.opened, &review->headers, error);
    const uint32_t named = request_named_families(request);
    for (size_t i = 0; i < review->headers.count; ++i) {
        const HeaderChange *const change = LIST_AT(&review->headers, const HeaderChange, i);
        review->including |= change->included_by & (named != 0 ? named : ~0U);
        review->touched |= named != 0 ? change->included_by & named : change->serves;
    }
    for (size_t i = 0; i < review->headers.count; ++i) {
        put_header(review, LIST_AT(&review->headers, const HeaderChange, i));
    }
    return ok;
}

bool review_open(Review *review, const Request *request, Error *error) {
    *review =
        (Review){*request,
                 {table_new(&DIFF_TABLE), table_new(&CODE_TABLE), table_new(&LAUNCH_TABLE), table_new(&MISFIT_TABLE),
                  table_new(&VERIFY_TABLE), table_new(&COMPARE_TABLE), table_new(&HEADER_TABLE)}};
    const bool of_sources = request_compares_sources(request);
    for (Side side = 0; !of_sources && side < SIDE_COUNT; ++side) {
        review->request.sides[side].subject.opened = request->subject.opened;
        review->request.sides[side].subject.engine = request->subject.engine;
    }
    return !of_sources || compare_headers(review, error);
}

bool review_compare_selections(Review *review, Error *error) {
    Request request = review->request;
    if (request_compares_sources(&request)) {
        review->answered = review->touched & PRIMITIVE_FAMILIES;
        for (uint32_t i = 0; i < SIDE_COUNT * PRIMITIVE_COUNT; ++i) {
            const Opened *const opened = request.sides[i % SIDE_COUNT].subject.opened;
            const bool refused = review_engine(review)->source->refusal(opened, (Primitive)(i / SIDE_COUNT)) != NULL;
            review->answered &= ~((uint32_t)refused << i / SIDE_COUNT);
        }
        request.axes.axis[FIELD_PRIMITIVE] = axis_of_bits(review->answered);
        if (review->answered == 0) {
            return true;
        }
    }
    table_free(&review->tables[REVIEW_SELECTION]);
    return inspect_changes(&request, &review->tables[REVIEW_SELECTION], error);
}

/* Where the selectors have shown a primitive's changes for every problem, its calls' own words would repeat them. */
void review_take_surveys(Review *review, const char *folder) {
    Table *const tables = review->tables;
    uint32_t families = ~0U;
    List pairs = {0};
    for (size_t row = 0; row < tables[REVIEW_SELECTION].rows; ++row) {
        families &= ~(1U << row_word(&tables[REVIEW_SELECTION], row, COLUMN_PRIMITIVE, &PRIMITIVE_NAMES, 0));
    }
    for (ReviewSurvey which = SURVEY_FILE; which-- > 0;) { /* a sample's launches have their kernels' names */
        survey_put_selections(&review->surveys[which], families, &tables[REVIEW_SELECTION]);
        survey_put_launches(&review->surveys[which], &tables[REVIEW_LAUNCHES]);
    }
    survey_put_misfits(&review->surveys[SURVEY_SAMPLE], &tables[REVIEW_FIT]);
    survey_put_misfits(&review->surveys[SURVEY_FILE], &tables[REVIEW_FIT]);
    survey_put_code(&review->surveys[SURVEY_SAMPLE], &tables[REVIEW_CODE], &pairs);
    survey_put_code(&review->surveys[SURVEY_FILE], &tables[REVIEW_CODE], &pairs);
    Error error;
    if (folder != NULL && pairs.count > 0 &&
        !sass_compare(&pairs, folder, &tables[REVIEW_CODE], &review->diffs, &error)) {
        review->no_sass = error;
    }
    list_free(&pairs);
}

void review_free(Review *review) {
    for (ReviewPart part = 0; part < REVIEW_PARTS; ++part) {
        table_free(&review->tables[part]);
    }
    for (ReviewSurvey which = 0; which < SURVEY_COUNT; ++which) {
        survey_free(&review->surveys[which]);
    }
    for (size_t i = 0; i < review->diffs.count; ++i) {
        text_free(&LIST_AT(&review->diffs, SassDiff, i)->text);
    }
    list_free(&review->diffs);
    list_free(&review->targets);
    list_free(&review->checked);
    list_free(&review->headers);
}

bool review_found_change(const Review *review) {
    return review->tables[REVIEW_SELECTION].rows + rows_changed(&review->tables[REVIEW_CODE]) +
               table_count_is(&review->tables[REVIEW_LAUNCHES], COLUMN_STATUS, "DIFFERENT") >
           0;
}

bool review_changes_others(const Review *review) {
    bool changes = false;
    for (ReviewPart part = REVIEW_CODE; part <= REVIEW_LAUNCHES; ++part) {
        const Table *const table = &review->tables[part];
        for (size_t row = 0; row < table->rows; ++row) {
            changes |= !table_filled(table, row, COLUMN_PRIMITIVE) && !table_is(table, row, COLUMN_STATUS, "SAME");
        }
    }
    return changes;
}

/* The policy may be what changed, and with it the case's size, so neither counts. */
static bool fails_alike(const Table *a, size_t row, const Table *b, size_t other) {
    bool same = true;
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        const bool counts =
            (COLUMNS[column].role & (ROLE_KIND | ROLE_SM)) != 0 || column == COLUMN_CASE || column == COLUMN_FORM;
        same &= !counts || table_is(a, row, column, table_get(b, other, column));
    }
    return same && strcmp(symptom_of(table_get(a, row, COLUMN_STATUS), table_get(a, row, COLUMN_DETAIL)).text,
                          symptom_of(table_get(b, other, COLUMN_STATUS), table_get(b, other, COLUMN_DETAIL)).text) == 0;
}

void review_mark_old_failures(Review *review, const Table *old) {
    Table *const new = &review->tables[REVIEW_CHECKS];
    for (size_t row = 0; row < new->rows; ++row) {
        bool is_old = false;
        for (size_t other = 0; !is_old && summary_row_is_bad(new, row) && other < old->rows; ++other) {
            is_old = summary_row_is_bad(old, other) && fails_alike(new, row, old, other);
        }
        if (is_old) {
            Text detail = {0};
            text_printf(&detail, "%s" FAILS_IN_OLD, table_get(new, row, COLUMN_DETAIL));
            table_set(new, row, COLUMN_DETAIL, text_string(&detail));
            text_free(&detail);
        }
    }
}

static bool is_old_failure(const Review *review, ReviewPart part, size_t row) {
    const Table *const table = &review->tables[part];
    if (part == REVIEW_SPEED) {
        const Status old = (Status)row_word(table, row, COLUMN_REF_CHECK, &STATUS_NAMES, STATUS_PASS);
        return review->request.subject.opened != NULL && old != STATUS_PASS && old != STATUS_SKIP;
    }
    return table_is(table, row, COLUMN_FINDING, MISFIT_OLD) ||
           strstr(table_get(table, row, COLUMN_DETAIL), FAILS_IN_OLD) != NULL;
}

Failures review_failures(const Review *review, ReviewPart wanted) {
    Failures failures = {0};
    for (ReviewPart part = REVIEW_FIT; part <= REVIEW_SPEED; ++part) {
        for (size_t row = 0; (wanted == part || wanted == REVIEW_PARTS) && row < review->tables[part].rows; ++row) {
            *(is_old_failure(review, part, row) ? &failures.old : &failures.new) +=
                part == REVIEW_FIT || summary_row_is_bad(&review->tables[part], row);
        }
    }
    return failures;
}
