#include "engine/engines/cub/variant.h"

#include "engine/engines/cub/printed.h"
#include "engine/engines/notation.h"

#include <ctype.h>

typedef enum {
    PART_IPT,
    PART_TPB,
    PART_NS,
    PART_DCID,
    PART_L2W,
    PART_TRP,
    PART_LD,
    PART_WRPS,
    PART_LBI,
    PART_CW, /* rle's names for the two above */
    PART_PLL,
    PART_BSA, /* from here on, the knobs that only CUB has, in their order. Its tuner has no name for this one. */
    PART_LBS,
    PART_BIS,
    PART_KRS,
    PART_PRS,
    PART_DPLL,
    PART_DMRT,
    PART_FST,
    PART_TS,
    PART_PF,
    PART_SPB,
    PART_COUNT
} PartId;

static const struct {
    const char *name;
    int32_t least, most;
} parts[PART_COUNT] = {
    {"ipt", 1, 1024},
    {"tpb", 32, 1024},
    {"ns", 0, 1000000},
    {"dcid", 0, DELAY_BACKON},
    {"l2w", 0, 1000000},
    {"trp", 0, 1},
    {"ld", 0, 2},
    {"wrps", 1, 1024},
    {"lbi", 1, 1024},
    {"cw", 1, 1024},
    {"pll", 1, 1024},
    {"bsa"},
    {"lbs"},
    {"bis"},
    {"krs"},
    {"prs"},
    {"dpll"},
    {"dmrt"},
    {"fst"},
    {"ts"},
    {"pf"},
    {"spb"},
};
_Static_assert(PART_COUNT - PART_BSA == (int32_t)CUB_KNOB_COUNT, "a field for each of CUB's own knobs");
static const Names field_names = NAMES_OF("variant field", parts);

typedef struct {
    bool given[PART_COUNT];
    uint32_t value[PART_COUNT];
    bool for_rle;
} Variant;

#define SPACES " \t\r\n"

/* A tuning is committed under a comment: slashes, the name, then its scores. CUB's analyze.py puts a row's number
 * first, and its tuner the benchmark's name. */
static const char *skip_to_name(const char *text) {
    text += strspn(text, "/*#|" SPACES);
    const size_t digits = strspn(text, "0123456789");
    const size_t gap = strspn(text + digits, "|" SPACES);
    text += gap > 0 ? digits + gap : 0;
    const size_t length = strcspn(text, SPACES);
    const bool prefixed = strncmp(text, "cub.bench.", strlen("cub.bench.")) == 0;
    for (const char *at = text; prefixed && at < text + length; at += strcspn(at, ".") + 1) {
        const size_t letters = strcspn(at, "_.");
        if (at[letters] == '_' && (isdigit((unsigned char)at[letters + 1]) || at[letters + 1] == '-')) {
            return at;
        }
    }
    return text;
}

/* The database's path, in brackets, may hold anything. */
static bool variant_is_name(const char *text) {
    const size_t length = strcspn(text, "(");
    return strcspn(text, ":={") >= length && strcspn(text, "_") < length;
}

/* CUB's headers label a score with its size, as 2^28, or with its benchmark. */
static bool is_score(const char *word) {
    static const char *const labels[] = {"if", "flagged", "nan", "inf"};
    bool known = word[strspn(word, "0123456789.eE+-^*/")] == '\0' || names_find(&PRIMITIVE_NAMES, word, &(uint32_t){0});
    for (size_t i = 0; i < COUNT_OF(labels); ++i) {
        known |= text_same(word, labels[i]);
    }
    return known;
}

/* A second name, or a word, would otherwise be dropped in silence. Brackets hold the database that it came from. */
static bool check_only_scores(const char *rest, Error *error) {
    while (*(rest += strspn(rest, ",|" SPACES)) != '\0') {
        size_t length = 0;
        for (int32_t depth = 0; rest[length] != '\0' && (depth > 0 || strchr(",|" SPACES, rest[length]) == NULL);
             ++length) {
            depth += (rest[length] == '(') - (rest[length] == ')');
        }
        const bool bracketed = rest[0] == '(' && rest[length - 1] == ')';
        if (!bracketed && !is_score(short_printf("%.*s", (int32_t)length, rest).text)) {
            return FAIL(error, ERROR_INPUT, "only scores may follow a variant's name, not '%.40s'", rest);
        }
        rest += length;
    }
    return true;
}

