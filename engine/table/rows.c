#include "engine/table/rows.h"

#include "engine/engines/notation.h"
#include "tuning/problem/size.h"
#include "util/memory.h"

#include <math.h>

void row_begin(Table *table, const Problem *problem, uint32_t sm) {
    table_add_row(table);
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        table_put(table, column_of_field(id), field_text(problem, id).text);
    }
    const OperatorFile *const file = operator_file_find(problem->op_file.text);
    if (file != NULL && problem_rounds(problem)) {
        table_printf(table, COLUMN_TOLERANCE, "%g",
                     operator_tolerance(file->source.tolerance, problem_accumulator(problem)));
    }
    table_put_count(table, COLUMN_SM, sm);
    table_put_count(table, COLUMN_FORMAT_VERSION, TABLE_FORMAT_VERSION);
}

void row_put_density(Table *table, FieldId field, uint64_t density) {
    if (field != FIELD_COUNT) {
        table_put(table, column_of_field(field), field_number_text(field, density).text);
    }
}

bool row_has_density(const Table *table, size_t row, FieldId field, uint64_t density) {
    return table_is(table, row, column_of_field(field), field_number_text(field, density).text);
}

void row_put_kept(Table *table, const Problem *problem, uint64_t selected) {
    if (primitive_has_flags(problem->primitive)) {
        table_put_real(table, COLUMN_KEPT_PCT, 100 * (double)selected / (double)problem->n, 2);
    }
}

