#include "engine/health/health.h"

#include "util/files.h"
#include "util/library.h"

#include <dlfcn.h>
#include <link.h>
#include <math.h>
#include <stdlib.h>

Health health_unknown(void) {
    Health health = {{0}};
    for (HealthGauge gauge = 0; gauge < GAUGE_COUNT; ++gauge) {
        health.gauges[gauge] = (double)NAN;
    }
    return health;
}

static const struct {
    ClockReason reason;
    const char *name;
} known[] = {{REASON_SET_CLOCKS, "set_clocks"},   {REASON_POWER_CAP, "power_cap"},
             {REASON_HW_SLOWDOWN, "hw_slowdown"}, {REASON_SYNC_BOOST, "sync_boost"},
             {REASON_SW_THERMAL, "sw_thermal"},   {REASON_HW_THERMAL, "hw_thermal"},
             {REASON_POWER_BRAKE, "power_brake"}, {REASON_DISPLAY, "display"}};

ReasonsText health_reasons_text(uint64_t reasons) {
    ReasonsText words = {""};
    reasons &= ~(uint64_t)REASON_IDLE;
    for (size_t i = 0; i < COUNT_OF(known); ++i) {
        if ((reasons & known[i].reason) != 0) {
            APPEND(words.text, "%s%s", words.text[0] != '\0' ? " " : "", known[i].name);
        }
        reasons &= ~(uint64_t)known[i].reason;
    }
    if (reasons != 0 || words.text[0] == '\0') {
        APPEND(words.text, "%s%s", words.text[0] != '\0' ? " " : "", reasons != 0 ? "other" : "none");
    }
    return words;
}

ReasonsText health_xids_text(const Xids *xids) {
    ReasonsText words = {""};
    for (uint32_t i = 0; i < xids->count; ++i) {
        APPEND(words.text, "%s%u", i > 0 ? " " : "", xids->numbers[i]);
    }
    return xids->is_watched && xids->count == 0 ? (ReasonsText){"none"} : words;
}

uint64_t health_reasons_named(const char *text) {
    uint64_t reasons = 0;
    for (size_t i = 0; i < COUNT_OF(known); ++i) {
        reasons |= strstr(text, known[i].name) != NULL ? (uint64_t)known[i].reason : 0;
    }
    return reasons;
}

void health_put_process(Text *out, const CardProcess *process) {
    text_printf(out, "%s (pid %u%s%s)", process->name.text[0] != '\0' ? process->name.text : "a process", process->pid,
                process->bytes > 0 ? ", " : "", process->bytes > 0 ? bytes_text(process->bytes).text : "");
}

/* ---- NVML ---- */

enum { MOST_PROCESSES = 256, MOST_NVLINKS = 64, MOST_EVENTS = 1024 /* in one reading */ };

bool nvml_open(Nvml *nvml, Error *error) {
#define DESCRIBE(name, ...) {#name, offsetof(Nvml, name)},
    static const LibraryFunction functions[] = {NVML_FUNCTIONS(DESCRIBE)};
    static const LibraryFunction optional[] = {NVML_OPTIONAL_FUNCTIONS(DESCRIBE)};
    const char *const given = getenv("SCANSCOPE_NVML");
    const char *const file = given != NULL && *given != '\0' ? given : "libnvidia-ml.so.1";
    void *const library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    struct link_map *map = NULL;
    *nvml = (Nvml){0};
    if (library == NULL) {
        return FAIL(error, ERROR_UNAVAILABLE,
                    "NVML is missing: %s was not found; it comes with the driver, or set SCANSCOPE_NVML", file);
    }
    FORMAT(nvml->path, "%s", dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : file);
    const char *const missing = library_bind(library, functions, COUNT_OF(functions), nvml);
    if (missing != NULL) {
        return FAIL(error, ERROR_UNAVAILABLE, "NVML is too old: %s lacks %s", nvml->path, missing);
    }
    for (size_t i = 0; i < COUNT_OF(optional); ++i) {
        (void)library_bind(library, &optional[i], 1, nvml);
    }
    const int32_t result = nvml->nvmlInit_v2();
    if (result != NV_SUCCESS) {
        return FAIL(error, ERROR_UNAVAILABLE, "NVML did not start: its error %d", result);
    }
    (void)nvml->nvmlSystemGetNVMLVersion(nvml->version.text, sizeof nvml->version.text);
    return true;
}

