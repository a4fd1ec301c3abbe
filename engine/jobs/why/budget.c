/* Divides a contestant's time into parts that add up to it. docs/why.md has the method. */
#include "engine/jobs/why/why.h"

const BudgetPart BUDGET_PARTS[BUDGET_PART_COUNT] = {{COLUMN_LAUNCH_US, "launch", BOUND_STARTUP},
                                                    {COLUMN_FILLING_US, "filling", BOUND_FILLING},
                                                    {COLUMN_MOVING_US, "moving", BOUND_MEMORY},
                                                    {COLUMN_WAITING_US, "waiting", BOUND_WAITING},
                                                    {COLUMN_DRAINING_US, "draining", BOUND_DRAINING}};

/* The trace's phases overlap the copy's time, so they cannot be parts themselves. They only divide what is lost. */
void budget_add(Figures *figures) {
    double *const of = figures->of;
    for (const BudgetPart *part = BUDGET_PARTS; part < BUDGET_PARTS + BUDGET_PART_COUNT; ++part) {
        of[part->column] = (double)NAN;
    }
    if (!(of[COLUMN_US] > 0 && of[COLUMN_COPY_US] > 0 && of[COLUMN_ONE_ITEM_US] > 0)) {
        return;
    }
    const double fixed = of[COLUMN_ONE_ITEM_US] - fmax(of[COLUMN_ONE_COPY_US], 0);
    of[COLUMN_MOVING_US] = fmin(of[COLUMN_COPY_US], of[COLUMN_US]);
    of[COLUMN_LAUNCH_US] = fmin(fmax(fixed, 0), of[COLUMN_US] - of[COLUMN_MOVING_US]);
    const double lost = of[COLUMN_US] - of[COLUMN_MOVING_US] - of[COLUMN_LAUNCH_US];
    const double ends = of[COLUMN_STARTUP_US] + of[COLUMN_DRAIN_US];
    of[COLUMN_WAITING_US] = lost;
    if (ends > 0 && of[COLUMN_TRACE_OVERHEAD_PCT] < MOST_TRACE_OVERHEAD_PCT) {
        const double span = fmax(of[COLUMN_TRACED_US] - fmax(of[COLUMN_ONE_COPY_US], 0), ends);
        of[COLUMN_FILLING_US] = lost * of[COLUMN_STARTUP_US] / span;
        of[COLUMN_DRAINING_US] = lost * of[COLUMN_DRAIN_US] / span;
        of[COLUMN_WAITING_US] = lost * (span - ends) / span;
    }
}

void budget_put(Table *table) {
    Figures figures = figures_of_row(table, table->rows - 1);
    budget_add(&figures);
    for (const BudgetPart *part = BUDGET_PARTS; part < BUDGET_PARTS + BUDGET_PART_COUNT; ++part) {
        table_put(table, part->column, "");
        table_put_real(table, part->column, figures.of[part->column], 3);
    }
}

const BudgetPart *budget_largest_loss(const Figures *figures) {
    const BudgetPart *largest = NULL;
    for (const BudgetPart *part = BUDGET_PARTS; part < BUDGET_PARTS + BUDGET_PART_COUNT; ++part) {
        const double most = largest != NULL ? figures->of[largest->column] : -1;
        largest = part->bound != BOUND_MEMORY && figures->of[part->column] > most ? part : largest;
    }
    return largest;
}
