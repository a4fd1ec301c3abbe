#include "engine/report/html.h"

#include "util/printable.h"

void html_put(Text *out, const char *text) {
    Text plain = {0};
    (void)text_put_printable(&plain, text);
    for (const char *rest = text_string(&plain); *rest != '\0';) {
        const size_t safe = strcspn(rest, "&<>\"'");
        text_add(out, rest, safe);
        rest += safe;
        if (*rest != '\0') {
            text_printf(out, "&#%d;", *rest++);
        }
    }
    out->failed |= plain.failed;
    text_free(&plain);
}

void html_element(Text *out, const char *tag, const char *text) {
    text_printf(out, "<%s>", tag);
    html_put(out, text);
    text_printf(out, "</%.*s>\n", (int32_t)strcspn(tag, " "), tag);
}
