#include "engine/verify/check.h"

#include "engine/verify/mismatch.h"
#include "engine/verify/reference.h"
#include "util/hash.h"

#include <inttypes.h>

enum { UNUSED_BYTES_CHECKED = 1 << 20 }; /* of the room after rle's last run */

typedef struct {
    Rig *rig;
    const CheckRequest *request;
    pthread_mutex_t lock; /* for all below */
    pthread_cond_t advanced;
    Reference reference;
    size_t next_block; /* the one that `reference` stands before */
    Mismatch mismatch;
    uint64_t longest, digest;
    bool failed;
    Error *error;
} Checking;

/* One thread's work on one block. */
typedef struct {
    Rig *rig;
    const Problem *problem;
    uint32_t thread;
    DataBlock block;
    Reference before, after;
    Expected expected;
    Mismatch mismatch;
    uint64_t digest;
    Error error;
} BlockCheck;

static bool compare_stretch(BlockCheck *check, RegionId region, Stretch stretch, Mismatch *found) {
    Device *const device = check->rig->device;
    const size_t bytes = TYPES[stretch.type].bytes;
    uint8_t *const actual = rig_stage(check->rig, check->thread, STAGE_ACTUAL);
    stretch.actual = actual;
    if (!device->ops->download(device, actual, check->rig->regions[region].address + stretch.first * bytes,
                               stretch.count * bytes, &check->error)) {
        return false;
    }
    *found = mismatch_find(&stretch);
    return true;
}

static bool compare_items(BlockCheck *check, RegionId region, Stretch stretch) {
    Mismatch found;
    stretch.first = check->block.first;
    stretch.count = check->block.count;
    if (!compare_stretch(check, region, stretch, &found)) {
        return false;
    }
    mismatch_merge(&check->mismatch, &found);
    return true;
}

/* The position of a head of this block, from the lengths of the runs that lead up to it. */
static uint64_t head_position(const BlockCheck *check, uint64_t head) {
    const uint32_t bytes = problem_length_bytes(check->problem);
    const uint64_t ended = head - (check->before.heads - (check->before.heads > 0));
    uint64_t position = check->before.last_head;
    for (uint64_t i = 0; i < ended; ++i) {
        position += (uint64_t)scalar_load(check->expected.lengths, i, bytes);
    }
    return position;
}

static bool compare_runs(BlockCheck *check) {
    const uint64_t first = check->before.heads;
    const uint32_t heads = (uint32_t)(check->after.heads - first);
    const Stretch keys = {"run keys", check->problem->type, first, heads, check->expected.items, NULL, NULL, false};
    const Stretch lengths = {"lengths",
                             check->problem->length_type,
                             first - (first > 0),
                             heads - (first == 0),
                             check->expected.lengths,
                             NULL,
                             NULL,
                             false};
    Mismatch found[2];
    if (!compare_stretch(check, REGION_OUTPUT, keys, &found[0]) ||
        !compare_stretch(check, REGION_LENGTHS, lengths, &found[1])) {
        return false;
    }
    for (uint32_t i = 0; i < 2; ++i) { /* a length is written by the next run's head */
        found[i].item = found[i].count > 0 ? head_position(check, found[i].index + i) : 0;
        mismatch_merge(&check->mismatch, &found[i]);
    }
    return true;
}

static bool compare_values(BlockCheck *check) {
    const Problem *const problem = check->problem;
    const Stretch values = {.array = "output",
                            .type = problem->type,
                            .expected = check->expected.items,
                            .upper = check->expected.upper,
                            .any_nan = type_is_float(problem->type) && problem->op != OP_LAST};
    if (!compare_items(check, check->rig->in_place ? REGION_VALUES : REGION_OUTPUT, values)) {
        return false;
    }
    if (problem->deterministic) {
        check->digest = hash_bytes(check->block.first, rig_stage(check->rig, check->thread, STAGE_ACTUAL),
                                   (size_t)check->block.count * problem_value_bytes(problem));
    }
    return true;
}

static bool compare_inputs(BlockCheck *check) {
    const Problem *const problem = check->problem;
    const Stretch keys = {.array = "input keys", .type = problem_key_type(problem), .expected = check->block.keys};
    const Stretch values = {.array = "input values", .type = problem->type, .expected = check->block.values};
    return (!problem_has_keys(problem) || compare_items(check, REGION_KEYS, keys)) &&
           (!problem_has_values(problem) || check->rig->in_place || compare_items(check, REGION_VALUES, values));
}

static bool compare_block(BlockCheck *check, const CheckRequest *request) {
    uint8_t *const second = rig_stage(check->rig, check->thread, STAGE_SECOND);
    check->expected = (Expected){rig_stage(check->rig, check->thread, STAGE_EXPECTED),
                                 data_is_exact(check->problem, request->recipe) ? NULL : second, second, 0};
    check->after = check->before;
    reference_run(check->problem, &check->after, &check->block, &check->expected);
    return (problem_has_values(check->problem) ? compare_values(check) : compare_runs(check)) && compare_inputs(check);
}

