#include "engine/table/diff.h"

#include "engine/base/pool.h"
#include "engine/table/nvbench.h"
#include "engine/table/reader.h"
#include "engine/table/rows.h"
#include "engine/verify/outcome.h"
#include "tuning/base/hash.h"

#include <ctype.h>
#include <stdlib.h>

#define NO_ROW SIZE_MAX

typedef struct {
    uint64_t hash[2];
    size_t row;
} Key;

/* Rows are paired in passes, each on fewer columns. The SM comes last because two files may be of different SMs on
 * purpose. A check's size and form follow from its policy and seed, so a retuned case still finds its partner. */
typedef enum { PASS_EXACT, PASS_ANY_SM, PASS_ANY_SIZE } Pass;

static bool counts_in(Pass pass, TableKind kind, Column column) {
    if (column == COLUMN_ALGORITHM) { /* in a policy table it is the answer */
        return kind != TABLE_POLICY;
    }
    if (column == COLUMN_N || column == COLUMN_INCLUSIVE || column == COLUMN_INIT) {
        return pass != PASS_ANY_SIZE;
    }
    return column != COLUMN_SM || pass == PASS_EXACT;
}

/* Letter case and the spelling of a number, which a spreadsheet may have changed, do not count. */
static Key key_of(const Table *table, size_t row, Pass pass) {
    static const Column columns[] = {COLUMN_PRIMITIVE, COLUMN_TYPE,      COLUMN_KEY_TYPE, COLUMN_LENGTH_TYPE,
                                     COLUMN_OP,        COLUMN_INCLUSIVE, COLUMN_INIT,     COLUMN_DETERMINISTIC,
                                     COLUMN_N,         COLUMN_MAX_RUN,   COLUMN_REF,      COLUMN_CMP,
                                     COLUMN_CASE,      COLUMN_ALGORITHM, COLUMN_SM};
    Key key = {{1, 2}, row};
    for (size_t i = 0; i < COUNT_OF(columns); ++i) {
        const char *cell = counts_in(pass, table->kind, columns[i]) ? table_get(table, row, columns[i]) : "";
        double number = 0;
        uint64_t word = 0;
        if (COLUMNS[columns[i]].numeric && text_to_double(cell, &number)) {
            word = hash_bytes(0, &number, sizeof number);
            cell = "";
        }
        for (; *cell != '\0'; ++cell) {
            word = (word ^ word >> 32 ^ (uint64_t)tolower((unsigned char)*cell)) * 0x9e3779b97f4a7c15U;
        }
        key.hash[0] = hash_at(key.hash[0], word);
        key.hash[1] = hash_at(~word, key.hash[1]);
    }
    return key;
}

static int by_case(const Key *a, const Key *b) {
    return memcmp(a->hash, b->hash, sizeof a->hash);
}

static int by_case_then_row(const void *left, const void *right) {
    const Key *const a = left;
    const Key *const b = right;
    const int32_t order = by_case(a, b);
    return order != 0 ? order : (a->row > b->row) - (a->row < b->row);
}

/* Of the rows that have no partner yet. */
static Key *sorted_keys(const Table *table, const size_t *partners, Pass pass, size_t *count) {
    Key *const keys = calloc(table->rows + 1, sizeof *keys);
    *count = 0;
    if (keys != NULL) {
        for (size_t row = 0; row < table->rows; ++row) {
            if (partners[row] == NO_ROW) {
                keys[(*count)++] = key_of(table, row, pass);
            }
        }
        qsort(keys, *count, sizeof *keys, by_case_then_row);
    }
    return keys;
}

/* partners[new row] is its old row; partners[new->rows + old row] is its new row. */
static bool pair_rows(const Table *old, const Table *new, Pass pass, size_t *partners, Error *error) {
    size_t old_count = 0;
    size_t new_count = 0;
    Key *const olds = sorted_keys(old, partners + new->rows, pass, &old_count);
    Key *const news = sorted_keys(new, partners, pass, &new_count);
    const bool ok = (olds != NULL && news != NULL) || FAIL_NO_MEMORY(error);
    for (size_t i = 0, j = 0; ok && i < old_count && j < new_count;) {
        const int32_t order = by_case(&olds[i], &news[j]);
        if (order == 0) {
            partners[news[j].row] = olds[i].row;
            partners[new->rows + olds[i].row] = news[j].row;
        }
        i += order <= 0;
        j += order >= 0;
    }
    free(olds);
    free(news);
    return ok;
}

