#include "engine/cub/headers.h"

#include "engine/compile/sources.h"
#include "tuning/problem/primitive.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

typedef struct {
    Text name, code; /* the code has no comments */
    uint32_t primitives;
} Header;

typedef struct {
    List headers; /* of Header, by name */
    bool failed;
} Headers;

static const char *end_of_raw_string(const char *quote) {
    const ShortText closing = short_printf(")%.*s\"", (int32_t)strcspn(quote + 1, "("), quote + 1);
    const char *const end = strstr(quote + 1, closing.text);
    return end != NULL ? end + strlen(closing.text) : strchr(quote, '\0');
}

/* Past the literal or the single character at `at`, which follows `last`. A lone quote, as in a message of #error, ends
 * with its line. */
static const char *end_of_piece(const char *at, int32_t last) {
    const bool parts_digits = *at == '\'' && isxdigit(last) && isxdigit((unsigned char)at[1]) && at[2] != '\'';
    if (*at == '"' && last == 'R') {
        return end_of_raw_string(at);
    }
    const char *end = at + 1;
    if ((*at != '"' && *at != '\'') || parts_digits) {
        return end;
    }
    while (*end != '\0' && *end != '\n' && *end != *at) {
        end += *end == '\\' && end[1] != '\0' ? 2 : 1;
    }
    return end + (*end == *at);
}

static const char *end_of_comment(const char *at) {
    const char *const end = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    return at[1] == '/' ? strchrnul(at, '\n') : end != NULL ? end + 2 : strchr(at, '\0');
}

/* A backslash joins two lines before anything else is read. */
static void join_lines(const Text *source, Text *joined) {
    const char *at = text_string(source);
    for (const char *slash = NULL; (slash = strchr(at, '\\')) != NULL;) {
        const size_t ending = slash[1] == '\n' ? 1 : slash[1] == '\r' && slash[2] == '\n' ? 2 : 0;
        text_add(joined, at, (size_t)(slash - at) + (ending == 0));
        at = slash + 1 + ending;
    }
    text_put(joined, at);
}

/* Comments, blank lines and spaces that part no tokens go. The ends of lines stay, since a directive ends at one. */
static void strip(const Text *source, Text *code) {
    Text joined = {0};
    char last = '\n';
    bool spaced = false;
    join_lines(source, &joined);
    for (const char *at = text_string(&joined), *end = NULL; *at != '\0'; at = end) {
        const bool is_comment = at[0] == '/' && (at[1] == '/' || at[1] == '*');
        end = is_comment ? end_of_comment(at) : end_of_piece(at, spaced ? ' ' : (unsigned char)last);
        if (is_comment || (isspace((unsigned char)*at) && (*at != '\n' || last == '\n'))) {
            spaced = true;
            continue;
        }
        if (spaced && strchr("\n([{,;", last) == NULL && strchr("\n)]},;", *at) == NULL) {
            text_put(code, " ");
        }
        text_add(code, at, (size_t)(end - at));
        last = end[-1];
        spaced = false;
    }
    text_put(code, last != '\n' ? "\n" : "");
    code->failed |= joined.failed;
    text_free(&joined);
}

static void add_header(void *context, const char *name, const Text *contents) {
    Headers *const all = context;
    Header header = {{0}};
    text_put(&header.name, name);
    strip(contents, &header.code);
    if (header.name.failed || header.code.failed || !LIST_ADD(&all->headers, header, &(Error){0})) {
        all->failed = true;
        text_free(&header.name);
        text_free(&header.code);
    }
}

static int by_name(const void *name, const void *header) {
    return strcmp(name, ((const Header *)header)->name.bytes);
}

static int in_order(const void *left, const void *right) {
    return by_name(((const Header *)left)->name.bytes, right);
}

static Header *find(const Headers *all, const char *name) {
    return bsearch(name, all->headers.items, all->headers.count, sizeof(Header), by_name);
}

/* "a/b/c.h" and "../d.h" give "/a/d.h". */
static Path beside(const char *header, const char *name) {
    Path path = {""};
    Path whole;
    char step[256];
    FORMAT(whole.text, "%s/../%s", header, name);
    for (const char *cursor = whole.text; text_split(&cursor, "/", step, sizeof step);) {
        char *const slash = strrchr(path.text, '/');
        if (strcmp(step, "..") == 0 && slash != NULL) {
            *slash = '\0';
        } else if (strcmp(step, ".") != 0) {
            APPEND(path.text, "/%s", step);
        }
    }
    return path;
}

static void reach(Headers *all, Header *header, uint32_t primitive, List *waiting) {
    if (header != NULL && (header->primitives & primitive) == 0) {
        header->primitives |= primitive;
        all->failed |= !list_add(waiting, &header, sizeof(Header *), &(Error){0});
    }
}

