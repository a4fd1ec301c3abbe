/* Asks a tree what it selects. Each primitive's answers under each compiler are cached by themselves, and those that
 * are missing share as many programs as there are cores, since reading the headers is much of a compile. */
#include "engine/compile/cache.h"
#include "engine/engines/cub/nvcc.h"
#include "engine/engines/cub/tree.h"
#include "tuning/problem/size.h"
#include "util/pool.h"
#include "util/tool.h"

static void put_questions(const Cccl *cccl, Nvcc nvcc, Problem problem, Text *out) {
    for (uint32_t wide = 0; wide < 2; ++wide) {
        problem.n = wide ? SIZE_MOST : 1;
        const QuestionText plain = tree_question(cccl, nvcc, problem, CALLED_PLAINLY);
        for (Called called = CALLED_PLAINLY; called <= CALLED_SCATTERED; ++called) {
            const QuestionText question = tree_question(cccl, nvcc, problem, called);
            if (called == CALLED_PLAINLY || strcmp(question.text, plain.text) != 0) {
                text_put(out, "ask<");
                cub_put_call(out, &problem, wide, called);
                text_printf(out, ">(\"%s\");\n", question.text);
            }
        }
    }
}

/* A selector that crashes or prints something unknown is the tree's fault, like one that does not compile. */
static bool run_program(const Cccl *cccl, const char *program, Text *output, Error *error) {
    Text copy = {0};
    CubTree tree;
    if (!tool_run((const char *[]){program, NULL}, output, error)) {
        error->kind = output->length > 0 ? ERROR_SOURCE : error->kind; /* it started, so the machine is not at fault */
        return FAIL_IN(error, "the selectors of %s do not run", tree_name(cccl).text);
    }
    text_put(&copy, text_string(output));
    const bool ok = tree_read(&tree, cccl, &copy, error);
    tree_free(&tree);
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

typedef struct {
    const Cccl *cccl;
    const Sources *sources;
    List problems;
    struct {
        Nvcc nvcc;
        uint32_t primitives; /* a bit for each */
        bool answered;
        Error error;
    } programs[NVCC_COUNT * PRIMITIVE_COUNT];
    size_t program_count;
    Text answers[NVCC_COUNT][PRIMITIVE_COUNT];
} Asking;

typedef struct {
    NvccUnit unit;
    Text settings, names, questions;
} Program;

static void put_name(Type type, Text *names) {
    text_printf(names, "template <> constexpr const char *type_name<%s> = \"%s\";\n", type_info(type)->cpp,
                type_info(type)->name);
}

static void program_write(Program *program, const Asking *asking, Nvcc nvcc, uint32_t primitives) {
    static const char *const flags[NVCC_COUNT] = {"-O0 -DSS_NEWEST_NVCC=0", "-O0 -DSS_NEWEST_NVCC=1"};
    *program = (Program){{asking->cccl,
                          asking->sources,
                          "ask.cu",
                          flags[nvcc],
                          {"settings.h", "names.h", "questions.h"},
                          {&program->settings, &program->names, &program->questions},
                          take_answers}};
    text_printf(&program->settings, "#define SS_OLDEST_SM %d\n#define SS_NEWEST_SM %d\n", SM_OLDEST, SM_NEWEST);
    cub_put_settings(&program->settings, (CubNeeds){primitives, .asks = true});
    for (Type type = 0; type < TYPE_COUNT; ++type) {
        put_name(type, &program->names);
    }
    for (size_t i = 0; i < asking->problems.count; ++i) {
        const Problem *const problem = LIST_AT(&asking->problems, const Problem, i);
        const char *const name = type_info(problem->type)->name;
        if ((primitives >> problem->primitive & 1) == 0) {
            continue;
        }
        if (type_is_tuple(problem->type) &&
            strstr(text_string(&program->names), short_printf("\"%s\"", name).text) == NULL) {
            put_name(problem->type, &program->names);
        }
        put_questions(asking->cccl, nvcc, *problem, &program->questions);
    }
}

static void program_free(Program *program) {
    text_free(&program->settings);
    text_free(&program->names);
    text_free(&program->questions);
}

/* That of the program which would ask about this primitive alone. */
static Text key_of(const Asking *asking, Nvcc nvcc, Primitive primitive) {
    Program program;
    Text key = {0};
    program_write(&program, asking, nvcc, 1U << primitive);
    nvcc_key(&program.unit, &key);
    program_free(&program);
    return key;
}

static void keep_answers(Asking *asking, Nvcc nvcc, uint32_t primitives, Text *output) {
    Text *const answers = asking->answers[nvcc];
    for (char *cursor = output->bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        const Primitive primitive = tree_primitive_asked(line);
        if ((primitives >> primitive & 1) != 0) {
            text_printf(&answers[primitive], "%s\n", line);
        }
    }
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        Text key = (primitives >> primitive & 1) != 0 ? key_of(asking, nvcc, primitive) : (Text){.failed = true};
        if (!key.failed && !answers[primitive].failed) {
            cache_store(key.bytes, answers[primitive].bytes, answers[primitive].length);
        }
        text_free(&key);
    }
}