/* Blocks start in order, so the one whose turn it is always has a thread. */
static void check_block(void *context, size_t index, uint32_t thread) {
    Checking *const checking = context;
    const Problem *const problem = checking->request->problem;
    BlockCheck check = {.rig = checking->rig, .problem = problem, .thread = thread};
    bool ok = rig_make_block(check.rig, problem, checking->request->recipe, index, thread, &check.block, &check.error);
    const Reference summary = ok ? reference_summarise(problem, &check.block) : reference_start(problem);

    (void)pthread_mutex_lock(&checking->lock);
    while (checking->next_block != index) {
        (void)pthread_cond_wait(&checking->advanced, &checking->lock);
    }
    check.before = checking->reference;
    if (ok) {
        reference_advance(problem, &checking->reference, &check.block, &summary);
    }
    ++checking->next_block;
    (void)pthread_cond_broadcast(&checking->advanced);
    (void)pthread_mutex_unlock(&checking->lock);

    ok = ok && compare_block(&check, checking->request);

    (void)pthread_mutex_lock(&checking->lock);
    mismatch_merge(&checking->mismatch, &check.mismatch);
    checking->longest = MAX(checking->longest, check.expected.longest);
    checking->digest += check.digest;
    if (!ok && !checking->failed) {
        checking->failed = true;
        *checking->error = check.error;
    }
    (void)pthread_mutex_unlock(&checking->lock);
}

/* The last run's length, which no head writes, and the run count. */
static bool check_run_ending(Checking *checking, Error *error) {
    const Problem *const problem = checking->request->problem;
    const uint64_t runs = checking->reference.heads;
    const Scalar length = problem->n - checking->reference.last_head;
    const int64_t count = MAX(checking->longest, length) > checking->request->longest_run ? -1 : (int64_t)runs;
    BlockCheck check = {.rig = checking->rig, .problem = problem};
    const Stretch last = {"lengths", problem->length_type, runs - (runs > 0), runs > 0, &length, NULL, NULL, false};
    const Stretch total = {"run count", TYPE_I64, 0, 1, &count, NULL, NULL, false};
    Mismatch found[2];
    if (!compare_stretch(&check, REGION_LENGTHS, last, &found[0]) ||
        !compare_stretch(&check, REGION_RUN_COUNT, total, &found[1])) {
        *error = check.error;
        return false;
    }
    for (uint32_t i = 0; i < 2; ++i) {
        found[i].item = problem->n - (problem->n > 0);
        mismatch_merge(&checking->mismatch, &found[i]);
    }
    return true;
}

typedef struct {
    const char *name;
    Region used;
    uint64_t bytes_after;
    uint8_t fill;
} Guarded;

static bool check_guard(Rig *rig, const Guarded *guarded, bool after, Error *error) {
    uint8_t *const bytes = rig_stage(rig, 0, STAGE_ACTUAL);
    const size_t count = after ? guarded->bytes_after : RIG_GUARD_BYTES;
    const uint64_t address = after ? guarded->used.address + guarded->used.bytes : guarded->used.address - count;
    if (!rig->device->ops->download(rig->device, bytes, address, count, error)) {
        return false;
    }
    size_t touched = 0;
    size_t nearest = count;
    for (size_t i = 0; i < count; ++i) {
        if (bytes[i] != guarded->fill) {
            ++touched;
            nearest = MIN(nearest, after ? i : count - 1 - i);
        }
    }
    return touched == 0 || FAIL(error, ERROR_WRONG, "%zu byte%s written %s the %s, the nearest %zu byte%s out", touched,
                                touched == 1 ? " was" : "s were", after ? "past the end of" : "before", guarded->name,
                                nearest + 1, nearest == 0 ? "" : "s");
}

static bool check_guards(Rig *rig, const Problem *problem, uint64_t runs, Error *error) {
    static const char *const names[REGION_COUNT] = {"input keys", "input values", "output", "lengths", "run count"};
    Guarded all[REGION_COUNT + 1] = {
        [REGION_COUNT] = {
            "workspace", {rig->workspace.address, rig->workspace.bytes}, RIG_GUARD_BYTES, RIG_WORKSPACE_GUARD}};
    for (RegionId id = 0; id < REGION_COUNT; ++id) {
        all[id] =
            (Guarded){names[id], rig->regions[id], RIG_GUARD_BYTES, id < REGION_OUTPUT ? RIG_INPUT_GUARD : rig->poison};
        if (!problem_has_values(problem) && (id == REGION_OUTPUT || id == REGION_LENGTHS)) {
            all[id].used.bytes = runs * TYPES[id == REGION_OUTPUT ? problem->type : problem->length_type].bytes;
            all[id].bytes_after += MIN(rig->regions[id].bytes - all[id].used.bytes, UNUSED_BYTES_CHECKED);
        }
    }
    for (size_t i = 0; i < COUNT_OF(all); ++i) {
        if (all[i].used.bytes > 0 &&
            !(check_guard(rig, &all[i], false, error) && check_guard(rig, &all[i], true, error))) {
            return false;
        }
    }
    return true;
}

bool check_rig(Rig *rig, const CheckRequest *request, CheckSummary *summary, Error *error) {
    const Problem *const problem = request->problem;
    Checking checking = {.rig = rig,
                         .request = request,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .advanced = PTHREAD_COND_INITIALIZER,
                         .reference = reference_start(problem),
                         .error = error};
    if (!rig_prepare_stage(rig, 0, error) || !pool_run(rig_block_count(problem), check_block, &checking, error) ||
        checking.failed || (!problem_has_values(problem) && !check_run_ending(&checking, error))) {
        return false;
    }
    *summary = (CheckSummary){checking.reference.heads, checking.digest};
    if (checking.mismatch.count > 0) {
        mismatch_describe(&checking.mismatch, request->geometry, error);
        return false;
    }
    return check_guards(rig, problem, summary->runs, error);
}
