#include "engine/verify/host_predicate.h"

#include "engine/compile/host_object.h"
#include "engine/verify/crash.h"
#include "tuning/primitives/reference.h"
#include "tuning/problem/predicate.h"

/* C leaves these undefined, and a CPU and a GPU do answer differently, so a right kernel would fail. They trap.
 * Without -ftrapv as well, gcc rewrites x + 1 > 0 before it adds the check. */
static const char TRAPS[] =
    "-fsanitize=integer-divide-by-zero,signed-integer-overflow,shift-exponent,float-cast-overflow";

/* The compiler's messages then name the flag, and a column of the user's own text. It gets the types that NVRTC has,
 * and no more of <stdint.h>, whose macros would pass here and fail on a GPU. */
static void put_source(const Problem *problem, Text *source) {
    const char *const type = type_info(predicate_operand(problem->type))->cpp;
    for (uint32_t bits = 8; bits <= 64; bits *= 2) {
        text_printf(source, "typedef __INT%u_TYPE__ int%u_t;\ntypedef __UINT%u_TYPE__ uint%u_t;\n", bits, bits, bits,
                    bits);
    }
    text_printf(source,
                "#include <stdbool.h>\n"
                "static uint8_t mark(const %s x) { return (\n#line 1 \"--where\"\n%s) ? %d : (\n"
                "#line 1 \"--where-second\"\n%s) ? %d : 0; }\n"
                "void answer(const void *operands, uint8_t *marks, uint32_t count, volatile uint32_t *at) {\n"
                "    for (uint32_t i = 0; i < count; *at = ++i) marks[i] = mark(((const %s *)operands)[i]);\n"
                "}\n",
                type, problem->where.text, MARK_FIRST, problem->has_where_second ? problem->where_second.text : "0",
                MARK_SECOND, type);
}

static const char *const options[] = {"-std=c11", "-fno-builtin", TRAPS, "-ftrapv", NULL};

bool host_predicate_load(HostPredicate *predicate, const Problem *problem, Error *error) {
    if (!problem->has_where || (predicate->answer != NULL && predicate->type == problem->type &&
                                strcmp(predicate->where.text, problem->where.text) == 0 &&
                                strcmp(predicate->second.text, problem->where_second.text) == 0)) {
        return true;
    }
    if (!predicate_has_no_mistake_for(problem->where.text, problem->type, error) ||
        (problem->has_where_second &&
         !predicate_has_no_mistake_for(problem->where_second.text, problem->type, error))) {
        return false;
    }
    char complaint[ERROR_MESSAGE_BYTES] = "";
    HostUnit unit = {"--where", options, complaint};
    host_predicate_free(predicate);
    *predicate = (HostPredicate){problem->type, problem->where, problem->where_second};
    put_source(problem, &unit.source);
    const bool ok = host_object_load(&unit, &predicate->object, error) &&
                    shared_object_find(&predicate->object, "answer", &predicate->answer, error);
    if (complaint[0] != '\0') {
        error_set(error, ERROR_SOURCE, "'%s' does not compile where x is %s: %s",
                  (strstr(complaint, "--where-second") != NULL ? &problem->where_second : &problem->where)->text,
                  type_info(problem->type)->name, complaint);
    }
    if (strstr(complaint, "undeclared") != NULL || strstr(complaint, "implicit declaration") != NULL) {
        APPEND(error->message, "; the item is called x, and there are no functions or macros");
    }
    return ok;
}

typedef struct {
    const HostPredicate *predicate;
    const void *values;
    volatile uint32_t at;
} Progress;

static void explain_trap(const void *context, int32_t signal, Error *error) {
    (void)signal;
    const Progress *const progress = context;
    const Type type = progress->predicate->type;
    error_set(error, ERROR_SOURCE,
              "'%s%s%s' is undefined where x is the %s %s: it divides by zero, overflows, shifts too far or "
              "casts out of range",
              progress->predicate->where.text, progress->predicate->second.text[0] != '\0' ? "' or '" : "",
              progress->predicate->second.text, type_info(type)->name,
              scalar_text(type, scalar_load(progress->values, progress->at, type_info(type)->bytes)).text);
}

void host_predicate_apply(const HostPredicate *predicate, const void *values, uint8_t *flags, uint32_t count) {
    const Type type = predicate->type;
    Progress progress = {predicate, values, 0};
    CrashWatch watch;
    crash_watch_begin(&watch, explain_trap, &progress, 0);
    if (predicate_operand(type) == type) {
        predicate->answer(values, flags, count, &progress.at);
    } else {
        for (uint32_t i = 0; i < count; progress.at = ++i) {
            const float widened = (float)scalar_to_real(type, scalar_load(values, i, type_info(type)->bytes));
            predicate->answer(&widened, flags + i, 1, &(uint32_t){0});
        }
    }
    crash_watch_end(&watch);
}

void host_predicate_free(HostPredicate *predicate) {
    shared_object_unload(&predicate->object);
    *predicate = (HostPredicate){0};
}
