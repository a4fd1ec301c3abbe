/* Writes the man page and the bash completion from the tables of commands and flags, so that neither can go stale. */
#include "tui/cli/options.h"

#include <stdio.h>

static void put_roff(Text *out, const char *text) {
    for (const char *at = text; *at != '\0'; ++at) {
        text_put(out, *at == '-' ? "\\" : "");
        text_add(out, at, *at != '`');
    }
}

static void describe_command(Text *out, CommandId id) {
    text_printf(out, ".SS scanscope %s%s\n", COMMANDS[id].name,
                id == COMMAND_SCREEN ? "[SAVED\\-RESULT]" : COMMANDS[id].operands);
    put_roff(out, COMMANDS[id].purpose);
    text_put(out, "\n.PP\n.nf\n");
    put_roff(out, COMMANDS[id].examples);
    text_put(out, ".fi\n");
}

static void describe_flag(Text *out, const Flag *flag) {
    const char *separator = "\n.br\n(";
    text_put(out, ".TP\n\\fB");
    put_roff(out, flag->name);
    text_printf(out, "\\fR \\fI%s\\fR\n", flag->value != NULL ? flag->value : "");
    put_roff(out, flag->help);
    for (CommandId id = 0; id < COMMAND_COUNT; ++id) {
        if (flag_applies(flag, id)) {
            text_printf(out, "%s%s", separator, id == COMMAND_SCREEN ? "the screen" : COMMANDS[id].name);
            separator = ", ";
        }
    }
    text_put(out, ")\n");
}

static void write_manual(Text *out) {
    text_put(out,
             ".TH SCANSCOPE 1 \"\" \"scanscope " SCANSCOPE_VERSION "\"\n.nh\n.ad l\n.SH NAME\n"
             "scanscope \\- inspect, verify, time and tune GPU scan and its relatives\n"
             ".SH SYNOPSIS\n.B scanscope\n[\\fICOMMAND\\fR | \\fISAVED\\-RESULT\\fR] [\\fIFLAGS\\fR]\n"
             ".SH DESCRIPTION\nscanscope drives its own CUDA engine, with decoupled lookback and warp\\-specialised "
             "lookahead for each primitive.\nWith no command it opens a screen, where ? lists the keys.\n"
             "Results go to standard output, and progress and messages to standard error.\n.SH COMMANDS\n");
    for (CommandId id = 0; id < COMMAND_COUNT; ++id) {
        describe_command(out, id);
    }
    text_put(out, ".SH FLAGS\nA LIST takes commas, or all. A command covers the product of its lists.\n");
    for (const Flag *flag = FLAGS; flag->name != NULL; ++flag) {
        describe_flag(out, flag);
    }
    text_put(out,
             ".SH EXIT STATUS\n" EXIT_STATUS_HELP "\n.SH ENVIRONMENT\n"
             ".TP\n.B CUDA_HOME\nthe toolkit in which to look for NVRTC, CUPTI and nvcc\n"
             ".TP\n.B SCANSCOPE_DRIVER, SCANSCOPE_NVRTC, SCANSCOPE_CUPTI, SCANSCOPE_NVML, SCANSCOPE_NVCC\nthe one file "
             "to use\n"
             ".TP\n.B NO_COLOR\nno colours on the screen\n.SH FILES\n"
             ".TP\n.I $XDG_CONFIG_HOME/scanscope/tuned.csv\nyour profile; the default folder is ~/.config\n"
             ".TP\n.I $XDG_CONFIG_HOME/scanscope/tuned-cub.csv\nthe picks of tune \\-\\-cccl, used only when named\n"
             ".TP\n.I $XDG_CACHE_HOME/scanscope\ncompiled kernels and interrupted searches; it is safe to delete\n"
             ".SH SEE ALSO\nThe manual, in share/doc/scanscope beside this installation, and scanscope.h.\n");
}

