#include "tuning/problem/field.h"

#include "tuning/problem/algorithm.h"
#include "tuning/problem/field_parsers.h"
#include "tuning/problem/operator_file.h"
#include "tuning/problem/predicate.h"

#include <inttypes.h>

static bool read_label(const char *text, ShortText *kept, Error *error) {
    *kept = short_printf("%s", text);
    return operator_file_find(text) != NULL ||
           FAIL(error, ERROR_INPUT, "the operator %.60s is not loaded; give its file with --op-file", text);
}

/* Only float arithmetic can vary from run to run, so for any other problem the rules ignore --deterministic. */
static uint64_t wants_same_bits(const Problem *problem) {
    return problem->deterministic && problem_rounds(problem);
}

#define MEMBER(member) .offset = offsetof(Problem, member), .bytes = sizeof(((Problem *)NULL)->member)
#define CHOICE(member, names, value)                                                                                   \
    MEMBER(member), .kind = FIELD_CHOICE, .choices = &(names), .usual = (value), .parse = axis_add_choice,             \
                    .sweep = "all"
#define TYPE_CLASSES                                                                                                   \
    .classes = type_class, .class_names = "1B, 2B, 4B, 8B, 16B, 32B, int, signed, unsigned, float, tuple"
#define TYPE_CHOICE(member) CHOICE(member, TYPE_NAMES, TYPE_I32), TYPE_CLASSES
#define SWITCH(member) MEMBER(member), .kind = FIELD_SWITCH, .choices = &TRUTH_NAMES, .parse = axis_add_choice
#define ITEM(present, member) MEMBER(present), .kind = FIELD_ITEM, .item_offset = offsetof(Problem, member)
#define TEXT(present, member)                                                                                          \
    MEMBER(present), .kind = FIELD_TEXT, .item_offset = offsetof(Problem, member), .choices = &TRUTH_NAMES,            \
                     .parse = axis_add_choice
#define NUMBER(parser) .kind = FIELD_NUMBER, .parse = (parser)
#define ROW(id, role, name, heading, flag, placeholder, help, ...) {name, flag, FIELD_ROLE_##role, __VA_ARGS__},

const Field FIELDS[FIELD_COUNT] = {FIELD_LIST(ROW)};

bool field_takes(FieldId id, uint64_t choice) {
    return field_row_takes(&FIELDS[id], choice);
}

const char *field_choice_name(FieldId id, uint64_t choice) {
    const Field *const field = &FIELDS[id];
    if (choice < field->choices->count) {
        return names_at(field->choices, (uint32_t)choice);
    }
    return field->takes_tuples ? type_info((Type)choice)->name : "";
}

bool field_choice_parse(FieldId id, const char *name, uint64_t *choice, Error *error) {
    uint32_t index = 0;
    Type tuple = TYPE_COUNT;
    const bool is_tuple = FIELDS[id].takes_tuples && strchr(name, '+') != NULL;
    const bool ok = is_tuple ? tuple_parse(name, &tuple, error) : names_parse(FIELDS[id].choices, name, &index, error);
    *choice = is_tuple ? (uint32_t)tuple : index;
    return ok;
}

static uint64_t stored_as_zero(FieldId id) {
    return FIELDS[id].is_optional ? FIELDS[id].usual : 0;
}

uint64_t field_get(const Problem *problem, FieldId id) {
    return (uint64_t)scalar_load((const uint8_t *)problem + FIELDS[id].offset, 0, FIELDS[id].bytes) ^
           stored_as_zero(id);
}

static ShortText get_text(const Problem *problem, FieldId id) {
    ShortText text = {""};
    if (FIELDS[id].kind == FIELD_TEXT) {
        memcpy(&text, (const uint8_t *)problem + FIELDS[id].item_offset, sizeof text);
    }
    return text;
}

static void put_text(Problem *problem, FieldId id, ShortText text) {
    memcpy((uint8_t *)problem + FIELDS[id].item_offset, &text, sizeof text);
}

void field_set(Problem *problem, FieldId id, uint64_t value) {
    scalar_store((uint8_t *)problem + FIELDS[id].offset, 0, FIELDS[id].bytes, value ^ stored_as_zero(id));
    if (FIELDS[id].kind == FIELD_TEXT && (value == 0 || get_text(problem, id).text[0] == '\0')) {
        put_text(problem, id, short_printf("%s", value != 0 && FIELDS[id].sample != NULL ? FIELDS[id].sample : ""));
    }
}

static Item get_item(const Problem *problem, FieldId id) {
    const bool present = FIELDS[id].kind == FIELD_ITEM && field_get(problem, id) != 0;
    return present ? item_load((const uint8_t *)problem + FIELDS[id].item_offset, 0, sizeof(Item)) : item_of(0);
}

