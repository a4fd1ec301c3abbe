/* Proof that the verifier can fail: each fault is planted in a copy of the kernel source, and must be caught. */
#include "tests/kernels/gpu_faults.h"

#include "engine/report/report.h"

#include <stdlib.h>

#define VERIFY "scanscope verify --device emu --kernels planted "
#define BACK " --policy lookback:threads=96,items=5"
#define AHEAD " --policy lookahead:warps=2,items=12,window=2,stages=3"
#define RESIDENT " --policy lookback:threads=96,items=2,grid=resident"
#define WIDE_RESIDENT " --policy lookback:threads=512,items=1,grid=resident"
#define SCAN "--primitive scan --type i32 --op sum"
#define RLE "--primitive rle --type i8 --length-type i32"
#define RECURRENCE "--primitive scan --type f32+f32 --op-file " EXAMPLE_OPERATORS "recurrence.c"
#define WATCHED_PRODUCT "--type i32 --op prod --case watched-operator"
#define ENDLESS "pipelines/lookback.cu", "    Items items;", "    for (volatile int on = 1; on;) {}\n    Items items;"

typedef struct {
    const char *name;
    const char *file, *from, *to;
    const char *flags;
    const char *status, *detail; /* of some row */
} Fault;

static Fault faults[] = {
    {"swapped operands", "pipelines/lookback.cu", "carry_join(prefix, in_tile)", "carry_join(in_tile, prefix)",
     "--primitive scan --type i32 --op last" BACK, "FAIL", "output["},
    {"a lost carry", "pipelines/lookahead_fold.h", "fold->carry = folded;", "", SCAN AHEAD, "FAIL",
     "(tile 33, warp 0, lane 0)"},
    {"a write past the end", "common/chunk.h", "if (at < bytes &&", "if (at <= bytes &&", SCAN BACK, "FAIL",
     "past the end of the output"},
    {"a write before the output", "primitives/rle.h", "lane_index() == 0 && before.runs > 0", "lane_index() == 0",
     RLE " --case one" AHEAD, "FAIL", "before the lengths"},
    {"a read past the input", "common/chunk.h", "ss_min(bytes_after, SS_VECTOR - 1)", "SS_VECTOR - 1", SCAN AHEAD,
     "FAULT", "read outside the input"},
    {"a wild write", "common/direct.h", "output_write(address + at,", "output_write(at + 0 * address,",
     SCAN BACK ",store=direct", "FAULT", "Segmentation"},
    {"a missing wait for the prefix", "pipelines/lookahead.cu", "ring_wait(ring, SS_WAIT_PREFIXED, params);", "",
     SCAN " --case one" AHEAD, "FAIL", "a race in shared memory"},
    {"two threads that copy 12 bytes to one place", "pipelines/lookback.cu", "    Items items;",
     "    uint32_t own[3] = {thread_index()};\n    if (own[0] < 2) copy_bytes(carry_slot(block_layout().totals, 0), "
     "own, 12);\n"
     "    block_sync();\n    Items items;",
     SCAN " --case one" BACK, "FAIL", "a race in shared memory"},
    {"a missing wait for a store", "pipelines/lookahead_copy.h", "bulk_store_wait();", "", SCAN AHEAD, "FAULT",
     "while a copy was using"},
    {"a missing barrier", "pipelines/lookahead.cu", "squad_sync(SS_SQUAD_THREADS);", "",
     SCAN " --case alignments-all" AHEAD, "FAIL", "input offset"},
    {"a stale tag", "pipelines/workspace.h", "epoch == SS_LAST_EPOCH ? 0 : epoch", "0",
     SCAN " --case graph-replay" AHEAD, "FAIL", "round 2"},
    {"no wipe when tags wrap", "pipelines/workspace.h", "epoch != SS_LAST_EPOCH", "epoch != 0",
     SCAN " --case tag-wrap" AHEAD, "FAIL", "was not wiped"},
    {"a fresh tag beside a stale word", "pipelines/workspace.h", "for (uint32_t i = 1; i < SS_STATE_WORDS",
     "for (uint32_t i = 9; i < SS_STATE_WORDS", "--primitive scan --type i64 --op sum --case fresh-data-long" BACK,
     "FAIL", "output["},
    {"a skipped launch", "pipelines/lookback.cu", "    Items items;",
     "    if (ticket.epoch > 1) return;\n    Items items;", SCAN " --case graph-replay" BACK, "FAIL", "round 2"},
    {"a state never published", "pipelines/lookahead.cu", "state_publish(params, ticket, aggregate, false);", "",
     SCAN AHEAD, "HANG", "deadlock"},
    {"an endless spin", ENDLESS, SCAN " --timeout 0.3" BACK, "HANG", "was killed"},
    {"a lost initial value", "common/values.h", "acc_join(init, prefix), init, false", "prefix, init, false",
     SCAN " --case init-once" BACK, "FAIL", "is 0, expected 10"},
    {"NaN results", "operators/sum.h", "return earlier + later;", "return (earlier + later) * f32_from_bits(~0U);",
     "--primitive scan --type f32 --op sum --case rounding" BACK, "FAIL", "is nan"},
    {"half-precision drift", "operators/sum.h", "return earlier + later;",
     "return f32_from_f16(f16_pair(earlier + later, 0));", "--primitive scan --type f16 --op sum --case rounding" BACK,
     "FAIL", "output["},
    {"sums that differ between runs", "pipelines/lookback_prefix.h", "#if SS_DETERMINISTIC", "#if 0",
     "--primitive scan --type f32 --op sum --deterministic --case same-bits-many" BACK, "FAIL", "other bits"},
    {"NaN keys that join", "common/keys.h", "f32_from_bits(a[a_index]) != f32_from_bits(b[b_index])",
     "a[a_index] != b[b_index]", "--primitive rle --type f32 --case keys-special" BACK, "FAIL", "bad item"},
    {"a wrapped run length", "common/lengths.h", "if (length > params->longest_run)", "if (false)",
     RLE " --case run-over-limit" BACK, "FAIL", "expected -1"},
    {"a count of unique keys that is one short", "primitives/unique.h", "count_address(params), whole)",
     "count_address(params), whole - 1)", "--primitive unique --type i32 --case one" AHEAD, "FAIL",
     "count[0] is 0, expected 1"},
    {"a flag tested by its low bit", "common/keys.h", "keys->words[i] ^ others", "keys->words[i] & 0x01010101U",
     "--primitive select --type i32 --case any-flags" AHEAD, "FAIL", "selected values["},
    {"two lanes that write one item", "common/kept_positions.h", "item_to_output_if(slot < listing->end,",
     "item_to_output_if(slot <= listing->end,", "--primitive select --type i32 --case in-place" AHEAD, "FAIL",
     "a race in global memory"},
    {"a write past the count, in place", "primitives/unique.h", "relaxed_write(count_address(params), whole);",
     "relaxed_write(count_address(params), whole); relaxed_write(output_address(params, 0) + 8 * whole, 0);",
     "--primitive select --type i64 --case in-place" AHEAD, "FAIL", "bad item"},
    {"a write where nothing is kept", "primitives/unique.h", "relaxed_write(count_address(params), whole);",
     "relaxed_write(count_address(params), whole); relaxed_write(output_address(params, 0), 0);",
     "--primitive select --type i64 --case nothing-kept" BACK, "FAIL", "past the end of the selected values"},
    {"a rest that is not reversed", "primitives/partition.h", "SS_LANES - 1 - lane_index()", "lane_index()",
     "--primitive partition --type i32 --case tile+1" BACK, "FAIL", "output["},
    {"a predicate that is inverted", "common/where.h", "? true : false", "? false : true",
     "--primitive select --type i32 --where 'x < 50' --case one" BACK, "FAIL", "count[0]"},
    {"a total that loses its carry", "primitives/reduce_by_key.h", "{before.tail}", "{SS_ACC_IDENTITY}",
     "--primitive reduce_by_key --type i32 --key-type i32 --op sum --case keys-distinct" AHEAD, "FAIL", "totals["},
    {"a run that is assumed to start before the thread", "common/keys.h", "mine.first <= 1 ||", "true ||",
     "--primitive non_trivial_runs --type i32 --length-type i32 --case short-runs-on-edges" AHEAD, "FAIL", "bad item"},
    {"a wrapped offset", "primitives/non_trivial_runs.h", "turns > 0 && lane_index() == 0", "false",
     "--primitive non_trivial_runs --type i32 --length-type i32 --case offset-over-limit" BACK, "FAIL", "expected -1"},
    {"a workspace overrun", "pipelines/workspace.h", "SS_WORKSPACE_STATES + (uint64_t)tile",
     "SS_WORKSPACE_STATES + 8 + (uint64_t)tile", SCAN " --case tile" BACK, "FAIL", "past the end of the workspace"},
    {"only the last window", LAST_WINDOW_ONLY, SCAN " --case long-walk" BACK, "FAIL", "output["},
    {"a lost middle window", "pipelines/lookback_prefix.h", "prefix = carry_join(carry_warp_total(window.carry),",
     "if (window.has_prefix || first + SS_LANES == ticket.tile) prefix = carry_join(carry_warp_total(window.carry),",
     RLE " --case long-walk" BACK, "FAIL", "a race in global memory"},
    {"a position cut to 32 bits", "common/lengths.h", "(uint32_t)(carry.last_head >> 32)", "0",
     RLE " --case high-words" BACK, "FAIL", "in tile 0 has become"},
    {"a product that is never rescaled", "operators/prod.h", "rescaled(product)", "product",
     "--primitive scan --type f32 --op prod --case far-factors" BACK, "FAIL", "output["},
    {"a product that is rounded twice", "common/scaled.h", "on_way_to_half(real) :", "(float)real :",
     "--primitive reduce_by_key --type f16 --op prod --case near-ties" BACK, "FAIL", "totals["},
    {"a vector in too few registers", "common/chunk.h", "vector[4]", "vector[3]", SCAN " --case tile" BACK, "FAULT",
     ""},
    {"windows joined backwards", "pipelines/lookback_prefix.h", "carry_join(carry_warp_total(window.carry), prefix)",
     "carry_join(prefix, carry_warp_total(window.carry))",
     "--primitive scan_by_key --type i32 --key-type i32 --op sum --case long-walk" BACK, "FAIL", "output["},
    {"an initial value cut to 32 bits", "common/values.h", "initial_value(params);",
     "(Acc)(uint32_t)initial_value(params);", "--primitive scan --type i64 --op sum --case initial-values" BACK, "FAIL",
     "output["},
    {"a conversion that drops the sign", "common/operand.h", "return signed_byte(", "return (Operand)byte_of(",
     "--primitive scan --type i8 --out-type i64 --case warp+1" AHEAD, "FAIL", "output["},
    {"a bool taken for its byte", "common/operand.h", "index % 4) != 0;", "index % 4);",
     "--primitive scan --type bool --case any-bools" BACK, "FAIL", "output["},
    {"an initial tuple cut to 16 bytes", "common/formats.h", "params->init_rest[i % 4]", "0",
     "--primitive scan --type i64+i64+i64 --case init-once" BACK, "FAIL", "is (10, 10, 0), expected (10, 10, 10)"},
    {"a complex product with a wrong sign", "operators/prod.h", "later.a - earlier.b", "later.a + earlier.b",
     "--primitive scan --type c32 --op prod --case warp+1" BACK, "FAIL", "j), expected"},
    {"a recurrence composed backwards", "operators/file.h", "&operands[0], &operands[1]", "&operands[1], &operands[0]",
     RECURRENCE " --case warp+1" AHEAD, "FAIL", "output["},
    {"a recurrence that forgets earlier windows", LAST_WINDOW_ONLY,
     RECURRENCE " --case long-walk --policy lookback:threads=32,items=2", "FAIL", "output["},
    {"an operator given stale shared memory", JOINS_PAST_THE_END, RECURRENCE " --case watched-operator" AHEAD, "FAIL",
     "the operator was given"},
    {"an operator given padding", JOINS_PAST_THE_END,
     "--primitive reduce_by_key --key-type i8 " WATCHED_PRODUCT BACK ",load=direct", "FAIL",
     "values that are none of the caller's, first 0"},
    {"an operator given an unwritten tile state", "pipelines/resident.h",
     "            return carry_warp_total(exists ?",
     "            (void)carry_warp_total(state_carry(state, 0));\n            return carry_warp_total(exists ?",
     "--primitive scan " WATCHED_PRODUCT RESIDENT, "FAIL", "the operator was given"},
    {"a predicate given what lies past the end", TESTS_PAST_THE_END,
     "--primitive select --type i8 --where 'x % 2 == 0' --case watched-predicate" AHEAD, "FAIL",
     "the predicate was given"},
    {"a predicate's value cut to a byte", "common/where.h", "(SS_WHERE) ?", "(uint8_t)(SS_WHERE) ?",
     "--primitive select --type i16 --where 'x & 320' --case any-values" BACK, "FAIL", "bad item"},
    {"a predicate's value cut to an integer", "common/where.h", "(SS_WHERE) ?", "(int32_t)(SS_WHERE) ?",
     "--primitive partition --type f32 --where 'x / 64 * (x > 40)' --case tile" BACK, "FAIL", "bad item"},
    {"a resident epoch that stands still", "pipelines/resident.h", "ticket_renew(params, ticket.epoch);", "",
     SCAN RESIDENT, "FAIL", "in round 2"},
    {"a resident epoch renewed by the first tile", "pipelines/resident.h",
     "thread_index() == 0 && ticket.tile == params->tiles - 1 &&", "thread_index() == 0 && ticket.tile == 0 &&",
     SCAN RESIDENT, "HANG", "deadlock"},
    {"resident groups out of order", "pipelines/resident.h", "carry_join(prefix, *carry_slot(slots, group))",
     "carry_join(*carry_slot(slots, group), prefix)", "--primitive scan --type i32 --op last" RESIDENT, "FAIL",
     "output["},
    {"a wide block's third resident group", "pipelines/resident.h", "return carry_slots_total(slots, groups);",
     "return carry_slots_total(slots, ss_min(groups, 2));", SCAN " --case resident-groups" WIDE_RESIDENT, "FAIL",
     "output["},
    {"rows that divide only the whole tile", "pipelines/resident.h", "< tile_items() && tile_items() %",
     "< SS_TILE_ITEMS && SS_TILE_ITEMS %",
     "--primitive segmented_scan --type i32 --op sum --length-type i32 --case resident-rows" WIDE_RESIDENT, "FAIL",
     "output["},
    {"a warp's sum that drops a carry", "common/accumulator.h", "(Bits)warp_sum(narrow_item(words, half, 2)) <<",
     "(Bits)(warp_sum(narrow_item(words, half, 2)) & 0xffff) <<", "--primitive scan --type i64 --op sum" RESIDENT,
     "FAIL", "output["},
    {"a prefetch past the input", "pipelines/lookahead_pace.h", "ahead + 1 < params->tiles", "ahead < params->tiles",
     "--primitive rle --type i8" AHEAD, "FAULT", "outside"},
    {"blocks assumed resident", "pipelines/lookback.cu", "    return *ticket_slot();",
     "    return (Ticket){block_index(), ticket_slot()->epoch};", SCAN " --case contended-many" BACK, "HANG",
     "deadlock"},
    {"the GPU's wild write", WILD_LOOKBACK, PLANTED_PROBLEM " --algorithm lookback", "FAULT", "the worker died"},
    {"the GPU's silent tile", SILENT_LOOKBACK, PLANTED_PROBLEM " --algorithm lookback", "HANG", "deadlock"},
    {"the GPU's lost item", SHORT_FIRST_TILE, SCAN " --case tile" AHEAD, "FAIL", "output["},
    {"the GPU tuner's fault", TWO_BAD_SHAPES, SCAN " --case one --policy lookahead:" FAULTY_SHAPE, "FAULT",
     "the worker died"},
    {"the GPU tuner's hang", TWO_BAD_SHAPES, SCAN " --case one --timeout 0.3 --policy lookahead:" HUNG_SHAPE, "HANG",
     ""},
};

