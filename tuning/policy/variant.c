#include "tuning/policy/variant.h"

#include <ctype.h>

typedef enum {
    FIELD_IPT,
    FIELD_TPB,
    FIELD_NS,
    FIELD_DCID,
    FIELD_L2W,
    FIELD_TRP,
    FIELD_LD,
    FIELD_WRPS,
    FIELD_LBI,
    FIELD_CW, /* rle's names for the two above */
    FIELD_PLL,
    FIELD_LBS, /* those from here on are knobs that only CUB has */
    FIELD_BIS,
    FIELD_KRS,
    FIELD_PRS,
    FIELD_DPLL,
    FIELD_DMRT,
    FIELD_FST,
    FIELD_COUNT
} FieldId;

static const struct {
    const char *name;
    int32_t least, most;
    const char *extra; /* its name in cub_extra */
} fields[FIELD_COUNT] = {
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
static const Names field_names = NAMES_OF("variant field", fields);

typedef struct {
    bool given[FIELD_COUNT];
    uint32_t value[FIELD_COUNT];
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
    Word piece;
    for (const char *cursor = name_alone; text_split(&cursor, ".", piece.text, sizeof piece.text);) {
        const char *number = piece.text;
        Word name;
        uint32_t id = 0;
        Scalar bits = 0;
        (void)text_split(&number, "_", name.text, sizeof name.text);
        if (!names_parse(&field_names, name.text, &id, error)) {
            return false;
        }
        variant->for_rle |= id == FIELD_CW;
        id = id == FIELD_CW || id == FIELD_PLL ? id - FIELD_CW + FIELD_WRPS : id;
        if (variant->given[id]) {
            return FAIL(error, ERROR_INPUT, "the variant gives %s twice", fields[id].name);
        }
        if (number == NULL || !scalar_parse(TYPE_I32, number, &bits, error) || (int32_t)bits < fields[id].least ||
            (int32_t)bits > fields[id].most) {
            return FAIL(error, ERROR_INPUT, "'%s' in the variant should be %s_%d to %s_%d", piece.text, fields[id].name,
                        fields[id].least, fields[id].name, fields[id].most);
        }
        variant->given[id] = true;
        variant->value[id] = (uint32_t)bits;
    }
    return true;
}

static bool check_fields(const Variant *variant, Algorithm algorithm, Error *error) {
    for (FieldId id = FIELD_TPB; id < FIELD_COUNT; ++id) {
        if (variant->given[id] && (id >= FIELD_WRPS) != (algorithm == ALGORITHM_LOOKAHEAD)) {
            return FAIL(error, ERROR_INPUT, "%s does not belong in a %s variant", fields[id].name,
                        names_at(&ALGORITHM_NAMES, algorithm));
        }
    }
    return (variant->given[FIELD_IPT] && (variant->given[FIELD_TPB] || variant->given[FIELD_WRPS])) ||
           FAIL(error, ERROR_INPUT, "a variant needs ipt, and tpb or wrps");
}

static LookbackPolicy lookback_part(const Variant *variant, const Problem *problem) {
    const uint32_t *const value = variant->value;
    const Access access = variant->given[FIELD_TRP] && value[FIELD_TRP] == 0 ? ACCESS_DIRECT : ACCESS_WARP_TRANSPOSE;
    LookbackPolicy part = {value[FIELD_TPB], value[FIELD_IPT],
                           access,           value[FIELD_LD] != 0 ? MODIFIER_CA : MODIFIER_DEFAULT,
                           access,           (Delay)value[FIELD_DCID],
                           value[FIELD_NS],  value[FIELD_L2W]};
    if (problem->primitive == PRIMITIVE_SCAN) { /* nominal for 4-byte items, and scaled to fit 48 KiB */
        const uint32_t bytes = TYPES[problem->type].bytes;
        part.items = MIN(MAX(part.items * 4 / bytes, 1), 2 * part.items);
        part.threads = MIN(part.threads, (49152 / MAX(bytes * part.items, 1) + 31) / 32 * 32);
    }
    return part;
}

bool variant_parse(const char *text, const Problem *problem, Policy *policy, Error *error) {
    Variant variant = {{false}, {0}};
    if (!read_fields(text, &variant, error)) {
        return false;
    }
    Policy raw = {.algorithm = variant.given[FIELD_WRPS] ? ALGORITHM_LOOKAHEAD : ALGORITHM_LOOKBACK};
    if (!check_fields(&variant, raw.algorithm, error)) {
        return false;
    }
    if (variant.for_rle && problem->primitive != PRIMITIVE_RLE) {
        return FAIL(error, ERROR_INPUT, "a variant with cw is for rle, not %s",
                    names_at(&PRIMITIVE_NAMES, problem->primitive));
    }
    if (raw.algorithm == ALGORITHM_LOOKBACK) {
        raw.lookback = lookback_part(&variant, problem);
    } else { /* a scan's name counts one item more than the kernel takes */
        raw.lookahead = (LookaheadPolicy){
            variant.value[FIELD_WRPS], variant.value[FIELD_IPT] - (problem->primitive == PRIMITIVE_SCAN),
            variant.given[FIELD_LBI] ? variant.value[FIELD_LBI] : 5, STAGES_AUTO, COPY_AUTO};
    }
    /* Through its text, so that the knobs' limits apply. */
    return policy_parse(policy_text(&raw, problem->primitive).text, problem, policy, error);
}

PolicyText variant_extra(const char *text) {
    Variant variant = {{false}, {0}};
    PolicyText extra = {""};
    Error ignored;
    const bool readable = read_fields(text, &variant, &ignored);
    for (FieldId id = FIELD_LBS; readable && id < FIELD_COUNT; ++id) {
        if (variant.given[id]) {
            APPEND(extra.text, "%s%s=%d", extra.text[0] != '\0' ? ";" : "", fields[id].extra,
                   (int32_t)variant.value[id]);
        }
    }
    return extra;
}
