#include "engine/report/svg.h"

#include "engine/report/report.h"
#include "util/memory.h"

#include <math.h>

enum { WIDTH = 345, LEFT = 44, RIGHT = 20, TOP = 20, PLOT_HEIGHT = 130, AXIS_HEIGHT = 22, KEY_LINE = 15 };
enum { MOST_DOTS = 40, LETTER_WIDTH = 6, BAR_WIDTH = 380 };

typedef struct {
    double least, most, step;
} Scale;

/* These colours can be told apart with any common colour blindness. */
const char *svg_colour(uint32_t index) {
    static const char *const colours[SVG_COLOURS] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                     "#e69f00", "#56b4e9", "#6f4e9c", "#7f7f00"};
    return colours[index % SVG_COLOURS];
}

void svg_begin(Text *out, const char *title, bool is_wide, double width, double height) {
    text_put(out, is_wide ? "<figure class=\"wide\">" : "<figure>");
    html_element(out, "figcaption", title);
    text_printf(out, "<svg role=\"img\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" aria-label=\"", width,
                height, width, height);
    html_put(out, title);
    text_put(out, "\">\n");
}

void svg_end(Text *out) {
    text_put(out, "</svg></figure>\n");
}

void svg_text(Text *out, double x, double y, const char *anchor, const char *text) {
    html_element(out, short_printf("text x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\"", x, y, anchor).text, text);
}

void svg_box(Text *out, SvgBox box, const char *colour, double opacity, const char *tip) {
    text_printf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\" fill-opacity=\"%.2f\">",
                box.x, box.y, box.width, box.height, colour, opacity);
    html_element(out, "title", tip);
    text_put(out, "</rect>");
}

uint32_t palette_place(Palette *palette, const char *name) {
    uint32_t place = 0;
    while (place < palette->count && strcmp(palette->names[place], name) != 0) {
        ++place;
    }
    if (place == palette->count && place < SVG_MOST_NAMES) {
        palette->names[palette->count++] = name;
    }
    return place;
}

void svg_bar(Text *out, size_t line, const char *label, double share, const char *colour, const char *words) {
    const double y = SVG_LINE_HEIGHT * (double)line;
    const double length = BAR_WIDTH * fmax(fmin(share, 1.1), 0);
    svg_text(out, SVG_LABEL_WIDTH - 8, y + 13, "end", label);
    svg_box(out, (SvgBox){SVG_LABEL_WIDTH, y + 2, BAR_WIDTH, SVG_LINE_HEIGHT - 5}, "#e3e6ea", 1, words);
    svg_box(out, (SvgBox){SVG_LABEL_WIDTH, y + 2, length, SVG_LINE_HEIGHT - 5}, colour, 1, words);
    svg_text(out, SVG_LABEL_WIDTH + fmax(length, BAR_WIDTH) + 8, y + 13, "start", words);
}

void line_chart_add(LineChart *chart, const char *name, uint32_t colour, ChartPoint point) {
    const bool is_first = chart->count == 0;
    Curve *curve = chart->curves;
    while (curve < chart->curves + chart->count && strncmp(curve->name, name, sizeof curve->name - 1) != 0) {
        ++curve;
    }
    if (!isfinite(point.x) || !isfinite(point.y) || curve == chart->curves + SVG_MOST_CURVES) {
        return;
    }
    chart->count += curve == chart->curves + chart->count;
    FORMAT(curve->name, "%s", name);
    curve->colour = colour;
    chart->least_x = is_first ? point.x : fmin(chart->least_x, point.x);
    chart->most_x = is_first ? point.x : fmax(chart->most_x, point.x);
    chart->most_y = fmax(chart->most_y, point.y);
    LIST_PUSH(&curve->points, point);
}

/* The scale has up to about five steps of 1, 2 or 5 times a power of ten. */
static Scale scale_for(double least, double most, double least_step) {
    const double span = fmin(fmax(most - least, 1e-9), 1e18);
    const double unit = pow(10, floor(log10(span / 5)));
    const double step = fmax(unit * (span / unit > 25 ? 10 : span / unit > 10 ? 5 : 2), least_step);
    return (Scale){least, most > least ? least + span : least + step, step};
}

static double place_x(Scale scale, double x) {
    return LEFT + fmin((x - scale.least) / (scale.most - scale.least), 1) * (WIDTH - LEFT - RIGHT);
}

static double place_y(Scale scale, double y) {
    return TOP + PLOT_HEIGHT * (1 - fmax(fmin(y / scale.most, 1), 0));
}

