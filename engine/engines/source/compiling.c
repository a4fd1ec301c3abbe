/* Runs nvcc on the user's file, and words its complaints. */
#include "engine/compile/cache.h"
#include "engine/compile/nvcc_path.h"
#include "engine/engines/source/parts.h"
#include "util/memory.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_OUTPUT_BYTES = 256 << 20, CALL_LINE = 2 /* of CALL_PLACE, in object.cu.in */ };

/* Hidden symbols keep each object's runtime, and the file's own statics, to itself. With DWARF 5, the addr2line of
 * binutils 2.40 names the wrong file. */
#define OBJECT_FLAGS                                                                                                   \
    "-std=c++17 -O3 -shared " USUAL_NVCC_FLAGS " -Xcompiler=-fPIC,-fvisibility=hidden,-fno-gnu-unique,-gdwarf-4,-g1 "  \
    "-Xlinker=--wrap=exit,--wrap=cudaLaunchKernel,--wrap=__cudaLaunchKernel,--wrap=cudaLaunchKernelExC,"               \
    "--wrap=cudaLaunchCooperativeKernel"

bool toolchain_find(Toolchain *toolchain, uint32_t sm, Error *error) {
    Path *const nvcc = &toolchain->nvcc;
    NvccTargets targets;
    return nvcc_find(nvcc, error) &&
           nvcc_ask_release(nvcc, toolchain->release, sizeof toolchain->release, &toolchain->version, error) &&
           nvcc_ask_targets(nvcc, &targets, error) &&
           nvcc_nearest_target(nvcc, &targets, sm, &toolchain->target, error);
}

static void add_words(Text *flags, const char *words) {
    for (char word[sizeof OBJECT_FLAGS]; text_split(&words, " ", word, sizeof word);) {
        text_add(flags, word, *word != '\0' ? strlen(word) + 1 : 0);
    }
}

/* A knob that is being tuned replaces the file's own flag for it. */
static bool is_replaced(const char *flag, const Plan *plan) {
    return flag[1] == 'D' &&
           strstr(plan->extra.text, short_printf("%.*s=", (int32_t)strcspn(flag, "="), flag).text) != NULL;
}

/* The user's operator or predicate must round on the GPU as it does on the host. */
static void list_flags(const Compilation *compilation, Text *flags) {
    const Plan *const plan = &compilation->plan;
    add_words(flags, OBJECT_FLAGS);
    add_words(flags, short_printf("-arch=sm_%u", compilation->toolchain->target).text);
    add_words(flags,
              plan->problem.has_where || plan->problem.has_op_file ? "-fmad=false -Xcompiler=-Wno-narrowing" : "");
    EACH_STRING(flag, &compilation->file->compiler_flags) {
        text_add(flags, flag, is_replaced(flag, plan) ? 0 : strlen(flag) + 1);
    }
    add_words(flags, plan->extra.text);
}

/* A line of nvcc's or of the host compiler's, as "mine.cu:12: error: ...". */
static void put_error_line(const char *line, Error *error) {
    const size_t before = strcspn(line, "(:");
    const char *name = line;
    for (const char *at = line; at < line + before; ++at) {
        name = *at == '/' ? at + 1 : name;
    }
    const char *const close = line[before] == '(' ? strstr(line, "):") : NULL;
    APPEND(error->message, "%s%.*s", error->message[0] != '\0' ? "; " : "", (int32_t)(line + before - name), name);
    if (close != NULL) {
        APPEND(error->message, ":%.*s", (int32_t)(close - line - (ptrdiff_t)before - 1), line + before + 1);
    }
    APPEND(error->message, "%.200s", close != NULL ? close + 1 : line + before);
}

/* An error in a library's template has the user's line only in the trace that follows it. */
static void put_origin(const KernelFile *file, const char *line, Error *error) {
    const char *at = strstr(line, " at line ");
    const char *const of = at != NULL ? strstr(at, " of ") : NULL;
    if (of != NULL && strstr(error->message, "(from ") == NULL &&
        kernel_file_has(file, path_name(of + strlen(" of ")))) {
        at += strlen(" at line ");
        APPEND(error->message, " (from %s:%.*s)", path_name(of + strlen(" of ")), (int32_t)(of - at), at);
    }
}

/* Leaves the error alone if the log has no complaint, as when nvcc could not be run. */
static void word_complaint(const Compilation *compilation, char *log, Error *error) {
    Error found = {ERROR_SOURCE, ""};
    for (char *line = NULL; (line = text_take_line(&log)) != NULL;) {
        const bool is_error = *line != ' ' && (strstr(line, "error") != NULL || strstr(line, "fatal") != NULL) &&
                              strstr(line, "warning") == NULL && strstr(line, " detected in the compilation") == NULL;
        if (is_error && strncmp(line, CALL_PLACE, strlen(CALL_PLACE)) == 0 && found.message[0] == '\0') {
            const char *const said = strstr(line, "error") != NULL ? strstr(line, "error") + strlen("error") : "";
            if (strtoul(line + strlen(CALL_PLACE) + 1, NULL, 10) != CALL_LINE) {
                FORMAT(found.message, "it ends too soon, as when a } or a ; is missing");
            } else {
                FORMAT(found.message, "it must define %s; nvcc says%.200s", text_string(&compilation->signature), said);
            }
            break;
        }
        if (is_error) {
            put_error_line(line, &found);
        }
        put_origin(compilation->file, line, &found);
    }
    if (found.message[0] != '\0') {
        *error = found;
        error_prefix(error, "%s does not compile for %s", path_name(compilation->file->path.text),
                     problem_text(&compilation->plan.problem).text);
    }
}

