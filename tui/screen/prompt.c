#include "tui/screen/prompt.h"

#include "engine/table/display.h"
#include "tui/screen/draw.h"
#include "util/memory.h"

#include <strings.h>

static const MenuItem *shown_at(const Prompt *prompt, int32_t line) {
    return LIST_AT(&prompt->menu, const MenuItem, *LIST_AT(&prompt->shown, const size_t, line));
}

static bool picks(const Prompt *prompt) {
    return prompt->kind == PROMPT_PICK || prompt->kind == PROMPT_PICK_NUMBER;
}

static void set_text(Prompt *prompt, const char *text) {
    FORMAT(prompt->text, "%s", text);
    prompt->caret = strlen(prompt->text);
}

void prompt_close(Prompt *prompt) {
    list_free(&prompt->menu);
    list_free(&prompt->shown);
    prompt->answered = NULL;
}

void prompt_open(Prompt *prompt, PromptKind kind, View *view, const char *question, const char *suggestion,
                 Answered *answered) {
    prompt_close(prompt);
    *prompt = (Prompt){answered, view, kind, .untouched = true};
    FORMAT(prompt->question, "%s", question);
    set_text(prompt, suggestion);
}

void menu_add(List *menu, const char *group, const char *text, const char *note, uint32_t tag) {
    MenuItem item = {.group = short_printf("%s", group), .tag = tag};
    FORMAT(item.text, "%s", text);
    FORMAT(item.note, "%s", note);
    LIST_PUSH(menu, item);
}

typedef enum { FIT_WHOLE, FIT_START, FIT_INSIDE, FIT_WITH_GROUP, FIT_NONE } Fit;

static Fit fit_of(const MenuItem *item, const char *typed) {
    char whole[PROMPT_BYTES + 80];
    FORMAT(whole, "%s %s_%s", item->group.text, item->group.text, item->text); /* so that sm_90 is found too */
    if (strncasecmp(item->text, typed, strlen(typed)) == 0) {
        return *typed != '\0' && text_same(item->text, typed) ? FIT_WHOLE : FIT_START;
    }
    if (strcasestr(item->text, typed) != NULL) {
        return FIT_INSIDE;
    }
    return filter_accepts(typed, whole) ? FIT_WITH_GROUP : FIT_NONE;
}

static void show_matches(Prompt *prompt, const char *typed) {
    prompt->shown.count = 0;
    prompt->cursor = (Cursor){0};
    for (Fit fit = FIT_WHOLE; fit < FIT_NONE; ++fit) {
        for (size_t i = 0; i < prompt->menu.count; ++i) {
            if (fit_of(LIST_AT(&prompt->menu, const MenuItem, i), typed) == fit) {
                LIST_PUSH(&prompt->shown, i);
            }
        }
    }
    prompt->in_list = prompt->shown.count > 0 && (prompt->kind == PROMPT_PICK || *typed == '\0');
}

void prompt_show_menu(Prompt *prompt, const char *current) {
    show_matches(prompt, "");
    for (int32_t line = (int32_t)prompt->shown.count; line-- > 0;) {
        prompt->cursor.row = strcmp(shown_at(prompt, line)->text, current) == 0 ? line : prompt->cursor.row;
    }
}

/* Returns the start of the UTF-8 character before or after the caret. */
static size_t step_caret(const Prompt *prompt, bool back) {
    size_t at = prompt->caret;
    while (back ? at > 0 : prompt->text[at] != '\0') {
        at = back ? at - 1 : at + 1;
        if (((uint8_t)prompt->text[at] & 0xc0) != 0x80) {
            break;
        }
    }
    return at;
}

/* Puts `text` in place of the bytes from `from` to the caret, if the whole still fits. */
static void replace_before_caret(Prompt *prompt, size_t from, const char *text, size_t length) {
    const size_t rest = strlen(prompt->text + prompt->caret) + 1;
    if (from + length + rest <= sizeof prompt->text) {
        memmove(prompt->text + from + length, prompt->text + prompt->caret, rest);
        memcpy(prompt->text + from, text, length);
        prompt->caret = from + length;
    }
}

