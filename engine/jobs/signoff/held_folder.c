#include "engine/jobs/signoff/signoff.h"

#include "util/memory.h"
#include "util/printable.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define EARLIER "earlier"

/* A sign-off under earlier/ has this file for as long as its FAIL guards the folder. */
#define UNRESOLVED "UNRESOLVED.txt"

static Path marker_of(const HeldFolder *held) {
    return path_join(held->path.text, SIGNOFF_UNFINISHED);
}

static void remove_files(const char *folder, size_t first) {
    for (size_t i = first; i < COUNT_OF(SIGNOFF_FILES); ++i) {
        (void)unlink(path_join(folder, SIGNOFF_FILES[i]).text);
    }
}

/* The files with a verdict go first, so that a kill cannot leave a verdict without its tables. */
static bool move_files(const char *from, const char *to, Error *error) {
    for (size_t i = COUNT_OF(SIGNOFF_FILES); i-- > 0;) {
        const Path path = path_join(from, SIGNOFF_FILES[i]);
        if (rename(path.text, path_join(to, SIGNOFF_FILES[i]).text) != 0 && errno != ENOENT) {
            return FAIL(error, ERROR_UNAVAILABLE, "cannot move %s to %s: %s", path.text, to, strerror(errno));
        }
    }
    return true;
}

/* A folder that holds anything else stays. */
static void forget_kept(HeldFolder *held) {
    (void)unlink(path_join(held->kept.text, UNRESOLVED).text);
    (void)rmdir(held->kept.text);
    (void)rmdir(path_join(held->path.text, EARLIER).text);
    held->kept.text[0] = '\0';
}

/* The place is named after the earlier sign-off's date, without the colons that some file systems refuse. */
static Path unused_place(const HeldFolder *held) {
    ShortText name = {""};
    for (const char *at = held->earlier.rows > 0 ? table_get(&held->earlier, 0, COLUMN_DATE) : ""; *at != '\0'; ++at) {
        APPEND(name.text, "%.*s", strchr("0123456789-TZ", *at) != NULL, at);
    }
    const Path plain =
        path_join(path_join(held->path.text, EARLIER).text, name.text[0] != '\0' ? name.text : "undated");
    Path place = plain;
    for (uint32_t number = 2; file_exists(place.text); ++number) {
        FORMAT(place.text, "%.4000s-%u", plain.text, number);
    }
    return place;
}

static bool mark_if_failed(const HeldFolder *held, Error *error) {
    static const char note[] = "A card failed here, and has not passed since.\n";
    return cards_verdict(&held->earlier) != CARD_FAIL ||
           file_write(path_join(held->kept.text, UNRESOLVED).text, note, strlen(note), error);
}

static bool list_unresolved(HeldFolder *held, Error *error) {
    const Path earlier = path_join(held->path.text, EARLIER);
    DIR *const listing = opendir(earlier.text);
    if (listing == NULL) {
        return !folder_exists(earlier.text) ||
               FAIL(error, ERROR_INPUT, "cannot read %s: %s", earlier.text, strerror(errno));
    }
    for (const struct dirent *entry = NULL; (entry = readdir(listing)) != NULL;) {
        const Path place = path_join(earlier.text, entry->d_name);
        if (entry->d_name[0] != '.' && file_exists(path_join(place.text, UNRESOLVED).text) &&
            file_exists(path_join(place.text, SIGNOFF_FILES[SIGNOFF_CARDS]).text)) {
            LIST_PUSH(&held->unresolved, place);
        }
    }
    (void)closedir(listing);
    return true;
}

static bool set_aside(HeldFolder *held, Error *error) {
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(SIGNOFF_FILES); ++i) {
        any |= file_exists(path_join(held->path.text, SIGNOFF_FILES[i]).text);
    }
    table_free(&held->earlier);
    if (!signoff_tables_read_cards(&held->earlier, held->path.text, SIGNOFF_KINDS, &(Error){0})) {
        table_free(&held->earlier);
    }
    held->kept = any ? unused_place(held) : (Path){""};
    return !any || (folder_create(held->kept.text, error) && mark_if_failed(held, error) &&
                    move_files(held->path.text, held->kept.text, error));
}

static bool enter(HeldFolder *held, const Request *request, Error *error) {
    errno = 0;
    held->is_held = held->is_held ||
                    (request_prepare_folder(request, held->path.text, SIGNOFF_FILES, COUNT_OF(SIGNOFF_FILES), error) &&
                     file_hold(marker_of(held).text, &held->descriptor, error));
    return held->is_held && set_aside(held, error);
}

static bool disk_is_full(void) {
    return errno == ENOSPC || errno == EDQUOT;
}

void held_folder_add_gap(const HeldFolder *held, Table *cards, const char *reason, size_t missing) {
    cards_add_gap(cards, held->provenance.host, reason, missing);
    table_put(cards, COLUMN_DATE, held->provenance.date.text);
}

