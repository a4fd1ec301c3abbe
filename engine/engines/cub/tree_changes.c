/* What two CCCL trees select differently: a row for each problem and SM. A row's size is empty unless the change holds
 * only for 32-bit or only for 64-bit offsets. */
#include "engine/engines/cub/members.h"
#include "engine/engines/cub/parts.h"
#include "engine/engines/cub/printed.h"
#include "engine/jobs/diff/table.h"
#include "engine/table/rows.h"
#include "tuning/problem/size.h"

#include <inttypes.h>

/* Both trees' answers to one problem, under both compilers, over the SMs for which none of them changes. */
typedef struct {
    const TreeAnswer *answers[NVCC_COUNT][SIDE_COUNT];
    uint32_t first, last;
    CallForm form;
} Span;

static Span span_at(const Subject *sides, const Problem *problem, const AskedForm *asked, uint32_t sm) {
    Span span = {.first = SM_OLDEST, .last = SM_NEWEST, asked->form};
    for (uint32_t i = 0; i < NVCC_COUNT * SIDE_COUNT; ++i) {
        const CubTree *const tree = tree_of(sides[i % SIDE_COUNT].opened);
        const TreeAnswer *const answer = tree_answer(tree, (Nvcc)(i / SIDE_COUNT), problem, asked->called, sm);
        span.answers[i / SIDE_COUNT][i % SIDE_COUNT] = answer;
        span.first = MAX(span.first, answer->sm);
        span.last = MIN(span.last, tree_last_sm(tree, answer));
    }
    return span;
}

static bool spans_agree(const Span *a, const Span *b) {
    bool same = true;
    for (uint32_t i = 0; i < NVCC_COUNT * SIDE_COUNT; ++i) {
        same &= strcmp(a->answers[i / SIDE_COUNT][i % SIDE_COUNT]->printed,
                       b->answers[i / SIDE_COUNT][i % SIDE_COUNT]->printed) == 0;
    }
    return same;
}

static bool is_as_plain(const Subject *sides, const Problem *problem, const Span *span, uint32_t sm) {
    const Span plain = span_at(sides, problem, &ASKED_FORMS[0], sm);
    return spans_agree(span, &plain);
}

/* A change that only a newer nvcc would bring out is a change too. */
static void add_row(const Subject *sides, Table *table, const Problem *problem, uint32_t sm, const Span *span,
                    const char *sizes) {
    static const Column columns[SIDE_COUNT] = {COLUMN_OLD_POLICY, COLUMN_NEW_POLICY};
    Text how[NVCC_COUNT] = {{0}};
    bool differ[NVCC_COUNT];
    const bool has_call[SIDE_COUNT] = {cub_has_call(&tree_of(sides[SIDE_REF].opened)->cccl, problem),
                                       cub_has_call(&tree_of(sides[SIDE_CMP].opened)->cccl, problem)};
    for (Nvcc nvcc = 0; nvcc < NVCC_COUNT; ++nvcc) {
        const TreeAnswer *const *const answers = span->answers[nvcc];
        differ[nvcc] = has_call[SIDE_REF] != has_call[SIDE_CMP];
        if (differ[nvcc]) {
            text_printf(&how[nvcc], "only the %s tree has this call", has_call[SIDE_REF] ? "old" : "new");
        } else if (has_call[SIDE_REF]) {
            differ[nvcc] = members_differ(answers[SIDE_REF]->printed, answers[SIDE_CMP]->printed, &how[nvcc]);
        }
    }
    const Nvcc shown = differ[NVCC_IN_USE] ? NVCC_IN_USE : NVCC_NEWEST;
    const bool also =
        differ[NVCC_IN_USE] && differ[NVCC_NEWEST] && strcmp(text_string(&how[0]), text_string(&how[1])) != 0;
    if (differ[shown]) {
        row_begin(table, problem, sm);
        table_put(table, COLUMN_N, *sizes != '\0' ? short_printf("%" PRIu64, problem->n).text : "");
        table_put(table, COLUMN_FORM, call_form_name(span->form));
        table_put(table, COLUMN_ENGINE, ENGINES[ENGINE_CUB]->name);
        for (Side side = 0; side < SIDE_COUNT; ++side) {
            const Printed printed = printed_of(span->answers[shown][side]->printed);
            table_put(table, column_of(side, COLUMN_REF_CCCL_REVISION), sides[side].opened->revision.text);
            if (has_call[side]) {
                table_put(table, columns[side], printed_text(&printed, problem->primitive).text);
                table_put(table, COLUMN_ALGORITHM, names_at(&ALGORITHM_NAMES, printed.policy.algorithm));
            }
        }
        table_printf(table, COLUMN_DETAIL, "%s%s%s: %s%s%s", sm_range_text(span->first, span->last).text, sizes,
                     shown == NVCC_NEWEST ? ", only with a newer nvcc" : "", text_string(&how[shown]),
                     also ? "; with a newer nvcc: " : "", also ? text_string(&how[NVCC_NEWEST]) : "");
        row_put_changes(table, CHANGED_POLICY);
    }
    text_free(&how[NVCC_IN_USE]);
    text_free(&how[NVCC_NEWEST]);
}

