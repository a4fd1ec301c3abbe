/* Switches between stacks on one thread. */
#ifndef ENGINE_FIBER_H
#define ENGINE_FIBER_H

#include <stddef.h>

/* swapcontext makes a system call on every switch, and a tile takes thousands. x86-64 has a switch of its own. */
#if defined(__x86_64__) && !defined(SCANSCOPE_PORTABLE_FIBERS)
#define FIBER_OWN_SWITCH 1
typedef struct {
    void *stack_pointer;
} Fiber;

/* Thousands of stacks do not stay in the cache from one turn to the next. */
static inline void fiber_prefetch(const Fiber *fiber) {
    for (size_t at = 0; at < 256; at += 64) {
        __builtin_prefetch((const char *)fiber->stack_pointer + at);
    }
}
#else
#define FIBER_OWN_SWITCH 0
#include <ucontext.h>
typedef struct {
    ucontext_t context;
    void (*entry)(void *argument);
    void *argument;
} Fiber;

static inline void fiber_prefetch(const Fiber *fiber) {
    __builtin_prefetch(fiber);
}
#endif

/* `entry` must never return. `stack` is aligned to 16 bytes, and so is its size. */
void fiber_init(Fiber *fiber, void *stack, size_t bytes, void (*entry)(void *argument), void *argument);
void fiber_switch(Fiber *from, Fiber *to);

#endif
