/* Makes a summary's rows from those of the whole table. */
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/summary/summary.h"
#include "engine/jobs/verify/verify.h"
#include "engine/table/formats.h"
#include "util/hash.h"
#include "util/memory.h"

#include <math.h>

/* Each of the fields with these roles that is not at its default, but for the primitive and the type. */
static void put_options(Table *summary, const Table *table, size_t row, uint32_t roles) {
    Text words = {0};
    for (uint32_t i = 0; i < table->width; ++i) {
        const Column column = table->columns[i];
        const bool is_usual = (column == COLUMN_OP && table_is(table, row, column, "sum")) ||
                              (column == COLUMN_LENGTH_TYPE && table_is(table, row, column, "i32"));
        if ((COLUMNS[column].role & roles) != 0 && !table_has(summary, column) && !is_usual) {
            caption_add(&words, column, table_get(table, row, column));
        }
    }
    table_put_text(summary, COLUMN_OPTIONS, &words);
}

/* An engine's name, and what tells this version of its kernels from any other. */
static CardLabel kernels_of(const Table *table, size_t row, Column engine, Column revision, Column file) {
    const Column version = table_filled(table, row, file)       ? file
                           : table_filled(table, row, revision) ? revision
                                                                : COLUMN_KERNEL_HASH;
    CardLabel label;
    FORMAT(label.text, "%s%s%s", ENGINES[row_engine(table, row, engine)]->name,
           table_filled(table, row, version) ? " " : "", table_get(table, row, version));
    return label;
}

static void begin_row(Table *summary, const Table *table, size_t row, uint32_t option_roles) {
    Text card = {0};
    table_copy_row(summary, table, row);
    put_options(summary, table, row, option_roles);
    text_put(&card, table_get(table, row, COLUMN_HOST));
    if (table_filled(table, row, COLUMN_UUID)) {
        text_printf(&card, "%s%s", card.length > 0 ? " " : "", table_get(table, row, COLUMN_UUID));
    }
    table_put_text(summary, COLUMN_CARD, &card);
    table_put(summary, COLUMN_REPLAY, "");
    table_put(summary, COLUMN_DETAIL, "");
}

static void put_stop(Table *summary, const Table *table, size_t row) {
    table_printf(summary, COLUMN_DETAIL, SUMMARY_STOPPED "%s", table_get(table, row, COLUMN_STOPPED));
}

/* A kernel's rows need not be neighbours, since a spreadsheet may have sorted them. */
typedef struct {
    uint64_t kernel, problem; /* hashes, each with the card's */
    uint32_t rank;            /* by primitive, then type */
    size_t first, row;        /* `first` is the kernel's first row */
} Check;

static Check check_at(const Table *table, size_t row) {
    Check check = {.rank = row_word(table, row, COLUMN_PRIMITIVE, &PRIMITIVE_NAMES, 0) * (TYPE_COUNT + 1) +
                           row_word(table, row, COLUMN_TYPE, &TYPE_NAMES, TYPE_COUNT),
                   .row = row};
    for (uint32_t i = 0; i < table->width; ++i) {
        const Column column = table->columns[i];
        const bool of_problem = (COLUMNS[column].role & (ROLE_KIND | ROLE_SM | ROLE_SUBJECT)) != 0 ||
                                column == COLUMN_HOST || column == COLUMN_UUID;
        uint64_t *const hash = of_problem ? &check.problem : &check.kernel;
        if (of_problem || (COLUMNS[column].role & ROLE_KERNEL) != 0) {
            *hash = hash_string(hash_at(*hash, column), table_get(table, row, column));
        }
    }
    check.kernel = hash_at(check.problem, check.kernel);
    return check;
}

static int by_kernel(const void *a, const void *b) {
    const Check *const left = a;
    const Check *const right = b;
    if (left->rank != right->rank) {
        return left->rank < right->rank ? -1 : 1;
    }
    if (left->first != right->first) {
        return left->first < right->first ? -1 : 1;
    }
    if (left->kernel != right->kernel) {
        return left->kernel < right->kernel ? -1 : 1;
    }
    return (left->row > right->row) - (left->row < right->row);
}

/* Each kernel's checks come together, and the kernels of one type keep their order. */
static Check *checks_by_kernel(const Table *table) {
    Check *const checks = NEW_ARRAY(Check, table->rows);
    for (size_t row = 0; row < table->rows; ++row) {
        checks[row] = check_at(table, row);
    }
    qsort(checks, table->rows, sizeof *checks, by_kernel);
    for (size_t i = 0; i < table->rows; ++i) {
        checks[i].first = i > 0 && checks[i].kernel == checks[i - 1].kernel ? checks[i - 1].first : checks[i].row;
    }
    qsort(checks, table->rows, sizeof *checks, by_kernel);
    return checks;
}

