#include "engine/jobs/parts/rig.h"

#include "util/memory.h"

enum { ALIGNMENT = 256, BLOCKS_FOR_EACH_SM = 4 };

static Device *device_of(const Rig *rig) {
    return rig->worker->device;
}

bool rig_bind_probe(Rig *rig, const Plan *plan, Call *call, Error *error) {
    const Buffers unused = {{rig->memory.address, rig->memory.address}};
    const bool ok = call_prepare(&rig->worker->engines, plan, &unused,
                                 &(Workspace){rig->memory.address, rig->memory.bytes}, call, error);
    call->launch.threads = SS_PROBE_THREADS;
    return ok;
}

/* `orders` then tells which SMs were visited. With over half of its shared memory taken, an SM holds one block. */
static bool launch_orders(Rig *rig, Call *call, Error *error) {
    Device *const device = device_of(rig);
    call->launch.grid = BLOCKS_FOR_EACH_SM * device->info.sm_count;
    call->launch.shared_bytes = MAX(call->launch.shared_bytes, device->info.limits.shared_per_sm / 2 + ALIGNMENT);
    call->launch.params.resident = 0;
    call->launch.params.apart = rig->apart;
    return device->ops->upload(device, rig->apart, &rig->orders, sizeof rig->orders, error) &&
           call_queue(call, error) && device->ops->finish(device, error) &&
           device->ops->download(device, &rig->orders, rig->apart, sizeof rig->orders, error);
}

/* For the SMs of the places from `first` up to `end`. */
static bool launch_places(Rig *rig, Call *call, uint32_t first, uint32_t end, Error *error) {
    for (uint32_t sm = 0; sm < SS_MOST_SMS; ++sm) {
        rig->orders.places[sm] = SS_SITS_OUT;
    }
    for (uint32_t place = first; place < end; ++place) {
        if (rig->sm_at[place] != NO_SM) {
            rig->orders.places[rig->sm_at[place]] = place;
        }
    }
    const bool ok = launch_orders(rig, call, error);
    for (uint32_t place = first; place < end; ++place) {
        if (rig->sm_at[place] != NO_SM && rig->orders.places[rig->sm_at[place]] != SS_VISITED) {
            rig->sm_at[place] = NO_SM;
        }
    }
    return ok;
}

bool rig_launch(Rig *rig, Call *call, Error *error) {
    if (!rig->test->one_by_one) {
        return launch_places(rig, call, 0, rig->count, error);
    }
    bool ok = true;
    for (uint32_t place = 0; ok && place < rig->count; ++place) {
        if (rig->sm_at[place] != NO_SM) {
            worker_blame(rig->sm_at[place]);
            ok = launch_places(rig, call, place, place + 1, error);
        }
    }
    if (ok) {
        worker_blame(UINT32_MAX);
    }
    return ok;
}

bool rig_words(Rig *rig, SsWordsJob job, Error *error) {
    rig->orders.words.job = job;
    return rig_launch(rig, &rig->words, error);
}

/* The numbers of a card's SMs need not be consecutive, so launches with no work look for them. */
static bool find_sms(Rig *rig, Error *error) {
    enum { MOST_LAUNCHES = 8 };
    for (uint32_t i = 0; i < MOST_LAUNCHES && rig->count < device_of(rig)->info.sm_count; ++i) {
        if (!launch_places(rig, &rig->words, 0, 0, error)) {
            return false;
        }
        for (uint32_t sm = 0; sm < SS_MOST_SMS; ++sm) {
            rig->found.has[sm] |= rig->orders.places[sm] == SS_VISITED;
        }
        rig->count = sms_count(&rig->found);
    }
    rig->place_bytes = rig->memory.bytes / MAX(rig->count, 1) / ALIGNMENT * ALIGNMENT;
    return (rig->count > 0 || FAIL(error, ERROR_UNAVAILABLE, "no SM took its work")) &&
           (rig->place_bytes > 0 || FAIL(error, ERROR_TOO_LARGE, "the GPU has no free memory"));
}

