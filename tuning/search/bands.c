/* The last phase: between two sizes with different picks, it finds where one gives way to the other. */
#include "tuning/problem/size.h"
#include "tuning/search/search.h"

#include <math.h>

/* Up to the first a launch is all latency, and from the second on all bandwidth, so the policy there holds beyond. */
#define ALL_LATENCY ((uint64_t)1 << 16)
#define ALL_BANDWIDTH ((uint64_t)1 << 26)

enum { STEPS = 4 }; /* from one size to the next, in equal ratios; both sides are timed between them */

typedef struct {
    uint32_t picks[ALGORITHM_COUNT];
    Algorithm winner;
} Choice;

static Choice choice_at(const Study *study, uint32_t size) {
    return (Choice){{study->slots[size][ALGORITHM_LOOKBACK].pick, study->slots[size][ALGORITHM_LOOKAHEAD].pick},
                    study_winner(study, size)};
}

/* A size `step` steps up, kept to its three highest bits so that a rule reads well. */
static uint64_t size_between(const StudySpec *spec, uint32_t size, double step) {
    const uint64_t low = spec->sizes[size];
    const uint64_t high = spec->sizes[size + 1];
    const double exact = (double)low * pow((double)high / (double)low, step / STEPS);
    const double unit = exp2(fmax(floor(log2(exact)) - 2, 0));
    return MIN(MAX((uint64_t)(round(exact / unit) * unit), low + 1), high);
}

static void start_band(Study *study, uint64_t n_min, const Choice *choice) {
    Band band = {n_min, SIZE_MOST, {.algorithm = choice->winner}};
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
        if (choice->picks[algorithm] != NOBODY) {
            policy_take_part(&band.policy, &study->candidates[choice->picks[algorithm]].policy);
        }
    }
    if (study->band_count > 0 && study->bands[study->band_count - 1].n_min == n_min) {
        --study->band_count;
    }
    if (study->band_count > 0) {
        Band *const last = &study->bands[study->band_count - 1];
        last->n_max = n_min - 1;
        if (memcmp(&last->policy, &band.policy, sizeof band.policy) == 0) {
            return;
        }
    }
    study->bands[study->band_count++] = band;
}

static bool is_slower(const Timing *timings, uint32_t candidate, uint32_t other) {
    return candidate == NOBODY || (other != NOBODY && timings[other].us < timings[candidate].us);
}

/* Each of the three choices changes at most once: after as many steps as the lower size's holds at. Counting those,
 * and not taking the first loss, keeps one noisy time from moving a break far. */
static bool bridge(Search *search, uint32_t size) {
    Study *const study = search->study;
    const Choice low = choice_at(study, size);
    const Choice high = choice_at(study, size + 1);
    if (memcmp(&low, &high, sizeof low) == 0) {
        return true;
    }
    CandidateSet set = {0};
    Timing timings[STEPS][STUDY_MOST_CANDIDATES];
    uint32_t holds[ALGORITHM_COUNT] = {0};
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
        set_add(&set, low.picks[algorithm]);
        set_add(&set, high.picks[algorithm]);
    }
    for (uint32_t step = 1; step < STEPS; ++step) {
        if (!search_time(search, &set, size_between(&study->spec, size, step), EFFORT_CLOSE, timings[step])) {
            return false;
        }
        for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
            holds[algorithm] += !is_slower(timings[step], low.picks[algorithm], high.picks[algorithm]);
        }
    }
    Choice choices[STEPS + 1];
    uint32_t winner_holds = 0;
    for (uint32_t step = 1; step <= STEPS; ++step) {
        uint32_t *const picks = choices[step].picks;
        for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
            picks[algorithm] = (step <= holds[algorithm] ? low : high).picks[algorithm];
        }
        winner_holds += step < STEPS && !is_slower(timings[step], picks[low.winner], picks[high.winner]);
    }
    for (uint32_t step = 1; step <= STEPS; ++step) {
        choices[step].winner = step <= winner_holds ? low.winner : high.winner;
        start_band(study, size_between(&study->spec, size, step - 0.5), &choices[step]);
    }
    return true;
}

bool search_find_bands(Search *search) {
    Study *const study = search->study;
    const StudySpec *const spec = &study->spec;
    const uint64_t largest = spec->sizes[spec->size_count - 1];
    study->band_count = 0;
    for (uint32_t size = 0; size < spec->size_count; ++size) {
        if (study->slots[size][study_winner(study, size)].pick == NOBODY) {
            return true;
        }
    }
    const Choice first = choice_at(study, 0);
    start_band(study, spec->sizes[0] <= ALL_LATENCY ? 0 : spec->sizes[0] / 2, &first);
    for (uint32_t size = 0; size + 1 < spec->size_count; ++size) {
        if (!bridge(search, size)) {
            return false;
        }
    }
    study->bands[study->band_count - 1].n_max = largest >= ALL_BANDWIDTH ? SIZE_MOST : 2 * largest - 1;
    return true;
}
