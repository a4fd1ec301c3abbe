#include "engine/cuda/nvrtc_thread.h"

#include "util/compilers.h"

#include <pthread.h>
#include <stdlib.h>

/* All that the thread reads, since it may outlive its caller. */
typedef struct {
    __typeof__(nvrtcCompileProgram) *compile;
    nvrtcProgram program;
    nvrtcResult result;
    int32_t count;
    char *options[];
} Call;

enum { WAIT_NS = 200 * 1000 * 1000, SECOND_NS = 1000 * 1000 * 1000 };

static void *run(void *context) {
    Call *const call = context;
    call->result = call->compile(call->program, call->count, (const char *const *)call->options);
    return NULL;
}

static void call_free(Call *call) {
    for (int32_t i = 0; call != NULL && i < call->count; ++i) {
        free(call->options[i]);
    }
    free(call);
}

static Call *call_new(const CudaApi *api, nvrtcProgram program, const List *options) {
    Call *const call = malloc(sizeof *call + options->count * sizeof(char *));
    if (call == NULL) {
        return NULL;
    }
    *call = (Call){api->nvrtcCompileProgram, program};
    for (; (size_t)call->count + 1 < options->count; ++call->count) {
        call->options[call->count] = strdup(*LIST_AT(options, const char *, call->count));
        if (call->options[call->count] == NULL) {
            call_free(call);
            return NULL;
        }
    }
    return call;
}

static bool has_returned(pthread_t thread) {
    struct timespec until;
    (void)clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + WAIT_NS) / SECOND_NS;
    until.tv_nsec = (until.tv_nsec + WAIT_NS) % SECOND_NS;
    return pthread_timedjoin_np(thread, NULL, &until) == 0;
}

bool nvrtc_compile(const CudaApi *api, nvrtcProgram program, const List *options, nvrtcResult *result, Error *error) {
    static _Atomic bool is_stuck; /* or each kernel of a list would wait out the limit in turn */
    if (is_stuck) {
        return FAIL(error, ERROR_UNAVAILABLE, "NVRTC did not finish an earlier compile, and is not used again");
    }
    Call *const call = call_new(api, program, options);
    pthread_t thread;
    if (call == NULL || pthread_create(&thread, NULL, run, call) != 0) {
        call_free(call);
        return FAIL_NO_MEMORY(error);
    }
    CompileTimer timer = compile_begin(COMPILE_SECONDS);
    while (!has_returned(thread) && !compile_is_overdue(&timer)) {
    }
    if (!compile_end(&timer, "NVRTC", error)) {
        is_stuck = true;
        (void)pthread_detach(thread);
        return false;
    }
    *result = call->result;
    call_free(call);
    return true;
}
