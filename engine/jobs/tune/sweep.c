/* Runs the tuner: one study after another, each saved as it ends. */
#include "engine/jobs/sweep.h"
#include "engine/jobs/tune/checkpoint.h"
#include "engine/jobs/tune/plan.h"
#include "engine/jobs/tune/rows.h"
#include "tuning/search/classes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>

static Study *study_at(Job *job, size_t task) {
    return (Study *)job_array(job, ARRAY_TASKS) + task;
}

static void note_progress(Sweep *sweep, const Study *study) {
    sweep->search->latest = *study;
    checkpoint_save(text_string(&sweep->note), study);
    FORMAT(sweep->activity, "%s, %s", problem_text(&study->spec.problem).text, tune_tally_text(study).text);
}

static void on_progress(Sweep *sweep) {
    note_progress(sweep, &sweep->runner.payload.study);
}

static bool save_rules(Sweep *sweep, const Study *study) {
    SearchRun *const search = sweep->search;
    char source[160];
    List rules = {0};
    FORMAT(source, "%s (scanscope tune)", sweep->provenance.device.name);
    const bool ok = classes_rules(study, search->by_class, source, &rules, &sweep->error) &&
                    profile_save_rules(search->profile.text, rules.items, rules.count, &sweep->error);
    search->rules_saved += ok ? rules.count : 0;
    list_free(&rules);
    return ok;
}

/* If the rules cannot be saved the checkpoints stay, so the same command saves them without searching again. */
static void on_result(Sweep *sweep) {
    Job *const job = sweep->runner.job;
    const Study *const study = &sweep->runner.payload.study;
    note_progress(sweep, study);
    tune_add_rows(&sweep->table, study, &sweep->provenance);
    if (!save_rules(sweep, study)) {
        sweep_fail(sweep, &sweep->error);
        return;
    }
    if (sweep->runner.next_task == job->task_count) {
        for (size_t task = 0; task < job->task_count; ++task) {
            checkpoint_remove(text_string(&sweep->note), &study_at(job, task)->spec);
        }
        FORMAT(sweep->notice, "saved %zu rule%s in %s", sweep->search->rules_saved,
               sweep->search->rules_saved == 1 ? "" : "s", sweep->search->profile.text);
    }
}

static void add_skipped(Sweep *sweep, size_t task, const char *reason, Table *table) {
    tune_add_skipped(table, study_at(sweep->runner.job, task), reason, &sweep->provenance);
}

/* The dead worker's study is in the job's memory, where the next worker takes it up. */
static void on_broken(Sweep *sweep) {
    Study *const study = study_at(sweep->runner.job, sweep->runner.task);
    if (study_blame(study, &sweep->runner.payload.error)) {
        note_progress(sweep, study);
    } else {
        sweep_fail(sweep, &sweep->runner.payload.error);
    }
}

/* Two searches on one GPU would spoil each other's times, so they take turns. Without a lock file they cannot. */
static bool may_run(Sweep *sweep) {
    SearchRun *const search = sweep->search;
    if (search->has_turn) {
        return true;
    }
    if (search->lock >= 0 && flock(search->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        FORMAT(sweep->notice, "%s", search->has_waited ? "" : "waiting for another search on this GPU to end");
        search->has_waited = true;
        return false;
    }
    size_t resumed = 0;
    for (size_t task = 0; task < sweep->tasks; ++task) {
        resumed += checkpoint_load(text_string(&sweep->note), study_at(sweep->runner.job, task));
    }
    if (resumed > 0) {
        FORMAT(sweep->notice, "resuming an interrupted search, which had reached problem %zu of %zu", resumed,
               sweep->tasks);
    }
    search->has_turn = true;
    return true;
}

static int32_t open_lock(const DeviceInfo *device) {
    const Path folder = folder_of_cache();
    ShortText name;
    Error ignored;
    FORMAT(name.text, "gpu-%x-%x.lock", device->pci_domain, device->pci_bus);
    return folder_create(folder.text, &ignored)
               ? open(path_join(folder.text, name.text).text, O_RDONLY | O_CREAT | O_CLOEXEC, 0666)
               : -1;
}

static double cost_of(Job *job, size_t task) {
    return study_at(job, task)->spec.budget_seconds;
}

/* A profile that could not be saved in is refused before any search. */
static bool choose_profile(const Request *request, Path *profile, Error *error) {
    FORMAT(profile->text, "%s", request->tuned_profile != NULL ? request->tuned_profile : "");
    return (request->tuned_profile != NULL || layers_user_file(profile, error)) &&
           file_check_writable(profile->text, error) && profile_save_rules(profile->text, NULL, 0, error);
}

bool sweep_tune(Sweep *sweep, const Request *request, const DeviceInfo *device, Error *error) {
    *sweep = (Sweep){.table = table_new(TABLE_TUNE),
                     .search = calloc(1, sizeof(SearchRun)),
                     .may_run = may_run,
                     .on_progress = on_progress,
                     .on_result = on_result,
                     .on_broken = on_broken,
                     .add_skipped = add_skipped};
    if (sweep->search == NULL) {
        return FAIL_NO_MEMORY(error);
    }
    sweep->search->lock = open_lock(device);
    sweep->search->by_class = !request_names_problems(request);
    List studies = {0};
    bool ok = choose_profile(request, &sweep->search->profile, error) && tune_plan(request, device, &studies, error);
    const Job settings = job_settings(JOB_TUNE, request, studies.count);
    const Blob arrays[ARRAY_COUNT] = {[ARRAY_TASKS] = {studies.items, studies.count * sizeof(Study)}};
    ok = ok && sweep_begin(sweep, request, device, &settings, arrays, cost_of, error);
    text_printf(&sweep->note, "%s %s %s %s", device->name, device->driver.text, device->nvrtc.text,
                sweep->provenance.kernel_hash.text);
    for (uint32_t i = 0; i < request->profiles.count; ++i) {
        text_printf(&sweep->note, " %s", request->profiles.names[i]);
    }
    list_free(&studies);
    return ok;
}
