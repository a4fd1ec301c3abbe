#include "tui/views/knob_rows.h"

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
