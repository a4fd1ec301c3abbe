/* A GPU as the Bench of a search. */
#ifndef ENGINE_JOBS_TUNE_GPU_BENCH_H
#define ENGINE_JOBS_TUNE_GPU_BENCH_H

#include "engine/worker/worker.h"
#include "tuning/search/bench.h"

/* It starts as {worker}. Device memory is kept from study to study. */
typedef struct {
    Worker *worker;
    const StudySpec *spec;
    ShortText *disturbed;                 /* the study's */
    Fixture inputs[STUDY_MOST_DENSITIES]; /* at the largest size; a smaller one is the start of that */
    bool filled;
    Engines engines;  /* with the policies last prepared */
    Engines checking; /* with those whose checks were prepared; its device is NULL if there are none */
    uint64_t timings;
} GpuBench;

/* Device memory that a study needs if this is its largest size. */
uint64_t gpu_bench_bytes(const StudySpec *spec, uint64_t n);

/* Runs the study to its end. */
bool gpu_bench_search(GpuBench *bench, Study *study, Error *error);
void gpu_bench_free(GpuBench *bench);

#endif
