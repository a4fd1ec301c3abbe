#include "tuning/profile/save.h"

#include "tuning/problem/size.h"
#include "tuning/profile/earlier.h"
#include "util/files.h"

#include <unistd.h>

enum { CELLS = FIELD_COUNT + KNOB_COUNT + 11 };

typedef struct {
    uint32_t count;
    const char *columns[CELLS];
    char values[CELLS][sizeof(PolicyText)];
} NewRow;

/* A switch that could not change the result is left open. */

static void put(NewRow *row, const char *column, bool applies, const char *value) {
    row->columns[row->count] = column;
    FORMAT(row->values[row->count], "%s", applies ? value : "");
    ++row->count;
}

static PolicyText timed_text(const NewRule *rule) {
    PolicyText list = {""};
    for (uint32_t i = 0; i < rule->timed_count; ++i) {
        APPEND(list.text, "%s%s", i > 0 ? " " : "", size_text(rule->timed[i]).text);
    }
    return list;
}

static NewRow row_of(const NewRule *rule) {
    const bool has_model = rule->model.gbps != 0;
    NewRow row = {0};
    put(&row, "format_version", true, size_text(PROFILE_FORMAT_VERSION).text);
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (FIELDS[id].role == FIELD_ROLE_KIND) {
            put(&row, FIELDS[id].name, true, rule->conditions[id]);
        }
    }
    put(&row, "sm_min", true, size_text(rule->sm).text);
    put(&row, "sm_max", true, size_text(rule->sm).text);
    put(&row, "device", has_model, rule->model.name);
    put(&row, "device_gbps", has_model, short_printf("%u", rule->model.gbps).text);
    put(&row, "n_min", rule->n_min > 0, size_text(rule->n_min).text);
    put(&row, "n_max", rule->n_max < SIZE_MOST, size_text(rule->n_max).text);
    put(&row, "algorithm", true, names_at(&ALGORITHM_NAMES, rule->policy.algorithm));
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        put(&row, KNOBS[id].column, policy_has_part(&rule->policy, KNOBS[id].part) && knob_applies(id, rule->primitive),
            knob_text(&rule->policy, id).text);
    }
    put(&row, "origin", true, names_at(&ORIGIN_NAMES, rule->origin));
    put(&row, "source", true, rule->source);
    if (rule->extra != NULL) {
        put(&row, "cub_extra", true, rule->extra);
    } else {
        put(&row, TIMED_COLUMN, true, timed_text(rule).text);
    }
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

static void write_new_row(Text *out, const NewRow *row, const uint32_t *places, uint32_t width) {
    for (uint32_t place = 0; place < width; ++place) {
        const char *value = "";
        for (uint32_t i = 0; i < row->count; ++i) {
            value = places[i] == place ? row->values[i] : value;
        }
        write_cell(out, place, value);
    }
}

/* Whether the new rule has the old one's conditions, sizes aside, and every part of its policy. A rule for CUB need not
 * have the parts, since CUB has one winner whichever its algorithm. */
static bool stands_in_for(const NewRule *added, const Rule *old) {
    bool same = old->sm_min == added->sm && old->sm_max == added->sm && text_same(old->model.name, added->model.name) &&
                strcmp(old->op_file, added->conditions[FIELD_OP_FILE]) == 0;
    for (Algorithm part = 0; added->extra == NULL && part < ALGORITHM_COUNT; ++part) {
        same = same && (policy_has_part(&added->policy, part) || !policy_has_part(&old->policy, part));
    }
    for (FieldId condition = 0; same && condition < FIELD_COUNT; ++condition) {
        Rule parsed;
        Error ignored;
        same = !field_is_condition(condition) ||
               (rule_parse_condition(&parsed, condition, added->conditions[condition], &ignored) &&
                parsed.allowed[condition] == old->allowed[condition]);
    }
    return same;
}

/* Whether the new rules together cover all of the old one's sizes. Those for one problem must ascend by size. */
static bool is_hidden(const Rule *old, const NewRule *rules, size_t count) {
    uint64_t uncovered = old->n_min;
    for (size_t i = 0; i < count; ++i) {
        if (rules[i].n_min <= uncovered && uncovered <= rules[i].n_max && stands_in_for(&rules[i], old)) {
            uncovered = rules[i].n_max + 1;
        }
    }
    return uncovered > old->n_max;
}

/* The old columns keep their places, and those that the file lacks follow them. */
static void merge(const Profile *old, const NewRule *rules, size_t count, Text *out) {
    const Sheet *const sheet = &old->sheet;
    const size_t header = profile_header_row(old);
    const NewRow first = row_of(&rules[0]);
    uint32_t width = sheet_width(sheet, header);
    uint32_t places[CELLS] = {0};
    for (size_t row = 0; row <= header; ++row) {
        text_put(out, row > 0 ? "\n" : "");
        write_old_row(out, sheet, row, MAX(width, sheet_width(sheet, row)));
    }
    for (uint32_t i = 0; i < first.count; ++i) {
        const int32_t column = sheet_column(sheet, header, first.columns[i]);
        places[i] = column != SHEET_NO_COLUMN ? (uint32_t)column : width++;
        if (column == SHEET_NO_COLUMN) {
            write_cell(out, places[i], first.columns[i]);
        }
    }
    text_put(out, "\n");
    for (size_t i = 0; i < count; ++i) {
        const NewRow row = row_of(&rules[i]);
        write_new_row(out, &row, places, width);
        text_put(out, "\n");
    }
    for (size_t i = 0; i < old->rules.count; ++i) {
        if (!is_hidden(LIST_AT(&old->rules, const Rule, i), rules, count)) {
            write_old_row(out, sheet, header + 1 + i, width);
            text_put(out, "\n");
        }
    }
}

bool profile_save_rules(const char *path, const NewRule *rules, size_t count, Error *error) {
    static const char empty[] = "format_version\n";
    const int32_t lock = folder_lock(path_folder(path).text); /* the file itself is about to be replaced */
    Profile old = {0};
    Profile new = {0};
    Text out = {0};
    List pieces = {0};
    bool ok = file_is_stream(path) || profile_is_blank(path) ? profile_parse(&old, path, empty, strlen(empty), error)
                                                             : profile_read(&old, path, error);
    for (size_t i = 0; ok && i < count; ++i) {
        ok = earlier_leave_room(&old, &rules[i], &pieces, error);
    }
    if (ok && pieces.count > 0) {
        merge(&old, pieces.items, pieces.count, &out);
        ok = (!out.failed || FAIL_NO_MEMORY(error)) && profile_parse(&new, path, out.bytes, out.length, error) &&
             file_write(path, out.bytes, out.length, error);
    }
    profile_free(&old);
    profile_free(&new);
    list_free(&pieces);
    text_free(&out);
    (void)close(lock);
    return ok;
}
