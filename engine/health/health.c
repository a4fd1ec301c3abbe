#include "engine/health/health.h"

#include <math.h>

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
