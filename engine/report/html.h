/* Prints a report as a page, and gives charts their text. A page is one file that loads nothing and runs nothing, and
 * all text passes through html_put. */
#ifndef ENGINE_REPORT_HTML_H
#define ENGINE_REPORT_HTML_H

#include "engine/report/report.h"

/* The text becomes safe between tags, and inside a quoted attribute. */
void html_put(Text *out, const char *text);

/* "<tag>text</tag>". `tag` may have attributes. */
void html_element(Text *out, const char *tag, const char *text);

/* Says where and with what the rows were made. */
void html_provenance(Report *report, const Table *table);

#endif
