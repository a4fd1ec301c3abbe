#include "tui/views/common/tree_cells.h"

#include "engine/engines/inspector.h"

static const Inspector *inspector_of(const App *app) {
    return ENGINES[app_tree(app, SIDE_CMP)->engine]->inspector;
}

/* A side without a tree has our answer. */
static Answer answer_of(const App *app, Side side, bool newest_compiler, const Problem *problem, uint32_t sm) {
    Subject subject = subject_of(app_tree(app, side));
    Answer answer = {*problem, app_limits(app, sm)};
    subject.newest_compiler = newest_compiler;
    (void)subject_engine(&subject)->inspector->answer(&subject, &app->layers, &answer, &(Error){0});
    return answer;
}

static bool trees_differ(const App *app, bool newest_compiler, const Problem *problem, uint32_t sm, Text *how) {
    return inspector_of(app)->differ(answer_of(app, SIDE_REF, newest_compiler, problem, sm).printed,
                                     answer_of(app, SIDE_CMP, newest_compiler, problem, sm).printed, how);
}

TreeCell tree_cell(const App *app, const Problem *problem, uint32_t sm) {
    const Policy left = answer_of(app, SIDE_REF, false, problem, sm).selection.policy;
    const Policy right = answer_of(app, SIDE_CMP, false, problem, sm).selection.policy;
    const bool differ = app_tree(app, SIDE_REF) != NULL
                            ? trees_differ(app, false, problem, sm, NULL) || trees_differ(app, true, problem, sm, NULL)
                            : !policy_same(&left, &right, problem->primitive);
    return (TreeCell){{policy_brief(&left), policy_brief(&right)}, differ};
}

bool tree_differs_between(const App *app, const Problem *problem, uint32_t sm, uint32_t other_sm) {
    return inspector_of(app)->differ(answer_of(app, SIDE_CMP, false, problem, sm).printed,
                                     answer_of(app, SIDE_CMP, false, problem, other_sm).printed, NULL);
}

ShortText tree_cells_left(const App *app) {
    const Opened *const tree = app_tree(app, SIDE_REF);
    return tree != NULL
               ? short_printf("%s %s (%.9s)", ENGINES[tree->engine]->name, tree->version.text, tree->revision.text)
               : (ShortText){"scanscope"};
}

void tree_cells_describe(const App *app, Text *out) {
    const Problem problem = app_problem(app);
    const Subject subject = subject_of(app_tree(app, SIDE_CMP));
    const Answer left = answer_of(app, SIDE_REF, false, &problem, app->sm);
    const Answer right = answer_of(app, SIDE_CMP, false, &problem, app->sm);
    Text reasons = {0};
    Text how = {0};
    inspector_of(app)->explain(&subject, &app->layers, &right, &reasons);
    const size_t first_line = MIN(strcspn(text_string(&reasons), "\n") + 1, reasons.length);
    text_add(out, reasons.bytes, first_line);
    text_printf(out, "on the left\t%s\n",
                left.printed != NULL ? left.text.text : policy_text(&left.selection.policy, problem.primitive).text);
    if (app_tree(app, SIDE_REF) != NULL && trees_differ(app, false, &problem, app->sm, &how)) {
        text_printf(out, "changed\t%s\n", text_string(&how));
    } else if (app_tree(app, SIDE_REF) != NULL && trees_differ(app, true, &problem, app->sm, &how)) {
        text_printf(out, "changed\tonly with a newer nvcc: %s\n", text_string(&how));
    }
    text_put(out, text_string(&reasons) + first_line);
    text_free(&reasons);
    text_free(&how);
}
