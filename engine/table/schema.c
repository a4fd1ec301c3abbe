#include "engine/table/schema.h"

#define PROBLEM                                                                                                        \
    COLUMN_PRIMITIVE, COLUMN_TYPE, COLUMN_KEY_TYPE, COLUMN_LENGTH_TYPE, COLUMN_OP, COLUMN_INCLUSIVE, COLUMN_INIT,      \
        COLUMN_DETERMINISTIC, COLUMN_N, COLUMN_SM
#define PROVENANCE                                                                                                     \
    COLUMN_DEVICE, COLUMN_DEVICE_SM, COLUMN_DRIVER, COLUMN_NVRTC, COLUMN_VERSION, COLUMN_KERNEL_HASH, COLUMN_SEED,     \
        COLUMN_DATE, COLUMN_FORMAT_VERSION
#define OF_CUB COLUMN_CUB_POLICY, COLUMN_ACCUMULATOR, COLUMN_NVCC, COLUMN_CCCL, COLUMN_CCCL_REVISION
#define SIDE_OF_CUB(side) COLUMN_##side##_CUB_POLICY, COLUMN_##side##_ACCUMULATOR, COLUMN_##side##_CCCL_REVISION
#define SIDE_DETAILS(side)                                                                                             \
    COLUMN_##side##_SM, COLUMN_##side##_POLICY, COLUMN_##side##_LOW_US, COLUMN_##side##_HIGH_US,                       \
        COLUMN_##side##_MIN_US, COLUMN_##side##_Q1_US, COLUMN_##side##_Q3_US, COLUMN_##side##_MAX_US,                  \
        COLUMN_##side##_MEAN_US, COLUMN_##side##_HISTOGRAM, COLUMN_##side##_SAMPLES

static const Column policy[] = {PROBLEM,         COLUMN_ALGORITHM, COLUMN_POLICY,        COLUMN_THREADS,
                                COLUMN_ITEMS,    COLUMN_LOAD,      COLUMN_LOAD_MODIFIER, COLUMN_STORE,
                                COLUMN_DELAY,    COLUMN_DELAY_NS,  COLUMN_L2_WRITE_NS,   COLUMN_LA_WARPS,
                                COLUMN_LA_ITEMS, COLUMN_LA_WINDOW, COLUMN_LA_STAGES,     COLUMN_LA_COPY,
                                COLUMN_RULE,     COLUMN_ORIGIN,    COLUMN_SOURCE,        COLUMN_MEASURED,
                                COLUMN_ASSUMED,  COLUMN_CUB_EXTRA, COLUMN_DETAIL,        COLUMN_FORMAT_VERSION};
static const Column policy_last[] = {COLUMN_ENGINE, OF_CUB};
static const Column verify[] = {PROBLEM,     COLUMN_MAX_RUN,      COLUMN_ALGORITHM,     COLUMN_POLICY,
                                COLUMN_CASE, COLUMN_STATUS,       COLUMN_DETAIL,        COLUMN_REPLAY,
                                PROVENANCE,  COLUMN_LEVEL,        COLUMN_STOPPED,       COLUMN_ENGINE,
                                OF_CUB,      COLUMN_AROUND_FIRST, COLUMN_AROUND_ACTUAL, COLUMN_AROUND_EXPECTED};
static const Column compare[] = {
    PROBLEM,           COLUMN_MAX_RUN,    COLUMN_REF,          COLUMN_CMP,           COLUMN_REF_US,
    COLUMN_REF_NOISE,  COLUMN_CMP_US,     COLUMN_CMP_NOISE,    COLUMN_DIFF_PCT,      COLUMN_STATUS,
    COLUMN_REF_GBPS,   COLUMN_CMP_GBPS,   COLUMN_COPY_GBPS,    COLUMN_REF_CHECK,     COLUMN_CMP_CHECK,
    SIDE_DETAILS(REF), SIDE_DETAILS(CMP), COLUMN_DIFF_LOW_PCT, COLUMN_DIFF_HIGH_PCT, COLUMN_THRESHOLD_PCT,
    COLUMN_SELECTED,   COLUMN_BYTES,      COLUMN_SAMPLES,      COLUMN_THROTTLED,     COLUMN_CLOCK_MHZ,
    COLUMN_CCCL,       COLUMN_OFFSET,     COLUMN_INPUT,        COLUMN_DETAIL,        PROVENANCE,
    COLUMN_REF_ENGINE, COLUMN_CMP_ENGINE, COLUMN_LATE,         COLUMN_STOPPED,       SIDE_OF_CUB(REF),
    SIDE_OF_CUB(CMP),  COLUMN_NVCC,       COLUMN_CCCL_REVISION};
