/* The tests of a card's parts, in the worker. */
#include "engine/jobs/parts/rig.h"
#include "engine/verify/round.h"
#include "util/memory.h"

enum { VECTOR_BYTES = 16, POISON = 0x91 };

/* Each place is filled, read back, scanned in place and read again. The second pass leaves every bit of the sums the
 * other way. A wrong result calls for more passes, to see which part it stays with. */
bool test_memory(Rig *rig, Error *error) {
    enum { USUAL_PASSES = 2, MOST_PASSES = 10 };
    SsWords *const words = &rig->orders.words;
    uint32_t passes_at[SS_MOST_SMS] = {0};
    Plan plan = rig->test->plan;
    plan.problem.n = rig->place_bytes / sizeof(uint32_t);
    words->vectors = rig->place_bytes / VECTOR_BYTES;
    bool ok = rig_bind(rig, &plan, &(Buffers){{0}}, (const bool[MOST_ARRAYS]){true, true}, error);
    for (uint32_t pass = 0; ok && pass < (rig->wrong.count > 0 ? MOST_PASSES : USUAL_PASSES); ++pass) {
        words->seed = pass % 2 == 0 ? (uint32_t)random_next(&rig->random) : words->seed;
        words->flipped = pass % 2 == 0 ? 0 : UINT32_MAX;
        ok = rig_deal(rig, rig->count, error) && rig_words(rig, SS_WORDS_FILL, error) &&
             rig_words(rig, SS_WORDS_CHECK_FILLED, error) && rig_launch(rig, &rig->call, error) &&
             rig_words(rig, SS_WORDS_CHECK_SUMS, error) && rig_look(rig, error) &&
             rig_tally(rig, sizeof(uint32_t), error);
        for (uint32_t place = 0; ok && place < rig->count; ++place) {
            if (rig->sm_at[place] != NO_SM && ++passes_at[place] == USUAL_PASSES) {
                rig->result->checked_bytes += rig->place_bytes;
            }
        }
    }
    return ok;
}

/* All SMs read the fixture's inputs, and each writes its outputs to its place. */
static bool set_up_arithmetic(Rig *rig, Error *error) {
    const PartTest *const test = rig->test;
    const Problem *const problem = &test->plan.problem;
    Fixture *const fixture = &rig->worker->fixture;
    if (!fixture_place(fixture, problem, &(Placement){{0}}, error) ||
        !fixture_new_workspace(fixture, SS_WORKSPACE_STATES, error)) {
        return false;
    }
    Buffers buffers = fixture_buffers(fixture);
    bool moves[MOST_ARRAYS];
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        moves[id] = problem_writes(problem, id);
        buffers.at[id] -= moves[id] ? fixture->output_area.address : 0;
    }
    rig->orders.words.vectors = fixture->output_area.bytes / VECTOR_BYTES;
    rig->orders.words.model = fixture->output_area.address;
    rig->orders.words.flipped = POISON * 0x01010101U;
    return (fixture->output_area.bytes <= rig->place_bytes ||
            FAIL(error, ERROR_TOO_LARGE, "the GPU has too little free memory")) &&
           rig_bind(rig, &test->plan, &buffers, moves, error);
}

static uint32_t count_differing(const Rig *rig) {
    uint32_t count = 0;
    for (uint32_t place = 0; place < rig->count; ++place) {
        count += rig->sm_at[place] != NO_SM && rig->seen[place][SS_SEEN_RESULTS].count > 0;
    }
    return count;
}

/* Leaves in the fixture one SM's outputs that the host finds right, and compares all with them. An SM alone always
 * groups alike, so the others must have the same bits. A faulty one's floats may be close enough to pass, so a few are
 * tried until most agree. If none is right, that is an ERROR_WRONG. */
