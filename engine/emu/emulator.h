/* The CPU emulator as a Device. It runs the real kernel source, compiled by `cc`, and never reports a time. */
#ifndef ENGINE_EMULATOR_H
#define ENGINE_EMULATOR_H

#include "engine/launch/device.h"

DeviceInfo emulator_info(uint32_t sm);

/* The first line of `cc --version`. It fails if there is no `cc`. */
bool emulator_compiler(char *version, size_t size, Error *error);

bool emulator_open(const Sources *sources, Device **device, Error *error);

/* From now on a launch fails if it has a race, and its relaxed accesses may be out of order. That takes time, which a
 * launch that is only to give a result is spared. */
void emulator_find_races(Device *device);

/* Whether no launch since then was too large to be tracked to its end. */
bool emulator_tracked_all(const Device *device);

#endif
