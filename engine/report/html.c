#include "engine/report/html.h"

#include "util/printable.h"

static const char style[] =
    ":root{color-scheme:light;--good:#1a7240;--bad:#b3261e;--warn:#8a5a00;--line:#d5d9de;--faint:#59626c}\n"
    "*{box-sizing:border-box;print-color-adjust:exact;-webkit-print-color-adjust:exact}\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:#1b1f24;background:#fff;max-width:1120px;margin:0 auto;"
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
    "th,td{padding:3px 9px;text-align:left;vertical-align:top;border-bottom:1px solid var(--line);"
    "overflow-wrap:normal}\n"
    "th{color:var(--faint);font-weight:600}td.n,th.n,.matrix td{text-align:right}td{white-space:nowrap}\n"
    "td.long{white-space:normal;overflow-wrap:anywhere;min-width:16em}tr,li,figure,article{break-inside:avoid}\n"
    "ul{margin:6px 0;padding-left:20px}li.sub{list-style:none;color:var(--faint);margin-left:14px}\n"
    "dl{display:grid;grid-template-columns:max-content 1fr max-content 1fr;gap:1px 18px;margin:0 0 10px;"
    "font-size:13px}\n"
    "dt,p.note,footer{color:var(--faint);font-size:13px}dd{margin:0}footer{margin-top:28px}\n"
    "article{margin:10px 0}article p{margin:2px 0}\n"
    "pre{background:#f2f4f6;padding:6px 10px;margin:4px 0;font-size:12px;white-space:pre-wrap}\n"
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

void html_begin(Text *out, const char *title) {
    text_put(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none';style-src 'unsafe-inline'\">\n");
    html_element(out, "title", title);
    text_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", style);
    html_element(out, "h1", title);
}

void html_end(Text *out) {
    text_put(out, "<footer>Written by scanscope " SCANSCOPE_VERSION ".</footer>\n</body>\n</html>\n");
}

/* "good", "bad" or "warn" for a status or a verdict, and else "". */
static const char *html_tone(const char *word) {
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

void html_verdict(Text *out, const char *word, const char *sentence) {
    text_printf(out, "<p id=\"verdict\" class=\"%s\">", html_tone(word));
    if (*word != '\0') {
        html_element(out, "b", word);
    }
    html_put(out, sentence);
    text_put(out, "</p>\n");
}

void html_lines(Text *out, Text *lines) {
    const bool any = lines->length > 0;
    text_put(out, any ? "<ul>\n" : "");
    for (char *cursor = lines->bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
        html_element(out, *line == ' ' ? "li class=\"sub\"" : "li", line + strspn(line, " "));
    }
    text_put(out, any ? "</ul>\n" : "");
    out->failed |= lines->failed;
    text_free(lines);
}

static void put_cell(Text *out, Column column, const char *cell) {
    enum { LONG_CELL = 40 };
    const char *kind = column_is_numeric(column) ? "n" : strlen(cell) > LONG_CELL ? "long" : "";
    kind = *html_tone(cell) != '\0' ? html_tone(cell) : kind;
    html_element(out, *kind != '\0' ? short_printf("td class=\"%s\"", kind).text : "td", cell);
    out->length -= !out->failed; /* a row is one line */
}

void html_table(Text *out, const Table *table) {
    text_put(out, "<div class=\"scroll\"><table>\n<thead><tr>");
    for (uint32_t i = 0; i < table->width; ++i) {
        const ColumnInfo *const column = &COLUMNS[table->columns[i]];
        html_element(out, column_is_numeric(table->columns[i]) ? "th class=\"n\"" : "th",
                     *column->heading != '\0' ? column->heading : column->name);
    }
    text_put(out, "</tr></thead>\n<tbody>\n");
    for (size_t row = 0; row < table->rows; ++row) {
        text_put(out, "<tr>");
        for (uint32_t i = 0; i < table->width; ++i) {
            put_cell(out, table->columns[i], table_get(table, row, table->columns[i]));
        }
        text_put(out, "</tr>\n");
    }
    text_put(out, "</tbody></table></div>\n");
    out->failed |= table->strings.failed;
}
