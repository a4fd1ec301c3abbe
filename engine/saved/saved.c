#include "engine/jobs/signoff/saved.h"
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/diff/table.h"
#include "engine/jobs/jobs.h"
#include "engine/jobs/review/review.h"
#include "engine/saved/saved.h"

#define ZLIB_CONST
#include <zlib.h>

enum { MOST_REPORT_BYTES = 16 << 20 };

static Table *add(SavedTables *saved, const char *name) {
    saved->names[saved->count] = short_printf("%s", path_name(name));
    return &saved->tables[saved->count++];
}

static bool add_file(SavedTables *saved, const char *path, Error *error) {
    Table table;
    (void)signoff_tables_warn_if_stale(path, &saved->warnings);
    if (!table_read(&table, path, TABLE_KINDS, error)) {
        return false;
    }
    *add(saved, path) = table;
    return true;
}

static bool read_two(SavedTables *saved, const char *const *paths, double threshold_percent, Error *error) {
    Table *const diff = add(saved, "changes");
    return add_file(saved, paths[0], error) && add_file(saved, paths[1], error) &&
           table_diff(&saved->tables[1], &saved->tables[2], threshold_percent, diff, &saved->warnings, error);
}

bool folder_is_review(const char *folder) {
    return file_exists(path_join(folder, "review.md").text);
}

/* A table that the folder lacks is left out. */
static bool read_review(SavedTables *saved, const char *folder, Error *error) {
    FORMAT(saved->folder.text, "%s", folder);
    bool ok = file_read(path_join(folder, "review.md").text, MOST_REPORT_BYTES, &saved->report, error);
    for (size_t i = 0; ok && i < REVIEW_PARTS; ++i) {
        const Path path = path_join(folder, REVIEW_FILES[i]);
        ok = !file_exists(path.text) || add_file(saved, path.text, error);
    }
    return ok && (saved->count > 0 || FAIL(error, ERROR_INPUT, "%s has a review.md, but none of its tables", folder));
}

static bool read_signoffs(SavedTables *saved, const char *const *folders, uint32_t count, Error *error) {
    SignoffTables record = signoff_tables_new();
    const bool ok = signoff_tables_read(&record, folders, count, TABLE_KINDS, error) &&
                    signoff_report(&record, FORMAT_MARKDOWN, &saved->report, error);
    for (SignoffTable part = 0; part < SIGNOFF_TABLES; ++part) {
        const SignoffTable turned = (part + SIGNOFF_CARDS) % SIGNOFF_TABLES; /* the cards come first */
        *add(saved, SIGNOFF_FILES[turned]) = record.tables[turned];
    }
    return ok;
}

bool saved_read(SavedTables *saved, const char *const *paths, uint32_t count, double threshold_percent, Error *error) {
    *saved = (SavedTables){.is_folder = folder_exists(paths[0])};
    if (saved->is_folder) {
        const bool is_review = folder_is_review(paths[0]);
        if (is_review && count > 1) {
            return FAIL(error, ERROR_INPUT, "%s is a review, which opens alone", paths[0]);
        }
        return is_review ? read_review(saved, paths[0], error) : read_signoffs(saved, paths, count, error);
    }
    if (count > 2) {
        return FAIL(error, ERROR_INPUT, "at most two files open together, and %u were given", count);
    }
    saved->folder = path_folder(paths[0]);
    return count == 2 ? read_two(saved, paths, threshold_percent, error) : add_file(saved, paths[0], error);
}

void saved_put_sass(const SavedTables *saved, const Table *table, size_t row, Text *out) {
    const char *const name = table_get(table, row, COLUMN_SASS);
    Error error;
    if (sass_is_name(name) && saved->folder.text[0] != '\0' &&
        !file_read(path_join(saved->folder.text, name).text, MOST_REPORT_BYTES, out, &error)) {
        text_printf(out, "%s\n", error.message);
    }
}

Table saved_copy_cards(const SavedTables *saved) {
    return saved->is_folder && saved->tables[0].kind == &SIGNOFF_TABLE ? table_copy(&saved->tables[0]) : (Table){0};
}

void saved_free(SavedTables *saved) {
    for (uint32_t i = 0; i < saved->count; ++i) {
        table_free(&saved->tables[i]);
    }
    text_free(&saved->report);
    text_free(&saved->warnings);
    *saved = (SavedTables){0};
}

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

bool table_recorded(Table *table, Recorded which, Error *error) {
    static const char *const names[] = {[RECORDED_VERIFY] = "verify",
                                        [RECORDED_WHY] = "why",
                                        [RECORDED_COMPARE] = "compare",
                                        [RECORDED_FAMILY] = "family",
                                        [RECORDED_SWEEP] = "sweep"};
    const ShortText name = short_printf("h100-%s.csv", names[which]);
    const EmbeddedFile *file = RECORDED_FILES;
    while (strcmp(file->name, name.text) != 0) {
        ++file;
    }
    Text contents = {0};
    const bool ok = unpack(file, &contents, error) && table_parse(table, file->name, &contents, TABLE_KINDS, error);
    text_free(&contents);
    return ok;
}
