/* A profile: one CSV file of rules. docs/profiles.md gives the format. */
#ifndef TUNING_PROFILE_H
#define TUNING_PROFILE_H

#include "tuning/profile/rule.h"
#include "util/sheet.h"

/* A row has the lowest version that can say what it means: only one that names a device, or is derived, needs the
 * second. */
enum {
    PROFILE_FIRST_VERSION = 1,
    PROFILE_FORMAT_VERSION = 2,
    PROFILE_MOST_RULES = 10000,
    PROFILE_MOST_BYTES = 16 << 20
};

typedef struct {
    char *name;
    Sheet sheet; /* the rules' strings point into it */
    List rules;  /* of Rule */
} Profile;

/* Either every rule is good, or there is no profile. */
bool profile_parse(Profile *profile, const char *name, const char *bytes, size_t length, Error *error);
bool profile_read(Profile *profile, const char *path, Error *error);
void profile_free(Profile *profile);

#endif
