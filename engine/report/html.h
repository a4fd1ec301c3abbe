/* Text for a page. A page is one file that loads nothing and runs nothing, and all text passes through html_put. */
#ifndef ENGINE_REPORT_HTML_H
#define ENGINE_REPORT_HTML_H

#include "util/text.h"

/* Safe between tags, and inside a quoted attribute. */
void html_put(Text *out, const char *text);

/* "<tag>text</tag>". `tag` may have attributes. */
void html_element(Text *out, const char *tag, const char *text);

#endif
