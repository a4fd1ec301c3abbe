/* A stand-in for the NVIDIA driver, built as a shared library. It runs nothing, and notes what it was asked.
 * FAKE_GPUS and FAKE_CUDA in the environment set its count of GPUs and its CUDA version. */
#ifndef TESTS_FAKE_DRIVER_H
#define TESTS_FAKE_DRIVER_H

#include "kernels/abi.h"

typedef struct {
    char calls[1024];                      /* each function's name and a space */
    void *context;                         /* the current one */
    int32_t allocations, modules, streams; /* that are live */
    bool out_of_memory;
    void *stream; /* of the last launch or memset */
    void *function;
    uint32_t threads;
    SsParams params;
} FakeDriver;

extern FakeDriver fake_driver;

#endif
