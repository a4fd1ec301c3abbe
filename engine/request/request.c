#include "engine/request/request.h"

#include "engine/compile/sources.h"
#include "engine/emu/emulator.h"
#include "engine/engines/notation.h"
#include "tuning/problem/operator_file.h"
#include "tuning/problem/size.h"

static const char *const cache_states[] = {[CACHE_COLD] = "cold", [CACHE_WARM] = "warm"};
const Names CACHE_NAMES = NAMES_OF("cache", cache_states);

Request request_default(void) {
    return (Request){.seed = 1, .threshold_percent = 1};
}

uint32_t request_named_families(const Request *request) {
    const Axis *const primitives = &request->axes.axis[FIELD_PRIMITIVE];
    uint32_t families = request->other_families;
    for (uint32_t i = 0; i < primitives->count; ++i) {
        families |= 1U << primitives->values[i];
    }
    return families;
}

Request request_for_first(const Request *request) {
    Request narrowed = *request;
    narrowed.first = NULL;
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (id == FIELD_N || (FIELDS[id].role == FIELD_ROLE_KIND && field_applies(id, request->first->primitive))) {
            axes_set(&narrowed.axes, id, field_get(request->first, id));
        }
    }
    return narrowed;
}

bool request_names_problems(const Request *request) {
    Axes axes = request->axes;
    axes.axis[FIELD_PRIMITIVE].count = 0;
    return axes_give_role(&axes, FIELD_ROLE_KIND) || axes_give_role(&axes, FIELD_ROLE_FORM);
}

static const char *readable_path(const char *input) {
    return input != NULL && strcmp(input, "-") == 0 ? "/dev/stdin" : input;
}

bool request_check_output(const Request *request, const char *output, Error *error) {
    const LayerNames *const profiles[] = {&request->subject.profiles, &request->sides[SIDE_REF].subject.profiles,
                                          &request->sides[SIDE_CMP].subject.profiles};
    bool read =
        file_same(output, readable_path(request->input)) || file_same(output, readable_path(request->key_input)) ||
        file_same(output, readable_path(request->flag_input)) ||
        file_same(output, readable_path(request->offset_input)) || file_same(output, request->also) ||
        (request->op_file != NULL && file_same(output, operator_file_latest()->source.path.text)) ||
        (request->expect != NULL &&
         (file_same(output, request->expect) || file_same(output, path_join(request->expect, "devices.csv").text))) ||
        (request->kernels != NULL && sources_read_from(request->kernels, output));
    for (size_t i = 0; i < COUNT_OF(profiles) * LAYERS_MOST_NAMED; ++i) {
        read |= file_same(output, profiles[i / LAYERS_MOST_NAMED]->names[i % LAYERS_MOST_NAMED]);
    }
    for (uint32_t i = 0; i < SIDE_COUNT * REQUEST_MOST_POLICIES; ++i) {
        read |= file_same(output, request->sides[i % SIDE_COUNT].files[i / SIDE_COUNT]);
    }
    read |= file_same(output, request->subject.source);
    if (layers_is_user_file(output)) {
        return FAIL(error, ERROR_INPUT, "that would overwrite %s, your own profile of tuned policies", output);
    }
    return !read || FAIL(error, ERROR_INPUT, "that would overwrite %s, which this command reads", output);
}

bool request_prepare_folder(const Request *request, const char *folder, const char *const *files, size_t count,
                            Error *error) {
    bool ok = folder_create(folder, error);
    for (size_t i = 0; ok && i < count; ++i) {
        const Path path = path_join(folder, files[i]);
        ok = request_check_output(request, path.text, error) && file_check_writable(path.text, error);
    }
    error->kind = ok ? error->kind : ERROR_INPUT;
    return ok;
}

ShortText request_idle_flags(const Request *request, const Axis *primitives) {
    ShortText idle = {""};
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        bool applies = false;
        for (uint32_t i = 0; i < primitives->count; ++i) {
            applies |= field_applies(id, (Primitive)primitives->values[i]);
        }
        if (axes_given(&request->axes, id) && !applies && !(id == FIELD_OP && request->op_file != NULL)) {
            APPEND(idle.text, "%s%s", idle.text[0] != '\0' ? ", " : "", FIELDS[id].flag);
        }
    }
    return idle;
}

