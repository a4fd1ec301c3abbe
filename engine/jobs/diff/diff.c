/* Joins two saved results by case, and says what changed. */
#include "engine/engines/inspector.h"
#include "engine/jobs/diff/pairing.h"
#include "engine/jobs/diff/table.h"
#include "engine/table/formats.h"
#include "engine/table/rows.h"
#include "util/printable.h"

/* One file's part in a row of the diff. */
typedef struct {
    bool present, timed;
    Statistics times;
    const char *policy, *printed, *verdict;
    bool bad;
    EngineId engine;
} Version;

static Version version_of(const Table *table, size_t row, Side side) {
    if (row == NO_ROW) {
        return (Version){.policy = "", .printed = "", .verdict = ""};
    }
    const bool has_sides = table_has(table, COLUMN_CMP_US);
    const Column check = has_sides ? column_of(side, COLUMN_REF_CHECK) : COLUMN_STATUS;
    Version version = {true, .bad = status_is_bad((Status)row_word(table, row, check, &STATUS_NAMES, STATUS_PASS))};
    version.timed = has_sides && row_median(table, row, side, &version.times);
    version.policy = table_get(table, row, has_sides ? column_of(side, COLUMN_REF_POLICY) : COLUMN_POLICY);
    version.printed = table_get(table, row, has_sides ? column_of(side, COLUMN_REF_CUB_POLICY) : COLUMN_CUB_POLICY);
    version.engine = row_engine(table, row, has_sides ? column_of(side, COLUMN_REF_ENGINE) : COLUMN_ENGINE);
    version.verdict = table_get(table, row, side == SIDE_CMP && !version.bad ? COLUMN_STATUS : check);
    return version;
}

/* A file may have timed CUB without recording the policy that it chose. */
static void put_changes(Table *diff, const Version *old, const Version *new, double threshold) {
    const char *status = "";
    const bool unrecorded = old->present && new->present &&
                            (*old->policy == '\0' ? *new->printed != '\0' && old->timed
                                                  : *new->policy == '\0' && *old->printed != '\0' && new->timed);
    const Inspector *const inspector = ENGINES[new->engine]->inspector;
    Text how = {0};
    if (*old->printed != '\0' && *new->printed != '\0' && inspector->differ != NULL &&
        inspector->differ(old->printed, new->printed, &how)) {
        table_put(diff, COLUMN_DETAIL, text_string(&how));
    }
    const bool same_policy = unrecorded || (how.length == 0 && text_same(old->policy, new->policy));
    text_free(&how);
    uint32_t changes = (same_policy ? 0 : (uint32_t)CHANGED_POLICY) |
                       (text_same(old->verdict, new->verdict) ? 0 : (uint32_t)CHANGED_VERDICT);
    if (old->timed && new->timed) {
        const Difference difference = statistics_compare(&old->times, &new->times, threshold);
        status = names_at(&VERDICT_NAMES, difference.verdict);
        table_put_real(diff, COLUMN_DIFF_PCT, difference.percent, 3);
        changes |=
            difference.verdict == VERDICT_FAST || difference.verdict == VERDICT_SLOW ? (uint32_t)CHANGED_TIME : 0;
    }
    const uint32_t alone = old->present ? CHANGED_ONLY_OLD : CHANGED_ONLY_NEW;
    table_put(diff, COLUMN_STATUS, new->bad ? new->verdict : status);
    row_put_changes(diff, old->present && new->present ? changes : alone);
}

typedef struct {
    const Table *tables[2]; /* old, new */
    size_t rows[2];
    double threshold;
    bool repeats_reference;
} Pair;

/* Where one of NVBench's files has only a mean, it is set against the other's mean, not its median. */
static void match_statistics(const Pair *pair, Version versions[2]) {
    double means[2];
    bool mean_only = false;
    for (uint32_t i = 0; i < 2; ++i) {
        if (!versions[i].timed || !table_is_from_nvbench(pair->tables[i])) {
            return;
        }
        means[i] = table_real(pair->tables[i], pair->rows[i], COLUMN_CMP_MEAN_US);
        mean_only |= means[i] == versions[i].times.median;
    }
    for (uint32_t i = 0; mean_only && means[0] > 0 && means[1] > 0 && i < 2; ++i) {
        Statistics *const times = &versions[i].times;
        times->low += means[i] - times->median;
        times->high += means[i] - times->median;
        times->median = means[i];
    }
}