/* Returns NULL unless the result is a sign of broken hardware. */
static const char *trouble_of(int32_t result) {
    static const char *const troubles[] = {[NV_INSUFFICIENT_POWER] = "a card's power cables are not attached",
                                           [NV_IRQ_ISSUE] = "a card's interrupts do not work",
                                           [NV_CORRUPTED_INFOROM] = "the infoROM is corrupted",
                                           [NV_GPU_IS_LOST] = "a card has fallen off the bus",
                                           [NV_RESET_REQUIRED] = "the card needs a reset"};
    return (uint32_t)result < COUNT_OF(troubles) ? troubles[result] : NULL;
}

/* CUDA gives only the UUID's bytes, and NVML spells an instance's with another prefix. */
static bool find_parent(const Nvml *nvml, const char *uuid, void **card) {
    void *instance = NULL;
    return nvml->nvmlDeviceGetDeviceHandleFromMigDeviceHandle != NULL &&
           nvml->nvmlDeviceGetHandleByUUID(short_printf("MIG%s", uuid + strcspn(uuid, "-")).text, &instance) ==
               NV_SUCCESS &&
           nvml->nvmlDeviceGetDeviceHandleFromMigDeviceHandle(instance, card) == NV_SUCCESS;
}

bool nvml_choose(Nvml *nvml, const char *uuid, Error *error) {
    void *card = NULL;
    const int32_t result = nvml->nvmlDeviceGetHandleByUUID(uuid, &card);
    nvml->card = result == NV_SUCCESS || find_parent(nvml, uuid, &card) ? card : NULL;
    if (nvml->card == NULL && trouble_of(result) != NULL) {
        return FAIL(error, ERROR_FAULT, "NVML says that %s", trouble_of(result));
    }
    return nvml->card != NULL || FAIL(error, ERROR_UNAVAILABLE, "NVML does not know %s (its error %d)", uuid, result);
}

uint64_t nvml_reasons(const Nvml *nvml) {
    uint64_t reasons = 0;
    return nvml->nvmlDeviceGetCurrentClocksThrottleReasons(nvml->card, &reasons) == NV_SUCCESS ? reasons : 0;
}

/* The number is read through a pointer, since the call that gives `result` is what fills it. */
static double gauge_of(int32_t result, const uint32_t *number, double scale) {
    return result == NV_SUCCESS ? *number * scale : (double)NAN;
}

static bool answered(int32_t result, Health *health) {
    if (trouble_of(result) != NULL) {
        health->trouble = short_printf("%s", trouble_of(result));
    }
    return result == NV_SUCCESS;
}

static double ecc_count(const Nvml *nvml, int32_t kind, int32_t since, Health *health) {
    uint64_t count = 0;
    return answered(nvml->nvmlDeviceGetTotalEccErrors(nvml->card, kind, since, &count), health) ? (double)count
                                                                                                : (double)NAN;
}

