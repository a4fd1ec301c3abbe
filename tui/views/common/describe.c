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

bool selection_differs(const App *app, const Problem *problem, uint32_t sm, uint32_t other_sm, Text *how) {
    const Answer old = answer_of(app, SIDE_CMP, false, problem, other_sm);
    const Answer now = answer_of(app, SIDE_CMP, false, problem, sm);
    if (app_tree(app, SIDE_CMP) != NULL) {
        return inspector_of(app)->differ(old.printed, now.printed, how);
    }
    const PolicyText changes = policy_changes(&old.selection.policy, &now.selection.policy, problem->primitive, true);
    if (how != NULL) {
        text_put(how, changes.text);
    }
    return changes.text[0] != '\0';
}

void describe_differences(const App *app, const Axis *types, uint32_t other_sm, Text *out) {
    Text hows[AXIS_MOST_VALUES] = {{0}};
    const size_t before = out->length;
    for (uint32_t i = 0; i < types->count; ++i) {
        const Problem problem = app_problem_of(app, (Type)types->values[i]);
        (void)selection_differs(app, &problem, app->sm, other_sm, &hows[i]);
    }
    for (uint32_t i = 0; i < types->count; ++i) {
        const Text how = hows[i];
        for (uint32_t j = i; how.length > 0 && j < types->count; ++j) {
            if (strcmp(text_string(&hows[j]), text_string(&how)) == 0) {
                text_printf(out, "%s%s", j > i ? " " : "", type_info((Type)types->values[j])->name);
                hows[j].length = 0;
            }
        }
        text_printf(out, "%s%s%s", how.length > 0 ? ": " : "", how.length > 0 ? how.bytes : "",
                    how.length > 0 ? "\n" : "");
        text_free(&hows[i]);
    }
    text_put(out, out->length == before ? "No type differs at this size.\n" : "");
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

/* Where the line above has the same short name, the knobs that differ take the place of the rule. */
static void put_selection(const Selection *selection, const Policy *above, Primitive primitive, Text *out) {
    const ShortText brief = policy_brief(&selection->policy);
    const PolicyText changes = policy_changes(above, &selection->policy, primitive, false);
    const bool looks_alike = strcmp(brief.text, policy_brief(above).text) == 0 && changes.text[0] != '\0';
    text_printf(out, "%-16s %s\n", selection->runnable ? brief.text : "none",
                looks_alike               ? changes.text
                : selection->rule != NULL ? rule_place(selection->rule).text
                                          : "");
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
        if (as_lines) {
            text_printf(out, "from %s\t", size_text(problem.n).text);
            put_selection(&selection, &last, problem.primitive, out);
        } else if (i > 0) {
            text_printf(out, "%s%s", shown++ > 0 ? ", " : "n = ", size_text(problem.n).text);
        }
        last = selection.policy;
    }
    list_free(&breaks);
}

void describe_sizes(const App *app, Text *out) {
    put_stretches(app, true, out);
}

void describe_sms(const App *app, Text *out) {
    const Problem problem = app_problem(app);
    Policy above = {0};
    for (uint32_t i = 0; i < sm_known_count(); ++i) {
        const uint32_t sm = sm_known_at(i);
        text_printf(out, "sm_%u\t", sm);
        if (app_tree(app, SIDE_CMP) != NULL) {
            text_printf(out, "%s\n", tree_cell(app, &problem, sm).briefs[SIDE_CMP].text);
        } else {
            const Selection selection = app_select(app, &problem, sm);
            put_selection(&selection, &above, problem.primitive, out);
            above = selection.policy;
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

/* Appends the lines that have one of the labels, which end with NULL; or with `others`, all the rest. */
static void put_labelled(const Text *lines, const char *const *labels, bool others, Text *out) {
    bool is_listed = false;
    for (const char *line = text_string(lines); *line != '\0';) {
        const size_t label = strcspn(line, "\t\n");
        const size_t length = strcspn(line, "\n") + (strchr(line, '\n') != NULL);
        is_listed &= label == 0;
        for (const char *const *each = labels; *each != NULL; ++each) {
            is_listed |= strlen(*each) == label && strncmp(line, *each, label) == 0;
        }
        text_add(out, line, is_listed != others ? length : 0);
        line += length;
    }
}

/* The answer comes first, so that a short pane shows what matters most. */
void describe_selection(App *app, bool in_full, Text *out) {
    static const char *const answer_labels[] = {"why", "policy", "note", NULL};
    const Problem problem = app_problem(app);
    const Subject subject = app_subject(app);
    const Answer answer = answer_of(app, SIDE_CMP, false, &problem, app->sm);
    Text reasons = {0};
    subject_engine(&subject)->inspector->explain(&subject, &app->layers, &answer, &reasons);
    put_labelled(&reasons, answer_labels, false, out);
    if (app_tree(app, SIDE_CMP) != NULL) {
        put_left_answer(app, &problem, out);
    } else {
        text_put(out, "changes at\t");
        const size_t before = out->length;
        put_stretches(app, false, out);
        text_put(out, out->length > before ? "\n" : "no size\n");
        describe_kernel(app, &answer.selection, out);
    }
    if (in_full || app_tree(app, SIDE_CMP) != NULL) {
        put_labelled(&reasons, answer_labels, true, out);
    }
    text_free(&reasons);
}
