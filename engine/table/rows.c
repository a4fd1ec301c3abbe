#include "engine/table/rows.h"

#include "tuning/problem/size.h"

#include <math.h>

void row_begin(Table *table, const Problem *problem, uint32_t sm) {
    table_add_row(table);
    table_put(table, COLUMN_PRIMITIVE, names_at(&PRIMITIVE_NAMES, problem->primitive));
    table_put(table, COLUMN_TYPE, TYPES[problem->type].name);
    if (problem->primitive == PRIMITIVE_SCAN_BY_KEY) {
        table_put(table, COLUMN_KEY_TYPE, TYPES[problem->key_type].name);
    }
    if (problem_has_values(problem)) {
        table_put(table, COLUMN_OP, names_at(&OP_NAMES, problem->op));
        table_put(table, COLUMN_INCLUSIVE, problem->inclusive ? "true" : "false");
        table_put(table, COLUMN_INIT, problem->has_init ? scalar_text(problem->type, problem->init).text : "");
    } else {
        table_put(table, COLUMN_LENGTH_TYPE, TYPES[problem->length_type].name);
    }
    table_put(table, COLUMN_DETERMINISTIC, problem->deterministic ? "true" : "false");
    table_put_count(table, COLUMN_N, problem->n);
    table_put_count(table, COLUMN_SM, sm);
    table_put_count(table, COLUMN_FORMAT_VERSION, TABLE_FORMAT_VERSION);
}

void row_put_provenance(Table *table, const Provenance *provenance, uint32_t device_sm) {
    table_put(table, COLUMN_DEVICE, provenance->device.name);
    table_put_count(table, COLUMN_DEVICE_SM, device_sm);
    table_put(table, COLUMN_DRIVER, provenance->device.driver.text);
    table_put(table, COLUMN_NVRTC, provenance->device.nvrtc.text);
    table_put(table, COLUMN_VERSION, SCANSCOPE_VERSION);
    table_put(table, COLUMN_KERNEL_HASH, provenance->kernel_hash.text);
    table_put_count(table, COLUMN_SEED, provenance->seed);
    table_put(table, COLUMN_DATE, provenance->date.text);
}

static const struct {
    Column column;
    size_t offset;
} time_cells[] = {
    {COLUMN_REF_US, offsetof(Statistics, median)},    {COLUMN_REF_LOW_US, offsetof(Statistics, low)},
    {COLUMN_REF_HIGH_US, offsetof(Statistics, high)}, {COLUMN_REF_MIN_US, offsetof(Statistics, min)},
    {COLUMN_REF_Q1_US, offsetof(Statistics, q1)},     {COLUMN_REF_Q3_US, offsetof(Statistics, q3)},
    {COLUMN_REF_MAX_US, offsetof(Statistics, max)},   {COLUMN_REF_MEAN_US, offsetof(Statistics, mean)},
};

void row_put_engine(Table *table, Side side, bool is_cub) {
    table_put(table, side == SIDE_REF ? COLUMN_REF_ENGINE : COLUMN_CMP_ENGINE, is_cub ? ENGINE_CUB : ENGINE_OURS);
}

const char *row_engine(const Table *table, size_t row, Side side) {
    return table_get(table, row, side == SIDE_REF ? COLUMN_REF_ENGINE : COLUMN_CMP_ENGINE);
}

void row_put_times(Table *table, Side side, const Statistics *times) {
    for (size_t i = 0; i < COUNT_OF(time_cells); ++i) {
        double us = 0;
        memcpy(&us, (const uint8_t *)times + time_cells[i].offset, sizeof us);
        table_put_real(table, column_of(side, time_cells[i].column), us, 3);
    }
    table_put_real(table, column_of(side, COLUMN_REF_NOISE), 100 * times->deviation / times->mean, 3);
    table_put_count(table, column_of(side, COLUMN_REF_SAMPLES), times->count);
    char bins[HISTOGRAM_BINS * 11] = "";
    for (uint32_t i = 0; i < HISTOGRAM_BINS; ++i) {
        APPEND(bins, "%s%u", i > 0 ? " " : "", times->histogram[i]);
    }
    table_put(table, column_of(side, COLUMN_REF_HISTOGRAM), bins);
}

void row_histogram(const Table *table, size_t row, Side side, uint32_t bins[HISTOGRAM_BINS]) {
    const char *cursor = table_get(table, row, column_of(side, COLUMN_REF_HISTOGRAM));
    for (uint32_t i = 0; i < HISTOGRAM_BINS; ++i) {
        ShortText bin;
        uint64_t count = 0;
        bins[i] =
            text_split(&cursor, " ", bin.text, sizeof bin.text) && text_to_u64(bin.text, &count) ? (uint32_t)count : 0;
    }
}

bool row_times(const Table *table, size_t row, Side side, Statistics *times) {
    for (size_t i = 0; i < COUNT_OF(time_cells); ++i) {
        const double us = table_real(table, row, column_of(side, time_cells[i].column));
        memcpy((uint8_t *)times + time_cells[i].offset, &us, sizeof us);
    }
    const double own_count = table_real(table, row, column_of(side, COLUMN_REF_SAMPLES));
    const double count = isnan(own_count) ? table_real(table, row, COLUMN_SAMPLES) : own_count;
    times->count = count >= 1 && count <= UINT32_MAX ? (uint32_t)count : 0;
    times->mean = isnan(times->mean) ? times->median : times->mean;
    times->deviation = table_real(table, row, column_of(side, COLUMN_REF_NOISE)) / 100 * times->mean;
    if (isnan(times->low) || isnan(times->high)) { /* 1.96 standard errors of a normal sample's median */
        const double margin = 1.96 * 1.2533 * times->deviation / sqrt(times->count);
        times->low = isfinite(margin) ? times->median - margin : 0;
        times->high = isfinite(margin) ? times->median + margin : (double)INFINITY;
    }
    return times->median > 0;
}

