/* Writes C++ for CUB, once it has compiled. */
#ifndef TUI_CLI_CPP_H
#define TUI_CLI_CPP_H

#include "tui/cli/console.h"

/* Against the tree of --cccl, or else the toolkit's. If there is no nvcc, or the toolkit's tree is too old, it is
 * written with a warning. */
bool cpp_write(const Options *options, const Selectors *selectors, Error *error);

/* The subject that C++ is written for, whichever engine the rules are of. */
Subject cpp_subject(const Options *options);

#endif
