/* Every column of every table. docs/commands.md describes them. Names are a contract: add, but never rename or remove.
 * Their order in a file, which the table's kind gives, may change. */
#ifndef ENGINE_TABLE_COLUMN_H
#define ENGINE_TABLE_COLUMN_H

#include "tuning/problem/field.h"

/* A column for each field comes from field_list.h. These give an id, the name in files, the heading for people, a kind
 * and a role. One without a name is only for display. */
#define KNOB_COLUMN_LIST(X)                                                                                            \
    X(THREADS, "threads", "", REAL, KNOB)                                                                              \
    X(ITEMS, "items", "", REAL, KNOB)                                                                                  \
    X(LOAD, "load", "", TEXT, KNOB)                                                                                    \
    X(LOAD_MODIFIER, "load_modifier", "", TEXT, KNOB)                                                                  \
    X(STORE, "store", "", TEXT, KNOB)                                                                                  \
    X(DELAY, "delay", "", TEXT, KNOB)                                                                                  \
    X(DELAY_NS, "delay_ns", "", REAL, KNOB)                                                                            \
    X(L2_WRITE_NS, "l2_write_ns", "", REAL, KNOB)                                                                      \
    X(LA_WARPS, "la_warps", "", REAL, KNOB)                                                                            \
    X(LA_ITEMS, "la_items", "", REAL, KNOB)                                                                            \
    X(LA_WINDOW, "la_window", "", REAL, KNOB)                                                                          \
    X(LA_STAGES, "la_stages", "", REAL, KNOB)                                                                          \
    X(LA_COPY, "la_copy", "", TEXT, KNOB)                                                                              \
    X(GRID, "grid", "", TEXT, KNOB)

#define RESOURCE_COLUMN_LIST(X)                                                                                        \
    X(BLOCK_THREADS, "block_threads", "Block", REAL, RESOURCE)                                                         \
    X(TILE_ITEMS, "tile_items", "Tile", REAL, RESOURCE)                                                                \
    X(STAGES, "stages", "Stages", REAL, RESOURCE)                                                                      \
    X(SHARED_BYTES, "shared_bytes", "Shared B", REAL, RESOURCE)                                                        \
    X(REGISTERS, "registers", "Regs", REAL, RESOURCE)                                                                  \
    X(SPILL_BYTES, "spill_bytes", "Spill B", REAL, RESOURCE)                                                           \
    X(STACK_BYTES, "stack_bytes", "Stack B", REAL, RESOURCE)                                                           \
    X(BLOCKS_PER_SM, "blocks_per_sm", "Blocks/SM", REAL, RESOURCE)                                                     \
    X(COMPILED_SM, "compiled_sm", "Compiled For", REAL, RESOURCE)

/* What ran: on which data, with which policy, and why that one. */
#define SETUP_COLUMN_LIST(X)                                                                                           \
    X(OFFSET, "offset", "Offset", WHOLE, DATA)                                                                         \
    X(CACHE, "cache", "Cache", TEXT, DATA)                                                                             \
    X(INPUT, "input", "Input", TEXT, DATA)                                                                             \
    X(POLICY, "policy", "Policy", TEXT, KERNEL)                                                                        \
    X(RULE, "rule", "Rule", TEXT, RULE)                                                                                \
    X(ORIGIN, "origin", "Origin", TEXT, RULE)                                                                          \
    X(SOURCE, "source", "Source", TEXT, RULE)                                                                          \
    X(MEASURED, "measured", "", TEXT, RULE)                                                                            \
    X(ASSUMED, "assumed", "", TEXT, RULE)                                                                              \
    X(CUB_EXTRA, "cub_extra", "", TEXT, RULE)                                                                          \
    X(CUB_POLICY, "cub_policy", "", TEXT, RULE)                                                                        \
    X(ACCUMULATOR, "accumulator", "Accumulator", TEXT, RESULT)                                                         \
    X(CALL, "call", "Call", TEXT, RESULT)                                                                              \
    X(HEADER, "header", "Header", TEXT, RESULT)                                                                        \
    X(INCLUDED_BY, "included_by", "Included By", TEXT, RESULT)                                                         \
    X(COMPILED_FOR, "compiled_for", "Compiled For", TEXT, RESULT)                                                      \
    X(KERNEL, "kernel", "Kernel", TEXT, RESULT)                                                                        \
    X(FINDING, "finding", "Finding", TEXT, RESULT)

