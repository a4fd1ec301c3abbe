#include "engine/jobs/verify/causes.h"

#include "engine/table/rows.h"
#include "util/memory.h"
#include "util/printable.h"

#include <ctype.h>

enum { MOST_SUMMARISED = 10, MOST_ON_A_PAGE = 100 };

/* A message may start with phrases that say when it happened, each before a colon. */
static const char *after_circumstances(const char *detail) {
    static const char *const starts[] = {"in ", "with ", "inclusive from ", "exclusive from "};
    for (size_t i = 0; i < COUNT_OF(starts);) {
        const char *const colon = strstr(detail, ": ");
        const bool found = colon != NULL && strncmp(detail, starts[i], strlen(starts[i])) == 0;
        detail = found ? colon + 2 : detail;
        i = found ? 0 : i + 1;
    }
    return detail;
}

Symptom symptom_of(const char *status, const char *detail) {
    Symptom symptom;
    const char *text = after_circumstances(detail);
    const char *const written = strstr(text, " written ");
    FORMAT(symptom.text, "%s, ", status);
    if (strstr(text, " bad item") != NULL) {
        text = "wrong items";
    } else if (written != NULL && isdigit((unsigned char)*text)) {
        APPEND(symptom.text, "bytes");
        text = written;
    }
    for (const char *const end = text + strcspn(text, ",;:"); text < end;) {
        const size_t digits = isdigit((unsigned char)*text) ? strspn(text, "0123456789.") : 0;
        APPEND(symptom.text, "%c", digits > 0 ? 'N' : *text);
        text += MAX(digits, 1);
    }
    return symptom;
}

static Symptom row_symptom(const Table *table, size_t row) {
    return symptom_of(names_at(&STATUS_NAMES, row_status(table, row)), table_get(table, row, COLUMN_DETAIL));
}

static bool shows_alike(const Table *table, const FailureGroup *group, size_t row, const Symptom *symptom) {
    return strcmp(group->symptom.text, symptom->text) == 0 && rows_of_same_card(table, group->example, row) &&
           table_cells_agree(table, group->example, row, COLUMN_ENGINE);
}

static FailureGroup *find_group(const Causes *causes, const Table *table, size_t row, const Symptom *symptom) {
    for (size_t i = 0; i < causes->groups.count; ++i) {
        FailureGroup *const group = LIST_AT(&causes->groups, FailureGroup, i);
        if (rows_agree_in(table, group->example, row, COLUMNS_OF(COLUMN_PRIMITIVE, COLUMN_ALGORITHM)) &&
            shows_alike(table, group, row, symptom)) {
            return group;
        }
    }
    return NULL;
}

const FailureGroup *causes_group_of(const Causes *causes, const Table *table, size_t row) {
    const Symptom symptom = row_symptom(table, row);
    return find_group(causes, table, row, &symptom);
}

static Column size_column(const Table *table, size_t row) {
    return table_filled(table, row, COLUMN_SHRUNK_N) ? COLUMN_SHRUNK_N : COLUMN_N;
}

static bool is_better_example(const Table *table, size_t row, size_t other) {
    const Column column = size_column(table, row);
    return column != size_column(table, other) ? column == COLUMN_SHRUNK_N
                                               : table_real(table, row, column) < table_real(table, other, column);
}

size_t causes_example(const Causes *causes, size_t number) {
    return LIST_AT(&causes->groups, const FailureGroup, LIST_AT(&causes->causes, const Cause, number)->smallest)
        ->example;
}

