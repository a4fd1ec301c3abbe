/* Writes what is defined before the user's file: its types, its operator or predicate, and its initial value. */
#include "engine/compile/operator_unit.h"
#include "engine/engines/source/parts.h"
#include "engine/repro/repro.h"
#include "tuning/problem/predicate.h"

#include <ctype.h>
#include <inttypes.h>

const char *prelude_array_type(const Problem *problem, ArrayId id) {
    static const char *const names[][2] = {{"Key", "ss_key"}, {"Value", "ss_value"}, {"Result", "ss_result"}};
    const char *const type = array_cpp_type(problem, id);
    for (size_t i = 0; i < COUNT_OF(names); ++i) {
        if (strcmp(type, names[i][0]) == 0) {
            return names[i][1];
        }
    }
    return primitive_array(problem->primitive, id)->typed_by == FIELD_LENGTH_TYPE ? "ss_length" : type;
}

static void set_type(Values *values, const char *name, Type type) {
    values_set(values, name, "%s", type_is_tuple(type) ? "ss_tuple" : type_info(type)->cpp);
    values_set_if(values, "ss_complex", type == TYPE_C32);
    values_set_if(values, "ss_halves", type == TYPE_F16 || type == TYPE_BF16);
}

static void set_types(const Problem *problem, Values *values) {
    const Primitive primitive = problem->primitive;
    const uint32_t bytes = type_info(problem_accumulator(problem))->bytes;
    ShortText name = short_printf("%s", names_at(&PRIMITIVE_NAMES, primitive));
    for (char *at = name.text; *at != '\0'; ++at) {
        *at = (char)toupper(*at);
    }
    values_set(values, "ss_primitive", "%s", name.text);
    set_type(values, "ss_value", problem->type);
    set_type(values, "ss_key",
             problem_has_runs(problem) ? problem_array_type(problem, primitive_keys(primitive)) : problem->key_type);
    set_type(values, "ss_result", problem_joins(problem) ? problem_result_type(problem) : problem->type);
    set_type(values, "ss_total", problem_joins(problem) ? problem_accumulator(problem) : problem->type);
    set_type(values, "ss_length", problem->length_type);
    values_set(values, "ss_inclusive", problem->inclusive ? "true" : "false");
    values_set(values, "ss_bits", bytes >= 16 ? "__uint128_t" : "uint%u_t",
               8 * (problem_joins(problem) ? bytes : type_info(problem->type)->bytes));
    const Parts parts = type_parts(problem->type);
    for (uint32_t i = 0; type_is_tuple(problem->type) && i < parts.count; ++i) {
        values_set(values, short_printf("ss_member%u.name", i).text, "%c", 'a' + i);
        values_set(values, short_printf("ss_member%u.type", i).text, "%s", type_info(parts.types[i])->cpp);
    }
}

static void set_constant(Values *values, const char *name, const Problem *problem) {
    const Item item = problem_init(problem);
    uint64_t words[4];
    memcpy(words, &item, sizeof words);
    if (problem->has_op_file && !problem->has_init) {
        values_set(values, name, "ss_here::identity()");
    } else {
        values_set(values, name, "ss_from_bits(%#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 ")", words[0],
                   words[1], words[2], words[3]);
    }
}

/* Integers wrap, which C++ grants only to unsigned ones. The least and the greatest of floats skip NaNs. */
static void set_join(const Problem *problem, Values *values) {
    const Type total = problem_accumulator(problem);
    const bool is_integer = type_info(total)->kind == KIND_SIGNED || type_info(total)->kind == KIND_UNSIGNED;
    const ShortText bits = short_printf("%s", values_get(values, "ss_bits"));
    const char sign = problem->op == OP_SUM ? '+' : '*';
    if (problem->op == OP_FILE) {
        values_set(values, "ss_join", "ss_here::combine(a, b)");
    } else if (problem->op == OP_LAST) {
        values_set_if(values, "ss_last", true);
        values_set(values, "ss_join", "bits != 0 ? b : a");
    } else if (OPERATORS[problem->op].compares) {
        values_set(values, "ss_join", "%sb %c a ? b : a", is_integer ? "" : "!(a == a) || ",
                   problem->op == OP_MIN ? '<' : '>');
    } else if (is_integer) {
        values_set(values, "ss_join", "ss_total(1U * %s(a) %c %s(b))", bits.text, sign, bits.text);
    } else {
        values_set(values, "ss_join", "a %c b", sign);
    }
}

static void set_operator(const Problem *problem, const Sources *sources, Values *values) {
    const OperatorFile *const file = operator_file_find(problem->op_file.text);
    Problem bare = *problem;
    bare.inclusive = true;
    bare.has_init = false;
    values_set_if(values, "ss_joins", true);
    set_constant(values, "ss_identity", &bare);
    set_constant(values, "ss_init", problem);
    set_join(problem, values);
    if (file != NULL) {
        Text text = {0};
        operator_unit_write_cuda(file, "ss_total", sources_text(sources, "operators/maths.h"), &text);
        values_take(values, "ss_op_file", &text);
    }
}

static void set_signature(const Problem *problem, Values *values) {
    Text text = {0};
    Problem flagged = *problem;
    flagged.has_where = false;
    text_put(&text, "cudaError_t ss_run(void *scratch, size_t &scratch_bytes");
    for (ArrayId id = 0; problem_has(&flagged, id); ++id) {
        text_printf(&text, ", %s%s *%s", problem_writes(problem, id) ? "" : "const ", prelude_array_type(problem, id),
                    array_identifier(&flagged, id).text);
    }
    text_put(&text, primitive_has_segments(problem->primitive) ? ", int64_t segments" : "");
    text_put(&text, ", int64_t n, cudaStream_t stream)");
    values_take(values, "signature", &text);
}

void prelude_write(const Plan *plan, const KernelFile *file, const Sources *sources, Values *values) {
    const Problem *const problem = &plan->problem;
    Text inclusion = {0};
    set_types(problem, values);
    if (problem_joins(problem)) {
        set_operator(problem, sources, values);
    }
    if (problem->has_where) {
        values_set(values, "ss_where", "%s", problem->where.text);
        if (problem->has_where_second) {
            values_set(values, "ss_where_second", "%s", problem->where_second.text);
        }
        values_set(values, "ss_operand", "%s", type_info(predicate_operand(problem->type))->cpp);
    }
    if (plan->form != CALL_PLAIN) {
        values_set(values, "ss_watched", "%s", call_form_name(plan->form) + strlen("watched-"));
    }
    set_signature(problem, values);
    template_fill(values, "prelude", "engines/source/prelude.cu.in");
    text_printf(&inclusion, "#define main ss_unused_main\n#include \"%s\"\n#undef main", file->path.text);
    values_take(values, "inclusion", &inclusion);
}
