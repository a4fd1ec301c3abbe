#include "engine/jobs/parts/blame.h"

#include "util/memory.h"
#include "util/text.h"

/* A part is named only if it was wrong with this many others, none of them named. */
enum { LEAST_PARTNERS = 3 };

/* Without the named parts, wrong pairs must be this many times rarer than chance would leave them. */
enum { LEAST_CONTRAST = 10 };

typedef struct {
    bool pairs[PART_COUNT][PART_COUNT];
    uint32_t partners[PART_COUNT]; /* that are not named */
} Evidence;

static void set_named(Evidence *evidence, bool named[PART_COUNT], uint32_t part, bool is_named) {
    named[part] = is_named;
    for (uint32_t other = 0; other < PART_COUNT; ++other) {
        if (evidence->pairs[part][other]) {
            evidence->partners[other] = is_named ? evidence->partners[other] - 1 : evidence->partners[other] + 1;
        }
    }
}

/* It takes the part with the most partners while there is one, and then lets go of any that later ones excuse. */
static void name_greedily(Evidence *evidence, uint32_t least, bool named[PART_COUNT]) {
    for (;;) {
        uint32_t worst = PART_COUNT;
        for (uint32_t part = 0, most = least - 1; part < PART_COUNT; ++part) {
            if (!named[part] && evidence->partners[part] > most) {
                worst = part;
                most = evidence->partners[part];
            }
        }
        if (worst == PART_COUNT) {
            break;
        }
        set_named(evidence, named, worst, true);
    }
    for (uint32_t part = 0; part < PART_COUNT; ++part) {
        if (named[part] && evidence->partners[part] < least) {
            set_named(evidence, named, part, false);
        }
    }
}

Blame blame_assign(const List *wrong, uint32_t sms, bool named[PART_COUNT]) {
    Evidence *const evidence = NEW(Evidence);
    uint32_t pairs = 0;
    uint32_t wrong_sms = 0;
    bool has_places = false;
    memset(named, 0, PART_COUNT * sizeof *named);
    for (size_t i = 0; i < wrong->count; ++i) {
        const uint32_t *const parts = LIST_AT(wrong, const WrongTry, i)->parts;
        const bool is_new = !evidence->pairs[parts[0]][parts[1]];
        pairs += is_new;
        has_places |= parts[1] >= FIRST_PLACE;
        for (uint32_t side = 0; is_new && side < 2; ++side) {
            evidence->pairs[parts[side]][parts[1 - side]] = true;
            wrong_sms += evidence->partners[parts[side]]++ == 0 && parts[side] < FIRST_PLACE;
        }
    }
    name_greedily(evidence, MIN(LEAST_PARTNERS, MAX(sms, 2)), named);
    double shares[2] = {0}; /* of the SMs and of the places that are named */
    uint32_t left = 0;
    for (uint32_t part = 0; part < PART_COUNT; ++part) {
        shares[part >= FIRST_PLACE] += named[part] / (double)sms;
        left += named[part] ? 0 : evidence->partners[part];
    }
    free(evidence);
    const double by_chance = pairs * (1 - shares[0]) * (1 - shares[has_places]);
    if (pairs > 0 && shares[0] + shares[1] <= 0.75 && LEAST_CONTRAST * (left / 2.0) <= by_chance) {
        return BLAME_PARTS;
    }
    memset(named, 0, PART_COUNT * sizeof *named);
    return pairs == 0 ? BLAME_NOTHING : wrong_sms > 1 && 4 * wrong_sms >= sms ? BLAME_EVERYWHERE : BLAME_UNCLEAR;
}
