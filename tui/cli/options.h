/* The command line: one table of commands and one of flags, from which the help is written too. */
#ifndef TUI_OPTIONS_H
#define TUI_OPTIONS_H

#include "engine/jobs/run/results.h"
#include "engine/report/writer.h"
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
    bool explain, check, fail_on_slow, fail_on_change, ascii;
    bool help, version;
    uint64_t joined_size; /* what --n would be if its commas were thousands separators; else 0 */
    const char *files[OPTIONS_MOST_FILES];
    uint32_t file_count;
    GivenFlag given[OPTIONS_MOST_FLAGS]; /* the first ones, which for the screen must be all */
    uint32_t given_count;
} Options;

/* Checks the flags together, once each has been read alone. */
bool options_check(Options *options, Error *error);

/* Whether the command needs its sources opened before it starts. */
bool options_need_sources(const Options *options);

void options_help(CommandId command, Text *out);

#endif
