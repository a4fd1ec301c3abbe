/* Reads what a file says about itself: its scanscope: lines, its knobs, and which headers lie beside it. */
#include "engine/engines/source/parts.h"
#include "tuning/problem/size.h"
#include "util/hash.h"
#include "util/printable.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <wordexp.h>

enum { MOST_BYTES = 16 << 20, MOST_FILES = 2000, MOST_ALIGNMENT = 256, MOST_TILE = 1 << 20 };

#define LINE_MARK "scanscope"
#define SYSTEM_FLAG "-isystem"
#define RANGE_MARK "%RANGE%"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define UNFIT_FOR_NVCC "\"$`\\," /* it passes its arguments through a shell, and splits them at commas */

static void add_string(Text *strings, const char *string) {
    text_add(strings, string, strlen(string) + 1);
}

static bool has_string(const Text *strings, const char *string) {
    bool found = false;
    EACH_STRING(other, strings) {
        found |= strcmp(other, string) == 0;
    }
    return found;
}

/* The path must be from the root. Its last part may be a link, which the compiler does not follow to find a header. */
static Path folder_of(const char *path) {
    Path folder;
    FORMAT(folder.text, "%.*s", (int32_t)(path_name(path) - path), path);
    return folder;
}

static Path beside(const char *path, const char *name) {
    return path_join(*name == '/' ? "/" : folder_of(path).text, name + (*name == '/'));
}

static bool take_limit(KernelFile *file, const char *flag, const char *value, Error *error) {
    Stated *const stated = &file->stated;
    uint64_t number = 0;
    if (!size_parse(value, &number, error) || !(number > 0 || FAIL(error, ERROR_INPUT, "it must be above 0"))) {
        return false;
    }
    if (strcmp(flag, "--align") == 0) {
        stated->alignment = (uint32_t)number;
        return (number <= MOST_ALIGNMENT && (number & (number - 1)) == 0) ||
               FAIL(error, ERROR_INPUT, "it must be a power of two, and at most %d bytes", MOST_ALIGNMENT);
    }
    if (strcmp(flag, "--max-n") == 0) {
        stated->most_items = number;
        return true;
    }
    if (strcmp(flag, "--tile") == 0) {
        stated->tile_items = (uint32_t)number;
    } else {
        stated->multiple = number;
    }
    return number <= MOST_TILE || FAIL(error, ERROR_INPUT, "it must be at most %s", size_text(MOST_TILE).text);
}

/* Returns the folder that the flag adds to the search for headers, or NULL. */
static const char *folder_of_flag(const char *flag) {
    const size_t length = flag[1] == 'I'                                         ? 2
                          : strncmp(flag, SYSTEM_FLAG, strlen(SYSTEM_FLAG)) == 0 ? strlen(SYSTEM_FLAG)
                                                                                 : 0;
    return length > 0 ? flag + length + (flag[length] == '=') : NULL;
}

static bool take_compiler_flag(KernelFile *file, const char *word, Error *error) {
    char flag[sizeof(Path) + sizeof SYSTEM_FLAG];
    if (strlen(word) == 2 && strchr("IDUl", word[1]) != NULL) {
        return FAIL(error, ERROR_INPUT, "write %s and its value as one word", word);
    }
    const char *const folder = folder_of_flag(word);
    FORMAT(flag, "%.*s%s", (int32_t)(folder != NULL ? (size_t)(folder - word) : strlen(word)), word,
           folder != NULL ? beside(file->path.text, folder).text : "");
    add_string(&file->compiler_flags, flag);
    return folder == NULL || strpbrk(flag, UNFIT_FOR_NVCC) == NULL ||
           FAIL(error, ERROR_INPUT, "nvcc cannot take a folder with any of " UNFIT_FOR_NVCC " in its path: %s",
                folder_of_flag(flag));
}

