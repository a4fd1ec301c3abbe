#include "tui/screen/layout.h"

#include "util/text.h"

enum { LEAST_SIDE_WIDTH = 50, LEAST_SIDE_HEIGHT = 10, GAP = 2 };

Frame layout_frame(int32_t width, int32_t height) {
    const Rect screen = {0, 0, width, height};
    return (Frame){width < LAYOUT_LEAST_WIDTH || height < LAYOUT_LEAST_HEIGHT,
                   rect_rows(screen, 0, 1),
                   rect_rows(screen, 1, 1),
                   rect_rows(screen, 2, height - 4),
                   rect_rows(screen, height - 2, 1),
                   rect_rows(screen, height - 1, 1)};
}

Panes layout_panes(Rect body, int32_t main_width, int32_t main_height) {
    Panes panes = {body, body, body.width >= LAYOUT_WIDE};
    if (panes.beside) {
        panes.main.width = MIN(main_width, body.width - LEAST_SIDE_WIDTH - GAP);
        panes.side.x += panes.main.width + GAP;
        panes.side.width -= panes.main.width + GAP;
    } else {
        panes.main = rect_rows(body, 0, MIN(main_height, body.height - MAX(LEAST_SIDE_HEIGHT, body.height * 2 / 5)));
        panes.side = rect_rows(body, panes.main.height, body.height);
    }
    return panes;
}

Rect rect_rows(Rect rect, int32_t first, int32_t count) {
    first = MIN(MAX(first, 0), rect.height);
    return (Rect){rect.x, rect.y + first, rect.width, MAX(MIN(count, rect.height - first), 0)};
}

Rect rect_column(Rect rect, int32_t index, int32_t count) {
    const int32_t start = (rect.width + GAP) * index / count;
    return (Rect){rect.x + start, rect.y, (rect.width + GAP) * (index + 1) / count - start - GAP, rect.height};
}

bool rect_holds(Rect rect, int32_t x, int32_t y) {
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

int32_t layout_scroll(int32_t top, int32_t cursor, int32_t room, int32_t count) {
    top = MAX(MIN(top, cursor), cursor - room + 1);
    return MAX(MIN(top, count - room), 0);
}

bool cursor_move(Cursor *cursor, Move move, int32_t count) {
    const int32_t page = MAX(cursor->area.height - 1, 1);
    const int32_t steps[] = {[MOVE_UP] = -1,          [MOVE_DOWN] = 1,      [MOVE_PAGE_UP] = -page,
                             [MOVE_PAGE_DOWN] = page, [MOVE_HOME] = -count, [MOVE_END] = count};
    const int32_t step = steps[move];
    cursor->row = MAX(MIN(cursor->row + step, count - 1), 0);
    return step != 0;
}
