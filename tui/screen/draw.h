/* Text in rectangles. Nothing is ever drawn outside the one given. */
#ifndef TUI_DRAW_H
#define TUI_DRAW_H

#include "tui/screen/terminal.h"
#include "util/text.h"

typedef enum { GLYPH_RULE, GLYPH_AXIS, GLYPH_CORNER, GLYPH_BLOCK, GLYPH_PASS, GLYPH_MARKER, GLYPH_COUNT } Glyph;

/* A glyph is in Unicode or ASCII, as the terminal allows. */
const char *glyph(Glyph id);

/* `x` and `y` are within the rectangle. Returns the next x. */
int32_t draw(Rect rect, int32_t x, int32_t y, Style style, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* A text of more than `width` bytes is cut, and ends with two dots. */
int32_t draw_within(Rect rect, int32_t x, int32_t y, Style style, int32_t width, const char *text);
int32_t draw_repeated(Rect rect, int32_t x, int32_t y, Style style, const char *text, int32_t count);
void draw_clear(Rect rect);

/* `share` of `width` cells is filled. */
int32_t draw_bar(Rect rect, int32_t x, int32_t y, Style style, double share, int32_t width);

/* This bar has no track, and is in eighths of a cell where the terminal has them. */
void draw_fine_bar(Rect rect, int32_t x, int32_t y, Style style, double share, int32_t width);

/* Draws a title over paragraphs, in at most `most` rows. It frees the text, and returns the rows below. */
Rect draw_pane(Rect rect, const char *title, Text *text, int32_t most);

/* Draws a titled rule across the first row. Returns the rest. */
Rect draw_title(Rect rect, const char *title);

/* Wraps lines of the form "label<TAB>text", or plain ones, leaving out the first `skip` rows. Counts all rows. */
int32_t draw_paragraphs(Rect rect, int32_t skip, Style style, const char *text);

/* The word is a status, a verdict, a contestant or a policy. */
Style style_of_word(const char *word);

#endif
