/* Text from files, made safe to show. */
#ifndef UTIL_PRINTABLE_H
#define UTIL_PRINTABLE_H

#include "util/text.h"

/* Appends text with control characters and invalid UTF-8 replaced by '?', so that it cannot steer a terminal.
 * Tabs and line ends become spaces. Returns how many characters that is. */
size_t text_put_printable(Text *out, const char *text);

/* Appends one printable line, whatever the arguments hold. */
void text_put_line(Text *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Appends it as one word for a shell. */
void text_put_quoted(Text *out, const char *value);

/* Appends each line as a comment of C++, and frees them. */
void text_put_comments(Text *out, Text *lines);

#endif
