#include "engine/jobs/verify/presets.h"

/* A preset's deterministic form is left out where it cannot differ from the plain one. */
static bool add_new_problems(const Request *request, const List *found, List *problems, Error *error) {
    const size_t earlier = problems->count;
    for (size_t i = 0; i < found->count; ++i) {
        const Problem *const problem = LIST_AT(found, const Problem, i);
        bool wanted =
            !problem->deterministic || axes_given(&request->axes, FIELD_DETERMINISTIC) || problem_rounds(problem);
        for (size_t j = 0; wanted && j < earlier; ++j) {
            wanted = !problem_same(problem, LIST_AT(problems, const Problem, j));
        }
        if (wanted && !LIST_ADD(problems, *problem, error)) {
            return false;
        }
    }
    return true;
}

static bool add_preset(const Request *request, Primitive primitive, const Preset *preset, List *problems,
                       Error *error) {
    const bool one_case = request->only_case != NULL && axes_given(&request->axes, FIELD_TYPE);
    Axes axes = request->axes;
    List found = {0};
    axes_set(&axes, FIELD_PRIMITIVE, primitive);
    axes_default_all(&axes, preset->settings);
    if (one_case) { /* a replay names its one kernel */
        axes.axis[FIELD_DETERMINISTIC] = request->axes.axis[FIELD_DETERMINISTIC];
        axes.axis[FIELD_WHERE] = request->axes.axis[FIELD_WHERE];
    }
    const bool ok = axes_problems(&axes, &found, error) && add_new_problems(request, &found, problems, error);
    list_free(&found);
    return ok;
}

bool presets_problems(const Request *request, List *problems, Error *error) {
    bool ok = true;
    for (Level level = LEVEL_QUICK; level <= request->level; ++level) {
        for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
            for (const Preset *preset = PRIMITIVES[primitive]->presets; ok && preset->settings[FIELD_TYPE] != NULL;
                 ++preset) {
                ok = preset->only_full != (level == LEVEL_FULL) || !request_covers(request, primitive) ||
                     add_preset(request, primitive, preset, problems, error);
            }
        }
    }
    return ok;
}
