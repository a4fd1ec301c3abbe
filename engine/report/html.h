/* The pieces of a page. A page is one file that loads nothing and runs nothing, and all text passes through html_put.
 */
#ifndef ENGINE_REPORT_HTML_H
#define ENGINE_REPORT_HTML_H

#include "engine/table/table.h"

/* Safe between tags, and inside a quoted attribute. */
void html_put(Text *out, const char *text);

/* "<tag>text</tag>". `tag` may have attributes. */
void html_element(Text *out, const char *tag, const char *text);

void html_begin(Text *out, const char *title);
void html_end(Text *out);

/* The box at the top. `word` may be empty. */
void html_verdict(Text *out, const char *word, const char *sentence);

/* A list of these lines, which it frees. One that starts with a space belongs to the line above. */
void html_lines(Text *out, Text *lines);

/* Every cell, under its column's heading. */
void html_table(Text *out, const Table *table);

#endif
