/* A file's knobs are tuned as CUB's are: one setting for every size, against the file's own defaults. */
#include "engine/engines/source/parts.h"
#include "engine/request/subject.h"
#include "util/pool.h"

/* The default candidate has this for every knob, since only the preprocessor knows its values. */
#define UNSET INT32_MIN

static uint32_t count_values(const KnobRange *knob) {
    return (uint32_t)MIN(((int64_t)knob->most - knob->least) / knob->step + 1, INT32_MAX);
}

static int32_t value_at(const KnobRange *knob, int64_t place) {
    return (int32_t)(knob->least + knob->step * MIN(MAX(place, 0), (int64_t)count_values(knob) - 1));
}

static FullPolicy draw(const StudySpec *spec, Algorithm algorithm, Random *random) {
    FullPolicy drawn = {{algorithm}};
    for (uint32_t i = 0; i < spec->knob_count; ++i) {
        drawn.own.values[i] = value_at(&spec->knobs[i], random_below(random, count_values(&spec->knobs[i])));
    }
    return drawn;
}

/* One knob moves by up to three steps, or by a sixteenth of a long range for each. */
static FullPolicy neighbour(const StudySpec *spec, FullPolicy policy, Random *random) {
    const uint32_t i = random_below(random, spec->knob_count);
    const KnobRange *const knob = &spec->knobs[i];
    if (policy.own.values[i] == UNSET) {
        return draw(spec, policy.policy.algorithm, random);
    }
    const int64_t distance = 1 + (int64_t)random_below(random, 3 * (count_values(knob) / 16 + 1));
    const int64_t place = ((int64_t)policy.own.values[i] - knob->least) / knob->step;
    policy.own.values[i] = value_at(knob, random_below(random, 2) == 0 ? place + distance : place - distance);
    return policy;
}

static PolicyText flags_of(const StudySpec *spec, const FullPolicy *policy) {
    PolicyText flags = {""};
    for (uint32_t i = 0; i < spec->knob_count && policy->own.values[i] != UNSET; ++i) {
        APPEND(flags.text, "%s-D%s=%d", i > 0 ? " " : "", spec->knobs[i].macro.text, policy->own.values[i]);
    }
    return flags;
}

static PolicyText variant_of(const StudySpec *spec, const FullPolicy *policy) {
    PolicyText name = {""};
    for (uint32_t i = 0; i < spec->knob_count; ++i) {
        APPEND(name.text, "%s%s_%d", i > 0 ? "." : "", spec->knobs[i].name.text, policy->own.values[i]);
    }
    return name;
}

/* A macro that stands only in its own comment is misspelt in one place or the other. */
static bool is_used(const KernelFile *file, const char *macro) {
    uint32_t uses = 0;
    EACH_STRING(path, &file->files) {
        Text text = {0};
        (void)(file_is_stream(path) || file_read(path, SIZE_MAX, &text, &(Error){0}));
        for (const char *at = text_string(&text); (at = strstr(at, macro)) != NULL; at += strlen(macro)) {
            ++uses;
        }
        text_free(&text);
    }
    return uses > 1;
}

static bool check_knobs(const KernelFile *file, Error *error) {
    const char *const name = path_name(file->path.text);
    size_t length = 0;
    for (const KnobRange *knob = file->knobs; knob < file->knobs + file->knob_count; ++knob) {
        length += strlen(knob->macro.text) + strlen(" -D=") +
                  MAX(strlen(short_printf("%d", knob->least).text), strlen(short_printf("%d", knob->most).text));
        if (!is_used(file, knob->macro.text)) {
            return FAIL(error, ERROR_INPUT, "%s has a range for %s, and never uses that macro", name, knob->macro.text);
        }
    }
    return (file->knob_count > 0 ||
            FAIL(error, ERROR_INPUT, "%s has no knob to tune; add a line such as // %%RANGE%% TUNE_ITEMS ipt 4:24:2",
                 name)) &&
           (length < sizeof(PolicyText) ||
            FAIL(error, ERROR_INPUT, "the -D flags of %s would take over %zu characters; shorten its macros' names",
                 name, sizeof(PolicyText) - 1));
}

static bool begin(const Subject *subject, const EarlierProfiles *earlier, StudySpec *spec, Study *study, Text *warnings,
                  Error *error) {
    (void)earlier, (void)warnings;
    KernelFile file;
    FullPolicy unset = {{ALGORITHM_LOOKBACK}};
    const bool ok = users_file_read(subject->source, &file, error) && check_knobs(&file, error);
    spec->stated = file.stated;
    spec->knob_count = file.knob_count;
    memcpy(spec->knobs, file.knobs, sizeof spec->knobs);
    spec->searched[ALGORITHM_LOOKAHEAD] = false;
    spec->compiled_sm = spec->limits.sm;
    spec->cores = pool_threads();
    for (uint32_t i = 0; i < spec->knob_count; ++i) {
        unset.own.values[i] = UNSET;
    }
    study_open(study, spec);
    study->candidates[study_add(study, &unset)].is_default = true;
    kernel_file_free(&file);
    return ok;
}

static bool plan(const StudySpec *spec, const Candidate *candidate, const Problem *problem, const DeviceInfo *device,
                 Plan *made, Error *error) {
    (void)device, (void)error;
    const FullPolicy whole = candidate_policy(candidate);
    *made =
        (Plan){*problem, .device_sm = spec->limits.sm, ENGINE_SOURCE, flags_of(spec, &whole), .stated = spec->stated};
    return true;
}

const Tuner SOURCE_TUNER = {.space = &(Space){study_add, neighbour, draw, .batch_size = 2},
                            .usual_budget = 30,
                            .usual_sizes = "2^16:2^28:4",
                            .baseline = "the file's defaults",
                            .discarded = "refused",
                            .begin = begin,
                            .plan = plan,
                            .variant_of = variant_of,
                            .flags_of = flags_of};
