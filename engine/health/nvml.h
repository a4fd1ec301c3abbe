/* What NVML says of a card. A call can hang on a broken one, so only workers make them. */
#ifndef ENGINE_HEALTH_NVML_H
#define ENGINE_HEALTH_NVML_H

#include "engine/health/health.h"
#include "util/error.h"

typedef struct {
#define DECLARE(name, ...) int32_t (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses): it declares `name`
    NVML_FUNCTIONS(DECLARE)
    NVML_OPTIONAL_FUNCTIONS(DECLARE)
#undef DECLARE
    void *card; /* NULL until one is chosen */
    char path[512];
    ShortText version;
} Nvml;

/* It stays open until the process ends. */
bool nvml_open(Nvml *nvml, Error *error);

/* NVML and CUDA number their devices differently, so a card is only ever found by its UUID. A MIG instance's
 * gives the card that it is a part of. The error is an ERROR_FAULT if NVML says that some card is broken. */
bool nvml_choose(Nvml *nvml, const char *uuid, Error *error);

Health nvml_health(const Nvml *nvml);

/* ClockReasons; none if they cannot be read. */
uint64_t nvml_reasons(const Nvml *nvml);

#endif
