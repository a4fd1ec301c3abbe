#include "engine/report/writer.h"

#include "engine/table/export.h"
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

const Printer *format_printer(Format format) {
    static const Printer *const printers[COUNT_OF(formats)] = {
        [FORMAT_TABLE] = &TEXT_PRINTER, [FORMAT_MARKDOWN] = &MARKDOWN_PRINTER, [FORMAT_HTML] = &HTML_PRINTER};
    return printers[format];
}

bool table_write(const Table *table, Format format, Text *out, Error *error) {
    if (!table_ok(table, error)) {
        return false;
    }
    if (format == FORMAT_CSV || format == FORMAT_JSON) {
        (format == FORMAT_CSV ? export_csv : export_json)(table, out);
    } else if (format_printer(format) != NULL) {
        Report report;
        report_open(&report, format_printer(format), out);
        report_table(&report, table);
        report_close(&report);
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
