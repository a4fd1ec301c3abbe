/* The : line, which takes what a shell would give scanscope, and the key that shows such a line for the view. */
#include "tui/screen/actions.h"
#include "util/memory.h"
#include "util/printable.h"

enum { MOST_HISTORY_LINES = 200 };

static void remember(App *app, const char *line) {
    const List *const lines = &app->history;
    if (*line != '\0' && (lines->count == 0 || strcmp(*LIST_AT(lines, const char *, lines->count - 1), line) != 0)) {
        const char *const kept = app_keep_text(app, line);
        LIST_PUSH(&app->history, kept);
    }
}

/* Earlier lines outlast the screen, in a file of the cache. A history that cannot be read or written is only a shorter
 * one, so neither is reported. */
static const List *history_lines(App *app) {
    const Path folder = folder_of_cache();
    Text text = {0};
    if (app->history.count == 0 && folder.text[0] != '\0' &&
        file_read(path_join(folder.text, "history").text, (size_t)MOST_HISTORY_LINES * PROMPT_BYTES, &text,
                  &(Error){0})) {
        char line[PROMPT_BYTES];
        for (const char *rest = text_string(&text); text_split(&rest, "\n", line, sizeof line);) {
            remember(app, line);
        }
    }
    text_free(&text);
    return &app->history;
}

static void history_add(App *app, const char *line) {
    const List *const lines = history_lines(app);
    const Path folder = folder_of_cache();
    Text text = {0};
    remember(app, line);
    for (size_t i = lines->count - MIN(lines->count, MOST_HISTORY_LINES); i < lines->count; ++i) {
        text_printf(&text, "%s\n", *LIST_AT(lines, const char *, i));
    }
    (void)(folder.text[0] != '\0' && folder_create(folder.text, &(Error){0}) &&
           file_write(path_join(folder.text, "history").text, text_string(&text), text.length, &(Error){0}));
    text_free(&text);
}

static bool check_flags(const Options *typed, Error *error) {
    static const char *const headless[] = {"--output",         "--format", "--fail-on-slow",
                                           "--fail-on-change", "--ascii",  "--version"};
    for (const GivenFlag *flag = typed->given; flag < typed->given + typed->given_count; ++flag) {
        for (size_t i = 0; i < COUNT_OF(headless); ++i) {
            if (strcmp(flag->name, headless[i]) == 0) {
                return FAIL(error, ERROR_INPUT, "%s works only from a shell%s", flag->name,
                            i < 2 ? "; here, e exports" : "");
            }
        }
        if (flag->value != NULL && (strcmp(flag->value, "-") == 0 || file_is_stream(flag->value))) {
            return FAIL(error, ERROR_INPUT, "%s: the screen reads and writes only plain files", flag->name);
        }
    }
    return true;
}

static View *view_for(const App *app, CommandId command) {
    for (View *view = app->views; view < app->views + app->view_count; ++view) {
        if (view->ops->command == command) {
            return view;
        }
    }
    return NULL;
}

static void say_warnings(App *app, const Options *typed, bool runs) {
    const ShortText idle = request_idle_flags(&typed->request, &(Axis){1, {app->problem.primitive}});
    Text warnings = {0};
    if (!runs && idle.text[0] != '\0') {
        text_put_line(&warnings, "%s: no effect while the primitive is %s", idle.text,
                      names_at(&PRIMITIVE_NAMES, app->problem.primitive));
    }
    options_warnings(runs ? typed : &app->options, &warnings);
    app_warn(app, &warnings);
    text_free(&warnings);
}