#define CHECK_COLUMN_LIST(X)                                                                                           \
    X(FORM, "form", "Form", TEXT, KERNEL)                                                                              \
    X(CASE, "case", "Case", TEXT, RESULT)                                                                              \
    X(STATUS, "status", "Status", TEXT, RESULT)                                                                        \
    X(DETAIL, "detail", "Detail", TEXT, RESULT)                                                                        \
    X(REPLAY, "replay", "", TEXT, RESULT)                                                                              \
    X(TOLERANCE, "tolerance", "", REAL, RESULT)                                                                        \
    X(BAD_INDEX, "bad_index", "", WHOLE, RESULT)                                                                       \
    X(BAD_ACTUAL, "bad_actual", "", TEXT, RESULT)                                                                      \
    X(BAD_EXPECTED, "bad_expected", "", TEXT, RESULT)                                                                  \
    X(BAD_COUNT, "bad_count", "", WHOLE, RESULT)                                                                       \
    X(AROUND_FIRST, "around_first", "", WHOLE, RESULT)                                                                 \
    X(AROUND_ACTUAL, "around_actual", "", TEXT, RESULT)                                                                \
    X(AROUND_EXPECTED, "around_expected", "", TEXT, RESULT)                                                            \
    X(CAUSE, "cause", "", WHOLE, RESULT)                                                                               \
    X(SHRUNK_N, "shrunk_n", "", WHOLE, RESULT)                                                                         \
    X(SHRUNK_TILES, "shrunk_tiles", "", WHOLE, RESULT)                                                                 \
    X(SHRUNK_DATA, "shrunk_data", "", TEXT, RESULT)                                                                    \
    X(SHRUNK_DETAIL, "shrunk_detail", "", TEXT, RESULT)                                                                \
    X(SHRUNK_NOTE, "shrunk_note", "", TEXT, RESULT)                                                                    \
    X(REPRO, "repro", "", TEXT, RESULT)                                                                                \
    X(REPRO_COMMAND, "repro_command", "", TEXT, RESULT)                                                                \
    X(REPRO_NOTE, "repro_note", "", TEXT, RESULT)                                                                      \
    X(SHRUNK_REPLAY, "shrunk_replay", "", TEXT, RESULT)                                                                \
    X(MISTAKE, "mistake", "", TEXT, RESULT)                                                                            \
    X(LOCATION, "location", "", TEXT, RESULT)                                                                          \
    X(PASSED, "passed", "Passed", REAL, RESULT)                                                                        \
    X(FAILED, "failed", "Failed", REAL, RESULT)                                                                        \
    X(SKIPPED, "skipped", "Skipped", REAL, RESULT)                                                                     \
    X(OPTIONS, "options", "Options", TEXT, RESULT)                                                                     \
    X(N_MIN, "n_min", "", WHOLE, RESULT)                                                                               \
    X(N_MAX, "n_max", "", WHOLE, RESULT)                                                                               \
    X(FIRST_FAILURE, "first_failure", "", TEXT, RESULT)                                                                \
    X(LEVEL, "level", "", TEXT, RESULT)                                                                                \
    X(STOPPED, "stopped", "", TEXT, RESULT)

#define TIMING_COLUMN_LIST(X)                                                                                          \
    X(DIFF, "", "Diff", REAL, RESULT)                                                                                  \
    X(DIFF_PCT, "diff_pct", "%Diff", REAL, RESULT)                                                                     \
    X(DIFF_LOW_PCT, "diff_low_pct", "", REAL, RESULT)                                                                  \
    X(DIFF_HIGH_PCT, "diff_high_pct", "", REAL, RESULT)                                                                \
    X(THRESHOLD_PCT, "threshold_pct", "", REAL, RESULT)                                                                \
    X(SELECTED, "selected", "", TEXT, RESULT)                                                                          \
    X(SHAPE, "shape", "", WHOLE, RESULT)                                                                               \
    X(COPY_GBPS, "copy_gbps", "Copy GB/s", REAL, RESULT)                                                               \
    X(OF_COPY, "", "Of Copy", REAL, RESULT)                                                                            \
    X(KEPT_PCT, "kept_pct", "Kept", REAL, RESULT)                                                                      \
    X(BYTES, "bytes", "", REAL, RESULT)                                                                                \
    X(SAMPLES, "samples", "", REAL, RESULT)                                                                            \
    X(LATE, "late_samples", "", REAL, RESULT)                                                                          \
    X(THROTTLED, "throttled", "", REAL, RESULT)                                                                        \
    X(CLOCK_MHZ, "sm_clock_mhz", "", REAL, RESULT)                                                                     \
    X(DISTURBED, "disturbed", "Disturbed", TEXT, RESULT)

