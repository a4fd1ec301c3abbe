#include "engine/jobs/signoff/saved.h"

#include "engine/jobs/compare/compare.h"
#include "engine/jobs/parts/table.h"
#include "engine/jobs/summary/summary.h"
#include "engine/jobs/verify/verify.h"
#include "util/printable.h"

const char *const SIGNOFF_FILES[] = {"verify.csv",  "compare.csv", "soak.csv",    "parts.csv",
                                     "devices.csv", "report.md",   "report.html", SUMMARY_FILE};

const TableKind *const SIGNOFF_KINDS[] = {&VERIFY_TABLE, &COMPARE_TABLE, &SOAK_TABLE,
                                          &PARTS_TABLE,  &SIGNOFF_TABLE, NULL};

SignoffTables signoff_tables_new(void) {
    SignoffTables saved;
    for (SignoffTable part = 0; part < SIGNOFF_TABLES; ++part) {
        saved.tables[part] = table_new(SIGNOFF_KINDS[part]);
    }
    return saved;
}

void signoff_tables_free(SignoffTables *saved) {
    for (SignoffTable part = 0; part < SIGNOFF_TABLES; ++part) {
        table_free(&saved->tables[part]);
    }
}

bool signoff_tables_warn_if_stale(const char *path, Text *warnings) {
    const Path folder = folder_exists(path) ? path_join(path, ".") : path_folder(path);
    bool belongs = folder_exists(path);
    for (SignoffTable part = 0; part < SIGNOFF_TABLES; ++part) {
        belongs |= file_same(path, path_join(folder.text, SIGNOFF_FILES[part]).text);
    }
    const bool is_stale = belongs && file_exists(path_join(folder.text, SIGNOFF_UNFINISHED).text);
    if (is_stale) {
        text_put_line(warnings, "%s may be an earlier sign-off's: the last one there was killed, or is still running",
                      path);
    }
    return is_stale;
}

/* On a full disk the file may be empty, and the folder then names the host. */
static void add_unfinished(SignoffTables *saved, const char *folder) {
    enum { MOST_BYTES = 4096 };
    Text note = {0};
    char host[256];
    char reason[512];
    (void)file_read(path_join(folder, SIGNOFF_UNFINISHED).text, MOST_BYTES, &note, &(Error){0});
    FORMAT(host, "%.*s", (int32_t)strcspn(text_string(&note), "\r\n"), text_string(&note));
    FORMAT(reason, "the sign-off in %.400s was killed, could not be saved, or is still running", folder);
    cards_add_gap(&saved->tables[SIGNOFF_CARDS], *host != '\0' ? host : folder, reason, 0);
    text_free(&note);
}

static bool read_part(Table *table, const char *path, SignoffTable part, TableKinds kinds, Error *error) {
    return table_read(table, path, kinds, error) &&
           ((table->kind == SIGNOFF_KINDS[part] && !table_is_from_nvbench(table)) ||
            FAIL(error, ERROR_INPUT, "%s is a %s table, and not a sign-off's %s", path, table->kind->name,
                 SIGNOFF_FILES[part]));
}

bool signoff_tables_read_cards(Table *cards, const char *path, TableKinds kinds, Error *error) {
    const Path inside = path_join(path, SIGNOFF_FILES[SIGNOFF_CARDS]);
    *cards = (Table){0};
    if (folder_exists(path) && !file_exists(inside.text)) {
        return FAIL(error, ERROR_INPUT, "%s is not a sign-off's folder: it has no %s", path,
                    SIGNOFF_FILES[SIGNOFF_CARDS]);
    }
    if (!read_part(cards, folder_exists(path) ? inside.text : path, SIGNOFF_CARDS, kinds, error)) {
        return false;
    }
    cards_reweigh(cards);
    return table_ok(cards, error) && (cards->rows > 0 || FAIL(error, ERROR_INPUT, "%s lists no card", path));
}

void signoff_tables_mention_pass(const char *folder, Error *error) {
    Table cards = {0};
    if (folder != NULL && folder_exists(folder) &&
        signoff_tables_read_cards(&cards, folder, SIGNOFF_KINDS, &(Error){0}) && cards_verdict(&cards) == CARD_PASS) {
        APPEND(error->message, "; %s still holds the PASS of %s", folder, table_get(&cards, 0, COLUMN_DATE));
    }
    table_free(&cards);
}

