/* The second phase: the finalists are timed closely, picked for each size, checked, and set against the incumbents. */
#include "tuning/search/search.h"

#include <math.h>

/* What a change of policy from one size to the next must gain, summed over the sizes. Each is one more kernel to
 * compile and verify, and small differences between close rivals are mostly noise. */
#define CHANGE_COST 0.04
#define FINAL_LAG 1.25

enum { MOST_FINALISTS = STUDY_BATCH / ALGORITHM_COUNT };

static double loss(const Study *study, uint32_t candidate, uint32_t size) {
    return study_weight(study, size, study->candidates[candidate].policy.algorithm) *
           fmin(log(study_lag(study, candidate, size)), UNTIMED_LOSS);
}

/* The best all-rounder, then again and again whichever most improves on those already taken. */
static CandidateSet choose_finalists(const Study *study, Algorithm algorithm) {
    CandidateSet finalists = {0};
    double losses[STUDY_MOST_SIZES] = {0};
    double best_total = (double)INFINITY;
    while (finalists.count < MOST_FINALISTS) {
        uint32_t best = NOBODY;
        for (uint32_t i = 0; i < study->count; ++i) {
            if (study->candidates[i].policy.algorithm != algorithm || !study_can_run(study, i)) {
                continue;
            }
            double total = 0;
            for (uint32_t size = 0; size < study->spec.size_count; ++size) {
                total += finalists.count == 0 ? loss(study, i, size) : fmin(loss(study, i, size), losses[size]);
            }
            best = total < best_total ? i : best;
            best_total = fmin(total, best_total);
        }
        if (best == NOBODY) {
            break;
        }
        for (uint32_t size = 0; size < study->spec.size_count; ++size) {
            losses[size] = finalists.count == 0 ? loss(study, best, size) : fmin(loss(study, best, size), losses[size]);
        }
        set_add(&finalists, best);
    }
    return finalists;
}

/* The sequence of finalists with the least loss, its changes included. */
static void pick(Study *study, Algorithm algorithm, const CandidateSet *finalists) {
    const uint32_t sizes = study->spec.size_count;
    double totals[STUDY_MOST_SIZES][MOST_FINALISTS] = {{0}}; /* of the best sequence that ends in each */
    uint32_t best[STUDY_MOST_SIZES] = {0};
    for (uint32_t size = 0; size < sizes; ++size) {
        for (uint32_t i = 0; i < finalists->count; ++i) {
            totals[size][i] =
                loss(study, finalists->members[i], size) +
                (size == 0 ? 0 : fmin(totals[size - 1][i], totals[size - 1][best[size - 1]] + CHANGE_COST));
            best[size] = totals[size][i] < totals[size][best[size]] ? i : best[size];
        }
    }
    uint32_t chosen = best[sizes - 1];
    for (uint32_t size = sizes; size-- > 0;) {
        Slot *const slot = &study->slots[size][algorithm];
        const uint32_t incumbent = study_can_run(study, slot->incumbent) ? slot->incumbent : NOBODY;
        chosen = totals[size][chosen] <= totals[size][best[size]] + CHANGE_COST ? chosen : best[size];
        slot->pick = finalists->count > 0 ? finalists->members[chosen] : incumbent;
    }
}

static bool hold_finals(Search *search) {
    Study *const study = search->study;
    CandidateSet finalists[ALGORITHM_COUNT] = {{0}};
    CandidateSet all = {0};
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
        if (study->spec.searched[algorithm]) {
            finalists[algorithm] = choose_finalists(study, algorithm);
        }
        for (uint32_t i = 0; i < finalists[algorithm].count; ++i) {
            set_add(&all, finalists[algorithm].members[i]);
        }
    }
    bool ok = search_prepare(search, &all);
    for (uint32_t size = 0; ok && size < study->spec.size_count; ++size) {
        CandidateSet set = {0};
        for (uint32_t i = 0; i < all.count; ++i) {
            set_add(&set, study_lag(study, all.members[i], size) <= FINAL_LAG ? all.members[i] : NOBODY);
        }
        ok = search_race(search, &set, size, EFFORT_CLOSE);
    }
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
        pick(study, algorithm, &finalists[algorithm]);
    }
    return ok;
}