/* One file's part in a row of the diff. */
typedef struct {
    bool present, timed;
    Statistics times;
    const char *policy, *verdict;
    bool bad;
} Version;

static Version version_of(const Table *table, size_t row, Side side) {
    Version version = {.present = row != NO_ROW, .policy = "", .verdict = ""};
    if (version.present) {
        const bool compare = table->kind == TABLE_COMPARE;
        const char *const check = table_get(table, row, compare ? column_of(side, COLUMN_REF_CHECK) : COLUMN_STATUS);
        uint32_t status = STATUS_PASS;
        version.bad = names_find(&STATUS_NAMES, check, &status) && status_is_bad((Status)status);
        version.timed = compare && row_median(table, row, side, &version.times);
        version.policy = table_get(table, row, compare ? column_of(side, COLUMN_REF_POLICY) : COLUMN_POLICY);
        version.verdict = side == SIDE_CMP && !version.bad ? table_get(table, row, COLUMN_STATUS) : check;
    }
    return version;
}

static void put_changes(Table *diff, const Version *old, const Version *new, double threshold) {
    static const char *const changes[] = {"",        "time",         "policy",         "time policy",
                                          "verdict", "time verdict", "policy verdict", "time policy verdict"};
    const char *status = "";
    uint32_t changed =
        (text_same(old->policy, new->policy) ? 0 : 2U) + (text_same(old->verdict, new->verdict) ? 0 : 4U);
    if (old->timed && new->timed) {
        const Difference difference = statistics_compare(&old->times, &new->times, threshold);
        status = names_at(&VERDICT_NAMES, difference.verdict);
        table_put_real(diff, COLUMN_DIFF_PCT, difference.percent, 3);
        changed += difference.verdict == VERDICT_FAST || difference.verdict == VERDICT_SLOW;
    }
    const char *const alone = old->present ? "only in old" : "only in new";
    table_put(diff, COLUMN_STATUS, new->bad ? new->verdict : status);
    table_put(diff, COLUMN_CHANGES, old->present && new->present ? changes[changed] : alone);
}

typedef struct {
    const Table *tables[2]; /* old, new */
    size_t rows[2];
    double threshold;
} Pair;

static void add_rows(Table *diff, const Pair *pair) {
    const uint32_t named_by = pair->rows[1] != NO_ROW;
    const Table *const table = pair->tables[named_by];
    const size_t row = pair->rows[named_by];
    const bool two_sides = !table_is(table, row, COLUMN_REF, "");
    const bool ref_repeats = row > 0 && table_rows_agree(table, row - 1, row, COLUMN_PRIMITIVE, COLUMN_INPUT) &&
                             table_rows_agree(table, row - 1, row, COLUMN_REF, COLUMN_REF_US);
    for (Side side = two_sides && !ref_repeats ? SIDE_REF : SIDE_CMP; side < SIDE_COUNT; ++side) {
        Version versions[2];
        table_copy_row(diff, table, row);
        table_put(diff, COLUMN_DIFF_PCT, "");
        table_put(diff, COLUMN_SIDE, two_sides ? COLUMNS[column_of(side, COLUMN_REF)].name : "");
        table_put_real(diff, COLUMN_FORMAT_VERSION, TABLE_FORMAT_VERSION, 0);
        for (uint32_t i = 0; i < 2; ++i) {
            versions[i] = version_of(pair->tables[i], pair->rows[i], side);
            table_put(diff, COLUMN_OLD_POLICY + i, versions[i].policy);
            table_put(diff, COLUMN_OLD_STATUS + i, versions[i].verdict);
            if (versions[i].timed) {
                table_put_real(diff, COLUMN_OLD_US + i, versions[i].times.median, 3);
            }
        }
        put_changes(diff, &versions[0], &versions[1], pair->threshold);
    }
}

