/* Launches apart: each SM in turn does its work, with the card's flaws. */
#include "engine/compile/plan.h"
#include "kernels/apart_abi.h"
#include "tests/support/sim/compute.h"
#include "tests/support/sim/sim.h"

#include <signal.h>

static uint32_t flips;

enum { STUCK_BYTES = 1024, STUCK_BIT = 1 << 9 };

static bool is_flawed(const char *flaw, uint32_t sm) {
    return sim_number(sim_card(), flaw) == sm;
}

static void hold_stuck_bits(const SsWords *words) {
    const int64_t offset = sim_number(sim_card(), "stuck=");
    for (uint32_t i = 0; offset >= 0 && i < STUCK_BYTES / sizeof(uint32_t); ++i) {
        ((uint32_t *)sim_pointer(words->start + (uint64_t)offset))[i] |= STUCK_BIT;
    }
}

static void visit_words(const SsWords *words, uint32_t place, SsSighting *seen) {
    const uint64_t start = words->start + place * words->stride;
    for (uint64_t at = 0; at < words->vectors; ++at) {
        const uint64_t address = start + 16 * at;
        uint32_t *const vector = sim_pointer(address);
        uint32_t due[5] = {at == 0 ? 0 : ss_sum_at(words, address - 4)};
        if (words->job == SS_WORDS_COMPARE) {
            memcpy(due + 1, sim_pointer(words->model + 16 * at), 16);
        } else {
            ss_words_due(words, address, at == 0, due + 1);
        }
        if (words->job == SS_WORDS_FILL || words->job == SS_WORDS_POISON) {
            memcpy(vector, due + 1, 16);
        } else if (memcmp(vector, due + 1, 16) != 0) {
            const uint32_t held[5] = {at == 0 ? 0 : vector[-1], vector[0], vector[1], vector[2], vector[3]};
            SsSighting unused = {0};
            ss_words_note(address, held, due,
                          seen + (words->job == SS_WORDS_CHECK_FILLED ? SS_SEEN_FILLED : SS_SEEN_RESULTS),
                          words->job == SS_WORDS_CHECK_SUMS ? seen + SS_SEEN_STEPS : &unused);
        }
    }
}

static void deliver(const SsOrders *orders, uint32_t sender, uint32_t receiver) {
    const SsMessages *const messages = &orders->messages;
    SsDelivery *const all = sim_pointer(messages->deliveries);
    const bool is_garbled = is_flawed("garbles=", sender) || (is_flawed("link=", sender) && receiver == sender + 1);
    all[orders->places[sender] * messages->places + orders->places[receiver]] = (SsDelivery){
        messages->rounds, messages->mechanism == SS_BY_NOTHING ? !sim_has(sim_card(), "orderly")
                                                               : messages->mechanism == SS_BY_FENCES && is_garbled};
}

void sim_run_apart(uint32_t kind, const SsParams *launch, void (*scan)(const void *module, const SsParams *params),
                   const void *module) {
    SsApart *const apart = sim_pointer(launch->apart);
    const SsOrders orders = apart->orders;
    const uint32_t count = sim_sm_count(sim_card());
    if (kind != APART_MESSAGES && orders.words.start != 0) {
        hold_stuck_bits(&orders.words);
    }
    for (uint32_t sm = 0; sm < count; ++sm) {
        const uint32_t place = is_flawed("absent=", sm) ? SS_SITS_OUT : orders.places[sm];
        apart->orders.places[sm] = is_flawed("absent=", sm) ? orders.places[sm] : SS_VISITED;
        if (place < SS_MOST_SMS && kind == APART_WORDS) {
            visit_words(&orders.words, place, apart->seen[place]);
        } else if (place < SS_MOST_SMS && kind == APART_PIPELINE) {
            scan(module, &apart->params[place]);
            *(uint8_t *)sim_pointer(apart->params[place].outputs[0] + 1) ^= is_flawed("flips=", sm) ? 0x10 : 0;
            if (is_flawed("flips=", sm) && sim_has(sim_card(), "quits") && ++flips == 3) {
                (void)raise(SIGKILL);
            }
            if (is_flawed("traps=", sm)) {
                sim_fault();
            }
        }
        for (uint32_t peer = 0; place < SS_MOST_SMS && kind == APART_MESSAGES && peer < count; ++peer) {
            if (peer != sm && orders.places[peer] < SS_MOST_SMS) {
                deliver(&orders, sm, peer);
            }
        }
    }
}
