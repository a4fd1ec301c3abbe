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
    bool has_title, has_verdict;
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

/* Starts the report of one table, for a terminal too. The word may be empty. */
void markdown_verdict(Report *report, const Table *table, const char *word, const char *sentence);

/* A page is one file that loads nothing and runs nothing, so all its text passes through here. The text becomes safe
 * between tags, and inside a quoted attribute. */
void html_put(Text *out, const char *text);

/* "<tag>text</tag>". `tag` may have attributes. */
void html_element(Text *out, const char *tag, const char *text);

/* Says where and with what the rows were made. */
void html_provenance(Report *report, const Table *table);

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_MARKDOWN, FORMAT_JSON, FORMAT_CPP, FORMAT_PROFILE, FORMAT_HTML } Format;

extern const Names FORMAT_NAMES;

/* The file's extension decides. */
bool format_of_path(const char *path, Format *format, Error *error);

/* Renders the table, and appends it to `out`. FORMAT_CPP and FORMAT_PROFILE are not forms of a table. */
bool table_write(const Table *table, Format format, Text *out, Error *error);
bool table_save(const Table *table, Format format, const char *path, Error *error);

/* A summary says what a result comes to, in a few lines under its table. A job makes them from these parts. */
typedef struct {
    size_t done; /* rows that were checked, or timed on both sides */
    size_t bad;  /* FAIL, FAULT or HANG */
    size_t skipped;
    size_t slow;
} Tally;

Tally summary_tally(const Table *table);

/* Whether a check of the row is a FAIL, FAULT or HANG. */
bool summary_row_is_bad(const Table *table, size_t row);

/* A pair with a wrong result has no verdict of its own. Returns the column of the check that failed, if one did. */
Column summary_failed_check(const Table *table, size_t row, Column otherwise);

/* Appends the kind's lines. One that starts with two spaces belongs to the line above. */
void summary_write(const Table *table, Text *out);

/* Appends the line that names a failed row. `status` is as "FAIL", or "FAIL on GPU 1:" where there are several. */
typedef void FailureNamer(const Table *table, size_t row, const char *status, Text *out);

/* Lists the first failures with their replay commands, and then counts the skipped rows by reason. */
void summary_list_troubles(const Table *table, FailureNamer *name, Text *out);
void summary_list_skips(const Table *table, Text *out);

/* Appends a line that says when, where and with what the rows were made. */
void summary_describe_run(const Table *table, Text *out);

/* Each appends a line if it applies. summary_warn covers disturbed rows and a stopped run. */
void summary_say_if_stopped(const Table *table, const char *subject, Text *out);
void summary_warn(const Table *table, Text *out);

/* Returns FAIL, INCOMPLETE, DISTURBED, or `fine` if some row was done. The sentence counts the words of `column`, as in
 * "192 rows on NVIDIA H100: 180 FAST, 12 SAME". */
const char *summary_verdict(const Table *table, const char *noun, Column column, const char *fine, Text *sentence);

typedef struct {
    char text[560];
} CardLabel;

/* "GPU 1 of node7", or "" where the table is only of work on one card. Where two machines share a name, the start of
 * the UUID follows. */
CardLabel row_card(const Table *table, size_t row);

/* Names the card and the row's problem: "GPU 1: scan i32 sum". */
CardLabel row_title(const Table *table, size_t row);

/* Its device's name, or "unseen GPUs" if it has none. */
const char *row_device(const Table *table, size_t row);

/* What it takes to tell a table's cards apart. */
typedef struct {
    bool by_model, by_number, by_host, by_uuid;
} CardMarks;

CardMarks card_marks_of(const Table *table);

/* The mark has only those words, each with a space before it. It is empty if the table is of one card. */
CardLabel card_mark(CardMarks marks, const Table *table, size_t row);

/* "H200" for "NVIDIA H200". */
const char *model_without_maker(const char *model);

#endif
