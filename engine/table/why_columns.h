/* The columns that only `why` has, in the form of column.h. docs/why.md defines them. */
#ifndef ENGINE_TABLE_WHY_COLUMNS_H
#define ENGINE_TABLE_WHY_COLUMNS_H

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

#endif
