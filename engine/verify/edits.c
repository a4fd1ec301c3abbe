#include "engine/verify/edits.h"

#include "engine/verify/segments.h"
#include "tuning/problem/segment_shape.h"
#include "tuning/problem/size.h"

#include <inttypes.h>

enum { MOST_WORDS = 4 };

static const struct {
    const char *name;
    const char *words[MOST_WORDS + 1];
} edit_rows[EDIT_COUNT] = {[EDIT_ROUND] = {"round"},
                           [EDIT_ROUNDS] = {"rounds"},
                           [EDIT_N] = {"n"},
                           [EDIT_SURROUNDINGS] = {"surroundings", {"none"}},
                           [EDIT_PATH] = {"path", {"usual"}},
                           [EDIT_OUTPUT] = {"output", {"apart"}},
                           [EDIT_OFFSETS] = {"offsets", {"none"}},
                           [EDIT_INIT] = {"init", {"none"}},
                           [EDIT_KEYS] = {"keys", {"equal", "distinct", "last", "pairs"}},
                           [EDIT_FLAGS] = {"flags", {"none", "all", "last", "alternate"}},
                           [EDIT_VALUES] = {"values", {"ones", "marks"}}};

/* These follow the order of the words. */
static const KeyPattern key_patterns[MOST_WORDS] = {KEYS_EQUAL, KEYS_UNIFORM, KEYS_LAST_DIFFERS, KEYS_PAIRS};
static const KeyPattern flag_patterns[MOST_WORDS] = {KEYS_EQUAL, KEYS_ALL_KEPT, KEYS_LAST_DIFFERS, KEYS_PAIRS};
static const ValuePattern value_patterns[MOST_WORDS] = {VALUES_ONES, VALUES_TWO_MARKS};

Edits edits_with(Edits edits, EditId id, uint64_t value) {
    edits.has[id] = true;
    edits.values[id] = value;
    return edits;
}

uint32_t edit_word_count(EditId id) {
    uint32_t count = 0;
    while (edit_rows[id].words[count] != NULL) {
        ++count;
    }
    return count;
}

static bool reads_flags(const Problem *problem) {
    return problem_has_flags(problem) && !problem->has_where;
}

/* The user's operator and a float product get data of their own, whatever the pattern. */
static bool follows_value_pattern(const Problem *problem) {
    return problem_value_bytes(problem) != 0 && !problem->has_op_file && !problem_multiplies_floats(problem) &&
           (problem->type != TYPE_C32 || problem_rounds(problem));
}

/* Beyond this size, plain data would round one way throughout, or overflow a length, which engines may treat
 * differently. A case with little room for its list needs its own keys. */
static bool takes_plain_data(const Case *item) {
    const Problem *const problem = &item->plan.problem;
    return problem->n <= (uint64_t)1 << (problem_rounds(problem) ? 20 : 30) &&
           (item->placement.most_selected == 0 || problem->n <= item->placement.most_selected);
}

static bool set_keys(Case *item, KeyPattern pattern) {
    DataSpec *const data = &item->data_spec;
    const uint64_t density = pattern == KEYS_UNIFORM ? density_of_singles(item->plan.problem.primitive) : 0;
    const bool differs = data->keys != pattern || data->density != density;
    data->keys = pattern;
    data->density = density;
    return differs && takes_plain_data(item);
}

