/* Compares the machines of a sign-off's table. It counts their cards, since CUDA does not list one that has dropped off
 * the bus. */
#include "engine/jobs/signoff/saved.h"
#include "util/memory.h"
#include "util/printable.h"

#include <math.h>
#include <time.h>

enum { MOST_CARDS = 1 << 20, DAY_SECONDS = 86400 };

typedef struct {
    size_t first;  /* its first row, which has its name */
    size_t worst;  /* the first with its worst verdict */
    List rows;     /* of size_t: its GPUs, so neither gaps nor the emulator */
    size_t listed; /* by CUDA, whether they were checked or not */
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

/* Finds the latest machine with the row's host name. Virtual machines may share one, so a GPU's number that comes again
 * starts another. */
static Machine *machine_for(const Table *cards, size_t row, const List *machines) {
    for (size_t i = machines->count; i-- > 0;) {
        Machine *const machine = LIST_AT(machines, Machine, i);
        if (table_cells_agree(cards, row, machine->first, COLUMN_HOST)) {
            return has_cell(cards, machine, COLUMN_DEVICE_ID, table_get(cards, row, COLUMN_DEVICE_ID)) ? NULL : machine;
        }
    }
    return NULL;
}

static size_t at_least(size_t count, const Table *cards, size_t row, Column column) {
    return (size_t)fmin(fmax((double)count, table_real(cards, row, column)), MOST_CARDS);
}

static List list_machines(const Table *cards) {
    List machines = {0};
    for (size_t row = 0; row < cards->rows; ++row) {
        Machine *machine = machine_for(cards, row, &machines);
        if (machine == NULL) {
            LIST_PUSH(&machines, ((Machine){.first = row, .worst = row}));
            machine = LIST_AT(&machines, Machine, machines.count - 1);
        }
        machine->worst = cards_verdict_at(cards, row) > cards_verdict_at(cards, machine->worst) ? row : machine->worst;
        machine->missing = at_least(machine->missing, cards, row, COLUMN_MISSING_CARDS);
        machine->is_stated |= table_real(cards, row, COLUMN_STATED_CARDS) > 0;
        if (table_filled(cards, row, COLUMN_UUID)) {
            LIST_PUSH(&machine->rows, row);
        }
        machine->listed = at_least(MAX(machine->listed, machine->rows.count), cards, row, COLUMN_LISTED_CARDS);
    }
    return machines;
}

static void free_machines(List *machines) {
    for (size_t i = 0; i < machines->count; ++i) {
        list_free(&LIST_AT(machines, Machine, i)->rows);
    }
    list_free(machines);
}

size_t hosts_due(const Table *earlier, const Table *now, bool asks_like) {
    List machines = list_machines(earlier);
    size_t own = 0;
    size_t like = 0;
    for (size_t i = 0; i < machines.count; ++i) {
        const Machine *const machine = LIST_AT(&machines, const Machine, i);
        const size_t due = machine->listed + machine->missing;
        bool is_like = asks_like;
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
    List machines = list_machines(cards);
    for (size_t i = 0; i < machines.count; ++i) {
        const Machine *const machine = LIST_AT(&machines, const Machine, i);
        const Machine *fullest = machine;
        for (size_t j = 0; j < machines.count; ++j) {
            const Machine *const other = LIST_AT(&machines, const Machine, j);
            fullest = other->listed > fullest->listed && has_models_of(cards, other, machine) ? other : fullest;
        }
        char host[256];
        char reason[ERROR_MESSAGE_BYTES];
        FORMAT(host, "%s", table_get(cards, machine->first, COLUMN_HOST));
        if (fullest != machine && machine->rows.count > 0 && machine->missing == 0 && !machine->is_stated) {
            FORMAT(
                reason,
                "the host of %.12s has %zu of the %zu cards that %s has; sign off all of them, with --cards %zu if it "
                "has no more",
                table_get(cards, row_at(machine, 0), COLUMN_UUID), machine->listed, fullest->listed,
                table_get(cards, fullest->first, COLUMN_HOST), machine->listed);
            cards_add_gap(cards, host, reason, fullest->listed - machine->listed);
        } else if (machine->rows.count > 0 && machine->rows.count < machine->listed) {
            FORMAT(reason, "the host of %.12s has %zu cards, and --device left out %zu; sign off all of them",
                   table_get(cards, row_at(machine, 0), COLUMN_UUID), machine->listed,
                   machine->listed - machine->rows.count);
            cards_add_gap(cards, host, reason, 0);
        }
    }
    free_machines(&machines);
}

static const Column summary_columns[] = {COLUMN_HOST,      COLUMN_VERDICT, COLUMN_LISTED_CARDS, COLUMN_PASSED,
                                         COLUMN_COPY_GBPS, COLUMN_DETAIL,  COLUMN_COUNT};

static void display_hosts(Display *display, const Table *hosts) {
    display_add_columns(display, 0, summary_columns);
    for (size_t row = 0; row < hosts->rows; ++row) {
        (void)display_add_row(display, hosts, row);
    }
}

/* It is only printed. The copy is the slowest card's, and the detail the first cause. */
static const TableKind SUMMARY = {"hosts", 0, summary_columns, .display = display_hosts};

static void add_machine(const Table *cards, const Machine *machine, Table *hosts) {
    const char *const outlier = table_get(cards, machine->worst, COLUMN_OUTLIER);
    const char *const number = table_get(cards, machine->worst, COLUMN_DEVICE_ID);
    size_t passed = 0;
    double slowest = (double)NAN;
    for (size_t i = 0; i < machine->rows.count; ++i) {
        passed += cards_verdict_at(cards, row_at(machine, i)) == CARD_PASS;
        slowest = fmin(slowest, table_real(cards, row_at(machine, i), COLUMN_COPY_GBPS));
    }
    table_add_row(hosts);
    table_put(hosts, COLUMN_HOST, table_get(cards, machine->first, COLUMN_HOST));
    table_put(hosts, COLUMN_VERDICT, table_get(cards, machine->worst, COLUMN_VERDICT));
    if (machine->listed + machine->missing > 0) {
        table_put_count(hosts, COLUMN_LISTED_CARDS, machine->listed + machine->missing);
    }
    table_put_count(hosts, COLUMN_PASSED, passed);
    table_put_real(hosts, COLUMN_COPY_GBPS, slowest, 1);
    if (cards_verdict_at(cards, machine->worst) != CARD_PASS) {
        table_printf(hosts, COLUMN_DETAIL, "%s%s", *number != '\0' ? short_printf("GPU %.20s: ", number).text : "",
                     *outlier != '\0' ? outlier : table_get(cards, machine->worst, COLUMN_DETAIL));
    }
}

void hosts_put_summary(Report *report, const Table *cards) {
    List machines = list_machines(cards);
    Table hosts = table_new(&SUMMARY);
    for (uint32_t rank = 0; rank <= CARD_FAIL; ++rank) {
        for (size_t i = 0; i < machines.count; ++i) {
            const Machine *const machine = LIST_AT(&machines, const Machine, i);
            if (cards_verdict_at(cards, machine->worst) == CARD_FAIL - rank) {
                add_machine(cards, machine, &hosts);
            }
        }
    }
    if (hosts.rows > 1) {
        report_rows(report, "Hosts", &hosts);
    }
    table_free(&hosts);
    free_machines(&machines);
}

/* The date is in seconds; a NaN for a gap, or for a cell that is no date. */
static double date_at(const Table *cards, size_t row) {
    struct tm utc = {0};
    const bool is_date = strptime(table_get(cards, row, COLUMN_DATE), "%Y-%m-%dT%H:%M:%S", &utc) != NULL;
    return is_date && !row_is_gap(cards, row) ? (double)timegm(&utc) : (double)NAN;
}

/* Finds the row with the latest date for a `direction` of 1, or the earliest for -1. */
static size_t find_outermost(const Table *cards, double direction) {
    size_t found = 0;
    for (size_t row = 1; row < cards->rows; ++row) {
        const double date = date_at(cards, found);
        found = isnan(date) || direction * date_at(cards, row) > direction * date ? row : found;
    }
    return found;
}

void hosts_put_dates(const Table *cards, Text *out) {
    const size_t first = find_outermost(cards, -1);
    const size_t last = find_outermost(cards, 1);
    if (cards->rows > 0 && floor(date_at(cards, first) / DAY_SECONDS) < floor(date_at(cards, last) / DAY_SECONDS)) {
        text_printf(out, "; dated %.10s to %.10s", table_get(cards, first, COLUMN_DATE),
                    table_get(cards, last, COLUMN_DATE));
    }
}

void hosts_list_stale_or_unsoaked(const Table *cards, Text *out) {
    const size_t last = find_outermost(cards, 1);
    const bool any_soaked = table_count_filled(cards, COLUMN_SOAK_SECONDS) > 0;
    List machines = list_machines(cards);
    Text stale = {0};
    Text unsoaked = {0};
    for (size_t i = 0; i < machines.count; ++i) {
        const Machine *const machine = LIST_AT(&machines, const Machine, i);
        const char *const host = table_get(cards, machine->first, COLUMN_HOST);
        const char *old_date = NULL;
        size_t without_soak = 0;
        for (size_t j = 0; j < machine->rows.count; ++j) {
            const size_t row = row_at(machine, j);
            const bool is_old = date_at(cards, row) + DAY_SECONDS < date_at(cards, last);
            old_date = is_old ? table_get(cards, row, COLUMN_DATE) : old_date;
            without_soak += !table_filled(cards, row, COLUMN_SOAK_SECONDS);
        }
        if (old_date != NULL) {
            text_printf(&stale, "%s%s (%.10s)", stale.length > 0 ? ", " : "", host, old_date);
        }
        if (any_soaked && without_soak > 0) {
            text_printf(&unsoaked, "%s%s (%zu of %zu cards)", unsoaked.length > 0 ? ", " : "", host, without_soak,
                        machine->rows.count);
        }
    }
    if (stale.length > 0) {
        text_put_line(out, "Signed off more than a day before the latest: %s", text_string(&stale));
    }
    if (unsoaked.length > 0) {
        text_put_line(out, "Not soaked, though others were: %s", text_string(&unsoaked));
    }
    out->failed |= stale.failed || unsoaked.failed;
    text_free(&stale);
    text_free(&unsoaked);
    free_machines(&machines);
}
