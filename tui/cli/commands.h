/* The headless commands. */
#ifndef TUI_COMMANDS_H
#define TUI_COMMANDS_H

#include "tui/cli/console.h"

/* Finds the device that --device names. Fails if it cannot do the work. */
bool choose_device(const Options *options, bool timing, DeviceInfo *device, Error *error);

ExitStatus command_devices(const Options *options);
ExitStatus command_policy(const Options *options);
ExitStatus command_verify(const Options *options);
ExitStatus command_compare(const Options *options);
ExitStatus command_why(const Options *options);
ExitStatus command_signoff(const Options *options);
ExitStatus command_show(const Options *options);
ExitStatus command_run(const Options *options);
ExitStatus command_tune(const Options *options);
ExitStatus command_diff(const Options *options);
ExitStatus command_review(const Options *options);

#endif
