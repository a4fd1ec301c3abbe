/* Reads back what engine/compile/kernel_spec.c defines. Problems that share a kernel have the same results, so any
 * one of them will do. */
#include "tests/support/sim/compute.h"

#include <stdlib.h>

/* Empty if it is not defined. */
static const char *text_of(const char *defines, const char *name) {
    const ShortText start = short_printf("-DSS_%s=", name);
    while (*defines != '\0' && strncmp(defines, start.text, strlen(start.text)) != 0) {
        defines += strlen(defines) + 1;
    }
    return *defines != '\0' ? defines + strlen(start.text) : "";
}

static bool names_header(const char *defines, const char *name, const char *header) {
    return strcmp(text_of(defines, name), short_printf("\"%s\"", header).text) == 0;
}

static uint32_t number_of(const char *defines, const char *name) {
    return (uint32_t)strtoul(text_of(defines, name), NULL, 10);
}

/* A kind that is not defined does not matter. TYPE_COUNT if there is no such type. */
static Type type_of(const char *kind, uint32_t bytes) {
    const char *const name = *kind != '\0' ? kind + strlen("SS_KIND_") : "unsigned";
    Type type = 0;
    while (type < TYPE_COUNT && (TYPES[type].bytes != bytes || !text_same(TYPES[type].kernel_kind, name))) {
        ++type;
    }
    return type;
}

/* No operator from a file can run here, so each is taken for a sum. */
static void read_joining(const char *defines, Problem *problem) {
    const bool converts = *text_of(defines, "CONVERTS_TO") != '\0';
    const char *const kind = text_of(defines, "RESULT_KIND");
    while (problem->op < OP_FILE && !names_header(defines, "OPERATOR", OPERATORS[problem->op].kernel_header)) {
        ++problem->op;
    }
    problem->op = problem->op == OP_FILE ? OP_SUM : problem->op;
    if (converts) {
        const Type result = type_of(OPERATORS[problem->op].moves_bits ? text_of(defines, "CONVERTS_TO") : kind,
                                    number_of(defines, "RESULT_BYTES"));
        problem->out_type = result ^ TYPE_COUNT;
    } else {
        problem->type = type_of(kind, number_of(defines, "VALUE_BYTES"));
    }
}

bool sim_problem_of_defines(const char *defines, Problem *problem) {
    const uint32_t value_bytes = number_of(defines, "VALUE_BYTES");
    const Type keys = type_of(text_of(defines, "KEY_KIND"), number_of(defines, "KEY_BYTES"));
    *problem = (Problem){.type = value_bytes != 0 ? type_of(text_of(defines, "VALUE_KIND"), value_bytes) : keys,
                         .key_type = keys != TYPE_COUNT ? keys : TYPE_I32,
                         .length_type =
                             number_of(defines, "TOTAL_BYTES") + number_of(defines, "OFFSET_BYTES") == sizeof(int64_t)
                                 ? TYPE_I64
                                 : TYPE_I32,
                         .has_where = *text_of(defines, "WHERE") != '\0',
                         .where = short_printf("%s", text_of(defines, "WHERE")),
                         .has_where_second = *text_of(defines, "WHERE_SECOND") != '\0',
                         .where_second = short_printf("%s", text_of(defines, "WHERE_SECOND"))};
    while (problem->primitive < PRIMITIVE_COUNT &&
           !names_header(defines, "PRIMITIVE", PRIMITIVES[problem->primitive]->kernel_header)) {
        ++problem->primitive;
    }
    if (problem->primitive < PRIMITIVE_COUNT && problem_joins(problem)) {
        read_joining(defines, problem);
    }
    return problem->primitive < PRIMITIVE_COUNT && *text_of(defines, "VALUE_ALIGN") == '\0' &&
           problem->type != TYPE_COUNT &&
           (!problem->has_where || sim_reads_predicate(problem->where.text, &(double){0})) &&
           (!problem->has_where_second || sim_reads_predicate(problem->where_second.text, &(double){0}));
}

uint32_t sim_apart_of_defines(const char *defines) {
    return number_of(defines, "APART");
}
