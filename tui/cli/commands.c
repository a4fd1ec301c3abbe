#include "tui/cli/commands.h"

#include "engine/jobs/compare/compare.h"
#include "engine/jobs/policy/changes.h"
#include "engine/jobs/policy/rows.h"
#include "engine/jobs/policy/text.h"
#include "engine/jobs/policy/tree_changes.h"
#include "engine/jobs/policy/tree_profile.h"
#include "engine/jobs/probe/probe.h"
#include "engine/jobs/run/run.h"
#include "engine/jobs/tune/cub_plan.h"
#include "engine/jobs/tune/cub_rows.h"
#include "engine/jobs/tune/tune.h"
#include "engine/jobs/verify/verify.h"
#include "engine/jobs/why/why.h"
#include "engine/sweep/sweep.h"
#include "engine/table/diff.h"
#include "engine/table/leaders.h"
#include "engine/table/reader.h"
#include "engine/table/summary.h"
#include "tui/cli/cpp.h"
#include "tui/cli/waiting.h"
#include "tuning/policy/cpp.h"

static bool choose_device(const Options *options, bool timing, DeviceInfo *device, Error *error) {
    Inventory inventory;
    if (!probe(&inventory, error)) {
        return false;
    }
    if (ENGINES[options->request.engine]->is_foreign && !options->request.device.emulated && inventory.gpu_count == 0) {
        return FAIL(error, ERROR_UNAVAILABLE, "CUB's kernels need a GPU, and %s", inventory.no_gpu);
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
    Table table;
    Error error;
    const bool trees = request_compares_trees(&options->request);
    for (Side side = 0; trees && side < SIDE_COUNT; ++side) {
        const char *const folder = request_tree_folder(&options->request, side);
        console_say("the %s tree is %s, from %s", side == SIDE_REF ? "old" : "new",
                    tree_name(&options->request.sides[side].tree->cccl).text, *folder != '\0' ? folder : "the toolkit");
    }
    const bool ok = (trees ? tree_changes : inspect_changes)(&options->request, &table, &error) &&
                    console_write_table(options, &table, &error);
    if (ok && table.rows == 0) {
        console_say("the two %s select the same policies", trees ? "trees" : "tunings");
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

static bool write_policies(const Options *options, const Inspection *inspection, Error *error) {
    Text text = {0};
    Table table = table_bare(TABLE_POLICY);
    bool ok = true;
    if (options->format == FORMAT_CPP) {
        Selectors selectors = {{0}};
        ok = inspection_cpp(inspection, &selectors, error) && cpp_write(options, &selectors, error);
        selectors_free(&selectors);
    } else if (options->format == FORMAT_PROFILE) {
        ok = tree_write_profile(inspection->tree, inspection->nvcc, &text, error) &&
             console_write(options, &text, error);
    } else if (options->explain) {
        inspection_explain(inspection, &text);
        text_put(&text, options->request.resources ? "\n" : "");
        ok = (!options->request.resources || (inspection_table(inspection, &options->request, &table, error) &&
                                              table_write(&table, FORMAT_TABLE, &text, error))) &&
             console_write(options, &text, error);
    } else {
        ok = inspection_table(inspection, &options->request, &table, error) &&
             console_write_table(options, &table, error);
        if (ok && table.rows == 0) {
            console_say("these SMs select the same policies");
        }
    }
    table_free(&table);
    text_free(&text);
    return ok;
}

static ExitStatus answer_policies(const Options *options) {
    if (options->check) {
        return check_profiles(options);
    }
    if (request_compares_profiles(&options->request) || request_compares_trees(&options->request)) {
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
    const bool ok = find_default_device(options, &device, &found, &error) &&
                    inspect(&inspection, &request, found ? &device : NULL, &error) &&
                    write_policies(options, &inspection, &error);
    inspection_free(&inspection);
    return ok ? EXIT_FINE : console_fail(&error);
}

ExitStatus command_policy(const Options *options) {
    Options asked = *options;
    Errand errands[SIDE_COUNT] = {{0}};
    Error error;
    const bool of_trees = options->request.engine == ENGINE_CUB || request_compares_trees(&options->request);
    const bool ok = !of_trees || wait_for_trees(&asked.request, errands, &error);
    if (ok && of_trees && options->request.resources) {
        console_release_interrupts();
        console_say("compiling CUB's kernels, unless they are cached: about 30 s and 1 s a problem, for each SM");
    }
    const ExitStatus status = ok ? answer_policies(&asked) : console_fail(&error);
    errand_free(&errands[SIDE_REF]);
    errand_free(&errands[SIDE_CMP]);
    return status;
}

static ExitStatus judge(const Options *options, const Sweep *sweep) {
    const Tally tally = summary_tally(&sweep->table);
    if (sweep->state == SWEEP_FAILED) {
        const ExitStatus status = console_fail(&sweep->error);
        return tally.bad > 0 ? EXIT_CHECK_FAILED : status;
    }
    if (tally.bad > 0 || (options->fail_on_slow && tally.slow > 0)) {
        return EXIT_CHECK_FAILED;
    }
    if (options->fail_on_slow && sweep->was_disturbed) {
        return console_cannot_vouch();
    }
    if (tally.done == 0) {
        console_say("nothing was %s: %s", sweep->ops->done, table_get(&sweep->table, 0, COLUMN_DETAIL));
        return EXIT_MACHINE_LACKS;
    }
    return EXIT_FINE;
}

/* If the C++ is not compiled, the table is printed in its place, as comments, so that the search is not lost. */
static bool write_picks_as_cpp(const Options *options, const Table *report, Error *error) {
    Selectors selectors = {{0}};
    const bool ok = cub_rows_selectors(report, &selectors, error) && cpp_write(options, &selectors, error);
    selectors_free(&selectors);
    if (!ok) {
        Text lines = {0};
        Text comments = {0};
        (void)table_write(report, FORMAT_TABLE, &lines, &(Error){0});
        cpp_put_comments(&comments, &lines);
        (void)console_write(options, &comments, &(Error){0});
        text_free(&comments);
    }
    return ok;
}

/* The forms for people have these warnings in their summary. */
static bool write_report(const Options *options, const Table *report, Error *error) {
    const bool summarised = options->format == FORMAT_TABLE || options->format == FORMAT_MARKDOWN;
    Text warnings = {0};
    for (size_t first = 0; !summarised && leaders_are_in(report) && first < report->rows;
         first = leaders_end_of_problem(report, first)) {
        leaders_warn(report, first, &warnings);
    }
    console_warn(&warnings);
    return (options->format == FORMAT_CPP ? write_picks_as_cpp : console_write_table)(options, report, error);
}

static ExitStatus finish_sweep(const Options *options, Sweep *sweep) {
    const bool cut_short = !wait_for_sweep(sweep);
    Error error;
    Table report = sweep_report(sweep);
    ExitStatus status = EXIT_INTERRUPTED;
    const bool written =
        (!cut_short && sweep->table.rows + rows_disturbed(&report) == 0) || write_report(options, &report, &error);
    if (!written && !(cut_short && error.kind == ERROR_NONE)) { /* the interrupt stops a compile too */
        status = console_fail(&error);
    } else if (cut_short) {
        console_say("interrupted after %zu of %zu%s", sweep->finished, sweep->tasks,
                    sweep->ops->resumes ? "; the same command goes on from here" : "");
    } else {
        status = judge(options, sweep);
    }
    table_free(&report);
    return status;
}

static ExitStatus run_sweep(const Options *options, const SweepOps *ops) {
    Request request = options->request;
    Errand errands[SIDE_COUNT] = {{0}};
    DeviceInfo device;
    Sweep sweep = {0};
    Error error;
    const bool started = choose_device(options, ops->job->times, &device, &error) &&
                         request_check_engine(&request, &device, &error) &&
                         (!options_need_trees(options) || wait_for_trees(&request, errands, &error)) &&
                         sweep_start(&sweep, ops, &request, &device, &error);
    const ExitStatus status = started ? finish_sweep(options, &sweep) : console_fail(&error);
    sweep_free(&sweep);
    errand_free(&errands[SIDE_REF]);
    errand_free(&errands[SIDE_CMP]);
    return status;
}

ExitStatus command_verify(const Options *options) {
    return run_sweep(options, &VERIFY_SWEEP);
}

ExitStatus command_compare(const Options *options) {
    return run_sweep(options, &COMPARE_SWEEP);
}

ExitStatus command_why(const Options *options) {
    return run_sweep(options, &WHY_SWEEP);
}

ExitStatus command_tune(const Options *options) {
    const Request *const request = &options->request;
    const bool of_cub = request->engine == ENGINE_CUB;
    Cccl cccl;
    Error error;
    if (of_cub &&
        !(cccl_find(&cccl, request_tree_folder(request, SIDE_CMP), &error) && cub_plan_check_tree(&cccl, &error))) {
        return console_fail(&error);
    }
    return run_sweep(options, tune_sweep(request->engine));
}

/* A fault in the data is reported before a missing device, unless the data would take long to read. */
static bool load_for_device(const Options *options, Input *input, DeviceInfo *device, Error *error) {
    enum { QUICKLY_READ_BYTES = 128 << 20 };
    const Request *const request = &options->request;
    if (input_least_bytes(request) <= QUICKLY_READ_BYTES) {
        return input_load(input, request, error) && choose_device(options, false, device, error);
    }
    return choose_device(options, false, device, error) && input_may_fit(request, device, error) &&
           input_load(input, request, error);
}

static bool write_run(const Options *options, const RunOutput *output, Error *error) {
    if (output->form == RUN_AS_TABLE) {
        return console_write_table(options, &output->table, error);
    }
    const bool ok = file_write(options->output, text_string(&output->array), output->array.length, error);
    if (ok) {
        console_say("wrote %s to %s", bytes_text(output->array.length).text, options->output);
    }
    return ok;
}

ExitStatus command_run(const Options *options) {
    Input input = {0};
    DeviceInfo device;
    RunOutput output = {options->run_form, table_bare(TABLE_RUN)};
    Error error;
    bool ok = load_for_device(options, &input, &device, &error);
    console_warn(&input.warnings);
    const volatile sig_atomic_t *const interrupted = console_catch_interrupts();
    ok = ok && run_input(&options->request, &input, &device, interrupted, &output, &error) &&
         (*interrupted || write_run(options, &output, &error));
    table_free(&output.table);
    text_free(&output.array);
    input_free(&input);
    if (*interrupted) {
        return EXIT_INTERRUPTED;
    }
    return ok ? EXIT_FINE : console_fail(&error);
}

ExitStatus command_diff(const Options *options) {
    Table saved[2] = {table_bare(TABLE_COMPARE), table_bare(TABLE_COMPARE)};
    Table diff = table_bare(TABLE_DIFF);
    Text warnings = {0};
    Error error;
    const bool ok = table_read(&saved[0], options->files[0], &error) &&
                    table_read(&saved[1], options->files[1], &error) &&
                    table_diff(&saved[0], &saved[1], options->request.threshold_percent, &diff, &warnings, &error) &&
                    console_write_table(options, &diff, &error);
    console_warn(&warnings);
    if (ok && saved[1].kind == TABLE_POLICY && table_is(&saved[1], 0, COLUMN_CCCL_REVISION, "") &&
        !file_same(options->files[0], options->files[1])) {
        console_say(
            "only the SMs and sizes in these files were compared; `scanscope policy --cmp-profile FILE` compares all");
    }
    const Tally tally = summary_tally(&diff);
    bool timed = false;
    const size_t alone = summary_count_changes(&diff, CHANGED_ONLY_OLD | CHANGED_ONLY_NEW);
    const bool changed = summary_count_changes(&diff, CHANGED_POLICY) + alone + summary_count_checks_changed(&diff) > 0;
    for (size_t row = 0; row < diff.rows; ++row) {
        timed |= !table_is(&diff, row, COLUMN_DIFF_PCT, "");
    }
    const bool disturbed = rows_disturbed(&saved[0]) + rows_disturbed(&saved[1]) > 0;
    table_free(&saved[0]);
    table_free(&saved[1]);
    table_free(&diff);
    if (!ok) {
        return console_fail(&error);
    }
    if (options->fail_on_slow && !timed && tally.bad == 0) {
        console_say("--fail-on-slow has nothing to judge: no case has a time in both files");
        return EXIT_BAD_INPUT;
    }
    if (options->fail_on_slow && alone > 0) {
        console_say("warning: %zu rows have no partner in the other file, and were not judged", alone);
    }
    if (tally.bad > 0 || (options->fail_on_slow && tally.slow > 0) || (options->fail_on_change && changed)) {
        return EXIT_CHECK_FAILED;
    }
    return options->fail_on_slow && disturbed ? console_cannot_vouch() : EXIT_FINE;
}