/* The marker is written in place, since a rename would drop the hold on it. A killed run's stays as it is, since
 * this run may yet be refused. */
static bool mark_unfinished(HeldFolder *held, Error *error) {
    char note[512];
    FORMAT(note, "%s\nA sign-off began here at %s and has not ended.\n", held->provenance.host,
           held->provenance.date.text);
    if (file_size(marker_of(held).text) == 0 && !write_all(held->descriptor, note, strlen(note))) {
        return FAIL(error, ERROR_UNAVAILABLE, "cannot write %s: %s", marker_of(held).text, strerror(errno));
    }
    Table self = table_new(&SIGNOFF_TABLE);
    held_folder_add_gap(held, &self, "", 0);
    held->due = self.rows > 0 ? hosts_due(&held->earlier, &self, false) : 0;
    table_free(&self);
    SignoffTables saved = signoff_tables_new();
    held_folder_add_gap(held, &saved.tables[SIGNOFF_CARDS],
                        "the sign-off was killed, could not be saved, or is still running", held->due);
    const bool ok = signoff_write_folder(&saved, held->path.text, error);
    signoff_tables_free(&saved);
    return ok;
}

bool held_folder_take(HeldFolder *held, const Request *request, const char *folder, Error *error) {
    FORMAT(held->path.text, "%s", folder);
    held->is_new = !file_exists(folder);
    held->was_unfinished = file_exists(marker_of(held).text);
    if (!provenance_take(&held->provenance, &(const Request){0}, &(const DeviceInfo){0}, error)) {
        return false;
    }
    bool ok = enter(held, request, error);
    if (!ok && disk_is_full()) { /* the reports make room, and `show` can write them again from the tables */
        remove_files(folder, SIGNOFF_TABLES);
        ok = enter(held, request, error);
        error->kind = !ok && disk_is_full() ? ERROR_UNAVAILABLE : error->kind;
    }
    held->is_undone_if_freed = ok && mark_unfinished(held, error);
    return held->is_undone_if_freed && list_unresolved(held, error);
}

/* The card's row in `cards`, or SIZE_MAX. */
static size_t find_card(const Table *cards, const Table *other, size_t other_row) {
    for (size_t row = 0; row < cards->rows; ++row) {
        if (!row_is_gap(cards, row) && rows_share_card(cards, row, other, other_row)) {
            return row;
        }
    }
    return SIZE_MAX;
}

/* Returns what the earlier row was tried with and the planned one is not; NULL if there is nothing. */
static const char *find_omission(const Table *earlier, size_t row, const Table *planned, size_t own,
                                 bool has_expected) {
    const double soak = fmax(table_real(planned, own, COLUMN_SOAK_ASKED), 0);
    if (!table_is(earlier, row, COLUMN_SCOPE, table_get(planned, own, COLUMN_SCOPE))) {
        return "its narrowing flags";
    }
    if (table_is(earlier, row, COLUMN_LEVEL, names_at(&LEVEL_NAMES, LEVEL_FULL)) &&
        !table_is(planned, own, COLUMN_LEVEL, names_at(&LEVEL_NAMES, LEVEL_FULL))) {
        return "--level full";
    }
    if (soak < table_real(earlier, row, COLUMN_SOAK_ASKED) ||
        (soak == 0 && table_real(earlier, row, COLUMN_SOAK_SECONDS) > 0)) {
        return "as long a --soak";
    }
    return !has_expected && table_real(earlier, row, COLUMN_EXPECTED_GBPS) > 0 ? "--expect" : NULL;
}

/* A card that passed may be absent only if it has gone, and the sign-off then misses it. */
static bool check_card(HeldFolder *held, const Table *earlier, size_t row, const Table *planned, bool may_be_gone,
                       bool has_expected, Error *error) {
    const bool failed = cards_verdict_at(earlier, row) == CARD_FAIL;
    const size_t own = find_card(planned, earlier, row);
    const bool is_emulated = !table_filled(earlier, row, COLUMN_UUID);
    const ShortText card = is_emulated ? short_printf("the emulator")
                                       : short_printf("GPU %.8s (%.12s)", table_get(earlier, row, COLUMN_DEVICE_ID),
                                                      table_get(earlier, row, COLUMN_UUID));
    const char *const verdict = table_get(earlier, row, COLUMN_VERDICT);
    if (own == SIZE_MAX) {
        held->covers_earlier = false;
        return (!failed && (may_be_gone || is_emulated)) ||
               FAIL(error, ERROR_INPUT, "%s holds the %s of %s, which this run does not check", held->path.text,
                    verdict, card.text);
    }
    const char *const scope = table_get(earlier, row, COLUMN_SCOPE);
    if (table_filled(planned, own, COLUMN_SCOPE) && !table_is(planned, own, COLUMN_SCOPE, scope)) {
        return FAIL(error, ERROR_INPUT, "%s holds a sign-off of another scope (%.200s)", held->path.text,
                    *scope != '\0' ? scope : "everything");
    }
    const char *const omission = find_omission(earlier, row, planned, own, has_expected);
    held->covers_earlier &= omission == NULL;
    return !failed || omission == NULL ||
           FAIL(error, ERROR_INPUT, "%s holds the FAIL of %s, which only a run with %s can replace", held->path.text,
                card.text, omission);
}

