/* Unpacks the results that the program carries with it. */
#include "engine/jobs/compare/table.h"
#include "engine/jobs/jobs.h"
#include "engine/saved/saved.h"
#include "util/files.h"

#define ZLIB_CONST
#include <zlib.h>

/* Generated from profiles/results/, as gzip. */
extern const EmbeddedFile RECORDED_FILES[];

static bool unpack(const EmbeddedFile *file, Text *contents, Error *error) {
    enum { GZIP = 16 + MAX_WBITS };
    z_stream stream = {.next_in = (const Bytef *)file->text, .avail_in = (uInt)file->length};
    int32_t result = inflateInit2(&stream, GZIP);
    while (result == Z_OK) {
        Bytef block[1 << 16];
        stream.next_out = block;
        stream.avail_out = sizeof block;
        result = inflate(&stream, Z_NO_FLUSH);
        text_add(contents, block, sizeof block - stream.avail_out);
    }
    (void)inflateEnd(&stream);
    return (result == Z_STREAM_END && !contents->failed) ||
           FAIL(error, ERROR_UNAVAILABLE, "cannot unpack %s", file->name);
}

bool table_recorded(Table *table, const TableKind *kind, Primitive primitive, Error *error) {
    const ShortText name =
        short_printf("h100-%s.csv", kind == &COMPARE_TABLE && primitive > PRIMITIVE_RLE ? "family" : kind->name);
    const EmbeddedFile *file = RECORDED_FILES;
    while (strcmp(file->name, name.text) != 0) {
        ++file;
    }
    Text contents = {0};
    const bool ok = unpack(file, &contents, error) && table_parse(table, file->name, &contents, TABLE_KINDS, error);
    text_free(&contents);
    return ok;
}