static void add_rows(Table *diff, const Pair *pair) {
    static const struct {
        Column policy, status, us;
    } columns[2] = {{COLUMN_OLD_POLICY, COLUMN_OLD_STATUS, COLUMN_OLD_US},
                    {COLUMN_NEW_POLICY, COLUMN_NEW_STATUS, COLUMN_NEW_US}};
    const uint32_t named_by = pair->rows[1] != NO_ROW;
    const Table *const table = pair->tables[named_by];
    const size_t row = pair->rows[named_by];
    const bool two_sides = table_filled(table, row, COLUMN_REF);
    for (Side side = two_sides && !pair->repeats_reference ? SIDE_REF : SIDE_CMP; side < SIDE_COUNT; ++side) {
        Version versions[2] = {version_of(pair->tables[0], pair->rows[0], side),
                               version_of(pair->tables[1], pair->rows[1], side)};
        match_statistics(pair, versions);
        table_copy_row(diff, table, row);
        table_put(diff, COLUMN_DIFF_PCT, "");
        table_put(diff, COLUMN_ENGINE,
                  table_get(table, row,
                            table_has(table, COLUMN_ENGINE) ? COLUMN_ENGINE : column_of(side, COLUMN_REF_ENGINE)));
        if (pair->rows[1] == NO_ROW) { /* `stopped` speaks of the new file */
            table_put(diff, COLUMN_STOPPED, "");
        }
        table_put(diff, COLUMN_SIDE, two_sides ? COLUMNS[column_of(side, COLUMN_REF)].name : "");
        table_put_real(diff, COLUMN_FORMAT_VERSION, TABLE_FORMAT_VERSION, 0);
        for (uint32_t i = 0; i < 2; ++i) {
            table_put(diff, columns[i].policy, versions[i].policy);
            table_put(diff, columns[i].status, versions[i].verdict);
            if (versions[i].timed) {
                table_put_real(diff, columns[i].us, versions[i].times.median, 3);
            }
        }
        put_changes(diff, &versions[0], &versions[1], pair->threshold);
    }
}

static void warn_of_differences(const Table *old, const Table *new, const Pairing *pairing, Text *warnings) {
    static const Column columns[] = {COLUMN_DEVICE, COLUMN_DRIVER,     COLUMN_NVRTC,  COLUMN_CCCL,
                                     COLUMN_INPUT,  COLUMN_CMP_ENGINE, COLUMN_ENGINE, COLUMN_NVCC};
    for (size_t i = 0; i < COUNT_OF(columns); ++i) {
        for (size_t row = 0; row < new->rows; ++row) {
            const size_t partner = pairing->old_of_new[row];
            const char *const before = partner != NO_ROW ? table_get(old, partner, columns[i]) : "";
            const char *const after = table_get(new, row, columns[i]);
            if (*before != '\0' && *after != '\0' && !text_same(before, after)) {
                text_put_line(warnings, "the %s differs: %s in the old file, %s in the new", COLUMNS[columns[i]].name,
                              before, after);
                break;
            }
        }
    }
}

static void warn_of_lost_times(const Table *diff, Text *warnings) {
    size_t lost = 0;
    for (size_t row = 0; row < diff->rows; ++row) {
        lost += table_filled(diff, row, COLUMN_OLD_US) && !table_filled(diff, row, COLUMN_NEW_US) &&
                table_filled(diff, row, COLUMN_NEW_STATUS);
    }
    if (lost > 0) {
        text_put_line(warnings, "%zu rows that had a time in the old file have none in the new, and were not judged",
                      lost);
    }
}