/* Returns whether the edit suits the case. If not, the case is of no further use. */
static bool apply(EditId id, uint64_t value, Case *item) {
    Problem *const problem = &item->plan.problem;
    const Case before = *item;
    switch (id) {
    case EDIT_ROUND:
        return item->rounds > 1 && value >= 1 && value <= item->rounds && case_keep_round(item, (uint32_t)value - 1);
    case EDIT_ROUNDS:
        item->rounds = (uint32_t)value;
        return value >= 1 && value < before.rounds;
    case EDIT_N:
        problem->n = value;
        return value <= SIZE_MOST;
    case EDIT_SURROUNDINGS:
        item->surroundings = AMID_NOTHING;
        item->trial = item->trial == TRIAL_CONTENDED ? TRIAL_PLAIN : item->trial;
        item->data_spec.sentinel = SENTINEL_NONE;
        return before.surroundings != AMID_NOTHING || before.trial == TRIAL_CONTENDED ||
               before.data_spec.sentinel != SENTINEL_NONE;
    case EDIT_PATH:
        item->rare_path = RARE_PATH_NONE;
        return before.rare_path != RARE_PATH_NONE;
    case EDIT_OUTPUT:
        item->placement.in_place = false;
        return before.placement.in_place && item->plan.form != CALL_IN_PLACE && item->plan.form != CALL_COMPUTED_FLAGS;
    case EDIT_OFFSETS:
        memset(item->placement.offsets, 0, sizeof item->placement.offsets);
        return placement_has_offsets(&before.placement);
    case EDIT_INIT: /* the user's operator may have no identity to start from */
        problem->has_init = false;
        *problem = problem_normalise(*problem);
        return before.plan.problem.has_init && !problem->has_op_file && item->trial != TRIAL_INITS;
    case EDIT_KEYS:
        return problem_has_heads(problem) && item->trial != TRIAL_ROWS && set_keys(item, key_patterns[value]);
    case EDIT_FLAGS:
        return reads_flags(problem) && item->plan.form != CALL_COMPUTED_FLAGS && set_keys(item, flag_patterns[value]);
    case EDIT_VALUES:
        item->data_spec.values = value_patterns[value];
        return follows_value_pattern(problem) && takes_plain_data(item) && item->data_spec.sentinel == SENTINEL_NONE &&
               before.data_spec.values != item->data_spec.values;
    case EDIT_COUNT:
        break;
    }
    return false;
}

static ShortText edit_text(EditId id, uint64_t value) {
    return edit_word_count(id) > 0 ? short_printf("%s=%s", edit_rows[id].name, edit_rows[id].words[value])
                                   : short_printf("%s=%" PRIu64, edit_rows[id].name, value);
}

/* A call on no items launches nothing, so it has no path and no surroundings. */
static bool takes_its_size(const Case *item) {
    const uint64_t n = item->plan.problem.n;
    const bool is_plain =
        item->trial == TRIAL_PLAIN && item->surroundings == AMID_NOTHING && item->rare_path == RARE_PATH_NONE;
    const bool threads_differ = item->surroundings != AMID_OTHER_THREAD || n != other_threads_size(&item->plan);
    return case_largest_size(item) == n && (n > 0 || is_plain) && threads_differ;
}

bool edits_apply(const Edits *edits, Case *item, Error *error) {
    for (EditId id = 0; id < EDIT_COUNT; ++id) {
        if (edits->has[id] && !apply(id, edits->values[id], item)) {
            return FAIL(error, ERROR_INPUT, "%s changes nothing in this case, or does not suit it",
                        edit_text(id, edits->values[id]).text);
        }
    }
    return !edits->has[EDIT_N] || takes_its_size(item) ||
           FAIL(error, ERROR_INPUT, "this case cannot run with %s", edit_text(EDIT_N, edits->values[EDIT_N]).text);
}

EditsText edits_text(const Edits *edits) {
    EditsText all = {""};
    for (EditId id = 0; id < EDIT_COUNT; ++id) {
        if (edits->has[id]) {
            APPEND(all.text, "%c%s", all.text[0] == '\0' ? ':' : ',', edit_text(id, edits->values[id]).text);
        }
    }
    return all;
}

static bool parse_value(EditId id, const char *text, uint64_t *value) {
    const uint32_t words = edit_word_count(id);
    for (*value = 0; *value < words; ++*value) {
        if (text_same(text, edit_rows[id].words[*value])) {
            return true;
        }
    }
    return words == 0 && text_to_u64(text, value);
}

static bool refuse(const char *piece, Error *error) {
    error_set(error, ERROR_INPUT, "--case: '%s' is no edit; they are", piece);
    for (EditId id = 0; id < EDIT_COUNT; ++id) {
        APPEND(error->message, "%s %s=%s", id > 0 ? "," : "", edit_rows[id].name,
               edit_word_count(id) == 0 ? "DIGITS" : "");
        for (uint32_t i = 0; i < edit_word_count(id); ++i) {
            APPEND(error->message, "%s%s", i > 0 ? "|" : "", edit_rows[id].words[i]);
        }
    }
    return false;
}

