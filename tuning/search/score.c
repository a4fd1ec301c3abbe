#include "tuning/search/score.h"

#include <math.h>

/* Importance starts at 0.6, and what it lacks of 1 shrinks evenly to 0.001, which it would reach one size past the
 * last. Four sizes then weigh 0.172, 0.261, 0.281 and 0.286. */
static double importance(uint32_t size, uint32_t size_count) {
    return 1 - 0.4 * pow(0.001 / 0.4, (double)size / size_count);
}

double score_weight(uint32_t size, uint32_t size_count) {
    double total = 0;
    for (uint32_t i = 0; i < size_count; ++i) {
        total += importance(i, size_count);
    }
    return importance(size, size_count) / total;
}

Score score_of(const double *default_us, const double *us, uint32_t size_count) {
    Score score = {0, (double)INFINITY, 0, 0};
    for (uint32_t size = 0; size < size_count; ++size) {
        if (!isfinite(default_us[size]) || !isfinite(us[size])) {
            return (Score){0};
        }
        const double speedup = default_us[size] / us[size];
        score = (Score){score.score + score_weight(size, size_count) * speedup, fmin(score.min, speedup),
                        score.mean + speedup / size_count, fmax(score.max, speedup)};
    }
    return score;
}

Score score_of_candidate(const Study *study, uint32_t candidate) {
    return score_of(study->candidates[DEFAULT_CANDIDATE].us, study->candidates[candidate].us, study->spec.size_count);
}

const Leader *score_default_leader(const Study *study) {
    for (uint32_t i = 0; i < study->leader_count; ++i) {
        if (study->leaders[i].candidate == DEFAULT_CANDIDATE) {
            return &study->leaders[i];
        }
    }
    return NULL;
}

Score score_of_leader(const Study *study, const Leader *leader) {
    double us[2][STUDY_MOST_SIZES];
    for (uint32_t size = 0; size < study->spec.size_count; ++size) {
        us[0][size] = score_default_leader(study)->times[size].us;
        us[1][size] = leader->times[size].us;
    }
    return score_of(us[0], us[1], study->spec.size_count);
}

uint32_t score_rank(const Study *study, Algorithm algorithm, uint32_t most, uint32_t *ranked) {
    double scores[STUDY_MOST_CANDIDATES] = {0};
    for (uint32_t i = DEFAULT_CANDIDATE + 1; i < study->count; ++i) {
        if (study_can_run(study, i) &&
            (algorithm == ALGORITHM_COUNT || study->candidates[i].policy.algorithm == algorithm)) {
            scores[i] = score_of_candidate(study, i).score;
        }
    }
    for (uint32_t count = 0; count < most; ++count) {
        uint32_t best = DEFAULT_CANDIDATE;
        for (uint32_t i = 0; i < study->count; ++i) {
            best = scores[i] > scores[best] ? i : best;
        }
        if (best == DEFAULT_CANDIDATE) {
            return count;
        }
        ranked[count] = best;
        scores[best] = 0;
    }
    return most;
}
