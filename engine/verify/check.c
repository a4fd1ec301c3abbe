#include "engine/verify/check.h"

#include "tuning/primitives/reference.h"
#include "util/hash.h"

#include <inttypes.h>

enum { MOST_REHEARSED_ITEMS = 1 << 24 };
enum { MOST_SNAPSHOT_BYTES = 512 << 10 };

/* A block that waits to learn what the reference knows before it. */
typedef struct {
    const DataBlock *block; /* NULL if the reference need not pass it */
    Reference summary, before;
} Turn;

typedef struct {
    Fixture *fixture;
    const CheckRequest *request;
    bool rehearsing;         /* only the reference runs */
    uint64_t overwritten;    /* in place: how far the output reaches, by its own count */
    const uint8_t *snapshot; /* of both areas, if they are small */
    pthread_mutex_t lock;    /* for all below */
    pthread_cond_t advanced;
    Reference reference;
    size_t next_block;              /* the one that `reference` stands before */
    Turn *turns[POOL_MOST_THREADS]; /* of that block and later ones, by their numbers modulo the length */
    Mismatch mismatch;
    uint64_t longest, digest;
    uint64_t lengths[MOST_ARRAYS]; /* how far the reference has filled each output */
    _Atomic bool failed;
    Error *error;
} Checking;

/* One thread's work on one block. */
typedef struct {
    Fixture *fixture;
    const Problem *problem;
    uint32_t thread;
    DataBlock block;
    Checking *checking;
    Expected expected;
    Mismatch mismatch;
    uint64_t digest;
    Error error;
} BlockCheck;

/* A check reads a dozen ranges, and for a small one their round trips are most of its time. A single block needs only
 * the first thread's buffers, so the second's are free. */
static bool take_snapshot(Checking *checking) {
    Fixture *const fixture = checking->fixture;
    if (fixture_areas_bytes(fixture) > MOST_SNAPSHOT_BYTES || fixture_block_count(checking->request->problem) > 1) {
        return true;
    }
    if (!fixture_prepare_stage(fixture, 1, checking->error)) {
        return false;
    }
    checking->snapshot = fixture_stage(fixture, 1, 0);
    return fixture->device->ops->download(fixture->device, fixture_stage(fixture, 1, 0), fixture->input_area.address,
                                          fixture_areas_bytes(fixture), checking->error);
}

static bool fetch(const Checking *checking, void *to, uint64_t address, size_t bytes, Error *error) {
    const Fixture *const fixture = checking->fixture;
    const uint64_t offset = address - fixture->input_area.address;
    if (checking->snapshot == NULL || address < fixture->input_area.address ||
        offset + bytes > fixture_areas_bytes(fixture)) {
        return fixture->device->ops->download(fixture->device, to, address, bytes, error);
    }
    memcpy(to, checking->snapshot + offset, bytes);
    return true;
}

/* Leaves what the device holds in the thread's STAGE_ACTUAL. */
static bool compare_array(BlockCheck *check, const ExpectedStretch *expected) {
    const ArrayId id = expected->array;
    const Problem *const problem = check->problem;
    const bool is_result = id == problem_joined_array(problem);
    const size_t bytes = problem_item_bytes(problem, id);
    const uint64_t address = check->fixture->regions[id].address;
    uint8_t *const actual = fixture_stage(check->fixture, check->thread, STAGE_ACTUAL);
    const Stretch stretch = {.array = primitive_array(problem->primitive, id)->name,
                             .type = problem_array_type(problem, id),
                             .first = expected->first,
                             .count = expected->count,
                             .expected = expected->items,
                             .upper = is_result ? check->expected.upper : NULL,
                             .actual = actual,
                             .sources = expected->sources,
                             .first_item = check->block.first,
                             .any_nan = is_result && (problem_converts(problem) || !OPERATORS[problem->op].moves_bits),
                             .any_zero = check->checking->request->any_zero && problem_writes(problem, id) &&
                                         (is_result || problem_has_runs(problem))};
    if (!fetch(check->checking, actual, address + stretch.first * bytes, stretch.count * bytes, &check->error)) {
        return false;
    }
    const Mismatch found = mismatch_find(&stretch);
    mismatch_merge(&check->mismatch, &found);
    if (is_result && problem->deterministic) {
        check->digest = hash_bytes(check->block.first, actual, stretch.count * bytes);
    }
    return true;
}

