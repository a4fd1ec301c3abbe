#include "engine/verify/oracle.h"

#include "engine/compile/cache.h"
#include "engine/compile/host_object.h"
#include "tuning/problem/misreading.h"
#include "tuning/problem/predicate.h"
#include "util/guard.h"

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
                "static bool holds(const %s x) { return (\n#line 1 \"--where\"\n%s) ? true : false; }\n"
                "bool answer(const void *operand) { return holds(*(const %s *)operand); }\n",
                type, problem->where.text, type);
}

static const char *const options[] = {"-std=c11", "-fno-builtin", TRAPS, "-ftrapv", NULL};

static bool compile(const void *context, Text *binary, Error *error) {
    const Problem *const problem = context;
    HostUnit host = {"--where", options};
    put_source(problem, &host.source);
    const bool ok = host_object_compile(&host, binary, error);
    if (host.complaint[0] != '\0') {
        error_set(error, ERROR_SOURCE, "'%s' does not compile where x is %s: %s", problem->where.text,
                  type_info(problem->type)->name, host.complaint);
    }
    if (strstr(host.complaint, "undeclared") != NULL || strstr(host.complaint, "implicit declaration") != NULL) {
        APPEND(error->message, "; the item is called x, and there are no functions or macros");
    }
    return ok;
}

bool oracle_load(Oracle *oracle, const Problem *problem, Error *error) {
    if (!problem->has_where || (oracle->answer != NULL && oracle->type == problem->type &&
                                strcmp(oracle->where.text, problem->where.text) == 0)) {
        return true;
    }
    if (!misreading_check_for(problem->where.text, problem->type, error)) {
        return false;
    }
    Text key = {0};
    Text binary = {0};
    oracle_free(oracle);
    *oracle = (Oracle){problem->type, problem->where};
    host_object_key(options, &key);
    put_source(problem, &key);
    const bool ok = cache_fetch(&key, compile, problem, &binary, error) &&
                    shared_object_load(&oracle->object, &binary, error) &&
                    shared_object_find(&oracle->object, "answer", &oracle->answer, error);
    text_free(&binary);
    return ok;
}

static bool holds(const Oracle *oracle, const void *values, uint32_t index) {
    const uint32_t bytes = type_info(oracle->type)->bytes;
    if (predicate_operand(oracle->type) == oracle->type) {
        return oracle->answer((const uint8_t *)values + (size_t)index * bytes);
    }
    return oracle->answer(&(float){(float)scalar_to_real(oracle->type, scalar_load(values, index, bytes))});
}

typedef struct {
    const Oracle *oracle;
    const void *values;
    uint8_t *flags;
    uint32_t count;
    volatile uint32_t at;
} Asking;

static void ask(void *context) {
    Asking *const asking = context;
    for (uint32_t i = 0; i < asking->count; asking->at = ++i) {
        asking->flags[i] = holds(asking->oracle, asking->values, i);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): ask writes the flags
bool oracle_ask(const Oracle *oracle, const void *values, uint8_t *flags, uint32_t count, Error *error) {
    Asking asking = {oracle, values, flags, count, 0};
    return guard_run(ask, &asking, 0, &(Mishap){0}) ||
           FAIL(error, ERROR_SOURCE,
                "'%s' is undefined where x is the %s %s: it divides by zero, overflows, shifts too far or "
                "casts out of range",
                oracle->where.text, type_info(oracle->type)->name,
                scalar_text(oracle->type, scalar_load(values, asking.at, type_info(oracle->type)->bytes)).text);
}

void oracle_free(Oracle *oracle) {
    if (oracle->object.handle != NULL) {
        shared_object_unload(&oracle->object);
    }
    *oracle = (Oracle){0};
}
