#include "engine/jobs/probe/probe.h"

#include "engine/cuda/gpu.h"
#include "engine/emu/emulator.h"
#include "engine/engines/source.h"
#include "engine/health/health.h"

enum { PROBE_SECONDS = 60 };

_Static_assert((int32_t)COMPONENT_CUPTI == (int32_t)LIBRARY_CUPTI, "the first components are the libraries");

/* This starts the driver, so only a worker calls it. */
static void inventory_take(Inventory *inventory) {
    CudaApi api = {0};
    Error error = {0};
    *inventory = (Inventory){0};
    for (Library library = 0; library < LIBRARY_COUNT; ++library) {
        Component *const part = &inventory->components[library];
        const bool found = cuda_open(&api, library, &error);
        part->present = found && cuda_suits_driver(&api, library, &error);
        part->mismatched = found && !part->present;
        if (found) {
            part->version = cuda_version(&api, library);
        }
        if (part->present && part->version.text[0] == '\0') { /* as a recent CUPTI does without a driver */
            part->present = FAIL(&error, ERROR_UNAVAILABLE, "%s loads, but does not answer%s", api.path[library],
                                 inventory->components[COMPONENT_DRIVER].present ? "" : " without the NVIDIA driver");
        }
        FORMAT(part->detail, "%s", part->present ? api.path[library] : error.message);
    }
    Component *const cc = &inventory->components[COMPONENT_CC];
    cc->present = emulator_compiler(cc->detail, sizeof cc->detail, &error);
    if (!cc->present) {
        FORMAT(cc->detail, "%s", error.message);
    }
    Component *const tree = &inventory->components[COMPONENT_TREE];
    Path compiler;
    tree->present = ENGINES[engine_of_flag("--cccl")]->source->find_usual(&tree->version, &compiler, &error);
    FORMAT(tree->detail, "%s", tree->present ? compiler.text : error.message);
    Nvml nvml;
    Component *const sensors = &inventory->components[COMPONENT_NVML];
    sensors->present = nvml_open(&nvml, &error);
    sensors->version = nvml.version;
    FORMAT(sensors->detail, "%s", sensors->present ? nvml.path : error.message);
    uint32_t count = 0;
    bool ok = gpu_count(&api, &count, &error);
    while (ok && inventory->gpu_count < MIN(count, INVENTORY_MOST_GPUS)) {
        ok = gpu_describe(&api, inventory->gpu_count, &inventory->gpus[inventory->gpu_count], &error);
        inventory->gpu_count += ok;
    }
    ok = ok && (count <= INVENTORY_MOST_GPUS ||
                FAIL(&error, ERROR_UNAVAILABLE,
                     "only the first %d of %u GPUs are listed; choose others with CUDA_VISIBLE_DEVICES",
                     INVENTORY_MOST_GPUS, count));
    FORMAT(inventory->no_gpu, "%s", ok ? "" : error.message);
}

static bool require(const Inventory *inventory, ComponentId id, Error *error) {
    return inventory->components[id].present || FAIL(error, ERROR_UNAVAILABLE, "%s", inventory->components[id].detail);
}

bool inventory_choose(const Inventory *inventory, DeviceChoice choice, bool timing, DeviceInfo *device, Error *error) {
    if (choice.emulated) {
        *device = emulator_info(SM_DEFAULT);
        return timing ? FAIL(error, ERROR_UNAVAILABLE, "timing needs a GPU: the emulator never reports a time")
                      : require(inventory, COMPONENT_CC, error);
    }
    if (inventory->gpu_count == 0) {
        return FAIL(error, ERROR_UNAVAILABLE, "no GPU: %s%s", inventory->no_gpu,
                    timing ? "" : " (--device emu runs the kernels on the CPU)");
    }
    if (choice.index >= inventory->gpu_count) {
        return FAIL(error, ERROR_UNAVAILABLE, "there is no GPU %u; the last is %u", choice.index,
                    inventory->gpu_count - 1);
    }
    *device = inventory->gpus[choice.index];
    return device_is_supported(device, error) && require(inventory, COMPONENT_NVRTC, error) &&
           (!timing || require(inventory, COMPONENT_CUPTI, error));
}

static bool run(Worker *worker, void *task, size_t number, void *result, Error *error) {
    (void)worker, (void)task, (void)number, (void)error;
    inventory_take(result);
    return true;
}

