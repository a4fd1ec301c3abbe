#include "engine/jobs/review/review.h"

#include "engine/table/display.h"

const char *const REVIEW_FILES[] = {"selection.csv", "code.csv",  "verify.csv",
                                    "compare.csv",   "review.md", "report.html"};

static void display_code(Display *display, const Table *table) {
    display_add_columns(display, ROLES_OF_PROBLEM | ROLE_SM,
                        COLUMNS_OF(COLUMN_KERNEL, COLUMN_STATUS, COLUMN_OLD_BYTES, COLUMN_NEW_BYTES,
                                   COLUMN_OLD_REGISTERS, COLUMN_NEW_REGISTERS));
    display_add_rows(display, table);
}

const TableKind CODE_TABLE = {"code", ROLES_OF_PROBLEM | ROLE_SM,
                              COLUMNS_OF(COLUMN_KERNEL, COLUMN_STATUS, COLUMN_OLD_BYTES, COLUMN_NEW_BYTES,
                                         COLUMN_OLD_REGISTERS, COLUMN_NEW_REGISTERS, COLUMN_NVCC,
                                         COLUMN_REF_CCCL_REVISION, COLUMN_CMP_CCCL_REVISION, COLUMN_FORMAT_VERSION),
                              .telling = COLUMN_OLD_BYTES, .display = display_code};
