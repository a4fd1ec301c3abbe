/* The first phase of a study that picks once. nvcc takes about 22 s for any unit, then 0.5 s for each lookback in it
 * and 3 s for each lookahead, while a glance takes milliseconds. So a generation is one batch for each core, and there
 * are few. */
#include "tuning/search/score.h"
#include "tuning/search/search.h"

#define EXPLORING_SHARE 0.6 /* of the budget; the checks must be compiled too */
#define CLOSE_SHARE 0.9     /* of the best score */

enum { LEAST_BATCHES = 4, FULL_BATCHES = 16, PARENTS = 4, MOST_DRAWS = 400 };

static double best_score(const Study *study, Algorithm algorithm) {
    uint32_t best = NOBODY;
    return score_rank(study, algorithm, 1, &best) > 0 ? score_of_candidate(study, best).score : 0;
}

/* An algorithm that is far behind keeps one batch in eight. */
static uint32_t lookback_batches(const Study *study, uint32_t batches) {
    const double back = best_score(study, ALGORITHM_LOOKBACK);
    const double ahead = best_score(study, ALGORITHM_LOOKAHEAD);
    if (!study->spec.searched[ALGORITHM_LOOKBACK] || !study->spec.searched[ALGORITHM_LOOKAHEAD]) {
        return study->spec.searched[ALGORITHM_LOOKBACK] ? batches : 0;
    }
    if (back < CLOSE_SHARE * ahead) {
        return batches / 8;
    }
    return ahead < CLOSE_SHARE * back ? batches - batches / 8 : (batches + 2) / 3;
}

/* At first anything, or a change to the default. Later mostly one to three changes to a leader. */
static FullPolicy draw(Study *study, const Space *space, Algorithm algorithm) {
    Random *const random = &study->random;
    uint32_t parents[PARENTS + 1];
    uint32_t count = score_rank(study, algorithm, PARENTS, parents);
    const bool first = count == 0;
    if (study->candidates[DEFAULT_CANDIDATE].policy.algorithm == algorithm && best_score(study, algorithm) < 1.02) {
        parents[count++] = DEFAULT_CANDIDATE;
    }
    if (count == 0 || random_below(random, 8) < (first ? 5 : 1)) {
        return space->draw(&study->spec, algorithm, random);
    }
    const uint32_t places[] = {random_below(random, count), random_below(random, count)};
    FullPolicy policy = candidate_policy(&study->candidates[parents[MIN(places[0], places[1])]]);
    for (uint32_t changes = 1 + random_below(random, 3); changes > 0; --changes) {
        policy = space->neighbour(&study->spec, policy, random);
    }
    return policy;
}

static bool awaits_batch(const Candidate *candidate) {
    return candidate->state == CANDIDATE_PROPOSED && candidate->batch == 0 && !candidate->is_default;
}

/* Those proposed before the search come first. */
static void fill_batch(Study *study, const Space *space, Algorithm algorithm, uint32_t room) {
    const uint32_t batch = ++study->batch_count;
    for (uint32_t i = 0, draws = 0; room > 0 && draws < MOST_DRAWS;) {
        if (i == study->count) {
            const FullPolicy policy = draw(study, space, algorithm);
            (void)space->propose(study, &policy);
            ++draws;
            continue;
        }
        Candidate *const candidate = &study->candidates[i++];
        if (awaits_batch(candidate) && candidate->policy.algorithm == algorithm) {
            candidate->batch = batch;
            --room;
        }
    }
}

/* Lookback's batches are ready sooner, so they come first, and run while the others still compile. In the first
 * generation one core has the default. */
