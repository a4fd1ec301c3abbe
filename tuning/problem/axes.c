#include "tuning/problem/axes.h"

#include "tuning/problem/size.h"

#include <inttypes.h>

bool axes_give_role(const Axes *axes, FieldRole role) {
    bool given = false;
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        given |= FIELDS[id].role == role && axes_given(axes, id);
    }
    return given;
}

bool axes_add(Axes *axes, FieldId id, const char *list, Error *error) {
    const Field *const field = &FIELDS[id];
    uint64_t joined = 0;
    if (field_is_single(id)) {
        const bool repeated = axes_given(axes, id);
        axes->items[id] = list;
        axes_set(axes, id, true);
        return (!repeated || FAIL(error, ERROR_INPUT, "it was given twice")) &&
               (*list != '\0' || FAIL(error, ERROR_INPUT, "its value is empty")) &&
               (field->kind != FIELD_TEXT || field->read_text(list, &(ShortText){""}, error));
    }
    if ((id == FIELD_N || id == FIELD_MAX_RUN || id == FIELD_SEGMENTS) &&
        size_grouping(list, &joined) == GROUPING_SURE) {
        return FAIL(error, ERROR_INPUT,
                    "commas separate sizes, not thousands; did you mean %" PRIu64 "? To list them, repeat the flag",
                    joined);
    }
    ShortText piece;
    bool ok = true;
    while (ok && text_split(&list, ",", piece.text, sizeof piece.text)) {
        ok = field->kind == FIELD_NUMBER ? field->parse(piece.text, &axes->axis[id], error)
                                         : axis_add_choice(id, piece.text, &axes->axis[id], error);
    }
    return ok;
}

void axes_default(Axes *axes, FieldId id, const char *list) {
    if (!axes_given(axes, id) && list != NULL) {
        (void)axes_add(axes, id, list, &(Error){0});
    }
}

void axes_default_all(Axes *axes, const Settings settings) {
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        axes_default(axes, id, settings[id]);
    }
}

void axes_sweep(Axes *axes, FieldId id) {
    if (FIELDS[id].kind != FIELD_TEXT) {
        axes_default(axes, id, FIELDS[id].sweep);
    } else if (!axes_given(axes, id) && FIELDS[id].sample != NULL) {
        axes->axis[id] = (Axis){2, {false, true}};
    }
}

void axes_sweep_kinds(Axes *axes) {
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (FIELDS[id].role == FIELD_ROLE_KIND) {
            axes_sweep(axes, id);
        }
    }
}

void axes_set(Axes *axes, FieldId id, uint64_t value) {
    axes->axis[id].count = 1;
    axes->axis[id].values[0] = value;
}

/* Sets the field to one of its axis's values, chosen by the next digit of `*index`. */
static void take_digit(const Axes *axes, FieldId id, uint64_t *index, Problem *problem) {
    const Axis *const axis = &axes->axis[id];
    if (axis->count > 0 && field_in_problem(id)) {
        field_set(problem, id, axis->values[*index % axis->count]);
        *index /= axis->count;
    }
}

/* Sizes vary fastest. False once `index` is past the primitive's last problem. */
static bool problem_at(const Axes *axes, Primitive primitive, uint64_t index, Problem *problem) {
    *problem = problem_usual();
    problem->primitive = primitive;
    take_digit(axes, FIELD_N, &index, problem);
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        /* Predicates that are always there are not swept. */
        const bool is_fixed = primitive_deals(primitive) && FIELDS[id].kind == FIELD_TEXT && axes->items[id] == NULL;
        if (id != FIELD_N && id != FIELD_PRIMITIVE && field_applies(id, primitive) && !is_fixed) {
            take_digit(axes, id, &index, problem);
        }
    }
    return index == 0;
}

/* Sets the texts and the initial value, and normalises the problem. */
static bool complete(const Axes *axes, Problem *problem, Error *error) {
    bool ok = true;
    for (FieldId id = 0; ok && id < FIELD_COUNT; ++id) {
        ok = axes->items[id] == NULL || field_get(problem, id) == 0 ||
             field_set_item(problem, id, axes->items[id], error);
    }
    *problem = problem_normalise(*problem);
    return ok;
}

