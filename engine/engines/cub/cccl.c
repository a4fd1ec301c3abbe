#include "engine/engines/cub/cccl.h"

#include "engine/compile/nvcc_path.h"
#include "engine/engines/cub/revision.h"
#include "engine/engines/cub/tokens.h"
#include "tuning/problem/sm.h"
#include "util/hash.h"
#include "util/tool.h"

#include <dirent.h>
#include <fts.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define VERSION_HEADER "cuda/std/__cccl/version.h"
#define RLE_LOOKAHEAD_HEADER "cub/device/dispatch/kernels/kernel_rle_encode_lookahead.cuh"
#define VERSION_DEFINE "#define CCCL_VERSION "

ShortText cccl_version_text(uint32_t version) {
    ShortText word;
    FORMAT(word.text, "%u.%u.%u", version / 1000000, version / 1000 % 1000, version % 1000);
    return word;
}

static bool read_version(const Path *include, uint32_t *version) {
    Text header = {0};
    Error ignored;
    const char *const define = file_read(path_join(include->text, VERSION_HEADER).text, 1 << 20, &header, &ignored)
                                   ? strstr(text_string(&header), VERSION_DEFINE)
                                   : NULL;
    *version = define != NULL ? (uint32_t)strtoul(define + strlen(VERSION_DEFINE), NULL, 10) : 0;
    text_free(&header);
    return *version != 0;
}

/* Where a tree may have its include folder. The last is a source checkout's, which keeps three libraries apart. */
static const char *const PLACES[] = {".",
                                     "cccl",
                                     "include/cccl",
                                     "include",
                                     "nvidia/cu13/include/cccl",
                                     "nvidia/cuda_cccl/include",
                                     "cuda/cccl/headers/include",
                                     "libcudacxx/include"};
static const char *const LIBRARIES[] = {"cuda", "cub", "thrust", "nv", NULL};
static const char *const CHECKOUT_FOLDERS[] = {"libcudacxx/include", "cub/cub", "thrust/thrust", NULL};

Path cccl_cub_path(const Cccl *cccl, const char *name) {
    return path_join(cccl->includes[cccl->include_count > 1].text, name);
}

/* Messages call the tree `folder`. */
static bool locate_in(Cccl *cccl, const char *root, const char *folder, Error *error) {
    for (size_t i = 0; i < COUNT_OF(PLACES); ++i) {
        cccl->includes[0] = path_join(root, PLACES[i]);
        cccl->includes[1] = path_join(root, "cub");
        cccl->includes[2] = path_join(root, "thrust");
        cccl->include_count = i + 1 == COUNT_OF(PLACES) ? 3 : 1;
        if (read_version(&cccl->includes[0], &cccl->version)) {
            if (!file_exists(cccl_cub_path(cccl, "cub/version.cuh").text)) {
                return FAIL(error, ERROR_INPUT, "%s holds libcudacxx without CUB; name the whole CCCL tree", folder);
            }
            cccl->has_rle_lookahead = file_exists(cccl_cub_path(cccl, RLE_LOOKAHEAD_HEADER).text);
            cccl->lacks_segmented_scan = !file_exists(cccl_cub_path(cccl, "cub/device/device_segmented_scan.cuh").text);
            return cccl->version >= CCCL_OLDEST ||
                   FAIL(error, ERROR_INPUT, "%s holds CCCL %s; the oldest that scanscope serves is %s", folder,
                        cccl_version_text(cccl->version).text, cccl_version_text(CCCL_OLDEST).text);
        }
    }
    if (!file_exists(folder)) {
        return FAIL(error, ERROR_INPUT, "there is no folder %s", folder);
    }
    if (file_exists(path_join(folder, "cub/version.cuh").text) || file_exists(path_join(folder, "version.cuh").text)) {
        return FAIL(error, ERROR_INPUT, "%s holds CUB alone; name the CCCL folder above it", folder);
    }
    return FAIL(error, ERROR_INPUT, "%s holds no CCCL of version %s or later: there is no " VERSION_HEADER " in it",
                folder, cccl_version_text(CCCL_OLDEST).text);
}

/* The folders that hold a revision's headers. `own` is room for a list of one. */
static const char *const *folders_of(const Revision *revision, const char *own[2]) {
    for (size_t i = 0; i < COUNT_OF(PLACES); ++i) {
        if (revision_has(revision, path_join(PLACES[i], VERSION_HEADER).text)) {
            own[0] = i == 0 ? "./" : PLACES[i];
            own[1] = NULL;
            return i + 1 == COUNT_OF(PLACES) ? CHECKOUT_FOLDERS : own;
        }
    }
    return NULL;
}

