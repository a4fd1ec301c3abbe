/* The Device view: the GPUs and the emulator, the libraries, and what is missing. It also signs off. */
#include "engine/emu/emulator.h"
#include "engine/jobs/parts/table.h"
#include "engine/jobs/probe/probe.h"
#include "tui/views/device/work.h"
#include "tui/views/views.h"

#include <math.h>

enum { LEAST_DETAIL_LINES = 7, TALL_BODY = 36 };

/* The table is empty until the devices have been found. */
static const Table *table_of(const App *app, const View *view) {
    Table *const table = &devices_of(view)->table;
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

/* Returns NULL unless the row is a GPU's. */
static const Monitor *monitor_at(const View *view, int32_t row) {
    return (uint32_t)row < devices_of(view)->monitor_count ? &devices_of(view)->monitors[row] : NULL;
}

static ShortText reading(const Health *health, HealthGauge gauge, const char *unit) {
    return isnan(health->gauges[gauge]) ? (ShortText){"?"} : short_printf("%.0f%s", health->gauges[gauge], unit);
}

static void describe_health(const Monitor *monitor, Text *out) {
    const Health *const health = &monitor->latest.health;
    if (monitor->missing.kind != ERROR_NONE || monitor->latest.begun == 0 || health->is_lost) {
        const char *const silence = health->is_lost ? "NVML has lost this card" : "reading...";
        text_printf(out, "sensors\t%s\n", monitor->missing.kind != ERROR_NONE ? monitor->missing.message : silence);
        return;
    }
    text_printf(out, "now\t%s, %s of %s, %s busy; SMs %s, memory %s\n", reading(health, GAUGE_CELSIUS, " C").text,
                reading(health, GAUGE_WATTS, "").text, reading(health, GAUGE_WATT_LIMIT, " W").text,
                reading(health, GAUGE_BUSY_PCT, "%").text, reading(health, GAUGE_SM_MHZ, " MHz").text,
                reading(health, GAUGE_MEMORY_MHZ, " MHz").text);
    text_printf(out, "throttle\t%s\n", health->has_reasons ? health_reasons_text(health->reasons).text : "?");
    text_printf(out, "links\tPCIe generation %s of %s, %s of %s lanes", reading(health, GAUGE_PCIE_GENERATION, "").text,
                reading(health, GAUGE_PCIE_GENERATION_MAX, "").text, reading(health, GAUGE_PCIE_WIDTH, "").text,
                reading(health, GAUGE_PCIE_WIDTH_MAX, "").text);
    if (health->gauges[GAUGE_NVLINKS] > 0) {
        text_printf(out, "; %.0f of %.0f NVLinks", health->gauges[GAUGE_NVLINKS_UP], health->gauges[GAUGE_NVLINKS]);
    }
    text_printf(out, "%s%s\n", health->xids.count > 0 ? "\nXid events\t" : "",
                health->xids.count > 0 ? health_xids_text(&health->xids).text : "");
    text_printf(out, "ECC errors\t%s corrected, %s uncorrected%s\nprocesses\t",
                reading(health, GAUGE_ECC_CORRECTED, "").text, reading(health, GAUGE_ECC_UNCORRECTED, "").text,
                health->gauges[GAUGE_REPAIR_FAILED] > 0    ? "; row remapping has failed"
                : health->gauges[GAUGE_REPAIR_PENDING] > 0 ? "; a repair waits for a reset"
                                                           : "");
    for (uint32_t i = 0; i < MIN(health->process_count, HEALTH_MOST_PROCESSES); ++i) {
        text_put(out, i > 0 ? ", " : "");
        health_put_process(out, &health->processes[i]);
    }
    text_printf(out, "%s\nfirmware\t%s; serial %s\n",
                health->process_count == 0                      ? "none"
                : health->process_count > HEALTH_MOST_PROCESSES ? ", and more"
                                                                : "",
                health->firmware.text, health->serial.text[0] != '\0' ? health->serial.text : "unknown");
}

/* Finds the device's row among the last sign-off's verdicts; false if it has none. */
static bool find_verdict(const View *view, const DeviceInfo *device, size_t *row) {
    const Table *const verdicts = &devices_of(view)->verdicts;
    for (*row = 0; *row < verdicts->rows; ++*row) {
        if (table_is(verdicts, *row, COLUMN_UUID, device->uuid.text) && !row_is_gap(verdicts, *row)) {
            return true;
        }
    }
    return false;
}

/* Draws what a sign-off is doing with the device or has found, then its readings. */
static void draw_state(const View *view, const DeviceInfo *device, const Monitor *monitor, Rect line, int32_t x) {
    const Devices *const devices = devices_of(view);
    size_t row = 0;
    for (uint32_t i = 0; i < devices->signoff.count; ++i) {
        if (strcmp(devices->signoff.cards[i].provenance.device.uuid.text, device->uuid.text) == 0) {
            x = draw(line, x, 0, STYLE_WARN, "  %s", card_progress(&devices->signoff.cards[i]).text);
        }
    }
    if (find_verdict(view, device, &row)) {
        const char *const verdict = table_get(&devices->verdicts, row, COLUMN_VERDICT);
        x = draw(line, x, 0, style_of_word(verdict), "  %s", verdict);
    }
    if (monitor != NULL && monitor->latest.begun != 0 && monitor_is_running(monitor)) {
        const Health *const health = &monitor->latest.health;
        (void)draw(line, x, 0, (health->reasons & REASONS_OF_DISTRESS) != 0 ? STYLE_BAD : STYLE_FAINT, "  %s  %s  %s",
                   reading(health, GAUGE_CELSIUS, " C").text, reading(health, GAUGE_WATTS, " W").text,
                   reading(health, GAUGE_SM_MHZ, " MHz").text);
    }
}

static void describe(const App *app, const View *view, int32_t row, Text *out) {
    static const Column findings[] = {COLUMN_OUTLIER, COLUMN_DETAIL, COLUMN_NOTES};
    const Table *const table = table_of(app, view);
    const Table *const verdicts = &devices_of(view)->verdicts;
    DeviceInfo device;
    size_t judged = 0;
    const bool has_verdict = device_at(app, row, &device) && find_verdict(view, &device, &judged);
    for (size_t i = 0; has_verdict && i < COUNT_OF(findings); ++i) {
        if (table_filled(verdicts, judged, findings[i])) {
            text_printf(out, "%s\t%s\n",
                        findings[i] == COLUMN_NOTES ? "notes" : table_get(verdicts, judged, COLUMN_VERDICT),
                        table_get(verdicts, judged, findings[i]));
        }
    }
    for (size_t gap = 0; has_verdict && gap < verdicts->rows; ++gap) {
        if (row_is_gap(verdicts, gap)) {
            text_printf(out, "unseen GPUs\t%s\n", table_get(verdicts, gap, COLUMN_DETAIL));
        }
    }
    if (monitor_at(view, row) != NULL) {
        describe_health(monitor_at(view, row), out);
    }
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

static void put_jobs(const App *app, Text *out) {
    static const struct {
        const char *name;
        bool times;
        ComponentId also; /* COMPONENT_COUNT if it needs no more than its device does */
    } jobs[] = {{"verify", false, COMPONENT_COUNT},
                {"--op-file", false, COMPONENT_CC},
                {"compare", true, COMPONENT_COUNT},
                {"tune, why", true, COMPONENT_COUNT},
                {"running CUB", true, COMPONENT_TREE}};
    const Component *const parts = app->inventory.components;
    for (size_t i = 0; i < COUNT_OF(jobs); ++i) {
        DeviceInfo device;
        Error error;
        const bool ok = inventory_choose(&app->inventory, app->device.choice, jobs[i].times, &device, &error) &&
                        (jobs[i].also == COMPONENT_COUNT || parts[jobs[i].also].present ||
                         FAIL(&error, ERROR_UNAVAILABLE, "%s", parts[jobs[i].also].detail));
        text_printf(out, "%s\t%s%s\n", jobs[i].name, ok ? "yes" : "no: ", ok ? "" : error.message);
    }
    text_printf(out, "asking CUB\t%s%s\n", parts[COMPONENT_TREE].present ? "yes" : "no: ",
                parts[COMPONENT_TREE].present ? "" : parts[COMPONENT_TREE].detail);
}

static void put_sms(const App *app, Text *out) {
    text_put(out, "\tthreads  blocks  shared memory  lookahead\n");
    for (uint32_t i = 0; i < sm_known_count(); ++i) {
        const SmLimits limits = app_limits(app, sm_known_at(i));
        const char *const copies = limits.sm >= SM_FIRST_BULK ? "with bulk copies" : "with cp.async";
        text_printf(out, "sm_%u%s\t%7u  %6u  %13s  %s\n", limits.sm, limits.sm == app->sm ? " *" : "",
                    limits.threads_per_sm, limits.blocks_per_sm, bytes_text(limits.shared_per_sm).text,
                    limits.sm >= SM_FIRST_ASYNC ? copies : "none");
    }
}

static void put_files(const App *app, Text *out) {
    text_printf(out, "your rules\t%s\nkernels\t%s\n", folder_of_config().text, folder_of_cache().text);
    for (size_t i = 0; i < app->layers.profiles.count; ++i) {
        const Profile *const profile = LIST_AT(&app->layers.profiles, const Profile, i);
        text_printf(out, "layer %zu\t%s, with %zu rules\n", i + 1, profile->name, profile->rules.count);
    }
}

/* Draws as many panes as fit: which jobs can run, what each SM offers, and where the user's files are. */
static void draw_machine(const App *app, Rect rect) {
    static const struct {
        const char *title;
        void (*put)(const App *app, Text *out);
    } panes[] = {{"What can run on the device in use", put_jobs},
                 {"What one SM holds; * is chosen", put_sms},
                 {"Files", put_files}};
    for (size_t i = 0; i < COUNT_OF(panes) && rect.height > 1; ++i) {
        Text text = {0};
        panes[i].put(app, &text);
        rect = draw_pane(rect, panes[i].title, &text, rect.height);
    }
}

/* One character is one SM, or a 64th of the memory. Returns the rows below. */
static Rect draw_map(const Table *verdicts, size_t row, Rect rect) {
    enum { LEFT = 12, SMS_IN_A_LINE = 50, SMS_IN_A_GROUP = 10 };
    static const Style styles[SPOT_COUNT] = {STYLE_GOOD, STYLE_BAD, STYLE_FAINT, STYLE_WARN};
    const char *const marks[SPOT_COUNT] = {glyph(GLYPH_PASS), "X", "-", "?"};
    CardMap map;
    char title[160];
    if (!card_map(verdicts, row, &map)) {
        return rect;
    }
    FORMAT(title, "Map: %s right, X suspect, - not checked, ? the fault was not placed", marks[SPOT_SOUND]);
    const Rect area = draw_title(rect, title);
    int32_t y = -1;
    for (uint32_t sm = 0; sm < map.sm_count; ++sm) {
        const int32_t place = (int32_t)(sm % SMS_IN_A_LINE);
        if (place == 0) {
            (void)draw(area, 0, ++y, STYLE_FAINT, "SM %u", sm);
        }
        (void)draw(area, LEFT + place + place / SMS_IN_A_GROUP, y, styles[map.sms[sm]], "%s", marks[map.sms[sm]]);
    }
    (void)draw(area, 0, ++y, STYLE_FAINT, "memory");
    for (int32_t spot = 0; spot < MAP_MEMORY_SPOTS; ++spot) {
        (void)draw(area, LEFT + spot, y, styles[map.memory[spot]], "%s", marks[map.memory[spot]]);
    }
    return rect_rows(rect, y + 2, rect.height);
}

static void draw_view(App *app, View *view, Rect body) {
    const Table *const table = table_of(app, view);
    Cursor *const cursor = &view->cursor;
    const int32_t count = (int32_t)table->rows;
    if (count == 0) {
        (void)draw(body, 1, 1, STYLE_PLAIN, "Looking for a GPU...");
        return;
    }
    const int32_t share = devices_of(view)->verdicts.rows > 0 ? 4 : 2; /* a verdict needs the room */
    const Rect list = rect_rows(body, 0, MIN(count + 1, body.height / share));
    (void)draw(list, 1, 0, STYLE_TITLE, "%-11s%-9s%s", "Component", "Status", "Name or version");
    cursor->area = rect_rows(list, 1, count);
    cursor->top = layout_scroll(cursor->top, cursor->row, cursor->area.height, count);
    for (int32_t line = cursor->top; line < count; ++line) {
        const size_t row = (size_t)line;
        const char *const status = table_get(table, row, COLUMN_STATUS);
        const ShortText component = row < app->inventory.gpu_count
                                        ? short_printf("gpu %zu", row)
                                        : short_printf("%s", table_get(table, row, COLUMN_COMPONENT));
        DeviceInfo device;
        const bool used = app->has_device && device_at(app, line, &device) &&
                          device.choice.emulated == app->device.choice.emulated &&
                          device.choice.index == app->device.choice.index;
        const int32_t x =
            draw(cursor->area, 0, line - cursor->top, line == cursor->row ? STYLE_CURSOR : style_of_word(status),
                 "%c%-11s%-9s%s%s%s", line == cursor->row ? '>' : ' ', component.text, status,
                 table_get(table, row, COLUMN_NAME), table_get(table, row, COLUMN_VERSION), used ? "  (in use)" : "");
        if (device_at(app, line, &device) && line - cursor->top < cursor->area.height) {
            draw_state(view, &device, monitor_at(view, line), rect_rows(cursor->area, line - cursor->top, 1), x);
        }
    }
    Text detail = {0};
    describe(app, view, cursor->row, &detail);
    Rect rest = rect_rows(body, list.height, body.height);
    DeviceInfo chosen;
    size_t judged = 0;
    if (device_at(app, cursor->row, &chosen) && find_verdict(view, &chosen, &judged)) {
        rest = draw_map(&devices_of(view)->verdicts, judged, rest);
    }
    const bool has_graphs =
        monitor_at(view, cursor->row) != NULL && rest.height >= LEAST_DETAIL_LINES + 1 + HISTORY_GAUGES;
    const int32_t graph_height = body.height >= TALL_BODY ? 3 : 1;
    char title[256];
    FORMAT(title, "%s", table_get(table, (size_t)cursor->row, COLUMN_COMPONENT));
    if (monitor_at(view, cursor->row) != NULL) {
        FORMAT(title, "%s at %s", chosen.uuid.text, chosen.pci_address.text);
    }
    rest =
        draw_pane(rest, title, &detail,
                  has_graphs ? MAX(rest.height - 1 - HISTORY_GAUGES * graph_height, LEAST_DETAIL_LINES) : rest.height);
    draw_machine(app, has_graphs ? history_draw(&devices_of(view)->histories[cursor->row], rest, graph_height) : rest);
}

static void move(App *app, View *view, Move move) {
    (void)cursor_move(&view->cursor, move, (int32_t)table_of(app, view)->rows);
}

static void use_device(App *app, View *view) {
    DeviceInfo device;
    if (!app_is_probing(app) && device_at(app, view->cursor.row, &device)) {
        app_use_device(app, device.choice);
        if (app->message[0] == '\0') {
            app_say(app, STYLE_GOOD, "Kernels run on the %s.", device.name);
        }
    }
}

/* The list of devices calls a card ok if it can be used, so after a sign-off the verdicts take its place. */
static bool make_table(App *app, View *view, Table *table, Error *error) {
    const Table *const verdicts = &devices_of(view)->verdicts;
    *table = verdicts->rows > 0    ? table_copy(verdicts)
             : app_is_probing(app) ? table_bare(&DEVICES_TABLE)
                                   : probe_table(&app->inventory);
    return table_ok(table, error);
}

static const Binding bindings[] = {
    {RANK_JOB, 'a', "sign off", "check, time and soak every GPU, and write a report", devices_sign_off},
    {RANK_MAIN, INPUT_ENTER, "use", "run kernels on this device", use_device},
    {RANK_COUNT},
};

const ViewOps DEVICE_VIEW = {.title = "Device",
                             .state_bytes = sizeof(Devices),
                             .bindings = bindings,
                             .draw = draw_view,
                             .move = move,
                             .command = COMMAND_DEVICES,
                             .close = devices_close,
                             .pump = devices_pump,
                             .progress = devices_progress,
                             .cancel = devices_cancel,
                             .table = make_table};
