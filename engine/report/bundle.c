#include "engine/report/bundle.h"

#include "engine/report/signoff_report.h"
#include "engine/report/signoff_tables.h"
#include "engine/table/cards.h"
#include "engine/table/diff.h"
#include "engine/table/reader.h"
#include "util/files.h"

enum { MOST_REPORT_BYTES = 16 << 20 };

const char *const REVIEW_FILES[] = {"selection.csv", "code.csv",  "verify.csv",
                                    "compare.csv",   "review.md", "report.html"};

static Table *add(Bundle *bundle, const char *name) {
    bundle->names[bundle->count] = short_printf("%s", path_name(name));
    return &bundle->tables[bundle->count++];
}

static bool add_file(Bundle *bundle, const char *path, Error *error) {
    Table table;
    (void)signoff_tables_warn_if_stale(path, &bundle->warnings);
    if (!table_read(&table, path, error)) {
        return false;
    }
    *add(bundle, path) = table;
    return true;
}

static bool read_two(Bundle *bundle, const char *const *paths, double threshold_percent, Error *error) {
    Table *const diff = add(bundle, "changes");
    return add_file(bundle, paths[0], error) && add_file(bundle, paths[1], error) &&
           table_diff(&bundle->tables[1], &bundle->tables[2], threshold_percent, diff, &bundle->warnings, error);
}

/* A table that the folder lacks is left out. */
static bool read_review(Bundle *bundle, const char *folder, Error *error) {
    bool ok = file_read(path_join(folder, "review.md").text, MOST_REPORT_BYTES, &bundle->report, error);
    for (size_t i = 0; ok && i < BUNDLE_MOST_TABLES; ++i) {
        const Path path = path_join(folder, REVIEW_FILES[i]);
        ok = !file_exists(path.text) || add_file(bundle, path.text, error);
    }
    return ok && (bundle->count > 0 || FAIL(error, ERROR_INPUT, "%s has a review.md, but none of its tables", folder));
}

static bool read_signoffs(Bundle *bundle, const char *const *folders, uint32_t count, Error *error) {
    SignoffTables record = signoff_tables_new();
    const bool ok = signoff_tables_read(&record, folders, count, error) &&
                    signoff_report(&record, FORMAT_MARKDOWN, &bundle->report, error);
    for (SignoffPart part = 0; part < SIGNOFF_PARTS; ++part) {
        const SignoffPart turned = (part + SIGNOFF_CARDS) % SIGNOFF_PARTS; /* the cards come first */
        *add(bundle, SIGNOFF_FILES[turned]) = record.tables[turned];
    }
    return ok;
}

bool bundle_read(Bundle *bundle, const char *const *paths, uint32_t count, double threshold_percent, Error *error) {
    *bundle = (Bundle){.is_folder = folder_exists(paths[0])};
    if (bundle->is_folder) {
        const bool is_review = file_exists(path_join(paths[0], "review.md").text);
        if (is_review && count > 1) {
            return FAIL(error, ERROR_INPUT, "%s is a review, which opens alone", paths[0]);
        }
        return is_review ? read_review(bundle, paths[0], error) : read_signoffs(bundle, paths, count, error);
    }
    if (count > 2) {
        return FAIL(error, ERROR_INPUT, "at most two files open together, and %u were given", count);
    }
    return count == 2 ? read_two(bundle, paths, threshold_percent, error) : add_file(bundle, paths[0], error);
}

void bundle_free(Bundle *bundle) {
    for (uint32_t i = 0; i < bundle->count; ++i) {
        table_free(&bundle->tables[i]);
    }
    text_free(&bundle->report);
    text_free(&bundle->warnings);
    *bundle = (Bundle){0};
}
