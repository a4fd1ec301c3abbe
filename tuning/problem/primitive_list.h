/* Every primitive: its id, name and aliases. Its row is <ID>_PRIMITIVE, in tuning/primitives. New ones go last. */
#ifndef TUNING_PROBLEM_PRIMITIVE_LIST_H
#define TUNING_PROBLEM_PRIMITIVE_LIST_H

#define PRIMITIVE_LIST(X)                                                                                              \
    X(SCAN, "scan", "")                                                                                                \
    X(SCAN_BY_KEY, "scan_by_key", "scan-by-key scanbykey by_key")                                                      \
    X(RLE, "rle", "run_length_encode run-length-encode")                                                               \
    X(UNIQUE, "unique", "")                                                                                            \
    X(SELECT, "select", "")                                                                                            \
    X(PARTITION, "partition", "")                                                                                      \
    X(REDUCE_BY_KEY, "reduce_by_key", "reduce-by-key reducebykey")                                                     \
    X(NON_TRIVIAL_RUNS, "non_trivial_runs", "non-trivial-runs nontrivialruns")

typedef enum {
#define ENUMERATE(id, name, aliases) PRIMITIVE_##id,
    PRIMITIVE_LIST(ENUMERATE)
#undef ENUMERATE
        PRIMITIVE_COUNT
} Primitive;

#endif
