#include "engine/compile/sources.h"

#include "tuning/base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum { MOST_SOURCE_BYTES = 16 << 20 };

/* Generated from kernels/. It ends with an empty entry. */
extern const EmbeddedFile KERNEL_FILES[];

bool sources_load(Sources *sources, const char *folder, Error *error) {
    *sources = (Sources){0};
    const bool from_folder = folder != NULL && *folder != '\0';
    uint64_t hash = 0;
    for (uint32_t i = 0; KERNEL_FILES[i].name != NULL && i < SOURCES_MOST; ++i) {
        sources->count = i + 1;
        sources->names[i] = KERNEL_FILES[i].name;
        sources->texts[i] = KERNEL_FILES[i].text;
        const Path path = path_join(from_folder ? folder : "", sources->names[i]);
        if (from_folder && file_exists(path.text)) {
            if (!file_read(path.text, MOST_SOURCE_BYTES, &sources->replaced[i], error)) {
                sources_free(sources);
                return false;
            }
            sources->texts[i] = text_string(&sources->replaced[i]);
            sources->edited = true;
        }
        hash = hash_string(hash_string(hash, sources->names[i]), sources->texts[i]);
    }
    FORMAT(sources->hash.text, "k%015" PRIx64, hash >> 4); /* the letter keeps a spreadsheet from seeing a number */
    return sources->edited || !from_folder ||
           FAIL(error, ERROR_INPUT, "%s holds none of the kernel files, such as pipelines/lookahead.cu", folder);
}

void sources_free(Sources *sources) {
    for (uint32_t i = 0; i < sources->count; ++i) {
        text_free(&sources->replaced[i]);
    }
    sources->count = 0;
}

const char *sources_text(const Sources *sources, const char *name) {
    for (uint32_t i = 0; i < sources->count; ++i) {
        if (strcmp(sources->names[i], name) == 0) {
            return sources->texts[i];
        }
    }
    return "";
}

/* These are scratch files, so they skip file_write's flush to disk. */
bool sources_write(const Sources *sources, const char *folder, Error *error) {
    for (uint32_t i = 0; i < sources->count; ++i) {
        const Path path = path_join(folder, sources->names[i]);
        Path parent = path;
        *strrchr(parent.text, '/') = '\0';
        if (!folder_create(parent.text, error)) {
            return false;
        }
        const int32_t descriptor = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
        const bool ok = descriptor >= 0 && write_all(descriptor, sources->texts[i], strlen(sources->texts[i]));
        const int32_t cause = errno;
        (void)close(descriptor);
        if (!ok) {
            return FAIL(error, ERROR_UNAVAILABLE, "cannot write %s: %s", path.text, strerror(cause));
        }
    }
    return true;
}
