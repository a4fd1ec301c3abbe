/* Asks a tree what it selects. Each primitive's answers under each compiler are cached by themselves, and those that
 * are missing share as many programs as there are cores, since reading the headers is much of a compile. */
#include "engine/compile/cache.h"
#include "engine/engines/cub/nvcc.h"
#include "engine/engines/cub/tree.h"
#include "tuning/problem/size.h"
#include "util/pool.h"
#include "util/tool.h"

#define UNKNOWN_INTERFACE "has a private interface that scanscope does not know"

static void put_questions(const Cccl *cccl, Nvcc nvcc, Problem problem, Text *out) {
    for (uint32_t wide = 0; wide < 2; ++wide) {
        problem.n = wide ? SIZE_MOST : 1;
        const QuestionText plain = tree_question(cccl, nvcc, problem, CALLED_PLAINLY);
        for (Called called = CALLED_PLAINLY; called < CALLED_COUNT; ++called) {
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
    const bool ok = tree_read(&tree, cccl, &copy, error) &&
                    (tree.answers.count > 0 || FAIL(error, ERROR_SOURCE, "%s gave no answers", tree_name(cccl).text));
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
        error_set(error, ERROR_SOURCE, "%s %s: %s", tree_name(cccl).text, ours ? UNKNOWN_INTERFACE : "does not compile",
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

static void store(const Asking *asking, Nvcc nvcc, Primitive primitive) {
    const Text *const answers = &asking->answers[nvcc][primitive];
    Text key = key_of(asking, nvcc, primitive);
    if (!key.failed && !answers->failed) {
        cache_store(key.bytes, answers->bytes, answers->length);
    }
    text_free(&key);
}

static void refuse(Asking *asking, Nvcc nvcc, Primitive primitive, const char *reason) {
    text_printf(&asking->answers[nvcc][primitive], "%c%s \t%.*s\n", TREE_REFUSAL, names_at(&PRIMITIVE_NAMES, primitive),
                (int32_t)strcspn(reason, "\n"), reason);
}

static void keep_answers(Asking *asking, Nvcc nvcc, uint32_t primitives, Text *output) {
    for (char *cursor = output->bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        const Primitive primitive = tree_primitive_asked(line);
        if ((primitives >> primitive & 1) != 0) {
            text_printf(&asking->answers[nvcc][primitive], "%s\n", line);
        }
    }
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        if ((primitives >> primitive & 1) != 0) {
            store(asking, nvcc, primitive);
        }
    }
}

/* Refuses the primitives whose headers the compiler names, and returns the others. If it names none, all are refused,
 * but none for good, since one alone may answer. */
static uint32_t rule_out(Asking *asking, Nvcc nvcc, uint32_t primitives, const char *log, const Error *error) {
    uint32_t named = 0;
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        for (const char *at = log;
             (at = strstr(at, CUB_CALLS[primitive].header)) != NULL && (primitives >> primitive & 1) != 0; ++at) {
            const char *const place = at + strlen(CUB_CALLS[primitive].header);
            if (strncmp(place + strspn(place, "():0123456789 "), "error", strlen("error")) == 0) {
                char reason[ERROR_MESSAGE_BYTES];
                FORMAT(reason, "%s " UNKNOWN_INTERFACE ": %s", tree_name(asking->cccl).text, at);
                refuse(asking, nvcc, primitive, reason);
                store(asking, nvcc, primitive);
                named |= 1U << primitive;
                break;
            }
        }
    }
    for (Primitive primitive = 0; named == 0 && primitive < PRIMITIVE_COUNT; ++primitive) {
        if ((primitives >> primitive & 1) != 0) {
            refuse(asking, nvcc, primitive, error->message);
        }
    }
    return named != 0 ? primitives & ~named : 0;
}

/* Its error is only for what is not the tree's fault. */
static void ask(void *context, size_t number, uint32_t thread) {
    (void)thread;
    Asking *const asking = context;
    __typeof__(*asking->programs) *const own = &asking->programs[number];
    while (own->primitives != 0 && own->error.kind == ERROR_NONE) {
        Program program;
        Text output = {0};
        Text log = {0};
        Error error;
        program_write(&program, asking, own->nvcc, own->primitives);
        if (nvcc_run(&program.unit, &output, &log, &error)) {
            keep_answers(asking, own->nvcc, own->primitives, &output);
            own->primitives = 0;
        } else if (error.kind == ERROR_SOURCE) {
            own->primitives = rule_out(asking, own->nvcc, own->primitives, text_string(&log), &error);
        } else {
            own->error = error;
        }
        program_free(&program);
        text_free(&output);
        text_free(&log);
    }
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

static void refuse_old_tree(Asking *asking, uint32_t wanted) {
    char reason[ERROR_MESSAGE_BYTES];
    FORMAT(reason, "CCCL %s cannot be asked: scanscope knows the private interface of 3.0 and later",
           cccl_version_text(asking->cccl->version).text);
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        if ((wanted >> primitive & 1) != 0) {
            refuse(asking, NVCC_IN_USE, primitive, reason);
        }
    }
}

bool tree_ask_what_answers(const Cccl *cccl, const Sources *sources, const List *questions, Text *output,
                           Error *error) {
    const uint32_t compilers = cccl->version >= CCCL_FIRST_SELECTORS ? NVCC_COUNT : cccl->version >= CCCL_FIRST_ASKED;
    uint32_t wanted = questions_primitives(questions);
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        wanted &= cub_lacks_primitive(cccl, primitive) ? ~(1U << primitive) : ~0U;
    }
    Asking asking = {cccl, sources};
    bool ok = wanted == 0 || questions_complete(questions, &asking.problems, error);
    refuse_old_tree(&asking, compilers == 0 ? wanted : 0);
    for (Nvcc nvcc = 0; ok && nvcc < compilers; ++nvcc) {
        plan_programs(&asking, nvcc, wanted, MAX(pool_threads() / compilers, 1));
    }
    pool_run(ok ? asking.program_count : 0, ask, &asking);
    for (size_t i = 0; ok && i < asking.program_count; ++i) {
        const Error *const own = &asking.programs[i].error;
        ok = own->kind == ERROR_NONE || FAIL(error, own->kind, "%s", own->message);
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

bool tree_ask(const Cccl *cccl, const Sources *sources, const List *questions, Text *output, Error *error) {
    if (!tree_ask_what_answers(cccl, sources, questions, output, error)) {
        return false;
    }
    const char *const all = text_string(output);
    const char *const refusal = *all == TREE_REFUSAL ? all : strstr(all, (const char[]){'\n', TREE_REFUSAL, '\0'});
    const char *const reason = refusal != NULL ? strchr(refusal, '\t') + 1 : NULL;
    const bool is_all = questions_primitives(questions) == (1U << PRIMITIVE_COUNT) - 1;
    return reason == NULL ||
           FAIL(error, ERROR_SOURCE, "%.*s%s", (int32_t)strcspn(reason, "\n"), reason,
                is_all && cccl->version >= CCCL_FIRST_ASKED ? "; with --primitive, only those named must answer" : "");
}