static bool compare_outputs(BlockCheck *check) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < check->expected.stretch_count; ++i) {
        ok = check->expected.stretches[i].count == 0 || compare_array(check, &check->expected.stretches[i]);
    }
    return ok;
}

/* The first `overwritten` items of an input that holds the output are the output's. */
static bool compare_inputs(BlockCheck *check, uint64_t overwritten) {
    const DataBlock *const block = &check->block;
    bool ok = true;
    for (ArrayId id = 0; ok && id < MOST_ARRAYS; ++id) {
        const uint64_t first = id == check->fixture->overwritten ? MAX(overwritten, block->first) : block->first;
        const uint32_t skipped = (uint32_t)MIN(first - block->first, block->count);
        if (problem_reads_items(check->problem, id) && skipped < block->count) {
            uint8_t *const items =
                (uint8_t *)block->inputs[id] + (size_t)skipped * problem_item_bytes(check->problem, id);
            ok = compare_array(check, &(ExpectedStretch){id, items, first, block->count - skipped, NULL});
        }
    }
    return ok;
}

static void make_room(BlockCheck *check, const CheckRequest *request) {
    static const Geometry least_helpful = {.items = 256, .tile_items = 32};
    const Geometry geometry = request->geometry.items != 0 ? request->geometry : least_helpful;
    const DataSpec *const data_spec = request->data_spec;
    check->expected.upper =
        data_is_exact(check->problem, data_spec) ? NULL : fixture_stage(check->fixture, check->thread, STAGE_UPPER);
    check->expected.rounding = (Rounding){data_spec->values == VALUES_GIVEN, request->multiplies_in_results,
                                          geometry.tile_items, geometry.items};
    if (request->may_add_in_order) {
        check->expected.rounding = (Rounding){true, request->multiplies_in_results, 1, 1};
    }
    check->expected.heads = (void *)fixture_stage(check->fixture, check->thread, STAGE_HEADS);
    check->expected.user = &check->fixture->host_operator.calls;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        check->expected.outputs[id] =
            problem_writes(check->problem, id) ? fixture_stage(check->fixture, check->thread, STAGE_ARRAYS + id) : NULL;
    }
}

/* Blocks start in order, so the one whose turn it is always has a thread. That thread also serves the blocks that
 * already wait behind it, or each would have to wake up before the next could. */
static void await_turn(Checking *checking, size_t index, Turn *turn) {
    (void)pthread_mutex_lock(&checking->lock);
    checking->turns[index % POOL_MOST_THREADS] = turn;
    for (Turn *next; (next = checking->turns[checking->next_block % POOL_MOST_THREADS]) != NULL;) {
        next->before = checking->reference;
        if (next->block != NULL) {
            reference_advance(checking->request->problem, &checking->reference, next->block, &next->summary);
        }
        checking->turns[checking->next_block++ % POOL_MOST_THREADS] = NULL;
    }
    if (checking->next_block > index + 1) {
        (void)pthread_cond_broadcast(&checking->advanced);
    }
    while (checking->next_block <= index) {
        (void)pthread_cond_wait(&checking->advanced, &checking->lock);
    }
    (void)pthread_mutex_unlock(&checking->lock);
}

/* Gives the block its expected outputs. One that could not be made still takes its turn. No block waits for the last,
 * so that needs no summary. */
static void run_reference(BlockCheck *check, size_t index, bool is_made) {
    Checking *const checking = check->checking;
    const bool is_last = index + 1 == fixture_block_count(check->problem);
    Turn turn = {0};
    if (is_made && !is_last) {
        turn = (Turn){&check->block, reference_summarise(check->problem, &check->block)};
    }
    await_turn(checking, index, &turn);
    if (is_made) {
        make_room(check, checking->request);
        reference_run(check->problem, &turn.before, &check->block, &check->expected);
    }
    if (is_last) {
        checking->reference = turn.before;
    }
}

