#include "engine/jobs/review/review.h"

#include "engine/jobs/compare/table.h"
#include "engine/jobs/diff/table.h"
#include "engine/jobs/policy/changes.h"
#include "engine/jobs/policy/cub_changes.h"
#include "engine/jobs/policy/tree_changes.h"
#include "engine/jobs/review/table.h"
#include "engine/jobs/verify/table.h"
#include "engine/table/rows.h"
#include "tuning/policy/members.h"

/* Each of CUB's calls takes nvcc half a minute, and each of our kernels NVRTC a second. Up to the usual number, further
 * problems with the same change are run too. */
enum {
    USUAL_CUB_TARGETS = 4,
    MOST_CUB_TARGETS = 24,
    USUAL_OWN_TARGETS = 24,
    MOST_OWN_TARGETS = 200,
    MOST_NAMED_PLANS = 200
};

static bool compare_headers(Review *review, Error *error) {
    const SideRequest *const sides = review->request.sides;
    const bool ok = headers_compare(&sides[SIDE_REF].tree->cccl, &sides[SIDE_CMP].tree->cccl, &review->headers, error);
    for (size_t i = 0; i < review->headers.count; ++i) {
        review->touched |= LIST_AT(&review->headers, const HeaderChange, i)->primitives;
    }
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        review->touched &= request_covers(&review->request, primitive) ? ~0U : ~(1U << primitive);
    }
    return ok;
}

bool review_open(Review *review, const Request *request, Error *error) {
    *review = (Review){
        *request,
        {table_bare(&DIFF_TABLE), table_new(&CODE_TABLE), table_new(&VERIFY_TABLE), table_new(&COMPARE_TABLE)}};
    Table *const selection = &review->tables[REVIEW_SELECTION];
    if (request_compares_trees(request)) {
        return tree_changes(request, selection, error) && compare_headers(review, error);
    }
    if (request->tree == NULL) {
        return inspect_changes(request, selection, error);
    }
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        review->request.sides[side].tree = request->tree;
        review->request.sides[side].engine = ENGINE_CUB;
    }
    return cub_changes(request, selection, error);
}

void review_free(Review *review) {
    for (ReviewPart part = 0; part < REVIEW_PARTS; ++part) {
        table_free(&review->tables[part]);
    }
    list_free(&review->plans);
    list_free(&review->targets);
    list_free(&review->checked);
    list_free(&review->headers);
}

bool review_found_change(const Review *review) {
    return review->tables[REVIEW_SELECTION].rows + review_code_changes(review) > 0;
}

/* Only a change for 64-bit offsets alone keeps its size. */
static Target target_of(const Review *review, const Table *table, size_t row) {
    Target target = {problem_usual(), (uint32_t)table_real(table, row, COLUMN_SM)};
    (void)row_problem(table, row, &target.problem);
    const bool only_wide = request_compares_trees(&review->request) && cub_offsets_are_wide(&target.problem);
    target.problem.n = only_wide ? target.problem.n : 0;
    return target;
}

/* Whether running the target would show the trees' difference. The adapter never asks for determinism, sums 2-byte
 * floats in f32, and is built by the nvcc in use, so a change elsewhere stays hidden from it. */
static bool can_show(const Review *review, const Target *target) {
    const SideRequest *const sides = review->request.sides;
    return !request_compares_trees(&review->request) ||
           (!target->problem.deterministic &&
            members_differ(
                tree_answer(sides[SIDE_REF].tree, NVCC_IN_USE, &target->problem, CALLED_BY_US, target->sm)->printed,
                tree_answer(sides[SIDE_CMP].tree, NVCC_IN_USE, &target->problem, CALLED_BY_US, target->sm)->printed,
                NULL));
}

/* How well a row can stand for its change. */
typedef enum { MERIT_UNRUNNABLE, MERIT_OTHER_SM, MERIT_OWN_SM } Merit;

/* One pair of policies, and the row that stands for it. */
typedef struct {
    size_t row;
    Merit merit;
} Change;

static bool same_change(const Table *table, size_t a, size_t b) {
    return table_cells_agree(table, a, b, COLUMN_NEW_POLICY) && table_cells_agree(table, a, b, COLUMN_OLD_POLICY) &&
           table_cells_agree(table, a, b, COLUMN_PRIMITIVE);
}

