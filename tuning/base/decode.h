/* Text files as UTF-8. */
#ifndef TUNING_DECODE_H
#define TUNING_DECODE_H

#include "tuning/base/error.h"
#include "tuning/base/text.h"

/* Converts UTF-16, which needs its BOM, and drops a BOM. It refuses an empty file, and one with NULs. `name` is for
 * messages. */
bool text_decode(Text *contents, const char *name, Error *error);

#endif
