/* DIR@REV. Git is only asked, and writes only to an index and a folder of ours, so the checkout stays as it is. */
#include "engine/engines/cub/revision.h"

#include "util/hash.h"
#include "util/tool.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_WORDS = 12 };

/* `words` end in NULL. The output loses its last line end. With an `export`, git works on that folder and its index.
 * The variables that git sets for a hook would lead it to another checkout. */
static bool git(const char *folder, const char *export, const char *const *words, Text *output, Error *error) {
    const char *arguments[3 * MOST_WORDS] = {
        "env", "-uGIT_DIR", "-uGIT_COMMON_DIR", "-uGIT_WORK_TREE", "-uGIT_INDEX_FILE", "LC_ALL=C"};
    const char *const start[] = {
        "git", "-C", folder, "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false"};
    char settings[2][sizeof(Path) + 32];
    size_t count = 6;
    if (export != NULL) {
        FORMAT(settings[0], "GIT_INDEX_FILE=%s/index", export);
        FORMAT(settings[1], "GIT_WORK_TREE=%s", export);
        arguments[count++] = settings[0];
        arguments[count++] = settings[1];
    }
    memcpy(arguments + count, start, sizeof start);
    for (count += COUNT_OF(start); *words != NULL; ++words) {
        arguments[count++] = *words;
    }
    text_free(output);
    const bool ok = tool_run(arguments, output, error);
    if (output->length > 0 && output->bytes[output->length - 1] == '\n') {
        output->bytes[--output->length] = '\0';
    }
    return ok;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Either part may hold an @ of its own, as HEAD@{1} does. The first that follows a folder's name divides them. */
static const char *split(const char *source, Path *folder) {
    for (const char *at = source; !file_exists(source) && (at = strchr(at, '@')) != NULL; ++at) {
        FORMAT(folder->text, "%.*s", (int32_t)(at - source), source);
        if (folder_exists(folder->text)) {
            return at + 1;
        }
    }
    return NULL;
}

bool revision_is_named(const char *source) {
    return split(source, &(Path){""}) != NULL;
}

/* The last line is the answer, since a warning may come before it. */
static const char *last_line(const Text *output) {
    const char *const end = strrchr(text_string(output), '\n');
    return end != NULL ? end + 1 : text_string(output);
}

static bool resolve(const char *name, Revision *revision, Error *error) {
    Text output = {0};
    Path wanted;
    FORMAT(wanted.text, "%s^{commit}", name);
    const char *const folder = revision->folder.text;
    bool ok = git(folder, NULL, WORDS("rev-parse", "--show-prefix"), &output, error);
    FORMAT(revision->prefix.text, "%s", last_line(&output));
    error->kind = ok || strstr(text_string(&output), "fatal") == NULL ? error->kind : ERROR_INPUT;
    ok = (ok || FAIL_IN(error, "%s has no revisions", folder)) &&
         ((*name != '\0' && *name != '-' &&
           git(folder, NULL, WORDS("rev-parse", "--verify", wanted.text), &output, error)) ||
          FAIL(error, ERROR_INPUT, "git knows no commit '%s' in %s", name, folder)) &&
         (strstr(text_string(&output), "is ambiguous") == NULL ||
          FAIL(error, ERROR_INPUT, "'%s' names several things in %s; write it in full, as in heads/%s", name, folder,
               name));
    FORMAT(revision->commit, "%s", last_line(&output));
    text_free(&output);
    return ok;
}

bool revision_find(const char *source, Revision *revision, Error *error) {
    const char *const name = split(source, &revision->folder);
    return name != NULL ? resolve(name, revision, error)
                        : FAIL(error, ERROR_INPUT, "'%s' names no revision; write it as DIR@REV", source);
}

bool revision_of_checkout(const char *folder, const char *const paths[3], ShortText *commit, bool *is_edited) {
    Text output = {0};
    const bool ok = git(folder, NULL, WORDS("rev-parse", "--verify", "HEAD"), &output, &(Error){0});
    *commit = ok ? short_printf("%.40s", last_line(&output)) : *commit;
    *is_edited =
        !git(folder, NULL, WORDS("status", "--porcelain", paths[0], paths[1], paths[2]), &output, &(Error){0}) ||
        output.length > 0;
    text_free(&output);
    return ok;
}

Path revision_source(const Revision *revision, const char *commit) {
    Path source;
    FORMAT(source.text, "%s@%s", revision->folder.text, commit);
    return source;
}

/* As git names a file or a folder of that commit. */
static Path object_name(const Revision *revision, const char *path) {
    Path name;
    FORMAT(name.text, "%s:%s%s", revision->commit, revision->prefix.text, path + (strncmp(path, "./", 2) == 0 ? 2 : 0));
    return name;
}

bool revision_has(const Revision *revision, const char *path) {
    Text output = {0};
    const bool has = git(revision->folder.text, NULL, WORDS("cat-file", "-e", object_name(revision, path).text),
                         &output, &(Error){0});
    text_free(&output);
    return has;
}

static bool write_out(const Revision *revision, const char *const *paths, const char *into, Error *error) {
    const char *const folder = revision->folder.text;
    Text output = {0};
    bool ok = folder_create(into, error);
    for (; ok && *paths != NULL; ++paths) {
        Path prefix;
        FORMAT(prefix.text, "--prefix=%s%s", strcmp(*paths, "./") == 0 ? "" : *paths,
               strcmp(*paths, "./") == 0 ? "" : "/");
        ok = git(folder, into, WORDS("read-tree", prefix.text, object_name(revision, *paths).text), &output, error);
    }
    ok = ok && git(folder, into, WORDS("checkout-index", "--all"), &output, error);
    text_free(&output);
    return ok;
}

/* Commits with the same headers share a folder. It appears whole or not at all. */
bool revision_export(const Revision *revision, const char *const *paths, Path *folder, Error *error) {
    Text output = {0};
    uint64_t hash = 0;
    bool ok = folder_of_cache().text[0] != '\0' || FAIL(error, ERROR_UNAVAILABLE, "there is no folder for the cache");
    for (const char *const *path = paths; ok && *path != NULL; ++path) {
        ok = git(revision->folder.text, NULL, WORDS("rev-parse", object_name(revision, *path).text), &output, error);
        hash = hash_string(hash_string(hash, *path), text_string(&output));
    }
    text_free(&output);
    *folder = path_join(folder_of_cache().text, short_printf("trees/%016" PRIx64, hash).text);
    if (ok && !folder_exists(folder->text)) {
        Path draft = *folder;
        APPEND(draft.text, ".%d", getpid());
        folder_remove(draft.text);
        ok = write_out(revision, paths, draft.text, error) &&
             (rename(draft.text, folder->text) == 0 || folder_exists(folder->text) ||
              FAIL(error, ERROR_UNAVAILABLE, "cannot make %s", folder->text));
        folder_remove(draft.text);
    }
    return ok || FAIL_IN(error, "cannot take the headers of %.12s out of %s", revision->commit, revision->folder.text);
}

bool revision_list(const Revision *old, const Revision *new, const char *const *paths, Text *lines, Error *error) {
    const char *words[MOST_WORDS] = {
        "log", "--first-parent", "--reverse", "--no-show-signature", "--format=%H %h of %cs, %s", NULL, "--"};
    Path range;
    FORMAT(range.text, "%s..%s", old->commit, new->commit);
    words[5] = range.text;
    for (size_t count = 7; *paths != NULL; ++paths) {
        words[count++] = *paths;
    }
    const bool ok = git(new->folder.text, NULL, words, lines, error);
    text_put(lines, lines->length > 0 ? "\n" : "");
    return ok || FAIL_IN(error, "git cannot list the commits from %.12s to %.12s", old->commit, new->commit);
}