/* Returns the row that shows the fault, or the number of rows. */
static size_t find_fault(const Fault *fault, const char *flags, Table *table) {
    (void)expect_exit(1, VERIFY "--output out.csv %s %s", fault->flags, flags);
    *table = read_table("out.csv");
    size_t row = 0;
    while (row < table->rows && !(table_is(table, row, COLUMN_STATUS, fault->status) &&
                                  strstr(table_get(table, row, COLUMN_DETAIL), fault->detail) != NULL)) {
        ++row;
    }
    return row;
}

/* Most faults show in their first failure. Stopping there saves the other cases, and the shrinking. */
static void is_caught(void **state) {
    const Fault *const fault = *state;
    if (getenv("SCANSCOPE_TEST_LONG") == NULL && (fault - faults) % 2 == 1) { /* .ci/run plants them all */
        skip();
    }
    plant(fault->file, fault->from, fault->to);
    Table table;
    size_t row = find_fault(fault, "--fail-fast", &table);
    if (row == table.rows) {
        table_free(&table);
        row = find_fault(fault, "", &table);
    }
    if (row == table.rows) {
        fail_msg("no %s says '%s':\n%s", fault->status, fault->detail,
                 shell("cut -d, -f12- out.csv | grep -v PASS | cut -c90-300").out);
    }
    (void)expect_exit(1, "%s --fail-fast --output replay.csv", table_get(&table, row, COLUMN_REPLAY));
    Table replay = read_table("replay.csv");
    assert_int_equal(replay.rows, 1);
    assert_string_equal(table_get(&replay, 0, COLUMN_DETAIL), table_get(&table, row, COLUMN_DETAIL));
    table_free(&replay);
    table_free(&table);
}

