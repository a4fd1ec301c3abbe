#include "engine/verify/outcome.h"

static const char *const statuses[STATUS_COUNT] = {"PASS", "FAIL", "FAULT", "HANG", "SKIP"};
const Names STATUS_NAMES = NAMES_OF("status", statuses);

Outcome outcome_skip(const char *reason) {
    Outcome outcome = {STATUS_SKIP, ""};
    FORMAT(outcome.detail, "%s", reason);
    return outcome;
}

Outcome outcome_of(const Error *error) {
    Outcome outcome = outcome_skip(error->message);
    if (error->kind == ERROR_WRONG) {
        outcome.status = STATUS_FAIL;
    } else if (error->kind == ERROR_FAULT) {
        outcome.status = STATUS_FAULT;
    } else if (error->kind == ERROR_HANG) {
        outcome.status = STATUS_HANG;
    }
    return outcome;
}

Showing showing_of(const Outcome *outcome) {
    static const struct {
        const char *words;
        Showing showing;
    } phrases[] = {{" refused: ", SHOWS_REFUSAL},
                   {"while another thread", SHOWS_REFUSAL},
                   {" was given ", SHOWS_STRAY},
                   {" written ", SHOWS_OUTSIDE}};
    if (outcome->status != STATUS_FAIL) {
        return outcome->status == STATUS_HANG ? SHOWS_HANG : SHOWS_FAULT;
    }
    for (size_t i = 0; i < COUNT_OF(phrases); ++i) {
        if (strstr(outcome->detail, phrases[i].words) != NULL) {
            return phrases[i].showing;
        }
    }
    return SHOWS_WRONG_ITEM;
}