static void propose_generation(Study *study, const Space *space) {
    static const uint32_t rooms[ALGORITHM_COUNT] = {[ALGORITHM_LOOKBACK] = 12, [ALGORITHM_LOOKAHEAD] = 4};
    const uint32_t cores = MAX(study->spec.cores, LEAST_BATCHES);
    const uint32_t batches = cores - (study->batch_count == 0);
    const uint32_t of_lookback = lookback_batches(study, batches);
    for (uint32_t i = 0; i < batches; ++i) {
        const Algorithm algorithm = i < of_lookback ? ALGORITHM_LOOKBACK : ALGORITHM_LOOKAHEAD;
        fill_batch(study, space, algorithm,
                   space->batch_size != 0 ? space->batch_size
                                          : rooms[algorithm] * FULL_BATCHES / MAX(cores, FULL_BATCHES));
    }
}

/* In the order of their batches, after the default. */
static CandidateSet list_waiting(const Study *study) {
    CandidateSet waiting = {0};
    for (uint32_t batch = 0; batch <= study->batch_count; ++batch) {
        for (uint32_t i = 0; i < study->count; ++i) {
            const Candidate *const candidate = &study->candidates[i];
            if (candidate->batch == batch && candidate->state == CANDIDATE_PROPOSED && !awaits_batch(candidate)) {
                set_add(&waiting, i);
            }
        }
    }
    return waiting;
}

static bool race_batch(Search *search, const CandidateSet *batch) {
    Study *const study = search->study;
    bool ok = true;
    for (uint32_t size = 0; ok && size < study->spec.size_count; ++size) {
        ok = search_race(search, batch, size, EFFORT_GLANCE);
    }
    for (uint32_t i = 0; ok && i < batch->count; ++i) {
        study->candidates[batch->members[i]].state = CANDIDATE_RACING;
    }
    const double bar = CLOSE_SHARE * best_score(study, ALGORITHM_COUNT);
    for (uint32_t i = DEFAULT_CANDIDATE + 1; ok && i < study->count; ++i) {
        if (study_can_run(study, i)) {
            study->candidates[i].state =
                score_of_candidate(study, i).score < bar ? CANDIDATE_DROPPED : CANDIDATE_RACING;
        }
    }
    return ok;
}

/* Without the default there is nothing to score against. */
static bool can_go_on(const Study *study) {
    const CandidateState state = study->candidates[DEFAULT_CANDIDATE].state;
    return state != CANDIDATE_FAILED && state != CANDIDATE_DISCARDED && study->failure_count < STUDY_MOST_FAILURES;
}

static bool race_waiting(Search *search, const CandidateSet *waiting) {
    Study *const study = search->study;
    bool ok = search_prepare(search, waiting);
    for (uint32_t i = 0; ok && i < waiting->count && can_go_on(study);) {
        const uint32_t number = study->candidates[waiting->members[i]].batch;
        CandidateSet batch = {0};
        for (; ok && i < waiting->count && study->candidates[waiting->members[i]].batch == number; ++i) {
            ok = search_admit(search, waiting->members[i], true, &batch);
        }
        if (ok && study->candidates[DEFAULT_CANDIDATE].state == CANDIDATE_DISCARDED) {
            study->candidates[DEFAULT_CANDIDATE].state = CANDIDATE_PROPOSED;
            return false;
        }
        ok = ok && race_batch(search, &batch);
        const double before = study->spent_seconds;
        search_tick(search);
        study->generation_seconds += study->spent_seconds - before;
    }
    return ok;
}

/* A generation that has begun is finished, so one begins only if half of it fits. */
bool search_breed(Search *search) {
    Study *const study = search->study;
    bool ok = true;
    while (ok && can_go_on(study)) {
        const bool has_time =
            study->spent_seconds + study->generation_seconds / 2 < EXPLORING_SHARE * study->spec.budget_seconds;
        if (study->batch_count == 0 || (list_waiting(study).count == 0 && has_time)) {
            propose_generation(study, search->space);
            study->generation_seconds = 0;
            search_tick(search);
        }
        const CandidateSet waiting = list_waiting(study);
        if (waiting.count == 0) {
            break;
        }
        ok = race_waiting(search, &waiting);
    }
    return ok;
}