bool edits_parse(const char *text, Edits *edits, Error *error) {
    *edits = (Edits){{false}};
    for (ShortText piece; text_split(&text, ",", piece.text, sizeof piece.text);) {
        const size_t length = strcspn(piece.text, "=");
        const ShortText name = short_printf("%.*s", (int32_t)length, piece.text);
        EditId id = 0;
        uint64_t value = 0;
        while (id < EDIT_COUNT && !text_same(name.text, edit_rows[id].name)) {
            ++id;
        }
        if (id == EDIT_COUNT || piece.text[length] == '\0' || !parse_value(id, piece.text + length + 1, &value)) {
            return refuse(piece.text, error);
        }
        if (edits->has[id]) {
            return FAIL(error, ERROR_INPUT, "--case: %s is given twice", name.text);
        }
        *edits = edits_with(*edits, id, value);
    }
    return edits_text(edits).text[0] != '\0' || refuse("", error);
}

static ShortText segments_in_words(const DataSpec *data) {
    static const char *const words[KEYS_GIVEN + 1] = {[KEYS_EQUAL] = "one segment",
                                                      [KEYS_PAIRS] = "segments of 2",
                                                      [KEYS_LAST_DIFFERS] = "one segment, and a last of 1",
                                                      [KEYS_TILE_EDGES] = "segments that end near tile edges",
                                                      [KEYS_EMPTY_AT_START] = "many empty segments at the start",
                                                      [KEYS_EMPTY_AT_END] = "many empty segments at the end",
                                                      [KEYS_EMPTY_ON_EDGES] = "many empty segments on tile edges"};
    if (data->keys == KEYS_UNIFORM || data->keys == KEYS_ODD_ROWS) {
        const uint64_t row = segments_row(data);
        return short_printf("%s of %s", row != 0 ? "rows" : "segments",
                            shape_text(row != 0 ? row : data->density).text);
    }
    return short_printf("%s", words[data->keys] != NULL ? words[data->keys] : "segments of mixed lengths");
}

static ShortText keys_in_words(const Problem *problem, const DataSpec *data) {
    static const char *const keys[KEYS_GIVEN + 1] = {[KEYS_EQUAL] = "keys all 0",
                                                     [KEYS_PAIRS] = "keys in runs of 2",
                                                     [KEYS_LAST_DIFFERS] = "keys all 0 but a last 1",
                                                     [KEYS_TILE_EDGES] = "keys in runs that end near tile edges",
                                                     [KEYS_ONE_GAP] = "keys distinct after most of a tile",
                                                     [KEYS_SPECIAL] = "keys with NaNs and signed zeros"};
    static const char *const flags[KEYS_GIVEN + 1] = {[KEYS_EQUAL] = "flags all 0",
                                                      [KEYS_ALL_KEPT] = "flags all 1",
                                                      [KEYS_PAIRS] = "flags 1, 0 in turn",
                                                      [KEYS_LAST_DIFFERS] = "flags all 0 but a last 1",
                                                      [KEYS_ONE_GAP] = "flags all 1 after most of a tile",
                                                      [KEYS_TILE_EDGES] = "flags set on tile edges"};
    if (reads_flags(problem)) {
        return data->keys == KEYS_UNIFORM
                   ? short_printf("flags %" PRIu64 "%% set", data->density)
                   : short_printf("%s", flags[data->keys] != NULL ? flags[data->keys] : "random flags");
    }
    if (data->keys == KEYS_UNIFORM) {
        return short_printf("keys in runs of %s%" PRIu64, data->density > 1 ? "1 to " : "", data->density);
    }
    return short_printf("%s", keys[data->keys] != NULL ? keys[data->keys] : "keys in runs of mixed lengths");
}

static const char *values_in_words(const Problem *problem, const DataSpec *data) {
    static const char *const values[VALUES_GIVEN + 1] = {
        [VALUES_ONES] = "values all 1",
        [VALUES_TWO_MARKS] = "values all 0 but a first 1 and a 2 that starts any second tile",
        [VALUES_FIVES] = "values all -5 (5 if unsigned)",
        [VALUES_NORMAL] = "random values that round",
        [VALUES_SPECIAL] = "special float values",
        [VALUES_ANY_BITS] = "values of any bits"};
    return follows_value_pattern(problem) && values[data->values] != NULL ? values[data->values] : "generated values";
}

static void put_phrase(Text *out, const char *phrase) {
    if (phrase != NULL) {
        text_printf(out, "%s%s", out->length > 0 ? ", " : "", phrase);
    }
}

