#include "engine/jobs/review/report.h"

#include "engine/table/rows.h"
#include "engine/table/summary.h"
#include "util/printable.h"

const char *const REVIEW_PART_TITLES[REVIEW_PARTS] = {"Selection", "Machine code", "Checks", "Speed"};

void report_put_sms(const Axis *sms, Text *out) {
    for (uint32_t i = 0; i < sms->count; ++i) {
        text_printf(out, "%ssm_%u", i > 0 ? ", " : "", (uint32_t)sms->values[i]);
    }
}

static Axis changed_sms(const Table *table) {
    Axis sms = {0};
    bool present[SM_NEWEST + 1] = {false};
    for (size_t row = 0; row < table->rows; ++row) {
        present[(uint32_t)table_real(table, row, COLUMN_SM)] |= !table_is(table, row, COLUMN_STATUS, "SAME");
    }
    for (uint32_t sm = 0; sm <= SM_NEWEST && sms.count < AXIS_MOST_VALUES; ++sm) {
        sms.values[sms.count] = sm;
        sms.count += present[sm];
    }
    return sms;
}

static void judge_selection(const Review *review, Text *out) {
    const Table *const table = &review->tables[REVIEW_SELECTION];
    const Axes *const axes = &review->request.axes;
    const Axis sms = changed_sms(table);
    const bool narrowed =
        axes_give_role(axes, FIELD_ROLE_KIND) || axes_given(axes, FIELD_SM) || axes_given(axes, FIELD_N);
    if (table->rows == 0) {
        text_printf(out, "the same for every problem and SM%s", narrowed ? " that the flags name" : "");
        return;
    }
    text_printf(out, "%zu row%s changed, on ", table->rows, table->rows == 1 ? "" : "s");
    report_put_sms(&sms, out);
}

static void judge_code(const Review *review, Text *out) {
    const Table *const table = &review->tables[REVIEW_CODE];
    const Axis sms = changed_sms(table);
    if (sms.count == 0) {
        text_printf(out, "identical in the %zu kernels that were compared, of %zu problem%s on %u SM%s", table->rows,
                    review->plans.count, review->plans.count == 1 ? "" : "s", review->code_sms.count,
                    review->code_sms.count == 1 ? "" : "s");
        return;
    }
    text_printf(out, "%zu of %zu kernels changed, on ", review_code_changes(review), table->rows);
    report_put_sms(&sms, out);
}

static void put_device(const Review *review, const Table *table, Text *out) {
    text_printf(out, ", on %s", table_get(table, 0, COLUMN_DEVICE));
    Axis others = {0};
    for (size_t i = 0; i < review->targets.count; ++i) {
        const uint32_t sm = LIST_AT(&review->targets, const Target, i)->sm;
        others.values[others.count] = sm;
        others.count += sm != review->device_sm && !axis_has(&others, sm);
    }
    if (others.count > 0) {
        text_printf(out, ", which is sm_%u and ran the policies of another SM: ", review->device_sm);
        report_put_sms(&others, out);
    }
}

static void judge_checks(const Review *review, Text *out) {
    const Table *const table = &review->tables[REVIEW_CHECKS];
    const Tally tally = summary_tally(table);
    text_printf(out, "%s%zu PASS, %zu FAIL, FAULT or HANG, %zu SKIP", tally.bad > 0 ? "FAILED: " : "", tally.done,
                tally.bad, tally.skipped);
    put_device(review, table, out);
}

static void judge_speed(const Review *review, Text *out) {
    const Table *const table = &review->tables[REVIEW_SPEED];
    const Tally tally = summary_tally(table);
    size_t counts[VERDICT_SKIP + 1] = {0};
    for (size_t row = 0; row < table->rows; ++row) {
        uint32_t verdict = VERDICT_SKIP;
        (void)names_find(&VERDICT_NAMES, table_get(table, row, COLUMN_STATUS), &verdict);
        ++counts[verdict];
    }
    for (uint32_t verdict = 0; verdict <= VERDICT_SKIP; ++verdict) {
        text_printf(out, "%s%zu %s", verdict > 0 ? ", " : "", counts[verdict], names_at(&VERDICT_NAMES, verdict));
    }
    if (tally.bad > 0) {
        text_printf(out, "; %zu FAILED their check", tally.bad);
    }
    put_device(review, table, out);
}

static void put_primitives(uint32_t primitives, Text *out) {
    const char *separator = "";
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        if ((primitives >> primitive & 1) != 0) {
            text_printf(out, "%s%s", separator, names_at(&PRIMITIVE_NAMES, primitive));
            separator = ", ";
        }
    }
}

