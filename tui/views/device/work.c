#include "tui/views/device/work.h"

#include "engine/jobs/jobs.h"
#include "engine/jobs/signoff/saved.h"
#include "engine/saved/saved.h"
#include "util/duration.h"
#include "util/memory.h"

/* The request is the command line's, without what only the other views take. The chosen problem does not narrow it. */
static Request request_of(const App *app, const View *view) {
    Request request = app->options.request;
    request.quiet = true;
    request.subject.engine = ENGINE_DEFAULT;
    request.subject.source = NULL;
    request.cache = CACHE_COLD;
    request.sides[SIDE_REF] = request.sides[SIDE_CMP] = (SideRequest){0};
    request.axes.axis[FIELD_SM].count = 0;
    request.device = (DeviceChoice){app->device.choice.emulated};
    request.soak_seconds = devices_of(view)->soak_seconds;
    return request;
}

static void start(App *app, View *view, const char *typed) {
    Devices *const devices = devices_of(view);
    Signoff signoff = {0};
    Error error;
    devices->soak_seconds = 0;
    if (*typed != '\0' && !duration_parse(typed, &devices->soak_seconds, &error)) {
        app_ask(app, view, "That is not a time such as 10m, up to 7d. Soak for:", typed, start);
        return;
    }
    const Request request = request_of(app, view);
    if (!folder_check_kind(devices->folder.text, FOLDER_SIGNOFF, &error) ||
        !held_folder_take(&signoff.folder, &request, devices->folder.text, &error) ||
        !signoff_open(&signoff, &request, &app->inventory, TABLE_KINDS, &error)) {
        signoff_free(&signoff);
        app_fail(app, &error);
        return;
    }
    (void)app_cancel_job(app); /* another job would make a card look busy */
    devices->signoff = signoff;
    table_free(&devices->verdicts);
    text_free(&view->command);
    const char *const warnings = text_string(&signoff.warnings);
    app_say(app, STYLE_WARN, "%.*s", (int32_t)strcspn(warnings, "\n"), warnings);
}

static void ask_for_soak(App *app, View *view) {
    if (app->device.choice.emulated) {
        start(app, view, "");
    } else {
        app_ask(app, view, "Soak for (such as 10m; empty for none):", "", start);
    }
}

static void take_folder(App *app, View *view, const char *typed) {
    Path *const folder = &devices_of(view)->folder;
    bool taken = false;
    *folder = path_as_typed(typed);
    for (size_t i = 0; i < COUNT_OF(SIGNOFF_FILES); ++i) {
        taken |= file_exists(path_join(folder->text, SIGNOFF_FILES[i]).text);
    }
    if (*typed != '\0') {
        app_confirm(app, view, taken ? "That folder has results. Overwrite them?" : NULL, ask_for_soak);
    }
}

void devices_sign_off(App *app, View *view) {
    if (devices_of(view)->signoff.count > 0) {
        app_say(app, STYLE_WARN, "A sign-off is running; Esc cancels it.");
    } else if (!app_is_probing(app)) {
        app_ask_path(app, view, "Sign off into the folder:", "signoff", take_folder);
    }
}

/* `app` is NULL when the screen is closing. */
static void finish(App *app, View *view) {
    Devices *const devices = devices_of(view);
    static const Style styles[] = {[CARD_PASS] = STYLE_GOOD, [CARD_INCOMPLETE] = STYLE_WARN, [CARD_FAIL] = STYLE_BAD};
    SignoffTables saved = signoff_tables_of(&devices->signoff);
    Table *const cards = &saved.tables[SIGNOFF_CARDS];
    const CardVerdict verdict = cards_verdict(cards);
    Error error;
    const bool ok = held_folder_save(&devices->signoff.folder, &saved, &error);
    if (app != NULL) {
        app_say(
            app, ok ? styles[verdict] : STYLE_BAD, "Sign-off: %s. %s%s", names_at(&CARD_VERDICT_NAMES, verdict),
            ok ? "Wrote " : "Not saved: ", ok ? path_join(devices->folder.text, "report.html").text : error.message);
    }
    const Table earlier = devices->verdicts;
    devices->verdicts = *cards;
    *cards = earlier;
    text_put(&view->command, "scanscope show");
    command_put_word(path_join(devices->folder.text, SIGNOFF_FILES[SIGNOFF_CARDS]).text, &view->command);
    signoff_tables_free(&saved);
    signoff_free(&devices->signoff);
}

static void stop_monitors(Devices *devices) {
    for (uint32_t i = 0; i < devices->monitor_count; ++i) {
        monitor_stop(&devices->monitors[i]);
    }
    free(devices->monitors);
    free(devices->histories);
    devices->monitors = NULL;
    devices->histories = NULL;
    devices->monitor_count = 0;
}

static Pumped pump_monitors(const App *app, const View *view) {
    Devices *const devices = devices_of(view);
    Pumped pumped = PUMP_IDLE;
    if (app->shown != view || app_is_probing(app) || app->inventory.gpu_count == 0) {
        stop_monitors(devices);
    } else if (devices->monitors == NULL) {
        devices->monitors = NEW_ARRAY(Monitor, app->inventory.gpu_count);
        devices->histories = NEW_ARRAY(History, app->inventory.gpu_count);
        for (; devices->monitor_count < app->inventory.gpu_count; ++devices->monitor_count) {
            monitor_start(&devices->monitors[devices->monitor_count], &app->inventory.gpus[devices->monitor_count]);
        }
    }
    for (uint32_t i = 0; i < devices->monitor_count; ++i) {
        Monitor *const monitor = &devices->monitors[i];
        const bool was_running = monitor_is_running(monitor);
        while (monitor_next(monitor)) {
            history_add_reading(&devices->histories[i], &monitor->latest);
            pumped = PUMP_CHANGED;
        }
        pumped = was_running && !monitor_is_running(monitor) ? PUMP_CHANGED
                                                             : MAX(pumped, was_running ? PUMP_WAITING : PUMP_IDLE);
    }
    return pumped;
}

Pumped devices_pump(App *app, View *view) {
    Devices *const devices = devices_of(view);
    const Pumped read = pump_monitors(app, view);
    if (devices->signoff.count == 0) {
        return read;
    }
    if (!signoff_pump(&devices->signoff)) {
        finish(app, view);
    }
    return PUMP_CHANGED;
}

bool devices_progress(const View *view, Progress *progress) {
    const Signoff *const signoff = &devices_of(view)->signoff;
    const Card *slowest = signoff->cards;
    for (uint32_t i = 1; i < signoff->count; ++i) {
        slowest = card_share(&signoff->cards[i]) < card_share(slowest) ? &signoff->cards[i] : slowest;
    }
    if (signoff->count > 0) {
        *progress = (Progress){"Signing off", card_share(slowest), card_progress(slowest)};
    }
    return signoff->count > 0;
}

bool devices_cancel(App *app, View *view) {
    Devices *const devices = devices_of(view);
    const bool running = devices->signoff.count > 0;
    if (running) {
        signoff_interrupt(&devices->signoff);
        finish(app, view);
    }
    return running;
}

void devices_close(View *view) {
    Devices *const devices = devices_of(view);
    (void)devices_cancel(NULL, view);
    stop_monitors(devices);
    table_free(&devices->verdicts);
    table_free(&devices->table);
}
