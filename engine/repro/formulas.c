/* A plain pattern is written exactly. A generated one becomes one that is like it, and whose sums never round. */
#include "engine/repro/repro.h"
#include "engine/verify/segments.h"
#include "engine/verify/sentinels.h"
#include "tuning/problem/segment_shape.h"

#include <inttypes.h>
#include <math.h>

ShortText array_identifier(const Problem *problem, ArrayId id) {
    ShortText name = short_printf("%s", problem_has(problem, id) ? primitive_array(problem->primitive, id)->name : "");
    for (char *space = name.text; (space = strchr(space, ' ')) != NULL;) {
        *space = '_';
    }
    return name;
}

const char *array_cpp_type(const Problem *problem, ArrayId id) {
    const ArrayInfo *const array = primitive_array(problem->primitive, id);
    if (!problem_has(problem, id) || array->content == CONTENT_FLAGS) {
        return "uint8_t";
    }
    if (array->extent == EXTENT_COUNTS || array->typed_by == FIELD_LENGTH_TYPE) {
        return type_info(problem_array_type(problem, id))->cpp;
    }
    return id == problem_joined_array(problem)                          ? "Result"
           : array->column != NULL && strcmp(array->column, "key") == 0 ? "Key"
                                                                        : "Value";
}

/* Returns whether item i starts a run, or is kept. */
static ShortText head_test(const DataSpec *data, bool is_flag) {
    const uint32_t tile = MAX(data->tile_items, 8);
    switch (data->keys) {
    case KEYS_UNIFORM:
        return is_flag ? short_printf("mix(i) %% 100 < %" PRIu64, data->density)
                       : short_printf("mix(i) %% %" PRIu64 " == 0", (data->density + 2) / 2);
    case KEYS_TILE_EDGES:
    case KEYS_SHORT_ON_EDGES:
        return short_printf("(i + 2) %% %u < 4 && mix(i) %% 4 == 0", tile);
    case KEYS_EARLY_HEADS:
        return short_printf("i < %u && i %% %u == 0", 3 * tile, tile - tile / 3);
    case KEYS_ONE_GAP:
        return short_printf("i >= %u", one_gap_items(tile));
    default:
        return short_printf("mix(i) %% (1 << mix(i / %u) %% 12) == 0", tile / 2 + 13);
    }
}

static void put_flag(const DataSpec *data, Text *out) {
    static const char *const plain[KEYS_GIVEN + 1] = {
        [KEYS_EQUAL] = "0", [KEYS_ALL_KEPT] = "1", [KEYS_PAIRS] = "i % 2 == 0", [KEYS_LAST_DIFFERS] = "i == n - 1"};
    text_printf(out, data->keys == KEYS_MIXED ? "%s ? mix(~i) %% 255 + 1 : 0" : "%s",
                plain[data->keys] != NULL ? plain[data->keys] : head_test(data, true).text);
}

static void put_key(const DataSpec *data, Type type, Text *out) {
    const int32_t kinds = type == TYPE_BOOL ? 2 : 100;
    const int32_t least = type != TYPE_BOOL;
    if (data->keys == KEYS_EQUAL || data->keys == KEYS_LAST_DIFFERS) {
        text_printf(out, "Key(%s)", data->keys == KEYS_EQUAL ? "0" : "int(i == n - 1)");
    } else if (data->keys == KEYS_PAIRS || (data->keys == KEYS_UNIFORM && data->density == 1)) {
        text_printf(out, "Key(i%s %% %d + %d)", data->keys == KEYS_PAIRS ? " / 2" : "", kinds, least);
    } else {
        text_printf(out, "i == 0 || (%s) ? Key(mix(~i) %% %d + %d) : Key(input_keys[i - 1])",
                    head_test(data, false).text, kinds, least);
    }
}

void formula_of_segments(const DataSpec *data, Text *out) {
    static const char *const plain[KEYS_GIVEN + 1] = {
        [KEYS_EQUAL] = "false", [KEYS_PAIRS] = "i % 2 == 0", [KEYS_LAST_DIFFERS] = "i == n - 1"};
    const uint64_t shape = data->density;
    if (data->keys == KEYS_EMPTY_AT_START || data->keys == KEYS_EMPTY_AT_END) {
        text_printf(out, "i == %s ? %" PRIu64 " : ", data->keys == KEYS_EMPTY_AT_END ? "n" : "0", data->density);
    } else if (data->keys == KEYS_EMPTY_ON_EDGES) {
        text_printf(out, "i %% %u == 0 ? %" PRIu64 " : ", data->tile_items, data->density);
    }
    text_put(out, "i > 0 && i < n && ");
    if (segments_row(data) != 0) {
        text_printf(out, "i %% %" PRIu64 " == 0", segments_row(data));
    } else if (data->keys == KEYS_UNIFORM && shape != SHAPE_SKEWED) {
        text_printf(out, "mix(i) %% %" PRIu64 " == 0 ? %s : 0", (shape_least(shape) + shape_most(shape) + 1) / 2,
                    shape_least(shape) == 0 ? "mix(~i) % 3" : "1");
    } else if (plain[data->keys] != NULL) {
        text_put(out, plain[data->keys]);
    } else {
        DataSpec mixed = *data;
        mixed.keys = data->keys == KEYS_UNIFORM ? KEYS_MIXED : data->keys;
        text_printf(out, "%s ? 1 + (mix(~i) %% 16 == 0) : 0", head_test(&mixed, false).text);
    }
}

