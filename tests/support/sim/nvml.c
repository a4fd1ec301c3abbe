/* NVML. It finds a card only by its UUID, whose last byte is its number; card N is at 40 + N degrees. */
#include "engine/health/nvml_abi.h"
#include "tests/support/sim/sim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NOT_FOUND = 6, MOST_CARDS = 256, OTHER_PID = 4242 };

#define DECLARE(name, ...) int32_t name(__VA_ARGS__);
NVML_FUNCTIONS(DECLARE)

/* A handle points at its card's count of readings. */
static uint32_t readings[MOST_CARDS];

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
    if (strncmp(uuid, start, strlen(start)) != 0) {
        return NOT_FOUND;
    }
    *card = &readings[strtoul(uuid + strlen(start), NULL, 16) % MOST_CARDS];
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

/* Every card has had one uncorrected error before. */
int32_t nvmlDeviceGetTotalEccErrors(void *card, int32_t kind, int32_t since, uint64_t *count) {
    (void)since;
    *count = kind == NV_ECC_UNCORRECTED ? 1 + (sim_has(number_of(card), "ecc") ? readings[number_of(card)] : 0) : 0;
    return NV_SUCCESS;
}

int32_t nvmlDeviceGetCurrentClocksThrottleReasons(void *card, uint64_t *reasons) {
    const int32_t number = number_of(card);
    *reasons = (sim_has(number, "hot") ? (uint64_t)REASON_HW_THERMAL : 0) |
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
