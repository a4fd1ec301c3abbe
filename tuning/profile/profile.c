#include "tuning/profile/profile.h"

#include "tuning/problem/size.h"
#include "util/decode.h"
#include "util/files.h"
#include "util/numbers.h"

#include <stdlib.h>

enum { PROFILE_FIRST_VERSION = 1 }; /* it named no model of GPU, and is only read */

typedef enum {
    SETTING_VERSION,
    SETTING_SM_MIN,
    SETTING_SM_MAX,
    SETTING_N_MIN,
    SETTING_N_MAX,
    SETTING_DEVICE_GBPS,
    SETTING_DEVICE,
    SETTING_ALGORITHM,
    SETTING_ORIGIN,
    SETTING_SOURCE,
    SETTING_EXTRA,
    SETTING_COUNT
} Setting;

static const char *const setting_columns[SETTING_COUNT] = {"format_version", "sm_min",      "sm_max",   "n_min",
                                                           "n_max",          "device_gbps", "device",   "algorithm",
                                                           "origin",         "source",      "cub_extra"};

enum { FIRST_FIELD = SETTING_COUNT, FIRST_KNOB = FIRST_FIELD + FIELD_COUNT, KNOWN_COLUMNS = FIRST_KNOB + KNOB_COUNT };

/* The name is empty for a field that is no condition. */
static const char *known_column(size_t index) {
    if (index >= FIRST_KNOB) {
        return KNOBS[index - FIRST_KNOB].column;
    }
    if (index >= FIRST_FIELD) {
        const FieldId id = (FieldId)(index - FIRST_FIELD);
        return field_is_condition(id) || id == FIELD_OP_FILE ? FIELDS[id].name : "";
    }
    return setting_columns[index];
}

static bool may_be_number(size_t index) {
    return index <= SETTING_DEVICE_GBPS || index >= FIRST_KNOB;
}

static bool parse_version(const char *cell, Scalar *version, Error *error) {
    if (!scalar_parse(TYPE_U32, cell, version, error) || *version == 0) {
        return FAIL(error, ERROR_INPUT, "format_version should be %d or %d, not '%.40s'", PROFILE_FIRST_VERSION,
                    PROFILE_FORMAT_VERSION, cell);
    }
    return *version <= PROFILE_FORMAT_VERSION ||
           FAIL(error, ERROR_INPUT, "format_version %u is newer than this scanscope reads (%d); upgrade scanscope",
                (uint32_t)*version, PROFILE_FORMAT_VERSION);
}

/* In the first version a column named `device` was the user's own note, and it stays one. */
static bool parse_model(Rule *rule, const char *const *cells, Scalar version, Error *error) {
    const char *const gbps = cells[SETTING_DEVICE_GBPS];
    const char *const name = version > PROFILE_FIRST_VERSION ? cells[SETTING_DEVICE] : "";
    double peak = 0;
    if (*name == '\0') {
        return *gbps == '\0' || FAIL(error, ERROR_INPUT, "device_gbps needs a device, and format_version 2");
    }
    if (!text_to_double(gbps, &peak) || !(peak >= 1 && peak <= 1e6)) {
        return FAIL(error, ERROR_INPUT, "device_gbps should be the peak bandwidth of %.60s in GB/s, not '%.40s'", name,
                    gbps);
    }
    FORMAT(rule->model.name, "%s", name);
    rule->model.gbps = (uint32_t)peak;
    return true;
}

static bool parse_ranges(Rule *rule, const char *const *cells, Error *error) {
    uint32_t *const sms[] = {&rule->sm_min, &rule->sm_max};
    uint64_t *const sizes[] = {&rule->n_min, &rule->n_max};
    for (uint32_t end = 0; end < 2; ++end) {
        const char *const sm = cells[SETTING_SM_MIN + end];
        const char *const size = cells[SETTING_N_MIN + end];
        if (*sm != '\0' && !sm_parse(sm, sms[end], error)) {
            return FAIL_IN(error, "%s", setting_columns[SETTING_SM_MIN + end]);
        }
        if (*size != '\0' && !size_parse(size, sizes[end], error)) {
            return FAIL_IN(error, "%s", setting_columns[SETTING_N_MIN + end]);
        }
    }
    if (rule->sm_min > rule->sm_max) {
        return FAIL(error, ERROR_INPUT, "sm_min is above sm_max");
    }
    return rule->n_min <= rule->n_max || FAIL(error, ERROR_INPUT, "n_min is above n_max");
}

