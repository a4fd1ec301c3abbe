/* Writes NVBench's JSON format, version 1.0.0. */
#ifndef ENGINE_NVBENCH_H
#define ENGINE_NVBENCH_H

#include "engine/table/json_values.h"
#include "engine/table/table.h"

/* A comparison as one benchmark for each primitive, with the contestant as an axis. */
json_t *nvbench_results(const Table *table);

#endif
