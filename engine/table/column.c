#include "engine/table/column.h"

#define OF_FIELD(id, role, name, heading, ...) [COLUMN_##id] = {name, heading, ROLE_##role, &FIELDS[FIELD_##id]},
#define PLAIN(id, name, heading, kind, role) [COLUMN_##id] = {name, heading, ROLE_##role, NULL, CELLS_##kind},
#define SIDES(ending, name, heading, kind, role)                                                                       \
    [COLUMN_REF##ending] = {"ref" name, "Ref" heading, ROLE_##role, NULL, CELLS_##kind, COLUMN_CMP##ending},           \
    [COLUMN_CMP##ending] = {"cmp" name, "Cmp" heading, ROLE_##role, NULL, CELLS_##kind},

const ColumnInfo COLUMNS[COLUMN_COUNT] = {FIELD_LIST(OF_FIELD) COLUMN_LIST(PLAIN) SIDE_COLUMN_LIST(SIDES)};

CellKind column_kind(Column column) {
    static const CellKind kinds[] = {[FIELD_CHOICE] = CELLS_TEXT,
                                     [FIELD_SWITCH] = CELLS_TEXT,
                                     [FIELD_ITEM] = CELLS_REAL,
                                     [FIELD_TEXT] = CELLS_TEXT,
                                     [FIELD_NUMBER] = CELLS_WHOLE};
    const Field *const field = COLUMNS[column].field;
    return field == NULL ? COLUMNS[column].kind : field->text != NULL ? CELLS_TEXT : kinds[field->kind];
}

Column column_of_field(FieldId field) {
    static const Column columns[FIELD_COUNT] = {FIELD_LIST(COLUMN_ID)};
    return columns[field];
}

Column column_named(const char *name) {
    Column column = 0;
    while (column < COLUMN_COUNT && strcmp(COLUMNS[column].name, name) != 0) {
        ++column;
    }
    return column;
}