/* These say what changed, in a diff or by a tuner's pick. */
#define CHANGE_COLUMN_LIST(X)                                                                                          \
    X(SIDE, "side", "Side", TEXT, RESULT)                                                                              \
    X(OLD_US, "old_us", "Old Time", REAL, RESULT)                                                                      \
    X(NEW_US, "new_us", "New Time", REAL, RESULT)                                                                      \
    X(OLD_POLICY, "old_policy", "Old Policy", TEXT, RESULT)                                                            \
    X(NEW_POLICY, "new_policy", "New Policy", TEXT, RESULT)                                                            \
    X(OLD_STATUS, "old_status", "Old Verdict", TEXT, RESULT)                                                           \
    X(NEW_STATUS, "new_status", "New Verdict", TEXT, RESULT)                                                           \
    X(OLD_BYTES, "old_code_bytes", "Old Bytes", REAL, RESULT)                                                          \
    X(NEW_BYTES, "new_code_bytes", "New Bytes", REAL, RESULT)                                                          \
    X(OLD_REGISTERS, "old_registers", "Old Regs", REAL, RESULT)                                                        \
    X(NEW_REGISTERS, "new_registers", "New Regs", REAL, RESULT)                                                        \
    X(OLD_SPILL_BYTES, "old_spill_bytes", "", REAL, RESULT)                                                            \
    X(NEW_SPILL_BYTES, "new_spill_bytes", "", REAL, RESULT)                                                            \
    X(SASS, "sass", "SASS", TEXT, RESULT)                                                                              \
    X(OLD_LAUNCHES, "old_launches", "Old Launches", TEXT, RESULT)                                                      \
    X(NEW_LAUNCHES, "new_launches", "New Launches", TEXT, RESULT)                                                      \
    X(CHANGES, "changes", "Changes", TEXT, RESULT)                                                                     \
    X(VARIANT, "variant", "Variant", TEXT, RESULT)                                                                     \
    X(SCORE, "score", "Score", REAL, RESULT)                                                                           \
    X(MIN_SPEEDUP, "min_speedup", "Min", REAL, RESULT)                                                                 \
    X(MEAN_SPEEDUP, "mean_speedup", "Mean", REAL, RESULT)                                                              \
    X(MAX_SPEEDUP, "max_speedup", "Max", REAL, RESULT)                                                                 \
    X(COMMENT, "comment", "", TEXT, RESULT)                                                                            \
    X(INITIALISER, "initialiser", "", TEXT, RESULT)                                                                    \
    X(SELECTOR, "selector", "", TEXT, RESULT)

/* These hold the results of `run`. */
#define ITEM_COLUMN_LIST(X)                                                                                            \
    X(KEY, "key", "key", REAL, RESULT)                                                                                 \
    X(LENGTH, "length", "length", REAL, RESULT)                                                                        \
    X(VALUE, "value", "value", REAL, RESULT)                                                                           \
    X(VALUE_A, "value_a", "value_a", REAL, RESULT)                                                                     \
    X(VALUE_B, "value_b", "value_b", REAL, RESULT)                                                                     \
    X(VALUE_C, "value_c", "value_c", REAL, RESULT)                                                                     \
    X(VALUE_D, "value_d", "value_d", REAL, RESULT)                                                                     \
    X(FLAG, "flag", "flag", REAL, RESULT)                                                                              \
    X(PART, "part", "part", REAL, RESULT)