const JobType PROBE_JOB = {"probe",
                           .task_bytes = 1,
                           .result_bytes = sizeof(Inventory),
                           .needs_no_device = true,
                           .run = run,
                           .only_lists_compilers = true};

bool probe_start(Runner *runner, bool quiet, Error *error) {
    const Blob parts[JOB_PARTS] = {[JOB_TASKS] = {NULL, 1}};
    return runner_open(runner, &PROBE_JOB, &(Job){0}, parts, quiet, error);
}

bool probe(Inventory *inventory, Error *error) {
    Runner runner;
    if (!probe_start(&runner, false, error)) {
        return false;
    }
    RunnerEvent event = runner_next(&runner, PROBE_SECONDS * 1000);
    while (event == EVENT_NOTHING && runner_is_compiling(&runner)) {
        event = runner_next(&runner, PROBE_SECONDS * 1000);
    }
    if (event == EVENT_RESULT) {
        *inventory = *(const Inventory *)runner.result;
    } else if (event == EVENT_NOTHING) {
        error_set(error, ERROR_UNAVAILABLE, "the NVIDIA driver did not answer");
    } else {
        *error = runner.error;
    }
    runner_close(&runner);
    return event == EVENT_RESULT;
}

static void add_component(Table *table, const char *name, const Component *found, const char *remark) {
    table_add_row(table);
    table_put(table, COLUMN_COMPONENT, name);
    table_put(table, COLUMN_STATUS, found->mismatched ? "mismatch" : found->present ? "ok" : "missing");
    table_put(table, COLUMN_VERSION, found->version.text);
    table_printf(table, COLUMN_DETAIL, "%s%s", remark, found->detail);
}

static void put_device(Table *table, const DeviceInfo *device) {
    table_put(table, COLUMN_NAME, device->name);
    table_put_count(table, COLUMN_SM, device->limits.sm);
    table_put_count(table, COLUMN_SM_COUNT, device->sm_count);
    table_put_count(table, COLUMN_MEMORY_BYTES, device->memory_bytes);
    table_put(table, COLUMN_UUID, device->uuid.text);
    table_put(table, COLUMN_PCI_ADDRESS, device->pci_address.text);
}

const TableKind DEVICES_TABLE = {"devices", 0,
                                 COLUMNS_OF(COLUMN_COMPONENT, COLUMN_NAME, COLUMN_STATUS, COLUMN_VERSION, COLUMN_SM,
                                            COLUMN_SM_COUNT, COLUMN_MEMORY_BYTES, COLUMN_UUID, COLUMN_PCI_ADDRESS,
                                            COLUMN_DETAIL),
                                 .telling = COLUMN_COMPONENT};

Table probe_table(const Inventory *inventory) {
    Table table = table_new(&DEVICES_TABLE);
    for (uint32_t i = 0; i < inventory->gpu_count; ++i) {
        const DeviceInfo *const gpu = &inventory->gpus[i];
        add_component(&table, "gpu", &(Component){.present = true}, "");
        put_device(&table, gpu);
        table_printf(&table, COLUMN_DETAIL, "--device %u; %s of L2, %s of shared memory a block", i,
                     bytes_text(gpu->l2_bytes).text, bytes_text(gpu->limits.shared_per_block).text);
    }
    if (inventory->gpu_count == 0) {
        add_component(&table, "gpu", &(Component){0}, inventory->no_gpu);
    }
    const Component *const cc = &inventory->components[COMPONENT_CC];
    const DeviceInfo emulator = emulator_info(SM_DEFAULT);
    add_component(&table, "emulator", cc, cc->present ? "--device emu; checks results, never times; " : "");
    put_device(&table, &emulator);
    add_component(&table, "driver", &inventory->components[COMPONENT_DRIVER], "");
    add_component(&table, "nvrtc", &inventory->components[COMPONENT_NVRTC], "");
    add_component(&table, "cupti", &inventory->components[COMPONENT_CUPTI], "");
    add_component(&table, "cccl", &inventory->components[COMPONENT_TREE], "only for work with CUB; ");
    add_component(&table, "nvml", &inventory->components[COMPONENT_NVML], "only for sensors and ECC counts; ");
    if (inventory->gpu_count > 0 && inventory->no_gpu[0] != '\0') {
        add_component(&table, "gpu", &(Component){0}, inventory->no_gpu);
    }
    return table;
}
