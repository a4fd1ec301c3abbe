#include "engine/compile/nvcc_path.h"

#include "tuning/problem/sm.h"
#include "util/tool.h"

#include <stdlib.h>

bool nvcc_find(Path *nvcc, Error *error) {
    const char *const home = getenv("CUDA_HOME");
    const char *const path = getenv("PATH");
    Text folders = {0};
    if (home != NULL && *home != '\0') {
        text_printf(&folders, "%s/bin:", home);
    }
    text_printf(&folders, "%s:/usr/local/cuda/bin:/opt/cuda/bin", path != NULL ? path : "");
    const char *const given = getenv("SCANSCOPE_NVCC");
    bool found = false;
    if (given != NULL && *given != '\0') {
        found = realpath(given, nvcc->text) != NULL;
    } else {
        Path folder;
        for (const char *cursor = text_string(&folders);
             !found && text_split(&cursor, ":", folder.text, sizeof folder.text);) {
            found = realpath(path_join(folder.text, "nvcc").text, nvcc->text) != NULL;
        }
    }
    text_free(&folders);
    if (!found) {
        nvcc->text[0] = '\0';
    }
    return found || FAIL(error, ERROR_UNAVAILABLE, "nvcc was not found; put it in PATH or set SCANSCOPE_NVCC");
}

bool nvcc_ask_release(const Path *nvcc, char *release, size_t size, uint32_t *version, Error *error) {
    Text output = {0};
    const bool ok = tool_run_within(VERSION_SECONDS, (const char *[]){nvcc->text, "--version", NULL}, &output, error);
    const char *line = strstr(text_string(&output), "release");
    *release = '\0';
    (void)text_split(&line, "\n", release, size);
    text_free(&output);
    char *minor = NULL;
    const uint64_t major = strtoul(release + strcspn(release, "0123456789"), &minor, 10);
    *version = (uint32_t)(100 * major + (*minor == '.' ? strtoul(minor + 1, NULL, 10) : 0));
    return ok;
}

bool nvcc_ask_targets(const Path *nvcc, NvccTargets *targets, Error *error) {
    Text output = {0};
    const bool ok =
        tool_run_within(VERSION_SECONDS, (const char *[]){nvcc->text, "--list-gpu-code", NULL}, &output, error);
    targets->count = 0;
    for (const char *at = text_string(&output);
         targets->count < COUNT_OF(targets->sms) && (at = strstr(at, "sm_")) != NULL;) {
        at += strlen("sm_");
        targets->sms[targets->count++] = (int32_t)strtol(at, NULL, 10);
    }
    text_free(&output);
    return ok;
}

bool nvcc_nearest_target(const Path *nvcc, const NvccTargets *targets, uint32_t sm, uint32_t *target, Error *error) {
    *target = sm_nearest_target(sm, targets->sms, targets->count);
    return *target != 0 || FAIL(error, ERROR_UNAVAILABLE, "%s has no target for sm_%u", nvcc->text, sm);
}
