/* Arguments as users of CUB, NVBench, NumPy and C++ write them. */
#include "tests/support/harness.h"

#define SCAN "scanscope policy --primitive scan --type i32 --sm 100 --n 1 "
#define DELAY                                                                                                          \
    ".lookback_delay = LookbackDelayPolicy { .kind = LookbackDelayAlgorithm::__reduce_by_key, .delay = 35, "           \
    ".l2_write_latency = 45 }"
#define UNSET_LOOKBACK                                                                                                 \
    ".lookback = ScanLookbackPolicy { .threads_per_block = 0, .items_per_thread = 0, .scan_algorithm = "               \
    "BLOCK_SCAN_RAKING }"

static void expect_alike(const char *usual, const char *other) {
    (void)expect_exit(0, "scanscope policy --format csv %s > usual && scanscope policy --format csv %s | cmp - usual",
                      usual, other);
}

TEST(sms) {
    expect_alike("--sm 75,86,90,100,107,120", "--sm 750,860,900,1000,1070,1200");
    expect_alike("--sm 90,100,103,120", "--sm sm_90a,SM_100F,compute_103,12.0a");
    expect_refusal(2, "scanscope policy --sm 700", "older than sm_75");
    expect_refusal(2, "scanscope policy --sm 90b", "is not an SM");
    expect_refusal(2, "scanscope policy --sm 1005", "is not an SM");
}

TEST(sizes) {
    expect_alike("--sm 90 --n 2^20,2^20-1,3145728,1e6,2^4", "--sm 90 --n '2**20,2 ** 20 - 1,3<<20,10^6,1 << 4'");
    expect_alike("--sm 90 --n 128 --n 256 --n 512 --n 1,4,16", "--sm 90 --n 128,256,512,1:16:2");
    static const char *const refused[][2] = {
        {"1,048,576", "did you mean 1048576?"}, {"65,536", "did you mean 65536?"},
        {"2^10,10,000", "did you mean 10000?"}, {"16:28:4", "did you mean 2^16:2^28:4?"},
        {"10:30", "did you mean 2^10:2^30:1?"}, {"100:200:10", "holds only its first size"},
        {"'1<<20+1'", "is not a size"},         {"'9**99'", "above the largest size"}};
    for (size_t i = 0; i < COUNT_OF(refused); ++i) {
        ShortText command;
        FORMAT(command.text, "scanscope policy --sm 90 --n %s", refused[i][0]);
        expect_refusal(2, command.text, refused[i][1]);
    }
    assert_contains(expect_exit(0, "scanscope policy --sm 90 --n 1,500").err, "for one size, write 1500");
}

TEST(types_and_operators) {
    expect_alike("--sm 90 --type i32,f32,f64,f16,bf16,u8,i64,i128",
                 "--sm 90 --type int32_t,int,int32,float,double,__half,bfloat16,np.uint8,std::int64_t,__int128");
    expect_alike("--sm 90 --op sum,max --length-type i64", "--sm 90 --op 'plus,cuda::maximum<>' --length-type int64_t");
    write_text("mine.csv",
               "format_version,type,algorithm,threads,items\n1,int,lookback,64,3\n1,double,lookback,96,3\n");
    const Ran ran = expect_exit(0, "scanscope policy --sm 90 --primitive scan --type u8,f64 --n 1 --profile mine.csv");
    assert_contains(ran.out, "threads=64,"); /* in a rule, int is the class */
    assert_contains(ran.out, "threads=96,");
}

static void expect_policy(const char *primitive, const char *text, const char *part) {
    assert_contains(expect_exit(0,
                                "scanscope policy --primitive %s --type i32 --sm 100 --n 1 --format csv --policy '%s'",
                                primitive, text)
                        .out,
                    part);
}

TEST(cubs_comments_and_names) {
    expect_policy("scan", "// ipt_9.tpb_224.ns_10.dcid_1.l2w_50.trp_1.ld_0 1.10 1.00  1.09 1.20",
                  "threads=224,items=9,");
    expect_policy("scan", "  // // wrps_3.lbi_2.ipt_40.lbs_-1 ()  0.9 1.1", "lookahead:warps=3,items=39,window=2");
    expect_policy("scan", "cub.bench.scan.exclusive.sum.ipt_9.tpb_224", "threads=224,items=9,");
    expect_policy("scan_by_key", "ipt_9.tpb_224.trp_1.ld_2", "load_modifier=ca");
    expect_policy("rle", "cub.bench.run_length_encode.encode.ipt_16.cw_6.krs_4.pll_3", "warps=6,items=16,window=3");
    expect_policy("rle", "ipt_16.cw_6.krs_4.pll_3", ",key_ring_stages=4,");
    expect_policy("scan", "17   wrps_3.lbi_4.ipt_48 (day 2/t=10:30_{a}.db)  1.01  0.9  NaN  1.2",
                  "warps=3,items=47,window=4");
    expect_policy("select", "// trp_0.ld_1.ipt_11.tpb_96.ns_8.dcid_2.l2w_5 (b_new/1.db) 1.1 1.2",
                  "threads=96,items=11,");
    expect_policy("unique", "// ipt_11.tpb_96 if 2^28 1.31, unique 2^28 1.07", "threads=96,items=11,");
    expect_refusal(2, SCAN "--policy 'ipt_9.tpb_224 (a.db) items 5'", "not 'items 5'");
    expect_refusal(2, SCAN "--policy 'ipt_9.tpb_224 (a.db ipt_10.tpb_256'", "only scores may follow");
    expect_refusal(2, SCAN "--policy 'ipt_9.tpb_224 ipt_10.tpb_256'", "only scores may follow");
    expect_refusal(2, SCAN "--policy trp1.ipt_9.tpb_224", "unknown variant field 'trp1'");
}