static size_t start_of_word(const Prompt *prompt) {
    size_t at = prompt->caret - (prompt->caret > 0);
    while (at > 0 && strchr(" /", prompt->text[at - 1]) == NULL) {
        --at;
    }
    return at;
}

static void edit(Prompt *prompt, int32_t key) {
    const bool typed = key >= ' ' && key < INPUT_UP && key != INPUT_BACKSPACE;
    if (key == INPUT_CLEAR || (typed && prompt->untouched)) {
        set_text(prompt, "");
    }
    if (typed) {
        replace_before_caret(prompt, prompt->caret, &(char){(char)key}, 1);
    } else if (key == INPUT_BACKSPACE || key == INPUT_ERASE_WORD) {
        replace_before_caret(prompt, key == INPUT_BACKSPACE ? step_caret(prompt, true) : start_of_word(prompt), "", 0);
    } else if (key == INPUT_LEFT || key == INPUT_RIGHT) {
        prompt->caret = step_caret(prompt, key == INPUT_LEFT);
    } else if (key == INPUT_HOME || key == INPUT_END) {
        prompt->caret = key == INPUT_HOME ? 0 : strlen(prompt->text);
    }
    prompt->menu.count = picks(prompt) ? prompt->menu.count : 0;
    show_matches(prompt, prompt->text);
}

/* The first Tab adds what all candidates share, and lists them. */
static void complete(Prompt *prompt) {
    char typed[PROMPT_BYTES];
    FORMAT(typed, "%.*s", (int32_t)prompt->caret, prompt->text);
    prompt->menu.count = 0;
    prompt->completed_from = prompt->complete(typed, &prompt->menu);
    const MenuItem *const menu = prompt->menu.items;
    prompt->is_stuck = prompt->menu.count == 0;
    if (prompt->is_stuck) {
        return;
    }
    size_t shared = strlen(menu[0].text);
    for (size_t i = 1; i < prompt->menu.count; ++i) {
        while (strncmp(menu[0].text, menu[i].text, shared) != 0) {
            --shared;
        }
    }
    if (prompt->completed_from + shared >= prompt->caret) {
        replace_before_caret(prompt, prompt->completed_from, menu[0].text, shared);
    }
    prompt->menu.count = prompt->menu.count > 1 ? prompt->menu.count : 0;
    show_matches(prompt, "");
    prompt->in_list = false;
}

/* A completion goes into the text as soon as the cursor is on it. */
static void go_to_item(Prompt *prompt, int32_t line) {
    const int32_t count = (int32_t)prompt->shown.count;
    prompt->cursor.row = (line % count + count) % count;
    prompt->in_list = true;
    if (!picks(prompt)) {
        const char *const text = shown_at(prompt, prompt->cursor.row)->text;
        replace_before_caret(prompt, prompt->completed_from, text, strlen(text));
    }
}

static void recall(Prompt *prompt, bool earlier) {
    const List *const history = prompt->history;
    prompt->recalled = earlier ? MIN(prompt->recalled + 1, history->count) : MAX(prompt->recalled, 1) - 1;
    set_text(prompt, prompt->recalled > 0 ? *LIST_AT(history, const char *, history->count - prompt->recalled) : "");
}

static bool accept(Prompt *prompt) {
    if (picks(prompt) && prompt->in_list) {
        const MenuItem *const item = shown_at(prompt, prompt->cursor.row);
        set_text(prompt, item->text);
        prompt->tag = item->tag;
    }
    return true;
}

