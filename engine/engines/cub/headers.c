/* The headers in which two CCCL trees differ, and which of CUB's calls include them. No compiler is needed. */
#include "engine/engines/cub/others.h"
#include "engine/engines/cub/parts.h"
#include "engine/engines/cub/tokens.h"
#include "util/memory.h"

#include <fnmatch.h>

enum { FEW_FAMILIES = 4 };

/* Where a walk through the includes starts: at a family's calls, or at its tuning files. */
typedef enum { FROM_CALLS, FROM_TUNINGS, REACH_COUNT } Reach;

typedef struct {
    List *all;
    Reach reach;
    uint32_t family; /* its bit */
    List waiting;
    uint32_t depth; /* of the headers that are added to those */
} Walk;

typedef struct {
    char *name;
    Tokens tokens;
    uint32_t families[REACH_COUNT];
    uint32_t least_depth, nearest; /* the fewest includes that lead to it from a call, and those calls' families */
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

static void reach(Header *header, Walk *walk) {
    if (header != NULL && (header->families[walk->reach] & walk->family) == 0) {
        header->families[walk->reach] |= walk->family;
        memory_push(&walk->waiting, &header, sizeof(Header *));
        if (walk->reach == FROM_CALLS && (header->nearest == 0 || walk->depth <= header->least_depth)) {
            header->nearest = walk->family | (walk->depth == header->least_depth ? header->nearest : 0);
            header->least_depth = walk->depth;
        }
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
static void follow_macro(const Header *from, Walk *walk) {
    for (size_t i = 0; i < walk->all->count; ++i) {
        Header *const other = LIST_AT(walk->all, Header, i);
        if (!is_like(from, "thrust/*") || (is_like(other, "thrust/system/*/detail/*") && mentions(from, other))) {
            reach(other, walk);
        }
    }
}

/* `text` follows the word `include`. */
static void follow_include(const Header *from, const char *text, Walk *walk) {
    if (*text != '<' && *text != '"') {
        follow_macro(from, walk);
        return;
    }
    const size_t length = strcspn(text + 1, ">\"\n");
    reach(find(walk->all, included_name("", text + 1, length).text), walk);
    if (*text == '"') {
        reach(find(walk->all, included_name(from->name, text + 1, length).text), walk);
    }
}

static void walk_on(Walk *walk) {
    for (size_t next = 0, end_of_depth = 0; next < walk->waiting.count; ++next) {
        const Header *const header = *LIST_AT(&walk->waiting, const Header *, next);
        walk->depth += next == end_of_depth;
        end_of_depth = next == end_of_depth ? walk->waiting.count : end_of_depth;
        for (const char *line = text_string(&header->tokens.directives); *line != '\0'; line = strchr(line, '\n') + 1) {
            if (strncmp(line, "#include", strlen("#include")) == 0 ||
                strncmp(line, "#import", strlen("#import")) == 0) {
                follow_include(header, line + strcspn(line, "<\"(\n"), walk);
            }
        }
    }
    list_free(&walk->waiting);
}

/* A bit for each family whose own tuning file that is. */
static uint32_t owners_of(const char *name) {
    uint32_t owners = 0;
    for (uint32_t family = 0; family < CUB_FAMILY_NAMES.count; ++family) {
        ShortText stem;
        for (const char *rest = CUB_FAMILIES[family].tunings; text_split(&rest, " ", stem.text, sizeof stem.text);) {
            char path[128];
            FORMAT(path, CUB_TUNING_FOLDER "tuning_%s.cuh", stem.text);
            owners |= (uint32_t)(strcmp(path, name) == 0) << family;
        }
    }
    return owners;
}

static void mark_included(List *all, uint32_t family) {
    Walk calls = {all, FROM_CALLS, 1U << family};
    Walk tunings = {all, FROM_TUNINGS, 1U << family};
    if (family < PRIMITIVE_COUNT) {
        reach(find(all, short_printf("cub/device/%s.cuh", CUB_CALLS[family].public_header).text), &calls);
    }
    for (uint32_t i = 0; i < CUB_OTHER_COUNT; ++i) {
        if (strcmp(CUB_OTHERS[i].family, CUB_FAMILIES[family].name) == 0) {
            reach(find(all, other_header(&CUB_OTHERS[i]).text), &calls);
        }
    }
    for (Header *header = all->items; header < LIST_AT(all, Header, all->count); ++header) {
        if (is_like(header, CUB_TUNING_FOLDER "*") && (owners_of(header->name) >> family & 1) != 0) {
            reach(header, &tunings);
        }
    }
    walk_on(&calls);
    reach(find(all, family < PRIMITIVE_COUNT ? CUB_CALLS[family].header : "cub_calls/others.h"), &calls);
    walk_on(&calls);
    walk_on(&tunings);
}

static bool tests_sm(const Header *header) {
    static const char *const words[] = {"NV_PROVIDES_SM", "NV_IS_EXACTLY_SM", "NV_HAS_FEATURE_SM", "__CUDA_ARCH__",
                                        "PTX_ARCH"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(words); ++i) {
        found |= strstr(text_string(&header->tokens.code), words[i]) != NULL;
    }
    return found;
}

static void describe_change(const Header *header, HeaderChange *change) {
    FORMAT(change->name, "%s", header->name);
    change->owners = owners_of(header->name);
    change->included_by |= header->families[FROM_CALLS];
    change->serves |= header->families[FROM_CALLS] & (change->owners != 0 ? header->families[FROM_TUNINGS] : ~0U);
    change->nearest |= change->owners != 0                                                ? change->owners
                       : axis_of_bits(header->families[FROM_CALLS]).count <= FEW_FAMILIES ? header->families[FROM_CALLS]
                                                                                          : header->nearest;
    change->tests_sm |= tests_sm(header);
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
    for (uint32_t family = 0; family < CUB_FAMILY_NAMES.count; ++family) {
        mark_included(all, family);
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
            describe_change(order > 0 ? after : before, &change);
            describe_change(order < 0 ? before : after, &change);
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
