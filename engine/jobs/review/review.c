#include "engine/jobs/review/review.h"

#include "engine/jobs/compare/compare.h"
#include "engine/jobs/diff/table.h"
#include "engine/jobs/policy/inspect.h"
#include "engine/jobs/verify/verify.h"
#include "util/memory.h"

/* Each call of a source takes nvcc half a minute, and each of our kernels NVRTC a second. Up to the usual number,
 * further problems with the same change are run too. */
enum {
    USUAL_SOURCE_TARGETS = 4,
    MOST_SOURCE_TARGETS = 24,
    USUAL_BUILT_IN_TARGETS = 24,
    MOST_BUILT_IN_TARGETS = 200,
    MOST_NAMED_PLANS = 200
};

/* Only for a review of two sources. */
static const Engine *engine_of(const Review *review) {
    return ENGINES[review->request.sides[SIDE_REF].subject.opened->engine];
}

static bool compare_headers(Review *review, Error *error) {
    const SideRequest *const sides = review->request.sides;
    const bool ok = engine_of(review)->source->compare_headers(sides[SIDE_REF].subject.opened,
                                                               sides[SIDE_CMP].subject.opened, &review->headers, error);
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
    const bool of_sources = request_compares_sources(request);
    for (Side side = 0; !of_sources && side < SIDE_COUNT; ++side) {
        review->request.sides[side].subject.opened = request->subject.opened;
        review->request.sides[side].subject.engine = request->subject.engine;
    }
    return inspect_changes(&review->request, &review->tables[REVIEW_SELECTION], error) &&
           (!of_sources || compare_headers(review, error));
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
    const bool only_wide = request_compares_sources(&review->request) &&
                           target.problem.n >= engine_of(review)->source->first_wide_size(target.problem.primitive);
    target.problem.n = only_wide ? target.problem.n : 0;
    return target;
}

/* Whether running the target would show the trees' difference. The adapter never asks for determinism, sums 2-byte
 * floats in f32, and is built by the nvcc in use, so a change elsewhere stays hidden from it. */
static bool can_show(const Review *review, const Target *target) {
    if (!request_compares_sources(&review->request)) {
        return true;
    }
    const Plan plan = {target->problem, .device_sm = target->sm, .own_choice = true};
    const SideRequest *const sides = review->request.sides;
    const Engine *const engine = engine_of(review);
    return !target->problem.deterministic &&
           engine->inspector->differ(engine->source->describe(sides[SIDE_REF].subject.opened, &plan).printed,
                                     engine->source->describe(sides[SIDE_CMP].subject.opened, &plan).printed, NULL);
}

/* How well a row can stand for its change. */
typedef enum { MERIT_UNRUNNABLE, MERIT_OTHER_SM, MERIT_OWN_SM } Merit;

/* One pair of policies, and the row that stands for it. */
typedef struct {
    size_t row;
    Merit merit;
} Change;

static bool same_change(const Table *table, size_t a, size_t b) {
    return rows_agree_in(table, a, b, COLUMNS_OF(COLUMN_NEW_POLICY, COLUMN_OLD_POLICY, COLUMN_PRIMITIVE));
}

static void list_changes(const Review *review, List *changes) {
    const Table *const table = &review->tables[REVIEW_SELECTION];
    for (size_t row = 0; row < table->rows; ++row) {
        const Target target = target_of(review, table, row);
        const Merit runnable = target.sm == review->device_sm ? MERIT_OWN_SM : MERIT_OTHER_SM;
        const Change change = {row, can_show(review, &target) ? runnable : MERIT_UNRUNNABLE};
        size_t i = 0;
        while (i < changes->count && !same_change(table, LIST_AT(changes, const Change, i)->row, row)) {
            ++i;
        }
        if (i == changes->count) {
            LIST_PUSH(changes, change);
        }
        Change *const known = LIST_AT(changes, Change, i);
        *known = change.merit > known->merit ? change : *known;
    }
}

static bool has_plan(const Review *review, const Problem *problem) {
    bool found = false;
    for (size_t i = 0; i < review->plans.count; ++i) {
        found |= problem_same(&LIST_AT(&review->plans, const Plan, i)->problem, problem);
    }
    return found;
}

static void add_plan(Review *review, Problem problem) {
    const Plan plan = {problem, .engine = review->request.subject.opened->engine, .own_choice = true};
    if (!has_plan(review, &problem) && !problem_needs_same_bits(&problem)) {
        LIST_PUSH(&review->plans, plan);
    }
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
    const Axis *const targets = &review->request.subject.opened->targets;
    Axes axes = review->request.axes;
    axes_sweep(&axes, FIELD_SM);
    for (uint32_t i = 0; i < axes.axis[FIELD_SM].count; ++i) {
        const uint32_t sm = (uint32_t)axes.axis[FIELD_SM].values[i];
        Axis *const axis = axis_has(targets, sm) ? &review->code_sms : &review->lacking_sms;
        axis->values[axis->count++] = sm;
    }
}

