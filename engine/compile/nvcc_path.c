#include "engine/compile/nvcc_path.h"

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
