/* Keeps one command's output from replacing the files in another's folder. */
#include "engine/jobs/review/review.h"
#include "engine/jobs/signoff/saved.h"
#include "engine/saved/saved.h"

static const struct {
    const char *noun;
    const char *const *files;
    size_t file_count;
    const char *marks[2]; /* only this kind has them; one is written first, so a run that was cut short has it too */
} kinds[FOLDER_KINDS] = {
    [FOLDER_REVIEW] = {"review", REVIEW_FILES, COUNT_OF(REVIEW_FILES), {"selection.csv", "code.csv"}},
    [FOLDER_SIGNOFF] = {"sign-off", SIGNOFF_FILES, COUNT_OF(SIGNOFF_FILES), {SIGNOFF_UNFINISHED, "soak.csv"}}};

/* Returns NULL if the folder has none of the files. */
static const char *first_present(const char *folder, const char *const *files, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        if (file_exists(path_join(folder, files[i]).text)) {
            return files[i];
        }
    }
    return NULL;
}

bool folder_check_kind(const char *folder, FolderKind kind, Error *error) {
    bool is_ours = false;
    for (FolderKind found = 0; found < FOLDER_KINDS; ++found) {
        const char *const mark = first_present(folder, kinds[found].marks, COUNT_OF(kinds[found].marks));
        if (mark != NULL && found != kind) {
            return FAIL(error, ERROR_INPUT, "%s holds a %s (%s), which a %s would overwrite; name another folder",
                        folder, kinds[found].noun, mark, kinds[kind].noun);
        }
        is_ours |= mark != NULL;
    }
    const char *const taken = is_ours ? NULL : first_present(folder, kinds[kind].files, kinds[kind].file_count);
    return taken == NULL || FAIL(error, ERROR_INPUT, "that would overwrite %s, which is no %s's; name another folder",
                                 path_join(folder, taken).text, kinds[kind].noun);
}

bool folder_check_file(const char *path, Error *error) {
    const Path folder = path_folder(path);
    const Path marker = path_join(folder.text, SIGNOFF_UNFINISHED);
    const bool is_signoff =
        file_exists(marker.text) || (file_exists(path_join(folder.text, SIGNOFF_FILES[SIGNOFF_CARDS]).text) &&
                                     file_exists(path_join(folder.text, SIGNOFF_FILES[SIGNOFF_SOAK]).text));
    bool is_own = file_same(path, marker.text);
    for (size_t i = 0; i < COUNT_OF(SIGNOFF_FILES); ++i) {
        is_own |= path_same(path, path_join(folder.text, SIGNOFF_FILES[i]).text);
    }
    return !is_signoff || !is_own ||
           FAIL(error, ERROR_INPUT, "that would overwrite %s, which belongs to a sign-off; name another file", path);
}
