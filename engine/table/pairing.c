#include "engine/table/pairing.h"

#include "util/hash.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    uint64_t hash[2];
    size_t row;
} Key;

/* Rows are paired in passes, each of which overlooks more. A GPU may get another number. Two files may be of different
 * SMs on purpose. A check's size and form follow from its policy and seed, so a retuned case still finds its partner.
 */
typedef enum { OVERLOOK_DEVICE_NAME = 1, OVERLOOK_DEVICE_ID = 2, OVERLOOK_SM = 4, OVERLOOK_SIZE = 8 } Overlook;

/* What tells one case from another: every field, and these. */
static const Column other_keys[] = {COLUMN_REF, COLUMN_CMP, COLUMN_CASE, COLUMN_DEVICE, COLUMN_DEVICE_ID, COLUMN_CACHE};

static bool is_in_key(TableKind kind, Column column, uint32_t overlooked) {
    const ColumnRole role = COLUMNS[column].role;
    const uint32_t by = (column == COLUMN_DEVICE ? (uint32_t)OVERLOOK_DEVICE_NAME : 0) |
                        (column == COLUMN_DEVICE_ID ? (uint32_t)OVERLOOK_DEVICE_ID : 0) |
                        (role == ROLE_SM ? (uint32_t)OVERLOOK_SM : 0) |
                        (role == ROLE_SIZE || role == ROLE_FORM ? (uint32_t)OVERLOOK_SIZE : 0);
    const bool is_answer = role == ROLE_KERNEL && kind == TABLE_POLICY;
    return !is_answer && (by & overlooked) == 0;
}

/* Letter case and the spelling of a number, which a spreadsheet may have changed, do not count. Nor does the order of
 * words, since NVBench's CSV may list a state's axes in any. */
static uint64_t hash_cell(const char *cell, Column column) {
    double number = 0;
    uint64_t sum = 0;
    if (column == COLUMN_CACHE) { /* a table without the column is cold */
        return text_same(cell, "warm");
    }
    if (column == COLUMN_WHERE) { /* in a predicate, all but spaces counts */
        for (; *cell != '\0'; ++cell) {
            sum = *cell != ' ' ? hash_at(sum, (unsigned char)*cell) : sum;
        }
        return sum;
    }
    Scalar whole = 0; /* a double would take two large numbers for one */
    if (column_is_numeric(column) && *cell != '\0' && scalar_parse(TYPE_I128, cell, &whole, &(Error){0})) {
        return hash_bytes(0, &whole, sizeof whole);
    }
    if (column_is_numeric(column) && text_to_double(cell, &number)) {
        return hash_bytes(0, &number, sizeof number);
    }
    for (uint64_t word = 0; *cell != '\0'; ++cell) {
        word = *cell == ' ' ? 0 : hash_at(word, (uint64_t)tolower((unsigned char)*cell));
        sum += cell[1] == ' ' || cell[1] == '\0' ? word : 0;
    }
    return sum;
}

static Key key_of(const Table *table, size_t row, uint32_t overlooked) {
    Key key = {{1, 2}, row};
    for (size_t i = 0; i < FIELD_COUNT + COUNT_OF(other_keys); ++i) {
        const Column column = i < FIELD_COUNT ? column_of_field((FieldId)i) : other_keys[i - FIELD_COUNT];
        const uint64_t word =
            is_in_key(table->kind, column, overlooked) ? hash_cell(table_get(table, row, column), column) : 0;
        key.hash[0] = hash_at(key.hash[0], word);
        key.hash[1] = hash_at(~word, key.hash[1]);
    }
    return key;
}

static int by_case(const Key *a, const Key *b) {
    return memcmp(a->hash, b->hash, sizeof a->hash);
}

static int by_case_then_row(const void *left, const void *right) {
    const Key *const a = left;
    const Key *const b = right;
    const int32_t order = by_case(a, b);
    return order != 0 ? order : (a->row > b->row) - (a->row < b->row);
}

