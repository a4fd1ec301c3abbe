/* The table of machine code, which sets two sources' kernels side by side. */
#include "engine/jobs/survey/survey.h"
#include "engine/table/display.h"
#include "util/memory.h"

/* A call's name says all that its problem's columns do. Older files have only those. */
static void display_code(Display *display, const Table *table) {
    const bool has_calls = table_count_filled(table, COLUMN_CALL) > 0;
    display_add_columns(display, has_calls ? 0 : ROLES_OF_PROBLEM,
                        COLUMNS_OF(COLUMN_CALL, COLUMN_SM, COLUMN_KERNEL, COLUMN_STATUS, COLUMN_OLD_BYTES,
                                   COLUMN_NEW_BYTES, COLUMN_OLD_REGISTERS, COLUMN_NEW_REGISTERS, COLUMN_DETAIL,
                                   COLUMN_SASS));
    display_add_rows(display, table);
}

const TableKind CODE_TABLE = {"code", ROLES_OF_PROBLEM | ROLE_SM,
                              COLUMNS_OF(COLUMN_KERNEL, COLUMN_STATUS, COLUMN_OLD_BYTES, COLUMN_NEW_BYTES,
                                         COLUMN_OLD_REGISTERS, COLUMN_NEW_REGISTERS, COLUMN_NVCC,
                                         COLUMN_REF_CCCL_REVISION, COLUMN_CMP_CCCL_REVISION, COLUMN_FORMAT_VERSION,
                                         COLUMN_FORM, COLUMN_CALL, COLUMN_OLD_SPILL_BYTES, COLUMN_NEW_SPILL_BYTES,
                                         COLUMN_DETAIL, COLUMN_SASS),
                              .telling = COLUMN_OLD_BYTES, .display = display_code};

/* How two kernels of a call are found to be the same one, from the surest way on. One that was only renamed has the
 * same code. */
typedef enum { LIKE_IN_CODE, LIKE_IN_SYMBOL, LIKE_IN_NAME, LIKENESS_COUNT } Likeness;

static bool are_like(const Fact *a, const Fact *b, Likeness likeness) {
    const bool like[LIKENESS_COUNT] = {a->code.hash == b->code.hash && a->code.code_bytes == b->code.code_bytes,
                                       strcmp(fact_text(a), fact_text(b)) == 0,
                                       strcmp(a->code.name.text, b->code.name.text) == 0};
    return a->sm == b->sm && like[likeness];
}

/* A kernel of each side, or of one alone. */
static List list_kernels(const Text facts[SIDE_COUNT]) {
    List pairs = {0};
    for (Side side = SIDE_COUNT; side-- > 0;) {
        for (const Fact *fact = facts_first(&facts[side]); fact != NULL; fact = facts_next(&facts[side], fact)) {
            KernelPair lone = {0};
            lone.kernels[side] = fact;
            if (fact->kind == FACT_KERNEL) {
                LIST_PUSH(&pairs, lone);
            }
        }
    }
    KernelPair *const all = pairs.items;
    for (size_t i = 0; i < LIKENESS_COUNT * pairs.count; ++i) {
        KernelPair *const new = &all[i % pairs.count];
        for (KernelPair *old = all;
             new->kernels[SIDE_CMP] != NULL &&new->kernels[SIDE_REF] == NULL &&old < all + pairs.count; ++old) {
            if (old->kernels[SIDE_CMP] == NULL && old->kernels[SIDE_REF] != NULL &&
                are_like(old->kernels[SIDE_REF], new->kernels[SIDE_CMP], (Likeness)(i / pairs.count))) {
                new->kernels[SIDE_REF] = old->kernels[SIDE_REF];
                old->kernels[SIDE_REF] = NULL;
            }
        }
    }
    return pairs;
}

static void put_amount(Text *detail, const char *what, uint32_t old, uint32_t new) {
    if (old != new) {
        text_printf(detail, "%s%s %u to %u", detail->length > 0 ? ", " : "", what, old, new);
    }
}

/* `lack` is why one side has nothing of the call, or NULL. */
static void add_row(const Survey *survey, KernelPair pair, const Fact *lack, Table *table, List *pairs) {
    static const Column columns[SIDE_COUNT][3] = {{COLUMN_OLD_BYTES, COLUMN_OLD_REGISTERS, COLUMN_OLD_SPILL_BYTES},
                                                  {COLUMN_NEW_BYTES, COLUMN_NEW_REGISTERS, COLUMN_NEW_SPILL_BYTES}};
    const Fact *const old = pair.kernels[SIDE_REF];
    const Fact *const new = pair.kernels[SIDE_CMP];
    const Fact *const named = new != NULL ? new : old;
    const bool differs = old != NULL && new != NULL && !are_like(old, new, LIKE_IN_CODE);
    Text detail = {0};
    if (named == NULL) {
        return;
    }
    survey_begin_row(survey, named->specimen, named->sm, table);
    table_put(table, COLUMN_KERNEL, named->code.name.text);
    table_put(table, COLUMN_STATUS, old == NULL ? "ADDED" : new == NULL ? "REMOVED" : differs ? "DIFFERENT" : "SAME");
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        if (pair.kernels[side] != NULL) {
            table_put_count(table, columns[side][0], pair.kernels[side]->code.code_bytes);
            table_put_count(table, columns[side][1], pair.kernels[side]->code.registers);
            table_put_count(table, columns[side][2], pair.kernels[side]->code.spill_bytes);
        }
    }
    if (differs) {
        put_amount(&detail, "registers", old->code.registers, new->code.registers);
        put_amount(&detail, "spilled bytes", old->code.spill_bytes, new->code.spill_bytes);
        put_amount(&detail, "shared bytes", old->code.shared_bytes, new->code.shared_bytes);
        pair.row = table->rows - 1;
        LIST_PUSH(pairs, pair);
    }
    text_put(&detail, lack != NULL ? fact_text(lack) : "");
    table_put_text(table, COLUMN_DETAIL, &detail);
}

void survey_put_code(const Survey *survey, Table *table, List *pairs) {
    for (uint32_t i = 0; i < survey->specimens.count; ++i) {
        const Text facts[SIDE_COUNT] = {survey_facts(survey, SIDE_REF, i), survey_facts(survey, SIDE_CMP, i)};
        const Fact *const old_lack = facts_find(&facts[SIDE_REF], FACT_LACK, 0, 0);
        const Fact *const lack = old_lack != NULL ? old_lack : facts_find(&facts[SIDE_CMP], FACT_LACK, 0, 0);
        List kernels = list_kernels(facts);
        for (size_t j = 0; j < kernels.count; ++j) {
            add_row(survey, *LIST_AT(&kernels, const KernelPair, j), lack, table, pairs);
        }
        list_free(&kernels);
    }
}
