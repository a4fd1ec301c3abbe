#include "tui/views/common/describe.h"

#include "engine/engines/inspector.h"
#include "tuning/problem/size.h"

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

static void put_left_answer(const App *app, const Problem *problem, Text *out) {
    const Answer left = answer_of(app, SIDE_REF, false, problem, app->sm);
    Text how = {0};
    text_printf(out, "on the left\t%s\n",
                left.printed != NULL ? left.text.text : policy_text(&left.selection.policy, problem->primitive).text);
    if (app_tree(app, SIDE_REF) != NULL && trees_differ(app, false, problem, app->sm, &how)) {
        text_printf(out, "changed\t%s\n", text_string(&how));
    } else if (app_tree(app, SIDE_REF) != NULL && trees_differ(app, true, problem, app->sm, &how)) {
        text_printf(out, "changed\tonly with a newer nvcc: %s\n", text_string(&how));
    }
    text_free(&how);
}

static void put_selection(const Selection *selection, Text *out) {
    text_printf(out, "%-16s %s\n", selection->runnable ? policy_brief(&selection->policy).text : "none",
                selection->rule != NULL ? rule_place(selection->rule).text : "");
}

/* Leaves out the breaks at which only the rule changes, and not its policy. */
static void put_stretches(const App *app, bool as_lines, Text *out) {
    Problem problem = app_problem(app);
    Policy last = {0};
    List breaks = {0};
    (void)select_size_breaks(&app->layers, &problem, app->sm, &breaks, &(Error){0});
    for (size_t i = 0, shown = 0; i < breaks.count; ++i) {
        problem.n = *LIST_AT(&breaks, const uint64_t, i);
        const Selection selection = app_select(app, &problem, app->sm);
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

void describe_sizes(const App *app, Text *out) {
    put_stretches(app, true, out);
}

void describe_sms(const App *app, Text *out) {
    const Problem problem = app_problem(app);
    for (uint32_t i = 0; i < sm_known_count(); ++i) {
        const uint32_t sm = sm_known_at(i);
        text_printf(out, "sm_%u\t", sm);
        if (app_tree(app, SIDE_CMP) != NULL) {
            text_printf(out, "%s\n", tree_cell(app, &problem, sm).briefs[SIDE_CMP].text);
        } else {
            const Selection selection = app_select(app, &problem, sm);
            put_selection(&selection, out);
        }
    }
}

static void put_warps(Text *out, char letter, uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) {
        text_add(out, &letter, 1);
    }
}

static void put_diagram(const Geometry *geometry, Text *out) {
    text_put(out, "warps\t[");
    if (geometry->algorithm == ALGORITHM_LOOKAHEAD) {
        text_put(out, "P]>[");
        put_warps(out, 'R', geometry->warps);
        text_put(out, "]>[L]>[");
        put_warps(out, 'O', geometry->warps);
        text_put(out, "] Produce, Reduce, Look ahead, Output\ntile\t");
        for (uint32_t stage = 0; stage < geometry->stages; ++stage) {
            text_put(out, stage == 0 ? "[#]" : "[ ]");
        }
        text_printf(out, " a ring of %u; each ", geometry->stages);
    } else {
        text_put(out, "L");
        put_warps(out, 'W', geometry->warps - 1);
        text_put(out, "] each Warp reduces and writes; L also Looks back\ntile\t[#] one a block; ");
    }
    text_printf(out, "%u x 32 x %u = %u items\n", geometry->warps, geometry->items, geometry->tile_items);
}

void describe_kernel(App *app, const Selection *selection, Text *out) {
    if (!selection->runnable) {
        return;
    }
    const Geometry *const geometry = &selection->geometry;
    const SmLimits limits = app_limits(app, app->sm);
    const Resources *const resources = &app->lookup.compiled.resources;
    text_printf(out, "resources\t%u threads, %s shared, ", geometry->block_threads,
                bytes_text(geometry->shared_bytes).text);
    if (!lookup_ask(&app->lookup, &(Answer){app_problem(app), limits, .selection = *selection})) {
        text_put(out, "compiling...\n");
    } else if (app->lookup.found) {
        text_printf(out, "%u regs, %u B spills, %u per SM\n", resources->registers, resources->spill_bytes,
                    geometry_blocks_per_sm(geometry, &limits, resources->registers));
    } else {
        text_printf(out, "registers unknown: %s\n", app->lookup.error.message);
    }
    put_diagram(geometry, out);
}

/* The policy comes first and the reasons last, so that a short pane shows what matters most. */
void describe_selection(App *app, bool with_kernel, Text *out) {
    const Problem problem = app_problem(app);
    const Subject subject = app_subject(app);
    const Answer answer = answer_of(app, SIDE_CMP, false, &problem, app->sm);
    Text reasons = {0};
    subject_engine(&subject)->inspector->explain(&subject, &app->layers, &answer, &reasons);
    const size_t first_line = MIN(strcspn(text_string(&reasons), "\n") + 1, reasons.length);
    text_add(out, reasons.bytes, first_line);
    if (app_tree(app, SIDE_CMP) != NULL) {
        put_left_answer(app, &problem, out);
    } else if (with_kernel) {
        text_put(out, "changes at\t");
        const size_t before = out->length;
        put_stretches(app, false, out);
        text_put(out, out->length > before ? "\n" : "no size\n");
        describe_kernel(app, &answer.selection, out);
    }
    text_put(out, text_string(&reasons) + first_line);
    text_free(&reasons);
}
