/* Reads a command's arguments into its options. */
#ifndef TUI_CLI_ARGUMENTS_H
#define TUI_CLI_ARGUMENTS_H

#include "tui/cli/flags.h"

/* NULL, with the reason, unless the command takes it. */
const Flag *options_find_flag(const char *name, CommandId command, Error *error);

/* `arguments` follow the program's name, and end in NULL. Each flag is read alone. */
bool options_read(Options *options, char *const *arguments, Error *error);

/* Reads the program's arguments, and checks them unless help or the version is asked for. */
bool options_parse(Options *options, int32_t count, char *const *arguments, Error *error);

/* Reads and checks a list of the screen's flags. */
bool options_of_flags(Options *options, const GivenFlag *flags, uint32_t count, Error *error);

#endif
