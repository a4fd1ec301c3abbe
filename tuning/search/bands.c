/* The last phase: the picks at the ladder's sizes become bands of sizes. */
#include "tuning/problem/size.h"
#include "tuning/search/search.h"

/* Up to the first a launch is all latency, and from the second on all bandwidth, so the policy there holds beyond. */
#define ALL_LATENCY ((uint64_t)1 << 16)
#define ALL_BANDWIDTH ((uint64_t)1 << 26)

bool search_find_bands(Search *search) {
    Study *const study = search->study;
    const StudySpec *const spec = &study->spec;
    const uint64_t largest = spec->sizes[spec->size_count - 1];
    study->band_count = 0;
    for (uint32_t size = 0; size < spec->size_count; ++size) {
        if (study->slots[size][study_winner(study, size)].pick == NOBODY) {
            return true;
        }
    }
    const Picks first = study_picks(study, 0);
    study_start_band(study, spec->sizes[0] <= ALL_LATENCY ? 0 : spec->sizes[0] / 2, &first);
    for (uint32_t size = 0; size + 1 < spec->size_count; ++size) {
        if (!search_find_breaks(search, size)) {
            return false;
        }
    }
    study->bands[study->band_count - 1].n_max = largest >= ALL_BANDWIDTH ? SIZE_MOST : 2 * largest - 1;
    return true;
}
