#include "tui/screen/files.h"

#include "engine/table/reader.h"

#include <ctype.h>
#include <stdlib.h>

Path files_path_of(const char *typed) {
    const char *const home = getenv("HOME");
    const bool tilde = home != NULL && strncmp(typed, "~/", 2) == 0;
    Path path;
    FORMAT(path.text, "%s%s", tilde ? home : "", typed + tilde);
    return path;
}

static void remember_path(App *app, const char *typed) {
    FORMAT(app->pending_path, "%s", files_path_of(typed).text);
}

static void export_pending(App *app, View *view, const char *answer) {
    (void)answer;
    Table made = table_bare(TABLE_POLICY);
    Format format = FORMAT_CSV;
    Error error;
    if (format_of_path(app->pending_path, &format, &error) && view->ops->table(app, view, &made, &error) &&
        table_save(&made, format, app->pending_path, &error)) {
        app_say(app, STYLE_GOOD, "Wrote %zu rows to %s%s", made.rows, app->pending_path,
                view->filter[0] != '\0' ? ", the filtered ones too" : "");
        view->unexported = false;
    } else {
        app_say(app, STYLE_BAD, "%s", error.message);
    }
    table_free(&made);
}

static void export_to(App *app, View *view, const char *typed) {
    Error error;
    remember_path(app, typed);
    if (!request_check_output(&app->options->request, app->pending_path, &error)) {
        app_say(app, STYLE_BAD, "Not exported: %s", error.message);
    } else if (file_exists(app->pending_path)) {
        app_confirm(app, view, "That file exists. Overwrite it?", export_pending);
    } else if (*typed != '\0') {
        export_pending(app, view, "");
    }
}

void files_ask_export(App *app, View *view) {
    Table made = table_bare(TABLE_POLICY);
    Error error;
    if (!view->ops->table(app, view, &made, &error)) {
        app_say(app, STYLE_BAD, "%s", error.message);
    } else if (made.rows == 0) {
        app_say(app, STYLE_WARN, "There is nothing to export yet.");
    } else {
        const char *const title = view->ops->title;
        app_ask(app, view,
                "Export to (.csv, .md, .json or .html):", short_printf("%c%s.csv", tolower(*title), title + 1).text,
                export_to);
    }
    table_free(&made);
}

bool files_open(App *app, const char *path, Error *error) {
    Table table;
    if (!table_read(&table, path, error)) {
        return false;
    }
    for (View *view = app->views; view < app->views + app->view_count; ++view) {
        if (view->ops->adopt != NULL && table.rows > 0 && !table_is_foreign(&table) &&
            view->ops->adopt(app, view, &table, path)) {
            return true;
        }
    }
    table_free(&table);
    return FAIL(error, ERROR_INPUT, "%s holds no result of verify, compare or why made by scanscope", path);
}

static void open_pending(App *app, View *view, const char *answer) {
    (void)view;
    (void)answer;
    Error error;
    if (!files_open(app, app->pending_path, &error)) {
        app_say(app, STYLE_BAD, "%s", error.message);
    }
}

static void open_typed(App *app, View *view, const char *typed) {
    remember_path(app, typed);
    if (*typed != '\0' && app_has_unexported(app)) {
        app_confirm(app, view, FILES_MAY_REPLACE, open_pending);
    } else if (*typed != '\0') {
        open_pending(app, view, "");
    }
}

void files_ask_open(App *app, View *view) {
    app_ask(app, view, "Open a saved .csv or .json:", "", open_typed);
}
