#include "engine/jobs/run/table.h"

const TableKind RUN_TABLE = {"run", 0,
                             COLUMNS_OF(COLUMN_KEY, COLUMN_OFFSET, COLUMN_LENGTH, COLUMN_VALUE, COLUMN_VALUE_A,
                                        COLUMN_VALUE_B, COLUMN_VALUE_C, COLUMN_VALUE_D, COLUMN_FLAG),
                             .telling = COLUMN_COUNT};
