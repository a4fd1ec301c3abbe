/* Runs the tuner: one study after another, each saved as it ends. */
#include "engine/jobs/tune/checkpoint.h"
#include "engine/jobs/tune/rows.h"
#include "engine/jobs/tune/table.h"
#include "engine/jobs/tune/tune.h"
#include "tuning/search/classes.h"
#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct {
    Study latest;    /* of the problem in hand; it has no sizes before the first report */
    Path profile;    /* where the rules go */
    Subject subject; /* only its engine and opened source outlast the request */
    Text setup;      /* all else that a checkpoint must have in common with this run */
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
    checkpoint_save(text_string(&own(sweep)->setup), study);
    FORMAT(sweep->activity, "%s, %s", problem_text(&study->spec.problem).text, tune_tally_text(study).text);
    if (study->spec.picks_once && study->phase != PHASE_DONE) {
        APPEND(sweep->activity, "; compiling %s", study->phase == PHASE_EXPLORING ? "more" : "the leaders' checks");
    }
}

static void on_progress(Sweep *sweep) {
    note_progress(sweep, sweep->runner.result);
}

static Tuned tuned_by(const Sweep *sweep) {
    return (Tuned){&sweep->provenance, own(sweep)->subject};
}

static bool saves_rules(const Sweep *sweep) {
    return subject_engine(&own(sweep)->subject)->file == NULL;
}

static bool save_rules(Sweep *sweep, const Study *study) {
    SearchRun *const search = own(sweep);
    const Opened *const opened = search->subject.opened;
    const uint32_t pick = study->leaders[0].candidate;
    char source[160];
    PolicyText extra;
    List rules = {0};
    FORMAT(source, "%s%s%s (scanscope tune%s)", opened != NULL ? opened->name : "", opened != NULL ? " on " : "",
           sweep->provenance.device.name,
           study->spec.is_derived ? short_printf(" --sm %u", study->spec.limits.sm).text : "");
    classes_rules(study, search->by_class, source, &rules);
    if (study->leader_count > 0 && (pick != DEFAULT_CANDIDATE || study->saves_default)) {
        const FullPolicy policy = candidate_policy(&study->candidates[pick]);
        const NewRule rule =
            tune_rule(search->subject.engine, &study->spec.problem, study->spec.limits.sm, &policy, &extra, source);
        LIST_PUSH(&rules, rule);
    }
    const bool ok = profile_save_rules(search->profile.text, rules.items, rules.count, &sweep->error);
    search->rules_saved += ok ? rules.count : 0;
    list_free(&rules);
    return ok;
}

/* If the rules cannot be saved the checkpoints stay, so the same command saves them without searching again. */
static void on_result(Sweep *sweep) {
    Job *const job = sweep->runner.job;
    const Study *const study = sweep->runner.result;
    const Tuned tuned = tuned_by(sweep);
    note_progress(sweep, study);
    tune_add_rows(&sweep->table, study, &tuned);
    if (saves_rules(sweep) && !save_rules(sweep, study)) {
        sweep_fail(sweep, &sweep->error);
        return;
    }
    if (sweep->runner.next_task == job->task_count) {
        for (size_t task = 0; task < job->task_count; ++task) {
            checkpoint_remove(text_string(&own(sweep)->setup), &study_at(job, task)->spec);
        }
    }
    if (sweep->runner.next_task == job->task_count && saves_rules(sweep)) {
        FORMAT(sweep->notice, "saved %zu rule%s in %s", own(sweep)->rules_saved,
               own(sweep)->rules_saved == 1 ? "" : "s", own(sweep)->profile.text);
    }
}

