/* Every flag. Names are a contract: add, but never rename or remove. */
#include "engine/engines/notation.h"
#include "engine/jobs/compare/compare.h"
#include "tui/cli/options.h"
#include "tuning/problem/size.h"
#include "util/duration.h"

static void *field(Options *options, const Flag *flag) {
    return (uint8_t *)options + flag->target;
}

static bool set_switch(Options *options, const Flag *flag, const char *value, Error *error) {
    (void)value;
    (void)error;
    *(bool *)field(options, flag) = true;
    return true;
}

static bool take_text(const char **text, const char *value, Error *error) {
    if (*text != NULL) {
        return FAIL(error, ERROR_INPUT, "it was given twice");
    }
    *text = value;
    return *value != '\0' || FAIL(error, ERROR_INPUT, "its value is empty");
}

static bool set_text(Options *options, const Flag *flag, const char *value, Error *error) {
    return take_text(field(options, flag), value, error);
}

/* What a variant name means depends on the problem, but its syntax can be refused now. */
static bool check_policy(const char *text, Error *error) {
    const Problem literal = policy_literal_problem();
    const Problem nominal = {.primitive = PRIMITIVE_SCAN, .type = TYPE_I128};
    Policy policy;
    EngineId engine = ENGINE_DEFAULT;
    text = engine_take_prefix(text, &engine);
    return policy_parse(text, &nominal, &policy, error) || policy_parse(text, &literal, &policy, error);
}

static bool set_policy(Options *options, const Flag *flag, const char *value, Error *error) {
    return set_text(options, flag, engine_take_prefix(value, &options->request.subject.engine), error) &&
           check_policy(value, error);
}

static bool add_side_policy(Options *options, const Flag *flag, const char *value, Error *error) {
    SideRequest *const side = &options->request.sides[flag->target];
    if (side->policy_count == REQUEST_MOST_POLICIES) {
        return FAIL(error, ERROR_INPUT, "it can be given at most %d times", REQUEST_MOST_POLICIES);
    }
    side->policies[side->policy_count++] = value;
    return check_policy(value, error);
}

static bool set_contestants(Options *options, const Flag *flag, const char *value, Error *error) {
    bool ok = set_text(options, flag, value, error);
    ShortText name;
    for (uint32_t index = 0; ok && text_split(&value, ",", name.text, sizeof name.text);) {
        ok = names_parse(contestant_names(), name.text, &index, error);
    }
    return ok;
}

/* Where a tree's calls are only compiled, its other algorithms can be named too, and all of them as `others`. */
static bool add_families(Options *options, const char *list, Error *error) {
    const Names *const families = ENGINES[engine_of_flag("--cccl")]->source->families;
    const uint32_t others = (uint32_t)((1ULL << families->count) - 1) & ~(uint32_t)PRIMITIVE_FAMILIES;
    bool ok = true;
    ShortText name;
    for (uint32_t family = 0; ok && text_split(&list, ",", name.text, sizeof name.text);) {
        if (text_same(name.text, "others")) {
            options->request.other_families |= others;
        } else if (names_find(families, name.text, &family) && family >= PRIMITIVE_COUNT) {
            options->request.other_families |= 1U << family;
        } else if (!axes_add(&options->request.axes, FIELD_PRIMITIVE, name.text, error)) {
            ok = names_parse(families, name.text, &family, error) && family >= PRIMITIVE_COUNT;
        }
    }
    return ok;
}

static bool add_axis(Options *options, const Flag *flag, const char *value, Error *error) {
    uint64_t joined = 0;
    if (flag->target == FIELD_OP_FILE) { /* it is read once the tolerance is known */
        return take_text(&options->request.op_file, value, error);
    }
    if (flag->target == FIELD_PRIMITIVE && (options->command == COMMAND_POLICY || options->command == COMMAND_REVIEW)) {
        return add_families(options, value, error);
    }
    if (flag->target == FIELD_N && size_grouping(value, &joined) == GROUPING_POSSIBLE) {
        options->joined_size = joined;
    }
    return axes_add(&options->request.axes, (FieldId)flag->target, value != NULL ? value : "true", error);
}