static void compare_sm(const Subject *sides, const Axes *axes, Problem problem, uint32_t sm, const Span spans[2],
                       Table *table) {
    const Axis *const sizes = &axes->axis[FIELD_N];
    const uint64_t first_wide = cub_first_wide_size(problem.primitive);
    const bool alike = spans_agree(&spans[0], &spans[1]);
    for (uint32_t wide = 0; wide < (alike ? 1 : 2); ++wide) {
        bool wanted = alike || sizes->count == 0;
        problem.n = wide ? first_wide : first_wide - 1;
        for (uint32_t i = 0; !wanted && i < sizes->count; ++i) {
            wanted = (sizes->values[i] >= first_wide) == wide;
            problem.n = sizes->values[i];
        }
        if (wanted) {
            add_row(sides, table, &problem, sm, &spans[wide],
                    alike ? "" : short_printf(", n %s %s", wide ? "from" : "below", size_text(first_wide).text).text);
        }
    }
}

/* Every SM that exists, and any other at which an answer changes. Another form gets rows only where a tree selects
 * otherwise for it than for the plain one. */
static void compare_form(const Subject *sides, const Axes *axes, const Problem *problem, const AskedForm *asked,
                         const Axis *known, Table *table) {
    const Axis *const given = &axes->axis[FIELD_SM];
    const bool narrowed = given->count > 0 && given->count != known->count; /* `all` leaves none out */
    Problem sized[2] = {*problem, *problem};
    Span spans[2] = {{.last = 0}, {.last = 0}};
    sized[1].n = SIZE_MOST;
    for (uint32_t sm = SM_OLDEST; sm <= SM_NEWEST; ++sm) {
        const bool starts = sm > MIN(spans[0].last, spans[1].last);
        for (uint32_t wide = 0; starts && wide < 2; ++wide) {
            spans[wide] = span_at(sides, &sized[wide], asked, sm);
        }
        if (axis_has(given, sm) || (!narrowed && (starts || axis_has(known, sm)))) {
            if (asked->form == CALL_PLAIN || !is_as_plain(sides, &sized[0], &spans[0], sm) ||
                !is_as_plain(sides, &sized[1], &spans[1], sm)) {
                compare_sm(sides, axes, *problem, sm, spans, table);
            }
        }
    }
}

static void compare_problem(const Subject *sides, const Axes *axes, const Problem *problem, const Axis *known,
                            Table *table) {
    for (size_t i = 0; i < COUNT_OF(ASKED_FORMS); ++i) {
        if (tree_asks_form(problem, &ASKED_FORMS[i])) {
            compare_form(sides, axes, problem, &ASKED_FORMS[i], known, table);
        }
    }
}

bool cub_tree_changes(const Subject *sides, const Axes *given, Table *table, Error *error) {
    Axes axes = *given;
    Axes all = {0};
    List problems = {0};
    axes_sweep(&all, FIELD_SM);
    axes_sweep_kinds(&axes);
    axes_set(&axes, FIELD_N, 0);
    const bool ok = axes_problems(&axes, &problems, error);
    for (size_t i = 0; ok && i < problems.count; ++i) {
        Problem problem = *LIST_AT(&problems, const Problem, i);
        compare_problem(sides, given, &problem, &all.axis[FIELD_SM], table);
        if (problem_rounds(&problem) && !problem.deterministic) {
            problem.deterministic = true;
            compare_problem(sides, given, &problem, &all.axis[FIELD_SM], table);
        }
    }
    list_free(&problems);
    return ok;
}
