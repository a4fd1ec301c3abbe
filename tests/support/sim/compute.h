/* The results of the simulated GPU's kernels. */
#ifndef TESTS_SUPPORT_SIM_COMPUTE_H
#define TESTS_SUPPORT_SIM_COMPUTE_H

#include "tuning/problem/problem.h"

/* The device's memory is the host's. */
void *sim_pointer(uint64_t address);

/* The only predicates that it can apply are `x < bound`. */
bool sim_reads_predicate(const char *where, double *bound);

/* Writes every output and count of the primitive's list, and returns the length of a compacted list. */
uint64_t sim_compute(const Problem *problem, const uint64_t *arrays, uint64_t longest_run);

/* Of the first output. */
void *sim_output_item(const Problem *problem, const uint64_t *arrays, uint64_t index);

/* A problem that a kernel of ours with these defines computes, without its size and form. False if it is one that the
 * simulation lacks: of tuples, or with another predicate. */
bool sim_problem_of_defines(const char *defines, Problem *problem);

/* An ApartWork. */
uint32_t sim_apart_of_defines(const char *defines);

#endif
