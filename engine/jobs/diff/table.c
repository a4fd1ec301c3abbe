#include "engine/jobs/diff/table.h"

#include "engine/report/report.h"
#include "util/printable.h"

static const char *const change_words[] = {"time", "policy", "verdict", "only in old", "only in new"};

static uint32_t row_changes(const Table *diff, size_t row) {
    const char *const cell = table_get(diff, row, COLUMN_CHANGES);
    uint32_t changes = 0;
    for (uint32_t i = 0; *cell != '\0' && i < COUNT_OF(change_words); ++i) {
        changes |= (uint32_t)(strcasestr(cell, change_words[i]) != NULL) << i;
    }
    return changes;
}

void row_put_changes(Table *diff, uint32_t changes) {
    ShortText text = {""};
    for (uint32_t i = 0; i < COUNT_OF(change_words); ++i) {
        if ((changes >> i & 1) != 0) {
            APPEND(text.text, "%s%s", text.text[0] != '\0' ? " " : "", change_words[i]);
        }
    }
    table_put(diff, COLUMN_CHANGES, text.text);
}

size_t diff_count_changes(const Table *diff, uint32_t changes) {
    size_t count = 0;
    for (size_t row = 0; row < diff->rows; ++row) {
        count += (row_changes(diff, row) & changes) != 0;
    }
    return count;
}

size_t diff_count_checks_changed(const Table *diff) {
    size_t count = 0;
    for (size_t row = 0; row < diff->rows; ++row) {
        uint32_t status = 0;
        count += (row_changes(diff, row) & CHANGED_VERDICT) != 0 &&
                 (names_find(&STATUS_NAMES, table_get(diff, row, COLUMN_OLD_STATUS), &status) ||
                  names_find(&STATUS_NAMES, table_get(diff, row, COLUMN_NEW_STATUS), &status));
    }
    return count;
}

static bool is_of_trees(const Table *table) {
    return table->rows > 0 && !table_filled(table, 0, COLUMN_SIDE) && table_filled(table, 0, COLUMN_CMP_CCCL_REVISION);
}

static void list_groups(const Table *table, Text *out) {
    List groups = diff_group_changes(table);
    for (size_t i = 0; i < groups.count; ++i) {
        const ChangeGroup *const group = LIST_AT(&groups, const ChangeGroup, i);
        text_put_line(out, "%s on %s", group->family.text, text_string(&group->change));
        text_put_line(out, "  for %s", text_string(&group->problems));
    }
    diff_groups_free(&groups);
}

/* Rows with a time or a failure are all shown; of the others, those that changed. Two policies are too wide for a
 * terminal, which lists them below the table. Of two trees, only a wide display has more than the summary. */
static void display_changes(Display *display, const Table *table) {
    if (is_of_trees(table) && display->style != DISPLAY_WIDE) {
        return;
    }
    display_add_columns(display, ROLES_OF_CASE,
                        COLUMNS_OF(COLUMN_CALL, COLUMN_FORM, COLUMN_ALGORITHM, COLUMN_ENGINE, COLUMN_CASE,
                                   COLUMN_DEVICE_ID, COLUMN_DEVICE, COLUMN_OLD_US, COLUMN_NEW_US, COLUMN_DIFF_PCT,
                                   COLUMN_STATUS, COLUMN_OLD_STATUS, COLUMN_NEW_STATUS, COLUMN_CHANGES, COLUMN_DETAIL));
    if (display->style != DISPLAY_TERMINAL) {
        display_add_columns(display, 0, COLUMNS_OF(COLUMN_OLD_POLICY, COLUMN_NEW_POLICY));
    }
    for (size_t row = 0; row < table->rows; ++row) {
        if (!table_filled(table, row, COLUMN_CHANGES) && !table_filled(table, row, COLUMN_STATUS)) {
            continue;
        }
        Table *const shown = display_add_row(display, table, row);
        if (table_filled(table, row, COLUMN_SIDE)) {
            table_put(shown, COLUMN_ALGORITHM,
                      table_get(table, row, table_is(table, row, COLUMN_SIDE, "ref") ? COLUMN_REF : COLUMN_CMP));
        }
        if ((row_changes(table, row) & CHANGED_POLICY) == 0) {
            table_put(shown, COLUMN_OLD_POLICY, "");
            table_put(shown, COLUMN_NEW_POLICY, "");
        } else if (display->style == DISPLAY_TERMINAL) {
            text_put_line(&display->overflow, "%s%s%s changed policy on sm_%s", row_label(table, row).text,
                          !table_filled(table, row, COLUMN_N) ? "" : " at ", row_size(table, row).text,
                          table_get(table, row, COLUMN_SM));
            text_put_line(&display->overflow, "  old: %s", table_get(table, row, COLUMN_OLD_POLICY));
            text_put_line(&display->overflow, "  new: %s", table_get(table, row, COLUMN_NEW_POLICY));
        }
    }
}

