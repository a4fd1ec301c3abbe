#include "engine/report/report.h"

#include "engine/report/html.h"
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

/* `overflow` gets the lines for what the table has no room for. */
static void print_rows(Report *report, const char *heading, const Table *table, Text *overflow) {
    Display display = display_of(table, report->printer->style);
    if (report->is_page && heading != NULL && display.table.rows > 0) {
        report_heading(report, heading);
    }
    report->printer->rows(report, table, &display);
    report->out->failed |= display.table.strings.failed;
    text_put(overflow, text_string(&display.overflow));
    display_free(&display);
}

void report_rows(Report *report, const char *heading, const Table *table) {
    Text overflow = {0};
    print_rows(report, heading, table, &overflow);
    report_list(report, &overflow);
}

static void put_fact(const Table *table, Column column, const char *label, Text *out) {
    enum { MOST_VALUES = 8 };
    const char *values[MOST_VALUES + 1];
    size_t count = 0;
    Text line = {0};
    for (size_t row = 0; row < table->rows && count <= MOST_VALUES; ++row) {
        const char *const cell = table_get(table, row, column);
        bool known = *cell == '\0';
        for (size_t i = 0; !known && i < count; ++i) {
            known = strcmp(values[i], cell) == 0;
        }
        if (!known) {
            text_printf(&line, "%s%s", count > 0 ? ", " : "", count < MOST_VALUES ? cell : "and more");
            values[count++] = cell;
        }
    }
    if (count > 0) {
        html_element(out, "dt", label);
        html_element(out, "dd", text_string(&line));
    }
    text_free(&line);
}

void report_provenance(Report *report, const Table *table) {
    static const struct {
        Column column;
        const char *label;
    } facts[] = {{COLUMN_DATE, "Run at"},
                 {COLUMN_HOST, "Host"},
                 {COLUMN_DEVICE, "Device"},
                 {COLUMN_UUID, "UUID"},
                 {COLUMN_FIRMWARE, "Firmware"},
                 {COLUMN_DRIVER, "Driver"},
                 {COLUMN_NVRTC, "NVRTC"},
                 {COLUMN_NVCC, "nvcc"},
                 {COLUMN_CCCL, "CCCL"},
                 {COLUMN_REF_CCCL_REVISION, "Old tree"},
                 {COLUMN_CCCL_REVISION, "Tree"},
                 {COLUMN_ENGINE, "Engine"},
                 {COLUMN_EXPECTED_DATE, "Earlier sign-off"},
                 {COLUMN_INPUT, "Input"},
                 {COLUMN_CACHE, "Cache"},
                 {COLUMN_WHERE, "Predicates"},
                 {COLUMN_LEVEL, "Level"},
                 {COLUMN_SEED, "Seed"},
                 {COLUMN_VERSION, "scanscope"},
                 {COLUMN_KERNEL_HASH, "Kernel hash"}};
    Text list = {0};
    const bool is_of_a_run = table_has(table, COLUMN_FORMAT_VERSION);
    for (size_t i = 0; report->is_page && is_of_a_run && i < COUNT_OF(facts); ++i) {
        if (facts[i].column != COLUMN_UUID || !table->kind->rows_are_cards) { /* there may be hundreds */
            put_fact(table, facts[i].column, facts[i].label, &list);
        }
    }
    if (list.length > 0) {
        report_heading(report, "Provenance");
        text_printf(report->out, "<dl>\n%s</dl>\n", text_string(&list));
    }
    text_free(&list);
}

void report_table(Report *report, const Table *table) {
    enum { FEW_ROWS = 6 };
    const TableKind *const kind = table->kind;
    Text lines = {0};
    if (report->is_page) {
        const char *const word = kind->verdict != NULL ? kind->verdict(table, &lines)
                                                       : summary_verdict(table, "row", COLUMN_STATUS, "", &lines);
        report_title(report, short_printf("scanscope %s", kind->name).text, word, text_string(&lines));
        text_free(&lines);
    }
    report_provenance(report, table);
    if (report->is_page && kind->illustrate != NULL && table->rows > 0) {
        kind->illustrate(report, table);
    }
    print_rows(report, "Rows", table, &lines);
    summary_write(table, &lines);
    (kind->has_long_summary && table->rows > FEW_ROWS ? report_list : report_findings)(report, &lines);
}