void row_put_outcome(Table *table, const Outcome *outcome) {
    table_put(table, COLUMN_STATUS, names_at(&STATUS_NAMES, outcome->status));
    table_put(table, COLUMN_DETAIL, outcome->detail);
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
    table_put(table, COLUMN_HOST, provenance->host);
    table_put(table, COLUMN_INPUT, provenance->input);
    table_put(table, COLUMN_UUID, provenance->device.uuid.text);
    table_put(table, COLUMN_PCI_ADDRESS, provenance->device.pci_address.text);
    if (!provenance->device.choice.emulated) {
        table_put_count(table, COLUMN_DEVICE_ID, provenance->device.choice.index);
    }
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

void row_put_times(Table *table, Side side, const Statistics *times) {
    for (size_t i = 0; i < COUNT_OF(time_cells); ++i) {
        const double us = *(const double *)(const void *)((const uint8_t *)times + time_cells[i].offset);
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

/* Returns whether there is a time. */
static bool widen_if_disturbed(const Table *table, size_t row, Statistics *times) {
    if (table_filled(table, row, COLUMN_DISTURBED)) {
        times->low = 0;
        times->high = (double)INFINITY;
    }
    return times->median > 0;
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
    return widen_if_disturbed(table, row, times);
}

bool row_median(const Table *table, size_t row, Side side, Statistics *times) {
    times->median = table_real(table, row, column_of(side, COLUMN_REF_US));
    times->low = table_real(table, row, column_of(side, COLUMN_REF_LOW_US));
    times->high = table_real(table, row, column_of(side, COLUMN_REF_HIGH_US));
    return isnan(times->low) || isnan(times->high) ? row_times(table, row, side, times)
                                                   : widen_if_disturbed(table, row, times);
}

static RowLabel label_without(const Table *table, size_t row, FieldId left_out, uint32_t roles_left_out) {
    RowLabel label = {""};
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const bool is_shown = id != left_out && (COLUMNS[column_of_field(id)].role & roles_left_out) == 0;
        field_word(id, &FIELDS[id].label, is_shown ? table_get(table, row, column_of_field(id)) : "", label.text,
                   sizeof label.text);
    }
    memmove(label.text, label.text + (label.text[0] == ' '), strlen(label.text) + (label.text[0] != ' '));
    return label;
}

RowLabel row_label(const Table *table, size_t row) {
    return label_without(table, row, FIELD_COUNT, 0);
}

RowLabel row_label_without_data(const Table *table, size_t row) {
    return label_without(table, row, FIELD_COUNT, ROLE_DATA);
}

RowLabel row_short_label(const Table *table, size_t row) {
    return label_without(table, row, FIELD_PRIMITIVE, 0);
}

ShortText row_size(const Table *table, size_t row) {
    uint64_t n = 0;
    const ShortText word = short_printf("%s", table_get(table, row, COLUMN_N));
    return text_to_u64(word.text, &n) && n <= SIZE_MOST ? size_text(n) : word;
}

bool row_problem(const Table *table, size_t row, Problem *problem) {
    uint64_t n = 0;
    bool ok = true;
    for (FieldId id = 0; ok && id < FIELD_COUNT; ++id) {
        const char *const cell = table_get(table, row, column_of_field(id));
        uint64_t choice = 0;
        if (FIELDS[id].kind == FIELD_TEXT) {
            field_set(problem, id, *cell != '\0');
            ok = *cell == '\0' || field_set_item(problem, id, cell, &(Error){0});
        } else if (FIELDS[id].role == FIELD_ROLE_KIND && field_choice_parse(id, cell, &choice, &(Error){0}) &&
                   (field_takes(id, choice) || id == FIELD_OP)) {
            field_set(problem, id, choice);
        } else if (FIELDS[id].is_optional) {
            field_set(problem, id, FIELDS[id].usual);
        } else {
            ok = id != FIELD_PRIMITIVE && id != FIELD_TYPE;
        }
    }
    ok = ok && text_to_u64(table_get(table, row, COLUMN_N), &n) && n <= SIZE_MOST;
    problem->n = ok ? n : problem->n;
    return ok;
}

bool rows_agree_in(const Table *table, size_t a, size_t b, const Column *columns) {
    while (*columns != COLUMN_COUNT && table_cells_agree(table, a, b, *columns)) {
        ++columns;
    }
    return *columns == COLUMN_COUNT;
}

List rows_distinct(const Table *table, const Column *columns, size_t most) {
    List firsts = {0};
    for (size_t row = 0; row < table->rows && firsts.count < most; ++row) {
        size_t i = firsts.count;
        while (i > 0 && !rows_agree_in(table, *LIST_AT(&firsts, const size_t, i - 1), row, columns)) {
            --i;
        }
        if (i == 0) {
            LIST_PUSH(&firsts, row);
        }
    }
    return firsts;
}

bool rows_of_same_card(const Table *table, size_t a, size_t b) {
    return table_cells_agree(table, a, b, COLUMN_UUID) && table_cells_agree(table, a, b, COLUMN_HOST);
}

bool rows_share_card(const Table *a, size_t row, const Table *b, size_t other) {
    return table_is(b, other, COLUMN_UUID, table_get(a, row, COLUMN_UUID)) &&
           table_is(b, other, COLUMN_HOST, table_get(a, row, COLUMN_HOST));
}

bool rows_differ_in(const Table *table, Column column) {
    const char *first = "";
    for (size_t row = 0; row < table->rows; ++row) {
        const char *const cell = table_get(table, row, column);
        if (*first != '\0' && *cell != '\0' && strcmp(first, cell) != 0) {
            return true;
        }
        first = *first != '\0' ? first : cell;
    }
    return false;
}

bool row_check_status(Table *table, Error *error) {
    return names_parse(&STATUS_NAMES, table_get(table, table->rows - 1, COLUMN_STATUS), &(uint32_t){0}, error);
}

bool row_respell(Table *table, Column column, const Names *words, Error *error) {
    const char *const cell = table->strings.failed ? "" : table_get(table, table->rows - 1, column);
    uint32_t index = 0;
    if (*cell != '\0' && !names_parse(words, cell, &index, error)) {
        return FAIL_IN(error, "%s", COLUMNS[column].name);
    }
    table_put(table, column, *cell != '\0' ? names_at(words, index) : "");
    return true;
}

uint32_t row_word(const Table *table, size_t row, Column column, const Names *words, uint32_t otherwise) {
    (void)names_find(words, table_get(table, row, column), &otherwise);
    return otherwise;
}

Status row_status(const Table *table, size_t row) {
    return (Status)row_word(table, row, COLUMN_STATUS, &STATUS_NAMES, STATUS_FAIL);
}

static void put_tree(Table *table, const Description *description) {
    if (description->revision.text[0] != '\0') {
        table_put(table, COLUMN_CCCL, description->version.text);
        table_put(table, COLUMN_CCCL_REVISION, description->revision.text);
    }
    if (description->compiler.text[0] != '\0') {
        table_put(table, COLUMN_NVCC, description->compiler.text);
    }
}

void row_put_engine(Table *table, EngineId engine, const Description *description) {
    table_put(table, COLUMN_ENGINE, ENGINES[engine]->name);
    table_put(table, COLUMN_SOURCE_FILE, description->file.text);
    table_put(table, COLUMN_CUB_POLICY, description->printed);
    table_put(table, COLUMN_ACCUMULATOR, description->accumulator.text);
    if (description->policy.text[0] != '\0') {
        table_put(table, COLUMN_POLICY, description->policy.text);
    }
    put_tree(table, description);
}

EngineId row_engine(const Table *table, size_t row, Column column) {
    return (EngineId)row_word(table, row, column, engine_names(), ENGINE_DEFAULT);
}

void row_put_side_engine(Table *table, Side side, EngineId engine, const Description *description) {
    table_put(table, column_of(side, COLUMN_REF_ENGINE), ENGINES[engine]->name);
    table_put(table, column_of(side, COLUMN_REF_SOURCE_FILE), description->file.text);
    table_put(table, column_of(side, COLUMN_REF_CUB_POLICY), description->printed);
    table_put(table, column_of(side, COLUMN_REF_ACCUMULATOR), description->accumulator.text);
    table_put(table, column_of(side, COLUMN_REF_CCCL_REVISION), description->revision.text);
    if (description->policy.text[0] != '\0') {
        table_put(table, column_of(side, COLUMN_REF_POLICY), description->policy.text);
    }
    put_tree(table, description);
}

bool row_policy(const Table *table, size_t row, Column column, Policy *policy) {
    return policy_parse(table_get(table, row, column), &(Problem){0}, policy, &(Error){0});
}
