/* A profile: one CSV file of rules. docs/profiles.md gives the format. */
#ifndef TUNING_PROFILE_H
#define TUNING_PROFILE_H

#include "tuning/profile/rule.h"
#include "util/sheet.h"

enum { PROFILE_FORMAT_VERSION = 2, PROFILE_MOST_RULES = 10000, PROFILE_MOST_BYTES = 16 << 20 };

typedef struct {
    char *name;
    Sheet sheet; /* the rules' strings point into it */
    List rules;  /* of Rule */
} Profile;

/* The rules' rows follow the header, in their order. */
static inline size_t profile_header_row(const Profile *profile) {
    return sheet_rows(&profile->sheet) - profile->rules.count - 1;
}

/* Either every rule is good, or there is no profile. */
bool profile_parse(Profile *profile, const char *name, const char *bytes, size_t length, Error *error);
bool profile_read(Profile *profile, const char *path, Error *error);
void profile_free(Profile *profile);

/* Whether the file is absent or holds nothing, as touch, mktemp or an editor may leave it. */
bool profile_is_blank(const char *path);

#endif
