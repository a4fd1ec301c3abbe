#include "util/files.h"

#include "util/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read(const char *path, size_t limit, Text *contents, Error *error) {
    const int32_t descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status = {0};
    bool too_large = descriptor >= 0 && fstat(descriptor, &status) == 0 && (size_t)status.st_size > limit;
    ssize_t got = descriptor < 0 ? -1 : 1;
    const size_t expected = got > 0 && !too_large ? (size_t)status.st_size : 0;
    for (size_t room = expected + 1; got > 0 && !too_large && text_reserve(contents, room); room = 1) {
        got = TEMP_FAILURE_RETRY(
            read(descriptor, contents->bytes + contents->length, contents->capacity - contents->length - 1));
        contents->length += got > 0 ? (size_t)got : 0;
        contents->bytes[contents->length] = '\0';
        too_large = contents->length > limit;
    }
    const int32_t cause = errno;
    if (descriptor >= 0) {
        (void)close(descriptor);
    }
    if (too_large) {
        return FAIL(error, ERROR_INPUT, "%s is larger than the limit of %s", path, bytes_text(limit).text);
    }
    if (got < 0) {
        return FAIL(error, ERROR_INPUT, "cannot read %s: %s", path, strerror(cause));
    }
    return !contents->failed || FAIL_NO_MEMORY(error);
}

bool write_all(int32_t descriptor, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        const ssize_t wrote = TEMP_FAILURE_RETRY(write(descriptor, (const uint8_t *)bytes + done, length - done));
        if (wrote < 0) {
            return false;
        }
        done += (size_t)wrote;
    }
    return true;
}

static bool cannot_write(const char *path, int32_t cause, Error *error) {
    const bool machine = cause == ENOSPC || cause == EDQUOT || cause == EIO || cause == EFBIG;
    return FAIL(error, machine ? ERROR_UNAVAILABLE : ERROR_INPUT, "cannot write %s: %s", path, strerror(cause));
}

/* The descriptor that a link such as /dev/stdout or /dev/fd/3 stands for, or -1. */
static int32_t descriptor_named(const char *path) {
    enum { MOST_DESCRIPTORS = 256 };
    struct stat named;
    struct stat opened;
    if (lstat(path, &named) != 0 || !S_ISLNK(named.st_mode) || stat(path, &named) != 0) {
        return -1;
    }
    for (int32_t descriptor = STDOUT_FILENO; descriptor < MOST_DESCRIPTORS; ++descriptor) {
        if (fstat(descriptor, &opened) == 0 && opened.st_dev == named.st_dev && opened.st_ino == named.st_ino &&
            (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
            return descriptor;
        }
    }
    return -1;
}

bool file_is_stream(const char *path) {
    struct stat status;
    return descriptor_named(path) >= 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static int32_t open_stream(const char *path) {
    const int32_t named = descriptor_named(path);
    return named >= 0 ? fcntl(named, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_CLOEXEC);
}

/* What the path names once every link is followed, whether or not that exists yet. The system follows each link first,
 * so one that it forbids, or a loop, is left as it is. */
static Path path_target(const char *path) {
    enum { MOST_LINKS = 40 };
    Path target;
    Path next;
    FORMAT(target.text, "%s", path);
    for (uint32_t links = 0; links < MOST_LINKS && access(target.text, F_OK) != 0 && errno == ENOENT; ++links) {
        const ssize_t length = readlink(target.text, next.text, sizeof next.text - 1);
        if (length <= 0) {
            break;
        }
        next.text[length] = '\0';
        target.text[next.text[0] == '/' ? 0 : path_name(target.text) - target.text] = '\0';
        APPEND(target.text, "%s", next.text);
    }
    return realpath(target.text, next.text) != NULL ? next : target;
}

/* Opens a new file beside `path`, or beside what it links to, with the old file's permissions. */
static int32_t open_draft(const char *path, Path *target, Path *draft) {
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return -1;
    }
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT) {
        return -1;
    }
    *target = path_target(path);
    FORMAT(draft->text, "%s.%d.part", target->text, thread_id());
    (void)unlink(draft->text);
    const int32_t descriptor = open(draft->text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0 && exists) {
        (void)fchmod(descriptor, status.st_mode & 0777);
    }
    return descriptor;
}

bool file_write(const char *path, const void *bytes, size_t length, Error *error) {
    Path target;
    Path draft;
    struct rlimit limit;
    const bool direct = file_is_stream(path);
    /* Writing past the limit raises SIGXFSZ, which would end a program that only calls the library. */
    if (!direct && getrlimit(RLIMIT_FSIZE, &limit) == 0 && length > limit.rlim_cur) {
        return cannot_write(path, EFBIG, error);
    }
    const int32_t descriptor = direct ? open_stream(path) : open_draft(path, &target, &draft);
    if (descriptor < 0) {
        return cannot_write(path, errno, error);
    }
    const bool ok = write_all(descriptor, bytes, length) &&
                    (direct || (fsync(descriptor) == 0 && rename(draft.text, target.text) == 0));
    const int32_t cause = errno;
    (void)close(descriptor);
    if (!ok && !direct) {
        (void)unlink(draft.text);
    }
    return ok || cannot_write(path, cause, error);
}

