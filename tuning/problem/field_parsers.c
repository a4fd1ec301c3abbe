#include "tuning/problem/field_parsers.h"

#include "tuning/problem/size.h"
#include "tuning/problem/sm.h"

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

bool field_row_takes(const Field *field, uint64_t choice) {
    if (choice >= field->choices->count) {
        return field->takes_tuples;
    }
    return field->only == 0 || (field->only >> choice & 1) != 0;
}

bool axis_add_choice(const Field *field, const char *text, Axis *axis, Error *error) {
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

bool axis_add_sizes(const Field *field, const char *text, Axis *axis, Error *error) {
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

bool axis_add_max_runs(const Field *field, const char *text, Axis *axis, Error *error) {
    if (!axis_add_sizes(field, text, axis, error)) {
        return false;
    }
    return axis->values[axis->count - 1] != 0 || FAIL(error, ERROR_INPUT, "a run has at least 1 item");
}

bool axis_add_percent(const Field *field, const char *text, Axis *axis, Error *error) {
    (void)field;
    const size_t digits = strcspn(text, "%");
    uint64_t percent = 0;
    return ((strlen(text + digits) <= 1 && text_to_u64(short_printf("%.*s", (int32_t)digits, text).text, &percent) &&
             percent <= 100) ||
            FAIL(error, ERROR_INPUT, "'%.40s' is not a whole percentage from 0 to 100", text)) &&
           axis_add(axis, percent, error);
}

bool axis_add_sms(const Field *field, const char *text, Axis *axis, Error *error) {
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
