/* libscanscope: scan and its relatives on your own device memory and stream.
 *
 * Prepare a plan once, then call it as often as you like. A call only queues one kernel: it does not compile, allocate
 * or synchronise, so it can be captured in a CUDA graph. Nothing here prints, exits or changes the current context, and
 * it works beside the CUDA runtime. The driver and NVRTC are opened when the first plan is prepared.
 *
 * Threads: any function may be called from any thread, also on one plan at once, except that a plan must not be
 * released while it is in use. A plan owns one workspace, though, so its kernels must not overlap on the device: give
 * each stream its own plan, or order the streams yourself. */
#ifndef SCANSCOPE_H
#define SCANSCOPE_H

#include <stdbool.h>
#include <stdint.h>

/* It grows when something is added. A header without it has only scan, scan-by-key and rle. */
#define SCANSCOPE_API_VERSION 3

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    SCANSCOPE_OK = 0,
    SCANSCOPE_INVALID = 1,     /* a bad argument, policy or profile */
    SCANSCOPE_UNAVAILABLE = 2, /* there is no GPU, driver or NVRTC, or one of them refused */
    SCANSCOPE_TOO_LARGE = 3,   /* it does not fit the device */
    SCANSCOPE_DEVICE_FAULT = 4 /* some earlier kernel has made the context unusable */
} scanscope_status;

typedef enum {
    SCANSCOPE_SCAN = 0,
    SCANSCOPE_SCAN_BY_KEY = 1,
    SCANSCOPE_RLE = 2,
    SCANSCOPE_UNIQUE = 3,
    SCANSCOPE_SELECT = 4,
    SCANSCOPE_PARTITION = 5,
    SCANSCOPE_REDUCE_BY_KEY = 6,
    SCANSCOPE_NON_TRIVIAL_RUNS = 7,
    SCANSCOPE_UNIQUE_BY_KEY = 8,
    SCANSCOPE_SEGMENTED_SCAN = 9,
    SCANSCOPE_THREE_WAY_PARTITION = 10
} scanscope_primitive;

typedef enum {
    SCANSCOPE_DEFAULT_TYPE = 0, /* i32 */
    SCANSCOPE_I8 = 1,
    SCANSCOPE_I16 = 2,
    SCANSCOPE_I32 = 3,
    SCANSCOPE_I64 = 4,
    SCANSCOPE_I128 = 5,
    SCANSCOPE_U8 = 6,
    SCANSCOPE_U16 = 7,
    SCANSCOPE_U32 = 8,
    SCANSCOPE_U64 = 9,
    SCANSCOPE_F16 = 10, /* this and the next accumulate in f32 */
    SCANSCOPE_BF16 = 11,
    SCANSCOPE_F32 = 12,
    SCANSCOPE_F64 = 13,
    SCANSCOPE_U128 = 14,
    SCANSCOPE_C32 = 15,  /* two f32, aligned to 8 bytes; not for keys */
    SCANSCOPE_BOOL = 16, /* a byte, which is 1 unless it is 0; only for values that are joined, and then as i32 */
    SCANSCOPE_TUPLE = 17 /* a C struct of the members in scanscope_extras; only for values */
} scanscope_type;

/* With no initial value, an exclusive scan starts from the value named here, and an inclusive one from its first item.
 */
typedef enum {
    SCANSCOPE_SUM = 0,  /* from 0; integers wrap */
    SCANSCOPE_MIN = 1,  /* from the type's highest value or +infinity; skips NaNs, and -0.0 is below +0.0 */
    SCANSCOPE_MAX = 2,  /* likewise, from the lowest */
    SCANSCOPE_LAST = 3, /* from 0; the last value with a bit set */
    SCANSCOPE_PROD = 4  /* from 1; integers wrap */
} scanscope_op;

/* Start from all zeros, which is an exclusive sum of i32. Fields that the primitive does not use are ignored. */
typedef struct {
    scanscope_primitive primitive;
    scanscope_type type;        /* of the values, or of the keys where there are none */
    scanscope_type key_type;    /* scan-by-key and reduce-by-key */
    scanscope_type length_type; /* of run lengths and offsets: SCANSCOPE_I32 or SCANSCOPE_I64 */
    scanscope_op op;
    bool inclusive;
    bool deterministic;   /* float sums give the same bits on every call of the same size */
    const void *init;     /* one value of the results' type in host memory, which starts every segment; or NULL */
    const char *policy;   /* a policy's text, for every size; NULL for what your profiles select */
    uint64_t reserved[4]; /* must be zero */
} scanscope_problem;

/* What else a problem may have. Start from all zeros, which is nothing. What does not apply is refused. */
typedef struct {
    scanscope_type out_type;   /* values are converted to it, joined in it and written as it */
    scanscope_type members[4]; /* of a tuple: two or more integers, f32 or f64, of 32 bytes at most */
    /* In place of `op`: C that defines item identity(void) and item combine(item earlier, item later). It runs only on
     * the device, and its laws are not tried; `scanscope verify --op-file` does that. A copy of each different text is
     * kept until the process ends. */
    const char *operator_source;
    const char *operator_name; /* its file's name, for messages and for rules that name it; or NULL */
    const char *where;         /* as for scanscope_prepare_where */
    const char *where_second;  /* a three-way partition's; NULL leaves the two at "x < 33" and "x < 66" */
    uint64_t reserved[3];      /* must be zero */
} scanscope_extras;

typedef struct scanscope_plan scanscope_plan;

/* A cudaStream_t or a CUstream. NULL is the legacy default stream. */
typedef struct CUstream_st *scanscope_stream;

