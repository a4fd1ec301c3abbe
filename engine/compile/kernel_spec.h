/* What to compile: a source file, a target, and the macros that specialise it. */
#ifndef ENGINE_KERNEL_SPEC_H
#define ENGINE_KERNEL_SPEC_H

#include "tuning/policy/geometry.h"

/* A problem, and how it runs on a device. */
typedef struct {
    Problem problem;
    Policy policy;
    Geometry geometry;
    uint32_t device_sm;
} Plan;

enum { SPEC_MOST_DEFINES = 20 };

/* Unused bytes are zero, so two specs are equal if their bytes are. */
typedef struct {
    char file[32];
    uint32_t sm;
    uint32_t count;
    ShortText defines[SPEC_MOST_DEFINES]; /* "-DSS_ITEMS=28" */
} KernelSpec;

/* Problems that differ only in ways a kernel cannot see, such as the sign of a sum, share a spec. */
KernelSpec kernel_spec(const Plan *plan);

/* Appends a cache key: the spec, after what names the compiler and the sources. */
void kernel_spec_key(const KernelSpec *spec, const char *compiler, const char *sources_hash, Text *key);

#endif