/* Where an earlier kernel of the problem has the same short name, the knobs that differ follow it. */
static void put_policy(Table *summary, const Table *table, const List *earlier, const Check *check) {
    const ShortText brief = row_brief_policy(table, check->row);
    const char *const form = table_get(table, check->row, COLUMN_FORM);
    const Primitive primitive = (Primitive)row_word(table, check->row, COLUMN_PRIMITIVE, &PRIMITIVE_NAMES, 0);
    PolicyText changes = {""};
    Policy policy;
    Policy other;
    const bool is_known = row_policy(table, check->row, COLUMN_POLICY, &policy);
    for (size_t i = 0; is_known && i < earlier->count; ++i) {
        const Check *const before = LIST_AT(earlier, const Check, i);
        if (before->problem == check->problem && row_policy(table, before->row, COLUMN_POLICY, &other) &&
            strcmp(policy_brief(&other).text, brief.text) == 0) {
            changes = policy_changes(&other, &policy, primitive, false);
            break;
        }
    }
    const bool adds_form = *form != '\0' && strcmp(form, brief.text) != 0;
    table_printf(summary, COLUMN_POLICY, "%s%s%s%s%s", brief.text, changes.text[0] != '\0' ? ", " : "", changes.text,
                 adds_form ? ", " : "", adds_form ? form : "");
}

static void put_outcomes(Table *summary, const Table *table, const Check *checks, size_t count) {
    uint64_t counts[STATUS_COUNT] = {0};
    double least = INFINITY;
    double most = -(double)INFINITY;
    Status worst = STATUS_SKIP;
    bool was_stopped = false;
    for (size_t i = 0; i < count; ++i) {
        const size_t row = checks[i].row;
        const Status status = row_status(table, row);
        if (status_is_bad(status) && !status_is_bad(worst)) {
            table_printf(summary, COLUMN_FIRST_FAILURE, "%s at n = %s: %s", table_get(table, row, COLUMN_CASE),
                         row_size(table, row).text, table_get(table, row, COLUMN_DETAIL));
            table_put(summary, COLUMN_REPLAY, table_get(table, row, COLUMN_REPLAY));
        }
        if (table_filled(table, row, COLUMN_STOPPED)) {
            put_stop(summary, table, row);
            was_stopped = true;
        } else if (status == STATUS_SKIP && counts[STATUS_SKIP] == 0) {
            table_put(summary, COLUMN_DETAIL, table_get(table, row, COLUMN_DETAIL));
        }
        if (status != STATUS_SKIP) {
            worst = status_is_bad(worst) ? worst : status;
            least = fmin(least, table_real(table, row, COLUMN_N));
            most = fmax(most, table_real(table, row, COLUMN_N));
        }
        ++counts[status];
    }
    table_put(summary, COLUMN_STATUS,
              was_stopped && !status_is_bad(worst) ? "INCOMPLETE" : names_at(&STATUS_NAMES, worst));
    table_put_real(summary, COLUMN_N_MIN, least, 0);
    table_put_real(summary, COLUMN_N_MAX, most, 0);
    table_put_count(summary, COLUMN_PASSED, counts[STATUS_PASS]);
    table_put_count(summary, COLUMN_FAILED, count - counts[STATUS_PASS] - counts[STATUS_SKIP]);
    table_put_count(summary, COLUMN_SKIPPED, counts[STATUS_SKIP]);
}

static void add_card(Table *summary, const Table *cards, size_t row) {
    const bool has_both = table_filled(cards, row, COLUMN_DETAIL) && table_filled(cards, row, COLUMN_OUTLIER);
    begin_row(summary, cards, row, 0);
    table_put(summary, COLUMN_STATUS, table_get(cards, row, COLUMN_VERDICT));
    table_put(summary, COLUMN_POLICY, SUMMARY_CARD);
    table_put(summary, COLUMN_KERNELS,
              kernels_of(cards, row, COLUMN_ENGINE, COLUMN_CCCL_REVISION, COLUMN_SOURCE_FILE).text);
    if (table_is(cards, row, COLUMN_VERDICT, "PASS")) {
        table_printf(summary, COLUMN_DETAIL, "narrowed by %s", table_get(cards, row, COLUMN_SCOPE));
    } else {
        table_printf(summary, COLUMN_DETAIL, "%s%s%s", table_get(cards, row, COLUMN_DETAIL), has_both ? "; " : "",
                     table_get(cards, row, COLUMN_OUTLIER));
    }
    for (const Column *count = COLUMNS_OF(COLUMN_PASSED, COLUMN_FAILED, COLUMN_SKIPPED); *count != COLUMN_COUNT;
         ++count) {
        table_put(summary, *count, "");
    }
}

