#include "engine/jobs/compare/audit.h"

enum { TALLY_BYTES = 256 };

static Gpu *gpu_for(const Audit *audit) {
    return gpu_of(audit->fixture->device);
}

static uint64_t tally_of(const Audit *audit) {
    return audit->memory.address + sizeof audit->items;
}

static uint64_t kept_output(const Audit *audit, uint32_t input) {
    return tally_of(audit) + TALLY_BYTES + input * audit->fixture->output_area.bytes;
}

/* Where floats round, or a tuple has padding, two right outputs may differ. Then only the last call on each input is
 * checked. */
static bool has_one_right_output(const Audit *audit) {
    const Problem *const problem = &audit->plan->problem;
    DataSpec patched = audit->data_spec;
    patched.patch = &(DataPatch){0};
    return !type_is_tuple(problem->type) && data_is_exact(problem, &patched);
}

static bool put_input(const Audit *audit, uint32_t input, Error *error) {
    const Problem *const problem = &audit->plan->problem;
    bool ok = true;
    for (ArrayId id = 0; ok && audit->count > 0 && id < MOST_ARRAYS; ++id) {
        const uint64_t bytes = problem_item_bytes(problem, id);
        const uint64_t offset = (uint64_t)((const char *)audit->items[input][id] - (const char *)audit->items);
        ok = !problem_reads_items(problem, id) ||
             gpu_copy(gpu_for(audit), audit->fixture->regions[id].address + audit->first * bytes,
                      audit->memory.address + offset, audit->count * bytes, error);
    }
    return ok;
}

static bool before(void *context, Error *error) {
    Audit *const audit = context;
    Device *const device = audit->fixture->device;
    const Workspace *const scratch = &audit->call->scratch;
    audit->input = random_below(&audit->random, AUDIT_INPUTS);
    return put_input(audit, audit->input, error) &&
           fixture_poison_outputs(audit->fixture, audit->fixture->poison, error) &&
           device->ops->fill(device, scratch->address, scratch_poison(random_next(&audit->random)), scratch->bytes,
                             error);
}

static bool queue_match(const Audit *audit, uint64_t actual, uint64_t kept, Error *error) {
    const uint64_t tally = tally_of(audit);
    const GpuMatch match = {.spent = actual,
                            .kept = kept,
                            .bytes = audit->fixture->output_area.bytes,
                            .differences = tally,
                            .stamp = tally + sizeof tally};
    return gpu_match(gpu_for(audit), match, error);
}

static bool after(void *context, Error *error) {
    Audit *const audit = context;
    const Region outputs = audit->fixture->output_area;
    const uint64_t kept = kept_output(audit, audit->input);
    if (!audit->is_kept[audit->input] || !has_one_right_output(audit)) {
        audit->is_kept[audit->input] = true;
        return gpu_copy(gpu_for(audit), kept, outputs.address, outputs.bytes, error);
    }
    return queue_match(audit, outputs.address, kept, error);
}

/* The data may be the same throughout. */
static void make_first_items_differ(Audit *audit) {
    const Problem *const problem = &audit->plan->problem;
    for (ArrayId id = 0; id < MOST_ARRAYS && !problem->has_op_file && !problem->has_where; ++id) {
        if (problem_reads_items(problem, id) && !type_is_compound(problem_array_type(problem, id))) {
            const Type type = problem_array_type(problem, id);
            const uint32_t bytes = type_info(type)->bytes;
            const Scalar own = scalar_load(audit->items[0][id], 0, bytes);
            if (scalar_load(audit->items[1][id], 0, bytes) == own) {
                scalar_store(audit->items[1][id], 0, bytes, scalar_from_integer(type, own == 0));
            }
        }
    }
}

/* The second input has the last items a second time, at a place in its first quarter. Under an operator that forgets,
 * such as max, only a change at the start is sure to show. It may be another audit's turn, so the items are made anew
 * and not read from the device. */
