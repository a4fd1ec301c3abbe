#include "engine/emu/race.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <unistd.h>

enum { MOST_LINES = 3 }; /* for each access, so that both fit in a message */

/* A line of file:line for each call on the way, inlined ones too. The compiler knows which addr2line reads its code. */
static bool find_lines(CallSite site, uintptr_t entry, const SharedObject *kernel, Text *lines, Error *error) {
    const struct link_map *loaded = NULL;
    Text program = {0};
    if (dlinfo(kernel->handle, RTLD_DI_LINKMAP, (void *)&loaded) != 0 ||
        !tool_run((const char *const[]){"cc", "-print-prog-name=addr2line", NULL}, &program, error)) {
        text_free(&program);
        return false;
    }
    char *cursor = program.bytes;
    const ShortText object = short_printf("/proc/%d/fd/%d", getpid(), kernel->descriptor);
    const char *arguments[4 + CALL_SITE_DEPTH + 1] = {text_take_line(&cursor), "-i", "-e", object.text};
    ShortText offsets[CALL_SITE_DEPTH];
    for (size_t i = 0; site != 0; ++i, site >>= CALL_SITE_BITS) {
        const uintptr_t in_call = entry - CALL_SITE_REACH + site % (1 << CALL_SITE_BITS) - 1;
        offsets[i] = short_printf("%" PRIxPTR, in_call - loaded->l_addr);
        arguments[4 + i] = offsets[i].text;
    }
    const bool ok = tool_run(arguments, lines, error);
    text_free(&program);
    return ok;
}

/* The innermost lines outside the intrinsics. The last is one of a pipeline's, since the helpers serve every step. */
static void put_lines(Text *text, CallSite site, uintptr_t entry, const SharedObject *kernel) {
    Text lines = {0};
    Error error = {0};
    uint32_t shown = 0;
    (void)find_lines(site, entry, kernel, &lines, &error);
    char line[256];
    for (const char *cursor = text_string(&lines);
         error.kind == ERROR_NONE && shown < MOST_LINES && text_split(&cursor, "\n", line, sizeof line);) {
        const char *const folder = strstr(line, RACE_SOURCE_FOLDER "/");
        const char *const name = folder != NULL ? folder + strlen(RACE_SOURCE_FOLDER "/") : line;
        const bool wanted = shown == 0 ? strstr(name, "intrinsics/") != name : strstr(name, "pipelines/") == name;
        if (wanted && strchr(name, ':') != NULL && *name != '?') {
            text_printf(text, "%s %.*s", shown++ == 0 ? " at" : " from", (int32_t)strcspn(name, " "), name);
            shown = strstr(name, ".cu:") != NULL ? MOST_LINES : shown;
        }
    }
    if (shown == 0) {
        text_put(text, " at a line that addr2line, of binutils, did not give");
    }
    text_free(&lines);
}

static void put_access(Text *text, const MemoryAccess *access, uintptr_t entry, const SharedObject *kernel) {
    const uint32_t traits = access->traits;
    const char *const copy = (traits & ACCESS_BULK) != 0                      ? "a bulk copy started by "
                             : agent_kind(access->agent) == AGENT_ASYNC_LOADS ? "an asynchronous copy started by "
                                                                              : "";
    const char *const manner = (traits & ACCESS_DEVICE_WIDE) != 0 ? " (relaxed)"
                               : (traits & ACCESS_RELAXED) != 0   ? " (relaxed, at block scope)"
                                                                  : "";
    const char *const verb = (traits & ACCESS_MBARRIER) != 0 ? "uses it as an mbarrier"
                             : (traits & ACCESS_WRITES) != 0 ? "writes it"
                                                             : "reads it";
    text_printf(text, "%sthread %u of block %u %s%s", copy, access->thread, agent_block(access->agent), verb, manner);
    put_lines(text, access->site, entry, kernel);
}

/* An address differs from run to run, so it is given from the start of the array that it follows most closely. */
static void put_place(Text *text, const Race *race, const SsParams *params) {
    const uint64_t named[] = {params->workspace, params->outputs[0], params->outputs[1],
                              params->count,     params->keys,       params->values};
    static const char *const names[] = {"the workspace", "the output", "the second output",
                                        "the count",     "the keys",   "the values"};
    uint64_t start = 0;
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(named) + COUNT_OF(params->arrays) && !race->in_shared; ++i) {
        const uint64_t array = i < COUNT_OF(named) ? named[i] : params->arrays[i - COUNT_OF(named)];
        if (array > start && array <= race->address) {
            start = array;
            name = i < COUNT_OF(named) ? names[i] : "a further array";
        }
    }
    text_printf(text, "%s memory, at byte %" PRIu64, race->in_shared ? "shared" : "global", race->address - start);
    if (name != NULL) {
        text_printf(text, " of %s", name);
    }
}

void race_describe(const Race *race, const SsParams *params, const SharedObject *kernel, Error *error) {
    Text text = {0};
    put_place(&text, race, params);
    for (size_t i = 0; i < COUNT_OF(race->accesses); ++i) {
        text_put(&text, i == 0 ? ": " : ", and ");
        put_access(&text, &race->accesses[i], race->entry, kernel);
    }
    error_set(error, ERROR_WRONG, "a race in %s; %s", text_string(&text),
              race->lacks_only_proxy_fence ? "no proxy fence lies between the two" : "nothing orders the two");
    text_free(&text);
}
