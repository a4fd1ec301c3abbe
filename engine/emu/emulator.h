/* The CPU emulator as a Device. It runs the real kernel source, compiled by `cc`, and never reports a time. */
#ifndef ENGINE_EMULATOR_H
#define ENGINE_EMULATOR_H

#include "engine/launch/device.h"

DeviceInfo emulator_info(uint32_t sm);

/* The first line of `cc --version`. It fails if there is no `cc`. */
bool emulator_compiler(char *version, size_t size, Error *error);

bool emulator_open(const Sources *sources, Device **device, Error *error);

#endif
