#include "tui/cli/options.h"

#include "tui/cli/engine_options.h"
#include "tui/cli/flags.h"
#include "tui/cli/problem_options.h"

#include <ctype.h>

const Command COMMANDS[COMMAND_COUNT] = {
    [COMMAND_SCREEN] =
        {"", "", "the interactive application",
         "  scanscope\n  scanscope --device emu --sm 86\n  scanscope saved.csv\n  scanscope before.csv after.csv\n"},
    [COMMAND_DEVICES] = {"devices", "", "GPUs, the driver, NVRTC and CUPTI, and what is missing",
                         "  scanscope devices\n"},
    [COMMAND_POLICY] =
        {"policy", "", "which policy is selected, and why; needs no GPU",
         "  scanscope policy --primitive scan --type f32 --sm 107 --explain\n"
         "  scanscope policy --sm 100,107 --differences\n"
         "  scanscope policy --cmp-profile new.csv\n  scanscope policy --cccl cccl/ --sm 100,107 --differences\n"
         "  scanscope policy --primitive rle --type i8 --resources\n"},
    [COMMAND_VERIFY] =
        {"verify", "", "checks the kernels' results against a CPU reference",
         "  scanscope verify\n  scanscope verify --level full --output signoff.csv\n"
         "  scanscope verify --device emu --primitive scan --type i32 --policy lookahead:warps=4,items=79\n"},
    [COMMAND_COMPARE] = {"compare", "", "times contestants against each other with CUPTI",
                         "  scanscope compare --primitive scan --output scan.csv\n"
                         "  scanscope compare --ref cub --cmp selected --n 2^28\n"
                         "  scanscope compare --ref-profile old.csv --cmp-profile new.csv --format md\n"},
    [COMMAND_RUN] =
        {"run", "", "runs one primitive on your data",
         "  scanscope run --inclusive --input values.csv\n  scanscope run --primitive rle --input keys.npy\n"
         "  scanscope run --input mask.npy --out-type i64 --output offsets.npy\n"},
    [COMMAND_TUNE] = {"tune", "", "searches our kernels' policies or CUB's, and saves the winners in a profile",
                      "  scanscope tune\n  scanscope tune --primitive rle --type i8 --max-run 4,64 --budget 30\n"
                      "  scanscope tune --primitive scan --profile generic --output new-gpu.csv\n"
                      "  scanscope tune --cccl cccl/ --primitive scan --type i8 --output mine.csv --format cpp\n"
                      "  scanscope tune --input keys.npy --primitive rle\n"},
    [COMMAND_DIFF] = {"diff", " OLD NEW", "compares two saved results",
                      "  scanscope diff before.csv after.csv --fail-on-slow\n"},
    [COMMAND_REVIEW] = {"review", "", "what a change to CUB or to a profile selects, whether it is right, and how fast",
                        "  scanscope review --ref-cccl main/ --cmp-cccl mine/ --output review/\n"
                        "  scanscope review --ref-cccl main/ --cmp-cccl mine/ --fail-on-change\n"
                        "  scanscope review --cmp-profile new.csv\n"},
    [COMMAND_WHY] = {"why", "", "what bounds each contestant, from hardware counters and a trace",
                     "  scanscope why --primitive rle --type i8 --ref cub --cmp selected\n"
                     "  scanscope why --n 2^26 --policy lookahead:warps=8,items=32 --trace trace.json\n"
                     "  scanscope why --cccl cccl/ --type i8 --output why.csv\n"},
    [COMMAND_SIGNOFF] = {"signoff", "", "checks, times and soaks every GPU at once, and gives each a verdict",
                         "  scanscope signoff --output node7/\n"
                         "  scanscope signoff --soak 10m --expect last-month/ --output today/\n"
                         "  scanscope signoff --device 0,1 --level full\n"},
    [COMMAND_SHOW] = {"show", " FILE | FOLDER...", "writes a saved result in another format, or joins sign-offs",
                      "  scanscope show scan.csv --output scan.html\n"
                      "  scanscope show cluster/*/ --output cluster.html\n"},
};

static bool parse_command(Options *options, const char *word, Error *error) {
    const Names names = {"command", COMMANDS + 1, sizeof COMMANDS[0], COMMAND_COUNT - 1};
    uint32_t index = 0;
    const bool ok = names_parse(&names, word, &index, error);
    options->command = (CommandId)(index + 1);
    return ok;
}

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
    return flag->apply(options, flag->target, value, error) || FAIL_IN(error, "%s", flag->name);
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

static bool check_output(const Options *options, Error *error) {
    const char *const output = options->output;
    for (uint32_t i = 0; i < options->file_count; ++i) {
        if (file_same(output, options->files[i])) {
            return FAIL(error, ERROR_INPUT, "--output: that would overwrite %s, which this command reads", output);
        }
    }
    return (request_check_output(&options->request, output, error) || FAIL_IN(error, "--output")) &&
           file_check_writable(output, error);
}

static bool check_trace(const Options *options, Error *error) {
    const char *const trace = options->request.trace;
    if (options->output != NULL && (strcmp(trace, options->output) == 0 || file_same(trace, options->output))) {
        return FAIL(error, ERROR_INPUT, "--trace and --output name the same file");
    }
    if (!text_same(path_extension(trace), "json") && !file_is_stream(trace)) {
        return FAIL(error, ERROR_INPUT, "--trace writes JSON, so its file's name ends in .json");
    }
    return (request_check_output(&options->request, trace, error) || FAIL_IN(error, "--trace")) &&
           file_check_writable(trace, error);
}

