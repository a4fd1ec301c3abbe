/* What all views share: the device, the chosen problem, the profiles, the jobs, and the status line. */
#ifndef TUI_SCREEN_APP_H
#define TUI_SCREEN_APP_H

#include "engine/jobs/policy/lookup.h"
#include "engine/jobs/probe/probe.h"
#include "engine/jobs/source/source_job.h"
#include "tui/cli/options.h"
#include "tui/screen/draw.h"
#include "tui/screen/prompt.h"

/* A CCCL tree that the user chose. */
typedef struct {
    Path folder; /* "" for the toolkit's */
    SourceJob job;
} ChosenTree;

struct App {
    Options options;   /* the screen's flags */
    Options typed_job; /* the last job that was typed on the : line */
    const char *typed_line;
    List kept_texts; /* of char *: all that those two and the history borrow */
    List history;
    int32_t width; /* of the terminal */
    View *views, *shown;
    uint32_t view_count;
    bool quit;

    Runner prober; /* open until the inventory arrives */
    Inventory inventory;
    bool has_device;
    DeviceInfo device;

    Problem problem; /* chosen; it follows from view to view */
    uint32_t sm;
    bool sm_chosen;
    uint32_t profile;
    Layers layers;
    uint32_t generation; /* it rises when another profile or device may select otherwise */
    Lookup lookup;
    ChosenTree trees[SIDE_COUNT];    /* SIDE_CMP is the subject, and SIDE_REF a second one to set beside it */
    ChosenTree asked[SIDE_COUNT];    /* each replaces one of those once it has answered */
    Problem asked_about;             /* the last problem for which a tree was asked again */
    const Table *timings;            /* the comparison on show */
    const uint32_t *timings_version; /* it rises when that changes */

    Prompt prompt;
    Press *confirmed;        /* what a yes does */
    char pending_path[1024]; /* what a question for y or n is about */
    bool exports_summary;    /* that file gets the summary of the view's table */
    List pending_paths;      /* of const char *: likewise, for files to open */
    ShortText page_title;
    Text page; /* shown over the view unless empty */
    int32_t page_top;
    char message[ERROR_MESSAGE_BYTES];
    Style message_style;
    uint64_t picture; /* a hash of the last frame, above its status line */
};

void app_say(App *app, Style style, const char *format, ...) __attribute__((format(printf, 3, 4)));
void app_fail(App *app, const Error *error);

/* Says the first of these lines, if there is one. */
void app_warn(App *app, const Text *lines);

void app_ask_to_quit(App *app, View *view);
void app_ask_path(App *app, View *view, const char *question, const char *suggestion, Answered *answered);
void app_ask(App *app, View *view, const char *question, const char *suggestion, Answered *answered);

/* Acts once the user has said yes, or at once if `question` is NULL. */
void app_confirm(App *app, View *view, const char *question, Press *confirmed);

/* Starts a page, and returns its text to fill. */
Text *app_page(App *app, const char *title);
void app_show(App *app, View *view);

static inline bool app_is_probing(const App *app) {
    return app->prober.job != NULL;
}

/* A tree is NULL until it has answered. The second tree counts only beside the first. */
const Opened *app_tree(const App *app, Side side);

/* The subject is the chosen tree, or else our own kernels. */
Subject app_subject(const App *app);

/* The file of --source, or NULL. It then takes the place of our kernels and of a tree in every view that runs kernels.
 */
static inline const char *app_file(const App *app) {
    return app->options.request.sides[SIDE_CMP].files[0];
}

/* Says whether a tree is still being asked. */
bool app_is_asking(const App *app);

bool app_has_unexported(const App *app);

/* These give the chosen problem, without the fields that its primitive lacks, and what it selects. */
Problem app_problem(const App *app);
Problem app_problem_of(const App *app, Type type);
SmLimits app_limits(const App *app, uint32_t sm);
Selection app_select(const App *app, const Problem *problem, uint32_t sm);
const char *app_profile_name(const App *app);
bool app_load_layers(App *app, Error *error);
void app_next_profile(App *app);

/* Takes up an edit to the operator's file. */
void app_reread_operator(App *app);

/* Returns the command line's request, narrowed to the chosen primitive, SM and profile, for our own kernels. */
Request app_request(const App *app);

/* This request is for the chosen file's kernels, or else the chosen tree's, if there is one. */
Request app_subject_request(const App *app);

/* This one times the chosen file against our kernel, and with `with_tree` CUB's too, unless flags name contestants. */
Request app_file_request(const App *app, bool with_tree);

/* The density of the data is the first that was given, or the middle one of the defaults. */
uint64_t app_density(const App *app);

/* Returns a copy that lasts as long as the screen, since requests only borrow their texts. */
const char *app_keep_text(App *app, const char *text);

/* Splits a line as a shell would, but runs no command in it. Appends each word as a kept text. */
bool app_split_words(App *app, const char *line, List *words, Error *error);

void app_use_device(App *app, DeviceChoice choice);

/* These three return false if no view has a job on the device. */
bool app_job_progress(const App *app, Progress *progress);
bool app_has_job(const App *app);
bool app_cancel_job(App *app);

#endif
