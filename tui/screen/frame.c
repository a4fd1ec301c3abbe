#include "tui/screen/frame.h"

#include "engine/report/report.h"
#include "engine/table/rows.h"
#include "tui/screen/actions.h"
#include "tui/screen/keymap.h"
#include "tuning/problem/size.h"

enum { USUAL_PROFILE_WIDTH = sizeof "  profile: all layers" };

typedef struct {
    char text[96];
    Style style;
    PickerId picker;
} Segment;

/* The second line has the problem, SM, engine and profile. In a view of results they are those of the cursor's row. */
typedef struct {
    const App *app;
    const Table *table; /* NULL unless it describes a row */
    size_t row;
    Segment segments[FIELD_COUNT + 16];
    uint32_t count;
    int32_t width;
} Header;

static void add(Header *header, PickerId picker, Style style, const char *before, const char *text) {
    if (*text != '\0' && header->count < COUNT_OF(header->segments)) {
        Segment *const segment = &header->segments[header->count++];
        *segment = (Segment){.style = style, .picker = picker};
        FORMAT(segment->text, "%s%s", before, text);
        header->width += (int32_t)strlen(segment->text);
    }
}

/* The header names the first density that was given; or, in a view that needs one, the middle one of the defaults. */
static ItemText chosen_density(const App *app, FieldId id) {
    const Problem problem = app_problem(app);
    const Axis *const given = &app->options.request.axes.axis[id];
    const bool needs_one = (app->shown->ops->traits & TRAIT_ONE_DENSITY) != 0;
    ItemText cell = {""};
    if (problem_density_field(&problem) == id && (given->count > 0 || needs_one)) {
        FORMAT(cell.text, "%s%s", (FIELDS[id].text != NULL ? FIELDS[id].text : size_text)(app_density(app)).text,
               given->count > 1 && !needs_one ? ",.." : "");
    }
    return cell;
}

static ItemText cell_of(const Header *header, FieldId id) {
    const Problem problem = app_problem(header->app);
    const char *const init = header->app->options.request.axes.items[FIELD_INIT];
    ItemText cell = field_text(&problem, id);
    if (header->table != NULL) {
        FORMAT(cell.text, "%s", table_get(header->table, header->row, column_of_field(id)));
    } else if (FIELDS[id].role == FIELD_ROLE_DATA) {
        cell = chosen_density(header->app, id);
    } else if (id == FIELD_INIT && init != NULL && field_applies(id, problem.primitive)) {
        FORMAT(cell.text, "%s", init);
    }
    cell.text[id == FIELD_OP_FILE ? strcspn(cell.text, "@") : sizeof cell.text - 1] = '\0';
    return cell;
}

static void add_problem(Header *header) {
    static const Wording forms[FIELD_COUNT] = {[FIELD_INCLUSIVE] = {" ", ""}, [FIELD_INIT] = {" from ", ""}};
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        const Field *const field = &FIELDS[id];
        const bool by_phrase = field->phrase.before != NULL && field->kind != FIELD_TEXT;
        const Wording *const wording = by_phrase                     ? &field->phrase
                                       : field->label.before != NULL ? &field->label
                                                                     : &forms[id];
        char text[40] = "";
        field_word(id, wording, cell_of(header, id).text, text, sizeof text);
        if (id == FIELD_WHERE && *text == '\0' && primitive_has_flags(header->app->problem.primitive)) {
            FORMAT(text, " by flags");
        }
        add(header, id, STYLE_TITLE, "", text);
    }
    const ShortText size =
        header->table != NULL ? row_size(header->table, header->row) : size_text(header->app->problem.n);
    add(header, FIELD_N, STYLE_TITLE, "  n = ", size.text);
    add(header, FIELD_SM, STYLE_TITLE, "  sm_",
        header->table != NULL ? cell_of(header, FIELD_SM).text : size_text(header->app->sm).text);
}

static void add_tree(Header *header, const char *engine, const char *version, const char *revision) {
    add(header, PICKER_ENGINE, STYLE_WARN, "  ", engine);
    add(header, PICKER_TREE, STYLE_WARN, " ", version);
    if (*revision != '\0') {
        add(header, PICKER_TREE, STYLE_WARN, " ",
            short_printf("(%.9s%s)", revision, strchr(revision, '+') != NULL ? "+edited" : "").text);
    }
}

static void add_chosen_engine(Header *header) {
    const App *const app = header->app;
    const Opened *const tree = app_tree(app, SIDE_CMP);
    if (app_file(app) != NULL) {
        add(header, PICKER_ENGINE, STYLE_WARN, "  ", path_name(app_file(app)));
    } else if (tree != NULL) {
        add_tree(header, ENGINES[tree->engine]->name, tree->version.text, tree->revision.text);
    } else {
        add(header, PICKER_ENGINE, STYLE_FAINT, "  ", "scanscope");
    }
    const bool is_usual = app->profile == 0 && app->options.request.subject.profiles.count == 0;
    if (app_tree(app, SIDE_REF) == NULL && (!is_usual || header->width + USUAL_PROFILE_WIDTH < app->width)) {
        add(header, PICKER_PROFILE, STYLE_FAINT, "  profile: ", app_profile_name(app));
    }
}

