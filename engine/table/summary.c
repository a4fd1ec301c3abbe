#include "engine/table/summary.h"

#include "engine/table/card_findings.h"
#include "engine/table/card_names.h"
#include "engine/table/cards.h"
#include "engine/table/causes.h"
#include "engine/table/display.h"
#include "engine/table/leaders.h"
#include "engine/table/rows.h"
#include "engine/table/standings.h"
#include "engine/verify/outcome.h"
#include "util/printable.h"

#include <math.h>

enum { MOST_LISTED = 10 };

static bool cell_is_bad(const Table *table, size_t row, Column column) {
    uint32_t status = STATUS_PASS;
    return table_has(table, column) && names_find(&STATUS_NAMES, table_get(table, row, column), &status) &&
           status_is_bad((Status)status);
}

bool summary_row_is_bad(const Table *table, size_t row) {
    return cell_is_bad(table, row, COLUMN_STATUS) || cell_is_bad(table, row, COLUMN_REF_CHECK) ||
           cell_is_bad(table, row, COLUMN_CMP_CHECK);
}

Tally summary_tally(const Table *table) {
    Tally tally = {0};
    for (size_t row = 0; row < table->rows; ++row) {
        const bool bad = summary_row_is_bad(table, row);
        const bool skipped = !bad && table_is(table, row, COLUMN_STATUS, "SKIP");
        tally.bad += bad;
        tally.skipped += skipped;
        tally.done += !bad && !skipped;
        tally.slow += table_is(table, row, COLUMN_STATUS, "SLOW");
    }
    return tally;
}

static void list_failures(const Table *table, Text *out) {
    size_t count = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        if (!summary_row_is_bad(table, row) || ++count > MOST_LISTED) {
            continue;
        }
        const CardLabel card = row_card(table, row);
        char status[384];
        FORMAT(status, "%s%s%s%s", table_get(table, row, COLUMN_STATUS), card.text[0] != '\0' ? " on " : "", card.text,
               card.text[0] != '\0' ? ":" : "");
        if (table->kind == TABLE_VERIFY) {
            text_put_line(out, "%s %s, %s, case %s, n = %s", status, row_label(table, row).text,
                          table_get(table, row, COLUMN_ALGORITHM), table_get(table, row, COLUMN_CASE),
                          row_size(table, row).text);
        } else if (table->kind == TABLE_TUNE) {
            text_put_line(out, "%s %s, ruled out: %s", status, row_label(table, row).text,
                          table_get(table, row, COLUMN_POLICY));
        } else if (table->kind == TABLE_SOAK) {
            text_put_line(out, "%s the soak, after %s s", status, table_get(table, row, COLUMN_SECONDS));
        } else if (table->kind == TABLE_WHY) {
            text_put_line(out, "%s %s, %s at %s", status, table_get(table, row, COLUMN_CONTESTANT),
                          row_label(table, row).text, row_size(table, row).text);
        } else {
            text_put_line(out, "Not ranked: %s at %s", row_label(table, row).text, row_size(table, row).text);
        }
        text_put_line(out, "  %s", table_get(table, row, COLUMN_DETAIL));
        if (!table_is(table, row, COLUMN_REPLAY, "")) {
            text_put_line(out, "  replay: %s", table_get(table, row, COLUMN_REPLAY));
        }
    }
    if (count > MOST_LISTED) {
        text_put_line(out, "%zu more failures are not listed; the CSV form has them all", count - MOST_LISTED);
    }
}

