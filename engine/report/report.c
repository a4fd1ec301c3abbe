#include "engine/report/report.h"

#include "engine/report/summary.h"

#include <stdarg.h>
#include <stdio.h>

void cells_add(Cells *cells, CellStyle style, const char *text) {
    text_add(&cells->cells, &(char){(char)('0' + style)}, 1);
    text_add(&cells->cells, text, strlen(text) + 1);
}

void report_open(Report *report, const Printer *printer, Text *out) {
    const bool is_page = printer == &HTML_PRINTER;
    *report = (Report){printer, is_page, .top = out, .out = is_page ? &report->rest : out};
}

void report_close(Report *report) {
    if (report->has_title) {
        report->printer->end(report);
    }
    text_put(report->top, text_string(&report->rest));
    report->top->failed |= report->rest.failed;
    text_free(&report->rest);
}

void report_title(Report *report, const char *title, const char *word, const char *sentence) {
    report->has_title = true;
    report->printer->title(report, title, word, sentence);
}

void report_heading(Report *report, const char *text) {
    report->printer->heading(report, text);
}

void report_paragraph(Report *report, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    report->printer->paragraph(report, text);
}

static void print_list(Report *report, Text *lines, Text *out) {
    if (lines->length > 0) {
        report->printer->list(report, lines->bytes, out);
    }
    out->failed |= lines->failed;
    text_free(lines);
}

void report_list(Report *report, Text *lines) {
    print_list(report, lines, report->out);
}

void report_findings(Report *report, Text *lines) {
    print_list(report, lines, report->top);
}

void report_summary(Report *report, const Table *table) {
    Text lines = {0};
    summary_write(table, &lines);
    report_list(report, &lines);
}

void report_cells(Report *report, Cells *cells) {
    report->out->failed |= cells->cells.failed;
    if (!cells->cells.failed) {
        report->printer->cells(report, cells);
    }
    text_free(&cells->cells);
}

void report_rows(Report *report, const char *heading, const Table *table) {
    Display display = display_of(table, report->printer->style);
    if (report->is_page && heading != NULL && display.table.rows > 0) {
        report_heading(report, heading);
    }
    report->printer->rows(report, table, &display);
    report->out->failed |= display.table.strings.failed;
    if (display.overflow.length > 0) { /* the summary goes on from these lines */
        report_list(report, &display.overflow);
        report->needs_gap = false;
    }
    display_free(&display);
}
