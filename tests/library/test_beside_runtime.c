/* The library on a GPU, with the CUDA runtime's memory, streams and graphs. Without a GPU it reports itself skipped. */
#include "engine/api/scanscope.h"
#include "tests/support/harness.h"
#include "util/hash.h"

#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST = 1 << 24, THREADS = 4 };

typedef struct {
    int64_t runs;
    uint32_t keys[MOST], values[MOST], out[MOST], lengths[MOST];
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
    return scanscope_prepare(&problem, MOST, &lane->plan) == SCANSCOPE_OK &&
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
    }
    lane->host->runs = -5;
    return cudaMemcpyAsync(lane->device, lane->host, sizeof(Arrays), cudaMemcpyDefault, lane->stream) == cudaSuccess;
}

static bool lane_call(const Lane *lane, uint32_t n) {
    Arrays *const on = lane->device;
    if (lane->primitive == SCANSCOPE_UNIQUE) {
        return scanscope_unique(lane->plan, on->keys, on->out, &on->runs, n, lane->stream) == SCANSCOPE_OK;
    }
    if (lane->primitive == SCANSCOPE_RLE) {
        return scanscope_rle(lane->plan, on->keys, on->out, on->lengths, &on->runs, n, lane->stream) == SCANSCOPE_OK;
    }
    return (lane->primitive == SCANSCOPE_SCAN
                ? scanscope_scan(lane->plan, on->values, on->out, n, lane->stream)
                : scanscope_scan_by_key(lane->plan, on->keys, on->values, on->out, n, lane->stream)) == SCANSCOPE_OK;
}

static bool lane_is_right(const Lane *lane, uint32_t n) {
    const Arrays *const host = lane->host;
    bool right =
        cudaMemcpyAsync(lane->host, lane->device, sizeof(Arrays), cudaMemcpyDefault, lane->stream) == cudaSuccess &&
        cudaStreamSynchronize(lane->stream) == cudaSuccess;
    const bool rle = lane->primitive == SCANSCOPE_RLE;
    const bool lists = rle || lane->primitive == SCANSCOPE_UNIQUE;
    int64_t runs = 0;
    uint32_t sum = 0;
    for (uint32_t i = 0; right && i < n; ++i) {
        const bool ends_run = i + 1 == n || host->keys[i + 1] != host->keys[i];
        right = lists ? !ends_run ||
                            (host->out[runs] == host->keys[i] && (!rle || host->lengths[runs] == i + 1 - host->keys[i]))
                      : host->out[i] == sum;
        sum = ends_run && lane->primitive == SCANSCOPE_SCAN_BY_KEY ? 0 : sum + host->values[i];
        runs += ends_run;
    }
    return right && (!lists || host->runs == runs);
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
        lanes[i].primitive = (scanscope_primitive)(i % (SCANSCOPE_UNIQUE + 1));
        assert_int_equal(pthread_create(&threads[i], NULL, run_sizes, &lanes[i]), 0);
    }
    for (uint32_t i = 0; i < THREADS; ++i) {
        assert_true(pthread_join(threads[i], NULL) == 0 && lanes[i].right);
    }
}

TEST(a_graph_replays_on_new_data) {
    for (scanscope_primitive primitive = SCANSCOPE_SCAN; primitive <= SCANSCOPE_UNIQUE; ++primitive) {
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
    assert_contains(expect_exit(0, BINARY_DIR "/examples/segments").out,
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