static bool choose_model(Rig *rig, const DataSpec *data_spec, Error *error) {
    enum { MOST_MODELS = 4 };
    Fixture *const fixture = &rig->worker->fixture;
    const Gpu *const gpu = gpu_of(fixture->device);
    const CheckRequest request = check_request_for(&rig->test->plan, data_spec);
    const Region area = fixture->output_area;
    uint32_t best = NO_SM;
    uint32_t fewest = rig->count;
    error_set(error, ERROR_UNAVAILABLE, "no SM took its work");
    for (uint32_t place = 0, models = 0; place < rig->count && models < MOST_MODELS && 2 * fewest >= rig->count;
         ++place) {
        if (rig->sm_at[place] == NO_SM) {
            continue;
        }
        if (gpu_copy(gpu, area.address, rig_place(rig, place), area.bytes, error) &&
            check_fixture(fixture, &request, &(CheckSummary){0}, error) && rig_words(rig, SS_WORDS_COMPARE, error) &&
            rig_look(rig, error)) {
            ++models;
            best = best == NO_SM || count_differing(rig) < fewest ? place : best;
            fewest = MIN(fewest, count_differing(rig));
        } else if (error->kind != ERROR_WRONG) {
            return false;
        }
    }
    return best != NO_SM && gpu_copy(gpu, area.address, rig_place(rig, best), area.bytes, error);
}

bool test_arithmetic(Rig *rig, Error *error) {
    enum { USUAL_ROUNDS = 32, MOST_ROUNDS = 256, ENOUGH_WRONG = 16, ROUNDS_OF_ONE_INPUT = 8 };
    Fixture *const fixture = &rig->worker->fixture;
    DataSpec data_spec = rig->test->data_spec;
    const uint32_t item_bytes = problem_output_bytes(&rig->test->plan.problem, 0);
    bool ok = set_up_arithmetic(rig, error);
    for (uint32_t round = 0;
         ok && round < (rig->wrong.count > 0 && rig->wrong.count < ENOUGH_WRONG ? MOST_ROUNDS : USUAL_ROUNDS);
         ++round) {
        const bool is_fresh = round % ROUNDS_OF_ONE_INPUT == 0;
        data_spec.seed += is_fresh;
        ok = (!is_fresh || (fixture_fill_inputs(fixture, &rig->test->plan.problem, &data_spec, error) &&
                            fixture_poison_outputs(fixture, POISON, error))) &&
             rig_deal(rig, rig->count, error) && rig_words(rig, SS_WORDS_POISON, error) &&
             rig_launch(rig, &rig->call, error) && (!is_fresh || choose_model(rig, &data_spec, error)) &&
             rig_words(rig, SS_WORDS_COMPARE, error) && rig_look(rig, error) && rig_tally(rig, item_bytes, error);
    }
    if (ok || error->kind != ERROR_WRONG) {
        return ok;
    }
    rig->result->outcome = outcome_of(error);
    for (uint32_t place = 0; place < rig->count; ++place) {
        memset(rig->seen[place], 0, sizeof rig->seen[place]);
        rig->seen[place][SS_SEEN_RESULTS].count = 1;
    }
    return rig_tally(rig, item_bytes, error);
}

/* A try is one SM's mail to another. A pair that an SM did not turn up for is not tried. */
static bool tally_messages(Rig *rig, const SsDelivery *deliveries, Error *error) {
    const SsMessages *const messages = &rig->orders.messages;
    for (uint32_t i = 0; i < messages->places * messages->places; ++i) {
        const WrongTry try = {{rig->sm_at[i / messages->places], rig->sm_at[i % messages->places]},
                              {deliveries[i].wrong + (uint64_t)(deliveries[i].received < messages->rounds)}};
        if (try.parts[0] == try.parts[1] || try.parts[0] == NO_SM || try.parts[1] == NO_SM) {
            continue;
        }
        rig->result->checked.has[try.parts[0]] = true;
        ++rig->result->tries;
        if (try.seen.count > 0 && !LIST_ADD(&rig->wrong, try, error)) {
            return false;
        }
    }
    return true;
}