/* Returns NULL unless the flag names a kind or a form of problem. A size would narrow what is verified. */
static const Field *field_named(const char *flag) {
    const Field *found = NULL;
    for (const Field *field = FIELDS; field < FIELDS + FIELD_COUNT; ++field) {
        const bool is_taken = field->role == FIELD_ROLE_KIND || field->role == FIELD_ROLE_FORM;
        found = is_taken && strcmp(field->flag, flag) == 0 ? field : found;
    }
    return found;
}

/* `*next` moves past a value that is a word of its own. */
static bool take_flag(KernelFile *file, const char *word, char *const **next, Error *error) {
    static const char limits[] = " --align --max-n --multiple --tile ";
    const ShortText flag = short_printf("%.*s", (int32_t)strcspn(word, "="), word);
    const char *value = strchr(word, '=') != NULL ? strchr(word, '=') + 1 : NULL;
    const Field *const field = field_named(flag.text);
    const bool is_limit = strstr(limits, short_printf(" %s ", flag.text).text) != NULL;
    const bool is_apart = strcmp(flag.text, "--not-in-place") == 0;
    if (field == NULL && !is_limit && !is_apart) {
        return FAIL(error, ERROR_INPUT,
                    "'%.60s' is not for this line, which takes the flags that name a problem, the limits%sand "
                    "--not-in-place, and nvcc's flags with one dash",
                    word, limits);
    }
    const bool is_switch = is_apart || (field != NULL && field->kind == FIELD_SWITCH);
    value = value == NULL && !is_switch && **next != NULL && strncmp(**next, "--", 2) != 0 ? *(*next)++ : value;
    if ((value == NULL) != is_switch) {
        return FAIL(error, ERROR_INPUT, "%s %s", flag.text, is_switch ? "takes no value" : "needs a value");
    }
    file->stated.needs_apart |= is_apart;
    if (field != NULL) {
        add_string(&file->defaults, field->flag);
        add_string(&file->defaults, is_switch                         ? "true"
                                    : field == &FIELDS[FIELD_OP_FILE] ? beside(file->path.text, value).text
                                                                      : value);
    }
    return !is_limit || take_limit(file, flag.text, value, error) || FAIL_IN(error, "%s", flag.text);
}

static bool take_line(KernelFile *file, const char *line, Error *error) {
    wordexp_t words;
    if (wordexp(line, &words, WRDE_NOCMD) != 0) {
        return FAIL(error, ERROR_INPUT, "a quote is not closed, or one of | & ; < > ( ) { } ` stands outside quotes");
    }
    bool ok = true;
    for (char *const *next = words.we_wordv; ok && next != NULL && *next != NULL;) {
        const char *const word = *next++;
        ok = word[0] == '-' && word[1] != '-' && word[1] != '\0' ? take_compiler_flag(file, word, error)
                                                                 : take_flag(file, word, &next, error);
    }
    wordfree(&words);
    return ok;
}

static bool is_identifier(const char *word) {
    bool is = *word != '\0' && !isdigit((uint8_t)*word);
    for (const char *at = word; *at != '\0'; ++at) {
        is &= isalnum((uint8_t)*at) || *at == '_';
    }
    return is;
}

