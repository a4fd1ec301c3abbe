/* The Lead of a primitive that only counts heads. */
#ifndef SS_COUNTING_H
#define SS_COUNTING_H

#include "common/kept_positions.h"

typedef uint32_t Lead; /* heads in the lanes below */

SS_FN void lead_to_words(uint32_t *words, Lead lead) {
    words[0] = lead;
}

SS_FN Lead lead_from_words(const uint32_t *words) {
    return words[0];
}

SS_FN uint32_t lead_listed(Lead lead) {
    return lead;
}

#endif
