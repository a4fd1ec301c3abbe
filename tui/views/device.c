/* The Device view: the GPUs and the emulator, the libraries, and what is missing. */
#include "engine/emu/emulator.h"
#include "engine/jobs/probe/probe.h"
#include "tui/screen/work.h"
#include "tui/views/views.h"

/* Empty until the devices have been found. */
static const Table *table_of(const App *app, const View *view) {
    Table *const table = view->own;
    if (table->rows == 0 && !app_is_probing(app)) {
        table_free(table);
        *table = probe_table(&app->inventory);
    }
    return table;
}

/* The table starts with a row for each GPU, or one that says there is none, and then the emulator's. */
static bool device_at(const App *app, int32_t row, DeviceInfo *device) {
    const uint32_t gpus = app->inventory.gpu_count;
    *device = (uint32_t)row < gpus ? app->inventory.gpus[row] : emulator_info(app->sm);
    return (uint32_t)row < gpus || (uint32_t)row == MAX(gpus, 1);
}

static void describe(const App *app, const Table *table, int32_t row, Text *out) {
    DeviceInfo device;
    text_printf(out, "detail\t%s\n", table_get(table, (size_t)row, COLUMN_DETAIL));
    if (device_at(app, row, &device)) {
        const SmLimits *const limits = &device.limits;
        text_printf(out, "size\t%u SMs of sm_%u, %s of memory\n", device.sm_count, limits->sm,
                    bytes_text(device.memory_bytes).text);
        text_printf(out, "an SM holds\t%u threads, %u blocks, %s of shared memory (%s a block)\n",
                    limits->threads_per_sm, limits->blocks_per_sm, bytes_text(limits->shared_per_sm).text,
                    bytes_text(limits->shared_per_block).text);
    }
}

static void draw_view(App *app, View *view, Rect body) {
    const Table *const table = table_of(app, view);
    Cursor *const cursor = &view->cursor;
    const int32_t count = (int32_t)table->rows;
    if (count == 0) {
        (void)draw(body, 1, 1, STYLE_PLAIN, "Looking for a GPU...");
        return;
    }
    const Panes panes = layout_panes(body, 76, count + 1);
    (void)draw(panes.main, 1, 0, STYLE_TITLE, "%-11s%-9s%s", "Component", "Status", "Name or version");
    cursor->area = rect_rows(panes.main, 1, count);
    cursor->top = layout_scroll(cursor->top, cursor->row, cursor->area.height, count);
    for (int32_t line = cursor->top; line < count; ++line) {
        const size_t row = (size_t)line;
        const char *const status = table_get(table, row, COLUMN_STATUS);
        DeviceInfo device;
        const bool used = app->has_device && device_at(app, line, &device) &&
                          device.choice.emulated == app->device.choice.emulated &&
                          device.choice.index == app->device.choice.index;
        (void)draw(cursor->area, 0, line - cursor->top, line == cursor->row ? STYLE_CURSOR : style_of_word(status),
                   "%c%-11s%-9s%s%s%s", line == cursor->row ? '>' : ' ', table_get(table, row, COLUMN_COMPONENT),
                   status, table_get(table, row, COLUMN_NAME), table_get(table, row, COLUMN_VERSION),
                   used ? "  (in use)" : "");
    }
    Text detail = {0};
    describe(app, table, cursor->row, &detail);
    (void)draw_paragraphs(draw_title(panes.side, table_get(table, (size_t)cursor->row, COLUMN_COMPONENT)), 0,
                          STYLE_PLAIN, text_string(&detail));
    text_free(&detail);
}

static void move(App *app, View *view, Move move) {
    (void)cursor_move(&view->cursor, move, (int32_t)table_of(app, view)->rows);
}

static void use_device(App *app, View *view) {
    DeviceInfo device;
    if (!app_is_probing(app) && device_at(app, view->cursor.row, &device)) {
        work_use_device(app, device.choice);
    }
}

static bool make_table(App *app, View *view, Table *table, Error *error) {
    (void)view;
    *table = app_is_probing(app) ? table_bare(TABLE_DEVICES) : probe_table(&app->inventory);
    return table_ok(table, error);
}

static void close_view(View *view) {
    table_free(view->own);
}

static const Binding bindings[] = {
    {RANK_MAIN, {INPUT_ENTER}, "Enter", "use", "run kernels on this device", use_device},
    {RANK_COUNT},
};

const ViewOps DEVICE_VIEW = {.title = "Device",
                             .traits = TRAIT_EXPORTS,
                             .state_bytes = sizeof(Table),
                             .bindings = bindings,
                             .draw = draw_view,
                             .move = move,
                             .close = close_view,
                             .table = make_table};
