#include "engine/emu/clock.h"

#include "util/memory.h"
#include "util/text.h"

static Clock *clock_new(uint32_t rows) {
    Clock *const clock = memory_for(1, sizeof(Clock) + rows * sizeof(ClockRow));
    *clock = (Clock){1, rows};
    return clock;
}

uint32_t clock_search(const Clock *clock, uint32_t key) {
    uint32_t low = 0;
    for (uint32_t high = clock->count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (clock->rows[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void clock_assign(Clock **to, Clock *from) {
    Clock *const old = *to;
    *to = from;
    if (from != NULL) {
        ++from->users;
    }
    if (old != NULL && --old->users == 0) {
        free(old);
    }
}

void clock_raise(Clock **clock, Agent agent, int32_t time) {
    static const Clock empty = {0, 0};
    const Clock *const old = *clock != NULL ? *clock : &empty;
    const uint32_t key = agent / CLOCK_ROW_AGENTS;
    const uint32_t row = clock_search(old, key);
    const uint32_t added = row == old->count || old->rows[row].key != key;
    if (time <= (added != 0 ? 0 : old->rows[row].times[agent % CLOCK_ROW_AGENTS])) {
        return;
    }
    if (added != 0 || old->users > 1) {
        Clock *const copy = clock_new(old->count + added);
        memcpy(copy->rows, old->rows, row * sizeof(ClockRow));
        memcpy(copy->rows + row + added, old->rows + row, (old->count - row) * sizeof(ClockRow));
        copy->rows[row].key = key;
        clock_assign(clock, NULL);
        *clock = copy;
    }
    (*clock)->rows[row].times[agent % CLOCK_ROW_AGENTS] = time;
}

/* Whether `a` knows all that `b` does. */
static bool covers(const Clock *a, const Clock *b) {
    const ClockRow *mine = a->rows;
    for (const ClockRow *theirs = b->rows; theirs < b->rows + b->count; ++theirs) {
        while (mine < a->rows + a->count - 1 && mine->key < theirs->key) {
            ++mine;
        }
        int32_t behind = mine->key != theirs->key;
        for (size_t i = 0; i < CLOCK_ROW_AGENTS; ++i) {
            behind |= mine->times[i] < theirs->times[i];
        }
        if (behind != 0) {
            return false;
        }
    }
    return true;
}

static Clock *merged(const Clock *a, const Clock *b) {
    Clock *const both = clock_new(a->count + b->count);
    both->count = 0;
    for (uint32_t in_a = 0, in_b = 0; in_a < a->count || in_b < b->count;) {
        const uint32_t key_a = in_a < a->count ? a->rows[in_a].key : UINT32_MAX;
        const uint32_t key_b = in_b < b->count ? b->rows[in_b].key : UINT32_MAX;
        const ClockRow *const first = key_a <= key_b ? &a->rows[in_a++] : &b->rows[in_b++];
        const ClockRow *const second = key_a == key_b ? &b->rows[in_b++] : first;
        ClockRow row = {first->key};
        for (size_t i = 0; i < CLOCK_ROW_AGENTS; ++i) {
            row.times[i] = MAX(first->times[i], second->times[i]);
        }
        both->rows[both->count++] = row;
    }
    return both;
}

void clock_join(Clock **into, Clock *from) {
    if (from == NULL || from == *into) {
        return;
    }
    if (*into == NULL || covers(from, *into)) {
        clock_assign(into, from);
    } else if (!covers(*into, from)) {
        Clock *const both = merged(*into, from);
        clock_assign(into, NULL);
        *into = both;
    }
}