/* A file that defines a knob's macro whatever the flags say would be the same kernel under every name. */
static bool check_knobs_count(const Compilation *compilation, const char *log, Error *error) {
    const KernelFile *const file = compilation->file;
    for (const KnobRange *knob = file->knobs; knob < file->knobs + file->knob_count; ++knob) {
        for (const char *at = log; (at = strstr(at, knob->macro.text)) != NULL;) {
            at += strlen(knob->macro.text);
            const char *const said = strstr(at, " redefined");
            if (said != NULL && said - at <= 3 && (*at == '"' || *at == '\'' || (uint8_t)*at >= 0x80)) {
                return FAIL(error, ERROR_SOURCE, "%s defines %s whatever -D says; put #ifndef round its default",
                            path_name(file->path.text), knob->macro.text);
            }
        }
    }
    return true;
}

static void put_stamp(const char *path, Text *stamps) {
    struct stat status = {0};
    (void)stat(path, &status);
    text_printf(stamps, "%jd %jd.%09ld\t%s\n", (intmax_t)status.st_size, (intmax_t)status.st_mtim.tv_sec,
                status.st_mtim.tv_nsec, path);
}

/* nvcc lists the files that it read as a rule for make, one to a line. The first is the unit, which is in the key. */
static void stamp_dependencies(char *rule, Text *stamps) {
    (void)text_take_line(&rule);
    for (char *line = NULL; (line = text_take_line(&rule)) != NULL;) {
        char *const path = line + strspn(line, " \t");
        char *end = path;
        for (const char *at = path; *at != '\0' && *at != ' '; ++at) {
            at += at[0] == '\\' && at[1] == ' ';
            *end++ = *at;
        }
        *end = '\0';
        put_stamp(path, stamps);
    }
}

/* A cache entry is the stamps, a NUL and the object. */
static bool is_fresh(const char *stamps) {
    Text now = {0};
    Path path;
    for (const char *at = stamps; (at = strchr(at, '\t')) != NULL; at = strchr(at, '\n')) {
        FORMAT(path.text, "%.*s", (int32_t)strcspn(at + 1, "\n"), at + 1);
        put_stamp(path.text, &now);
    }
    const bool same = strcmp(text_string(&now), stamps) == 0;
    text_free(&now);
    return same;
}

static bool run_nvcc(const Compilation *compilation, const Text *flags, const char *folder, Text *entry, Error *error) {
    const Path unit = path_join(folder, "unit.cu");
    const Path output = path_join(folder, "object");
    const Path listed = path_join(folder, "listed");
    const char *const fixed[] = {
        compilation->toolchain->nvcc.text, unit.text, "-o", output.text, "-MD", "-MF", listed.text};
    const char *const end = NULL;
    List arguments = {0};
    Text log = {0};
    Text rule = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); ++i) {
        LIST_PUSH(&arguments, fixed[i]);
    }
    EACH_STRING(flag, flags) {
        LIST_PUSH(&arguments, flag);
    }
    LIST_PUSH(&arguments, end);
    bool ok = file_write(unit.text, compilation->unit.bytes, compilation->unit.length, error) &&
              tool_run_within(NVCC_SECONDS, arguments.items, &log, error);
    if (!ok) {
        word_complaint(compilation, log.bytes, error);
    }
    ok = ok && check_knobs_count(compilation, text_string(&log), error) &&
         file_read(listed.text, MOST_OUTPUT_BYTES, &rule, error);
    stamp_dependencies(rule.bytes, entry);
    text_add(entry, "", 1);
    ok = ok && file_read(output.text, MOST_OUTPUT_BYTES, entry, error);
    list_free(&arguments);
    text_free(&log);
    text_free(&rule);
    return ok;
}

/* The file is read again afterwards, so that what is checked is what the rows name. */
static bool compile(const Compilation *compilation, const Text *flags, Text *entry, Error *error) {
    Path folder;
    KernelFile after = {0};
    if (!folder_create_temporary(&folder, error)) {
        return false;
    }
    const bool ok = run_nvcc(compilation, flags, folder.text, entry, error) &&
                    users_file_read(compilation->file->path.text, &after, error) &&
                    users_file_is_unchanged(&after, &compilation->plan, error);
    folder_remove(folder.text);
    kernel_file_free(&after);
    return ok;
}

bool compilation_fetch(const Compilation *compilation, Text *binary, Error *error) {
    static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH",
                                            "CPLUS_INCLUDE_PATH"};
    Text flags = {0};
    Text key = {0};
    Text entry = {0};
    list_flags(compilation, &flags);
    text_printf(&key, "file %s\n%s %s\n%s", compilation->plan.stated.label.text, compilation->toolchain->nvcc.text,
                compilation->toolchain->release, text_string(&compilation->unit));
    EACH_STRING(flag, &flags) {
        text_printf(&key, "%s\n", flag);
    }
    for (size_t i = 0; i < COUNT_OF(variables); ++i) {
        const char *const value = getenv(variables[i]);
        text_printf(&key, "%s\n", value != NULL ? value : "");
    }
    memory_require(!key.failed);
    bool ok = cache_load(key.bytes, &entry) && is_fresh(entry.bytes);
    if (!ok) {
        text_free(&entry);
        ok = compile(compilation, &flags, &entry, error);
        if (ok) {
            cache_store(key.bytes, entry.bytes, entry.length);
        }
    }
    const size_t start = strlen(text_string(&entry)) + 1;
    text_add(binary, text_string(&entry) + start, ok ? entry.length - start : 0);
    text_free(&flags);
    text_free(&key);
    text_free(&entry);
    return ok;
}