static bool list_changes(const Review *review, List *changes, Error *error) {
    const Table *const table = &review->tables[REVIEW_SELECTION];
    for (size_t row = 0; row < table->rows; ++row) {
        const Target target = target_of(review, table, row);
        const Merit runnable = target.sm == review->device_sm ? MERIT_OWN_SM : MERIT_OTHER_SM;
        const Change change = {row, can_show(review, &target) ? runnable : MERIT_UNRUNNABLE};
        size_t i = 0;
        while (i < changes->count && !same_change(table, LIST_AT(changes, const Change, i)->row, row)) {
            ++i;
        }
        if (i == changes->count && !LIST_ADD(changes, change, error)) {
            return false;
        }
        Change *const known = LIST_AT(changes, Change, i);
        *known = change.merit > known->merit ? change : *known;
    }
    return true;
}

static bool has_plan(const Review *review, const Problem *problem) {
    bool found = false;
    for (size_t i = 0; i < review->plans.count; ++i) {
        found |= problem_same(&LIST_AT(&review->plans, const Plan, i)->problem, problem);
    }
    return found;
}

static bool add_plan(Review *review, Problem problem, Error *error) {
    const Plan plan = {problem, .engine = ENGINE_CUB, .own_choice = true};
    return has_plan(review, &problem) || (problem.deterministic && problem_rounds(&problem)) ||
           LIST_ADD(&review->plans, plan, error);
}

/* Whether some plan already has that row's change on that row's SM. */
static bool is_covered(const Review *review, size_t row) {
    const Table *const table = &review->tables[REVIEW_SELECTION];
    for (size_t other = 0; other < table->rows; ++other) {
        if (table_cells_agree(table, row, other, COLUMN_SM) && same_change(table, row, other)) {
            const Target target = target_of(review, table, other);
            if (has_plan(review, &target.problem)) {
                return true;
            }
        }
    }
    return false;
}

static bool list_sample(const Request *request, List *problems, Error *error) {
    Axes axes = request->axes;
    axes_sweep(&axes, FIELD_PRIMITIVE);
    axes_default(&axes, FIELD_TYPE, "i8,i32,i64,f32");
    axes_set(&axes, FIELD_N, 0);
    return axes_problems(&axes, problems, error) &&
           (problems->count <= MOST_NAMED_PLANS ||
            FAIL(error, ERROR_INPUT, "review compiles at most %d problems that flags name; narrow them",
                 MOST_NAMED_PLANS));
}

static void choose_code_sms(Review *review) {
    const Cccl *const cccl = &review->request.sides[SIDE_CMP].tree->cccl;
    Axes axes = review->request.axes;
    axes_sweep(&axes, FIELD_SM);
    for (uint32_t i = 0; i < axes.axis[FIELD_SM].count; ++i) {
        const uint32_t sm = (uint32_t)axes.axis[FIELD_SM].values[i];
        Axis *const axis =
            sm_nearest_target(sm, cccl->targets, cccl->target_count) == sm ? &review->code_sms : &review->lacking_sms;
        axis->values[axis->count++] = sm;
    }
}

bool review_choose_code(Review *review, Error *error) {
    const Table *const table = &review->tables[REVIEW_SELECTION];
    List problems = {0};
    choose_code_sms(review);
    bool ok = list_sample(&review->request, &problems, error);
    for (size_t i = 0; ok && i < problems.count; ++i) {
        ok = add_plan(review, *LIST_AT(&problems, const Problem, i), error);
    }
    const size_t most = review->plans.count + MOST_CUB_TARGETS;
    for (size_t row = 0; ok && row < table->rows && review->plans.count < most; ++row) {
        const Target target = target_of(review, table, row);
        ok = !axis_has(&review->code_sms, target.sm) || !can_show(review, &target) || is_covered(review, row) ||
             add_plan(review, target.problem, error);
    }
    list_free(&problems);
    return ok;
}

/* With `any_sm`, a problem that is already run under some SM's policy is not added. */
static bool add_target(Review *review, Target target, bool any_sm, Error *error) {
    for (size_t i = 0; i < review->targets.count; ++i) {
        const Target *const other = LIST_AT(&review->targets, const Target, i);
        if ((any_sm || other->sm == target.sm) && problem_same(&other->problem, &target.problem)) {
            return true;
        }
    }
    return LIST_ADD(&review->targets, target, error);
}