/* Cards remap rows from Ampere on, and earlier ones retire pages. */
static void read_repairs(const Nvml *nvml, Health *health) {
    double *const gauges = health->gauges;
    uint32_t corrected = 0;
    uint32_t count = 0;
    uint32_t pending = 0;
    uint32_t failed = 0;
    if (nvml->nvmlDeviceGetRemappedRows != NULL &&
        answered(nvml->nvmlDeviceGetRemappedRows(nvml->card, &corrected, &count, &pending, &failed), health)) {
        gauges[GAUGE_REPAIRS] = count;
        gauges[GAUGE_REPAIR_PENDING] = pending != 0;
        gauges[GAUGE_REPAIR_FAILED] = failed != 0;
    }
    if (nvml->nvmlDeviceGetRetiredPagesPendingStatus != NULL &&
        answered(nvml->nvmlDeviceGetRetiredPagesPendingStatus(nvml->card, &pending), health)) {
        gauges[GAUGE_REPAIR_PENDING] = fmax(gauges[GAUGE_REPAIR_PENDING], pending != 0);
    }
    if (nvml->nvmlDeviceGetRetiredPages != NULL) {
        uint64_t unused = 0;
        count = 0; /* with no room for addresses, it only counts them */
        const int32_t result = nvml->nvmlDeviceGetRetiredPages(nvml->card, NV_RETIRED_FOR_UNCORRECTED, &count, &unused);
        if (result == NV_INSUFFICIENT_SIZE || answered(result, health)) {
            gauges[GAUGE_REPAIRS] = fmax(gauges[GAUGE_REPAIRS], count);
        }
    }
}

/* A link that has no lanes is not a PCIe link. */
static double pcie_gauge(const Nvml *nvml, int32_t (*read)(void *, uint32_t *)) {
    uint32_t number = 0;
    return read != NULL && read(nvml->card, &number) == NV_SUCCESS && number > 0 ? (double)number : (double)NAN;
}

/* NVML has a state only for the NVLinks that the card has. */
static void read_links(const Nvml *nvml, double *gauges) {
    gauges[GAUGE_PCIE_WIDTH] = pcie_gauge(nvml, nvml->nvmlDeviceGetCurrPcieLinkWidth);
    gauges[GAUGE_PCIE_WIDTH_MAX] = pcie_gauge(nvml, nvml->nvmlDeviceGetMaxPcieLinkWidth);
    gauges[GAUGE_PCIE_GENERATION] = pcie_gauge(nvml, nvml->nvmlDeviceGetCurrPcieLinkGeneration);
    gauges[GAUGE_PCIE_GENERATION_MAX] = pcie_gauge(nvml, nvml->nvmlDeviceGetMaxPcieLinkGeneration);
    for (uint32_t link = 0; nvml->nvmlDeviceGetNvLinkState != NULL && link < MOST_NVLINKS; ++link) {
        uint32_t is_active = 0;
        if (nvml->nvmlDeviceGetNvLinkState(nvml->card, link, &is_active) == NV_SUCCESS) {
            gauges[GAUGE_NVLINKS] = fmax(gauges[GAUGE_NVLINKS], 0) + 1;
            gauges[GAUGE_NVLINKS_UP] = fmax(gauges[GAUGE_NVLINKS_UP], 0) + (is_active != 0);
        }
    }
}

void nvml_watch_xids(Nvml *nvml) {
    nvml->xids.is_watched = nvml->nvmlEventSetCreate != NULL && nvml->nvmlDeviceRegisterEvents != NULL &&
                            nvml->nvmlEventSetWait_v2 != NULL &&
                            nvml->nvmlEventSetCreate(&nvml->events) == NV_SUCCESS &&
                            nvml->nvmlDeviceRegisterEvents(nvml->card, NV_EVENT_XID, nvml->events) == NV_SUCCESS;
}

Xids nvml_xids(Nvml *nvml) {
    Xids *const xids = &nvml->xids;
    NvEvent event;
    for (uint32_t taken = 0;
         xids->is_watched && taken < MOST_EVENTS && nvml->nvmlEventSetWait_v2(nvml->events, &event, 0) == NV_SUCCESS;
         ++taken) {
        uint32_t place = 0;
        while (place < xids->count && xids->numbers[place] != event.xid) {
            ++place;
        }
        if (event.kind == NV_EVENT_XID && place == xids->count && place < HEALTH_MOST_XIDS) {
            xids->numbers[xids->count++] = (uint32_t)event.xid;
        }
    }
    return *xids;
}