bool file_check_writable(const char *path, Error *error) {
    if (file_is_stream(path)) {
        return true;
    }
    Path target;
    Path draft;
    const int32_t descriptor = open_draft(path, &target, &draft);
    if (descriptor < 0) {
        return cannot_write(path, errno, error);
    }
    (void)close(descriptor);
    (void)unlink(draft.text);
    return true;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool folder_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

uint64_t file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

bool file_same(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return a != NULL && b != NULL && stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

const char *path_name(const char *path) {
    return basename(path); /* GNU's, which leaves its argument alone */
}

const char *path_extension(const char *path) {
    const char *const dot = strrchr(path_name(path), '.');
    return dot != NULL ? dot + 1 : "";
}

Path path_as_typed(const char *typed) {
    const char *const home = getenv("HOME");
    const bool tilde = home != NULL && strncmp(typed, "~/", 2) == 0;
    Path path;
    FORMAT(path.text, "%s%s", tilde ? home : "", typed + tilde);
    return path;
}

Path path_join(const char *folder, const char *name) {
    Path path;
    const bool has_slash = *folder != '\0' && folder[strlen(folder) - 1] == '/';
    FORMAT(path.text, "%s%s%s", folder, has_slash ? "" : "/", name);
    return path;
}

Path path_folder(const char *path) {
    const Path target = path_target(path);
    Path folder;
    FORMAT(folder.text, "%s%s", target.text[0] == '/' ? "" : "./", target.text);
    char *const slash = strrchr(folder.text, '/');
    slash[slash == folder.text] = '\0';
    return folder;
}

bool path_same(const char *a, const char *b) {
    Path folders[2];
    return file_same(a, b) ||
           (strcmp(path_name(path_target(a).text), path_name(path_target(b).text)) == 0 &&
            realpath(path_folder(a).text, folders[0].text) != NULL &&
            realpath(path_folder(b).text, folders[1].text) != NULL && strcmp(folders[0].text, folders[1].text) == 0);
}

int32_t folder_lock(const char *path) {
    const int32_t descriptor = open(path, O_RDONLY | O_CLOEXEC);
    (void)TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX));
    return descriptor;
}

bool file_hold(const char *path, int32_t *descriptor, Error *error) {
    *descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*descriptor < 0) {
        return cannot_write(path, errno, error);
    }
    if (lockf(*descriptor, F_TLOCK, 0) != 0 && (errno == EACCES || errno == EAGAIN)) {
        (void)close(*descriptor);
        return FAIL(error, ERROR_INPUT, "another run is using %s", path_folder(path).text);
    }
    return true;
}

bool folder_create(const char *path, Error *error) {
    const size_t length = strlen(path);
    for (size_t end = 1; end <= length; ++end) {
        if (path[end] == '/' || path[end] == '\0') {
            Path part;
            FORMAT(part.text, "%.*s", (int)end, path);
            if (mkdir(path_target(part.text).text, 0777) != 0 && errno != EEXIST) {
                return FAIL(error, ERROR_UNAVAILABLE, "cannot create %s: %s", part.text, strerror(errno));
            }
        }
    }
    return length > 0 || FAIL(error, ERROR_UNAVAILABLE, "there is no home folder; set HOME");
}

bool folder_create_temporary(Path *path, Error *error) {
    const char *const given = getenv("TMPDIR");
    const char *const parent = given != NULL && *given != '\0' ? given : "/tmp";
    *path = path_join(parent, "scanscope-XXXXXX");
    return mkdtemp(path->text) != NULL ||
           FAIL(error, ERROR_UNAVAILABLE, "cannot create a folder in %s: %s", parent, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    (void)remove(path);
    return 0;
}

void folder_remove(const char *path) {
    (void)nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static Path user_folder(const char *variable, const char *fallback) {
    const char *const given = getenv(variable);
    const char *const home = getenv("HOME");
    Path path = {""};
    if (given != NULL && given[0] == '/') {
        path = path_join(given, "scanscope");
    } else if (home != NULL && home[0] != '\0') {
        FORMAT(path.text, "%s/%s/scanscope", home, fallback);
    }
    return path;
}

Path folder_of_cache(void) {
    return user_folder("XDG_CACHE_HOME", ".cache");
}

Path folder_of_config(void) {
    return user_folder("XDG_CONFIG_HOME", ".config");
}