TEST(the_sweep_goes_on_after_a_hang) {
    plant(ENDLESS);
    (void)expect_exit(1, VERIFY SCAN " --timeout 1 --n 5000 --output out.csv");
    Table table = read_table("out.csv");
    assert_int_equal(count_rows(&table, COLUMN_STATUS, "HANG"), 2);
    assert_int_equal(count_rows(&table, COLUMN_STATUS, "PASS"), 2);
    table_free(&table);
}

/* The lookahead cases pass; then the worker spins in the first lookback case, where the signal finds it. */
static void expect_signal_to_end_both(const char *signal, int32_t status) {
    (void)expect_exit(status,
                      "TMPDIR=$PWD " VERIFY SCAN
                      " --n 5000 --algorithm lookahead,lookback --output cut.csv & parent=$!; sleep 2;"
                      "worker=$(pgrep -P $parent) || exit 9; kill -%s $parent; wait $parent; status=$?; sleep 0.5;"
                      "ps -o stat= -p $worker | grep -v Z && exit 8; exit $status",
                      signal);
}

TEST(an_interrupt_keeps_the_rows_and_no_worker_outlives_its_parent) {
    plant(ENDLESS);
    (void)expect_exit(1, VERIFY SCAN " --n 5000 --timeout 0.3"); /* compiles both */
    expect_signal_to_end_both("INT", 130);
    assert_string_equal(
        expect_exit(0, "grep -c PASS cut.csv; grep -c ',SKIP,interrupted,.*,quick,interrupted,' cut.csv").out,
        "2\n2\n");
    assert_contains(expect_exit(0, "scanscope diff cut.csv cut.csv").err, "the new file is incomplete");
    Table cut = read_table("cut.csv");
    static const char *const marks[] = {[FORMAT_TABLE] = "INCOMPLETE: 2 of 4",
                                        [FORMAT_CSV] = ",interrupted",
                                        [FORMAT_MARKDOWN] = "**INCOMPLETE**",
                                        [FORMAT_JSON] = "\"complete\": false"};
    for (Format format = 0; format < COUNT_OF(marks); ++format) {
        Text text = {0};
        assert_true(table_write(&cut, format, &text, &(Error){0}));
        assert_contains(text_string(&text), marks[format]);
        text_free(&text);
    }
    table_free(&cut);
    expect_signal_to_end_both("KILL", 137);
}

