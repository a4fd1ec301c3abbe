#include "engine/verify/user_code.h"

#include "engine/compile/cache.h"
#include "engine/compile/host_object.h"
#include "engine/compile/operator_unit.h"
#include "engine/verify/laws.h"
#include "util/guard.h"

#include <dlfcn.h>
#include <signal.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 3 /* for a block of items, which takes milliseconds */ };

typedef struct {
    const OperatorFile *file;
    Type item;
} Unit;

/* C++ refuses what these warnings find, or reads it otherwise. C leaves what the sanitizers trap undefined, and a CPU
 * and a GPU do answer differently. Signed integers wrap.
 * With DWARF 5, the addr2line of binutils 2.40 names the wrong file after a #line. */
// clang-format off
static const char *const options[] = {
    "-std=gnu11", "-gdwarf-4", "-fwrapv", "-Werror=incompatible-pointer-types", "-Werror=return-type",
    "-Werror=c++-compat", "-Werror=implicit-int", "-Werror=sequence-point",
    "-fsanitize=integer-divide-by-zero,shift-exponent,bounds,float-cast-overflow", "-Wl,-Bsymbolic", "-lm", NULL};
// clang-format on

static bool compile(const void *context, Text *binary, Error *error) {
    const Unit *const unit = context;
    HostUnit host = {"--op-file", options};
    operator_unit_write(unit->file, unit->item, &host.source);
    const bool ok = host_object_compile(&host, binary, error);
    if (strncmp(host.complaint, OPERATOR_UNIT_SIGNATURE, strlen(OPERATOR_UNIT_SIGNATURE)) == 0) {
        host.complaint[strcspn(host.complaint, ":")] = '\0';
    }
    if (host.complaint[0] != '\0') {
        error_set(error, ERROR_SOURCE, "%s does not compile where item is %s: %s", unit->file->name.text,
                  type_info(unit->item)->name, host.complaint);
    }
    return ok;
}

/* "recurrence.c:7", from the innermost frame that is in the file; its name alone if addr2line does not tell. */
static ShortText place_of(const UserCode *code, const Mishap *mishap) {
    const char *const name = code->file->name.text;
    const ShortText loaded = short_printf("/proc/self/fd/%d", code->object.descriptor);
    const ShortText object = short_printf("/proc/%d/fd/%d", getpid(), code->object.descriptor);
    ShortText place = code->file->name;
    for (int32_t i = 0; i < mishap->frame_count && strchr(place.text, ':') == NULL; ++i) {
        Dl_info info;
        Text answer = {0};
        if (dladdr(mishap->frames[i], &info) == 0 || strcmp(info.dli_fname, loaded.text) != 0) {
            continue;
        }
        const ShortText offset = short_printf("%tx", (const char *)mishap->frames[i] - (const char *)info.dli_fbase);
        (void)tool_run((const char *[]){"addr2line", "-s", "-e", object.text, offset.text, NULL}, &answer, &(Error){0});
        if (strncmp(text_string(&answer), name, strlen(name)) == 0) {
            place = short_printf("%.*s", (int32_t)strcspn(answer.bytes, " \n"), answer.bytes);
        }
        text_free(&answer);
    }
    return place;
}

bool user_code_advise(const UserCode *code, bool of_rounding, Error *error) {
    if (code->file != NULL && !code->on_own_values) {
        APPEND(error->message, "; if the operator takes only some values, let it define generate()");
    }
    if (code->file != NULL && of_rounding && type_has_floats(code->calls.item)) {
        APPEND(error->message, "; if that is only rounding, raise --tolerance");
    }
    return false;
}

bool user_code_run(const UserCode *code, void (*work)(void *context), void *context, Error *error) {
    Mishap mishap;
    if (code->file == NULL) {
        work(context);
        return true;
    }
    if (guard_run(work, context, PATIENCE_SECONDS, &mishap)) {
        return true;
    }
    if (mishap.signal == SIGVTALRM) {
        error_set(error, ERROR_SOURCE, "%s: the operator hangs on the host: it was still running after %d s",
                  place_of(code, &mishap).text, PATIENCE_SECONDS);
    } else {
        error_set(
            error, ERROR_SOURCE, "%s: the operator crashes on the host: %s", place_of(code, &mishap).text,
            mishap.signal == SIGSEGV || mishap.signal == SIGBUS
                ? "it touches memory that is not its own, or recurses without end"
                : "it divides by zero, shifts too far, casts a float out of range, indexes past an array or traps");
    }
    return user_code_advise(code, false, error);
}

typedef struct {
    const UserCode *code;
    const Problem *problem;
    const Recipe *recipe;
    bool hold;
    Error *error;
} Trying;

static void try_laws(void *context) {
    Trying *const trying = context;
    const UserCode *const code = trying->code;
    const Law law = laws_try(&code->calls, trying->problem, trying->recipe, code->file->name.text, trying->error);
    trying->hold = law == LAW_HOLDS || user_code_advise(code, law == LAW_MISSED, trying->error);
}

bool user_code_try_laws(UserCode *code, const Problem *problem, const Recipe *recipe, Error *error) {
    const bool given = recipe->values == VALUES_GIVEN;
    Trying trying = {code, problem, recipe, false, error};
    if (code->file == NULL) {
        return true;
    }
    code->on_own_values = given || code->file->generates;
    bool *const tried = &code->tried[!given ? 0 : recipe->keys == KEYS_GIVEN && problem_has_runs(problem) ? 1 : 2];
    *tried = *tried || (user_code_run(code, try_laws, &trying, error) && trying.hold);
    return *tried;
}

static bool find_calls(UserCode *code, Error *error) {
    return shared_object_find(&code->object, "ss_identity", &code->calls.identity, error) &&
           shared_object_find(&code->object, "ss_combine", &code->calls.combine, error) &&
           (!code->file->generates || shared_object_find(&code->object, "ss_generate", &code->calls.generate, error));
}

bool user_code_load(UserCode *code, const Problem *problem, Error *error) {
    const Unit unit = {problem->has_op_file ? operator_file_find(problem->op_file.text) : NULL,
                       problem_accumulator(problem)};
    if (code->file == unit.file &&
        (unit.file == NULL || (code->calls.item == unit.item && code->input == problem->type))) {
        return true;
    }
    user_code_free(code);
    if (unit.file == NULL) {
        return true;
    }
    Text key = {0};
    Text binary = {0};
    *code = (UserCode){unit.file, .input = problem->type,
                       .calls = {.item = unit.item,
                                 .tolerance = operator_tolerance(unit.file->source.tolerance, unit.item),
                                 .drift = operator_drift(unit.file->source.tolerance, unit.item)}};
    host_object_key(options, &key);
    operator_unit_write(unit.file, unit.item, &key);
    const bool built = cache_fetch(&key, compile, &unit, &binary, error);
    const bool ok = built && shared_object_load(&code->object, &binary, error) && find_calls(code, error);
    text_free(&binary);
    if (!ok) {
        error->kind = built ? ERROR_SOURCE : error->kind;
        user_code_free(code);
    }
    return ok;
}

void user_code_free(UserCode *code) {
    shared_object_unload(&code->object);
    *code = (UserCode){0};
}
