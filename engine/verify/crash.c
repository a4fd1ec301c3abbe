#include "engine/verify/crash.h"

#include "util/pool.h"

/* A signal handler can be given nothing, so its state is global. */
static _Thread_local const CrashWatch *volatile current;
static void (*end_worker)(const Error *error);

static void on_signal(int number) {
    static pthread_mutex_t first_only = PTHREAD_MUTEX_INITIALIZER; /* other threads may crash in the same way */
    const CrashWatch *const watch = current;
    current = NULL;
    if (watch != NULL && end_worker != NULL) {
        Error error = {0};
        (void)pthread_mutex_lock(&first_only);
        watch->explain(watch->context, number, &error);
        end_worker(&error);
    }
    if (number != SIGVTALRM) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
}

/* A trap is SIGILL on x86, SIGTRAP on Arm, and SIGABRT in libgcc. */
static void take_signals(void) {
    static const int32_t numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; ++i) {
        (void)sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, NULL);
    }
}

void crashes_report_to(void (*end)(const Error *error)) {
    end_worker = end;
}

void crash_watch_begin(CrashWatch *watch, CrashExplainer *explain, const void *context, uint32_t seconds) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    event._sigev_un._tid = thread_id();
    watch->explain = explain;
    watch->context = context;
    (void)pthread_once(&once, take_signals);
    (void)sigaltstack(&(stack_t){.ss_sp = watch->stack, .ss_size = sizeof watch->stack}, &watch->earlier_stack);
    watch->is_timed = seconds != 0 && timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &watch->timer) == 0;
    if (watch->is_timed) {
        (void)timer_settime(watch->timer, 0, &(struct itimerspec){.it_value = {seconds, 0}}, NULL);
    }
    current = watch;
}

void crash_watch_end(CrashWatch *watch) {
    if (current == watch) {
        current = NULL;
        (void)(watch->is_timed && timer_delete(watch->timer) == 0);
        (void)sigaltstack(&watch->earlier_stack, NULL);
    }
}