static void summarise_changes(const Table *table, Text *out) {
    const Tally tally = summary_tally(table);
    if (is_of_trees(table)) {
        list_groups(table, out);
        text_put_line(out, "Rows that change from tree %s to tree %s: %zu",
                      table_get(table, 0, COLUMN_REF_CCCL_REVISION), table_get(table, 0, COLUMN_CMP_CCCL_REVISION),
                      table->rows);
    } else {
        if (tally.bad > 0) {
            text_printf(out, "%zu rows of the new file failed their check\n", tally.bad);
        }
        text_printf(
            out,
            "Of %zu rows, %zu changed time (%zu SLOW), %zu policy and %zu verdict; %zu are only in the old file, "
            "%zu only in the new\n",
            table->rows, diff_count_changes(table, CHANGED_TIME), tally.slow, diff_count_changes(table, CHANGED_POLICY),
            diff_count_changes(table, CHANGED_VERDICT), diff_count_changes(table, CHANGED_ONLY_OLD),
            diff_count_changes(table, CHANGED_ONLY_NEW));
    }
    summary_say_if_stopped(table, "new file", out);
}

static const char *judge(const Table *table, Text *sentence) {
    const size_t changed = table_count_filled(table, COLUMN_CHANGES);
    const bool any_unsure = table_count_is(table, COLUMN_STATUS, "UNSURE") > 0;
    const char *const word = summary_tally(table).slow > 0 ? "SLOW"
                             : changed > 0                 ? "CHANGED"
                             : any_unsure                  ? "UNSURE"
                                                           : "SAME";
    text_printf(sentence, "%zu changed, of ", changed);
    return summary_verdict(table, "row", COLUMN_STATUS, word, sentence);
}

const TableKind DIFF_TABLE = {"diff",
                              ROLES_OF_CASE,
                              COLUMNS_OF(COLUMN_ENGINE, COLUMN_ALGORITHM, COLUMN_CASE, COLUMN_REF, COLUMN_CMP,
                                         COLUMN_SIDE, COLUMN_OLD_US, COLUMN_NEW_US, COLUMN_DIFF_PCT, COLUMN_STATUS,
                                         COLUMN_OLD_POLICY, COLUMN_NEW_POLICY, COLUMN_OLD_STATUS, COLUMN_NEW_STATUS,
                                         COLUMN_CHANGES, COLUMN_DETAIL, COLUMN_STOPPED, COLUMN_REF_CCCL_REVISION,
                                         COLUMN_CMP_CCCL_REVISION, COLUMN_DEVICE_ID, COLUMN_DEVICE,
                                         COLUMN_FORMAT_VERSION, COLUMN_FORM, COLUMN_CALL),
                              .telling = COLUMN_CHANGES,
                              .display = display_changes,
                              .summarise = summarise_changes,
                              .verdict = judge};
