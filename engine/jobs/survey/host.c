/* What a survey shows of the host's side of its calls: their policies, their launches, and where those do not fit. */
#include "engine/jobs/diff/table.h"
#include "engine/jobs/survey/survey.h"
#include "engine/table/display.h"
#include "tuning/problem/size.h"
#include "util/hash.h"
#include "util/memory.h"

typedef struct {
    char text[256];
} Step;

/* Takes the next step of a FACT_LAUNCHES, without its kernel's name, since a new name is no change. */
static bool take_step(const char **cursor, Step *step, ShortText *kernel) {
    const bool has_one = text_split(cursor, ";", step->text, sizeof step->text);
    char *const name = strstr(step->text, " [");
    *kernel = name != NULL ? short_printf("%.*s", (int32_t)strcspn(name + 2, "]"), name + 2) : (ShortText){""};
    step->text[has_one ? (name != NULL ? (size_t)(name - step->text) : sizeof step->text - 1) : 0] = '\0';
    return has_one;
}

/* Says how the first step that differs does; but scratch only if nothing else differs, since it follows the grid. */
static bool launches_differ(const char *old, const char *new, Text *how) {
    Step steps[SIDE_COUNT] = {{""}, {""}};
    ShortText kernels[SIDE_COUNT];
    for (bool goes_on = true; goes_on;) {
        goes_on = take_step(&old, &steps[SIDE_REF], &kernels[SIDE_REF]);
        goes_on |= take_step(&new, &steps[SIDE_CMP], &kernels[SIDE_CMP]);
        if (strcmp(steps[SIDE_REF].text, steps[SIDE_CMP].text) != 0) {
            const char *const kernel = kernels[kernels[SIDE_CMP].text[0] != '\0'].text;
            how->length = 0;
            text_printf(how, "%s%sfrom %s to %s", kernel, *kernel != '\0' ? " " : "",
                        steps[SIDE_REF].text[0] != '\0' ? steps[SIDE_REF].text : "nothing",
                        steps[SIDE_CMP].text[0] != '\0' ? steps[SIDE_CMP].text : "nothing");
            goes_on = strncmp(steps[SIDE_CMP].text, "scratch", strlen("scratch")) == 0;
        }
    }
    return how->length > 0;
}

/* Both sides' launches of one call on one SM: at the largest size where they differ, or else at the largest. */
typedef struct {
    const Fact *facts[SIDE_COUNT];
    Text how;
} Launches;

static Launches compare_launches(const Text facts[SIDE_COUNT], uint32_t sm) {
    Launches found = {{NULL}};
    for (const Fact *new = facts_first(&facts[SIDE_CMP]); new != NULL; new = facts_next(&facts[SIDE_CMP], new)) {
        const Fact *const old =
            new->kind == FACT_LAUNCHES &&new->sm == sm ? facts_find(&facts[SIDE_REF], FACT_LAUNCHES, sm, new->n) : NULL;
        Text how = {0};
        if (old != NULL && (launches_differ(fact_text(old), fact_text(new), &how) || found.how.length == 0)) {
            text_free(&found.how);
            found = (Launches){{old, new}, how};
        }
    }
    return found;
}

/* False also where a side prints none. */
static bool policies_differ(const Survey *survey, const Text facts[SIDE_COUNT], uint32_t sm, Text *how) {
    const Fact *const old = facts_find(&facts[SIDE_REF], FACT_POLICY, sm, 0);
    const Fact *const new = facts_find(&facts[SIDE_CMP], FACT_POLICY, sm, 0);
    return old != NULL && new != NULL &&survey_ops(survey)->policies_differ(fact_text(old), fact_text(new), how);
}

/* One call on one SM. */
typedef struct {
    const Survey *survey;
    uint32_t specimen, sm;
    Text facts[SIDE_COUNT];
} Spot;

static void visit_spots(const Survey *survey, void (*visit)(const Spot *spot, void *context), void *context) {
    for (uint32_t i = 0; i < survey->specimens.count; ++i) {
        Spot spot = {survey, i, 0, {survey_facts(survey, SIDE_REF, i), survey_facts(survey, SIDE_CMP, i)}};
        for (uint32_t j = 0; j < survey->sms.count; ++j) {
            spot.sm = (uint32_t)survey->sms.values[j];
            visit(&spot, context);
        }
    }
}

static bool begin_new_row(const Spot *spot, Table *table) {
    const char *const name = survey_specimen(spot->survey, spot->specimen)->name;
    for (size_t row = 0; row < table->rows; ++row) {
        if (table_is(table, row, COLUMN_CALL, name) && (uint32_t)table_real(table, row, COLUMN_SM) == spot->sm) {
            return false;
        }
    }
    survey_begin_row(spot->survey, spot->specimen, spot->sm, table);
    return true;
}

