#include "tuning/search/search.h"

void field_add(Field *field, uint32_t candidate) {
    for (uint32_t i = 0; i < field->count; ++i) {
        if (field->members[i] == candidate) {
            return;
        }
    }
    if (candidate != NOBODY) {
        field->members[field->count++] = candidate;
    }
}

void search_tick(Search *search) {
    const Bench *const bench = search->bench;
    const double now = bench->seconds(bench->context);
    search->study->spent_seconds += now - search->last_tick;
    search->last_tick = now;
    bench->report(bench->context, search->study);
}

static void list_policies(const Study *study, const Field *field, Policy *policies) {
    for (uint32_t i = 0; i < field->count; ++i) {
        policies[i] = study->candidates[field->members[i]].policy;
    }
}

bool search_prepare(Search *search, const Field *field) {
    Policy policies[STUDY_MOST_CANDIDATES];
    list_policies(search->study, field, policies);
    return search->bench->prepare(search->bench->context, policies, field->count, search->error);
}

bool search_time(Search *search, const Field *field, uint64_t n, Effort effort, Timing *timings) {
    Study *const study = search->study;
    Policy policies[STUDY_BATCH];
    Timing taken[STUDY_BATCH];
    list_policies(study, field, policies);
    memcpy(study->running, field->members, field->count * sizeof *field->members);
    study->running_count = field->count;
    if (field->count > 0 &&
        !search->bench->time(search->bench->context, policies, field->count, n, effort, taken, search->error)) {
        return false;
    }
    study->running_count = 0;
    for (uint32_t i = 0; i < field->count; ++i) {
        timings[field->members[i]] = taken[i];
    }
    return true;
}

bool search_race(Search *search, const Field *field, uint32_t size, Effort effort) {
    Timing timings[STUDY_MOST_CANDIDATES];
    if (!search_time(search, field, search->study->brief.sizes[size], effort, timings)) {
        return false;
    }
    for (uint32_t i = 0; i < field->count; ++i) {
        search->study->candidates[field->members[i]].us[size] = timings[field->members[i]].us;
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