static void join_cause(Causes *causes, const Table *table, size_t number) {
    FailureGroup *const group = LIST_AT(&causes->groups, FailureGroup, number);
    for (group->cause = 0; group->cause < causes->causes.count; ++group->cause) {
        Cause *const cause = LIST_AT(&causes->causes, Cause, group->cause);
        const FailureGroup *const other = LIST_AT(&causes->groups, const FailureGroup, cause->smallest);
        if (table_filled(table, group->example, COLUMN_SHRUNK_TILES) &&
            table_cells_agree(table, group->example, other->example, COLUMN_SHRUNK_TILES) &&
            shows_alike(table, other, group->example, &group->symptom)) {
            cause->smallest = is_better_example(table, group->example, other->example) ? number : cause->smallest;
            cause->rows += group->rows;
            ++cause->groups;
            return;
        }
    }
    const Cause cause = {group->rows, 1, number};
    LIST_PUSH(&causes->causes, cause);
}

Causes causes_of(const Table *table) {
    Causes causes = {{0}};
    for (size_t row = 0; row < table->rows; ++row) {
        if (!summary_row_is_bad(table, row)) {
            continue;
        }
        const FailureGroup alone = {row_symptom(table, row), 1, row};
        FailureGroup *const group = find_group(&causes, table, row, &alone.symptom);
        if (group == NULL) {
            LIST_PUSH(&causes.groups, alone);
        } else {
            group->example = is_better_example(table, row, group->example) ? row : group->example;
            ++group->rows;
        }
    }
    for (size_t i = 0; i < causes.groups.count; ++i) {
        join_cause(&causes, table, i);
    }
    return causes;
}

