/* Every flag. Names are a contract: add, but never rename or remove. */
#ifndef TUI_FLAGS_H
#define TUI_FLAGS_H

#include "tui/cli/options.h"

typedef struct {
    const char *name;
    const char *value; /* its placeholder in the help; NULL for a switch */
    uint32_t commands; /* a bit for each CommandId that takes it */
    bool (*apply)(Options *options, size_t target, const char *value, Error *error);
    size_t target; /* a FieldId, a Side, or an offset into Options */
    const char *help;
} Flag;

/* A name has several entries where its meaning depends on the command. It ends with an empty entry. */
extern const Flag FLAGS[];

static inline bool flag_applies(const Flag *flag, CommandId command) {
    return (flag->commands >> command & 1) != 0;
}

/* The words that it takes; NULL if it has no short list, or is a field's flag. */
const Names *flag_choices(const Flag *flag);

#endif