/* The machine and its software. */
#define MACHINE_COLUMN_LIST(X)                                                                                         \
    X(ENGINE, "engine", "Engine", TEXT, SUBJECT)                                                                       \
    X(NVCC, "nvcc", "nvcc", TEXT, SUBJECT)                                                                             \
    X(CCCL, "cccl", "CCCL", TEXT, RESULT)                                                                              \
    X(CCCL_REVISION, "cccl_revision", "Revision", TEXT, SUBJECT)                                                       \
    X(SOURCE_FILE, "source_file", "File", TEXT, SUBJECT)                                                               \
    X(COMPONENT, "component", "Component", TEXT, RESULT)                                                               \
    X(NAME, "name", "Name", TEXT, RESULT)                                                                              \
    X(HOST, "host", "Host", TEXT, RESULT)                                                                              \
    X(DEVICE_ID, "device_id", "GPU", REAL, SUBJECT)                                                                    \
    X(DEVICE, "device", "Device", TEXT, SUBJECT)                                                                       \
    X(KERNELS, "kernels", "Kernels", TEXT, SUBJECT)                                                                    \
    X(CARD, "card", "Card", TEXT, SUBJECT)                                                                             \
    X(UUID, "device_uuid", "UUID", TEXT, RESULT)                                                                       \
    X(PCI_ADDRESS, "pci_address", "PCI Address", TEXT, RESULT)                                                         \
    X(DEVICE_SM, "device_sm", "", REAL, RESULT)                                                                        \
    X(SM_COUNT, "sm_count", "SMs", REAL, RESULT)                                                                       \
    X(MEMORY_BYTES, "memory_bytes", "Memory", REAL, RESULT)                                                            \
    X(DRIVER, "driver", "", TEXT, RESULT)                                                                              \
    X(NVRTC, "nvrtc", "", TEXT, RESULT)                                                                                \
    X(VERSION, "version", "Version", TEXT, RESULT)                                                                     \
    X(KERNEL_HASH, "kernel_hash", "", TEXT, RESULT)                                                                    \
    X(SEED, "seed", "", REAL, RESULT)                                                                                  \
    X(DATE, "date", "", TEXT, RESULT)                                                                                  \
    X(FORMAT_VERSION, "format_version", "", WHOLE, RESULT)

/* Why a warp could not issue, by Nsight Compute's names. `with` is passed on to each X. */
// clang-format off
#define STALL_LIST(X, with)                                                                                            \
    X(with, LONG_SCOREBOARD, "long_scoreboard") X(with, SHORT_SCOREBOARD, "short_scoreboard")                          \
    X(with, BARRIER, "barrier") X(with, MEMBAR, "membar") X(with, SLEEPING, "sleeping")                                \
    X(with, MIO_THROTTLE, "mio_throttle") X(with, LG_THROTTLE, "lg_throttle")                                          \
    X(with, MATH_PIPE_THROTTLE, "math_pipe_throttle") X(with, NOT_SELECTED, "not_selected") X(with, WAIT, "wait")      \
    X(with, NO_INSTRUCTION, "no_instruction") X(with, BRANCH_RESOLVING, "branch_resolving") X(with, DRAIN, "drain")
// clang-format on

enum { STALL_COUNT = 13 };

#define STALL_AS_COLUMN(X, id, name) X(STALL_##id, "stall_" name "_pct", name, REAL, RESULT)

/* How a trace divides the time of a tile, and of each role. */
#define SHARE_COLUMN_LIST(X)                                                                                           \
    X(TILE_WORK, "tile_work_pct", "", REAL, RESULT)                                                                    \
    X(TILE_WAIT_TICKET, "tile_wait_ticket_pct", "", REAL, RESULT)                                                      \
    X(TILE_WAIT_LOAD, "tile_wait_load_pct", "", REAL, RESULT)                                                          \
    X(TILE_WAIT_WARPS, "tile_wait_warps_pct", "", REAL, RESULT)                                                        \
    X(TILE_WAIT_PREFIX, "tile_wait_prefix_pct", "", REAL, RESULT)                                                      \
    X(TILE_WAIT_STORE, "tile_wait_store_pct", "", REAL, RESULT)                                                        \
    X(PRODUCER_WORK, "producer_work_pct", "", REAL, RESULT)                                                            \
    X(PRODUCER_WAIT_STAGE, "producer_wait_stage_pct", "", REAL, RESULT)                                                \
    X(PRODUCER_WAIT_TICKET, "producer_wait_ticket_pct", "", REAL, RESULT)                                              \
    X(LOOKAHEAD_WORK, "lookahead_work_pct", "", REAL, RESULT)                                                          \
    X(LOOKAHEAD_WAIT_TICKET, "lookahead_wait_ticket_pct", "", REAL, RESULT)                                            \
    X(LOOKAHEAD_WAIT_TILES, "lookahead_wait_tiles_pct", "", REAL, RESULT)                                              \
    X(REDUCE_WORK, "reduce_work_pct", "", REAL, RESULT)                                                                \
    X(REDUCE_WAIT_LOAD, "reduce_wait_load_pct", "", REAL, RESULT)                                                      \
    X(OUTPUT_WORK, "output_work_pct", "", REAL, RESULT)                                                                \
    X(OUTPUT_WAIT_LOAD, "output_wait_load_pct", "", REAL, RESULT)                                                      \
    X(OUTPUT_WAIT_REDUCE, "output_wait_reduce_pct", "", REAL, RESULT)                                                  \
    X(OUTPUT_WAIT_PREFIX, "output_wait_prefix_pct", "", REAL, RESULT)                                                  \
    X(OUTPUT_WAIT_STORE, "output_wait_store_pct", "", REAL, RESULT)

