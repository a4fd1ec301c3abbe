#include "util/pool.h"

#include "util/text.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BACKGROUND_NICENESS = 7 };

uint32_t pool_threads(void) {
    cpu_set_t cpus;
    const int32_t count = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
    return (uint32_t)MIN(MAX(count, 1), POOL_MOST_THREADS);
}

int32_t thread_id(void) {
    return (int32_t)syscall(SYS_gettid);
}

static void *serve(void *context) {
    Pool *const pool = context;
    (void)pthread_mutex_lock(&pool->lock);
    const uint32_t thread = pool->numbered++;
    while (pool->next < pool->count) {
        const size_t piece = pool->next++;
        (void)pthread_mutex_unlock(&pool->lock);
        pool->work(pool->context, piece, thread);
        (void)pthread_mutex_lock(&pool->lock);
        pool->done[piece] = true;
        (void)pthread_cond_broadcast(&pool->changed);
    }
    (void)pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* On Linux a priority is a thread's own. */
static void *serve_in_background(void *context) {
    (void)setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
    return serve(context);
}

static bool start(Pool *pool, size_t count, PoolWork *work, void *context, void *(*server)(void *), Error *error) {
    *pool = (Pool){.work = work,
                   .context = context,
                   .count = count,
                   .done = calloc(count + 1, sizeof(bool)),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER};
    if (pool->done == NULL) {
        return FAIL_NO_MEMORY(error);
    }
    const size_t wanted = MIN(count, pool_threads());
    while (pool->started < wanted && pthread_create(&pool->threads[pool->started], NULL, server, pool) == 0) {
        ++pool->started;
    }
    if (pool->started == 0) {
        (void)serve(pool);
    }
    return true;
}

bool pool_start(Pool *pool, size_t count, PoolWork *work, void *context, Error *error) {
    return start(pool, count, work, context, serve_in_background, error);
}

void pool_wait(Pool *pool, size_t piece) {
    (void)pthread_mutex_lock(&pool->lock);
    while (!pool->done[piece]) {
        (void)pthread_cond_wait(&pool->changed, &pool->lock);
    }
    (void)pthread_mutex_unlock(&pool->lock);
}

static void join(Pool *pool) {
    for (uint32_t i = 0; i < pool->started; ++i) {
        (void)pthread_join(pool->threads[i], NULL);
    }
    free(pool->done);
    pool->done = NULL;
}

void pool_stop(Pool *pool) {
    if (pool->done != NULL) {
        (void)pthread_mutex_lock(&pool->lock);
        pool->next = pool->count;
        (void)pthread_mutex_unlock(&pool->lock);
        join(pool);
    }
}

bool pool_run(size_t count, PoolWork *work, void *context, Error *error) {
    Pool pool;
    if (count == 1) {
        work(context, 0, 0);
    } else if (start(&pool, count, work, context, serve, error)) {
        join(&pool);
    } else {
        return false;
    }
    return true;
}
