#include "engine/engines/cub/questions.h"

#include "util/memory.h"

static bool is_usual(const Problem *problem) {
    return !type_is_tuple(problem->type) && !problem->has_op_file &&
           (!problem_converts(problem) || (problem->type == TYPE_BOOL && problem_result_type(problem) == TYPE_I32));
}

static bool is_listed(const Problem *problem, const List *problems) {
    bool listed = false;
    for (size_t i = 0; !listed && i < problems->count; ++i) {
        const Problem *const other = LIST_AT(problems, const Problem, i);
        listed = other->type == problem->type && problem_same_kind(problem, other);
    }
    return listed;
}

void questions_add(const Problem *problem, List *questions) {
    if (!is_listed(problem, questions)) {
        LIST_PUSH(questions, *problem);
    }
}

/* Appends the usual kinds that the axes cover, or the others. */
static bool add_kinds(Axes axes, bool usual, List *problems, Error *error) {
    const size_t earlier = problems->count;
    List all = {0};
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        axes.axis[id].count = FIELDS[id].role == FIELD_ROLE_KIND && id != FIELD_DETERMINISTIC ? axes.axis[id].count : 0;
    }
    axes_sweep_kinds(&axes);
    axes_default(&axes, FIELD_DETERMINISTIC, "all");
    bool ok = axes_problems(&axes, &all, error);
    for (size_t i = 0; ok && i < all.count; ++i) {
        const Problem *const problem = LIST_AT(&all, const Problem, i);
        ok = (problem->deterministic && !problem_rounds(problem)) || is_usual(problem) != usual ||
             is_listed(problem, &(List){problems->items, earlier}) || LIST_ADD(problems, *problem, error);
    }
    list_free(&all);
    return ok;
}

bool questions_usual(List *problems, Error *error) {
    return add_kinds((Axes){0}, true, problems, error);
}

static Axis primitives_of(Axes axes) {
    axes_sweep(&axes, FIELD_PRIMITIVE);
    return axes.axis[FIELD_PRIMITIVE];
}

/* A preset of `verify` fills in the types that the flags leave open. One that converts is taken for every type, so that
 * naming a type needs no further compile. */
static bool add_presets(const Axes *given, Primitive primitive, List *problems, Error *error) {
    bool ok = true;
    for (const Preset *preset = PRIMITIVES[primitive]->presets; ok && preset->settings[FIELD_TYPE] != NULL; ++preset) {
        const FieldId filled = preset->settings[FIELD_OUT_TYPE] != NULL ? FIELD_OUT_TYPE : FIELD_TYPE;
        Axes axes = *given;
        axes_set(&axes, FIELD_PRIMITIVE, primitive);
        axes_default(&axes, filled, preset->settings[filled]);
        ok = add_kinds(axes, false, problems, error);
    }
    return ok;
}

static void add_classes(Primitive primitive, List *problems) {
    for (const TuningClass *own = PRIMITIVES[primitive]->classes; own->settings[FIELD_TYPE] != NULL; ++own) {
        const Problem problem = settings_problem(primitive, own->settings);
        if (!is_usual(&problem)) {
            questions_add(&problem, problems);
        }
    }
}

bool questions_of_axes(const Axes *axes, List *questions, Error *error) {
    const Axis primitives = primitives_of(*axes);
    bool ok = add_kinds(*axes, false, questions, error);
    for (uint32_t i = 0; ok && i < primitives.count; ++i) {
        const Problem problem = settings_problem((Primitive)primitives.values[i], (Settings){NULL});
        questions_add(&problem, questions);
        ok = add_presets(axes, problem.primitive, questions, error);
    }
    return ok;
}

uint32_t questions_primitives(const List *questions) {
    uint32_t primitives = 0;
    for (size_t i = 0; i < questions->count; ++i) {
        primitives |= 1U << LIST_AT(questions, const Problem, i)->primitive;
    }
    return primitives;
}

bool questions_complete(const List *questions, List *all, Error *error) {
    bool ok = true;
    for (Primitive primitive = 0; ok && primitive < PRIMITIVE_COUNT; ++primitive) {
        ok = add_presets(&(Axes){0}, primitive, all, error);
        add_classes(primitive, all);
    }
    for (size_t i = 0; ok && i < questions->count; ++i) {
        const Problem *const problem = LIST_AT(questions, const Problem, i);
        if (!is_usual(problem)) {
            questions_add(problem, all);
        }
    }
    return ok && questions_usual(all, error);
}