/* Each of these is measured or left empty. */
#define FIGURE_COLUMN_LIST(X)                                                                                          \
    X(DRAM_READ_BYTES, "dram_read_bytes", "Read", WHOLE, RESULT)                                                       \
    X(DRAM_WRITE_BYTES, "dram_write_bytes", "Written", WHOLE, RESULT)                                                  \
    X(DRAM_PCT, "dram_pct", "DRAM", REAL, RESULT)                                                                      \
    X(ISSUE_PCT, "issue_pct", "Issue", REAL, RESULT)                                                                   \
    X(INSTRUCTIONS_PER_ITEM, "instructions_per_item", "Inst/Item", REAL, RESULT)                                       \
    X(BANK_CONFLICT_PCT, "bank_conflict_pct", "Conflicts", REAL, RESULT)                                               \
    X(OCCUPANCY_PCT, "occupancy_pct", "Occupancy", REAL, RESULT)                                                       \
    X(MOVED_PCT, "moved_pct", "Moved", REAL, RESULT)                                                                   \
    X(TRAFFIC_PCT, "traffic_pct", "", REAL, RESULT)                                                                    \
    X(INSTRUCTIONS, "instructions", "", WHOLE, RESULT)                                                                 \
    X(ALU_PCT, "alu_pct", "ALU", REAL, RESULT)                                                                         \
    X(SHARED_PIPE_PCT, "shared_pipe_pct", "Shared", REAL, RESULT)                                                      \
    STALL_LIST(STALL_AS_COLUMN, X)                                                                                     \
    X(COPY_US, "copy_us", "", REAL, RESULT)                                                                            \
    X(OF_COPY_PCT, "of_copy_pct", "Of Copy", REAL, RESULT)                                                             \
    X(ONE_ITEM_US, "one_item_us", "", REAL, RESULT)                                                                    \
    X(ONE_COPY_US, "one_copy_us", "", REAL, RESULT)                                                                    \
    X(LAUNCH_US, "launch_us", "", REAL, RESULT)                                                                        \
    X(FILLING_US, "filling_us", "", REAL, RESULT)                                                                      \
    X(MOVING_US, "moving_us", "", REAL, RESULT)                                                                        \
    X(WAITING_US, "waiting_us", "", REAL, RESULT)                                                                      \
    X(DRAINING_US, "draining_us", "", REAL, RESULT)                                                                    \
    X(ONE_ITEM_PCT, "one_item_pct", "", REAL, RESULT)                                                                  \
    X(LOST_PCT, "lost_pct", "", REAL, RESULT)                                                                          \
    X(TRACED_US, "traced_us", "", REAL, RESULT)                                                                        \
    X(TRACE_OVERHEAD_PCT, "trace_overhead_pct", "", REAL, RESULT)                                                      \
    X(STARTUP_US, "startup_us", "", REAL, RESULT)                                                                      \
    X(DRAIN_US, "drain_us", "", REAL, RESULT)                                                                          \
    X(TILE_US, "tile_us", "", REAL, RESULT)                                                                            \
    X(POLLS_PER_TILE, "polls_per_tile", "", REAL, RESULT)                                                              \
    X(WINDOWS_PER_TILE, "windows_per_tile", "", REAL, RESULT)                                                          \
    X(LOADS_IN_FLIGHT, "loads_in_flight", "", REAL, RESULT)                                                            \
    X(KIB_IN_FLIGHT, "kib_in_flight", "", REAL, RESULT)                                                                \
    X(KIB_HELD, "kib_held", "", REAL, RESULT)                                                                          \
    X(HELD_US, "held_us", "", REAL, RESULT)                                                                            \
    SHARE_COLUMN_LIST(X)

