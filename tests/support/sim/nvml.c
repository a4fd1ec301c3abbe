/* NVML. It finds a card only by its UUID, whose last byte is its number; card N is at 40 + N degrees. */
#include "engine/health/nvml_abi.h"
#include "tests/support/sim/sim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NOT_SUPPORTED = 3, NOT_FOUND = 6, TIMED_OUT = 10, NVLINKS = 4, MOST_CARDS = 256, OTHER_PID = 4242 };

#define DECLARE(name, ...) int32_t name(__VA_ARGS__);
NVML_FUNCTIONS(DECLARE)
NVML_OPTIONAL_FUNCTIONS(DECLARE)

/* A handle points at its card's count of readings. */
static uint32_t readings[MOST_CARDS];

/* A MIG instance's handle points here, and serves only to find its card's. */
static uint8_t instances[MOST_CARDS];

static int32_t number_of(const void *card) {
    return (int32_t)((const uint32_t *)card - readings);
}

static int32_t give_text(char *text, uint32_t size, const char *words) {
    (void)snprintf(text, size, "%s", words);
    return NV_SUCCESS;
}

int32_t nvmlInit_v2(void) {
    return NV_SUCCESS;
}

int32_t nvmlSystemGetNVMLVersion(char *text, uint32_t size) {
    return give_text(text, size, "13.sim");
}

int32_t nvmlSystemGetProcessName(uint32_t pid, char *text, uint32_t size) {
    return pid == OTHER_PID ? give_text(text, size, "/opt/<b>train&.py") : NOT_FOUND;
}

int32_t nvmlDeviceGetHandleByUUID(const char *uuid, void **card) {
    static const char start[] = "GPU-abababab-abab-abab-abab-ababababab";
    enum { PREFIX = 3 };
    if (strlen(uuid) < strlen(start) || strncmp(uuid + PREFIX, &start[PREFIX], strlen(start) - PREFIX) != 0) {
        return NOT_FOUND;
    }
    const int32_t number = (int32_t)(strtoul(uuid + strlen(start), NULL, 16) % MOST_CARDS);
    if (strncmp(uuid, sim_has(number, "slice") ? "MIG" : "GPU", PREFIX) != 0) {
        return NOT_FOUND;
    }
    *card = sim_has(number, "slice") ? (void *)&instances[number] : &readings[number];
    return sim_has(number, "unplugged") ? NV_INSUFFICIENT_POWER : NV_SUCCESS;
}