/* The fields that decide whether a problem is sound. */
static const FieldId deciding[] = {FIELD_PRIMITIVE, FIELD_TYPE, FIELD_OP, FIELD_OUT_TYPE};

static uint64_t count_ways(const Axes *axes) {
    uint64_t ways = 1;
    for (size_t i = 0; i < COUNT_OF(deciding); ++i) {
        ways *= MAX(axes->axis[deciding[i]].count, 1);
    }
    return ways;
}

static void take_way(const Axes *axes, uint64_t way, Problem *problem) {
    for (size_t i = 0; i < COUNT_OF(deciding); ++i) {
        take_digit(axes, deciding[i], &way, problem);
    }
}

/* Each way to combine what was named must be sound with some choice for the fields that were left open. A primitive
 * that takes no operator is no choice for an operator that was named. */
bool axes_check(const Axes *axes, Error *error) {
    Axes named = {0};
    Axes open = {0};
    for (size_t i = 0; i < COUNT_OF(deciding); ++i) {
        const FieldId id = deciding[i];
        if (axes_given(axes, id) && !axes->axis[id].is_all) {
            named.axis[id] = axes->axis[id];
        } else if (id != FIELD_OUT_TYPE) {
            open.axis[id] = axes->axis[id];
            axes_default(&open, id, "all");
        }
    }
    const bool must_join = axes_given(&open, FIELD_PRIMITIVE) && axes_given(axes, FIELD_OP);
    Problem problem = problem_usual();
    problem.has_where = axes_given(axes, FIELD_WHERE);
    problem.has_op_file = axes_given(axes, FIELD_OP_FILE);
    bool sound = true;
    for (uint64_t way = 0; sound && way < count_ways(&named); ++way) {
        take_way(&named, way, &problem);
        sound = false;
        /* It counts down, so that the last complaint is of the usual choices. */
        for (uint64_t rest = count_ways(&open); !sound && rest-- > 0;) {
            take_way(&open, rest, &problem);
            sound = (!must_join || problem_joins(&problem)) && problem_check(&problem, error);
        }
    }
    return sound;
}

bool axes_problems(const Axes *axes, List *problems, Error *error) {
    const Axis *const primitives = &axes->axis[FIELD_PRIMITIVE];
    const size_t copies = MAX(axes->axis[FIELD_SM].count, 1) *
                          (size_t)MAX(MAX(axes->axis[FIELD_MAX_RUN].count, axes->axis[FIELD_KEEP].count),
                                      MAX(axes->axis[FIELD_SEGMENTS].count, 1));
    for (uint32_t i = 0; i < MAX(primitives->count, 1); ++i) {
        const Primitive primitive =
            (Primitive)(primitives->count > 0 ? primitives->values[i] : FIELDS[FIELD_PRIMITIVE].usual);
        Problem problem;
        for (uint64_t index = 0; problem_at(axes, primitive, index, &problem); ++index) {
            if ((problems->count + 1) * copies > AXES_MOST_PROBLEMS) {
                return FAIL(error, ERROR_INPUT, "the axes multiply to more than %d problems; narrow one of them",
                            AXES_MOST_PROBLEMS);
            }
            if (problem_check(&problem, &(Error){0}) &&
                (!complete(axes, &problem, error) || !LIST_ADD(problems, problem, error))) {
                return false;
            }
        }
    }
    return true;
}

Problem settings_problem(Primitive primitive, const Settings settings) {
    Axes axes = {0};
    Problem problem;
    axes_default_all(&axes, settings);
    (void)problem_at(&axes, primitive, 0, &problem);
    (void)complete(&axes, &problem, &(Error){0});
    return problem;
}

Axis axes_densities(const Axes *axes, const Problem *problem) {
    const FieldId id = problem_density_field(problem);
    if (id == FIELD_COUNT) {
        return (Axis){1, {0}};
    }
    Axes filled = *axes;
    axes_default(&filled, id, PRIMITIVES[problem->primitive]->usual_densities);
    return filled.axis[id];
}

uint64_t axes_middle_density(const Problem *problem) {
    const Axis densities = axes_densities(&(Axes){0}, problem);
    return densities.values[densities.count / 2];
}