/* Only `why` has these, and docs/why.md defines them. */
#define WHY_COLUMN_LIST(X)                                                                                             \
    X(CONTESTANT, "contestant", "Contestant", TEXT, RESULT)                                                            \
    X(US, "us", "Time", REAL, RESULT)                                                                                  \
    X(BOUND, "bound", "Bound", TEXT, RESULT)                                                                           \
    X(ADVICE, "advice", "", TEXT, RESULT)                                                                              \
    X(TOP_STALL, "top_stall", "Top Stall", TEXT, RESULT)                                                               \
    X(NO_COUNTERS, "no_counters", "", TEXT, RESULT)                                                                    \
    X(NO_TRACE, "no_trace", "", TEXT, RESULT)                                                                          \
    X(TIMELINE, "timeline", "", TEXT, RESULT)                                                                          \
    FIGURE_COLUMN_LIST(X)

/* What NVML said of a card before, during and after. */
#define HEALTH_COLUMN_LIST(X)                                                                                          \
    X(SERIAL, "serial", "Serial", TEXT, RESULT)                                                                        \
    X(FIRMWARE, "firmware", "Firmware", TEXT, RESULT)                                                                  \
    X(CORRECTED_BEFORE, "ecc_corrected_before", "", WHOLE, RESULT)                                                     \
    X(CORRECTED_AFTER, "ecc_corrected_after", "", WHOLE, RESULT)                                                       \
    X(UNCORRECTED_BEFORE, "ecc_uncorrected_before", "", WHOLE, RESULT)                                                 \
    X(UNCORRECTED_AFTER, "ecc_uncorrected_after", "", WHOLE, RESULT)                                                   \
    X(UNCORRECTED_LIFETIME, "ecc_uncorrected_lifetime", "", WHOLE, RESULT)                                             \
    X(REPAIRS, "memory_repairs", "", WHOLE, RESULT)                                                                    \
    X(REPAIR_PENDING, "repair_pending", "", WHOLE, RESULT)                                                             \
    X(REPAIR_FAILED, "repair_failed", "", WHOLE, RESULT)                                                               \
    X(CELSIUS_BEFORE, "celsius_before", "", REAL, RESULT)                                                              \
    X(CELSIUS_PEAK, "celsius_peak", "Peak C", REAL, RESULT)                                                            \
    X(CELSIUS_AFTER, "celsius_after", "", REAL, RESULT)                                                                \
    X(WATTS_BEFORE, "watts_before", "", REAL, RESULT)                                                                  \
    X(WATTS_PEAK, "watts_peak", "Peak W", REAL, RESULT)                                                                \
    X(WATTS_AFTER, "watts_after", "", REAL, RESULT)                                                                    \
    X(WATT_LIMIT, "watt_limit", "", REAL, RESULT)                                                                      \
    X(MHZ_BEFORE, "sm_mhz_before", "", REAL, RESULT)                                                                   \
    X(MHZ_LOADED, "sm_mhz_loaded", "Least MHz", REAL, RESULT)                                                          \
    X(MHZ_AFTER, "sm_mhz_after", "", REAL, RESULT)                                                                     \
    X(MEMORY_MHZ, "memory_mhz", "", REAL, RESULT)                                                                      \
    X(THROTTLE_BEFORE, "throttle_before", "", TEXT, RESULT)                                                            \
    X(THROTTLE_DURING, "throttle_during", "Throttle", TEXT, RESULT)                                                    \
    X(THROTTLE_AFTER, "throttle_after", "", TEXT, RESULT)                                                              \
    X(PCIE_WIDTH, "pcie_width", "", WHOLE, RESULT)                                                                     \
    X(PCIE_WIDTH_MAX, "pcie_width_max", "", WHOLE, RESULT)                                                             \
    X(PCIE_GENERATION, "pcie_generation", "", WHOLE, RESULT)                                                           \
    X(PCIE_GENERATION_MAX, "pcie_generation_max", "", WHOLE, RESULT)                                                   \
    X(NVLINKS, "nvlinks", "", WHOLE, RESULT)                                                                           \
    X(NVLINKS_UP, "nvlinks_up", "", WHOLE, RESULT)                                                                     \
    X(NVLINKS_AFTER, "nvlinks_up_after", "", WHOLE, RESULT)                                                            \
    X(XIDS, "xids", "", TEXT, RESULT)                                                                                  \
    X(PROCESSES, "processes_before", "", TEXT, RESULT)

