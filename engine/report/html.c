#include "engine/report/report.h"

#include "util/printable.h"

static const char style[] =
    ":root{color-scheme:light;--good:#1a7240;--bad:#b3261e;--warn:#8a5a00;--line:#d5d9de;--faint:#59626c}\n"
    "*{box-sizing:border-box;print-color-adjust:exact;-webkit-print-color-adjust:exact}\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:#1b1f24;background:#fff;max-width:1280px;margin:0 auto;"
    "padding:24px;overflow-wrap:anywhere}\n"
    "h1{font-size:15px;font-weight:500;color:var(--faint);margin:0 0 8px}\n"
    "h2{font-size:19px;margin:28px 0 10px;padding-bottom:4px;border-bottom:1px solid var(--line);break-after:avoid}\n"
    "h3{font-size:15px;margin:18px 0 6px;break-after:avoid}\n"
    "#verdict{border-left:8px solid var(--faint);background:#f2f4f6;padding:12px 16px;font-size:18px;margin:0 0 12px}\n"
    "#verdict b{font-size:28px;margin-right:14px}\n"
    "#verdict.good{border-color:var(--good);background:#e9f6ee}#verdict.bad{border-color:var(--bad);"
    "background:#fdeceb}#verdict.warn{border-color:var(--warn);background:#fdf4df}\n"
    ".good b,td.good{color:var(--good)}.bad b,td.bad{color:var(--bad)}.warn b,td.warn{color:var(--warn)}\n"
    "td.good,td.bad,td.warn{font-weight:600}td.bad{background:#fdeceb}.matrix td.good{background:#e9f6ee}\n"
    ".scroll{overflow-x:auto}table{border-collapse:collapse;font-size:13px;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:3px 8px;text-align:left;vertical-align:top;border-bottom:1px solid var(--line);"
    "overflow-wrap:normal}\n"
    "th{color:var(--faint);font-weight:600}td.n,th.n,.matrix td{text-align:right}td{white-space:nowrap}\n"
    "td.long{white-space:normal;overflow-wrap:anywhere;min-width:16em}tr,li,figure,article{break-inside:avoid}\n"
    "ul{margin:6px 0;padding-left:20px}li.sub{list-style:none;color:var(--faint);margin-left:14px}\n"
    "dl{display:grid;grid-template-columns:max-content 1fr max-content 1fr;gap:1px 18px;margin:0 0 10px;"
    "font-size:13px}\n"
    "dt,p.note,footer{color:var(--faint);font-size:13px}dd{margin:0}footer{margin-top:28px}\n"
    "article{margin:10px 0}article p{margin:2px 0}\n"
    "pre{background:#f2f4f6;padding:6px 10px;margin:4px 0;font-size:12px;white-space:pre-wrap}\n"
    "ins,del{text-decoration:none}ins{color:var(--good)}del{color:var(--bad)}summary{font-size:13px;cursor:pointer}\n"
    "figure{display:inline-block;vertical-align:top;margin:0 6px 12px 0;width:345px;max-width:100%}\n"
    "figure.wide{display:block;width:auto}figcaption{font-size:13px;font-weight:600}\n"
    "svg{max-width:100%;height:auto;font-size:11px}svg text{fill:#39424c}\n"
    "@media print{body{padding:0;font-size:12px}table{font-size:9px}th,td{padding:2px 4px}.scroll{overflow:visible}"
    "figure{width:31%}td{white-space:normal}td.n{white-space:nowrap}td.long{min-width:0}}\n";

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

/* Returns "good", "bad" or "warn" for a status or a verdict, and else "". */
static const char *tone_of(const char *word) {
    static const char *const tones[][2] = {
        {"PASS", "good"},    {"FAST", "good"},       {"NEW", "good"},       {"ok", "good"},       {"FAIL", "bad"},
        {"FAULT", "bad"},    {"HANG", "bad"},        {"SLOW", "bad"},       {"OUTLIER", "bad"},   {"DIFFERENT", "warn"},
        {"UNSURE", "warn"},  {"INCOMPLETE", "warn"}, {"SKIP", "warn"},      {"missing", "warn"},  {"busy", "warn"},
        {"CHANGED", "warn"}, {"throttled", "warn"},  {"DISTURBED", "warn"}, {"UNCHANGED", "good"}};
    for (size_t i = 0; i < COUNT_OF(tones); ++i) {
        if (strcmp(word, tones[i][0]) == 0) {
            return tones[i][1];
        }
    }
    return "";
}

