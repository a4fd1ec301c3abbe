#include "tuning/profile/save.h"

#include "tuning/problem/size.h"
#include "tuning/profile/profile.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum { IDENTIFYING_CELLS = 12, MOST_CELLS = IDENTIFYING_CELLS + KNOB_COUNT + 2 };

typedef struct {
    uint32_t count;
    const char *columns[MOST_CELLS];
    char values[MOST_CELLS][160];
} NewRow;

static void put(NewRow *row, const char *column, bool applies, const char *value) {
    row->columns[row->count] = column;
    FORMAT(row->values[row->count], "%s", applies ? value : "");
    ++row->count;
}

static NewRow row_of(const NewRule *rule) {
    const Problem *const problem = &rule->problem;
    NewRow row = {0};
    put(&row, "format_version", true, size_text(PROFILE_FORMAT_VERSION).text);
    put(&row, "primitive", true, names_at(&PRIMITIVE_NAMES, problem->primitive));
    put(&row, "sm_min", true, size_text(rule->sm).text);
    put(&row, "sm_max", true, size_text(rule->sm).text);
    put(&row, "type", true, TYPES[problem->type].name);
    put(&row, "key_type", problem->primitive == PRIMITIVE_SCAN_BY_KEY, TYPES[problem->key_type].name);
    put(&row, "length_type", !problem_has_values(problem), TYPES[problem->length_type].name);
    put(&row, "op", problem_has_values(problem), names_at(&OP_NAMES, problem->op));
    put(&row, "deterministic", problem_rounds(problem), problem->deterministic ? "true" : "false");
    put(&row, "n_min", rule->n_min > 0, size_text(rule->n_min).text);
    put(&row, "n_max", rule->n_max < SIZE_MOST, size_text(rule->n_max).text);
    put(&row, "algorithm", true, names_at(&ALGORITHM_NAMES, rule->policy.algorithm));
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        put(&row, KNOBS[id].column, KNOBS[id].part == rule->policy.algorithm, knob_text(&rule->policy, id).text);
    }
    put(&row, "origin", true, names_at(&ORIGIN_NAMES, ORIGIN_USER));
    put(&row, "source", true, rule->source);
    return row;
}

static void write_cell(Text *out, uint32_t place, const char *cell) {
    text_put(out, place > 0 ? "," : "");
    sheet_write_cell(out, cell);
}

static void write_old_row(Text *out, const Sheet *sheet, size_t row, uint32_t width) {
    for (uint32_t i = 0; i < width; ++i) {
        write_cell(out, i, sheet_cell(sheet, row, (int32_t)i));
    }
}

static bool is_replaced(const Sheet *sheet, size_t header, size_t row, const NewRow *added) {
    bool same = true;
    for (uint32_t i = 0; same && i < IDENTIFYING_CELLS; ++i) {
        same = text_same(sheet_cell(sheet, row, sheet_column(sheet, header, added->columns[i])), added->values[i]);
    }
    return same;
}

/* The old columns keep their places, and those that the file lacks follow them. */
static void merge(const Sheet *sheet, const NewRow *added, Text *out) {
    size_t header = 0;
    (void)sheet_find_header(sheet, "format_version", &header);
    const uint32_t old_width = sheet_width(sheet, header);
    uint32_t width = old_width;
    uint32_t places[MOST_CELLS];
    for (size_t row = 0; row <= header; ++row) {
        text_put(out, row > 0 ? "\n" : "");
        write_old_row(out, sheet, row, old_width > sheet_width(sheet, row) ? old_width : sheet_width(sheet, row));
    }
    for (uint32_t i = 0; i < added->count; ++i) {
        const int32_t column = sheet_column(sheet, header, added->columns[i]);
        places[i] = column != SHEET_NO_COLUMN ? (uint32_t)column : width++;
        if (column == SHEET_NO_COLUMN) {
            write_cell(out, places[i], added->columns[i]);
        }
    }
    text_put(out, "\n");
    for (uint32_t place = 0; place < width; ++place) {
        const char *value = "";
        for (uint32_t i = 0; i < added->count; ++i) {
            value = places[i] == place ? added->values[i] : value;
        }
        write_cell(out, place, value);
    }
    text_put(out, "\n");
    for (size_t row = header + 1; row < sheet_rows(sheet); ++row) {
        if (!is_replaced(sheet, header, row, added)) {
            write_old_row(out, sheet, row, width);
            text_put(out, "\n");
        }
    }
}

bool profile_save_rule(const char *folder, const char *name, const NewRule *rule, Error *error) {
    static const char empty[] = "format_version\n";
    const Path path = path_join(folder, name);
    if (!folder_create(folder, error)) {
        return false;
    }
    const int32_t lock = open(folder, O_RDONLY | O_CLOEXEC); /* the file itself is about to be replaced */
    (void)flock(lock, LOCK_EX);
    const NewRow added = row_of(rule);
    Profile old = {0};
    Profile new = {0};
    Text out = {0};
    bool ok = file_exists(path.text) ? profile_read(&old, path.text, error)
                                     : profile_parse(&old, name, empty, strlen(empty), error);
    if (ok) {
        merge(&old.sheet, &added, &out);
    }
    ok = ok && (!out.failed || FAIL_NO_MEMORY(error)) && profile_parse(&new, path.text, out.bytes, out.length, error) &&
         file_write(path.text, out.bytes, out.length, error);
    profile_free(&old);
    profile_free(&new);
    text_free(&out);
    (void)close(lock);
    return ok;
}
