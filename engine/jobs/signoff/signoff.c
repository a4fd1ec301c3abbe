#include "engine/jobs/signoff/signoff.h"

#include "engine/request/replay.h"
#include "util/memory.h"
#include "util/printable.h"

#include <poll.h>

/* Counts the cards that the request takes, and refuses one that the machine lacks. */
static bool count_cards(const Request *request, const Inventory *inventory, uint32_t *count, Error *error) {
    DeviceInfo device;
    if (request->device.emulated || inventory->gpu_count == 0) {
        *count = 1;
        return inventory_choose(inventory, request->device, false, &device, error) &&
               (request->soak_seconds <= 0 || FAIL(error, ERROR_INPUT, "--soak needs a GPU, and not the emulator")) &&
               (request->card_count == 0 || FAIL(error, ERROR_INPUT, "--cards counts GPUs, and not the emulator"));
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < request->cards.count; ++i) {
        const DeviceChoice choice = {false, (uint32_t)request->cards.values[i]};
        ok = choice.index < inventory->gpu_count || inventory_choose(inventory, choice, false, &device, error);
    }
    *count = request->cards.count > 0 ? request->cards.count : inventory->gpu_count;
    return ok;
}

static bool load_expected(Signoff *signoff, const char *path, TableKinds kinds, Error *error) {
    bool known = false;
    if (!signoff_tables_read_cards(&signoff->expected, path, kinds, error)) {
        return FAIL_IN(error, "--expect");
    }
    const bool is_stale = signoff_tables_warn_if_stale(path, &signoff->warnings);
    for (uint32_t i = 0; i < signoff->count; ++i) {
        known |= cards_know_model(&signoff->expected, signoff->cards[i].provenance.device.name);
    }
    return known ||
           FAIL(error, ERROR_INPUT, "--expect: %s has no bandwidth for a sound %s%s", path,
                signoff->cards[0].provenance.device.name, is_stale ? ", since its sign-off has not ended" : "");
}

/* The scope is whatever makes this sign-off other than the usual one. */
static void name_scope(const Request *request, Text *scope) {
    replay_put_axes(scope, &request->axes);
    for (uint32_t i = 0; i < request->subject.profiles.count; ++i) {
        replay_put_flag(scope, "--profile", request->subject.profiles.names[i]);
    }
    if (request->kernels != NULL) {
        replay_put_flag(scope, "--kernels", request->kernels);
    }
}

/* Fills the last row with how its card is signed off. */
static void put_method(const Signoff *signoff, Table *cards) {
    table_put(cards, COLUMN_LEVEL, names_at(&LEVEL_NAMES, signoff->level));
    table_put(cards, COLUMN_SCOPE, text_string(&signoff->scope) + (signoff->scope.length > 0));
    if (signoff->soak_seconds > 0) {
        table_printf(cards, COLUMN_SOAK_ASKED, "%g", signoff->soak_seconds);
    }
    if (signoff->stated > 0) {
        table_put_count(cards, COLUMN_STATED_CARDS, signoff->stated);
    }
    if (signoff->listed > 0) {
        table_put_count(cards, COLUMN_LISTED_CARDS, signoff->listed);
    }
}

/* --cards wins over history. Another host's count says nothing of a run that names its cards. */
static void count_missing(Signoff *signoff, const Table *planned, bool names_cards) {
    const uint32_t listed = signoff->listed;
    size_t due = signoff->stated;
    const char *source = "--cards states";
    if (due == 0) {
        const size_t expected = hosts_due(&signoff->expected, planned, !names_cards);
        due = MAX(expected, signoff->folder.due);
        source = due == expected ? "the sign-off of --expect counts" : "the last sign-off in this folder counts";
    }
    if (listed < due) {
        signoff->missing = due - listed;
        FORMAT(signoff->unlisted, "%s %zu cards, and CUDA lists %u%s", source, due, listed,
               signoff->stated == 0 ? "; if that is right, state it with --cards" : "");
    } else if (signoff->stated > 0 && listed > due) {
        text_put_line(&signoff->warnings, "--cards states %zu, and CUDA lists %u", due, listed);
    }
}

static bool weigh_history(Signoff *signoff, const Request *request, const Inventory *inventory, Error *error) {
    const bool takes_all = signoff->left_out == 0 && !request->device.emulated;
    Table planned = table_new(&SIGNOFF_TABLE);
    for (const Card *card = signoff->cards; card < signoff->cards + signoff->count; ++card) {
        table_add_row(&planned);
        row_put_provenance(&planned, &card->provenance, card->provenance.device.limits.sm);
        put_method(signoff, &planned);
    }
    FORMAT(signoff->unlisted, "%s", takes_all ? inventory->no_gpu : "");
    if (!request->device.emulated && planned.rows > 0) {
        count_missing(signoff, &planned, request->cards.count > 0);
    }
    const bool ok =
        table_ok(&planned, error) && (!signoff->folder.is_held ||
                                      held_folder_confirm(&signoff->folder, &planned, takes_all,
                                                          request->expect != NULL, &signoff->warnings, error) ||
                                      FAIL_IN(error, "--output"));
    table_free(&planned);
    return ok;
}

