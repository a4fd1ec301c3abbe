#include "engine/engines/cub/cpp.h"

#include <ctype.h>

static const char *const accesses[] = {"DIRECT", "WARP_TRANSPOSE"};
static const char *const modifiers[] = {"DEFAULT", "CA", "LDG"};
static const char *const scans[] = {"WARP_SCANS", "RAKING", "RAKING_MEMOIZE"};

static ShortText delay_name(const Policy *policy) {
    return short_printf("%s%s", policy->lookback.delay == DELAY_REDUCE_BY_KEY ? "__" : "",
                        knob_text(policy, KNOB_DELAY).text);
}

static const char *time_slicing(Primitive primitive, const OwnValues *own) {
    if (!CUB_CALLS[primitive].has_time_slicing) {
        return "";
    }
    return own->values[CUB_KNOB_TIME_SLICING] != 0 ? "true, " : "false, ";
}

/* It is left out where it is off, since trees before 3.6 lack it. */
static ShortText prefetch(Primitive primitive, const OwnValues *own, const char *scope) {
    const int32_t value = own->values[CUB_KNOB_PREFETCH];
    return CUB_CALLS[primitive].has_prefetch && value != CUB_KNOBS.rows[CUB_KNOB_PREFETCH].usual
               ? short_printf(", %sdetail::LoadPrefetch::%s", scope,
                              own_knob_text(&CUB_KNOBS.rows[CUB_KNOB_PREFETCH], value).text)
               : (ShortText){""};
}

static void write_lookback(Text *out, const char *indent, Primitive primitive, const Policy *policy,
                           const OwnValues *own) {
    const LookbackPolicy *const part = &policy->lookback;
    text_printf(out, "%spolicy%s = {%u, %u, cub::BLOCK_LOAD_%s, cub::LOAD_%s,\n%s                   ", indent,
                CUB_CALLS[primitive].algorithm_type != NULL   ? ".lookback"
                : CUB_CALLS[primitive].has_blocks_of_segments ? ".block"
                                                              : "",
                part->threads, part->items, accesses[part->load], modifiers[part->load_modifier], indent);
    if (knob_applies(KNOB_STORE, primitive)) {
        text_printf(out, "cub::BLOCK_STORE_%s, ", accesses[part->store]);
    }
    text_put(out, time_slicing(primitive, own));
    if (CUB_CALLS[primitive].has_blocks_of_segments) {
        text_printf(out, "cub::BLOCK_SCAN_%s, %d};\n", scans[own->values[CUB_KNOB_SCAN_ALGORITHM]],
                    own->values[CUB_KNOB_MAX_SEGMENTS]);
        return;
    }
    text_printf(out, "cub::BLOCK_SCAN_%s,\n%s                   {cub::LookbackDelayAlgorithm::%s, %u, %u}%s};\n",
                scans[own->values[CUB_KNOB_SCAN_ALGORITHM]], indent, delay_name(policy).text, part->delay_ns,
                part->l2_write_ns, prefetch(primitive, own, "cub::").text);
}

static void write_scan_lookahead(Text *out, const char *indent, const CppBranch *branch, const OwnValues *own) {
    const LookaheadPolicy *const part = &branch->policy.lookahead;
    text_printf(out, "%spolicy.lookahead = {%u, %u, %u};\n", indent, part->warps, part->items, part->window);
    for (CubKnobId id = 0; id < CUB_KNOB_COUNT; ++id) {
        if (cub_knob_style(id) == CUB_SCAN_LOOKAHEAD && own_knob_is_given(&CUB_KNOBS.rows[id], branch->extra)) {
            text_printf(out, "%spolicy.lookahead.%s = %d;\n", indent, CUB_KNOBS.rows[id].name, own->values[id]);
        }
    }
}

static void put_rle_members(Text *out, const LookaheadPolicy *part, const OwnValues *own) {
    const int32_t *const value = own->values;
    text_printf(out, "{%u, %u, %d, %d, %u, %d, %d, %d}", part->items, part->warps, value[CUB_KNOB_KEY_RING_STAGES],
                value[CUB_KNOB_POS_RING_STAGES], part->window, value[CUB_KNOB_DENSE_POLL_ITEMS],
                value[CUB_KNOB_DENSE_MODE_RUNS], value[CUB_KNOB_FLAG_STAGING]);
}

