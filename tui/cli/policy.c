/* The policy command. */
#include "engine/jobs/diff/table.h"
#include "engine/jobs/policy/inspect.h"
#include "engine/jobs/policy/table.h"
#include "engine/jobs/probe/probe.h"
#include "engine/report/report.h"
#include "tui/cli/commands.h"
#include "tuning/problem/size.h"

static ExitStatus check_profiles(const Options *options) {
    Table table;
    Error error;
    size_t rules = 0;
    const bool ok =
        inspect_profiles(&options->request, &table, &rules, &error) && console_write_table(options, &table, &error);
    const size_t findings = table.rows;
    table_free(&table);
    if (!ok) {
        return console_fail(&error);
    }
    console_say("%zu rules checked: %zu finding%s", rules, findings, findings == 1 ? "" : "s");
    return findings == 0 ? EXIT_FINE : EXIT_CHECK_FAILED;
}

static ExitStatus compare_profiles(const Options *options) {
    Table table = table_new(&DIFF_TABLE);
    Error error;
    const bool trees = request_compares_sources(&options->request);
    for (Side side = 0; trees && side < SIDE_COUNT; ++side) {
        const Opened *const opened = options->request.sides[side].subject.opened;
        console_say("the %s tree is %s, from %s", side == SIDE_REF ? "old" : "new", opened->name,
                    *opened->source.text != '\0' ? opened->source.text : "the toolkit");
    }
    const Request *const request = &options->request;
    const bool ok = (!request_has_primitives(request) || inspect_changes(request, &table, &error)) &&
                    (request->other_families == 0 || policy_changes_of_others(request, &table, &error)) &&
                    console_write_table(options, &table, &error);
    if (ok && table.rows == 0) {
        console_say("the two %s select the same policies%s", trees ? "trees" : "tunings",
                    request->other_families != 0 ? " where they were compared"
                    : trees && !axes_given(&request->axes, FIELD_PRIMITIVE)
                        ? " for our primitives; --primitive others compares the rest"
                        : "");
    }
    table_free(&table);
    return ok ? EXIT_FINE : console_fail(&error);
}

/* The device only supplies the default SM, so it is not even looked for when SMs are given. */
static bool find_default_device(const Options *options, DeviceInfo *device, bool *found, Error *error) {
    const DeviceChoice choice = options->request.device;
    Inventory inventory;
    *found = false;
    if (axes_given(&options->request.axes, FIELD_SM) || choice.emulated) {
        return true;
    }
    if (!probe(&inventory, error)) {
        return false;
    }
    *found = choice.index < inventory.gpu_count && inventory.gpus[choice.index].limits.sm >= SM_OLDEST;
    if (*found) {
        *device = inventory.gpus[choice.index];
    }
    return *found || !options->device_given || inventory_choose(&inventory, choice, false, device, error);
}

/* Rules also change between the sizes that were asked about, so the answer is for those alone. */
static void say_sizes_compared(const Inspection *inspection, bool are_same) {
    const bool are_given = axes_given(&inspection->request->axes, FIELD_N);
    Text sizes = {0};
    for (size_t i = 0; !are_given && i < MIN(inspection->size_count, inspection->answers.count); ++i) {
        text_printf(&sizes, "%s%s", i > 0 ? ", " : "n = ", size_text(inspection_answer(inspection, i)->problem.n).text);
    }
    if (are_same || !are_given) {
        console_say("these SMs %s at %s", are_same ? "select the same policies" : "were compared",
                    are_given ? "those sizes" : short_printf("%s; --n takes others", text_string(&sizes)).text);
    }
    text_free(&sizes);
}

static bool write_policies(const Options *options, const Inspection *inspection, Error *error) {
    Text text = {0};
    Table table = table_bare(&POLICY_TABLE);
    bool ok = true;
    if (options->format == FORMAT_CPP) {
        const Subject writer = cpp_subject(options);
        Selectors selectors = {{0}};
        ok = subject_engine(&writer)->source->write_answers(inspection, &selectors, error) &&
             cpp_write(options, &selectors, error);
        selectors_free(&selectors);
    } else if (options->format == FORMAT_PROFILE) {
        const Subject *const subject = &options->request.subject;
        ok = subject_engine(subject)->inspector->write_profile(subject, &text, error) &&
             console_write(options, &text, error);
    } else if (options->explain) {
        inspection_explain(inspection, &text);
        text_put(&text, options->request.resources ? "\n" : "");
        ok = (!options->request.resources ||
              (inspection_table(inspection, &table, error) && table_write(&table, FORMAT_TABLE, &text, error))) &&
             console_write(options, &text, error);
    } else {
        ok = inspection_table(inspection, &table, error) && console_write_table(options, &table, error);
        if (ok && options->request.differences) {
            say_sizes_compared(inspection, table.rows == 0);
        }
    }
    table_free(&table);
    text_free(&text);
    return ok;
}

static ExitStatus answer_policies(const Options *options) {
    if (options->check) {
        return options->request.subject.opened != NULL ? policy_check_source(options) : check_profiles(options);
    }
    if (request_compares_profiles(&options->request) || request_compares_sources(&options->request)) {
        return compare_profiles(options);
    }
    Request request = options->request;
    if (options->format == FORMAT_CPP) { /* a selector of CUB's does not depend on the size */
        axes_default(&request.axes, FIELD_N, "2^28");
    }
    DeviceInfo device;
    bool found = false;
    Inspection inspection = {0};
    Error error;
    Table others = table_bare(&CALL_POLICY_TABLE);
    bool ok = find_default_device(options, &device, &found, &error);
    if (request.other_families != 0) {
        ok = ok && policy_of_others(&request, found ? device.limits.sm : SM_DEFAULT, &others, &error) &&
             console_write_table(options, &others, &error);
    } else {
        ok = ok && inspect(&inspection, &request, found ? &device : NULL, &error) &&
             write_policies(options, &inspection, &error);
    }
    table_free(&others);
    inspection_free(&inspection);
    return ok ? EXIT_FINE : console_fail(&error);
}

ExitStatus command_policy(const Options *options) {
    Options asked = *options;
    SourceJob jobs[SIDE_COUNT] = {{0}};
    Error error;
    const bool ok = wait_for_opening(options, &asked.request, jobs, &error);
    if (ok && asked.request.subject.opened != NULL && options->request.resources) {
        console_release_interrupts();
        console_say("compiling CUB's kernels, unless they are cached: about 30 s and 1 s a problem, for each SM");
    }
    const ExitStatus status = ok ? answer_policies(&asked) : console_fail(&error);
    source_job_free(&jobs[SIDE_REF]);
    source_job_free(&jobs[SIDE_CMP]);
    return status;
}
