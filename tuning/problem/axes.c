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
    if ((id == FIELD_N || id == FIELD_MAX_RUN) && size_grouping(list, &joined) == GROUPING_SURE) {
        return FAIL(error, ERROR_INPUT,
                    "commas separate sizes, not thousands; did you mean %" PRIu64 "? To list them, repeat the flag",
                    joined);
    }
    ShortText piece;
    bool ok = true;
    while (ok && text_split(&list, ",", piece.text, sizeof piece.text)) {
        ok = field->parse(field, piece.text, &axes->axis[id], error);
    }
    return ok;
}

void axes_default(Axes *axes, FieldId id, const char *list) {
    Error ignored;
    if (!axes_given(axes, id) && list != NULL) {
        (void)axes_add(axes, id, list, &ignored);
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
    if (axis->count > 0 && field_in_problem(id) && field_applies(id, problem->primitive)) {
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
        if (id != FIELD_N && id != FIELD_PRIMITIVE) {
            take_digit(axes, id, &index, problem);
        }
    }
    return index == 0;
}

static bool read_items(const Axes *axes, Problem *problem, Error *error) {
    bool ok = true;
    for (FieldId id = 0; ok && id < FIELD_COUNT; ++id) {
        ok = axes->items[id] == NULL || field_get(problem, id) == 0 ||
             field_set_item(problem, id, axes->items[id], error);
    }
    return ok;
}

static bool add_problem(const Axes *axes, Problem problem, List *problems, Error *error) {
    if (!problem_check(&problem, &(Error){0})) {
        return true;
    }
    if (!read_items(axes, &problem, error)) {
        return false;
    }
    problem = problem_normalise(problem);
    return LIST_ADD(problems, problem, error);
}

/* What was named, or else every choice. */
static Axis named_or_all(const Axes *axes, FieldId id) {
    Axes all = {0};
    axes_default(&all, id, "all");
    return axes_given(axes, id) ? axes->axis[id] : all.axis[id];
}

/* Whether it is sound, given some choice for each of the fields that were not named one by one. A primitive that
 * takes no operator is no choice for one that was named. */
static bool can_be_completed(const Axes *axes, Problem problem, const FieldId *open, size_t count, Error *error) {
    const bool must_join = count > 0 && open[0] == FIELD_PRIMITIVE && axes_given(axes, FIELD_OP);
    Axis choices[3];
    uint64_t ways = 1;
    for (size_t i = 0; i < count; ++i) {
        choices[i] = named_or_all(axes, open[i]);
        ways *= choices[i].count;
    }
    for (uint64_t way = ways; way-- > 0;) { /* downwards, so that the last complaint is of the usual choices */
        uint64_t rest = way;
        for (size_t i = 0; i < count; rest /= choices[i++].count) {
            field_set(&problem, open[i], choices[i].values[rest % choices[i].count]);
        }
        if ((!must_join || problem_joins(&problem)) && problem_check(&problem, error)) {
            return true;
        }
    }
    return false;
}

bool axes_check(const Axes *axes, Error *error) {
    static const FieldId deciding[] = {FIELD_PRIMITIVE, FIELD_TYPE, FIELD_OP, FIELD_OUT_TYPE};
    FieldId open[COUNT_OF(deciding)];
    size_t open_count = 0;
    Problem problem = problem_usual();
    uint64_t ways = 1;
    problem.has_where = axes_given(axes, FIELD_WHERE);
    problem.has_op_file = axes_given(axes, FIELD_OP_FILE);
    for (size_t i = 0; i < COUNT_OF(deciding); ++i) {
        const Axis *const axis = &axes->axis[deciding[i]];
        if (axis->count > 0 && !axis->is_all) {
            ways *= axis->count;
        } else if (deciding[i] != FIELD_OUT_TYPE) {
            open[open_count++] = deciding[i];
        }
    }
    for (uint64_t way = 0; way < ways; ++way) {
        uint64_t rest = way;
        for (size_t i = 0; i < COUNT_OF(deciding); ++i) {
            const Axis *const axis = &axes->axis[deciding[i]];
            if (axis->count > 0 && !axis->is_all) {
                field_set(&problem, deciding[i], axis->values[rest % axis->count]);
                rest /= axis->count;
            }
        }
        if (!can_be_completed(axes, problem, open, open_count, error)) {
            return false;
        }
    }
    return true;
}

bool axes_problems(const Axes *axes, List *problems, Error *error) {
    const Axis *const primitives = &axes->axis[FIELD_PRIMITIVE];
    const size_t copies = MAX(axes->axis[FIELD_SM].count, 1) *
                          (size_t)MAX(MAX(axes->axis[FIELD_MAX_RUN].count, axes->axis[FIELD_KEEP].count), 1);
    for (uint32_t i = 0; i < MAX(primitives->count, 1); ++i) {
        const Primitive primitive =
            (Primitive)(primitives->count > 0 ? primitives->values[i] : FIELDS[FIELD_PRIMITIVE].usual);
        Problem problem;
        for (uint64_t index = 0; problem_at(axes, primitive, index, &problem); ++index) {
            if ((problems->count + 1) * copies > AXES_MOST_PROBLEMS) {
                return FAIL(error, ERROR_INPUT, "the axes multiply to more than %d problems; narrow one of them",
                            AXES_MOST_PROBLEMS);
            }
            if (!add_problem(axes, problem, problems, error)) {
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
    (void)read_items(&axes, &problem, &(Error){0});
    return problem_normalise(problem);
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