bool prompt_take(Prompt *prompt, Keystroke stroke) {
    prompt->is_stuck = false;
    const int32_t key = stroke.key;
    const Cursor *const cursor = &prompt->cursor;
    const int32_t page = key == INPUT_PAGE_UP || key == INPUT_PAGE_DOWN ? MAX(cursor->area.height - 1, 1) : 1;
    const bool up = key == INPUT_UP || key == INPUT_BACK_TAB || key == INPUT_PAGE_UP;
    const bool moves = !stroke.pasted && (up || key == INPUT_DOWN || key == INPUT_TAB || key == INPUT_PAGE_DOWN);
    if (prompt->kind == PROMPT_YES_OR_NO) {
        return !stroke.pasted && (key == 'y' || key == 'Y');
    }
    if (key == INPUT_CLICK) {
        const bool hit = prompt->shown.count > 0 && rect_holds(cursor->area, stroke.x, stroke.y);
        if (hit) {
            go_to_item(prompt, cursor->top + stroke.y - cursor->area.y);
        }
        return hit && picks(prompt) && accept(prompt);
    }
    if (key == INPUT_ENTER && !stroke.pasted) {
        return accept(prompt);
    }
    if (moves && prompt->shown.count > 0) {
        go_to_item(prompt, up ? cursor->row - page : cursor->row + page * prompt->in_list);
    } else if (moves && key == INPUT_TAB && prompt->complete != NULL) {
        complete(prompt);
    } else if (moves && key != INPUT_TAB && prompt->history != NULL) {
        recall(prompt, up);
    } else if (!moves && (!stroke.pasted || (key >= ' ' && key != INPUT_BACKSPACE))) {
        edit(prompt, key);
    }
    prompt->untouched = false;
    return false;
}

static void draw_menu(Prompt *prompt, Rect body) {
    Cursor *const cursor = &prompt->cursor;
    const int32_t count = (int32_t)prompt->shown.count;
    const int32_t height = MIN(count + 1, body.height * 2 / 3);
    const Rect pane = rect_rows(body, body.height - height, height);
    int32_t group_width = 0;
    int32_t text_width = 0;
    for (int32_t line = 0; line < count; ++line) {
        const MenuItem *const item = shown_at(prompt, line);
        group_width = MAX(group_width, (int32_t)strlen(item->group.text) + 2 * (item->group.text[0] != '\0'));
        text_width = MAX(text_width, MIN((int32_t)strlen(item->text), pane.width / 2));
    }
    draw_clear(pane);
    cursor->area = draw_title(pane, short_printf("%d to choose from", count).text);
    cursor->top = layout_scroll(cursor->top, cursor->row, cursor->area.height, count);
    for (int32_t y = 0; y < cursor->area.height; ++y) {
        const MenuItem *const item = shown_at(prompt, cursor->top + y);
        const bool chosen = prompt->in_list && cursor->top + y == cursor->row;
        int32_t x = draw(cursor->area, 0, y, chosen ? STYLE_CURSOR : STYLE_FAINT, "%c%-*s", chosen ? '>' : ' ',
                         group_width, item->group.text);
        x = draw(cursor->area, x, y, chosen ? STYLE_CURSOR : STYLE_PLAIN, "%-*s ", text_width, item->text);
        (void)draw(cursor->area, x + 1, y, STYLE_FAINT, "%s", item->note);
    }
}

void prompt_draw(Prompt *prompt, Rect line, Rect body) {
    const char *const space = prompt->kind == PROMPT_YES_OR_NO ? " (y/n) " : prompt->history != NULL ? "" : " ";
    int32_t x = draw(line, 1, 0, STYLE_TITLE, "%s%s", prompt->question, space);
    const int32_t caret = (int32_t)prompt->caret;
    const int32_t hidden = MAX(caret - MAX(line.width - x - 2, 1), 0);
    x = draw(line, x, 0, prompt->untouched ? STYLE_CURSOR : STYLE_PLAIN, "%.*s", caret - hidden, prompt->text + hidden);
    x = draw(line, x, 0, STYLE_TITLE, "%s", prompt->text[caret] == '\0' ? "_" : "|");
    (void)draw(line, x, 0, STYLE_PLAIN, "%s", prompt->text + caret);
    if (prompt->shown.count > 0) {
        draw_menu(prompt, body);
    } else if (prompt->kind == PROMPT_PICK || prompt->is_stuck) {
        const char *const reason = prompt->is_stuck         ? "Nothing completes that"
                                   : prompt->menu.count > 0 ? "Nothing in the list matches; Enter tries it as typed"
                                                            : "There is nothing to choose from yet";
        (void)draw_title(rect_rows(body, body.height - 1, 1), reason);
    }
}
