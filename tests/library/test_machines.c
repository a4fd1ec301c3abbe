/* Machines unlike this one, made from the fake driver, fake compilers and tables. */
#include "engine/engines/cub/adapters.h"
#include "engine/jobs/compare/compare.h"
#include "tests/support/harness.h"

#include <stdlib.h>

#define FAKE_FILE BINARY_DIR "/tests/libfake_driver.so"
#define FAKE "SCANSCOPE_DRIVER=" FAKE_FILE " "

/* A library with NVRTC's symbols, of which only the version answers. */
static void make_nvrtc(const char *toolkit, uint32_t major) {
    (void)expect_exit(0,
                      "mkdir -p %s/lib64 && { echo 'int nvrtcVersion(int *a, int *b) { *a = %u; *b = 7; return 0; }';"
                      "grep -o 'NVRTC, nvrtc[A-Za-z]*' " SOURCE_DIR
                      "/engine/cuda/api.h | sed '/Version/d; s/.* \\(.*\\)/void \\1(void) {}/'; } |"
                      "cc -shared -fPIC -x c - -o %s/lib64/libnvrtc.so.%u",
                      toolkit, major, toolkit, major);
}

TEST(the_driver_decides_the_toolkits_version) {
    make_nvrtc("both", 12);
    make_nvrtc("both", 13);
    make_nvrtc("old", 12);
    assert_contains(expect_exit(0, FAKE "CUDA_HOME=both FAKE_CUDA=12040 scanscope devices --format csv").out,
                    "nvrtc,,ok,12.7,");
    assert_contains(expect_exit(0, FAKE "CUDA_HOME=both FAKE_CUDA=13000 scanscope devices --format csv").out,
                    "nvrtc,,ok,13.7,");
    assert_contains(expect_exit(0, FAKE "CUDA_HOME=old FAKE_CUDA=13000 scanscope devices --format csv").out,
                    "nvrtc,,ok,12.7,");
#define TOO_NEW FAKE "SCANSCOPE_NVRTC=both/lib64/libnvrtc.so.13 FAKE_CUDA=12040 scanscope "
    assert_contains(expect_exit(0, TOO_NEW "devices --format csv").out, "nvrtc,,mismatch,13.7,");
    expect_refusal(3, TOO_NEW "verify", "but the driver only allows CUDA 12.4");
}

TEST(the_drivers_release_and_every_gpu_are_listed) {
#define DRIVER_NAMED(file)                                                                                             \
    "cp " FAKE_FILE " " file " && FAKE_CUDA=12060 SCANSCOPE_DRIVER=./" file " scanscope devices --format csv"
    assert_contains(expect_exit(0, DRIVER_NAMED("libcuda.so.1.1")).out, "driver,,ok,CUDA 12.6,");
    assert_contains(expect_exit(0, DRIVER_NAMED("libcuda.so.560.35.03")).out, "driver,,ok,560.35.03 CUDA 12.6,");
    assert_string_equal(expect_exit(0, FAKE "FAKE_GPUS=72 scanscope devices | grep -c ^gpu").out, "72\n");
    assert_contains(expect_exit(0, FAKE "FAKE_GPUS=300 scanscope devices").out, "only the first 256 of 300 GPUs");
}

TEST(a_tegra_target_serves_no_other_gpu) {
    static const int32_t targets[] = {75, 80, 86, 87, 89, 90, 100, 101, 120};
    static const uint32_t nearest[][2] = {{103, 100}, {107, 100}, {110, 100}, {101, 101},
                                          {87, 87},   {88, 86},   {130, 120}, {70, 0}};
    for (size_t i = 0; i < COUNT_OF(nearest); ++i) {
        assert_int_equal(sm_nearest_target(nearest[i][0], targets, COUNT_OF(targets)), nearest[i][1]);
    }
    assert_true(sm_limits(107).threads_per_sm == 1024 && sm_limits(107).blocks_per_sm == 16);
}

/* Why a forced lookahead does not run in a tree of that version. The fake nvcc refuses to compile, and says its target.
 */
static Error ask_cub(const char *nvcc, const char *cccl, Primitive primitive, uint32_t sm) {
    (void)expect_exit(
        0,
        "mkdir -p tree/cuda/std/__cccl tree/cub && touch tree/cub/version.cuh &&"
        "echo '#define CCCL_VERSION %s' > tree/cuda/std/__cccl/version.h &&"
        "printf '#!/bin/sh\\ncase $1 in --version) echo release %s;; --list*) echo sm_90 sm_100 sm_120;; *) echo "
        "error: $(echo $* | grep -o -e -arch=sm_[0-9]*); exit 1;; esac' > nvcc && chmod +x nvcc",
        cccl, nvcc);
    const Plan plan = {{.primitive = primitive, .type = TYPE_I32, .length_type = TYPE_I32},
                       {ALGORITHM_LOOKAHEAD, .lookahead = {4, 16, 5}},
                       .device_sm = sm,
                       .engine = ENGINE_CUB};
    Sources sources;
    SsCubFunction *function = NULL;
    Error error;
    assert_true(setenv("SCANSCOPE_NVCC", "nvcc", 1) == 0 && sources_load(&sources, NULL, &error));
    CubAdapters *const adapters = adapters_open(&(Device){.info.limits.sm = sm, .sources = &sources}, "tree", false);
    assert_true(adapters_expect(adapters, &plan, 0, &error) && adapters_start(adapters, &error));
    assert_false(adapters_get(adapters, &plan, &function, &error));
    adapters_close(adapters);
    sources_free(&sources);
    return error;
}

