#include "engine/report/report.h"
#include "util/printable.h"

const char *model_without_maker(const char *model) {
    static const char maker[] = "NVIDIA ";
    return strncmp(model, maker, strlen(maker)) == 0 ? model + strlen(maker) : model;
}

/* Namesakes are two cards with one host name and one number, as in virtual machines that share a name. */
static bool are_namesakes(const Table *table, size_t a, size_t b) {
    return !table_cells_agree(table, a, b, COLUMN_UUID) && table_cells_agree(table, a, b, COLUMN_HOST) &&
           table_cells_agree(table, a, b, COLUMN_DEVICE_ID);
}

const char *row_device(const Table *table, size_t row) {
    return table_filled(table, row, COLUMN_DEVICE) ? table_get(table, row, COLUMN_DEVICE) : "unseen GPUs";
}

static bool has_namesake(const Table *table, size_t row) {
    bool found = false;
    for (size_t other = 0; !found && other < table->rows; ++other) {
        found = are_namesakes(table, row, other);
    }
    return found && table_filled(table, row, COLUMN_DEVICE_ID);
}

CardLabel row_card(const Table *table, size_t row) {
    CardLabel label = {""};
    const bool of_hosts = rows_differ_in(table, COLUMN_HOST);
    if (of_hosts || table->kind->rows_are_cards || rows_differ_in(table, COLUMN_UUID)) {
        const bool numbered = table_filled(table, row, COLUMN_DEVICE_ID);
        FORMAT(label.text, "%s%s", numbered ? "GPU " : "",
               numbered ? table_get(table, row, COLUMN_DEVICE_ID) : row_device(table, row));
    }
    if (of_hosts) {
        APPEND(label.text, " of %s", table_get(table, row, COLUMN_HOST));
    }
    if (label.text[0] != '\0' && has_namesake(table, row)) {
        APPEND(label.text, " (%.12s)", table_get(table, row, COLUMN_UUID));
    }
    return label;
}

CardLabel row_title(const Table *table, size_t row) {
    const CardLabel card = row_card(table, row);
    CardLabel title;
    FORMAT(title.text, "%s%s%s", card.text, card.text[0] != '\0' ? ": " : "", row_label(table, row).text);
    if (rows_differ_in(table, COLUMN_SM)) {
        APPEND(title.text, ", sm_%s", table_get(table, row, COLUMN_SM));
    }
    return title;
}

/* Cards of different models do not count, since a mark then names the model. */
static bool any_namesakes(const Table *table) {
    List cards = rows_distinct(table, COLUMNS_OF(COLUMN_UUID, COLUMN_HOST), SIZE_MAX);
    const size_t *const rows = cards.items;
    bool found = false;
    for (size_t i = 0; i < cards.count; ++i) {
        for (size_t j = 0; !found && j < i; ++j) {
            found = are_namesakes(table, rows[j], rows[i]) && table_cells_agree(table, rows[j], rows[i], COLUMN_DEVICE);
        }
    }
    list_free(&cards);
    return found;
}

CardMarks card_marks_of(const Table *table) {
    return (CardMarks){rows_differ_in(table, COLUMN_DEVICE), rows_differ_in(table, COLUMN_DEVICE_ID),
                       rows_differ_in(table, COLUMN_HOST), any_namesakes(table)};
}

CardLabel card_mark(CardMarks marks, const Table *table, size_t row) {
    CardLabel label = {""};
    if (marks.by_model) {
        APPEND(label.text, " %s", model_without_maker(table_get(table, row, COLUMN_DEVICE)));
    }
    if (marks.by_number) {
        APPEND(label.text, " GPU %s", table_get(table, row, COLUMN_DEVICE_ID));
    }
    if (marks.by_host) {
        APPEND(label.text, " of %s", table_get(table, row, COLUMN_HOST));
    }
    if (marks.by_uuid) {
        APPEND(label.text, " %.12s", table_get(table, row, COLUMN_UUID));
    }
    return label;
}

enum { MOST_LISTED = 10 };

/* Counts each distinct word in order of appearance. The count after the last is of the words that found no room. */
typedef struct {
    size_t most, known;
    const char *words[16];
    size_t counts[17];
} WordCounts;

static void count_word(WordCounts *all, const char *word) {
    size_t i = 0;
    while (i < all->known && !text_same(all->words[i], word)) {
        ++i;
    }
    if (i < all->most) {
        all->words[i] = word;
        all->known = MAX(all->known, i + 1);
    }
    ++all->counts[i];
}

static bool cell_is_bad(const Table *table, size_t row, Column column) {
    return table_has(table, column) && status_is_bad((Status)row_word(table, row, column, &STATUS_NAMES, STATUS_PASS));
}

Column summary_failed_check(const Table *table, size_t row, Column otherwise) {
    return cell_is_bad(table, row, COLUMN_CMP_CHECK)   ? COLUMN_CMP_CHECK
           : cell_is_bad(table, row, COLUMN_REF_CHECK) ? COLUMN_REF_CHECK
                                                       : otherwise;
}