static void add_findings(Checking *checking, const BlockCheck *check) {
    mismatch_merge(&checking->mismatch, &check->mismatch);
    checking->longest = MAX(checking->longest, check->expected.longest);
    checking->digest += check->digest;
    for (uint32_t i = 0; i < check->expected.stretch_count; ++i) {
        const ExpectedStretch *const stretch = &check->expected.stretches[i];
        checking->lengths[stretch->array] = MAX(checking->lengths[stretch->array], stretch->first + stretch->count);
    }
}

static void check_block(void *context, size_t index, uint32_t thread) {
    Checking *const checking = context;
    const Problem *const problem = checking->request->problem;
    BlockCheck check = {.fixture = checking->fixture, .problem = problem, .thread = thread, .checking = checking};
    bool ok = !checking->failed && fixture_make_block(check.fixture, problem, checking->request->data_spec, index,
                                                      thread, &check.block, &check.error);
    CrashWatch watch;
    host_operator_watch(&check.fixture->host_operator, &watch);
    run_reference(&check, index, ok);
    crash_watch_end(&watch);
    ok = ok && (checking->rehearsing || (compare_outputs(&check) && compare_inputs(&check, checking->overwritten)));

    (void)pthread_mutex_lock(&checking->lock);
    add_findings(checking, &check);
    if (!ok && !checking->failed) {
        checking->failed = true;
        *checking->error = check.error;
    }
    (void)pthread_mutex_unlock(&checking->lock);
}

static bool check_offsets(Checking *checking, Error *error) {
    const Problem *const problem = checking->request->problem;
    const Text *const offsets = &checking->fixture->offsets;
    const ArrayId id = primitive_offsets(problem->primitive);
    const uint64_t bytes = type_info(problem->length_type)->bytes;
    BlockCheck check = {.fixture = checking->fixture, .problem = problem, .checking = checking};
    bool ok = true;
    for (uint64_t first = 0; ok && first * bytes < offsets->length; first += STAGE_BYTES / bytes) {
        const uint32_t count = (uint32_t)MIN(offsets->length / bytes - first, STAGE_BYTES / bytes);
        ok = compare_array(&check, &(ExpectedStretch){id, offsets->bytes + first * bytes, first, count, NULL});
    }
    add_findings(checking, &check);
    *error = check.error;
    return ok;
}

/* A mismatch in what only the end of the input settles is reported at the last item. */
static bool check_ending(Checking *checking, Error *error) {
    const Problem *const problem = checking->request->problem;
    const ReferenceOps *const reference = PRIMITIVES[problem->primitive]->reference;
    BlockCheck check = {.fixture = checking->fixture,
                        .problem = problem,
                        .block = {problem->n - (problem->n > 0)},
                        .checking = checking};
    if (reference->finish == NULL) {
        return true;
    }
    make_room(&check, checking->request);
    CrashWatch watch;
    host_operator_watch(&check.fixture->host_operator, &watch);
    reference->finish(problem, &checking->reference, checking->longest, checking->request->longest_run,
                      &check.expected);
    crash_watch_end(&watch);
    const bool ok = compare_outputs(&check);
    add_findings(checking, &check);
    *error = check.error;
    return ok;
}

typedef struct {
    const char *name;
    Region used;
    uint64_t bytes_after;
    uint8_t fill;
} Guarded;

static bool check_guard(const Checking *checking, const Guarded *guarded, bool after, Error *error) {
    uint8_t *const bytes = fixture_stage(checking->fixture, 0, STAGE_ACTUAL);
    const size_t count = after ? guarded->bytes_after : FIXTURE_GUARD_BYTES;
    const uint64_t address = after ? guarded->used.address + guarded->used.bytes : guarded->used.address - count;
    if (!fetch(checking, bytes, address, count, error)) {
        return false;
    }
    if (bytes[0] == guarded->fill && memcmp(bytes, bytes + 1, count - 1) == 0) {
        return true;
    }
    size_t touched = 0;
    size_t nearest = count;
    for (size_t i = 0; i < count; ++i) {
        if (bytes[i] != guarded->fill) {
            ++touched;
            nearest = MIN(nearest, after ? i : count - 1 - i);
        }
    }
    return FAIL(error, ERROR_WRONG, "%zu byte%s written %s the %s, the nearest %zu byte%s out", touched,
                touched == 1 ? " was" : "s were", after ? "past the end of" : "before", guarded->name, nearest + 1,
                nearest == 0 ? "" : "s");
}