/* "TUNE_ITEMS ipt 4:24:2" */
static bool take_range(KernelFile *file, const char *line, Error *error) {
    ShortText words[6] = {{""}};
    Scalar numbers[3] = {0};
    uint32_t count = 0;
    while (count < COUNT_OF(words) && text_split(&line, " \t:", words[count].text, sizeof words->text)) {
        count += words[count].text[0] != '\0';
    }
    bool ok = count == 5 && is_identifier(words[0].text) && is_identifier(words[1].text);
    for (uint32_t i = 0; ok && i < 3; ++i) {
        ok = scalar_parse(TYPE_I32, words[2 + i].text, &numbers[i], error);
    }
    const KnobRange knob = {words[0], words[1], (int32_t)numbers[0], (int32_t)numbers[1], (int32_t)numbers[2]};
    if (!ok || knob.least == INT32_MIN || knob.most < knob.least || knob.step <= 0) {
        return FAIL(error, ERROR_INPUT,
                    "a knob is a macro, a short name and first:last:step, as in %s TUNE_ITEMS ipt 4:24:2", RANGE_MARK);
    }
    for (uint32_t i = 0; i < file->knob_count; ++i) {
        if (strcmp(file->knobs[i].macro.text, knob.macro.text) == 0) {
            return FAIL(error, ERROR_INPUT, "%s has a range already", knob.macro.text);
        }
    }
    if (file->knob_count == COUNT_OF(file->knobs)) {
        return FAIL(error, ERROR_INPUT, "a file has at most %zu knobs", COUNT_OF(file->knobs));
    }
    file->knobs[file->knob_count++] = knob;
    return true;
}

/* Returns the words of a comment that starts the line, or of a // comment anywhere in it; or NULL. */
static char *comment_of(char *line) {
    line[strcspn(line, "\r")] = '\0';
    line += strspn(line, " \t");
    line = *line == '/' || *line == '*' ? line : strstr(line, "//");
    char *const end = line != NULL ? strstr(line + 1, "*/") : NULL;
    if (end != NULL) {
        *end = '\0';
    }
    return line != NULL ? line + strspn(line, "/*! \t") : NULL;
}

/* Returns what follows "scanscope:", or "scanscope" where a flag comes next; or NULL. */
static const char *flags_in(const char *comment) {
    if (comment == NULL || strncasecmp(comment, LINE_MARK, strlen(LINE_MARK)) != 0) {
        return NULL;
    }
    const char *const rest = comment + strlen(LINE_MARK) + strspn(comment + strlen(LINE_MARK), " \t");
    const bool is_command = strncmp(rest, "--source", strlen("--source")) == 0; /* as a reminder of how to run it */
    return *rest == ':' ? rest + 1 : *rest == '-' && rest[1] == '-' && !is_command ? rest : NULL;
}

/* A comment that starts with a flag continues the line above it. The text is overwritten. */
static bool take_comments(KernelFile *file, char *text, Error *error) {
    const char *flags = NULL;
    text += strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
    for (uint32_t number = 1; text != NULL; ++number) {
        const char *const comment = comment_of(strsep(&text, "\n"));
        const bool continues =
            flags != NULL && comment != NULL && *comment == '-' && isalpha((uint8_t)comment[comment[1] == '-' ? 2 : 1]);
        flags = continues ? comment : flags_in(comment);
        file->has_line |= flags != NULL;
        const bool ok = flags != NULL ? take_line(file, flags, error)
                                      : comment == NULL || strncmp(comment, RANGE_MARK, strlen(RANGE_MARK)) != 0 ||
                                            take_range(file, comment + strlen(RANGE_MARK), error);
        if (!ok) {
            return FAIL_IN(error, "%s:%u", path_name(file->path.text), number);
        }
    }
    return true;
}

/* The header is overwritten. */
static bool check_no_line(const KernelFile *file, const Path *path, char *header, Error *error) {
    while (header != NULL && !file->has_line) {
        const char *const flags = flags_in(comment_of(strsep(&header, "\n")));
        if (flags != NULL && strchr(flags, '-') != NULL) {
            return FAIL(error, ERROR_INPUT, "%s has a scanscope: line and %s has none; only the file's own counts",
                        path_name(path->text), path_name(file->path.text));
        }
    }
    return true;
}

static void add_file(KernelFile *file, const Path *path) {
    Path real;
    const Path folder = folder_of(path->text);
    const Path whole = realpath(folder.text, real.text) != NULL ? path_join(real.text, path_name(path->text)) : *path;
    if (!has_string(&file->files, whole.text)) {
        add_string(&file->files, whole.text);
    }
}