static bool read_fields(const char *text, Variant *variant, Error *error) {
    char name_alone[256];
    const char *rest = skip_to_name(text);
    (void)text_split(&rest, SPACES, name_alone, sizeof name_alone);
    if (rest != NULL && !check_only_scores(rest, error)) {
        return false;
    }
    ShortText piece;
    for (const char *cursor = name_alone; text_split(&cursor, ".", piece.text, sizeof piece.text);) {
        const char *number = piece.text;
        ShortText name;
        uint32_t id = 0;
        Scalar bits = 0;
        (void)text_split(&number, "_", name.text, sizeof name.text);
        if (!names_parse(&field_names, name.text, &id, error)) {
            return false;
        }
        variant->for_rle |= id == PART_CW;
        id = id == PART_CW || id == PART_PLL ? id - PART_CW + PART_WRPS : id;
        if (variant->given[id]) {
            return FAIL(error, ERROR_INPUT, "the variant gives %s twice", parts[id].name);
        }
        const int32_t least = id < PART_BSA ? parts[id].least : CUB_KNOBS.rows[id - PART_BSA].least;
        const int32_t most = id < PART_BSA ? parts[id].most : CUB_KNOBS.rows[id - PART_BSA].most;
        if (number == NULL || !scalar_parse(TYPE_I32, number, &bits, error) || (int32_t)bits < least ||
            (int32_t)bits > most) {
            return FAIL(error, ERROR_INPUT, "'%s' in the variant should be %s_%d to %s_%d", piece.text, parts[id].name,
                        least, parts[id].name, most);
        }
        variant->given[id] = true;
        variant->value[id] = (uint32_t)bits;
    }
    return true;
}

static bool check_fields(const Variant *variant, Algorithm algorithm, Error *error) {
    for (PartId id = PART_TPB; id < PART_COUNT; ++id) {
        const bool of_lookahead = id >= PART_BSA ? cub_knob_style(id - PART_BSA) != CUB_NO_LOOKAHEAD : id >= PART_WRPS;
        if (variant->given[id] && of_lookahead != (algorithm == ALGORITHM_LOOKAHEAD)) {
            return FAIL(error, ERROR_INPUT, "%s does not belong in a %s variant", parts[id].name,
                        names_at(&ALGORITHM_NAMES, algorithm));
        }
    }
    return (variant->given[PART_IPT] && (variant->given[PART_TPB] || variant->given[PART_WRPS])) ||
           FAIL(error, ERROR_INPUT, "a variant needs ipt, and tpb or wrps");
}

static LookbackPolicy lookback_part(const Variant *variant, const Problem *problem) {
    const uint32_t *const value = variant->value;
    const Access access = variant->given[PART_TRP] && value[PART_TRP] == 0 ? ACCESS_DIRECT : ACCESS_WARP_TRANSPOSE;
    LookbackPolicy part = {
        value[PART_TPB], value[PART_IPT],         access,         value[PART_LD] != 0 ? MODIFIER_CA : MODIFIER_DEFAULT,
        access,          (Delay)value[PART_DCID], value[PART_NS], value[PART_L2W]};
    const uint32_t bytes = type_info(problem_wider_type(problem))->bytes;
    const uint32_t scaled = MAX(part.items * 4 / bytes, 1); /* from 4-byte items */
    if (CUB_CALLS[problem->primitive].scales_items) {
        part.items = MIN(scaled, 2 * part.items);
        part.threads = MIN(part.threads, (49152 / MAX(bytes * part.items, 1) + 31) / 32 * 32);
    }
    return part;
}

/* A lookback scan's name is scaled by the size of the problem's items. */
static bool variant_parse(const char *text, const Problem *problem, Policy *policy, Error *error) {
    Variant variant = {{false}, {0}};
    if (!read_fields(text, &variant, error)) {
        return false;
    }
    Policy raw = {.algorithm = variant.given[PART_WRPS] ? ALGORITHM_LOOKAHEAD : ALGORITHM_LOOKBACK};
    if (!check_fields(&variant, raw.algorithm, error)) {
        return false;
    }
    const CubLookahead style = CUB_CALLS[problem->primitive].lookahead;
    if (variant.for_rle && style != CUB_RLE_LOOKAHEAD) {
        return FAIL(error, ERROR_INPUT, "a variant with cw is for rle, not %s",
                    names_at(&PRIMITIVE_NAMES, problem->primitive));
    }
    if (raw.algorithm == ALGORITHM_LOOKBACK) {
        raw.lookback = lookback_part(&variant, problem);
    } else { /* a scan's name counts one item more than the kernel takes */
        raw.lookahead =
            (LookaheadPolicy){variant.value[PART_WRPS], variant.value[PART_IPT] - (style == CUB_SCAN_LOOKAHEAD),
                              variant.given[PART_LBI] ? variant.value[PART_LBI] : 5, STAGES_AUTO, COPY_AUTO};
    }
    /* Through the knobs' texts, so that their limits apply. */
    ShortText values[KNOB_COUNT];
    const char *texts[KNOB_COUNT] = {NULL};
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        values[id] = knob_text(&raw, id);
        texts[id] = KNOBS[id].part == raw.algorithm && knob_applies(id, problem->primitive) ? values[id].text : NULL;
    }
    *policy = (Policy){raw.algorithm};
    return policy_set_part(policy, raw.algorithm, texts, error);
}

