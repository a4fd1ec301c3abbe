#include "tests/mutation/reach.h"

#include "engine/emu/emulator.h"
#include "engine/jobs/verify/verify.h"
#include "util/hash.h"
#include "util/memory.h"
#include "util/tool.h"

#include <pthread.h>

/* Preprocessing is several times as quick as compiling, so it is tried first. */
typedef enum { STAGE_PREPROCESSED, STAGE_COMPILED, STAGE_COUNT } Stage;

typedef struct {
    KernelSpec spec;
    pthread_mutex_t lock; /* the rest is worked out on first use */
    uint64_t hashes[STAGE_COUNT];
    Text outline; /* the lines that name its files and its functions */
} Kernel;

#define SIZES "i8,i16,i32,i64,i128"
#define PLAIN "lookback:threads=32,items=3"

/* A mutant that only these reach is a miss of the quick level, which must not pass for code that nothing has. */
static const Variety others[] = {
    {{[FIELD_TYPE] = "all", [FIELD_OP] = "all"}, PLAIN},
    {{[FIELD_TYPE] = "all", [FIELD_WHERE] = "x < 50"}, PLAIN},
    {{[FIELD_TYPE] = "all", [FIELD_OUT_TYPE] = "f64"}, PLAIN},
    {{[FIELD_TYPE] = "i32", [FIELD_OUT_TYPE] = "all"}, PLAIN},
    {{[FIELD_TYPE] = "i32", [FIELD_KEY_TYPE] = "all", [FIELD_LENGTH_TYPE] = "all"}, PLAIN},
    {{[FIELD_TYPE] = "f32,f32+i32,i16+i16+i16,f64+f64+f64+f64", [FIELD_DETERMINISTIC] = "true"}, PLAIN},
    {{[FIELD_TYPE] = SIZES, [FIELD_KEY_TYPE] = "i8"}, "lookback:threads=64,items=37,load=direct,store=direct"},
    {{[FIELD_TYPE] = SIZES}, "lookahead:warps=1,items=37,window=2,stages=2,copy=async"},
};

static bool add_kernels(Kernels *kernels, Primitive primitive, const Variety *variety, Error *error) {
    static const Settings one_of_each = {[FIELD_KEY_TYPE] = "i32", [FIELD_OP] = "sum", [FIELD_LENGTH_TYPE] = "i32"};
    const DeviceInfo device = emulator_info(SM_DEFAULT);
    Request request = request_default();
    List cases = {0};
    Text warnings = {0};
    request.subject.policy = variety->policy;
    request.only_case = variety->policy != NULL ? "one" : NULL;
    axes_set(&request.axes, FIELD_PRIMITIVE, primitive);
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (variety->settings[id] != NULL && field_applies(id, primitive)) {
            axes_default(&request.axes, id, variety->settings[id]);
        }
    }
    if (variety->policy != NULL) { /* or each preset would multiply them */
        axes_default_all(&request.axes, one_of_each);
    }
    const bool ok = verify_plan(&request, &device, &cases, &warnings, error);
    for (size_t i = 0; ok && i < cases.count; ++i) {
        const Case *const item = LIST_AT(&cases, const Case, i);
        if (item->skip[0] != '\0') {
            continue;
        }
        Kernel kernel = {kernel_spec(&item->plan), PTHREAD_MUTEX_INITIALIZER};
        bool known = false;
        for (size_t j = 0; j < kernels->kernels.count; ++j) {
            known |= kernel_spec_same(&kernel.spec, &LIST_AT(&kernels->kernels, Kernel, j)->spec);
        }
        if (known) {
            kernel_spec_free(&kernel.spec);
        } else {
            LIST_PUSH(&kernels->kernels, kernel);
        }
    }
    list_free(&cases);
    text_free(&warnings);
    return ok;
}

bool kernels_list(Kernels *kernels, Primitive primitive, const char *originals, Error *error) {
    *kernels = (Kernels){.originals = originals};
    bool ok = add_kernels(kernels, primitive, &(Variety){{NULL}, NULL}, error);
    kernels->quick = kernels->kernels.count;
    for (size_t i = 0; ok && i < COUNT_OF(others); ++i) {
        ok = add_kernels(kernels, primitive, &others[i], error);
    }
    return ok;
}

void kernels_free(Kernels *kernels) {
    for (size_t i = 0; i < kernels->kernels.count; ++i) {
        kernel_spec_free(&LIST_AT(&kernels->kernels, Kernel, i)->spec);
        text_free(&LIST_AT(&kernels->kernels, Kernel, i)->outline);
    }
    list_free(&kernels->kernels);
}

/* Returns a hash of the compiler's output, or 0 if it fails. Even without optimisation it drops the functions that
 * nothing calls and the branches of a constant condition. */
static uint64_t compile(const KernelSpec *spec, const char *folder, Stage stage, Text *outline) {
    const char *const fixed[] = {"env", "-C",  folder, "cc", "-std=c11", "-w",
                                 "-I.", "-o-", "-x",   "c",  spec->file, stage == STAGE_COMPILED ? "-S" : "-E"};
    List arguments = {0};
    Text output = {0};
    Error error;
    memory_require(kernel_spec_arguments(spec, fixed, COUNT_OF(fixed), &arguments, &error));
    const bool ok = tool_run_within(UINT32_MAX, arguments.items, &output, &error);
    const uint64_t hash = ok ? hash_string(0, text_string(&output)) : 0;
    char *cursor = output.bytes;
    for (const char *line = NULL; ok && outline != NULL && (line = text_take_line(&cursor)) != NULL;) {
        if (strstr(line, "# 1 \"") == line || strstr(line, "\t.type") == line) {
            text_printf(outline, "%s\n", line);
        }
    }
    list_free(&arguments);
    text_free(&output);
    return hash;
}

static bool may_hold(Kernel *kernel, const char *originals, const Mutant *mutant) {
    (void)pthread_mutex_lock(&kernel->lock);
    for (Stage stage = 0; stage < STAGE_COUNT; ++stage) {
        if (kernel->hashes[stage] == 0) {
            kernel->hashes[stage] = compile(&kernel->spec, originals, stage, &kernel->outline);
        }
    }
    (void)pthread_mutex_unlock(&kernel->lock);
    const char *const outline = text_string(&kernel->outline);
    return strstr(outline, mutant->file) != NULL &&
           (!mutant->in_function || strstr(outline, short_printf("\t%s,", mutant->function.text).text) != NULL);
}

Reach kernels_reached(const Kernels *kernels, const Mutant *mutant, const char *mutated, bool roughly) {
    for (size_t i = 0; i < kernels->kernels.count; ++i) {
        Kernel *const kernel = LIST_AT(&kernels->kernels, Kernel, i);
        bool differs = may_hold(kernel, kernels->originals, mutant);
        uint64_t hash = 0;
        for (Stage stage = 0; differs && stage < (roughly ? STAGE_COMPILED : STAGE_COUNT); ++stage) {
            hash = compile(&kernel->spec, mutated, stage, NULL);
            differs = hash != kernel->hashes[stage];
        }
        if (differs) {
            return hash == 0 ? REACH_INVALID : i < kernels->quick ? REACH_QUICK : REACH_OTHER;
        }
    }
    return REACH_NOTHING;
}
