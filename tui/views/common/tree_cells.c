#include "tui/views/common/tree_cells.h"

#include "engine/jobs/policy/tree_rows.h"
#include "tuning/policy/members.h"
#include "tuning/policy/printed.h"

static const char *printed_for(const App *app, Side side, Nvcc nvcc, const Problem *problem, uint32_t sm) {
    return tree_answer(app_tree(app, side), nvcc, problem, CALLED_PLAINLY, sm)->printed;
}

static Printed left_or_right(const App *app, Side side, const Problem *problem, uint32_t sm) {
    const SmLimits limits = app_limits(app, sm);
    Printed printed = {0};
    if (app_tree(app, side) != NULL) {
        (void)printed_read(printed_for(app, side, NVCC_IN_USE, problem, sm), &printed, &(Error){0});
    } else {
        printed.policy = select_policy(&app->layers, problem, &limits, FORCE_NOTHING).policy;
    }
    return printed;
}

static bool trees_differ(const App *app, Nvcc nvcc, const Problem *problem, uint32_t sm, Text *how) {
    return members_differ(printed_for(app, SIDE_REF, nvcc, problem, sm), printed_for(app, SIDE_CMP, nvcc, problem, sm),
                          how);
}

TreeCell tree_cell(const App *app, const Problem *problem, uint32_t sm) {
    const Policy left = left_or_right(app, SIDE_REF, problem, sm).policy;
    const Policy right = left_or_right(app, SIDE_CMP, problem, sm).policy;
    const bool differ = app_tree(app, SIDE_REF) != NULL ? trees_differ(app, NVCC_IN_USE, problem, sm, NULL) ||
                                                              trees_differ(app, NVCC_NEWEST, problem, sm, NULL)
                                                        : !policy_same(&left, &right, problem->primitive);
    return (TreeCell){{policy_brief(&left), policy_brief(&right)}, differ};
}

bool tree_differs_between(const App *app, const Problem *problem, uint32_t sm, uint32_t other_sm) {
    return members_differ(printed_for(app, SIDE_CMP, NVCC_IN_USE, problem, sm),
                          printed_for(app, SIDE_CMP, NVCC_IN_USE, problem, other_sm), NULL);
}

ShortText tree_cells_left(const App *app) {
    const CubTree *const tree = app_tree(app, SIDE_REF);
    return tree != NULL
               ? short_printf("cub %s (%.9s)", cccl_version_text(tree->cccl.version).text, tree->cccl.revision.text)
               : (ShortText){"scanscope"};
}

void tree_cells_describe(const App *app, Text *out) {
    const Problem problem = app_problem(app);
    const Printed left = left_or_right(app, SIDE_REF, &problem, app->sm);
    Text reasons = {0};
    Text how = {0};
    tree_explain(app_tree(app, SIDE_CMP), NVCC_IN_USE, &problem, app->sm, &reasons);
    const size_t first_line = MIN(strcspn(text_string(&reasons), "\n") + 1, reasons.length);
    text_add(out, reasons.bytes, first_line);
    text_printf(out, "on the left\t%s\n", printed_text(&left, problem.primitive).text);
    if (app_tree(app, SIDE_REF) != NULL && trees_differ(app, NVCC_IN_USE, &problem, app->sm, &how)) {
        text_printf(out, "changed\t%s\n", text_string(&how));
    } else if (app_tree(app, SIDE_REF) != NULL && trees_differ(app, NVCC_NEWEST, &problem, app->sm, &how)) {
        text_printf(out, "changed\tonly with a newer nvcc: %s\n", text_string(&how));
    }
    text_put(out, text_string(&reasons) + first_line);
    text_free(&reasons);
    text_free(&how);
}