static bool find_headers(const char *source, Revision *revision, const char *own[2], const char *const **folders,
                         Error *error) {
    *folders = NULL;
    return revision_find(source, revision, error) &&
           ((*folders = folders_of(revision, own)) != NULL ||
            FAIL(error, ERROR_INPUT, "%s holds no CCCL: that commit has no " VERSION_HEADER, source));
}

bool cccl_locate(Cccl *cccl, const char *source, Error *error) {
    cccl->pinned.text[0] = '\0';
    if (!revision_is_named(source)) {
        return locate_in(cccl, source, source, error);
    }
    Revision revision;
    const char *own[2];
    const char *const *folders = NULL;
    Path root;
    if (!find_headers(source, &revision, own, &folders, error) || !revision_export(&revision, folders, &root, error)) {
        return false;
    }
    cccl->pinned = revision_source(&revision, revision.commit);
    return locate_in(cccl, root.text, source, error);
}

bool cccl_list_commits(const char *old, const char *new, Text *lines, Error *error) {
    Revision revisions[2];
    const char *own[2];
    const char *const *folders = NULL;
    Text commits = {0};
    const bool ok =
        revision_find(old, &revisions[0], error) && find_headers(new, &revisions[1], own, &folders, error) &&
        revision_list(&revisions[0], &revisions[1], strcmp(*folders, "./") == 0 ? LIBRARIES : folders, &commits, error);
    for (char *cursor = commits.bytes, *line = NULL; ok && (line = text_take_line(&cursor)) != NULL;) {
        const char *const commit = strsep(&line, " ");
        text_printf(lines, "%s\t%s\n", revision_source(&revisions[1], commit).text, line != NULL ? line : "");
    }
    text_free(&commits);
    return ok;
}

typedef struct {
    const Cccl *cccl;
    CcclVisitor *visit;
    void *context;
    void *met;  /* a search tree of the names that were visited or looked for */
    Text named; /* a line for each name in the visited files' directives */
    bool failed;
} Walk;

static int by_text(const void *left, const void *right) {
    return strcmp(left, right);
}

static bool meets_first(Walk *walk, const char *name) {
    char *const copy = strdup(name);
    char *const *const kept = copy != NULL ? tsearch(copy, &walk->met, by_text) : NULL;
    walk->failed |= kept == NULL;
    if (kept == NULL || *kept != copy) {
        free(copy);
        return false;
    }
    return true;
}

/* Any directive counts, since a macro may hold the name that is included. */
static void visit_file(Walk *walk, const char *path, const char *name) {
    Text contents = {0};
    if (file_read(path, 1 << 26, &contents, &(Error){0})) {
        walk->visit(walk->context, name, &contents);
        Tokens tokens = tokens_read(&contents);
        for (const char *at = text_string(&tokens.directives); (at = strpbrk(at, "<\"")) != NULL; ++at) {
            const size_t length = strcspn(at + 1, ">\"\n");
            text_printf(&walk->named, "%s\n", included_name("", at + 1, length).text);
            if (*at == '"') {
                text_printf(&walk->named, "%s\n", included_name(name, at + 1, length).text);
            }
        }
        walk->failed |= tokens.code.failed;
        tokens_free(&tokens);
    }
    text_free(&contents);
}

/* Editors' hidden and backup files do not count. */
static void visit_library(Walk *walk, const char *include, const char *library) {
    Path root = path_join(include, library);
    char *roots[] = {root.text, NULL};
    FTS *const files = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry = files != NULL ? fts_read(files) : NULL; entry != NULL; entry = fts_read(files)) {
        const char *const name = entry->fts_path + strlen(root.text) - strlen(library);
        if (entry->fts_info == FTS_F && entry->fts_name[0] != '.' && entry->fts_name[entry->fts_namelen - 1] != '~' &&
            meets_first(walk, name)) {
            visit_file(walk, entry->fts_path, name);
        }
    }
    if (files != NULL) {
        (void)fts_close(files);
    }
}

static void visit_named(Walk *walk, const char *name) {
    for (uint32_t i = 0; i < walk->cccl->include_count; ++i) {
        const Path path = path_join(walk->cccl->includes[i].text, name);
        struct stat status;
        if (stat(path.text, &status) == 0 && S_ISREG(status.st_mode)) {
            visit_file(walk, path.text, name);
            return;
        }
    }
}

