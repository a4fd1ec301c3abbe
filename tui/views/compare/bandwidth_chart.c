/* The bandwidth chart. Lines are Braille dots or ASCII; every measured point is a letter, so colour is not needed. */
#include "engine/jobs/compare/shapes.h"
#include "tui/views/compare/compare.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_COLUMNS = 256, MOST_ROWS = 64, MOST_CURVES = 17, AXIS_WIDTH = 6, ROWS_FOR_A_CURVE = 3, TITLE_INDENT = 2 };

typedef struct {
    Style style;  /* plain where several curves cross it */
    uint8_t dots; /* of all of them */
    char letter;
} PlotCell;

typedef struct {
    Series series;
    Rect area;              /* within the axes */
    double low, high;       /* of log2 n */
    double top;             /* GB/s */
    uint32_t count, hidden; /* curves, and those for which there is no room */
    const char *names[MOST_CURVES];
    char letters[MOST_CURVES]; /* each its own */
    PlotCell cells[MOST_ROWS][MOST_COLUMNS];
} Plot;

typedef struct {
    int32_t x, y; /* in dots: 2 by 4 to a cell */
} Point;

char chart_letter(const char *contestant) {
    return (char)toupper(
        (unsigned char)contestant[strncmp(contestant, "look", 4) == 0 && contestant[4] != '\0' ? 4 : 0]);
}

/* Returns a NaN unless the row has that curve. The first curve is the copy's. */
static double height_of(const Plot *plot, uint32_t curve, size_t row) {
    const Table *const table = plot->series.table;
    for (Side side = 0; curve > 0 && side < SIDE_COUNT; ++side) {
        if (table_is(table, row, column_of(side, COLUMN_REF), plot->names[curve])) {
            return table_real(table, row, column_of(side, COLUMN_REF_GBPS));
        }
    }
    return curve == 0 ? table_real(table, row, COLUMN_COPY_GBPS) : (double)NAN;
}

static double log_size(const Plot *plot, size_t row) {
    return log2(fmax(table_real(plot->series.table, row, COLUMN_N), 1));
}

static void add_name(Plot *plot, const char *name) {
    for (uint32_t i = 1; i < plot->count; ++i) {
        if (text_same(plot->names[i], name)) {
            return;
        }
    }
    char letter = chart_letter(name);
    for (char spare = '1'; memchr(plot->letters, letter, plot->count) != NULL;
         spare = (char)(spare == '9' ? 'a' : spare + 1)) {
        letter = spare;
    }
    if (plot->count < MOST_CURVES) {
        plot->letters[plot->count] = letter;
        plot->names[plot->count++] = name;
    }
}

/* Our two algorithms come first, and a low chart has room for only two contestants. */
static void choose_curves(Plot *plot) {
    const bool repeats = series_repeats_selected(&plot->series);
    for (uint32_t pass = 0; pass < 2; ++pass) {
        for (size_t entry = 2 * plot->series.first; entry < 2 * plot->series.end; ++entry) {
            const char *const name = table_get(plot->series.table, entry / 2, column_of((Side)(entry % 2), COLUMN_REF));
            if (pass == 0 ? names_find(&ALGORITHM_NAMES, name, &(uint32_t){0})
                          : !repeats || !text_same(name, "selected")) {
                add_name(plot, name);
            }
        }
    }
    const uint32_t room = 1 + (uint32_t)MAX(plot->area.height / ROWS_FOR_A_CURVE, 2);
    plot->hidden = plot->count - MIN(plot->count, room);
    plot->count -= plot->hidden;
}

static void measure(Plot *plot) {
    for (size_t entry = 2 * plot->series.first; entry < 2 * plot->series.end; ++entry) {
        for (uint32_t i = 0; i < plot->count; ++i) {
            plot->top = fmax(plot->top, height_of(plot, i, entry / 2));
        }
        plot->low = fmin(plot->low, log_size(plot, entry / 2));
        plot->high = fmax(plot->high, log_size(plot, entry / 2));
    }
    const double step = pow(10, floor(log10(plot->top))) / 2;
    plot->top = ceil(plot->top / step) * step;
}

static Point point_of(const Plot *plot, size_t row, double gbps) {
    const double across = plot->high > plot->low ? (log_size(plot, row) - plot->low) / (plot->high - plot->low) : 0.5;
    return (Point){(int32_t)lround(across * (2 * plot->area.width - 1)),
                   (int32_t)lround((1 - gbps / plot->top) * (4 * plot->area.height - 1))};
}

static Style style_of_curve(const Plot *plot, uint32_t curve) {
    return curve == 0 ? STYLE_FAINT : style_of_word(plot->names[curve]);
}

static void add_dot(Plot *plot, Point dot, Style style) {
    static const uint8_t bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    PlotCell *const cell = &plot->cells[dot.y / 4][dot.x / 2];
    cell->style = cell->dots == 0 || cell->style == style ? style : STYLE_PLAIN;
    cell->dots |= bits[dot.y % 4][dot.x % 2];
}

/* Where another curve's letter is, this one goes beside it. */
static void add_letter(Plot *plot, Point point, uint32_t curve) {
    const int32_t step = point.x < plot->area.width ? 1 : -1;
    for (int32_t x = point.x / 2; x >= 0 && x < plot->area.width; x += step) {
        PlotCell *const cell = &plot->cells[point.y / 4][x];
        if (cell->letter == '\0' || cell->letter == plot->letters[curve]) {
            cell->letter = plot->letters[curve];
            cell->style = style_of_curve(plot, curve);
            return;
        }
    }
}

