/* Gathers the rows of a diff of policies by what changed, so that one edit reads as a few lines. */
#include "engine/jobs/diff/table.h"
#include "engine/table/rows.h"
#include "util/memory.h"

enum { MOST_ALIKE = 4, MOST_NAMED = 6 };

/* A row's detail is where its policy changed and, for two trees, a colon and how. */
typedef struct {
    char *family, *how;
    char *members; /* `how` without its values */
    size_t group;
} Change;

static char *take_text(Text *text) {
    char *const copy = memory_copy_text(text_string(text));
    text_free(text);
    return copy;
}

static Change change_of(const Table *table, size_t row) {
    const char *const detail = table_get(table, row, COLUMN_DETAIL);
    const char *const colon = strstr(detail, ": ");
    const char *const name =
        table_get(table, row, table_filled(table, row, COLUMN_PRIMITIVE) ? COLUMN_PRIMITIVE : COLUMN_CALL);
    Text family = {0};
    Text how = {0};
    Text members = {0};
    text_add(&family, name, strcspn(name, " "));
    text_printf(&how, colon != NULL ? "%s" : "%s\n%s\n%s", colon != NULL ? colon + 2 : detail,
                table_get(table, row, COLUMN_OLD_POLICY), table_get(table, row, COLUMN_NEW_POLICY));
    for (const char *at = colon != NULL ? colon + 2 : ""; *at != '\0'; ++at) {
        at += strncmp(at, " from ", strlen(" from ")) == 0 ? strcspn(at, ",;") : 0;
        text_add(&members, at, *at != '\0');
        at -= *at == '\0';
    }
    return (Change){take_text(&family), take_text(&how), take_text(&members), SIZE_MAX};
}

/* Adds a line to a list, unless it is there. */
static void put_once(Text *list, const char *item, size_t *count) {
    Text wanted = {0};
    Text all = {0};
    text_printf(&wanted, "\n%s\n", item);
    text_printf(&all, "\n%s", text_string(list));
    if (*item != '\0' && strstr(text_string(&all), text_string(&wanted)) == NULL) {
        text_put(list, text_string(&wanted) + 1);
        ++*count;
    }
    text_free(&wanted);
    text_free(&all);
}

static void join_lines(Text *lines, size_t count, Text *out) {
    size_t listed = 0;
    for (char *cursor = lines->bytes, *line = NULL; listed < MOST_NAMED && (line = text_take_line(&cursor)) != NULL;) {
        text_printf(out, "%s%s", listed++ > 0 ? "; " : "", line);
    }
    text_put(out, listed < count ? short_printf("; and %zu more", count - listed).text : "");
    text_free(lines);
}

/* Lists the values that the rows have, as "type i32 u32; op sum". Not every combination need be among them. */
static void put_problems(const Table *table, const List *rows, Text *out) {
    for (FieldId id = FIELD_TYPE; id < FIELD_COUNT; ++id) {
        uint32_t present = 0;
        for (size_t i = 0; field_is_condition(id) && i < rows->count; ++i) {
            const char *const cell = table_get(table, *LIST_AT(rows, const size_t, i), column_of_field(id));
            uint64_t choice = *cell != '\0';
            if (FIELDS[id].kind == FIELD_TEXT || field_choice_parse(id, cell, &choice, &(Error){0})) {
                present |= 1U << (id == FIELD_TYPE ? type_rule_place((Type)choice) : choice);
            }
        }
        if (present == 0 || (FIELDS[id].kind != FIELD_CHOICE && present != 2)) {
            continue;
        }
        const uint32_t taken = ((1U << FIELDS[id].choices->count) - 1) & (FIELDS[id].only != 0 ? FIELDS[id].only : ~0U);
        const bool all = present == taken && id != FIELD_LENGTH_TYPE;
        text_printf(out, "%s%s%s", out->length > 0 ? "; " : "", all ? "any " : "", FIELDS[id].name);
        for (uint32_t i = 0; !all && FIELDS[id].kind == FIELD_CHOICE && i < condition_names(id)->count; ++i) {
            text_put(out, (present >> i & 1) != 0 ? short_printf(" %s", names_at(condition_names(id), i)).text : "");
        }
    }
}