static void write_rle_lookahead(Text *out, const char *indent, const CppBranch *branch, const OwnValues *own) {
    text_printf(out, "%spolicy.lookahead = ", indent);
    put_rle_members(out, &branch->policy.lookahead, own);
    text_put(out, "; // needs CCCL 3.6 and nvcc 13.2\n");
}

/* Beside lookahead, a lookback part that CUB would not compile is left out. rle always needs one, so it gets a small
 * one. */
static void write_body(Text *out, const char *indent, const CppCall *call, const CppBranch *branch) {
    const Primitive primitive = call->problem->primitive;
    const bool rle_style = CUB_CALLS[primitive].lookahead == CUB_RLE_LOOKAHEAD;
    CppBranch fallback = *branch;
    const OwnValues own = full_policy(&CUB_KNOBS, branch->policy, branch->extra).own;
    Error ignored;
    fallback.policy.algorithm = ALGORITHM_LOOKBACK;
    if (CUB_CALLS[primitive].algorithm_type != NULL) {
        text_printf(out, "%spolicy.algorithm = cub::%s::%s;\n", indent, CUB_CALLS[primitive].algorithm_type,
                    names_at(&ALGORITHM_NAMES, branch->policy.algorithm));
    }
    if (policy_has_part(&branch->policy, ALGORITHM_LOOKBACK) && cub_can_run(call, &fallback, &ignored)) {
        write_lookback(out, indent, primitive, &branch->policy, &own);
    } else if (rle_style) {
        write_lookback(out, indent, primitive, &(Policy){ALGORITHM_LOOKBACK, {128, 6}}, &own);
    }
    if (branch->policy.algorithm == ALGORITHM_LOOKAHEAD) {
        (rle_style ? write_rle_lookahead : write_scan_lookahead)(out, indent, branch, &own);
    }
    text_printf(out, "%sreturn policy;\n", indent);
}

bool cpp_selector(Text *out, const char *name, const CppCall *call, const CppBranch *branches, size_t count,
                  Error *error) {
    const Primitive primitive = call->problem->primitive;
    for (size_t i = 0; i < count; ++i) {
        if (!cub_can_run(call, &branches[i], error)) {
            return false;
        }
    }
    text_printf(out,
                "struct %s {\n"
                "  __host__ __device__ constexpr cub::%s operator()(cuda::compute_capability%s) const {\n"
                "    cub::%s policy{};\n",
                name, CUB_CALLS[primitive].policy_type, count > 1 ? " cc" : "", CUB_CALLS[primitive].policy_type);
    for (size_t i = count - 1; i > 0; --i) {
        text_printf(out, "    if (cc >= cuda::compute_capability{%u, %u}) {\n", branches[i].sm / 10,
                    branches[i].sm % 10);
        write_body(out, "      ", call, &branches[i]);
        text_put(out, "    }\n");
    }
    write_body(out, "    ", call, &branches[0]);
    text_put(out, "  }\n};\n");
    return true;
}

static void put_lookback_members(Text *out, const char *gap, Primitive primitive, const FullPolicy *whole) {
    const LookbackPolicy *const part = &whole->policy.lookback;
    text_printf(out, "{%u, %u, BLOCK_LOAD_%s, LOAD_%s,%s", part->threads, part->items, accesses[part->load],
                modifiers[part->load_modifier], gap);
    if (knob_applies(KNOB_STORE, primitive)) {
        text_printf(out, "BLOCK_STORE_%s, ", accesses[part->store]);
    }
    text_put(out, time_slicing(primitive, &whole->own));
    if (CUB_CALLS[primitive].has_blocks_of_segments) {
        text_printf(out, "BLOCK_SCAN_%s, %d}", scans[whole->own.values[CUB_KNOB_SCAN_ALGORITHM]],
                    whole->own.values[CUB_KNOB_MAX_SEGMENTS]);
        return;
    }
    text_printf(out, "BLOCK_SCAN_%s,%sLookbackDelayPolicy{LookbackDelayAlgorithm::%s, %u, %u}%s}",
                scans[whole->own.values[CUB_KNOB_SCAN_ALGORITHM]], gap, delay_name(&whole->policy).text, part->delay_ns,
                part->l2_write_ns, prefetch(primitive, &whole->own, "").text);
}

