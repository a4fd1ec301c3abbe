/* Asks a worker what the machine has. */
#ifndef ENGINE_JOBS_PROBE_PROBE_H
#define ENGINE_JOBS_PROBE_PROBE_H

#include "engine/jobs/probe/inventory.h"
#include "engine/table/table.h"
#include "engine/worker/runner.h"

/* For a caller that must not wait: the runner's one result is an Inventory. */
bool probe_start(Runner *runner, bool quiet, Error *error);

bool probe(Inventory *inventory, Error *error);

Table probe_table(const Inventory *inventory);

extern const JobType PROBE_JOB;
extern const TableKind DEVICES_TABLE;

#endif