/* Of the rows that have no partner yet. */
static Key *sorted_keys(const Table *table, const size_t *partners, uint32_t overlooked, size_t *count) {
    Key *const keys = calloc(table->rows + 1, sizeof *keys);
    *count = 0;
    if (keys != NULL) {
        for (size_t row = 0; row < table->rows; ++row) {
            if (partners[row] == NO_ROW) {
                keys[(*count)++] = key_of(table, row, overlooked);
            }
        }
        qsort(keys, *count, sizeof *keys, by_case_then_row);
    }
    return keys;
}

static bool pair_rows(Pairing *pairing, const Table *old, const Table *new, uint32_t overlooked, Error *error) {
    size_t old_count = 0;
    size_t new_count = 0;
    Key *const olds = sorted_keys(old, pairing->new_of_old, overlooked, &old_count);
    Key *const news = sorted_keys(new, pairing->old_of_new, overlooked, &new_count);
    const bool ok = (olds != NULL && news != NULL) || FAIL_NO_MEMORY(error);
    for (size_t i = 0, j = 0; ok && i < old_count && j < new_count;) {
        const int32_t order = by_case(&olds[i], &news[j]);
        if (order == 0) {
            pairing->old_of_new[news[j].row] = olds[i].row;
            pairing->new_of_old[olds[i].row] = news[j].row;
            ++pairing->pairs;
        }
        i += order <= 0;
        j += order >= 0;
    }
    free(olds);
    free(news);
    return ok;
}

/* A row that names no device, as a state that ran on the CPU, is not one more. */
static bool has_several_devices(const Table *table) {
    size_t first = NO_ROW;
    for (size_t row = 0; row < table->rows; ++row) {
        if (table_is(table, row, COLUMN_DEVICE, "") && table_is(table, row, COLUMN_DEVICE_ID, "")) {
            continue;
        }
        first = MIN(first, row);
        if (!table_is(table, row, COLUMN_DEVICE, table_get(table, first, COLUMN_DEVICE)) ||
            !table_is(table, row, COLUMN_DEVICE_ID, table_get(table, first, COLUMN_DEVICE_ID))) {
            return true;
        }
    }
    return false;
}

/* Two machines that share no model of GPU are paired by the GPUs' numbers. */
static bool pair_devices(Pairing *pairing, const Table *old, const Table *new, uint32_t *overlooked, Error *error) {
    *overlooked = OVERLOOK_DEVICE_NAME | OVERLOOK_DEVICE_ID;
    if (!pairing->several_devices) {
        return pair_rows(pairing, old, new, *overlooked, error);
    }
    if (!pair_rows(pairing, old, new, 0, error) || !pair_rows(pairing, old, new, OVERLOOK_DEVICE_ID, error)) {
        return false;
    }
    const bool numbered = table_has(old, COLUMN_DEVICE_ID) && table_has(new, COLUMN_DEVICE_ID);
    *overlooked = pairing->pairs == 0 && numbered ? OVERLOOK_DEVICE_NAME : OVERLOOK_DEVICE_ID;
    return pair_rows(pairing, old, new, *overlooked, error);
}

bool pairing_find(Pairing *pairing, const Table *old, const Table *new, Error *error) {
    size_t *const partners = calloc(old->rows + new->rows + 1, sizeof *partners);
    *pairing = (Pairing){partners, NULL, 0, has_several_devices(old) || has_several_devices(new)};
    if (partners == NULL) {
        return FAIL_NO_MEMORY(error);
    }
    memset(partners, 0xff, (old->rows + new->rows) * sizeof *partners);
    pairing->new_of_old = partners + new->rows;
    uint32_t overlooked = 0;
    return pair_devices(pairing, old, new, &overlooked, error) &&
           pair_rows(pairing, old, new, overlooked | OVERLOOK_SM, error) &&
           (new->kind != TABLE_VERIFY || pair_rows(pairing, old, new, overlooked | OVERLOOK_SM | OVERLOOK_SIZE, error));
}

void pairing_free(Pairing *pairing) {
    free(pairing->old_of_new);
}
