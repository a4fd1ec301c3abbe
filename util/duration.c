#include "util/duration.h"

#include "util/text.h"

#include <math.h>
#include <stdlib.h>

bool duration_parse(const char *text, double *seconds, Error *error) {
    enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"sec", 1}, {"m", MINUTE}, {"min", MINUTE}, {"h", HOUR}, {"d", DAY}};
    char *unit = NULL;
    const double number = strtod(text, &unit);
    *seconds = 0;
    for (size_t i = 0; i < COUNT_OF(units); ++i) {
        *seconds = text_same(unit + strspn(unit, " "), units[i].name) ? number * units[i].seconds : *seconds;
    }
    return (*seconds > 0 && *seconds <= 7 * DAY) ||
           FAIL(error, ERROR_INPUT, "'%.60s' is not a time of up to a week, such as 90s, 10m or 2h", text);
}

ShortText time_text(double us) {
    if (isnan(us)) {
        return (ShortText){""};
    }
    return fabs(us) >= 1000 ? short_printf("%.3f ms", us / 1000) : short_printf("%.2f us", us);
}
