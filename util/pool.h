/* Runs numbered pieces of work on several threads. Pieces start in order. */
#ifndef UTIL_POOL_H
#define UTIL_POOL_H

#include "util/error.h"

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

enum { POOL_MOST_THREADS = 32 };

/* `thread` is below pool_threads(), and no two pieces that run at once share one. */
typedef void PoolWork(void *context, size_t piece, uint32_t thread);

typedef struct {
    PoolWork *work;
    void *context;
    size_t count, next;
    bool *done; /* for pool_wait */
    size_t finished;
    bool is_kept; /* its threads wait for more */
    uint32_t started, numbered;
    pthread_t threads[POOL_MOST_THREADS];
    pthread_mutex_t lock;
    pthread_cond_t changed, given;
} Pool;

uint32_t pool_threads(void);

/* As gettid, which glibc has had only since 2.30. */
int32_t thread_id(void);

/* Works ahead of the caller, at a lower priority, so that it takes the cores which that leaves idle. The pool must stay
 * where it is until pool_stop. */
bool pool_start(Pool *pool, size_t count, PoolWork *work, void *context, Error *error);
void pool_wait(Pool *pool, size_t piece);

/* Finishes the pieces that have started and drops the rest. Harmless on a zeroed pool. */
void pool_stop(Pool *pool);

/* Runs every piece; a lone one runs on the caller's thread. */
void pool_run(size_t count, PoolWork *work, void *context);

/* The same, on threads that stay until pool_stop, for work of a few milliseconds. The pool starts zeroed. */
void pool_run_kept(Pool *pool, size_t count, PoolWork *work, void *context);

#endif
