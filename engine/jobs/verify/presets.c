/* What each level of a verification covers, where the request leaves it open. */
#include "engine/jobs/verify/verify.h"
#include "tuning/problem/size.h"
#include "util/hash.h"

#include <stdlib.h>

static uint64_t hash_of(const Problem *problem) {
    uint64_t hash = hash_string(hash_bytes(0, &problem->init, sizeof problem->init), problem->where.text);
    hash = hash_string(hash, problem->where_second.text);
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        hash = field_in_problem(id) ? hash_at(hash, field_get(problem, id)) : hash;
    }
    return hash;
}

/* A preset's deterministic form is left out where it cannot differ from the plain one. `seen` holds the sorted hashes
 * of the primitive's problems so far, since long lists make every preset repeat thousands of them. */
static bool add_new_problems(const Request *request, const List *found, List *seen, List *problems, Error *error) {
    const size_t earlier = seen->count;
    for (size_t i = 0; i < found->count; ++i) {
        const Problem *const problem = LIST_AT(found, const Problem, i);
        const uint64_t hash = hash_of(problem);
        const bool wanted =
            (!problem->deterministic || axes_given(&request->axes, FIELD_DETERMINISTIC) || problem_rounds(problem)) &&
            (earlier == 0 || bsearch(&hash, seen->items, earlier, sizeof hash, size_ascending) == NULL);
        if (wanted && !(LIST_ADD(problems, *problem, error) && LIST_ADD(seen, hash, error))) {
            return false;
        }
    }
    if (seen->count > earlier) {
        qsort(seen->items, seen->count, sizeof(uint64_t), size_ascending);
    }
    return true;
}

static bool add_preset(const Request *request, Primitive primitive, const Settings settings, List *seen, List *problems,
                       Error *error) {
    const bool one_case = request->only_case != NULL && axes_given(&request->axes, FIELD_TYPE);
    Axes axes = request->axes;
    List found = {0};
    axes_set(&axes, FIELD_PRIMITIVE, primitive);
    axes_default_all(&axes, settings);
    if (one_case) { /* a replay names its one kernel */
        axes.axis[FIELD_DETERMINISTIC] = request->axes.axis[FIELD_DETERMINISTIC];
        axes.axis[FIELD_WHERE] = request->axes.axis[FIELD_WHERE];
    }
    const bool ok = axes_problems(&axes, &found, error) && add_new_problems(request, &found, seen, problems, error);
    list_free(&found);
    return ok;
}

bool presets_problems(const Request *request, List *problems, List *watched, Error *error) {
    if (subject_engine(&request->subject)->file != NULL) {
        return axes_problems(&request->axes, problems, error);
    }
    List seen[PRIMITIVE_COUNT] = {{0}};
    bool ok = true;
    for (Level level = LEVEL_QUICK; level <= request->level; ++level) {
        for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
            for (const Preset *preset = PRIMITIVES[primitive]->presets; ok && preset->settings[FIELD_TYPE] != NULL;
                 ++preset) {
                ok = preset->only_full != (level == LEVEL_FULL) || !request_covers(request, primitive) ||
                     add_preset(request, primitive, preset->settings, &seen[primitive], problems, error);
            }
        }
    }
    /* A type that is named is checked in its plainest problem too, which the presets of another type may not have. */
    for (Primitive primitive = 0; ok && axes_given(&request->axes, FIELD_TYPE) && primitive < PRIMITIVE_COUNT;
         ++primitive) {
        ok = !request_covers(request, primitive) ||
             add_preset(request, primitive, (Settings){NULL}, &seen[primitive], problems, error);
    }
    const bool watches =
        watched != NULL && subject_engine(&request->subject)->launches_itself && !axes_given(&request->axes, FIELD_N);
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        const PrimitiveInfo *const row = PRIMITIVES[primitive];
        ok = ok && (!watches || row->watched[FIELD_TYPE] == NULL || !request_covers(request, primitive) ||
                    add_preset(request, primitive, row->watched, &seen[primitive], watched, error));
        list_free(&seen[primitive]);
    }
    return ok;
}