bool summary_row_is_bad(const Table *table, size_t row) {
    return cell_is_bad(table, row, summary_failed_check(table, row, COLUMN_STATUS));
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

void summary_list_skips(const Table *table, Text *out) {
    WordCounts reasons = {MOST_LISTED};
    for (size_t row = 0; row < table->rows; ++row) {
        if (table_is(table, row, COLUMN_STATUS, "SKIP") && !summary_row_is_bad(table, row)) {
            count_word(&reasons, table_get(table, row, COLUMN_DETAIL));
        }
    }
    for (size_t i = 0; i < reasons.known; ++i) {
        text_put_line(out, "%zu skipped: %s", reasons.counts[i], reasons.words[i]);
    }
    if (reasons.counts[MOST_LISTED] > 0) {
        text_put_line(out, "%zu skipped for other reasons; the CSV form has them all", reasons.counts[MOST_LISTED]);
    }
}

void summary_list_troubles(const Table *table, FailureNamer *name, Text *out) {
    size_t count = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        if (!summary_row_is_bad(table, row) || ++count > MOST_LISTED) {
            continue;
        }
        const CardLabel card = row_card(table, row);
        char status[384];
        FORMAT(status, "%s%s%s%s", table_get(table, row, COLUMN_STATUS), card.text[0] != '\0' ? " on " : "", card.text,
               card.text[0] != '\0' ? ":" : "");
        name(table, row, status, out);
        text_put_line(out, "  %s", table_get(table, row, COLUMN_DETAIL));
        if (table_filled(table, row, COLUMN_REPLAY)) {
            text_put_line(out, "  replay: %s", table_get(table, row, COLUMN_REPLAY));
        }
    }
    if (count > MOST_LISTED) {
        text_put_line(out, "%zu more failures are not listed; the CSV form has them all", count - MOST_LISTED);
    }
    summary_list_skips(table, out);
}

void summary_describe_run(const Table *table, Text *out) {
    static const struct {
        Column column;
        const char *label;
    } facts[] = {{COLUMN_DEVICE, "on"},         {COLUMN_UUID, "card"},
                 {COLUMN_HOST, "host"},         {COLUMN_DRIVER, "driver"},
                 {COLUMN_NVRTC, "NVRTC"},       {COLUMN_NVCC, "nvcc"},
                 {COLUMN_LEVEL, "level"},       {COLUMN_SEED, "seed"},
                 {COLUMN_VERSION, "scanscope"}, {COLUMN_KERNEL_HASH, "kernel hash"},
                 {COLUMN_INPUT, "input"},       {COLUMN_SOURCE_FILE, "file"}};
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

void summary_say_if_stopped(const Table *table, const char *subject, Text *out) {
    if (rows_not_run(table) > 0) {
        text_put_line(out, "The %s is incomplete: it stopped with %zu of %zu rows not run", subject,
                      rows_not_run(table), table->rows);
    }
}

void summary_warn(const Table *table, Text *out) {
    if (rows_disturbed(table) > 0) {
        text_put_line(out, "WARNING: %zu of %zu rows met a busy or throttled GPU, and have no verdict",
                      rows_disturbed(table), table->rows);
    }
    summary_say_if_stopped(table, "run", out);
}

void summary_write(const Table *table, Text *out) {
    if (table->rows > 0 && table->kind->summarise != NULL) {
        table->kind->summarise(table, out);
    }
}

const char *summary_verdict(const Table *table, const char *noun, Column column, const char *fine, Text *sentence) {
    enum { MOST_WORDS = 12 };
    const Tally tally = summary_tally(table);
    WordCounts all = {MOST_WORDS};
    for (size_t row = 0; row < table->rows; ++row) {
        const Column telling = summary_failed_check(table, row, column);
        if (table_filled(table, row, telling)) {
            count_word(&all, table_get(table, row, telling));
        }
    }
    text_printf(sentence, "%zu %s%s", table->rows, noun, table->rows == 1 ? "" : "s");
    if (table->rows > 0 && table_filled(table, 0, COLUMN_DEVICE) && !rows_differ_in(table, COLUMN_DEVICE)) {
        text_printf(sentence, " on %s", table_get(table, 0, COLUMN_DEVICE));
    }
    for (size_t i = 0; i < all.known; ++i) {
        text_printf(sentence, "%s %zu %s", i == 0 ? ":" : ",", all.counts[i], all.words[i]);
    }
    if (tally.bad > 0) {
        return "FAIL";
    }
    if (!table_is_complete(table) || (tally.done == 0 && tally.skipped > 0)) {
        return "INCOMPLETE";
    }
    return rows_disturbed(table) > 0 ? "DISTURBED" : tally.done > 0 ? fine : "";
}
