#include "tui/views/tune/knob_rows.h"

#include "tui/screen/prompt.h"
#include "tuning/search/space.h"

static CubKnobId cub_id(KnobRow row) {
    return (CubKnobId)(row - KNOB_COUNT);
}

/* CUB's lookahead always copies in bulk. */
int32_t knob_rows(EngineId engine, Primitive primitive, Algorithm algorithm, KnobRow rows[KNOB_ROWS_MOST]) {
    int32_t count = 0;
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        if (KNOBS[id].part == algorithm && knob_applies(id, primitive) && (ENGINES[engine]->knobs >> id & 1) != 0 &&
            (engine != ENGINE_CUB || !KNOBS[id].is_only_ours)) {
            rows[count++] = id;
        }
    }
    for (CubKnobId id = 0; engine == ENGINE_CUB && id < CUB_KNOB_COUNT; ++id) {
        if (cub_knob_applies(id, primitive, algorithm)) {
            rows[count++] = KNOB_COUNT + id;
        }
    }
    return count;
}

const char *knob_row_name(KnobRow row) {
    return row < KNOB_COUNT ? KNOBS[row].name : CUB_KNOBS[cub_id(row)].name;
}

ShortText knob_row_text(KnobRow row, const CubPolicy *policy) {
    return row < KNOB_COUNT ? knob_text(&policy->policy, (KnobId)row)
                            : cub_knob_text(cub_id(row), policy->own.values[cub_id(row)]);
}

void knob_row_step(KnobRow row, CubPolicy *policy, bool up) {
    if (row >= KNOB_COUNT) {
        const CubKnob *const knob = &CUB_KNOBS[cub_id(row)];
        int32_t *const value = &policy->own.values[cub_id(row)];
        *value = MAX(MIN(*value + (up ? knob->step : -knob->step), knob->most), knob->least);
        return;
    }
    const KnobId id = (KnobId)row;
    const Knob *const knob = &KNOBS[id];
    const int64_t step = id == KNOB_DELAY_NS || id == KNOB_L2_WRITE_NS ? 50 : knob->step;
    const int64_t value = knob_get(&policy->policy, id) + (up ? step : -step);
    const bool to_auto = id == KNOB_LA_STAGES && !up && value < knob->least;
    knob_set(&policy->policy, id, to_auto ? STAGES_AUTO : (uint32_t)MAX(MIN(value, knob->most), knob->least));
}

typedef struct {
    const Names *choices;
    int32_t least, most, step;
} Range;

static Range range_of(KnobRow row) {
    if (row >= KNOB_COUNT) {
        const CubKnob *const knob = &CUB_KNOBS[cub_id(row)];
        return (Range){knob->choices, knob->least, knob->most, knob->step};
    }
    const Knob *const knob = &KNOBS[row];
    return (Range){knob->choices, (int32_t)knob->least, (int32_t)knob->most, (int32_t)knob->step};
}

bool knob_row_is_number(KnobRow row) {
    return range_of(row).choices == NULL;
}

PolicyText knob_row_range(KnobRow row) {
    const Range range = range_of(row);
    PolicyText text = {""};
    for (uint32_t i = 0; range.choices != NULL && i < range.choices->count; ++i) {
        APPEND(text.text, "%s%s", i > 0 ? ", " : "", names_at(range.choices, i));
    }
    if (range.choices == NULL) {
        FORMAT(text.text, "%d to %d%s", range.least, range.most, row == KNOB_LA_STAGES ? ", or auto" : "");
    }
    return text;
}

void knob_row_offer(KnobRow row, const Problem *problem, List *offers) {
    enum { MOST_OFFERS = 130, WAIT_STEP_NS = 50, LONGEST_WAIT_NS = 2000 };
    Range range = range_of(row);
    const bool counts_items = row == KNOB_ITEMS || row == KNOB_LA_ITEMS;
    if (counts_items) {
        range.least = range.step = (int32_t)space_vector_items(problem);
    } else if (row == KNOB_DELAY_NS || row == KNOB_L2_WRITE_NS) {
        range = (Range){NULL, 0, LONGEST_WAIT_NS, WAIT_STEP_NS};
    } else if (row == KNOB_LA_STAGES) {
        offer_add(offers, "", "auto", "as many as fit", 0);
    }
    for (int32_t value = range.least; value <= range.most && offers->count < MOST_OFFERS; value += range.step) {
        offer_add(offers, "",
                  range.choices != NULL ? names_at(range.choices, (uint32_t)value) : short_printf("%d", value).text,
                  counts_items && value / range.step % 2 == 1 ? "no bank conflicts" : "", 0);
    }
}

bool knob_row_parse(KnobRow row, const char *text, CubPolicy *policy, Error *error) {
    uint32_t value = 0;
    int32_t own = 0;
    if (row < KNOB_COUNT && knob_parse((KnobId)row, text, &value, error)) {
        knob_set(&policy->policy, (KnobId)row, value);
        return true;
    }
    if (row >= KNOB_COUNT && cub_knob_parse(cub_id(row), text, &own, error)) {
        policy->own.values[cub_id(row)] = own;
        return true;
    }
    return false;
}
