#include "engine/emu/order.h"

#include <string.h>

void order_forget(Knowledge *knowledge) {
    view_clear(&knowledge->view);
    for (SsEmuScope scope = 0; scope < SS_EMU_SCOPES; ++scope) {
        view_clear(&knowledge->released[scope]);
        view_clear(&knowledge->observed[scope]);
    }
}

/* The thread's time then moves on, since what it does later is not released. */
static void release_own_times(Knowledge *knowledge, View *view) {
    for (uint32_t kind = 0; kind < OWN_AGENTS; ++kind) {
        const Agent agent = knowledge->agent | agent_of(0, (AgentKind)kind, 0);
        if (knowledge->seen[kind] != 0) {
            clock_raise(&view->seen, agent, knowledge->seen[kind]);
        }
        if (knowledge->fenced[kind] != 0) {
            clock_raise(&view->fenced, agent, knowledge->fenced[kind]);
        }
    }
    ++knowledge->seen[AGENT_THREAD];
}

void order_arrive(Knowledge *knowledge, Gathering *gathering) {
    if (!view_is(gathering->latest, knowledge->view)) {
        view_assign(&gathering->latest, knowledge->view);
        view_join(&gathering->view, knowledge->view);
    }
    release_own_times(knowledge, &gathering->view);
}

void order_acquire(Knowledge *knowledge, View view, Acquisition *last) {
    if (!view_is(last->before, knowledge->view) || !view_is(last->acquired, view)) {
        view_assign(&last->before, knowledge->view);
        view_assign(&last->acquired, view);
        view_assign(&last->after, knowledge->view);
        view_join(&last->after, view);
    }
    view_assign(&knowledge->view, last->after);
}

void order_fence(Knowledge *knowledge, SsEmuScope scope, View *const *earlier) {
    for (SsEmuScope within = 0; within <= scope; ++within) {
        view_join(&knowledge->view, knowledge->observed[within]);
        view_clear(&knowledge->observed[within]);
        if (earlier != NULL) {
            view_join(&knowledge->view, *earlier[within]);
        }
    }
    release_own_times(knowledge, &knowledge->view);
    for (SsEmuScope within = 0; within <= scope; ++within) {
        view_assign(&knowledge->released[within], knowledge->view);
        if (earlier != NULL) {
            view_assign(earlier[within], knowledge->view);
        }
    }
}

/* It may lie anywhere on the path from an access to a bulk copy, so it covers other threads' accesses too. */
void order_proxy_fence(Knowledge *knowledge) {
    clock_assign(&knowledge->view.fenced, knowledge->view.seen);
    memcpy(knowledge->fenced, knowledge->seen, sizeof knowledge->fenced);
    ++knowledge->seen[AGENT_THREAD];
}

void gathering_clear(Gathering *gathering) {
    view_clear(&gathering->view);
    view_clear(&gathering->latest);
}

void acquisition_clear(Acquisition *acquisition) {
    view_clear(&acquisition->before);
    view_clear(&acquisition->acquired);
    view_clear(&acquisition->after);
}
