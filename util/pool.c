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
    while (pool->next < pool->count || pool->is_kept) {
        if (pool->next == pool->count) {
            (void)pthread_cond_wait(&pool->given, &pool->lock);
            continue;
        }
        const size_t piece = pool->next++;
        (void)pthread_mutex_unlock(&pool->lock);
        pool->work(pool->context, piece, thread);
        (void)pthread_mutex_lock(&pool->lock);
        ++pool->finished;
        if (pool->done != NULL) {
            pool->done[piece] = true;
        }
        if (pool->done != NULL || pool->finished == pool->count) {
            (void)pthread_cond_broadcast(&pool->changed);
        }
    }
    (void)pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* On Linux a priority is a thread's own. */
static void *serve_in_background(void *context) {
    (void)setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
    return serve(context);
}

static Pool new_pool(size_t count, PoolWork *work, void *context) {
    return (Pool){.work = work,
                  .context = context,
                  .count = count,
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .changed = PTHREAD_COND_INITIALIZER,
                  .given = PTHREAD_COND_INITIALIZER};
}

static void add_threads(Pool *pool, size_t count, void *(*server)(void *)) {
    const size_t wanted = MIN(count, pool_threads());
    while (pool->started < wanted && pthread_create(&pool->threads[pool->started], NULL, server, pool) == 0) {
        ++pool->started;
    }
}

bool pool_start(Pool *pool, size_t count, PoolWork *work, void *context, Error *error) {
    *pool = new_pool(count, work, context);
    pool->done = calloc(count + 1, sizeof(bool));
    if (pool->done == NULL) {
        return FAIL_NO_MEMORY(error);
    }
    add_threads(pool, count, serve_in_background);
    if (pool->started == 0) {
        (void)serve(pool);
    }
    return true;
}

void pool_wait(Pool *pool, size_t piece) {
    (void)pthread_mutex_lock(&pool->lock);
    while (!pool->done[piece]) {
        (void)pthread_cond_wait(&pool->changed, &pool->lock);
    }
    (void)pthread_mutex_unlock(&pool->lock);
}

void pool_stop(Pool *pool) {
    if (pool->started > 0) {
        (void)pthread_mutex_lock(&pool->lock);
        pool->next = pool->count;
        pool->is_kept = false;
        (void)pthread_cond_broadcast(&pool->given);
        (void)pthread_mutex_unlock(&pool->lock);
    }
    for (; pool->started > 0; --pool->started) {
        (void)pthread_join(pool->threads[pool->started - 1], NULL);
    }
    free(pool->done);
    pool->done = NULL;
}

void pool_run_kept(Pool *pool, size_t count, PoolWork *work, void *context) {
    if (!pool->is_kept) {
        *pool = new_pool(0, work, context);
        pool->is_kept = true;
    }
    add_threads(pool, count > 1 ? count : 0, serve);
    if (count <= 1 || pool->started == 0) {
        for (size_t piece = 0; piece < count; ++piece) {
            work(context, piece, 0);
        }
        return;
    }
    (void)pthread_mutex_lock(&pool->lock);
    pool->work = work;
    pool->context = context;
    pool->count = count;
    pool->next = pool->finished = 0;
    (void)pthread_cond_broadcast(&pool->given);
    while (pool->finished < count) {
        (void)pthread_cond_wait(&pool->changed, &pool->lock);
    }
    (void)pthread_mutex_unlock(&pool->lock);
}

void pool_run(size_t count, PoolWork *work, void *context) {
    Pool pool = {0};
    pool_run_kept(&pool, count, work, context);
    pool_stop(&pool);
}
