/* Exports the table on show, and opens saved ones. */
#include "engine/jobs/signoff/saved.h"
#include "engine/jobs/summary/summary.h"
#include "engine/table/formats.h"
#include "tui/screen/actions.h"
#include "util/memory.h"

#include <ctype.h>

#define SUMMARY "summary"
#define EVERY_ROW "all rows"

/* A summary leaves most of the results out, so they still count as not exported. */
static void export_pending(App *app, View *view) {
    Table made = {0};
    Table summary = {0};
    const Table *const saved = app->exports_summary ? &summary : &made;
    Format format = FORMAT_CSV;
    Error error;
    if (format_of_path(app->pending_path, &format, &error) && view->ops->table(app, view, &made, &error) &&
        (!app->exports_summary || signoff_summarise(&made, &view->cards, &summary, &error)) &&
        table_save(saved, format, app->pending_path, &error)) {
        app_say(app, STYLE_GOOD, "Wrote %zu rows to %s%s", saved->rows, app->pending_path,
                view->filter[0] != '\0' ? ", the filtered ones too" : "");
        view->unexported &= app->exports_summary;
    } else {
        app_fail(app, &error);
    }
    table_free(&made);
    table_free(&summary);
}

static void export_to(App *app, View *view, const char *typed) {
    Error error;
    FORMAT(app->pending_path, "%s", path_as_typed(typed).text);
    if (!request_check_output(&app->options.request, app->pending_path, &error)) {
        app_say(app, STYLE_BAD, "Not exported: %s", error.message);
    } else if (*typed != '\0') {
        app_confirm(app, view, file_exists(app->pending_path) ? "That file exists. Overwrite it?" : NULL,
                    export_pending);
    }
}

static void ask_for_name(App *app, View *view, const char *choice) {
    const char *const title = view->ops->title;
    app->exports_summary = strcmp(choice, SUMMARY) == 0;
    if (!app->exports_summary && strcmp(choice, EVERY_ROW) != 0) {
        app_say(app, STYLE_WARN, "Not exported: choose " SUMMARY " or " EVERY_ROW ", and then name the file.");
        return;
    }
    app_ask_path(app, view, "Export to (.csv, .md, .json or .html):",
                 short_printf("%c%s%s.csv", tolower(*title), title + 1, app->exports_summary ? "-" SUMMARY : "").text,
                 export_to);
}

/* The Tune view's trials are few, and all of one problem. */
void files_ask_export(App *app, View *view) {
    Table made = {0};
    Error error;
    if (!view->ops->table(app, view, &made, &error)) {
        app_fail(app, &error);
    } else if (made.rows == 0) {
        app_say(app, STYLE_WARN, "There is nothing to export yet.");
    } else if (summary_table_exists(&made) && view->ops->command != COMMAND_TUNE) {
        prompt_open(&app->prompt, PROMPT_PICK, view, "Export:", "", ask_for_name);
        menu_add(&app->prompt.menu, "", SUMMARY, "the short table for a reviewer", 0);
        menu_add(&app->prompt.menu, "", EVERY_ROW, "with every column, to open or compare later", 0);
        prompt_show_menu(&app->prompt, SUMMARY);
    } else {
        ask_for_name(app, view, EVERY_ROW);
    }
    table_free(&made);
}

/* Returns the view that took it, or NULL. With `as_copy`, the caller keeps its table. */
static View *give_to_own_view(App *app, Table *table, const char *origin, const char *command, bool as_copy) {
    View *taker = NULL;
    if (table->rows == 0 || table_is_from_nvbench(table)) {
        return NULL;
    }
    Table given = as_copy ? table_copy(table) : *table;
    for (View *view = app->views; taker == NULL && view < app->views + app->view_count; ++view) {
        taker = view->ops->adopt != NULL && view->ops->adopt(app, view, &given, origin, command) ? view : NULL;
    }
    if (as_copy && taker == NULL) {
        table_free(&given);
    }
    return taker;
}

static void give_from_folders(App *app, SavedTables *opened, const char *const *paths, uint32_t count,
                              const char *command) {
    for (uint32_t i = 0; i < opened->count; ++i) {
        Path origin = path_join(paths[0], opened->names[i].text);
        Text own_command = {0};
        text_put(&own_command, "scanscope show");
        command_put_word(origin.text, &own_command);
        if (count > 1) {
            FORMAT(origin.text, "one of %u sign-offs", count);
        }
        View *const taker = give_to_own_view(app, &opened->tables[i], origin.text,
                                             count > 1 ? command : text_string(&own_command), true);
        if (taker != NULL) {
            taker->cards = saved_copy_cards(opened);
        }
        text_free(&own_command);
    }
}

/* A lone table goes to the view that is made for its kind, if there is one. All else is browsed, and a folder's checks
 * and times go to their own views too. */
bool files_open(App *app, const char *const *paths, uint32_t count, Error *error) {
    SavedTables opened;
    Text command = {0};
    const bool ok = saved_read(&opened, paths, count, app->options.request.threshold_percent, error);
    Text warnings = opened.warnings;
    opened.warnings = (Text){0};
    text_printf(&command, "scanscope %s", count == 2 && !opened.is_folder ? "diff" : "show");
    for (uint32_t i = 0; i < count; ++i) {
        command_put_word(paths[i], &command);
    }
    if (ok && opened.is_folder) {
        give_from_folders(app, &opened, paths, count, text_string(&command));
    }
    if (ok && !opened.is_folder && count == 1 &&
        give_to_own_view(app, &opened.tables[0], paths[0], text_string(&command), false) != NULL) {
        opened.count = 0;
    }
    for (View *view = app->views; ok && opened.count > 0 && view < app->views + app->view_count; ++view) {
        if (view->ops->browse != NULL) {
            view->ops->browse(app, view, &opened, text_string(&command));
        }
    }
    app_warn(app, &warnings);
    text_free(&warnings);
    text_free(&command);
    saved_free(&opened);
    return ok;
}

static void open_pending(App *app, View *view) {
    (void)view;
    Error error;
    if (!files_open(app, app->pending_paths.items, (uint32_t)app->pending_paths.count, &error)) {
        app_fail(app, &error);
    }
}

void files_open_asking(App *app, const char *const *paths, uint32_t count) {
    app->pending_paths.count = 0;
    for (uint32_t i = 0; i < count; ++i) {
        if (file_is_stream(paths[i])) {
            app_say(app, STYLE_BAD, "%s is no plain file", paths[i]);
            return;
        }
        LIST_PUSH(&app->pending_paths, paths[i]);
    }
    if (count > 0) {
        app_confirm(app, app->shown, app_has_unexported(app) ? FILES_MAY_REPLACE : NULL, open_pending);
    }
}

/* A name with spaces needs no quotes while it stands alone. */
static void open_typed(App *app, View *view, const char *typed) {
    (void)view;
    const Path whole = path_as_typed(typed);
    List words = {0};
    Error error;
    if (file_exists(whole.text)) {
        files_open_asking(app, (const char *[]){app_keep_text(app, whole.text)}, 1);
    } else if (app_split_words(app, typed, &words, &error)) {
        files_open_asking(app, words.items, (uint32_t)words.count);
    } else {
        app_fail(app, &error);
    }
    list_free(&words);
}

void files_ask_open(App *app, View *view) {
    app_ask(app, view, "Open a file, two files, or a folder:", "", open_typed);
    app->prompt.complete = complete_paths;
}
