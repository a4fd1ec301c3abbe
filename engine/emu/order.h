/* What happens before what: PTX's causality order, as each thread knows it. */
#ifndef ENGINE_ORDER_H
#define ENGINE_ORDER_H

#include "engine/emu/clock.h"
#include "kernels/intrinsics/emu_host.h"

enum { OWN_AGENTS = AGENT_MBARRIER };

/* A thread's. The times of its own agents are kept beside its view, so that a warp's lanes can share one. */
typedef struct {
    Agent agent;
    View view;
    int32_t seen[OWN_AGENTS], fenced[OWN_AGENTS]; /* by AgentKind; the first of `seen` stamps its accesses */
    View released[SS_EMU_SCOPES];                 /* at its latest fence of that scope or a wider one */
    View observed[SS_EMU_SCOPES];                 /* what its relaxed reads have found, for such a fence to acquire */
} Knowledge;

/* What the threads that have arrived at a barrier knew. */
typedef struct {
    View view;
    View latest; /* the last one's, which is mostly the next one's too */
} Gathering;

/* A warp's last acquisition, which its other lanes mostly repeat. */
typedef struct {
    View before, acquired, after;
} Acquisition;

static inline bool order_knows(const Knowledge *knowledge, Agent agent, int32_t time, bool through_proxy_fence) {
    const AgentKind kind = agent_kind(agent);
    const bool own = kind != AGENT_MBARRIER && agent == (knowledge->agent | agent_of(0, kind, 0));
    return (own && time <= (through_proxy_fence ? knowledge->fenced : knowledge->seen)[kind]) ||
           time <= clock_time(through_proxy_fence ? knowledge->view.fenced : knowledge->view.seen, agent);
}

static inline Knowledge order_begin(Agent agent) {
    return (Knowledge){agent, .seen = {[AGENT_THREAD] = 1}};
}

void order_forget(Knowledge *knowledge);

void order_arrive(Knowledge *knowledge, Gathering *gathering);
void order_acquire(Knowledge *knowledge, View view, Acquisition *last);

/* An acquire-release fence. A sequentially consistent one also gives `earlier`: for each scope up to its own, what was
 * known at the last such fence. */
void order_fence(Knowledge *knowledge, SsEmuScope scope, View *const *earlier);

void order_proxy_fence(Knowledge *knowledge);

void gathering_clear(Gathering *gathering);
void acquisition_clear(Acquisition *acquisition);

#endif