/* Only a sign-off has these, and docs/signoff.md defines them. */
#define SIGNOFF_COLUMN_LIST(X)                                                                                         \
    X(VERDICT, "verdict", "Verdict", TEXT, RESULT)                                                                     \
    X(OUTLIER, "outlier", "Outlier", TEXT, RESULT)                                                                     \
    X(NOTES, "notes", "", TEXT, RESULT)                                                                                \
    X(SCOPE, "scope", "", TEXT, RESULT)                                                                                \
    X(PEAK_GBPS, "peak_gbps", "Rated GB/s", REAL, RESULT)                                                              \
    X(EXPECTED_GBPS, "expected_gbps", "Earlier GB/s", REAL, RESULT)                                                    \
    X(EXPECTED_DATE, "expected_date", "", TEXT, RESULT)                                                                \
    X(MISSING_CARDS, "missing_cards", "", WHOLE, RESULT)                                                               \
    X(STATED_CARDS, "stated_cards", "", WHOLE, RESULT)                                                                 \
    X(LISTED_CARDS, "listed_cards", "Cards", WHOLE, RESULT)                                                            \
    X(WORKLOAD_HASH, "workload_hash", "", TEXT, RESULT)                                                                \
    X(KERNEL_GBPS, "kernel_gbps", "Kernels GB/s", REAL, RESULT)                                                        \
    X(SOAK_GBPS, "soak_gbps", "Soak GB/s", REAL, RESULT)                                                               \
    X(SOAK_SECONDS, "soak_seconds", "", REAL, RESULT)                                                                  \
    X(SOAK_ASKED, "soak_asked_seconds", "", REAL, RESULT)                                                              \
    X(DIAGNOSIS, "diagnosis", "Diagnosis", TEXT, RESULT)                                                               \
    X(SUSPECT_SMS, "suspect_sms", "Suspect SMs", TEXT, RESULT)                                                         \
    X(SUSPECT_ADDRESSES, "suspect_addresses", "", TEXT, RESULT)                                                        \
    X(WRONG_BITS, "wrong_bits", "", TEXT, RESULT)                                                                      \
    X(SMS_CHECKED, "sms_checked", "SMs Checked", WHOLE, RESULT)                                                        \
    X(UNCHECKED_SMS, "unchecked_sms", "", TEXT, RESULT)                                                                \
    X(MEMORY_CHECKED, "memory_checked_pct", "Memory Checked", REAL, RESULT)                                            \
    X(MEMORY_FREE, "memory_free_pct", "", REAL, RESULT)                                                                \
    X(MEMORY_START, "memory_start", "", TEXT, RESULT)                                                                  \
    X(PARTS_PASSED, "parts_passed", "", WHOLE, RESULT)                                                                 \
    X(TEST, "test", "Test", TEXT, RESULT)                                                                              \
    X(METHOD, "method", "Method", TEXT, RESULT)                                                                        \
    X(TRIES, "tries", "Tries", WHOLE, RESULT)                                                                          \
    X(WRONG_TRIES, "wrong_tries", "Wrong", WHOLE, RESULT)                                                              \
    X(SECONDS, "seconds", "Seconds", REAL, RESULT)                                                                     \
    X(ROUND, "round", "Round", WHOLE, RESULT)                                                                          \
    X(LAUNCHES, "launches", "Launches", WHOLE, RESULT)                                                                 \
    X(CELSIUS, "celsius", "C", REAL, RESULT)                                                                           \
    X(WATTS, "watts", "W", REAL, RESULT)                                                                               \
    X(THROTTLE, "throttle", "Throttle", TEXT, RESULT)                                                                  \
    HEALTH_COLUMN_LIST(X)

#define COLUMN_LIST(X)                                                                                                 \
    SETUP_COLUMN_LIST(X)                                                                                               \
    KNOB_COLUMN_LIST(X)                                                                                                \
    RESOURCE_COLUMN_LIST(X)                                                                                            \
    CHECK_COLUMN_LIST(X)                                                                                               \
    TIMING_COLUMN_LIST(X)                                                                                              \
    CHANGE_COLUMN_LIST(X)                                                                                              \
    ITEM_COLUMN_LIST(X)                                                                                                \
    MACHINE_COLUMN_LIST(X)                                                                                             \
    WHY_COLUMN_LIST(X)                                                                                                 \
    SIGNOFF_COLUMN_LIST(X)