static bool refuse_unpaired(const Table *old, const Table *new, const Pairing *pairing, Error *error) {
    const Table *const tables[] = {old, new};
    error_set(error, ERROR_INPUT, "nothing pairs: the two files have no case in common%s",
              pairing->several_devices ? " on the same device" : "");
    for (size_t i = 0; i < COUNT_OF(tables); ++i) {
        static const Column columns[] = {COLUMN_N, COLUMN_CASE, COLUMN_REF, COLUMN_CMP, COLUMN_CACHE, COLUMN_OFFSET};
        APPEND(error->message, "; the %s starts with %.100s", i == 0 ? "old" : "new", row_label(tables[i], 0).text);
        for (size_t j = 0; j < COUNT_OF(columns); ++j) {
            if (table_filled(tables[i], 0, columns[j])) {
                APPEND(error->message, ", %s %.60s", COLUMNS[columns[j]].name, table_get(tables[i], 0, columns[j]));
            }
        }
    }
    return false;
}

static bool join(const Table *old, const Table *new, double threshold, Table *diff, Text *warnings, Error *error) {
    Pairing pairing = pairing_find(old, new);
    const bool ok = pairing.pairs > 0 || refuse_unpaired(old, new, &pairing, error);
    bool *const old_repeats = pairing_mark_repeats(old, pairing.new_of_old);
    bool *const new_repeats = pairing_mark_repeats(new, pairing.old_of_new);
    for (size_t row = 0; ok && row < new->rows; ++row) {
        add_rows(diff, &(Pair){{old, new}, {pairing.old_of_new[row], row}, threshold, new_repeats[row]});
    }
    for (size_t row = 0; ok && row < old->rows; ++row) {
        if (pairing.new_of_old[row] == NO_ROW) {
            add_rows(diff, &(Pair){{old, new}, {row, NO_ROW}, threshold, old_repeats[row]});
        }
    }
    if (ok) {
        warn_of_differences(old, new, &pairing, warnings);
        warn_of_lost_times(diff, warnings);
    }
    free(old_repeats);
    free(new_repeats);
    free(pairing.old_of_new);
    return ok && table_ok(diff, error);
}

bool table_diff(const Table *old, const Table *new, double threshold_percent, Table *diff, Text *warnings,
                Error *error) {
    *diff = table_new(&DIFF_TABLE);
    const TableKind *const odd = old->kind->key_roles != 0 ? new->kind : old->kind;
    if (odd->key_roles == 0) {
        return FAIL(error, ERROR_INPUT, "diff takes results of policy, verify or compare, and not a %s table%s",
                    odd->name, odd->diff_advice != NULL ? odd->diff_advice : "");
    }
    if (old->kind != new->kind) {
        return FAIL(error, ERROR_INPUT, "a %s table cannot be compared with a %s table", old->kind->name,
                    new->kind->name);
    }
    if (old->rows == 0 || new->rows == 0) {
        return FAIL(error, ERROR_INPUT, "the %s file has no rows, so there is nothing to compare",
                    new->rows == 0 ? "new" : "old");
    }
    for (uint32_t i = 0; i < 2; ++i) {
        const Table *const table = i == 0 ? old : new;
        const char *const age = i == 0 ? "old" : "new";
        if (rows_disturbed(table) > 0) {
            text_put_line(warnings, "%zu rows of the %s file were timed on a busy or throttled GPU, and get no verdict",
                          rows_disturbed(table), age);
        }
        if (rows_not_run(table) > 0) {
            text_put_line(warnings, "the %s file is incomplete: %zu of its rows were not run", age,
                          rows_not_run(table));
        }
    }
    if (table_is_from_nvbench(old) == table_is_from_nvbench(new)) {
        return join(old, new, threshold_percent, diff, warnings, error);
    }
    /* Against NVBench's results, ours go by the state names that their JSON export has. */
    json_t *const exported = nvbench_results(table_is_from_nvbench(old) ? new : old);
    Table ours = {0};
    const bool ok = nvbench_read(exported, old->kind, &ours, error) &&
                    join(table_is_from_nvbench(old) ? old : &ours, table_is_from_nvbench(new) ? new : &ours,
                         threshold_percent, diff, warnings, error);
    json_decref(exported);
    table_free(&ours);
    return ok;
}
