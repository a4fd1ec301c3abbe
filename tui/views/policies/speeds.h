/* The speeds that the comparison on show has for the chosen problem's types, so that Policies can put them in its
 * cells. */
#ifndef TUI_VIEWS_POLICIES_SPEEDS_H
#define TUI_VIEWS_POLICIES_SPEEDS_H

#include "tui/screen/app.h"

/* It starts as {0}. */
typedef struct {
    List found;
    Problem kind; /* that they were found for, with the next three */
    uint32_t version;
    uint64_t density;
    CacheState cache;
    ShortText device; /* that they were timed on */
} Speeds;

void speeds_update(Speeds *speeds, const App *app);

typedef struct {
    double gbps, copy_gbps; /* NaN if unknown */
} Speed;

/* Of our kernel with this very policy; or, with NULL, of what the chosen tree selects. */
Speed speeds_find(const Speeds *speeds, const App *app, const Problem *problem, uint32_t sm, const Policy *policy);

#endif
