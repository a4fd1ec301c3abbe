/* Text files as UTF-8. */
#ifndef UTIL_DECODE_H
#define UTIL_DECODE_H

#include "util/error.h"
#include "util/text.h"

/* Converts UTF-16, which needs its BOM, and drops a BOM. It refuses an empty file, and one with NULs. `name` is for
 * messages. */
bool text_decode(Text *contents, const char *name, Error *error);

#endif
