/* A report is written once, as sections, and a printer turns each into Markdown, plain text or HTML as it comes. */
#ifndef ENGINE_REPORT_REPORT_H
#define ENGINE_REPORT_REPORT_H

#include "engine/table/display.h"

typedef enum { CELL_TEXT, CELL_NUMBER, CELL_LONG, CELL_GOOD, CELL_BAD, CELL_WARN, CELL_HEADING } CellStyle;

/* A table with headings of its own, which are its first `width` cells. */
typedef struct {
    size_t width;
    bool is_matrix; /* of counts, which a page colours */
    Text cells;     /* each is a CellStyle as a digit, its text and a NUL */
} Cells;

void cells_add(Cells *cells, CellStyle style, const char *text);

/* The texts are plain, and the printer escapes them. */
typedef struct {
    DisplayStyle style;
    /* The verdict's word and sentence may be empty. */
    void (*title)(Report *report, const char *title, const char *word, const char *sentence);
    void (*heading)(Report *report, const char *text);
    void (*paragraph)(Report *report, const char *text);
    void (*list)(Report *report, char *lines);
    void (*cells)(Report *report, const Cells *cells);
    void (*rows)(Report *report, const Table *table, const Display *display);
    const char *ending;
} Printer;

extern const Printer TEXT_PRINTER, MARKDOWN_PRINTER, HTML_PRINTER;

struct Report {
    const Printer *printer;
    bool is_page; /* a page has no limit on its length, and has charts and other sections of its own */
    bool has_title;
    bool needs_gap; /* Markdown's next section follows a blank line */
    Text *top;      /* the title and the findings */
    Text *out;      /* all else, which a page holds back in `rest` until the end */
    Text rest;
};

/* The report must not move until report_close has appended all of it to `out`. */
void report_open(Report *report, const Printer *printer, Text *out);
void report_close(Report *report);

/* A report with a title ends by saying what wrote it. A section with nothing to say prints nothing. */
void report_title(Report *report, const char *title, const char *word, const char *sentence);
void report_heading(Report *report, const char *text);
void report_paragraph(Report *report, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* These free what they print. A line that starts with a space belongs to the line above. Findings are a list that a
 * page shows under its verdict. */
void report_list(Report *report, Text *lines);
void report_findings(Report *report, Text *lines);
void report_cells(Report *report, Cells *cells);

/* Prints the table's display. Only a page gets `heading`, which may be NULL. */
void report_rows(Report *report, const char *heading, const Table *table);

/* Prints the table's summary, as a list. */
void report_summary(Report *report, const Table *table);

/* A page is one file that loads nothing and runs nothing, so all its text passes through here. The text becomes safe
 * between tags, and inside a quoted attribute. */
void html_put(Text *out, const char *text);

/* "<tag>text</tag>". `tag` may have attributes. */
void html_element(Text *out, const char *tag, const char *text);

/* Says where and with what the rows were made. */
void html_provenance(Report *report, const Table *table);

#endif
