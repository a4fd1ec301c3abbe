#include "tui/screen/keymap.h"

#include "tui/screen/terminal.h"

enum {
    POLICIES = 1 << VIEW_POLICIES,
    VERIFY = 1 << VIEW_VERIFY,
    COMPARE = 1 << VIEW_COMPARE,
    TUNE = 1 << VIEW_TUNE,
    DEVICE = 1 << VIEW_DEVICE,
    RESULTS = VERIFY | COMPARE,
    PROBLEM = POLICIES | RESULTS | TUNE,
    ALL = PROBLEM | DEVICE
};

const Binding BINDINGS[] = {
    {ACTION_HELP, {'?'}, "?", ALL, "help", "this help"},
    {ACTION_QUIT, {'q', INPUT_INTERRUPT}, "q", ALL, "quit", "quit"},
    {ACTION_VERIFY, {'v'}, "v", POLICIES | RESULTS, "verify", "verify this primitive, in both algorithms"},
    {ACTION_COMPARE, {'c'}, "c", POLICIES | RESULTS, "compare", "time lookahead against lookback for this primitive"},
    {ACTION_EXPORT, {'e'}, "e", ALL & ~TUNE, "export", "export this table as .csv, .md or .json"},
    {ACTION_ENTER, {INPUT_ENTER}, "Enter", POLICIES | RESULTS, "details", "everything about the selection"},
    {ACTION_SEARCH, {'t'}, "t", TUNE, "tune", "search for this problem's best policies, and save them to your profile"},
    {ACTION_ENTER, {INPUT_ENTER}, "Enter", TUNE, "edit", "type a value for this knob"},
    {ACTION_ENTER, {INPUT_ENTER}, "Enter", DEVICE, "use", "run kernels on this device"},
    {ACTION_ALGORITHM, {'a'}, "a", TUNE, "algorithm", "edit the other algorithm"},
    {ACTION_PASTE, {'i'}, "i", TUNE, "paste", "enter a policy's text or a CUB variant name"},
    {ACTION_SAVE, {'w'}, "w", TUNE, "save", "save to your profile, once it has passed its check"},
    {ACTION_CHART, {'g'}, "g", COMPARE, "chart", "next chart: bandwidth, winners, samples"},
    {ACTION_NEXT_FAILURE, {'F'}, "F", VERIFY, "failure", "go to the next failure"},
    {ACTION_PRIMITIVE, {'p'}, "p", PROBLEM, "primitive", "next primitive"},
    {ACTION_NEXT_SM, {'s'}, "s", PROBLEM, "SM", "next SM, whose policies are shown and run"},
    {ACTION_OPERATOR, {'o'}, "o", PROBLEM, "operator", "next operator"},
    {ACTION_PROFILE, {'f'}, "f", PROBLEM, "profile", "next profile: all layers, cub, generic"},
    {ACTION_MATRIX, {'m'}, "m", POLICIES, "by SM", "columns are sizes, or SMs"},
    {ACTION_SECOND_SM,
     {'d'},
     "d",
     POLICIES,
     "differences",
     "mark with * what differs from a second SM; again for the next"},
    {ACTION_CUB, {'b'}, "b", POLICIES | COMPARE, "CUB", "time real CUB too; it needs nvcc"},
    {ACTION_LEVEL, {'L'}, "L", VERIFY, "level", "quick or full"},
    {ACTION_FILTER, {'/'}, "/", POLICIES | RESULTS, "filter", "show only rows with these words"},
    {ACTION_SORT, {'t'}, "t", RESULTS, "sort", "next sort order"},
    {ACTION_OPEN, {'O'}, "O", ALL, "open", "open a saved result"},
    {ACTION_RECORDED, {'r'}, "r", RESULTS, NULL, "open the results recorded on an H100"},
    {ACTION_VERIFY_ONE, {'V'}, "V", POLICIES | RESULTS, NULL, "verify only the chosen type"},
    {ACTION_COMPARE_ONE, {'C'}, "C", POLICIES | RESULTS, NULL, "time only the chosen type, at more sizes"},
    {ACTION_KEY_TYPE, {'y'}, "y", PROBLEM, NULL, "next key type of scan_by_key, or length type of rle"},
    {ACTION_SIZE, {'n'}, "n", POLICIES | TUNE, "size", "next size"},
    {ACTION_PREVIOUS_SM, {'S'}, "S", PROBLEM, NULL, "previous SM"},
    {ACTION_BACK, {INPUT_ESCAPE}, "Esc", ALL, NULL, "cancel a job, clear the filter, or go back"},
    {ACTION_NEXT_VIEW, {INPUT_TAB}, "Tab", ALL, "view", "next view"},
    {ACTION_PREVIOUS_VIEW, {INPUT_BACK_TAB}, "Shift-Tab", ALL, NULL, "previous view"},
    {ACTION_VIEW_BY_DIGIT, {0}, "1 to 5", ALL, NULL, "that view"},
    {ACTION_UP, {INPUT_UP, 'k'}, "Up, k", ALL, NULL, "up; the wheel and clicks work too"},
    {ACTION_DOWN, {INPUT_DOWN, 'j'}, "Down, j", ALL, NULL, "down"},
    {ACTION_LEFT, {INPUT_LEFT, 'h'}, "Left, h", ALL, NULL, "left, or a knob's previous value"},
    {ACTION_RIGHT, {INPUT_RIGHT, 'l'}, "Right, l", ALL, NULL, "right, or a knob's next value"},
    {ACTION_PAGE_UP, {INPUT_PAGE_UP}, "PgUp", ALL, NULL, "a page up"},
    {ACTION_PAGE_DOWN, {INPUT_PAGE_DOWN}, "PgDn", ALL, NULL, "a page down"},
    {ACTION_HOME, {INPUT_HOME}, "Home", ALL, NULL, "the first row"},
    {ACTION_END, {INPUT_END}, "End", ALL, NULL, "the last row"},
    {ACTION_NONE, {0}, NULL, 0, NULL, NULL},
};

Action keymap_action(int32_t key, ViewId view) {
    if (key >= '1' && key < '1' + VIEW_COUNT) {
        return ACTION_VIEW_BY_DIGIT;
    }
    const Binding *binding = BINDINGS;
    while (binding->action != ACTION_NONE &&
           !(binding_applies(binding, view) && (binding->keys[0] == key || binding->keys[1] == key))) {
        ++binding;
    }
    return binding->action;
}

void keymap_help(ViewId view, Text *out) {
    for (const Binding *binding = BINDINGS; binding->action != ACTION_NONE; ++binding) {
        if (binding_applies(binding, view)) {
            text_printf(out, "%s\t%s\n", binding->shown, binding->help);
        }
    }
}