/* One range where the rows agree in it, and else each SM that some row has. */
static void put_places(const Table *table, const List *rows, Text *out) {
    const char *const first = table_get(table, *LIST_AT(rows, const size_t, 0), COLUMN_DETAIL);
    const size_t length = strcspn(first, ":");
    bool present[SM_NEWEST + 1] = {false};
    bool agree = true;
    for (size_t i = 0; i < rows->count; ++i) {
        const size_t row = *LIST_AT(rows, const size_t, i);
        const double sm = table_real(table, row, COLUMN_SM);
        agree &= strncmp(first, table_get(table, row, COLUMN_DETAIL), length + 1) == 0;
        present[sm >= 0 && sm <= SM_NEWEST ? (uint32_t)sm : 0] = true;
    }
    text_add(out, first, agree ? length : 0);
    for (uint32_t sm = 1; !agree && sm <= SM_NEWEST; ++sm) {
        if (present[sm]) {
            text_printf(out, "%ssm_%u", out->length > 0 ? ", " : "", sm);
        }
    }
}

/* The forms of a primitive's rows, or the calls of another algorithm's. */
static void put_calls(const Table *table, const List *rows, Text *out) {
    Text names = {0};
    size_t count = 0;
    bool has_plain = false;
    for (size_t i = 0; i < rows->count; ++i) {
        const size_t row = *LIST_AT(rows, const size_t, i);
        const char *const call = strchrnul(table_get(table, row, COLUMN_CALL), ' ');
        const char *const name =
            table_filled(table, row, COLUMN_PRIMITIVE) ? table_get(table, row, COLUMN_FORM) : call + (*call == ' ');
        put_once(&names, name, &count);
        has_plain |= *name == '\0';
    }
    text_put(out, count == 0 || out->length == 0 ? "" : has_plain ? "; plain and " : "; only ");
    join_lines(&names, count, out);
}

static ChangeGroup describe(const Table *table, const Change *change, const List *rows, size_t variants) {
    ChangeGroup group = {*LIST_AT(rows, const size_t, 0), rows->count, short_printf("%s", change->family),
                         .has_one_pair = true};
    for (size_t i = 0; i < rows->count; ++i) {
        group.has_one_pair &= rows_agree_in(table, group.first, *LIST_AT(rows, const size_t, i),
                                            COLUMNS_OF(COLUMN_OLD_POLICY, COLUMN_NEW_POLICY));
    }
    put_problems(table, rows, &group.problems);
    put_calls(table, rows, &group.problems);
    put_places(table, rows, &group.change);
    if (variants > MOST_ALIKE) {
        text_printf(&group.change, ": %zu changes of the same members, such as %s", variants, change->how);
    } else if (change->members[0] != '\0') {
        text_printf(&group.change, ": %s", change->how);
    }
    return group;
}

static bool are_alike(const Change *a, const Change *b, bool by_members) {
    return strcmp(a->family, b->family) == 0 &&
           (by_members && a->members[0] != '\0' ? strcmp(a->members, b->members) : strcmp(a->how, b->how)) == 0;
}

/* How many different changes there are of the same members as the first row's. */
static size_t count_variants(const Change *changes, size_t first, size_t count) {
    Text hows = {0};
    size_t variants = 0;
    for (size_t row = first; row < count; ++row) {
        if (changes[row].group == SIZE_MAX && are_alike(&changes[first], &changes[row], true)) {
            put_once(&hows, changes[row].how, &variants);
        }
    }
    text_free(&hows);
    return variants;
}

List diff_group_changes(const Table *diff) {
    List groups = {0};
    Change *const changes = NEW_ARRAY(Change, diff->rows);
    for (size_t row = 0; row < diff->rows; ++row) {
        changes[row] = change_of(diff, row);
    }
    for (size_t first = 0; first < diff->rows; ++first) {
        if (changes[first].group != SIZE_MAX) {
            continue;
        }
        const size_t variants = count_variants(changes, first, diff->rows);
        List rows = {0};
        for (size_t row = first; row < diff->rows; ++row) {
            if (changes[row].group == SIZE_MAX && are_alike(&changes[first], &changes[row], variants > MOST_ALIKE)) {
                changes[row].group = groups.count;
                LIST_PUSH(&rows, row);
            }
        }
        const ChangeGroup group = describe(diff, &changes[first], &rows, variants);
        LIST_PUSH(&groups, group);
        list_free(&rows);
    }
    for (size_t row = 0; row < diff->rows; ++row) {
        free(changes[row].family);
        free(changes[row].how);
        free(changes[row].members);
    }
    free(changes);
    return groups;
}

void diff_groups_free(List *groups) {
    for (size_t i = 0; i < groups->count; ++i) {
        text_free(&LIST_AT(groups, ChangeGroup, i)->problems);
        text_free(&LIST_AT(groups, ChangeGroup, i)->change);
    }
    list_free(groups);
}