/* The flag's target is a Side, or SIDE_COUNT for the request's own. */
static Subject *subject_at(Options *options, const Flag *flag) {
    return flag->target < SIDE_COUNT ? &options->request.sides[flag->target].subject : &options->request.subject;
}

/* In a comparison, the request's own source is only for the contestants that run in its engine. */
static bool set_tree(Options *options, const Flag *flag, const char *value, Error *error) {
    Subject *const subject = subject_at(options, flag);
    *(flag->target < SIDE_COUNT ? &subject->engine : &options->source_engine) = engine_of_flag("--cccl");
    return take_text(&subject->source, value, error);
}

static bool add_file(Options *options, const Flag *flag, const char *value, Error *error) {
    SideRequest *const side = &options->request.sides[flag->target];
    const bool competes =
        flag->target == SIDE_CMP && (options->command == COMMAND_COMPARE || options->command == COMMAND_WHY);
    if (side->file_count == (competes ? REQUEST_MOST_POLICIES : 1)) {
        return competes ? FAIL(error, ERROR_INPUT, "it can be given at most %d times", REQUEST_MOST_POLICIES)
                        : FAIL(error, ERROR_INPUT, "it was given twice");
    }
    return take_text(&side->files[side->file_count++], value, error);
}

static bool add_profile(Options *options, const Flag *flag, const char *value, Error *error) {
    Subject *const subject = subject_at(options, flag);
    LayerNames *const names = &subject->profiles;
    const char *const prefixed = value;
    value = engine_take_prefix(value, &subject->engine);
    options->side_engine = flag->target < SIDE_COUNT && value != prefixed && subject->engine != ENGINE_DEFAULT
                               ? subject->engine
                               : options->side_engine;
    if (names->count == LAYERS_MOST_NAMED) {
        return FAIL(error, ERROR_INPUT, "it can be given at most %d times", LAYERS_MOST_NAMED);
    }
    names->names[names->count++] = value;
    return true;
}

static bool set_sm(Options *options, const Flag *flag, const char *value, Error *error) {
    return sm_parse(value, field(options, flag), error);
}

static bool set_positive(Options *options, const Flag *flag, const char *value, Error *error) {
    double *const number = field(options, flag);
    return (text_to_double(value, number) && *number > 0 && *number <= 1e6) ||
           FAIL(error, ERROR_INPUT, "'%.60s' is not a number above 0 and at most 1e6", value);
}

static bool set_seed(Options *options, const Flag *flag, const char *value, Error *error) {
    return text_to_u64(value, field(options, flag)) ||
           FAIL(error, ERROR_INPUT, "'%.60s' is not a whole number below 2^64", value);
}

static bool set_offset(Options *options, const Flag *flag, const char *value, Error *error) {
    uint64_t items = 0;
    const bool ok = text_to_u64(value, &items) && items < 1024;
    *(uint32_t *)field(options, flag) = (uint32_t)items;
    options->request.has_offset = true;
    return ok || FAIL(error, ERROR_INPUT, "'%.60s' is not a whole number below 1024", value);
}

static bool set_shapes(Options *options, const Flag *flag, const char *value, Error *error) {
    uint64_t count = 0;
    const bool ok = text_to_u64(value, &count) && count > 0 && count <= 10000;
    *(uint32_t *)field(options, flag) = (uint32_t)count;
    return ok || FAIL(error, ERROR_INPUT, "'%.60s' is not a count of shapes from 1 to 10000", value);
}

static bool set_device(Options *options, const Flag *flag, const char *value, Error *error) {
    uint64_t index = 0;
    const bool emulated = text_same(value, "emu");
    if (!emulated && (!text_to_u64(value, &index) || index > UINT32_MAX)) {
        return FAIL(error, ERROR_INPUT, "'%.60s' is not a GPU's number or emu", value);
    }
    *(DeviceChoice *)field(options, flag) = (DeviceChoice){emulated, (uint32_t)index};
    options->device_given = true;
    return true;
}

