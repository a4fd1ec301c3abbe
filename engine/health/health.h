/* One reading of a card's state. */
#ifndef ENGINE_HEALTH_HEALTH_H
#define ENGINE_HEALTH_HEALTH_H

#include "engine/health/nvml_abi.h"
#include "util/error.h"
#include "util/text.h"

enum { HEALTH_MOST_PROCESSES = 12, HEALTH_MOST_XIDS = 16 };

typedef enum {
    GAUGE_CELSIUS,
    GAUGE_WATTS,
    GAUGE_WATT_LIMIT,
    GAUGE_SM_MHZ,
    GAUGE_MEMORY_MHZ,
    GAUGE_BUSY_PCT,
    GAUGE_ECC_CORRECTED, /* both since the driver was loaded */
    GAUGE_ECC_UNCORRECTED,
    GAUGE_ECC_LIFETIME,   /* uncorrected, in the card's whole life */
    GAUGE_REPAIRS,        /* rows remapped, or pages retired, for uncorrected errors */
    GAUGE_REPAIR_PENDING, /* both 0 or 1 */
    GAUGE_REPAIR_FAILED,
    GAUGE_PCIE_WIDTH,
    GAUGE_PCIE_WIDTH_MAX,
    GAUGE_PCIE_GENERATION,
    GAUGE_PCIE_GENERATION_MAX,
    GAUGE_NVLINKS,
    GAUGE_NVLINKS_UP,
    GAUGE_COUNT
} HealthGauge;

typedef struct {
    uint32_t pid;
    uint64_t bytes; /* 0 if unknown */
    ShortText name; /* empty for one in another container */
} CardProcess;

/* The distinct numbers of the driver's errors on a card, since it has been watched. */
typedef struct {
    bool is_watched;
    uint32_t count;
    uint32_t numbers[HEALTH_MOST_XIDS];
} Xids;

/* A gauge that the card does not have is a NaN, and a text is then empty. */
typedef struct {
    double gauges[GAUGE_COUNT];
    bool has_reasons, is_lost;
    uint64_t reasons;
    ShortText serial, firmware;
    ShortText trouble;      /* what NVML says is broken, in place of a count */
    uint32_t process_count; /* it may be more than are listed */
    CardProcess processes[HEALTH_MOST_PROCESSES];
    Xids xids;
} Health;

Health health_unknown(void);

typedef struct {
    char text[160];
} ReasonsText;

/* "power_cap hw_thermal", or "none". Being idle is left out. */
ReasonsText health_reasons_text(uint64_t reasons);

/* "48 63", "none", or nothing if they were not watched. */
ReasonsText health_xids_text(const Xids *xids);

/* The ClockReasons whose names are in the text. */
uint64_t health_reasons_named(const char *text);

/* "python (pid 41, 2.0 GiB)" */
void health_put_process(Text *out, const CardProcess *process);

/* ---- What NVML says of a card. A call can hang on a broken one, so only workers make them. ---- */

typedef struct {
#define DECLARE(name, ...) int32_t (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses): it declares `name`
    NVML_FUNCTIONS(DECLARE)
    NVML_OPTIONAL_FUNCTIONS(DECLARE)
#undef DECLARE
    void *card; /* NULL until one is chosen */
    void *events;
    Xids xids;
    char path[512];
    ShortText version;
} Nvml;

/* It stays open until the process ends. */
bool nvml_open(Nvml *nvml, Error *error);

/* NVML and CUDA number their devices differently, so a card is only ever found by its UUID. A MIG instance's
 * gives the card that it is a part of. The error is an ERROR_FAULT if NVML says that some card is broken. */
bool nvml_choose(Nvml *nvml, const char *uuid, Error *error);

/* The second gives the chosen card's Xids since the first. */
void nvml_watch_xids(Nvml *nvml);
Xids nvml_xids(Nvml *nvml);

/* It has no Xids. */
Health nvml_health(const Nvml *nvml);

/* Gives the ClockReasons, or none if they cannot be read. */
uint64_t nvml_reasons(const Nvml *nvml);

#endif
