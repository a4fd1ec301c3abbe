#include "engine/compile/cache.h"

#include "util/files.h"
#include "util/hash.h"
#include "util/tool.h"

#include <errno.h>
#include <gnu/libc-version.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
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

/* Returns a descriptor to close, or -1. Whoever has bound the entry's abstract address is making it. That lock needs no
 * file, and nothing connects to it. Its holder may be stopped or stuck, so the wait is short. */
static int32_t take_turn(const char *key) {
    enum { MOST_WAITS = 1000, WAIT_MS = 20 };
    struct sockaddr_un address = {AF_UNIX};
    format_into(address.sun_path + 1, sizeof address.sun_path - 1, "scanscope-%016" PRIx64,
                hash_string(0, entry_path(key).text));
    const int32_t lock = folder_of_cache().text[0] != '\0' ? socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0) : -1;
    const CompileTimer timer = compile_begin(COMPILE_SECONDS);
    for (uint32_t i = 0; lock >= 0 && i < MOST_WAITS &&
                         bind(lock, (const struct sockaddr *)&address, sizeof address) != 0 && errno == EADDRINUSE;
         ++i) {
        (void)poll(NULL, 0, WAIT_MS);
    }
    (void)compile_end(&timer, "another process", &(Error){0});
    return lock;
}

bool cache_fetch(Text *key, CacheMaker *make, const void *context, Text *payload, Error *error) {
    bool ok = !key->failed || FAIL_NO_MEMORY(error);
    if (ok && !cache_load(key->bytes, payload)) {
        const int32_t lock = take_turn(key->bytes);
        if (!cache_load(key->bytes, payload)) {
            ok = make(context, payload, error);
            if (ok) {
                cache_store(key->bytes, payload->bytes, payload->length);
            }
        }
        (void)(lock < 0 || close(lock));
    }
    text_free(key);
    return ok;
}
