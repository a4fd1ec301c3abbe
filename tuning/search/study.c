#include "tuning/search/study.h"

#include "tuning/problem/size.h"

#include <math.h>

void study_open(Study *study, const StudySpec *spec) {
    memset(study, 0, sizeof *study);
    memcpy(&study->spec, spec, sizeof *spec);
    study->random.seed = spec->seed;
}

void study_begin(Study *study, const StudySpec *spec, const Layers *layers) {
    study_open(study, spec);
    for (uint32_t size = spec->size_count; size-- > 0;) {
        Problem problem = spec->problem;
        problem.n = spec->sizes[size];
        for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
            const Selection selection = select_policy(layers, &problem, &spec->limits, force_algorithm(algorithm));
            study->slots[size][algorithm] =
                (Slot){.incumbent = selection.runnable ? study_propose(study, &selection.policy) : NOBODY, NOBODY};
        }
    }
}

uint32_t study_propose(Study *study, const Policy *policy) {
    Geometry geometry;
    Error ignored;
    return geometry_derive(&study->spec.problem, policy, &study->spec.limits, &geometry, &ignored)
               ? study_add(study, &(FullPolicy){*policy})
               : NOBODY;
}

uint32_t study_add(Study *study, const FullPolicy *policy) {
    for (uint32_t i = 0; i < study->count; ++i) {
        if (policy_same(&policy->policy, &study->candidates[i].policy, study->spec.problem.primitive) &&
            memcmp(&policy->own, &study->candidates[i].own, sizeof policy->own) == 0) {
            return i;
        }
    }
    if (study->count == STUDY_MOST_CANDIDATES) {
        return NOBODY;
    }
    Candidate *const candidate = &study->candidates[study->count];
    candidate->policy.algorithm = policy->policy.algorithm;
    policy_take_part(&candidate->policy, &policy->policy);
    candidate->own = policy->own;
    for (uint32_t size = 0; size < STUDY_MOST_SIZES; ++size) {
        candidate->us[size] = (double)INFINITY;
    }
    return study->count++;
}

void study_fail(Study *study, uint32_t candidate, const Error *error) {
    study->candidates[candidate].state = CANDIDATE_FAILED;
    if (study->failure_count < STUDY_MOST_FAILURES) {
        study->failures[study->failure_count++] = (Failure){candidate, *error};
    }
}

bool study_blame(Study *study, const Error *error) {
    const uint32_t count = study->running_count;
    Error shared = *error;
    if (count > 1) {
        error_prefix(&shared, "this or one of %u timed with it", count - 1);
    }
    if (count > 0) {
        study_fail(study, study->running[0], &shared);
    }
    for (uint32_t i = 1; i < count; ++i) {
        study->candidates[study->running[i]].state = CANDIDATE_FAILED;
    }
    study->running_count = 0;
    return count > 0;
}

bool study_can_run(const Study *study, uint32_t candidate) {
    return candidate != NOBODY && (study->candidates[candidate].state == CANDIDATE_RACING ||
                                   study->candidates[candidate].state == CANDIDATE_DROPPED);
}

bool study_is_incumbent(const Study *study, uint32_t candidate) {
    bool found = false;
    for (uint32_t size = 0; size < study->spec.size_count; ++size) {
        found |= study->slots[size][study->candidates[candidate].policy.algorithm].incumbent == candidate;
    }
    return found;
}

uint32_t study_count(const Study *study, CandidateState state) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < study->count; ++i) {
        count += study->candidates[i].state == state;
    }
    return count;
}

static double time_of(const Study *study, uint32_t candidate, uint32_t size) {
    return candidate != NOBODY ? study->candidates[candidate].us[size] : (double)INFINITY;
}

uint32_t study_leader(const Study *study, uint32_t size, Algorithm algorithm, uint32_t except) {
    uint32_t leader = NOBODY;
    for (uint32_t i = 0; i < study->count; ++i) {
        const Candidate *const candidate = &study->candidates[i];
        if (i != except && candidate->policy.algorithm == algorithm && candidate->state != CANDIDATE_FAILED &&
            candidate->us[size] < time_of(study, leader, size)) {
            leader = i;
        }
    }
    return leader;
}

static double best_time(const Study *study, uint32_t size, Algorithm algorithm) {
    return time_of(study, study_leader(study, size, algorithm, NOBODY), size);
}

double study_lag(const Study *study, uint32_t candidate, uint32_t size) {
    const double us = time_of(study, candidate, size);
    return isinf(us) ? us : us / best_time(study, size, study->candidates[candidate].policy.algorithm);
}

double study_weight(const Study *study, uint32_t size, Algorithm algorithm) {
    const Algorithm other = algorithm == ALGORITHM_LOOKBACK ? ALGORITHM_LOOKAHEAD : ALGORITHM_LOOKBACK;
    const bool contends = best_time(study, size, algorithm) <= 1.03 * best_time(study, size, other);
    return (contends ? 1 : UNSELECTED_WEIGHT) * (size + 1 == study->spec.size_count ? 6 : 1);
}

Algorithm study_winner(const Study *study, uint32_t size) {
    const Slot *const back = &study->slots[size][ALGORITHM_LOOKBACK];
    const Slot *const ahead = &study->slots[size][ALGORITHM_LOOKAHEAD];
    return back->pick == NOBODY || (ahead->pick != NOBODY && ahead->pick_time.us < back->pick_time.us)
               ? ALGORITHM_LOOKAHEAD
               : ALGORITHM_LOOKBACK;
}

Picks study_picks(const Study *study, uint32_t size) {
    return (Picks){{study->slots[size][ALGORITHM_LOOKBACK].pick, study->slots[size][ALGORITHM_LOOKAHEAD].pick},
                   study_winner(study, size)};
}

void study_start_band(Study *study, uint64_t n_min, const Picks *choice) {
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
