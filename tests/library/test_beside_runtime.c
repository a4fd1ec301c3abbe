/* The library on a GPU, with the CUDA runtime's memory, streams and graphs. Without a GPU it reports itself skipped. */
#include "engine/api/scanscope.h"
#include "tests/support/harness.h"
#include "util/hash.h"

#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST = 1 << 24, THREADS = SCANSCOPE_THREE_WAY_PARTITION + 1 };

typedef struct {
    int64_t count, second_count;
    uint32_t keys[MOST + 1], values[MOST], out[MOST], totals[MOST];
    uint8_t flags[MOST];
} Arrays;

/* One plan, with a stream and memory of its own. These use no assertions, since they also run on other threads. */
typedef struct {
    scanscope_primitive primitive;
    scanscope_plan *plan;
    cudaStream_t stream;
    Arrays *host, *device;
    bool right;
} Lane;

static bool lane_open(Lane *lane) {
    const scanscope_problem problem = {lane->primitive, SCANSCOPE_U32, SCANSCOPE_U32};
    const scanscope_extras parts = {.where = "x % 3 == 0", .where_second = "x & 1"};
    return scanscope_prepare_with(&problem, lane->primitive == SCANSCOPE_THREE_WAY_PARTITION ? &parts : NULL, MOST,
                                  &lane->plan) == SCANSCOPE_OK &&
           cudaStreamCreateWithFlags(&lane->stream, cudaStreamNonBlocking) == cudaSuccess &&
           cudaMallocHost((void **)&lane->host, sizeof(Arrays)) == cudaSuccess &&
           cudaMalloc((void **)&lane->device, sizeof(Arrays)) == cudaSuccess;
}

static void lane_close(const Lane *lane) {
    scanscope_release(lane->plan);
    (void)cudaStreamDestroy(lane->stream);
    (void)cudaFreeHost(lane->host);
    (void)cudaFree(lane->device);
}

static bool lane_fill(const Lane *lane, uint32_t n, uint64_t seed) {
    for (uint32_t i = 0; i < n; ++i) {
        lane->host->values[i] = (uint32_t)hash_at(seed, i);
        lane->host->keys[i] = i > 0 && lane->host->values[i] % 5 != 0 ? lane->host->keys[i - 1] : i;
        lane->host->flags[i] = (uint8_t)(lane->host->values[i] % 3);
    }
    lane->host->keys[n] = n; /* so the keys serve as offsets too, most of them of empty segments */
    lane->host->count = -5;
    return cudaMemcpyAsync(lane->device, lane->host, sizeof(Arrays), cudaMemcpyDefault, lane->stream) == cudaSuccess;
}

static scanscope_status lane_queue(const Lane *lane, uint32_t n) {
    const scanscope_plan *const plan = lane->plan;
    Arrays *const on = lane->device;
    switch (lane->primitive) {
    case SCANSCOPE_SCAN:
        return scanscope_scan(plan, on->values, on->out, n, lane->stream);
    case SCANSCOPE_SCAN_BY_KEY:
        return scanscope_scan_by_key(plan, on->keys, on->values, on->out, n, lane->stream);
    case SCANSCOPE_RLE:
        return scanscope_rle(plan, on->keys, on->out, on->totals, &on->count, n, lane->stream);
    case SCANSCOPE_UNIQUE:
        return scanscope_unique(plan, on->keys, on->out, &on->count, n, lane->stream);
    case SCANSCOPE_SELECT:
        return scanscope_select(plan, on->values, on->flags, on->out, &on->count, n, lane->stream);
    case SCANSCOPE_PARTITION:
        return scanscope_partition(plan, on->values, on->flags, on->out, &on->count, n, lane->stream);
    case SCANSCOPE_REDUCE_BY_KEY:
        return scanscope_reduce_by_key(plan, on->keys, on->values, on->out, on->totals, &on->count, n, lane->stream);
    case SCANSCOPE_UNIQUE_BY_KEY:
        return scanscope_unique_by_key(plan, on->keys, on->values, on->out, on->totals, &on->count, n, lane->stream);
    case SCANSCOPE_SEGMENTED_SCAN:
        return scanscope_segmented_scan(plan, on->values, on->keys, on->out, n, n, lane->stream);
    case SCANSCOPE_THREE_WAY_PARTITION:
        return scanscope_three_way_partition(plan, on->values, on->out, on->totals, on->keys, &on->count, n,
                                             lane->stream);
    default:
        return scanscope_non_trivial_runs(plan, on->keys, on->out, on->totals, &on->count, n, lane->stream);
    }
}

static bool lane_call(const Lane *lane, uint32_t n) {
    return lane_queue(lane, n) == SCANSCOPE_OK;
}

static bool ends_run(const Arrays *host, uint32_t n, uint32_t i) {
    return i + 1 == n || host->keys[i + 1] != host->keys[i];
}

static bool scan_is_right(const Arrays *host, uint32_t n, bool by_key) {
    bool right = true;
    for (uint32_t i = 0, sum = 0; right && i < n; ++i) {
        right = host->out[i] == sum;
        sum = by_key && ends_run(host, n, i) ? 0 : sum + host->values[i];
    }
    return right;
}

static bool selection_is_right(const Arrays *host, uint32_t n, bool with_rest) {
    bool right = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; right && i < n; ++i) {
        right = host->flags[i] != 0 ? host->out[kept++] == host->values[i]
                                    : !with_rest || host->out[n - 1 - (i - kept)] == host->values[i];
    }
    return right && host->count == kept;
}

