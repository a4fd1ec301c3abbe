#include "engine/verify/rare_path.h"

#include "kernels/layout.h"

#define MISSED "the results were right, but it did not reach its path: "

void rare_path_force(RarePath rare_path, Launch *launch) {
    static const uint32_t hidden_from[] = {
        [RARE_PATH_NONE] = SS_NO_TILE,      [RARE_PATH_LONG_WALK] = 0,          [RARE_PATH_DEEPEST_WALK] = SS_LANES,
        [RARE_PATH_LATE] = SS_NO_TILE,      [RARE_PATH_FULL_RING] = SS_NO_TILE, [RARE_PATH_RESIDENT] = SS_NO_TILE,
        [RARE_PATH_HIGH_WORDS] = SS_NO_TILE};
    launch->params.hidden_from = hidden_from[rare_path];
    launch->params.resident &= hidden_from[rare_path] == SS_NO_TILE; /* only tickets make a walk */
    launch->params.holds_back = rare_path != RARE_PATH_NONE;
}

typedef struct {
    Device *device;
    const SsParams *params;
    Error *error;
} Evidence;

static bool read_word(const Evidence *evidence, uint64_t offset, uint64_t *word) {
    return evidence->device->ops->download(evidence->device, word, evidence->params->workspace + offset, sizeof *word,
                                           evidence->error);
}

/* How many later tiles had been drawn when the late one started. None of them can have finished. */
static bool count_held_up(const Evidence *evidence, uint32_t epoch, uint64_t *tiles) {
    uint64_t counter = 0;
    const bool ok = read_word(evidence, SS_WORKSPACE_DRAWN, &counter);
    const uint32_t drawn = MIN(counter >> 32 == epoch ? UINT32_MAX : (uint32_t)counter, evidence->params->tiles);
    *tiles = MAX(drawn, SS_LATE_TILE + 1) - (SS_LATE_TILE + 1);
    return ok;
}

/* Whether the late tile was resident, and the next one had published before it started. */
static bool was_passed_while_resident(const Evidence *evidence, uint32_t epoch, bool *passed) {
    uint64_t state = 0;
    const bool ok = read_word(evidence, SS_WORKSPACE_SEEN, &state);
    *passed = state >> 32 >> SS_TAG_EPOCH_SHIFT == epoch;
    return ok;
}

/* Whether the last tile went back beyond `distance` tiles. A lookback state that is no prefix now never was one. */
static bool walked_beyond(const Evidence *evidence, const Geometry *geometry, uint32_t distance, bool *walked) {
    const uint32_t last = evidence->params->tiles - 1;
    uint64_t word = 0;
    bool ok = true;
    if (geometry->algorithm == ALGORITHM_LOOKAHEAD) {
        ok = read_word(evidence, SS_WORKSPACE_WALKED, &word);
        *walked = word > distance;
        return ok;
    }
    *walked = last > distance;
    for (uint32_t back = 1; ok && *walked && back <= distance; ++back) {
        ok = read_word(evidence, SS_WORKSPACE_STATES + (uint64_t)(last - back) * geometry->state_bytes, &word);
        *walked = (word >> 32 & SS_TAG_PREFIX) == 0;
    }
    return ok;
}

bool rare_path_check(RarePath rare_path, Device *device, const Plan *plan, const Launch *launch, uint32_t epoch,
                     const char **missed, Error *error) {
    const Evidence evidence = {device, &launch->params, error};
    uint64_t held_up = 0;
    bool reached = true;
    bool ok = true;
    const char *otherwise = NULL;
    switch (rare_path) {
    case RARE_PATH_NONE:
    case RARE_PATH_HIGH_WORDS:
        break;
    case RARE_PATH_LONG_WALK:
    case RARE_PATH_DEEPEST_WALK:
        ok = walked_beyond(&evidence, &plan->geometry,
                           (rare_path == RARE_PATH_LONG_WALK ? 2 : SS_LANES) * policy_window_tiles(&plan->policy),
                           &reached);
        otherwise = MISSED "the last tile did not look back over several windows";
        break;
    case RARE_PATH_LATE:
        ok = count_held_up(&evidence, epoch, &held_up) && was_passed_while_resident(&evidence, epoch, &reached);
        reached |= held_up > 0;
        otherwise = MISSED "no tile waited for the late one";
        break;
    case RARE_PATH_RESIDENT:
        ok = was_passed_while_resident(&evidence, epoch, &reached);
        otherwise = MISSED "the grid was not resident, or no tile waited for the late one";
        break;
    case RARE_PATH_FULL_RING: /* more than the other blocks could hold if each had a free stage */
        ok = count_held_up(&evidence, epoch, &held_up);
        reached = held_up > (uint64_t)(launch->grid - 1) * (plan->geometry.stages - 1);
        otherwise = MISSED "no ring was full";
        break;
    }
    *missed = reached ? *missed : otherwise;
    return ok;
}
