#include "tui/views/common/bands.h"

#include "tui/views/common/tree_cells.h"
#include "tuning/problem/size.h"

static void put_selection(const Selection *selection, Text *out) {
    text_printf(out, "%-16s %s\n", selection->runnable ? policy_brief(&selection->policy).text : "none",
                selection->rule != NULL ? rule_place(selection->rule).text : "");
}

/* Leaves out the breaks at which only the rule changes, and not its policy. */
static void put_stretches(const App *app, bool as_lines, Text *out) {
    const SmLimits limits = app_limits(app, app->sm);
    Problem problem = app_problem(app);
    Policy last = {0};
    List breaks = {0};
    (void)select_size_breaks(&app->layers, &problem, app->sm, &breaks, &(Error){0});
    for (size_t i = 0, shown = 0; i < breaks.count; ++i) {
        problem.n = *LIST_AT(&breaks, const uint64_t, i);
        const Selection selection = select_policy(&app->layers, &problem, &limits, FORCE_NOTHING);
        if (i > 0 && policy_same(&last, &selection.policy, problem.primitive)) {
            continue;
        }
        last = selection.policy;
        if (as_lines) {
            text_printf(out, "from %s\t", size_text(problem.n).text);
            put_selection(&selection, out);
        } else if (i > 0) {
            text_printf(out, "%s%s", shown++ > 0 ? ", " : "n = ", size_text(problem.n).text);
        }
    }
    list_free(&breaks);
}

void bands_put_breaks(const App *app, Text *out) {
    text_put(out, "changes at\t");
    const size_t before = out->length;
    put_stretches(app, false, out);
    text_put(out, out->length > before ? "\n" : "no size\n");
}

void bands_put_sizes(const App *app, Text *out) {
    put_stretches(app, true, out);
}

void bands_put_sms(const App *app, Text *out) {
    const Problem problem = app_problem(app);
    for (uint32_t i = 0; i < sm_known_count(); ++i) {
        const SmLimits limits = app_limits(app, sm_known_at(i));
        text_printf(out, "sm_%u\t", limits.sm);
        if (app_tree(app, SIDE_CMP) != NULL) {
            text_printf(out, "%s\n", tree_cell(app, &problem, limits.sm).briefs[SIDE_CMP].text);
        } else {
            const Selection selection = select_policy(&app->layers, &problem, &limits, FORCE_NOTHING);
            put_selection(&selection, out);
        }
    }
}