static bool check_new(const Table *known, const Table *cards, const char *folder, Error *error) {
    for (size_t i = 0; i < known->rows * cards->rows; ++i) {
        if (rows_share_card(known, i / cards->rows, cards, i % cards->rows)) {
            return FAIL(error, ERROR_INPUT, "%s has %s on %s, and so does an earlier folder; give each card once",
                        folder, row_card(cards, i % cards->rows).text, table_get(cards, i % cards->rows, COLUMN_HOST));
        }
    }
    return true;
}

static bool has_card(const Table *cards, const Table *table, size_t row) {
    bool found = false;
    for (size_t card = 0; !found && card < cards->rows; ++card) {
        found = rows_share_card(table, row, cards, card);
    }
    return found;
}

static bool check_belongs(const Table *table, const Table *cards, const char *path, Error *error) {
    for (size_t row = 0; row < table->rows; ++row) {
        if (!has_card(cards, table, row)) {
            return FAIL(error, ERROR_INPUT, "%s has a card whose host and device_uuid are not in the %s beside it",
                        path, SIGNOFF_FILES[SIGNOFF_CARDS]);
        }
    }
    return true;
}

/* Holds the last row of `known` to the card's rows in one of the other tables. */
static void hold_to_part(Table *known, const Table *table, SignoffTable part) {
    static const struct {
        Column of_card, of_row; /* one of the card's rows gave it this figure */
    } sources[SIGNOFF_CARDS] = {[SIGNOFF_SPEED] = {COLUMN_COPY_GBPS, COLUMN_COPY_GBPS},
                                [SIGNOFF_SOAK] = {COLUMN_SOAK_SECONDS, COLUMN_SECONDS},
                                [SIGNOFF_PARTS] = {COLUMN_MEMORY_CHECKED, COLUMN_MEMORY_CHECKED}};
    const size_t card = known->rows - 1;
    const double figure = table_real(known, card, part == SIGNOFF_CHECKS ? COLUMN_PASSED : sources[part].of_card);
    size_t passed = 0;
    bool has_figure = part >= SIGNOFF_SOAK && !table_filled(known, card, sources[part].of_card);
    bool any_bad = false;
    bool any_untimed = false;
    bool was_busy = false;
    for (size_t row = 0; row < table->rows; ++row) {
        if (rows_share_card(known, card, table, row)) {
            any_bad |= summary_row_is_bad(table, row);
            any_untimed |= part == SIGNOFF_SPEED && !cards_is_timed(table, row);
            passed += table_is(table, row, COLUMN_STATUS, "PASS");
            const bool gave_figure = part != SIGNOFF_CHECKS && table_real(table, row, sources[part].of_row) == figure;
            has_figure |= gave_figure;
            was_busy |= gave_figure && part == SIGNOFF_SPEED && table_is(table, row, COLUMN_DISTURBED, "busy");
        }
    }
    const char *const file = SIGNOFF_FILES[part];
    if (any_bad) {
        cards_worsen(known, CARD_FAIL, short_printf("%s has a wrong result, a fault or a hang", file).text);
    } else if (part == SIGNOFF_CHECKS ? (double)passed != figure
                                      : !has_figure || (part == SIGNOFF_PARTS && !parts_bear_out(table, known, card))) {
        cards_worsen(known, CARD_INCOMPLETE, short_printf("%s does not bear out devices.csv", file).text);
    } else if (any_untimed) {
        cards_worsen(known, CARD_INCOMPLETE, short_printf("%s has a problem that was not timed", file).text);
    } else if (was_busy) {
        cards_worsen(known, CARD_INCOMPLETE, short_printf("%s says that another program used the card", file).text);
    }
}

/* A table that cannot be read hides no failure in another. */
static bool add_tables(SignoffTables *saved, const Table *cards, const char *folder, TableKinds kinds, Error *error) {
    Table *const known = &saved->tables[SIGNOFF_CARDS];
    Table parts[SIGNOFF_CARDS];
    bool is_read[SIGNOFF_CARDS];
    bool ok = true;
    for (SignoffTable part = 0; part < SIGNOFF_CARDS; ++part) {
        const Path path = path_join(folder, SIGNOFF_FILES[part]);
        Error *const first = ok ? error : &(Error){0};
        if (part == SIGNOFF_PARTS && !file_exists(path.text) && table_count_filled(cards, COLUMN_SMS_CHECKED) == 0) {
            parts[part] = table_new(&PARTS_TABLE); /* an earlier release made the folder */
            is_read[part] = true;
        } else {
            is_read[part] = read_part(&parts[part], path.text, part, kinds, first) &&
                            check_belongs(&parts[part], cards, path.text, first);
        }
        if (is_read[part] && !cards_are_many(known)) {
            table_append(&saved->tables[part], &parts[part]);
        }
        ok = ok && is_read[part] && table_ok(&saved->tables[part], error);
    }
    for (size_t row = 0; row < cards->rows; ++row) {
        table_copy_row(known, cards, row);
        for (SignoffTable part = 0; part < SIGNOFF_CARDS && known->rows > 0; ++part) {
            if (is_read[part] && !row_is_gap(cards, row)) {
                hold_to_part(known, &parts[part], part);
            }
        }
    }
    for (SignoffTable part = 0; part < SIGNOFF_CARDS; ++part) {
        table_free(&parts[part]);
    }
    return ok;
}

