/* With bulk copies, a thread must pass a proxy fence between its last use of a stage and freeing it. No result shows a
 * missing one, so these tests make a copy of the emulator's intrinsics note each thread's accesses. */
#include "tests/support/harness.h"

#define MINE "unfenced[block_index()][thread_index()]"
#define VERIFY                                                                                                         \
    "scanscope verify --device emu --kernels noted --type i32 --key-type i32 --op sum --length-type i32 --case "       \
    "alignments --policy lookahead:warps=2,items=4,copy=bulk --output out.csv "

static void note_accesses(void) {
    (void)expect_exit(0, "rm -rf noted && cp -r " SOURCE_DIR "/kernels noted && cd noted && sed -i "
                         "-e 's/^static void move_bytes/static bool unfenced[4][1024];\\n&/' "
                         "-e 's/^static void shared_\\(read\\|write\\)(.*/& " MINE " = true;/' "
                         "-e 's/void bulk_fence(void) {/& " MINE " = false;/' intrinsics/emu_memory.h && sed -i "
                         "'s/^SS_FN void ring_signal(.*/& require(event != SS_WAIT_FREE || !" MINE
                         ", \"freed with no fence\");/' pipelines/ring.h");
}

TEST(every_stage_is_fenced_before_it_is_freed) {
    note_accesses();
    (void)expect_exit(0, VERIFY "--primitive all");
}

TEST(a_missing_fence_would_be_seen) {
    note_accesses();
    (void)expect_exit(1, "sed -i '/^    leave_stage();/d' noted/pipelines/* && " VERIFY "--primitive scan,select");
    assert_string_equal(expect_exit(0, "grep -c 'freed with no fence' out.csv").out, "2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stage_is_fenced_before_it_is_freed),
        cmocka_unit_test(a_missing_fence_would_be_seen),
    };
    return RUN_TESTS(tests);
}
