#include "engine/jobs/policy/tree_rows.h"

#include "engine/jobs/policy/tree_resources.h"
#include "engine/table/rows.h"
#include "tuning/policy/members.h"
#include "tuning/policy/printed.h"

#define NO_SUCH_CALL "this tree has no deterministic form of this call"

static Printed printed_of(const TreeAnswer *answer) {
    Printed printed;
    Error ignored; /* tree_read has parsed it */
    (void)printed_read(answer->printed, &printed, &ignored);
    return printed;
}

/* Appends what the other compiler would change, and that CUB would not run the policy as it is written. */
static void put_caveat(const CubTree *tree, Nvcc nvcc, const Problem *problem, uint32_t sm, Text *out) {
    const TreeAnswer *const own = tree_answer(tree, nvcc, problem, CALLED_PLAINLY, sm);
    const TreeAnswer *const other =
        tree_answer(tree, nvcc == NVCC_IN_USE ? NVCC_NEWEST : NVCC_IN_USE, problem, CALLED_PLAINLY, sm);
    if (members_differ(own->printed, other->printed, NULL)) {
        const Printed printed = printed_of(other);
        text_printf(out,
                    nvcc == NVCC_IN_USE ? "nvcc %s changes this answer; a newer one selects %s"
                                        : "nvcc %s, which is in use, selects %s",
                    cccl_nvcc_text(&tree->cccl).text, printed_text(&printed, problem->primitive).text);
    }
    const Printed chosen = printed_of(own);
    const CppCall call = cub_call_of(problem, CALLED_PLAINLY);
    Error reason;
    if (!cub_keeps_tile(&call, &(CppBranch){sm, chosen.policy, chosen.extra.text}, &reason)) {
        text_printf(out, "%s%s", out->length > 0 ? "; " : "", reason.message);
    }
}

static void add_row(Table *table, const Inspection *inspection, const Answer *answer, const TreeKernels *kernels) {
    const Cccl *const cccl = &inspection->tree->cccl;
    const Printed printed = printed_of(answer->cub);
    const ShortText compiler = inspection->nvcc == NVCC_IN_USE ? cccl_nvcc_text(cccl) : (ShortText){"newest"};
    Description description = {cccl_version_text(cccl->version), cccl->revision, compiler,
                               short_printf("%s", answer->cub->accumulator),
                               printed_text(&printed, answer->problem.primitive)};
    Text detail = {0};
    row_begin(table, &answer->problem, answer->limits.sm);
    if (!cub_has_call(cccl, &answer->problem)) {
        row_put_engine(table, ENGINE_CUB, &(Description){description.version, description.revision, compiler});
        table_put(table, COLUMN_DETAIL, NO_SUCH_CALL);
        return;
    }
    row_put_engine(table, ENGINE_CUB, &description);
    table_put(table, COLUMN_CUB_POLICY, answer->cub->printed);
    table_put(table, COLUMN_ALGORITHM, names_at(&ALGORITHM_NAMES, printed.policy.algorithm));
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        table_put(table, column_named(KNOBS[id].column), printed.knobs[id].text);
    }
    table_put(table, COLUMN_ORIGIN, names_at(&ORIGIN_NAMES, ORIGIN_UPSTREAM));
    table_put(table, COLUMN_SOURCE, tree_name(cccl).text);
    table_put(table, COLUMN_ASSUMED, "false");
    table_put(table, COLUMN_CUB_EXTRA, printed.extra.text);
    put_caveat(inspection->tree, inspection->nvcc, &answer->problem, answer->limits.sm, &detail);
    if (kernels != NULL) {
        tree_put_resources(table, kernels, answer, &detail);
    }
    table_put(table, COLUMN_DETAIL, text_string(&detail));
    text_free(&detail);
}

static bool compile_kernels(const Inspection *inspection, const Request *request, TreeKernels *kernels, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < inspection->answers.count; ++i) {
        ok = !inspection_shows(inspection, request, i) ||
             tree_kernels_add(kernels, inspection_answer(inspection, i), error);
    }
    return ok && tree_kernels_compile(kernels, request->kernels, error);
}

bool tree_add_rows(const Inspection *inspection, const Request *request, Table *table, Error *error) {
    TreeKernels kernels = {inspection->tree};
    const bool ok = !request->resources || compile_kernels(inspection, request, &kernels, error);
    for (size_t i = 0; ok && i < inspection->answers.count; ++i) {
        if (inspection_shows(inspection, request, i)) {
            add_row(table, inspection, inspection_answer(inspection, i), request->resources ? &kernels : NULL);
        }
    }
    tree_kernels_free(&kernels);
    return ok;
}

void tree_explain(const CubTree *tree, Nvcc nvcc, const Problem *problem, uint32_t sm, Text *out) {
    const TreeAnswer *const answer = tree_answer(tree, nvcc, problem, CALLED_PLAINLY, sm);
    const Printed printed = printed_of(answer);
    Text note = {0};
    if (!cub_has_call(&tree->cccl, problem)) {
        text_put(out, "policy\tnone: " NO_SUCH_CALL "\n");
        return;
    }
    put_caveat(tree, nvcc, problem, sm, &note);
    text_printf(out, "policy\t%s\n", printed_text(&printed, problem->primitive).text);
    const char *const lines[][2] = {
        {"also", printed.extra.text}, {"note", text_string(&note)}, {"accumulator", answer->accumulator}};
    for (size_t i = 0; i < COUNT_OF(lines); ++i) {
        if (*lines[i][1] != '\0') {
            text_printf(out, "%s\t%s\n", lines[i][0], lines[i][1]);
        }
    }
    text_printf(out, "selected by\t%s, for %s, with %d-bit offsets\n", tree_name(&tree->cccl).text,
                sm_range_text(answer->sm, tree_last_sm(tree, answer)).text, cub_offsets_are_wide(problem) ? 64 : 32);
    text_printf(out, "CUB prints\t%s\n", answer->printed);
    text_free(&note);
}