TEST(cubs_printed_policies) {
    expect_policy("scan",
                  "ScanPolicy { .algorithm = ScanAlgorithm::lookback, .lookback = ScanLookbackPolicy { "
                  ".threads_per_block = 160, .items_per_thread = 7, "
                  ".load_algorithm = BLOCK_LOAD_DIRECT, .load_modifier = LOAD_CA, .store_algorithm = "
                  "BLOCK_STORE_WARP_TRANSPOSE, .scan_algorithm = BLOCK_SCAN_WARP_SCANS, " DELAY
                  " }, .lookahead = ScanLookaheadPolicy { .reduce_and_scan_warps = 0, .items_per_thread = 0, "
                  ".lookahead_stages = 2 } }",
                  "threads=160,items=7,load=direct,load_modifier=ca,store=warp_transpose,delay=reduce_by_key,delay_ns="
                  "35,l2_write_ns=45");
    const char *const ahead =
        "ScanPolicy { .algorithm = ScanAlgorithm::lookahead, " UNSET_LOOKBACK
        ",\n .lookahead = ScanLookaheadPolicy { .reduce_and_scan_warps = 3, "
        ".items_per_thread = 39, .lookahead_items_per_thread = 2, .lookahead_stages = -2, .block_idx_stages = 1 } }";
    expect_policy("scan", ahead, "warps=3,items=39,window=2");
    expect_policy("scan", ahead, "lookahead_stages=-2;block_idx_stages=1");
    expect_refusal(2, SCAN "--policy 'ScanLookbackPolicy { .threads_per_block = 64, .itmes = 3 }'",
                   "has no member .itmes");
    expect_refusal(
        2, SCAN "--policy '{ .threads_per_block = 64, .items_per_thread = 3, .scan_algorithm = BLOCK_SCAN_RAKING }'",
        "has no counterpart");
}

TEST(no_selector_is_written_that_cub_could_not_run) {
    expect_refusal(2, SCAN "--format cpp --policy lookahead:warps=15,items=4",
                   "warps=15: its block would have 1056 threads");
    expect_refusal(2, SCAN "--format cpp --policy lookahead:warps=8,items=48", "items=48 with warps=8");
    expect_refusal(2, SCAN "--format cpp --policy lookback:threads=512,items=25", "items=25 with threads=512");
    expect_refusal(2, SCAN "--format cpp --policy lookback:threads=128,items=5,load_modifier=ldg", "load_modifier=ldg");
    expect_refusal(
        2, "scanscope policy --primitive rle --type i8 --sm 100 --format cpp --policy lookahead:warps=4,items=48",
        "items=48");
    assert_contains(expect_exit(0, "scanscope policy --primitive rle --type i64 --sm 100 --format cpp").out,
                    "policy.lookahead = {16, 8, 5, 3, 5, 3, 128, 32};");
    (void)expect_exit(0, "scanscope policy --profile cub --sm 75,80,86,89,90,100,120 --op all --key-type all "
                         "--length-type all --format cpp");
    expect_refusal(2, "scanscope policy --profile cub --primitive rle --type i8 --sm 107 --format cpp",
                   "items=11 fits");
}

TEST(a_knob_that_cub_lacks_is_named) {
    assert_contains(expect_exit(0, SCAN "--format cpp --policy lookback:threads=256,items=8,grid=resident").out,
                    "has grid=resident");
    assert_contains(expect_exit(0, "scanscope policy --primitive scan --type i32 --sm 86 --n 2^16 --format cpp").out,
                    "sm_86 has grid=resident");
    assert_lacks(expect_exit(0, SCAN "--format cpp --profile cub").out, "left out");
}

TEST(no_selector_is_written_if_nvcc_hangs) {
    write_text("nvcc", "#!/bin/sh\nsleep 60\n");
    expect_refusal(3, "chmod +x nvcc; SCANSCOPE_NVCC=nvcc SCANSCOPE_COMPILE_TIMEOUT=0.2 " SCAN "--format cpp",
                   "did not finish");
    fake_tree("slow", "7 107 slow");
    expect_refusal(3, "SCANSCOPE_COMPILE_TIMEOUT=1 " SCAN "--format cpp --cccl slow --policy ipt_9.tpb_224",
                   "did not finish");
}

TEST(a_flag_without_effect_is_named) {
    assert_contains(expect_exit(0, "scanscope policy --sm 90 --primitive rle --op max --key-type i8").err,
                    "--key-type, --op: no effect on --primitive rle");
    assert_contains(expect_exit(0, SCAN "--policy ipt_9.tpb_224 --profile cub").err, "--profile has no effect");
    assert_contains(expect_exit(0, "scanscope policy --check --profile generic --sm 90").err,
                    "--check looks at every rule");
    assert_string_equal(expect_exit(0, "scanscope policy --sm 90 --primitive all --op max --key-type i8").err, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sms),
        cmocka_unit_test(sizes),
        cmocka_unit_test(types_and_operators),
        cmocka_unit_test(cubs_comments_and_names),
        cmocka_unit_test(cubs_printed_policies),
        cmocka_unit_test(no_selector_is_written_that_cub_could_not_run),
        cmocka_unit_test(a_knob_that_cub_lacks_is_named),
        cmocka_unit_test(no_selector_is_written_if_nvcc_hangs),
        cmocka_unit_test(a_flag_without_effect_is_named),
    };
    return RUN_TESTS(tests);
}
