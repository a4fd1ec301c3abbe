#include "tui/screen/terminal.h"

#include "util/files.h"
#include "util/hash.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

/* There is one terminal, and a signal handler has to reach it. */
static struct {
    SCREEN *screen;
    bool unicode, colour;
    bool pasting;
} terminal;

/* A palette's own yellow is lost on a light background and its blue on a dark one, so with 256 colours those are fixed.
 */
static const struct {
    int16_t colour;
    attr_t attributes;
    int16_t fixed_colour;
} styles[STYLE_COUNT] = {
    [STYLE_PLAIN] = {-1, A_NORMAL},
    [STYLE_TITLE] = {-1, A_BOLD},
    [STYLE_FAINT] = {-1, A_DIM},
    [STYLE_GOOD] = {COLOR_GREEN, A_NORMAL},
    [STYLE_BAD] = {COLOR_RED, A_BOLD},
    [STYLE_WARN] = {COLOR_YELLOW, A_BOLD, 166},
    [STYLE_LOOKBACK] = {COLOR_MAGENTA, A_NORMAL},
    [STYLE_LOOKAHEAD] = {COLOR_CYAN, A_NORMAL},
    [STYLE_SELECTED] = {COLOR_BLUE, A_NORMAL, 69},
    [STYLE_CURSOR] = {-1, A_REVERSE},
};

enum { KEY_PASTE_BEGINS = KEY_MAX + 1000, KEY_PASTE_ENDS };

/* While it is on, the terminal marks where a paste begins and ends. */
static void bracket_pastes(bool on) {
    const char *const request = on ? "\033[?2004h" : "\033[?2004l";
    (void)write_all(STDOUT_FILENO, request, strlen(request));
}

static void restore_and_die(int signal) {
    bracket_pastes(false);
    (void)endwin(); /* not safe in a handler, but the process is lost anyway and the user's shell is not */
    (void)raise(signal);
}

static void restore_on_crash(void) {
    static const int32_t signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGQUIT};
    const struct sigaction action = {.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(signals); ++i) {
        (void)sigaction(signals[i], &action, NULL);
    }
}

bool terminal_open(bool ascii, Error *error) {
    const char *const name = getenv("TERM");
    const char *const no_colour = getenv("NO_COLOR");
    const bool attached = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    (void)setlocale(LC_CTYPE, ""); /* only that: numbers stay in the C locale */
    terminal.screen = attached && name != NULL && strcmp(name, "dumb") != 0 ? newterm(NULL, stdout, stdin) : NULL;
    if (terminal.screen == NULL) {
        return FAIL(error, ERROR_INPUT,
                    "the screen needs a terminal%s; without one use policy, verify, compare or run (see --help)",
                    attached ? " that TERM describes" : "");
    }
    restore_on_crash();
    terminal.unicode = !ascii && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    terminal.colour =
        (no_colour == NULL || *no_colour == '\0') && has_colors() && start_color() == OK && use_default_colors() == OK;
    for (Style style = STYLE_TITLE; terminal.colour && style < STYLE_COUNT; ++style) {
        const bool is_fixed = styles[style].fixed_colour != 0 && COLORS > UINT8_MAX;
        (void)init_pair((int16_t)style, (int16_t)(is_fixed ? styles[style].fixed_colour : styles[style].colour), -1);
    }
    (void)raw();
    (void)noecho();
    (void)curs_set(0);
    (void)keypad(stdscr, TRUE);
    (void)set_escdelay(25);
    (void)define_key("\033[200~", KEY_PASTE_BEGINS);
    (void)define_key("\033[201~", KEY_PASTE_ENDS);
    bracket_pastes(true);
    (void)mouseinterval(0);
    (void)mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    return true;
}

void terminal_close(void) {
    bracket_pastes(false);
    (void)endwin();
    delscreen(terminal.screen);
}

bool terminal_has_unicode(void) {
    return terminal.unicode;
}

