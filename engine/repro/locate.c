#include "engine/repro/locate.h"

#include "engine/compile/nvcc_path.h"
#include "util/printable.h"
#include "util/tool.h"

#include <inttypes.h>

enum { MOST_ITEMS = 1 << 28, MOST_PTX_BYTES = 256 << 20, RUN_SECONDS = 60 };

#define LOOP_LIMIT_NS UINT64_C(1500000000)
#define REPORT_MARK "========="

bool locate_is_wanted(const Repro *repro) {
    const Showing showing = showing_of(&repro->outcome);
    return plan_is_of_file(&repro->item.plan) && (showing == SHOWS_FAULT || showing == SHOWS_HANG) &&
           strstr(repro->outcome.detail, "on the host") == NULL;
}

/* Whether the line is a branch to a label that came before it in this function. */
static bool goes_back(const char *line, const Text *labels) {
    const char *const branch = strstr(line, "bra");
    if (branch == NULL || branch == line || strchr(" \t", branch[-1]) == NULL || strchr(" \t.", branch[3]) == NULL) {
        return false;
    }
    const char *target = branch + strcspn(branch, " \t");
    target += strspn(target, " \t");
    return strstr(text_string(labels), short_printf(" %.*s:", (int32_t)strcspn(target, "; \t"), target).text) != NULL;
}

/* nvcc writes a function's opening brace, and no other, alone in the first column after its parameters. */
void locate_limit_loops(char *ptx, uint64_t limit_ns, Text *out) {
    Text labels = {0};
    bool awaits_body = false;
    for (char *line = NULL; (line = text_take_line(&ptx)) != NULL;) {
        const char *const start = line + strspn(line, " \t");
        const size_t word = strcspn(start, ": \t");
        if (start[word] == ':') {
            text_printf(&labels, " %.*s:", (int32_t)word, start);
        }
        if (goes_back(line, &labels)) {
            text_printf(out,
                        "mov.u64 %%ss_age, %%globaltimer; sub.u64 %%ss_age, %%ss_age, %%ss_birth;\n"
                        "setp.gt.u64 %%ss_late, %%ss_age, %" PRIu64 "; @%%ss_late trap;\n",
                        limit_ns);
        }
        text_printf(out, "%s\n", line);
        awaits_body = (awaits_body || strstr(line, ".entry ") != NULL || strstr(line, ".func ") != NULL) &&
                      strchr(line, ';') == NULL;
        if (awaits_body && strcmp(line, "{") == 0) {
            awaits_body = false;
            text_free(&labels);
            text_put(out, ".reg .u64 %ss_birth, %ss_age; .reg .pred %ss_late; mov.u64 %ss_birth, %globaltimer;\n");
        }
    }
    text_free(&labels);
}

static bool run_in(const char *folder, const Text *script, Text *log, Error *error) {
    const char *const arguments[] = {"sh", "-ec", "cd \"$0\"; eval \"$1\"", folder, text_string(script), NULL};
    return tool_run_within(NVCC_SECONDS, arguments, log, error);
}

