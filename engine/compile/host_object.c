#include "engine/compile/host_object.h"

#include "engine/compile/cache.h"
#include "util/memory.h"

enum { MOST_OBJECT_BYTES = 1 << 24 };

static bool compile(const void *context, Text *binary, Error *error) {
    const HostUnit *const unit = context;
    Path folder;
    if (!folder_create_temporary(&folder, error)) {
        return false;
    }
    const Path file = path_join(folder.text, "scanscope.c");
    const Path object = path_join(folder.text, "scanscope.so");
    // clang-format off
    const char *const common[] = {
        "cc", "-O1", "-fPIC", "-shared", "-ffp-contract=off", "-Werror=implicit-function-declaration",
        "-fsanitize-undefined-trap-on-error", "-o", object.text, file.text};
    // clang-format on
    List arguments = {0};
    Text log = {0};
    for (size_t i = 0; i < COUNT_OF(common); ++i) {
        LIST_PUSH(&arguments, common[i]);
    }
    for (size_t i = 0; i == 0 || unit->options[i - 1] != NULL; ++i) { /* with the NULL */
        LIST_PUSH(&arguments, unit->options[i]);
    }
    const bool ok = file_write(file.text, unit->source.bytes, unit->source.length, error) &&
                    (tool_run(arguments.items, &log, error) || FAIL_IN(error, "%s needs a C compiler", unit->flag)) &&
                    file_read(object.text, MOST_OBJECT_BYTES, binary, error);
    if (!ok && log.length > 0) {
        tool_complaint(text_string(&log), unit->complaint, ERROR_MESSAGE_BYTES);
    }
    list_free(&arguments);
    text_free(&log);
    folder_remove(folder.text);
    return ok;
}

bool host_object_load(HostUnit *unit, SharedObject *object, Error *error) {
    Text key = {.failed = unit->source.failed};
    Text binary = {0};
    text_put(&key, "cc " SCANSCOPE_VERSION);
    for (const char *const *option = unit->options; *option != NULL; ++option) {
        text_printf(&key, " %s", *option);
    }
    text_put(&key, text_string(&unit->source));
    bool ok = cache_fetch(&key, compile, unit, &binary, error);
    if (ok && !shared_object_load(object, &binary, error)) { /* it may call a function that exists nowhere */
        error->kind = ERROR_SOURCE;
        ok = false;
    }
    text_free(&binary);
    text_free(&unit->source);
    return ok;
}
