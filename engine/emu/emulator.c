#include "engine/emu/emulator.h"

#include "engine/compile/cache.h"
#include "engine/compile/operator_unit.h"
#include "engine/emu/machine.h"
#include "util/tool.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    MEMORY_BYTES = 1 << 30, /* larger problems would take minutes */
    FENCE_BYTES = 1 << 20   /* of unmapped addresses around each allocation, so that a wild access crashes */
};

typedef struct {
    Device device;
    char compiler[256];
    Machine machine;
    Launch recorded;
} Emulator;

typedef struct {
    SharedObject object;
    EmuKernel *entry;
} LoadedKernel;

DeviceInfo emulator_info(uint32_t sm) {
    return (DeviceInfo){.choice = {.emulated = true},
                        .name = "CPU emulator",
                        .limits = sm_limits(sm),
                        .sm_count = EMU_SM_COUNT,
                        .memory_bytes = MEMORY_BYTES};
}

bool emulator_compiler(char *version, size_t size, Error *error) {
    const char *const arguments[] = {"cc", "--version", NULL};
    Text output = {0};
    const bool ok = tool_run_within(VERSION_SECONDS, arguments, &output, error) ||
                    FAIL_IN(error, "the emulator needs a C compiler");
    const char *cursor = text_string(&output);
    (void)text_split(&cursor, "\n", version, size);
    text_free(&output);
    return ok;
}

static void *at(uint64_t address) {
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): its device addresses are host addresses
}