static bool parse_policy(Rule *rule, const char *const *cells, Error *error) {
    uint32_t algorithm = 0;
    if (!names_parse(&ALGORITHM_NAMES, cells[SETTING_ALGORITHM], &algorithm, error)) {
        return false;
    }
    rule->policy.algorithm = (Algorithm)algorithm;
    bool wanted[ALGORITHM_COUNT] = {false};
    wanted[algorithm] = true;
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        const bool blank = *cells[FIRST_KNOB + id] == '\0';
        wanted[KNOBS[id].part] |= !blank;
        rule->blank_knobs |= (uint32_t)blank << id;
    }
    for (Algorithm part = 0; part < ALGORITHM_COUNT; ++part) {
        if (wanted[part] && !policy_set_part(&rule->policy, part, cells + FIRST_KNOB, error)) {
            return false;
        }
    }
    return true;
}

/* `places` gives each known column's place in the sheet. */
static bool parse_rule(Rule *rule, const Sheet *sheet, const Marks *marks, const int32_t *places, size_t row,
                       Error *error) {
    const char *cells[KNOWN_COLUMNS];
    NumberText numbers[KNOWN_COLUMNS];
    for (size_t i = 0; i < KNOWN_COLUMNS; ++i) {
        const char *const cell = sheet_known(sheet_cell(sheet, row, places[i]));
        if (may_be_number(i) && !marks_read(marks, cell, true, &numbers[i], error)) {
            return FAIL_IN(error, "%s", known_column(i));
        }
        cells[i] = may_be_number(i) ? numbers[i].text : cell;
    }
    Scalar version = 0;
    if (!parse_version(cells[SETTING_VERSION], &version, error) || !parse_model(rule, cells, version, error)) {
        return false;
    }
    for (FieldId condition = 0; condition < FIELD_COUNT; ++condition) {
        if (field_is_condition(condition) &&
            !rule_parse_condition(rule, condition, cells[FIRST_FIELD + condition], error)) {
            return FAIL_IN(error, "%s", FIELDS[condition].name);
        }
    }
    uint32_t origin = ORIGIN_USER;
    if (*cells[SETTING_ORIGIN] != '\0' && !names_parse(&ORIGIN_NAMES, cells[SETTING_ORIGIN], &origin, error)) {
        return false;
    }
    rule->origin = (Origin)origin;
    rule->op_file = cells[FIRST_FIELD + FIELD_OP_FILE];
    rule->source = cells[SETTING_SOURCE];
    rule->extra = cells[SETTING_EXTRA];
    return parse_ranges(rule, cells, error) && parse_policy(rule, cells, error) && rule_check_launch(rule, error);
}

/* The column that `name` was probably meant to be; NULL if it is right, or like none. */
static const char *intended_column(const char *name) {
    static const char *const synonyms[][2] = {
        {"sm", "sm_min"},         {"min_sm", "sm_min"},      {"max_sm", "sm_max"}, {"n", "n_min"},
        {"size", "n_min"},        {"min_n", "n_min"},        {"max_n", "n_max"},   {"ops", "op"},
        {"operator", "op"},       {"operation", "op"},       {"key", "key_type"},  {"value_type", "type"},
        {"sm_version", "sm_min"}, {"arch", "sm_min"},        {"cc", "sm_min"},     {"compute_capability", "sm_min"},
        {"elements", "n_min"},    {"elements{io}", "n_min"}, {"t{ct}", "type"},    {"keyt{ct}", "key_type"}};
    const char *intended = NULL;
    for (size_t i = 0; i < KNOWN_COLUMNS; ++i) {
        const size_t distance = text_distance(name, known_column(i));
        if (sheet_same_name(name, known_column(i))) {
            return NULL;
        }
        /* A profile of the first version may have columns of its own that resemble the later ones. */
        const bool is_first = i != SETTING_DEVICE && i != SETTING_DEVICE_GBPS && i != FIRST_KNOB + KNOB_GRID;
        intended =
            intended == NULL && is_first && 3 * distance < MIN(strlen(known_column(i)), 9) ? known_column(i) : intended;
    }
    for (KnobId id = 0; id < KNOB_COUNT; ++id) { /* as policy text names it */
        intended = sheet_same_name(name, KNOBS[id].name) ? KNOBS[id].column : intended;
    }
    for (size_t i = 0; i < COUNT_OF(synonyms); ++i) {
        intended = sheet_same_name(name, synonyms[i][0]) ? synonyms[i][1] : intended;
    }
    return intended;
}

