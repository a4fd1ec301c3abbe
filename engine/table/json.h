/* Tables as JSON. The rows go under "scanscope"; a comparison is also laid out as NVBench's results are. */
#ifndef ENGINE_JSON_H
#define ENGINE_JSON_H

#include "engine/table/table.h"

void json_write(const Table *table, Text *out);

#endif