void summary_list_skips(const Table *table, Text *out) {
    const char *reasons[MOST_LISTED];
    size_t counts[MOST_LISTED + 1] = {0};
    size_t known = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        if (!table_is(table, row, COLUMN_STATUS, "SKIP") || summary_row_is_bad(table, row)) {
            continue;
        }
        size_t i = 0;
        while (i < known && !table_is(table, row, COLUMN_DETAIL, reasons[i])) {
            ++i;
        }
        if (i < MOST_LISTED) {
            reasons[i] = table_get(table, row, COLUMN_DETAIL);
            known = MAX(known, i + 1);
        }
        ++counts[i];
    }
    for (size_t i = 0; i < known; ++i) {
        text_put_line(out, "%zu skipped: %s", counts[i], reasons[i]);
    }
    if (counts[MOST_LISTED] > 0) {
        text_put_line(out, "%zu skipped for other reasons; the CSV form has them all", counts[MOST_LISTED]);
    }
}

static void describe_run(const Table *table, Text *out) {
    static const struct {
        Column column;
        const char *label;
    } facts[] = {{COLUMN_DEVICE, "on"},         {COLUMN_UUID, "card"},
                 {COLUMN_HOST, "host"},         {COLUMN_DRIVER, "driver"},
                 {COLUMN_NVRTC, "NVRTC"},       {COLUMN_NVCC, "nvcc"},
                 {COLUMN_LEVEL, "level"},       {COLUMN_SEED, "seed"},
                 {COLUMN_VERSION, "scanscope"}, {COLUMN_KERNEL_HASH, "kernel hash"},
                 {COLUMN_INPUT, "input"}};
    char line[1024];
    FORMAT(line, "Run at %s", table_get(table, 0, COLUMN_DATE));
    for (size_t i = 0; i < COUNT_OF(facts); ++i) {
        const char *const cell = table_get(table, 0, facts[i].column);
        const bool varies = rows_differ_in(table, facts[i].column);
        if (varies ? i == 0 : *cell != '\0' || facts[i].column == COLUMN_DRIVER) {
            APPEND(line, "%s %s %.128s", i > 0 ? "," : "", facts[i].label,
                   varies          ? "several GPUs"
                   : *cell != '\0' ? cell
                                   : "none");
        }
    }
    text_put_line(out, "%s", line);
}

static void summarise_checks(const Table *table, Text *out) {
    const Tally tally = summary_tally(table);
    list_failures(table, out);
    summary_list_skips(table, out);
    describe_run(table, out);
    text_put_line(out, "Of %zu checks on %s: %zu PASS, %zu FAIL, FAULT or HANG, %zu SKIP", table->rows,
                  table_get(table, 0, COLUMN_DEVICE), tally.done, tally.bad, tally.skipped);
}

/* The rows of one problem on one card repeat its count. */
static double samples_dropped(const Table *table, Column column) {
    double sum = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        const bool repeats =
            row > 0 && table_rows_agree(table, row - 1, row, ROLES_OF_CASE) && rows_of_same_card(table, row - 1, row);
        sum += !repeats && table_real(table, row, column) > 0 ? table_real(table, row, column) : 0;
    }
    return sum;
}

static void summarise_times(const Table *table, Text *out) {
    const char *cccl = "";
    const char *caveat = NULL;
    for (size_t row = 0; row < table->rows; ++row) {
        if (!table_is(table, row, COLUMN_STATUS, "SKIP") && !table_is(table, row, COLUMN_DETAIL, "")) {
            caveat = table_get(table, row, COLUMN_DETAIL);
        }
        cccl = table_is(table, row, COLUMN_CCCL, "") ? cccl : table_get(table, row, COLUMN_CCCL);
    }
    list_failures(table, out);
    summary_list_skips(table, out);
    standings_write(table, out);
    if (caveat != NULL) {
        text_put_line(out, "Note: %s", caveat);
    }
    describe_run(table, out);
    text_put_line(
        out, "%s CUPTI medians%s%s; threshold %g%%; %.0f throttled samples dropped, and %.0f that were queued late",
        table_is(table, 0, COLUMN_CACHE, "warm") ? "Warm" : "Cold", *cccl != '\0' ? "; CCCL " : "", cccl,
        table_real(table, 0, COLUMN_THRESHOLD_PCT), samples_dropped(table, COLUMN_THROTTLED),
        samples_dropped(table, COLUMN_LATE));
}