static Table summarise_checks(const Table *table, const Table *cards) {
    Table summary = table_new(&CHECK_SUMMARY_TABLE);
    for (size_t row = 0; cards != NULL && row < cards->rows; ++row) {
        if (!table_is(cards, row, COLUMN_VERDICT, "PASS") || table_filled(cards, row, COLUMN_SCOPE)) {
            add_card(&summary, cards, row);
        }
    }
    Check *const checks = checks_by_kernel(table);
    List kernels = {0};
    for (size_t first = 0, end = 0; first < table->rows; first = end) {
        const size_t row = checks[first].row;
        while (end < table->rows && checks[end].first == row) {
            ++end;
        }
        begin_row(&summary, table, row, ROLE_KIND);
        put_policy(&summary, table, &kernels, &checks[first]);
        put_outcomes(&summary, table, checks + first, end - first);
        table_put(&summary, COLUMN_KERNELS,
                  kernels_of(table, row, COLUMN_ENGINE, COLUMN_CCCL_REVISION, COLUMN_SOURCE_FILE).text);
        LIST_PUSH(&kernels, checks[first]);
    }
    list_free(&kernels);
    free(checks);
    return summary;
}

/* A check that failed takes the place of the verdict, and so does a GPU that was busy. */
static void put_verdict(Table *summary, const Table *table, size_t row) {
    const char *status = table_get(table, row, COLUMN_STATUS);
    table_put(summary, COLUMN_DETAIL, table_get(table, row, COLUMN_DETAIL));
    if (table_filled(table, row, COLUMN_STOPPED)) {
        status = "INCOMPLETE";
        put_stop(summary, table, row);
    } else if (table_filled(table, row, COLUMN_DISTURBED)) {
        status = "DISTURBED";
        table_put(summary, COLUMN_DETAIL, table_get(table, row, COLUMN_DISTURBED));
    }
    const Column failed = summary_failed_check(table, row, COLUMN_COUNT);
    table_put(summary, COLUMN_STATUS, failed != COLUMN_COUNT ? table_get(table, row, failed) : status);
}

static Table summarise_times(const Table *table) {
    Table summary = table_new(&TIME_SUMMARY_TABLE);
    for (size_t row = 0; row < table->rows; ++row) {
        CardLabel kernels[SIDE_COUNT];
        begin_row(&summary, table, row, ROLES_OF_CASE);
        put_verdict(&summary, table, row);
        for (Side side = 0; side < SIDE_COUNT; ++side) {
            const Column column = column_of(side, COLUMN_REF_POLICY);
            Policy policy;
            table_put(&summary, column, row_policy(table, row, column, &policy) ? policy_brief(&policy).text : "");
            kernels[side] =
                kernels_of(table, row, column_of(side, COLUMN_REF_ENGINE), column_of(side, COLUMN_REF_CCCL_REVISION),
                           column_of(side, COLUMN_REF_SOURCE_FILE));
        }
        const bool are_two = strcmp(kernels[SIDE_REF].text, kernels[SIDE_CMP].text) != 0;
        table_printf(&summary, COLUMN_KERNELS, "%s%s%s", kernels[SIDE_CMP].text, are_two ? " against " : "",
                     are_two ? kernels[SIDE_REF].text : "");
        table_put_real(&summary, COLUMN_OF_COPY_PCT,
                       100 * table_real(table, row, COLUMN_CMP_GBPS) / table_real(table, row, COLUMN_COPY_GBPS), 1);
    }
    return summary;
}

static bool is_summary(const Table *table) {
    return table->kind == &CHECK_SUMMARY_TABLE || table->kind == &TIME_SUMMARY_TABLE;
}

bool summary_table_exists(const Table *table) {
    return table->kind == &VERIFY_TABLE || (table->kind == &COMPARE_TABLE && !table_is_from_nvbench(table));
}

bool summary_table_make(const Table *table, const Table *cards, Table *summary, Error *error) {
    if (!summary_table_exists(table) && !is_summary(table)) {
        *summary = (Table){0};
        return FAIL(error, ERROR_INPUT, "--summary is for the results of verify and compare, and these are of %s",
                    table->kind->name);
    }
    *summary = is_summary(table)              ? table_copy(table)
               : table->kind == &VERIFY_TABLE ? summarise_checks(table, cards)
                                              : summarise_times(table);
    bool empty[COLUMN_COUNT];
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        empty[column] = summary->rows > 0 && table_count_filled(summary, column) == 0;
    }
    table_drop_columns(summary, empty);
    return table_ok(summary, error);
}

bool summary_table_save(const Table *checks, const Table *cards, const char *folder, Error *error) {
    Table summary;
    const bool ok = summary_table_make(checks, cards, &summary, error) &&
                    table_save(&summary, FORMAT_CSV, path_join(folder, SUMMARY_FILE).text, error);
    table_free(&summary);
    return ok;
}
