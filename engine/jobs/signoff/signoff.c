#include "engine/jobs/signoff/signoff.h"

#include "engine/jobs/signoff/verdict.h"
#include "engine/request/replay.h"
#include "engine/table/cards.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

static bool choose_cards(const Request *request, const Inventory *inventory, List *choices, Error *error) {
    const bool all = request->cards.count == 0;
    DeviceInfo device;
    if (request->device.emulated || inventory->gpu_count == 0) {
        return inventory_choose(inventory, request->device, false, &device, error) &&
               (request->soak_seconds <= 0 || FAIL(error, ERROR_INPUT, "--soak needs a GPU, and not the emulator")) &&
               LIST_ADD(choices, request->device, error);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < (all ? inventory->gpu_count : request->cards.count); ++i) {
        const DeviceChoice choice = {false, all ? i : (uint32_t)request->cards.values[i]};
        ok = (choice.index < inventory->gpu_count || inventory_choose(inventory, choice, false, &device, error)) &&
             LIST_ADD(choices, choice, error);
    }
    return ok;
}

static bool load_expected(Signoff *signoff, const char *path, Error *error) {
    bool known = false;
    signoff->has_expected = true;
    if (!dossier_read_cards(&signoff->expected, path, error)) {
        return FAIL_IN(error, "--expect");
    }
    dossier_warn_if_stale(path, &signoff->warnings);
    for (uint32_t i = 0; i < signoff->count; ++i) {
        known |= cards_know_model(&signoff->expected, signoff->cards[i].provenance.device.name);
    }
    return known || FAIL(error, ERROR_INPUT, "--expect: %s has no bandwidth for a sound %s", path,
                         signoff->cards[0].provenance.device.name);
}

bool signoff_open(Signoff *signoff, const Request *request, const Inventory *inventory, Error *error) {
    List choices = {0};
    *signoff = (Signoff){.level = request->level};
    bool ok = choose_cards(request, inventory, &choices, error);
    signoff->cards = ok ? calloc(choices.count, sizeof *signoff->cards) : NULL;
    ok = ok && (signoff->cards != NULL || FAIL_NO_MEMORY(error));
    while (ok && signoff->count < choices.count) {
        const uint32_t i = signoff->count++;
        ok = card_open(&signoff->cards[i], request, inventory, *LIST_AT(&choices, const DeviceChoice, i), error);
    }
    list_free(&choices);
    if (ok) {
        replay_put_axes(&signoff->scope, &request->axes);
        for (uint32_t i = 0; i < request->profiles.count; ++i) {
            replay_put_flag(&signoff->scope, "--profile", request->profiles.names[i]);
        }
        text_put(&signoff->warnings, text_string(&signoff->cards[0].sweeps[PHASE_CHECKS].warnings));
        FORMAT(signoff->unlisted, "%s",
               request->cards.count == 0 && !request->device.emulated ? inventory->no_gpu : "");
    }
    ok = ok && (request->expect == NULL || load_expected(signoff, request->expect, error));
    const size_t earlier =
        ok && signoff->has_expected ? cards_due_on_host(&signoff->expected, signoff->cards[0].provenance.host) : 0;
    if (request->cards.count == 0 && signoff->count < earlier) {
        signoff->missing = earlier - signoff->count;
        FORMAT(signoff->unlisted, "the earlier sign-off counts %zu cards on this host, and CUDA now lists %u", earlier,
               signoff->count);
    }
    signoff->left_out = request->cards.count > 0 ? inventory->gpu_count - signoff->count : 0;
    return ok;
}

static bool claim_folder(const Request *request, const Provenance *provenance, const char *folder, int32_t *claim,
                         Error *error) {
    return request_prepare_folder(request, folder, DOSSIER_FILES, COUNT_OF(DOSSIER_FILES), error) &&
           dossier_mark_unfinished(folder, provenance->host, provenance->date.text, claim, error);
}

bool signoff_claim(Signoff *signoff, const Request *request, const char *folder, Error *error) {
    signoff->has_claim = claim_folder(request, &signoff->cards[0].provenance, folder, &signoff->claim, error);
    return signoff->has_claim;
}

bool signoff_save_unseen(const Request *request, const char *folder, const char *reason, Error *error) {
    Provenance provenance;
    int32_t claim = -1;
    if (!provenance_take(&provenance, request, &(const DeviceInfo){0}, error) ||
        !claim_folder(request, &provenance, folder, &claim, error)) {
        return false;
    }
    Dossier dossier = dossier_new();
    cards_add_gap(&dossier.tables[DOSSIER_CARDS], provenance.host, reason);
    table_put(&dossier.tables[DOSSIER_CARDS], COLUMN_DATE, provenance.date.text);
    const bool ok = dossier_save(&dossier, folder, error);
    dossier_free(&dossier);
    (void)close(claim);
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

Dossier signoff_dossier(Signoff *signoff) {
    static const DossierPart parts[CARD_SWEEPS] = {DOSSIER_CHECKS, DOSSIER_SPEED, DOSSIER_SOAK};
    Dossier dossier = dossier_new();
    Table cards = table_new(TABLE_SIGNOFF);
    for (Card *card = signoff->cards; card < signoff->cards + signoff->count; ++card) {
        verdict_add_row(&cards, card, signoff->level, text_string(&signoff->scope) + (signoff->scope.length > 0));
        if (card == signoff->cards && signoff->left_out > 0) {
            const char *const notes = table_get(&cards, 0, COLUMN_NOTES);
            table_printf(&cards, COLUMN_NOTES, "%s%s--device left out %u of its host's GPUs", notes,
                         *notes != '\0' ? "; " : "", signoff->left_out);
        }
        for (CardPhase phase = 0; phase < CARD_SWEEPS; ++phase) {
            if (card->sweeps[phase].ops != NULL) {
                Table report = sweep_report(&card->sweeps[phase]);
                table_append(&dossier.tables[parts[phase]], &report);
                table_free(&report);
            }
        }
    }
    if (signoff->unlisted[0] != '\0') {
        cards_add_gap(&cards, signoff->cards[0].provenance.host, signoff->unlisted);
    }
    if (signoff->missing > 0) {
        table_put_count(&cards, COLUMN_MISSING_CARDS, signoff->missing);
    }
    table_free(&dossier.tables[DOSSIER_CARDS]);
    dossier.tables[DOSSIER_CARDS] = cards_weigh(&cards, signoff->has_expected ? &signoff->expected : NULL);
    table_free(&cards);
    return dossier;
}

void signoff_free(Signoff *signoff) {
    for (uint32_t i = 0; i < signoff->count; ++i) {
        card_free(&signoff->cards[i]);
    }
    if (signoff->has_claim) {
        (void)close(signoff->claim);
    }
    free(signoff->cards);
    text_free(&signoff->scope);
    text_free(&signoff->warnings);
    table_free(&signoff->expected);
    *signoff = (Signoff){0};
}
