/* Reads a policy from any of the texts that stand for one. */
#ifndef TUNING_POLICY_PARSE_H
#define TUNING_POLICY_PARSE_H

#include "tuning/policy/policy.h"

/* Policy text, a policy as CUB prints it, or one of CUB's variant names, whose meaning depends on the problem. */
bool policy_parse(const char *text, const Problem *problem, Policy *policy, Error *error);

/* One for which every form of policy text is valid, and is taken literally. */
Problem policy_literal_problem(void);

/* The knobs in such a text that only CUB has, in the form of a rule's cub_extra. */
PolicyText policy_extra(const char *text);

#endif
