/* Where everything goes on a screen of a given size. It knows nothing of drawing. */
#ifndef TUI_LAYOUT_H
#define TUI_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

enum { LAYOUT_LEAST_WIDTH = 80, LAYOUT_LEAST_HEIGHT = 24, LAYOUT_WIDE = 150 };

typedef struct {
    int32_t x, y, width, height;
} Rect;

typedef struct {
    bool too_small;
    Rect tabs, context, body, status, footer;
} Frame;

Frame layout_frame(int32_t width, int32_t height);

typedef struct {
    Rect main, side; /* the side pane's first row is its title */
    bool beside;
} Panes;

/* Panes are side by side on a wide screen, else stacked. The main one gets what it wants if the other stays usable. */
Panes layout_panes(Rect body, int32_t main_width, int32_t main_height);

/* Returns the rows from `first` on, at most `count`. */
Rect rect_rows(Rect rect, int32_t first, int32_t count);

/* Returns one of `count` equal columns, with gaps between them. */
Rect rect_column(Rect rect, int32_t index, int32_t count);
bool rect_holds(Rect rect, int32_t x, int32_t y);

/* Returns the first item to show so that `cursor` is among `room` of `count`, moving `top` as little as it can. */
int32_t layout_scroll(int32_t top, int32_t cursor, int32_t room, int32_t count);

/* What keys mean in every view. */
typedef enum {
    MOVE_NONE,
    MOVE_UP,
    MOVE_DOWN,
    MOVE_LEFT,
    MOVE_RIGHT,
    MOVE_PAGE_UP,
    MOVE_PAGE_DOWN,
    MOVE_HOME,
    MOVE_END
} Move;

/* A place in a list, and where that list was last drawn. */
typedef struct {
    int32_t row, top;
    int32_t column, left;
    Rect area;
} Cursor;

/* Moves a cursor among `count` rows. Returns false if the move is not up or down. */
bool cursor_move(Cursor *cursor, Move move, int32_t count);

#endif
