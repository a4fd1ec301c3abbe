#include "util/guard.h"

#include "util/pool.h"

#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <time.h>
#include <unistd.h>

enum { HANDLER_STACK_BYTES = 64 << 10 };

typedef struct {
    sigjmp_buf escape;
    Mishap *mishap;
} Guard;

static _Thread_local Guard *volatile current;

static void on_signal(int number) {
    Guard *const guard = current;
    if (guard != NULL) {
        guard->mishap->signal = number;
        guard->mishap->frame_count = backtrace(guard->mishap->frames, GUARD_MOST_FRAMES);
        siglongjmp(guard->escape, 1);
    }
    if (number != SIGVTALRM) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
}

/* A trap is SIGILL on x86, SIGTRAP on Arm, and SIGABRT in libgcc. The first backtrace loads a library, which a handler
 * must not. */
static void install(void) {
    static const int32_t numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
    void *frame = NULL;
    (void)backtrace(&frame, 1);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; ++i) {
        (void)sigaction(numbers[i], &action, NULL);
    }
}

static bool attempt(void (*work)(void *context), void *context, Mishap *mishap) {
    Guard guard = {.mishap = mishap};
    if (sigsetjmp(guard.escape, 1) != 0) {
        current = NULL;
        return false;
    }
    current = &guard;
    work(context);
    current = NULL;
    return true;
}

/* The handler has a stack of its own, since endless recursion uses up the thread's. */
bool guard_run(void (*work)(void *context), void *context, uint32_t seconds, Mishap *mishap) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    uint8_t room[HANDLER_STACK_BYTES];
    stack_t before;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    timer_t timer = NULL;
    event._sigev_un._tid = thread_id();
    (void)pthread_once(&once, install);
    (void)sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, &before);
    const bool timed = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
    (void)(timed && timer_settime(timer, 0, &(struct itimerspec){.it_value = {seconds, 0}}, NULL) == 0);
    const bool finished = attempt(work, context, mishap);
    (void)(timed && timer_delete(timer) == 0);
    (void)sigaltstack(&before, NULL);
    return finished;
}
