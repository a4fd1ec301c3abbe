#include "tui/screen/history.h"

#include "tui/screen/settings.h"

enum { MOST_LINES = 200 };

static bool append(App *app, const char *line) {
    const List *const lines = &app->history;
    const bool repeats = lines->count > 0 && strcmp(*LIST_AT(lines, const char *, lines->count - 1), line) == 0;
    const char *const kept = *line != '\0' && !repeats ? settings_keep(app, line) : NULL;
    return *line == '\0' || repeats || (kept != NULL && LIST_ADD(&app->history, kept, &(Error){0}));
}

/* A history that cannot be read or written is only a shorter one, so neither is reported. */
const List *history_lines(App *app) {
    const Path folder = folder_of_cache();
    Text text = {0};
    if (app->history.count == 0 && folder.text[0] != '\0' &&
        file_read(path_join(folder.text, "history").text, (size_t)MOST_LINES * PROMPT_BYTES, &text, &(Error){0})) {
        char line[PROMPT_BYTES];
        for (const char *rest = text_string(&text); text_split(&rest, "\n", line, sizeof line);) {
            (void)append(app, line);
        }
    }
    text_free(&text);
    return &app->history;
}

bool history_add(App *app, const char *line) {
    const List *const lines = history_lines(app);
    const Path folder = folder_of_cache();
    Text text = {0};
    const bool ok = append(app, line);
    for (size_t i = lines->count - MIN(lines->count, MOST_LINES); i < lines->count; ++i) {
        text_printf(&text, "%s\n", *LIST_AT(lines, const char *, i));
    }
    (void)(folder.text[0] != '\0' && folder_create(folder.text, &(Error){0}) &&
           file_write(path_join(folder.text, "history").text, text_string(&text), text.length, &(Error){0}));
    text_free(&text);
    return ok;
}