static void list_change(const Spot *spot, void *changes) {
    Launches launches = compare_launches(spot->facts, spot->sm);
    Text how = {0};
    const bool selects_otherwise = policies_differ(spot->survey, spot->facts, spot->sm, &how);
    const SurveyChange change = {spot->specimen, spot->sm,
                                 hash_string(survey_specimen(spot->survey, spot->specimen)->family,
                                             text_string(selects_otherwise ? &how : &launches.how))};
    bool is_new = selects_otherwise || launches.how.length > 0;
    for (size_t i = 0; i < ((const List *)changes)->count; ++i) {
        is_new &= LIST_AT((const List *)changes, const SurveyChange, i)->hash != change.hash;
    }
    if (is_new) {
        LIST_PUSH(changes, change);
    }
    text_free(&how);
    text_free(&launches.how);
}

void survey_list_changes(const Survey *survey, List *changes) {
    visit_spots(survey, list_change, changes);
}

static void put_short_policy(const Spot *spot, Side side, Column column, Table *table) {
    Text policy = {0};
    survey_ops(spot->survey)->put_policy(fact_text(facts_find(&spot->facts[side], FACT_POLICY, spot->sm, 0)), &policy);
    table_put_text(table, column, &policy);
}

typedef struct {
    uint32_t families;
    Table *diff;
} Selections;

static void put_selection(const Spot *spot, void *context) {
    const Selections *const selections = context;
    Table *const diff = selections->diff;
    Text how = {0};
    if ((selections->families >> survey_specimen(spot->survey, spot->specimen)->family & 1) != 0 &&
        policies_differ(spot->survey, spot->facts, spot->sm, &how) && begin_new_row(spot, diff)) {
        put_short_policy(spot, SIDE_REF, COLUMN_OLD_POLICY, diff);
        put_short_policy(spot, SIDE_CMP, COLUMN_NEW_POLICY, diff);
        table_printf(diff, COLUMN_DETAIL, "sm_%u: %s", spot->sm, text_string(&how));
        row_put_changes(diff, CHANGED_POLICY);
    }
    text_free(&how);
}

void survey_put_selections(const Survey *survey, uint32_t families, Table *diff) {
    visit_spots(survey, put_selection, &(Selections){families, diff});
}

/* A call that the stand-in could not follow to its end is not known to be the same. */
static void put_launches(const Spot *spot, void *table) {
    Launches launches = compare_launches(spot->facts, spot->sm);
    const Fact *const new = launches.facts[SIDE_CMP];
    if (new != NULL && begin_new_row(spot, table)) {
        const bool is_whole = strstr(fact_text(new), "crashed") == NULL;
        table_put_count(table, COLUMN_N, new->n);
        table_put(table, COLUMN_STATUS, launches.how.length > 0 ? "DIFFERENT" : is_whole ? "SAME" : "SKIP");
        table_put(table, COLUMN_DETAIL, text_string(&launches.how));
        table_put(table, COLUMN_OLD_LAUNCHES, fact_text(launches.facts[SIDE_REF]));
        table_put(table, COLUMN_NEW_LAUNCHES, fact_text(new));
    }
    text_free(&launches.how);
}

void survey_put_launches(const Survey *survey, Table *table) {
    visit_spots(survey, put_launches, table);
}

/* The grid and the block of the last launch for the largest input. */
static Step shape_of(const Text *facts, uint32_t sm) {
    Step shape = {""};
    for (const Fact *fact = facts_first(facts); fact != NULL; fact = facts_next(facts, fact)) {
        for (const char *at = fact_text(fact);
             fact->kind == FACT_LAUNCHES && fact->sm == sm && (at = strstr(at, "grid ")) != NULL; ++at) {
            FORMAT(shape.text, "%.*s", (int32_t)(strstr(at, ", dynamic") - at), at);
        }
    }
    return shape;
}

static void count_reshaped(const Spot *spot, void *count) {
    const Step old = shape_of(&spot->facts[SIDE_REF], spot->sm);
    const Step new = shape_of(&spot->facts[SIDE_CMP], spot->sm);
    *(size_t *)count += old.text[0] != '\0' && new.text[0] != '\0' && strcmp(old.text, new.text) != 0;
}

size_t survey_count_reshaped(const Survey *survey) {
    size_t count = 0;
    visit_spots(survey, count_reshaped, &count);
    return count;
}

static void put_misfit(const Spot *spot, void *table) {
    const Fact *const old = facts_find(&spot->facts[SIDE_REF], FACT_MISFIT, spot->sm, 0);
    const Fact *const new = facts_find(&spot->facts[SIDE_CMP], FACT_MISFIT, spot->sm, 0);
    const Fact *const policy = facts_find(&spot->facts[SIDE_CMP], FACT_POLICY, spot->sm, 0);
    if (new != NULL && begin_new_row(spot, table)) {
        const bool is_old = old != NULL && strcmp(fact_text(old), fact_text(new)) == 0;
        table_put_count(table, COLUMN_N, new->n);
        table_put(table, COLUMN_STATUS, "FAIL");
        table_put(table, COLUMN_FINDING,
                  spot->survey->opened[SIDE_REF] == NULL ? ""
                  : is_old                               ? MISFIT_OLD
                                                         : MISFIT_NEW);
        table_put(table, COLUMN_DETAIL, fact_text(new));
        table_put(table, COLUMN_CUB_POLICY, policy != NULL ? fact_text(policy) : "");
    }
}