void summary_list_policy_changes(const Table *table, Text *out) {
    for (size_t row = 0; row < table->rows; ++row) {
        if ((row_changes(table, row) & CHANGED_POLICY) != 0) {
            text_put_line(out, "%s%s%s changed policy on sm_%s", row_label(table, row).text,
                          table_is(table, row, COLUMN_N, "") ? "" : " at ", row_size(table, row).text,
                          table_get(table, row, COLUMN_SM));
            text_put_line(out, "  old: %s", table_get(table, row, COLUMN_OLD_POLICY));
            text_put_line(out, "  new: %s", table_get(table, row, COLUMN_NEW_POLICY));
        }
    }
}

size_t summary_count_changes(const Table *diff, uint32_t changes) {
    size_t count = 0;
    for (size_t row = 0; row < diff->rows; ++row) {
        count += (row_changes(diff, row) & changes) != 0;
    }
    return count;
}

size_t summary_count_checks_changed(const Table *diff) {
    size_t count = 0;
    for (size_t row = 0; row < diff->rows; ++row) {
        uint32_t status = 0;
        count += (row_changes(diff, row) & CHANGED_VERDICT) != 0 &&
                 (names_find(&STATUS_NAMES, table_get(diff, row, COLUMN_OLD_STATUS), &status) ||
                  names_find(&STATUS_NAMES, table_get(diff, row, COLUMN_NEW_STATUS), &status));
    }
    return count;
}

static void summarise_changes(const Table *table, Text *out) {
    const Tally tally = summary_tally(table);
    if (table_is(table, 0, COLUMN_SIDE, "") && !table_is(table, 0, COLUMN_CMP_CCCL_REVISION, "")) {
        text_put_line(out, "Rows that change from tree %s to tree %s: %zu",
                      table_get(table, 0, COLUMN_REF_CCCL_REVISION), table_get(table, 0, COLUMN_CMP_CCCL_REVISION),
                      table->rows);
        return;
    }
    if (tally.bad > 0) {
        text_printf(out, "%zu rows of the new file failed their check\n", tally.bad);
    }
    text_printf(out,
                "Of %zu rows, %zu changed time (%zu SLOW), %zu policy and %zu verdict; %zu are only in the old file, "
                "%zu only in the new\n",
                table->rows, summary_count_changes(table, CHANGED_TIME), tally.slow,
                summary_count_changes(table, CHANGED_POLICY), summary_count_changes(table, CHANGED_VERDICT),
                summary_count_changes(table, CHANGED_ONLY_OLD), summary_count_changes(table, CHANGED_ONLY_NEW));
}

static void summarise_picks(const Table *table, Text *out) {
    for (size_t first = 0, end = 0; first < table->rows; first = end) {
        size_t picks = 0;
        size_t fresh = 0;
        for (; end < table->rows && table_rows_agree(table, first, end, ROLE_KIND | ROLE_FORM); ++end) {
            picks += !summary_row_is_bad(table, end);
            fresh += table_is(table, end, COLUMN_STATUS, "NEW");
        }
        if (!table_is(table, first, COLUMN_STOPPED, "")) {
            continue;
        }
        if (picks > 0) {
            text_put_line(out, "%s: %zu of %zu picks are new, from %s", row_label(table, first).text, fresh, picks,
                          table_get(table, first, COLUMN_DETAIL));
        } else {
            text_printf(out, "%s: no rule was saved, since too many policies failed\n", row_label(table, first).text);
        }
    }
    list_failures(table, out);
    summary_list_skips(table, out);
    describe_run(table, out);
    text_put_line(out, "Cold CUPTI medians; * marks the algorithm that a size selects");
}

