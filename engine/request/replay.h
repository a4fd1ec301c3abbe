/* The flags of a command that repeats some work. Each starts with a space, and is safe to paste into a shell. */
#ifndef ENGINE_REQUEST_REPLAY_H
#define ENGINE_REQUEST_REPLAY_H

#include "engine/request/request.h"

/* The fields that have one of these ColumnRoles. */
void replay_put_problem(Text *command, const Problem *problem, uint32_t roles);

/* Nothing for FIELD_COUNT. */
void replay_put_density(Text *command, FieldId field, uint64_t density);

/* Every axis that was given. */
void replay_put_axes(Text *command, const Axes *axes);

/* The seed, the device, the timeout and the kernels' folder. */
void replay_put_setup(Text *command, const Request *request);

/* The same for a sign-off, which must name its card and its profiles. */
void replay_put_signoff(Text *command, const Request *request);

void replay_put_quoted(Text *command, const char *value);
void replay_put_flag(Text *command, const char *flag, const char *value);

#endif