/* The value is `all`, `emu`, or GPUs' numbers. */
static bool set_cards(Options *options, const Flag *flag, const char *value, Error *error) {
    Axis *const cards = &options->request.cards;
    ShortText word;
    if (options->device_given) {
        return FAIL(error, ERROR_INPUT, "it was given twice; a list takes commas");
    }
    if (text_same(value, "all") || text_same(value, "emu")) {
        return set_device(options, flag, text_same(value, "all") ? "0" : value, error);
    }
    for (const char *rest = value; text_split(&rest, ",", word.text, sizeof word.text);) {
        uint64_t index = 0;
        if (!text_to_u64(word.text, &index) || index > UINT32_MAX || cards->count == AXIS_MOST_VALUES) {
            return FAIL(error, ERROR_INPUT, "'%.60s' is not all, emu, or up to %d GPUs' numbers with commas", value,
                        AXIS_MOST_VALUES);
        }
        cards->values[cards->count] = index;
        cards->count += !axis_has(cards, index);
    }
    options->device_given = true;
    return cards->count > 0 || FAIL(error, ERROR_INPUT, "its value is empty");
}

static bool set_card_count(Options *options, const Flag *flag, const char *value, Error *error) {
    uint64_t count = 0;
    const bool ok = text_to_u64(value, &count) && count > 0 && count <= 1024;
    *(uint32_t *)field(options, flag) = (uint32_t)count;
    return ok || FAIL(error, ERROR_INPUT, "'%.60s' is not a count of GPUs from 1 to 1024; --device chooses among them",
                      value);
}

static bool set_duration(Options *options, const Flag *flag, const char *value, Error *error) {
    return duration_parse(value, field(options, flag), error);
}

static bool set_name(Options *options, const Flag *flag, const char *value, Error *error) {
    options->engine_given |= flag->target == offsetof(Options, engine);
    options->format_given |= flag->target == offsetof(Options, format);
    return names_parse(flag_choices(flag), value, field(options, flag), error);
}

enum {
    SCREEN = 1 << COMMAND_SCREEN,
    POLICY = 1 << COMMAND_POLICY,
    VERIFY = 1 << COMMAND_VERIFY,
    COMPARE = 1 << COMMAND_COMPARE,
    RUN = 1 << COMMAND_RUN,
    TUNE = 1 << COMMAND_TUNE,
    DIFF = 1 << COMMAND_DIFF,
    REVIEW = 1 << COMMAND_REVIEW,
    WHY = 1 << COMMAND_WHY,
    SIGNOFF = 1 << COMMAND_SIGNOFF,
    SHOW = 1 << COMMAND_SHOW,
    MATCHES = COMPARE | WHY,
    KERNELS = VERIFY | MATCHES | RUN,
    PROBLEMS = SCREEN | POLICY | KERNELS | TUNE,
    EVERY = (1 << COMMAND_COUNT) - 1,
    HEADLESS = EVERY & ~SCREEN,
    TAKES_KIND = PROBLEMS | REVIEW | SIGNOFF, /* the commands that take a field, by its role */
    TAKES_FORM = PROBLEMS,
    TAKES_SIZE = (PROBLEMS & ~RUN) | REVIEW | SIGNOFF,
    TAKES_DATA = TAKES_SIZE,
    TAKES_SM = PROBLEMS | REVIEW,
    TAKES_KERNEL = POLICY | VERIFY | RUN | TUNE
};

