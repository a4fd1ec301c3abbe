#include "engine/table/formats.h"
#include "util/numbers.h"

#include <math.h>

/* Times are in seconds, and noise is a fraction. What a file lacks is NaN. */
typedef struct {
    double median, mean, noise, samples;
    bool on_cpu;
} Measured;

static Table new_table(const TableKind *kind) {
    Table table = table_new(kind);
    table_add_column(&table, COLUMN_CASE);
    return table;
}

/* Where there is no median, the mean stands in for it. NVBench skips a state that crashes. */
static void put_times(Table *table, const Measured *times, const char *skip_reason) {
    table_put(table, COLUMN_CMP_ENGINE, times->on_cpu ? "nvbench-cpu" : "nvbench");
    if (times->mean > 0 || times->median > 0) {
        table_put_real(table, COLUMN_CMP_US, 1e6 * (times->median > 0 ? times->median : times->mean), 6);
        table_put_real(table, COLUMN_CMP_MEAN_US, 1e6 * times->mean, 6);
        table_put_real(table, COLUMN_CMP_NOISE, 100 * times->noise, 4);
        table_put_real(table, COLUMN_SAMPLES, times->samples, 0);
        return;
    }
    table_put(table, COLUMN_CMP_ENGINE, "");
    table_put(table, COLUMN_STATUS, "SKIP");
    table_put(table, COLUMN_DETAIL, *skip_reason != '\0' ? skip_reason : "it has no time");
    table_put(table, COLUMN_CMP_CHECK, strstr(skip_reason, "Unexpected error") != NULL ? "FAULT" : "");
}

static bool check_timed(const Table *table, Error *error) {
    return table_ok(table, error) &&
           (table_count_filled(table, COLUMN_CMP_US) > 0 ||
            FAIL(error, ERROR_INPUT, "none of its %zu NVBench states has a time", table->rows));
}