/* A comparison may have both engines. */
static void add_engines_of_row(Header *header) {
    static const Column columns[] = {COLUMN_ENGINE, COLUMN_REF_ENGINE, COLUMN_CMP_ENGINE};
    const Table *const table = header->table;
    const char *const ours = ENGINES[ENGINE_DEFAULT]->name;
    const char *other = "";
    bool of_ours = false;
    for (size_t i = 0; i < COUNT_OF(columns); ++i) {
        const char *const engine = table_get(table, header->row, columns[i]);
        of_ours |= strcmp(engine, ours) == 0;
        other = strcmp(engine, ours) != 0 && *engine != '\0' ? engine : other;
    }
    if (!table_is(table, header->row, COLUMN_SM, size_text(header->app->sm).text)) {
        add(header, FIELD_SM, STYLE_WARN, "  next run: sm_", size_text(header->app->sm).text);
    }
    add(header, PICKER_ENGINE, STYLE_FAINT, "  ", of_ours || *other == '\0' ? ours : "");
    const char *const file = table_get(
        table, header->row, table_has(table, COLUMN_SOURCE_FILE) ? COLUMN_SOURCE_FILE : COLUMN_CMP_SOURCE_FILE);
    if (*file != '\0') {
        add(header, PICKER_ENGINE, STYLE_WARN, "  ", file);
    } else if (*other != '\0') {
        add_tree(header, other, table_get(table, header->row, COLUMN_CCCL),
                 table_get(table, header->row, COLUMN_CCCL_REVISION));
    }
}

/* Where the chosen problem is not the row's, the line says that it is only what would run next. */
static Header header_of(App *app) {
    View *const view = app->shown;
    Header header = {app};
    const RowShown shown = view->ops->row != NULL ? view->ops->row(app, view) : (RowShown){0};
    if (view->heading != NULL) {
        add(&header, PICKER_ANY, STYLE_TITLE, "", view->heading);
        return header;
    }
    header.table = shown.is_chosen ? shown.table : NULL;
    header.row = shown.row;
    add(&header, PICKER_ANY, STYLE_WARN, "", shown.table != NULL && !shown.is_chosen ? "next run: " : "");
    add_problem(&header);
    (header.table != NULL ? add_engines_of_row : add_chosen_engine)(&header);
    for (const View *each = app->views; each < app->views + app->view_count; ++each) {
        add(&header, PICKER_ANY, STYLE_FAINT, "  ", each->mode != NULL && header.table == NULL ? each->mode : "");
    }
    return header;
}

static void draw_header(App *app, Rect line) {
    const Header header = header_of(app);
    int32_t x = 1;
    for (uint32_t i = 0; i < header.count; ++i) {
        if (i > 0 && x + (int32_t)strlen(header.segments[i].text) > line.width) { /* half a word would mislead */
            (void)draw(line, x, 0, STYLE_FAINT, " ..");
            return;
        }
        x = draw(line, x, 0, header.segments[i].style, "%s", header.segments[i].text);
    }
}

PickerId frame_picker_at(App *app, int32_t x) {
    const Header header = header_of(app);
    for (uint32_t i = 0; i < header.count; ++i) {
        x -= (int32_t)strlen(header.segments[i].text);
        if (x <= 0) {
            return header.segments[i].picker;
        }
    }
    return PICKER_ANY;
}

View *frame_tab_at(const App *app, int32_t x) {
    for (uint32_t i = 0; i < app->view_count; ++i) {
        x -= app->views[i].hidden ? 0 : (int32_t)strlen(app->views[i].ops->title) + 4;
        if (x < 0) {
            return &app->views[i];
        }
    }
    return NULL;
}

static void draw_tabs(const App *app, Rect rect) {
    int32_t x = 0;
    for (uint32_t i = 0; i < app->view_count; ++i) { /* brackets, so that it shows without attributes too */
        const bool shown = &app->views[i] == app->shown;
        x = app->views[i].hidden ? x
                                 : draw(rect, x, 0, shown ? STYLE_CURSOR : STYLE_PLAIN, shown ? "[%u %s]" : " %u %s ",
                                        i + 1, app->views[i].ops->title);
    }
    const bool emulated = app->has_device && app->device.choice.emulated;
    const char *name = app_is_probing(app) ? "looking for a GPU" : "no device";
    if (app->has_device) {
        name = emulated && app->inventory.gpu_count == 0 ? "no GPU: CPU emulator" : app->device.name;
    }
    if (x + (int32_t)strlen(name) >= rect.width) {
        name = emulated ? "emulator" : model_without_maker(name);
    }
    (void)draw(rect, MAX(x + 1, rect.width - (int32_t)strlen(name)), 0, emulated ? STYLE_WARN : STYLE_TITLE, "%s",
               name);
}