/* The column's first value that is neither empty nor `unlike`. */
static const char *first_value(const Table *table, Column column, const char *unlike) {
    for (size_t row = 0; row < table->rows; ++row) {
        if (!table_is(table, row, column, "") && !table_is(table, row, column, unlike)) {
            return table_get(table, row, column);
        }
    }
    return "";
}

static void warn_of_differences(const Table *old, const Table *new, Text *warnings) {
    static const Column columns[] = {COLUMN_DEVICE, COLUMN_DRIVER, COLUMN_NVRTC,
                                     COLUMN_CCCL,   COLUMN_OFFSET, COLUMN_INPUT};
    for (size_t i = 0; i < COUNT_OF(columns); ++i) {
        const char *const after = first_value(new, columns[i], "");
        const char *const before = first_value(old, columns[i], after);
        const char *const also = first_value(new, columns[i], after);
        if (*after != '\0' && (*before != '\0' || *also != '\0')) {
            text_printf(warnings, "the %s differs: %s in the old file, %s in the new\n", COLUMNS[columns[i]].name,
                        *before != '\0' ? before : after, *before != '\0' ? after : also);
        }
    }
}

enum { SHARES = 4 }; /* of the new table's rows, each for a thread */

typedef struct {
    const Table *old, *new;
    const size_t *partners;
    double threshold;
    Table shares[SHARES];
} Joining;

static void join_share(void *context, size_t share, uint32_t thread) {
    (void)thread;
    Joining *const joining = context;
    const size_t rows = joining->new->rows;
    Table diff = table_new(TABLE_DIFF);
    for (size_t row = rows * share / SHARES; row < rows * (share + 1) / SHARES; ++row) {
        add_rows(&diff, &(Pair){{joining->old, joining->new}, {joining->partners[row], row}, joining->threshold});
    }
    joining->shares[share] = diff;
}

static bool join(const Table *old, const Table *new, double threshold, Table *diff, Error *error) {
    size_t *const partners = calloc(old->rows + new->rows + 1, sizeof *partners);
    if (partners == NULL) {
        return FAIL_NO_MEMORY(error);
    }
    memset(partners, 0xff, (old->rows + new->rows) * sizeof *partners);
    bool ok = pair_rows(old, new, PASS_EXACT, partners, error) && pair_rows(old, new, PASS_ANY_SM, partners, error) &&
              (new->kind != TABLE_VERIFY || pair_rows(old, new, PASS_ANY_SIZE, partners, error));
    Joining joining = {old, new, partners, threshold};
    ok = ok && pool_run(SHARES, join_share, &joining, error);
    for (uint32_t share = 0; share < SHARES; ++share) {
        table_append(diff, &joining.shares[share]);
        table_free(&joining.shares[share]);
    }
    for (size_t row = 0; ok && row < old->rows; ++row) {
        if (partners[new->rows + row] == NO_ROW) {
            add_rows(diff, &(Pair){{old, new}, {row, NO_ROW}, threshold});
        }
    }
    free(partners);
    return ok && table_ok(diff, error);
}

bool table_diff(const Table *old, const Table *new, double threshold_percent, Table *diff, Text *warnings,
                Error *error) {
    *diff = table_new(TABLE_DIFF);
    if (old->kind != new->kind) {
        return FAIL(error, ERROR_INPUT, "a %s table cannot be compared with a %s table",
                    names_at(&TABLE_KIND_NAMES, old->kind), names_at(&TABLE_KIND_NAMES, new->kind));
    }
    warn_of_differences(old, new, warnings);
    if (table_is_foreign(old) == table_is_foreign(new)) {
        return join(old, new, threshold_percent, diff, error);
    }
    /* Against NVBench's results, ours go by the state names that their JSON export has. */
    json_t *const exported = nvbench_results(table_is_foreign(old) ? new : old);
    Table ours = table_bare(TABLE_COMPARE);
    const bool ok =
        nvbench_read(exported, &ours, error) &&
        join(table_is_foreign(old) ? old : &ours, table_is_foreign(new) ? new : &ours, threshold_percent, diff, error);
    json_decref(exported);
    table_free(&ours);
    return ok;
}
