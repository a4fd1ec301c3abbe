#include "engine/report/writer.h"

#include "engine/report/report.h"
#include "engine/report/summary.h"
#include "engine/table/formats.h"
#include "util/files.h"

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
    if (report.is_page) {
        const char *const word = kind->verdict != NULL ? kind->verdict(table, &lines)
                                                       : summary_verdict(table, "row", COLUMN_STATUS, "", &lines);
        report_title(&report, short_printf("scanscope %s", kind->name).text, word, text_string(&lines));
        text_free(&lines);
        html_provenance(&report, table);
        if (kind->illustrate != NULL && table->rows > 0) {
            kind->illustrate(&report, table);
        }
    }
    if (!report.is_page || !kind->page_folds_rows) {
        report_rows(&report, "Rows", table);
        summary_write(table, &lines);
    }
    (kind->has_long_summary && table->rows > FEW_ROWS ? report_list : report_findings)(&report, &lines);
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
