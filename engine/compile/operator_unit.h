/* The user's operator as a C file for the host, which the emulator and the reference both run. */
#ifndef ENGINE_COMPILE_OPERATOR_UNIT_H
#define ENGINE_COMPILE_OPERATOR_UNIT_H

#include "tuning/problem/operator_file.h"
#include "tuning/problem/type.h"

/* Appends it. It defines ss_identity, ss_combine and, if the file has such a function, ss_generate. Those take items by
 * their addresses, which need no alignment, and leave zeros in a result's padding. */
void operator_unit_write(const OperatorFile *file, Type item, Text *out);

/* How the compiler's message starts if one of the user's functions has other types. A colon ends what is of use. */
#define OPERATOR_UNIT_SIGNATURE "a function must be item "

/* The same as CUDA C++, twice: in the namespaces on_host and on_device. `maths` stands for kernels/operators/maths.h.
 */
void operator_unit_write_cuda(const OperatorFile *file, const char *item, const char *maths, Text *out);

#endif