bool review_choose_code(Review *review, Error *error) {
    const Table *const table = &review->tables[REVIEW_SELECTION];
    List problems = {0};
    choose_code_sms(review);
    const bool ok = list_sample(&review->request, &problems, error);
    for (size_t i = 0; ok && i < problems.count; ++i) {
        add_plan(review, *LIST_AT(&problems, const Problem, i));
    }
    const size_t most = review->plans.count + MOST_SOURCE_TARGETS;
    for (size_t row = 0; ok && row < table->rows && review->plans.count < most; ++row) {
        const Target target = target_of(review, table, row);
        if (axis_has(&review->code_sms, target.sm) && can_show(review, &target) && !is_covered(review, row)) {
            add_plan(review, target.problem);
        }
    }
    list_free(&problems);
    return ok;
}

/* With `any_sm`, a problem that is already run under some SM's policy is not added. */
static void add_target(Review *review, Target target, bool any_sm) {
    for (size_t i = 0; i < review->targets.count; ++i) {
        const Target *const other = LIST_AT(&review->targets, const Target, i);
        if ((any_sm || other->sm == target.sm) && problem_same(&other->problem, &target.problem)) {
            return;
        }
    }
    LIST_PUSH(&review->targets, target);
}

static void add_changes(Review *review, const List *changes, size_t most) {
    review->changes = review->changes_unrunnable = changes->count;
    for (Merit merit = MERIT_OWN_SM; merit > MERIT_UNRUNNABLE; --merit) {
        for (size_t i = 0; i < changes->count; ++i) {
            const Change *const change = LIST_AT(changes, const Change, i);
            review->changes_unrunnable -= change->merit == merit;
            if (change->merit == merit && review->targets.count < most) {
                add_target(review, target_of(review, &review->tables[REVIEW_SELECTION], change->row), false);
                ++review->changes_run;
            }
        }
    }
}

/* A header may change what neither a selection nor the compiled sample shows. So each primitive that includes one is
 * run, past any limit: for the usual type, or for the problems that flags name. */
static void add_touched(Review *review, size_t most) {
    const Request *const request = &review->request;
    const Axis sms = request_sms(request, review->device_sm);
    const uint32_t sm = axis_has(&sms, review->device_sm) ? review->device_sm : (uint32_t)sms.values[0];
    const bool named = axes_given(&request->axes, FIELD_TYPE);
    uint32_t covered = 0; /* a bit for each primitive with a target */
    for (size_t i = 0; i < review->targets.count; ++i) {
        covered |= 1U << LIST_AT(&review->targets, const Target, i)->problem.primitive;
    }
    for (uint32_t round = 0; round < 3; ++round) { /* the usual type, any type, and then the others named */
        for (size_t i = 0; i < review->plans.count; ++i) {
            const Problem *const problem = &LIST_AT(&review->plans, const Plan, i)->problem;
            const bool wanted = round == 2 ? named && review->targets.count < most
                                           : (covered >> problem->primitive & 1) == 0 &&
                                                 (round == 1 || problem->type == FIELDS[FIELD_TYPE].usual);
            if (wanted && (review->touched >> problem->primitive & 1) != 0) {
                add_target(review, (Target){*problem, sm}, true);
                covered |= 1U << problem->primitive;
            }
        }
    }
}

static void list_checked(Review *review) {
    for (size_t i = 0; i < review->targets.count; ++i) {
        Target target = *LIST_AT(&review->targets, const Target, i);
        if ((review->touched >> target.problem.primitive & 1) != 0) {
            target.problem.n = engine_of(review)->source->first_wide_size(target.problem.primitive);
        }
        LIST_PUSH(&review->checked, target);
    }
}

void review_choose_targets(Review *review, uint32_t device_sm) {
    const bool trees = review->request.subject.opened != NULL;
    const size_t most = trees ? MOST_SOURCE_TARGETS : MOST_BUILT_IN_TARGETS;
    const size_t usual = request_names_problems(&review->request) ? most
                         : trees                                  ? USUAL_SOURCE_TARGETS
                                                                  : USUAL_BUILT_IN_TARGETS;
    const Table *const selection = &review->tables[REVIEW_SELECTION];
    const Table *const code = &review->tables[REVIEW_CODE];
    List changes = {0};
    review->device_sm = device_sm;
    list_changes(review, &changes);
    add_changes(review, &changes, most);
    for (size_t row = 0; row < code->rows && review->targets.count < most; ++row) {
        const Target target = target_of(review, code, row);
        if (target.sm == device_sm && !table_is(code, row, COLUMN_STATUS, "SAME")) {
            add_target(review, target, false);
        }
    }
    for (size_t i = 0; i < 2 * selection->rows && review->targets.count < usual; ++i) { /* this SM's rows first */
        const Target target = target_of(review, selection, i < selection->rows ? i : i - selection->rows);
        if ((i >= selection->rows || target.sm == device_sm) && can_show(review, &target)) {
            add_target(review, target, true);
        }
    }
    list_free(&changes);
    add_touched(review, most);
    list_checked(review);
}

Request review_request(const Review *review, ReviewPart part) {
    Request request = review->request;
    request.targets = part == REVIEW_CHECKS ? &review->checked : &review->targets;
    if (part == REVIEW_CHECKS) {
        request.subject = request_side(&review->request, SIDE_CMP);
        request.sides[SIDE_REF] = request.sides[SIDE_CMP] = (SideRequest){0};
        request.axes.axis[FIELD_N].count = 0;
    }
    return request;
}
