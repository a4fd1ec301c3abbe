/* A question on the status line, with the list above it from which the answer can be picked or completed. */
#ifndef TUI_SCREEN_PROMPT_H
#define TUI_SCREEN_PROMPT_H

#include "tui/screen/terminal.h"
#include "tui/screen/view.h"

enum { PROMPT_BYTES = 1024 };

typedef void Answered(App *app, View *view, const char *text);

typedef struct {
    char text[PROMPT_BYTES]; /* the answer that it stands for */
    ShortText group;         /* shown before it, and searched after it */
    char note[128];          /* shown after it */
    uint32_t tag;
} MenuItem;

/* Appends each MenuItem that could replace the end of `typed`, and returns where that end starts. */
typedef size_t Completer(const char *typed, List *menu);

Completer complete_path;    /* the whole text is one path */
Completer complete_paths;   /* one path as it is, or several as a shell would take them */
Completer complete_command; /* a command, a flag, or a flag's value */

typedef enum {
    PROMPT_TEXT,
    PROMPT_YES_OR_NO,
    PROMPT_PICK,        /* Enter takes the best match, or what was typed if nothing matches */
    PROMPT_PICK_NUMBER, /* Enter takes what was typed, unless the user has gone into the list */
} PromptKind;

typedef struct {
    Answered *answered; /* NULL while there is none */
    View *view;         /* that asked */
    PromptKind kind;
    char question[200];
    char text[PROMPT_BYTES];
    size_t caret;   /* a byte offset into `text` */
    bool untouched; /* typing replaces the suggestion */
    uint32_t tag;   /* the asker's, until an item is taken; then that item's */

    List menu;  /* of MenuItem */
    List shown; /* of size_t: those that match, the best first */
    Cursor cursor;
    bool in_list; /* Enter takes the item under the cursor */

    Completer *complete;
    size_t completed_from;
    bool is_stuck;       /* the last key was a Tab that found nothing */
    const List *history; /* of const char *, the oldest first; or NULL */
    size_t recalled;     /* how far back in it the text is from */
} Prompt;

/* Replaces any question that was open. */
void prompt_open(Prompt *prompt, PromptKind kind, View *view, const char *question, const char *suggestion,
                 Answered *answered);
void prompt_close(Prompt *prompt);

void menu_add(List *menu, const char *group, const char *text, const char *note, uint32_t tag);

/* Call it once a picker's menu is filled. The cursor starts on the one with that text. */
void prompt_show_menu(Prompt *prompt, const char *current);

/* Returns true if the keystroke has answered the question, and then `text` is the answer. */
bool prompt_take(Prompt *prompt, Keystroke stroke);

/* The list grows upwards from the line, over `body`. */
void prompt_draw(Prompt *prompt, Rect line, Rect body);

#endif