static Keystroke read_mouse(void) {
    MEVENT event;
    if (getmouse(&event) != OK) {
        return (Keystroke){INPUT_REDRAW, 0, 0};
    }
    const int32_t wheel = (event.bstate & BUTTON4_PRESSED) != 0 ? INPUT_UP : INPUT_DOWN;
    const int32_t other = (event.bstate & BUTTON1_PRESSED) != 0 ? INPUT_CLICK : INPUT_REDRAW;
    return (Keystroke){(event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED)) != 0 ? wheel : other, event.x, event.y};
}

Keystroke terminal_read(int32_t wait_ms) {
    static const int32_t keys[][2] = {{ERR, INPUT_NONE},
                                      {KEY_UP, INPUT_UP},
                                      {KEY_DOWN, INPUT_DOWN},
                                      {KEY_LEFT, INPUT_LEFT},
                                      {KEY_RIGHT, INPUT_RIGHT},
                                      {KEY_PPAGE, INPUT_PAGE_UP},
                                      {KEY_NPAGE, INPUT_PAGE_DOWN},
                                      {KEY_HOME, INPUT_HOME},
                                      {KEY_END, INPUT_END},
                                      {KEY_BTAB, INPUT_BACK_TAB},
                                      {KEY_ENTER, INPUT_ENTER},
                                      {'\r', INPUT_ENTER},
                                      {KEY_BACKSPACE, INPUT_BACKSPACE},
                                      {'\b', INPUT_BACKSPACE}};
    timeout(wait_ms);
    const int32_t key = getch();
    if (key == KEY_PASTE_BEGINS || key == KEY_PASTE_ENDS) {
        terminal.pasting = key == KEY_PASTE_BEGINS;
        return (Keystroke){INPUT_REDRAW, 0, 0};
    }
    if (terminal.pasting && key > 0 && key < INPUT_UP && key != INPUT_INTERRUPT) {
        return (Keystroke){key, 0, 0, true};
    }
    terminal.pasting &= key != INPUT_INTERRUPT; /* in case the end never comes */
    if (key == KEY_MOUSE) {
        return read_mouse();
    }
    if (key == INPUT_SUSPEND) {
        bracket_pastes(false);
        (void)raise(SIGTSTP); /* ncurses restores the terminal, and takes it back afterwards */
        bracket_pastes(true);
        return (Keystroke){INPUT_REDRAW, 0, 0};
    }
    for (size_t i = 0; i < COUNT_OF(keys); ++i) {
        if (keys[i][0] == key) {
            return (Keystroke){keys[i][1], 0, 0};
        }
    }
    return (Keystroke){key < INPUT_UP ? key : INPUT_REDRAW, 0, 0};
}

static uint64_t picture;

uint64_t terminal_picture(void) {
    return picture;
}

Rect terminal_begin(void) {
    (void)erase();
    picture = 0;
    return (Rect){0, 0, COLS, LINES};
}

void terminal_show(void) {
    (void)refresh();
}

int32_t terminal_put(int32_t x, int32_t y, int32_t width, Style style, const char *text) {
    (void)attr_set(styles[style].attributes, (int16_t)(terminal.colour ? style : 0), NULL);
    picture = hash_string(hash_bytes(picture, (int32_t[]){x, y, (int32_t)style}, 3 * sizeof x), text);
    int32_t used = 0;
    while (*text != '\0') {
        wchar_t character = 0;
        mbstate_t state = {0};
        size_t length = mbrtowc(&character, text, MB_CUR_MAX, &state);
        if (length > MB_CUR_MAX || wcwidth(character) < 1 || (!terminal.unicode && character > '~')) {
            character = L'?';
            length = length > MB_CUR_MAX ? 1 : length;
        }
        if (used + wcwidth(character) > width) {
            break;
        }
        (void)mvaddnwstr(y, x + used, &character, 1);
        used += wcwidth(character);
        text += length;
    }
    return used;
}
