/* Chooses what a review checks and times on a device. */
#include "engine/engines/inspector.h"
#include "engine/jobs/review/review.h"
#include "util/memory.h"

/* Each call of a source takes nvcc half a minute, and each of our kernels NVRTC a second. Up to the usual number,
 * further problems with the same change are run too. */
enum { USUAL_SOURCE_TARGETS = 4, MOST_SOURCE_TARGETS = 24, USUAL_BUILT_IN_TARGETS = 24, MOST_BUILT_IN_TARGETS = 200 };

/* Only a change for 64-bit offsets alone keeps its size. */
static Target target_of(const Review *review, const Table *table, size_t row) {
    Target target = {problem_usual(), (uint32_t)table_real(table, row, COLUMN_SM)};
    (void)row_problem(table, row, &target.problem);
    const bool only_wide = request_compares_sources(&review->request) &&
                           target.problem.n >= review_engine(review)->source->first_wide_size(target.problem.primitive);
    target.problem.n = only_wide ? target.problem.n : 0;
    return target;
}

/* Whether the row is of a primitive whose selectors answer, without which no case has a size. */
static bool can_run(const Review *review, const Table *table, size_t row) {
    const uint32_t primitive = row_word(table, row, COLUMN_PRIMITIVE, &PRIMITIVE_NAMES, PRIMITIVE_COUNT);
    return !request_compares_sources(&review->request) || (review->answered >> primitive & 1) != 0;
}

/* Whether running the row's problem would show the trees' difference. Only the plain form is timed, 2-byte floats are
 * summed in f32, and the nvcc in use builds it, so a change elsewhere stays hidden. */
static bool can_show(const Review *review, size_t row) {
    const Table *const table = &review->tables[REVIEW_SELECTION];
    if (!request_compares_sources(&review->request) || !can_run(review, table, row)) {
        return can_run(review, table, row);
    }
    const Target target = target_of(review, table, row);
    const Plan plan = {target.problem, .device_sm = target.sm, .own_choice = true};
    const SideRequest *const sides = review->request.sides;
    const Engine *const engine = review_engine(review);
    return (!target.problem.deterministic || target.sm == review->device_sm) &&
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
        const Change change = {row, can_show(review, row) ? runnable : MERIT_UNRUNNABLE};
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
    const Survey *const sample = &review->surveys[SURVEY_SAMPLE];
    const bool named = axes_given(&request->axes, FIELD_TYPE);
    uint32_t covered = 0; /* a bit for each primitive with a target */
    for (size_t i = 0; i < review->targets.count; ++i) {
        covered |= 1U << LIST_AT(&review->targets, const Target, i)->problem.primitive;
    }
    for (uint32_t round = 0; round < 3; ++round) { /* the usual type, any type, and then the others named */
        for (size_t i = 0; i < sample->specimens.count; ++i) {
            const Specimen *const specimen = survey_specimen(sample, i);
            const Problem *const problem = &specimen->plan.problem;
            const bool is_plain = !problem->inclusive && !problem->deterministic &&
                                  (named || !problem->has_where || primitive_deals(problem->primitive));
            const bool wanted = round == 2 ? named && review->targets.count < most
                                           : (covered >> problem->primitive & 1) == 0 &&
                                                 (round == 1 || problem->type == FIELDS[FIELD_TYPE].usual);
            if (wanted && is_plain && (review->answered >> specimen->family & 1) != 0) {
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
            target.problem.n = review_engine(review)->source->first_wide_size(target.problem.primitive);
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
        if (target.sm == device_sm && can_run(review, code, row) && !table_is(code, row, COLUMN_STATUS, "SAME")) {
            add_target(review, target, false);
        }
    }
    for (size_t i = 0; i < 2 * selection->rows && review->targets.count < usual; ++i) { /* this SM's rows first */
        const size_t row = i < selection->rows ? i : i - selection->rows;
        const Target target = target_of(review, selection, row);
        if ((i >= selection->rows || target.sm == device_sm) && can_show(review, row)) {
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

/* Our own kernels have no old side: a failure under either profile is theirs to mend. */
Request review_request_of_old(const Review *review, List *targets) {
    const Table *const checks = &review->tables[REVIEW_CHECKS];
    for (size_t i = 0; review->request.subject.opened != NULL && i < review->checked.count; ++i) {
        const Target *const target = LIST_AT(&review->checked, const Target, i);
        bool has_failed = false;
        for (size_t row = 0; !has_failed && row < checks->rows; ++row) {
            Problem problem = target->problem;
            has_failed = summary_row_is_bad(checks, row) && row_problem(checks, row, &problem) &&
                         problem_same_kind(&problem, &target->problem);
        }
        if (has_failed) {
            LIST_PUSH(targets, *target);
        }
    }
    Request request = review_request(review, REVIEW_CHECKS);
    request.subject = request_side(&review->request, SIDE_REF);
    request.targets = targets;
    return request;
}
