/* Every fault that a GPU test plants. test_planted.c plants each without a GPU too, so that an edit to the kernels
 * cannot leave a GPU test with nothing to plant. */
#ifndef TESTS_GPU_FAULTS_H
#define TESTS_GPU_FAULTS_H

#include "tests/support/harness.h"

/* What the first two are planted under. The generic rules take tickets, where the resident path would skip the code. */
#define PLANTED_PROBLEM "--primitive scan --type i32 --op sum --n 100000 --profile generic"

/* Arguments for plant(). */
#define WILD_LOOKBACK                                                                                                  \
    "pipelines/lookback.cu", "    Items items;",                                                                       \
        "    relaxed_write(output_address(params, 0) + (1ULL << 44) & ~7ULL, 1);\n    Items items;"
#define SILENT_LOOKBACK "pipelines/lookback_prefix.h", "state_publish(params, ticket, aggregate, settled);", ""
#define SHORT_FIRST_TILE                                                                                               \
    "pipelines/lookahead_copy.h", "chunk.valid * SS_RESULT_BYTES;",                                                    \
        "(chunk.valid - (chunk.first == 0)) * SS_RESULT_BYTES;"

/* It reads the word after the input's last one, to no effect on a result. The assembler would drop an unused read. */
#define READS_PAST_THE_END                                                                                             \
    "pipelines/lookback.cu", "    Items items;",                                                                       \
        "    if (relaxed_read(values_address(params) + params->n * SS_VALUE_BYTES + 7 & ~7ULL) == 9) sleep_ns(1);\n"   \
        "    Items items;"

/* Each leaves every result right. */
#define JOINS_PAST_THE_END "common/values.h", "index < values.valid ? acc_join", "index < SS_ITEMS ? acc_join"
#define TESTS_PAST_THE_END                                                                                             \
    "common/where.h", "i < valid && where_holds(operand_at(values, i))",                                               \
        "where_holds(operand_at(values, i)) && i < valid"

/* Two of the shapes that a search of scan i32 starts from: one faults, and one hangs. */
#define FAULTY_SHAPE "warps=12,items=20"
#define HUNG_SHAPE "warps=4,items=28"
#define TWO_BAD_SHAPES                                                                                                 \
    "pipelines/lookahead.cu", "    pace_init();",                                                                      \
        "    if (SS_WARPS == 12 && SS_ITEMS == 20) relaxed_write(output_address(params, 0) + (1ULL << 44), 1);\n"      \
        "    while (SS_WARPS == 4 && SS_ITEMS == 28) sleep_ns(1000);\n    pace_init();"

/* Only the first two arguments: test_parts.c draws what goes there. */
#define AT_THE_SUM "operators/sum.h", "return earlier + later;"
#define AT_THE_STORE "intrinsics/gpu_memory.h", "const uint32_t go = wanted;"
#define AT_THE_FENCE "intrinsics/gpu_memory.h", "asm volatile(\"fence.sc.gpu;\""

#endif
