/* Compiles a file of the user's against a tree. What else it includes is unknown, so nothing is cached. */
#include "engine/engines/cub/survey.h"
#include "util/pool.h"

#include <stdlib.h>

typedef struct {
    const Cccl *cccl;
    const Sources *sources;
    Path file;
    struct {
        uint32_t target;
        Text facts;
        Error error;
    } builds[MOST_SURVEYED_SMS];
} Compiling;

static bool take_kernels(const NvccBuild *build, Text *facts, Error *error) {
    return code_read_file(build, *(const uint32_t *)build->unit->context, facts, error);
}

static void build(void *context, size_t number, uint32_t thread) {
    (void)thread;
    Compiling *const compiling = context;
    __typeof__(*compiling->builds) *const own = &compiling->builds[number];
    char flags[128];
    Text log = {0};
    Error error;
    FORMAT(flags, "-x cu -cubin --keep --extended-lambda --expt-relaxed-constexpr -Xptxas=-v -arch=sm_%u", own->target);
    const NvccUnit unit = {compiling->cccl, compiling->sources,          compiling->file.text,
                           flags,           .take_result = take_kernels, &own->target};
    if (!nvcc_run(&unit, &own->facts, &log, &error)) {
        own->error = error;
    }
    text_free(&log);
}

bool cub_survey_file(const Cccl *cccl, const Sources *sources, const char *file, const Axis *sms, const char *folder,
                     Text *facts, Error *error) {
    Compiling compiling = {cccl, sources};
    Error lack = {ERROR_SOURCE, "this nvcc compiles for none of these SMs"};
    size_t count = 0;
    for (uint32_t i = 0; i < sms->count; ++i) {
        compiling.builds[count].target = (uint32_t)sms->values[i];
        count += sm_nearest_target((uint32_t)sms->values[i], cccl->targets.sms, cccl->targets.count) == sms->values[i];
    }
    lack.kind = count > 0 ? ERROR_NONE : lack.kind;
    bool ok = realpath(file, compiling.file.text) != NULL || FAIL(error, ERROR_INPUT, "there is no file %s", file);
    pool_run(ok ? count : 0, build, &compiling);
    for (size_t i = 0; i < count; ++i) {
        lack = lack.kind == ERROR_NONE ? compiling.builds[i].error : lack;
    }
    for (size_t i = 0; i < count; ++i) {
        Text *const own = &compiling.builds[i].facts;
        ok = ok && code_write_cubins(own, folder, error);
        for (const Fact *fact = facts_first(own); lack.kind == ERROR_NONE && fact != NULL;
             fact = facts_next(own, fact)) {
            if (fact->kind == FACT_KERNEL) {
                facts_add(facts, *fact, fact_text(fact));
            }
        }
        text_free(own);
    }
    if (lack.kind != ERROR_NONE || facts->length == 0) {
        facts_add(facts, (Fact){FACT_LACK, .is_broken = count > 0 && lack.kind == ERROR_SOURCE},
                  lack.kind != ERROR_NONE ? lack.message : "it has no kernel");
    }
    return ok && (lack.kind == ERROR_NONE || lack.kind == ERROR_SOURCE || FAIL(error, lack.kind, "%s", lack.message));
}