/* A header at the top of an include folder would hide the system's of that name, unless the folder is the toolkit's. */
static void visit_top(Walk *walk, const char *include) {
    DIR *const files = file_exists(path_join(include, "cuda_runtime.h").text) ? NULL : opendir(include);
    for (const struct dirent *file = NULL; files != NULL && (file = readdir(files)) != NULL;) {
        if (strcmp(path_extension(file->d_name), "h") == 0) {
            text_printf(&walk->named, "%s\n", file->d_name);
        }
    }
    if (files != NULL) {
        (void)closedir(files);
    }
}

/* The include folders are not read whole, since they may also hold a checkout's tests or all of a system's headers. */
bool cccl_visit_headers(const Cccl *cccl, CcclVisitor *visit, void *context) {
    Walk walk = {cccl, visit, context};
    for (uint32_t i = 0; LIBRARIES[i] != NULL; ++i) {
        visit_library(&walk, cccl->includes[i < cccl->include_count ? i : 0].text, LIBRARIES[i]);
    }
    for (uint32_t i = 0; i < cccl->include_count; ++i) {
        visit_top(&walk, cccl->includes[i].text);
    }
    while (walk.named.length > 0) {
        Text names = walk.named;
        walk.named = (Text){0};
        walk.failed |= names.failed;
        for (char *cursor = names.bytes, *name = NULL; (name = text_take_line(&cursor)) != NULL;) {
            if (meets_first(&walk, name)) {
                visit_named(&walk, name);
            }
        }
        text_free(&names);
    }
    tdestroy(walk.met, free);
    return !walk.failed && !walk.named.failed;
}

/* The same headers give the same hash wherever they lie, and in whatever order they are found. */
static void add_to_hash(void *hash, const char *name, const Text *contents) {
    const char *const inside = strchrnul(name, '/');
    const uint64_t library = hash_string(0, short_printf("%.*s", (int32_t)(inside - name), name).text);
    *(uint64_t *)hash += hash_bytes(hash_string(library, inside), contents->bytes, contents->length);
}

/* A commit counts only for a source checkout that tracks the headers, not for a copy inside some other repository. */
static ShortText find_revision(const Cccl *cccl, const char *folder) {
    if (cccl->pinned.text[0] != '\0') {
        return short_printf("%.40s", strrchr(cccl->pinned.text, '@') + 1);
    }
    ShortText revision = short_printf("h%016" PRIx64, cccl->hash);
    bool is_edited = false;
    if (cccl->include_count > 1 && file_exists(path_join(folder, ".git").text) &&
        revision_of_checkout(folder, CHECKOUT_FOLDERS, &revision, &is_edited) && is_edited) {
        APPEND(revision.text, "+edited-%08" PRIx32, (uint32_t)cccl->hash);
    }
    return revision;
}

bool cccl_find(Cccl *cccl, const char *folder, Error *error) {
    if (!nvcc_find(&cccl->nvcc, error)) {
        return false;
    }
    const bool ok =
        nvcc_ask_release(&cccl->nvcc, cccl->nvcc_release, sizeof cccl->nvcc_release, &cccl->nvcc_version, error);
    Path toolkit = cccl->nvcc;
    for (uint32_t up = 0; up < 2 && strrchr(toolkit.text, '/') != NULL; ++up) {
        *strrchr(toolkit.text, '/') = '\0';
    }
    return ok && cccl_locate(cccl, *folder != '\0' ? folder : toolkit.text, error);
}

bool cccl_open(Cccl *cccl, const char *folder, Error *error) {
    if (!cccl_find(cccl, folder, error)) {
        return false;
    }
    cccl->hash = 0;
    if (!cccl_visit_headers(cccl, add_to_hash, &cccl->hash)) {
        return FAIL_NO_MEMORY(error);
    }
    cccl->revision = find_revision(cccl, folder);
    return nvcc_ask_targets(&cccl->nvcc, &cccl->targets, error);
}

bool cccl_nearest_target(const Cccl *cccl, uint32_t sm, uint32_t *target, Error *error) {
    return nvcc_nearest_target(&cccl->nvcc, &cccl->targets, sm, target, error);
}

ShortText cccl_nvcc_text(const Cccl *cccl) {
    return nvcc_version_text(cccl->nvcc_version);
}
