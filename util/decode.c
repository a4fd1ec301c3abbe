#include "util/decode.h"

#include "util/files.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const Text *contents, const char *mark) {
    return strncmp(text_string(contents), mark, strlen(mark)) == 0;
}

static bool convert_utf16(Text *contents, const char *name, Error *error) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return FAIL(error, ERROR_UNAVAILABLE, "%s is in UTF-16, which this system cannot convert", name);
    }
    size_t left = contents->length;
    size_t room = 2 * left;
    char *const converted = malloc(room);
    char *from = contents->bytes;
    char *to = converted;
    const bool ok = (converted != NULL || FAIL_NO_MEMORY(error)) &&
                    (iconv(converter, &from, &left, &to, &room) != (size_t)-1 ||
                     FAIL(error, ERROR_INPUT, "%s starts as UTF-16 but is not valid UTF-16", name));
    if (ok) {
        contents->length = 0;
        text_add(contents, converted, (size_t)(to - converted));
    }
    free(converted);
    (void)iconv_close(converter);
    return ok;
}

/* Zip archives differ only in their extension, so the rows that have one come first. */
static bool check_not_another_format(const Text *contents, const char *name, Error *error) {
    static const struct {
        const char *extension, *mark, *format;
    } formats[] = {
        {"npz", "PK", "a NumPy .npz archive; save the one array with numpy.save"},
        {"xlsx", "PK", "an Excel .xlsx workbook; save the sheet as CSV"},
        {"ods", "PK", "an OpenDocument .ods spreadsheet; save the sheet as CSV"},
        {"pt", "PK", "a PyTorch archive; save the tensor with numpy.save"},
        {NULL, "PK\3\4", "a zip archive; unpack it first"},
        {NULL, "\xd0\xcf\x11\xe0", "an Excel .xls workbook; save the sheet as CSV"},
        {NULL, "PAR1\x15", "a Parquet file; save it as CSV"},
        {"parquet", "PAR1", "a Parquet file; save it as CSV"},
        {NULL, "ARROW1", "an Arrow or Feather file; save it as CSV"},
        {NULL, "\x89HDF", "an HDF5 file; save the array with numpy.save"},
        {NULL, "SQLite format 3", "an SQLite database; export the rows as CSV"},
        {"pkl", "\x80", "a Python pickle; save the array with numpy.save"},
        {NULL, "\x93NUMPY", "a NumPy array, which only --input and --keys read, and only from a file named .npy"},
        {NULL, "\x1f\x8b", "compressed with gzip; unpack it first"},
        {"bz2", "BZh", "compressed with bzip2; unpack it first"},
        {NULL, "\xfd\x37zXZ", "compressed with xz; unpack it first"},
        {NULL, "\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); ++i) {
        if (starts_with(contents, formats[i].mark) &&
            (formats[i].extension == NULL || text_same(path_extension(name), formats[i].extension))) {
            return FAIL(error, ERROR_INPUT, "%s is %s", name, formats[i].format);
        }
    }
    return true;
}

bool text_decode(Text *contents, const char *name, Error *error) {
    static const char mark[] = "\xef\xbb\xbf";
    if (!check_not_another_format(contents, name, error)) {
        return false;
    }
    if ((starts_with(contents, "\xff\xfe") || starts_with(contents, "\xfe\xff")) &&
        !convert_utf16(contents, name, error)) {
        return false;
    }
    if (starts_with(contents, mark)) {
        contents->length -= strlen(mark);
        memmove(contents->bytes, contents->bytes + strlen(mark), contents->length + 1);
    }
    if (contents->failed) {
        return FAIL_NO_MEMORY(error);
    }
    if (strlen(text_string(contents)) != contents->length) {
        size_t line = 1;
        for (const char *at = contents->bytes; *at != '\0'; ++at) {
            line += *at == '\n';
        }
        return FAIL(error, ERROR_INPUT, "%s:%zu: a NUL byte; the file is not text, or is UTF-16 without a BOM", name,
                    line);
    }
    return contents->length > 0 || FAIL(error, ERROR_INPUT, "%s is empty", name);
}
