/* The terminal: ncurses is used here and nowhere else. It is restored on every way out. */
#ifndef TUI_TERMINAL_H
#define TUI_TERMINAL_H

#include "tui/screen/layout.h"
#include "util/error.h"

/* Foreground colours only, that suit a light or a dark background. */
typedef enum {
    STYLE_PLAIN,
    STYLE_TITLE,
    STYLE_FAINT,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_WARN,
    STYLE_LOOKBACK,
    STYLE_LOOKAHEAD,
    STYLE_SELECTED,
    STYLE_CURSOR,
    STYLE_COUNT
} Style;

/* Other keys are their character. */
typedef enum {
    INPUT_NONE = 0,
    INPUT_INTERRUPT = 3,
    INPUT_TAB = '\t',
    INPUT_ENTER = '\n',
    INPUT_CLEAR = 21,
    INPUT_ERASE_WORD = 23,
    INPUT_SUSPEND = 26,
    INPUT_ESCAPE = 27,
    INPUT_BACKSPACE = 127,
    INPUT_UP = 256,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_HOME,
    INPUT_END,
    INPUT_BACK_TAB,
    INPUT_CLICK,
    INPUT_REDRAW
} InputKey;

typedef struct {
    int32_t key;
    int32_t x, y; /* of a click */
    bool pasted;  /* it is text, and must not act as a key */
} Keystroke;

bool terminal_open(bool ascii, Error *error);
void terminal_close(void);
bool terminal_has_unicode(void);

/* The wheel arrives as INPUT_UP and INPUT_DOWN. */
Keystroke terminal_read(int32_t wait_ms);

/* Clears the picture, and gives its size. */
Rect terminal_begin(void);
void terminal_show(void);

/* A hash of what has been drawn since terminal_begin. */
uint64_t terminal_picture(void);

/* Draws UTF-8 text within `width` columns, and returns how many it took. */
int32_t terminal_put(int32_t x, int32_t y, int32_t width, Style style, const char *text);

#endif