static const Column diff[] = {PROBLEM,
                              COLUMN_MAX_RUN,
                              COLUMN_OFFSET,
                              COLUMN_INPUT,
                              COLUMN_ALGORITHM,
                              COLUMN_CASE,
                              COLUMN_REF,
                              COLUMN_CMP,
                              COLUMN_SIDE,
                              COLUMN_OLD_US,
                              COLUMN_NEW_US,
                              COLUMN_DIFF_PCT,
                              COLUMN_STATUS,
                              COLUMN_OLD_POLICY,
                              COLUMN_NEW_POLICY,
                              COLUMN_OLD_STATUS,
                              COLUMN_NEW_STATUS,
                              COLUMN_CHANGES,
                              COLUMN_FORMAT_VERSION,
                              COLUMN_ENGINE,
                              COLUMN_DEVICE,
                              COLUMN_DEVICE_ID,
                              COLUMN_STOPPED,
                              COLUMN_DETAIL,
                              COLUMN_REF_CCCL_REVISION,
                              COLUMN_CMP_CCCL_REVISION,
                              COLUMN_CHANGE_BITS};
static const Column tune[] = {PROBLEM,           COLUMN_ALGORITHM,     COLUMN_POLICY,       COLUMN_STATUS,
                              COLUMN_OLD_US,     COLUMN_NEW_US,        COLUMN_DIFF_PCT,     COLUMN_SELECTED,
                              COLUMN_OLD_POLICY, COLUMN_DETAIL,        PROVENANCE,          COLUMN_STOPPED,
                              COLUMN_INPUT,      COLUMN_ENGINE,        COLUMN_ACCUMULATOR,  COLUMN_NVCC,
                              COLUMN_CCCL,       COLUMN_CCCL_REVISION, COLUMN_COMPILED_SM,  COLUMN_VARIANT,
                              COLUMN_SCORE,      COLUMN_MIN_SPEEDUP,   COLUMN_MEAN_SPEEDUP, COLUMN_MAX_SPEEDUP,
                              COLUMN_COMMENT,    COLUMN_INITIALISER,   COLUMN_SELECTOR};
static const Column devices[] = {COLUMN_COMPONENT, COLUMN_NAME,     COLUMN_STATUS,       COLUMN_VERSION,
                                 COLUMN_SM,        COLUMN_SM_COUNT, COLUMN_MEMORY_BYTES, COLUMN_DETAIL};
static const Column code[] = {PROBLEM,
                              COLUMN_KERNEL,
                              COLUMN_STATUS,
                              COLUMN_OLD_BYTES,
                              COLUMN_NEW_BYTES,
                              COLUMN_OLD_REGISTERS,
                              COLUMN_NEW_REGISTERS,
                              COLUMN_NVCC,
                              COLUMN_REF_CCCL_REVISION,
                              COLUMN_CMP_CCCL_REVISION,
                              COLUMN_FORMAT_VERSION};
#define COLUMN_OF(id, ...) COLUMN_##id,
static const Column why[] = {PROBLEM,
                             COLUMN_MAX_RUN,
                             COLUMN_CONTESTANT,
                             COLUMN_ENGINE,
                             COLUMN_POLICY,
                             COLUMN_US,
                             COLUMN_BOUND,
                             COLUMN_DETAIL,
                             COLUMN_ADVICE,
                             COLUMN_STATUS,
                             COLUMN_BYTES,
                             COLUMN_TOP_STALL,
                             FIGURE_COLUMN_LIST(COLUMN_OF) COLUMN_NO_COUNTERS,
                             COLUMN_NO_TRACE,
                             COLUMN_CLOCK_MHZ,
                             COLUMN_OFFSET,
                             COLUMN_INPUT,
                             PROVENANCE,
                             COLUMN_STOPPED,
                             OF_CUB,
                             COLUMN_TIMELINE};
static const Column findings[] = {COLUMN_FINDING, COLUMN_RULE, COLUMN_DETAIL};

const Schema SCHEMAS[TABLE_KIND_COUNT] = {
    [TABLE_POLICY] = {"policy", policy, COUNT_OF(policy), ROLES_OF_PROBLEM | ROLE_KNOB, COLUMN_RULE, policy_last,
                      COUNT_OF(policy_last)},
    [TABLE_VERIFY] = {"verify", verify, COUNT_OF(verify), ROLES_OF_PROBLEM, COLUMN_REPLAY},
    [TABLE_COMPARE] = {"compare", compare, COUNT_OF(compare), ROLES_OF_CASE, COLUMN_CMP_US},
    [TABLE_DIFF] = {"diff", diff, COUNT_OF(diff), ROLES_OF_CASE, COLUMN_COUNT},
    [TABLE_TUNE] = {"tune", tune, COUNT_OF(tune), ROLES_OF_PROBLEM, COLUMN_COUNT},
    [TABLE_DEVICES] = {"devices", devices, COUNT_OF(devices), 0, COLUMN_COUNT},
    [TABLE_FINDINGS] = {"findings", findings, COUNT_OF(findings), 0, COLUMN_COUNT},
    [TABLE_CODE] = {"code", code, COUNT_OF(code), ROLES_OF_PROBLEM, COLUMN_COUNT},
    [TABLE_WHY] = {"why", why, COUNT_OF(why), ROLES_OF_CASE, COLUMN_BOUND},
    [TABLE_RUN] = {"run", NULL, 0, 0, COLUMN_COUNT},
};

const Names TABLE_KIND_NAMES = NAMES_OF("table", SCHEMAS);