/* Each pick is checked once, at the largest size that it holds. All of them are left prepared. */
static bool check_picks(Search *search) {
    Study *const study = search->study;
    CandidateSet picks = {0};
    for (uint32_t i = 0; i < study->spec.size_count * ALGORITHM_COUNT; ++i) {
        set_add(&picks, study->slots[i / ALGORITHM_COUNT][i % ALGORITHM_COUNT].pick);
    }
    bool ok = search_prepare(search, &picks);
    for (uint32_t i = study->spec.size_count * ALGORITHM_COUNT; ok && i-- > 0;) {
        ok = search_check(search, study->slots[i / ALGORITHM_COUNT][i % ALGORITHM_COUNT].pick,
                          study->spec.sizes[i / ALGORITHM_COUNT]);
    }
    return ok;
}

static void add_duellists(const Study *study, uint32_t size, CandidateSet *set) {
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
        const Slot *const slot = &study->slots[size][algorithm];
        set_add(set, slot->pick);
        set_add(set, study_can_run(study, slot->incumbent) ? slot->incumbent : NOBODY);
    }
}

/* New samples, since a winner's own are biased in its favour by having won. */
static bool hold_duels(Search *search) {
    const Timing none = {(double)INFINITY, (double)INFINITY, (double)INFINITY};
    Study *const study = search->study;
    CandidateSet all = {0};
    for (uint32_t size = 0; size < study->spec.size_count; ++size) {
        add_duellists(study, size, &all);
    }
    bool ok = search_prepare(search, &all);
    for (uint32_t size = 0; ok && size < study->spec.size_count; ++size) {
        CandidateSet set = {0};
        Timing timings[STUDY_MOST_CANDIDATES];
        add_duellists(study, size, &set);
        ok = search_time(search, &set, samples_range(&study->spec, size), EFFORT_VERDICT, timings);
        for (Algorithm algorithm = 0; ok && algorithm < ALGORITHM_COUNT; ++algorithm) {
            Slot *const slot = &study->slots[size][algorithm];
            slot->pick_time = slot->pick != NOBODY ? timings[slot->pick] : none;
            slot->incumbent_time = study_can_run(study, slot->incumbent) ? timings[slot->incumbent] : none;
        }
    }
    return ok;
}

/* A pick is judged over all of the sizes first..end-1 that it holds: it must gain more than the threshold on average,
 * and beyond doubt. Even then it does not take a size at which it is SLOW. */
static void judge_stretch(Study *study, Algorithm algorithm, uint32_t first, uint32_t end) {
    const double threshold = 1 + study->spec.threshold_percent / 100;
    double gain = 0;
    double sure_gain = 0;
    for (uint32_t size = first; size < end; ++size) {
        const Slot *const slot = &study->slots[size][algorithm];
        const double weight = study_weight(study, size, algorithm);
        if (slot->pick != slot->incumbent) {
            gain += weight * log(slot->incumbent_time.us / slot->pick_time.us / threshold);
            sure_gain += weight * log(slot->incumbent_time.low / slot->pick_time.high);
        }
    }
    for (uint32_t size = first; size < end; ++size) {
        Slot *const slot = &study->slots[size][algorithm];
        const bool accepted = gain > 0 && sure_gain > 0 && slot->pick_time.low <= threshold * slot->incumbent_time.high;
        if (!accepted && study_can_run(study, slot->incumbent)) {
            slot->pick = slot->incumbent;
            slot->pick_time = slot->incumbent_time;
        }
    }
}

static void judge(Study *study) {
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
        for (uint32_t first = 0, end = 0; first < study->spec.size_count; first = end) {
            while (end < study->spec.size_count &&
                   study->slots[end][algorithm].pick == study->slots[first][algorithm].pick) {
                ++end;
            }
            judge_stretch(study, algorithm, first, end);
        }
    }
}

bool search_decide(Search *search) {
    Study *const study = search->study;
    while (study->failure_count < STUDY_MOST_FAILURES) {
        const uint32_t failures = study->failure_count;
        if (!hold_finals(search) || !check_picks(search)) {
            return false;
        }
        if (study->failure_count > failures) {
            continue;
        }
        if (!hold_duels(search)) {
            return false;
        }
        judge(study);
        if (!check_picks(search)) { /* the incumbents that were kept */
            return false;
        }
        if (study->failure_count == failures) {
            return true;
        }
    }
    for (uint32_t i = 0; i < study->spec.size_count * ALGORITHM_COUNT; ++i) {
        study->slots[i / ALGORITHM_COUNT][i % ALGORITHM_COUNT].pick = NOBODY;
    }
    return true;
}
