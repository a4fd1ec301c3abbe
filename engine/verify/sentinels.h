/* Values that a kernel may take to mean "nothing here", and that random data hardly ever holds. They are laid over a
 * pattern: on the first two of every 16 items, and the last two. Values that are joined start with one instead, and go
 * on so that every prefix equals it. */
#ifndef ENGINE_VERIFY_SENTINELS_H
#define ENGINE_VERIFY_SENTINELS_H

#include "engine/verify/data_spec.h"

#define SENTINEL_PLACES "i % 16 < 2 || i + 2 >= n"

/* Whether that input gets them. A predicate or an operator of the user's may not take such values. */
bool sentinels_reach(const Problem *problem, Sentinel sentinel, ArrayId id);

/* The sentinel, in that array's type; and what follows it in joined values. */
Scalar sentinel_value(Type type, Sentinel sentinel);
Scalar sentinel_follower(const Problem *problem, Sentinel sentinel);

void sentinels_lay(const Problem *problem, Sentinel sentinel, ArrayId id, const ArrayBlock *block);

#endif