TEST(cub_is_only_forced_where_its_tree_and_compiler_allow) {
    assert_contains(ask_cub("13.3", "3006000", PRIMITIVE_SCAN, 120).message, "off on sm_120 with nvcc below 13.4");
    assert_contains(ask_cub("13.4", "3006000", PRIMITIVE_SCAN, 120).message, "error: -arch=sm_120");
    assert_contains(ask_cub("13.0", "3006000", PRIMITIVE_SCAN, 107).message, "error: -arch=sm_100");
    assert_contains(ask_cub("13.4", "2003002", PRIMITIVE_SCAN, 100).message,
                    "the oldest that scanscope serves is 2.5.0");
    assert_contains(ask_cub("13.4", "3006000", PRIMITIVE_RLE, 100).message, "this CCCL, 3.6.0, has no lookahead rle");
    (void)expect_exit(0, "D=tree/cub/device/dispatch/kernels; mkdir -p $D && touch $D/kernel_rle_encode_lookahead.cuh");
    assert_contains(ask_cub("13.1", "3006000", PRIMITIVE_RLE, 100).message, "needs nvcc 13.2");
    assert_contains(ask_cub("13.2", "3006000", PRIMITIVE_RLE, 90).message, "it needs sm_100");
    assert_contains(ask_cub("13.2", "3006000", PRIMITIVE_RLE, 100).message, "error: -arch=sm_100");
}

TEST(a_profile_reaches_a_forced_cub_and_is_timed_where_it_differs) {
    const DeviceInfo device = {.limits = sm_limits(90), .memory_bytes = (uint64_t)80 << 30};
    Request request = request_default();
    List matches = {0};
    Text warnings = {0};
    Error error;
    write_text("new.csv",
               "format_version,n_min,n_max,type,algorithm,la_warps,la_items\n1,2^22,2^23,i32,lookahead,3,39\n");
    axes_set(&request.axes, FIELD_PRIMITIVE, PRIMITIVE_SCAN);
    axes_set(&request.axes, FIELD_TYPE, TYPE_I32);
    request.sides[SIDE_CMP] = (SideRequest){.contestants = "cub-lookahead", .subject.profiles = {1, {"new.csv"}}};
    assert_true(compare_plan(&request, &device, NULL, &matches, &warnings, &error) && matches.count == 5);
    assert_contains(text_string(&warnings), "has no rule for scan i32 sum at some sizes, where it runs cub.csv:");
    const Match *const match = LIST_AT(&matches, const Match, 2);
    assert_true(match->problem.n == 1 << 23 && match->contestants[1].plan.policy.lookahead.items == 39);
    assert_int_equal(match[1].contestants[1].plan.policy.lookahead.items, 79);
    list_free(&matches);
    request.sides[SIDE_CMP].contestants = "cub";
    assert_false(compare_plan(&request, &device, NULL, &matches, &warnings, &error));
    assert_contains(error.message, "no contestant would use --cmp-profile");
    text_free(&warnings);
}

TEST(without_a_toolkit_the_build_fetches_the_newest_that_the_driver_allows) {
    static const char *const wanted[][2] = {{"13050", "cupti>=13,<13.6 "},
                                            {"13000", "cupti>=13,<13.1 "},
                                            {"14010", "cupti>=13,<13.100 "},
                                            {"12040", "cupti-cu12>=12,<12.9 "},
                                            {"12090", "cupti-cu12>=12,<12.10 "}};
    write_text("fetch.sh",
               "source " SOURCE_DIR "/cmake/dependencies.sh; fetch_wheels() { echo \"$@\"; exit; }; fetch_cuda deps");
    for (size_t i = 0; i < COUNT_OF(wanted); ++i) {
        assert_contains(
            expect_exit(0, FAKE "FAKE_CUDA=%s ASAN_OPTIONS=verify_asan_link_order=0 bash fetch.sh", wanted[i][0]).out,
            wanted[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_toolkit_the_build_fetches_the_newest_that_the_driver_allows),
        cmocka_unit_test(the_driver_decides_the_toolkits_version),
        cmocka_unit_test(the_drivers_release_and_every_gpu_are_listed),
        cmocka_unit_test(a_tegra_target_serves_no_other_gpu),
        cmocka_unit_test(cub_is_only_forced_where_its_tree_and_compiler_allow),
        cmocka_unit_test(a_profile_reaches_a_forced_cub_and_is_timed_where_it_differs),
    };
    return RUN_TESTS(tests);
}
