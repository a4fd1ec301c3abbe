/* What Tab offers in a prompt. */
#include "tui/cli/options.h"
#include "tui/screen/prompt.h"
#include "tuning/problem/size.h"

#include <dirent.h>
#include <stdlib.h>

enum { MOST_FILES = 1000 };

#define SHELL_MARKS " \t\\'\"$`*?[]{}()<>|&;#"

static void offer_file(const char *name, bool is_folder, bool escaped, List *menu) {
    char text[PROMPT_BYTES] = "";
    for (; *name != '\0'; ++name) {
        APPEND(text, "%s%c", escaped && strchr(SHELL_MARKS, *name) != NULL ? "\\" : "", *name);
    }
    APPEND(text, "%s", is_folder ? "/" : "");
    menu_add(menu, "", text, "", 0);
}

/* Hidden files are offered only after a dot. Returns where the last name of `word` starts. */
static size_t offer_files(const char *word, bool escaped, List *menu) {
    char plain[PROMPT_BYTES] = "./";
    struct dirent **entries = NULL;
    const char *const slash = strrchr(word, '/');
    for (const char *at = word; *at != '\0'; ++at) {
        at += escaped && at[0] == '\\' && at[1] != '\0';
        APPEND(plain, "%c", *at);
    }
    char *const end = strrchr(plain, '/');
    const char *const start = end + 1;
    Path folder;
    FORMAT(folder.text, "%.*s", (int32_t)(start - plain) - (slash != NULL ? 2 : 0), plain + (slash != NULL ? 2 : 0));
    folder = path_as_typed(folder.text);
    const int32_t count = scandir(folder.text, &entries, NULL, alphasort);
    for (int32_t i = 0; i < count; ++i) {
        const char *const name = entries[i]->d_name;
        if (strncmp(name, start, strlen(start)) == 0 && (name[0] != '.' || start[0] == '.') &&
            menu->count < MOST_FILES) {
            offer_file(name, folder_exists(path_join(folder.text, name).text), escaped, menu);
        }
        free(entries[i]);
    }
    free(entries);
    return slash != NULL ? (size_t)(slash + 1 - word) : 0;
}

size_t complete_path(const char *typed, List *menu) {
    return offer_files(typed, false, menu);
}

/* Returns where the word starts that ends at `end`. */
static size_t start_of_word(const char *typed, size_t end) {
    while (end > 0 && (typed[end - 1] != ' ' || (end > 1 && typed[end - 2] == '\\'))) {
        --end;
    }
    return end;
}

size_t complete_paths(const char *typed, List *menu) {
    const size_t whole = offer_files(typed, false, menu);
    const size_t word = start_of_word(typed, strlen(typed));
    return menu->count > 0 ? whole : word + offer_files(typed + word, true, menu);
}

static void offer_word(const char *start, const char *word, const char *after, const char *note, List *menu) {
    if (strncmp(word, start, strlen(start)) == 0) {
        menu_add(menu, "", short_printf("%s%s", word, after).text, note, 0);
    }
}

static void offer_field_values(FieldId id, const char *start, List *menu) {
    Axes axes = {0};
    if (FIELDS[id].kind == FIELD_CHOICE || id == FIELD_SM || id == FIELD_N) {
        axes_default(&axes, id, id == FIELD_N ? "2^10:2^32:2" : "all");
    }
    for (uint32_t i = 0; i < axes.axis[id].count; ++i) {
        const uint64_t value = axes.axis[id].values[i];
        offer_word(start, FIELDS[id].kind == FIELD_CHOICE ? field_choice_name(id, value) : size_text(value).text, "",
                   "", menu);
    }
}

/* Returns where in `word` the value starts, which in a list is after the last comma. */
static size_t offer_values(const Flag *flag, const char *word, List *menu) {
    const Names *const choices = flag_choices(flag);
    const char *const start = strrchr(word, ',') != NULL ? strrchr(word, ',') + 1 : word;
    if (strcmp(flag->value, "FILE") == 0 || strcmp(flag->value, "DIR") == 0) {
        return offer_files(word, true, menu);
    }
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (strcmp(FIELDS[id].flag, flag->name) == 0) {
            offer_field_values(id, start, menu);
        }
    }
    for (uint32_t i = 0; choices != NULL && i < choices->count; ++i) {
        offer_word(start, names_at(choices, i), "", "", menu);
    }
    return (size_t)(start - word);
}

static CommandId command_of(const char *typed) {
    ShortText first = {""};
    (void)text_split(&typed, " ", first.text, sizeof first.text);
    if (strcmp(first.text, "scanscope") == 0) {
        (void)text_split(&typed, " ", first.text, sizeof first.text);
    }
    for (CommandId id = COMMAND_SCREEN + 1; id < COMMAND_COUNT; ++id) {
        if (strcmp(COMMANDS[id].name, first.text) == 0) {
            return id;
        }
    }
    return COMMAND_SCREEN;
}

size_t complete_command(const char *typed, List *menu) {
    const size_t start = start_of_word(typed, strlen(typed));
    const size_t before = start > 0 ? start_of_word(typed, start - 1) : 0;
    const ShortText previous = short_printf("%.*s", start > 0 ? (int32_t)(start - 1 - before) : 0, typed + before);
    const char *const word = typed + start;
    const CommandId command = command_of(typed);
    const Flag *const flag = options_find_flag(previous.text, command, &(Error){0});
    if (flag != NULL && flag->value != NULL) {
        return start + offer_values(flag, word, menu);
    }
    if ((command == COMMAND_SHOW || command == COMMAND_DIFF) && start > 0 && *word != '-') {
        return start + offer_files(word, true, menu);
    }
    for (CommandId id = COMMAND_SCREEN + 1; start == 0 && id < COMMAND_COUNT; ++id) {
        offer_word(word, COMMANDS[id].name, " ", COMMANDS[id].purpose, menu);
    }
    if (start == 0) {
        offer_word(word, "reset", "", "drop every flag", menu);
    }
    for (const Flag *each = FLAGS; each->name != NULL; ++each) {
        if (flag_applies(each, command)) {
            offer_word(word, each->name, " ", each->help, menu);
        }
    }
    return start;
}
