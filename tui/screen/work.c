#include "tui/screen/work.h"

#include "engine/jobs/probe/probe.h"
#include "tuning/profile/models.h"

void work_use_device(App *app, DeviceChoice choice) {
    DeviceInfo device = {0};
    Error error;
    if (!inventory_choose(&app->inventory, choice, false, &device, &error)) {
        app_fail(app, &error);
        if (app->has_device || device.name[0] == '\0') {
            app->device.choice = app->has_device ? app->device.choice : choice;
            return;
        }
    }
    app->device = device;
    app->has_device = true;
    app->sm = app->sm_chosen ? app->sm : MAX(device.limits.sm, SM_OLDEST);
    ++app->generation;
    app_show(app, app->shown);
    const ModelNotice notice = model_notice(&app->layers, &device.limits);
    if (notice.text[0] != '\0' && app->message[0] == '\0' && app->options.request.subject.profiles.count == 0 &&
        !engine_chooses_itself(app->options.request.subject.engine)) {
        app_say(app, STYLE_WARN, "Note: %s. In the Tune view, t tunes one problem; scanscope tune does all.",
                notice.text);
    }
}

static bool pump_prober(App *app) {
    const RunnerEvent event = app_is_probing(app) ? runner_next(&app->prober, 0) : EVENT_NOTHING;
    if (event == EVENT_NOTHING) {
        return false;
    }
    if (event == EVENT_RESULT) {
        app->inventory = *(const Inventory *)app->prober.result;
    } else {
        FORMAT(app->inventory.no_gpu, "%s", app->prober.error.message);
    }
    runner_close(&app->prober);
    const bool fall_back = !app->options.device_given && app->inventory.gpu_count == 0;
    if (fall_back && app->message[0] == '\0') {
        app_say(app, STYLE_WARN, "No GPU, so kernels run on the CPU emulator: it verifies but cannot time.");
    }
    work_use_device(app, fall_back ? (DeviceChoice){.emulated = true} : app->options.request.device);
    return true;
}

Pumped work_pump(App *app) {
    const bool probed = pump_prober(app);
    Pumped most = app_is_probing(app) ? PUMP_WAITING : PUMP_IDLE;
    for (View *view = app->views; view < app->views + app->view_count; ++view) {
        const Pumped pumped = view->ops->pump != NULL ? view->ops->pump(app, view) : PUMP_IDLE;
        most = MAX(most, pumped);
    }
    return lookup_poll(&app->lookup) || probed ? PUMP_CHANGED : most;
}

bool work_progress(const App *app, Progress *progress) {
    bool found = false;
    for (const View *view = app->views; !found && view < app->views + app->view_count; ++view) {
        found = view->ops->progress != NULL && view->ops->progress(view, progress);
    }
    return found;
}

bool work_has_job(const App *app) {
    Progress progress;
    return work_progress(app, &progress);
}

bool work_cancel(App *app) {
    bool cancelled = false;
    for (View *view = app->views; view < app->views + app->view_count; ++view) {
        cancelled |= view->ops->cancel != NULL && view->ops->cancel(app, view);
    }
    return cancelled;
}