static void summarise_leaders(const Table *table, Text *out) {
    for (size_t first = 0; first < table->rows; first = leaders_end_of_problem(table, first)) {
        leaders_summarise(table, first, out);
    }
    list_failures(table, out);
    summary_list_skips(table, out);
    describe_run(table, out);
    if (rows_not_run(table) == table->rows) {
        return;
    }
    text_put_line(out, "Speed-ups over the default of CCCL %s (%s), from cold CUPTI medians; every leader was verified",
                  table_get(table, 0, COLUMN_CCCL), table_get(table, 0, COLUMN_CCCL_REVISION));
}

static void summarise_cards(const Table *table, Text *out) {
    Text headline = {0};
    cards_list_findings(table, out);
    if (!table_is(table, 0, COLUMN_DATE, "")) {
        describe_run(table, out);
    }
    cards_headline(table, &headline);
    text_put_line(out, "%s: %s", names_at(&CARD_VERDICT_NAMES, cards_verdict(table)), text_string(&headline));
    text_free(&headline);
}

static void summarise_soak(const Table *table, Text *out) {
    list_failures(table, out);
    summary_list_skips(table, out);
    for (size_t first = 0, end = 0; first < table->rows; first = end) {
        const CardLabel card = row_card(table, first);
        double launches = 0;
        double least = (double)NAN;
        double most = (double)NAN;
        size_t last = first;
        for (; end < table->rows && rows_of_same_card(table, first, end); ++end) {
            launches += fmax(table_real(table, end, COLUMN_LAUNCHES), 0);
            least = fmin(least, table_real(table, end, COLUMN_SOAK_GBPS));
            most = fmax(most, table_real(table, end, COLUMN_SOAK_GBPS));
            last = table_is(table, end, COLUMN_ROUND, "") ? last : end;
        }
        if (launches > 0) {
            text_put_line(out, "%s%s%s at %s: %.0f launches were right, in %s rounds and %.0f s, at %.0f to %.0f GB/s",
                          card.text, card.text[0] != '\0' ? ", " : "", row_label(table, first).text,
                          row_size(table, first).text, launches, table_get(table, last, COLUMN_ROUND),
                          table_real(table, last, COLUMN_SECONDS), least, most);
        }
    }
}

static void summarise_bounds(const Table *table, Text *out) {
    causes_summarise(table, out);
    list_failures(table, out);
    summary_list_skips(table, out);
    describe_run(table, out);
}

static void summarise_kind(const Table *table, Text *out) {
    switch (table->kind) {
    case TABLE_VERIFY:
        summarise_checks(table, out);
        break;
    case TABLE_COMPARE:
        summarise_times(table, out);
        break;
    case TABLE_DIFF:
        summarise_changes(table, out);
        break;
    case TABLE_TUNE:
        (leaders_are_in(table) ? summarise_leaders : summarise_picks)(table, out);
        break;
    case TABLE_WHY:
        summarise_bounds(table, out);
        break;
    case TABLE_SIGNOFF:
        summarise_cards(table, out);
        break;
    case TABLE_SOAK:
        summarise_soak(table, out);
        break;
    case TABLE_POLICY:
    case TABLE_DEVICES:
    case TABLE_FINDINGS:
    case TABLE_RUN:
    case TABLE_CODE:
    case TABLE_KIND_COUNT:
        break;
    }
}

void summary_write(const Table *table, Text *out) {
    if (table->rows == 0) {
        return;
    }
    summarise_kind(table, out);
    if (rows_disturbed(table) > 0 && table->kind != TABLE_SIGNOFF && table->kind != TABLE_SOAK) {
        text_put_line(out, "WARNING: %zu of %zu rows met a busy or throttled GPU, and have no verdict",
                      rows_disturbed(table), table->rows);
    }
    if (rows_not_run(table) > 0) {
        text_put_line(out, "The %s is incomplete: it stopped with %zu of %zu rows not run",
                      table->kind == TABLE_DIFF ? "new file" : "run", rows_not_run(table), table->rows);
    }
}
