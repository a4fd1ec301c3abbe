#include "engine/table/figures.h"

static const Column columns[] = {COLUMN_US, FIGURE_COLUMN_LIST(COLUMN_ID)};

#define STALL_COLUMN(unused, id, name) COLUMN_STALL_##id,
const Column STALL_COLUMNS[STALL_COUNT] = {STALL_LIST(STALL_COLUMN, )};

static bool is_percentage(Column column) {
    return strstr(COLUMNS[column].name, "_pct") != NULL;
}

Figures figures_none(void) {
    Figures figures;
    for (Column column = 0; column < COLUMN_COUNT; ++column) {
        figures.of[column] = (double)NAN;
    }
    return figures;
}

Figures figures_of_row(const Table *table, size_t row) {
    Figures figures = figures_none();
    for (size_t i = 0; i < COUNT_OF(columns); ++i) {
        figures.of[columns[i]] = table_real(table, row, columns[i]);
    }
    return figures;
}

void figures_put(Table *table, const Figures *figures) {
    for (size_t i = 0; i < COUNT_OF(columns); ++i) {
        const uint32_t decimals = is_percentage(columns[i]) ? 1 : 3;
        table_put_real(table, columns[i], figures->of[columns[i]],
                       column_kind(columns[i]) == CELLS_WHOLE ? 0 : decimals);
    }
    double most = 0;
    for (size_t i = 0; i < STALL_COUNT; ++i) {
        if (figures->of[STALL_COLUMNS[i]] > most) {
            most = figures->of[STALL_COLUMNS[i]];
            table_put(table, COLUMN_TOP_STALL, COLUMNS[STALL_COLUMNS[i]].heading);
        }
    }
}

ShortText figure_text(Column column, double figure) {
    if (isnan(figure)) {
        return (ShortText){"?"};
    }
    const int32_t decimals = is_percentage(column) || figure >= 20 ? 0 : 1 + (figure < 1);
    return short_printf("%.*f", decimals, figure);
}