/* Each is there twice, as REF and as CMP, before these endings. */
#define SIDE_COLUMN_LIST(X)                                                                                            \
    X(, "", "", TEXT, SUBJECT)                                                                                         \
    X(_ENGINE, "_engine", " Engine", TEXT, SUBJECT)                                                                    \
    X(_SM, "_sm", " SM", REAL, RESULT)                                                                                 \
    X(_POLICY, "_policy", " Policy", TEXT, RESULT)                                                                     \
    X(_US, "_us", " Time", REAL, RESULT)                                                                               \
    X(_NOISE, "_noise", " Noise", REAL, RESULT)                                                                        \
    X(_GBPS, "_gbps", " GB/s", REAL, RESULT)                                                                           \
    X(_CHECK, "_check", " Check", TEXT, RESULT)                                                                        \
    X(_LOW_US, "_low_us", "", REAL, RESULT)                                                                            \
    X(_HIGH_US, "_high_us", "", REAL, RESULT)                                                                          \
    X(_MIN_US, "_min_us", "", REAL, RESULT)                                                                            \
    X(_Q1_US, "_q1_us", "", REAL, RESULT)                                                                              \
    X(_Q3_US, "_q3_us", "", REAL, RESULT)                                                                              \
    X(_MAX_US, "_max_us", "", REAL, RESULT)                                                                            \
    X(_MEAN_US, "_mean_us", "", REAL, RESULT)                                                                          \
    X(_HISTOGRAM, "_histogram", "", TEXT, RESULT)                                                                      \
    X(_SAMPLES, "_samples", "", REAL, RESULT)                                                                          \
    X(_CUB_POLICY, "_cub_policy", "", TEXT, RESULT)                                                                    \
    X(_ACCUMULATOR, "_accumulator", "", TEXT, RESULT)                                                                  \
    X(_CCCL_REVISION, "_cccl_revision", "", TEXT, RESULT)                                                              \
    X(_SOURCE_FILE, "_source_file", "", TEXT, RESULT)

typedef enum {
#define ENUMERATE(id, ...) COLUMN_##id,
#define ENUMERATE_SIDES(ending, ...) COLUMN_REF##ending, COLUMN_CMP##ending,
    FIELD_LIST(ENUMERATE) COLUMN_LIST(ENUMERATE) SIDE_COLUMN_LIST(ENUMERATE_SIDES)
#undef ENUMERATE
#undef ENUMERATE_SIDES
        COLUMN_COUNT
} Column;

/* A list that ends in COLUMN_COUNT. COLUMN_ID turns one of the lists above into some of its items. */
#define COLUMNS_OF(...) ((const Column[]){__VA_ARGS__, COLUMN_COUNT})
#define COLUMN_ID(id, ...) COLUMN_##id,

typedef enum { CELLS_TEXT, CELLS_REAL, CELLS_WHOLE } CellKind;

typedef enum {
    ROLE_KIND = 1 << FIELD_ROLE_KIND, /* these six are as for fields */
    ROLE_FORM = 1 << FIELD_ROLE_FORM,
    ROLE_SIZE = 1 << FIELD_ROLE_SIZE,
    ROLE_SM = 1 << FIELD_ROLE_SM,
    ROLE_DATA = 1 << FIELD_ROLE_DATA,
    ROLE_KERNEL = 1 << FIELD_ROLE_KERNEL,
    ROLE_KNOB = 1 << 8,
    ROLE_RULE = 1 << 9,
    ROLE_RESOURCE = 1 << 10,
    ROLE_SUBJECT = 1 << 11, /* whose kernels ran, and where */
    ROLE_RESULT = 1 << 12,
    ROLES_OF_PROBLEM = ROLE_KIND | ROLE_FORM | ROLE_SIZE,
    ROLES_OF_CASE = ROLES_OF_PROBLEM | ROLE_SM | ROLE_DATA
} ColumnRole;

typedef struct {
    const char *name, *heading;
    ColumnRole role;
    const Field *field; /* NULL if it is no field's, and then `kind` counts */
    CellKind kind;
    Column twin; /* of a REF column: its like on the CMP side */
} ColumnInfo;

extern const ColumnInfo COLUMNS[COLUMN_COUNT];

CellKind column_kind(Column column);

static inline bool column_is_numeric(Column column) {
    return column_kind(column) != CELLS_TEXT;
}

Column column_of_field(FieldId field);

/* COLUMN_COUNT if there is none. */
Column column_named(const char *name);

typedef enum { SIDE_REF, SIDE_CMP, SIDE_COUNT } Side;

/* column_of(SIDE_CMP, COLUMN_REF_US) is COLUMN_CMP_US. */
static inline Column column_of(Side side, Column ref_column) {
    return side == SIDE_REF ? ref_column : COLUMNS[ref_column].twin;
}

#endif