static void add_header(KernelFile *file, const Path *includer, const char *quoted, bool may_be_missing) {
    Path name;
    FORMAT(name.text, "%.*s", (int32_t)strcspn(quoted + 1, "\">\n"), quoted + 1);
    const Path near = beside(includer->text, name.text);
    if (*quoted == '"' && (may_be_missing || (file_exists(near.text) && !folder_exists(near.text)))) {
        add_file(file, &near);
    }
    EACH_STRING(flag, &file->compiler_flags) {
        const char *const folder = folder_of_flag(flag);
        const Path found = path_join(folder != NULL ? folder : "", name.text);
        if (folder != NULL && file_exists(found.text) && !folder_exists(found.text)) {
            add_file(file, &found);
        }
    }
}

/* A header in quotes is noted even if it is missing, since it may be about to appear. A macro may name one too. */
static void add_headers(KernelFile *file, const Path *includer, const char *text) {
    static const char *const directives[] = {"include", "define"};
    for (size_t i = 0; i < COUNT_OF(directives); ++i) {
        for (const char *at = text; (at = strstr(at, directives[i])) != NULL;) {
            at += strlen(directives[i]);
            at += i == 0 ? strspn(at, " \t") : strcspn(at, "\"\n");
            if (*at == '"' || *at == '<') {
                add_header(file, includer, at, i == 0);
            }
        }
    }
}

/* The list grows while it is walked. */
static bool hash_files(KernelFile *file, const Text *own_text, Error *error) {
    uint64_t hash = 0;
    size_t count = 0;
    add_string(&file->files, file->path.text);
    for (size_t at = 0; at < file->files.length && count <= MOST_FILES; ++count) {
        Path path;
        Text header = {0};
        const Text *const text = at == 0 ? own_text : &header;
        FORMAT(path.text, "%s", file->files.bytes + at);
        (void)(at == 0 || file_is_stream(path.text) || file_read(path.text, MOST_BYTES, &header, &(Error){0}));
        at += strlen(path.text) + 1;
        hash = hash_bytes(hash, text_string(text), text->length);
        add_headers(file, &path, text_string(text));
        const bool ok = check_no_line(file, &path, header.bytes, error);
        text_free(&header);
        if (!ok) {
            return false;
        }
    }
    FORMAT(file->stated.label.text, "%.48s@%012" PRIx64, path_name(file->path.text), hash >> 16);
    return count <= MOST_FILES ||
           FAIL(error, ERROR_INPUT, "%s includes more than %d headers", path_name(file->path.text), MOST_FILES);
}

static bool find(const char *path, KernelFile *file, Error *error) {
    Text printed = {0};
    if (realpath(path, file->path.text) == NULL || folder_exists(path) || file_is_stream(path)) {
        return FAIL(error, ERROR_INPUT, "there is no plain file %s", path);
    }
    (void)text_put_printable(&printed, file->path.text);
    const bool can_include =
        strcmp(text_string(&printed), file->path.text) == 0 && strchr(file->path.text, '"') == NULL;
    text_free(&printed);
    return can_include ||
           FAIL(error, ERROR_INPUT, "C++ cannot include %s: its path has a quote or a control character", path);
}

bool users_file_read(const char *path, KernelFile *file, Error *error) {
    Text text = {0};
    Text lines = {0};
    *file = (KernelFile){0};
    bool ok = find(path, file, error) && file_read(file->path.text, MOST_BYTES, &text, error) &&
              (strlen(text_string(&text)) == text.length ||
               FAIL(error, ERROR_INPUT, "%s has zero bytes in it; if it is UTF-16, save it as UTF-8", path));
    text_put(&lines, text_string(&text));
    ok = ok && take_comments(file, lines.bytes, error) && hash_files(file, &text, error) &&
         (stated_size(&file->stated, 1) > 0 ||
          FAIL(error, ERROR_INPUT, "%s: its --multiple is above its --max-n", path));
    text_free(&text);
    text_free(&lines);
    return ok;
}
