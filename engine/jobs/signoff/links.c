/* Judges a card's PCIe link, its NVLinks, its number of SMs and its Xid events, from its row. docs/signoff.md states
 * the rules. */
#include "engine/jobs/signoff/saved.h"

#include <math.h>

#define ACCEPTED ", as in the earlier sign-off"

typedef struct {
    Column now, most;
    const char *noun;
    bool needs_load; /* an idle card lowers it by itself */
} Link;

static const Link links[] = {{COLUMN_PCIE_WIDTH, COLUMN_PCIE_WIDTH_MAX, "its PCIe link's width", false},
                             {COLUMN_PCIE_GENERATION, COLUMN_PCIE_GENERATION_MAX, "its PCIe link's generation", true},
                             {COLUMN_NVLINKS_UP, COLUMN_NVLINKS, "its count of active NVLinks", false}};

static double figure_of(const Table *cards, size_t row, const Link *link) {
    return link->needs_load && !table_filled(cards, row, COLUMN_MHZ_LOADED) ? (double)NAN
                                                                            : table_real(cards, row, link->now);
}

/* A NaN unless that very card is there, and did not fail. */
static double earlier_figure(const Table *cards, size_t row, const Table *expected, const Link *link) {
    for (size_t other = 0; expected != NULL && other < expected->rows; ++other) {
        if (table_is(expected, other, COLUMN_UUID, table_get(cards, row, COLUMN_UUID)) &&
            cards_verdict_at(expected, other) != CARD_FAIL) {
            return figure_of(expected, other, link);
        }
    }
    return (double)NAN;
}

/* A card without a bridge, or alone in a virtual machine, has no active NVLink. Then no sibling on its host has. */
static bool is_unlinked_like_its_host(const Table *cards, size_t row) {
    bool is = table_real(cards, row, COLUMN_NVLINKS_UP) == 0;
    for (size_t other = 0; is && other < cards->rows; ++other) {
        is = !(table_cells_agree(cards, row, other, COLUMN_HOST) && table_real(cards, other, COLUMN_NVLINKS_UP) > 0);
    }
    return is;
}

/* The reason is given even where the card has failed already. */
static void fail(Table *weighed, const char *reason) {
    cards_worsen(weighed, CARD_FAIL, reason);
    const char *const detail = table_get(weighed, weighed->rows - 1, COLUMN_DETAIL);
    if (strstr(detail, reason) == NULL) {
        table_printf(weighed, COLUMN_DETAIL, "%s%s%s", detail, *detail != '\0' ? "; " : "", reason);
    }
}

/* NVML cannot see how a slot is wired, so only the card's own past makes a shortfall a failure. */
static void weigh_link(const Table *cards, size_t row, const Table *expected, const Link *link, Table *weighed) {
    const double now = figure_of(cards, row, link);
    const double most = table_real(cards, row, link->most);
    const double earlier = earlier_figure(cards, row, expected, link);
    char accepted[128];
    char reason[256];
    FORMAT(reason, "%s is %.0f of %.0f", link->noun, now, most);
    FORMAT(accepted, "%.90s" ACCEPTED, reason);
    if (now < earlier) {
        APPEND(reason, ", and was %.0f in the earlier sign-off", earlier);
        fail(weighed, reason);
    } else if (!(now < most) || strstr(table_get(cards, row, COLUMN_NOTES), accepted) != NULL) {
        return;
    } else if (now == earlier) {
        cards_add_note(weighed, accepted);
    } else if (link->now == COLUMN_NVLINKS_UP && is_unlinked_like_its_host(cards, row)) {
        cards_add_note(weighed, reason);
    } else {
        APPEND(reason, "; if the machine is built so, give this sign-off to the next as --expect");
        cards_worsen(weighed, CARD_INCOMPLETE, reason);
    }
}

/* Any program's bad kernel causes these, and so does killing one. If ours did, a check has failed already. */
static bool is_a_programs_xid(uint64_t xid) {
    return xid == 13 || xid == 31 || xid == 43 || xid == 45 || xid == 68 || xid == 109;
}

typedef enum { XIDS_NONE, XIDS_OF_PROGRAMS, XIDS_GRAVE } XidKind;

static XidKind worst_xid(const Table *cards, size_t row) {
    XidKind worst = XIDS_NONE;
    char word[32];
    for (const char *rest = table_get(cards, row, COLUMN_XIDS); text_split(&rest, " ", word, sizeof word);) {
        uint64_t xid = 0;
        if (text_to_u64(word, &xid) && worst != XIDS_GRAVE) {
            worst = is_a_programs_xid(xid) ? XIDS_OF_PROGRAMS : XIDS_GRAVE;
        }
    }
    return worst;
}

static bool lost_an_nvlink(const Table *cards, size_t row) {
    return table_real(cards, row, COLUMN_NVLINKS_AFTER) < table_real(cards, row, COLUMN_NVLINKS_UP);
}

bool cards_report_hardware_error(const Table *cards, size_t row) {
    return worst_xid(cards, row) == XIDS_GRAVE || lost_an_nvlink(cards, row) ||
           table_real(cards, row, COLUMN_REPAIR_FAILED) > 0 ||
           table_real(cards, row, COLUMN_UNCORRECTED_AFTER) > table_real(cards, row, COLUMN_UNCORRECTED_BEFORE);
}

void links_weigh(const Table *cards, size_t row, const Table *expected, Table *weighed) {
    const double earlier_sms = earlier_figure(cards, row, expected, &(Link){COLUMN_SM_COUNT});
    const XidKind xids = worst_xid(cards, row);
    char reason[256];
    FORMAT(reason, "the driver reported Xid %.120s", table_get(cards, row, COLUMN_XIDS));
    if (xids == XIDS_GRAVE) {
        fail(weighed, reason);
    } else if (xids == XIDS_OF_PROGRAMS) {
        APPEND(reason, ", which a program's own fault can cause");
        cards_add_note(weighed, reason);
    }
    if (lost_an_nvlink(cards, row)) {
        fail(weighed, "an NVLink went down during the run");
    }
    if (table_real(cards, row, COLUMN_SM_COUNT) < earlier_sms) {
        FORMAT(reason, "it has %s SMs, and had %.0f in the earlier sign-off", table_get(cards, row, COLUMN_SM_COUNT),
               earlier_sms);
        fail(weighed, reason);
    }
    for (const Link *link = links; link < links + COUNT_OF(links); ++link) {
        weigh_link(cards, row, expected, link, weighed);
    }
}