/* nvcc prints its steps, each after "#$ ". The first are assignments, of which only the paths are fit for a shell. */
static void split_at_assembler(char *steps, Text scripts[2]) {
    uint32_t part = 0;
    for (char *line = NULL; (line = text_take_line(&steps)) != NULL;) {
        if (strncmp(line, "#$ ", 3) != 0 || strncmp(line, "#$ rm ", 6) == 0) {
            continue;
        }
        line += 3;
        const size_t name = strspn(line, "_ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        part |= strncmp(line, "ptxas ", 6) == 0;
        const bool is_path = name >= 4 && strncmp(line + name - 4, "PATH=", 5) == 0;
        for (uint32_t i = 0; is_path && i < 2; ++i) {
            text_printf(&scripts[i], "export %.*s=", (int32_t)name, line);
            text_put_quoted(&scripts[i], line + name + 1);
            text_put(&scripts[i], "\n");
        }
        if (line[name] != '=') {
            text_printf(&scripts[part], "%s\n", line);
        }
    }
}

static bool edit_ptx(const char *path, Error *error) {
    Text ptx = {0};
    Text edited = {0};
    bool ok = file_read(path, MOST_PTX_BYTES, &ptx, error);
    locate_limit_loops(ptx.bytes, LOOP_LIMIT_NS, &edited);
    ok = ok && file_write(path, text_string(&edited), edited.length, error);
    text_free(&ptx);
    text_free(&edited);
    return ok;
}

bool locate_build(const Repro *repro, const Program *program, const Sources *sources, const char *folder,
                  Error *error) {
    Text command = {0};
    Text steps = {0};
    Text scripts[2] = {{0}};
    Text log = {0};
    text_printf(&command, "%s -lineinfo --keep --dryrun", text_string(&program->build));
    bool ok = (repro->item.plan.problem.n <= MOST_ITEMS || FAIL(error, ERROR_TOO_LARGE, "the case is too large")) &&
              program_save(program, sources, folder, error) && run_in(folder, &command, &steps, error);
    split_at_assembler(steps.bytes, scripts);
    ok = ok && run_in(folder, &scripts[0], &log, error) &&
         edit_ptx(path_join(folder, short_printf("%s.ptx", program->name.text).text).text, error) &&
         run_in(folder, &scripts[1], &log, error);
    text_free(&command);
    text_free(&steps);
    text_free(&scripts[0]);
    text_free(&scripts[1]);
    text_free(&log);
    return ok;
}

/* A frame's line ends in " in mine.cu:12". */
static ShortText place_in(const char *line, const KernelFile *file) {
    const char *place = NULL;
    for (const char *at = line; (at = strstr(at, " in ")) != NULL; at += strlen(" in ")) {
        place = path_name(at + strlen(" in "));
    }
    const char *const colon = place != NULL ? strrchr(place, ':') : NULL;
    return colon != NULL && kernel_file_has(file, short_printf("%.*s", (int32_t)(colon - place), place).text)
               ? short_printf("%s", place)
               : (ShortText){""};
}

/* Blocks that wait for one which faulted reach the time limit too, so a trap counts only if nothing else is found. */
bool locate_read_report(char *report, const KernelFile *file, Showing showing, char *found, size_t size) {
    const char *what = "";
    *found = '\0';
    for (char *line = NULL; (line = text_take_line(&report)) != NULL;) {
        if (strncmp(line, REPORT_MARK " ", strlen(REPORT_MARK " ")) != 0) {
            continue;
        }
        line += strlen(REPORT_MARK " ");
        what = *line != ' ' ? line : what;
        const bool is_trap = strcasestr(what, "trap") != NULL;
        const ShortText place = strstr(line, "Host Frame") == NULL ? place_in(line, file) : (ShortText){""};
        if (*line == ' ' && place.text[0] != '\0' && (!is_trap || *found == '\0')) {
            format_into(found, size, "%s: %s", place.text,
                        !is_trap                ? what
                        : showing == SHOWS_HANG ? "a thread never leaves the loop that ends here"
                                                : "a thread traps here, or never leaves the loop that ends here");
            if (!is_trap) {
                return true;
            }
        }
    }
    return *found != '\0';
}

/* The tool comes with the toolkit, beside nvcc. `timeout` ends it, since one that is overdue would end the worker. */
bool locate_run(const Repro *repro, const Program *program, const char *folder, char *found, size_t size,
                Error *error) {
    Path nvcc;
    KernelFile file = {0};
    Text report = {0};
    bool ok = nvcc_find(&nvcc, error) && kernel_file_read(repro->source.text, &file, error);
    const Path tools = path_folder(nvcc.text);
    const Path path = path_join(folder, program->name.text);
    const ShortText seconds = short_printf("%d", RUN_SECONDS);
    const char *const script = "PATH=$PATH:$2; command -v compute-sanitizer || exit; "
                               "timeout --foreground --signal=KILL $0 compute-sanitizer --report-api-errors no "
                               "--show-backtrace device \"$1\"; :";
    const char *const arguments[] = {"sh", "-c", script, seconds.text, path.text, tools.text, NULL};
    ok = ok && (tool_run_within(2 * RUN_SECONDS, arguments, &report, error) ||
                FAIL(error, ERROR_UNAVAILABLE, "compute-sanitizer is not in PATH or beside nvcc"));
    const bool has_hung = strstr(text_string(&report), "FAIL: the kernel hangs") != NULL;
    ok = ok && (locate_read_report(report.bytes, &file, program->showing, found, size) ||
                FAIL(error, ERROR_UNAVAILABLE, "%s",
                     has_hung ? "no thread is in a loop, so they wait at a barrier, or the host does"
                              : "under compute-sanitizer it did not fail at a line of the file"));
    kernel_file_free(&file);
    text_free(&report);
    return ok;
}