static void draw_progress(Rect rect, const Progress *progress) {
    enum { BAR = 20 };
    int32_t x = draw(rect, 1, 0, STYLE_TITLE, "%s ", progress->doing);
    x = draw_bar(rect, x, 0, STYLE_GOOD, progress->share, BAR);
    (void)draw(rect, x, 0, STYLE_PLAIN, " %s  Esc cancels", progress->detail.text);
}

/* A message too long for its line grows upwards over the view. */
static void draw_message(const App *app, Rect rect) {
    const int32_t lines = MIN(draw_paragraphs((Rect){0, 0, rect.width - 2, 0}, 0, STYLE_PLAIN, app->message), 4);
    draw_clear((Rect){rect.x, rect.y + 1 - lines, rect.width, lines});
    (void)draw_paragraphs((Rect){rect.x + 1, rect.y + 1 - lines, rect.width - 2, lines}, 0, app->message_style,
                          app->message);
}

static void draw_status(App *app, Rect rect, Rect body) {
    Progress progress;
    if (app->prompt.answered != NULL) {
        prompt_draw(&app->prompt, rect, body);
    } else if (app->message[0] != '\0') {
        draw_message(app, rect);
    } else if (app_job_progress(app, &progress) || trees_progress(app, &progress)) {
        draw_progress(rect, &progress);
    } else if (app->shown->filter[0] != '\0') {
        (void)draw(rect, 1, 0, STYLE_WARN, "Filter: %s  Esc clears it", app->shown->filter);
    }
}

static int32_t draw_key(Rect rect, int32_t x, const char *key, const char *meaning) {
    if (x + (int32_t)(strlen(key) + strlen(meaning)) + 1 > rect.width) {
        return rect.width;
    }
    return draw(rect, draw(rect, x, 0, STYLE_TITLE, "%s", key), 0, STYLE_FAINT, " %s", meaning) + 2;
}

static void draw_prompt_keys(const Prompt *prompt, Rect rect) {
    int32_t x =
        draw_key(rect, prompt->kind == PROMPT_YES_OR_NO ? 1 : draw_key(rect, 1, "Enter", "accept"), "Esc", "cancel");
    x = prompt->complete != NULL ? draw_key(rect, x, "Tab", "complete") : x;
    if (prompt->shown.count > 0 || prompt->history != NULL) {
        (void)draw_key(rect, x, "Up Down", prompt->shown.count > 0 ? "choose, or type to narrow" : "history");
    }
}

static void draw_footer(App *app, Rect rect) {
    if (app->prompt.answered != NULL) {
        draw_prompt_keys(&app->prompt, rect);
    } else if (app->page.length > 0) {
        (void)draw_key(rect, draw_key(rect, 1, "Esc", "back"), "Up Down", "scroll");
    } else {
        int32_t x = 1;
        List keys = {0};
        keymap_list(app, &keys);
        for (size_t i = 0; i < keys.count; ++i) {
            const Key *const key = LIST_AT(&keys, const Key, i);
            x = key->binding.footer != NULL ? draw_key(rect, x, key_name(key).text, key->binding.footer) : x;
        }
        list_free(&keys);
    }
}

static void draw_page(App *app, Rect body) {
    const Rect area = draw_title(body, app->page_title.text);
    const int32_t rows = draw_paragraphs((Rect){0, 0, area.width, 0}, 0, STYLE_PLAIN, text_string(&app->page));
    app->page_top = MAX(MIN(app->page_top, rows - area.height), 0);
    (void)draw_paragraphs(area, app->page_top, STYLE_PLAIN, text_string(&app->page));
    if (app->page_top + area.height < rows) {
        (void)draw(body, body.width - 14, 0, STYLE_WARN, " more below ");
    }
}

void frame_draw(App *app) {
    const Rect screen = terminal_begin();
    const Frame frame = layout_frame(screen.width, screen.height);
    app->width = screen.width;
    if (frame.too_small) {
        char notice[96];
        FORMAT(notice, "The terminal is too small: %dx%d, and %dx%d is needed.", screen.width, screen.height,
               LAYOUT_LEAST_WIDTH, LAYOUT_LEAST_HEIGHT);
        (void)draw_paragraphs(screen, 0, STYLE_PLAIN, notice);
    } else {
        draw_tabs(app, frame.tabs);
        if (app->page.length > 0) {
            draw_page(app, frame.body);
        } else {
            app->shown->ops->draw(app, app->shown, frame.body);
        }
        draw_header(app, frame.context); /* after the view, which settles its cursor */
        app->picture = terminal_picture();
        draw_status(app, frame.status, frame.body);
        draw_footer(app, frame.footer);
    }
    terminal_show();
}
