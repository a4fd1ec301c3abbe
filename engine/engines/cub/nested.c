/* The policies of any of CUB's algorithms, taken apart into the paths and values of their members. */
#include "engine/engines/cub/members.h"
#include "util/memory.h"

typedef struct {
    char path[160]; /* "onesweep.threads_per_block" */
    ShortText value;
    bool has_partner;
} Leaf;

static void leave_member(char *path) {
    char *const dot = strrchr(path, '.');
    *(dot != NULL ? dot : path) = '\0';
}

/* A word before a brace is a type's name. A value with no name, as an array's, takes that of the member it is in. */
static List leaves_of(const char *at) {
    List leaves = {0};
    Leaf leaf = {""};
    ShortText name = {""};
    while (*(at += strspn(at, " \t,=")) != '\0') {
        const size_t length = MAX(strcspn(at, " \t,={}"), 1);
        const char *const colon = memrchr(at, ':', length);
        const char *const word = colon != NULL ? colon + 1 : at + (*at == '.');
        const ShortText text = short_printf("%.*s", (int32_t)(at + length - word), word);
        if (*at == '{') {
            APPEND(leaf.path, ".%s", name.text);
        } else if (*at == '}') {
            leave_member(leaf.path);
        } else if (*at != '.' && at[length + strspn(at + length, " ")] != '{') {
            Leaf own = {.value = text};
            FORMAT(own.path, "%s%s%s", leaf.path + strspn(leaf.path, "."),
                   leaf.path[strspn(leaf.path, ".")] != '\0' && name.text[0] != '\0' ? "." : "", name.text);
            LIST_PUSH(&leaves, own);
        } else if (*at != '.') {
            at += length;
            continue;
        }
        name = *at == '.' ? text : (ShortText){""};
        at += length;
    }
    return leaves;
}

/* Pairs the leaf with the first free one of the same path, or else of the same value. */
static const Leaf *take_partner(Leaf *leaf, const List *others, bool by_value) {
    for (Leaf *other = others->items; !leaf->has_partner && other < LIST_AT(others, Leaf, others->count); ++other) {
        if (!other->has_partner &&
            strcmp(by_value ? other->value.text : other->path, by_value ? leaf->value.text : leaf->path) == 0) {
            other->has_partner = leaf->has_partner = true;
            return other;
        }
    }
    return NULL;
}

static void note(Text *how, const char *path, const char *old, const char *new) {
    text_printf(how, "%s%s from %s to %s", how->length > 0 ? ", " : "", path, old, new);
}

bool members_differ_nested(const char *old, const char *new, Text *how) {
    List before = leaves_of(old);
    List after = leaves_of(new);
    for (uint32_t by_value = 0; by_value < 2; ++by_value) {
        for (size_t i = 0; i < after.count; ++i) {
            Leaf *const leaf = LIST_AT(&after, Leaf, i);
            const Leaf *const partner = take_partner(leaf, &before, by_value);
            if (partner != NULL && strcmp(partner->value.text, leaf->value.text) != 0) {
                note(how, leaf->path, partner->value.text, leaf->value.text);
            }
        }
    }
    for (size_t i = 0; i < after.count + before.count; ++i) {
        const bool is_new = i < after.count;
        const Leaf *const leaf =
            is_new ? LIST_AT(&after, const Leaf, i) : LIST_AT(&before, const Leaf, i - after.count);
        if (!leaf->has_partner) {
            note(how, leaf->path, is_new ? "absent" : leaf->value.text, is_new ? leaf->value.text : "absent");
        }
    }
    list_free(&before);
    list_free(&after);
    return how->length > 0 || how->failed;
}

void members_put_nested(const char *printed, Text *out) {
    List leaves = leaves_of(printed);
    for (size_t i = 0; i < leaves.count; ++i) {
        const Leaf *const leaf = LIST_AT(&leaves, const Leaf, i);
        text_printf(out, "%s%s=%s", i > 0 ? "," : "", leaf->path, leaf->value.text);
    }
    list_free(&leaves);
}

uint32_t members_lone_threads(const char *printed) {
    List leaves = leaves_of(printed != NULL ? printed : "");
    uint64_t threads = 0;
    size_t count = 0;
    for (size_t i = 0; i < leaves.count; ++i) {
        const Leaf *const leaf = LIST_AT(&leaves, const Leaf, i);
        if (strstr(leaf->path, "threads_per_block") != NULL || strstr(leaf->path, "block_threads") != NULL) {
            count += text_to_u64(leaf->value.text, &threads) ? 1 : 2;
        }
    }
    list_free(&leaves);
    return count == 1 ? (uint32_t)threads : 0;
}
