#include "engine/table/grid.h"

#include "engine/table/rows.h"
#include "engine/table/summary.h"
#include "util/printable.h"

size_t grid_put_markdown(Text *out, const char *text) {
    static const char special[] = "\\`*[]<>|&~#$!_";
    if (strpbrk(text, special) == NULL) {
        return text_put_printable(out, text);
    }
    Text plain = {0};
    size_t characters = text_put_printable(&plain, text);
    for (size_t i = 0; i < plain.length; ++i) {
        const char c = plain.bytes[i];
        const bool inside_word =
            i > 0 && plain.bytes[i - 1] != ' ' && plain.bytes[i + 1] != '\0' && plain.bytes[i + 1] != ' ';
        if (strchr(special, c) != NULL && (c != '_' || !inside_word)) {
            text_put(out, "\\");
            ++characters;
        }
        text_add(out, &c, 1);
    }
    text_free(&plain);
    return characters;
}

void grid_put_list(Text *out, Text *lines) {
    for (char *cursor = lines->bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        text_put(out, *line == ' ' ? "  - " : "- ");
        (void)grid_put_markdown(out, line + strspn(line, " "));
        text_put(out, "\n");
    }
    out->failed |= lines->failed;
    text_free(lines);
}

typedef struct {
    DisplayStyle style;
    size_t (*put)(Text *out, const char *text);
    const char *start, *between, *end;
} Grid;

static const char *grid_cell(const Table *display, size_t line, uint32_t place) {
    return line == 0 ? COLUMNS[display->columns[place]].heading : table_get(display, line - 1, display->columns[place]);
}

static void write_rule(const Table *display, const Grid *grid, const size_t *widths, Text *out) {
    text_put(out, grid->start);
    for (uint32_t i = 0; i < display->width; ++i) {
        const bool right = grid->style == DISPLAY_MARKDOWN && column_is_numeric(display->columns[i]);
        const size_t width =
            i + 1 == display->width && grid->style == DISPLAY_TERMINAL ? MIN(widths[i], 24) : widths[i];
        for (size_t dash = 1; dash <= width; ++dash) {
            text_put(out, right && dash == width ? ":" : "-");
        }
        text_put(out, i + 1 < display->width ? grid->between : grid->end);
    }
    text_put(out, "\n");
}

static void put_spaces(Text *out, size_t count) {
    static const char spaces[] = "                                ";
    for (size_t done = 0; done < count; done += sizeof spaces - 1) {
        text_add(out, spaces, MIN(count - done, sizeof spaces - 1));
    }
}

static void write_grid(const Table *display, const Grid *grid, Text *out) {
    size_t widths[COLUMN_COUNT] = {0};
    Text cell = {0};
    for (size_t i = 0; i < (display->rows + 1) * display->width; ++i) {
        const uint32_t place = (uint32_t)(i % display->width);
        const size_t width = grid->put(&cell, grid_cell(display, i / display->width, place));
        widths[place] = MAX(widths[place], MAX(width, 2));
        cell.length = 0;
    }
    for (size_t line = 0; line <= display->rows; ++line) {
        text_put(out, grid->start);
        for (uint32_t i = 0; i < display->width; ++i) {
            const size_t padding = widths[i] - grid->put(&cell, grid_cell(display, line, i));
            const bool right = column_is_numeric(display->columns[i]);
            put_spaces(out, right ? padding : 0);
            text_add(out, cell.bytes, cell.length);
            put_spaces(out, right ? 0 : padding);
            text_put(out, i + 1 < display->width ? grid->between : grid->end);
            cell.length = 0;
        }
        while (out->length > 0 && out->bytes[out->length - 1] == ' ') {
            --out->length;
        }
        text_put(out, "\n");
        if (line == 0) {
            write_rule(display, grid, widths, out);
        }
    }
    text_free(&cell);
}

static void write_summary(const Table *table, const Grid *grid, Text *out) {
    Text summary = {0};
    if (grid->style == DISPLAY_TERMINAL) {
        summary_list_policy_changes(table, &summary);
    }
    summary_write(table, &summary);
    text_put(out, summary.length > 0 ? "\n" : "");
    for (char *cursor = summary.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        const size_t indent = strspn(line, " ");
        text_add(out, line, indent);
        text_put(out, grid->style == DISPLAY_MARKDOWN ? "- " : "");
        (void)grid->put(out, line + indent);
        text_put(out, "\n");
    }
    text_free(&summary);
}

void grid_write(const Table *table, DisplayStyle style, Text *out) {
    static const Grid terminal = {DISPLAY_TERMINAL, text_put_printable, "", "  ", ""};
    static const Grid markdown = {DISPLAY_MARKDOWN, grid_put_markdown, "| ", " | ", " |"};
    const Grid *const grid = style == DISPLAY_MARKDOWN ? &markdown : &terminal;
    Display display = display_of(table, grid->style);
    if (rows_not_run(table) > 0) {
        text_put(out, style == DISPLAY_MARKDOWN ? "**INCOMPLETE**" : "INCOMPLETE");
        text_printf(out, ": %zu of %zu rows were not run\n\n", rows_not_run(table), table->rows);
    }
    if (display.caption.length > 0) {
        (void)grid->put(out, text_string(&display.caption));
        text_put(out, "\n\n");
    }
    if (display.table.rows > 0) {
        write_grid(&display.table, grid, out);
    }
    write_summary(table, grid, out);
    out->failed |= display.table.strings.failed;
    display_free(&display);
}
