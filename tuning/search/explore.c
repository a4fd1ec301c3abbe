/* The first phase: generations of candidates are compiled, tried out, and timed roughly. */
#include "tuning/search/search.h"

#define EXPLORING_SHARE 0.65 /* of the budget; deciding needs the rest */
#define CLOSE_LAG 1.12       /* far above the noise of a glance */

enum { GENERATION = 2 * STUDY_BATCH, MOST_DRAWS = 200, NEAR_SIZES = 4 };

static bool has_time(const Study *study) {
    return study->spent_seconds < EXPLORING_SHARE * study->spec.budget_seconds &&
           study->failure_count < STUDY_MOST_FAILURES;
}

/* Every candidate is timed at every second size. The largest, which costs most, is not one of those. */
static bool is_probe(const StudySpec *spec, uint32_t size) {
    return spec->size_count == 1 || (spec->size_count - size) % 2 == 0;
}

/* Whether the probes beside this size leave it a chance there. Those that are far off say nothing. */
static bool has_chance(const Study *study, uint32_t candidate, uint32_t size) {
    const StudySpec *const spec = &study->spec;
    const bool below = size > 0 && spec->sizes[size] <= NEAR_SIZES * spec->sizes[size - 1];
    const bool above = size + 1 < spec->size_count && spec->sizes[size + 1] <= NEAR_SIZES * spec->sizes[size];
    return (!below && !above) || (below && study_lag(study, candidate, size - 1) <= CLOSE_LAG) ||
           (above && study_lag(study, candidate, size + 1) <= CLOSE_LAG);
}

static bool race_batch(Search *search, const CandidateSet *batch) {
    Study *const study = search->study;
    const StudySpec *const spec = &study->spec;
    CandidateSet kept = {0};
    bool ok = true;
    for (uint32_t size = 0; ok && size < spec->size_count; ++size) {
        ok = !is_probe(spec, size) || search_race(search, batch, size, EFFORT_GLANCE);
    }
    for (uint32_t size = 0; ok && size < spec->size_count; ++size) {
        CandidateSet set = {0};
        for (uint32_t i = 0; i < batch->count; ++i) {
            const uint32_t candidate = batch->members[i];
            if (is_probe(spec, size) ? study_lag(study, candidate, size) <= CLOSE_LAG
                                     : has_chance(study, candidate, size)) {
                set_add(&set, candidate);
                set_add(&kept, candidate);
            }
        }
        ok = is_probe(spec, size) || search_race(search, &set, size, EFFORT_GLANCE);
    }
    for (uint32_t i = 0; ok && i < batch->count; ++i) {
        study->candidates[batch->members[i]].state = CANDIDATE_DROPPED;
    }
    for (uint32_t i = 0; ok && i < kept.count; ++i) {
        study->candidates[kept.members[i]].state = CANDIDATE_RACING;
    }
    return ok;
}

/* Later ones compile while earlier ones run. The incumbents come first, and run however short the budget is, and
 * even if they spill. */
static bool race_proposed(Search *search) {
    Study *const study = search->study;
    CandidateSet proposed = {0};
    for (uint32_t i = 0; i < study->count; ++i) {
        set_add(&proposed, study->candidates[i].state == CANDIDATE_PROPOSED ? i : NOBODY);
    }
    bool ok = search_prepare(search, &proposed);
    for (uint32_t first = 0;
         ok && first < proposed.count && (has_time(study) || study_is_incumbent(study, proposed.members[first]));
         first += STUDY_BATCH) {
        CandidateSet batch = {0};
        for (uint32_t i = first; ok && i < MIN(first + STUDY_BATCH, proposed.count); ++i) {
            ok = search_admit(search, proposed.members[i], study_is_incumbent(study, proposed.members[i]), &batch);
        }
        ok = ok && race_batch(search, &batch);
        search_tick(search);
    }
    return ok;
}

/* A leader or, now and then, a runner-up, drawn by how much its size matters. */
static uint32_t draw_parent(Study *study) {
    double total = 0;
    uint32_t parent = NOBODY;
    for (uint32_t size = 0; size < study->spec.size_count; ++size) {
        for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
            const uint32_t leader = study_leader(study, size, algorithm, NOBODY);
            if (!study->spec.searched[algorithm] || leader == NOBODY) {
                continue;
            }
            const double weight = study_weight(study, size, algorithm);
            total += weight;
            if (random_below(&study->random, 1 << 20) < 0x1p20 * weight / total) {
                parent = random_below(&study->random, 4) == 0 ? study_leader(study, size, algorithm, leader) : leader;
            }
        }
    }
    return parent;
}

/* False once there is nothing new to try. Where the near neighbours are all known, it goes further afield. */
static bool propose_generation(Study *study, const Space *space) {
    const uint32_t before = study->count;
    for (uint32_t draw = 0; draw < MOST_DRAWS && study->count - before < GENERATION; ++draw) {
        const uint32_t parent = draw_parent(study);
        if (parent != NOBODY) {
            FullPolicy policy =
                space->neighbour(&study->spec, candidate_policy(&study->candidates[parent]), &study->random);
            if (draw >= MOST_DRAWS / 2) {
                policy = space->neighbour(&study->spec, policy, &study->random);
            }
            (void)space->propose(study, &policy);
        }
    }
    return study->count > before;
}

bool search_explore(Search *search) {
    search->space->propose_seeds(search->study);
    bool ok = race_proposed(search);
    while (ok && has_time(search->study) && propose_generation(search->study, search->space)) {
        ok = race_proposed(search);
    }
    return ok;
}
