#include "engine/engines/cub/adapter.h"

#include "engine/compile/cache.h"
#include "engine/engines/cub/forms.h"
#include "util/memory.h"
#include "util/tool.h"

typedef struct {
    Text code;
    bool settled, built;
    size_t object; /* if built */
    Error error;   /* if not */
} Entry;

typedef struct {
    Text binary;
    SharedObject loaded; /* never unloaded: the CUDA runtime inside it has registered itself with the driver */
} Object;

typedef struct {
    CubAdapter *adapter;
    const NvccUnit *how;
    const char *includes;
    bool halves; /* a batch that fails for no entry's named fault */
} Build;

/* Of the entries first..end-1, those that are not settled. */
typedef struct {
    size_t first, end;
} Range;

static Entry *entry_at(const CubAdapter *adapter, size_t number) {
    return LIST_AT(&adapter->entries, Entry, number);
}

size_t adapter_number_of(const CubAdapter *adapter, const Text *code) {
    size_t number = 0;
    while (number < adapter->entries.count && strcmp(entry_at(adapter, number)->code.bytes, code->bytes) != 0) {
        ++number;
    }
    return number;
}

bool adapter_add(CubAdapter *adapter, Text *entry) {
    const bool is_new = adapter_number_of(adapter, entry) == adapter->entries.count;
    if (is_new) {
        LIST_PUSH(&adapter->entries, (Entry){*entry});
        *entry = (Text){0};
    }
    return is_new;
}

static bool read_object(const NvccBuild *build, Text *binary, Error *error) {
    return build->built && file_read(path_join(build->folder, "output").text, 1 << 28, binary, error);
}

/* An entry's namespace stands for its file, and is in the trace of every error that it causes and in its kernels'
 * mangled names. */
static bool rule_out_named(const Build *build, Range range, const Text *log) {
    const char *const said = text_string(log);
    bool any = false;
    for (size_t i = range.first; i < range.end; ++i) {
        Entry *const entry = entry_at(build->adapter, i);
        const char *const named = strstr(said, entry_namespace(i).text);
        const char *complaint = NULL;
        for (const char *at = said; named != NULL && (at = strstr(at, "error")) != NULL && at < strchrnul(named, '\n');
             ++at) {
            complaint = at;
        }
        if (!entry->settled && complaint != NULL) {
            entry->settled = any = true;
            error_set(&entry->error, ERROR_SOURCE, "nvcc: %.*s", (int32_t)strcspn(complaint, "\n"), complaint);
        }
    }
    return any;
}

/* `object` is NULL on failure. */
static void settle(const Build *build, Range range, const Object *object, const Error *error) {
    List *const objects = &build->adapter->objects;
    if (object != NULL) {
        LIST_PUSH(objects, *object);
    }
    for (size_t i = range.first; i < range.end; ++i) {
        Entry *const entry = entry_at(build->adapter, i);
        if (!entry->settled) {
            *entry = (Entry){entry->code, true, object != NULL, objects->count - 1, *error};
        }
    }
}

/* Compiles the range once, and returns how far the next try should reach. If a batch fails, the entries that the
 * compiler names are ruled out; if it names none, the batch is halved. A log that names some is cached, so that a later
 * run rules them out without compiling. */
