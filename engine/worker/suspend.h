/* Passes Ctrl-Z on to workers. They have process groups of their own, which the terminal's signal does not reach. */
#ifndef ENGINE_WORKER_SUSPEND_H
#define ENGINE_WORKER_SUSPEND_H

#include <stdint.h>

void suspend_follow(int32_t worker);
void suspend_forget(int32_t worker);

/* How often this process has been suspended and continued. */
uint32_t suspend_count(void);

#endif