/* Makes a plan for 0 to `max_n` items (2^56 at most), in the calling thread's current context; with none, in the
 * primary context of device 0. It reads your profile, $XDG_CONFIG_HOME/scanscope/tuned.csv, if there is one. It
 * compiles the kernel for each range of sizes, on threads that end before it returns, and caches them under
 * $XDG_CACHE_HOME/scanscope. It allocates the workspace. All that can take a second and may synchronise, so do it
 * before any capture begins. On failure *plan is NULL. */
scanscope_status scanscope_prepare(const scanscope_problem *problem, uint64_t max_n, scanscope_plan **plan);

/* The same for select or partition with a predicate in place of flags. `where` is one C expression in x, such as
 * "x < 50", of at most 63 characters; x has the problem's type, or is a float for a 2-byte float. */
scanscope_status scanscope_prepare_where(const scanscope_problem *problem, const char *where, uint64_t max_n,
                                         scanscope_plan **plan);

/* The same with extras, which may be NULL. */
scanscope_status scanscope_prepare_with(const scanscope_problem *problem, const scanscope_extras *extras,
                                        uint64_t max_n, scanscope_plan **plan);

/* Arrays are device memory, aligned as C aligns their items. Only their first n items are touched.
 * No output may overlap another array, except as said here. `out` may be `values` itself, if their items are as wide.
 */
scanscope_status scanscope_scan(const scanscope_plan *plan, const void *values, void *out, uint64_t n,
                                scanscope_stream stream);

/* Starts afresh wherever a key differs from the one before, by ==: each NaN stands alone, and -0.0 joins +0.0. */
scanscope_status scanscope_scan_by_key(const scanscope_plan *plan, const void *keys, const void *values, void *out,
                                       uint64_t n, scanscope_stream stream);

/* Writes each run's first key and its length; the two arrays need room for as many runs as there are, n at most.
 * `run_count` is device memory too. It becomes -1 if a run is too long for the length type. */
scanscope_status scanscope_rle(const scanscope_plan *plan, const void *keys, void *run_keys, void *run_lengths,
                               int64_t *run_count, uint64_t n, scanscope_stream stream);

/* Writes each run's first key, and how many there are. `unique_keys` needs room for that many, n at most.
 * It may be `keys` itself. */
scanscope_status scanscope_unique(const scanscope_plan *plan, const void *keys, void *unique_keys, int64_t *count,
                                  uint64_t n, scanscope_stream stream);

/* Writes the values whose flag is not zero, in order, and how many there are. `selected` needs room for that many, and
 * may be `values` itself. With a predicate, `flags` must be NULL. */
scanscope_status scanscope_select(const scanscope_plan *plan, const void *values, const uint8_t *flags, void *selected,
                                  int64_t *count, uint64_t n, scanscope_stream stream);

/* The same, followed by the other values in reverse order, so that `out` gets n items. It must not be `values`. */
scanscope_status scanscope_partition(const scanscope_plan *plan, const void *values, const uint8_t *flags, void *out,
                                     int64_t *count, uint64_t n, scanscope_stream stream);

/* Writes each run's first key, its values joined by the operator, and how many runs there are. */
scanscope_status scanscope_reduce_by_key(const scanscope_plan *plan, const void *keys, const void *values,
                                         void *run_keys, void *run_totals, int64_t *run_count, uint64_t n,
                                         scanscope_stream stream);

/* Writes the offset and the length of each run of two or more keys; there are n / 2 at most. `run_count` becomes -1 if
 * an offset or a length is too large for the length type. */
scanscope_status scanscope_non_trivial_runs(const scanscope_plan *plan, const void *keys, void *run_offsets,
                                            void *run_lengths, int64_t *run_count, uint64_t n, scanscope_stream stream);

/* Writes each run's first key and its first value, and how many runs there are. No output may be an input. */
scanscope_status scanscope_unique_by_key(const scanscope_plan *plan, const void *keys, const void *values,
                                         void *unique_keys, void *first_values, int64_t *count, uint64_t n,
                                         scanscope_stream stream);

/* A scan that starts afresh at each offset. `offsets` is device memory with `segments` + 1 items of the length type,
 * which rise from 0 to n; equal ones make empty segments. Any others give arbitrary results, but touch nothing outside
 * the arrays. `out` may be `values` itself, as for a scan. */
scanscope_status scanscope_segmented_scan(const scanscope_plan *plan, const void *values, const void *offsets,
                                          void *out, uint64_t segments, uint64_t n, scanscope_stream stream);

/* The same with the same plan, where every segment has `row_items` items; the last may have fewer. */
scanscope_status scanscope_scan_rows(const scanscope_plan *plan, const void *values, void *out, uint64_t row_items,
                                     uint64_t n, scanscope_stream stream);

/* Writes the values for which `where` holds, the others for which `where_second` does, and the rest, each in order.
 * Each array needs room for its part, n at most. `counts` gets the sizes of the first two. */
scanscope_status scanscope_three_way_partition(const scanscope_plan *plan, const void *values, void *first_part,
                                               void *second_part, void *rest, int64_t *counts, uint64_t n,
                                               scanscope_stream stream);

/* The text of the policy that runs for n items, valid as long as the plan; NULL beyond its max_n. */
const char *scanscope_policy(const scanscope_plan *plan, uint64_t n);

/* The plan's kernels, and graphs that hold them, must have finished for good, and its context must still exist.
 * NULL is ignored. */
void scanscope_release(scanscope_plan *plan);

/* Why this thread's latest failing call failed, valid until its next; "" before any has. */
const char *scanscope_message(void);

/* "0.1.0" */
const char *scanscope_version(void);

#ifdef __cplusplus
}
#endif

#endif
