#include "engine/jobs/diff/pairing.h"

#include "util/hash.h"
#include "util/memory.h"

#include <ctype.h>

typedef struct {
    uint64_t hash[2];
    size_t row;
} Key;

/* Rows are paired in passes, each of which overlooks more: some ColumnRoles, and these. A GPU may get another number,
 * and two files may be of different SMs on purpose. */
enum { OVERLOOK_DEVICE_NAME = 1 << 29, OVERLOOK_DEVICE_ID = 1 << 30 };

/* Every field tells one case from another, and so do these. */
static const Column case_keys[] = {COLUMN_REF,       COLUMN_CMP,   COLUMN_CASE,   COLUMN_DEVICE,
                                   COLUMN_DEVICE_ID, COLUMN_CACHE, COLUMN_OFFSET, COLUMN_COUNT};

/* The same for one timing of a reference. */
static const Column reference_keys[] = {COLUMN_REF,  COLUMN_REF_SM, COLUMN_REF_POLICY, COLUMN_REF_US, COLUMN_DEVICE,
                                        COLUMN_UUID, COLUMN_CACHE,  COLUMN_OFFSET,     COLUMN_COUNT};

static bool is_in_key(const TableKind *kind, Column column, uint32_t overlooked) {
    if (COLUMNS[column].field != NULL) {
        return (COLUMNS[column].role & kind->key_roles & ~overlooked) != 0;
    }
    return !(column == COLUMN_DEVICE && (overlooked & OVERLOOK_DEVICE_NAME) != 0) &&
           !(column == COLUMN_DEVICE_ID && (overlooked & OVERLOOK_DEVICE_ID) != 0);
}

/* Letter case and the spelling of a number, which a spreadsheet may have changed, do not count. Nor does the order of
 * words, since NVBench's CSV may list a state's axes in any. */
static uint64_t hash_cell(const char *cell, Column column) {
    double number = 0;
    uint64_t sum = 0;
    if (column == COLUMN_CACHE) { /* a table without the column is cold */
        return text_same(cell, "warm");
    }
    cell = column == COLUMN_OFFSET && *cell == '\0' ? "0" : cell;
    if (column == COLUMN_WHERE || column == COLUMN_WHERE_SECOND) { /* in a predicate, all but spaces counts */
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

static Key key_of(const Table *table, size_t row, const Column *other_keys, uint32_t overlooked) {
    Key key = {{1, 2}, row};
    for (size_t i = 0; i < FIELD_COUNT || other_keys[i - FIELD_COUNT] != COLUMN_COUNT; ++i) {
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

/* Only the rows that have no partner yet get a key. */
static Key *sorted_keys(const Table *table, const size_t *partners, uint32_t overlooked, size_t *count) {
    Key *const keys = NEW_ARRAY(Key, table->rows);
    for (size_t row = 0; row < table->rows; ++row) {
        if (partners[row] == NO_ROW) {
            keys[(*count)++] = key_of(table, row, case_keys, overlooked);
        }
    }
    qsort(keys, *count, sizeof *keys, by_case_then_row);
    return keys;
}

static void pair_rows(Pairing *pairing, const Table *old, const Table *new, uint32_t overlooked) {
    size_t old_count = 0;
    size_t new_count = 0;
    Key *const olds = sorted_keys(old, pairing->new_of_old, overlooked, &old_count);
    Key *const news = sorted_keys(new, pairing->old_of_new, overlooked, &new_count);
    for (size_t i = 0, j = 0; i < old_count && j < new_count;) {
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
}

/* A row that names no device, as a state that ran on the CPU, is not one more. */
static bool has_several_devices(const Table *table) {
    size_t first = NO_ROW;
    bool several = false;
    for (size_t row = 0; !several && row < table->rows; ++row) {
        if (table_filled(table, row, COLUMN_DEVICE) || table_filled(table, row, COLUMN_DEVICE_ID)) {
            first = MIN(first, row);
            several = !table_is(table, row, COLUMN_DEVICE, table_get(table, first, COLUMN_DEVICE)) ||
                      !table_is(table, row, COLUMN_DEVICE_ID, table_get(table, first, COLUMN_DEVICE_ID));
        }
    }
    return several;
}

Pairing pairing_find(const Table *old, const Table *new) {
    size_t *const partners = NEW_ARRAY(size_t, old->rows + new->rows);
    Pairing pairing = {partners, partners + new->rows, 0, has_several_devices(old) || has_several_devices(new)};
    uint32_t overlooked = OVERLOOK_DEVICE_NAME | OVERLOOK_DEVICE_ID;
    memset(partners, 0xff, (old->rows + new->rows) * sizeof *partners);
    if (pairing.several_devices) { /* two machines that share no model of GPU are paired by the GPUs' numbers */
        const bool numbered = table_has(old, COLUMN_DEVICE_ID) && table_has(new, COLUMN_DEVICE_ID);
        pair_rows(&pairing, old, new, 0);
        pair_rows(&pairing, old, new, OVERLOOK_DEVICE_ID);
        overlooked = pairing.pairs == 0 && numbered ? OVERLOOK_DEVICE_NAME : OVERLOOK_DEVICE_ID;
    }
    pair_rows(&pairing, old, new, overlooked);
    pair_rows(&pairing, old, new, overlooked | ROLE_SM);
    pair_rows(&pairing, old, new, overlooked | ROLE_SM | new->kind->derived_roles);
    return pairing;
}

bool *pairing_mark_repeats(const Table *table, const size_t *partners) {
    bool *const repeats = NEW_ARRAY(bool, table->rows);
    Key *const keys = NEW_ARRAY(Key, table->rows);
    for (size_t row = 0; row < table->rows; ++row) {
        keys[row] = key_of(table, row, reference_keys, 0);
        keys[row].row += partners[row] == NO_ROW ? table->rows : 0; /* so that it sorts after those with a partner */
    }
    qsort(keys, table->rows, sizeof *keys, by_case_then_row);
    for (size_t i = 1; i < table->rows; ++i) {
        repeats[keys[i].row % table->rows] = by_case(&keys[i - 1], &keys[i]) == 0;
    }
    free(keys);
    return repeats;
}
