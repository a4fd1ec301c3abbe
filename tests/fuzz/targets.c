#include "tests/fuzz/targets.h"

#include "engine/engines/notation.h"
#include "engine/input/input.h"
#include "engine/input/npy.h"
#include "engine/jobs/diff/table.h"
#include "engine/jobs/jobs.h"
#include "engine/report/report.h"
#include "engine/table/formats.h"
#include "tuning/problem/operator_file.h"
#include "tuning/problem/size.h"
#include "tuning/profile/explain.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void require(bool holds, const char *property) {
    if (!holds) {
        (void)fprintf(stderr, "it should hold that %s\n", property);
        abort();
    }
}

static bool fuzz_policy(Text *text) {
    bool accepted = false;
    for (uint32_t i = 0; i < PRIMITIVE_COUNT * 5; ++i) {
        const Problem problem = problem_normalise((Problem){(Primitive)(i / 5), (Type)(i % 5), TYPE_I32, TYPE_I32});
        const SmLimits limits = sm_limits(90);
        Policy policy;
        Policy again;
        Error error;
        if (policy_parse(text->bytes, &problem, &policy, &error)) {
            require(policy_parse(policy_text(&policy, problem.primitive).text, &problem, &again, &error) &&
                        policy_same(&policy, &again, problem.primitive),
                    "a policy's text reads back");
            const Selection selection = select_given(&policy, &problem, &limits);
            require(!selection.runnable || selection.geometry.tile_items > 0, "a tile has items");
            accepted = true;
        }
    }
    return accepted;
}

/* The other values that flags take come along. */
static bool fuzz_sizes(Text *text) {
    Axes axes = {0};
    Error error;
    for (Type type = 0; type < TYPE_COUNT; ++type) {
        Scalar value = 0;
        Scalar again = 0;
        require(!scalar_parse(type, text->bytes, &value, &error) ||
                    (scalar_parse(type, scalar_text(type, value).text, &again, &error) &&
                     strcmp(scalar_text(type, again).text, scalar_text(type, value).text) == 0),
                "a value's text reads back");
    }
    bool accepted = false;
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        accepted |= axes_add(&axes, id, text->bytes, &error);
    }
    for (uint32_t i = 0; i < axes.axis[FIELD_N].count; ++i) {
        uint64_t again = 0;
        require(size_parse(size_text(axes.axis[FIELD_N].values[i]).text, &again, &error) &&
                    again == axes.axis[FIELD_N].values[i],
                "a size's text reads back");
    }
    return accepted;
}

static bool fuzz_profile(Text *text) {
    Profile profile;
    Error error;
    if (!profile_parse(&profile, "fuzz", text->bytes, text->length, &error)) {
        return false;
    }
    const Layers layers = {.rules = profile.rules};
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        const Problem problem = {primitive, TYPE_I32, TYPE_I32, TYPE_I32, .n = 1 << 20};
        const SmLimits limits = sm_limits(90);
        const Selection selection = select_policy(&layers, &problem, &limits, FORCE_NOTHING);
        Text explanation = {0};
        explain_selection(&explanation, &layers, &problem, &limits, FORCE_NOTHING, &selection);
        text_free(&explanation);
    }
    profile_free(&profile);
    return true;
}

static void write_every_form(const Table *table) {
    for (Format format = FORMAT_TABLE; format <= FORMAT_JSON; ++format) {
        Text out = {0};
        Error error;
        require(table_write(table, format, &out, &error), "a table can be written");
        text_free(&out);
    }
}

static bool fuzz_results(Text *text) {
    Table table;
    Table diff;
    Table again;
    Text warnings = {0};
    Text saved = {0};
    Error error;
    if (!table_parse(&table, "fuzz", text, TABLE_KINDS, &error)) {
        return false;
    }
    require(table_diff(&table, &table, 1, &diff, &warnings, &error) == (table.rows > 0),
            "a result can be compared with itself, unless it has no rows");
    for (size_t row = 0; row < diff.rows; ++row) {
        require(strstr(table_get(&diff, row, COLUMN_CHANGES), "only in") == NULL, "each row finds itself");
    }
    write_every_form(&diff);
    if (!table_is_from_nvbench(&table)) {
        write_every_form(&table);
        require(table_write(&table, FORMAT_CSV, &saved, &error) &&
                    table_parse(&again, "saved", &saved, TABLE_KINDS, &error) && again.rows == table.rows,
                "a result that was read can be saved and read again");
        table_free(&again);
    }
    table_free(&table);
    table_free(&diff);
    text_free(&warnings);
    return true;
}

static bool fuzz_npy(Text *text) {
    const size_t length = text->length;
    Type type = TYPE_COUNT;
    Error error;
    NpyHeader header;
    Text items = {0};
    const bool accepted = npy_parse_header(text, &header, &error) &&
                          npy_read(&header, text, &(Columns){MIN(header.count, 2), {(int32_t)header.count - 1, 0}},
                                   &(NpyWish){TYPE_U8, true}, &type, &items, &error);
    require(!accepted || (items.length < 2 * length && items.length % type_info(type)->bytes == 0),
            "an array has whole items");
    text_free(&items);
    return accepted;
}

static bool fuzz_input(Text *text) {
    const int32_t file = memfd_create("fuzz", 0);
    ShortText path;
    Input input = {0};
    Error error;
    Request request = request_default();
    FORMAT(path.text, "/proc/self/fd/%d", file);
    request.input = path.text;
    axes_set(&request.axes, FIELD_TYPE, text->length % 2 == 0 ? TYPE_I64 : TYPE_F32);
    const bool accepted = write_all(file, text->bytes, text->length) && input_load(&input, &request, &error);
    require(!accepted || input.arrays[primitive_values(input.problem.primitive)].length ==
                             input.problem.n * problem_value_bytes(&input.problem),
            "n counts the values");
    input_free(&input);
    (void)close(file);
    return accepted;
}

static size_t count_lines(const Text *text) {
    size_t lines = 0;
    for (size_t i = 0; i < text->length; ++i) {
        lines += text->bytes[i] == '\n';
    }
    return lines;
}

static bool fuzz_operator(Text *text) {
    OperatorFile file = {.name = {"fuzz.c"}};
    Error error;
    FORMAT(file.source.text, "%s", text->bytes);
    const bool accepted = operator_text_prepare(&file, &error);
    require(count_lines(&file.plain) == count_lines(&file.on_device), "both compilers see the same lines");
    text_free(&file.plain);
    text_free(&file.on_device);
    return accepted;
}

static const struct {
    const char *name;
    bool (*feed)(Text *text);
} targets[] = {{"policy", fuzz_policy}, {"sizes", fuzz_sizes}, {"profile", fuzz_profile},  {"results", fuzz_results},
               {"npy", fuzz_npy},       {"input", fuzz_input}, {"operator", fuzz_operator}};

const Names FUZZ_TARGETS = NAMES_OF("target", targets);

bool fuzz_one(uint32_t target, const void *bytes, size_t length) {
    Text text = {malloc(length + 1), length, length + 1}; /* with no slack, so that a sanitizer sees an overrun */
    require(text.bytes != NULL, "there is memory");
    memcpy(text.bytes, bytes, length);
    text.bytes[length] = '\0';
    const bool accepted = targets[target].feed(&text);
    text_free(&text);
    return accepted;
}
