/* The command line: one table of commands and one of flags, from which the help is written too. */
#ifndef TUI_CLI_OPTIONS_H
#define TUI_CLI_OPTIONS_H

#include "engine/jobs/run/run.h"
#include "engine/report/report.h"
#include "engine/request/request.h"

typedef enum {
    COMMAND_SCREEN,
    COMMAND_DEVICES,
    COMMAND_POLICY,
    COMMAND_VERIFY,
    COMMAND_COMPARE,
    COMMAND_RUN,
    COMMAND_TUNE,
    COMMAND_DIFF,
    COMMAND_REVIEW,
    COMMAND_WHY,
    COMMAND_SIGNOFF,
    COMMAND_SHOW,
    COMMAND_COUNT
} CommandId;

typedef struct {
    const char *name, *operands, *purpose, *examples;
} Command;

extern const Command COMMANDS[COMMAND_COUNT];

enum { OPTIONS_MOST_FILES = 1024, OPTIONS_MOST_FLAGS = 256 };

typedef struct {
    const char *name, *value; /* no value for a switch */
} GivenFlag;

#define EXIT_STATUS_HELP                                                                                               \
    "0 fine, 1 a check failed, 2 bad usage or input, 3 the machine lacks something, 130 interrupted."

typedef struct {
    CommandId command;
    Request request;
    bool device_given;
    bool engine_given;
    EngineId engine;        /* that --engine gives */
    EngineId source_engine; /* whose source the subject's flag names */
    EngineId side_engine;   /* that a prefix of a side's profile names */
    bool format_given;
    Format format;
    RunForm run_form;
    const char *output, *folder;
    bool summary, explain, check, fail_on_slow, fail_on_change, bisect, ascii;
    bool help, version;
    uint64_t joined_size; /* what --n would be if its commas were thousands separators; else 0 */
    const char *files[OPTIONS_MOST_FILES];
    uint32_t file_count;
    GivenFlag given[OPTIONS_MOST_FLAGS]; /* the first ones, which for the screen must be all */
    uint32_t given_count;
} Options;

/* Checks the flags together, once each has been read alone. */
bool options_check(Options *options, Error *error);

/* file_flags.c, for options_check: takes the defaults of the files of --source and its like, makes a lone file the
 * subject, and refuses what does not go with them. */
bool options_settle_files(Options *options, Error *error);

/* Says whether the command needs its sources opened before it starts. */
bool options_need_sources(const Options *options);

/* The help lists flags in this order. Each is in one group, and the list ends with an empty entry. */
typedef struct {
    const char *heading;
    const char *flags; /* their names, with spaces between */
} FlagGroup;

extern const FlagGroup FLAG_GROUPS[];

void options_help(CommandId command, Text *out);

typedef struct Flag {
    const char *name;
    const char *value; /* its placeholder in the help; NULL for a switch */
    uint32_t commands; /* a bit for each CommandId that takes it */
    bool (*apply)(Options *options, const struct Flag *flag, const char *value, Error *error);
    size_t target; /* a FieldId, a Side, or an offset into Options */
    const char *help;
} Flag;

/* A name has several entries where its meaning depends on the command. It ends with an empty entry. */
extern const Flag FLAGS[];

static inline bool flag_applies(const Flag *flag, CommandId command) {
    return (flag->commands >> command & 1) != 0;
}

/* Returns the words that a flag takes; NULL if it has no short list, or is a field's flag. */
const Names *flag_choices(const Flag *flag);

/* Returns NULL, with the reason, unless the command takes that flag. */
const Flag *options_find_flag(const char *name, CommandId command, Error *error);

/* `arguments` follow the program's name, and end in NULL. Each flag is read alone. */
bool options_read(Options *options, char *const *arguments, Error *error);

/* Reads the program's arguments, and checks them unless help or the version is asked for. */
bool options_parse(Options *options, int32_t count, char *const *arguments, Error *error);

/* Reads and checks a list of the screen's flags. */
bool options_of_flags(Options *options, const GivenFlag *flags, uint32_t count, Error *error);

/* Appends a line for each flag that has no effect. */
void options_warnings(const Options *options, Text *out);

/* Appends a space and the word, in quotes if a shell needs them. */
void command_put_word(const char *word, Text *out);

/* Appends the command line for a request, without the flags that are at their defaults or that the command lacks. */
void command_put_request(CommandId command, const Request *request, Text *out);

#endif
