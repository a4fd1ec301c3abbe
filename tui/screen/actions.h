/* What the user can do from any view: change the flags and the problem, choose trees, open and export files, and type a
 * command. */
#ifndef TUI_SCREEN_ACTIONS_H
#define TUI_SCREEN_ACTIONS_H

#include "tui/screen/app.h"

/* Chooses the problem that the flags name. */
bool settings_open(App *app, Error *error);

/* These flags replace any earlier ones of their names. On failure nothing changes, here and below. */
bool settings_add(App *app, const GivenFlag *flags, uint32_t count, Error *error);

/* `value` is NULL for a switch. */
bool settings_set(App *app, const char *flag, const char *value, Error *error);

/* NULL drops every flag. */
bool settings_drop(App *app, const char *flag, Error *error);

/* Returns the values that rows and columns offer: those of the command line or the defaults, and the chosen one. */
Axis settings_values(const App *app, FieldId id);

/* Changes one field of the chosen problem. Others go back to their defaults if it would otherwise be invalid. */
bool settings_choose(App *app, FieldId id, uint64_t value, Error *error);

/* Chooses the next value that the field offers, or the one before. */
void settings_step(App *app, FieldId id, bool backwards);

/* A picker is named by a FieldId, or by one of the values below. */
typedef uint32_t PickerId;

enum { PICKER_ENGINE = FIELD_COUNT, PICKER_TREE, PICKER_PROFILE, PICKER_DEVICE, PICKER_ANY };

void pickers_open(App *app, PickerId picker);

#define TREES_TOOLKIT "toolkit"

/* Chooses the trees that a request names: its subject, or none for our kernels, and perhaps its reference too. */
void trees_follow(App *app, const Request *request, bool with_second);

/* Takes a folder as it was typed, TREES_TOOLKIT, or "" for none. */
void trees_choose(App *app, Side side, const char *typed);

/* Returns the folder in that form; the toolkit's if there was none. */
const char *trees_last_choice(const App *app, Side side);

Press trees_ask_for_subject, trees_ask_for_second;
Pumped trees_pump(App *app);
bool trees_progress(const App *app, Progress *progress);

/* Returns true if a tree was being asked. */
bool trees_cancel(App *app);

#define FILES_MAY_REPLACE "This may replace results that were not exported. Go on?"

Press files_ask_export, files_ask_open;

/* Takes what saved_read does, and gives it to the views that show it. */
bool files_open(App *app, const char *const *paths, uint32_t count, Error *error);

/* Opens them after asking, if that could replace results. The texts must last as long as the screen. */
void files_open_asking(App *app, const char *const *paths, uint32_t count);

Press command_line_ask, command_line_show;

#endif
