#include "engine/counters/metrics.h"

#define STALL_METRIC(unused, id, name) {{"smsp__average_warps_issue_stalled_" name "_per_issue_active.ratio"}},

const Metric METRICS[METRIC_COUNT] = {
    [METRIC_READ_BYTES] = {{"dram__bytes_read.sum", "dram__bytes_op_read.sum"}},
    [METRIC_WRITE_BYTES] = {{"dram__bytes_write.sum", "dram__bytes_op_write.sum"}},
    [METRIC_PEAK_BYTES_PER_CYCLE] = {{"dram__bytes.sum.peak_sustained"}},
    [METRIC_DRAM_CYCLES_PER_SECOND] = {{"dram__cycles_elapsed.avg.per_second"}},
    [METRIC_L2_READ_MISSES] = {{"lts__t_sectors_op_read_lookup_miss.sum"}, true},
    [METRIC_L2_WRITE_MISSES] = {{"lts__t_sectors_op_write_lookup_miss.sum"}, true},
    [METRIC_INSTRUCTIONS] = {{"smsp__inst_executed.sum"}},
    [METRIC_ISSUE] = {{"smsp__issue_active.avg.pct_of_peak_sustained_active"}},
    [METRIC_ALU] = {{"smsp__inst_executed_pipe_alu.avg.pct_of_peak_sustained_active",
                     "sm__inst_executed_pipe_alu.avg.pct_of_peak_sustained_active"}},
    [METRIC_OCCUPANCY] = {{"sm__warps_active.avg.pct_of_peak_sustained_active"}},
    [METRIC_CONFLICTS] = {{"l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"}},
    [METRIC_WAVEFRONTS] = {{"l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"}},
    [METRIC_SHARED_PIPE] = {{"l1tex__data_pipe_lsu_wavefronts_mem_shared.avg.pct_of_peak_sustained_active"}},
    [METRIC_WARP_CYCLES] = {{"smsp__average_warp_latency_per_inst_issued.ratio"}},
    STALL_LIST(STALL_METRIC, )};

void metrics_figures(const double *values, uint64_t n, double us, Figures *figures) {
    enum { SECTOR_BYTES = 32 };
    const bool has_dram = !isnan(values[METRIC_READ_BYTES]);
    double *const of = figures->of;
    const double peak_per_us = values[METRIC_PEAK_BYTES_PER_CYCLE] * values[METRIC_DRAM_CYCLES_PER_SECOND] / 1e6;
    of[COLUMN_DRAM_READ_BYTES] = has_dram ? values[METRIC_READ_BYTES] : SECTOR_BYTES * values[METRIC_L2_READ_MISSES];
    of[COLUMN_DRAM_WRITE_BYTES] = has_dram ? values[METRIC_WRITE_BYTES] : SECTOR_BYTES * values[METRIC_L2_WRITE_MISSES];
    of[COLUMN_DRAM_PCT] = 100 * (values[METRIC_READ_BYTES] + values[METRIC_WRITE_BYTES]) / us / peak_per_us;
    of[COLUMN_INSTRUCTIONS] = values[METRIC_INSTRUCTIONS];
    of[COLUMN_INSTRUCTIONS_PER_ITEM] = values[METRIC_INSTRUCTIONS] / (double)n;
    of[COLUMN_ISSUE_PCT] = values[METRIC_ISSUE];
    of[COLUMN_ALU_PCT] = values[METRIC_ALU];
    of[COLUMN_OCCUPANCY_PCT] = values[METRIC_OCCUPANCY];
    of[COLUMN_BANK_CONFLICT_PCT] = 100 * values[METRIC_CONFLICTS] / values[METRIC_WAVEFRONTS];
    of[COLUMN_SHARED_PIPE_PCT] = values[METRIC_SHARED_PIPE];
    for (uint32_t i = 0; i < STALL_COUNT; ++i) {
        of[STALL_COLUMNS[i]] = 100 * values[METRIC_FIRST_STALL + i] / values[METRIC_WARP_CYCLES];
    }
}
