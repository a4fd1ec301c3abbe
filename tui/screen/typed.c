#include "tui/screen/typed.h"

#include "tui/screen/settings.h"

#include <wordexp.h>

bool typed_words(App *app, const char *line, List *words, Error *error) {
    wordexp_t split;
    const int32_t result = wordexp(line, &split, WRDE_NOCMD);
    if (result != 0) {
        return FAIL(error, ERROR_INPUT, "%s",
                    result == WRDE_SYNTAX ? "a quote or a bracket is not closed"
                                          : "this is no shell: put quotes round a value with | & ; < > ( ) { } or `");
    }
    bool ok = true;
    for (size_t i = 0; ok && i < split.we_wordc; ++i) {
        const char *const word = settings_keep(app, split.we_wordv[i]);
        ok = word != NULL ? LIST_ADD(words, word, error) : FAIL_NO_MEMORY(error);
    }
    wordfree(&split);
    return ok;
}
