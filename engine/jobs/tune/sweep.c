/* Runs the tuner: one study after another, each saved as it ends. */
#include "engine/jobs/tune/checkpoint.h"
#include "engine/jobs/tune/plan.h"
#include "engine/jobs/tune/rows.h"
#include "engine/jobs/tune/tune.h"
#include "tuning/search/classes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct {
    Study latest; /* of the problem in hand; it has no sizes before the first report */
    Path profile; /* where the rules go */
    bool by_class;
    size_t rules_saved;
    bool has_lock;
    int32_t lock; /* on the GPU */
    bool has_turn, has_waited;
} SearchRun;

static SearchRun *own(const Sweep *sweep) {
    return sweep->own;
}

const Study *tune_latest(const Sweep *sweep) {
    return sweep->own != NULL && own(sweep)->latest.spec.size_count > 0 ? &own(sweep)->latest : NULL;
}

static Study *study_at(Job *job, size_t task) {
    return job_task(job, task);
}

static void note_progress(Sweep *sweep, const Study *study) {
    own(sweep)->latest = *study;
    checkpoint_save(text_string(&sweep->note), study);
    FORMAT(sweep->activity, "%s, %s", problem_text(&study->spec.problem).text, tune_tally_text(study).text);
}

static void on_progress(Sweep *sweep) {
    note_progress(sweep, sweep->runner.result);
}

static bool save_rules(Sweep *sweep, const Study *study) {
    SearchRun *const search = own(sweep);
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
    const Study *const study = sweep->runner.result;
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
        FORMAT(sweep->notice, "saved %zu rule%s in %s", own(sweep)->rules_saved,
               own(sweep)->rules_saved == 1 ? "" : "s", own(sweep)->profile.text);
    }
}

static void add_skipped(Sweep *sweep, size_t task, const char *reason, Table *table) {
    tune_add_skipped(table, study_at(sweep->runner.job, task), reason, &sweep->provenance);
}

/* The dead worker's study is in the job's memory, where the next worker takes it up. */
static void on_broken(Sweep *sweep) {
    Study *const study = study_at(sweep->runner.job, sweep->runner.task);
    if (study_blame(study, &sweep->runner.error)) {
        note_progress(sweep, study);
    } else {
        sweep_fail(sweep, &sweep->runner.error);
    }
}

/* Two searches on one GPU would spoil each other's times, so they take turns. Without a lock file they cannot. */
static bool may_run(Sweep *sweep) {
    SearchRun *const search = own(sweep);
    if (search->has_turn) {
        return true;
    }
    if (search->has_lock && flock(search->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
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

static double cost_of(const Job *job, const void *task) {
    (void)job;
    return ((const Study *)task)->spec.budget_seconds;
}

/* A profile that could not be saved in is refused before any search. */
static bool choose_profile(const Request *request, Path *profile, Error *error) {
    FORMAT(profile->text, "%s", request->tuned_profile != NULL ? request->tuned_profile : "");
    return (request->tuned_profile != NULL || layers_user_file(profile, error)) &&
           file_check_writable(profile->text, error) && profile_save_rules(profile->text, NULL, 0, error);
}

/* The sweep's note says what a checkpoint must have in common with this run. */
static bool plan(Sweep *sweep, const Request *request, const DeviceInfo *device, List *studies, Input *input,
                 Error *error) {
    (void)input;
    SearchRun *const search = own(sweep);
    search->lock = open_lock(device);
    search->has_lock = search->lock >= 0;
    search->by_class = !request_names_problems(request);
    text_printf(&sweep->note, "%s %s %s %s", device->name, device->driver.text, device->nvrtc.text,
                sweep->provenance.kernel_hash.text);
    for (uint32_t i = 0; i < request->profiles.count; ++i) {
        text_printf(&sweep->note, " %s", request->profiles.names[i]);
    }
    return choose_profile(request, &search->profile, error) && tune_plan(request, device, studies, error);
}

static void on_stop(Sweep *sweep) {
    if (own(sweep)->has_lock) {
        (void)close(own(sweep)->lock);
        own(sweep)->has_lock = false;
    }
}

const SweepOps TUNE_SWEEP = {&TUNE_JOB,
                             TABLE_TUNE,
                             "Tuning",
                             "timed",
                             .resumes = true,
                             .state_bytes = sizeof(SearchRun),
                             .plan = plan,
                             .cost = cost_of,
                             .on_result = on_result,
                             .on_broken = on_broken,
                             .add_skipped = add_skipped,
                             .may_run = may_run,
                             .on_progress = on_progress,
                             .on_stop = on_stop};
