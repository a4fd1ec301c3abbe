/* Runs the tuner: one study after another, each saved as it ends. */
#include "engine/jobs/tune/checkpoint.h"
#include "engine/jobs/tune/cub_rows.h"
#include "engine/jobs/tune/plan.h"
#include "engine/jobs/tune/rows.h"
#include "engine/jobs/tune/table.h"
#include "engine/jobs/tune/tune.h"
#include "tuning/search/classes.h"
#include "tuning/search/cub_space.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct {
    Study latest; /* of the problem in hand; it has no sizes before the first report */
    Path profile; /* where the rules go */
    Path input;
    Text setup;          /* all else that a checkpoint must have in common with this run */
    const CubTree *tree; /* NULL for our kernels */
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
    if (study_is_of_cub(study) && study->phase != PHASE_DONE) {
        APPEND(sweep->activity, "; compiling %s", study->phase == PHASE_EXPLORING ? "more" : "the leaders' checks");
    }
}

static void on_progress(Sweep *sweep) {
    note_progress(sweep, sweep->runner.result);
}

static TuneSubject subject_of(const Sweep *sweep, const Study *study) {
    const SearchRun *const search = own(sweep);
    TuneSubject subject = {&sweep->provenance, search->tree != NULL ? ENGINE_CUB : ENGINE_SCANSCOPE,
                           .input = search->input.text};
    if (search->tree != NULL) {
        const Plan plan = {study->spec.problem, .device_sm = study->spec.cub.target};
        cub_describe(&search->tree->cccl, search->tree, &plan, &subject.description);
    }
    return subject;
}

/* A default that was kept is saved too, but never over an earlier winner. */
static bool list_cub_rule(const Study *study, const char *source, PolicyText *extra, List *rules, Error *error) {
    const uint32_t pick = study->leaders[0].candidate;
    if (study->leader_count == 0 ||
        (pick == CUB_DEFAULT && (study->spec.cub.default_is_foreign || study->has_saved_rule))) {
        return true;
    }
    const CubPolicy policy = candidate_policy(&study->candidates[pick]);
    const NewRule rule = cub_rows_rule(&study->spec.problem, study->spec.limits.sm, &policy, extra, source);
    return LIST_ADD(rules, rule, error);
}

static bool save_rules(Sweep *sweep, const Study *study) {
    SearchRun *const search = own(sweep);
    char source[160];
    PolicyText extra;
    List rules = {0};
    FORMAT(source, "%s%s%s (scanscope tune%s)", search->tree != NULL ? tree_name(&search->tree->cccl).text : "",
           search->tree != NULL ? " on " : "", sweep->provenance.device.name,
           study->spec.is_derived ? short_printf(" --sm %u", study->spec.limits.sm).text : "");
    const bool ok = (search->tree != NULL ? list_cub_rule(study, source, &extra, &rules, &sweep->error)
                                          : classes_rules(study, search->by_class, source, &rules, &sweep->error)) &&
                    profile_save_rules(search->profile.text, rules.items, rules.count, &sweep->error);
    search->rules_saved += ok ? rules.count : 0;
    list_free(&rules);
    return ok;
}

/* If the rules cannot be saved the checkpoints stay, so the same command saves them without searching again. */
static void on_result(Sweep *sweep) {
    Job *const job = sweep->runner.job;
    const Study *const study = sweep->runner.result;
    const TuneSubject subject = subject_of(sweep, study);
    note_progress(sweep, study);
    (study_is_of_cub(study) ? cub_rows_add : tune_add_slots)(&sweep->table, study, &subject);
    tune_add_failures(&sweep->table, study, &subject);
    if (!save_rules(sweep, study)) {
        sweep_fail(sweep, &sweep->error);
        return;
    }
    if (sweep->runner.next_task == job->task_count) {
        for (size_t task = 0; task < job->task_count; ++task) {
            checkpoint_remove(text_string(&own(sweep)->setup), &study_at(job, task)->spec);
        }
        FORMAT(sweep->notice, "saved %zu rule%s in %s", own(sweep)->rules_saved,
               own(sweep)->rules_saved == 1 ? "" : "s", own(sweep)->profile.text);
    }
}

static void add_skipped(Sweep *sweep, size_t task, const char *reason, Table *table) {
    const Study *const study = study_at(sweep->runner.job, task);
    const TuneSubject subject = subject_of(sweep, study);
    tune_add_skipped(table, study, reason, &subject);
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
    const bool of_cub = request->engine == ENGINE_CUB;
    if (request->tuned_profile != NULL) {
        FORMAT(profile->text, "%s", request->tuned_profile);
    } else if (!layers_user_file(profile, error)) {
        return false;
    } else if (of_cub) {
        *profile = path_join(folder_of_config().text, "tuned-cub.csv");
    }
    if (of_cub && layers_is_user_file(profile->text)) {
        return FAIL(error, ERROR_INPUT, "--output: %s selects for scanscope's kernels, which CUB's winners do not suit",
                    profile->text);
    }
    if (file_same(profile->text, "/dev/stdout")) {
        return FAIL(error, ERROR_INPUT, "--output names the profile, and standard output goes to %s too",
                    profile->text);
    }
    return file_check_writable(profile->text, error) && profile_save_rules(profile->text, NULL, 0, error);
}

static void describe_setup(Sweep *sweep, const Request *request, const DeviceInfo *device, const Input *input) {
    const CubTree *const tree = own(sweep)->tree;
    uint64_t data = 0;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        data = hash_bytes(data, input->arrays[id].bytes, input->arrays[id].length);
    }
    text_printf(&own(sweep)->setup, "%s %s %s %s %" PRIx64, device->name, device->driver.text, device->nvrtc.text,
                sweep->provenance.kernel_hash.text, data);
    if (tree != NULL) {
        text_printf(&own(sweep)->setup, " cccl %" PRIx64 " %s", tree->cccl.hash, tree->cccl.nvcc_release);
    }
    for (uint32_t i = 0; i < request->profiles.count; ++i) {
        text_printf(&own(sweep)->setup, " %s", request->profiles.names[i]);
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
    search->tree = request->engine == ENGINE_CUB ? request->tree : NULL;
    FORMAT(search->input.text, "%s", request->input != NULL ? request->input : "");
    const bool ok =
        tune_profile(request, &search->profile, error) && input_load_if_given(input, request, device, error) &&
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

#define SWEEP_OF(job)                                                                                                  \
    {                                                                                                                  \
        job, &TUNE_TABLE, "Tuning", "timed",                                                                           \
            .resumes = true, .state_bytes = sizeof(SearchRun), .plan = plan, .cost = cost_of, .on_result = on_result,  \
            .on_broken = on_broken, .add_skipped = add_skipped, .may_run = may_run, .on_progress = on_progress,        \
            .on_stop = on_stop                                                                                         \
    }

const SweepOps *tune_sweep(EngineId engine) {
    static const SweepOps sweeps[ENGINE_COUNT] = {SWEEP_OF(&TUNE_JOB), SWEEP_OF(&CUB_TUNE_JOB)};
    return &sweeps[engine];
}
