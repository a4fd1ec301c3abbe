/* A review's table of machine code, which sets two trees' kernels side by side. */
#include "engine/jobs/review/review.h"
#include "util/memory.h"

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

typedef struct {
    const MachineCode *kernels;
    size_t count;
    bool *taken;
} Kernels;

static bool is_identical(const MachineCode *a, const MachineCode *b) {
    return a->hash == b->hash && a->code_bytes == b->code_bytes;
}

/* Takes the first free kernel of the same call and SM that has the same code, or with `by_name` the same name. */
static const MachineCode *take(const Kernels *old, const MachineCode *kernel, bool by_name) {
    for (size_t i = 0; i < old->count; ++i) {
        const MachineCode *const other = &old->kernels[i];
        if (!old->taken[i] && other->plan == kernel->plan && other->sm == kernel->sm &&
            (by_name ? strcmp(other->name.text, kernel->name.text) == 0 : is_identical(other, kernel))) {
            old->taken[i] = true;
            return other;
        }
    }
    return NULL;
}

static void add_row(Review *review, const MachineCode *old, const MachineCode *new) {
    static const Column columns[SIDE_COUNT][2] = {{COLUMN_OLD_BYTES, COLUMN_OLD_REGISTERS},
                                                  {COLUMN_NEW_BYTES, COLUMN_NEW_REGISTERS}};
    const MachineCode *const kernels[SIDE_COUNT] = {old, new};
    const MachineCode *const named = new != NULL ? new : old;
    const Problem *const problem = &LIST_AT(&review->plans, const Plan, named->plan)->problem;
    Table *const table = &review->tables[REVIEW_CODE];
    const char *status = old == NULL ? "ADDED" : "REMOVED";
    if (old != NULL && new != NULL) {
        status = is_identical(old, new) ? "SAME" : "DIFFERENT";
    }
    row_begin(table, problem, named->sm);
    if (problem->n == 0) {
        table_put(table, COLUMN_N, "");
    }
    table_put(table, COLUMN_KERNEL, named->name.text);
    table_put(table, COLUMN_STATUS, status);
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        const Opened *const opened = review->request.sides[side].subject.opened;
        table_put(table, COLUMN_NVCC, opened->compiler.text);
        table_put(table, column_of(side, COLUMN_REF_CCCL_REVISION), opened->revision.text);
        if (kernels[side] != NULL) {
            table_put_count(table, columns[side][0], kernels[side]->code_bytes);
            table_put_count(table, columns[side][1], kernels[side]->registers);
        }
    }
}

/* A kernel that was only renamed is the same. */
void review_compare_code(Review *review, const Text kernels[SIDE_COUNT]) {
    const size_t old_count = kernels[SIDE_REF].length / sizeof(MachineCode);
    const size_t new_count = kernels[SIDE_CMP].length / sizeof(MachineCode);
    const Kernels old = {(const void *)kernels[SIDE_REF].bytes, old_count, NEW_ARRAY(bool, old_count)};
    const MachineCode *const new = (const void *)kernels[SIDE_CMP].bytes;
    const MachineCode **const partners = NEW_ARRAY(const MachineCode *, new_count);
    for (size_t i = 0; i < new_count; ++i) {
        partners[i] = take(&old, &new[i], false);
    }
    for (size_t i = 0; i < new_count; ++i) {
        add_row(review, partners[i] != NULL ? partners[i] : take(&old, &new[i], true), &new[i]);
    }
    for (size_t i = 0; i < old_count; ++i) {
        if (!old.taken[i]) {
            add_row(review, &old.kernels[i], NULL);
        }
    }
    free(old.taken);
    free(partners);
}

size_t review_code_changes(const Review *review) {
    return review->tables[REVIEW_CODE].rows - table_count_is(&review->tables[REVIEW_CODE], COLUMN_STATUS, "SAME");
}