static bool add_changes(Review *review, const List *changes, size_t most, Error *error) {
    bool ok = true;
    review->changes = changes->count;
    for (size_t i = 0; i < changes->count; ++i) {
        review->changes_unrunnable += LIST_AT(changes, const Change, i)->merit == MERIT_UNRUNNABLE;
    }
    for (Merit merit = MERIT_OWN_SM; merit > MERIT_UNRUNNABLE; --merit) {
        for (size_t i = 0; ok && i < changes->count; ++i) {
            const Change *const change = LIST_AT(changes, const Change, i);
            if (change->merit == merit && review->targets.count < most) {
                ok =
                    add_target(review, target_of(review, &review->tables[REVIEW_SELECTION], change->row), false, error);
                ++review->changes_run;
            }
        }
    }
    return ok;
}

static bool has_target(const Review *review, Primitive primitive) {
    bool found = false;
    for (size_t i = 0; i < review->targets.count; ++i) {
        found |= LIST_AT(&review->targets, const Target, i)->problem.primitive == primitive;
    }
    return found;
}

/* A header may change what neither a selection nor the compiled sample shows. So each primitive that includes one is
 * run, past any limit: for the usual type, or for the problems that flags name. */
static bool add_touched(Review *review, size_t most, Error *error) {
    const Request *const request = &review->request;
    const Axis sms = request_sms(request, review->device_sm);
    const uint32_t sm = axis_has(&sms, review->device_sm) ? review->device_sm : (uint32_t)sms.values[0];
    const bool named = axes_given(&request->axes, FIELD_TYPE);
    bool ok = true;
    for (uint32_t round = 0; round < 3; ++round) { /* the usual type, any type, and then the others named */
        for (size_t i = 0; ok && i < review->plans.count; ++i) {
            const Problem *const problem = &LIST_AT(&review->plans, const Plan, i)->problem;
            const bool wanted = round == 2 ? named && review->targets.count < most
                                           : !has_target(review, problem->primitive) &&
                                                 (round == 1 || problem->type == FIELDS[FIELD_TYPE].usual);
            ok = !wanted || (review->touched >> problem->primitive & 1) == 0 ||
                 add_target(review, (Target){*problem, sm}, true, error);
        }
    }
    return ok;
}

static bool list_checked(Review *review, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < review->targets.count; ++i) {
        Target target = *LIST_AT(&review->targets, const Target, i);
        if ((review->touched >> target.problem.primitive & 1) != 0) {
            target.problem.n = cub_first_wide_size(target.problem.primitive);
        }
        ok = LIST_ADD(&review->checked, target, error);
    }
    return ok;
}

bool review_choose_targets(Review *review, uint32_t device_sm, Error *error) {
    const bool trees = review->request.tree != NULL;
    const size_t most = trees ? MOST_CUB_TARGETS : MOST_OWN_TARGETS;
    const size_t usual = request_names_problems(&review->request) ? most
                         : trees                                  ? USUAL_CUB_TARGETS
                                                                  : USUAL_OWN_TARGETS;
    const Table *const selection = &review->tables[REVIEW_SELECTION];
    const Table *const code = &review->tables[REVIEW_CODE];
    List changes = {0};
    review->device_sm = device_sm;
    bool ok = list_changes(review, &changes, error) && add_changes(review, &changes, most, error);
    for (size_t row = 0; ok && row < code->rows && review->targets.count < most; ++row) {
        const Target target = target_of(review, code, row);
        ok = target.sm != device_sm || table_is(code, row, COLUMN_STATUS, "SAME") ||
             add_target(review, target, false, error);
    }
    for (size_t i = 0; ok && i < 2 * selection->rows && review->targets.count < usual; ++i) { /* this SM's rows first */
        const Target target = target_of(review, selection, i < selection->rows ? i : i - selection->rows);
        ok = (i < selection->rows && target.sm != device_sm) || !can_show(review, &target) ||
             add_target(review, target, true, error);
    }
    list_free(&changes);
    return ok && add_touched(review, most, error) && list_checked(review, error);
}

Request review_request(const Review *review, ReviewPart part) {
    Request request = review->request;
    const SideRequest new = request.sides[SIDE_CMP];
    request.targets = part == REVIEW_CHECKS ? &review->checked : &review->targets;
    if (part == REVIEW_CHECKS) {
        request.engine = new.tree != NULL ? ENGINE_CUB : ENGINE_SCANSCOPE;
        request.cccl = new.cccl != NULL ? new.cccl : request.cccl;
        request.tree = new.tree;
        request.profiles = new.profiles;
        request.sides[SIDE_REF] = request.sides[SIDE_CMP] = (SideRequest){0};
        request.axes.axis[FIELD_N].count = 0;
    }
    return request;
}
