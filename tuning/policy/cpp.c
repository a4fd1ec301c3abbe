#include "tuning/policy/cpp.h"

#include "tuning/policy/sm.h"

static const struct {
    const char *policy, *algorithm;
} cub_types[PRIMITIVE_COUNT] = {
    {"ScanPolicy", "ScanAlgorithm"},
    {"ScanByKeyPolicy", "ScanByKeyAlgorithm"},
    {"RleEncodePolicy", "RleAlgorithm"},
};

static bool check_expressible(Primitive primitive, const CppBranch *branch, Error *error) {
    const LookaheadPolicy *const part = &branch->policy.lookahead;
    if (branch->policy.algorithm == ALGORITHM_LOOKBACK) {
        return true;
    }
    if (primitive != PRIMITIVE_SCAN) {
        return FAIL(error, ERROR_INPUT, "CUB cannot express algorithm=lookahead: CCCL 3.5 has none for %s",
                    names_at(&PRIMITIVE_NAMES, primitive));
    }
    if (part->copy == COPY_ASYNC || branch->sm < SM_FIRST_BULK) {
        return FAIL(error, ERROR_INPUT, "CUB cannot express copy=async: its lookahead needs bulk copies, from sm_%d",
                    SM_FIRST_BULK);
    }
    return part->stages == STAGES_AUTO ||
           FAIL(error, ERROR_INPUT, "CUB cannot express stages=%u: it chooses the depth of its ring itself",
                part->stages);
}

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

static void write_lookahead(Text *out, const char *indent, const CppBranch *branch) {
    const LookaheadPolicy *const part = &branch->policy.lookahead;
    text_printf(out, "%spolicy.lookahead = {%u, %u, %u};\n", indent, part->warps, part->items, part->window);
    Word setting;
    for (const char *cursor = branch->extra; text_split(&cursor, "; ", setting.text, sizeof setting.text);) {
        const char *value = setting.text;
        Word name;
        Scalar number = 0;
        Error ignored;
        (void)text_split(&value, "=", name.text, sizeof name.text);
        if ((strcmp(name.text, "lookahead_stages") == 0 || strcmp(name.text, "block_idx_stages") == 0) &&
            value != NULL && scalar_parse(TYPE_I32, value, &number, &ignored)) {
            text_printf(out, "%spolicy.lookahead.%s = %d;\n", indent, name.text, (int32_t)number);
        }
    }
}

static void write_body(Text *out, const char *indent, Primitive primitive, const CppBranch *branch) {
    text_printf(out, "%spolicy.algorithm = cub::%s::%s;\n", indent, cub_types[primitive].algorithm,
                names_at(&ALGORITHM_NAMES, branch->policy.algorithm));
    if (policy_has_part(&branch->policy, ALGORITHM_LOOKBACK)) {
        write_lookback(out, indent, primitive, &branch->policy);
    }
    if (branch->policy.algorithm == ALGORITHM_LOOKAHEAD) {
        write_lookahead(out, indent, branch);
    }
    text_printf(out, "%sreturn policy;\n", indent);
}

bool cpp_selector(Text *out, const char *name, Primitive primitive, const CppBranch *branches, size_t count,
                  Error *error) {
    for (size_t i = 0; i < count; ++i) {
        if (!check_expressible(primitive, &branches[i], error)) {
            return false;
        }
    }
    text_printf(out,
                "struct %s {\n"
                "  __host__ __device__ constexpr cub::%s operator()(cuda::compute_capability%s) const {\n"
                "    cub::%s policy{};\n",
                name, cub_types[primitive].policy, count > 1 ? " cc" : "", cub_types[primitive].policy);
    for (size_t i = count - 1; i > 0; --i) {
        text_printf(out, "    if (cc >= cuda::compute_capability{%u, %u}) {\n", branches[i].sm / 10,
                    branches[i].sm % 10);
        write_body(out, "      ", primitive, &branches[i]);
        text_put(out, "    }\n");
    }
    write_body(out, "    ", primitive, &branches[0]);
    text_put(out, "  }\n};\n");
    return true;
}
