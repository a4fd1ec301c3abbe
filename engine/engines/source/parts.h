/* A CUDA file of the user's, as an engine. This is what the files of this folder give to each other. */
#ifndef ENGINE_ENGINES_SOURCE_PARTS_H
#define ENGINE_ENGINES_SOURCE_PARTS_H

#include "engine/engines/kernel_file.h"
#include "engine/engines/tuner.h"
#include "util/tool.h"

extern const Tuner SOURCE_TUNER;

/* reading.c: as FileOps' read. */
bool users_file_read(const char *path, KernelFile *file, Error *error);

static inline bool users_file_is_unchanged(const KernelFile *file, const Plan *plan, Error *error) {
    return strcmp(file->stated.label.text, plan->stated.label.text) == 0 ||
           FAIL(error, ERROR_INPUT, KERNEL_FILE_CHANGED, path_name(file->path.text));
}

/* prelude.c: sets `prelude` to what we define, `inclusion` to the lines that include the file, and `signature` to the
 * function that it must have. */
void prelude_write(const Plan *plan, const KernelFile *file, const Sources *sources, Values *values);

/* An array's type, by the names of the prelude. */
const char *prelude_array_type(const Problem *problem, ArrayId id);

/* program.c: as Engine's write_call. */
bool users_file_write_call(const Repro *repro, const Sources *sources, Values *values, Error *error);

/* The functions that object.cu.in exports. A call returns NULL, or its complaint. `watch` gets how often the watched
 * function was called, how often on a stray value, and the first such value. */
typedef const char *ObjectCall(void *scratch, size_t *scratch_bytes, const uint64_t *arrays, int64_t n, void *stream,
                               uint32_t *watch);
typedef void LaunchObserver(void *context, const void *kernel, uint64_t blocks, uint32_t threads);
typedef void ObjectDivert(LaunchObserver *observer, void *context);

enum { WATCH_CALLS, WATCH_STRAYS, WATCH_FIRST, WATCH_WORDS = WATCH_FIRST + 4 };

/* The file, compiled for one problem and loaded. */
typedef struct {
    Device *device;
    const KernelFile *file;
    ShortText compiler;
    SharedObject shared; /* never unloaded: the CUDA runtime inside it has registered itself with the driver */
    ObjectCall *call;
    ObjectDivert *divert; /* while it has an observer, launches go there and no kernel runs */
} Object;

/* objects.c: the members of Engine that have the same names. The last waits for an announced plan's object. */
void *objects_open(Device *device, const char *source, bool describes);
bool objects_expect(void *state, const Plan *plan, size_t task, Error *error);
bool objects_start(void *state, Error *error);
void objects_close(void *state);
bool objects_get(void *state, const Plan *plan, const Object **object, Error *error);

/* compiling.c */
#define USUAL_NVCC_FLAGS "--extended-lambda --expt-relaxed-constexpr"
#define CALL_PLACE "the call of ss_run"

typedef struct {
    Path nvcc;
    char release[128];
    uint32_t version, target;
} Toolchain;

bool toolchain_find(Toolchain *toolchain, uint32_t sm, Error *error);

typedef struct {
    const Toolchain *toolchain;
    const KernelFile *file;
    Plan plan; /* its `extra` has the knobs' flags */
    Text unit, signature;
} Compilation;

/* Appends the shared object, from the cache if no file that it was built from has changed. */
bool compilation_fetch(const Compilation *compilation, Text *binary, Error *error);

enum { SEGMENTS_PLACE = NO_ARRAY }; /* among a call's buffers, this one holds the number of segments */

/* calling.c: one call of the file's ss_run. If its host code crashes or spins, the worker says where, and ends. */
typedef struct {
    uint64_t scratch;
    size_t scratch_bytes;
    Buffers buffers;
    uint64_t n;
    void *stream;
    uint32_t watch[WATCH_WORDS];
} Arguments;

const char *object_call(const Object *object, Arguments *arguments);

/* observing.c: as FileOps' observe. */
bool objects_observe(void *state, const Plan *plan, Observed *observed, Error *error);

#endif