static void put_axes(const LineChart *chart, Scale across, Scale up, Text *out) {
    enum { MOST_TICKS = 12 };
    for (uint32_t tick = 0; tick < MOST_TICKS && tick * up.step <= up.most * 1.001; ++tick) {
        const double y = place_y(up, tick * up.step);
        text_printf(out, "<path d=\"M%d %.1fH%d\" stroke=\"%s\"/>", LEFT, y, WIDTH - RIGHT,
                    tick == 0 ? "#59626c" : "#e3e6ea");
        svg_text(out, LEFT - 5, y + 4, "end", short_printf("%g", tick * up.step).text);
    }
    for (uint32_t tick = 0; tick < MOST_TICKS; ++tick) {
        const double x = (ceil(across.least / across.step - 1e-9) + tick) * across.step;
        if (x <= across.most + 1e-9) {
            svg_text(out, place_x(across, x), TOP + PLOT_HEIGHT + 14, "middle",
                     short_printf("%s%g", chart->x_is_power ? "2^" : "", x + 0.0).text);
        }
    }
    svg_text(out, 2, TOP - 8, "start", short_printf("%s, by %s", chart->y_unit, chart->x_unit).text);
}

static int by_x(const void *a, const void *b) {
    const ChartPoint *const left = a;
    const ChartPoint *const right = b;
    return (left->x > right->x) - (left->x < right->x);
}

static const char *colour_of(const Curve *curve) {
    return curve->colour == SVG_REFERENCE ? "#59626c" : svg_colour(curve->colour);
}

static void put_curve(Curve *curve, Scale across, Scale up, Text *out) {
    const ChartPoint *const points = curve->points.items;
    const bool is_reference = curve->colour == SVG_REFERENCE;
    qsort(curve->points.items, curve->points.count, sizeof *points, by_x);
    text_printf(out, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"1.8\"%s points=\"", colour_of(curve),
                is_reference ? " stroke-dasharray=\"4 3\"" : "");
    for (size_t i = 0; i < curve->points.count; ++i) {
        text_printf(out, "%.1f,%.1f ", place_x(across, points[i].x), place_y(up, points[i].y));
    }
    text_put(out, "\"/>\n");
    for (size_t i = 0; i < curve->points.count; ++i) {
        if (points[i].is_marked || (curve->points.count <= MOST_DOTS && !(is_reference && curve->points.count > 1))) {
            text_printf(out,
                        "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%s\" fill=\"%s\" stroke=\"%s\"><title>%g</title></circle>",
                        place_x(across, points[i].x), place_y(up, points[i].y), points[i].is_marked ? "4" : "2",
                        points[i].is_marked ? "none" : colour_of(curve),
                        points[i].is_marked ? "#b3261e" : colour_of(curve), points[i].y);
        }
    }
}

/* Returns the height of the figure with its key. With no `out`, it only measures. */
static double put_key(const LineChart *chart, Text *out) {
    double x = LEFT;
    double y = TOP + PLOT_HEIGHT + AXIS_HEIGHT + KEY_LINE / 2.0;
    for (const Curve *curve = chart->curves; curve < chart->curves + chart->count; ++curve) {
        const double width = 26 + LETTER_WIDTH * (double)strlen(curve->name);
        if (x > LEFT && x + width > WIDTH) {
            x = LEFT;
            y += KEY_LINE;
        }
        if (out != NULL) {
            text_printf(out, "<path d=\"M%.0f %.0fh12\" stroke=\"%s\" stroke-width=\"3\"/>", x, y - 4,
                        colour_of(curve));
            svg_text(out, x + 16, y, "start", curve->name);
        }
        x += width;
    }
    return y + KEY_LINE / 3.0;
}

void line_chart_finish(LineChart *chart, Text *out) {
    if (chart->count == 0) {
        return;
    }
    Scale across = scale_for(chart->x_is_power ? chart->least_x : 0, chart->most_x, chart->x_is_power ? 1 : 0);
    Scale up = scale_for(0, chart->most_y > 0 ? chart->most_y : 1, 0);
    across.step = chart->x_is_power && across.step == 5 ? 4 : across.step;
    up.most = ceil(up.most / up.step) * up.step;
    svg_begin(out, chart->title, false, WIDTH, put_key(chart, NULL));
    put_axes(chart, across, up, out);
    for (Curve *curve = chart->curves; curve < chart->curves + chart->count; ++curve) {
        put_curve(curve, across, up, out);
        list_free(&curve->points);
    }
    (void)put_key(chart, out);
    svg_end(out);
}
