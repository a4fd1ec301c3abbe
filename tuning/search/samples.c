#include "tuning/search/samples.h"

#include <math.h>

enum { LEAST_SAMPLES = 3, SAMPLE_OFFSET = 3 };

static uint64_t size_within(SizeRange stretch, double share) {
    const double n = (double)stretch.least * pow((double)stretch.most / (double)stretch.least, share);
    return MIN(MAX((uint64_t)n, stretch.least), stretch.most);
}

SizeRange samples_range(const StudySpec *spec, uint32_t size) {
    const uint64_t n = spec->sizes[size];
    if (!spec->is_ragged || size + 1 == spec->size_count) {
        return (SizeRange){n, n};
    }
    return (SizeRange){size > 0 ? size_within((SizeRange){spec->sizes[size - 1], n}, 0.5) : MAX(n / 2, 1),
                       size_within((SizeRange){n, spec->sizes[size + 1]}, 0.5)};
}

uint32_t samples_draw(const StudySpec *spec, SizeRange stretch, Effort effort, SampleCall samples[MOST_SAMPLES]) {
    const uint32_t densities = spec->density_count;
    const bool is_spread = spec->is_ragged && stretch.least < stretch.most;
    const uint32_t count = is_spread ? (LEAST_SAMPLES + densities - 1) / densities * densities : densities;
    Random random = {hash_at(hash_at(spec->seed, stretch.least), effort == EFFORT_VERDICT), 0};
    const uint32_t turn = is_spread ? random_below(&random, densities) : 0;
    for (uint32_t i = 0; i < count; ++i) {
        const double share = (i + random_below(&random, 1 << 20) * 0x1p-20) / count;
        const uint64_t n = size_within(stretch, is_spread ? share : 0.5);
        const bool has_room = n + SAMPLE_OFFSET <= spec->sizes[spec->size_count - 1];
        samples[i] = (SampleCall){n, is_spread && i == 1 && has_room ? SAMPLE_OFFSET : 0, (i + turn) % densities};
    }
    return count;
}
