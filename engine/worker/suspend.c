#include "engine/worker/suspend.h"

#include <errno.h>
#include <signal.h>
#include <stddef.h>

enum { MOST_WORKERS = 1024 }; /* a sign-off on the screen has three for each card */

/* A signal handler can be given nothing, so its state is global. */
static volatile sig_atomic_t workers[MOST_WORKERS];
static volatile sig_atomic_t suspensions;
static uint32_t followed;
static struct sigaction earlier; /* on the screen, that of ncurses */

static void signal_workers(int32_t signal) {
    for (size_t i = 0; i < MOST_WORKERS; ++i) {
        if (workers[i] != 0) {
            (void)kill(-workers[i], signal);
        }
    }
}

static void on_suspend(int signal) {
    const int32_t cause = errno;
    struct sigaction own;
    signal_workers(SIGSTOP);
    (void)sigaction(signal, &earlier, &own);
    (void)raise(signal); /* returns once the process is continued */
    (void)sigaction(signal, &own, NULL);
    signal_workers(SIGCONT);
    suspensions = suspensions + 1;
    errno = cause;
}

static void replace(int32_t old, int32_t new) {
    for (size_t i = 0; i < MOST_WORKERS; ++i) {
        if (workers[i] == old) {
            workers[i] = new;
            return;
        }
    }
}

void suspend_follow(int32_t worker) {
    replace(0, worker);
    if (followed++ == 0) {
        (void)sigaction(SIGTSTP, &(struct sigaction){.sa_handler = on_suspend, .sa_flags = SA_RESTART | SA_NODEFER},
                        &earlier);
    }
}

void suspend_forget(int32_t worker) {
    replace(worker, 0);
    if (--followed == 0) {
        (void)sigaction(SIGTSTP, &earlier, NULL);
    }
}

uint32_t suspend_count(void) {
    return (uint32_t)suspensions;
}