/* A job runs just as it was typed. Any other line changes the screen's flags, and goes to its command's view. */
static bool obey(App *app, Options *typed, Error *error) {
    const bool opens = typed->command == COMMAND_SHOW || typed->command == COMMAND_DIFF;
    View *const view = typed->command == COMMAND_SCREEN || opens ? app->shown : view_for(app, typed->command);
    if (view == NULL) {
        return FAIL(error, ERROR_INPUT, "%s runs only from a shell%s", COMMANDS[typed->command].name,
                    typed->command == COMMAND_SIGNOFF ? "; here, a in the Device view signs off"
                                                      : "; O opens what it saves");
    }
    const bool runs = view->ops->command == typed->command && view->ops->run != NULL;
    if (!check_flags(typed, error) || ((runs || opens) && !options_check(typed, error))) {
        return false;
    }
    if (runs) {
        app->typed_job = *typed;
        app->typed_line = *LIST_AT(&app->history, const char *, app->history.count - 1);
        view->ops->run(app, view);
    } else if (settings_add(app, typed->given, typed->given_count, error)) {
        app_show(app, view);
    } else {
        return false;
    }
    say_warnings(app, typed, runs);
    if (typed->file_count > 0) {
        files_open_asking(app, typed->files, typed->file_count);
    }
    return true;
}

static bool take_words(App *app, char *const *arguments, Error *error) {
    Options typed;
    arguments += arguments[0] != NULL && strcmp(arguments[0], "scanscope") == 0;
    const char *const alone = arguments[0] != NULL && arguments[1] == NULL ? arguments[0] : "";
    if (strcmp(alone, "q") == 0 || strcmp(alone, "quit") == 0) {
        app_ask_to_quit(app, app->shown);
        return true;
    }
    if (strcmp(alone, "reset") == 0) {
        return settings_drop(app, NULL, error);
    }
    if (!options_read(&typed, arguments, error)) {
        return false;
    }
    if (typed.help) {
        options_help(typed.command, app_page(app, "Help"));
    }
    return typed.help || obey(app, &typed, error);
}

static void take_line(App *app, View *view, const char *line) {
    (void)view;
    const char *const end = NULL;
    List words = {0};
    Error error;
    history_add(app, line);
    const bool is_split = app_split_words(app, line, &words, &error);
    LIST_PUSH(&words, end);
    if (!is_split || !take_words(app, words.items, &error)) {
        app_fail(app, &error);
    }
    list_free(&words);
}

void command_line_ask(App *app, View *view) {
    app_ask(app, view, ":", "", take_line);
    app->prompt.complete = complete_command;
    app->prompt.history = history_lines(app);
}

/* Lines end in a backslash, so that what is copied from the screen still runs. They break only before a flag. */
static void put_wrapped(const char *command, int32_t width, Text *out) {
    size_t used = 0;
    bool quoted = false;
    for (const char *at = command; *at != '\0'; ++at, ++used) {
        const char *const next = strstr(at + 1, " --");
        const size_t length = next != NULL ? (size_t)(next - at) : strlen(at);
        if (!quoted && strncmp(at, " --", 3) == 0 && used + length + 2 > (size_t)width) {
            text_put(out, " \\\n ");
            used = 1;
        }
        quoted ^= *at == '\'' && (quoted || at[-1] != '\\');
        text_add(out, at, 1);
    }
}

void command_line_show(App *app, View *view) {
    Text command = {0};
    Text remark = {0};
    if (view->command.length > 0) {
        text_put(&command, view->command.bytes);
    } else if (view->ops->put_command != NULL) {
        view->ops->put_command(app, view, &command, &remark);
    } else {
        text_printf(&command, "scanscope %s", COMMANDS[view->ops->command].name);
    }
    Text *const page = app_page(app, "The same from a shell");
    text_put(page, "\n");
    put_wrapped(text_string(&command), app->width, page);
    text_printf(page, "%s%s", remark.length > 0 ? "\n\n" : "", text_string(&remark));
    text_free(&remark);
    text_put(page, "\n\nIt is also at the end of the history: press : and then Up to change it and run it here.\n");
    char *line = command.bytes;
    for (char *next = NULL; line != NULL && command.length < PROMPT_BYTES; line = next) { /* `:` runs one command */
        next = strstr(line, " && scanscope ");
        if (next != NULL) {
            *next = '\0';
            next += strlen(" && ");
        }
        history_add(app, line);
    }
    text_free(&command);
}
