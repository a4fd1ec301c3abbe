#include "engine/verify/host_operator.h"

#include "engine/compile/host_object.h"
#include "engine/compile/operator_unit.h"
#include "engine/verify/associativity.h"

enum { PATIENCE_SECONDS = 3 /* for a block of items, which takes milliseconds */ };

/* C++ refuses what these warnings find, or reads it otherwise. C leaves what the sanitizers trap undefined, and a CPU
 * and a GPU do answer differently. Signed integers wrap.
 * With DWARF 5, the addr2line of binutils 2.40 names the wrong file after a #line. */
// clang-format off
static const char *const options[] = {
    "-std=gnu11", "-gdwarf-4", "-fwrapv", "-Werror=incompatible-pointer-types", "-Werror=return-type",
    "-Werror=c++-compat", "-Werror=implicit-int", "-Werror=sequence-point",
    "-fsanitize=integer-divide-by-zero,shift-exponent,bounds,float-cast-overflow", "-Wl,-Bsymbolic", "-lm", NULL};
// clang-format on

static bool is_operators(const void *file, const char *name) {
    return strcmp(name, ((const OperatorFile *)file)->name.text) == 0;
}

static ShortText place_of(const HostOperator *code) {
    const ShortText place = crash_place(&code->object, is_operators, code->file);
    return place.text[0] != '\0' ? place : code->file->name;
}

bool host_operator_advise(const HostOperator *code, bool of_rounding, Error *error) {
    if (code->file != NULL && !code->on_own_values) {
        APPEND(error->message, "; if the operator takes only some values, let it define generate()");
    }
    if (code->file != NULL && of_rounding && type_has_floats(code->calls.item)) {
        APPEND(error->message, "; if that is only rounding, raise --tolerance");
    }
    return false;
}

static void explain_crash(const void *context, int32_t signal, Error *error) {
    const HostOperator *const code = context;
    if (signal == SIGVTALRM) {
        error_set(error, ERROR_SOURCE, "%s: the operator hangs on the host: it was still running after %d s",
                  place_of(code).text, PATIENCE_SECONDS);
    } else {
        error_set(
            error, ERROR_SOURCE, "%s: the operator crashes on the host: %s", place_of(code).text,
            signal == SIGSEGV || signal == SIGBUS
                ? "it touches memory that is not its own, or recurses without end"
                : "it divides by zero, shifts too far, casts a float out of range, indexes past an array or traps");
    }
    (void)host_operator_advise(code, false, error);
}

void host_operator_watch(const HostOperator *code, CrashWatch *watch) {
    if (code->file != NULL) {
        crash_watch_begin(watch, explain_crash, code, PATIENCE_SECONDS);
    }
}

bool host_operator_check(HostOperator *code, const Problem *problem, const DataSpec *data_spec, Error *error) {
    const bool given = data_spec->values == VALUES_GIVEN;
    bool *const tried = &code->tried[!given ? 0 : data_spec->keys == KEYS_GIVEN && problem_has_heads(problem) ? 1 : 2];
    if (code->file == NULL) {
        return true;
    }
    code->on_own_values = given || code->file->generates;
    CrashWatch watch;
    host_operator_watch(code, &watch);
    const Soundness soundness =
        *tried ? SOUND : associativity_check(&code->calls, problem, data_spec, code->file->name.text, error);
    crash_watch_end(&watch);
    *tried = soundness == SOUND;
    return *tried || host_operator_advise(code, soundness == UNSOUND_IF_NOT_ROUNDING, error);
}

static bool compile(HostOperator *code, Error *error) {
    char complaint[ERROR_MESSAGE_BYTES] = "";
    HostUnit unit = {"--op-file", options, complaint};
    operator_unit_write(code->file, code->calls.item, &unit.source);
    const bool ok =
        host_object_load(&unit, &code->object, error) &&
        shared_object_find(&code->object, "ss_identity", &code->calls.identity, error) &&
        shared_object_find(&code->object, "ss_combine", &code->calls.combine, error) &&
        (!code->file->generates || shared_object_find(&code->object, "ss_generate", &code->calls.generate, error));
    if (strncmp(complaint, OPERATOR_UNIT_SIGNATURE, strlen(OPERATOR_UNIT_SIGNATURE)) == 0) {
        complaint[strcspn(complaint, ":")] = '\0';
    }
    if (complaint[0] != '\0') {
        error_set(error, ERROR_SOURCE, "%s does not compile where item is %s: %s", code->file->name.text,
                  type_info(code->calls.item)->name, complaint);
    }
    return ok;
}

bool host_operator_load(HostOperator *code, const Problem *problem, Error *error) {
    const OperatorFile *const file = problem->has_op_file ? operator_file_find(problem->op_file.text) : NULL;
    const Type item = problem_accumulator(problem);
    if (code->file == file && (file == NULL || (code->calls.item == item && code->input == problem->type))) {
        return true;
    }
    host_operator_free(code);
    if (file == NULL) {
        return true;
    }
    *code = (HostOperator){file, .input = problem->type,
                           .calls = {.item = item,
                                     .tolerance = operator_tolerance(file->source.tolerance, item),
                                     .drift = operator_drift(file->source.tolerance, item)}};
    const bool ok = compile(code, error);
    if (!ok) {
        host_operator_free(code);
    }
    return ok;
}

void host_operator_free(HostOperator *code) {
    shared_object_unload(&code->object);
    *code = (HostOperator){0};
}
