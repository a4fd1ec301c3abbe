/* The names that CUB's tuning gives its variants: ipt_22.tpb_384.ns_1904.dcid_6.l2w_830.trp_1.ld_0 */
#ifndef TUNING_VARIANT_H
#define TUNING_VARIANT_H

#include "tuning/policy/cub_knobs.h"

bool variant_is_name(const char *text);

/* Those of its knobs that only CUB has, in the form of a rule's cub_extra. */
PolicyText variant_extra(const char *text);

/* A lookback scan's name is scaled by the size of the problem's items. */
bool variant_parse(const char *text, const Problem *problem, Policy *policy, Error *error);

/* CUB scales by its accumulator, which for a sum has at least 4 bytes. This problem's items have that size. */
Problem variant_problem_in_cub(const Problem *problem);

/* The name that means this policy in CUB; empty if none does. */
PolicyText variant_name(const CubPolicy *policy, const Problem *problem);

#endif
