#include "tui/screen/draw.h"

#include "util/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LABEL_WIDTH = 14 };

const char *glyph(Glyph id) {
    static const char *const glyphs[GLYPH_COUNT][2] = {
        [GLYPH_RULE] = {"-", "─"},  [GLYPH_AXIS] = {"|", "│"}, [GLYPH_CORNER] = {"+", "└"},
        [GLYPH_BLOCK] = {"#", "█"}, [GLYPH_PASS] = {".", "▪"}, [GLYPH_MARKER] = {":", "┊"},
    };
    return glyphs[id][terminal_has_unicode()];
}

int32_t draw(Rect rect, int32_t x, int32_t y, Style style, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (y < 0 || y >= rect.height || x < 0 || x >= rect.width) {
        return x + (int32_t)strlen(text);
    }
    return x + terminal_put(rect.x + x, rect.y + y, rect.width - x, style, text);
}

int32_t draw_within(Rect rect, int32_t x, int32_t y, Style style, int32_t width, const char *text) {
    const bool fits = (int32_t)strlen(text) <= width;
    return draw(rect, x, y, style, "%.*s%s", fits ? width : MAX(width - 2, 0), text, fits ? "" : "..");
}

int32_t draw_repeated(Rect rect, int32_t x, int32_t y, Style style, const char *text, int32_t count) {
    for (int32_t i = 0; i < count; ++i) {
        (void)draw(rect, x + i, y, style, "%s", text);
    }
    return x + count;
}

int32_t draw_bar(Rect rect, int32_t x, int32_t y, Style style, double share, int32_t width) {
    const int32_t filled = (int32_t)(width * MAX(MIN(share, 1), 0) + 0.5);
    x = draw_repeated(rect, x, y, style, glyph(GLYPH_BLOCK), filled);
    return draw_repeated(rect, x, y, STYLE_FAINT, glyph(GLYPH_RULE), width - filled);
}

void draw_fine_bar(Rect rect, int32_t x, int32_t y, Style style, double share, int32_t width) {
    static const char *const parts[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const int32_t eighths = share > 0 ? MAX((int32_t)(8 * width * MIN(share, 1) + 0.5), 1) : 0;
    const char *const plain_part = eighths % 8 >= 4 || (eighths > 0 && eighths < 8) ? "=" : "";
    x = draw_repeated(rect, x, y, style, glyph(GLYPH_BLOCK), eighths / 8);
    (void)draw(rect, x, y, style, "%s", terminal_has_unicode() ? parts[eighths % 8] : plain_part);
}

Rect draw_pane(Rect rect, const char *title, Text *text, int32_t most) {
    const Rect area = draw_title(rect_rows(rect, 0, most), title);
    const int32_t rows = draw_paragraphs(area, 0, STYLE_PLAIN, text_string(text));
    text_free(text);
    return rect_rows(rect, MIN(rows + 1, most), rect.height);
}

void draw_clear(Rect rect) {
    for (int32_t y = 0; y < rect.height; ++y) {
        (void)draw_repeated(rect, 0, y, STYLE_PLAIN, " ", rect.width);
    }
}

Rect draw_title(Rect rect, const char *title) {
    (void)draw_repeated(rect, 0, 0, STYLE_FAINT, glyph(GLYPH_RULE), rect.width);
    (void)draw(rect, 1, 0, STYLE_TITLE, " %s ", title);
    return rect_rows(rect, 1, rect.height);
}

/* Returns how much of the text goes on one row: up to a space or a comma where there is one. */
static size_t row_length(const char *text, size_t length, size_t room) {
    size_t end = room;
    while (length > room && end > room / 2 && text[end] != ' ' && text[end - 1] != ',') {
        --end;
    }
    return MIN(length, end > room / 2 ? end : room);
}

int32_t draw_paragraphs(Rect rect, int32_t skip, Style style, const char *text) {
    int32_t row = 0;
    while (*text != '\0') {
        const char *const end = text + strcspn(text, "\n");
        const char *const tab = memchr(text, '\t', (size_t)(end - text));
        const int32_t indent = tab != NULL ? LABEL_WIDTH : 0;
        if (tab != NULL) {
            (void)draw(rect, 0, row - skip, STYLE_FAINT, "%.*s", (int32_t)(tab - text), text);
            text = tab + 1;
        }
        do {
            const size_t length = row_length(text, (size_t)(end - text), (size_t)MAX(rect.width - indent, 2));
            (void)draw(rect, indent, row++ - skip, style, "%.*s", (int32_t)length, text);
            text += length;
            text += text < end && *text == ' ';
        } while (text < end);
        text += *text == '\n';
    }
    return row;
}

Style style_of_word(const char *word) {
    static const struct {
        const char *start;
        Style style;
    } known[] = {{"PASS", STYLE_GOOD},    {"FAST", STYLE_GOOD},         {"FAIL", STYLE_BAD},
                 {"FAULT", STYLE_BAD},    {"HANG", STYLE_BAD},          {"SLOW", STYLE_BAD},
                 {"UNSURE", STYLE_WARN},  {"INCOMPLETE", STYLE_WARN},   {"SKIP", STYLE_WARN},
                 {"missing", STYLE_WARN}, {"lookback", STYLE_LOOKBACK}, {"lookahead", STYLE_LOOKAHEAD},
                 {"cub", STYLE_GOOD},     {"selected", STYLE_SELECTED}};
    for (size_t i = 0; i < COUNT_OF(known); ++i) {
        if (strncmp(word, known[i].start, strlen(known[i].start)) == 0) {
            return known[i].style;
        }
    }
    return STYLE_PLAIN;
}
