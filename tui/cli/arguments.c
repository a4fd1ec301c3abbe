/* Reads a command's arguments into its options. */
#include "engine/jobs/signoff/saved.h"
#include "tui/cli/options.h"

const Flag *options_find_flag(const char *name, CommandId command, Error *error) {
    const Flag *nearest = NULL;
    const char *const invocation = COMMANDS[command].name;
    bool elsewhere = false;
    for (const Flag *flag = FLAGS; flag->name != NULL; ++flag) {
        if (strcmp(flag->name, name) == 0 && flag_applies(flag, command)) {
            return flag;
        }
        elsewhere |= strcmp(flag->name, name) == 0;
        if (flag_applies(flag, command) &&
            text_distance(name, flag->name) < (nearest != NULL ? text_distance(name, nearest->name) : 3)) {
            nearest = flag;
        }
    }
    if (elsewhere) {
        error_set(error, ERROR_INPUT, "%s does not take %s", *invocation != '\0' ? invocation : "the screen", name);
        return NULL;
    }
    error_set(error, ERROR_INPUT, "unknown flag '%s'; ", name);
    if (nearest != NULL) {
        APPEND(error->message, "did you mean %s?", nearest->name);
    } else {
        APPEND(error->message, "see scanscope %s%s--help", invocation, *invocation != '\0' ? " " : "");
    }
    return NULL;
}

static bool take_flag(Options *options, const Flag *flag, const char *value, Error *error) {
    if (options->given_count < OPTIONS_MOST_FLAGS) {
        options->given[options->given_count++] = (GivenFlag){flag->name, value};
    } else if (options->command == COMMAND_SCREEN) {
        return FAIL(error, ERROR_INPUT, "the screen takes at most %d flags; a list takes commas", OPTIONS_MOST_FLAGS);
    }
    return flag->apply(options, flag, value, error) || FAIL_IN(error, "%s", flag->name);
}

/* `*next` moves past a value that is an argument of its own. */
static bool parse_flag(Options *options, const char *argument, char *const **next, Error *error) {
    const char *value = strcmp(argument, "-h") == 0 ? "--help" : argument;
    ShortText name;
    (void)text_split(&value, "=", name.text, sizeof name.text);
    const Flag *const flag = options_find_flag(name.text, options->command, error);
    if (flag == NULL) {
        return false;
    }
    if (flag->value == NULL && value != NULL) {
        return FAIL(error, ERROR_INPUT, "%s takes no value", flag->name);
    }
    if (flag->value != NULL && value == NULL) {
        if (**next == NULL || strncmp(**next, "--", 2) == 0) {
            return FAIL(error, ERROR_INPUT, "%s needs a value: %s %s", flag->name, flag->name, flag->value);
        }
        value = *(*next)++;
    }
    return take_flag(options, flag, value, error);
}

static bool takes_file(const Options *options, const char *argument) {
    static const uint32_t most[COMMAND_COUNT] = {
        [COMMAND_SCREEN] = OPTIONS_MOST_FILES, [COMMAND_DIFF] = 2, [COMMAND_SHOW] = OPTIONS_MOST_FILES};
    return options->file_count < most[options->command] &&
           (options->command != COMMAND_SCREEN || strpbrk(argument, "./") != NULL || file_exists(argument));
}

bool options_of_flags(Options *options, const GivenFlag *flags, uint32_t count, Error *error) {
    *options = (Options){.request = request_default()};
    for (uint32_t i = 0; i < count; ++i) {
        const Flag *const flag = options_find_flag(flags[i].name, COMMAND_SCREEN, error);
        if (flag == NULL || !take_flag(options, flag, flags[i].value, error)) {
            return false;
        }
    }
    return options_check(options, error);
}

/* A word that is no command may be a folder. */
static bool take_command(Options *options, char *const **next, Error *error) {
    const char *const word = **next;
    if (word == NULL || *word == '-' || strpbrk(word, "./") != NULL) {
        return true;
    }
    const Names names = {"command", COMMANDS + 1, sizeof COMMANDS[0], COMMAND_COUNT - 1};
    uint32_t index = 0;
    if (!names_parse(&names, word, &index, error)) {
        return folder_exists(word);
    }
    options->command = (CommandId)(index + 1);
    ++*next;
    return true;
}

bool options_read(Options *options, char *const *arguments, Error *error) {
    *options = (Options){.request = request_default()};
    char *const *next = arguments;
    if (*next != NULL && strcmp(*next, "help") == 0) {
        options->help = true;
        ++next;
    }
    if (!take_command(options, &next, error)) {
        return false;
    }
    while (*next != NULL) {
        const char *const argument = *next++;
        if (*argument == '-') {
            if (!parse_flag(options, argument, &next, error)) {
                return false;
            }
        } else if (takes_file(options, argument)) {
            options->files[options->file_count++] = argument;
        } else if (options->command == COMMAND_SHOW) {
            return FAIL(error, ERROR_INPUT, "show takes at most %d folders", OPTIONS_MOST_FILES);
        } else {
            const char *const hint = file_exists(argument) ? "scanscope show FILE prints a saved result"
                                                           : "a list takes commas and no spaces";
            return FAIL(error, ERROR_INPUT, "unexpected argument '%s'; %s", argument,
                        options->command == COMMAND_SCREEN ? "the command comes first" : hint);
        }
    }
    return true;
}

/* The reading may have stopped before --output. */
static const char *find_output(char *const *arguments) {
    static const char joined[] = "--output=";
    const char *output = NULL;
    for (char *const *next = arguments; *next != NULL; ++next) {
        output = strcmp(*next, "--output") == 0                ? next[1]
                 : strncmp(*next, joined, strlen(joined)) == 0 ? *next + strlen(joined)
                                                               : output;
    }
    return output;
}

bool options_parse(Options *options, int32_t count, char *const *arguments, Error *error) {
    const bool ok = options_read(options, arguments + MIN(count, 1), error) &&
                    (options->help || options->version || options_check(options, error));
    if (!ok && options->command == COMMAND_SIGNOFF) {
        signoff_tables_mention_pass(find_output(arguments), error);
    }
    return ok;
}
