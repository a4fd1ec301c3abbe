/* Warnings about flags that have no effect. They are not errors, since scripts that pass them must keep working. */
#include "engine/compile/sources.h"
#include "engine/engines/notation.h"
#include "tui/cli/options.h"
#include "util/printable.h"

#include <inttypes.h>

static bool has_contestant_in(const Request *request, EngineId wanted) {
    const SideRequest *const cmp = &request->sides[SIDE_CMP];
    const SideRequest *const ref = &request->sides[SIDE_REF];
    const bool all_named = request->subject.policy == NULL &&
                           (cmp->contestants != NULL || cmp->policy_count + cmp->file_count > 0) &&
                           (ref->contestants != NULL || ref->policy_count + ref->file_count > 0);
    EngineId engine = all_named ? ENGINE_DEFAULT : request->subject.engine;
    for (const SideRequest *side = ref; side <= cmp; ++side) {
        if (side->subject.engine == wanted ||
            (side->contestants != NULL && strcasestr(side->contestants, ENGINES[wanted]->name) != NULL)) {
            return true;
        }
        for (uint32_t i = 0; i < side->policy_count; ++i) {
            (void)engine_take_prefix(side->policies[i], &engine);
        }
    }
    return engine == wanted;
}

static bool narrows(const Request *request) {
    bool any = request_names_problems(request) || request->subject.policy != NULL || request->resources ||
               request->differences;
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        any |= request->axes.axis[id].count > 0;
    }
    return any;
}

static void warn_of_idle_knobs(const Request *request, Text *out) {
    const Axis *const primitives = &request->axes.axis[FIELD_PRIMITIVE];
    const char *const knob = primitives->count == 1 ? PRIMITIVES[primitives->values[0]]->idle_knob : NULL;
    if (knob != NULL && request->subject.policy != NULL &&
        strcasestr(request->subject.policy, short_printf("%s=", knob).text) != NULL) {
        text_put_line(out, "%s: no effect on --primitive %s", knob,
                      names_at(&PRIMITIVE_NAMES, (uint32_t)primitives->values[0]));
    }
}

/* `policy` shows such knobs, and their engine runs them. */
static void warn_of_own_knobs(const char *policy, EngineId engine, Text *out) {
    const PolicyText extra = policy_extra(engine_take_prefix(policy, &engine));
    if (ENGINES[engine]->own_knobs->count == 0 && extra.text[0] != '\0') {
        text_put_line(out, "%s: no effect on scanscope's kernels; with cub: before it, the policy runs in CUB",
                      extra.text);
    }
}

static void warn_of_policies(const Request *request, Text *out) {
    if (request->subject.policy != NULL) {
        warn_of_own_knobs(request->subject.policy, request_engine_of_policy(request, SIDE_CMP, true), out);
    }
    for (const SideRequest *side = request->sides; side < request->sides + SIDE_COUNT; ++side) {
        for (uint32_t i = 0; i < side->policy_count; ++i) {
            warn_of_own_knobs(side->policies[i],
                              request_engine_of_policy(request, (Side)(side - request->sides), false), out);
        }
    }
}

static void warn_of_profile_name(const char *path, Text *out) {
    Format format = FORMAT_CSV;
    if (text_same(path_extension(path), "h") || (format_of_path(path, &format, &(Error){0}) && format != FORMAT_CSV)) {
        text_put_line(out, "--output names the profile, so %s gets CSV; what --format writes goes to standard output",
                      path);
    }
}

static void warn_of_densities(CommandId command, const Axes *axes, Text *out) {
    for (FieldId id = 0; command == COMMAND_POLICY && id < FIELD_COUNT; ++id) {
        if (FIELDS[id].role == FIELD_ROLE_DATA && axes_given(axes, id)) {
            text_put_line(out, "%s has no effect, since no selection depends on the data", FIELDS[id].flag);
        }
    }
    if (command != COMMAND_POLICY && axes_given(axes, FIELD_KEEP) && axes_given(axes, FIELD_WHERE)) {
        text_put_line(out, "--keep has no effect, since --where takes the place of the flags");
    }
}

static void warn_of_tolerance(const Request *request, Text *out) {
    const Axis *const types =
        &request->axes.axis[axes_given(&request->axes, FIELD_OUT_TYPE) ? FIELD_OUT_TYPE : FIELD_TYPE];
    bool any_floats = types->count == 0; /* then the input's file tells */
    for (uint32_t i = 0; i < types->count; ++i) {
        any_floats |= type_has_floats((Type)types->values[i]);
    }
    if (request->tolerance > 0 && !any_floats) {
        text_put_line(out, "--tolerance has no effect, since integers are compared exactly");
    }
}

void options_warnings(const Options *options, Text *out) {
    const Request *const request = &options->request;
    const CommandId command = options->command;
    static const Axis only_scan = {1, {PRIMITIVE_SCAN}};
    const bool scans = command == COMMAND_WHY && !axes_given(&request->axes, FIELD_PRIMITIVE) && request->input == NULL;
    const Axis *const primitives = scans ? &only_scan : &request->axes.axis[FIELD_PRIMITIVE];
    const bool has_contestants = command == COMMAND_COMPARE || command == COMMAND_WHY;
    const ShortText idle = request_idle_flags(request, primitives);
    if (command != COMMAND_SCREEN && primitives->count > 0 && idle.text[0] != '\0') {
        text_put_line(out, "%s: no effect on --primitive %s", idle.text,
                      names_at(&PRIMITIVE_NAMES, (uint32_t)primitives->values[0]));
    }
    Axes beyond_type = request->axes;
    beyond_type.axis[FIELD_TYPE].count = beyond_type.axis[FIELD_PRIMITIVE].count = 0;
    if (request->other_families != 0 &&
        (axes_give_role(&beyond_type, FIELD_ROLE_KIND) || axes_give_role(&beyond_type, FIELD_ROLE_FORM))) {
        text_put_line(out, "only --type and --sm narrow the calls of CUB's other algorithms");
    }
    warn_of_idle_knobs(request, out);
    warn_of_tolerance(request, out);
    if (command != COMMAND_POLICY) {
        warn_of_policies(request, out);
    }
    if (request->tuned_profile != NULL) {
        warn_of_profile_name(request->tuned_profile, out);
    }
    warn_of_densities(command, &request->axes, out);
    if (options->joined_size != 0) {
        text_put_line(out, "--n was read as a list of sizes; for one size, write %" PRIu64, options->joined_size);
    }
    if (options->check && narrows(request) && !options_need_sources(options)) {
        text_put_line(out, "--check looks at every rule; the flags that choose problems and policies have no effect");
    }
    if (request->subject.policy != NULL && request->subject.profiles.count > 0 && !has_contestants && !options->check) {
        text_put_line(out, "--profile has no effect, since --policy gives the policy");
    }
    const EngineId named = request->subject.source != NULL ? options->source_engine : request->subject.engine;
    if (named != ENGINE_DEFAULT && has_contestants && !has_contestant_in(request, named)) {
        text_put_line(out, "%s has no effect, since no contestant runs in CUB; write cub: before a policy or profile",
                      request->subject.source != NULL ? "--cccl" : "--engine");
    }
    if (request->subject.source != NULL && request->sides[SIDE_REF].subject.source != NULL &&
        request->sides[SIDE_CMP].subject.source != NULL) {
        text_put_line(out, "--cccl has no effect, since each side has a tree of its own");
    }
    if (request->kernels != NULL && command == COMMAND_POLICY && !request->resources) {
        text_put_line(out, "--kernels has no effect without --resources");
    } else if (request->kernels != NULL) {
        sources_warnings(request->kernels, out);
    }
}
