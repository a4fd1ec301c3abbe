#include "engine/engines/cub/nvcc.h"

#include "engine/compile/cache.h"
#include "util/memory.h"
#include "util/tool.h"

#include <inttypes.h>

#define UNITS "cub_calls/"

void nvcc_key(const NvccUnit *unit, Text *key) {
    text_printf(key, "nvcc %s\ncccl %" PRIx64 "\n%s %s\n", unit->cccl->nvcc_release, unit->cccl->hash, unit->unit,
                unit->flags);
    for (size_t i = 0; i < COUNT_OF(unit->names) && unit->names[i] != NULL; ++i) {
        text_put(key, text_string(unit->headers[i]));
        key->failed |= unit->headers[i]->failed;
    }
    for (uint32_t i = 0; i < unit->sources->count; ++i) { /* an edit to our own kernels rebuilds nothing here */
        const char *const name = unit->sources->names[i];
        const bool is_read = strncmp(name, UNITS, strlen(UNITS)) == 0 || strcmp(name, "operators/maths.h") == 0;
        text_put(key, is_read ? unit->sources->texts[i] : "");
    }
}

static void add_arguments(List *arguments, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        memory_push(arguments, &words[i], sizeof words[i]);
    }
}

static bool build_in(const NvccUnit *unit, const char *folder, Text *log, Error *error) {
    const Cccl *const cccl = unit->cccl;
    const Path source = path_join(*unit->unit == '/' ? "/" : path_join(folder, UNITS).text, unit->unit);
    const Path output = path_join(folder, "output");
    const char *const fixed[] = {cccl->nvcc.text, "-std=c++17", "-w", "-I",        folder,
                                 "--keep-dir",    folder,       "-o", output.text, source.text};
    List arguments = {0};
    Text flags = {0};
    text_put(&flags, unit->flags);
    add_arguments(&arguments, fixed, COUNT_OF(fixed));
    bool ok = sources_write(unit->sources, folder, error);
    for (size_t i = 0; ok && i < COUNT_OF(unit->names) && unit->names[i] != NULL; ++i) {
        ok = file_write(path_join(folder, unit->names[i]).text, text_string(unit->headers[i]), unit->headers[i]->length,
                        error);
    }
    for (uint32_t i = 0; i < cccl->include_count; ++i) {
        add_arguments(&arguments, (const char *[]){"-I", cccl->includes[i].text}, 2);
    }
    for (char *rest = flags.bytes; rest != NULL;) {
        add_arguments(&arguments, (const char *[]){strsep(&rest, " ")}, 1);
    }
    add_arguments(&arguments, (const char *[]){NULL}, 1);
    uint32_t targets = 0; /* nvcc compiles for one after another */
    for (const char *at = unit->flags; (at = strstr(at, "-gencode")) != NULL; ++at) {
        ++targets;
    }
    if (ok && !tool_run_within(NVCC_SECONDS * MAX(targets, 1), arguments.items, log, error)) {
        error->kind = strstr(text_string(log), "error") != NULL ? ERROR_SOURCE : error->kind;
        ok = false;
    }
    list_free(&arguments);
    text_free(&flags);
    return ok;
}

bool nvcc_run(const NvccUnit *unit, Text *result, Text *log, Error *error) {
    Path folder;
    if (!folder_create_temporary(&folder, error)) {
        return false;
    }
    const bool built = build_in(unit, folder.text, log, error);
    const bool ok = unit->take_result(&(NvccBuild){unit, built, folder.text, text_string(log)}, result, error);
    folder_remove(folder.text);
    return ok;
}

static bool make(const void *unit, Text *result, Error *error) {
    Text log = {0};
    const bool ok = nvcc_run(unit, result, &log, error);
    text_free(&log);
    return ok;
}

bool nvcc_fetch(const NvccUnit *unit, Text *result, Error *error) {
    Text key = {0};
    nvcc_key(unit, &key);
    return cache_fetch(&key, make, unit, result, error);
}
