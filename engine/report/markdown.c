/* Prints a report as Markdown, and the report of one table for a terminal too. */
#include "engine/report/report.h"
#include "util/printable.h"

/* Appends text so that the style shows it as it is. Returns how many characters that took. */
static size_t put_escaped(Text *out, DisplayStyle style, const char *text) {
    static const char special[] = "\\`*[]<>|&~#$!_";
    if (style != DISPLAY_MARKDOWN || strpbrk(text, special) == NULL) {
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

/* Returns what follows the cell at `place`. */
static const char *border(const Display *display, uint32_t place) {
    static const char *const borders[2][2] = {{"  ", ""}, {" | ", " |"}};
    return borders[display->style == DISPLAY_MARKDOWN][place + 1 == display->table.width];
}

static size_t put_cell(Text *out, const Display *display, size_t line, uint32_t place) {
    const Column column = display->table.columns[place];
    return put_escaped(out, display->style,
                       line == 0 ? COLUMNS[column].heading : table_get(&display->table, line - 1, column));
}

static void write_rule(const Display *display, const size_t *widths, Text *out) {
    enum { MOST_LAST_DASHES = 24 };
    const bool is_markdown = display->style == DISPLAY_MARKDOWN;
    text_put(out, is_markdown ? "| " : "");
    for (uint32_t i = 0; i < display->table.width; ++i) {
        const bool right = is_markdown && column_is_numeric(display->table.columns[i]);
        const size_t width =
            i + 1 == display->table.width && !is_markdown ? MIN(widths[i], MOST_LAST_DASHES) : widths[i];
        for (size_t dash = 1; dash <= width; ++dash) {
            text_put(out, right && dash == width ? ":" : "-");
        }
        text_put(out, border(display, i));
    }
    text_put(out, "\n");
}

static void write_grid(const Display *display, Text *out) {
    const Table *const shown = &display->table;
    size_t widths[COLUMN_COUNT] = {0};
    Text cell = {0};
    for (size_t i = 0; i < (shown->rows + 1) * shown->width; ++i, cell.length = 0) {
        const uint32_t place = (uint32_t)(i % shown->width);
        const size_t width = put_cell(&cell, display, i / shown->width, place);
        widths[place] = MAX(widths[place], MAX(width, 2));
    }
    for (size_t line = 0; shown->rows > 0 && line <= shown->rows; ++line) {
        text_put(out, display->style == DISPLAY_MARKDOWN ? "| " : "");
        for (uint32_t i = 0; i < shown->width; ++i, cell.length = 0) {
            const int32_t padding = (int32_t)(widths[i] - put_cell(&cell, display, line, i));
            const bool right = column_is_numeric(shown->columns[i]);
            text_printf(out, "%*s%.*s%*s%s", right ? padding : 0, "", (int32_t)cell.length, text_string(&cell),
                        right ? 0 : padding, "", border(display, i));
        }
        while (out->length > 0 && out->bytes[out->length - 1] == ' ') {
            --out->length;
        }
        text_put(out, "\n");
        if (line == 0) {
            write_rule(display, widths, out);
        }
    }
    out->failed |= cell.failed;
    text_free(&cell);
}

static void begin_section(Report *report) {
    text_put(report->out, report->needs_gap ? "\n" : "");
    report->needs_gap = true;
}

static void put(Report *report, const char *before, const char *text, const char *after) {
    text_put(report->out, before);
    (void)put_escaped(report->out, report->printer->style, text);
    text_put(report->out, after);
}

static void print_title(Report *report, const char *title, const char *word, const char *sentence) {
    put(report, "## ", title, "");
    if (*word != '\0') {
        put(report, ": ", word, "\n\n");
        put(report, "", sentence, ".");
    }
    text_put(report->out, "\n\n");
}

static void print_heading(Report *report, const char *text) {
    begin_section(report);
    put(report, "### ", text, "\n\n");
    report->needs_gap = false;
}

static void print_paragraph(Report *report, const char *text) {
    begin_section(report);
    put(report, "", text, "\n");
}

static void print_list(Report *report, char *lines) {
    begin_section(report);
    for (char *line = NULL; (line = text_take_line(&lines)) != NULL;) {
        const size_t indent = strspn(line, " ");
        text_add(report->out, line, indent);
        put(report, report->printer->style == DISPLAY_MARKDOWN ? "- " : "", line + indent, "\n");
    }
}

static void print_cells(Report *report, const Cells *cells) {
    char rule[256] = "|";
    size_t count = 0;
    begin_section(report);
    for (const char *cell = cells->cells.bytes; cell < cells->cells.bytes + cells->cells.length;
         cell += strlen(cell) + 1) {
        put(report, "| ", cell + 1, ++count % cells->width == 0 ? " |\n" : " ");
        APPEND(rule, "%s", *cell - '0' == CELL_NUMBER ? "--:|" : "---|");
        if (count == cells->width) {
            text_printf(report->out, "%s\n", rule);
        }
    }
}

static void put_verdict(Report *report, const char *word, const char *sentence) {
    const char *const bold = report->printer->style == DISPLAY_MARKDOWN ? "**" : "";
    begin_section(report);
    if (*word != '\0') {
        text_printf(report->out, "%s%s%s: ", bold, word, bold);
    }
    put(report, "", sentence, "\n");
}

static void say_if_stopped(Report *report, const Table *table) {
    if (rows_not_run(table) > 0) {
        put_verdict(report, "INCOMPLETE",
                    short_printf("%zu of %zu rows were not run", rows_not_run(table), table->rows).text);
    }
}

void markdown_verdict(Report *report, const Table *table, const char *word, const char *sentence) {
    say_if_stopped(report, table);
    put_verdict(report, rows_not_run(table) > 0 && strcmp(word, "INCOMPLETE") == 0 ? "" : word, sentence);
    report->has_verdict = true;
}

static void print_rows(Report *report, const Table *table, const Display *display) {
    if (!report->has_verdict) {
        say_if_stopped(report, table);
    }
    begin_section(report);
    if (display->caption.length > 0) {
        put(report, "", text_string(&display->caption), "\n\n");
    }
    write_grid(display, report->out);
}

#define ENDING "\nWritten by scanscope " SCANSCOPE_VERSION ".\n"

const Printer TEXT_PRINTER = {DISPLAY_TERMINAL, print_title, print_heading, print_paragraph,
                              print_list,       print_cells, print_rows,    ENDING};
const Printer MARKDOWN_PRINTER = {DISPLAY_MARKDOWN, print_title, print_heading, print_paragraph,
                                  print_list,       print_cells, print_rows,    ENDING};