/* A run that was cut short has not repeated a FAIL, so the next one is held to it too. */
static bool check_unresolved(HeldFolder *held, const char *place, const Table *planned, bool has_expected,
                             Error *error) {
    Table cards;
    bool ok = signoff_tables_read_cards(&cards, place, SIGNOFF_KINDS, error);
    for (size_t row = 0; ok && row < cards.rows; ++row) {
        ok = cards_verdict_at(&cards, row) != CARD_FAIL ||
             check_card(held, &cards, row, planned, false, has_expected, error);
    }
    table_free(&cards);
    return ok;
}

static void resolve_if_passed(const char *place, const Table *now) {
    Table cards;
    bool passed = signoff_tables_read_cards(&cards, place, SIGNOFF_KINDS, &(Error){0});
    for (size_t row = 0; passed && row < cards.rows; ++row) {
        const size_t own = find_card(now, &cards, row);
        passed =
            cards_verdict_at(&cards, row) != CARD_FAIL || (own != SIZE_MAX && cards_verdict_at(now, own) == CARD_PASS);
    }
    if (passed) {
        (void)unlink(path_join(place, UNRESOLVED).text);
    }
    table_free(&cards);
}

bool held_folder_confirm(HeldFolder *held, const Table *planned, bool takes_all, bool has_expected, Text *warnings,
                         Error *error) {
    const Table *const earlier = &held->earlier;
    bool may_be_gone = takes_all;
    for (size_t row = 0; row < planned->rows; ++row) {
        may_be_gone &= find_card(earlier, planned, row) != SIZE_MAX;
    }
    bool ok = true;
    held->covers_earlier = earlier->rows > 0;
    for (size_t row = 0; ok && row < earlier->rows; ++row) {
        ok = (table_is(earlier, row, COLUMN_HOST, held->provenance.host) ||
              FAIL(error, ERROR_INPUT, "%s holds the sign-off of another host, %.200s", held->path.text,
                   table_get(earlier, row, COLUMN_HOST))) &&
             (row_is_gap(earlier, row) || check_card(held, earlier, row, planned, may_be_gone, has_expected, error));
    }
    for (size_t i = 0; ok && i < held->unresolved.count; ++i) {
        const char *const place = LIST_AT(&held->unresolved, const Path, i)->text;
        ok = check_unresolved(held, place, planned, has_expected, error);
        text_put_line(warnings, "%s sign-off here failed, and is now in %s",
                      strcmp(place, held->kept.text) == 0 ? "the last" : "an earlier", place);
    }
    if (!ok) {
        APPEND(error->message, "; name another folder");
    }
    held->is_undone_if_freed = !ok;
    return ok;
}

bool held_folder_save(HeldFolder *held, const SignoffTables *saved, Error *error) {
    if (!signoff_write_folder(saved, held->path.text, error)) {
        return false;
    }
    const Table *const earlier = &held->earlier;
    const bool both_passed =
        cards_verdict(earlier) == CARD_PASS && cards_verdict(&saved->tables[SIGNOFF_CARDS]) == CARD_PASS;
    if (held->covers_earlier && (both_passed || (earlier->rows == 1 && row_is_gap(earlier, 0)))) {
        remove_files(held->kept.text, 0);
        forget_kept(held);
    }
    for (size_t i = 0; i < held->unresolved.count; ++i) {
        resolve_if_passed(LIST_AT(&held->unresolved, const Path, i)->text, &saved->tables[SIGNOFF_CARDS]);
    }
    (void)unlink(marker_of(held).text);
    return true;
}

static void undo(HeldFolder *held) {
    remove_files(held->path.text, 0);
    if (held->kept.text[0] != '\0') {
        if (!move_files(held->kept.text, held->path.text, &(Error){0})) {
            return;
        }
        forget_kept(held);
    }
    if (!held->was_unfinished) {
        (void)unlink(marker_of(held).text);
    }
    if (held->is_new) {
        (void)rmdir(held->path.text);
    }
}

void held_folder_free(HeldFolder *held) {
    if (held->is_undone_if_freed) {
        undo(held);
    }
    if (held->is_held) {
        (void)close(held->descriptor);
    }
    table_free(&held->earlier);
    list_free(&held->unresolved);
    *held = (HeldFolder){0};
}