static bool choose_items(Audit *audit, Error *error) {
    const Problem *const problem = &audit->plan->problem;
    bool ok = true;
    audit->count = (uint32_t)MIN(problem->n / 2, AUDIT_ITEMS);
    audit->first = hash_at(audit->data_spec.seed, problem->n) % (problem->n / 4 / AUDIT_ITEMS + 1) * AUDIT_ITEMS;
    audit->first = problem_joins(problem) && problem->op != OP_SUM ? 0 : audit->first;
    const uint64_t last = (problem->n - audit->count) / MAX(audit->count, 1) * audit->count;
    for (uint32_t input = 0; ok && input < AUDIT_INPUTS; ++input) {
        const uint64_t from = input == 0 ? audit->first : last;
        DataBlock block;
        ok = fixture_make_block(audit->fixture, problem, &audit->data_spec, from / fixture_block_items(problem), 0,
                                &block, error);
        for (ArrayId id = 0; ok && id < MOST_ARRAYS; ++id) {
            const size_t bytes = problem_item_bytes(problem, id);
            if (problem_reads_items(problem, id)) {
                memcpy(audit->items[input][id], (const char *)block.inputs[id] + (from - block.first) * bytes,
                       audit->count * bytes);
            }
        }
    }
    make_first_items_differ(audit);

    return ok;
}

bool audit_begin(Audit *audit, TimedCall *call, Error *error) {
    Device *const device = audit->fixture->device;
    const uint64_t bytes = sizeof audit->items + TALLY_BYTES + AUDIT_INPUTS * audit->fixture->output_area.bytes;
    audit->random.seed = audit->data_spec.seed;
    call->is_untrusted = true;
    call->before = before;
    call->after = after;
    call->audit = audit;
    if (!choose_items(audit, error) || !device->ops->allocate(device, bytes, &audit->memory.address, error)) {
        return FAIL_IN(error, "to check each timed call");
    }
    audit->memory.bytes = bytes;
    return device->ops->upload(device, audit->memory.address, audit->items, sizeof audit->items, error) &&
           device->ops->fill(device, tally_of(audit), 0, TALLY_BYTES, error);
}

static bool check_kept(Audit *audit, uint32_t input, Error *error) {
    Fixture *const fixture = audit->fixture;
    DataPatch patch = {audit->first, audit->count};
    DataSpec data_spec = audit->data_spec;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        patch.items[id] = audit->items[input][id];
    }
    data_spec.patch = input > 0 ? &patch : NULL;
    const CheckRequest request = check_request_for(audit->plan, &data_spec);
    return put_input(audit, input, error) &&
           gpu_copy(gpu_for(audit), fixture->output_area.address, kept_output(audit, input), fixture->output_area.bytes,
                    error) &&
           check_fixture(fixture, &request, &(CheckSummary){0}, error);
}

/* It counts on in the tally, and spoils the second output. */
static bool compare_kept(Audit *audit, Error *error) {
    Device *const device = audit->fixture->device;
    uint64_t differences = 0;
    const bool ok = !audit->is_kept[0] || !audit->is_kept[1] ||
                    (queue_match(audit, kept_output(audit, 1), kept_output(audit, 0), error) &&
                     device->ops->download(device, &differences, tally_of(audit), sizeof differences, error));
    audit->is_blind = differences == 0;
    return ok;
}

bool audit_judge(Audit *audit, Error *error) {
    Device *const device = audit->fixture->device;
    uint64_t differences = 0;
    bool ok = device->ops->download(device, &differences, tally_of(audit), sizeof differences, error) &&
              (differences == 0 || FAIL(error, ERROR_WRONG, "two calls on the same input gave different results"));
    for (uint32_t input = 0; ok && input < AUDIT_INPUTS; ++input) {
        ok = !audit->is_kept[input] || check_kept(audit, input, error);
    }
    ok = ok && compare_kept(audit, error);
    if (!ok && error->kind == ERROR_WRONG) {
        error_prefix(error,
                     "it was wrong while it was timed, as when work is on another stream, is kept from an earlier "
                     "call, or races");
    }
    return put_input(audit, 0, ok ? error : &(Error){0}) && ok;
}

void audit_free(Audit *audit) {
    if (audit->memory.bytes != 0) {
        audit->fixture->device->ops->release(audit->fixture->device, audit->memory.address, audit->memory.bytes);
    }
}
