#include "engine/verify/segments.h"

#include "engine/verify/runs.h"
#include "tuning/problem/segment_shape.h"
#include "tuning/problem/size.h"

/* Lengths about a word of a mask, a thread's items and a tile, and beyond any input. A density counts through them. */
static uint64_t odd_row(const DataSpec *data_spec) {
    const uint64_t tile = data_spec->tile_items;
    const uint64_t rows[ODD_ROWS] = {1,
                                     2,
                                     3,
                                     7,
                                     31,
                                     32,
                                     33,
                                     100,
                                     tile / 2,
                                     tile - 1,
                                     tile,
                                     tile + 1,
                                     2 * tile,
                                     4099,
                                     5 * tile / 2,
                                     (1 << 30) + 1,
                                     ((uint64_t)1 << 32) + 3};
    return rows[data_spec->density % ODD_ROWS];
}

uint64_t density_of_singles(Primitive primitive) {
    return primitive_has_segments(primitive) ? SHAPE_BETWEEN(1, 1) : 1;
}

uint64_t segments_row(const DataSpec *data_spec) {
    if (data_spec->keys == KEYS_ODD_ROWS) {
        return odd_row(data_spec);
    }
    return data_spec->keys == KEYS_UNIFORM && shape_is_rows(data_spec->density) ? data_spec->density : 0;
}

static uint64_t drawn_length(uint64_t shape, uint64_t random) {
    if (shape == SHAPE_SKEWED) {
        return UINT64_MAX / MAX(random, 256) + 1;
    }
    return shape_least(shape) + (uint64_t)((Scalar)random * (shape_most(shape) - shape_least(shape) + 1) >> 64);
}

static uint64_t length_at(uint64_t n, const DataSpec *data_spec, Scale *scale, uint64_t start, uint64_t random) {
    const uint64_t tile = data_spec->tile_items;
    switch (data_spec->keys) {
    case KEYS_UNIFORM:
        return drawn_length(data_spec->density, random);
    case KEYS_EQUAL:
        return n;
    case KEYS_LAST_DIFFERS:
        return MAX(n - 1, 1);
    case KEYS_EARLY_HEADS:
        return start < 2 * tile ? tile - tile / 3 : n;
    case KEYS_EMPTY_ON_EDGES:
        return MIN(1 + random % (tile / 2), tile - start % tile);
    case KEYS_MIXED:
        return random % 16 == 0 ? 0 : run_length(data_spec, scale, start, random);
    default:
        return run_length(data_spec, scale, start, random);
    }
}

/* How many empty segments lie before that item, or at the end. */
static uint64_t empties_at(uint64_t n, const DataSpec *data_spec, uint64_t item) {
    const bool has_them = (data_spec->keys == KEYS_EMPTY_AT_START && item == 0) ||
                          (data_spec->keys == KEYS_EMPTY_AT_END && item == n) ||
                          (data_spec->keys == KEYS_EMPTY_ON_EDGES && item % data_spec->tile_items == 0);
    return has_them ? data_spec->density : 0;
}

/* Returns how many segments there are. `offsets` may be NULL. The data spec is a copy, which no store can alias. */
SPECIALISED uint64_t walk(const Problem *problem, DataSpec data_spec, void *offsets, uint32_t bytes) {
    const uint64_t n = problem->n;
    const uint64_t room = offsets != NULL ? problem->segments.count : 0;
    Random random = {data_spec.seed = problem->segments.seed, 0};
    Scale scale = {0, 0};
    uint64_t count = 0;
    for (uint64_t start = 0; n > 0 && start <= n;) {
        const uint64_t end = count + empties_at(n, &data_spec, start) + (start < n);
        const uint64_t length = length_at(n, &data_spec, &scale, start, random_next(&random));
        for (; count < MIN(end, room); ++count) {
            scalar_store(offsets, count, bytes, start);
        }
        count = end;
        start += start < n ? MIN(length, n - start) : 1;
    }
    return count;
}

bool segments_lay(Problem *problem, const DataSpec *data_spec, bool needs_offsets, Error *error) {
    const uint64_t row = segments_row(data_spec);
    if (!primitive_has_segments(problem->primitive)) {
        return true;
    }
    if (data_spec->keys != KEYS_GIVEN) {
        const uint64_t seed = data_spec->segments_seed != 0 ? data_spec->segments_seed : data_spec->seed;
        problem->segments = (Segments){.row_items = row, .seed = seed};
    }
    if (problem->segments.row_items != 0 && !needs_offsets) {
        return true;
    }
    if (problem->n > (uint64_t)scalar_highest(problem->length_type)) {
        return FAIL(error, ERROR_TOO_LARGE, "the offsets of %s items do not fit i32; give --length-type i64",
                    size_text(problem->n).text);
    }
    if (problem->segments.row_items != 0) {
        const uint64_t spacing = problem->segments.row_items;
        problem->segments = (Segments){(problem->n + spacing - 1) / spacing, .spacing = spacing};
    } else if (data_spec->keys != KEYS_GIVEN) {
        problem->segments.count = walk(problem, *data_spec, NULL, 0);
    }
    return true;
}

void segments_write(const Problem *problem, const DataSpec *data_spec, void *offsets) {
    const uint32_t bytes = type_info(problem->length_type)->bytes;
    const Segments *const segments = &problem->segments;
    if (segments->spacing != 0) {
        for (uint64_t i = 0, start = 0; i < segments->count; ++i, start += segments->spacing) {
            scalar_store(offsets, i, bytes, start);
        }
    } else if (data_spec->keys == KEYS_GIVEN) {
        memcpy(offsets, data_spec->given[primitive_offsets(problem->primitive)], segments->count * bytes);
    } else {
        (void)(bytes == 4 ? walk(problem, *data_spec, offsets, 4) : walk(problem, *data_spec, offsets, 8));
    }
    scalar_store(offsets, segments->count, bytes, problem->n);
}

uint64_t segments_before(const Problem *problem, const void *offsets, uint64_t item) {
    const uint32_t bytes = type_info(problem->length_type)->bytes;
    uint64_t low = 0;
    for (uint64_t high = problem->segments.count; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (scalar_load(offsets, middle, bytes) < item) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool segments_start_at(const Problem *problem, const void *offsets, uint64_t item) {
    const uint64_t row = problem->segments.row_items + problem->segments.spacing;
    if (row != 0) {
        return item % row == 0;
    }
    const uint64_t next = segments_before(problem, offsets, item);
    return next < problem->segments.count && scalar_load(offsets, next, type_info(problem->length_type)->bytes) == item;
}

void segments_mark(const Problem *problem, const void *offsets, const ArrayBlock *block) {
    const uint32_t bytes = type_info(problem->length_type)->bytes;
    const uint64_t row = problem->segments.row_items;
    const uint64_t first = block->first;
    uint8_t *const marks = block->items;
    memset(marks, 0, block->count);
    if (row != 0) {
        for (uint64_t i = (row - first % row) % row; i < block->count; i += row) {
            marks[i] = 1;
        }
        return;
    }
    const uint64_t end = segments_before(problem, offsets, first + block->count);
    for (uint64_t i = segments_before(problem, offsets, first); i < end; ++i) {
        marks[(uint64_t)scalar_load(offsets, i, bytes) - first] = 1;
    }
}
