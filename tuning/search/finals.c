/* The second phase of a study that picks once: the finalists are timed closely, the best are checked, and those meet
 * the default in a duel. One policy holds for every size, since the engine's selection cannot depend on it. */
#include "tuning/search/score.h"
#include "tuning/search/search.h"

static CandidateSet best_with_default(const Study *study, uint32_t most) {
    CandidateSet set = {1, {DEFAULT_CANDIDATE}};
    set.count += score_rank(study, ALGORITHM_COUNT, most - 1, &set.members[1]);
    return set;
}

static bool hold_finals(Search *search) {
    const CandidateSet finalists = best_with_default(search->study, STUDY_BATCH);
    bool ok = search_prepare(search, &finalists);
    for (uint32_t size = 0; ok && size < search->study->spec.size_count; ++size) {
        ok = search_race(search, &finalists, size, EFFORT_CLOSE);
    }
    return ok;
}

/* Leaves those that pass. */
static bool check_leaders(Search *search, CandidateSet *leaders) {
    const Study *const study = search->study;
    const CandidateSet all = *leaders;
    bool ok = search_prepare_checks(search, &all);
    leaders->count = 0;
    for (uint32_t i = 0; ok && i < all.count; ++i) {
        ok = search_check(search, all.members[i], study->spec.sizes[study->spec.size_count - 1]);
        set_add(leaders, study_can_run(study, all.members[i]) ? all.members[i] : NOBODY);
    }
    return ok;
}

/* New samples, since a winner's own are biased in its favour by having won. */
static bool hold_duel(Search *search, const CandidateSet *leaders) {
    Study *const study = search->study;
    bool ok = search_prepare(search, leaders);
    for (uint32_t size = 0; ok && size < study->spec.size_count; ++size) {
        Timing timings[STUDY_MOST_CANDIDATES];
        ok = search_time(search, leaders, samples_range(&study->spec, size), EFFORT_VERDICT, timings);
        for (uint32_t i = 0; ok && i < leaders->count; ++i) {
            study->leaders[i].candidate = leaders->members[i];
            study->leaders[i].times[size] = timings[leaders->members[i]];
        }
    }
    study->leader_count = ok ? leaders->count : 0;
    return ok;
}

/* It must gain more than the threshold, and still gain at the worse end of every interval. */
static bool beats_default(const Study *study, const Leader *leader) {
    double us[2][STUDY_MOST_SIZES];
    for (uint32_t size = 0; size < study->spec.size_count; ++size) {
        us[0][size] = score_default_leader(study)->times[size].low;
        us[1][size] = leader->times[size].high;
    }
    return score_of_leader(study, leader).score > 1 + study->spec.threshold_percent / 100 &&
           score_of(us[0], us[1], study->spec.size_count).score > 1;
}

static void move_up(Study *study, uint32_t from, uint32_t to) {
    const Leader moved = study->leaders[from];
    memmove(&study->leaders[to + 1], &study->leaders[to], (from - to) * sizeof moved);
    study->leaders[to] = moved;
}

static void judge(Study *study) {
    for (uint32_t place = 0; place < study->leader_count; ++place) {
        uint32_t best = place;
        for (uint32_t i = place + 1; i < study->leader_count; ++i) {
            const double score = score_of_leader(study, &study->leaders[i]).score;
            best = score > score_of_leader(study, &study->leaders[best]).score ? i : best;
        }
        move_up(study, best, place);
    }
    uint32_t pick = 0;
    while (study->leaders[pick].candidate != DEFAULT_CANDIDATE && !beats_default(study, &study->leaders[pick])) {
        ++pick;
    }
    move_up(study, pick, 0);
}

/* Where every challenger was refused, keeping the default would pass for a finding. */
static bool can_go_on(const Study *study) {
    const uint32_t refused = study_count(study, CANDIDATE_DISCARDED);
    const bool challenged = refused == 0 || refused + study_count(study, CANDIDATE_PROPOSED) + 1 < study->count;
    return challenged && study_can_run(study, DEFAULT_CANDIDATE) && study->failure_count < STUDY_MOST_FAILURES;
}

/* More checks would have to be compiled, so the next best are called on only if every challenger was wrong. */
bool search_hold_finals(Search *search) {
    Study *const study = search->study;
    study->leader_count = 0;
    while (can_go_on(study)) {
        if (!hold_finals(search)) {
            return false;
        }
        CandidateSet leaders = best_with_default(study, STUDY_MOST_LEADERS);
        const uint32_t called = leaders.count;
        if (!check_leaders(search, &leaders)) {
            return false;
        }
        if (can_go_on(study) && (leaders.count > 1 || called == 1)) {
            if (!hold_duel(search, &leaders)) {
                return false;
            }
            judge(study);
            break;
        }
    }
    return true;
}