static size_t try_range(const Build *build, Range range) {
    const CubAdapter *const adapter = build->adapter;
    Text settings = {0};
    Text entries = {0};
    Text key = {0};
    Text log_key = {0};
    Text log = {0};
    Object object = {{0}};
    Error error = {ERROR_SOURCE, ""};
    cub_put_settings(&settings, adapter->needs);
    text_put(&settings, build->includes);
    for (size_t i = range.first; i < range.end; ++i) {
        if (!entry_at(adapter, i)->settled) {
            entry_export(&entries, entry_at(adapter, i)->code.bytes, i);
        }
    }
    NvccUnit unit = *build->how;
    unit.names[0] = "settings.h";
    unit.names[1] = "entries.h";
    unit.headers[0] = &settings;
    unit.headers[1] = &entries;
    nvcc_key(&unit, &key);
    text_printf(&log_key, "complaint about %s", text_string(&key));
    const bool whole = !key.failed && !log_key.failed;
    const bool in_batch = adapter->first.batch != 0 || adapter->is_mixed;
    const bool cached = whole && cache_load(key.bytes, &object.binary);
    const bool refused = !cached && whole && in_batch && cache_load(log_key.bytes, &log);
    if (cached || (!refused && (whole || FAIL_NO_MEMORY(&error)) && nvcc_run(&unit, &object.binary, &log, &error))) {
        if (!cached) {
            cache_store(key.bytes, object.binary.bytes, object.binary.length);
        }
        settle(build, range, &object, &error);
    } else if (in_batch && error.kind == ERROR_SOURCE && rule_out_named(build, range, &log)) {
        cache_store(log_key.bytes, log.bytes, log.length);
    } else if (in_batch && build->halves && error.kind == ERROR_SOURCE && range.end - range.first > 1) {
        range.end = (range.first + range.end) / 2;
    } else {
        settle(build, range, NULL, &error);
    }
    text_free(&settings);
    text_free(&entries);
    text_free(&key);
    text_free(&log_key);
    text_free(&log);
    return range.end;
}

static void build_all(const Build *build) {
    const CubAdapter *const adapter = build->adapter;
    for (Range range = {0, 0}; range.first < adapter->entries.count;) {
        if (entry_at(adapter, range.first)->settled) {
            ++range.first;
        } else {
            range.end =
                try_range(build, range.first < range.end ? range : (Range){range.first, adapter->entries.count});
        }
    }
}

/* Hidden symbols keep each object's copy of CUB, and of its cached device facts, to itself. */
void adapter_build(CubAdapter *adapter, const Cccl *cccl, const Sources *sources, uint32_t target) {
    char flags[160];
    FORMAT(flags, "-O3 -arch=%s -shared -Xcompiler=-fPIC,-fvisibility=hidden,-fno-gnu-unique%s",
           form_architecture(adapter->first.form, target).text,
           adapter->needs.users_code ? " -fmad=false -Xcompiler=-Wno-narrowing" : "");
    build_all(&(Build){adapter, &(NvccUnit){cccl, sources, "adapter.cu", flags, .take_result = read_object}, "", true});
}

void adapter_build_as(CubAdapter *adapter, const NvccUnit *how, const char *includes) {
    build_all(&(Build){adapter, how, includes});
}

/* NULL, with the compiler's complaint, if that entry is in none. */
static Object *object_of(const CubAdapter *adapter, size_t number, Error *error) {
    if (!entry_at(adapter, number)->built) {
        *error = entry_at(adapter, number)->error;
        return NULL;
    }
    return LIST_AT(&adapter->objects, Object, entry_at(adapter, number)->object);
}

bool adapter_result(const CubAdapter *adapter, size_t number, const Text **result, Error *error) {
    const Object *const object = object_of(adapter, number, error);
    *result = object != NULL ? &object->binary : *result;
    return object != NULL;
}

bool adapter_find(CubAdapter *adapter, const Text *entry, SsCubFunction **function, Error *error) {
    const size_t number = adapter_number_of(adapter, entry);
    if (number == adapter->entries.count) {
        return FAIL(error, ERROR_UNAVAILABLE, "an adapter was used without being announced");
    }
    Object *const object = object_of(adapter, number, error);
    return object != NULL &&
           (object->loaded.handle != NULL || shared_object_load(&object->loaded, &object->binary, error)) &&
           shared_object_find(&object->loaded, short_printf("ss_cub_call_%zu", number).text, function, error);
}

void adapter_free(CubAdapter *adapter) {
    for (size_t i = 0; i < adapter->entries.count; ++i) {
        text_free(&entry_at(adapter, i)->code);
    }
    for (size_t i = 0; i < adapter->objects.count; ++i) {
        text_free(&LIST_AT(&adapter->objects, Object, i)->binary);
    }
    list_free(&adapter->entries);
    list_free(&adapter->objects);
}
