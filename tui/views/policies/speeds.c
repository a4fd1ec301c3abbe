#include "tui/views/policies/speeds.h"

#include "engine/table/rows.h"

#include <math.h>

typedef struct {
    Type type;
    uint64_t n;
    size_t row;
} Found;

/* Only rows that were timed as the screen would time them now. */
static bool is_usable(const Speeds *speeds, const Table *table, size_t row) {
    const FieldId density = problem_density_field(&speeds->kind);
    return table_is(table, row, COLUMN_PRIMITIVE, names_at(&PRIMITIVE_NAMES, speeds->kind.primitive)) &&
           table_is(table, row, COLUMN_DISTURBED, "") && table_is(table, row, COLUMN_INPUT, "") &&
           !(table_real(table, row, COLUMN_OFFSET) > 0) &&
           table_is(table, row, COLUMN_CACHE, "warm") == (speeds->cache == CACHE_WARM) &&
           (density == FIELD_COUNT || table_real(table, row, column_of_field(density)) == (double)speeds->density) &&
           table_cells_agree(table, 0, row, COLUMN_DEVICE);
}

void speeds_update(Speeds *speeds, const App *app) {
    const Table *const table = app->timings;
    const Problem kind = app_problem_of(app, TYPE_I32);
    if (speeds->version == *app->timings_version && problem_same_kind(&kind, &speeds->kind) &&
        speeds->density == app_density(app) && speeds->cache == app->options.request.cache) {
        return;
    }
    *speeds = (Speeds){speeds->found, kind, *app->timings_version, app_density(app), app->options.request.cache};
    speeds->found.count = 0;
    for (size_t row = 0; row < table->rows; ++row) {
        Problem problem = app->problem;
        if (is_usable(speeds, table, row) && row_problem(table, row, &problem)) {
            const Problem wanted = app_problem_of(app, problem.type);
            const Found found = {problem.type, problem.n, row};
            problem = problem_normalise(problem);
            (void)(problem_same_kind(&problem, &wanted) && LIST_ADD(&speeds->found, found, &(Error){0}));
            speeds->device = short_printf("%s", table_get(table, row, COLUMN_DEVICE));
        }
    }
}

static bool ran_it(const App *app, size_t row, Side side, const Problem *problem, const Policy *policy) {
    const Table *const table = app->timings;
    if (policy == NULL) {
        return table_is(table, row, column_of(side, COLUMN_REF), engine_contestant(app_tree(app, SIDE_CMP)->engine)) &&
               table_is(table, row, column_of(side, COLUMN_REF_CCCL_REVISION), app_tree(app, SIDE_CMP)->revision.text);
    }
    return table_is(table, row, column_of(side, COLUMN_REF_ENGINE), ENGINES[ENGINE_DEFAULT]->name) &&
           table_is(table, row, column_of(side, COLUMN_REF_POLICY), policy_text(policy, problem->primitive).text);
}

Speed speeds_find(const Speeds *speeds, const App *app, const Problem *problem, uint32_t sm, const Policy *policy) {
    for (size_t i = 0; i < SIDE_COUNT * speeds->found.count; ++i) {
        const Found *const found = LIST_AT(&speeds->found, const Found, i / SIDE_COUNT);
        const Side side = (Side)(i % SIDE_COUNT);
        if (found->type == problem->type && found->n == problem->n &&
            table_real(app->timings, found->row, COLUMN_DEVICE_SM) == sm &&
            ran_it(app, found->row, side, problem, policy)) {
            return (Speed){table_real(app->timings, found->row, column_of(side, COLUMN_REF_GBPS)),
                           table_real(app->timings, found->row, COLUMN_COPY_GBPS)};
        }
    }
    return (Speed){NAN, NAN};
}