bool rig_begin(Rig *rig, Worker *worker, const PartTest *test, size_t number, PartResult *result, Error *error) {
    Device *const device = worker->device;
    rig->worker = worker;
    rig->test = test;
    rig->result = result;
    rig->paired = (SmSet){{0}};
    rig->random = (Random){hash_at(test->data_spec.seed, number)};
    const bool ok = (rig->apart != 0 || device->ops->allocate(device, sizeof(SsApart), &rig->apart, error)) &&
                    (rig->memory.bytes != 0 || gpu_take_free_memory(gpu_of(device), &rig->memory, error)) &&
                    rig_bind_probe(rig, &test->words, &rig->words, error) && find_sms(rig, error) &&
                    device->ops->fill(device, rig->apart, 0, sizeof(SsApart), error);
    rig->orders.words = (SsWords){rig->memory.address, rig->place_bytes};
    *result = (PartResult){.start = rig->memory.address, .free_bytes = rig->memory.free_bytes};
    return ok;
}

void rig_end(Rig *rig) {
    if (rig->workspaces.bytes != 0) {
        device_of(rig)->ops->release(device_of(rig), rig->workspaces.address, rig->workspaces.bytes);
    }
    rig->workspaces = (Region){0};
    call_release(&rig->words);
    call_release(&rig->call);
    list_free(&rig->wrong);
}

void rig_free(Rig *rig) {
    if (rig->apart != 0) {
        device_of(rig)->ops->release(device_of(rig), rig->apart, sizeof(SsApart));
    }
    if (rig->memory.bytes != 0) {
        device_of(rig)->ops->release(device_of(rig), rig->memory.address, rig->memory.bytes);
    }
}

bool rig_bind(Rig *rig, const Plan *plan, const Buffers *buffers, const bool moves[MOST_ARRAYS], Error *error) {
    Device *const device = device_of(rig);
    const uint64_t each = (plan_workspace_bytes(plan) / ALIGNMENT + 1) * ALIGNMENT;
    SsParams *const params = NEW_ARRAY(SsParams, rig->count);
    bool ok = device->ops->allocate(device, each * rig->count, &rig->workspaces.address, error);
    rig->workspaces.bytes = ok ? each * rig->count : 0;
    for (uint32_t place = 0; ok && place < rig->count; ++place) {
        Buffers own = *buffers;
        for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
            own.at[id] += moves[id] ? rig_place(rig, place) : 0;
        }
        call_release(&rig->call);
        ok = call_prepare(&rig->worker->engines, plan, &own, &(Workspace){rig->workspaces.address + place * each, each},
                          &rig->call, error);
        params[place] = rig->call.launch.params;
        params[place].resident = 0;
    }
    ok = ok && device->ops->upload(device, rig->apart + offsetof(SsApart, params), params, rig->count * sizeof *params,
                                   error);
    free(params);
    return ok;
}

/* The workspaces are cleared, so that one SM's mistake there is not the next one's too. */
bool rig_deal(Rig *rig, uint32_t places, Error *error) {
    uint32_t dealt = 0;
    for (uint32_t sm = 0; sm < SS_MOST_SMS; ++sm) {
        rig->sm_at[sm] = NO_SM;
        if (rig->found.has[sm] && !rig->test->left_out.has[sm]) {
            rig->sm_at[dealt++] = sm;
        }
    }
    for (uint32_t place = 1; place < places; ++place) {
        const uint32_t other = random_below(&rig->random, place + 1);
        const uint32_t sm = rig->sm_at[place];
        rig->sm_at[place] = rig->sm_at[other];
        rig->sm_at[other] = sm;
    }
    return device_of(rig)->ops->fill(device_of(rig), rig->workspaces.address, 0, rig->workspaces.bytes, error);
}

bool rig_look(Rig *rig, Error *error) {
    Device *const device = device_of(rig);
    const uint64_t address = rig->apart + offsetof(SsApart, seen);
    const size_t bytes = rig->count * sizeof *rig->seen;
    return device->ops->download(device, rig->seen, address, bytes, error) &&
           device->ops->fill(device, address, 0, bytes, error);
}

