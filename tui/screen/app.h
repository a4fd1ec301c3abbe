/* The application's state, and what its views may ask of it. */
#ifndef TUI_APP_H
#define TUI_APP_H

#include "engine/jobs/policy/lookup.h"
#include "engine/jobs/sweep.h"
#include "engine/table/display.h"
#include "tui/cli/options.h"
#include "tui/screen/draw.h"
#include "tui/screen/keymap.h"

typedef struct App App;

typedef struct {
    const char *title;
    void (*enter)(App *app); /* when it comes into view, or the chosen problem changes */
    void (*draw)(App *app, Rect body);
    void (*act)(App *app, Action action); /* for the actions that the application leaves to it */
    void (*click)(App *app, int32_t x);   /* at that column of its list; the cursor is already on the row */
    bool (*table)(App *app, Table *table,
                  Error *error); /* makes what it exports; NULL for the views of Results, and Tune */
} ViewOps;

extern const ViewOps POLICIES_VIEW, VERIFY_VIEW, COMPARE_VIEW, TUNE_VIEW, DEVICE_VIEW;

/* A place in a list, and where that list was last drawn. */
typedef struct {
    int32_t row, top;
    int32_t column, left;
    Rect area;
} Cursor;

typedef struct {
    Sweep sweep;     /* its table may also come from a file */
    char origin[96]; /* that file's name; empty for results made here */
    bool unexported;
    bool stale; /* `lines` and `view` are to be made again */
    List lines; /* of size_t: the first row of each line shown */
    Display display;
    uint32_t sort;
} Results;

typedef void Answered(App *app, const char *text);

/* A question on the status line: one to type an answer to, or one for y or n. */
typedef struct {
    Answered *answered; /* NULL while there is none */
    bool yes_or_no;
    char question[200];
    char text[1024];
    size_t caret;   /* a byte offset into `text` */
    bool untouched; /* typing replaces the suggestion */
} Prompt;

typedef struct {
    Policy policy;
    Problem problem; /* that the policy was made for, with the SM below */
    uint32_t sm;
    double due; /* when to try it; 0 if that has begun */
    Sweep trial;
    Sweep search;
} Tuning;

struct App {
    const Options *options;
    ViewId view;
    bool quit;

    Runner prober; /* open until the inventory arrives */
    Inventory inventory;
    bool has_device;
    DeviceInfo device;
    Table devices;
    Action postponed; /* until then */

    Problem problem; /* chosen; it follows from view to view */
    uint32_t sm, second_sm;
    bool sm_chosen, by_sm, with_cub;
    Level level;
    uint32_t profile, chart;
    Layers layers;
    Lookup lookup;

    Cursor cursors[VIEW_COUNT];
    char filters[VIEW_COUNT][64];
    Results verify, compare;
    Tuning tuning;

    Prompt prompt;
    char pending_path[1024]; /* what a question for y or n is about */
    ShortText page_title;
    Text page; /* shown over the view unless empty */
    int32_t page_top;
    char message[ERROR_MESSAGE_BYTES];
    Style message_style;
};

extern const ViewOps *const VIEWS[VIEW_COUNT];

void app_say(App *app, Style style, const char *format, ...) __attribute__((format(printf, 3, 4)));
void app_ask(App *app, const char *question, const char *suggestion, Answered *answered);
void app_confirm(App *app, const char *question, Answered *confirmed);

/* Starts a page, and returns its text to fill. */
Text *app_page(App *app, const char *title);
void app_show(App *app, ViewId view);

/* The chosen problem with the command line's form, and what it selects. */
Problem app_problem(const App *app);
SmLimits app_limits(const App *app, uint32_t sm);
Selection app_selection(const App *app, Force force);
const char *app_profile_name(const App *app);
bool app_load_layers(App *app, Error *error);
void app_next_profile(App *app);

/* The command line's request, narrowed to the chosen primitive, SM and profile. */
Request app_request(const App *app);

/* The values that rows and columns offer: those of the command line or the defaults, and the chosen one. */
Axis app_axis(const App *app, AxisId id);

/* Moves a cursor among `count` rows. False if the action is not such a move. */
bool cursor_move(Cursor *cursor, Action action, int32_t count);

#endif