static bool check_both_guards(const Checking *checking, const Guarded *guarded, Error *error) {
    return check_guard(checking, guarded, false, error) && check_guard(checking, guarded, true, error);
}

static uint64_t used_bytes(const Checking *checking, ArrayId id) {
    return MIN(problem_array_bytes(checking->request->problem, id, checking->lengths[id]),
               checking->fixture->regions[id].bytes);
}

static bool check_array_guards(const Checking *checking, Error *error) {
    const Fixture *const fixture = checking->fixture;
    const Problem *const problem = checking->request->problem;
    bool ok = true;
    for (ArrayId id = 0; ok && id < MOST_ARRAYS; ++id) {
        const Region *const region = &fixture->regions[id];
        const uint64_t used = used_bytes(checking, id);
        const Guarded guarded = {primitive_array(problem->primitive, id)->name,
                                 {region->address, used},
                                 FIXTURE_GUARD_BYTES + MIN(region->bytes - used, UNUSED_BYTES_CHECKED),
                                 problem_writes(problem, id) ? fixture->poison : FIXTURE_INPUT_GUARD};
        ok = region->bytes == 0 || check_both_guards(checking, &guarded, error);
    }
    return ok;
}

bool check_workspace(Fixture *fixture, Error *error) {
    const Guarded guarded = {fixture->is_scratch ? "scratch" : "workspace",
                             {fixture->workspace.address, fixture->workspace.bytes},
                             FIXTURE_GUARD_BYTES,
                             FIXTURE_WORKSPACE_GUARD};
    return check_both_guards(&(Checking){.fixture = fixture}, &guarded, error);
}

static Checking checking_of(Fixture *fixture, const CheckRequest *request, Error *error) {
    return (Checking){.fixture = fixture,
                      .request = request,
                      .overwritten = request->problem->n,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .advanced = PTHREAD_COND_INITIALIZER,
                      .reference = reference_start(request->problem),
                      .error = error};
}

static bool check_blocks(Checking *checking) {
    Fixture *const fixture = checking->fixture;
    if (!fixture_prepare_stage(fixture, 0, checking->error)) {
        return false;
    }
    pool_run_kept(&fixture->threads, fixture_block_count(checking->request->problem), check_block, checking);
    return !checking->failed;
}

bool check_rehearse(Fixture *fixture, const Problem *problem, const DataSpec *data_spec, Error *error) {
    const CheckRequest request = {problem, data_spec};
    Checking checking = checking_of(fixture, &request, error);
    checking.rehearsing = true;
    return !problem->has_op_file || problem->n > MOST_REHEARSED_ITEMS || check_blocks(&checking);
}

bool check_fixture(Fixture *fixture, const CheckRequest *request, CheckSummary *summary, Error *error) {
    const Problem *const problem = request->problem;
    Checking checking = checking_of(fixture, request, error);
    const Region *const counter = &fixture->regions[primitive_counter(problem->primitive)];
    if (!take_snapshot(&checking) ||
        (fixture->overwritten != NO_ARRAY && counter->bytes != 0 &&
         !fetch(&checking, &checking.overwritten, counter->address, counter->bytes, error)) ||
        !check_blocks(&checking) || !check_offsets(&checking, error) || !check_ending(&checking, error)) {
        return false;
    }
    *summary = (CheckSummary){checking.reference.listed, mismatch_neighbours(&checking.mismatch), checking.digest};
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        summary->used_bytes[id] = used_bytes(&checking, id);
    }
    if (checking.mismatch.count > 0) {
        mismatch_describe(&checking.mismatch, &request->geometry, error);
        if (problem->has_op_file) {
            APPEND(error->message, "; the kernel is wrong, or the operator is not associative on this data");
        }
        const Mismatch *const first = &checking.mismatch;
        return host_operator_advise(
            &fixture->host_operator,
            item_is_finite(first->type, &first->expected) && item_is_finite(first->type, &first->actual), error);
    }
    return check_array_guards(&checking, error) && check_workspace(fixture, error);
}
