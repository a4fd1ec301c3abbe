/* A header as the preprocessor reads it. */
#ifndef ENGINE_ENGINES_CUB_TOKENS_H
#define ENGINE_ENGINES_CUB_TOKENS_H

#include "util/files.h"

typedef struct {
    Text code;       /* the same for two texts only if they have the same tokens and directives */
    Text directives; /* a line for each, with nothing between its tokens: "#include<a.h>" */
} Tokens;

/* If memory runs out, `code.failed` is set. */
Tokens tokens_read(const Text *source);
void tokens_free(Tokens *tokens);

/* The name, from an include folder, of the `length` bytes at `name` when they are looked for beside the header `from`,
 * which may be "". "a/b/c.h" and "../d.h" give "a/d.h". */
Path included_name(const char *from, const char *name, size_t length);

#endif
