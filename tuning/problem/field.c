#include "tuning/problem/field.h"

#include "tuning/problem/operator_file.h"
#include "tuning/problem/predicate.h"
#include "tuning/problem/segment_shape.h"
#include "tuning/problem/size.h"
#include "tuning/problem/sm.h"

#include <inttypes.h>

static const char *const algorithms[ALGORITHM_COUNT] = {"lookback", "lookahead"};
const Names ALGORITHM_NAMES = NAMES_OF("algorithm", algorithms);

/* ---- Parsers. Each adds to an axis what one word of a flag's list stands for. ---- */

static bool axis_add(Axis *axis, uint64_t value, Error *error) {
    if (axis_has(axis, value)) {
        return true;
    }
    if (axis->count == AXIS_MOST_VALUES) {
        return FAIL(error, ERROR_INPUT, "more than %d values", AXIS_MOST_VALUES);
    }
    axis->values[axis->count++] = value;
    return true;
}

bool field_takes(FieldId id, uint64_t choice) {
    const Field *const field = &FIELDS[id];
    return choice < field->choices->count ? field->only == 0 || (field->only >> choice & 1) != 0 : field->takes_tuples;
}

bool axis_add_choice(FieldId id, const char *text, Axis *axis, Error *error) {
    const Field *const field = &FIELDS[id];
    uint32_t index = 0;
    if (names_find(field->choices, text, &index) && field_takes(id, index)) {
        return axis_add(axis, index, error);
    }
    if (field->takes_tuples && strchr(text, '+') != NULL) {
        Type tuple = TYPE_COUNT;
        return tuple_parse(text, &tuple, error) && axis_add(axis, tuple, error);
    }
    const bool all = text_same(text, "all");
    axis->is_all |= all;
    const char *separator = " ";
    error_set(error, ERROR_INPUT, "%s %s '%.60s'; choose from",
              names_find(field->choices, text, &index) ? "it does not take the" : "unknown", field->choices->what,
              text);
    for (index = 0; index < field->choices->count; ++index) {
        if (field_takes(id, index)) {
            APPEND(error->message, "%s%s", separator, names_at(field->choices, index));
            separator = ", ";
            (void)(all && axis_add(axis, index, error));
        }
    }
    return all;
}

/* NVBench writes a range's ends as exponents. Such ends are small, and as sizes the steps would miss the last. */
static bool check_not_exponents(const char *text, const uint64_t parts[3], Error *error) {
    Scalar reached = parts[0];
    while (reached < parts[1]) {
        reached <<= parts[2];
    }
    const bool digits = text[strspn(text, "0123456789: ")] == '\0';
    const bool single = parts[0] < parts[1] && (Scalar)parts[0] << parts[2] > parts[1];
    if (digits && parts[1] <= 56 && (single || (parts[0] >= 4 && reached != parts[1]))) {
        return FAIL(error, ERROR_INPUT, "the ends of a range are sizes, not exponents; did you mean 2^%u:2^%u:%u?",
                    (uint32_t)parts[0], (uint32_t)parts[1], (uint32_t)parts[2]);
    }
    return !digits || !single ||
           FAIL(error, ERROR_INPUT,
                "'%s' holds only its first size, since each step multiplies by 2^%u; list the sizes with commas", text,
                (uint32_t)parts[2]);
}

/* The word is a size, or first:last[:step], which multiplies by 2^step. */
static bool axis_add_sizes(const char *text, Axis *axis, Error *error) {
    uint64_t parts[3] = {0, 0, 1};
    uint32_t count = 0;
    ShortText part;
    for (const char *cursor = text; text_split(&cursor, ":", part.text, sizeof part.text); ++count) {
        if (count == COUNT_OF(parts)) {
            return FAIL(error, ERROR_INPUT, "'%s' has too many parts for a range like 2^16:2^28:4", text);
        }
        if (!size_parse(part.text, &parts[count], error)) {
            return false;
        }
    }
    if (count == 1) {
        return axis_add(axis, parts[0], error);
    }
    if (parts[0] == 0 || parts[0] > parts[1] || parts[2] == 0 || parts[2] > 56) {
        return FAIL(error, ERROR_INPUT,
                    "'%s' is not a range like 2^16:2^28:4: it must rise from 1 or more, by an exponent of 1 to 56",
                    text);
    }
    bool ok = check_not_exponents(text, parts, error);
    for (Scalar size = parts[0]; ok && size <= parts[1]; size <<= parts[2]) {
        ok = axis_add(axis, (uint64_t)size, error);
    }
    return ok;
}

static bool axis_add_percent(const char *text, Axis *axis, Error *error) {
    const size_t digits = strcspn(text, "%");
    uint64_t percent = 0;
    return ((strlen(text + digits) <= 1 && text_to_u64(short_printf("%.*s", (int32_t)digits, text).text, &percent) &&
             percent <= 100) ||
            FAIL(error, ERROR_INPUT, "'%.40s' is not a whole percentage from 0 to 100", text)) &&
           axis_add(axis, percent, error);
}

static bool axis_add_sms(const char *text, Axis *axis, Error *error) {
    uint32_t sm = 0;
    if (!text_same(text, "all")) {
        return sm_parse(text, &sm, error) && axis_add(axis, sm, error);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < sm_known_count(); ++i) {
        ok = axis_add(axis, sm_known_at(i), error);
    }
    return ok;
}

static bool axis_add_max_runs(const char *text, Axis *axis, Error *error) {
    return axis_add_sizes(text, axis, error) &&
           (axis->values[axis->count - 1] != 0 || FAIL(error, ERROR_INPUT, "a run has at least 1 item"));
}