static const char *generated_value(const Problem *problem, const DataSpec *data) {
    const bool has_floats = type_has_floats(problem->type);
    if (problem->type == TYPE_BOOL || (problem_rounds(problem) && problem->op == OP_SUM && problem_converts(problem))) {
        return problem->op == OP_MIN || problem->op == OP_PROD ? "int(mix(i) % (n / 1000 + 2) != 0)"
                                                               : "int(mix(i) % (n / 1000 + 2) == 0)";
    }
    if (problem->has_where_second && data->keys == KEYS_THIRDS) {
        static const char *const thirds[] = {
            [2] = "33 + mix(i) % 33", [3] = "mix(i) % 66", [5] = "(66 + mix(i) % 67) % 100", [6] = "33 + mix(i) % 67"};
        return thirds[data->density];
    }
    if (problem->has_where) {
        return data->values == VALUES_ANY_BITS && !has_floats ? "mix(i)" : "mix(i) % 100";
    }
    switch (problem_joins(problem) ? problem->op : OP_COUNT) {
    case OP_SUM:
        return problem_rounds(problem) ? "int(mix(i + 1) % 8) - int(mix(i) % 8)"
               : has_floats            ? "mix(i) % 100"
                                       : "mix(i)";
    case OP_PROD:
        return !problem_converts(problem) && !has_floats ? "mix(i) | 1"
               : problem_converts(problem)               ? "int(i % (n / 8 + 1) == 0) + 1"
                                                         : "int(mix(i) % 2) * 2 - 1";
    case OP_MIN:
        return "int(120 - mix(i) % (119 * i / n + 1))";
    case OP_MAX:
        return "int(1 + mix(i) % (119 * i / n + 1))";
    case OP_LAST:
        return "int(mix(i) % (1 << mix(i / 4096) % 16) == 0 ? mix(~i) % 100 + 1 : 0)";
    default:
        return has_floats ? "mix(i) % 100" : "mix(i)";
    }
}

static void put_value(const Problem *problem, const DataSpec *data, Text *out) {
    const bool is_exact = !problem_rounds(problem) || (problem->op == OP_SUM && problem->n <= 1 << 20);
    if (data->values == VALUES_ONES && is_exact) {
        text_put(out, "Value(1)");
    } else if (data->values == VALUES_FIVES && is_exact && !problem_converts(problem)) {
        text_printf(out, "Value(%d)", type_info(problem->type)->kind == KIND_UNSIGNED ? 5 : -5);
    } else if (data->values == VALUES_TWO_MARKS) {
        text_printf(out, "Value(i == 0 ? 1 : i == %u ? 2 : 0)", data->tile_items);
    } else {
        text_printf(out, "Value(%s)", generated_value(problem, data));
    }
}

static void put_literal(Type type, Scalar bits, Text *out) {
    const double real = type_is_float(type) ? scalar_to_real(type, bits) : 0;
    const ItemText digits = item_text(type, &bits);
    if (!isfinite(real)) {
        text_put(out, isnan(real) ? "NAN" : real > 0 ? "INFINITY" : "-INFINITY");
    } else if (type_is_float(type)) {
        text_printf(out, real == rint(real) && fabs(real) < 1e15 ? "%.1f" : "%.17g", real);
    } else if (strlen(digits.text) < 19) {
        text_put(out, digits.text);
    } else {
        text_printf(out, "__uint128_t(0x%" PRIx64 ") << 64 | 0x%" PRIx64, (uint64_t)(bits >> 64), (uint64_t)bits);
    }
}

/* Returns whether the pattern's own formula is to follow. */
static bool put_sentinels(const Problem *problem, Sentinel sentinel, ArrayId id, Text *out) {
    const Type type = problem_array_type(problem, id);
    const bool is_joined = problem_joins(problem) && id == primitive_values(problem->primitive);
    text_printf(out, "%s ? %s(", is_joined ? "i == 0" : SENTINEL_PLACES, array_cpp_type(problem, id));
    put_literal(type, sentinel_value(type, sentinel), out);
    text_put(out, ") : ");
    if (is_joined) {
        text_put(out, "Value(");
        put_literal(type, sentinel_follower(problem, sentinel), out);
        text_put(out, ")");
    }
    return !is_joined;
}

void formula_of_input(const Round *round, ArrayId id, Text *out) {
    const Problem *const problem = &round->plan.problem;
    const Content content = primitive_array(problem->primitive, id)->content;
    const Sentinel sentinel = round->data_spec.sentinel;
    if (sentinels_reach(problem, sentinel, id) && !put_sentinels(problem, sentinel, id, out)) {
        return;
    }

    if (content == CONTENT_FLAGS) {
        put_flag(&round->data_spec, out);
    } else if (content == CONTENT_KEYS) {
        put_key(&round->data_spec, problem_array_type(problem, id), out);
    } else {
        put_value(problem, &round->data_spec, out);
    }
}

/* A compound's first member stands for all. */
bool formula_of_init(const Problem *problem, Text *out, Error *error) {
    const Parts parts = type_parts(problem_result_type(problem));
    const Type type = parts.types[0];
    const Item init = problem_init(problem);
    const Scalar bits = part_get(&parts, &init, 0);
    const double real = type_is_float(type) ? scalar_to_real(type, bits) : 0;
    const bool rounds = problem_rounds(problem) && isfinite(real) && !(real == rint(real) && fabs(real) < 0x1p20);
    put_literal(type, bits, out);
    return !problem->has_init || !(isnan(real) || rounds) ||
           FAIL(error, ERROR_UNAVAILABLE, "none is written for an initial value that is a NaN, or makes results round");
}
