/* A CCCL tree's answers, as rows and in words. */
#include "engine/engines/cub/members.h"
#include "engine/engines/cub/parts.h"
#include "engine/engines/cub/printed.h"
#include "engine/engines/cub/variant.h"
#include "engine/engines/notation.h"
#include "engine/table/rows.h"

static const char *missing_call(const CubTree *tree, const Problem *problem) {
    return cub_lacks_primitive(&tree->cccl, problem->primitive) ? "this tree has no such call"
                                                                : "this tree has no deterministic form of this call";
}

/* A tree that was not opened is only to compile what rules, or a text, give. */
static bool give_answer(const Subject *subject, const Layers *layers, Answer *answer, Error *error) {
    if (subject->opened == NULL) {
        const Problem named = variant_problem_for(subject->policy, &answer->problem);
        return select_by_text_or_rule(subject->policy, layers, &named, &answer->limits, answer->force,
                                      &answer->selection, error);
    }
    answer->printed =
        tree_answer(tree_of(subject->opened), nvcc_of(subject), &answer->problem, CALLED_PLAINLY, answer->limits.sm)
            ->printed;
    const Printed printed = printed_of(answer->printed);
    answer->selection.policy = printed.policy;
    answer->text = printed_text(&printed, answer->problem.primitive);
    return true;
}

/* Appends what the other compiler would change, and that CUB would not run the policy as it is written. */
static void put_caveat(const CubTree *tree, Nvcc nvcc, const Problem *problem, uint32_t sm, Text *out) {
    const TreeAnswer *const own = tree_answer(tree, nvcc, problem, CALLED_PLAINLY, sm);
    const TreeAnswer *const other =
        tree_answer(tree, nvcc == NVCC_IN_USE ? NVCC_NEWEST : NVCC_IN_USE, problem, CALLED_PLAINLY, sm);
    if (members_differ(own->printed, other->printed, NULL)) {
        const Printed printed = printed_of(other->printed);
        text_printf(out,
                    nvcc == NVCC_IN_USE ? "nvcc %s changes this answer; a newer one selects %s"
                                        : "nvcc %s, which is in use, selects %s",
                    cccl_nvcc_text(&tree->cccl).text, printed_text(&printed, problem->primitive).text);
    }
    const Printed chosen = printed_of(own->printed);
    const CppCall call = cpp_call_of(problem, CALLED_PLAINLY);
    Error reason;
    if (!cub_keeps_tile(&call, &(CppBranch){sm, chosen.policy, chosen.extra.text}, &reason)) {
        text_printf(out, "%s%s", out->length > 0 ? "; " : "", reason.message);
    }
}

static void put_answer(const Subject *subject, const Answer *answer, Table *table) {
    const CubTree *const tree = tree_of(subject->opened);
    const Nvcc nvcc = nvcc_of(subject);
    const Printed printed = printed_of(answer->printed);
    Description description = {tree->opened.version, tree->opened.revision,
                               nvcc == NVCC_IN_USE ? tree->opened.compiler : (ShortText){"newest"}};
    Text detail = {0};
    if (!cub_has_call(&tree->cccl, &answer->problem)) {
        row_put_engine(table, ENGINE_CUB, &description);
        table_put(table, COLUMN_DETAIL, missing_call(tree, &answer->problem));
        return;
    }
    description.accumulator =
        short_printf("%s", tree_answer(tree, nvcc, &answer->problem, CALLED_PLAINLY, answer->limits.sm)->accumulator);
    description.policy = answer->text;
    row_put_engine(table, ENGINE_CUB, &description);
    table_put(table, COLUMN_CUB_POLICY, answer->printed);
    table_put(table, COLUMN_ALGORITHM, names_at(&ALGORITHM_NAMES, printed.policy.algorithm));
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        table_put(table, column_named(KNOBS[id].column), printed.knobs[id].text);
    }
    table_put(table, COLUMN_ORIGIN, names_at(&ORIGIN_NAMES, ORIGIN_UPSTREAM));
    table_put(table, COLUMN_SOURCE, tree->opened.name);
    table_put(table, COLUMN_ASSUMED, "false");
    table_put(table, COLUMN_CUB_EXTRA, printed.extra.text);
    put_caveat(tree, nvcc, &answer->problem, answer->limits.sm, &detail);
    table_put(table, COLUMN_DETAIL, text_string(&detail));
    text_free(&detail);
}