static bool check_inspection(const Options *options, Error *error) {
    if (options->explain && (options->format != FORMAT_TABLE || options->request.differences || options->check)) {
        return FAIL(error, ERROR_INPUT,
                    "--explain writes plain text, and does not go with --format, --differences or --check");
    }
    if (options->command == COMMAND_POLICY && request_compares_profiles(&options->request) &&
        (options->explain || options->check || options->format == FORMAT_CPP || options->request.resources ||
         options->request.differences || options->request.policy != NULL)) {
        return FAIL(error, ERROR_INPUT,
                    "--ref-profile and --cmp-profile do not go with --explain, --check, --resources, --differences, "
                    "--policy or C++");
    }
    if (options->request.model != NULL &&
        (options->check || request_compares_profiles(&options->request) || options->request.cccl != NULL ||
         options->engine == ENGINE_CUB || request_compares_trees(&options->request))) {
        return FAIL(error, ERROR_INPUT,
                    "--model does not go with CUB, whose choice depends on none, or with --check and --cmp-profile, "
                    "which cover every model");
    }
    return true;
}

bool options_check(Options *options, Error *error) {
    if (options->command == COMMAND_DIFF && options->file_count != 2) {
        return FAIL(error, ERROR_INPUT, "diff needs two saved results: scanscope diff OLD NEW");
    }
    if (options->command == COMMAND_SHOW && options->file_count == 0) {
        return FAIL(error, ERROR_INPUT, "show needs a saved result, or the folders of sign-offs: scanscope show FILE");
    }
    if (options->folder != NULL && options->format_given) {
        return FAIL(error, ERROR_INPUT, "--output gets the report in every format, so --format does not go with it");
    }
    if (options->folder != NULL && !folder_exists(options->folder) &&
        format_of_path(options->folder, &(Format){0}, &(Error){0})) {
        return FAIL(error, ERROR_INPUT,
                    "--output names a folder here, which gets the report in every format, and %s looks like a file",
                    options->folder);
    }
    options->run_form =
        options->command == COMMAND_RUN && !options->format_given ? run_form_of(options->output) : RUN_AS_TABLE;
    if (!options->format_given && options->run_form == RUN_AS_TABLE) {
        options->format = options->command == COMMAND_RUN       ? FORMAT_CSV
                          : options->command == COMMAND_SIGNOFF ? FORMAT_MARKDOWN
                                                                : FORMAT_TABLE;
        if (options->output != NULL && !format_of_path(options->output, &options->format, error) &&
            !file_is_stream(options->output)) {
            APPEND(error->message, "%s, or give --format",
                   options->command == COMMAND_RUN ? ", or .npy or .bin for an array" : "");
            return false;
        }
    }
    if (options->format == FORMAT_CPP &&
        ((options->command != COMMAND_POLICY && options->command != COMMAND_TUNE) || options->check)) {
        return FAIL(
            error, ERROR_INPUT,
            "only the commands `scanscope policy` and `scanscope tune --cccl` write C++, since they compile it");
    }
    if ((options->request.key_column != NULL || options->request.flag_column != NULL ||
         options->request.value_column != NULL) &&
        options->request.input == NULL) {
        return FAIL(error, ERROR_INPUT,
                    "--key-column, --flag-column and --value-column choose columns of --input FILE, which is missing");
    }
    return check_inspection(options, error) && options_settle_problems(options, error) &&
           options_settle_engine(options, error) && (options->output == NULL || check_output(options, error)) &&
           (options->request.trace == NULL || check_trace(options, error));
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

bool options_need_trees(const Options *options) {
    const Request *const request = &options->request;
    if (options->command == COMMAND_COMPARE || options->command == COMMAND_WHY) {
        return request->borrows_choices || request_compares_trees(request);
    }
    return request->engine == ENGINE_CUB;
}

/* A word that is no command may be a folder. */
static bool take_command(Options *options, char *const **next, Error *error) {
    const char *const word = **next;
    if (word == NULL || *word == '-' || strpbrk(word, "./") != NULL) {
        return true;
    }
    if (parse_command(options, word, error)) {
        ++*next;
        return true;
    }
    options->command = COMMAND_SCREEN;
    return folder_exists(word);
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

bool options_parse(Options *options, int32_t count, char *const *arguments, Error *error) {
    return options_read(options, arguments + MIN(count, 1), error) &&
           (options->help || options->version || options_check(options, error));
}

void options_help(CommandId command, Text *out) {
    if (command == COMMAND_SCREEN) {
        text_put(out,
                 "Usage: scanscope [COMMAND | SAVED-RESULTS] [FLAGS]\n\nInspects, verifies, times and tunes GPU scan "
                 "and its relatives.\n\nCommands:\n");
        for (CommandId id = 0; id < COMMAND_COUNT; ++id) {
            text_printf(out, "  %-10s%s\n", id == COMMAND_SCREEN ? "(none)" : COMMANDS[id].name, COMMANDS[id].purpose);
        }
        text_put(out, "\n`scanscope COMMAND --help` lists a command's flags. Those of the application:\n");
    } else {
        text_printf(out, "Usage: scanscope %s%s [FLAGS]\n\n%c%s.\n\nFlags (a LIST %s):\n", COMMANDS[command].name,
                    COMMANDS[command].operands, toupper(*COMMANDS[command].purpose), COMMANDS[command].purpose + 1,
                    command == COMMAND_RUN ? "is one value here" : "takes commas, or `all`");
    }
    for (const Flag *flag = FLAGS; flag->name != NULL; ++flag) {
        if (flag_applies(flag, command)) {
            ShortText usage;
            FORMAT(usage.text, "%s %s", flag->name, flag->value != NULL ? flag->value : "");
            text_printf(out, "  %-22s%s\n", usage.text, flag->help);
        }
    }
    text_printf(out, "\nExamples:\n%s\nExit status: " EXIT_STATUS_HELP "\n", COMMANDS[command].examples);
}
