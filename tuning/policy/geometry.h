/* The launch configuration that follows from a policy. Nothing else derives it. */
#ifndef TUNING_GEOMETRY_H
#define TUNING_GEOMETRY_H

#include "tuning/policy/policy.h"
#include "tuning/problem/sm.h"

typedef struct {
    Algorithm algorithm;
    uint32_t warps; /* that share a tile */
    uint32_t items; /* per thread */
    uint32_t tile_items;
    uint32_t block_threads;
    uint32_t shared_bytes;
    uint32_t state_words;            /* of 64 bits, in a tile's state */
    uint32_t state_bytes;            /* of workspace, per tile */
    uint32_t carry_slot, lead_words; /* as in SsShape */
    uint32_t stages;                 /* lookahead; never auto */
    Copy copy;                       /* likewise */
    uint32_t resident_tiles;         /* lookback: the most that can take the resident path; 0 if the policy has none */
    uint32_t sm_count;               /* that a resident grid is fitted to; 0 for none */
} Geometry;

/* Of the part that the policy's tag names. It fails, with the reason, if that part cannot launch. */
bool geometry_derive(const Problem *problem, const Policy *policy, const SmLimits *limits, Geometry *geometry,
                     Error *error);

/* The size of a listed item, if the kernels pack such items in registers; else 0. */
uint32_t geometry_packed_bytes(const Problem *problem);

/* The fewest of the widest items that fill whole vectors. An odd number of vectors a thread has no bank conflicts. */
uint32_t geometry_vector_items(const Problem *problem);

/* With the tile and the block that a launch of n items has. `warps` stays as the kernel was compiled. */
Geometry geometry_fit(const Geometry *geometry, uint64_t n);

uint64_t geometry_tiles(const Geometry *geometry, uint64_t n);
uint64_t geometry_grid(const Geometry *geometry, uint64_t n, uint32_t sm_count);

/* It serves any smaller n too. */
uint64_t geometry_workspace_bytes(const Geometry *geometry, uint64_t n);

/* `registers` is per thread, or 0 if unknown. Lookahead launches one block per SM however many would fit. */
uint32_t geometry_blocks_per_sm(const Geometry *geometry, const SmLimits *limits, uint32_t registers);

#endif
