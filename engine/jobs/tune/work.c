/* A search's side in the worker. */
#include "engine/jobs/tune/gpu_bench.h"
#include "engine/jobs/tune/tune.h"

static bool run(Worker *worker, void *task, size_t number, void *result, Error *error) {
    (void)number;
    GpuBench *const bench = worker->state;
    bench->worker = worker;
    const bool ok = gpu_bench_search(bench, task, error);
    *(Study *)result = *(const Study *)task;
    return ok;
}

static void close_bench(Worker *worker) {
    gpu_bench_free(worker->state);
}

const JobType TUNE_JOB = {"tune",        sizeof(Study), sizeof(Study),       sizeof(GpuBench),
                          .times = true, .run = run,    .close = close_bench};
