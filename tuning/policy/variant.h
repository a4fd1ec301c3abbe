/* The names that CUB's tuning gives its variants: ipt_22.tpb_384.ns_1904.dcid_6.l2w_830.trp_1.ld_0 */
#ifndef TUNING_VARIANT_H
#define TUNING_VARIANT_H

#include "tuning/policy/policy.h"

bool variant_is_name(const char *text);

/* Those of its knobs that only CUB has, in the form of a rule's cub_extra. */
PolicyText variant_extra(const char *text);

/* The policy as CUB would launch it for this problem. */
bool variant_parse(const char *text, const Problem *problem, Policy *policy, Error *error);

#endif
