/* What an engine does whose kernels are one file of the user's. Nothing is known of such kernels but what the file says
 * and what its calls do. They have no policy, and they run only the problems and the form that are named. */
#ifndef ENGINE_ENGINES_KERNEL_FILE_H
#define ENGINE_ENGINES_KERNEL_FILE_H

#include "engine/engines/engine.h"
#include "util/files.h"

/* Each Text is a list of strings that end in a NUL. */
typedef struct {
    Path path;     /* from the root */
    bool has_line; /* a scanscope: line */
    Stated stated;
    Text defaults; /* flags that name problems, each followed by its value, or by "true" */
    Text compiler_flags;
    Text files; /* the paths of the file and of the headers that it names, be they there or not */
    uint32_t knob_count;
    KnobRange knobs[OWN_KNOBS_MOST];
} KernelFile;

#define KERNEL_FILE_CHANGED "%s or one of its headers changed during the run; run it again"

/* What a call shows of a plan. */
typedef struct {
    Problem problem;
    Geometry geometry;        /* it has only warps, a tile and a block; all zeros if no tile can be told */
    ShortText compiler, file; /* the second is its label */
} Observed;

struct FileOps {
    const char *flag; /* that names a file */
    /* It runs no compiler. The file is to be freed, even on failure. */
    bool (*read)(const char *path, KernelFile *file, Error *error);
    /* In a worker, for a plan that was announced. No kernel runs. */
    bool (*observe)(void *state, const Plan *plan, Observed *observed, Error *error);
};

static inline const char *strings_next(const Text *strings, const char *last) {
    const size_t next = last != NULL ? (size_t)(last - strings->bytes) + strlen(last) + 1 : 0;
    return next < strings->length ? strings->bytes + next : NULL;
}

#define EACH_STRING(name, strings) for (const char *(name) = NULL; ((name) = strings_next(strings, name)) != NULL;)

static inline void kernel_file_free(KernelFile *file) {
    text_free(&file->defaults);
    text_free(&file->compiler_flags);
    text_free(&file->files);
}

/* Whether that is the name, without its folder, of the file or of one of its headers. */
static inline bool kernel_file_has(const KernelFile *file, const char *name) {
    bool found = false;
    EACH_STRING(path, &file->files) {
        found |= strcmp(path_name(path), name) == 0;
    }
    return found;
}

static inline EngineId engine_of_files(void) {
    EngineId found = ENGINE_DEFAULT;
    for (EngineId id = 0; id < ENGINE_COUNT; ++id) {
        found = ENGINES[id]->file != NULL ? id : found;
    }
    return found;
}

static inline bool kernel_file_read(const char *path, KernelFile *file, Error *error) {
    return ENGINES[engine_of_files()]->file->read(path, file, error);
}

/* Gives the plan what was observed. Without a tile of its own it gets a usual one, and false is returned. */
bool plan_take_observed(Plan *plan, const Observed *observed);
bool engines_observe(Engines *engines, const Plan *plan, Observed *observed, Error *error);

#endif
