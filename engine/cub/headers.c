#include "engine/cub/headers.h"

#include "engine/compile/sources.h"
#include "engine/cub/tokens.h"
#include "tuning/problem/primitive.h"

#include <fnmatch.h>
#include <stdlib.h>

typedef struct {
    Text name;
    Tokens tokens;
    uint32_t primitives;
} Header;

typedef struct {
    List headers; /* of Header, by name */
    bool failed;
} Headers;

static void add_header(void *context, const char *name, const Text *contents) {
    Headers *const all = context;
    Header header = {.tokens = tokens_read(contents)};
    text_put(&header.name, name);
    if (header.name.failed || header.tokens.code.failed || !LIST_ADD(&all->headers, header, &(Error){0})) {
        all->failed = true;
        text_free(&header.name);
        tokens_free(&header.tokens);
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

static void reach(Headers *all, Header *header, uint32_t primitive, List *waiting) {
    if (header != NULL && (header->primitives & primitive) == 0) {
        header->primitives |= primitive;
        all->failed |= !list_add(waiting, &header, sizeof(Header *), &(Error){0});
    }
}

/* Whether a directive spells the file's name, without its folder. */
static bool mentions(const Header *from, const Header *other) {
    const char *const name = path_name(other->name.bytes);
    const char *const code = text_string(&from->tokens.directives);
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
    const size_t length = strcspn(text + 1, ">\"\n");
    reach(all, find(all, included_name("", text + 1, length).text), primitive, waiting);
    if (*text == '"') {
        reach(all, find(all, included_name(from->name.bytes, text + 1, length).text), primitive, waiting);
    }
}

static void mark_included(Headers *all, Primitive primitive) {
    List waiting = {0};
    reach(all, find(all, PRIMITIVES[primitive]->cub.call), 1U << primitive, &waiting);
    while (waiting.count > 0) {
        const Header *const header = *LIST_AT(&waiting, const Header *, --waiting.count);
        for (const char *line = text_string(&header->tokens.directives); *line != '\0'; line = strchr(line, '\n') + 1) {
            if (strncmp(line, "#include", strlen("#include")) == 0 ||
                strncmp(line, "#import", strlen("#import")) == 0) {
                follow_include(all, header, line + strcspn(line, "<\"(\n"), 1U << primitive, &waiting);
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
    if (!cccl_visit_headers(cccl, add_header, all)) {
        all->failed = true;
    }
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
        if (order != 0 || strcmp(text_string(&before->tokens.code), text_string(&after->tokens.code)) != 0) {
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
        tokens_free(&LIST_AT(&all->headers, Header, i)->tokens);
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
