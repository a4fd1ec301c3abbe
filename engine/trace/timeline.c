#include "engine/trace/trace.h"

void timeline_cut(Timeline *timeline, const SmTrace *sm) {
    *timeline = (Timeline){sm->algorithm, sm->sm, sm->slots};
    for (size_t i = 0; i < sm->count; ++i) {
        if (i < TIMELINE_FIRST_TILES || i + TIMELINE_LAST_TILES >= sm->count) {
            timeline->tiles[timeline->count++] = sm->tiles[i];
        }
    }
}

uint32_t timeline_end_ns(const Timeline *timeline) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < timeline->count; ++i) {
        end = MAX(end, timeline->tiles[i].at[SS_MARK_WRITTEN]);
    }
    return end;
}

void timeline_choose(Timeline *timeline, const Trace *trace) {
    *timeline = (Timeline){0};
    for (size_t i = 0; i < trace->sms.count; ++i) {
        Timeline other;
        timeline_cut(&other, LIST_AT(&trace->sms, const SmTrace, i));
        if (timeline_end_ns(&other) > timeline_end_ns(timeline)) {
            *timeline = other;
        }
    }
}

SmTrace timeline_trace(const Timeline *timeline) {
    return (SmTrace){timeline->algorithm, timeline->sm, timeline->slots, timeline->count, timeline->tiles};
}

void timeline_write(const Timeline *timeline, Text *cell) {
    if (timeline->count > 0) {
        text_printf(cell, "%s %u %u %u", names_at(&ALGORITHM_NAMES, timeline->algorithm), timeline->sm, timeline->slots,
                    timeline->count);
    }
    for (const TileTimes *tile = timeline->tiles; tile < timeline->tiles + timeline->count; ++tile) {
        const uint32_t begun = tile->at[SS_MARK_BEGUN];
        text_printf(cell, "/%u %u %u %u", tile->tile, tile->turn, tile->slot, begun);
        for (SsMark mark = SS_MARK_BEGUN + 1; mark < SS_MARK_COUNT; ++mark) {
            text_printf(cell, " %u", MAX(tile->at[mark], begun) - begun);
        }
    }
}

static bool take_number(const char **cursor, uint32_t limit, uint32_t *number) {
    ShortText word;
    uint64_t value = 0;
    const bool ok =
        text_split(cursor, " /", word.text, sizeof word.text) && text_to_u64(word.text, &value) && value < limit;
    *number = (uint32_t)value;
    return ok;
}

static bool take_tile(const char **cursor, uint32_t slots, TileTimes *tile) {
    bool ok = take_number(cursor, INT32_MAX, &tile->tile) && take_number(cursor, INT32_MAX, &tile->turn) &&
              take_number(cursor, slots, &tile->slot);
    for (SsMark mark = 0; ok && mark < SS_MARK_COUNT; ++mark) {
        ok = take_number(cursor, INT32_MAX, &tile->at[mark]);
        tile->at[mark] += mark != SS_MARK_BEGUN ? tile->at[SS_MARK_BEGUN] : 0;
    }
    return ok;
}

bool timeline_parse(Timeline *timeline, const char *cell) {
    ShortText word;
    uint32_t algorithm = 0;
    uint32_t count = 0;
    *timeline = (Timeline){0};
    bool ok = text_split(&cell, " ", word.text, sizeof word.text) &&
              names_find(&ALGORITHM_NAMES, word.text, &algorithm) && take_number(&cell, INT32_MAX, &timeline->sm) &&
              take_number(&cell, TRACE_MOST_SLOTS + 1, &timeline->slots) &&
              take_number(&cell, TIMELINE_TILES + 1, &count);
    timeline->algorithm = (Algorithm)algorithm;
    while (ok && cell != NULL) {
        ok = timeline->count < TIMELINE_TILES && take_tile(&cell, timeline->slots, &timeline->tiles[timeline->count++]);
    }
    timeline->count = ok && timeline->count == count ? count : 0;
    return timeline->count > 0;
}
