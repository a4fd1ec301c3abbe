/* The names that CUB's tuning gives its variants: ipt_22.tpb_384.ns_1904.dcid_6.l2w_830.trp_1.ld_0 */
#ifndef ENGINE_ENGINES_CUB_VARIANT_H
#define ENGINE_ENGINES_CUB_VARIANT_H

#include "engine/engines/cub/calls.h"

/* CUB scales by its accumulator, which for a sum has at least 4 bytes. This problem's items have that size. */
Problem variant_problem_in_cub(const Problem *problem);

/* That problem if the text, which may be NULL, is a variant's name; else the problem itself. */
Problem variant_problem_for(const char *text, const Problem *problem);

/* The name that means this policy in CUB; empty if none does. */
PolicyText variant_name(const FullPolicy *policy, const Problem *problem);

#endif
