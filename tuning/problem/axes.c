#include "tuning/problem/axes.h"

#include "tuning/policy/policy.h"
#include "tuning/problem/size.h"
#include "tuning/problem/sm.h"

#include <inttypes.h>

static const char *const lengths[] = {"i32", "i64"};
const Names LENGTH_TYPE_NAMES = NAMES_WITH("length type", lengths, TYPE_ALIASES);

bool axis_has(const Axis *axis, uint64_t value) {
    bool found = false;
    for (uint32_t i = 0; i < axis->count; ++i) {
        found |= axis->values[i] == value;
    }
    return found;
}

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

static bool add_name(Axis *axis, const Names *names, const char *text, Error *error) {
    uint32_t index = 0;
    if (!text_same(text, "all")) {
        return names_parse(names, text, &index, error) && axis_add(axis, index, error);
    }
    while (index < names->count && axis_add(axis, index, error)) {
        ++index;
    }
    return index == names->count;
}

static bool add_length_type(Axis *axis, const char *text, Error *error) {
    Axis chosen = {0};
    bool ok = add_name(&chosen, &LENGTH_TYPE_NAMES, text, error);
    for (uint32_t i = 0; ok && i < chosen.count; ++i) {
        ok = axis_add(axis, chosen.values[i] == 0 ? TYPE_I32 : TYPE_I64, error);
    }
    return ok;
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

/* A size, or first:last[:step], which multiplies by 2^step. */
static bool add_sizes(Axis *axis, const char *text, Error *error) {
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

static bool add_max_runs(Axis *axis, const char *text, Error *error) {
    if (!add_sizes(axis, text, error)) {
        return false;
    }
    return axis->values[axis->count - 1] != 0 || FAIL(error, ERROR_INPUT, "a run has at least 1 item");
}

static bool add_sms(Axis *axis, const char *text, Error *error) {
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

static bool add_piece(Axis *axis, AxisId id, const char *text, Error *error) {
    switch (id) {
    case AXIS_PRIMITIVE:
        return add_name(axis, &PRIMITIVE_NAMES, text, error);
    case AXIS_TYPE:
    case AXIS_KEY_TYPE:
        return add_name(axis, &TYPE_NAMES, text, error);
    case AXIS_LENGTH_TYPE:
        return add_length_type(axis, text, error);
    case AXIS_OP:
        return add_name(axis, &OP_NAMES, text, error);
    case AXIS_N:
        return add_sizes(axis, text, error);
    case AXIS_MAX_RUN:
        return add_max_runs(axis, text, error);
    case AXIS_SM:
        return add_sms(axis, text, error);
    default:
        return add_name(axis, &ALGORITHM_NAMES, text, error);
    }
}

bool axes_add(Axes *axes, AxisId id, const char *list, Error *error) {
    ShortText piece;
    uint64_t joined = 0;
    if ((id == AXIS_N || id == AXIS_MAX_RUN) && size_grouping(list, &joined) == GROUPING_SURE) {
        return FAIL(error, ERROR_INPUT,
                    "commas separate sizes, not thousands; did you mean %" PRIu64 "? To list them, repeat the flag",
                    joined);
    }
    while (text_split(&list, ",", piece.text, sizeof piece.text)) {
        if (!add_piece(&axes->axis[id], id, piece.text, error)) {
            return false;
        }
    }
    return true;
}

void axes_default(Axes *axes, AxisId id, const char *list) {
    Error ignored;
    if (axes->axis[id].count == 0) {
        (void)axes_add(axes, id, list, &ignored);
    }
}

void axes_set(Axes *axes, AxisId id, uint64_t value) {
    axes->axis[id].count = 1;
    axes->axis[id].values[0] = value;
}

/* An axis's values in turn, as a digit of `*index`. One that is absent or `unused` has only its default. */
static uint64_t take_digit(const Axis *axis, bool used, uint64_t fallback, uint64_t *index) {
    if (!used || axis->count == 0) {
        return fallback;
    }
    const uint64_t value = axis->values[*index % axis->count];
    *index /= axis->count;
    return value;
}

/* False once `index` is past the primitive's last problem. */
static bool problem_at(const Axes *axes, Primitive primitive, uint64_t index, Problem *problem) {
    const Axis *const axis = axes->axis;
    *problem = (Problem){.primitive = primitive, .inclusive = axes->inclusive, .deterministic = axes->deterministic};
    const bool rle = primitive == PRIMITIVE_RLE;
    problem->n = take_digit(&axis[AXIS_N], true, 0, &index);
    problem->type = (Type)take_digit(&axis[AXIS_TYPE], true, TYPE_I32, &index);
    problem->key_type = (Type)take_digit(&axis[AXIS_KEY_TYPE], primitive == PRIMITIVE_SCAN_BY_KEY, TYPE_I32, &index);
    problem->length_type = (Type)take_digit(&axis[AXIS_LENGTH_TYPE], rle, TYPE_I32, &index);
    problem->op = (Op)take_digit(&axis[AXIS_OP], !rle, OP_SUM, &index);
    problem->has_init = axes->init != NULL;
    *problem = problem_normalise(*problem);
    return index == 0;
}

bool axes_problems(const Axes *axes, List *problems, Error *error) {
    const Axis *const primitives = &axes->axis[AXIS_PRIMITIVE];
    const size_t copies = MAX(axes->axis[AXIS_SM].count, 1) * (size_t)MAX(axes->axis[AXIS_MAX_RUN].count, 1);
    for (uint32_t i = 0; i < MAX(primitives->count, 1); ++i) {
        const Primitive primitive = primitives->count > 0 ? (Primitive)primitives->values[i] : PRIMITIVE_SCAN;
        Problem problem;
        for (uint64_t index = 0; problem_at(axes, primitive, index, &problem); ++index) {
            if (problem.has_init && !scalar_parse(problem.type, axes->init, &problem.init, error)) {
                return FAIL_IN(error, "--init");
            }
            if ((problems->count + 1) * copies > AXES_MOST_PROBLEMS) {
                return FAIL(error, ERROR_INPUT, "the axes multiply to more than %d problems; narrow one of them",
                            AXES_MOST_PROBLEMS);
            }
            if (!LIST_ADD(problems, problem, error)) {
                return false;
            }
        }
    }
    return true;
}

Axis axes_max_runs(const Axes *axes, Primitive primitive) {
    if (primitive == PRIMITIVE_SCAN) {
        return (Axis){1, {0}};
    }
    if (axes->axis[AXIS_MAX_RUN].count > 0) {
        return axes->axis[AXIS_MAX_RUN];
    }
    return primitive == PRIMITIVE_RLE ? (Axis){3, {2, 16, 256}} : (Axis){1, {5200}};
}
