#include "engine/emu/numbering.h"

#include "util/hash.h"
#include "util/memory.h"
#include "util/text.h"

static NumberedKey *slot_of(const Numbering *numbering, uint64_t key) {
    for (uint64_t at = hash_mix(key);; ++at) {
        NumberedKey *const slot = &numbering->slots[at & (numbering->capacity - 1)];
        if (slot->after == 0 || slot->key == key) {
            return slot;
        }
    }
}

static void grow(Numbering *numbering) {
    const Numbering old = *numbering;
    numbering->capacity = MAX(4 * old.capacity, 64);
    numbering->slots = NEW_ARRAY(NumberedKey, numbering->capacity);
    for (uint32_t i = 0; i < old.capacity; ++i) {
        if (old.slots[i].after != 0) {
            *slot_of(numbering, old.slots[i].key) = old.slots[i];
        }
    }
    free(old.slots);
}

uint32_t numbering_of(Numbering *numbering, uint64_t key) {
    if (2 * numbering->count >= numbering->capacity) {
        grow(numbering);
    }
    NumberedKey *const slot = slot_of(numbering, key);
    if (slot->after == 0) {
        *slot = (NumberedKey){key, ++numbering->count};
    }
    return slot->after - 1;
}

void numbering_free(Numbering *numbering) {
    free(numbering->slots);
    *numbering = (Numbering){0};
}