static bool emu_allocate(Device *device, uint64_t bytes, uint64_t *address, Error *error) {
    if (bytes > device->info.memory_bytes) {
        return FAIL(error, ERROR_TOO_LARGE, "it needs %s of device memory, and the emulator has %s",
                    bytes_text(bytes).text, bytes_text(device->info.memory_bytes).text);
    }
    uint8_t *const range = mmap(NULL, bytes + 2 * (size_t)FENCE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (range == MAP_FAILED || mprotect(range + FENCE_BYTES, bytes, PROT_READ | PROT_WRITE) != 0) {
        return FAIL_NO_MEMORY(error);
    }
    *address = (uintptr_t)(range + FENCE_BYTES);
    return true;
}

static void emu_release(Device *device, uint64_t address, uint64_t bytes) {
    (void)device;
    (void)munmap(at(address - FENCE_BYTES), bytes + 2 * (size_t)FENCE_BYTES);
}

static bool emu_allocate_staging(Device *device, size_t bytes, void **memory, Error *error) {
    (void)device;
    *memory = malloc(bytes);
    return *memory != NULL || FAIL_NO_MEMORY(error);
}

static void emu_release_staging(Device *device, void *memory) {
    (void)device;
    free(memory);
}

static bool emu_upload(Device *device, uint64_t to, const void *from, size_t bytes, Error *error) {
    (void)device;
    (void)error;
    if (bytes > 0) {
        memcpy(at(to), from, bytes);
    }
    return true;
}

static bool emu_download(Device *device, void *to, uint64_t from, size_t bytes, Error *error) {
    return emu_upload(device, (uintptr_t)to, at(from), bytes, error);
}

static bool emu_fill(Device *device, uint64_t address, uint8_t byte, uint64_t bytes, Error *error) {
    (void)device;
    (void)error;
    memset(at(address), byte, bytes);
    return true;
}

typedef struct {
    const Sources *sources;
    const KernelSpec *spec;
} Compilation;

static bool write_operator(const KernelSpec *spec, const char *path, Error *error) {
    Text unit = {0};
    operator_unit_write(spec->operator_file, spec->item_type, &unit);
    const bool ok = (!unit.failed || FAIL_NO_MEMORY(error)) && file_write(path, unit.bytes, unit.length, error);
    text_free(&unit);
    return ok;
}

static bool compile(const void *context, Text *binary, Error *error) {
    const Sources *const sources = ((const Compilation *)context)->sources;
    const KernelSpec *const spec = ((const Compilation *)context)->spec;
    Path folder;
    if (!folder_create_temporary(&folder, error)) {
        return false;
    }
    const Path source = path_join(folder.text, spec->file);
    const Path object = path_join(folder.text, "kernel.so");
    const Path unit = path_join(folder.text, "operator.c");
    Path plain_names;
    FORMAT(plain_names.text, "-fdebug-prefix-map=%.4000s=" RACE_SOURCE_FOLDER, folder.text);
    /* Float sums stay as written, on processors where the compiler would fuse them. The sanitizer's calls go to
     * emu_hooks.h, and a race's lines are found by the frames. An index outside a thread's array traps. */
    const char *const fixed[] = {"cc",
                                 "-std=c11",
                                 "-O1",
                                 "-pipe",
                                 "-fPIC",
                                 "-shared",
                                 "-Werror=implicit-function-declaration",
                                 "-I",
                                 folder.text,
                                 "-o",
                                 object.text,
                                 "-x",
                                 "c",
                                 source.text,
                                 "-fno-strict-aliasing",
                                 "-fwrapv",
                                 "-ffp-contract=off",
                                 "-fsanitize=thread",
                                 "-fsanitize=bounds,object-size",
                                 "-fsanitize-undefined-trap-on-error",
                                 "-gdwarf-4",
                                 "-g1", /* second, or the other would ask for much more than lines */
                                 plain_names.text,
                                 "-fno-omit-frame-pointer",
                                 "-fno-optimize-sibling-calls",
                                 spec->operator_file != NULL ? unit.text : "/dev/null",
                                 "-Wl,-Bsymbolic",
                                 "-nodefaultlibs",
                                 "-lm",
                                 "-lc",
                                 "-lgcc"};
    List arguments = {0};
    Text log = {0};
    const bool ok = kernel_spec_arguments(spec, fixed, COUNT_OF(fixed), &arguments, error) &&
                    (spec->operator_file == NULL || write_operator(spec, unit.text, error)) &&
                    sources_write(sources, folder.text, error) && tool_run(arguments.items, &log, error) &&
                    file_read(object.text, MEMORY_BYTES, binary, error);
    if (!ok && (sources->edited || spec->has_users_code) && log.length > 0) {
        error->kind = ERROR_SOURCE;
    }
    list_free(&arguments);
    text_free(&log);
    folder_remove(folder.text);
    return ok;
}

static bool emu_build(Device *device, const KernelSpec *spec, Text *binary, Error *error) {
    Text key = {0};
    kernel_spec_key(spec, ((const Emulator *)device)->compiler, device->sources->hash.text, &key);
    const Compilation compilation = {device->sources, spec};
    return cache_fetch(&key, compile, &compilation, binary, error);
}

static void emu_unload(Device *device, void *kernel) {
    (void)device;
    shared_object_unload(&((LoadedKernel *)kernel)->object);
    free(kernel);
}

static bool emu_load(Device *device, const Text *binary, void **loaded, Error *error) {
    LoadedKernel *const kernel = calloc(1, sizeof *kernel);
    if (kernel == NULL) {
        return FAIL_NO_MEMORY(error);
    }
    if (shared_object_load(&kernel->object, binary, error) &&
        shared_object_find(&kernel->object, "ss_kernel", &kernel->entry, error)) {
        *loaded = kernel;
        return true;
    }
    emu_unload(device, kernel);
    return false;
}

/* It runs to the end here. A replay repeats the recorded arguments, as a graph would. */
static bool emu_launch(Device *device, void *kernel, const Launch *launch, Error *error) {
    Emulator *const emulator = (Emulator *)device;
    if (launch->mode == LAUNCH_RECORD) {
        emulator->recorded = *launch;
    }
    emulator->recorded.seed = launch->seed;
    const LoadedKernel *const loaded = kernel;
    const Launch *const run = launch->mode == LAUNCH_REPLAY ? &emulator->recorded : launch;
    const bool ok = machine_run(&emulator->machine, loaded->entry, run, error);
    if (emulator->machine.race.found) {
        race_describe(&emulator->machine.race, &run->params, &loaded->object, error);
    }
    return ok;
}

void emulator_find_races(Device *device) {
    ((Emulator *)device)->machine.finds_races = true;
    ((Emulator *)device)->machine.outgrown = false;
}

bool emulator_tracked_all(const Device *device) {
    return !((const Emulator *)device)->machine.outgrown;
}

static bool emu_finish(Device *device, Error *error) {
    (void)device;
    (void)error;
    return true;
}

static void emu_close(Device *device) {
    machine_free(&((Emulator *)device)->machine);
    free(device);
}

static const DeviceOps emu_ops = {
    emu_close, emu_allocate, emu_release, emu_allocate_staging, emu_release_staging, emu_upload, emu_download,
    emu_fill,  emu_build,    emu_load,    emu_unload,           emu_launch,          emu_finish};

bool emulator_open(const Sources *sources, Device **device, Error *error) {
    Emulator *const emulator = calloc(1, sizeof *emulator);
    if (emulator == NULL) {
        return FAIL_NO_MEMORY(error);
    }
    emulator->device = (Device){.ops = &emu_ops, .info = emulator_info(SM_DEFAULT), .sources = sources};
    if (!emulator_compiler(emulator->compiler, sizeof emulator->compiler, error)) {
        free(emulator);
        return false;
    }
    *device = &emulator->device;
    return true;
}
