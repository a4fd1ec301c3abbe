/* The headers in which two CCCL trees differ, and which of CUB's calls include them. No compiler is needed. */
#include "engine/engines/cub/parts.h"
#include "engine/engines/cub/tokens.h"
#include "util/memory.h"

#include <fnmatch.h>

typedef struct {
    char *name;
    Tokens tokens;
    uint32_t primitives;
} Header;

static void add_header(void *all, const char *name, const Text *contents) {
    Header header = {memory_copy_text(name), tokens_read(contents)};
    LIST_PUSH(all, header);
}

static int by_name(const void *name, const void *header) {
    return strcmp(name, ((const Header *)header)->name);
}

static int in_order(const void *left, const void *right) {
    return by_name(((const Header *)left)->name, right);
}

static Header *find(const List *all, const char *name) {
    return bsearch(name, all->items, all->count, sizeof(Header), by_name);
}

static void reach(Header *header, uint32_t primitive, List *waiting) {
    if (header != NULL && (header->primitives & primitive) == 0) {
        header->primitives |= primitive;
        memory_push(waiting, &header, sizeof(Header *));
    }
}

/* Whether a directive spells the file's name, without its folder. */
static bool mentions(const Header *from, const Header *other) {
    const char *const name = path_name(other->name);
    const char *const code = text_string(&from->tokens.directives);
    for (const char *at = code; (at = strstr(at + 1, name)) != NULL;) {
        if (strchr("/(", at[-1]) != NULL && strchr(">)", at[strlen(name)]) != NULL) {
            return true;
        }
    }
    return false;
}

static bool is_like(const Header *header, const char *pattern) {
    return fnmatch(pattern, header->name, 0) == 0;
}

/* Thrust picks a back end's details by a macro, and spells the file's name beside it. Any other macro could name any
 * header. */
static void follow_macro(List *all, const Header *from, uint32_t primitive, List *waiting) {
    for (size_t i = 0; i < all->count; ++i) {
        Header *const other = LIST_AT(all, Header, i);
        if (!is_like(from, "thrust/*") || (is_like(other, "thrust/system/*/detail/*") && mentions(from, other))) {
            reach(other, primitive, waiting);
        }
    }
}

/* `text` follows the word `include`. */
static void follow_include(List *all, const Header *from, const char *text, uint32_t primitive, List *waiting) {
    if (*text != '<' && *text != '"') {
        follow_macro(all, from, primitive, waiting);
        return;
    }
    const size_t length = strcspn(text + 1, ">\"\n");
    reach(find(all, included_name("", text + 1, length).text), primitive, waiting);
    if (*text == '"') {
        reach(find(all, included_name(from->name, text + 1, length).text), primitive, waiting);
    }
}

static void mark_included(List *all, Primitive primitive) {
    List waiting = {0};
    reach(find(all, CUB_CALLS[primitive].header), 1U << primitive, &waiting);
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
static bool read_tree(const Cccl *cccl, const Sources *sources, List *all) {
    for (uint32_t i = 0; i < sources->count; ++i) {
        Text contents = {0};
        text_put(&contents, sources->texts[i]);
        add_header(all, sources->names[i], &contents);
        text_free(&contents);
    }
    bool whole = cccl_visit_headers(cccl, add_header, all);
    for (size_t i = 0; i < all->count; ++i) {
        whole &= !LIST_AT(all, Header, i)->tokens.code.failed;
    }
    if (all->count > 0) {
        qsort(all->items, all->count, sizeof(Header), in_order);
    }
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
        mark_included(all, primitive);
    }
    return whole;
}

static void list_changes(const List *old, const List *new, List *changes) {
    for (size_t i = 0, j = 0; i < old->count || j < new->count;) {
        const Header *const before = LIST_AT(old, const Header, i);
        const Header *const after = LIST_AT(new, const Header, j);
        const int32_t order = i == old->count ? 1 : j == new->count ? -1 : in_order(before, after);
        HeaderChange change = {.fate = order < 0 ? HEADER_REMOVED : order > 0 ? HEADER_ADDED : HEADER_EDITED};
        if (order != 0 || strcmp(text_string(&before->tokens.code), text_string(&after->tokens.code)) != 0) {
            FORMAT(change.name, "%s", (order > 0 ? after : before)->name);
            change.primitives = (order <= 0 ? before->primitives : 0) | (order >= 0 ? after->primitives : 0);
            LIST_PUSH(changes, change);
        }
        i += order <= 0;
        j += order >= 0;
    }
}

static void headers_free(List *all) {
    for (size_t i = 0; i < all->count; ++i) {
        free(LIST_AT(all, Header, i)->name);
        tokens_free(&LIST_AT(all, Header, i)->tokens);
    }
    list_free(all);
}

bool cub_compare_headers(const Opened *old, const Opened *new, List *changes, Error *error) {
    Sources sources = {0};
    List before = {0};
    List after = {0};
    bool ok = sources_load(&sources, NULL, error);
    if (ok && old->hash != new->hash) {
        ok = (read_tree(&tree_of(old)->cccl, &sources, &before) && read_tree(&tree_of(new)->cccl, &sources, &after)) ||
             FAIL_NO_MEMORY(error);
        list_changes(&before, &after, changes);
    }
    headers_free(&before);
    headers_free(&after);
    sources_free(&sources);
    return ok;
}