/* One host's broken folder must neither hide the others nor pass, so among several it becomes a gap. Its cards stay if
 * they can be read, since one may have failed. */
static bool add_folder(SignoffTables *saved, const char *folder, bool is_alone, TableKinds kinds, Error *error) {
    if (file_exists(path_join(folder, SIGNOFF_UNFINISHED).text)) {
        add_unfinished(saved, folder);
        return true;
    }
    Table *const known = &saved->tables[SIGNOFF_CARDS];
    Table cards = {0};
    const bool has_cards = signoff_tables_read_cards(&cards, folder, kinds, error);
    bool ok = !has_cards || check_new(known, &cards, folder, error);
    const bool is_whole = ok && has_cards && add_tables(saved, &cards, folder, kinds, error);
    if (ok && !is_whole) {
        ok = !is_alone && error->kind == ERROR_INPUT;
        cards_add_gap(known, has_cards ? table_get(&cards, 0, COLUMN_HOST) : folder, error->message, 0);
    }
    table_free(&cards);
    return ok;
}

/* The folders have been judged, so a table that cannot be read is a gap already. */
static void add_rows_of(SignoffTables *saved, const Table *chosen, const char *folder, TableKinds kinds) {
    Table cards = {0};
    Table own = table_new(&SIGNOFF_TABLE);
    const bool is_read = !file_exists(path_join(folder, SIGNOFF_UNFINISHED).text) &&
                         signoff_tables_read_cards(&cards, folder, kinds, &(Error){0});
    for (size_t row = 0; is_read && row < cards.rows; ++row) {
        if (has_card(chosen, &cards, row)) {
            table_copy_row(&own, &cards, row);
        }
    }
    for (SignoffTable part = 0; own.rows > 0 && part < SIGNOFF_CARDS; ++part) {
        Table table = {0};
        const bool has_rows = read_part(&table, path_join(folder, SIGNOFF_FILES[part]).text, part, kinds, &(Error){0});
        for (size_t row = 0; has_rows && row < table.rows; ++row) {
            if (has_card(&own, &table, row)) {
                table_copy_row(&saved->tables[part], &table, row);
            }
        }
        table_free(&table);
    }
    table_free(&cards);
    table_free(&own);
}

/* Which cards did worst is known only when all are, so their folders are read again. */
static void keep_worst_in_detail(SignoffTables *saved, const char *const *folders, uint32_t count, TableKinds kinds) {
    Table worst = cards_worst(&saved->tables[SIGNOFF_CARDS]);
    for (SignoffTable part = 0; part < SIGNOFF_CARDS; ++part) {
        table_free(&saved->tables[part]);
        saved->tables[part] = table_new(SIGNOFF_KINDS[part]);
    }
    for (uint32_t i = 0; i < count; ++i) {
        add_rows_of(saved, &worst, folders[i], kinds);
    }
    table_free(&worst);
}

bool signoff_tables_read(SignoffTables *saved, const char *const *folders, uint32_t count, TableKinds kinds,
                         Error *error) {
    Table *const cards = &saved->tables[SIGNOFF_CARDS];
    bool any_folder = false;
    for (uint32_t i = 0; i < count; ++i) {
        any_folder |= folder_exists(folders[i]);
    }
    for (uint32_t i = 0; i < count; ++i) {
        if (!any_folder || (file_exists(folders[i]) && !folder_exists(folders[i]))) {
            return FAIL(error, ERROR_INPUT, "%s is not a folder; show takes one file, or the folders of sign-offs",
                        folders[i]);
        }
        if (!add_folder(saved, folders[i], count == 1, kinds, error)) {
            return false;
        }
    }
    if (count > 1) {
        hosts_add_gaps(cards);
    }
    cards_reweigh(cards);
    if (cards_are_many(cards)) {
        keep_worst_in_detail(saved, folders, count, kinds);
    }
    return true;
}
