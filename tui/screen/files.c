#include "tui/screen/files.h"

#include "engine/table/reader.h"
#include "tui/screen/work.h"

#include <ctype.h>
#include <stdlib.h>

static Results *results_of(App *app, ViewId view) {
    if (view == VIEW_VERIFY) {
        return &app->verify;
    }
    return view == VIEW_COMPARE ? &app->compare : NULL;
}

/* No shell has expanded what was typed. */
static void remember_path(App *app, const char *typed) {
    const char *const home = getenv("HOME");
    const bool tilde = home != NULL && strncmp(typed, "~/", 2) == 0;
    FORMAT(app->pending_path, "%s%s", tilde ? home : "", typed + tilde);
}

static void export_pending(App *app, const char *answer) {
    (void)answer;
    Results *const results = results_of(app, app->view);
    Table made = results != NULL ? sweep_report(&results->sweep) : table_bare(TABLE_POLICY);
    Format format = FORMAT_CSV;
    Error error;
    if (format_of_path(app->pending_path, &format, &error) &&
        (results != NULL || VIEWS[app->view]->table(app, &made, &error)) &&
        table_save(&made, format, app->pending_path, &error)) {
        app_say(app, STYLE_GOOD, "Wrote %zu rows to %s%s", made.rows, app->pending_path,
                app->filters[app->view][0] != '\0' ? ", the filtered ones too" : "");
        if (results != NULL) {
            results->unexported = false;
        }
    } else {
        app_say(app, STYLE_BAD, "%s", error.message);
    }
    table_free(&made);
}

static void export_to(App *app, const char *typed) {
    Error error;
    remember_path(app, typed);
    if (!request_check_output(&app->options->request, app->pending_path, &error)) {
        app_say(app, STYLE_BAD, "Not exported: %s", error.message);
    } else if (file_exists(app->pending_path)) {
        app_confirm(app, "That file exists. Overwrite it?", export_pending);
    } else if (*typed != '\0') {
        export_pending(app, "");
    }
}

void files_ask_export(App *app) {
    const Results *const results = results_of(app, app->view);
    if (results != NULL && results->sweep.table.rows == 0) {
        app_say(app, STYLE_WARN, "There is nothing to export yet.");
        return;
    }
    ShortText name;
    FORMAT(name.text, "%c%s.csv", tolower(*VIEWS[app->view]->title), VIEWS[app->view]->title + 1);
    app_ask(app, "Export to (.csv, .md or .json):", name.text, export_to);
}

static bool adopt(App *app, Table *table, const char *origin, Error *error) {
    const ViewId view = table->kind == TABLE_VERIFY ? VIEW_VERIFY : VIEW_COMPARE;
    if (table->kind == TABLE_POLICY || table_is_foreign(table) || table->rows == 0) {
        table_free(table);
        return FAIL(error, ERROR_INPUT, "%s holds no verification or comparison made by scanscope", origin);
    }
    Results *const results = results_of(app, view);
    results_clear(results);
    results->sweep.table = *table;
    FORMAT(results->origin, "%s", origin);
    app->cursors[view] = (Cursor){0};
    app_show(app, view);
    return true;
}

bool files_open(App *app, const char *path, Error *error) {
    Table table;
    return table_read(&table, path, error) && adopt(app, &table, path, error);
}

/* An empty path stands for the recorded results. */
static void open_pending(App *app, const char *answer) {
    (void)answer;
    Table table;
    Error error;
    const bool ok = app->pending_path[0] != '\0'
                        ? files_open(app, app->pending_path, &error)
                        : table_recorded(&table, app->view == VIEW_VERIFY ? TABLE_VERIFY : TABLE_COMPARE, &error) &&
                              adopt(app, &table, "shipped with scanscope", &error);
    if (!ok) {
        app_say(app, STYLE_BAD, "%s", error.message);
    }
}

static void open_unless_lossy(App *app, bool lossy) {
    if (lossy) {
        app_confirm(app, "This may replace results that were not exported. Go on?", open_pending);
    } else {
        open_pending(app, "");
    }
}

static void open_typed(App *app, const char *typed) {
    if (*typed != '\0') {
        remember_path(app, typed);
        open_unless_lossy(app, app->verify.unexported || app->compare.unexported);
    }
}

void files_ask_open(App *app) {
    app_ask(app, "Open a saved .csv or .json:", "", open_typed);
}

void files_open_recorded(App *app) {
    app->pending_path[0] = '\0';
    open_unless_lossy(app, (app->view == VIEW_VERIFY ? &app->verify : &app->compare)->unexported);
}
