#include "tuning/problem/segment_shape.h"

#include "tuning/problem/size.h"

#include <inttypes.h>

bool shape_parse(const char *text, uint64_t *shape, Error *error) {
    const char *const dots = strstr(text, "..");
    uint64_t least = 0;
    uint64_t most = 0;
    if (text_same(text, "skewed")) {
        *shape = SHAPE_SKEWED;
        return true;
    }
    if (!size_parse(dots != NULL ? dots + 2 : text, &most, error) ||
        (dots != NULL && !size_parse(short_printf("%.*s", (int32_t)(dots - text), text).text, &least, error))) {
        return FAIL(error, ERROR_INPUT, "'%.40s' is no length such as 256, no range such as 1..256, and not skewed",
                    text);
    }
    *shape = dots != NULL ? SHAPE_BETWEEN(least, most) : most;
    return (most > 0 || FAIL(error, ERROR_INPUT, "some segment must have an item")) &&
           (dots == NULL || (least <= most && most <= SHAPE_MOST_LENGTH) ||
            FAIL(error, ERROR_INPUT, "the range '%.40s' must not fall, and must end below 2^31", text));
}

ShortText shape_text(uint64_t shape) {
    if (shape_is_rows(shape) || shape == SHAPE_SKEWED) {
        return short_printf(shape == SHAPE_SKEWED ? "skewed" : "%" PRIu64, shape);
    }
    return short_printf("%" PRIu64 "..%" PRIu64, shape_least(shape), shape_most(shape));
}
