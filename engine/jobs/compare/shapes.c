#include "engine/jobs/compare/shapes.h"

#include "tuning/problem/segment_shape.h"
#include "tuning/problem/size.h"
#include "util/hash.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_LEAST = 1 << 9, USUAL_MOST = 1 << 27, MOST_OFFSET = 15, LONGEST_RUN = 1 << 13, LONGEST_SEGMENT = 1 << 16 };

static SizeRange bounds_of(const Axis *sizes) {
    SizeRange bounds = sizes->count > 0 ? (SizeRange){UINT64_MAX, 0} : (SizeRange){USUAL_LEAST, USUAL_MOST};
    for (uint32_t i = 0; i < sizes->count; ++i) {
        bounds = (SizeRange){MIN(bounds.least, MAX(sizes->values[i], 1)), MAX(bounds.most, sizes->values[i])};
    }
    return bounds;
}

bool shapes_check(const Request *request, Error *error) {
    const SizeRange bounds = bounds_of(&request->axes.axis[FIELD_N]);
    if (request->shapes > 0 && request_has_input(request)) {
        return FAIL(error, ERROR_INPUT, "--random draws sizes and data, so it does not go with --input");
    }
    return request->shapes == 0 || bounds.most + 1 >= bounds.least + request->shapes ||
           FAIL(error, ERROR_INPUT,
                "--random draws %u different sizes between the least and the greatest of --n, so give two that lie "
                "further apart, as in --n 4e5,12e6",
                request->shapes);
}

/* The number whose logarithm lies that share of the way from the least's to the most's. */
static uint64_t log_between(SizeRange bounds, double share) {
    return (uint64_t)((double)bounds.least * pow((double)(bounds.most + 1) / (double)bounds.least, share));
}

static uint64_t draw_density(const Axes *axes, FieldId field, Random *random) {
    if (axes_given(axes, field)) {
        return axes->axis[field].values[random_below(random, axes->axis[field].count)];
    }
    if (field == FIELD_KEEP) {
        return 1 + random_below(random, 99);
    }
    const SizeRange lengths = {1, field == FIELD_SEGMENTS ? LONGEST_SEGMENT : LONGEST_RUN};
    const uint64_t length = log_between(lengths, hash_share(random_next(random)));
    const uint64_t segments[] = {length, length, SHAPE_BETWEEN(1, length), SHAPE_BETWEEN(1, length), SHAPE_SKEWED};
    return field == FIELD_SEGMENTS ? segments[random_below(random, COUNT_OF(segments))] : length;
}

/* Each size lies in its own stretch of the range, so that a few of them leave no wide gap. */
Shape shapes_next(const Request *request, const Problem *problem, Shape before) {
    const SizeRange bounds = bounds_of(&request->axes.axis[FIELD_N]);
    const FieldId field = problem_density_field(problem);
    Random random = {hash_at(hash_string(request->seed, problem_text(problem).text), before.number), 0};
    const uint64_t n = log_between(bounds, (before.number + hash_share(random_next(&random))) / request->shapes);
    const uint32_t offset = random_below(&random, 2 * MOST_OFFSET);
    return (Shape){MIN(MAX(n, before.n + 1), bounds.most - (request->shapes - 1 - before.number)),
                   field != FIELD_COUNT ? draw_density(&request->axes, field, &random) : 0,
                   request->has_offset    ? request->offset
                   : offset < MOST_OFFSET ? offset + 1
                                          : 0,
                   before.number + 1};
}

typedef struct {
    size_t problem; /* the first row of that problem on that card */
    double n;
    uint64_t data;
    size_t row;
} Place;

static int32_t by_place(const void *a, const void *b) {
    const Place *const x = a;
    const Place *const y = b;
    return x->problem != y->problem ? (x->problem > y->problem) - (x->problem < y->problem)
           : x->n != y->n           ? (x->n > y->n) - (x->n < y->n)
           : x->data != y->data     ? (x->data > y->data) - (x->data < y->data)
                                    : (x->row > y->row) - (x->row < y->row);
}

enum { ROLES_OF_SHAPES = ROLE_KIND | ROLE_FORM | ROLE_SM };

static size_t first_of_problem(const Table *table, size_t row, List *firsts) {
    for (size_t i = firsts->count; i-- > 0;) {
        if (series_rows_agree(table, *LIST_AT(firsts, const size_t, i), row, ROLES_OF_SHAPES)) {
            return *LIST_AT(firsts, const size_t, i);
        }
    }
    LIST_PUSH(firsts, row);
    return row;
}

Table shapes_in_order(const Table *table) {
    Place *const places = NEW_ARRAY(Place, table->rows + 1);
    List firsts = {0};
    Table sorted = table_new(table->kind);
    for (size_t row = 0; row < table->rows; ++row) {
        places[row] =
            (Place){first_of_problem(table, row, &firsts), fmax(table_real(table, row, COLUMN_N), 0),
                    hash_string(hash_string(0, row_label(table, row).text), table_get(table, row, COLUMN_OFFSET)), row};
    }
    qsort(places, table->rows, sizeof *places, by_place);
    for (size_t i = 0; i < table->rows; ++i) {
        table_copy_row(&sorted, table, places[i].row);
    }
    list_free(&firsts);
    free(places);
    return sorted;
}

Series shapes_around(const Table *table, size_t row) {
    return series_alike(table, row, ROLES_OF_SHAPES);
}