static void print_title(Report *report, const char *title, const char *word, const char *sentence) {
    Text *const out = report->top;
    text_put(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none';style-src 'unsafe-inline'\">\n");
    html_element(out, "title", title);
    text_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", style);
    html_element(out, "h1", title);
    text_printf(out, "<p id=\"verdict\" class=\"%s\">", tone_of(word));
    if (*word != '\0') {
        html_element(out, "b", word);
    }
    html_put(out, sentence);
    text_put(out, "</p>\n");
}

static void print_heading(Report *report, const char *text) {
    html_element(report->out, "h2", text);
}

static void print_paragraph(Report *report, const char *text) {
    html_element(report->out, "p class=\"note\"", text);
}

static void print_list(Report *report, char *lines) {
    text_put(report->out, "<ul>\n");
    for (char *line = NULL; (line = text_take_line(&lines)) != NULL;) {
        html_element(report->out, *line == ' ' ? "li class=\"sub\"" : "li", line + strspn(line, " "));
    }
    text_put(report->out, "</ul>\n");
}

/* `index` counts the cells of the table, with its headings. */
static void put_cell(Text *out, size_t index, size_t width, CellStyle kind, const char *text) {
    enum { LONG_CELL = 40 };
    static const char *const classes[] = {"", "n", "long", "good", "bad", "warn", ""};
    const bool is_heading = index < width || kind == CELL_HEADING;
    const char *class = classes[kind == CELL_TEXT && strlen(text) > LONG_CELL ? CELL_LONG : kind];
    class = !is_heading && *tone_of(text) != '\0' ? tone_of(text) : class;
    text_put(out, index == 0 ? "<thead><tr>" : index % width == 0 ? "<tr>" : "");
    html_element(out, short_printf(*class != '\0' ? "t%c class=\"%s\"" : "t%c%s", is_heading ? 'h' : 'd', class).text,
                 text);
    out->length -= !is_heading && !out->failed; /* a row is one line */
    text_put(out, index + 1 == width ? "</tr></thead>\n<tbody>\n" : (index + 1) % width == 0 ? "</tr>\n" : "");
}

static void print_cells(Report *report, const Cells *cells) {
    size_t index = 0;
    text_printf(report->out, "<div class=\"scroll\"><table%s>\n", cells->is_matrix ? " class=\"matrix\"" : "");
    for (const char *cell = cells->cells.bytes; cell < cells->cells.bytes + cells->cells.length;
         cell += strlen(cell) + 1) {
        put_cell(report->out, index++, MAX(cells->width, 1), (CellStyle)(*cell - '0'), cell + 1);
    }
    text_put(report->out, "</tbody></table></div>\n");
}

static void print_rows(Report *report, const Table *table, const Display *display) {
    (void)table;
    const Table *const shown = &display->table;
    Cells cells = {shown->width};
    if (shown->rows == 0) {
        return;
    }
    if (display->caption.length > 0) {
        print_paragraph(report, text_string(&display->caption));
    }
    for (size_t i = 0; i < (shown->rows + 1) * shown->width; ++i) {
        const Column column = shown->columns[i % shown->width];
        const char *const heading = *COLUMNS[column].heading != '\0' ? COLUMNS[column].heading : COLUMNS[column].name;
        cells_add(&cells, column_is_numeric(column) ? CELL_NUMBER : CELL_TEXT,
                  i < shown->width ? heading : table_get(shown, i / shown->width - 1, column));
    }
    report_cells(report, &cells);
}

#define ENDING "<footer>Written by scanscope " SCANSCOPE_VERSION ".</footer>\n</body>\n</html>\n"

const Printer HTML_PRINTER = {DISPLAY_WIDE, print_title, print_heading, print_paragraph,
                              print_list,   print_cells, print_rows,    ENDING};

static void put_fact(const Table *table, Column column, const char *label, Text *out) {
    enum { MOST_VALUES = 8 };
    List firsts = rows_distinct(table, COLUMNS_OF(column), MOST_VALUES + 2); /* one may be empty */
    Text line = {0};
    for (size_t i = 0, count = 0; i < firsts.count && count <= MOST_VALUES; ++i) {
        const char *const cell = table_get(table, *LIST_AT(&firsts, const size_t, i), column);
        if (*cell != '\0') {
            text_printf(&line, "%s%s", line.length > 0 ? ", " : "", count++ < MOST_VALUES ? cell : "and more");
        }
    }
    list_free(&firsts);
    if (line.length > 0) {
        html_element(out, "dt", label);
        html_element(out, "dd", text_string(&line));
    }
    text_free(&line);
}

void html_provenance(Report *report, const Table *table) {
    static const struct {
        Column column;
        const char *label;
    } facts[] = {{COLUMN_DATE, "Run at"},        {COLUMN_HOST, "Host"},
                 {COLUMN_DEVICE, "Device"},      {COLUMN_UUID, "UUID"},
                 {COLUMN_FIRMWARE, "Firmware"},  {COLUMN_DRIVER, "Driver"},
                 {COLUMN_NVRTC, "NVRTC"},        {COLUMN_NVCC, "nvcc"},
                 {COLUMN_CCCL, "CCCL"},          {COLUMN_REF_CCCL_REVISION, "Old tree"},
                 {COLUMN_CCCL_REVISION, "Tree"}, {COLUMN_CMP_CCCL_REVISION, "New tree"},
                 {COLUMN_ENGINE, "Engine"},      {COLUMN_EXPECTED_DATE, "Earlier sign-off"},
                 {COLUMN_INPUT, "Input"},        {COLUMN_CACHE, "Cache"},
                 {COLUMN_WHERE, "Predicates"},   {COLUMN_WHERE_SECOND, "Second predicates"},
                 {COLUMN_LEVEL, "Level"},        {COLUMN_SEED, "Seed"},
                 {COLUMN_VERSION, "scanscope"},  {COLUMN_KERNEL_HASH, "Kernel hash"}};
    Text list = {0};
    const bool is_of_a_run = table_has(table, COLUMN_FORMAT_VERSION);
    for (size_t i = 0; is_of_a_run && i < COUNT_OF(facts); ++i) {
        const bool repeats = facts[i].column == COLUMN_CMP_CCCL_REVISION && table_has(table, COLUMN_CCCL_REVISION);
        if (!repeats && (facts[i].column != COLUMN_UUID || !table->kind->rows_are_cards)) { /* there may be hundreds */
            put_fact(table, facts[i].column, facts[i].label, &list);
        }
    }
    if (list.length > 0) {
        print_heading(report, "Provenance");
        text_printf(report->out, "<dl>\n%s</dl>\n", text_string(&list));
    }
    text_free(&list);
}