/* Other columns are ignored, but one in place of a real one would silently widen each rule or reset a knob. */
static bool check_header(const Profile *profile, size_t header, Error *error) {
    if (sheet_column(&profile->sheet, header, "n") != SHEET_NO_COLUMN &&
        sheet_column(&profile->sheet, header, "kernel_hash") != SHEET_NO_COLUMN) {
        return FAIL(error, ERROR_INPUT, "%s is a saved result, not a profile", profile->name);
    }
    for (int32_t column = 0; (uint32_t)column < sheet_width(&profile->sheet, header); ++column) {
        const char *const name = sheet_cell(&profile->sheet, header, column);
        const char *const intended = intended_column(name);
        if (intended != NULL && sheet_column(&profile->sheet, header, intended) == SHEET_NO_COLUMN) {
            return FAIL(error, ERROR_INPUT, "%s:%u: a profile has no column '%s'; did you mean %s?", profile->name,
                        sheet_line(&profile->sheet, header), name, intended);
        }
    }
    return sheet_rows(&profile->sheet) - header - 1 <= PROFILE_MOST_RULES ||
           FAIL(error, ERROR_INPUT, "%s has more than %d rules", profile->name, PROFILE_MOST_RULES);
}

static bool parse_rules(Profile *profile, Error *error) {
    const Sheet *const sheet = &profile->sheet;
    size_t header = 0;
    if (!sheet_find_header(sheet, setting_columns[SETTING_VERSION], &header)) {
        return FAIL(error, ERROR_INPUT, "%s:1: not a profile: no header has a format_version column", profile->name);
    }
    if (!sheet_check_shape(sheet, profile->name, header, error) || !check_header(profile, header, error)) {
        return false;
    }
    int32_t places[KNOWN_COLUMNS];
    int32_t numeric[KNOWN_COLUMNS];
    for (size_t i = 0; i < KNOWN_COLUMNS; ++i) {
        places[i] = *known_column(i) != '\0' ? sheet_column(sheet, header, known_column(i)) : SHEET_NO_COLUMN;
        numeric[i] = may_be_number(i) ? places[i] : SHEET_NO_COLUMN;
    }
    const Marks marks = marks_of(sheet, header + 1, numeric, KNOWN_COLUMNS);
    for (size_t row = header + 1; row < sheet_rows(sheet); ++row) {
        Rule rule = {.sm_min = SM_OLDEST,
                     .sm_max = SM_NEWEST,
                     .n_max = SIZE_MOST,
                     .file = profile->name,
                     .line = sheet_line(sheet, row)};
        if (!parse_rule(&rule, sheet, &marks, places, row, error)) {
            return FAIL_IN(error, "%s", rule_place(&rule).text);
        }
        if (!LIST_ADD(&profile->rules, rule, error)) {
            return false;
        }
    }
    return true;
}

bool profile_parse(Profile *profile, const char *name, const char *bytes, size_t length, Error *error) {
    *profile = (Profile){.name = strdup(name)};
    Text contents = {0};
    text_add(&contents, bytes, length);
    const bool ok = (profile->name != NULL || FAIL_NO_MEMORY(error)) && text_decode(&contents, name, error) &&
                    sheet_parse(&profile->sheet, name, &contents, SHEET_ANY_DELIMITER, error) &&
                    parse_rules(profile, error);
    text_free(&contents);
    if (!ok) {
        profile_free(profile);
    }
    return ok;
}

bool profile_read(Profile *profile, const char *path, Error *error) {
    Text contents = {0};
    const bool ok = file_read(path, PROFILE_MOST_BYTES, &contents, error) &&
                    profile_parse(profile, path, text_string(&contents), contents.length, error);
    text_free(&contents);
    return ok;
}

bool profile_is_blank(const char *path) {
    enum { MOST_BLANK_BYTES = 4096 };
    Text contents = {0};
    Error ignored;
    bool blank = !file_exists(path);
    if (!blank && file_read(path, MOST_BLANK_BYTES, &contents, &ignored)) {
        (void)text_decode(&contents, path, &ignored); /* what it refuses stays as it was */
        blank = strspn(text_string(&contents), " \t\r\n,;") == contents.length;
    }
    text_free(&contents);
    return blank;
}

void profile_free(Profile *profile) {
    free(profile->name);
    sheet_free(&profile->sheet);
    list_free(&profile->rules);
    profile->name = NULL;
}