static void add_skipped(Sweep *sweep, size_t task, const char *reason, Table *table) {
    const Study *const study = study_at(sweep->runner.job, task);
    const Tuned tuned = tuned_by(sweep);
    tune_add_skipped(table, study, reason, &tuned);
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
        resumed += checkpoint_load(text_string(&own(sweep)->setup), study_at(sweep->runner.job, task));
    }
    if (resumed > 0) {
        FORMAT(sweep->notice, "resuming an interrupted search, which had reached problem %zu of %zu", resumed,
               sweep->tasks);
    }
    /* A study of kernels that launch themselves loads some hundred shared objects, which cannot be unloaded. */
    sweep->runner.job->one_task_a_worker = subject_engine(&search->subject)->launches_itself;
    search->has_turn = true;
    return true;
}

static int32_t open_lock(const DeviceInfo *device) {
    const Path folder = folder_of_cache();
    ShortText name;
    Error ignored;
    FORMAT(name.text, "gpu-%s.lock", device->pci_address.text);
    return folder_create(folder.text, &ignored)
               ? open(path_join(folder.text, name.text).text, O_RDONLY | O_CREAT | O_CLOEXEC, 0666)
               : -1;
}

static double cost_of(const Job *job, const void *task) {
    (void)job;
    return ((const Study *)task)->spec.budget_seconds;
}

bool tune_profile(const Request *request, Path *profile, Error *error) {
    const Engine *const engine = subject_engine(&request->subject);
    const char *const own_file = engine->tuner->profile_file;
    if (request->tuned_profile != NULL) {
        FORMAT(profile->text, "%s", request->tuned_profile);
    } else if (!layers_user_file(profile, error)) {
        return false;
    } else if (own_file != NULL) {
        *profile = path_join(folder_of_config().text, own_file);
    }
    if (own_file != NULL && layers_is_user_file(profile->text)) {
        return FAIL(error, ERROR_INPUT, "--output: %s selects for scanscope's kernels, which %s's winners do not suit",
                    profile->text, engine->title);
    }
    if (file_same(profile->text, "/dev/stdout")) {
        return FAIL(error, ERROR_INPUT, "--output names the profile, and standard output goes to %s too",
                    profile->text);
    }
    return file_check_writable(profile->text, error) && profile_save_rules(profile->text, NULL, 0, error);
}

static void describe_setup(Sweep *sweep, const Request *request, const DeviceInfo *device, const Input *input) {
    const Opened *const opened = request->subject.opened;
    uint64_t data = 0;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        data = hash_bytes(data, input->arrays[id].bytes, input->arrays[id].length);
    }
    text_printf(&own(sweep)->setup, "%s %s %s %s %" PRIx64, device->name, device->driver.text, device->nvrtc.text,
                sweep->provenance.kernel_hash.text, data);
    if (opened != NULL) {
        text_printf(&own(sweep)->setup, " source %" PRIx64 " %s", opened->hash, opened->compiler_release);
    }
    for (uint32_t i = 0; i < request->subject.profiles.count; ++i) {
        text_printf(&own(sweep)->setup, " %s", request->subject.profiles.names[i]);
    }
}

/* A profile that could not be saved in is refused before any search. */
static bool plan(Sweep *sweep, const Request *request, const DeviceInfo *device, List *studies, Input *input,
                 Error *error) {
    SearchRun *const search = own(sweep);
    const bool given = request_has_input(request);
    search->lock = open_lock(device);
    search->has_lock = search->lock >= 0;
    search->by_class = !given && !request_names_problems(request);
    search->subject = request->subject;
    const bool ok =
        (!saves_rules(sweep) || tune_profile(request, &search->profile, error)) &&
        input_load_if_given(input, request, device, error) &&
        tune_plan(request, device, given ? input : NULL, search->profile.text, studies, &sweep->warnings, error);
    describe_setup(sweep, request, device, input);
    return ok;
}

static void on_stop(Sweep *sweep) {
    text_free(&own(sweep)->setup);
    if (own(sweep)->has_lock) {
        (void)close(own(sweep)->lock);
        own(sweep)->has_lock = false;
    }
}

const SweepOps TUNE_SWEEP = {&TUNE_JOB,
                             &TUNE_TABLE,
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
