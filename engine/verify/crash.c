#include "engine/verify/crash.h"

#include "util/pool.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

/* A signal handler can be given nothing, so its state is global. */
static _Thread_local const CrashWatch *volatile current;
static _Thread_local const void *handler_returns_to;
static void (*end_worker)(const Error *error);

static void on_signal(int number) {
    static pthread_mutex_t first_only = PTHREAD_MUTEX_INITIALIZER; /* other threads may crash in the same way */
    const CrashWatch *const watch = current;
    current = NULL;
    handler_returns_to = __builtin_return_address(0);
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

ShortText crash_place(const SharedObject *object, CrashFileTest *is_users, const void *context) {
    enum { MOST_FRAMES = 64 };
    void *frames[MOST_FRAMES];
    const int32_t frame_count = backtrace(frames, MOST_FRAMES);
    const ShortText loaded = short_printf("/proc/self/fd/%d", object->descriptor);
    const ShortText path = short_printf("/proc/%d/fd/%d", getpid(), object->descriptor);
    ShortText place = {""};
    for (int32_t i = 0; i < frame_count && place.text[0] == '\0'; ++i) {
        Dl_info info;
        Text answer = {0};
        if (dladdr(frames[i], &info) == 0 || strcmp(info.dli_fname, loaded.text) != 0) {
            continue;
        }
        /* A frame has the address after its call, unless it is the one that the signal stopped. */
        const bool is_call = i > 0 && frames[i - 1] != handler_returns_to;
        const ShortText offset = short_printf("%tx", (const char *)frames[i] - (const char *)info.dli_fbase - is_call);
        (void)tool_run((const char *[]){"addr2line", "-s", "-i", "-e", path.text, offset.text, NULL}, &answer,
                       &(Error){0});
        for (char *rest = answer.bytes, *line = NULL;
             place.text[0] == '\0' && (line = text_take_line(&rest)) != NULL;) {
            const int32_t length = (int32_t)strcspn(line, ":");
            if (line[length] == ':' && is_users(context, short_printf("%.*s", length, line).text)) {
                place = short_printf("%.*s", length + (int32_t)strcspn(line + length, " "), line);
            }
        }
        text_free(&answer);
    }
    return place;
}