bool signoff_open(Signoff *signoff, const Request *request, const Inventory *inventory, TableKinds kinds,
                  Error *error) {
    uint32_t count = 0;
    signoff->level = request->level;
    signoff->soak_seconds = request->soak_seconds;
    signoff->stated = request->card_count;
    signoff->listed = request->device.emulated ? 0 : inventory->gpu_count;
    bool ok = count_cards(request, inventory, &count, error);
    signoff->cards = NEW_ARRAY(Card, count);
    while (ok && signoff->count < count) {
        const uint32_t i = signoff->count++;
        const DeviceChoice gpu = {false, request->cards.count > 0 ? (uint32_t)request->cards.values[i] : i};
        ok = card_open(&signoff->cards[i], request, inventory, signoff->listed > 0 ? gpu : request->device, error);
    }
    if (!ok) {
        return false;
    }
    name_scope(request, &signoff->scope);
    text_put(&signoff->warnings, text_string(&signoff->cards[0].sweeps[PHASE_CHECKS].warnings));
    signoff->left_out = request->cards.count > 0 ? inventory->gpu_count - signoff->count : 0;
    return (request->expect == NULL || load_expected(signoff, request->expect, kinds, error)) &&
           weigh_history(signoff, request, inventory, error);
}

bool signoff_save_unseen(Signoff *signoff, const char *reason, Error *error) {
    HeldFolder *const held = &signoff->folder;
    SignoffTables saved = signoff_tables_new();
    Table *const cards = &saved.tables[SIGNOFF_CARDS];
    bool ok = held_folder_confirm(held, cards, true, false, &signoff->warnings, error);
    held_folder_add_gap(held, cards, reason, signoff->stated > 0 ? signoff->stated : held->due);
    ok = ok && held_folder_save(held, &saved, error);
    signoff_tables_free(&saved);
    return ok;
}

bool signoff_pump(Signoff *signoff) {
    bool running = false;
    for (Card *card = signoff->cards; card < signoff->cards + signoff->count; ++card) {
        card_pump(card);
        running |= card->phase != PHASE_OVER;
    }
    return running;
}

void signoff_interrupt(Signoff *signoff) {
    for (uint32_t i = 0; i < signoff->count; ++i) {
        card_interrupt(&signoff->cards[i]);
    }
    while (signoff_pump(signoff)) {
        (void)poll(NULL, 0, 10);
    }
}

void signoff_progress(const Signoff *signoff, char *line, size_t size) {
    *line = '\0';
    for (const Card *card = signoff->cards; card < signoff->cards + signoff->count; ++card) {
        const ShortText name = short_printf("GPU %u ", card->provenance.device.choice.index);
        format_append(line, size, "%s%s%s", *line != '\0' ? "; " : "", signoff->count > 1 ? name.text : "",
                      card_progress(card).text);
    }
}

/* The notes go on the first card's row, so that a host has them once. */
static void note_left_out(const Signoff *signoff, Table *cards) {
    const char *const visible = getenv("CUDA_VISIBLE_DEVICES");
    if (signoff->left_out > 0) {
        cards_add_note(cards, short_printf("--device left out %u of its host's GPUs", signoff->left_out).text);
    }
    if (visible != NULL && signoff->stated == 0) {
        cards_add_note(cards, "CUDA_VISIBLE_DEVICES is set, and may hide GPUs of its host");
    }
}

SignoffTables signoff_tables_of(Signoff *signoff) {
    static const SignoffTable parts[CARD_SWEEPS] = {SIGNOFF_CHECKS, SIGNOFF_SPEED, SIGNOFF_SOAK, SIGNOFF_PARTS};
    SignoffTables saved = signoff_tables_new();
    Table *const cards = &saved.tables[SIGNOFF_CARDS];
    for (Card *card = signoff->cards; card < signoff->cards + signoff->count; ++card) {
        card_add_row(cards, card);
        put_method(signoff, cards);
        if (card == signoff->cards && !card->provenance.device.choice.emulated) {
            note_left_out(signoff, cards);
        }
        for (CardPhase phase = 0; phase < CARD_SWEEPS; ++phase) {
            if (card->sweeps[phase].ops != NULL) {
                Table report = sweep_report(&card->sweeps[phase]);
                table_append(&saved.tables[parts[phase]], &report);
                table_free(&report);
            }
        }
    }
    if (signoff->unlisted[0] != '\0') {
        cards_add_gap(cards, signoff->cards[0].provenance.host, signoff->unlisted, signoff->missing);
    }
    Table baseline = cards_baseline();
    cards_weigh(cards, signoff->expected.rows > 0 ? &signoff->expected : NULL, &baseline);
    table_free(&baseline);
    return saved;
}

void signoff_free(Signoff *signoff) {
    for (uint32_t i = 0; i < signoff->count; ++i) {
        card_free(&signoff->cards[i]);
    }
    held_folder_free(&signoff->folder);
    free(signoff->cards);
    text_free(&signoff->scope);
    text_free(&signoff->warnings);
    table_free(&signoff->expected);
    *signoff = (Signoff){0};
}
