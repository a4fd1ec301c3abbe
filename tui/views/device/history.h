/* A card's temperature, power and clock since the Device view came into sight, and their graphs. */
#ifndef TUI_VIEWS_DEVICE_HISTORY_H
#define TUI_VIEWS_DEVICE_HISTORY_H

#include "engine/jobs/monitor/monitor.h"
#include "tui/screen/draw.h"

enum { HISTORY_GAUGES = 3, HISTORY_POINTS = 256 };

/* It starts as {0}. Once it is full, neighbouring points merge, so it always covers the whole time. */
typedef struct {
    double points[HISTORY_POINTS][HISTORY_GAUGES]; /* the worst of each one's readings */
    uint32_t count, halvings;
    uint64_t readings;
    double began, ended;
} History;

void history_add_reading(History *history, const Reading *reading);

/* Each graph has `height` rows. Returns the rows below. */
Rect history_draw(const History *history, Rect rect, int32_t height);

#endif
