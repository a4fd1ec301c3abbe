#include "engine/jobs/tune/checkpoint.h"

#include "engine/compile/cache.h"

#include <inttypes.h>

typedef struct {
    char text[2048];
} Key;

static Key key_of(const char *setup, const StudySpec *spec) {
    const Problem *const problem = &spec->problem;
    Key key;
    FORMAT(key.text, "study " SCANSCOPE_VERSION " %zu\n%.1200s\n%s %d %s sm_%u %d %d %a %a %" PRIu64, sizeof(Study),
           setup, problem_text(problem).text, problem->inclusive, field_text(problem, FIELD_INIT).text, spec->limits.sm,
           spec->searched[ALGORITHM_LOOKBACK], spec->searched[ALGORITHM_LOOKAHEAD], spec->budget_seconds,
           spec->threshold_percent, spec->seed);
    APPEND(key.text, " %s;%s%s%s %s", problem->where.text, problem->where_second.text, problem->op_file.text,
           spec->stated.label.text, spec->limits.model.name);
    for (uint32_t i = 0; i < spec->size_count; ++i) {
        APPEND(key.text, " n=%" PRIu64, spec->sizes[i]);
    }
    for (uint32_t i = 0; i < spec->density_count; ++i) {
        APPEND(key.text, " run=%" PRIu64, spec->densities[i]);
    }
    return key;
}

void checkpoint_save(const char *setup, const Study *study) {
    cache_store(key_of(setup, &study->spec).text, study, sizeof *study);
}

bool checkpoint_load(const char *setup, Study *study) {
    Text saved = {0};
    const bool found = cache_load(key_of(setup, &study->spec).text, &saved) && saved.length == sizeof *study;
    if (found) {
        memcpy(study, saved.bytes, sizeof *study);
    }
    text_free(&saved);
    return found;
}

void checkpoint_remove(const char *setup, const StudySpec *spec) {
    cache_remove(key_of(setup, spec).text);
}
