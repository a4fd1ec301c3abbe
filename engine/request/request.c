#include "engine/request/request.h"

#include "engine/compile/sources.h"
#include "engine/emu/emulator.h"
#include "tuning/problem/size.h"

Request request_default(void) {
    return (Request){.seed = 1, .threshold_percent = 1};
}

bool request_names_problems(const Request *request) {
    bool named = request->axes.deterministic || request->axes.inclusive || request->axes.init != NULL;
    for (AxisId id = AXIS_TYPE; id <= AXIS_OP; ++id) {
        named |= request->axes.axis[id].count > 0;
    }
    return named;
}

static const char *readable_path(const char *input) {
    return input != NULL && strcmp(input, "-") == 0 ? "/dev/stdin" : input;
}

bool request_check_output(const Request *request, const char *output, Error *error) {
    const LayerNames *const profiles[] = {&request->profiles, &request->sides[SIDE_REF].profiles,
                                          &request->sides[SIDE_CMP].profiles};
    bool read = file_same(output, readable_path(request->input)) ||
                file_same(output, readable_path(request->key_input)) ||
                (request->kernels != NULL && sources_read_from(request->kernels, output));
    for (size_t i = 0; i < COUNT_OF(profiles) * LAYERS_MOST_NAMED; ++i) {
        read |= file_same(output, profiles[i / LAYERS_MOST_NAMED]->names[i % LAYERS_MOST_NAMED]);
    }
    if (layers_is_user_file(output)) {
        return FAIL(error, ERROR_INPUT, "that would overwrite %s, your own profile of tuned policies", output);
    }
    return !read || FAIL(error, ERROR_INPUT, "that would overwrite %s, which this command reads", output);
}

ShortText request_idle_flags(const Request *request, const Axis *primitives) {
    const Axes *const axes = &request->axes;
    const bool by_key = axis_has(primitives, PRIMITIVE_SCAN_BY_KEY);
    const bool rle = axis_has(primitives, PRIMITIVE_RLE);
    const bool values = by_key || axis_has(primitives, PRIMITIVE_SCAN);
    const struct {
        const char *flag;
        bool given, applies;
    } flags[] = {
        {"--key-type", axes->axis[AXIS_KEY_TYPE].count > 0, by_key},
        {"--length-type", axes->axis[AXIS_LENGTH_TYPE].count > 0, rle},
        {"--max-run", axes->axis[AXIS_MAX_RUN].count > 0, by_key || rle},
        {"--op", axes->axis[AXIS_OP].count > 0, values},
        {"--inclusive", axes->inclusive, values},
        {"--init", axes->init != NULL, values},
        {"--deterministic", axes->deterministic, values},
    };
    ShortText idle = {""};
    for (size_t i = 0; i < COUNT_OF(flags); ++i) {
        if (flags[i].given && !flags[i].applies) {
            APPEND(idle.text, "%s%s", idle.text[0] != '\0' ? ", " : "", flags[i].flag);
        }
    }
    return idle;
}

Axis request_sms(const Request *request, uint32_t device_sm) {
    return request->axes.axis[AXIS_SM].count > 0 ? request->axes.axis[AXIS_SM] : (Axis){1, {device_sm}};
}

SmLimits request_limits(uint32_t sm, const DeviceInfo *device) {
    return device != NULL && device->limits.sm == sm ? device->limits : sm_limits(sm);
}

DeviceInfo request_device_for(const DeviceInfo *device, uint32_t sm) {
    return device->choice.emulated ? emulator_info(sm) : *device;
}

bool request_select(const char *policy, const Layers *layers, const Problem *problem, const SmLimits *limits,
                    Force force, Selection *selection, Error *error) {
    Policy given;
    if (policy == NULL) {
        *selection = select_policy(layers, problem, limits, force);
    } else if (policy_parse(policy, problem, &given, error)) {
        *selection = select_given(&given, problem, limits);
    } else {
        return false;
    }
    return true;
}

bool request_forces(const Request *request, const Axis *fallback, Axis *forces, Error *error) {
    const Axis *const algorithms = &request->axes.axis[AXIS_ALGORITHM];
    if (request->policy != NULL) {
        const Problem any = {.primitive = PRIMITIVE_RLE};
        Policy policy;
        *forces = (Axis){1, {FORCE_NOTHING}};
        if (algorithms->count != 1) {
            return true;
        }
        return policy_parse(request->policy, &any, &policy, error) &&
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

bool request_plan(Plan *plan, const Problem *problem, const Selection *selection, const SmLimits *target,
                  const DeviceInfo *device, Error *error) {
    *plan = (Plan){.problem = *problem, .policy = selection->policy, .device_sm = device->limits.sm};
    return selection->runnable ? plan_make(plan, problem, &selection->policy, target, &device->limits, error)
                               : FAIL(error, ERROR_INPUT, "%s", selection->reason);
}

bool request_fits(const Problem *problem, const Placement *placement, const DeviceInfo *device, Error *error) {
    const uint64_t needed = rig_bytes_needed(problem, placement);
    return needed <= device->memory_bytes ||
           FAIL(error, ERROR_TOO_LARGE, "%s items of %s need %s of device memory, and the %s has %s",
                size_text(problem->n).text, TYPES[problem->type].name, bytes_text(needed).text, device->name,
                bytes_text(device->memory_bytes).text);
}
