/* Converts, writes and parses items. */
#include "tuning/problem/scalar.h"

#include <math.h>
#include <stdlib.h>

Item item_from_integer(Type type, int64_t integer) {
    const Parts parts = type_parts(type);
    Item item = {{0, 0}};
    for (uint32_t i = 0; i < parts.count; ++i) {
        part_set(&parts, &item, i, scalar_from_integer(parts.types[i], integer));
    }
    return item;
}

bool item_is_finite(Type type, const Item *item) {
    const Parts parts = type_parts(type);
    bool finite = true;
    for (uint32_t i = 0; finite && i < parts.count; ++i) {
        finite = !type_is_float(parts.types[i]) || isfinite(real_load(parts.types[i], item->bytes + parts.offsets[i]));
    }
    return finite;
}

Scalar scalar_convert(Type from, Type to, Scalar value) {
    if (from == to) {
        return value;
    }
    if (type_is_float(from)) {
        const double real = scalar_to_real(from, value);
        return scalar_from_real(to, to == TYPE_F64 ? real : (double)(float)real);
    }
    const bool negative = TYPES[from].kind == KIND_SIGNED && (value & scalar_top_bit(from)) != 0;
    const Scalar whole = from == TYPE_BOOL ? value != 0 : negative ? value | ~scalar_mask(from) : value;
    if (!type_is_float(to)) {
        return whole & scalar_mask(to);
    }
    const Scalar magnitude = negative ? -whole : whole;
    const double real = to == TYPE_F64 ? (double)magnitude : (double)(float)magnitude;
    return scalar_from_real(to, negative ? -real : real);
}

Item item_convert(Type from, Type to, Item item) {
    return from == to ? item : item_of(scalar_convert(from, to, item.halves[0]));
}

ItemText item_text(Type type, const void *item) {
    const Parts parts = type_parts(type);
    ItemText text = {""};
    for (uint32_t i = 0; i < parts.count; ++i) {
        const ShortText number = scalar_text(parts.types[i], part_get(&parts, item, i));
        const char *const between = type != TYPE_C32 ? ", " : number.text[0] == '-' ? "" : "+";
        APPEND(text.text, "%s%s", i > 0 ? between : parts.count > 1 ? "(" : "", number.text);
    }
    APPEND(text.text, "%s", type == TYPE_C32 ? "j)" : parts.count > 1 ? ")" : "");
    return text;
}

/* Python writes j, and spreadsheets and R write i. */
static bool parse_complex(const char *text, Item *item, Error *error) {
    const Parts parts = type_parts(TYPE_C32);
    bool seen[2] = {false, false};
    for (const char *at = text; *at != '\0' || at == text;) {
        char *end = NULL;
        (void)strtof(at, &end);
        const uint32_t part = *end != '\0' && strchr("jJiI", *end) != NULL;
        Scalar value = 0;
        if (end == at || seen[part] || (at != text && *at != '+' && *at != '-')) {
            return FAIL(error, ERROR_INPUT, "'%.60s' is not a complex number, such as 1.5-2j", text);
        }
        if (!scalar_parse(TYPE_F32, short_printf("%.*s", (int32_t)(end - at), at).text, &value, error)) {
            return false;
        }
        part_set(&parts, item, part, value);
        seen[part] = true;
        at = end + part;
    }
    return true;
}

static bool parse_tuple(Type type, const char *text, Item *item, Error *error) {
    const Parts parts = type_parts(type);
    const char *cursor = text;
    uint32_t count = 0;
    for (ShortText word; text_split(&cursor, ",;", word.text, sizeof word.text); ++count) {
        Scalar value = 0;
        if (count < parts.count && !scalar_parse(parts.types[count], word.text, &value, error)) {
            return false;
        }
        part_set(&parts, item, MIN(count, parts.count - 1), value);
    }
    return count == parts.count || FAIL(error, ERROR_INPUT, "%s takes %u numbers with commas between them, not '%.60s'",
                                        type_info(type)->name, parts.count, text);
}

static bool parse_truth(const char *text, Item *item, Error *error) {
    uint32_t truth = 0;
    Scalar number = 0;
    const bool ok = names_find(&TRUTH_NAMES, text, &truth) || scalar_parse(TYPE_I64, text, &number, error);
    *item = item_of(truth != 0 || number != 0);
    return ok || FAIL(error, ERROR_INPUT, "'%.40s' is not a whole number, true or false", text);
}

bool item_parse(Type type, const char *text, Item *item, Error *error) {
    *item = item_of(0);
    if (!type_is_compound(type)) {
        return type == TYPE_BOOL ? parse_truth(text, item, error) : scalar_parse(type, text, &item->halves[0], error);
    }
    const size_t length = strlen(text);
    const bool wrapped = length > 1 && text[0] == '(' && text[length - 1] == ')';
    ItemText inner = {""};
    if (length >= sizeof inner.text) {
        return FAIL(error, ERROR_INPUT, "'%.40s...' has more than %zu characters", text, sizeof inner.text - 1);
    }
    for (size_t i = wrapped, kept = 0; i + wrapped < length; ++i) {
        const bool beside_sign = i + 1 < length && (strchr("+-", text[i + 1]) != NULL ||
                                                    (kept > 0 && strchr("+-", inner.text[kept - 1]) != NULL));
        inner.text[kept] = text[i];
        kept += !(text[i] == ' ' && beside_sign);
    }
    return type == TYPE_C32 ? parse_complex(inner.text, item, error) : parse_tuple(type, inner.text, item, error);
}
