#include "engine/jobs/parts/suspects.h"

#include <inttypes.h>
#include <stdlib.h>

uint32_t sms_count(const SmSet *sms) {
    uint32_t count = 0;
    for (uint32_t sm = 0; sm < SS_MOST_SMS; ++sm) {
        count += sms->has[sm];
    }
    return count;
}

void sms_join(SmSet *sms, const SmSet *more) {
    for (uint32_t sm = 0; sm < SS_MOST_SMS; ++sm) {
        sms->has[sm] |= more->has[sm];
    }
}

Text sms_cell(const SmSet *sms) {
    Text cell = {0};
    for (uint32_t sm = 0; sm < SS_MOST_SMS; ++sm) {
        if (sms->has[sm]) {
            text_printf(&cell, "%s%u", cell.length > 0 ? " " : "", sm);
        }
    }
    return cell;
}

void sms_read(SmSet *sms, const char *cell) {
    ShortText word;
    for (uint64_t sm = 0; text_split(&cell, " ", word.text, sizeof word.text);) {
        if (text_to_u64(word.text, &sm) && sm < SS_MOST_SMS) {
            sms->has[sm] = true;
        }
    }
}

void sms_put_words(const SmSet *sms, Text *out) {
    enum { MOST_NAMED = 12 };
    const uint32_t count = sms_count(sms);
    text_put(out, count == 1 ? "SM" : "SMs");
    for (uint32_t sm = 0, named = 0; sm < SS_MOST_SMS && named < MOST_NAMED; ++sm) {
        if (sms->has[sm]) {
            ++named;
            text_printf(out, "%s %u", named == 1 ? "" : named == count ? " and" : ",", sm);
        }
    }
    if (count > MOST_NAMED) {
        text_printf(out, " and %u more", count - MOST_NAMED);
    }
}

static uint64_t gap_after(const Range *range) {
    return range[1].begin - MIN(range[1].begin, range->end);
}

void ranges_add(Ranges *ranges, Range range) {
    enum { NEAR_BYTES = 4096 };
    Range *const all = ranges->ranges;
    uint32_t place = ranges->count++;
    for (; place > 0 && all[place - 1].begin > range.begin; --place) {
        all[place] = all[place - 1];
    }
    all[place] = range;
    while (ranges->count > 1) {
        uint32_t nearest = 0;
        for (uint32_t i = 1; i + 1 < ranges->count; ++i) {
            nearest = gap_after(&all[i]) < gap_after(&all[nearest]) ? i : nearest;
        }
        if (gap_after(&all[nearest]) > NEAR_BYTES && ranges->count <= MOST_RANGES) {
            return;
        }
        all[nearest].end = MAX(all[nearest].end, all[nearest + 1].end);
        --ranges->count;
        memmove(&all[nearest + 1], &all[nearest + 2], (ranges->count - nearest - 1) * sizeof *all);
    }
}

Text ranges_cell(const Ranges *ranges) {
    Text cell = {0};
    for (uint32_t i = 0; i < ranges->count; ++i) {
        text_printf(&cell, "%s%#" PRIx64 "-%#" PRIx64, i > 0 ? " " : "", ranges->ranges[i].begin,
                    ranges->ranges[i].end - 1);
    }
    return cell;
}

uint64_t address_read(const char *cell) {
    return strtoull(cell, NULL, 16);
}

void ranges_read(Ranges *ranges, const char *cell) {
    for (ShortText word; text_split(&cell, " ", word.text, sizeof word.text);) {
        const char *const dash = strchr(word.text, '-');
        const Range range = {address_read(word.text), dash != NULL ? address_read(dash + 1) + 1 : 0};
        if (range.begin < range.end) {
            ranges_add(ranges, range);
        }
    }
}

void ranges_put_words(const Ranges *ranges, uint64_t start, Text *out) {
    enum { MOST_NAMED = 2 };
    text_put(out, "addresses");
    for (uint32_t i = 0; i < MIN(ranges->count, MOST_NAMED); ++i) {
        const Range range = ranges->ranges[i];
        text_printf(out, "%s %#" PRIx64 " to %#" PRIx64, i > 0 ? " and" : "", range.begin, range.end - 1);
        if (start != 0 && start <= range.begin) {
            text_printf(out, " (%s, %s into what was checked)", bytes_text(range.end - range.begin).text,
                        bytes_text(range.begin - start).text);
        }
    }
    if (ranges->count > MOST_NAMED) {
        text_printf(out, " and %u more ranges", ranges->count - MOST_NAMED);
    }
}
