#include "engine/verify/mismatch.h"

#include <inttypes.h>
#include <math.h>

/* Written so that a NaN fails every test but the one for an expected NaN. */
static inline bool is_part_right(const Stretch *stretch, const Parts *parts, size_t offset, uint32_t part) {
    const Type type = parts->types[part];
    const uint8_t *const expected = (const uint8_t *)stretch->expected + offset;
    const uint8_t *const actual = (const uint8_t *)stretch->actual + offset;
    if (type_is_float(type) && (stretch->any_nan || stretch->any_zero || stretch->upper != NULL)) {
        const uint32_t at = parts->offsets[part];
        const double lower = real_load(type, expected + at);
        const double real = real_load(type, actual + at);
        if (isnan(lower) && (stretch->any_nan || stretch->upper != NULL)) {
            return isnan(real);
        }
        if (stretch->any_zero && lower == 0 && real == 0) {
            return true;
        }
        if (stretch->upper != NULL && real >= lower &&
            real <= real_load(type, (const uint8_t *)stretch->upper + offset + at)) {
            return true;
        }
    }
    return part_get(parts, actual, part) == part_get(parts, expected, part);
}

static bool is_right(const Stretch *stretch, const Parts *parts, size_t offset) {
    bool right = true;
    for (uint32_t part = 0; right && part < parts->count; ++part) {
        right = is_part_right(stretch, parts, offset, part);
    }
    return right;
}

static Mismatch record(const Stretch *stretch, uint32_t index) {
    const uint32_t bytes = type_info(stretch->type)->bytes;
    const uint32_t start = index - MIN(index, MISMATCH_AROUND / 2);
    Mismatch mismatch = {.array = stretch->array,
                         .type = stretch->type,
                         .index = stretch->first + index,
                         .item = stretch->first_item + (stretch->sources != NULL ? stretch->sources[index] : index),
                         .expected = item_load(stretch->expected, index, bytes),
                         .upper = item_load(stretch->upper != NULL ? stretch->upper : stretch->expected, index, bytes),
                         .actual = item_load(stretch->actual, index, bytes),
                         .around_first = stretch->first + start,
                         .around_count = MIN(stretch->count - start, MISMATCH_AROUND)};
    for (uint32_t i = 0; i < mismatch.around_count; ++i) {
        mismatch.around_expected[i] = item_load(stretch->expected, start + i, bytes);
        mismatch.around_actual[i] = item_load(stretch->actual, start + i, bytes);
    }
    return mismatch;
}

Mismatch mismatch_find(const Stretch *stretch) {
    Mismatch mismatch = {0};
    const Parts parts = type_parts(stretch->type);
    const size_t bytes = type_info(stretch->type)->bytes;
    if (memcmp(stretch->expected, stretch->actual, stretch->count * bytes) == 0) {
        return mismatch;
    }
    for (uint32_t i = 0; i < stretch->count; ++i) {
        if (!is_right(stretch, &parts, i * bytes)) {
            mismatch = mismatch.count == 0 ? record(stretch, i) : mismatch;
            ++mismatch.count;
        }
    }
    return mismatch;
}

void mismatch_merge(Mismatch *into, const Mismatch *other) {
    const uint64_t count = into->count + other->count;
    if (other->count > 0 && (into->count == 0 || other->item < into->item)) {
        *into = *other;
    }
    into->count = count;
}

/* A tuple's would not fit. */
static bool has_neighbours(const Mismatch *mismatch) {
    return mismatch->around_count > 1 && !type_is_tuple(mismatch->type);
}

Neighbours mismatch_neighbours(const Mismatch *mismatch) {
    Neighbours around = {mismatch->count, mismatch->index, .first = mismatch->around_first};
    if (mismatch->count > 0) {
        around.bad_actual = item_text(mismatch->type, &mismatch->actual);
        around.bad_expected = item_text(mismatch->type, &mismatch->expected);
    }
    for (uint32_t i = 0; has_neighbours(mismatch) && i < mismatch->around_count; ++i) {
        APPEND(around.actual, "%s%s", i > 0 ? " " : "", item_text(mismatch->type, &mismatch->around_actual[i]).text);
        APPEND(around.expected, "%s%s", i > 0 ? " " : "",
               item_text(mismatch->type, &mismatch->around_expected[i]).text);
    }
    return around;
}

void mismatch_describe(const Mismatch *mismatch, const Geometry *geometry, Error *error) {
    const Type type = mismatch->type;
    error_set(error, ERROR_WRONG, "%s[%" PRIu64 "] is %s, expected %s", mismatch->array, mismatch->index,
              item_text(type, &mismatch->actual).text, item_text(type, &mismatch->expected).text);
    if (memcmp(mismatch->upper.bytes, mismatch->expected.bytes, sizeof(Item)) != 0) {
        APPEND(error->message, " to %s", item_text(type, &mismatch->upper).text);
    }
    if (geometry->tile_items != 0 && geometry->items == 0) {
        APPEND(error->message, " (tile %" PRIu64 ")", mismatch->item / geometry->tile_items);
    } else if (geometry->tile_items != 0) {
        const uint64_t thread = mismatch->item % geometry->tile_items / geometry->items;
        APPEND(error->message, " (tile %" PRIu64 ", warp %" PRIu64 ", lane %" PRIu64 ")",
               mismatch->item / geometry->tile_items, thread / 32, thread % 32);
    }
    APPEND(error->message, "; %" PRIu64 " bad item%s", mismatch->count, mismatch->count == 1 ? "" : "s");
    if (has_neighbours(mismatch)) {
        const Neighbours around = mismatch_neighbours(mismatch);
        APPEND(error->message, "; from [%" PRIu64 "]: %s, expected %s", around.first, around.actual, around.expected);
    }
}