static void put_item(Problem *problem, FieldId id, Item item) {
    memcpy((uint8_t *)problem + FIELDS[id].item_offset, &item, sizeof item);
}

bool field_set_item(Problem *problem, FieldId id, const char *text, Error *error) {
    if (FIELDS[id].kind == FIELD_TEXT) {
        ShortText expression;
        if (!FIELDS[id].read_text(text, &expression, error)) {
            return FAIL_IN(error, "%s", FIELDS[id].flag);
        }
        put_text(problem, id, expression);
        return true;
    }
    Item item;
    const bool ok =
        item_parse(problem_result_type(problem), text, &item, error) || FAIL_IN(error, "%s", FIELDS[id].flag);
    put_item(problem, id, item);
    return ok;
}

ItemText field_text(const Problem *problem, FieldId id) {
    const Field *const field = &FIELDS[id];
    ItemText cell = {""};
    if (!field_in_problem(id) || (!field_applies(id, problem->primitive) && field->selects_by == NULL)) {
        return cell;
    }
    const uint64_t value = field_get(problem, id);
    switch (field->kind) {
    case FIELD_CHOICE:
    case FIELD_SWITCH:
        FORMAT(cell.text, "%s", field_choice_name(id, value));
        break;
    case FIELD_ITEM:
        cell =
            value != 0 ? item_text(problem_result_type(problem), (const uint8_t *)problem + field->item_offset) : cell;
        break;
    case FIELD_TEXT:
        FORMAT(cell.text, "%s", get_text(problem, id).text);
        break;
    case FIELD_NUMBER:
        FORMAT(cell.text, "%" PRIu64, value);
    }
    return cell;
}

void field_word(FieldId id, const Wording *wording, const char *cell, char *line, size_t size) {
    const Field *const field = &FIELDS[id];
    const bool is_switch = field->kind == FIELD_SWITCH;
    if (wording->before != NULL && *cell != '\0' &&
        !((is_switch || wording->unless_usual) && text_same(cell, names_at(field->choices, (uint32_t)field->usual)))) {
        format_append(line, size, "%s%s%s", wording->before, is_switch ? field->name : cell, wording->after);
    }
}

Problem problem_usual(void) {
    Problem problem = {0};
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (field_in_problem(id)) {
            field_set(&problem, id, FIELDS[id].usual);
        }
    }
    return problem;
}

Problem problem_normalise(Problem problem) {
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (field_in_problem(id) && !field_applies(id, problem.primitive)) {
            field_set(&problem, id, FIELDS[id].usual);
        }
        if (FIELDS[id].kind == FIELD_ITEM) {
            put_item(&problem, id, get_item(&problem, id));
        }
    }
    field_set(&problem, FIELD_OP_FILE, problem.has_op_file && problem.op == OP_FILE);
    const bool converts = problem_joins(&problem) && problem_converts(&problem);
    field_set(&problem, FIELD_OUT_TYPE, converts ? problem_result_type(&problem) : FIELDS[FIELD_OUT_TYPE].usual);
    return problem;
}

static bool agree(const Problem *a, const Problem *b, bool only_kind) {
    bool same = true;
    for (FieldId id = 0; same && id < FIELD_COUNT; ++id) {
        same = !field_in_problem(id) || (only_kind && FIELDS[id].role != FIELD_ROLE_KIND) ||
               (field_get(a, id) == field_get(b, id) && get_item(a, id).halves[0] == get_item(b, id).halves[0] &&
                get_item(a, id).halves[1] == get_item(b, id).halves[1] &&
                strcmp(get_text(a, id).text, get_text(b, id).text) == 0);
    }
    return same;
}

bool problem_same(const Problem *a, const Problem *b) {
    return agree(a, b, false);
}

bool problem_same_kind(const Problem *a, const Problem *b) {
    return agree(a, b, true);
}

FieldId problem_density_field(const Problem *problem) {
    if (problem_has_flags(problem)) {
        return FIELD_KEEP;
    }
    return field_applies(FIELD_MAX_RUN, problem->primitive) ? FIELD_MAX_RUN : FIELD_COUNT;
}

ShortText problem_text(const Problem *problem) {
    ShortText line = {""};
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const ItemText cell = field_text(problem, id);
        const bool only_named = FIELDS[id].kind == FIELD_TEXT && cell.text[0] != '\0';
        field_word(id, &FIELDS[id].phrase, only_named ? "by predicate" : cell.text, line.text, sizeof line.text);
    }
    return line;
}