static void describe_launches(const Case *item, Text *out) {
    static const char *const trials[TRIAL_SAME_BITS + 1] = {[TRIAL_OVER_KEYS] = "the output over the keys",
                                                            [TRIAL_TINY_RANGES] = "sizes and offsets that vary",
                                                            [TRIAL_ALIGNMENTS] = "offsets that vary",
                                                            [TRIAL_INITS] = "initial values that vary",
                                                            [TRIAL_TAG_WRAP] = "tags that wrap",
                                                            [TRIAL_GRAPH] = "in a graph",
                                                            [TRIAL_CONTENDED] = "beside a competing kernel",
                                                            [TRIAL_SMALL_BETWEEN] = "one item in round 2",
                                                            [TRIAL_RAGGED] = "fewer items each round",
                                                            [TRIAL_SAME_BITS] = "the same data each round"};
    static const char *const surroundings[] = {[AMID_UNMAPPED_AFTER] = "no memory mapped after the arrays",
                                               [AMID_UNMAPPED_BEFORE] = "no memory mapped before the arrays",
                                               [AMID_LATE_INPUT] = "input that arrives late",
                                               [AMID_USED_SCRATCH] = "after a call on other input",
                                               [AMID_FEW_SMS] = "on a few SMs",
                                               [AMID_OTHER_THREAD] = "beside another host thread",
                                               [AMID_RACE] = "thousands of launches"};
    put_phrase(out, item->rounds > 1 ? short_printf("%u rounds", item->rounds).text : NULL);
    put_phrase(out, (size_t)item->trial < COUNT_OF(trials) ? trials[item->trial] : NULL);
    if (item->trial == TRIAL_SHARED && item->rounds > 1) { /* it may be the one that fails */
        text_printf(out, ", every other one a %s of %" PRIu64 " items",
                    names_at(&PRIMITIVE_NAMES, item->other.problem.primitive), item->other.problem.n);
    }
    put_phrase(out, (size_t)item->surroundings < COUNT_OF(surroundings) ? surroundings[item->surroundings] : NULL);
    put_phrase(out, item->rare_path != RARE_PATH_NONE ? "a rare path forced" : NULL);
    put_phrase(out,
               item->longest_run != 0 ? short_printf("lengths limited to %" PRIu64, item->longest_run).text : NULL);
}

void case_describe(const Case *item, Text *out) {
    const Problem *const problem = &item->plan.problem;
    const bool has_items = case_largest_size(item) > 0;
    static const char *const sentinels[] = {[SENTINEL_ZERO] = "with 0 planted",
                                            [SENTINEL_MINUS_ONE] = "with -1 planted",
                                            [SENTINEL_LOWEST] = "with the type's lowest value planted",
                                            [SENTINEL_HIGHEST] = "with the type's highest value planted"};
    Text words = {0};
    put_phrase(&words, has_items ? NULL : "no items");
    if (has_items && (reads_flags(problem) || problem_has_runs(problem))) {
        put_phrase(&words, keys_in_words(problem, &item->data_spec).text);
    }
    if (has_items && primitive_has_segments(problem->primitive)) {
        put_phrase(&words,
                   item->trial == TRIAL_ROWS ? "rows of lengths that vary" : segments_in_words(&item->data_spec).text);
    }
    if (has_items && problem_value_bytes(problem) != 0) {
        put_phrase(&words, values_in_words(problem, &item->data_spec));
    }
    put_phrase(&words, has_items ? sentinels[item->data_spec.sentinel] : NULL);
    if (field_applies(FIELD_INCLUSIVE, problem->primitive) && item->trial != TRIAL_INITS) {
        put_phrase(&words, problem->inclusive ? "inclusive" : "exclusive");
        if (problem->has_init) {
            text_printf(&words, " from %s", item_text(problem_result_type(problem), &problem->init).text);
        }
    }
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        const bool is_placed = !item->placement.in_place || id != primitive_output(problem->primitive, 0);
        if (problem_has(problem, id) && is_placed && item->placement.offsets[id] != 0) {
            put_phrase(&words, primitive_array(problem->primitive, id)->name);
            text_printf(&words, " at byte offset %" PRIu64, placement_offset_bytes(&item->placement, problem, id));
        }
    }
    put_phrase(&words, item->placement.in_place ? "in place" : NULL);
    if (*plan_form_name(&item->plan) != '\0') {
        put_phrase(&words, short_printf("in the call form %s", plan_form_name(&item->plan)).text);
    }
    describe_launches(item, &words);
    text_put(out, text_string(&words));
    text_free(&words);
}
