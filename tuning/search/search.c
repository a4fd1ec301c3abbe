#include "tuning/search/search.h"

#include <math.h>

void set_add(CandidateSet *set, uint32_t candidate) {
    for (uint32_t i = 0; i < set->count; ++i) {
        if (set->members[i] == candidate) {
            return;
        }
    }
    if (candidate != NOBODY) {
        set->members[set->count++] = candidate;
    }
}

void search_tick(Search *search) {
    const Bench *const bench = search->bench;
    const double now = bench->seconds(bench->context);
    search->study->spent_seconds += now - search->last_tick;
    search->last_tick = now;
    bench->report(bench->context, search->study);
}

static void list_candidates(const Study *study, const CandidateSet *set, const Candidate **candidates) {
    for (uint32_t i = 0; i < set->count; ++i) {
        candidates[i] = &study->candidates[set->members[i]];
    }
}

bool search_prepare(Search *search, const CandidateSet *set) {
    const Study *const study = search->study;
    const Candidate *candidates[STUDY_MOST_CANDIDATES];
    CandidateSet whole = {0};
    for (uint32_t i = 0; i < set->count; ++i) {
        const uint32_t batch = study->candidates[set->members[i]].batch;
        for (uint32_t other = 0; batch != 0 && other < study->count; ++other) {
            set_add(&whole, study->candidates[other].batch == batch ? other : NOBODY);
        }
        set_add(&whole, set->members[i]);
    }
    list_candidates(study, &whole, candidates);
    return search->bench->prepare(search->bench->context, candidates, whole.count, search->error);
}

bool search_prepare_checks(Search *search, const CandidateSet *set) {
    const Candidate *candidates[STUDY_MOST_CANDIDATES];
    list_candidates(search->study, set, candidates);
    return search->bench->prepare_checks(search->bench->context, candidates, set->count, search->error);
}

/* It runs alone first, so that a fault or a hang has one suspect. */
bool search_admit(Search *search, uint32_t candidate, bool may_spill, CandidateSet *batch) {
    Study *const study = search->study;
    study->running[0] = candidate;
    study->running_count = 1;
    if (search->bench->try_out(search->bench->context, &study->candidates[candidate], may_spill, search->error)) {
        set_add(batch, candidate);
    } else if (search->error->kind == ERROR_INPUT || search->error->kind == ERROR_TOO_LARGE) {
        study->candidates[candidate].state = CANDIDATE_DISCARDED;
        if (study->refusal.error.kind == ERROR_NONE) {
            study->refusal = (Failure){candidate, *search->error};
        }
    } else {
        return false;
    }
    study->running_count = 0;
    return true;
}

bool search_check(Search *search, uint32_t candidate, uint64_t n) {
    Study *const study = search->study;
    if (!study_can_run(study, candidate) || study->candidates[candidate].checked_up_to >= n) {
        return true;
    }
    Candidate *const checked = &study->candidates[candidate];
    study->running[0] = candidate;
    study->running_count = 1;
    if (search->bench->check(search->bench->context, checked, n, checked->checked_up_to == 0, search->error)) {
        checked->checked_up_to = n;
    } else if (search->error->kind == ERROR_WRONG) {
        study_fail(study, candidate, search->error);
    } else {
        return false;
    }
    study->running_count = 0;
    search_tick(search);
    return true;
}

bool search_time(Search *search, const CandidateSet *set, SizeRange range, Effort effort, Timing *timings) {
    Study *const study = search->study;
    const Bench *const bench = search->bench;
    const Candidate *candidates[STUDY_BATCH];
    SampleCall samples[MOST_SAMPLES];
    const uint32_t count = set->count > 0 ? samples_draw(&study->spec, range, effort, samples) : 0;
    list_candidates(study, set, candidates);
    memcpy(study->running, set->members, set->count * sizeof *set->members);
    study->running_count = set->count;
    for (uint32_t sample = 0; sample < count; ++sample) {
        Timing taken[STUDY_BATCH];
        if (!bench->time(bench->context, candidates, set->count, samples[sample], effort, taken, search->error)) {
            return false;
        }
        for (uint32_t i = 0; i < set->count; ++i) {
            const Timing before = sample > 0 ? timings[set->members[i]] : (Timing){1, 1, 1};
            timings[set->members[i]] =
                (Timing){before.us * pow(taken[i].us, 1.0 / count), before.low * pow(taken[i].low, 1.0 / count),
                         before.high * pow(taken[i].high, 1.0 / count)};
        }
    }
    study->running_count = 0;
    return true;
}

bool search_race(Search *search, const CandidateSet *set, uint32_t size, Effort effort) {
    Timing timings[STUDY_MOST_CANDIDATES];
    Study *const study = search->study;
    CandidateSet suited = {0};
    for (uint32_t i = 0; i < set->count; ++i) {
        const uint32_t candidate = set->members[i];
        const bool suits = search->space->suits_size == NULL ||
                           search->space->suits_size(&study->candidates[candidate].policy, study->spec.sizes[size]);
        set_add(&suited, suits ? candidate : NOBODY);
    }
    if (!search_time(search, &suited, samples_range(&study->spec, size), effort, timings)) {
        return false;
    }
    for (uint32_t i = 0; i < suited.count; ++i) {
        study->candidates[suited.members[i]].us[size] = timings[suited.members[i]].us;
    }
    return true;
}

bool search_run(Study *study, const Space *space, const Bench *bench, Error *error) {
    Search search = {study, space, bench, bench->seconds(bench->context), error};
    study->running_count = 0;
    if (study->phase == PHASE_EXPLORING) {
        if (!(study->spec.picks_once ? search_breed : search_explore)(&search)) {
            return false;
        }
        study->phase = PHASE_DECIDING;
        search_tick(&search);
    }
    if (study->phase == PHASE_DECIDING) {
        if (!(study->spec.picks_once ? search_hold_finals(&search)
                                     : search_decide(&search) && search_find_bands(&search))) {
            return false;
        }
        study->phase = PHASE_DONE;
        search_tick(&search);
    }
    return true;
}