static void explain(const Subject *subject, const Layers *layers, const Answer *asked, Text *out) {
    (void)layers;
    const CubTree *const tree = tree_of(subject->opened);
    const Problem *const problem = &asked->problem;
    const TreeAnswer *const answer = tree_answer(tree, nvcc_of(subject), problem, CALLED_PLAINLY, asked->limits.sm);
    const Printed printed = printed_of(answer->printed);
    Text note = {0};
    if (!cub_has_call(&tree->cccl, problem)) {
        text_printf(out, "policy\tnone: %s\n", missing_call(tree, problem));
        return;
    }
    put_caveat(tree, nvcc_of(subject), problem, asked->limits.sm, &note);
    text_printf(out, "policy\t%s\n", asked->text.text);
    const char *const lines[][2] = {
        {"also", printed.extra.text}, {"note", text_string(&note)}, {"accumulator", answer->accumulator}};
    for (size_t i = 0; i < COUNT_OF(lines); ++i) {
        if (*lines[i][1] != '\0') {
            text_printf(out, "%s\t%s\n", lines[i][0], lines[i][1]);
        }
    }
    text_printf(out, "selected by\t%s, for %s, with %d-bit offsets\n", tree->opened.name,
                sm_range_text(answer->sm, tree_last_sm(tree, answer)).text, cub_offsets_are_wide(problem) ? 64 : 32);
    text_printf(out, "CUB prints\t%s\n", answer->printed);
    text_free(&note);
}

Description cub_describe(const Cccl *cccl, const CubTree *tree, const Plan *plan) {
    Problem problem = plan->problem;
    Description description = {cccl_version_text(cccl->version), cccl->revision, cccl_nvcc_text(cccl)};
    Printed printed;
    if (plan_is_forced(plan)) {
        const FullPolicy forced = full_policy(&CUB_KNOBS, plan->policy, plan->extra.text);
        description.policy = full_policy_text(&CUB_KNOBS, &forced, problem.primitive);
    }
    if (tree == NULL || plan->form != CALL_PLAIN) { /* the tree was asked about the plain form alone */
        return description;
    }
    problem.n = plan->wide_offsets ? cub_first_wide_size(problem.primitive) : problem.n;
    const TreeAnswer *const answer = tree_answer(tree, NVCC_IN_USE, &problem, CALLED_BY_US,
                                                 plan->chosen_for_sm != 0 ? plan->chosen_for_sm : plan->device_sm);
    FORMAT(description.accumulator.text, "%s", answer->accumulator);
    if (plan->own_choice && printed_read(answer->printed, &printed, &(Error){0})) {
        description.policy = printed_text(&printed, problem.primitive);
        FORMAT(description.printed, "%s", answer->printed);
    }
    return description;
}

static bool changes(const Subject *sides, const Axes *axes, Table *table, Error *error) {
    return (sides[SIDE_CMP].profiles.count > 0 ? cub_profile_changes : cub_tree_changes)(sides, axes, table, error);
}

static bool runs_as_written(const Answer *answer, Error *error) {
    const CppCall call = cpp_call_of(&answer->problem, CALLED_PLAINLY);
    const Selection *const selection = &answer->selection;
    return cub_keeps_tile(&call, &(CppBranch){answer->limits.sm, selection->policy, selection->rule->extra}, error);
}

const Inspector CUB_INSPECTOR = {give_answer, explain,        put_answer,        cub_compile,
                                 changes,     members_differ, cub_write_profile, runs_as_written};
