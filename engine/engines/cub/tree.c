#include "engine/engines/cub/tree.h"

#include "engine/compile/cache.h"
#include "engine/engines/cub/members.h"
#include "engine/engines/cub/nvcc.h"
#include "tuning/problem/size.h"
#include "util/memory.h"
#include "util/pool.h"
#include "util/tool.h"

typedef struct {
    char text[96];
} QuestionText;

/* Ways of calling that cannot differ share a question. */
static QuestionText question_of(const Cccl *cccl, Nvcc nvcc, Problem problem, Called called) {
    const bool has_selectors = cccl->version >= CCCL_FIRST_SELECTORS;
    const bool plain = called == CALLED_BY_US
                           ? !cub_is_widened(&problem)
                           : !has_selectors || CUB_CALLS[problem.primitive].lookahead != CUB_SCAN_LOOKAHEAD;
    QuestionText question;
    problem.deterministic &= problem_rounds(&problem);
    FORMAT(question.text, "%d %d %d %s", has_selectors ? nvcc : NVCC_IN_USE, plain ? CALLED_PLAINLY : called,
           cub_offsets_are_wide(&problem), problem_text(&problem).text);
    return question;
}

static void put_questions(const Cccl *cccl, Nvcc nvcc, Problem problem, Text *out) {
    for (uint32_t wide = 0; wide < 2; ++wide) {
        problem.n = wide ? SIZE_MOST : 1;
        const QuestionText plain = question_of(cccl, nvcc, problem, CALLED_PLAINLY);
        for (Called called = CALLED_PLAINLY; called <= CALLED_SCATTERED; ++called) {
            const QuestionText question = question_of(cccl, nvcc, problem, called);
            if (called == CALLED_PLAINLY || strcmp(question.text, plain.text) != 0) {
                text_put(out, "ask<");
                cub_put_call(out, &problem, wide, called);
                text_printf(out, ">(\"%s\");\n", question.text);
            }
        }
    }
}

typedef struct {
    NvccUnit unit;
    Text settings, names, questions;
    Text output;
    bool answered;
    Error error;
} Asking;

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

/* The answers point into `text`, which is overwritten. */
static bool read_answers(const Cccl *cccl, Text *text, List *answers, Error *error) {
    for (char *cursor = text->bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        TreeAnswer answer;
        if (!read_line(line, &answer, error)) {
            error->kind = ERROR_SOURCE;
            return FAIL_IN(error, "%s answers in a way that scanscope does not know", tree_name(cccl).text);
        }
        LIST_PUSH(answers, answer);
    }
    return answers->count > 0 || FAIL(error, ERROR_SOURCE, "%s gave no answers", tree_name(cccl).text);
}

/* A selector that crashes or prints something unknown is the tree's fault, like one that does not compile. */
static bool run_program(const Cccl *cccl, const char *program, Text *output, Error *error) {
    Text copy = {0};
    List answers = {0};
    if (!tool_run((const char *[]){program, NULL}, output, error)) {
        error->kind = output->length > 0 ? ERROR_SOURCE : error->kind; /* it started, so the machine is not at fault */
        return FAIL_IN(error, "the selectors of %s do not run", tree_name(cccl).text);
    }
    text_put(&copy, text_string(output));
    const bool ok = read_answers(cccl, &copy, &answers, error);
    text_free(&copy);
    list_free(&answers);
    return ok;
}

static bool take_answers(const NvccBuild *build, Text *output, Error *error) {
    const Cccl *const cccl = build->unit->cccl;
    if (!build->built && error->kind == ERROR_SOURCE) {
        char first[ERROR_MESSAGE_BYTES];
        tool_complaint(build->log, first, sizeof first);
        const size_t length = strlen(build->folder);
        const bool ours = strncmp(first, build->folder, length) == 0;
        error_set(error, ERROR_SOURCE, "%s %s: %s", tree_name(cccl).text,
                  ours ? "has a private interface that scanscope does not know" : "does not compile",
                  first + (ours ? length + 1 : 0));
    }
    return build->built && run_program(cccl, path_join(build->folder, "output").text, output, error);
}

static void ask(void *askings, size_t piece, uint32_t thread) {
    (void)thread;
    Asking *const asking = (Asking *)askings + piece;
    asking->answered = nvcc_fetch(&asking->unit, &asking->output, &asking->error);
}

static void put_name(Type type, Text *names) {
    text_printf(names, "template <> constexpr const char *type_name<%s> = \"%s\";\n", type_info(type)->cpp,
                type_info(type)->name);
}

/* What one round of compiles asks about. */
typedef struct {
    const Cccl *cccl;
    const Sources *sources;
    List problems[2];    /* those always asked about and the further ones, which are cached apart */
    uint32_t primitives; /* a bit for each; the problems of others are left out */
} Round;

