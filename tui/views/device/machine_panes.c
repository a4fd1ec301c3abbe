#include "tui/views/device/machine_panes.h"

static void put_jobs(const App *app, Text *out) {
    static const struct {
        const char *name;
        bool times;
        PartId also; /* PART_COUNT if it needs no more than its device does */
    } jobs[] = {{"verify", false, PART_COUNT},
                {"--op-file", false, PART_CC},
                {"compare", true, PART_COUNT},
                {"tune, why", true, PART_COUNT},
                {"running CUB", true, PART_TREE}};
    const Part *const parts = app->inventory.parts;
    for (size_t i = 0; i < COUNT_OF(jobs); ++i) {
        DeviceInfo device;
        Error error;
        const bool ok = inventory_choose(&app->inventory, app->device.choice, jobs[i].times, &device, &error) &&
                        (jobs[i].also == PART_COUNT || parts[jobs[i].also].present ||
                         FAIL(&error, ERROR_UNAVAILABLE, "%s", parts[jobs[i].also].detail));
        text_printf(out, "%s\t%s%s\n", jobs[i].name, ok ? "yes" : "no: ", ok ? "" : error.message);
    }
    text_printf(out, "asking CUB\t%s%s\n",
                parts[PART_TREE].present ? "yes" : "no: ", parts[PART_TREE].present ? "" : parts[PART_TREE].detail);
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

void machine_panes_draw(const App *app, Rect rect) {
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
