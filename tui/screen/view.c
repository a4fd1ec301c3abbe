#include "tui/screen/view.h"

bool cursor_move(Cursor *cursor, Move move, int32_t count) {
    const int32_t page = MAX(cursor->area.height - 1, 1);
    const int32_t steps[] = {[MOVE_UP] = -1,          [MOVE_DOWN] = 1,      [MOVE_PAGE_UP] = -page,
                             [MOVE_PAGE_DOWN] = page, [MOVE_HOME] = -count, [MOVE_END] = count};
    const int32_t step = steps[move];
    cursor->row = MAX(MIN(cursor->row + step, count - 1), 0);
    return step != 0;
}
