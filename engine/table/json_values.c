#include "engine/table/formats.h"

#include "util/memory.h"
#include "util/printable.h"

json_t *json_text(const char *text) {
    Text printable = {0};
    char *const lines = memory_copy_text(text);
    for (char *rest = lines; rest != NULL;) {
        (void)text_put_printable(&printable, strsep(&rest, "\n"));
        text_put(&printable, rest != NULL ? "\n" : "");
    }
    free(lines);
    json_t *const string = json_string(text_string(&printable));
    text_free(&printable);
    return string;
}

json_t *json_find_named(const json_t *array, const char *key, const char *name) {
    for (size_t i = 0; i < json_array_size(array); ++i) {
        const char *const own = json_string_value(json_object_get(json_array_get(array, i), key));
        if (own != NULL && strcmp(own, name) == 0) {
            return json_array_get(array, i);
        }
    }
    return NULL;
}
