#include "tui/screen/header.h"

#include "engine/table/rows.h"
#include "tuning/problem/size.h"

enum { USUAL_PROFILE_WIDTH = sizeof "  profile: all layers" };

typedef struct {
    char text[96];
    Style style;
    Setting setting;
} Segment;

typedef struct {
    const App *app;
    const Table *table; /* NULL unless it describes a row */
    size_t row;
    Segment segments[FIELD_COUNT + 16];
    uint32_t count;
    int32_t width;
} Header;

static void add(Header *header, Setting setting, Style style, const char *before, const char *text) {
    if (*text != '\0' && header->count < COUNT_OF(header->segments)) {
        Segment *const segment = &header->segments[header->count++];
        *segment = (Segment){.style = style, .setting = setting};
        FORMAT(segment->text, "%s%s", before, text);
        header->width += (int32_t)strlen(segment->text);
    }
}

/* The first that was given; or, in a view that needs one, the middle one of the defaults. */
static ItemText chosen_density(const App *app, FieldId id) {
    const Problem problem = app_problem(app);
    const Axis *const given = &app->options.request.axes.axis[id];
    const bool needs_one = (app->shown->ops->traits & TRAIT_ONE_DENSITY) != 0;
    ItemText cell = {""};
    if (problem_density_field(&problem) == id && (given->count > 0 || needs_one)) {
        FORMAT(cell.text, "%s%s", size_text(app_density(app)).text, given->count > 1 && !needs_one ? ",.." : "");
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
    add(header, SETTING_ENGINE, STYLE_WARN, "  ", engine);
    add(header, SETTING_TREE, STYLE_WARN, " ", version);
    if (*revision != '\0') {
        add(header, SETTING_TREE, STYLE_WARN, " ",
            short_printf("(%.9s%s)", revision, strchr(revision, '+') != NULL ? "+edited" : "").text);
    }
}

static void add_chosen_engine(Header *header) {
    const App *const app = header->app;
    const Opened *const tree = app_tree(app, SIDE_CMP);
    if (tree != NULL) {
        add_tree(header, ENGINES[tree->engine]->name, tree->version.text, tree->revision.text);
    } else {
        add(header, SETTING_ENGINE, STYLE_FAINT, "  ", "scanscope");
    }
    const bool is_usual = app->profile == 0 && app->options.request.subject.profiles.count == 0;
    if (app_tree(app, SIDE_REF) == NULL && (!is_usual || header->width + USUAL_PROFILE_WIDTH < app->width)) {
        add(header, SETTING_PROFILE, STYLE_FAINT, "  profile: ", app_profile_name(app));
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
    add(header, SETTING_ENGINE, STYLE_FAINT, "  ", of_ours || *other == '\0' ? ours : "");
    if (*other != '\0') {
        add_tree(header, other, table_get(table, header->row, COLUMN_CCCL),
                 table_get(table, header->row, COLUMN_CCCL_REVISION));
    }
}

/* Where the chosen problem is not the row's, the line says that it is only what would run next. */
static Header header_of(App *app) {
    View *const view = app->shown;
    Header header = {app};
    const RowShown shown = view->ops->row != NULL ? view->ops->row(app, view) : (RowShown){0};
    if (view->ops->heading != NULL) {
        add(&header, SETTING_ANY, STYLE_TITLE, "", view->ops->heading(view));
        return header;
    }
    header.table = shown.is_chosen ? shown.table : NULL;
    header.row = shown.row;
    add(&header, SETTING_ANY, STYLE_WARN, "", shown.table != NULL && !shown.is_chosen ? "next run: " : "");
    add_problem(&header);
    (header.table != NULL ? add_engines_of_row : add_chosen_engine)(&header);
    for (const View *each = app->views; each < app->views + app->view_count; ++each) {
        const char *const mode = each->ops->mode != NULL && header.table == NULL ? each->ops->mode(each) : NULL;
        add(&header, SETTING_ANY, STYLE_FAINT, "  ", mode != NULL ? mode : "");
    }
    return header;
}

void header_draw(App *app, Rect line) {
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

Setting header_setting_at(App *app, int32_t x) {
    const Header header = header_of(app);
    for (uint32_t i = 0; i < header.count; ++i) {
        x -= (int32_t)strlen(header.segments[i].text);
        if (x <= 0) {
            return header.segments[i].setting;
        }
    }
    return SETTING_ANY;
}
