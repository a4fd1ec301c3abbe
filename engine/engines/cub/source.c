/* A CCCL tree as a source. */
#include "engine/engines/cub/members.h"
#include "engine/engines/cub/others.h"
#include "engine/engines/cub/parts.h"
#include "engine/engines/cub/survey.h"
#include "util/memory.h"

static bool check(const char *source, Error *error) {
    Cccl cccl;
    return cccl_locate(&cccl, source, error);
}

static bool check_tunable(const char *source, Absence *absence, Error *error) {
    Cccl cccl;
    const bool found = cccl_find(&cccl, source, error);
    if (cccl.nvcc.text[0] == '\0' || (*source == '\0' && (found || error->kind == ERROR_INPUT))) {
        *absence = found ? ABSENCE_TOO_OLD : ABSENCE_MISSING;
    }
    return found && (cccl.version >= CCCL_FIRST_TUNABLE ||
                     FAIL(error, ERROR_INPUT, "CCCL %s has no tuning API; give --cccl with 3.5 or later",
                          cccl_version_text(cccl.version).text));
}

static bool find_usual(ShortText *version, Path *compiler, Error *error) {
    Cccl cccl;
    if (!cccl_find(&cccl, "", error)) {
        return false;
    }
    *version = cccl_version_text(cccl.version);
    *compiler = cccl.nvcc;
    return true;
}

static List items_of(const SourceWork *work, size_t size) {
    return (List){work->items, work->item_bytes / size};
}

/* The output is the answers, and then the tree as it was found. */
static bool ask_by(__typeof__(tree_ask) *way, const SourceWork *work, Text *output, Error *error) {
    const List problems = items_of(work, sizeof(Problem));
    Cccl cccl;
    const bool ok = cccl_open(&cccl, work->source, error) && way(&cccl, work->sources, &problems, output, error);
    text_add(output, &cccl, ok ? sizeof cccl : 0);
    return ok;
}

static bool ask(const SourceWork *work, Text *output, Error *error) {
    return ask_by(tree_ask, work, output, error);
}

static bool ask_what_answers(const SourceWork *work, Text *output, Error *error) {
    return ask_by(tree_ask_what_answers, work, output, error);
}

static void close_tree(Opened *opened) {
    tree_free((CubTree *)opened);
    free(opened);
}

static Opened *open_tree(Text *answers, Error *error) {
    CubTree *const tree = NEW(CubTree);
    Opened *const opened = &tree->opened;
    Cccl cccl;
    answers->length -= sizeof cccl;
    memcpy(&cccl, answers->bytes + answers->length, sizeof cccl);
    answers->bytes[answers->length] = '\0';
    if (!tree_read(tree, &cccl, answers, error)) {
        close_tree(opened);
        return NULL;
    }
    *opened = (Opened){.source = cccl.pinned,
                       .version = cccl_version_text(cccl.version),
                       cccl.revision,
                       cccl_nvcc_text(&cccl),
                       .hash = cccl.hash};
    FORMAT(opened->name, "%s", tree_name(&cccl).text);
    FORMAT(opened->compiler_release, "%s", cccl.nvcc_release);
    for (uint32_t i = 0; i < MIN(cccl.targets.count, AXIS_MOST_VALUES); ++i) {
        opened->targets.values[opened->targets.count++] = (uint64_t)cccl.targets.sms[i];
    }
    return opened;
}

static bool was_asked(const Opened *opened, const Problem *problem) {
    return tree_was_asked(tree_of(opened), problem);
}

static Description describe(const Opened *opened, const Plan *plan) {
    return cub_describe(&tree_of(opened)->cccl, tree_of(opened), plan);
}

static const char *refusal(const Opened *opened, Primitive primitive) {
    return tree_of(opened)->refusals[primitive];
}

static bool survey(const SourceWork *work, Text *output, Error *error) {
    const List specimens = items_of(work, sizeof(Specimen));
    Cccl cccl;
    return cccl_open(&cccl, work->source, error) &&
           cub_survey(&cccl, work->sources, &specimens, work->sms, work->threads, work->text, output, error);
}

static bool survey_file(const SourceWork *work, Text *output, Error *error) {
    Cccl cccl;
    return cccl_open(&cccl, work->source, error) &&
           cub_survey_file(&cccl, work->sources, work->items, work->sms, work->text, output, error);
}

static bool prove(const SourceWork *work, Text *output, Error *error) {
    const List uses = items_of(work, sizeof(SelectorUse));
    Cccl cccl;
    if (!cccl_open(&cccl, work->source, error) ||
        !cub_compile_selectors(&cccl, work->sources, work->text, &uses, error)) {
        return false;
    }
    text_printf(output, "// Compiled by nvcc %s against %s.\n", cccl_nvcc_text(&cccl).text, tree_name(&cccl).text);
    return true;
}

const SourceOps CUB_SOURCE = {.flag = "--cccl",
                              .check = check,
                              .check_tunable = check_tunable,
                              .find_usual = find_usual,
                              .list_questions = questions_of_axes,
                              .ask = ask,
                              .ask_what_answers = ask_what_answers,
                              .open = open_tree,
                              .close = close_tree,
                              .was_asked = was_asked,
                              .refusal = refusal,
                              .describe = describe,
                              .first_wide_size = cub_first_wide_size,
                              .families = &CUB_FAMILY_NAMES,
                              .list_specimens = cub_list_specimens,
                              .list_choices = cub_list_choices,
                              .specimen_of = cub_specimen_of,
                              .survey = survey,
                              .survey_file = survey_file,
                              .policies_differ = members_differ_nested,
                              .put_policy = members_put_nested,
                              .list_commits = cccl_list_commits,
                              .compare_headers = cub_compare_headers,
                              .write_answers = cub_write_answers,
                              .write_picks = cub_write_picks,
                              .prove = prove};
