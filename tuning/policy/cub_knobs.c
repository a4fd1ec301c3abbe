#include "tuning/policy/cub_knobs.h"

static const char *const scans[] = {"warp_scans", "raking", "raking_memoize"};
static const Names scan_names = NAMES_OF("scan_algorithm", scans);
static const char *const prefetches[] = {"none", "l2", "l1", "bulk_l2"};
static const Names prefetch_names = NAMES_OF("_load_prefetch", prefetches);

/* The usual values are CUB's own defaults. A lookahead scan's stages count down from the ring's depth unless positive.
 */
const CubKnob CUB_KNOBS[CUB_KNOB_COUNT] = {
    [CUB_KNOB_SCAN_ALGORITHM] = {"scan_algorithm", CUB_NO_LOOKAHEAD, 0, 0, 2, 1, &scan_names},
    [CUB_KNOB_LOOKAHEAD_STAGES] = {"lookahead_stages", CUB_SCAN_LOOKAHEAD, 2, -64, 64, 1},
    [CUB_KNOB_BLOCK_IDX_STAGES] = {"block_idx_stages", CUB_SCAN_LOOKAHEAD, -1, -64, 64, 1},
    [CUB_KNOB_KEY_RING_STAGES] = {"key_ring_stages", CUB_RLE_LOOKAHEAD, 5, 1, 64, 1},
    [CUB_KNOB_POS_RING_STAGES] = {"pos_ring_stages", CUB_RLE_LOOKAHEAD, 3, 1, 64, 1},
    [CUB_KNOB_DENSE_POLL_ITEMS] = {"dense_poll_items_per_thread", CUB_RLE_LOOKAHEAD, 3, 1, 64, 1},
    [CUB_KNOB_DENSE_MODE_RUNS] = {"dense_mode_runs_per_tile", CUB_RLE_LOOKAHEAD, 128, 0, 1000000, 64},
    [CUB_KNOB_FLAG_STAGING] = {"flag_staging_threshold", CUB_RLE_LOOKAHEAD, 32, 0, 1000000, 16},
    [CUB_KNOB_TIME_SLICING] = {"store_with_time_slicing", CUB_NO_LOOKAHEAD, 0, 0, 1, 1},
    [CUB_KNOB_PREFETCH] = {"_load_prefetch", CUB_NO_LOOKAHEAD, 0, 0, 3, 1, &prefetch_names},
};

CubKnobId cub_knob_named(const char *name) {
    CubKnobId id = 0;
    while (id < CUB_KNOB_COUNT && !text_same(CUB_KNOBS[id].name, name)) {
        ++id;
    }
    return id;
}

bool cub_knob_applies(CubKnobId id, Primitive primitive, Algorithm algorithm) {
    const CubLookahead style = CUB_KNOBS[id].style;
    const CubFacts *const cub = &PRIMITIVES[primitive]->cub;
    if ((id == CUB_KNOB_TIME_SLICING && !cub->has_time_slicing) || (id == CUB_KNOB_PREFETCH && !cub->has_prefetch)) {
        return false;
    }
    return style == CUB_NO_LOOKAHEAD ? algorithm == ALGORITHM_LOOKBACK
                                     : algorithm == ALGORITHM_LOOKAHEAD && style == cub->lookahead;
}

bool cub_knob_parse(CubKnobId id, const char *text, int32_t *value, Error *error) {
    const CubKnob *const knob = &CUB_KNOBS[id];
    uint32_t choice = 0;
    Scalar number = 0;
    if (knob->choices != NULL) {
        const bool ok = names_parse(knob->choices, text, &choice, error);
        *value = (int32_t)choice;
        return ok;
    }
    const bool ok = scalar_parse(TYPE_I32, text, &number, error);
    *value = (int32_t)number;
    return (ok && *value >= knob->least && *value <= knob->most) ||
           FAIL(error, ERROR_INPUT, "%s must be a whole number from %d to %d, not '%.40s'", knob->name, knob->least,
                knob->most, text);
}

ShortText cub_knob_text(CubKnobId id, int32_t value) {
    const Names *const choices = CUB_KNOBS[id].choices;
    return choices != NULL ? short_printf("%s", names_at(choices, (uint32_t)value)) : short_printf("%d", value);
}

static bool find_value(CubKnobId id, const char *extra, ShortText *value) {
    ShortText setting;
    while (text_split(&extra, "; ", setting.text, sizeof setting.text)) {
        const char *rest = setting.text;
        ShortText name;
        if (text_split(&rest, "=", name.text, sizeof name.text) && cub_knob_named(name.text) == id) {
            *value = short_printf("%s", rest != NULL ? rest : "");
            return true;
        }
    }
    return false;
}

bool cub_knob_is_given(CubKnobId id, const char *extra) {
    return find_value(id, extra, &(ShortText){""});
}

CubKnobs cub_knobs_usual(void) {
    CubKnobs knobs;
    for (CubKnobId id = 0; id < CUB_KNOB_COUNT; ++id) {
        knobs.values[id] = CUB_KNOBS[id].usual;
    }
    return knobs;
}

bool cub_knobs_parse(const char *extra, CubKnobs *knobs, Error *error) {
    bool ok = true;
    *knobs = cub_knobs_usual();
    for (CubKnobId id = 0; ok && id < CUB_KNOB_COUNT; ++id) {
        ShortText value;
        ok = !find_value(id, extra, &value) || cub_knob_parse(id, value.text, &knobs->values[id], error);
    }
    return ok;
}

void cub_append_unusual(PolicyText *out, const CubPolicy *policy, Primitive primitive, const char *separator) {
    for (CubKnobId id = 0; id < CUB_KNOB_COUNT; ++id) {
        const int32_t value = policy->own.values[id];
        if (cub_knob_applies(id, primitive, policy->policy.algorithm) && value != CUB_KNOBS[id].usual) {
            APPEND(out->text, "%s%s=%s", out->text[0] != '\0' ? separator : "", CUB_KNOBS[id].name,
                   cub_knob_text(id, value).text);
        }
    }
}

PolicyText cub_policy_extra(const CubPolicy *policy, Primitive primitive) {
    PolicyText extra = {""};
    cub_append_unusual(&extra, policy, primitive, ";");
    return extra;
}

PolicyText cub_policy_text(const CubPolicy *policy, Primitive primitive) {
    PolicyText text = policy_text(&policy->policy, primitive);
    cub_append_unusual(&text, policy, primitive, ",");
    return text;
}

bool cub_policy_same(const CubPolicy *a, const CubPolicy *b, Primitive primitive) {
    bool same = policy_same(&a->policy, &b->policy, primitive);
    for (CubKnobId id = 0; same && id < CUB_KNOB_COUNT; ++id) {
        same = !cub_knob_applies(id, primitive, a->policy.algorithm) || a->own.values[id] == b->own.values[id];
    }
    return same;
}