void causes_free(Causes *causes) {
    list_free(&causes->groups);
    list_free(&causes->causes);
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* A cell may hold anything, tabs and line ends too. */
static void put_labelled(Text *out, const char *label, const char *text) {
    if (*text != '\0') {
        text_printf(out, "%s\t", label);
        (void)text_put_printable(out, text);
        text_put(out, "\n");
    }
}

static void put_and_free(Text *out, const char *label, Text *text) {
    put_labelled(out, label, text_string(text));
    text_free(text);
}

void shrunk_describe(const Table *table, size_t row, Text *out) {
    Text line = {0};
    put_labelled(out, "points to", table_get(table, row, COLUMN_MISTAKE));
    put_labelled(out, "where", table_get(table, row, COLUMN_LOCATION));
    if (table_filled(table, row, COLUMN_SHRUNK_N)) {
        text_printf(&line, "n = %s", table_get(table, row, COLUMN_SHRUNK_N));
        if (table_real(table, row, COLUMN_SHRUNK_TILES) > 1) {
            text_printf(&line, " (%s tiles)", table_get(table, row, COLUMN_SHRUNK_TILES));
        }
        text_printf(&line, ", %s", table_get(table, row, COLUMN_SHRUNK_DATA));
    }
    put_and_free(out, "shrunk to", &line);
    put_labelled(out, "which gives", table_get(table, row, COLUMN_SHRUNK_DETAIL));
    put_labelled(out, "how sure", table_get(table, row, COLUMN_SHRUNK_NOTE));
    put_labelled(out, "replay that", table_get(table, row, COLUMN_SHRUNK_REPLAY));
    if (table_filled(table, row, COLUMN_REPRO)) {
        put_labelled(out, "program", table_get(table, row, COLUMN_REPRO));
        put_labelled(out, "it printed", table_get(table, row, COLUMN_REPRO_NOTE));
        put_labelled(out, "build and run", table_get(table, row, COLUMN_REPRO_COMMAND));
    } else {
        put_labelled(out, "no program", table_get(table, row, COLUMN_REPRO_NOTE));
    }
}

void cause_describe(const Causes *causes, const Table *table, size_t number, Text *out) {
    const Cause *const cause = LIST_AT(&causes->causes, const Cause, number);
    const size_t row = causes_example(causes, number);
    const CardLabel card = row_card(table, row);
    Text line = {0};
    text_printf(&line, "%zu row%s of %s", cause->rows, plural(cause->rows),
                LIST_AT(&causes->groups, const FailureGroup, cause->smallest)->symptom.text);
    put_and_free(out, short_printf("Cause %zu", number + 1).text, &line);
    for (size_t i = 0; cause->groups > 1 && i < causes->groups.count; ++i) {
        const FailureGroup *const group = LIST_AT(&causes->groups, const FailureGroup, i);
        if (group->cause == number) {
            text_printf(&line, "%s%s %s (%zu, from n = %s)", line.length > 0 ? ", " : "",
                        table_get(table, group->example, COLUMN_PRIMITIVE),
                        table_get(table, group->example, COLUMN_ALGORITHM), group->rows,
                        table_get(table, group->example, COLUMN_SHRUNK_N));
        }
    }
    put_and_free(out, "rows in", &line);
    text_printf(&line, "%s%s%s%s %s%s%s, case %s, n = %s", table_get(table, row, COLUMN_STATUS),
                card.text[0] != '\0' ? " on " : "", card.text, card.text[0] != '\0' ? ":" : "",
                row_label(table, row).text, table_filled(table, row, COLUMN_ALGORITHM) ? ", " : "",
                table_get(table, row, COLUMN_ALGORITHM), table_get(table, row, COLUMN_CASE), row_size(table, row).text);
    put_and_free(out, "example", &line);
    put_labelled(out, "found", table_get(table, row, COLUMN_DETAIL));

    put_labelled(out, "replay", table_get(table, row, COLUMN_REPLAY));
    shrunk_describe(table, row, out);
}

/* Returns the next line's label, and sets its text; NULL after the last. */
static const char *take_labelled(char **cursor, const char **text) {
    char *const line = text_take_line(cursor);
    char *const tab = line != NULL ? strchr(line, '\t') : NULL;
    if (tab == NULL) {
        return NULL;
    }
    *tab = '\0';
    *text = tab + 1;
    return line;
}

void causes_summarise(const Table *table, Text *out) {
    Causes causes = causes_of(table);
    const size_t count = causes.causes.count;
    for (size_t i = 0; i < MIN(count, MOST_SUMMARISED); ++i) {
        Text lines = {0};
        const char *text = NULL;
        cause_describe(&causes, table, i, &lines);
        char *cursor = lines.bytes;
        for (const char *label = NULL; (label = take_labelled(&cursor, &text)) != NULL;) {
            text_printf(out, "%s%s: %s\n", label == lines.bytes ? "" : "  ", label, text);
        }
        text_free(&lines);
    }
    if (count > MOST_SUMMARISED) {
        text_put_line(out, "%zu more causes are not listed; the CSV form has every row", count - MOST_SUMMARISED);
    }
    if (summary_tally(table).bad > 1) {
        text_put_line(out, CAUSES_RULE);
    }
    causes_free(&causes);
}

static void put_article(const Causes *causes, const Table *table, size_t cause, Text *out) {
    Text lines = {0};
    const char *text = NULL;
    cause_describe(causes, table, cause, &lines);
    char *cursor = lines.bytes;
    text_put(out, "<article class=\"bad\">");
    for (const char *label = NULL; (label = take_labelled(&cursor, &text)) != NULL;) {
        if (strncmp(label, "replay", strlen("replay")) == 0 || strcmp(label, "build and run") == 0) {
            html_element(out, "pre", text);
            continue;
        }
        text_printf(out, label == lines.bytes ? "<p><b>%s:</b> " : "<p>%s: ", label);
        html_put(out, text);
        text_put(out, "</p>");
    }
    text_put(out, "</article>\n");
    text_free(&lines);
}

void causes_illustrate(Report *page, const Table *table) {
    Causes causes = causes_of(table);
    const size_t count = causes.causes.count;
    if (count > 0) {
        report_heading(page, "Failures, by cause");
        report_paragraph(page, CAUSES_RULE);
    }
    for (size_t i = 0; i < MIN(count, MOST_ON_A_PAGE); ++i) {
        put_article(&causes, table, i, page->out);
    }
    if (count > MOST_ON_A_PAGE) {
        report_paragraph(page, "%zu more are only in the CSV.", count - MOST_ON_A_PAGE);
    }
    causes_free(&causes);
}