/* Whether the code spells the file's name, without its folder. */
static bool mentions(const Header *from, const Header *other) {
    const char *const name = path_name(other->name.bytes);
    const char *const code = text_string(&from->code);
    for (const char *at = code; (at = strstr(at + 1, name)) != NULL;) {
        if (strchr("/(", at[-1]) != NULL && strchr(">)", at[strlen(name)]) != NULL) {
            return true;
        }
    }
    return false;
}

static bool is_like(const Header *header, const char *pattern) {
    return fnmatch(pattern, header->name.bytes, 0) == 0;
}

/* Thrust picks a back end's details by a macro, and spells the file's name beside it. Any other macro could name any
 * header. */
static void follow_macro(Headers *all, const Header *from, uint32_t primitive, List *waiting) {
    for (size_t i = 0; i < all->headers.count; ++i) {
        Header *const other = LIST_AT(&all->headers, Header, i);
        if (!is_like(from, "thrust/*") || (is_like(other, "thrust/system/*/detail/*") && mentions(from, other))) {
            reach(all, other, primitive, waiting);
        }
    }
}

/* `text` follows the word `include`. */
static void follow_include(Headers *all, const Header *from, const char *text, uint32_t primitive, List *waiting) {
    if (*text != '<' && *text != '"') {
        follow_macro(all, from, primitive, waiting);
        return;
    }
    Path included;
    FORMAT(included.text, "%.*s", (int32_t)strcspn(text + 1, ">\"\n"), text + 1);
    reach(all, find(all, included.text), primitive, waiting);
    if (*text == '"') {
        reach(all, find(all, beside(from->name.bytes, included.text).text + 1), primitive, waiting);
    }
}

static void mark_included(Headers *all, Primitive primitive) {
    List waiting = {0};
    reach(all, find(all, PRIMITIVES[primitive]->cub.call), 1U << primitive, &waiting);
    while (waiting.count > 0) {
        const Header *const header = *LIST_AT(&waiting, const Header *, --waiting.count);
        for (const char *line = text_string(&header->code); *line != '\0'; line = strchr(line, '\n') + 1) {
            const char *const word = line + strspn(line, "# ");
            if (*line == '#' && strncmp(word, "include", strlen("include")) == 0) {
                const char *const rest = word + strspn(word, "include_xt");
                follow_include(all, header, rest + (*rest == ' '), 1U << primitive, &waiting);
            }
        }
    }
    list_free(&waiting);
}

/* Our own calls are read as headers too, since the includes start from them. */
static void read_tree(const Cccl *cccl, const Sources *sources, Headers *all) {
    for (uint32_t i = 0; i < sources->count; ++i) {
        Text contents = {0};
        text_put(&contents, sources->texts[i]);
        add_header(all, sources->names[i], &contents);
        text_free(&contents);
    }
    cccl_visit_headers(cccl, add_header, all);
    if (all->headers.count > 0) {
        qsort(all->headers.items, all->headers.count, sizeof(Header), in_order);
    }
    for (Primitive primitive = 0; !all->failed && primitive < PRIMITIVE_COUNT; ++primitive) {
        mark_included(all, primitive);
    }
}

static bool list_changes(const Headers *old, const Headers *new, List *changes, Error *error) {
    bool ok = true;
    for (size_t i = 0, j = 0; ok && (i < old->headers.count || j < new->headers.count);) {
        const Header *const before = LIST_AT(&old->headers, const Header, i);
        const Header *const after = LIST_AT(&new->headers, const Header, j);
        const int32_t order = i == old->headers.count ? 1 : j == new->headers.count ? -1 : in_order(before, after);
        HeaderChange change = {.fate = order < 0 ? HEADER_REMOVED : order > 0 ? HEADER_ADDED : HEADER_EDITED};
        if (order != 0 || strcmp(text_string(&before->code), text_string(&after->code)) != 0) {
            FORMAT(change.name, "%s", (order > 0 ? after : before)->name.bytes);
            change.primitives = (order <= 0 ? before->primitives : 0) | (order >= 0 ? after->primitives : 0);
            ok = LIST_ADD(changes, change, error);
        }
        i += order <= 0;
        j += order >= 0;
    }
    return ok;
}

static void headers_free(Headers *all) {
    for (size_t i = 0; i < all->headers.count; ++i) {
        text_free(&LIST_AT(&all->headers, Header, i)->name);
        text_free(&LIST_AT(&all->headers, Header, i)->code);
    }
    list_free(&all->headers);
}

bool headers_compare(const Cccl *old, const Cccl *new, List *changes, Error *error) {
    Sources sources = {0};
    Headers before = {{0}};
    Headers after = {{0}};
    bool ok = sources_load(&sources, NULL, error);
    if (ok && old->hash != new->hash) {
        read_tree(old, &sources, &before);
        read_tree(new, &sources, &after);
        ok = (!(before.failed || after.failed) || FAIL_NO_MEMORY(error)) &&
             list_changes(&before, &after, changes, error);
    }
    headers_free(&before);
    headers_free(&after);
    sources_free(&sources);
    return ok;
}
