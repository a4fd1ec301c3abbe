/* Writes a request as the command line that asks for it. */
#ifndef TUI_CLI_SPELL_H
#define TUI_CLI_SPELL_H

#include "tui/cli/options.h"

/* Appends a space and the word, in quotes if a shell needs them. */
void spell_word(const char *word, Text *out);

/* Flags that the command does not take are left out, and so are those at their defaults. */
void spell_request(CommandId command, const Request *request, Text *out);

#endif
