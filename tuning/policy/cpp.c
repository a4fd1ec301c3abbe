#include "tuning/policy/cpp.h"

static void write_lookback(Text *out, const char *indent, Primitive primitive, const Policy *policy) {
    static const char *const accesses[] = {"DIRECT", "WARP_TRANSPOSE"};
    static const char *const modifiers[] = {"DEFAULT", "CA", "LDG"};
    const LookbackPolicy *const part = &policy->lookback;
    text_printf(out, "%spolicy.lookback = {%u, %u, cub::BLOCK_LOAD_%s, cub::LOAD_%s,\n%s                   ", indent,
                part->threads, part->items, accesses[part->load], modifiers[part->load_modifier], indent);
    if (knob_applies(KNOB_STORE, primitive)) {
        text_printf(out, "cub::BLOCK_STORE_%s, ", accesses[part->store]);
    }
    text_printf(out,
                "cub::BLOCK_SCAN_WARP_SCANS,\n%s                   {cub::LookbackDelayAlgorithm::%s%s, %u, %u}};\n",
                indent, part->delay == DELAY_REDUCE_BY_KEY ? "__" : "", knob_text(policy, KNOB_DELAY).text,
                part->delay_ns, part->l2_write_ns);
}

static void write_scan_lookahead(Text *out, const char *indent, const CppBranch *branch) {
    static const char *const knobs[] = {"lookahead_stages", "block_idx_stages"};
    const LookaheadPolicy *const part = &branch->policy.lookahead;
    text_printf(out, "%spolicy.lookahead = {%u, %u, %u};\n", indent, part->warps, part->items, part->window);
    for (size_t i = 0; i < COUNT_OF(knobs); ++i) {
        const int32_t value = cub_extra_value(branch->extra, knobs[i], INT32_MIN);
        if (value != INT32_MIN) {
            text_printf(out, "%spolicy.lookahead.%s = %d;\n", indent, knobs[i], value);
        }
    }
}

/* The knobs that we lack default to what CUB selects. */
static void write_rle_lookahead(Text *out, const char *indent, const CppBranch *branch) {
    const LookaheadPolicy *const part = &branch->policy.lookahead;
    const char *const extra = branch->extra;
    text_printf(out, "%spolicy.lookahead = {%u, %u, %d, %d, %u, %d, %d, %d}; // needs CCCL 3.6 and nvcc 13.2\n", indent,
                part->items, part->warps, cub_extra_value(extra, "key_ring_stages", 5),
                cub_extra_value(extra, "pos_ring_stages", 3), part->window,
                cub_extra_value(extra, "dense_poll_items_per_thread", 3),
                cub_extra_value(extra, "dense_mode_runs_per_tile", 128),
                cub_extra_value(extra, "flag_staging_threshold", 32));
}

/* Beside lookahead, a lookback part that CUB would not compile is left out. rle always needs one, so it gets a small
 * one. */
static void write_body(Text *out, const char *indent, const CppCall *call, const CppBranch *branch) {
    const Primitive primitive = call->problem->primitive;
    const bool rle_style = PRIMITIVES[primitive]->cub.lookahead == CUB_RLE_LOOKAHEAD;
    CppBranch fallback = *branch;
    Error ignored;
    fallback.policy.algorithm = ALGORITHM_LOOKBACK;
    text_printf(out, "%spolicy.algorithm = cub::%s::%s;\n", indent, PRIMITIVES[primitive]->cub.algorithm_type,
                names_at(&ALGORITHM_NAMES, branch->policy.algorithm));
    if (policy_has_part(&branch->policy, ALGORITHM_LOOKBACK) && cub_can_run(call, &fallback, &ignored)) {
        write_lookback(out, indent, primitive, &branch->policy);
    } else if (rle_style) {
        write_lookback(out, indent, primitive, &(Policy){ALGORITHM_LOOKBACK, {128, 6}});
    }
    if (branch->policy.algorithm == ALGORITHM_LOOKAHEAD) {
        (rle_style ? write_rle_lookahead : write_scan_lookahead)(out, indent, branch);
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
                name, PRIMITIVES[primitive]->cub.policy_type, count > 1 ? " cc" : "",
                PRIMITIVES[primitive]->cub.policy_type);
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