static void judge_headers(const Review *review, Text *out) {
    const SideRequest *const sides = review->request.sides;
    const size_t count = review->headers.count;
    Text line = {0};
    if (count == 0) {
        text_put(&line, sides[SIDE_REF].tree->cccl.hash == sides[SIDE_CMP].tree->cccl.hash
                            ? "identical"
                            : "the same but for comments and spacing");
    } else {
        text_printf(&line, "%s beyond comments, included by %s",
                    count == 1 ? "1 differs" : short_printf("%zu differ", count).text,
                    review->touched == 0 ? "no primitive under review" : "");
        put_primitives(review->touched, &line);
    }
    text_put_line(out, "Headers: %s.", text_string(&line));
    text_free(&line);
}

void report_headers(const Review *review, size_t most, Text *out) {
    static const char *const fates[] = {[HEADER_EDITED] = "", [HEADER_ADDED] = " (new)", [HEADER_REMOVED] = " (gone)"};
    const size_t count = review->headers.count;
    size_t listed = 0;
    for (size_t i = 0; i < 2 * count && listed < most; ++i) { /* first those that matter here */
        const HeaderChange *const change = LIST_AT(&review->headers, const HeaderChange, i < count ? i : i - count);
        Text users = {0};
        put_primitives(change->primitives, &users);
        if (((change->primitives & review->touched) != 0) == (i < count)) {
            text_put_line(out, "%s%s: %s", change->name, fates[change->fate],
                          change->primitives == 0                             ? "no primitive"
                          : change->primitives == (1U << PRIMITIVE_COUNT) - 1 ? "every primitive"
                                                                              : text_string(&users));
            ++listed;
        }
        text_free(&users);
    }
    if (listed < count) {
        text_put_line(out, "%zu more are only in report.html.", count - listed);
    }
}

void report_verdicts(const Review *review, Text *out) {
    static void (*const judges[REVIEW_PARTS])(const Review *review, Text *out) = {[REVIEW_SELECTION] = judge_selection,
                                                                                  [REVIEW_CODE] = judge_code,
                                                                                  [REVIEW_CHECKS] = judge_checks,
                                                                                  [REVIEW_SPEED] = judge_speed};
    if (request_compares_trees(&review->request)) {
        judge_headers(review, out);
    }
    for (ReviewPart part = 0; part < REVIEW_PARTS; ++part) {
        const char *const missing = review->not_run[part].message;
        Text line = {0};
        if (part == REVIEW_SELECTION || review->tables[part].rows > 0) {
            judges[part](review, &line);
        }
        if (*missing != '\0') {
            text_printf(&line, "%s: %s", line.length > 0 ? "; INCOMPLETE" : "not run", missing);
        }
        if (line.length > 0) {
            text_put_line(out, "%s: %s.", REVIEW_PART_TITLES[part], text_string(&line));
        }
        text_free(&line);
    }
    if (review->headers.count > 0) {
        text_put_line(
            out,
            "Not compared: host code; kernels for 64-bit offsets, and for inclusive, in-place or deterministic "
            "calls; kernels that nvcc %s does not select; other problems than those in code.csv; and CUB's "
            "other algorithms.",
            cccl_nvcc_text(&review->request.sides[SIDE_CMP].tree->cccl).text);
    }
}

void report_coverage(const Review *review, Text *out) {
    const size_t left = review->changes - review->changes_run - review->changes_unrunnable;
    text_printf(out, "Problems run: %zu. Changes of policy that they cover: %zu of %zu.", review->targets.count,
                review->changes_run, review->changes);
    if (review->changes_unrunnable > 0) {
        text_printf(out,
                    " Changes that cannot be run, since they need a newer nvcc, determinism or a 2-byte float "
                    "accumulator: %zu.",
                    review->changes_unrunnable);
    }
    if (left > 0) {
        text_printf(out, " Changes left out: %zu; narrow the problems or SMs to run them.", left);
    }
    text_put(out, "\n");
}

static void put_side(const SideRequest *side, Text *out) {
    if (side->tree != NULL || side->profiles.count == 0) {
        text_put(out, side->tree != NULL ? tree_name(&side->tree->cccl).text : "the present profiles");
    }
    for (uint32_t i = 0; i < side->profiles.count; ++i) {
        text_put(out, i > 0 ? " and " : side->tree != NULL ? " with " : "");
        text_put(out, path_name(side->profiles.names[i]));
    }
}

void report_title(const Review *review, Text *out) {
    text_put(out, "Review of ");
    put_side(&review->request.sides[SIDE_CMP], out);
    text_put(out, " against ");
    put_side(&review->request.sides[SIDE_REF], out);
}
