#include "engine/request/replay.h"

#include "tuning/problem/operator_file.h"
#include "tuning/problem/size.h"
#include "util/printable.h"

#include <inttypes.h>

void replay_put_quoted(Text *command, const char *value) {
    text_put(command, " ");
    text_put_quoted(command, value);
}

void replay_put_flag(Text *command, const char *flag, const char *value) {
    text_printf(command, " %s", flag);
    replay_put_quoted(command, value);
}

/* With its hash, so that a file which has changed since is refused. */
static void put_operator_file(Text *command, const char *label) {
    const OperatorFile *const file = operator_file_find(label);
    if (file != NULL) {
        replay_put_flag(command, FIELDS[FIELD_OP_FILE].flag, operator_file_argument(file).text);
    }
    if (file != NULL && file->source.tolerance > 0) {
        text_printf(command, " --tolerance %g", file->source.tolerance);
    }
}

static void put_role(Text *command, const Problem *problem, FieldRole role) {
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const ItemText value = field_text(problem, id);
        if (FIELDS[id].role != role || value.text[0] == '\0') {
            continue;
        }
        if (id == FIELD_OP_FILE || (id == FIELD_OP && problem->has_op_file)) {
            put_operator_file(command, id == FIELD_OP_FILE ? value.text : "");
        } else if (FIELDS[id].kind == FIELD_TEXT || value.text[0] == '(') {
            replay_put_flag(command, FIELDS[id].flag, value.text);
        } else if (FIELDS[id].kind != FIELD_SWITCH) {
            text_printf(command, " %s %s", FIELDS[id].flag, value.text);
        } else if (field_get(problem, id) != 0) {
            text_printf(command, " %s", FIELDS[id].flag);
        }
    }
}

void replay_put_problem(Text *command, const Problem *problem, uint32_t roles) {
    for (FieldRole role = FIELD_ROLE_KIND; role <= FIELD_ROLE_SIZE; ++role) {
        if ((roles >> role & 1) != 0) {
            put_role(command, problem, role);
        }
    }
}

void replay_put_density(Text *command, FieldId field, uint64_t density) {
    if (field != FIELD_COUNT) {
        text_printf(command, " %s %s", FIELDS[field].flag, field_number_text(field, density).text);
    }
}

void replay_put_axes(Text *command, const Axes *axes) {
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const Field *const field = &FIELDS[id];
        const Axis *const axis = &axes->axis[id];
        if (axes_given(axes, FIELD_OP_FILE) && (id == FIELD_OP || id == FIELD_OP_FILE)) {
            put_operator_file(command, id == FIELD_OP_FILE ? axes->items[id] : "");
            continue;
        }
        if (axis->count > 0 && axes->items[id] != NULL) {
            replay_put_flag(command, field->flag, axes->items[id]);
        } else if (axis->count > 0 && !field_is_single(id)) {
            text_printf(command, " %s", field->flag);
        }
        for (uint32_t i = 0; (field->kind == FIELD_CHOICE || field->kind == FIELD_NUMBER) && i < axis->count; ++i) {
            const uint64_t value = axis->values[i];
            const ShortText number = id == FIELD_N ? size_text(value) : field_number_text(id, value);
            text_printf(command, "%c%s", i > 0 ? ',' : ' ',
                        field->kind == FIELD_CHOICE ? field_choice_name(id, value) : number.text);
        }
    }
}

void replay_put_setup(Text *command, const Request *request) {
    text_printf(command, " --seed %" PRIu64, request->seed);
    if (request->device.emulated) {
        text_put(command, " --device emu");
    } else if (request->device.index != 0) {
        text_printf(command, " --device %u", request->device.index);
    }
    if (request->timeout_seconds > 0) {
        text_printf(command, " --timeout %g", request->timeout_seconds);
    }
    if (request->kernels != NULL) {
        replay_put_flag(command, "--kernels", request->kernels);
    }
}

void replay_put_signoff(Text *command, const Request *request) {
    text_put(command, request->device.index == 0 ? " --device 0" : ""); /* without it, a sign-off takes every GPU */
    replay_put_setup(command, request);
    for (uint32_t i = 0; i < request->subject.profiles.count; ++i) {
        replay_put_flag(command, "--profile", request->subject.profiles.names[i]);
    }
}
