#include "engine/jobs/signoff/claim.h"

#include "engine/jobs/signoff/report.h"
#include "engine/jobs/signoff/table.h"
#include "util/printable.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define EARLIER "earlier"

/* A sign-off under earlier/ has this file for as long as its FAIL guards the folder. */
#define UNRESOLVED "UNRESOLVED.txt"

static Path marker_of(const Claim *claim) {
    return path_join(claim->folder.text, SIGNOFF_UNFINISHED);
}

static void remove_files(const char *folder, size_t first) {
    for (size_t i = first; i < COUNT_OF(SIGNOFF_FILES); ++i) {
        (void)unlink(path_join(folder, SIGNOFF_FILES[i]).text);
    }
}

/* Those with a verdict go first. */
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
static void forget_kept(Claim *claim) {
    (void)unlink(path_join(claim->kept.text, UNRESOLVED).text);
    (void)rmdir(claim->kept.text);
    (void)rmdir(path_join(claim->folder.text, EARLIER).text);
    claim->kept.text[0] = '\0';
}

/* Named after the earlier sign-off's date, without the colons that some file systems refuse. */
static Path unused_place(const Claim *claim) {
    ShortText name = {""};
    for (const char *at = claim->earlier.rows > 0 ? table_get(&claim->earlier, 0, COLUMN_DATE) : ""; *at != '\0';
         ++at) {
        APPEND(name.text, "%.*s", strchr("0123456789-TZ", *at) != NULL, at);
    }
    const Path plain =
        path_join(path_join(claim->folder.text, EARLIER).text, name.text[0] != '\0' ? name.text : "undated");
    Path place = plain;
    for (uint32_t number = 2; file_exists(place.text); ++number) {
        FORMAT(place.text, "%.4000s-%u", plain.text, number);
    }
    return place;
}

static bool mark_if_failed(const Claim *claim, Error *error) {
    static const char note[] = "A card failed here, and has not passed since.\n";
    return cards_verdict(&claim->earlier) != CARD_FAIL ||
           file_write(path_join(claim->kept.text, UNRESOLVED).text, note, strlen(note), error);
}

static bool list_guards(Claim *claim, Error *error) {
    const Path earlier = path_join(claim->folder.text, EARLIER);
    DIR *const listing = opendir(earlier.text);
    if (listing == NULL) {
        return !folder_exists(earlier.text) ||
               FAIL(error, ERROR_INPUT, "cannot read %s: %s", earlier.text, strerror(errno));
    }
    bool ok = true;
    for (const struct dirent *entry = NULL; ok && (entry = readdir(listing)) != NULL;) {
        const Path place = path_join(earlier.text, entry->d_name);
        if (entry->d_name[0] != '.' && file_exists(path_join(place.text, UNRESOLVED).text) &&
            file_exists(path_join(place.text, SIGNOFF_FILES[SIGNOFF_CARDS]).text)) {
            ok = LIST_ADD(&claim->guards, place, error);
        }
    }
    (void)closedir(listing);
    return ok;
}

static bool set_aside(Claim *claim, Error *error) {
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(SIGNOFF_FILES); ++i) {
        any |= file_exists(path_join(claim->folder.text, SIGNOFF_FILES[i]).text);
    }
    table_free(&claim->earlier);
    if (!signoff_tables_read_cards(&claim->earlier, claim->folder.text, SIGNOFF_KINDS, &(Error){0})) {
        table_free(&claim->earlier);
    }
    claim->kept = any ? unused_place(claim) : (Path){""};
    return !any || (folder_create(claim->kept.text, error) && mark_if_failed(claim, error) &&
                    move_files(claim->folder.text, claim->kept.text, error));
}

static bool enter(Claim *claim, const Request *request, Error *error) {
    errno = 0;
    claim->is_held = claim->is_held || (request_prepare_folder(request, claim->folder.text, SIGNOFF_FILES,
                                                               COUNT_OF(SIGNOFF_FILES), error) &&
                                        file_hold(marker_of(claim).text, &claim->descriptor, error));
    return claim->is_held && set_aside(claim, error);
}

