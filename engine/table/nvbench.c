#include "engine/table/formats.h"

#include "engine/table/rows.h"

#include <math.h>

#define TIME_TAG "nv/cold/time/gpu/"

/* A state that is being made. Its name grows by a word for each axis. */
typedef struct {
    json_t *benchmark, *values;
    Text name;
} State;

static void add_summary(json_t *summaries, const char *tag, const char *hint, double value) {
    const bool whole = strcmp(hint, "sample_size") == 0;
    const ShortText text = short_printf(whole ? "%.0f" : "%.10g", value);
    if (isfinite(value)) {
        (void)json_array_append_new(summaries, json_pack("{s:s, s:s, s:s, s:[{s:s, s:s, s:s}]}", "tag", tag, "name",
                                                         tag, "hint", hint, "data", "name", "value", "type",
                                                         whole ? "int64" : "float64", "value", text.text));
    }
}

static json_t *summaries_of(const Table *table, size_t row, Side side, const Statistics *times) {
    const struct {
        const char *tag;
        double us;
    } durations[] = {
        {TIME_TAG "min", times->min},
        {TIME_TAG "max", times->max},
        {TIME_TAG "mean", times->mean},
        {TIME_TAG "q1", times->q1},
        {TIME_TAG "median", times->median},
        {TIME_TAG "q3", times->q3},
        {TIME_TAG "stdev/absolute", times->deviation},
        {TIME_TAG "iqr/absolute", times->q3 - times->q1},
    };
    json_t *const summaries = json_array();
    add_summary(summaries, "nv/cold/sample_size", "sample_size", times->count);
    for (size_t i = 0; i < COUNT_OF(durations); ++i) {
        add_summary(summaries, durations[i].tag, "duration", durations[i].us * 1e-6);
    }
    add_summary(summaries, TIME_TAG "stdev/relative", "percentage", times->deviation / times->mean);
    add_summary(summaries, TIME_TAG "iqr/relative", "percentage", (times->q3 - times->q1) / times->median);
    add_summary(summaries, "nv/cold/sm_clock_rate/mean", "frequency", table_real(table, row, COLUMN_CLOCK_MHZ) * 1e6);
    add_summary(summaries, "nv/cold/bw/global/bytes_per_second", "byte_rate",
                table_real(table, row, column_of(side, COLUMN_REF_GBPS)) * 1e9);
    return summaries;
}

/* Records the value in the benchmark's axis too. An empty cell is no value. */
static void add_axis_value(State *state, const char *name, const char *type, const char *cell, const char *shown) {
    json_t *const known = json_object_get(state->benchmark, "axes");
    if (name == NULL || *cell == '\0') {
        return;
    }
    text_printf(&state->name, " %s=%s", name, shown);
    if (json_find_named(known, "name", name) == NULL) {
        (void)json_array_append_new(
            known, json_pack("{s:s, s:s, s:s, s:[]}", "name", name, "type", type, "flags", "", "values"));
    }
    json_t *const seen = json_object_get(json_find_named(known, "name", name), "values");
    if (json_find_named(seen, "input_string", shown) == NULL) {
        (void)json_array_append_new(seen, json_pack("{s:o, s:s, s:o}", "input_string", json_text(shown), "description",
                                                    "", "value", json_text(cell)));
    }
    (void)json_array_append_new(state->values,
                                json_pack("{s:s, s:s, s:o}", "name", name, "type", type, "value", json_text(cell)));
}

static void add_state(json_t *benchmark, json_t *names, const Table *table, size_t row, Side side, int32_t device) {
    const char *const contestant = table_get(table, row, column_of(side, COLUMN_REF));
    State state = {benchmark, json_array()};
    text_printf(&state.name, "%s Device=%d", table_get(table, row, COLUMN_PRIMITIVE), device);
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const char *const cell = id != FIELD_N ? table_get(table, row, column_of_field(id)) : "";
        add_axis_value(&state, FIELDS[id].nvbench, column_kind(column_of_field(id)) == CELLS_WHOLE ? "int64" : "string",
                       cell, cell);
    }
    add_axis_value(&state, FIELDS[FIELD_N].nvbench, "int64", table_get(table, row, COLUMN_N),
                   row_size(table, row).text);
    if (table_is(table, row, COLUMN_CACHE, "warm")) { /* so that NVBench's scripts pair it with no cold state */
        add_axis_value(&state, "Cache", "string", "warm", "warm");
    }
    add_axis_value(&state, "Contestant", "string", contestant, contestant);
    const char *const name = state.name.bytes;
    if (!state.name.failed && json_object_get(names, name) == NULL) { /* the ref side repeats in a problem's rows */
        Statistics times;
        const bool timed = row_times(table, row, side, &times);
        (void)json_object_set_new_nocheck(names, name, json_true());
        (void)json_array_append_new(
            json_object_get(benchmark, "states"),
            json_pack("{s:o, s:i, s:i, s:O, s:o, s:b, s:o}", "name", json_text(strstr(name, "Device=")), "device",
                      device, "type_config_index", 0, "axis_values", state.values, "summaries",
                      timed ? summaries_of(table, row, side, &times) : json_null(), "is_skipped", !timed, "skip_reason",
                      json_text(timed ? "" : table_get(table, row, COLUMN_DETAIL))));
    }
    json_decref(state.values);
    text_free(&state.name);
}

json_t *nvbench_results(const Table *table) {
    json_t *const benchmarks = json_array();
    json_t *const devices = json_array();
    json_t *const names = json_object();
    for (size_t row = 0; row < table->rows; ++row) {
        const char *const primitive = table_get(table, row, COLUMN_PRIMITIVE);
        const double sm = table_real(table, row, COLUMN_DEVICE_SM);
        if (row == 0 || !rows_of_same_card(table, row - 1, row)) {
            (void)json_array_append_new(devices, json_pack("{s:i, s:o, s:i}", "id", (int32_t)json_array_size(devices),
                                                           "name", json_text(table_get(table, row, COLUMN_DEVICE)),
                                                           "sm_version", sm > 0 && sm < 1e6 ? 10 * (int32_t)sm : 0));
        }
        if (json_find_named(benchmarks, "name", primitive) == NULL) {
            (void)json_array_append_new(benchmarks,
                                        json_pack("{s:o, s:i, s:[], s:[], s:[]}", "name", json_text(primitive), "index",
                                                  (int32_t)json_array_size(benchmarks), "devices", "axes", "states"));
        }
        const int32_t device = (int32_t)json_array_size(devices) - 1;
        json_t *const benchmark = json_find_named(benchmarks, "name", primitive);
        json_t *const used = json_object_get(benchmark, "devices");
        if (json_array_size(used) == 0 ||
            json_integer_value(json_array_get(used, json_array_size(used) - 1)) != device) {
            (void)json_array_append_new(used, json_integer(device));
        }
        add_state(benchmark, names, table, row, SIDE_REF, device);
        add_state(benchmark, names, table, row, SIDE_CMP, device);
    }
    json_decref(names);
    return json_pack("{s:{s:[s,s], s:{s:{s:i, s:i, s:i, s:s}, s:{s:s}}}, s:o, s:o}", "meta", "argv", "scanscope",
                     "compare", "version", "json", "major", 1, "minor", 0, "patch", 0, "string", "1.0.0", "scanscope",
                     "string", SCANSCOPE_VERSION, "devices", devices, "benchmarks", benchmarks);
}
