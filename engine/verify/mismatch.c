#include "engine/verify/mismatch.h"

#include <inttypes.h>
#include <math.h>

/* Written so that a NaN fails every test but the one for an expected NaN. */
static bool is_right(const Stretch *stretch, uint32_t index) {
    const uint32_t bytes = TYPES[stretch->type].bytes;
    const Scalar expected = scalar_load(stretch->expected, index, bytes);
    const Scalar actual = scalar_load(stretch->actual, index, bytes);
    if (actual == expected || (!stretch->any_nan && stretch->upper == NULL)) {
        return actual == expected;
    }
    const double lower = scalar_to_real(stretch->type, expected);
    const double real = scalar_to_real(stretch->type, actual);
    if (isnan(lower)) {
        return isnan(real);
    }
    return stretch->upper != NULL && real >= lower &&
           real <= scalar_to_real(stretch->type, scalar_load(stretch->upper, index, bytes));
}

static Mismatch record(const Stretch *stretch, uint32_t index) {
    const uint32_t bytes = TYPES[stretch->type].bytes;
    const uint32_t start = index - MIN(index, MISMATCH_AROUND / 2);
    Mismatch mismatch = {.array = stretch->array,
                         .type = stretch->type,
                         .index = stretch->first + index,
                         .item = stretch->first_item + (stretch->sources != NULL ? stretch->sources[index] : index),
                         .expected = scalar_load(stretch->expected, index, bytes),
                         .upper =
                             scalar_load(stretch->upper != NULL ? stretch->upper : stretch->expected, index, bytes),
                         .actual = scalar_load(stretch->actual, index, bytes),
                         .around_first = stretch->first + start,
                         .around_count = MIN(stretch->count - start, MISMATCH_AROUND)};
    for (uint32_t i = 0; i < mismatch.around_count; ++i) {
        mismatch.around_expected[i] = scalar_load(stretch->expected, start + i, bytes);
        mismatch.around_actual[i] = scalar_load(stretch->actual, start + i, bytes);
    }
    return mismatch;
}

Mismatch mismatch_find(const Stretch *stretch) {
    Mismatch mismatch = {0};
    if (memcmp(stretch->expected, stretch->actual, (size_t)stretch->count * TYPES[stretch->type].bytes) == 0) {
        return mismatch;
    }
    for (uint32_t i = 0; i < stretch->count; ++i) {
        if (!is_right(stretch, i)) {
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

Neighbours mismatch_neighbours(const Mismatch *mismatch) {
    Neighbours around = {mismatch->around_first, "", ""};
    for (uint32_t i = 0; mismatch->around_count > 1 && i < mismatch->around_count; ++i) {
        APPEND(around.actual, "%s%s", i > 0 ? " " : "", scalar_text(mismatch->type, mismatch->around_actual[i]).text);
        APPEND(around.expected, "%s%s", i > 0 ? " " : "",
               scalar_text(mismatch->type, mismatch->around_expected[i]).text);
    }
    return around;
}

void mismatch_describe(const Mismatch *mismatch, const Geometry *geometry, Error *error) {
    const Type type = mismatch->type;
    error_set(error, ERROR_WRONG, "%s[%" PRIu64 "] is %s, expected %s", mismatch->array, mismatch->index,
              scalar_text(type, mismatch->actual).text, scalar_text(type, mismatch->expected).text);
    if (mismatch->upper != mismatch->expected) {
        APPEND(error->message, " to %s", scalar_text(type, mismatch->upper).text);
    }
    if (geometry != NULL) {
        const uint64_t thread = mismatch->item % geometry->tile_items / geometry->items;
        APPEND(error->message, " (tile %" PRIu64 ", warp %" PRIu64 ", lane %" PRIu64 ")",
               mismatch->item / geometry->tile_items, thread / 32, thread % 32);
    }
    APPEND(error->message, "; %" PRIu64 " bad item%s", mismatch->count, mismatch->count == 1 ? "" : "s");
    if (mismatch->around_count > 1) {
        const Neighbours around = mismatch_neighbours(mismatch);
        APPEND(error->message, "; from [%" PRIu64 "]: %s, expected %s", around.first, around.actual, around.expected);
    }
}
