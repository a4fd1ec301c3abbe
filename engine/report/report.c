#include "engine/report/report.h"
#include "engine/table/formats.h"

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
    text_put(report->out, report->has_title ? report->printer->ending : "");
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

void report_list(Report *report, Text *lines) {
    if (lines->length > 0) {
        report->printer->list(report, lines->bytes);
    }
    report->out->failed |= lines->failed;
    text_free(lines);
}

void report_findings(Report *report, Text *lines) {
    Text *const out = report->out;
    report->out = report->top;
    report_list(report, lines);
    report->out = out;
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

static const char *const formats[] = {"table", "csv", "md", "json", "cpp", "profile", "html"};
const Names FORMAT_NAMES = NAMES_OF("format", formats);

bool format_of_path(const char *path, Format *format, Error *error) {
    static const struct {
        const char *extension;
        Format format;
    } known[] = {{"csv", FORMAT_CSV},   {"md", FORMAT_MARKDOWN}, {"markdown", FORMAT_MARKDOWN}, {"json", FORMAT_JSON},
                 {"txt", FORMAT_TABLE}, {"cpp", FORMAT_CPP},     {"cuh", FORMAT_CPP},           {"hpp", FORMAT_CPP},
                 {"html", FORMAT_HTML}, {"htm", FORMAT_HTML}};
    for (size_t i = 0; i < COUNT_OF(known); ++i) {
        if (text_same(path_extension(path), known[i].extension)) {
            *format = known[i].format;
            return true;
        }
    }
    return FAIL(error, ERROR_INPUT, "cannot tell a format from the name %s; end it in .csv, .md, .json, .html or .txt",
                path);
}

static void write_report(const Table *table, const Printer *printer, Text *out) {
    enum { FEW_ROWS = 6 };
    const TableKind *const kind = table->kind;
    Report report;
    Text lines = {0};
    report_open(&report, printer, out);
    const char *const word =
        kind->verdict != NULL ? kind->verdict(table, &lines) : summary_verdict(table, "row", COLUMN_STATUS, "", &lines);
    if (report.is_page) {
        report_title(&report, short_printf("scanscope %s", kind->name).text, word, text_string(&lines));
        html_provenance(&report, table);
        if (kind->illustrate != NULL && table->rows > 0) {
            kind->illustrate(&report, table);
        }
    } else if (kind->summarise != NULL && table->rows > 0) {
        markdown_verdict(&report, table, word, text_string(&lines));
    }
    text_free(&lines);
    /* On a terminal, what comes last stays in sight. */
    const bool summary_leads = printer != &TEXT_PRINTER && (!kind->has_long_summary || table->rows <= FEW_ROWS);
    if (!report.is_page || !kind->page_folds_rows) {
        summary_write(table, &lines);
        if (summary_leads) {
            report_findings(&report, &lines);
        }
        report_rows(&report, "Rows", table);
        report_list(&report, &lines);
    }
    report_close(&report);
}

bool table_write(const Table *table, Format format, Text *out, Error *error) {
    static const Printer *const printers[COUNT_OF(formats)] = {
        [FORMAT_TABLE] = &TEXT_PRINTER, [FORMAT_MARKDOWN] = &MARKDOWN_PRINTER, [FORMAT_HTML] = &HTML_PRINTER};
    if (!table_ok(table, error)) {
        return false;
    }
    if (format == FORMAT_CSV || format == FORMAT_JSON) {
        (format == FORMAT_CSV ? export_csv : export_json)(table, out);
    } else if (printers[format] != NULL) {
        write_report(table, printers[format], out);
    } else {
        return FAIL(error, ERROR_INPUT, "only `scanscope policy` writes C++ or a profile");
    }
    return !out->failed || FAIL_NO_MEMORY(error);
}

bool table_save(const Table *table, Format format, const char *path, Error *error) {
    Text out = {0};
    const bool ok = table_write(table, format, &out, error) && file_write(path, out.bytes, out.length, error);
    text_free(&out);
    return ok;
}