static bool parts_are_right(const Arrays *host, uint32_t n) {
    const uint32_t *const parts[] = {host->out, host->totals, host->keys};
    uint32_t listed[] = {0, 0, 0};
    bool right = true;
    for (uint32_t i = 0; right && i < n; ++i) {
        const uint32_t part = host->values[i] % 3 == 0 ? 0 : 2 - host->values[i] % 2;
        right = parts[part][listed[part]++] == host->values[i];
    }
    return right && host->count == listed[0] && host->second_count == listed[1];
}

/* A run's key is its offset. */
static bool runs_are_right(const Arrays *host, uint32_t n, scanscope_primitive primitive) {
    bool right = true;
    uint32_t runs = 0;
    for (uint32_t i = 0, total = 0; right && i < n; ++i) {
        total += primitive == SCANSCOPE_REDUCE_BY_KEY ? host->values[i] : 1;
        total = primitive == SCANSCOPE_UNIQUE_BY_KEY ? host->values[host->keys[i]] : total;
        if (ends_run(host, n, i) && (primitive != SCANSCOPE_NON_TRIVIAL_RUNS || total > 1)) {
            right = host->out[runs] == host->keys[i] && (primitive == SCANSCOPE_UNIQUE || host->totals[runs] == total);
            ++runs;
        }
        total = ends_run(host, n, i) ? 0 : total;
    }
    return right && host->count == runs;
}

static bool lane_is_right(const Lane *lane, uint32_t n) {
    if (cudaMemcpyAsync(lane->host, lane->device, sizeof(Arrays), cudaMemcpyDefault, lane->stream) != cudaSuccess ||
        cudaStreamSynchronize(lane->stream) != cudaSuccess) {
        return false;
    }
    switch (lane->primitive) {
    case SCANSCOPE_SCAN:
    case SCANSCOPE_SCAN_BY_KEY:
    case SCANSCOPE_SEGMENTED_SCAN:
        return scan_is_right(lane->host, n, lane->primitive != SCANSCOPE_SCAN);
    case SCANSCOPE_THREE_WAY_PARTITION:
        return parts_are_right(lane->host, n);
    case SCANSCOPE_SELECT:
    case SCANSCOPE_PARTITION:
        return selection_is_right(lane->host, n, lane->primitive == SCANSCOPE_PARTITION);
    default:
        return runs_are_right(lane->host, n, lane->primitive);
    }
}

static void *run_sizes(void *context) {
    Lane *const lane = context;
    lane->right = lane_open(lane);
    for (uint32_t n = 0; lane->right && n <= MOST; n = 5 * n + 3) {
        lane->right = lane_fill(lane, n, n) && lane_call(lane, n) && lane_is_right(lane, n);
    }
    lane_close(lane);
    return NULL;
}

/* It comes first, so the threads prepare before the runtime has made any context current. */
TEST(threads_run_their_own_plans_at_once) {
    Lane lanes[THREADS] = {{0}};
    pthread_t threads[THREADS];
    for (uint32_t i = 0; i < THREADS; ++i) {
        lanes[i].primitive = (scanscope_primitive)i;
        assert_int_equal(pthread_create(&threads[i], NULL, run_sizes, &lanes[i]), 0);
    }
    for (uint32_t i = 0; i < THREADS; ++i) {
        assert_true(pthread_join(threads[i], NULL) == 0 && lanes[i].right);
    }
}

TEST(a_graph_replays_on_new_data) {
    for (scanscope_primitive primitive = SCANSCOPE_SCAN; primitive <= SCANSCOPE_THREE_WAY_PARTITION; ++primitive) {
        Lane lane = {primitive};
        cudaGraph_t graph = NULL;
        cudaGraphExec_t ready = NULL;
        assert_true(lane_open(&lane) &&
                    cudaStreamBeginCapture(lane.stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
        assert_true(lane_call(&lane, 0) && lane_call(&lane, 1000) && lane_call(&lane, MOST));
        assert_true(cudaStreamEndCapture(lane.stream, &graph) == cudaSuccess &&
                    cudaGraphInstantiate(&ready, graph, 0) == cudaSuccess);
        for (uint64_t seed = 0; seed < 3; ++seed) {
            assert_true(lane_fill(&lane, MOST, seed) && cudaGraphLaunch(ready, lane.stream) == cudaSuccess &&
                        lane_is_right(&lane, MOST));
        }
        assert_true(cudaGraphExecDestroy(ready) == cudaSuccess && cudaGraphDestroy(graph) == cudaSuccess);
        lane_close(&lane);
    }
}

static atomic_bool may_go_on;
static atomic_bool gave_up;

static void CUDART_CB hold_stream(void *unused) {
    (void)unused;
    for (uint32_t waited_ms = 0; !may_go_on && !gave_up; ++waited_ms) {
        (void)usleep(1000);
        gave_up = waited_ms > 3000;
    }
}

TEST(a_call_returns_while_its_stream_is_held_up) {
    Lane lane = {SCANSCOPE_RLE};
    assert_true(lane_open(&lane) && lane_fill(&lane, MOST, 1));
    assert_true(cudaLaunchHostFunc(lane.stream, hold_stream, NULL) == cudaSuccess);
    for (uint32_t n = 1; n <= MOST; n *= 4) {
        assert_true(lane_call(&lane, n));
    }
    may_go_on = true;
    assert_true(!gave_up && lane_is_right(&lane, MOST));
    lane_close(&lane);
}

TEST(the_example_prints_its_runs) {
    assert_contains(expect_exit(0, "segments").out,
                    "a x 3 from 0\nb x 1 from 3\nc x 4 from 4\nd x 2 from 8\nby lookback:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_run_their_own_plans_at_once),
        cmocka_unit_test(a_graph_replays_on_new_data),
        cmocka_unit_test(a_call_returns_while_its_stream_is_held_up),
        cmocka_unit_test(the_example_prints_its_runs),
    };
    return harness_has_gpu() ? RUN_TESTS(tests) : EXIT_SKIPPED;
}