static void prepare(Asking *asking, const Round *round, Nvcc nvcc, const List *problems) {
    static const char *const flags[NVCC_COUNT] = {"-O0 -DSS_NEWEST_NVCC=0", "-O0 -DSS_NEWEST_NVCC=1"};
    asking->unit = (NvccUnit){round->cccl,
                              round->sources,
                              "ask.cu",
                              flags[nvcc],
                              {"settings.h", "names.h", "questions.h"},
                              {&asking->settings, &asking->names, &asking->questions},
                              take_answers};
    text_printf(&asking->settings, "#define SS_OLDEST_SM %d\n#define SS_NEWEST_SM %d\n", SM_OLDEST, SM_NEWEST);
    cub_put_settings(&asking->settings, (CubNeeds){round->primitives & questions_primitives(problems), .asks = true});
    for (Type type = 0; type < TYPE_COUNT; ++type) {
        put_name(type, &asking->names);
    }
    for (size_t i = 0; i < problems->count; ++i) {
        const Problem *const problem = LIST_AT(problems, const Problem, i);
        const Type type = problem->type;
        const char *const name = type_info(type)->name;
        if (type_is_tuple(type) && strstr(text_string(&asking->names), short_printf("\"%s\"", name).text) == NULL) {
            put_name(type, &asking->names);
        }
        if ((round->primitives >> problem->primitive & 1) != 0) {
            put_questions(round->cccl, nvcc, *problem, &asking->questions);
        }
    }
}

static void asking_free(Asking *asking) {
    text_free(&asking->settings);
    text_free(&asking->names);
    text_free(&asking->questions);
    text_free(&asking->output);
}

static bool ask_round(const Round *round, Text *output, Error *error) {
    Asking askings[2 * NVCC_COUNT] = {0};
    const size_t compilers = round->cccl->version >= CCCL_FIRST_SELECTORS ? NVCC_COUNT : 1;
    const size_t count = compilers * (round->problems[1].count > 0 ? 2 : 1);
    for (size_t i = 0; i < count; ++i) {
        prepare(&askings[i], round, (Nvcc)(i % compilers), &round->problems[i / compilers]);
    }
    bool ok = pool_run(count, ask, askings, error);
    output->length = 0;
    for (Asking *asking = askings; asking < askings + count; ++asking) {
        *error = ok && !asking->answered ? asking->error : *error;
        ok = ok && asking->answered;
        text_add(output, asking->output.bytes, asking->output.length);
        asking_free(asking);
    }
    return ok && (!output->failed || FAIL_NO_MEMORY(error));
}

/* One program answers for every primitive, so that later questions find it cached. Where the tree fails that, it is
 * asked only about the primitives that are wanted, and the cache keeps a note to do so at once next time. */
static bool ask_all_or_wanted(Round *round, uint32_t wanted, Text *output, Error *error) {
    const bool narrow = wanted != round->primitives;
    Asking whole = {0};
    Text key = {0};
    Text note = {0};
    prepare(&whole, round, NVCC_IN_USE, &round->problems[0]);
    text_put(&key, "failure of ");
    nvcc_key(&whole.unit, &key);
    const bool has_failed = narrow && cache_load(text_string(&key), &note);
    bool ok = !has_failed && ask_round(round, output, error);
    if (!ok && narrow && (has_failed || error->kind == ERROR_SOURCE)) {
        round->primitives = wanted;
        ok = ask_round(round, output, error);
        if (ok && !key.failed) {
            cache_store(key.bytes, "failed", strlen("failed"));
        }
    } else if (!ok && error->kind == ERROR_SOURCE) {
        APPEND(error->message, "; with --primitive, only those named must answer");
    }
    asking_free(&whole);
    text_free(&key);
    text_free(&note);
    return ok;
}

bool tree_ask(const Cccl *cccl, const Sources *sources, const List *questions, Text *output, Error *error) {
    Round round = {cccl, sources, .primitives = (1U << PRIMITIVE_COUNT) - 1};
    const bool ok =
        (cccl->version >= CCCL_FIRST_ASKED ||
         FAIL(error, ERROR_INPUT, "CCCL %s can only be timed: scanscope knows the private interface of 3.0 and later",
              cccl_version_text(cccl->version).text)) &&
        questions_divide(questions, &round.problems[0], &round.problems[1], error) &&
        ask_all_or_wanted(&round, questions_primitives(questions), output, error);
    list_free(&round.problems[0]);
    list_free(&round.problems[1]);
    return ok;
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
    if (!read_answers(cccl, &tree->text, &tree->answers, error)) {
        return false;
    }
    qsort(tree->answers.items, tree->answers.count, sizeof(TreeAnswer), by_question_then_sm);
    return true;
}

void tree_free(CubTree *tree) {
    text_free(&tree->text);
    list_free(&tree->answers);
}

static const TreeAnswer unasked = {"", SM_OLDEST, "", "the tree was not asked about this; name its types by flags"};

/* The last answer that does not come after the one wanted. Every question has one for the oldest SM. */
const TreeAnswer *tree_answer(const CubTree *tree, Nvcc nvcc, const Problem *problem, Called called, uint32_t sm) {
    const QuestionText question = question_of(&tree->cccl, nvcc, *problem, called);
    const TreeAnswer wanted = {question.text, MAX(sm, SM_OLDEST)};
    const TreeAnswer *found = tree->answers.items;
    for (size_t left = tree->answers.count; left > 1; left -= left / 2) {
        found += by_question_then_sm(found + left / 2, &wanted) <= 0 ? left / 2 : 0;
    }
    return strcmp(found->question, question.text) == 0 ? found : &unasked;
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