/* The pause is longer than the timeout, and is not taken for a hang. Without job control the signal would be dropped.
 */
TEST(ctrl_z_stops_the_worker_too) {
    plant(ENDLESS);
    write_text(
        "pause.sh",
        "set -m; V='" VERIFY SCAN BACK " --case one'; $V --timeout 0.1 > /dev/null; $V --timeout 3 & parent=$!\n"
        "sleep 1.5; worker=$(pgrep -P $parent); kill -TSTP $parent; sleep 3; ps -o stat= -p $parent,$worker | cut -c1\n"
        "kill -CONT $parent; sleep 0.5; ps -o stat= -p $worker | cut -c1; kill -KILL $parent");
    assert_string_equal(expect_exit(0, "TMPDIR=$PWD bash pause.sh").out, "T\nT\nR\n");
}

TEST(source_that_does_not_compile_is_bad_input) {
    plant("pipelines/lookback.cu", "#include", "#error nonsense\n#include");
    expect_refusal(2, VERIFY SCAN " --n 5000 --algorithm lookback", "nonsense");
    expect_refusal(2, "scanscope policy --kernels planted --sm 90 --type i32 --n 1 --resources", "nonsense");
}

TEST(the_gpus_idle_read_changes_no_result) {
    plant(READS_PAST_THE_END);
    (void)expect_exit(0, VERIFY PLANTED_PROBLEM " --algorithm lookback");
}

