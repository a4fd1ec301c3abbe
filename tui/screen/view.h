/* What a view is. The screen knows views only through this, and each keeps its state to itself. */
#ifndef TUI_SCREEN_VIEW_H
#define TUI_SCREEN_VIEW_H

#include "engine/saved/saved.h"
#include "tui/cli/options.h"
#include "tui/screen/layout.h"

typedef struct App App;
typedef struct View View;

typedef enum {
    TRAIT_NONE = 0,
    TRAIT_PROBLEM = 1, /* it shows the chosen problem */
    TRAIT_SELECTS = 2, /* it shows what is selected at the chosen size */
    TRAIT_LISTS = 4,   /* its rows are problems */
    TRAIT_STARTS_HIDDEN = 8,
    TRAIT_MATCHES = 16,     /* its cursor is on some contestants of one problem */
    TRAIT_ANY_VIEW = 32,    /* every view has this one */
    TRAIT_ONE_DENSITY = 64, /* it runs one density of the data, so the header names that */
    TRAIT_FILTERS = 128
} Trait;

/* The order of keys in the footer and the help. */
typedef enum {
    RANK_ESSENTIAL,
    RANK_JOB,
    RANK_EXPORT,
    RANK_MAIN,
    RANK_PICK,
    RANK_OPTION,
    RANK_ROWS,
    RANK_RARE,
    RANK_MOVE,
    RANK_COUNT
} Rank;

/* `view` is the one that the key belongs to, which may not be on show. */
typedef void Press(App *app, View *view);

typedef struct {
    Rank rank;
    int32_t key;
    const char *footer; /* NULL to leave it to the help */
    const char *help;
    Press *press;
    uint32_t reach; /* it also works in any view that has all of these traits */
    Move move;      /* in place of `press` */
} Binding;

typedef enum { PUMP_IDLE, PUMP_WAITING, PUMP_CHANGED } Pumped;

typedef struct {
    const char *doing;
    double share;
    ShortText detail;
} Progress;

/* The request for those contestants, with room for the text that it borrows. */
typedef struct {
    Request request;
    char policies[SIDE_COUNT][1024];
    ShortText items[FIELD_COUNT];
} ShownMatch;

/* The row of results under the cursor. */
typedef struct {
    const Table *table; /* NULL if there is none */
    size_t row;
    bool is_chosen; /* it is of the chosen problem */
} RowShown;

typedef struct {
    const char *title;
    CommandId command; /* that does its work from a shell */
    uint32_t traits;
    size_t state_bytes;      /* zeroed, for `view->own` */
    const Binding *bindings; /* they end with an empty entry */
    void (*draw)(App *app, View *view, Rect body);
    void (*move)(App *app, View *view, Move move);                   /* MOVE_NONE after a click or a new filter */
    bool (*table)(App *app, View *view, Table *table, Error *error); /* makes what it exports */
    void (*close)(View *view);

    /* The rest may be NULL. */
    void (*open)(App *app, View *view);
    void (*enter)(App *app, View *view);            /* when it comes into view, or the chosen problem changes */
    void (*click)(App *app, View *view, int32_t x); /* at that column of its list; the cursor is already on the row */
    Press *paste;                                   /* opens a prompt for pasted text */
    RowShown (*row)(App *app, View *view);
    bool (*match)(App *app, View *view, ShownMatch *match, Error *error); /* with TRAIT_MATCHES */
    /* Appends the command line for what it shows, unless `view->command` has it, and a remark on what that leaves out.
     */
    void (*put_command)(App *app, View *view, Text *command, Text *remark);
    /* Takes a saved table, if it is its kind. `command` shows it from a shell. */
    bool (*adopt)(App *app, View *view, Table *table, const char *origin, const char *command);
    void (*browse)(App *app, View *view, SavedTables *opened, const char *command); /* takes any saved tables */

    Press *run;                                             /* starts the job that was typed on the : line */
    Pumped (*pump)(App *app, View *view);                   /* takes in what its work has found, without waiting */
    bool (*progress)(const View *view, Progress *progress); /* true while it has a job on the device */
    bool (*cancel)(App *app, View *view);                   /* true if it had one */
} ViewOps;

struct View {
    const ViewOps *ops;
    void *own;
    bool hidden;
    Cursor cursor;
    char filter[64];
    bool stale; /* its rows or its filter have changed since it listed its lines */
    bool unexported;
    Text command;        /* that gives its rows from a shell; empty if they came from none */
    Table cards;         /* of the sign-off that its rows came from; else it has no rows */
    const char *heading; /* the whole header, in place of a problem; or NULL */
    const char *mode;    /* words for the header of every view; or NULL */
};

#endif
