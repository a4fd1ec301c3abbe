#include "tuning/profile/save.h"

#include "tuning/problem/operator_file.h"
#include "tuning/problem/size.h"
#include "tuning/profile/profile.h"
#include "util/files.h"
#include "util/memory.h"

#include <math.h>
#include <unistd.h>

/* This column lists the sizes that a rule's search timed, with spaces between. Selection does not read it. */
#define TIMED_COLUMN "timed_n"

/* A switch that could not change the result is left open. */
void new_rule_cover(NewRule *rule, const Problem *problem) {
    rule->primitive = problem->primitive;
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const Field *const field = &FIELDS[id];
        bool matters = field_is_condition(id) && field_applies(id, problem->primitive);
        if (matters && field->selects_by != NULL) {
            Problem asking = *problem;
            field_set(&asking, id, true);
            matters = field->selects_by(&asking) != 0;
        }
        rule->conditions[id] = matters ? field_choice_name(id, field_get(problem, id)) : "";
    }
    const OperatorFile *const file = operator_file_find(problem->op_file.text);
    rule->conditions[FIELD_TYPE] = names_at(&TYPE_RULE_NAMES, type_rule_place(problem->type));
    rule->conditions[FIELD_OP_FILE] = file != NULL ? file->name.text : "";
}

/* The values that the new rule's cell allows, as a Rule has them; none if the cell is bad. */
static uint32_t allowed_by(FieldId condition, const char *cell) {
    Rule parsed;
    return rule_parse_condition(&parsed, condition, cell, &(Error){0}) ? parsed.allowed[condition] : 0;
}

typedef struct {
    uint64_t first, last;
} Range;

/* Whether some problem on the new rule's card matches both. */
static bool overlaps(const NewRule *added, const Rule *old) {
    const char *const op_file = added->conditions[FIELD_OP_FILE];
    bool shared = old->sm_min <= added->sm && added->sm <= old->sm_max &&
                  (old->model.gbps == 0 || text_same(old->model.name, added->model.name)) &&
                  (*old->op_file == '\0' || strcmp(old->op_file, op_file) == 0);
    for (FieldId id = 0; shared && id < FIELD_COUNT; ++id) {
        const char *const cell =
            id == FIELD_PRIMITIVE ? names_at(&PRIMITIVE_NAMES, added->primitive) : added->conditions[id];
        shared = !field_is_condition(id) || (allowed_by(id, cell) & old->allowed[id]) != 0;
    }
    return shared;
}

/* The first size that is nearer to `high` than to `low`, by their ratio. */
static uint64_t halfway(uint64_t low, uint64_t high) {
    return MIN(MAX((uint64_t)sqrt((double)low * (double)high), low + 1), high);
}

/* Appends the part of `range` that lies nearer to the `known` sizes than to any that `added` was timed at. */
static void keep_around(const NewRule *added, Range known, Range range, List *kept) {
    for (uint32_t i = 0; i < added->timed_count; ++i) {
        const uint64_t size = added->timed[i];
        if (size < known.first) {
            range.first = MAX(range.first, halfway(size, known.first));
        } else if (size > known.last) {
            range.last = MIN(range.last, halfway(known.last, size) - 1);
        } else {
            return;
        }
    }
    LIST_PUSH(kept, range);
}

/* An older rule with no record of what was timed keeps all its sizes, unless `added` was timed at one of them. */
static void keep_for_rule(const NewRule *added, const Rule *old, const char *timed, List *kept) {
    const Range range = {old->n_min, old->n_max};
    bool recorded = false;
    for (ShortText word; text_split(&timed, " ", word.text, sizeof word.text);) {
        uint64_t size = 0;
        const bool is_size = size_parse(word.text, &size, &(Error){0});
        recorded |= is_size;
        if (is_size && size >= range.first && size <= range.last) {
            keep_around(added, (Range){size, size}, range, kept);
        }
    }
    if (!recorded) {
        keep_around(added, range, range, kept);
    }
}

/* A search's rule reaches beyond the sizes that it timed, and there it gives way to older rules that were timed nearer.
 * This appends what is left of it to `pieces`, as NewRules that ascend by size. */
static void cut_around_old_rules(const Profile *old, const NewRule *added, List *pieces) {
    const size_t header = profile_header_row(old);
    const int32_t column = sheet_column(&old->sheet, header, TIMED_COLUMN);
    List kept = {0};
    for (size_t i = 0; added->timed_count > 0 && i < old->rules.count; ++i) {
        const Rule *const rule = LIST_AT(&old->rules, const Rule, i);
        if (overlaps(added, rule)) {
            keep_for_rule(added, rule, sheet_cell(&old->sheet, header + 1 + i, column), &kept);
        }
    }
    LIST_PUSH(&kept, ((Range){added->n_max + 1, added->n_max + 1})); /* it ends the last piece */
    qsort(kept.items, kept.count, sizeof(Range), size_ascending);
    NewRule piece = *added;
    for (size_t i = 0; i < kept.count && piece.n_min <= added->n_max; ++i) {
        const Range *const range = LIST_AT(&kept, const Range, i);
        piece.n_max = range->first - 1;
        if (range->first > piece.n_min) {
            LIST_PUSH(pieces, piece);
        }
        piece.n_min = MAX(piece.n_min, range->last + 1);
    }
    list_free(&kept);
}

enum { CELLS = FIELD_COUNT + KNOB_COUNT + 11 };

typedef struct {
    uint32_t count;
    const char *columns[CELLS];
    char values[CELLS][sizeof(PolicyText)];
} NewRow;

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
        same = !field_is_condition(condition) ||
               allowed_by(condition, added->conditions[condition]) == old->allowed[condition];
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
    const NewRow added = row_of(&rules[0]);
    uint32_t width = sheet_width(sheet, header);
    uint32_t places[CELLS] = {0};
    for (size_t row = 0; row <= header; ++row) {
        text_put(out, row > 0 ? "\n" : "");
        write_old_row(out, sheet, row, MAX(width, sheet_width(sheet, row)));
    }
    for (uint32_t i = 0; i < added.count; ++i) {
        const int32_t column = sheet_column(sheet, header, added.columns[i]);
        places[i] = column != SHEET_NO_COLUMN ? (uint32_t)column : width++;
        if (column == SHEET_NO_COLUMN) {
            write_cell(out, places[i], added.columns[i]);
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
        cut_around_old_rules(&old, &rules[i], &pieces);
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
