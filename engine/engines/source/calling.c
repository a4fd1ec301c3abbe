/* Calls the user's host code, which may crash or never return. */
#include "engine/engines/source/parts.h"
#include "engine/verify/crash.h"

static bool is_users(const void *file, const char *name) {
    return kernel_file_has(file, name);
}

/* Half of the timeout, after which the worker is killed and can say nothing. These are seconds of a core. */
static uint32_t patience_seconds(const Device *device) {
    return MAX(device->patience_ms / 1000, 1);
}

static void explain(const void *context, int32_t signal, Error *error) {
    const Object *const object = context;
    const ShortText place = crash_place(&object->shared, is_users, object->file);
    const char *const at = place.text[0] != '\0' ? ", at " : "";
    if (signal == SIGVTALRM) {
        error_set(error, ERROR_HANG, "ss_run was still busy on the host after %u s%s%s",
                  patience_seconds(object->device), at, place.text);
    } else {
        error_set(error, ERROR_FAULT, "ss_run crashed on the host%s%s: %s", at, place.text, strsignal(signal));
    }
}

const char *object_call(const Object *object, Arguments *arguments) {
    void *scratch = NULL;
    CrashWatch watch;
    memcpy(&scratch, &arguments->scratch, sizeof scratch);
    object->device->watch(true);
    crash_watch_begin(&watch, explain, object, patience_seconds(object->device));
    const char *const complaint = object->call(scratch, &arguments->scratch_bytes, arguments->buffers.at,
                                               (int64_t)arguments->n, arguments->stream, arguments->watch);
    crash_watch_end(&watch);
    object->device->watch(false);
    return complaint;
}
