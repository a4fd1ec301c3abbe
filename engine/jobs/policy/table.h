/* The tables of `policy`: what is selected, and what --check finds. */
#ifndef ENGINE_JOBS_POLICY_TABLE_H
#define ENGINE_JOBS_POLICY_TABLE_H

#include "engine/table/table.h"

extern const TableKind POLICY_TABLE, FINDINGS_TABLE;

/* The rows of POLICY_TABLE for several SMs, which are saved as that and only shown otherwise. */
extern const TableKind DIFFERENCES_TABLE;
void display_differences(Display *display, const Table *table);

#endif
