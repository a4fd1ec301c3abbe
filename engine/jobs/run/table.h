/* The results of `run`. A table has only the columns of its primitive. */
#ifndef ENGINE_JOBS_RUN_TABLE_H
#define ENGINE_JOBS_RUN_TABLE_H

#include "engine/table/table.h"

extern const TableKind RUN_TABLE;

#endif