/* Upstream writes a lookahead scan's items as its variant's name has them, less one. */
static void put_lookahead_members(Text *out, CubLookahead style, const FullPolicy *whole) {
    const LookaheadPolicy *const part = &whole->policy.lookahead;
    if (style == CUB_RLE_LOOKAHEAD) {
        put_rle_members(out, part, &whole->own);
    } else {
        text_printf(out, "{%u, %u - 1, %u, %d, %d}", part->warps, part->items + 1, part->window,
                    whole->own.values[CUB_KNOB_LOOKAHEAD_STAGES], whole->own.values[CUB_KNOB_BLOCK_IDX_STAGES]);
    }
}

/* How much of "ScanAlgorithm" the names of its parts share. */
static int32_t stem_of(const CubCall *cub) {
    return (int32_t)(strlen(cub->algorithm_type) - strlen("Algorithm"));
}

void cpp_initialiser(Text *out, const char *indent, Primitive primitive, const FullPolicy *whole, bool has_lookahead) {
    const CubCall *const cub = &CUB_CALLS[primitive];
    const Algorithm algorithm = whole->policy.algorithm;
    const ShortText gap = indent != NULL ? short_printf("\n%s  ", indent) : (ShortText){" "};
    if (cub->algorithm_type == NULL) {
        text_printf(out, "%sreturn %s", indent != NULL ? indent : "", cub->policy_type);
        text_put(out, cub->has_blocks_of_segments ? "{SegmentedScanBlockPolicy" : "");
        put_lookback_members(out, gap.text, primitive, whole);
        text_put(out, cub->has_blocks_of_segments ? "}" : "");
        text_put(out, indent != NULL ? ";\n" : ";");
        return;
    }
    const int32_t stem = stem_of(cub);
    const ShortText inner = indent != NULL ? short_printf("%s  ", gap.text) : gap;
    text_printf(out, "%sreturn %s{%s%s::%s,%s%.*sLookbackPolicy", indent != NULL ? indent : "", cub->policy_type,
                indent != NULL ? gap.text : "", cub->algorithm_type, names_at(&ALGORITHM_NAMES, algorithm), gap.text,
                stem, cub->algorithm_type);
    if (algorithm == ALGORITHM_LOOKBACK || cub->lookahead == CUB_RLE_LOOKAHEAD) {
        put_lookback_members(out, inner.text, primitive, whole);
    } else {
        text_put(out, "{}");
    }
    if (has_lookahead) {
        text_printf(out, ",%s%.*sLookaheadPolicy", gap.text, stem, cub->algorithm_type);
    }
    if (algorithm == ALGORITHM_LOOKAHEAD) {
        put_lookahead_members(out, cub->lookahead, whole);
    } else if (has_lookahead) {
        text_put(out, "{}");
    }
    text_put(out, indent != NULL ? "};\n" : "};");
}

void cpp_tuning(Text *out, Primitive primitive, const FullPolicy *whole, bool has_lookahead) {
    const CubCall *const cub = &CUB_CALLS[primitive];
    if (whole->policy.algorithm == ALGORITHM_LOOKBACK) {
        cpp_initialiser(out, NULL, cub->tuned_as_select ? PRIMITIVE_SELECT : primitive, whole, has_lookahead);
        return;
    }
    text_printf(out, "return %.*sLookaheadPolicy", stem_of(cub), cub->algorithm_type);
    put_lookahead_members(out, cub->lookahead, whole);
    text_put(out, ";");
}

ShortText cpp_identifier(const char *words) {
    ShortText name = short_printf("%s", words);
    size_t length = 0;
    for (const char *at = name.text; *at != '\0'; ++at) {
        const bool kept = *at != ',';
        name.text[length] = isalnum((unsigned char)*at) ? *at : '_';
        length += kept;
    }
    name.text[length] = '\0';
    return name;
}
