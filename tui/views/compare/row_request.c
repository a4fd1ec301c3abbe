/* Makes the request that runs a comparison's row again. */
#include "tui/views/compare/compare.h"

static bool take_problem(const Table *table, size_t row, ShownMatch *match, Error *error) {
    const double offset = table_real(table, row, COLUMN_OFFSET);
    bool ok = true;
    match->request.axes = (Axes){0};
    match->request.offset = offset > 0 && offset < UINT32_MAX ? (uint32_t)offset : 0;
    for (FieldId id = 0; ok && id < FIELD_COUNT; ++id) {
        char *const cell = match->items[id].text;
        FORMAT(match->items[id].text, "%s", table_get(table, row, column_of_field(id)));
        if (id == FIELD_OP && strcmp(cell, OPERATORS[OP_FILE].name) == 0) { /* no flag takes that word */
            axes_set(&match->request.axes, id, OP_FILE);
            continue;
        }
        ok = *cell == '\0' || strcmp(cell, "false") == 0 || axes_add(&match->request.axes, id, cell, error);
    }
    return ok;
}

static bool take_side(const App *app, const Table *table, size_t row, Side side, ShownMatch *match, Error *error) {
    SideRequest *const own = &match->request.sides[side];
    const char *const name = table_get(table, row, column_of(side, COLUMN_REF));
    const char *const revision = table_get(table, row, column_of(side, COLUMN_REF_CCCL_REVISION));
    const char *const printed = table_get(table, row, column_of(side, COLUMN_REF_CUB_POLICY));
    const char *const policy = *printed != '\0' ? printed : table_get(table, row, column_of(side, COLUMN_REF_POLICY));
    const EngineId engine = row_engine(table, row, column_of(side, COLUMN_REF_ENGINE));
    const Opened *const tree = ENGINES[engine]->source != NULL ? app_tree(app, side) : NULL;
    *own = (SideRequest){.subject = subject_of(tree)};
    if (ENGINES[engine]->file != NULL) {
        own->files[own->file_count++] = app_file(app);
        return (app_file(app) != NULL && strcmp(name, path_name(app_file(app))) == 0) ||
               FAIL(error, ERROR_INPUT, "This row is of the file %s; choose that one with :--source FILE.", name);
    }
    if (tree != NULL && *revision != '\0' && strcmp(revision, tree->revision.text) != 0) {
        return FAIL(error, ERROR_INPUT, "This row is of the CCCL tree %s; choose that one with T or D.", revision);
    }
    if (engine_chooses_itself(engine) && strcmp(name, engine_contestant(engine)) == 0) {
        own->contestants = engine_contestant(engine);
        return true;
    }
    FORMAT(match->policies[side], "%s%s",
           engine != ENGINE_DEFAULT ? short_printf("%s:", ENGINES[engine]->name).text : "", policy);
    own->policies[own->policy_count++] = match->policies[side];
    return *policy != '\0' || FAIL(error, ERROR_INPUT, "%s has no policy in this row.", name);
}

bool row_request(const App *app, const Table *table, size_t row, ShownMatch *match, Error *error) {
    match->request.subject.policy = NULL;
    match->request.subject.profiles.count = 0;
    if (table_is(table, row, COLUMN_CACHE, "warm")) {
        return FAIL(error, ERROR_INPUT, "This row was timed with a warm cache, and Why measures only a cold one.");
    }
    return (table_is(table, row, COLUMN_INPUT, "") ||
            FAIL(error, ERROR_INPUT, "This row timed a file's data; use scanscope why --input %s",
                 table_get(table, row, COLUMN_INPUT))) &&
           take_problem(table, row, match, error) && take_side(app, table, row, SIDE_REF, match, error) &&
           take_side(app, table, row, SIDE_CMP, match, error);
}
