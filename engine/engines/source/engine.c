/* A CUDA file of the user's, as an engine. docs/your-kernel.md has the contract. */
#include "engine/cuda/gpu.h"
#include "engine/engines/source/parts.h"
#include "engine/request/subject.h"
#include "engine/verify/case.h"
#include "tuning/problem/size.h"
#include "util/memory.h"

#include <inttypes.h>

/* A call's private part. */
typedef struct {
    const Object *object;
    Plan plan;
    Arguments arguments;
} FileCall;

static bool takes_size(const Stated *stated, uint64_t n, Error *reason) {
    if (stated->most_items != 0 && n > stated->most_items) {
        return FAIL(reason, ERROR_UNAVAILABLE, "the file states --max-n %s", size_text(stated->most_items).text);
    }
    return stated_size(stated, n) == n ||
           FAIL(reason, ERROR_UNAVAILABLE, "the file states --multiple %" PRIu64, stated->multiple);
}

static bool choose(const Question *question, Choice *choice, Error *error) {
    KernelFile file;
    const bool ok = users_file_read(question->subject->source, &file, error);
    choice->sm = question->device->limits.sm;
    choice->plan = (Plan){*question->problem, .device_sm = choice->sm, .stated = file.stated};
    choice->runnable = takes_size(&file.stated, question->problem->n, &choice->reason);
    kernel_file_free(&file);
    return ok;
}

/* A result of min or max is always one of its operands, so any other value is a stray. */
static bool has_form(const Plan *plan, CallForm form) {
    const Problem *const problem = &plan->problem;
    return form == CALL_WATCHED_PREDICATE
               ? problem->has_where && !type_is_compound(problem->type)
               : form == CALL_WATCHED_OPERATOR && problem_joins(problem) && OPERATORS[problem->op].compares &&
                     problem_accumulator(problem) == problem->type && !problem_converts(problem);
}

static void adapt_case(Case *item, bool form_is_given) {
    (void)form_is_given;
    if (strcmp(item->name, "any-bools") == 0) {
        FORMAT(item->skip, "in C++ a bool holds only 0 or 1");
    } else if (case_may_overflow(item)) {
        FORMAT(item->skip, "a file need not report a length or offset that is too large for its type");
    }
}

/* A kernel that faulted makes the calls after it fail, so that is looked for first. */
static bool refuse(const Call *call, const char *complaint, Error *error) {
    char said[256];
    FORMAT(said, "%s", complaint);
    if (call->launch.mode == LAUNCH_RECORD) {
        return FAIL(error, ERROR_UNAVAILABLE,
                    "the call cannot be captured in a graph, as when it waits for the GPU or uses the default stream");
    }
    return call->device->ops->finish(call->device, error) && FAIL(error, ERROR_WRONG, "ss_run refused: %s", said);
}

static bool check_watch(const FileCall *own, Error *error) {
    const uint32_t *const watch = own->arguments.watch;
    const Plan *const plan = &own->plan;
    Item first = item_of(0);
    memcpy(&first, &watch[WATCH_FIRST], (WATCH_WORDS - WATCH_FIRST) * sizeof *watch);
    return (watch[WATCH_CALLS] > 0 || plan->problem.n < 32 ||
            FAIL(error, ERROR_UNAVAILABLE, "the file does not call %s, so nothing was watched",
                 plan->form == CALL_WATCHED_OPERATOR ? "ss_op" : "ss_where")) &&
           call_check_strays(plan->form, watch[WATCH_STRAYS], plan->problem.type, &first, error);
}

static bool queue(void *context, Error *error) {
    const Call *const call = context;
    FileCall *const own = call->own;
    own->arguments.stream = gpu_stream_of(gpu_of(call->device), &call->launch);
    own->arguments.scratch = call->scratch.address;
    own->arguments.scratch_bytes = call->scratch.bytes;
    const char *const complaint = object_call(own->object, &own->arguments);
    if (complaint != NULL) {
        return refuse(call, complaint, error);
    }
    return own->plan.form == CALL_PLAIN || (call->device->ops->finish(call->device, error) && check_watch(own, error));
}

/* A first call without scratch only says how much it needs. */
static bool prepare(void *objects, const Plan *plan, const Buffers *buffers, const Workspace *workspace, Call *call,
                    Error *error) {
    (void)workspace;
    FileCall *const own = call->own = NEW(FileCall);
    *own = (FileCall){NULL, *plan, {.buffers = *buffers, plan->problem.n, gpu_of(call->device)->stream}};
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        if (buffers->at[id] % MAX(plan->stated.alignment, 1) != 0) {
            return FAIL(error, ERROR_UNAVAILABLE, "the file states --align %u", plan->stated.alignment);
        }
    }
    own->arguments.buffers.at[SEGMENTS_PLACE] = plan->problem.segments.count;
    if (!takes_size(&plan->stated, plan->problem.n, error) || !objects_get(objects, plan, &own->object, error)) {
        error->kind = error->kind == ERROR_SOURCE && plan->form != CALL_PLAIN ? ERROR_UNAVAILABLE : error->kind;
        return false;
    }
    const char *const complaint = object_call(own->object, &own->arguments);
    call->scratch.bytes = MAX(own->arguments.scratch_bytes, 1);
    return (complaint == NULL || refuse(call, complaint, error)) &&
           (call->scratch.bytes <= SIZE_MOST ||
            FAIL(error, ERROR_WRONG, "ss_run refused: it asked for %zu bytes of scratch",
                 own->arguments.scratch_bytes));
}

static void describe(void *objects, const Plan *plan, Description *description) {
    const Object *object = NULL;
    if (objects_get(objects, plan, &object, &(Error){0})) {
        description->compiler = object->compiler;
    }
}

const Engine SOURCE_ENGINE = {.name = "source",
                              .title = "the file",
                              .own_knobs = &(OwnKnobs){0},
                              .launches_itself = true,
                              .multiplies_in_results = true,
                              .file = &(FileOps){"--source", users_file_read, objects_observe},
                              .tuner = &SOURCE_TUNER,
                              .select = choose,
                              .has_form = has_form,
                              .adapt_case = adapt_case,
                              .write_call = users_file_write_call,
                              .open = objects_open,
                              .expect = objects_expect,
                              .start = objects_start,
                              .close = objects_close,
                              .prepare = prepare,
                              .queue = queue,
                              .release = free,
                              .describe = describe};
