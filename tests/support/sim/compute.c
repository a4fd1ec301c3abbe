/* What the simulated kernels compute, ours and CUB's: the primitive's CPU reference, with its results put in place. */
#include "tests/support/sim/compute.h"

#include "tuning/primitives/reference.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { MOST_ITEMS = 4 << 20 }; /* as the memory has bytes */

void *sim_pointer(uint64_t address) {
    void *pointer = NULL;
    memcpy(&pointer, &address, sizeof pointer);
    return pointer;
}

/* Room for an array, or for the heads as number MOST_ARRAYS. It is kept, and only the pages that are used exist. */
static void *room(uint32_t number) {
    static void *rooms[MOST_ARRAYS + 1];
    if (rooms[number] == NULL) {
        rooms[number] = mmap(NULL, MOST_ITEMS * sizeof(Scalar), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    return rooms[number];
}

bool sim_reads_predicate(const char *where, double *bound) {
    char *end = NULL;
    if (strncmp(where, "x < ", strlen("x < ")) != 0) {
        return false;
    }
    *bound = strtod(where + strlen("x < "), &end);
    return *end == '\0';
}

static void apply_predicates(const Problem *problem, const void *values, uint8_t *marks) {
    double bounds[2] = {0, -(double)INFINITY};
    (void)sim_reads_predicate(problem->where.text, &bounds[0]);
    (void)sim_reads_predicate(problem->where_second.text, &bounds[1]);
    for (uint64_t i = 0; i < problem->n; ++i) {
        const Scalar value = scalar_load(values, i, type_info(problem->type)->bytes);
        const double real = scalar_to_real(TYPE_F64, scalar_convert(problem->type, TYPE_F64, value));
        marks[i] = real < bounds[0] ? MARK_FIRST : real < bounds[1] ? MARK_SECOND : 0;
    }
}

static void mark_segments(const Problem *problem, const void *offsets, uint8_t *marks) {
    const uint64_t row = problem->segments.row_items;
    for (uint64_t i = 0; i < problem->n; ++i) {
        marks[i] = row != 0 && i % row == 0;
    }
    for (uint64_t i = 0; i < problem->segments.count; ++i) {
        marks[MIN(scalar_load(offsets, i, type_info(problem->length_type)->bytes), problem->n)] = 1;
    }
}

static void put_in_place(const Problem *problem, Expected *expected, const uint64_t *arrays) {
    for (uint32_t i = 0; i < expected->stretch_count; ++i) {
        const ExpectedStretch *const stretch = &expected->stretches[i];
        const size_t bytes = problem_item_bytes(problem, stretch->array);
        if (stretch->count > 0) {
            memcpy(sim_pointer(arrays[stretch->array] + stretch->first * bytes), stretch->items,
                   stretch->count * bytes);
        }
    }
    expected->stretch_count = 0;
}

uint64_t sim_compute(const Problem *problem, const uint64_t *arrays, uint64_t longest_run) {
    const ReferenceOps *const ops = PRIMITIVES[problem->primitive]->reference;
    DataBlock block = {0, (uint32_t)problem->n};
    Expected expected = {.heads = room(MOST_ARRAYS)};
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        block.inputs[id] = problem_reads(problem, id) ? sim_pointer(arrays[id]) : room(id);
        expected.outputs[id] = room(id);
    }
    if (problem->has_where) {
        apply_predicates(problem, block.inputs[primitive_values(problem->primitive)],
                         block.inputs[primitive_keys(problem->primitive)]);
    }
    if (primitive_has_segments(problem->primitive)) {
        mark_segments(problem, block.inputs[primitive_offsets(problem->primitive)], block.inputs[MARKS]);
    }
    Reference reference = reference_start(problem);
    reference_run(problem, &reference, &block, &expected);
    put_in_place(problem, &expected, arrays);
    if (ops->finish != NULL) {
        ops->finish(problem, &reference, expected.longest, longest_run, &expected);
        put_in_place(problem, &expected, arrays);
    }
    return reference.listed;
}

void *sim_output_item(const Problem *problem, const uint64_t *arrays, uint64_t index) {
    return sim_pointer(arrays[primitive_output(problem->primitive, 0)] + index * problem_output_bytes(problem, 0));
}
