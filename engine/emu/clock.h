/* Vector clocks. One says, for each agent, up to which of its times its accesses are known to have happened.
 * Threads that have just met know the same, so clocks are shared, and copied only to be changed. NULL knows nothing. */
#ifndef ENGINE_CLOCK_H
#define ENGINE_CLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whatever makes accesses in an order of its own: a block's index, an AgentKind, and a number within the block. */
typedef uint32_t Agent;

typedef enum {
    AGENT_THREAD,
    AGENT_ASYNC_LOADS, /* of one thread; its time counts their batches */
    AGENT_BULK_STORES, /* likewise */
    AGENT_MBARRIER     /* the bulk loads that complete on one; its time counts phases */
} AgentKind;

enum { AGENT_NUMBER_BITS = 10, AGENT_BLOCK_SHIFT = 12, CLOCK_ROW_AGENTS = 32 };

static inline Agent agent_of(uint32_t block, AgentKind kind, uint32_t number) {
    return block << AGENT_BLOCK_SHIFT | (uint32_t)kind << AGENT_NUMBER_BITS | number;
}

static inline uint32_t agent_block(Agent agent) {
    return agent >> AGENT_BLOCK_SHIFT;
}

static inline AgentKind agent_kind(Agent agent) {
    return (AgentKind)(agent >> AGENT_NUMBER_BITS & 3);
}

typedef struct {
    uint32_t key;                    /* its agents, divided by their count */
    int32_t times[CLOCK_ROW_AGENTS]; /* signed, since every processor compares those as vectors */
} ClockRow;

typedef struct {
    uint32_t users, count;
    ClockRow rows[]; /* by ascending key; a missing one is all zeros */
} Clock;

/* Where the row is, or belongs. */
uint32_t clock_search(const Clock *clock, uint32_t key);

static inline int32_t clock_time(const Clock *clock, Agent agent) {
    const uint32_t key = agent / CLOCK_ROW_AGENTS;
    if (clock == NULL || key < clock->rows[0].key || key > clock->rows[clock->count - 1].key) {
        return 0;
    }
    uint32_t row = key - clock->rows[0].key; /* which is right once a block's warps have all met */
    row = row < clock->count && clock->rows[row].key == key ? row : clock_search(clock, key);
    return clock->rows[row].key == key ? clock->rows[row].times[agent % CLOCK_ROW_AGENTS] : 0;
}

void clock_assign(Clock **to, Clock *from);
void clock_raise(Clock **clock, Agent agent, int32_t time);
void clock_join(Clock **into, Clock *from);

/* What is known at some point of a run. It starts as {0}. */
typedef struct {
    Clock *seen;
    Clock *fenced; /* the part of that which a proxy fence has since shown to bulk copies */
} View;

static inline void view_assign(View *to, View from) {
    clock_assign(&to->seen, from.seen);
    clock_assign(&to->fenced, from.fenced);
}

static inline void view_join(View *into, View from) {
    clock_join(&into->seen, from.seen);
    clock_join(&into->fenced, from.fenced);
}

static inline void view_clear(View *view) {
    view_assign(view, (View){0});
}

static inline bool view_is(View a, View b) {
    return a.seen == b.seen && a.fenced == b.fenced;
}

#endif
