/* What a file of the user's kernels states about itself. It is all zeros for any other engine's kernels. */
#ifndef TUNING_PROBLEM_STATED_H
#define TUNING_PROBLEM_STATED_H

#include "util/text.h"

typedef struct {
    ShortText label; /* its name, and a hash of it and its headers: "mine.cu@0123456789ab" */
    uint32_t tile_items;
    /* The rest are limits on its calls, and 0 is none. */
    uint64_t most_items, multiple;
    uint32_t alignment; /* of every array, in bytes */
    bool needs_apart;   /* no output may lie over an input */
} Stated;

/* The next size from n on that the file takes, or else its largest. */
static inline uint64_t stated_size(const Stated *stated, uint64_t n) {
    const uint64_t step = MAX(stated->multiple, 1);
    const uint64_t rounded = (n + step - 1) / step * step;
    return stated->most_items != 0 ? MIN(rounded, stated->most_items / step * step) : rounded;
}

/* A knob of such a file. Its values are least, least + step, and so on up to most. */
typedef struct {
    ShortText macro, name;
    int32_t least, most, step;
} KnobRange;

#endif
