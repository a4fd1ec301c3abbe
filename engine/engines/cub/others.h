/* CUB's algorithms in families: first our primitives, and then those for which we have no kernel. */
#ifndef ENGINE_ENGINES_CUB_OTHERS_H
#define ENGINE_ENGINES_CUB_OTHERS_H

#include "engine/engines/cub/cccl.h"
#include "tuning/problem/problem.h"

typedef struct {
    const char *name;
    const char *tunings; /* the files in TUNING_FOLDER that hold its policies, without tuning_ and .cuh */
} CubFamily;

#define CUB_TUNING_FOLDER "cub/device/dispatch/tuning/"

extern const CubFamily CUB_FAMILIES[];
extern const Names CUB_FAMILY_NAMES;

/* One call of another algorithm. */
typedef struct {
    const char *family, *name;
    const char *header; /* in cub/device, without device_ and .cuh */
    const char *word;   /* a tree whose header lacks this has no such call */
    const char *statement;
    bool only_floats, has_environment;
} CubOther;

extern const CubOther CUB_OTHERS[];
extern const uint32_t CUB_OTHER_COUNT;

/* As it is included. */
ShortText other_header(const CubOther *other);

/* As entry_write. */
bool other_write(const Cccl *cccl, const CubOther *other, Type type, bool wide_offsets, Text *entry, Error *error);

#endif
