#include "engine/engines/cub/tree.h"

#include "engine/engines/cub/forms.h"
#include "engine/engines/cub/members.h"
#include "util/memory.h"

const AskedForm ASKED_FORMS[] = {{CALL_PLAIN, CALLED_PLAINLY},
                                 {CALL_ITERATORS, CALLED_SCATTERED},
                                 {CALL_IN_PLACE, CALLED_IN_PLACE},
                                 {CALL_DISTINCT_OUTPUTS, CALLED_DISTINCT}};

bool tree_asks_form(const Problem *problem, const AskedForm *asked) {
    return asked->form == CALL_ITERATORS
               ? CUB_CALLS[problem->primitive].lookahead == CUB_SCAN_LOOKAHEAD && !problem->deterministic
               : cub_has_form(&(Plan){*problem, .own_choice = true}, asked->form);
}

static bool can_differ(const Cccl *cccl, const Problem *problem, Called called) {
    if (called == CALLED_SCATTERED) {
        return cccl->version >= CCCL_FIRST_SELECTORS && CUB_CALLS[problem->primitive].lookahead == CUB_SCAN_LOOKAHEAD;
    }
    bool differs = called == CALLED_BY_US && cub_is_widened(problem);
    for (size_t i = 0; i < COUNT_OF(ASKED_FORMS); ++i) {
        differs |= ASKED_FORMS[i].called == called && tree_asks_form(problem, &ASKED_FORMS[i]);
    }
    return differs;
}

/* Ways of calling that cannot differ share a question. */
QuestionText tree_question(const Cccl *cccl, Nvcc nvcc, Problem problem, Called called) {
    const bool has_selectors = cccl->version >= CCCL_FIRST_SELECTORS;
    const bool plain = !can_differ(cccl, &problem, called);
    QuestionText question;
    problem.deterministic &= problem_rounds(&problem);
    FORMAT(question.text, "%d %d %d %s", has_selectors ? nvcc : NVCC_IN_USE, plain ? CALLED_PLAINLY : called,
           cub_offsets_are_wide(&problem), problem_text(&problem).text);
    return question;
}

Primitive tree_primitive_asked(const char *question) {
    const char *const name = question + strspn(question, "0123456789 ");
    uint32_t primitive = 0;
    (void)names_find(&PRIMITIVE_NAMES, short_printf("%.*s", (int32_t)strcspn(name, " "), name).text, &primitive);
    return (Primitive)primitive;
}

/* Takes the line apart in place. */
static bool read_line(char *line, TreeAnswer *answer, Error *error) {
    *answer = (TreeAnswer){strsep(&line, "\t")};
    const char *const sm = strsep(&line, "\t");
    uint64_t number = 0;
    Members members;
    answer->accumulator = strsep(&line, "\t");
    answer->printed = line;
    if (line == NULL || !text_to_u64(sm, &number)) {
        return FAIL(error, ERROR_INPUT, "it printed '%.100s'", answer->question);
    }
    answer->sm = (uint32_t)number;
    return members_parse(line, &members, error);
}

/* The answers point into the tree's text, which is overwritten. */
static bool read_answers(CubTree *tree, Error *error) {
    for (char *cursor = tree->text.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        TreeAnswer answer;
        if (*line == TREE_REFUSAL) {
            tree->refusals[tree_primitive_asked(line + 1)] = line + strcspn(line, "\t") + 1;
        } else if (read_line(line, &answer, error)) {
            LIST_PUSH(&tree->answers, answer);
        } else {
            error->kind = ERROR_SOURCE;
            return FAIL_IN(error, "%s answers in a way that scanscope does not know", tree_name(&tree->cccl).text);
        }
    }
    return true;
}

static int by_question_then_sm(const void *left, const void *right) {
    const TreeAnswer *const a = left;
    const TreeAnswer *const b = right;
    const int32_t order = strcmp(a->question, b->question);
    return order != 0 ? order : (a->sm > b->sm) - (a->sm < b->sm);
}

bool tree_read(CubTree *tree, const Cccl *cccl, Text *output, Error *error) {
    *tree = (CubTree){.cccl = *cccl, *output};
    *output = (Text){0};
    const bool ok = read_answers(tree, error);
    if (tree->answers.count > 0) {
        qsort(tree->answers.items, tree->answers.count, sizeof(TreeAnswer), by_question_then_sm);
    }
    return ok;
}

void tree_free(CubTree *tree) {
    text_free(&tree->text);
    list_free(&tree->answers);
}

static const TreeAnswer unasked = {"", SM_OLDEST, "", "the tree was not asked about this; name its types by flags"};

/* The last answer that does not come after the one wanted. Every question has one for the oldest SM. */
const TreeAnswer *tree_answer(const CubTree *tree, Nvcc nvcc, const Problem *problem, Called called, uint32_t sm) {
    const QuestionText question = tree_question(&tree->cccl, nvcc, *problem, called);
    const TreeAnswer wanted = {question.text, MAX(sm, SM_OLDEST)};
    const TreeAnswer *found = tree->answers.items;
    for (size_t left = tree->answers.count; left > 1; left -= left / 2) {
        found += by_question_then_sm(found + left / 2, &wanted) <= 0 ? left / 2 : 0;
    }
    return found != NULL && strcmp(found->question, question.text) == 0 ? found : &unasked;
}

bool tree_was_asked(const CubTree *tree, const Problem *problem) {
    return tree_answer(tree, NVCC_IN_USE, problem, CALLED_PLAINLY, SM_OLDEST) != &unasked;
}

uint32_t tree_last_sm(const CubTree *tree, const TreeAnswer *answer) {
    const bool last =
        answer == &unasked || answer + 1 == LIST_AT(&tree->answers, const TreeAnswer, tree->answers.count);
    return last || strcmp(answer->question, answer[1].question) != 0 ? SM_NEWEST : answer[1].sm - 1;
}

TreeName tree_name(const Cccl *cccl) {
    TreeName name;
    FORMAT(name.text, "CCCL %s (%s)", cccl_version_text(cccl->version).text, cccl->revision.text);
    return name;
}
