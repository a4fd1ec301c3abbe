#include "engine/emu/fiber.h"

#include <stdint.h>

#if FIBER_OWN_SWITCH

void fiber_start(void);

/* A lane mostly hands over to one that stopped at the same call, so the processor predicts the returns. */
__asm__(".text\n"
        ".globl fiber_switch, fiber_start\n"
        ".hidden fiber_switch, fiber_start\n"
        ".type fiber_switch, @function\n"
        "fiber_switch:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov (%rsi), %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    ret\n"
        ".type fiber_start, @function\n"
        "fiber_start:\n"
        "    mov %r12, %rdi\n"
        "    call *%rbx\n"
        "    ud2\n");

void fiber_init(Fiber *fiber, void *stack, size_t bytes, void (*entry)(void *argument), void *argument) {
    enum { R15, R14, R13, R12, RBX, RBP, RESUME, SLOTS };
    uintptr_t *const frame = (uintptr_t *)((uint8_t *)stack + bytes) - SLOTS;
    frame[R12] = (uintptr_t)argument;
    frame[RBX] = (uintptr_t)entry;
    frame[RBP] = 0;
    frame[RESUME] = (uintptr_t)fiber_start;
    fiber->stack_pointer = frame;
}

#else

/* makecontext passes only ints. */
static void start(uint32_t low, uint32_t high) {
    const Fiber *const fiber = (const Fiber *)(uintptr_t)((uint64_t)high << 32 | low);
    fiber->entry(fiber->argument);
}

void fiber_init(Fiber *fiber, void *stack, size_t bytes, void (*entry)(void *argument), void *argument) {
    const uint64_t address = (uintptr_t)fiber;
    (void)getcontext(&fiber->context);
    fiber->context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = bytes};
    fiber->entry = entry;
    fiber->argument = argument;
    makecontext(&fiber->context, (void (*)(void))start, 2, (uint32_t)address, (uint32_t)(address >> 32));
}

void fiber_switch(Fiber *from, Fiber *to) {
    (void)swapcontext(&from->context, &to->context);
}

#endif
