/* Charts in SVG. They know nothing of tables. */
#ifndef ENGINE_REPORT_SVG_H
#define ENGINE_REPORT_SVG_H

#include "util/list.h"
#include "util/text.h"

enum { SVG_MOST_CURVES = 18, SVG_COLOURS = 8, SVG_MOST_NAMES = 16, SVG_MOST_BARS = 80 };
enum { SVG_PAGE_WIDTH = 1070, SVG_LABEL_WIDTH = 290, SVG_LINE_HEIGHT = 19 }; /* of a wide figure */

#define SVG_REFERENCE UINT32_MAX

typedef struct {
    double x, y;
    bool is_marked; /* as doubtful or wrong */
} ChartPoint;

typedef struct {
    char name[96];
    List points;     /* of ChartPoint */
    uint32_t colour; /* for svg_colour, or SVG_REFERENCE, which is grey and dashed */
} Curve;

/* The y axis starts at 0. */
typedef struct {
    const char *title, *x_unit, *y_unit;
    bool x_is_power;                /* x is the exponent of 2 */
    double least_x, most_x, most_y; /* of the points so far */
    uint32_t count;
    Curve curves[SVG_MOST_CURVES];
} LineChart;

/* Adds a point to the curve of that name, unless it is not finite or there is no room for a new curve. */
void line_chart_add(LineChart *chart, const char *name, uint32_t colour, ChartPoint point);

/* Appends a figure, if there is any point, and frees the curves. */
void line_chart_finish(LineChart *chart, Text *out);

const char *svg_colour(uint32_t index);

/* Names whose places are their colours, so that each has one on the whole page. */
typedef struct {
    const char *names[SVG_MOST_NAMES];
    uint32_t count;
} Palette;

uint32_t palette_place(Palette *palette, const char *name);

/* Starts a figure and its SVG, which svg_end closes. */
void svg_begin(Text *out, const char *title, bool is_wide, double width, double height);
void svg_end(Text *out);

/* `anchor` is start, middle or end. */
void svg_text(Text *out, double x, double y, const char *anchor, const char *text);

typedef struct {
    double x, y, width, height;
} SvgBox;

/* `tip` shows under the pointer. */
void svg_box(Text *out, SvgBox box, const char *colour, double opacity, const char *tip);

/* One line of a wide figure. `share` is of the bar's full length. */
void svg_bar(Text *out, size_t line, const char *label, double share, const char *colour, const char *words);

#endif
