/* A card's SMs and memory, each spot marked by what the tests of its parts found. */
#include "engine/jobs/parts/table.h"
#include "engine/report/svg.h"

#include <math.h>

const char *const SPOT_WORDS[SPOT_COUNT] = {"right", "suspect", "not checked", "checked, but the fault was not placed"};

static void map_memory(const Table *cards, size_t row, Spot checked, CardMap *map) {
    const uint64_t start = address_read(table_get(cards, row, COLUMN_MEMORY_START));
    const double spots = table_real(cards, row, COLUMN_MEMORY_CHECKED) * MAP_MEMORY_SPOTS / 100;
    uint64_t bytes = 0;
    Ranges ranges = {0};
    ranges_read(&ranges, table_get(cards, row, COLUMN_SUSPECT_ADDRESSES));
    (void)text_to_u64(table_get(cards, row, COLUMN_MEMORY_BYTES), &bytes);
    map->spot_bytes = bytes / MAP_MEMORY_SPOTS;
    for (uint32_t spot = 0; spot < MAP_MEMORY_SPOTS; ++spot) {
        const uint64_t begin = start + spot * map->spot_bytes;
        map->memory[spot] = spot + 0.5 <= spots ? checked : SPOT_UNCHECKED;
        for (uint32_t i = 0; i < ranges.count; ++i) {
            if (ranges.ranges[i].begin < begin + map->spot_bytes && begin < ranges.ranges[i].end) {
                map->memory[spot] = SPOT_SUSPECT;
            }
        }
    }
}

bool card_map(const Table *cards, size_t row, CardMap *map) {
    const bool is_unplaced =
        table_is(cards, row, COLUMN_DIAGNOSIS, "everywhere") || table_is(cards, row, COLUMN_DIAGNOSIS, "unclear");
    const Spot checked = is_unplaced ? SPOT_UNEXPLAINED : SPOT_SOUND;
    SmSet suspects = {{0}};
    SmSet unchecked = {{0}};
    sms_read(&suspects, table_get(cards, row, COLUMN_SUSPECT_SMS));
    sms_read(&unchecked, table_get(cards, row, COLUMN_UNCHECKED_SMS));
    map->sm_count = (uint32_t)fmin(fmax(table_real(cards, row, COLUMN_SM_COUNT), 0), SS_MOST_SMS);
    for (uint32_t sm = 0; sm < SS_MOST_SMS; ++sm) {
        map->sms[sm] = suspects.has[sm] ? SPOT_SUSPECT : unchecked.has[sm] ? SPOT_UNCHECKED : checked;
        map->sm_count = suspects.has[sm] ? MAX(map->sm_count, sm + 1) : map->sm_count;
    }
    map_memory(cards, row, checked, map);
    return table_filled(cards, row, COLUMN_SMS_CHECKED);
}

enum { LEFT = 64, PITCH = 30, SMS_IN_A_LINE = 33, BOX_HEIGHT = 17 };

static const char *const COLOURS[SPOT_COUNT] = {"#b7dfc2", "#f0655a", "#dde1e6", "#f5d38a"};

static void put_map(const CardMap *map, const char *title, Text *out) {
    const uint32_t lines = (map->sm_count + SMS_IN_A_LINE - 1) / SMS_IN_A_LINE;
    const double strip = SVG_LINE_HEIGHT * (lines + 0.5);
    const double width = (double)PITCH * SMS_IN_A_LINE / MAP_MEMORY_SPOTS;
    bool is_used[SPOT_COUNT] = {false};
    svg_begin(out, title, true, SVG_PAGE_WIDTH, strip + 3 * SVG_LINE_HEIGHT);
    svg_text(out, 0, BOX_HEIGHT - 4, "start", "SMs");
    for (uint32_t sm = 0; sm < map->sm_count; ++sm) {
        const uint32_t line = sm / SMS_IN_A_LINE;
        const SvgBox box = {LEFT + PITCH * (sm % SMS_IN_A_LINE), SVG_LINE_HEIGHT * line, PITCH - 2, BOX_HEIGHT};
        svg_box(out, box, COLOURS[map->sms[sm]], 1, short_printf("SM %u: %s", sm, SPOT_WORDS[map->sms[sm]]).text);
        svg_text(out, box.x + box.width / 2, box.y + BOX_HEIGHT - 4, "middle", short_printf("%u", sm).text);
        is_used[map->sms[sm]] = true;
    }
    svg_text(out, 0, strip + BOX_HEIGHT - 4, "start", "Memory");
    for (uint32_t spot = 0; spot < MAP_MEMORY_SPOTS; ++spot) {
        const ShortText from = bytes_text(spot * map->spot_bytes);
        const SvgBox box = {LEFT + width * spot, strip, width - 2, BOX_HEIGHT};
        svg_box(out, box, COLOURS[map->memory[spot]], 1,
                short_printf("from %s: %s", from.text, SPOT_WORDS[map->memory[spot]]).text);
        if (spot % 8 == 0) {
            svg_text(out, box.x, strip + SVG_LINE_HEIGHT + 11, "start", from.text);
        }
        is_used[map->memory[spot]] = true;
    }
    for (uint32_t spot = 0, x = LEFT; spot < SPOT_COUNT; ++spot) {
        if (is_used[spot]) {
            svg_box(out, (SvgBox){x, strip + 2 * SVG_LINE_HEIGHT + 4, 12, 12}, COLOURS[spot], 1, SPOT_WORDS[spot]);
            svg_text(out, x + 16, strip + 2 * SVG_LINE_HEIGHT + 14, "start", SPOT_WORDS[spot]);
            x += 4 * PITCH;
        }
    }
    svg_end(out);
}

void card_maps_put(Report *page, const Table *cards) {
    enum { MOST_MAPS = 8 };
    uint32_t count = 0;
    for (size_t row = 0; row < cards->rows; ++row) {
        CardMap map;
        if (card_map(cards, row, &map) && count++ < MOST_MAPS) {
            if (count == 1) {
                report_heading(page, "Map");
            }
            put_map(&map, row_card(cards, row).text, page->out);
        }
    }
    if (count > MOST_MAPS) {
        report_paragraph(page, "Only the %d cards that did worst are drawn.", MOST_MAPS);
    }
}
