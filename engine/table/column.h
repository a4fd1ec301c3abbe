/* Every column of every table: its id, its name in files, its heading for people, and whether it holds numbers.
 * docs/commands.md describes them. Names are a contract: add, but never rename or remove. */
#ifndef ENGINE_COLUMN_H
#define ENGINE_COLUMN_H

#include <stdbool.h>
#include <stdint.h>

/* A side's timing columns, for REF and then CMP, so that one offset leads from either side to its own. */
#define SIDE_COLUMNS(X, SIDE, side, Side)                                                                              \
    X(SIDE, side, Side, false)                                                                                         \
    X(SIDE##_SM, side "_sm", Side " SM", true)                                                                         \
    X(SIDE##_POLICY, side "_policy", Side " Policy", false)                                                            \
    X(SIDE##_US, side "_us", Side " Time", true)                                                                       \
    X(SIDE##_NOISE, side "_noise", Side " Noise", true)                                                                \
    X(SIDE##_GBPS, side "_gbps", Side " GB/s", true)                                                                   \
    X(SIDE##_CHECK, side "_check", Side " Check", false)                                                               \
    X(SIDE##_LOW_US, side "_low_us", "", true)                                                                         \
    X(SIDE##_HIGH_US, side "_high_us", "", true)                                                                       \
    X(SIDE##_MIN_US, side "_min_us", "", true)                                                                         \
    X(SIDE##_Q1_US, side "_q1_us", "", true)                                                                           \
    X(SIDE##_Q3_US, side "_q3_us", "", true)                                                                           \
    X(SIDE##_MAX_US, side "_max_us", "", true)                                                                         \
    X(SIDE##_MEAN_US, side "_mean_us", "", true)                                                                       \
    X(SIDE##_HISTOGRAM, side "_histogram", "", false)                                                                  \
    X(SIDE##_SAMPLES, side "_samples", "", true)

#define COLUMN_LIST(X)                                                                                                 \
    X(PRIMITIVE, "primitive", "Primitive", false)                                                                      \
    X(TYPE, "type", "Type", false)                                                                                     \
    X(KEY_TYPE, "key_type", "Key", false)                                                                              \
    X(LENGTH_TYPE, "length_type", "Length", false)                                                                     \
    X(OP, "op", "Op", false)                                                                                           \
    X(INCLUSIVE, "inclusive", "Inclusive", false)                                                                      \
    X(INIT, "init", "Init", true)                                                                                      \
    X(DETERMINISTIC, "deterministic", "Deterministic", false)                                                          \
    X(N, "n", "Items", true)                                                                                           \
    X(SM, "sm", "SM", true)                                                                                            \
    X(MAX_RUN, "max_run", "Max Run", true)                                                                             \
    X(OFFSET, "offset", "Offset", true)                                                                                \
    X(INPUT, "input", "Input", false)                                                                                  \
    X(ALGORITHM, "algorithm", "Algorithm", false)                                                                      \
    X(POLICY, "policy", "Policy", false)                                                                               \
    X(THREADS, "threads", "", true) /* the knobs, in the order of KnobId */                                            \
    X(ITEMS, "items", "", true)                                                                                        \
    X(LOAD, "load", "", false)                                                                                         \
    X(LOAD_MODIFIER, "load_modifier", "", false)                                                                       \
    X(STORE, "store", "", false)                                                                                       \
    X(DELAY, "delay", "", false)                                                                                       \
    X(DELAY_NS, "delay_ns", "", true)                                                                                  \
    X(L2_WRITE_NS, "l2_write_ns", "", true)                                                                            \
    X(LA_WARPS, "la_warps", "", true)                                                                                  \
    X(LA_ITEMS, "la_items", "", true)                                                                                  \
    X(LA_WINDOW, "la_window", "", true)                                                                                \
    X(LA_STAGES, "la_stages", "", true)                                                                                \
    X(LA_COPY, "la_copy", "", false)                                                                                   \
    X(RULE, "rule", "Rule", false)                                                                                     \
    X(ORIGIN, "origin", "Origin", false)                                                                               \
    X(SOURCE, "source", "Source", false)                                                                               \
    X(MEASURED, "measured", "", false)                                                                                 \
    X(ASSUMED, "assumed", "", false)                                                                                   \
    X(CUB_EXTRA, "cub_extra", "", false)                                                                               \
    X(BLOCK_THREADS, "block_threads", "Block", true)                                                                   \
    X(TILE_ITEMS, "tile_items", "Tile", true)                                                                          \
    X(STAGES, "stages", "Stages", true)                                                                                \
    X(SHARED_BYTES, "shared_bytes", "Shared B", true)                                                                  \
    X(REGISTERS, "registers", "Regs", true)                                                                            \
    X(SPILL_BYTES, "spill_bytes", "Spill B", true)                                                                     \
    X(STACK_BYTES, "stack_bytes", "Stack B", true)                                                                     \
    X(BLOCKS_PER_SM, "blocks_per_sm", "Blocks/SM", true)                                                               \
    X(COMPILED_SM, "compiled_sm", "Compiled For", true)                                                                \
    X(FINDING, "finding", "Finding", false)                                                                            \
    X(CASE, "case", "Case", false)                                                                                     \
    X(STATUS, "status", "Status", false)                                                                               \
    X(DETAIL, "detail", "Detail", false)                                                                               \
    X(REPLAY, "replay", "", false)                                                                                     \
    SIDE_COLUMNS(X, REF, "ref", "Ref")                                                                                 \
    SIDE_COLUMNS(X, CMP, "cmp", "Cmp")                                                                                 \
    X(DIFF_PCT, "diff_pct", "%Diff", true)                                                                             \
    X(DIFF_LOW_PCT, "diff_low_pct", "", true)                                                                          \
    X(DIFF_HIGH_PCT, "diff_high_pct", "", true)                                                                        \
    X(THRESHOLD_PCT, "threshold_pct", "", true)                                                                        \
    X(SELECTED, "selected", "", false)                                                                                 \
    X(COPY_GBPS, "copy_gbps", "Copy GB/s", true)                                                                       \
    X(BYTES, "bytes", "", true)                                                                                        \
    X(SAMPLES, "samples", "", true)                                                                                    \
    X(THROTTLED, "throttled", "", true)                                                                                \
    X(CLOCK_MHZ, "sm_clock_mhz", "", true)                                                                             \
    X(CCCL, "cccl", "CCCL", false)                                                                                     \
    X(DEVICE, "device", "Device", false)                                                                               \
    X(DEVICE_SM, "device_sm", "", true)                                                                                \
    X(DRIVER, "driver", "", false)                                                                                     \
    X(NVRTC, "nvrtc", "", false)                                                                                       \
    X(VERSION, "version", "Version", false)                                                                            \
    X(KERNEL_HASH, "kernel_hash", "", false)                                                                           \
    X(SEED, "seed", "", true)                                                                                          \
    X(DATE, "date", "", false)                                                                                         \
    X(FORMAT_VERSION, "format_version", "", true)                                                                      \
    X(COMPONENT, "component", "Component", false)                                                                      \
    X(NAME, "name", "Name", false)                                                                                     \
    X(SM_COUNT, "sm_count", "SMs", true)                                                                               \
    X(MEMORY_BYTES, "memory_bytes", "Memory", true)                                                                    \
    X(OLD_US, "old_us", "Old Time", true)                                                                              \
    X(NEW_US, "new_us", "New Time", true)                                                                              \
    X(OLD_POLICY, "old_policy", "Old Policy", false)                                                                   \
    X(NEW_POLICY, "new_policy", "New Policy", false)                                                                   \
    X(OLD_STATUS, "old_status", "Old Verdict", false)                                                                  \
    X(NEW_STATUS, "new_status", "New Verdict", false)                                                                  \
    X(SIDE, "side", "Side", false)                                                                                     \
    X(CHANGES, "changes", "Changes", false)                                                                            \
    X(KEY, "key", "key", true)                                                                                         \
    X(LENGTH, "length", "length", true)                                                                                \
    X(VALUE, "value", "value", true)                                                                                   \
    X(LEVEL, "level", "", false)                                                                                       \
    X(STOPPED, "stopped", "", false)                                                                                   \
    X(REF_ENGINE, "ref_engine", "Ref Engine", false)                                                                   \
    X(CMP_ENGINE, "cmp_engine", "Cmp Engine", false)                                                                   \
    X(ENGINE, "engine", "Engine", false)                                                                               \
    X(DEVICE_ID, "device_id", "GPU", true)                                                                             \
    X(LATE, "late_samples", "", true)                                                                                  \
    X(DIFF, "", "Diff", true) /* those from here on appear only in views */                                            \
    X(OF_COPY, "", "Of Copy", true)                                                                                    \
    X(PASSED, "", "Passed", true)                                                                                      \
    X(FAILED, "", "Failed", true)                                                                                      \
    X(SKIPPED, "", "Skipped", true)

typedef enum {
#define ENUMERATE(id, name, heading, numeric) COLUMN_##id,
    COLUMN_LIST(ENUMERATE)
#undef ENUMERATE
        COLUMN_COUNT
} Column;

typedef struct {
    const char *name, *heading;
    bool numeric;
} ColumnInfo;

extern const ColumnInfo COLUMNS[COLUMN_COUNT];

typedef enum { SIDE_REF, SIDE_CMP, SIDE_COUNT } Side;

/* column_of(SIDE_CMP, COLUMN_REF_US) is COLUMN_CMP_US. */
static inline Column column_of(Side side, Column ref_column) {
    return (Column)(ref_column + (uint32_t)side * (COLUMN_CMP - COLUMN_REF));
}

#endif
