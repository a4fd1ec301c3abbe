#include "tuning/profile/earlier.h"

#include "tuning/problem/size.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    uint64_t first, last;
} Range;

/* Whether some problem on the new rule's card matches both. */
static bool overlaps(const NewRule *added, const Rule *old) {
    const char *const op_file = added->conditions[FIELD_OP_FILE];
    bool shared = old->sm_min <= added->sm && added->sm <= old->sm_max &&
                  (old->model.gbps == 0 || text_same(old->model.name, added->model.name)) &&
                  (*old->op_file == '\0' || strcmp(old->op_file, op_file) == 0);
    for (FieldId id = 0; shared && id < FIELD_COUNT; ++id) {
        const char *const cell =
            id == FIELD_PRIMITIVE ? names_at(&PRIMITIVE_NAMES, added->primitive) : added->conditions[id];
        Rule parsed;
        shared = !field_is_condition(id) ||
                 (rule_parse_condition(&parsed, id, cell, &(Error){0}) && (parsed.allowed[id] & old->allowed[id]) != 0);
    }
    return shared;
}

/* The first size that is nearer to `high` than to `low`, by their ratio. */
static uint64_t halfway(uint64_t low, uint64_t high) {
    return MIN(MAX((uint64_t)sqrt((double)low * (double)high), low + 1), high);
}

/* Appends the part of `range` that lies nearer to the `known` sizes than to any that `added` was timed at. */
static bool keep_around(const NewRule *added, Range known, Range range, List *kept, Error *error) {
    for (uint32_t i = 0; i < added->timed_count; ++i) {
        const uint64_t size = added->timed[i];
        if (size < known.first) {
            range.first = MAX(range.first, halfway(size, known.first));
        } else if (size > known.last) {
            range.last = MIN(range.last, halfway(known.last, size) - 1);
        } else {
            return true;
        }
    }
    return LIST_ADD(kept, range, error);
}

static bool keep_for_rule(const NewRule *added, const Rule *old, const char *timed, List *kept, Error *error) {
    const Range range = {old->n_min, old->n_max};
    bool recorded = false;
    bool ok = true;
    for (ShortText word; ok && text_split(&timed, " ", word.text, sizeof word.text);) {
        uint64_t size = 0;
        if (size_parse(word.text, &size, &(Error){0})) {
            recorded = true;
            ok = size < range.first || size > range.last || keep_around(added, (Range){size, size}, range, kept, error);
        }
    }
    return ok && (recorded || keep_around(added, range, range, kept, error));
}

bool earlier_leave_room(const Profile *old, const NewRule *added, List *pieces, Error *error) {
    const size_t header = profile_header_row(old);
    const int32_t column = sheet_column(&old->sheet, header, TIMED_COLUMN);
    List kept = {0};
    bool ok = true;
    for (size_t i = 0; ok && added->timed_count > 0 && i < old->rules.count; ++i) {
        const Rule *const rule = LIST_AT(&old->rules, const Rule, i);
        ok = !overlaps(added, rule) ||
             keep_for_rule(added, rule, sheet_cell(&old->sheet, header + 1 + i, column), &kept, error);
    }
    ok = ok && LIST_ADD(&kept, ((Range){added->n_max + 1, added->n_max + 1}), error); /* it ends the last piece */
    if (ok) {
        qsort(kept.items, kept.count, sizeof(Range), size_ascending);
    }
    NewRule piece = *added;
    for (size_t i = 0; ok && i < kept.count && piece.n_min <= added->n_max; ++i) {
        const Range *const range = LIST_AT(&kept, const Range, i);
        piece.n_max = range->first - 1;
        ok = range->first <= piece.n_min || LIST_ADD(pieces, piece, error);
        piece.n_min = MAX(piece.n_min, range->last + 1);
    }
    list_free(&kept);
    return ok;
}
