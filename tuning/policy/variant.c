#include "tuning/policy/variant.h"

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
    PART_LBS, /* those from here on are knobs that only CUB has */
    PART_BIS,
    PART_KRS,
    PART_PRS,
    PART_DPLL,
    PART_DMRT,
    PART_FST,
    PART_COUNT
} PartId;

static const struct {
    const char *name;
    int32_t least, most;
    const char *extra; /* its name in cub_extra */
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
    {"lbs", -64, 64, "lookahead_stages"},
    {"bis", -64, 64, "block_idx_stages"},
    {"krs", 1, 64, "key_ring_stages"},
    {"prs", 1, 64, "pos_ring_stages"},
    {"dpll", 1, 64, "dense_poll_items_per_thread"},
    {"dmrt", 0, 1000000, "dense_mode_runs_per_tile"},
    {"fst", 0, 1000000, "flag_staging_threshold"},
};
static const Names field_names = NAMES_OF("variant field", parts);

typedef struct {
    bool given[PART_COUNT];
    uint32_t value[PART_COUNT];
    bool for_rle;
} Variant;

/* A tuning is committed under a comment: slashes, the name, then its scores. The tuner puts the benchmark's name first.
 */
static const char *skip_to_name(const char *text) {
    text += strspn(text, "/*# \t\r\n");
    const size_t length = strcspn(text, " \t\r\n");
    const bool prefixed = strncmp(text, "cub.bench.", strlen("cub.bench.")) == 0;
    for (const char *at = text; prefixed && at < text + length; at += strcspn(at, ".") + 1) {
        const size_t letters = strcspn(at, "_.");
        if (at[letters] == '_' && (isdigit((unsigned char)at[letters + 1]) || at[letters + 1] == '-')) {
            return at;
        }
    }
    return text;
}

bool variant_is_name(const char *text) {
    return strpbrk(text, ":={") == NULL && strchr(text, '_') != NULL;
}

/* A second name, or a word, would otherwise be dropped in silence. */
static bool check_only_scores(const char *rest, Error *error) {
    const char *const word = rest + strspn(rest, "0123456789.,eE+-()|*/ \t\r\n");
    return *word == '\0' || FAIL(error, ERROR_INPUT, "only scores may follow a variant's name, not '%.40s'", word);
}

static bool read_fields(const char *text, Variant *variant, Error *error) {
    char name_alone[256];
    const char *rest = skip_to_name(text);
    (void)text_split(&rest, " \t\r\n", name_alone, sizeof name_alone);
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
        if (number == NULL || !scalar_parse(TYPE_I32, number, &bits, error) || (int32_t)bits < parts[id].least ||
            (int32_t)bits > parts[id].most) {
            return FAIL(error, ERROR_INPUT, "'%s' in the variant should be %s_%d to %s_%d", piece.text, parts[id].name,
                        parts[id].least, parts[id].name, parts[id].most);
        }
        variant->given[id] = true;
        variant->value[id] = (uint32_t)bits;
    }
    return true;
}

static bool check_fields(const Variant *variant, Algorithm algorithm, Error *error) {
    for (PartId id = PART_TPB; id < PART_COUNT; ++id) {
        if (variant->given[id] && (id >= PART_WRPS) != (algorithm == ALGORITHM_LOOKAHEAD)) {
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
    const uint32_t bytes = TYPES[problem->type].bytes;
    const uint32_t scaled = MAX(part.items * 4 / bytes, 1); /* from 4-byte items */
    switch (PRIMITIVES[problem->primitive]->cub.items) {
    case CUB_ITEMS_LITERAL:
        break;
    case CUB_ITEMS_FIT_48_KIB:
        part.items = MIN(scaled, 2 * part.items);
        part.threads = MIN(part.threads, (49152 / MAX(bytes * part.items, 1) + 31) / 32 * 32);
        break;
    }
    return part;
}

bool variant_parse(const char *text, const Problem *problem, Policy *policy, Error *error) {
    Variant variant = {{false}, {0}};
    if (!read_fields(text, &variant, error)) {
        return false;
    }
    Policy raw = {.algorithm = variant.given[PART_WRPS] ? ALGORITHM_LOOKAHEAD : ALGORITHM_LOOKBACK};
    if (!check_fields(&variant, raw.algorithm, error)) {
        return false;
    }
    const CubLookahead style = PRIMITIVES[problem->primitive]->cub.lookahead;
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
    /* Through its text, so that the knobs' limits apply. */
    return policy_parse(policy_text(&raw, problem->primitive).text, problem, policy, error);
}

PolicyText variant_extra(const char *text) {
    Variant variant = {{false}, {0}};
    PolicyText extra = {""};
    Error ignored;
    const bool readable = read_fields(text, &variant, &ignored);
    for (PartId id = PART_LBS; readable && id < PART_COUNT; ++id) {
        if (variant.given[id]) {
            APPEND(extra.text, "%s%s=%d", extra.text[0] != '\0' ? ";" : "", parts[id].extra,
                   (int32_t)variant.value[id]);
        }
    }
    return extra;
}