static bool exchange_messages(Rig *rig, Region room, Error *error) {
    enum { ROUNDS = 1000, ROUNDS_BY_LAUNCH = 100, L2_MULTIPLE = 8 };
    Device *const device = rig->worker->device;
    const bool by_launch = rig->test->mechanism == SS_BY_LAUNCH;
    const uint32_t places = rig->count - MIN(sms_count(&rig->test->left_out), rig->count - 1);
    const uint64_t pairs = (uint64_t)places * places;
    const uint64_t own_bytes = pairs * (SS_MAIL_BYTES + VECTOR_BYTES);
    SsMessages *const messages = &rig->orders.messages;
    if (room.bytes < 2 * own_bytes) {
        return FAIL(error, ERROR_TOO_LARGE, "the GPU has too little free memory");
    }
    *messages =
        (SsMessages){.mail = room.address,
                     .deliveries = room.address + pairs * SS_MAIL_BYTES,
                     .load = room.address + own_bytes,
                     .load_vectors = MIN(room.bytes - own_bytes, MAX(L2_MULTIPLE * device->info.l2_bytes, own_bytes)) /
                                     places / VECTOR_BYTES,
                     .mechanism = rig->test->mechanism,
                     .places = places,
                     .rounds = by_launch ? ROUNDS_BY_LAUNCH : ROUNDS};
    bool ok = rig_deal(rig, places, error) && device->ops->fill(device, room.address, 0, own_bytes, error);
    for (; ok && messages->launches_before <= (by_launch ? messages->rounds : 0); ++messages->launches_before) {
        ok = rig_launch(rig, &rig->call, error);
    }
    SsDelivery *const deliveries = NEW_ARRAY(SsDelivery, pairs);
    ok = ok && device->ops->download(device, deliveries, messages->deliveries, pairs * sizeof *deliveries, error) &&
         tally_messages(rig, deliveries, error);
    free(deliveries);
    return ok;
}

/* The mail of one SM lies together, so bad memory there would look like that SM's fault. What went wrong is therefore
 * tried again in other memory, and only that counts towards the blame. */
bool test_ordering(Rig *rig, Error *error) {
    const Region first = {rig->memory.address, rig->place_bytes * rig->count / 2 / SS_MAIL_BYTES * SS_MAIL_BYTES};
    if (!rig_bind_probe(rig, &rig->test->plan, &rig->call, error) || !exchange_messages(rig, first, error)) {
        return false;
    }
    if (rig->wrong.count == 0 || rig->test->mechanism == SS_BY_NOTHING) {
        return true;
    }
    rig_report(rig);
    List before = rig->wrong;
    rig->result->outcome.status = STATUS_FAIL;
    FORMAT(rig->result->outcome.detail, "a first run, in other memory, had %zu wrong", before.count);
    rig->wrong = (List){0};
    rig->result->tries = 0;
    const bool ok = exchange_messages(rig, (Region){first.address + first.bytes, first.bytes}, error);
    for (size_t i = 0; i < rig->wrong.count * before.count && rig->wrong.count <= rig->count; ++i) {
        const uint32_t *const pair = LIST_AT(&rig->wrong, const WrongTry, i / before.count)->parts;
        if (memcmp(pair, LIST_AT(&before, const WrongTry, i % before.count)->parts, 2 * sizeof *pair) == 0) {
            rig->paired.has[pair[0]] = rig->paired.has[pair[1]] = true;
        }
    }
    list_free(&before);
    return ok;
}

static bool expect(Worker *worker, const void *task, size_t number, Error *error) {
    const PartTest *const test = task;
    return engines_expect(&worker->engines, &test->words, number, error) &&
           engines_expect(&worker->engines, &test->plan, number, error);
}

static bool run(Worker *worker, void *task, size_t number, void *answer, Error *error) {
    static bool (*const tests[])(Rig *, Error *) = {test_memory, test_arithmetic, test_ordering};
    const PartTest *const test = task;
    PartResult *const result = answer;
    Rig *const rig = worker->state;
    const bool ok = rig_begin(rig, worker, test, number, result, error) && tests[test->kind](rig, error);
    if (ok) {
        rig_judge(rig);
    } else {
        *result = (PartResult){outcome_of(error)};
    }
    rig_end(rig);
    return ok || !error_spoils_device(error);
}

static void close_rig(Worker *worker) {
    rig_free(worker->state);
}

const JobType PARTS_JOB = {"parts",          sizeof(PartTest), sizeof(PartResult), sizeof(Rig),
                           .expect = expect, .run = run,       .close = close_rig};
