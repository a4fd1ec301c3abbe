/* The cases of a file's kernels are sized by its tile, which only its calls show. So a worker compiles and observes
 * each problem first, and the verification is planned once that is done. */
#ifndef ENGINE_JOBS_VERIFY_OBSERVING_H
#define ENGINE_JOBS_VERIFY_OBSERVING_H

#include "engine/engines/kernel_file.h"
#include "engine/sweep/sweep.h"

/* It starts as {0}. The request's texts must last until it is done. */
typedef struct {
    Request request; /* it then points to `observed` */
    DeviceInfo device;
    Problem first;
    Runner runner;
    List observed; /* of Observed */

} Observing;

extern const JobType OBSERVE_JOB;

bool observing_begin(Observing *observing, const Request *request, const DeviceInfo *device, Error *error);

/* Takes in what has arrived, without waiting. It returns EVENT_NOTHING, EVENT_DONE, or EVENT_FATAL with the error. */
RunnerEvent observing_pump(Observing *observing, Error *error);

#endif