TEST(the_faults_of_a_cards_parts_have_their_places) {
    plant(AT_THE_SUM, "");
    plant(AT_THE_STORE, "");
    plant(AT_THE_FENCE, "");
    (void)expect_exit(1, "grep -q fence.sc planted/intrinsics/gpu_memory.h");
}

TEST(no_gpu_test_plants_a_fault_of_its_own) {
    (void)expect_exit(1, "grep -l harness_has_gpu " SOURCE_DIR
                         "/tests/*/test_*.c | grep -v test_planted | xargs grep 'plant(\"' | grep .");
}

int main(void) {
    enum { OTHERS = 7 };
    struct CMUnitTest tests[OTHERS + COUNT_OF(faults)] = {
        cmocka_unit_test(source_that_does_not_compile_is_bad_input),
        cmocka_unit_test(the_sweep_goes_on_after_a_hang),
        cmocka_unit_test(the_gpus_idle_read_changes_no_result),
        cmocka_unit_test(the_faults_of_a_cards_parts_have_their_places),
        cmocka_unit_test(no_gpu_test_plants_a_fault_of_its_own),
        cmocka_unit_test(ctrl_z_stops_the_worker_too),
        cmocka_unit_test(an_interrupt_keeps_the_rows_and_no_worker_outlives_its_parent)};
    for (size_t i = 0; i < COUNT_OF(faults); ++i) {
        tests[OTHERS + i] =
            (struct CMUnitTest){.name = faults[i].name, .test_func = is_caught, .initial_state = &faults[i]};
    }
    return RUN_TESTS(tests);
}