static uint64_t fold_bits(uint64_t bits, uint32_t item_bytes) {
    for (uint32_t width = 32; width >= 8 * item_bytes; width /= 2) {
        bits = (bits | bits >> width) & ((UINT64_C(1) << width) - 1);
    }
    return bits;
}

static int32_t count_bits(const SsSighting *seen) {
    return __builtin_popcountll(seen->raised | seen->lowered);
}

void rig_report(Rig *rig) {
    if (rig->wrong.count > 0 && rig->result->wrong_tries == 0) {
        rig->result->wrong_tries = rig->wrong.count;
        worker_report(rig->worker, rig->result);
    }
}

/* The view with the fewest wrong bits is the one in which the fault has not spread. */
bool rig_tally(Rig *rig, uint32_t item_bytes, Error *error) {
    for (uint32_t place = 0; place < rig->count; ++place) {
        if (rig->sm_at[place] == NO_SM) {
            continue;
        }
        WrongTry try = {{rig->sm_at[place], FIRST_PLACE + place},
                        .without_scan = rig->seen[place][SS_SEEN_FILLED].count > 0};
        for (uint32_t view = 0; view < SS_VIEWS; ++view) {
            SsSighting seen = rig->seen[place][view];
            seen.raised = fold_bits(seen.raised, item_bytes);
            seen.lowered = fold_bits(seen.lowered, item_bytes);
            try.seen =
                seen.count > 0 && (try.seen.count == 0 || count_bits(&seen) < count_bits(&try.seen)) ? seen : try.seen;
        }
        rig->result->checked.has[try.parts[0]] = true;
        ++rig->result->tries;
        if (try.seen.count > 0 && !LIST_ADD(&rig->wrong, try, error)) {
            return false;
        }
    }
    rig_report(rig);
    return true;
}

static void merge(SsSighting *all, const SsSighting *more) {
    *all = (SsSighting){all->count + more->count, MAX(all->inverted_begin, more->inverted_begin),
                        MAX(all->end, more->end), all->raised | more->raised, all->lowered | more->lowered};
}

/* Addresses are spread over all of a memory's channels, so one bad channel is in every place. No scan is needed to show
 * that, and so no kernel of ours can be its cause. */
static bool memory_fails_throughout(const Rig *rig, bool named[PART_COUNT]) {
    size_t plain = 0;
    for (size_t i = 0; i < rig->wrong.count; ++i) {
        plain += LIST_AT(&rig->wrong, const WrongTry, i)->without_scan;
    }
    for (uint32_t part = FIRST_PLACE; part < PART_COUNT; ++part) {
        named[part] = 4 * plain > rig->wrong.count;
    }
    return named[FIRST_PLACE];
}

void rig_judge(Rig *rig) {
    PartResult *const result = rig->result;
    bool named[PART_COUNT];
    result->blame = blame_assign(&rig->wrong, rig->count, named);
    if (result->blame == BLAME_EVERYWHERE && memory_fails_throughout(rig, named)) {
        result->blame = BLAME_PARTS;
    }
    if (result->blame == BLAME_UNCLEAR && sms_count(&rig->paired) > 0) {
        memcpy(named, rig->paired.has, sizeof rig->paired.has);
        result->blame = BLAME_PARTS;
        result->are_paired = true;
    }
    memcpy(result->suspects.has, named, sizeof result->suspects.has);
    result->wrong_tries = rig->wrong.count;
    for (size_t i = 0; i < rig->wrong.count; ++i) {
        const WrongTry *const try = LIST_AT(&rig->wrong, const WrongTry, i);
        const bool is_explained = named[try->parts[0]] || named[try->parts[1]];
        result->unexplained += !is_explained;
        result->wrong.has[try->parts[0]] = true;
        if (try->parts[1] < FIRST_PLACE) {
            result->wrong.has[try->parts[1]] = true;
        } else if (is_explained && !named[try->parts[0]] && try->seen.end != 0) {
            ranges_add(&result->ranges, (Range){~try->seen.inverted_begin, try->seen.end});
            merge(&result->seen_at, &try->seen);
            continue;
        }
        if (is_explained || result->blame != BLAME_PARTS) {
            merge(&result->seen, &try->seen);
        }
    }
}
