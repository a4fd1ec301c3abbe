#include "engine/compile/cache.h"

#include "util/files.h"
#include "util/hash.h"

#include <gnu/libc-version.h>
#include <inttypes.h>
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

bool cache_fetch(Text *key, CacheMaker *make, const void *context, Text *payload, Error *error) {
    bool ok = !key->failed || FAIL_NO_MEMORY(error);
    if (ok && !cache_load(key->bytes, payload)) {
        ok = make(context, payload, error);
        if (ok) {
            cache_store(key->bytes, payload->bytes, payload->length);
        }
    }
    text_free(key);
    return ok;
}