int32_t nvmlDeviceGetDeviceHandleFromMigDeviceHandle(void *instance, void **card) {
    *card = &readings[(uint8_t *)instance - instances];
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetSerial(void *card, char *text, uint32_t size) {
    (void)snprintf(text, size, "165000%d", number_of(card));
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetVbiosVersion(void *card, char *text, uint32_t size) {
    (void)card;
    return give_text(text, size, "96.00.51.00.01");
}

int32_t nvmlDeviceGetTemperature(void *card, int32_t sensor, uint32_t *celsius) {
    (void)sensor;
    const int32_t number = number_of(card);
    *celsius = sim_has(number, "hot") ? 92 : 40 + (uint32_t)number;
    return ++readings[number] > 1 && sim_has(number, "lost") ? NV_GPU_IS_LOST : NV_SUCCESS;
}

int32_t nvmlDeviceGetPowerUsage(void *card, uint32_t *milliwatts) {
    *milliwatts = readings[number_of(card)] > 1 ? 300000 : 70000;
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetEnforcedPowerLimit(void *card, uint32_t *milliwatts) {
    (void)card;
    *milliwatts = 700000;
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetClockInfo(void *card, int32_t clock, uint32_t *mhz) {
    *mhz = clock == NV_CLOCK_SM && (sim_has(number_of(card), "hot") || sim_has(number_of(card), "capped")) ? 600 : 1000;
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetUtilizationRates(void *card, NvUtilisation *percent) {
    *percent = (NvUtilisation){readings[number_of(card)] > 1 ? 100 : 0, 0};
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetTotalEccErrors(void *card, int32_t kind, int32_t since, uint64_t *count) {
    const int32_t number = number_of(card);
    const uint32_t errors = (sim_has(number, "ecc") ? readings[number] - 1 : 0) + (sim_has(number, "scarred") ? 2 : 0) +
                            (sim_has(number, "aged") && since == NV_LIFETIME ? 5 : 0);
    *count = kind == NV_ECC_UNCORRECTED ? errors : 0;
    return sim_has(number, "inforom") ? NV_CORRUPTED_INFOROM : NV_SUCCESS;
}

int32_t nvmlDeviceGetRemappedRows(void *card, uint32_t *corrected, uint32_t *uncorrected, uint32_t *pending,
                                  uint32_t *failed) {
    const int32_t number = number_of(card);
    if (sim_has(number, "paged") || sim_has(number, "slice")) {
        return NOT_SUPPORTED;
    }
    *corrected = 7;
    *uncorrected = sim_has(number, "mended");
    *pending = sim_has(number, "pending");
    *failed = sim_has(number, "spent");
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetRetiredPages(void *card, int32_t cause, uint32_t *count, uint64_t *addresses) {
    const uint32_t room = *count;
    if (!sim_has(number_of(card), "paged")) {
        return NOT_SUPPORTED;
    }
    *count = cause == NV_RETIRED_FOR_UNCORRECTED && sim_has(number_of(card), "mended");
    memset(addresses, 0, room * sizeof *addresses);
    return *count > room ? NV_INSUFFICIENT_SIZE : NV_SUCCESS;
}

int32_t nvmlDeviceGetRetiredPagesPendingStatus(void *card, uint32_t *pending) {
    if (!sim_has(number_of(card), "paged")) {
        return NOT_SUPPORTED;
    }
    *pending = sim_has(number_of(card), "pending");
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetCurrPcieLinkWidth(void *card, uint32_t *lanes) {
    *lanes = sim_has(number_of(card), "narrow") ? 8 : 16;
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetMaxPcieLinkWidth(void *card, uint32_t *lanes) {
    (void)card;
    *lanes = 16;
    return NV_SUCCESS;
}

/* The first reading is of an idle card. */
int32_t nvmlDeviceGetCurrPcieLinkGeneration(void *card, uint32_t *generation) {
    *generation = readings[number_of(card)] <= 1 ? 1 : sim_has(number_of(card), "dated") ? 3 : 5;
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetMaxPcieLinkGeneration(void *card, uint32_t *generation) {
    (void)card;
    *generation = 5;
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetNvLinkState(void *card, uint32_t link, uint32_t *is_active) {
    const int32_t number = number_of(card);
    const bool is_cut = sim_has(number, "frayed") || (sim_has(number, "snaps") && readings[number] > 1);
    *is_active = !sim_has(number, "alone") && !(is_cut && link == 2);
    return link < NVLINKS ? NV_SUCCESS : NOT_SUPPORTED;
}

/* A process watches one card, so its set of events is a place for that card's handle. */
int32_t nvmlEventSetCreate(void **events) {
    static void *watched;
    *events = (void *)&watched;
    return NV_SUCCESS;
}

int32_t nvmlDeviceRegisterEvents(void *card, uint64_t kinds, void *events) {
    *(void **)events = card;
    return kinds == NV_EVENT_XID && !sim_has(number_of(card), "deaf") ? NV_SUCCESS : NOT_SUPPORTED;
}

int32_t nvmlEventSetWait_v2(void *events, NvEvent *event, uint32_t wait_ms) {
    (void)wait_ms;
    static uint32_t given;
    void *const card = *(void **)events;
    const int32_t number = number_of(card);
    *event = (NvEvent){card, NV_EVENT_XID, given == 2 && sim_has(number, "grave") ? 79 : 31};
    const bool has_one = readings[number] > 1 && given < 3 && (sim_has(number, "grave") || sim_has(number, "jostled"));
    given += has_one;
    return has_one ? NV_SUCCESS : TIMED_OUT;
}

int32_t nvmlDeviceGetCurrentClocksThrottleReasons(void *card, uint64_t *reasons) {
    const int32_t number = number_of(card);
    *reasons =
        (sim_has(number, "hot") ? (uint64_t)REASON_HW_THERMAL : 0) |
        (sim_has(number, "warm") ? (uint64_t)REASON_SW_THERMAL : 0) |
        (sim_has(number, "braked") ? (uint64_t)REASON_POWER_BRAKE : 0) |
        (sim_has(number, "sags") || (sim_has(number, "blips") && readings[number] == 2) ? (uint64_t)REASON_HW_SLOWDOWN
                                                                                        : 0) |
        (sim_has(number, "dozes") && readings[number] > 0 ? (uint64_t)REASON_IDLE | REASON_SW_THERMAL : 0) |
        (sim_has(number, "capped") ? (uint64_t)REASON_POWER_CAP : 0) |
        (sim_has(number, "set") ? (uint64_t)REASON_SET_CLOCKS : 0);
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetComputeRunningProcesses_v3(void *card, uint32_t *count, NvProcess *processes) {
    *count = sim_has(number_of(card), "busy");
    processes[0] = (NvProcess){OTHER_PID, (uint64_t)2 << 30};
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetGraphicsRunningProcesses_v3(void *card, uint32_t *count, NvProcess *processes) {
    return nvmlDeviceGetComputeRunningProcesses_v3(card, count, processes);
}