Axis request_sms(const Request *request, uint32_t device_sm) {
    return axes_given(&request->axes, FIELD_SM) ? request->axes.axis[FIELD_SM] : (Axis){1, {device_sm}};
}

DeviceInfo request_device_for(const DeviceInfo *device, uint32_t sm) {
    return device->choice.emulated ? emulator_info(sm) : *device;
}

bool request_forces(const Request *request, const Axis *fallback, Axis *forces, Error *error) {
    const Axis *const algorithms = &request->axes.axis[FIELD_ALGORITHM];
    if (request->subject.policy != NULL) {
        const Problem any = policy_literal_problem();
        Policy policy;
        *forces = (Axis){1, {FORCE_NOTHING}};
        if (algorithms->count != 1) {
            return true;
        }
        return policy_parse(request->subject.policy, &any, &policy, error) &&
               (policy.algorithm == algorithms->values[0] ||
                FAIL(error, ERROR_INPUT, "--policy is for %s, and --algorithm asks for the other",
                     names_at(&ALGORITHM_NAMES, policy.algorithm)));
    }
    *forces = algorithms->count > 0 ? *algorithms : *fallback;
    for (uint32_t i = 0; i < algorithms->count; ++i) {
        forces->values[i] = force_algorithm((Algorithm)algorithms->values[i]);
    }
    return true;
}

bool request_fits(const Problem *problem, const Placement *placement, const DeviceInfo *device, Error *error) {
    const uint64_t needed = fixture_bytes_needed(problem, placement);
    return needed <= device->memory_bytes ||
           FAIL(error, ERROR_TOO_LARGE, "%s items of %s need %s of device memory, and the %s has %s",
                size_text(problem->n).text, type_info(problem->type)->name, bytes_text(needed).text, device->name,
                bytes_text(device->memory_bytes).text);
}

Subject request_side(const Request *request, Side side) {
    Subject subject = request->sides[side].subject;
    subject.engine = subject.opened != NULL ? subject.opened->engine : subject.engine;
    subject.source = subject.source != NULL ? subject.source : request->subject.source;
    subject.profiles = subject.profiles.count > 0 ? subject.profiles : request->subject.profiles;
    return subject;
}

Subject request_source(const Request *request, Side side) {
    Subject subject = request_side(request, side);
    subject.engine = request->subject.engine;
    for (const SideRequest *own = request->sides; own < request->sides + SIDE_COUNT; ++own) {
        subject.engine = own->subject.source != NULL ? own->subject.engine : subject.engine;
    }
    return subject;
}

bool request_shares_source(const Request *request) {
    const Subject sides[SIDE_COUNT] = {request_side(request, SIDE_REF), request_side(request, SIDE_CMP)};
    return strcmp(subject_source(&sides[SIDE_REF]), subject_source(&sides[SIDE_CMP])) == 0;
}

void request_take_opened(Request *request, const Opened *ref, const Opened *cmp) {
    const bool by_side = cmp != NULL && (request_compares_sources(request) || request->borrows_choices);
    for (Side side = 0; cmp != NULL && side < SIDE_COUNT; ++side) {
        const Opened *const opened = side == SIDE_REF ? ref : cmp;
        Subject *const own = &request->sides[side].subject;
        Subject *const named = own->source != NULL ? own : &request->subject;
        named->source = named->source != NULL && opened != NULL ? opened->source.text : named->source;
    }
    request->subject.opened = cmp;
    request->sides[SIDE_REF].subject.opened = by_side ? ref : NULL;
    request->sides[SIDE_CMP].subject.opened = by_side ? cmp : NULL;
}

bool request_check_engine(const Request *request, const DeviceInfo *device, Error *error) {
    const Engine *const engine = subject_engine(&request->subject);
    return !engine->launches_itself || !device->choice.emulated ||
           FAIL(error, ERROR_INPUT, "%s's kernels need a GPU; the emulator runs only scanscope's", engine->title);
}
