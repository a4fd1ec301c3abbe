#include "engine/compile/sources.h"

#include "util/hash.h"
#include "util/names.h"
#include "util/printable.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_SOURCE_BYTES = 16 << 20 };

/* Generated from kernels/. It ends with an empty entry. */
extern const EmbeddedFile KERNEL_FILES[];

bool sources_load(Sources *sources, const char *folder, Error *error) {
    uint32_t count = 0;
    while (KERNEL_FILES[count].name != NULL) {
        ++count;
    }
    *sources = (Sources){0, calloc(count + 1, sizeof(char *)), calloc(count + 1, sizeof(char *)),
                         calloc(count + 1, sizeof(Text))};
    const bool from_folder = folder != NULL && *folder != '\0';
    bool ok = (sources->names != NULL && sources->texts != NULL && sources->replaced != NULL) || FAIL_NO_MEMORY(error);
    uint64_t hash = 0;
    for (uint32_t i = 0; ok && i < count; ++i) {
        sources->count = i + 1;
        sources->names[i] = KERNEL_FILES[i].name;
        sources->texts[i] = KERNEL_FILES[i].text;
        const Path path = path_join(from_folder ? folder : "", sources->names[i]);
        if (from_folder && file_exists(path.text)) {
            ok = file_read(path.text, MOST_SOURCE_BYTES, &sources->replaced[i], error);
            sources->texts[i] = text_string(&sources->replaced[i]);
            sources->edited = true;
        }
        hash = hash_string(hash_string(hash, sources->names[i]), sources->texts[i]);
    }
    FORMAT(sources->hash.text, "k%015" PRIx64, hash >> 4); /* the letter keeps a spreadsheet from seeing a number */
    ok = ok && (!from_folder || sources->edited ||
                FAIL(error, ERROR_INPUT, "%s holds none of the kernel files, such as pipelines/lookahead.cu", folder));
    if (!ok) {
        sources_free(sources);
    }
    return ok;
}

void sources_free(Sources *sources) {
    for (uint32_t i = 0; i < sources->count; ++i) {
        text_free(&sources->replaced[i]);
    }
    free(sources->names);
    free(sources->texts);
    free(sources->replaced);
    *sources = (Sources){0};
}

bool sources_read_from(const char *folder, const char *path) {
    bool found = false;
    for (const EmbeddedFile *file = KERNEL_FILES; file->name != NULL; ++file) {
        found |= file_same(path, path_join(folder, file->name).text);
    }
    return found;
}

static void warn_if_ignored(const char *folder, const char *path, Text *out) {
    static const char *const extensions[] = {"h", "cu", "cuh", "c", "cpp", "hpp", "inl"};
    static const Names source_kinds = NAMES_OF("extension", extensions);
    const EmbeddedFile *namesake = KERNEL_FILES;
    uint32_t kind = 0;
    while (namesake->name != NULL && !text_same(path_name(namesake->name), path_name(path))) {
        ++namesake;
    }
    if (!names_find(&source_kinds, path_extension(path), &kind) || sources_read_from(folder, path)) {
        return;
    }
    if (namesake->name != NULL) {
        text_put_line(out, "%s was ignored: its place is %s", path, path_join(folder, namesake->name).text);
    } else {
        text_put_line(out, "%s was ignored: no kernel file has that name", path);
    }
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void warn_of_ignored(const char *folder, Text *out) {
    enum { DEEPEST = 4 };
    Path root;
    FORMAT(root.text, "%s", folder);
    FTS *const walk = fts_open((char *const[]){root.text, NULL}, FTS_LOGICAL, by_name);
    for (FTSENT *entry = NULL; walk != NULL && (entry = fts_read(walk)) != NULL;) {
        if (entry->fts_info == FTS_F) {
            warn_if_ignored(folder, entry->fts_path, out);
        } else if (entry->fts_level >= DEEPEST || (entry->fts_level > 0 && entry->fts_name[0] == '.')) {
            (void)fts_set(walk, entry, FTS_SKIP);
        }
    }
    if (walk != NULL) {
        (void)fts_close(walk);
    }
}

void sources_warnings(const char *folder, Text *out) {
    Sources sources;
    Error ignored; /* whoever needs the sources reports it */
    bool differs = false;
    warn_of_ignored(folder, out);
    if (!sources_load(&sources, folder, &ignored)) {
        return;
    }
    for (uint32_t i = 0; i < sources.count; ++i) {
        const bool edited = strcmp(sources.texts[i], KERNEL_FILES[i].text) != 0;
        differs |= edited;
        if (edited && (strstr(sources.names[i], "abi.h") != NULL || strcmp(sources.names[i], "layout.h") == 0)) {
            text_put_line(out, "%s is compiled into scanscope too, where your edit needs a rebuild", sources.names[i]);
        }
    }
    if (!differs) {
        text_put_line(out, "nothing in %s differs from the built-in kernels, so those are what runs", folder);
    }
    sources_free(&sources);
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
