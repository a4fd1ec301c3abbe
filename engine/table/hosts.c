#include "engine/table/hosts.h"

#include "engine/table/cards.h"
#include "engine/table/rows.h"

#include <math.h>

enum { MOST_MISSING = 1 << 20 };

typedef struct {
    size_t first; /* its first row, which has its name */
    List rows;    /* of size_t: its GPUs, so neither gaps nor the emulator */
    size_t missing;
    bool is_stated;
} Machine;

static size_t row_at(const Machine *machine, size_t index) {
    return *LIST_AT(&machine->rows, const size_t, index);
}

/* Whether one of its GPUs has that cell. */
static bool has_cell(const Table *cards, const Machine *machine, Column column, const char *cell) {
    bool found = false;
    for (size_t i = 0; !found && i < machine->rows.count; ++i) {
        found = table_is(cards, row_at(machine, i), column, cell);
    }
    return found;
}

/* The latest of the row's host name. Virtual machines may share one, so a GPU's number that comes again starts another.
 */
static Machine *machine_for(const Table *cards, size_t row, const List *machines) {
    for (size_t i = machines->count; i-- > 0;) {
        Machine *const machine = LIST_AT(machines, Machine, i);
        if (table_cells_agree(cards, row, machine->first, COLUMN_HOST)) {
            return has_cell(cards, machine, COLUMN_DEVICE_ID, table_get(cards, row, COLUMN_DEVICE_ID)) ? NULL : machine;
        }
    }
    return NULL;
}

static bool list_machines(const Table *cards, List *machines) {
    Error ignored;
    for (size_t row = 0; row < cards->rows; ++row) {
        Machine *machine = machine_for(cards, row, machines);
        const Machine fresh = {.first = row};
        if (machine == NULL && !LIST_ADD(machines, fresh, &ignored)) {
            return false;
        }
        machine = machine != NULL ? machine : LIST_AT(machines, Machine, machines->count - 1);
        machine->missing =
            (size_t)fmin(fmax((double)machine->missing, table_real(cards, row, COLUMN_MISSING_CARDS)), MOST_MISSING);
        machine->is_stated |= table_real(cards, row, COLUMN_STATED_CARDS) > 0;
        if (!table_is(cards, row, COLUMN_UUID, "") && !LIST_ADD(&machine->rows, row, &ignored)) {
            return false;
        }
    }
    return true;
}

static void free_machines(List *machines) {
    for (size_t i = 0; i < machines->count; ++i) {
        list_free(&LIST_AT(machines, Machine, i)->rows);
    }
    list_free(machines);
}

size_t hosts_due(const Table *earlier, const Table *now) {
    List machines = {0};
    size_t own = 0;
    size_t like = 0;
    (void)list_machines(earlier, &machines);
    for (size_t i = 0; i < machines.count; ++i) {
        const Machine *const machine = LIST_AT(&machines, const Machine, i);
        const size_t due = machine->rows.count + machine->missing;
        bool is_like = true;
        for (size_t row = 0; row < now->rows; ++row) {
            is_like &= has_cell(earlier, machine, COLUMN_DEVICE, table_get(now, row, COLUMN_DEVICE));
        }
        like = MAX(like, is_like ? due : 0);
        own = MAX(own, table_is(earlier, machine->first, COLUMN_HOST, table_get(now, 0, COLUMN_HOST)) ? due : 0);
    }
    free_machines(&machines);
    return own > 0 ? own : like;
}

static bool has_models_of(const Table *cards, const Machine *machine, const Machine *other) {
    bool all = true;
    for (size_t i = 0; all && i < other->rows.count; ++i) {
        all = has_cell(cards, machine, COLUMN_DEVICE, table_get(cards, row_at(other, i), COLUMN_DEVICE));
    }
    return all;
}

void hosts_add_gaps(Table *cards) {
    List machines = {0};
    cards->strings.failed |= !list_machines(cards, &machines);
    for (size_t i = 0; i < machines.count; ++i) {
        const Machine *const machine = LIST_AT(&machines, const Machine, i);
        const Machine *fullest = machine;
        for (size_t j = 0; j < machines.count; ++j) {
            const Machine *const other = LIST_AT(&machines, const Machine, j);
            fullest = other->rows.count > fullest->rows.count && has_models_of(cards, other, machine) ? other : fullest;
        }
        if (fullest != machine && machine->rows.count > 0 && machine->missing == 0 && !machine->is_stated) {
            char reason[ERROR_MESSAGE_BYTES];
            FORMAT(reason,
                   "the host of %.12s has %zu of the %zu cards that %s has; if that is right, sign it off with --cards "
                   "%zu",
                   table_get(cards, row_at(machine, 0), COLUMN_UUID), machine->rows.count, fullest->rows.count,
                   table_get(cards, fullest->first, COLUMN_HOST), machine->rows.count);
            cards_add_gap(cards, table_get(cards, machine->first, COLUMN_HOST), reason,
                          fullest->rows.count - machine->rows.count);
        }
    }
    free_machines(&machines);
}