static const char *text_of(const json_t *object, const char *key) {
    const char *const text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

/* An unversioned file keeps objects by name where a later one has arrays. */
static const json_t *member(const json_t *collection, const char *key, const char *name) {
    return json_is_object(collection) ? json_object_get(collection, name) : json_find_named(collection, key, name);
}

static double summary_value(const json_t *state, const char *tag) {
    const json_t *const summary = tag != NULL ? member(json_object_get(state, "summaries"), "tag", tag) : NULL;
    const json_t *const data = json_object_get(summary, "data");
    const json_t *const value = json_object_get(member(data != NULL ? data : summary, "name", "value"), "value");
    double number = json_number_value(value);
    return json_is_number(value) || (json_is_string(value) && text_to_double(json_string_value(value), &number))
               ? number
               : (double)NAN;
}

static Measured times_of(const json_t *state) {
    static const struct {
        const char *median, *mean, *noise, *samples;
    } kinds[] = {
        {"nv/cold/time/gpu/median", "nv/cold/time/gpu/mean", "nv/cold/time/gpu/stdev/relative", "nv/cold/sample_size"},
        {"nv/cpu_only/time/cpu/median", "nv/cpu_only/time/cpu/mean", "nv/cpu_only/time/cpu/stdev/relative",
         "nv/cpu_only/sample_size"},
        {NULL, "Average GPU Time (Cold)", "GPU Relative Standard Deviation (Cold)", "Number of Samples (Cold)"},
    };
    Measured times = {(double)NAN, (double)NAN};
    for (size_t i = 0; i < COUNT_OF(kinds) && isnan(times.median) && isnan(times.mean); ++i) {
        times = (Measured){summary_value(state, kinds[i].median), summary_value(state, kinds[i].mean),
                           summary_value(state, kinds[i].noise), summary_value(state, kinds[i].samples),
                           strstr(kinds[i].mean, "cpu_only") != NULL};
    }
    return times;
}

static void read_state(const json_t *root, const json_t *benchmark, const char *name, const json_t *state,
                       Table *table) {
    const json_t *const devices = json_object_get(root, "devices");
    const json_t *const id = json_object_get(state, "device");
    const Measured times = times_of(state);
    if (strncmp(name, "Device=", strlen("Device=")) == 0) {
        name += strcspn(name, " ");
        name += strspn(name, " ");
    }
    table_add_row(table);
    table_put(table, COLUMN_PRIMITIVE, text_of(benchmark, "name"));
    table_put(table, COLUMN_CASE, name);
    table_put_real(table, COLUMN_DEVICE_ID, json_is_number(id) ? json_number_value(id) : (double)NAN, 0);
    put_times(table, &times, text_of(state, "skip_reason"));
    for (size_t i = 0; i < json_array_size(devices); ++i) {
        if (json_equal(json_object_get(json_array_get(devices, i), "id"), id)) {
            table_put(table, COLUMN_DEVICE, text_of(json_array_get(devices, i), "name"));
        }
    }
}

bool nvbench_read(const json_t *root, const TableKind *kind, Table *table, Error *error) {
    const json_t *const benchmarks = json_object_get(root, "benchmarks");
    const json_t *const version = json_object_get(json_object_get(json_object_get(root, "meta"), "version"), "json");
    if (json_number_value(json_object_get(version, "major")) > 1) {
        return FAIL(error, ERROR_INPUT, "NVBench's JSON version %.0f is newer than this scanscope reads (1)",
                    json_number_value(json_object_get(version, "major")));
    }
    *table = new_table(kind);
    for (size_t i = 0; i < json_array_size(benchmarks); ++i) {
        const json_t *const benchmark = json_array_get(benchmarks, i);
        json_t *const states = json_object_get(benchmark, "states");
        const char *name = NULL;
        const json_t *state = NULL;
        json_object_foreach(states, name, state) {
            read_state(root, benchmark, name, state, table);
        }
        for (size_t j = 0; j < json_array_size(states); ++j) {
            read_state(root, benchmark, text_of(json_array_get(states, j), "name"), json_array_get(states, j), table);
        }
    }
    return (table->rows > 0 ||
            FAIL(error, ERROR_INPUT, "it holds neither scanscope's rows nor NVBench benchmarks with states")) &&
           check_timed(table, error);
}

enum { MOST_CSV_COLUMNS = 1024 };

typedef struct {
    const Sheet *sheet;
    size_t header;
    int32_t width, benchmark, device, device_name;
    bool is_axis[MOST_CSV_COLUMNS];
    Marks marks;
} Csv;

bool nvbench_is_csv(const Sheet *sheet) {
    size_t header = 0;
    return sheet_find_header(sheet, "Benchmark", &header) && sheet_column(sheet, header, "Skipped") != SHEET_NO_COLUMN;
}

static const char *title_of(const Csv *csv, int32_t column) {
    return sheet_cell(csv->sheet, csv->header, column);
}

/* pandas numbers a repeated name, as in Noise.1. */
static bool is_titled(const Csv *csv, int32_t column, const char *title) {
    const ShortText plain = short_printf("%.*s", (int32_t)strcspn(title_of(csv, column), "."), title_of(csv, column));
    return sheet_same_name(plain.text, title);
}

static bool is_measurement(const Csv *csv, int32_t column) {
    static const char *const titles[] = {"Samples", "Noise",   "Batch",    "BWPeak",    "BWUtil",
                                         "HBWPeak", "LoadEff", "StoreEff", "L1HitRate", "L2HitRate"};
    bool found = strcasestr(title_of(csv, column), "sec)") != NULL ||
                 strcasestr(title_of(csv, column), "(bytes)") != NULL ||
                 strcasestr(title_of(csv, column), "(Hz)") != NULL;
    for (size_t i = 0; i < COUNT_OF(titles); ++i) {
        found |= is_titled(csv, column, titles[i]);
    }
    return found;
}

/* Columns stand in the order in which they first occur. So the first benchmark's axes come before Skipped and its
 * measurements after it, and other benchmarks' axes come later still. If the columns were moved, any but a known
 * measurement is an axis. */
static void find_axes(Csv *csv) {
    const Sheet *const sheet = csv->sheet;
    const int32_t skipped = sheet_column(sheet, csv->header, "Skipped");
    const size_t first = csv->header + 1;
    const bool as_written =
        csv->benchmark == 0 && csv->device == 1 && sheet_column(sheet, csv->header, "Samples") > skipped;
    for (int32_t column = 0; column < csv->width; ++column) {
        bool axis = column != csv->benchmark && column != csv->device && column != csv->device_name &&
                    column != skipped && *title_of(csv, column) != '\0' && !is_measurement(csv, column);
        for (size_t row = first;
             axis && as_written && column > skipped && row < sheet_rows(sheet) &&
             strcmp(sheet_cell(sheet, row, csv->benchmark), sheet_cell(sheet, first, csv->benchmark)) == 0;
             ++row) {
            axis = *sheet_known(sheet_cell(sheet, row, column)) == '\0';
        }
        csv->is_axis[column] = axis;
    }
}

/* Names the state as the JSON does, so that the two pair: a power of two as 2^20, not again in digits, and a fraction
 * to five digits. */
static bool name_state(const Csv *csv, size_t row, Text *name, Error *error) {
    for (int32_t column = 0; column < csv->width; ++column) {
        const char *const title = title_of(csv, column);
        const char *const cell = sheet_known(sheet_cell(csv->sheet, row, column));
        const char *const power = strstr(title, " (pow2)");
        NumberText number;
        double real = 0;
        if (!csv->is_axis[column] || *cell == '\0') {
            continue;
        }
        if (strchr(cell, 'E') != NULL && !number_check_unrounded(cell, error)) { /* NVBench writes a small e */
            return FAIL_IN(error, "%.60s", title);
        }
        text_printf(name, "%s%.*s=", name->length > 0 ? " " : "",
                    (int32_t)(power != NULL ? (size_t)(power - title) : strlen(title)), title);
        if (marks_read(&csv->marks, cell, false, &number, &(Error){0}) && text_to_double(number.text, &real) &&
            strpbrk(cell, ".,") != NULL) {
            text_printf(name, real == rint(real) ? "%.0f" : "%.5g", real);
        } else {
            text_put(name, cell);
        }
        column += power != NULL;
    }
    return true;
}

static bool read_number(const Csv *csv, size_t row, int32_t column, double *real, Error *error) {
    const char *const cell = sheet_known(sheet_cell(csv->sheet, row, column));
    NumberText number;
    *real = (double)NAN;
    return *cell == '\0' || text_same(cell, "inf") ||
           (marks_read(&csv->marks, cell, false, &number, error) &&
            (text_to_double(number.text, real) ||
             FAIL(error, ERROR_INPUT, "%s should be a number, not '%.40s'", title_of(csv, column), cell)));
}

/* Names repeat, so this is the first such column that the row fills. */
static int32_t filled_column(const Csv *csv, size_t row, const char *title) {
    for (int32_t column = 0; column < csv->width; ++column) {
        if (is_titled(csv, column, title) && *sheet_known(sheet_cell(csv->sheet, row, column)) != '\0') {
            return column;
        }
    }
    return SHEET_NO_COLUMN;
}

/* Each time is followed by its own Noise. */
static bool read_csv_row(const Csv *csv, size_t row, Table *table, Error *error) {
    const int32_t on_gpu = filled_column(csv, row, "GPU Time (sec)");
    const int32_t time = on_gpu != SHEET_NO_COLUMN ? on_gpu : filled_column(csv, row, "CPU Time (sec)");
    const int32_t noise = time != SHEET_NO_COLUMN && is_titled(csv, time + 1, "Noise") ? time + 1 : SHEET_NO_COLUMN;
    Measured times = {.median = (double)NAN, .on_cpu = on_gpu == SHEET_NO_COLUMN};
    double id = 0;
    Text name = {0};
    if (sheet_width(csv->sheet, row) > (uint32_t)csv->width) {
        return FAIL(error, ERROR_INPUT, "%u cells, but the header has %d", sheet_width(csv->sheet, row), csv->width);
    }
    const char *const skipped = sheet_cell(csv->sheet, row, sheet_column(csv->sheet, csv->header, "Skipped"));
    if (!text_same(skipped, "yes") && !text_same(skipped, "no")) {
        return FAIL(error, ERROR_INPUT, "Skipped should be Yes or No, not '%.40s'", skipped);
    }
    if (!read_number(csv, row, time, &times.mean, error) || !read_number(csv, row, noise, &times.noise, error) ||
        !read_number(csv, row, filled_column(csv, row, "Samples"), &times.samples, error) ||
        !read_number(csv, row, csv->device, &id, error) || !name_state(csv, row, &name, error)) {
        text_free(&name);
        return false;
    }
    table_add_row(table);
    table_put(table, COLUMN_PRIMITIVE, sheet_cell(csv->sheet, row, csv->benchmark));
    table_put_text(table, COLUMN_CASE, &name);
    table_put(table, COLUMN_DEVICE, sheet_cell(csv->sheet, row, csv->device_name));
    table_put_real(table, COLUMN_DEVICE_ID, id, 0);
    put_times(table, &times, "");
    return true;
}

bool nvbench_read_csv(const Sheet *sheet, const char *path, const TableKind *kind, Table *table, Error *error) {
    Csv csv = {.sheet = sheet};
    int32_t columns[MOST_CSV_COLUMNS];
    (void)sheet_find_header(sheet, "Benchmark", &csv.header);
    if (sheet_width(sheet, csv.header) > MOST_CSV_COLUMNS) {
        return FAIL(error, ERROR_INPUT, "%s: more than %d columns", path, MOST_CSV_COLUMNS);
    }
    if (!sheet_check_titles(sheet, path, csv.header, error)) {
        return false;
    }
    csv.width = (int32_t)sheet_width(sheet, csv.header);
    csv.benchmark = sheet_column(sheet, csv.header, "Benchmark");
    csv.device = sheet_column(sheet, csv.header, "Device");
    csv.device_name = sheet_column(sheet, csv.header, "Device Name");
    for (int32_t column = 0; column < csv.width; ++column) {
        columns[column] = column;
    }
    csv.marks = marks_of(sheet, csv.header + 1, columns, (size_t)csv.width);
    find_axes(&csv);
    *table = new_table(kind);
    for (size_t row = csv.header + 1; row < sheet_rows(sheet); ++row) {
        if (!read_csv_row(&csv, row, table, error)) {
            return FAIL_IN(error, "%s:%u", path, sheet_line(sheet, row));
        }
    }
    return check_timed(table, error) || FAIL_IN(error, "%s", path);
}
