/* Lists every small mechanical change to a C source that clang-format has laid out. */
#ifndef TESTS_MUTANTS_H
#define TESTS_MUTANTS_H

#include "util/list.h"
#include "util/text.h"

/* It replaces `length` bytes at `offset`. */
typedef struct {
    const char *file, *source;
    size_t offset, length;
    char replacement[256];
    ShortText function; /* or the macro, or "" */
    bool in_function;
    char change[400]; /* its lines, with "[old => new]" at the place; it names the mutant wherever those lines move */
} Mutant;

/* Appends each Mutant: an operator exchanged or dropped, a constant changed by one, two neighbouring arguments swapped,
 * a statement dropped. Both strings are borrowed. */
bool mutants_of(const char *file, const char *source, List *mutants, Error *error);

/* Appends the changed source. */
void mutant_apply(const Mutant *mutant, Text *out);

#endif
