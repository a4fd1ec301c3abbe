/* The knobs that the Tune view lists, and how each is stepped, typed and picked. */
#include "tui/views/tune/state.h"

enum { MOST_OFFERS = 130, WAIT_STEP_NS = 50, LONGEST_WAIT_NS = 2000 };

int32_t knob_rows(EngineId id, Primitive primitive, Algorithm algorithm, KnobRow rows[KNOB_ROWS_MOST]) {
    const Engine *const engine = ENGINES[id];
    int32_t count = 0;
    for (KnobId knob = 0; knob < KNOB_COUNT; ++knob) {
        if (KNOBS[knob].part == algorithm && knob_applies(knob, primitive) && (engine->knobs >> knob & 1) != 0 &&
            !(engine->launches_itself && KNOBS[knob].is_only_ours)) {
            const Knob *const shared = &KNOBS[knob];
            rows[count++] = (KnobRow){{shared->name, 0, (int32_t)shared->least, (int32_t)shared->most,
                                       (int32_t)shared->step, shared->choices},
                                      false,
                                      knob};
        }
    }
    for (uint32_t knob = 0; knob < engine->own_knobs->count; ++knob) {
        if (engine->own_knobs->applies(knob, primitive, algorithm)) {
            rows[count++] = (KnobRow){engine->own_knobs->rows[knob], true, knob};
        }
    }
    return count;
}

static bool is_knob(KnobRow row, KnobId id) {
    return !row.is_own && row.id == id;
}

ShortText knob_row_text(KnobRow row, const FullPolicy *policy) {
    return !row.is_own ? knob_text(&policy->policy, (KnobId)row.id)
                       : own_knob_text(&row.knob, policy->own.values[row.id]);
}

static void set_value(KnobRow row, FullPolicy *policy, int32_t value) {
    if (row.is_own) {
        policy->own.values[row.id] = value;
    } else {
        knob_set(&policy->policy, (KnobId)row.id, (uint32_t)value);
    }
}

void knob_row_step(KnobRow row, FullPolicy *policy, bool up) {
    const int32_t step = is_knob(row, KNOB_DELAY_NS) || is_knob(row, KNOB_L2_WRITE_NS) ? WAIT_STEP_NS : row.knob.step;
    const int32_t now = row.is_own ? policy->own.values[row.id] : (int32_t)knob_get(&policy->policy, (KnobId)row.id);
    const int32_t value = now + (up ? step : -step);
    const bool to_auto = is_knob(row, KNOB_LA_STAGES) && !up && value < row.knob.least;
    set_value(row, policy, to_auto ? STAGES_AUTO : MAX(MIN(value, row.knob.most), row.knob.least));
}

PolicyText knob_row_range(KnobRow row) {
    PolicyText text = {""};
    for (uint32_t i = 0; row.knob.choices != NULL && i < row.knob.choices->count; ++i) {
        APPEND(text.text, "%s%s", i > 0 ? ", " : "", names_at(row.knob.choices, i));
    }
    if (row.knob.choices == NULL) {
        FORMAT(text.text, "%d to %d%s", row.knob.least, row.knob.most, is_knob(row, KNOB_LA_STAGES) ? ", or auto" : "");
    }
    return text;
}

void knob_row_offer(KnobRow row, const Problem *problem, List *menu) {
    OwnKnob range = row.knob;
    const bool counts_items = is_knob(row, KNOB_ITEMS) || is_knob(row, KNOB_LA_ITEMS);
    if (counts_items) {
        range.least = range.step = (int32_t)geometry_vector_items(problem);
    } else if (is_knob(row, KNOB_DELAY_NS) || is_knob(row, KNOB_L2_WRITE_NS)) {
        range = (OwnKnob){.most = LONGEST_WAIT_NS, .step = WAIT_STEP_NS};
    } else if (is_knob(row, KNOB_LA_STAGES)) {
        menu_add(menu, "", "auto", "as many as fit", 0);
    }
    for (int32_t value = range.least; value <= range.most && menu->count < MOST_OFFERS; value += range.step) {
        menu_add(menu, "",
                 range.choices != NULL ? names_at(range.choices, (uint32_t)value) : short_printf("%d", value).text,
                 counts_items && value / range.step % 2 == 1 ? "no bank conflicts" : "", 0);
    }
}

bool knob_row_parse(KnobRow row, const char *text, FullPolicy *policy, Error *error) {
    uint32_t shared = 0;
    int32_t own = 0;
    const bool ok =
        row.is_own ? own_knob_parse(&row.knob, text, &own, error) : knob_parse((KnobId)row.id, text, &shared, error);
    if (ok) {
        set_value(row, policy, row.is_own ? own : (int32_t)shared);
    }
    return ok;
}