/* Words that a flag takes; NULL where there is no short list. */
static const Names *choices_of(const Flag *flag, FieldId *field) {
    for (*field = 0; *field < FIELD_COUNT; ++*field) {
        if (strcmp(FIELDS[*field].flag, flag->name) == 0) {
            return FIELDS[*field].choices;
        }
    }
    return flag_choices(flag);
}

static void complete_value(Text *out, const Flag *flag) {
    FieldId field = FIELD_COUNT;
    const Names *const names = choices_of(flag, &field);
    text_printf(out, "    %s) ", flag->name);
    if (names != NULL) {
        text_put(out, "_scanscope_list '");
        for (uint32_t i = 0; i < names->count; ++i) {
            if (field == FIELD_COUNT || field_takes(field, i)) {
                text_printf(out, " %s", names_at(names, i));
            }
        }
        text_put(out, strcmp(flag->value, "LIST") == 0 ? " all'; " : "'; ");
    } else if (strstr(flag->name, "profile") != NULL) {
        text_put(out,
                 "_scanscope_list 'measured cub generic'; compopt -o filenames 2>/dev/null\n"
                 "        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- \"${COMP_WORDS[COMP_CWORD]}\"); ");
    } else if (strcmp(flag->value, "FILE") == 0 || strcmp(flag->value, "DIR") == 0) {
        text_put(out, "compopt -o default 2>/dev/null; ");
    } else if (strstr(flag->value, "emu") != NULL) {
        text_put(out, "_scanscope_list '0 emu'; ");
    }
    text_put(out, "return ;;\n");
}

static void write_completion(Text *out) {
    text_put(out, "# bash completion for scanscope\n\n# Completes the last word of a comma list.\n_scanscope_list() {\n"
                  "    local word=${COMP_WORDS[COMP_CWORD]}\n    local last=${word##*,}\n"
                  "    mapfile -t COMPREPLY < <(compgen -P \"${word%\"$last\"}\" -W \"$1\" -- \"$last\")\n}\n\n"
                  "_scanscope() {\n    COMPREPLY=()\n    case ${COMP_WORDS[COMP_CWORD - 1]} in\n");
    for (const Flag *flag = FLAGS; flag->name != NULL; ++flag) {
        if (flag->value != NULL) {
            complete_value(out, flag);
        }
    }
    text_put(out, "    esac\n    local words\n    case ${COMP_WORDS[1]} in\n");
    for (CommandId id = COMMAND_COUNT; id-- > 0;) {
        text_printf(out, "    %s) words='", id == COMMAND_SCREEN ? "*" : COMMANDS[id].name);
        for (const Flag *flag = FLAGS; flag->name != NULL; ++flag) {
            text_printf(out, "%s%s", flag_applies(flag, id) ? " " : "", flag_applies(flag, id) ? flag->name : "");
        }
        text_put(out, "' ;;\n");
    }
    text_put(out,
             "    esac\n    if [[ ${COMP_WORDS[COMP_CWORD]} != -* ]]; then\n"
             "        compopt -o default 2>/dev/null\n        [[ $COMP_CWORD == 1 ]] || return 0\n        words='");
    for (CommandId id = COMMAND_SCREEN + 1; id < COMMAND_COUNT; ++id) {
        text_printf(out, " %s", COMMANDS[id].name);
    }
    text_put(out, "'\n    fi\n    _scanscope_list \"$words\"\n}\n\ncomplete -F _scanscope scanscope\n");
}

int main(int argc, char **argv) {
    Text manual = {0};
    Text completion = {0};
    Error error;
    write_manual(&manual);
    write_completion(&completion);
    const bool ok = (argc == 3 || FAIL(&error, ERROR_INPUT, "usage: describe MAN-PAGE COMPLETION")) &&
                    (!(manual.failed || completion.failed) || FAIL_NO_MEMORY(&error)) &&
                    file_write(argv[1], manual.bytes, manual.length, &error) &&
                    file_write(argv[2], completion.bytes, completion.length, &error);
    if (!ok) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    text_free(&manual);
    text_free(&completion);
    return ok ? 0 : 1;
}
