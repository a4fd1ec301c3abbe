#include "tuning/search/search.h"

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

static void list_policies(const Study *study, const CandidateSet *set, Policy *policies) {
    for (uint32_t i = 0; i < set->count; ++i) {
        policies[i] = study->candidates[set->members[i]].policy;
    }
}

bool search_prepare(Search *search, const CandidateSet *set) {
    Policy policies[STUDY_MOST_CANDIDATES];
    list_policies(search->study, set, policies);
    return search->bench->prepare(search->bench->context, policies, set->count, search->error);
}

bool search_time(Search *search, const CandidateSet *set, uint64_t n, Effort effort, Timing *timings) {
    Study *const study = search->study;
    Policy policies[STUDY_BATCH];
    Timing taken[STUDY_BATCH];
    list_policies(study, set, policies);
    memcpy(study->running, set->members, set->count * sizeof *set->members);
    study->running_count = set->count;
    if (set->count > 0 &&
        !search->bench->time(search->bench->context, policies, set->count, n, effort, taken, search->error)) {
        return false;
    }
    study->running_count = 0;
    for (uint32_t i = 0; i < set->count; ++i) {
        timings[set->members[i]] = taken[i];
    }
    return true;
}

bool search_race(Search *search, const CandidateSet *set, uint32_t size, Effort effort) {
    Timing timings[STUDY_MOST_CANDIDATES];
    if (!search_time(search, set, search->study->spec.sizes[size], effort, timings)) {
        return false;
    }
    for (uint32_t i = 0; i < set->count; ++i) {
        search->study->candidates[set->members[i]].us[size] = timings[set->members[i]].us;
    }
    return true;
}

bool search_run(Study *study, const Bench *bench, Error *error) {
    Search search = {study, bench, bench->seconds(bench->context), error};
    study->running_count = 0;
    if (study->phase == PHASE_EXPLORING) {
        if (!search_explore(&search)) {
            return false;
        }
        study->phase = PHASE_DECIDING;
        search_tick(&search);
    }
    if (study->phase == PHASE_DECIDING) {
        if (!search_decide(&search) || !search_find_bands(&search)) {
            return false;
        }
        study->phase = PHASE_DONE;
        search_tick(&search);
    }
    return true;
}