void survey_put_misfits(const Survey *survey, Table *table) {
    visit_spots(survey, put_misfit, table);
    for (uint32_t i = 0; survey->opened[SIDE_REF] != NULL && i < survey->specimens.count; ++i) {
        const Text facts[SIDE_COUNT] = {survey_facts(survey, SIDE_REF, i), survey_facts(survey, SIDE_CMP, i)};
        const Fact *const old = facts_first(&facts[SIDE_REF]);
        const Fact *const new = facts_first(&facts[SIDE_CMP]);
        if (old != NULL && new != NULL && old->kind != FACT_LACK &&new->is_broken) {
            survey_begin_row(survey, i, old->sm, table);
            table_put(table, COLUMN_SM, "");
            table_put(table, COLUMN_STATUS, "FAIL");
            table_put(table, COLUMN_FINDING, MISFIT_NEW);
            table_printf(table, COLUMN_DETAIL, "it no longer compiles: %s", fact_text(new));
        }
    }
}

static void put_policy(const Spot *spot, void *table) {
    const Fact *const first = facts_first(&spot->facts[SIDE_CMP]);
    const Fact *const policy = facts_find(&spot->facts[SIDE_CMP], FACT_POLICY, spot->sm, 0);
    survey_begin_row(spot->survey, spot->specimen, spot->sm, table);
    if (policy != NULL) {
        put_short_policy(spot, SIDE_CMP, COLUMN_POLICY, table);
        table_put(table, COLUMN_CUB_POLICY, fact_text(policy));
    } else if (first != NULL && first->kind == FACT_LACK) {
        table_put(table, COLUMN_DETAIL, fact_text(first));
    } else {
        table_printf(table, COLUMN_DETAIL, "this call prints no policy; its last launch for the largest input has %s",
                     shape_of(&spot->facts[SIDE_CMP], spot->sm).text);
    }
}

void survey_put_policies(const Survey *survey, Table *table) {
    visit_spots(survey, put_policy, table);
}

static void display_launches(Display *display, const Table *table) {
    display_add_columns(display, 0,
                        COLUMNS_OF(COLUMN_CALL, COLUMN_SM, COLUMN_N, COLUMN_STATUS, COLUMN_DETAIL, COLUMN_OLD_LAUNCHES,
                                   COLUMN_NEW_LAUNCHES));
    display_add_rows(display, table);
}

static void display_misfits(Display *display, const Table *table) {
    display_add_columns(display, 0, COLUMNS_OF(COLUMN_CALL, COLUMN_SM, COLUMN_N, COLUMN_FINDING, COLUMN_DETAIL));
    display_add_rows(display, table);
}

static void display_policies(Display *display, const Table *table) {
    display_add_columns(display, 0, COLUMNS_OF(COLUMN_CALL, COLUMN_SM, COLUMN_POLICY, COLUMN_DETAIL));
    display_add_rows(display, table);
}

const TableKind LAUNCH_TABLE = {"launches", ROLES_OF_PROBLEM | ROLE_SM,
                                COLUMNS_OF(COLUMN_FORM, COLUMN_CALL, COLUMN_STATUS, COLUMN_DETAIL, COLUMN_OLD_LAUNCHES,
                                           COLUMN_NEW_LAUNCHES, COLUMN_NVCC, COLUMN_REF_CCCL_REVISION,
                                           COLUMN_CMP_CCCL_REVISION, COLUMN_FORMAT_VERSION),
                                .telling = COLUMN_NEW_LAUNCHES, .display = display_launches};
const TableKind MISFIT_TABLE = {"misfits", ROLES_OF_PROBLEM | ROLE_SM,
                                COLUMNS_OF(COLUMN_FORM, COLUMN_CALL, COLUMN_STATUS, COLUMN_FINDING, COLUMN_DETAIL,
                                           COLUMN_CUB_POLICY, TREE_COLUMNS, COLUMN_FORMAT_VERSION),
                                .telling = COLUMN_FINDING, .display = display_misfits};
const TableKind CALL_POLICY_TABLE = {"calls", 0,
                                     COLUMNS_OF(COLUMN_CALL, COLUMN_SM, COLUMN_POLICY, COLUMN_CUB_POLICY, COLUMN_DETAIL,
                                                TREE_COLUMNS, COLUMN_FORMAT_VERSION),
                                     .telling = COLUMN_CALL, .display = display_policies};
