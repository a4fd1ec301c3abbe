#include "tuning/problem/field.h"

#include "tuning/problem/operator_file.h"
#include "tuning/problem/predicate.h"
#include "tuning/problem/size.h"
#include "tuning/problem/sm.h"

#include <inttypes.h>

static const char *const algorithms[ALGORITHM_COUNT] = {"lookback", "lookahead"};
const Names ALGORITHM_NAMES = NAMES_OF("algorithm", algorithms);

/* ---- The parsers that the rows name. Each adds to an axis what one word of a flag's list stands for. ---- */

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

static bool field_row_takes(const Field *field, uint64_t choice) {
    if (choice >= field->choices->count) {
        return field->takes_tuples;
    }
    return field->only == 0 || (field->only >> choice & 1) != 0;
}

/* The word is a name, a tuple where the field takes those, or "all". */
static bool axis_add_choice(const Field *field, const char *text, Axis *axis, Error *error) {
    uint32_t index = 0;
    if (names_find(field->choices, text, &index) && field_row_takes(field, index)) {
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
        if (field_row_takes(field, index)) {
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
static bool axis_add_sizes(const Field *field, const char *text, Axis *axis, Error *error) {
    (void)field;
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
    if (!check_not_exponents(text, parts, error)) {
        return false;
    }
    bool ok = true;
    for (Scalar size = parts[0]; ok && size <= parts[1]; size <<= parts[2]) {
        ok = axis_add(axis, (uint64_t)size, error);
    }
    return ok;
}

static bool axis_add_max_runs(const Field *field, const char *text, Axis *axis, Error *error) {
    if (!axis_add_sizes(field, text, axis, error)) {
        return false;
    }
    return axis->values[axis->count - 1] != 0 || FAIL(error, ERROR_INPUT, "a run has at least 1 item");
}

static bool axis_add_percent(const Field *field, const char *text, Axis *axis, Error *error) {
    (void)field;
    const size_t digits = strcspn(text, "%");
    uint64_t percent = 0;
    return ((strlen(text + digits) <= 1 && text_to_u64(short_printf("%.*s", (int32_t)digits, text).text, &percent) &&
             percent <= 100) ||
            FAIL(error, ERROR_INPUT, "'%.40s' is not a whole percentage from 0 to 100", text)) &&
           axis_add(axis, percent, error);
}

static bool axis_add_sms(const Field *field, const char *text, Axis *axis, Error *error) {
    (void)field;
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

/* ---- The rows ---- */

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