static bool disk_is_full(void) {
    return errno == ENOSPC || errno == EDQUOT;
}

void claim_add_gap(const Claim *claim, Table *cards, const char *reason, size_t missing) {
    cards_add_gap(cards, claim->provenance.host, reason, missing);
    table_put(cards, COLUMN_DATE, claim->provenance.date.text);
}

/* The marker is written in place, since a rename would drop the hold on it. A killed run's stays as it is, since
 * this run may yet be refused. */
static bool mark_unfinished(Claim *claim, Error *error) {
    char note[512];
    FORMAT(note, "%s\nA sign-off began here at %s and has not ended.\n", claim->provenance.host,
           claim->provenance.date.text);
    if (file_size(marker_of(claim).text) == 0 && !write_all(claim->descriptor, note, strlen(note))) {
        return FAIL(error, ERROR_UNAVAILABLE, "cannot write %s: %s", marker_of(claim).text, strerror(errno));
    }
    Table self = table_new(&SIGNOFF_TABLE);
    claim_add_gap(claim, &self, "", 0);
    claim->due = self.rows > 0 ? hosts_due(&claim->earlier, &self, false) : 0;
    table_free(&self);
    SignoffTables record = signoff_tables_new();
    claim_add_gap(claim, &record.tables[SIGNOFF_CARDS],
                  "the sign-off was killed, could not be saved, or is still running", claim->due);
    const bool ok = signoff_write_folder(&record, claim->folder.text, error);
    signoff_tables_free(&record);
    return ok;
}

