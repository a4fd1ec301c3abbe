#include "engine/compile/cache.h"

#include "util/files.h"
#include "util/hash.h"
#include "util/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { MOST_ENTRY_BYTES = 256 << 20 };

/* Machines that share a home share the cache, and one's shared objects do not load on another processor or C library.
 */
static Path entry_path(const char *key) {
    struct utsname host = {0};
    (void)uname(&host);
    const uint64_t of_host = hash_string(hash_string(0, host.machine), gnu_get_libc_version());
    return path_join(folder_of_cache().text, short_printf("%016" PRIx64 ".bin", hash_string(of_host, key)).text);
}

/* An entry is a checksum of the rest, the key with its NUL, and the payload. */
bool cache_load(const char *key, Text *payload) {
    const size_t start = sizeof(uint64_t) + strlen(key) + 1;
    Text entry = {0};
    Error ignored;
    bool hit = folder_of_cache().text[0] != '\0' &&
               file_read(entry_path(key).text, MOST_ENTRY_BYTES, &entry, &ignored) && entry.length > start;
    if (hit) {
        const uint64_t checksum = hash_bytes(0, entry.bytes + sizeof checksum, entry.length - sizeof checksum);
        hit = memcmp(entry.bytes, &checksum, sizeof checksum) == 0 && strcmp(entry.bytes + sizeof checksum, key) == 0;
    }
    if (hit) {
        text_add(payload, entry.bytes + start, entry.length - start);
    }
    text_free(&entry);
    return hit && !payload->failed;
}

void cache_store(const char *key, const void *payload, size_t length) {
    uint64_t checksum = 0;
    Text entry = {0};
    Error ignored;
    text_add(&entry, &checksum, sizeof checksum);
    text_add(&entry, key, strlen(key) + 1);
    text_add(&entry, payload, length);
    if (!entry.failed && folder_create(folder_of_cache().text, &ignored)) {
        checksum = hash_bytes(0, entry.bytes + sizeof checksum, entry.length - sizeof checksum);
        memcpy(entry.bytes, &checksum, sizeof checksum);
        (void)file_write(entry_path(key).text, entry.bytes, entry.length, &ignored);
    }
    text_free(&entry);
}

void cache_remove(const char *key) {
    (void)unlink(entry_path(key).text);
}

/* Returns a descriptor that holds the key's byte of a file of locks, or -1. Whoever has that byte is making the entry.
 * That one may be stopped or stuck, so the wait is short. */
static int32_t take_turn(const char *key) {
    enum { MOST_WAITS = 1000, WAIT_MS = 20 };
    const struct flock byte = {F_WRLCK, SEEK_SET, (off_t)(hash_string(0, key) >> 34), 1};
    const bool has_folder = folder_of_cache().text[0] != '\0' && folder_create(folder_of_cache().text, &(Error){0});
    const int32_t locks =
        has_folder ? open(path_join(folder_of_cache().text, "locks").text, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    CompileTimer timer = compile_begin(COMPILE_SECONDS);
    for (uint32_t i = 0; locks >= 0 && i < MOST_WAITS && fcntl(locks, F_OFD_SETLK, &byte) != 0 && errno == EAGAIN;
         ++i) {
        (void)poll(NULL, 0, WAIT_MS);
    }
    (void)compile_end(&timer, "another process", &(Error){0});
    return locks;
}

bool cache_fetch(Text *key, CacheMaker *make, const void *context, Text *payload, Error *error) {
    bool ok = !key->failed || FAIL_NO_MEMORY(error);
    if (ok && !cache_load(key->bytes, payload)) {
        const int32_t locks = take_turn(key->bytes);
        if (!cache_load(key->bytes, payload)) {
            ok = make(context, payload, error);
            if (ok) {
                cache_store(key->bytes, payload->bytes, payload->length);
            }
        }
        (void)(locks < 0 || close(locks));
    }
    text_free(key);
    return ok;
}