static PolicyText variant_extra(const char *text) {
    Variant variant = {{false}, {0}};
    PolicyText extra = {""};
    Error ignored;
    const bool readable = read_fields(text, &variant, &ignored);
    for (CubKnobId id = 0; readable && id < CUB_KNOB_COUNT; ++id) {
        if (variant.given[PART_BSA + id]) {
            own_knob_give(&CUB_KNOBS.rows[id], (int32_t)variant.value[PART_BSA + id], &extra);
        }
    }
    return extra;
}

static bool recognises(const char *text) {
    return printed_is_policy(text) || variant_is_name(text);
}

static bool parse(const char *text, const Problem *problem, Policy *policy, PolicyText *extra, Error *error) {
    if (printed_is_policy(text)) {
        return printed_parse(text, policy, extra, error);
    }
    *extra = variant_extra(text);
    return problem == NULL || variant_parse(text, problem, policy, error);
}

const Notation CUB_NOTATION = {&CUB_KNOBS, recognises, parse};

Problem variant_problem_for(const char *text, const Problem *problem) {
    return text != NULL && variant_is_name(text) ? variant_problem_in_cub(problem) : *problem;
}

Problem variant_problem_in_cub(const Problem *problem) {
    Problem scaled = *problem;
    if (problem_converts(problem) || problem->has_op_file) {
        scaled.type = problem_accumulator(problem);
        field_set(&scaled, FIELD_OUT_TYPE, FIELDS[FIELD_OUT_TYPE].usual);
    } else if (problem_joins(problem) && OPERATORS[problem->op].is_arithmetic && !type_is_tuple(problem->type) &&
               type_info(problem->type)->bytes < 4) {
        scaled.type = TYPE_I32;
    }
    return scaled;
}

static void append_shape(PolicyText *name, const Policy *policy, const Problem *problem) {
    const CubCall *const cub = &CUB_CALLS[problem->primitive];
    const LookaheadPolicy *const ahead = &policy->lookahead;
    const LookbackPolicy *const back = &policy->lookback;
    if (policy->algorithm == ALGORITHM_LOOKBACK) {
        const uint32_t bytes = cub->scales_items ? MAX(type_info(problem->type)->bytes, 2) : 4;
        APPEND(name->text, "ipt_%u.tpb_%u", back->items * bytes / 4, back->threads);
        if (!cub->has_blocks_of_segments) {
            APPEND(name->text, ".ns_%u.dcid_%u.l2w_%u", back->delay_ns, back->delay, back->l2_write_ns);
        }
        APPEND(name->text, ".trp_%d.ld_%u", back->load == ACCESS_WARP_TRANSPOSE, back->load_modifier);
    } else if (cub->lookahead == CUB_RLE_LOOKAHEAD) {
        APPEND(name->text, "ipt_%u.cw_%u.pll_%u", ahead->items, ahead->warps, ahead->window);
    } else {
        APPEND(name->text, "wrps_%u.lbi_%u.ipt_%u", ahead->warps, ahead->window, ahead->items + 1);
    }
}

PolicyText variant_name(const FullPolicy *policy, const Problem *problem) {
    const Problem scaled = variant_problem_in_cub(problem);
    PolicyText name = {""};
    Policy meant;
    Error ignored;
    append_shape(&name, &policy->policy, &scaled);
    for (CubKnobId id = 0; id < CUB_KNOB_COUNT; ++id) {
        const int32_t value = policy->own.values[id];
        if (CUB_KNOBS.applies(id, problem->primitive, policy->policy.algorithm) &&
            (CUB_KNOBS.rows[id].choices == NULL || value != CUB_KNOBS.rows[id].usual)) {
            APPEND(name.text, ".%s_%d", parts[PART_BSA + id].name, value);
        }
    }
    const bool exact =
        variant_parse(name.text, &scaled, &meant, &ignored) && policy_same(&meant, &policy->policy, problem->primitive);
    return exact ? name : (PolicyText){""};
}