bool claim_take(Claim *claim, const Request *request, const char *folder, Error *error) {
    FORMAT(claim->folder.text, "%s", folder);
    claim->is_new = !file_exists(folder);
    claim->was_unfinished = file_exists(marker_of(claim).text);
    if (!provenance_take(&claim->provenance, &(const Request){0}, &(const DeviceInfo){0}, error)) {
        return false;
    }
    bool ok = enter(claim, request, error);
    if (!ok && disk_is_full()) { /* the reports make room, and `show` can write them again from the tables */
        remove_files(folder, SIGNOFF_PARTS);
        ok = enter(claim, request, error);
        error->kind = !ok && disk_is_full() ? ERROR_UNAVAILABLE : error->kind;
    }
    claim->is_undone_if_freed = ok && mark_unfinished(claim, error);
    return claim->is_undone_if_freed && list_guards(claim, error);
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

/* What the earlier row was tried with and the planned one is not; NULL if there is nothing. */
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
static bool check_card(Claim *claim, const Table *earlier, size_t row, const Table *planned, bool may_be_gone,
                       bool has_expected, Error *error) {
    const bool failed = cards_verdict_at(earlier, row) == CARD_FAIL;
    const size_t own = find_card(planned, earlier, row);
    const bool is_emulated = table_is(earlier, row, COLUMN_UUID, "");
    const ShortText card = is_emulated ? short_printf("the emulator")
                                       : short_printf("GPU %.8s (%.12s)", table_get(earlier, row, COLUMN_DEVICE_ID),
                                                      table_get(earlier, row, COLUMN_UUID));
    const char *const verdict = table_get(earlier, row, COLUMN_VERDICT);
    if (own == SIZE_MAX) {
        claim->covers_earlier = false;
        return (!failed && (may_be_gone || is_emulated)) ||
               FAIL(error, ERROR_INPUT, "%s holds the %s of %s, which this run does not check", claim->folder.text,
                    verdict, card.text);
    }
    const char *const scope = table_get(earlier, row, COLUMN_SCOPE);
    if (!table_is(planned, own, COLUMN_SCOPE, "") && !table_is(planned, own, COLUMN_SCOPE, scope)) {
        return FAIL(error, ERROR_INPUT, "%s holds a sign-off of another scope (%.200s)", claim->folder.text,
                    *scope != '\0' ? scope : "everything");
    }
    const char *const omission = find_omission(earlier, row, planned, own, has_expected);
    claim->covers_earlier &= omission == NULL;
    return !failed || omission == NULL ||
           FAIL(error, ERROR_INPUT, "%s holds the FAIL of %s, which only a run with %s can replace", claim->folder.text,
                card.text, omission);
}

/* A run that was cut short has not repeated a FAIL, so the next one is held to it too. */
static bool check_guard(Claim *claim, const char *place, const Table *planned, bool has_expected, Error *error) {
    Table cards;
    bool ok = signoff_tables_read_cards(&cards, place, SIGNOFF_KINDS, error);
    for (size_t row = 0; ok && row < cards.rows; ++row) {
        ok = cards_verdict_at(&cards, row) != CARD_FAIL ||
             check_card(claim, &cards, row, planned, false, has_expected, error);
    }
    table_free(&cards);
    return ok;
}

static void lift_guard(const char *place, const Table *now) {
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

bool claim_confirm(Claim *claim, const Table *planned, bool takes_all, bool has_expected, Text *warnings,
                   Error *error) {
    const Table *const earlier = &claim->earlier;
    bool may_be_gone = takes_all;
    for (size_t row = 0; row < planned->rows; ++row) {
        may_be_gone &= find_card(earlier, planned, row) != SIZE_MAX;
    }
    bool ok = true;
    claim->covers_earlier = earlier->rows > 0;
    for (size_t row = 0; ok && row < earlier->rows; ++row) {
        ok = (table_is(earlier, row, COLUMN_HOST, claim->provenance.host) ||
              FAIL(error, ERROR_INPUT, "%s holds the sign-off of another host, %.200s", claim->folder.text,
                   table_get(earlier, row, COLUMN_HOST))) &&
             (row_is_gap(earlier, row) || check_card(claim, earlier, row, planned, may_be_gone, has_expected, error));
    }
    for (size_t i = 0; ok && i < claim->guards.count; ++i) {
        const char *const place = LIST_AT(&claim->guards, const Path, i)->text;
        ok = check_guard(claim, place, planned, has_expected, error);
        text_put_line(warnings, "%s sign-off here failed, and is now in %s",
                      strcmp(place, claim->kept.text) == 0 ? "the last" : "an earlier", place);
    }
    if (!ok) {
        APPEND(error->message, "; name another folder");
    }
    claim->is_undone_if_freed = !ok;
    return ok;
}

bool claim_save(Claim *claim, const SignoffTables *record, Error *error) {
    if (!signoff_write_folder(record, claim->folder.text, error)) {
        return false;
    }
    const Table *const earlier = &claim->earlier;
    const bool both_passed =
        cards_verdict(earlier) == CARD_PASS && cards_verdict(&record->tables[SIGNOFF_CARDS]) == CARD_PASS;
    if (claim->covers_earlier && (both_passed || (earlier->rows == 1 && row_is_gap(earlier, 0)))) {
        remove_files(claim->kept.text, 0);
        forget_kept(claim);
    }
    for (size_t i = 0; i < claim->guards.count; ++i) {
        lift_guard(LIST_AT(&claim->guards, const Path, i)->text, &record->tables[SIGNOFF_CARDS]);
    }
    (void)unlink(marker_of(claim).text);
    return true;
}

static void undo(Claim *claim) {
    remove_files(claim->folder.text, 0);
    if (claim->kept.text[0] != '\0') {
        if (!move_files(claim->kept.text, claim->folder.text, &(Error){0})) {
            return;
        }
        forget_kept(claim);
    }
    if (!claim->was_unfinished) {
        (void)unlink(marker_of(claim).text);
    }
    if (claim->is_new) {
        (void)rmdir(claim->folder.text);
    }
}

void claim_free(Claim *claim) {
    if (claim->is_undone_if_freed) {
        undo(claim);
    }
    if (claim->is_held) {
        (void)close(claim->descriptor);
    }
    table_free(&claim->earlier);
    list_free(&claim->guards);
    *claim = (Claim){0};
}
