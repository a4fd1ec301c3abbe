/* The engine's state on a device: a shared object for each problem and set of knobs, built by nvcc on all cores. */
#include "engine/compile/nvcc_path.h"
#include "engine/engines/source/parts.h"
#include "util/memory.h"
#include "util/pool.h"

typedef struct {
    Compilation compilation;
    bool is_built; /* else `error` says why */
    Error error;
    Text binary;
    Object object;
} Build;

typedef struct {
    Device *device;
    bool is_ready; /* else `error` says why */
    Error error;
    KernelFile file;
    Toolchain toolchain;
    List builds;
    Pool pool;
} Objects;

void *objects_open(Device *device, const char *source, bool describes) {
    (void)describes;
    Objects *const objects = NEW(Objects);
    objects->device = device;
    objects->is_ready = users_file_read(source, &objects->file, &objects->error) &&
                        toolchain_find(&objects->toolchain, device->info.limits.sm, &objects->error);
    return objects;
}

/* The count of builds if there is none. */
static size_t number_of(const Objects *objects, const Plan *plan) {
    size_t number = 0;
    for (; number < objects->builds.count; ++number) {
        const Plan *const other = &LIST_AT(&objects->builds, const Build, number)->compilation.plan;
        Problem resized = plan->problem;
        resized.n = other->problem.n;
        if (problem_same(&resized, &other->problem) && plan->form == other->form &&
            strcmp(plan->extra.text, other->extra.text) == 0) {
            break;
        }
    }
    return number;
}

static void write_unit(const Objects *objects, Compilation *compilation) {
    const Problem *const problem = &compilation->plan.problem;
    Values values = {{0}};
    Text arguments = {0};
    prelude_write(&compilation->plan, &objects->file, objects->device->sources, &values);
    for (ArrayId id = 0; primitive_array(problem->primitive, id)->name != NULL; ++id) {
        text_printf(&arguments, "%s(%s *)ss_2[%u]", id > 0 ? ", " : "", prelude_array_type(problem, id), id);
    }
    if (primitive_has_segments(problem->primitive)) {
        text_printf(&arguments, ", int64_t(ss_2[%d])", SEGMENTS_PLACE);
    }
    values_take(&values, "object_arguments", &arguments);
    values_set(&values, "watched_array", "%u", primitive_values(problem->primitive));
    values_set(&values, "call_place", CALL_PLACE);
    template_fill(&values, "unit", "engines/source/object.cu.in");
    text_printf(&compilation->unit, "%s\n", values_get(&values, "unit"));
    text_put(&compilation->signature, values_get(&values, "signature"));
    values_free(&values);
}

bool objects_expect(void *state, const Plan *plan, size_t task, Error *error) {
    (void)task;
    Objects *const objects = state;
    if (objects->is_ready && number_of(objects, plan) == objects->builds.count) {
        Build build = {{&objects->toolchain, &objects->file, *plan}};
        write_unit(objects, &build.compilation);
        LIST_PUSH(&objects->builds, build);
    }
    *error = objects->error;
    return objects->is_ready;
}

static void build(void *context, size_t number, uint32_t thread) {
    (void)thread;
    Build *const own = LIST_AT(&((Objects *)context)->builds, Build, number);
    own->is_built = compilation_fetch(&own->compilation, &own->binary, &own->error);
}

bool objects_start(void *state, Error *error) {
    Objects *const objects = state;
    return pool_start(&objects->pool, objects->builds.count, build, objects, error);
}

/* Loading runs the file's constructors, which may never end. */
static bool load(Objects *objects, Build *own, Error *error) {
    Object *const object = &own->object;
    *object = (Object){objects->device, &objects->file, nvcc_version_text(objects->toolchain.version)};
    objects->device->watch(true);
    const bool ok = shared_object_load(&object->shared, &own->binary, error);
    objects->device->watch(false);
    error->kind = ok ? error->kind : ERROR_SOURCE;
    return ok && shared_object_find(&object->shared, "ss_divert", &object->divert, error) &&
           shared_object_find(&object->shared, "ss_call", &object->call, error);
}

bool objects_get(void *state, const Plan *plan, const Object **object, Error *error) {
    Objects *const objects = state;
    const size_t number = number_of(objects, plan);
    if (number == objects->builds.count) {
        return FAIL(error, ERROR_UNAVAILABLE, "a file was called without being announced");
    }
    pool_wait(&objects->pool, number);
    Build *const own = LIST_AT(&objects->builds, Build, number);
    *object = &own->object;
    *error = own->error;
    return own->is_built && (own->object.call != NULL || load(objects, own, error));
}

void objects_close(void *state) {
    Objects *const objects = state;
    pool_stop(&objects->pool);
    for (size_t i = 0; i < objects->builds.count; ++i) {
        Build *const own = LIST_AT(&objects->builds, Build, i);
        text_free(&own->compilation.unit);
        text_free(&own->compilation.signature);
        text_free(&own->binary);
    }
    list_free(&objects->builds);
    kernel_file_free(&objects->file);
    free(objects);
}