static void add_process(const Nvml *nvml, const NvProcess *found, Health *health) {
    for (uint32_t i = 0; i < MIN(health->process_count, HEALTH_MOST_PROCESSES); ++i) {
        if (health->processes[i].pid == found->pid) {
            return;
        }
    }
    if (health->process_count++ < HEALTH_MOST_PROCESSES) {
        char path[512] = "";
        const bool named = nvml->nvmlSystemGetProcessName(found->pid, path, sizeof path) == NV_SUCCESS;
        health->processes[health->process_count - 1] =
            (CardProcess){found->pid, found->bytes != UINT64_MAX ? found->bytes : 0,
                          short_printf("%.60s", named ? path_name(path) : "")};
    }
}

static void list_processes(const Nvml *nvml, int32_t (*list)(void *, uint32_t *, NvProcess *), Health *health) {
    NvProcess found[MOST_PROCESSES];
    uint32_t count = MOST_PROCESSES;
    const bool listed = list(nvml->card, &count, found) == NV_SUCCESS;
    for (uint32_t i = 0; listed && i < count; ++i) {
        add_process(nvml, &found[i], health);
    }
}

Health nvml_health(const Nvml *nvml) {
    Health health = health_unknown();
    double *const gauges = health.gauges;
    void *const card = nvml->card;
    uint32_t number = 0;
    NvUtilisation busy = {0};
    const int32_t first = nvml->nvmlDeviceGetTemperature(card, NV_SENSOR_GPU, &number);
    health.is_lost = first == NV_GPU_IS_LOST;
    gauges[GAUGE_CELSIUS] = gauge_of(first, &number, 1);
    gauges[GAUGE_WATTS] = gauge_of(nvml->nvmlDeviceGetPowerUsage(card, &number), &number, 1e-3);
    gauges[GAUGE_WATT_LIMIT] = gauge_of(nvml->nvmlDeviceGetEnforcedPowerLimit(card, &number), &number, 1e-3);
    gauges[GAUGE_SM_MHZ] = gauge_of(nvml->nvmlDeviceGetClockInfo(card, NV_CLOCK_SM, &number), &number, 1);
    gauges[GAUGE_MEMORY_MHZ] = gauge_of(nvml->nvmlDeviceGetClockInfo(card, NV_CLOCK_MEMORY, &number), &number, 1);
    gauges[GAUGE_BUSY_PCT] = gauge_of(nvml->nvmlDeviceGetUtilizationRates(card, &busy), &busy.gpu, 1);
    gauges[GAUGE_ECC_CORRECTED] = ecc_count(nvml, NV_ECC_CORRECTED, NV_SINCE_DRIVER_LOAD, &health);
    gauges[GAUGE_ECC_UNCORRECTED] = ecc_count(nvml, NV_ECC_UNCORRECTED, NV_SINCE_DRIVER_LOAD, &health);
    gauges[GAUGE_ECC_LIFETIME] = ecc_count(nvml, NV_ECC_UNCORRECTED, NV_LIFETIME, &health);
    read_repairs(nvml, &health);
    read_links(nvml, gauges);

    health.has_reasons = nvml->nvmlDeviceGetCurrentClocksThrottleReasons(card, &health.reasons) == NV_SUCCESS;
    if (nvml->nvmlDeviceGetSerial(card, health.serial.text, sizeof health.serial.text) != NV_SUCCESS) {
        health.serial = (ShortText){""};
    }
    if (nvml->nvmlDeviceGetVbiosVersion(card, health.firmware.text, sizeof health.firmware.text) != NV_SUCCESS) {
        health.firmware = (ShortText){""};
    }
    list_processes(nvml, nvml->nvmlDeviceGetComputeRunningProcesses_v3, &health);
    list_processes(nvml, nvml->nvmlDeviceGetGraphicsRunningProcesses_v3, &health);
    return health;
}