static void add_curve(Plot *plot, uint32_t curve, bool letters) {
    Point last = {-1, -1};
    for (size_t row = plot->series.first; row < plot->series.end; ++row) {
        const double gbps = height_of(plot, curve, row);
        if (!(gbps >= 0)) {
            continue;
        }
        const Point point = point_of(plot, row, gbps);
        const int32_t steps = last.x < 0 || letters ? 0 : MAX(abs(point.x - last.x), abs(point.y - last.y));
        for (int32_t i = 0; i < steps; ++i) {
            add_dot(plot, (Point){last.x + (point.x - last.x) * i / steps, last.y + (point.y - last.y) * i / steps},
                    style_of_curve(plot, curve));
        }
        if (letters) {
            add_letter(plot, point, curve);
        }
        last = point;
    }
}

/* In ASCII, a colon is where lines meet. */
static void draw_cells(const Plot *plot) {
    for (int32_t i = 0; i < plot->area.height * plot->area.width; ++i) {
        const PlotCell *const cell = &plot->cells[i / plot->area.width][i % plot->area.width];
        const char braille[] = {(char)0xe2, (char)(0xa0 | cell->dots >> 6), (char)(0x80 | (cell->dots & 0x3f)), '\0'};
        const char *const line = terminal_has_unicode() ? braille : cell->style == STYLE_PLAIN ? ":" : ".";
        if (cell->letter != '\0' || cell->dots != 0) {
            (void)draw(plot->area, i % plot->area.width, i / plot->area.width, cell->style, "%s",
                       cell->letter != '\0' ? (char[]){cell->letter, '\0'} : line);
        }
    }
}

static void draw_axes(const Plot *plot, Rect rect) {
    const int32_t bottom = 1 + plot->area.height;
    int32_t x = draw(rect, 0, 0, STYLE_FAINT, " GB/s  = copy");
    for (uint32_t i = 1; i < plot->count; ++i) {
        x = draw(rect, x, 0, style_of_word(plot->names[i]), "  %c %s", plot->letters[i], plot->names[i]);
    }
    if (plot->hidden > 0) {
        (void)draw(rect, x, 0, STYLE_FAINT, "  (%u more in a taller terminal)", plot->hidden);
    }
    for (int32_t y = 1; y < bottom; ++y) {
        (void)draw(rect, AXIS_WIDTH - 1, y, STYLE_FAINT, "%s", glyph(GLYPH_AXIS));
    }
    for (int32_t i = 0; i <= 2; ++i) {
        (void)draw(rect, 0, 1 + point_of(plot, plot->series.first, plot->top * i / 2).y / 4, STYLE_FAINT, "%*.5g",
                   AXIS_WIDTH - 1, plot->top * i / 2);
    }
    (void)draw_repeated(rect, draw(rect, AXIS_WIDTH - 1, bottom, STYLE_FAINT, "%s", glyph(GLYPH_CORNER)), bottom,
                        STYLE_FAINT, glyph(GLYPH_RULE), plot->area.width);
    x = draw(rect, 0, bottom + 1, STYLE_FAINT, "items");
    for (size_t row = plot->series.first; row < plot->series.end; ++row) {
        const ShortText size = row_size(plot->series.table, row);
        const int32_t start = MIN(AXIS_WIDTH + point_of(plot, row, 0).x / 2, rect.width - (int32_t)strlen(size.text));
        x = start > x ? draw(rect, start, bottom + 1, STYLE_FAINT, "%s", size.text) : x;
    }
}

void chart_bandwidth(Rect rect, const Table *table, size_t row) {
    const bool is_drawn = table_filled(table, row, COLUMN_SHAPE);
    Plot plot = {.series = (is_drawn ? shapes_around : series_around)(table, row),
                 .low = INFINITY,
                 .top = 1,
                 .count = 1,
                 .letters = {'='}};
    const Crossover crossover = is_drawn ? (Crossover){0} : series_crossover(&plot.series);
    char title[256];
    FORMAT(title, "%s", (is_drawn ? row_label_without_data : row_label)(table, row).text);
    if (crossover.known && crossover.overtakes) { /* a size that is cut short would read as another */
        const ShortText answer = short_printf("lookahead overtakes %s", crossover_text(table, crossover).text);
        const int32_t spare = rect.width - (int32_t)strlen(answer.text) - TITLE_INDENT;
        if (spare >= (int32_t)(strlen(title) + strlen(": "))) {
            APPEND(title, ": %s", answer.text);
        } else if (spare >= 0) {
            FORMAT(title, "%s", answer.text);
        }
    }
    rect = draw_title(rect, title);
    plot.area = (Rect){rect.x + AXIS_WIDTH, rect.y + 1, MIN(rect.width - AXIS_WIDTH - 1, MOST_COLUMNS),
                       MIN(rect.height - 3, MOST_ROWS)};
    if (plot.area.width < 2 || plot.area.height < 2) {
        return;
    }
    choose_curves(&plot);
    measure(&plot);
    draw_axes(&plot, rect);
    for (int32_t y = 0; crossover.known && crossover.overtakes && !crossover.throughout && y < plot.area.height; ++y) {
        (void)draw(plot.area, point_of(&plot, crossover.before, 0).x / 2, y, STYLE_FAINT, "%s", glyph(GLYPH_MARKER));
        (void)draw(plot.area, point_of(&plot, crossover.row, 0).x / 2, y, STYLE_FAINT, "%s", glyph(GLYPH_MARKER));
    }
    for (uint32_t letters = 0; letters < 2; ++letters) {
        for (uint32_t curve = 0; curve < plot.count; ++curve) {
            add_curve(&plot, curve, letters != 0);
        }
    }
    draw_cells(&plot);
}
