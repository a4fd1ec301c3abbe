/* The columns that only a sign-off has, in the form of column.h. docs/signoff.md defines them. */
#ifndef ENGINE_TABLE_SIGNOFF_COLUMNS_H
#define ENGINE_TABLE_SIGNOFF_COLUMNS_H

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
    X(PROCESSES, "processes_before", "", TEXT, RESULT)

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
    X(LISTED_CARDS, "listed_cards", "", WHOLE, RESULT)                                                                 \
    X(WORKLOAD_HASH, "workload_hash", "", TEXT, RESULT)                                                                \
    X(KERNEL_GBPS, "kernel_gbps", "Kernels GB/s", REAL, RESULT)                                                        \
    X(SOAK_GBPS, "soak_gbps", "Soak GB/s", REAL, RESULT)                                                               \
    X(SOAK_SECONDS, "soak_seconds", "", REAL, RESULT)                                                                  \
    X(SOAK_ASKED, "soak_asked_seconds", "", REAL, RESULT)                                                              \
    X(SECONDS, "seconds", "Seconds", REAL, RESULT)                                                                     \
    X(ROUND, "round", "Round", WHOLE, RESULT)                                                                          \
    X(LAUNCHES, "launches", "Launches", WHOLE, RESULT)                                                                 \
    X(CELSIUS, "celsius", "C", REAL, RESULT)                                                                           \
    X(WATTS, "watts", "W", REAL, RESULT)                                                                               \
    X(THROTTLE, "throttle", "Throttle", TEXT, RESULT)                                                                  \
    HEALTH_COLUMN_LIST(X)

#endif
