#include "engine/timing/disturbance.h"

#include "engine/health/health.h"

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
