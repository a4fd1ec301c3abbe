/* The devices command, and the choice of one for the others. */
#include "engine/engines/engine.h"
#include "engine/jobs/probe/probe.h"
#include "tui/cli/commands.h"

bool choose_device(const Options *options, bool timing, DeviceInfo *device, Error *error) {
    Inventory inventory;
    if (!probe(&inventory, error)) {
        return false;
    }
    if (ENGINES[options->request.subject.engine]->launches_itself && !options->request.device.emulated &&
        inventory.gpu_count == 0) {
        return FAIL(error, ERROR_UNAVAILABLE, "%s's kernels need a GPU, and %s",
                    subject_engine(&options->request.subject)->title, inventory.no_gpu);
    }
    return inventory_choose(&inventory, options->request.device, timing, device, error);
}

ExitStatus command_devices(const Options *options) {
    Inventory inventory;
    Error error;
    if (!probe(&inventory, &error)) {
        return console_fail(&error);
    }
    Table table = probe_table(&inventory);
    const bool ok = console_write_table(options, &table, &error);
    table_free(&table);
    return ok ? EXIT_FINE : console_fail(&error);
}