static void ask(void *context, size_t number, uint32_t thread) {
    (void)thread;
    Asking *const asking = context;
    __typeof__(*asking->programs) *const own = &asking->programs[number];
    Program program;
    Text output = {0};
    Text log = {0};
    program_write(&program, asking, own->nvcc, own->primitives);
    own->answered = nvcc_run(&program.unit, &output, &log, &own->error);
    if (own->answered) {
        keep_answers(asking, own->nvcc, own->primitives, &output);
    }
    program_free(&program);
    text_free(&output);
    text_free(&log);
}

/* Loads what is cached, and deals the rest out to at most `most` programs. */
static void plan_programs(Asking *asking, Nvcc nvcc, uint32_t wanted, size_t most) {
    const size_t first = asking->program_count;
    size_t missing = 0;
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        if ((wanted >> primitive & 1) == 0) {
            continue;
        }
        Text key = key_of(asking, nvcc, primitive);
        if (key.failed || !cache_load(key.bytes, &asking->answers[nvcc][primitive])) {
            asking->programs[first + missing % most].nvcc = nvcc;
            asking->programs[first + missing++ % most].primitives |= 1U << primitive;
        }
        text_free(&key);
    }
    asking->program_count += MIN(missing, most);
}

bool tree_ask(const Cccl *cccl, const Sources *sources, const List *questions, Text *output, Error *error) {
    const uint32_t compilers = cccl->version >= CCCL_FIRST_SELECTORS ? NVCC_COUNT : 1;
    const uint32_t wanted = questions_primitives(questions);
    Asking asking = {cccl, sources};
    bool ok =
        (cccl->version >= CCCL_FIRST_ASKED ||
         FAIL(error, ERROR_INPUT, "CCCL %s can only be timed: scanscope knows the private interface of 3.0 and later",
              cccl_version_text(cccl->version).text)) &&
        questions_complete(questions, &asking.problems, error);
    for (Nvcc nvcc = 0; ok && nvcc < compilers; ++nvcc) {
        plan_programs(&asking, nvcc, wanted, MAX(pool_threads() / compilers, 1));
    }
    ok = ok && pool_run(asking.program_count, ask, &asking, error);
    for (size_t i = 0; ok && i < asking.program_count; ++i) {
        ok = asking.programs[i].answered;
        *error = ok ? *error : asking.programs[i].error;
        if (!ok && error->kind == ERROR_SOURCE && wanted == (1U << PRIMITIVE_COUNT) - 1) {
            APPEND(error->message, "; with --primitive, only those named must answer");
        }
    }
    for (uint32_t i = 0; i < NVCC_COUNT * PRIMITIVE_COUNT; ++i) {
        Text *const answers = &asking.answers[i / PRIMITIVE_COUNT][i % PRIMITIVE_COUNT];
        text_put(output, text_string(answers));
        output->failed |= answers->failed;
        text_free(answers);
    }
    list_free(&asking.problems);
    return ok && (!output->failed || FAIL_NO_MEMORY(error));
}