#define OWN(name) offsetof(Options, name)
#define ASK(name) offsetof(Options, request.name)
#define FIELD_FLAG(id, role, name, heading, flag, placeholder, help, ...)                                              \
    {flag, placeholder, TAKES_##role | (FIELD_##id == FIELD_SEGMENTS ? RUN : 0), add_axis, FIELD_##id, help},

const Flag FLAGS[] = {
    // clang-format off
    FIELD_LIST(FIELD_FLAG)
    // clang-format on
    {"--tolerance", "SHARE", TAKES_KIND & ~POLICY, set_positive, ASK(tolerance),
     "how far the floats of --op-file may be off (default 1e-4; with only f64, 1e-10)"},
    {"--policy", "TEXT", POLICY | KERNELS, set_policy, ASK(subject.policy),
     "a policy's text, a CUB variant name, or a policy as CUB prints it; cub:TEXT runs it in CUB"},
    {"--engine", "NAME", SCREEN | POLICY | VERIFY | RUN | TUNE, set_name, OWN(engine),
     "whose kernels: scanscope (default), cub, or source, which --source implies"},
    {"--cccl", "DIR", SCREEN | POLICY | VERIFY | RUN | TUNE, set_tree, SIDE_COUNT,
     "CUB's, from this checkout, DIR@REV, install or wheel (default: the toolkit's)"},
    {"--source", "FILE.cu", SCREEN | KERNELS | TUNE, add_file, SIDE_CMP,
     "your own kernel, as a CUDA file that defines ss_run; it runs on the host too"},
    {"--newest-nvcc", NULL, POLICY, set_switch, ASK(subject.newest_compiler),
     "the tree answers as under the newest nvcc, not the one in use"},
    {"--profile", "FILE", PROBLEMS | SIGNOFF, add_profile, SIDE_COUNT,
     "rules above the defaults; or cub, measured or generic alone; repeatable"},
    {"--model", "NAME", POLICY, set_text, ASK(model),
     "answer for this model of GPU: part of a name that rules give, or its memory's GB/s"},
    {"--explain", NULL, POLICY, set_switch, OWN(explain),
     "say why: the rule, those passed over, eligibility and fallback"},
    {"--resources", NULL, POLICY, set_switch, ASK(resources),
     "compile with NVRTC, and add registers, spills and occupancy"},
    {"--differences", NULL, POLICY, set_switch, ASK(differences), "only what differs between the SMs"},
    {"--check", NULL, POLICY, set_switch, OWN(check),
     "find unreachable rules, gaps and policies that cannot launch; in a tree, those that would not run as written"},
    {"--level", "LEVEL", SCREEN | VERIFY | REVIEW | SIGNOFF, set_name, ASK(level), "quick (default) or full"},
    {"--case", "NAME", VERIFY, set_text, ASK(only_case),
     "only the case of this name; a shrunk one has its edits after a colon"},
    {"--fail-fast", NULL, VERIFY, set_switch, ASK(fail_fast), "stop at the first check that fails"},
    {"--repro", "DIR", VERIFY, set_text, ASK(repro),
     "write a program there for each cause, that needs only nvcc and the tree"},
    {"--classes", NULL, COMPARE, set_switch, ASK(classes),
     "the problems that stand for the tuner's classes, in place of --type"},
    {"--random", "N", COMPARE, set_shapes, ASK(shapes),
     "draw so many sizes, offsets and densities for each problem, by --seed and within --n"},
    {"--ref", "NAME", SCREEN | MATCHES, set_contestants, ASK(sides[SIDE_REF].contestants),
     "lookback (default), lookahead, selected, cub, cub-selected, cub-lookback, cub-lookahead"},
    {"--cmp", "NAMES", SCREEN | MATCHES, set_contestants, ASK(sides[SIDE_CMP].contestants),
     "the same, with commas (default lookahead)"},
    {"--ref-policy", "TEXT", MATCHES, add_side_policy, SIDE_REF, "a policy as the reference"},
    {"--cmp-policy", "TEXT", MATCHES, add_side_policy, SIDE_CMP, "a policy as a contestant; repeatable"},
    {"--ref-source", "FILE.cu", MATCHES, add_file, SIDE_REF, "your own kernel as the reference"},
    {"--cmp-source", "FILE.cu", MATCHES, add_file, SIDE_CMP, "your own kernel as a contestant; repeatable"},
    {"--ref-profile", "FILE", POLICY | MATCHES | REVIEW, add_profile, SIDE_REF, "the old tuning"},
    {"--cmp-profile", "FILE", POLICY, add_profile, SIDE_CMP,
     "the new tuning: lists what it selects otherwise, on every SM and at every size"},
    {"--cmp-profile", "FILE", MATCHES | REVIEW, add_profile, SIDE_CMP, "the new tuning"},
    {"--ref-sm", "SM", MATCHES, set_sm, ASK(sides[SIDE_REF].subject.sm), "the SM whose policies are the old tuning"},
    {"--cmp-sm", "SM", MATCHES, set_sm, ASK(sides[SIDE_CMP].subject.sm), "the SM whose policies are the new tuning"},
    {"--ref-cccl", "DIR", SCREEN | POLICY | MATCHES | REVIEW, set_tree, SIDE_REF,
     "the old CCCL tree, or DIR@REV (default: the toolkit's)"},
    {"--cmp-cccl", "DIR", POLICY | MATCHES | REVIEW, set_tree, SIDE_CMP,
     "the new CCCL tree, or DIR@REV (default: the toolkit's)"},
    {"--cccl", "DIR", COMPARE, set_tree, SIDE_COUNT, "CCCL headers for the cub contestants (default: the toolkit's)"},
    {"--engine", "NAME", WHY, set_name, OWN(engine),
     "cub: --policy, --profile and any contestant that is not named run in CUB"},
    {"--cccl", "DIR", WHY, set_tree, SIDE_COUNT, "the same, with CUB from this tree (default: the toolkit's)"},
    {"--trace", "FILE", WHY, set_text, ASK(trace), "write what each SM's roles did, as Chrome's trace JSON"},
    {"--cccl", "DIR", REVIEW, set_tree, SIDE_COUNT, "run the profiles in this tree's kernels, against its own choice"},
    {"--also", "FILE.cu", REVIEW, set_text, ASK(also), "compare the machine code of that file's kernels too"},
    {"--bisect", NULL, REVIEW, set_switch, OWN(bisect),
     "find and review the first commit between two revisions that makes their difference"},
    {"--offset", "ITEMS", MATCHES, set_offset, ASK(offset), "start every array this far past an aligned address"},
    {"--cache", "STATE", SCREEN | COMPARE, set_name, ASK(cache),
     "cold (default): L2 holds nothing of a call; warm: its input was just written"},
    {"--budget", "SECONDS", SCREEN | MATCHES | REVIEW, set_positive, ASK(budget_seconds),
     "sampling time for each problem (default 0.2)"},
    {"--budget", "SECONDS", TUNE, set_positive, ASK(budget_seconds),
     "search time for each problem (default 10; for CUB 120; for a file 30)"},
    {"--threshold", "PERCENT", TUNE, set_positive, ASK(threshold_percent),
     "the least gain that replaces the policy selected now (default 1)"},
    {"--threshold", "PERCENT", SCREEN | COMPARE | DIFF | REVIEW, set_positive, ASK(threshold_percent),
     "the least difference that is FAST or SLOW (default 1)"},
    {"--fail-on-slow", NULL, COMPARE | DIFF | REVIEW, set_switch, OWN(fail_on_slow), "exit with 1 if a row is SLOW"},
    {"--fail-on-change", NULL, DIFF, set_switch, OWN(fail_on_change),
     "exit with 1 if a policy or a check's status changed, or a row has no partner"},
    {"--fail-on-change", NULL, REVIEW, set_switch, OWN(fail_on_change),
     "exit with 1 if a selection, a kernel or a launch changed, else with 3 if headers differ"},
    {"--input", "FILE", MATCHES | RUN | TUNE, set_text, ASK(input),
     "your data: CSV (columns key, value and flag, or one bare column), .npy or .bin"},
    {"--keys", "FILE", MATCHES | RUN | TUNE, set_text, ASK(key_input), "the keys, if --input has only values"},
    {"--flags", "FILE", MATCHES | RUN | TUNE, set_text, ASK(flag_input),
     "the flags of select or partition, if --input has only values"},
    {"--offsets", "FILE", MATCHES | RUN | TUNE, set_text, ASK(offset_input),
     "where the segments of --input start, and the last ends"},
    {"--key-column", "NAME", MATCHES | RUN | TUNE, set_text, ASK(key_column),
     "the CSV column that holds the keys (default key)"},
    {"--flag-column", "NAME", MATCHES | RUN | TUNE, set_text, ASK(flag_column),
     "the CSV column that holds the flags (default flag)"},
    {"--value-column", "NAME", MATCHES | RUN | TUNE, set_text, ASK(value_column),
     "the CSV column that holds the values (default value)"},
    {"--device", "LIST", SIGNOFF, set_cards, ASK(device), "all (default), GPUs' numbers, or emu"},
    {"--cards", "N", SCREEN | SIGNOFF, set_card_count, ASK(card_count),
     "how many GPUs the host should have (default: as many as --expect's)"},
    {"--soak", "TIME", SIGNOFF, set_duration, ASK(soak_seconds),
     "then keep every GPU under checked load, as for 90s, 10m or 2h"},
    {"--expect", "DIR", SCREEN | SIGNOFF, set_text, ASK(expect),
     "an earlier sign-off, whose bandwidth and number of cards this one must keep"},
    {"--device", "N|emu", EVERY & ~(DIFF | SIGNOFF | SHOW), set_device, ASK(device),
     "a GPU's number (default 0), or the CPU emulator"},
    {"--seed", "N", SCREEN | VERIFY | MATCHES | TUNE | REVIEW | SIGNOFF, set_seed, ASK(seed),
     "of generated data, and of the emulator's schedules (default 1)"},
    {"--timeout", "SECONDS", SCREEN | KERNELS | TUNE | REVIEW | SIGNOFF, set_positive, ASK(timeout_seconds),
     "until a kernel counts as hung (default 10; emulator 120)"},
    {"--kernels", "DIR", PROBLEMS | SIGNOFF, set_text, ASK(kernels),
     "kernel sources to use in place of the built-in ones"},
    {"--summary", NULL, VERIFY | COMPARE | SHOW, set_switch, OWN(summary),
     "the short table for a reviewer, with a row for each kernel"},
    {"--ascii", NULL, SCREEN, set_switch, OWN(ascii), "draw with ASCII only"},
    {"--format", "FORMAT", HEADLESS & ~REVIEW, set_name, OWN(format),
     "table, csv, md, json or html; cpp for policy and CUB's tune; profile for policy"},
    {"--output", "FILE", TUNE, set_text, ASK(tuned_profile),
     "the profile to save the rules in (default: your own; for CUB, tuned-cub.csv beside it); for a file, the table"},
    {"--output", "DIR", REVIEW, set_text, OWN(folder),
     "write review.md, report.html and their CSVs there (default: print review.md)"},
    {"--output", "DIR", SIGNOFF, set_text, OWN(folder),
     "write report.html, report.md and their CSVs there (default: print report.md)"},
    {"--output", "FILE", HEADLESS & ~(TUNE | REVIEW | SIGNOFF), set_text, OWN(output),
     "write there, in the format of its extension; for run, also .npy or .bin"},
    {"--help", NULL, EVERY, set_switch, OWN(help), "this text"},
    {"--version", NULL, EVERY, set_switch, OWN(version), "the version"},
    {NULL, NULL, 0, NULL, 0, NULL},
};

const Names *flag_choices(const Flag *flag) {
    const struct {
        const char *flag;
        const Names *names;
    } lists[] = {{"--ref", contestant_names()}, {"--cmp", contestant_names()}, {"--format", &FORMAT_NAMES},
                 {"--level", &LEVEL_NAMES},     {"--cache", &CACHE_NAMES},     {"--engine", engine_names()}};
    for (size_t i = 0; i < COUNT_OF(lists); ++i) {
        if (strcmp(lists[i].flag, flag->name) == 0) {
            return lists[i].names;
        }
    }
    return NULL;
}