static bool axis_add_shape(const char *text, Axis *axis, Error *error) {
    uint64_t shape = 0;
    return shape_parse(text, &shape, error) && axis_add(axis, shape, error);
}

/* ---- The rows ---- */

static bool read_label(const char *text, ShortText *kept, Error *error) {
    *kept = short_printf("%s", text);
    return operator_file_find(text) != NULL ||
           FAIL(error, ERROR_INPUT, "the operator %.60s is not loaded; give its file with --op-file", text);
}

static uint64_t wants_same_bits(const Problem *problem) {
    return problem_needs_same_bits(problem);
}

#define MEMBER(member) .offset = offsetof(Problem, member), .bytes = sizeof(((Problem *)NULL)->member)
#define CHOICE(member, names, value)                                                                                   \
    MEMBER(member), .kind = FIELD_CHOICE, .choices = &(names), .usual = (value), .sweep = "all"
#define TYPE_CLASSES                                                                                                   \
    .classes = type_class, .class_names = "1B, 2B, 4B, 8B, 16B, 32B, int, signed, unsigned, float, tuple"
#define TYPE_CHOICE(member) CHOICE(member, TYPE_NAMES, TYPE_I32), TYPE_CLASSES
#define SWITCH(member) MEMBER(member), .kind = FIELD_SWITCH, .choices = &TRUTH_NAMES
#define ITEM(present, member) MEMBER(present), .kind = FIELD_ITEM, .item_offset = offsetof(Problem, member)
#define TEXT(present, member)                                                                                          \
    MEMBER(present), .kind = FIELD_TEXT, .item_offset = offsetof(Problem, member), .choices = &TRUTH_NAMES
#define NUMBER(parser) .kind = FIELD_NUMBER, .parse = (parser)
#define ROW(id, role, name, heading, flag, placeholder, help, ...) {name, flag, FIELD_ROLE_##role, __VA_ARGS__},

const Field FIELDS[FIELD_COUNT] = {FIELD_LIST(ROW)};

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

/* Where a FIELD_TEXT keeps its ShortText, or a FIELD_ITEM its Item. */
static const char *value_of(const Problem *problem, FieldId id) {
    return (const char *)problem + FIELDS[id].item_offset;
}

void field_set(Problem *problem, FieldId id, uint64_t value) {
    const Field *const field = &FIELDS[id];
    scalar_store((uint8_t *)problem + field->offset, 0, field->bytes, value ^ stored_as_zero(id));
    if (field->kind == FIELD_TEXT && (value == 0 || *value_of(problem, id) == '\0')) {
        const ShortText text = short_printf("%s", value != 0 && field->sample != NULL ? field->sample : "");
        memcpy((char *)problem + field->item_offset, &text, sizeof text);
    }
}

bool field_set_item(Problem *problem, FieldId id, const char *text, Error *error) {
    char *const value = (char *)problem + FIELDS[id].item_offset;
    ShortText read;
    const bool is_text = FIELDS[id].kind == FIELD_TEXT;
    const bool ok = is_text ? FIELDS[id].read_text(text, &read, error)
                            : item_parse(problem_result_type(problem), text, (void *)value, error);
    if (ok && is_text) {
        memcpy(value, &read, sizeof read);
    }
    return ok || FAIL_IN(error, "%s", FIELDS[id].flag);
}

ShortText field_number_text(FieldId id, uint64_t value) {
    return FIELDS[id].text != NULL ? FIELDS[id].text(value) : short_printf("%" PRIu64, value);
}

ItemText field_text(const Problem *problem, FieldId id) {
    const Field *const field = &FIELDS[id];
    ItemText cell = {""};
    if (!field_in_problem(id) || (!field_applies(id, problem->primitive) && field->selects_by == NULL)) {
        return cell;
    }
    const uint64_t value = field_get(problem, id);
    if (field->kind == FIELD_NUMBER) {
        FORMAT(cell.text, "%" PRIu64, value);
    } else if (field->kind != FIELD_ITEM) {
        FORMAT(cell.text, "%s", field->kind == FIELD_TEXT ? value_of(problem, id) : field_choice_name(id, value));
    } else if (value != 0) {
        cell = item_text(problem_result_type(problem), value_of(problem, id));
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
        if (FIELDS[id].kind == FIELD_ITEM && field_get(&problem, id) == 0) {
            memset((char *)&problem + FIELDS[id].item_offset, 0, sizeof(Item));
        }
    }
    if (primitive_deals(problem.primitive)) {
        problem.where =
            problem.has_where && problem.where.text[0] != '\0' ? problem.where : (ShortText){FIRST_OF_THREE};
        problem.has_where = true;
        field_set(&problem, FIELD_WHERE_SECOND, true);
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
               (field_get(a, id) == field_get(b, id) &&
                (FIELDS[id].kind != FIELD_TEXT || strcmp(value_of(a, id), value_of(b, id)) == 0) &&
                (FIELDS[id].kind != FIELD_ITEM || field_get(a, id) == 0 ||
                 memcmp(value_of(a, id), value_of(b, id), sizeof(Item)) == 0));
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
    if (primitive_has_segments(problem->primitive)) {
        return FIELD_SEGMENTS;
    }
    return field_applies(FIELD_MAX_RUN, problem->primitive) ? FIELD_MAX_RUN : FIELD_COUNT;
}

ShortText problem_text(const Problem *problem) {
    ShortText line = {""};
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const ItemText cell = field_text(problem, id);
        const bool only_named = FIELDS[id].kind == FIELD_TEXT && cell.text[0] != '\0';
        if (!only_named || !primitive_deals(problem->primitive)) {
            field_word(id, &FIELDS[id].phrase, only_named ? "by predicate" : cell.text, line.text, sizeof line.text);
        }
    }
    return line;
}