bool row_median(const Table *table, size_t row, Side side, Statistics *times) {
    times->median = table_real(table, row, column_of(side, COLUMN_REF_US));
    times->low = table_real(table, row, column_of(side, COLUMN_REF_LOW_US));
    times->high = table_real(table, row, column_of(side, COLUMN_REF_HIGH_US));
    return isnan(times->low) || isnan(times->high) ? row_times(table, row, side, times) : times->median > 0;
}

RowLabel row_label(const Table *table, size_t row) {
    static const struct {
        Column column;
        const char *before, *after, *usual;
    } parts[] = {
        {COLUMN_PRIMITIVE, "", "", ""},
        {COLUMN_TYPE, " ", "", ""},
        {COLUMN_KEY_TYPE, " by ", "", ""},
        {COLUMN_OP, " ", "", "sum"},
        {COLUMN_LENGTH_TYPE, " (", " lengths)", "i32"},
        {COLUMN_MAX_RUN, " (runs to ", ")", ""},
    };
    RowLabel label = {""};
    for (size_t i = 0; i < COUNT_OF(parts); ++i) {
        const char *const cell = table_get(table, row, parts[i].column);
        if (*cell != '\0' && !text_same(cell, parts[i].usual)) {
            APPEND(label.text, "%s%s%s", parts[i].before, cell, parts[i].after);
        }
    }
    if (table_is(table, row, COLUMN_DETERMINISTIC, "true")) {
        APPEND(label.text, " deterministic");
    }
    return label;
}

ShortText row_size(const Table *table, size_t row) {
    uint64_t n = 0;
    ShortText word;
    FORMAT(word.text, "%s", table_get(table, row, COLUMN_N));
    return text_to_u64(word.text, &n) && n <= SIZE_MOST ? size_text(n) : word;
}

bool row_problem(const Table *table, size_t row, Problem *problem) {
    uint32_t primitive = 0;
    uint32_t type = 0;
    uint32_t key_type = problem->key_type;
    uint32_t length_type = problem->length_type;
    uint32_t op = problem->op;
    if (!names_find(&PRIMITIVE_NAMES, table_get(table, row, COLUMN_PRIMITIVE), &primitive) ||
        !names_find(&TYPE_NAMES, table_get(table, row, COLUMN_TYPE), &type)) {
        return false;
    }
    (void)names_find(&TYPE_NAMES, table_get(table, row, COLUMN_KEY_TYPE), &key_type);
    (void)names_find(&TYPE_NAMES, table_get(table, row, COLUMN_LENGTH_TYPE), &length_type);
    (void)names_find(&OP_NAMES, table_get(table, row, COLUMN_OP), &op);
    *problem = (Problem){.primitive = (Primitive)primitive,
                         .type = (Type)type,
                         .key_type = (Type)key_type,
                         .length_type = length_type == TYPE_I64 ? TYPE_I64 : TYPE_I32,
                         .op = (Op)op,
                         .deterministic = table_is(table, row, COLUMN_DETERMINISTIC, "true")};
    return text_to_u64(table_get(table, row, COLUMN_N), &problem->n) && problem->n <= SIZE_MOST;
}

size_t rows_of_kernel(const Table *table, size_t first) {
    size_t end = first + 1;
    while (end < table->rows && table_rows_agree(table, first, end, COLUMN_PRIMITIVE, COLUMN_OP) &&
           table_rows_agree(table, first, end, COLUMN_DETERMINISTIC, COLUMN_DETERMINISTIC) &&
           table_rows_agree(table, first, end, COLUMN_SM, COLUMN_SM) &&
           table_rows_agree(table, first, end, COLUMN_ALGORITHM, COLUMN_POLICY)) {
        ++end;
    }
    return end - first;
}

Status row_status(const Table *table, size_t row) {
    uint32_t status = STATUS_FAIL;
    (void)names_find(&STATUS_NAMES, table_get(table, row, COLUMN_STATUS), &status);
    return (Status)status;
}

ShortText row_brief_policy(const Table *table, size_t row) {
    const Problem any = {0};
    Policy policy;
    Error ignored;
    ShortText word;
    FORMAT(word.text, "%s", table_get(table, row, COLUMN_ALGORITHM));
    return policy_parse(table_get(table, row, COLUMN_POLICY), &any, &policy, &ignored) ? policy_brief(&policy) : word;
}

size_t rows_not_run(const Table *table) {
    size_t count = 0;
    for (size_t row = 0; table_has(table, COLUMN_STOPPED) && row < table->rows; ++row) {
        count += !table_is(table, row, COLUMN_STOPPED, "");
    }
    return count;
}

Status rows_worst_status(const Table *table, size_t first, size_t count) {
    Status worst = STATUS_SKIP;
    for (size_t row = first; row < first + count && !status_is_bad(worst); ++row) {
        const Status status = row_status(table, row);
        worst = status != STATUS_SKIP ? status : worst;
    }
    return worst;
}
