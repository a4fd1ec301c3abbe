#include "engine/timing/gpu_watch.h"

#include "util/clock.h"

#include <unistd.h>

/* The driver gives each program about 2 ms at a time, so listening for three times that meets another at least twice.
 */
enum { LISTEN_US = 6000, MOST_NAMED = 3 };
enum { REPORT_STALLS, REPORT_STALLED_US, REPORT_WORDS };

#define FRESH_SECONDS 0.2

static const char *const kinds[] = {"", "busy", "throttled"};
const Names DISTURBANCE_NAMES = NAMES_OF("disturbance", kinds);

/* A desktop's compositor stays under the share, and one hiccup of the host under the count. */
#define BUSY_SHARE 0.1
#define LEAST_STALLS 2
#define LOW_CLOCK 0.75

Disturbance disturbance_of(const Signs *signs, double clock_mhz, double rated_mhz) {
    const double share = signs->stalled_us / (signs->stalled_us + signs->watched_us);
    const bool is_low = clock_mhz > 0 && clock_mhz < LOW_CLOCK * rated_mhz;
    Disturbance found = {DISTURBED_THROTTLED, ""};
    if (signs->stalls >= LEAST_STALLS && share >= BUSY_SHARE) {
        found.kind = DISTURBED_BUSY;
        FORMAT(found.detail, "the GPU was busy: another program took about %.0f%% of its time", 100 * share);
    } else if ((signs->reasons & REASONS_OF_DISTRESS) != 0) {
        FORMAT(found.detail, "the GPU was throttled: %s", health_reasons_text(signs->reasons).text);
    } else if (is_low && (!signs->has_reasons || (signs->reasons & REASON_POWER_CAP) != 0)) {
        FORMAT(found.detail, "the GPU was throttled%s: its SMs ran at %.0f of their rated %.0f MHz",
               signs->has_reasons ? " by its power cap" : "", clock_mhz, rated_mhz);
    } else {
        found.kind = DISTURBED_NOT;
        if (is_low) { /* clocks that someone has fixed treat all contestants alike */
            FORMAT(found.detail, "the SMs ran at %.0f of their rated %.0f MHz throughout", clock_mhz, rated_mhz);
        }
    }
    return found;
}

bool gpu_watch_open(GpuWatch *watch, Gpu *gpu, Error *error) {
    Device *const device = &gpu->device;
    void *report = NULL;
    Error ignored;
    *watch = (GpuWatch){gpu};
    (void)(nvml_open(&watch->nvml, &ignored) && nvml_choose(&watch->nvml, device->info.uuid.text, &ignored));
    const bool ok = device->ops->allocate_staging(device, REPORT_WORDS * sizeof(uint32_t), &report, error);
    watch->report = report;
    return ok;
}

static bool listen_now(GpuWatch *watch, Error *error) {
    Gpu *const gpu = watch->gpu;
    uint64_t own_ns = LISTEN_US * UINT64_C(1000);
    uint64_t stall_ns = STALL_US * UINT64_C(1000);
    void *arguments[] = {&own_ns, &stall_ns, &watch->report};
    const bool has_nvml = watch->nvml.card != NULL;
    const uint64_t reasons = has_nvml ? nvml_reasons(&watch->nvml) : 0; /* first, while the load is recent */
    if (!gpu_launch_support(gpu, (SupportLaunch){SUPPORT_LISTEN, 1, 1, gpu->stream}, arguments, error) ||
        !gpu->device.ops->finish(&gpu->device, error)) {
        return false;
    }
    watch->latest =
        (Signs){LISTEN_US, watch->report[REPORT_STALLED_US], watch->report[REPORT_STALLS], has_nvml, reasons};
    watch->due = clock_seconds() + FRESH_SECONDS;
    return true;
}

bool gpu_watch_look(GpuWatch *watch, Signs *signs, Error *error) {
    if (clock_seconds() >= watch->due && !listen_now(watch, error)) {
        return false;
    }
    const Signs *const latest = &watch->latest;
    const bool repeats = latest->stalls == 1 && signs->stalls > 0; /* one hiccup must not count twice */
    signs->watched_us += latest->watched_us;
    signs->stalled_us += repeats ? 0 : latest->stalled_us;
    signs->stalls += repeats ? 0 : latest->stalls;
    signs->has_reasons = latest->has_reasons;
    signs->reasons |= latest->reasons;
    return true;
}

Disturbance gpu_watch_judge(const GpuWatch *watch, const Signs *signs, double clock_mhz) {
    Disturbance found = disturbance_of(signs, clock_mhz, watch->gpu->device.info.clock_khz / 1000.0);
    if (found.kind != DISTURBED_BUSY || watch->nvml.card == NULL) {
        return found;
    }
    const Health health = nvml_health(&watch->nvml);
    Text names = {0};
    for (uint32_t i = 0, named = 0; i < MIN(health.process_count, HEALTH_MOST_PROCESSES) && named < MOST_NAMED; ++i) {
        const CardProcess *const process = &health.processes[i];
        if (process->pid != (uint32_t)getpid() && process->name.text[0] != '\0') {
            text_put(&names, named++ == 0 ? "; it also runs " : ", ");
            health_put_process(&names, process);
        }
    }
    APPEND(found.detail, "%s", text_string(&names));
    text_free(&names);
    return found;
}

void gpu_watch_close(GpuWatch *watch) {
    if (watch->report != NULL) {
        watch->gpu->device.ops->release_staging(&watch->gpu->device, watch->report);
    }
}
