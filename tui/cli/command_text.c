/* Writes a request as the command line that asks for it. */
#include "engine/engines/kernel_file.h"
#include "engine/request/replay.h"
#include "tui/cli/options.h"

#include <inttypes.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:=^@%"

void command_put_word(const char *word, Text *out) {
    if (*word != '\0' && word[strspn(word, PLAIN)] == '\0') {
        text_printf(out, " %s", word);
    } else {
        replay_put_quoted(out, word);
    }
}

static bool takes(CommandId command, const char *flag) {
    return options_find_flag(flag, command, &(Error){0}) != NULL;
}

/* An absent or empty value adds nothing. */
static void put(CommandId command, const char *flag, const char *value, Text *out) {
    if (value != NULL && *value != '\0' && takes(command, flag)) {
        text_printf(out, " %s", flag);
        command_put_word(value, out);
    }
}

static void put_number(CommandId command, const char *flag, double value, double usual, Text *out) {
    put(command, flag, value != usual ? short_printf("%g", value).text : NULL, out);
}

/* The screen may pin a field to its absence, which no flag can say, or keep one that this primitive lacks. */
static void put_axes(CommandId command, const Request *request, Text *out) {
    Axes axes = request->axes;
    const Axis *const primitives = &request->axes.axis[FIELD_PRIMITIVE];
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        Axis *const axis = &axes.axis[id];
        const bool may_be_absent = FIELDS[id].is_optional || FIELDS[id].kind == FIELD_SWITCH || field_is_single(id);
        const bool is_idle = (primitives->count == 1 && !field_applies(id, (Primitive)primitives->values[0])) ||
                             (command == COMMAND_POLICY && FIELDS[id].role == FIELD_ROLE_DATA);
        if (is_idle || (id == FIELD_SM && subject_engine(&request->subject)->file != NULL) ||
            !takes(command, FIELDS[id].flag) ||
            (may_be_absent && axis->count == 1 && axis->values[0] == FIELDS[id].usual)) {
            axis->count = 0;
        } else if (axis->is_all && axis->count > 1) {
            put(command, FIELDS[id].flag, "all", out);
            axis->count = 0;
        }
    }
    replay_put_axes(out, &axes);
}

static void put_side(CommandId command, const SideRequest *side, const char *name, Text *out) {
    put(command, short_printf("--%s", name).text, side->contestants, out);
    for (uint32_t i = 0; i < side->policy_count; ++i) {
        put(command, short_printf("--%s-policy", name).text, side->policies[i], out);
    }
    for (uint32_t i = 0; i < side->file_count; ++i) {
        put(command, short_printf("--%s%s", name, ENGINES[engine_of_files()]->file->flag + 1).text, side->files[i],
            out);
    }
    if (side->subject.source != NULL) {
        put(command, short_printf("--%s%s", name, subject_engine(&side->subject)->source->flag + 1).text,
            side->subject.source, out);
    }
}

static void put_command(CommandId command, const Request *request, Text *out) {
    const Engine *const engine = subject_engine(&request->subject);
    text_printf(out, "scanscope %s", COMMANDS[command].name);
    put_axes(command, request, out);
    if (engine->file != NULL) {
        put(command, engine->file->flag, request->subject.source, out);
    }
    if (engine->source != NULL) {
        put(command, "--engine", request->subject.source == NULL ? engine->name : NULL, out);
        put(command, engine->source->flag, request->subject.source, out);
    }
    for (uint32_t i = 0; i < request->subject.profiles.count; ++i) {
        put(command, "--profile", request->subject.profiles.names[i], out);
    }
    if (request->subject.policy != NULL) {
        char policy[1100];
        FORMAT(policy, "%s%s", request->subject.engine != ENGINE_DEFAULT ? short_printf("%s:", engine->name).text : "",
               request->subject.policy);
        put(command, "--policy", policy, out);
    }
    put_side(command, &request->sides[SIDE_REF], "ref", out);
    put_side(command, &request->sides[SIDE_CMP], "cmp", out);
    put(command, "--level", request->level != LEVEL_QUICK ? names_at(&LEVEL_NAMES, request->level) : NULL, out);
    put(command, "--cache", request->cache != CACHE_COLD ? names_at(&CACHE_NAMES, request->cache) : NULL, out);
    put_number(command, "--offset", request->offset, 0, out);
    put_number(command, "--budget", request->budget_seconds, 0, out);
    put_number(command, "--threshold", request->threshold_percent, request_default().threshold_percent, out);
    put_number(command, "--timeout", request->timeout_seconds, 0, out);
    put(command, "--seed",
        request->seed != request_default().seed ? short_printf("%" PRIu64, request->seed).text : NULL, out);
    put(command, "--kernels", command != COMMAND_POLICY ? request->kernels : NULL, out);
    if (request->device.emulated) {
        put(command, "--device", command == COMMAND_VERIFY ? "emu" : NULL, out);
    } else {
        put_number(command, "--device", request->device.index, 0, out);
    }
}

void command_put_request(CommandId command, const Request *request, Text *out) {
    if (request->first != NULL) {
        const Request first = request_for_first(request);
        put_command(command, &first, out);
        text_put(out, " && ");
    }
    put_command(command, request, out);
}
