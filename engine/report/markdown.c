/* Prints a report as Markdown, and the report of one table for a terminal too. */
#include "engine/report/report.h"
#include "engine/table/grid.h"

static void begin_section(Report *report) {
    text_put(report->out, report->needs_gap ? "\n" : "");
    report->needs_gap = true;
}

static void put(Report *report, const char *before, const char *text, const char *after) {
    text_put(report->out, before);
    (void)grid_put_text(report->out, report->printer->style, text);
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

static void print_list(Report *report, char *lines, Text *out) {
    begin_section(report);
    for (char *line = NULL; (line = text_take_line(&lines)) != NULL;) {
        const size_t indent = strspn(line, " ");
        text_add(out, line, indent);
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

static void print_rows(Report *report, const Table *table, const Display *display) {
    begin_section(report);
    if (rows_not_run(table) > 0) {
        text_printf(report->out, "%s: %zu of %zu rows were not run\n\n",
                    display->style == DISPLAY_MARKDOWN ? "**INCOMPLETE**" : "INCOMPLETE", rows_not_run(table),
                    table->rows);
    }
    if (display->caption.length > 0) {
        put(report, "", text_string(&display->caption), "\n\n");
    }
    grid_write(display, report->out);
}

static void print_end(Report *report) {
    text_put(report->out, "\nWritten by scanscope " SCANSCOPE_VERSION ".\n");
}

const Printer TEXT_PRINTER = {DISPLAY_TERMINAL, print_title, print_heading, print_paragraph,
                              print_list,       print_cells, print_rows,    print_end};
const Printer MARKDOWN_PRINTER = {DISPLAY_MARKDOWN, print_title, print_heading, print_paragraph,
                                  print_list,       print_cells, print_rows,    print_end};
