#include "engine/verify/high_words.h"

#include "kernels/layout.h"

#include <inttypes.h>

enum { MOST_STATE_WORDS = 16 };

#define FORGED ((uint64_t)5 << 32 | 1 << 20)

/* A state ends in its 64-bit numbers, the count first, and each is a low word and a high one. */
static uint32_t first_number(const Problem *problem) {
    return problem_joins(problem) ? problem_accumulator_words(problem).packed : 0;
}

static uint32_t payload_words(const Problem *problem) {
    return PRIMITIVES[problem->primitive]->carry(problem_accumulator_words(problem).packed).prefix_words;
}

/* The launch starts at tile 1, and finds a prefix of tile 0 whose numbers are FORGED. Its outputs are moved back
 * by as many items, so that it writes where it would have. */
static bool forge_first_tile(Round *round, Error *error) {
    const Problem *const problem = &round->plan.problem;
    Device *const device = round->fixture->device;
    Launch *const launch = &round->call.launch;
    const uint64_t listed = FORGED / (primitive_lists_offsets(problem->primitive) ? 2 : 1);
    const uint64_t ticket = 1;
    uint64_t state[MOST_STATE_WORDS];
    for (uint32_t i = 0; i < MOST_STATE_WORDS; ++i) {
        state[i] = (uint64_t)(1 << SS_TAG_EPOCH_SHIFT | SS_TAG_PREFIX) << 32;
    }
    for (uint32_t i = first_number(problem); i < payload_words(problem); i += 2) {
        state[i] |= (uint32_t)FORGED;
        state[i + 1] |= FORGED >> 32;
    }
    for (uint32_t number = 0; number < COUNT_OF(launch->params.outputs); ++number) {
        launch->params.outputs[number] -= listed * problem_output_bytes(problem, number);
    }
    if (primitive_deals(problem->primitive)) { /* the rest has what the two parts lack */
        launch->params.third_output += 2 * listed * problem_value_bytes(problem);
    }
    launch->params.resident = 0;
    --launch->grid;
    return device->ops->upload(device, launch->params.workspace + SS_WORKSPACE_TICKET, &ticket, sizeof ticket, error) &&
           device->ops->upload(device, launch->params.workspace + SS_WORKSPACE_STATES, state,
                               round->plan.geometry.state_bytes, error);
}

/* The last tile of the first group publishes a prefix even in a deterministic kernel. */
bool high_words_check(Round *round, Error *error) {
    const Problem *const problem = &round->plan.problem;
    Device *const device = round->fixture->device;
    const SsParams *const params = &round->call.launch.params;
    const uint64_t bytes = round->plan.geometry.state_bytes;
    uint64_t state[MOST_STATE_WORDS];
    if (params->tiles < SS_LANES) {
        return FAIL(error, ERROR_TOO_LARGE, "it needs %d tiles", SS_LANES);
    }
    bool ok = forge_first_tile(round, error) && call_queue(&round->call, error) && device->ops->finish(device, error) &&
              device->ops->download(device, state, params->workspace + SS_WORKSPACE_STATES + (SS_LANES - 1) * bytes,
                                    bytes, error);
    for (uint32_t i = first_number(problem); ok && i < payload_words(problem); i += 2) {
        const uint64_t number = state[i + 1] << 32 | (uint32_t)state[i];
        ok =
            number - FORGED <= problem->n ||
            FAIL(error, ERROR_WRONG, "a count or a position of %" PRIu64 " in tile 0 has become %" PRIu64 " in tile %d",
                 FORGED, number, SS_LANES - 1);
    }
    return ok;
}
