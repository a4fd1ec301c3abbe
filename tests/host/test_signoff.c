/* `signoff` and `show` of its folders, on simulated GPUs with the flaws that sim.h lists. */
#include "engine/jobs/signoff/saved.h"
#include "tests/support/harness.h"
#include "util/duration.h"

#define SIGNOFF ON_SIM "scanscope signoff --primitive scan --type i32 --op sum --n 2^10,2^16 "
#define USING(folder) "grep -l threads=96,items=5 " folder "/*.csv | wc -l"

static void expect_card(const Table *cards, size_t row, const char *verdict, Column column, const char *reason) {
    if (!table_is(cards, row, COLUMN_VERDICT, verdict)) {
        fail_msg("card %zu is %s, not %s: %s", row, table_get(cards, row, COLUMN_VERDICT), verdict,
                 table_get(cards, row, COLUMN_DETAIL));
    }
    assert_contains(table_get(cards, row, column), reason);
}

TEST(sound_cards_pass_with_their_own_identity_and_readings) {
    const Ran ran =
        expect_exit(0, "CUDA_VISIBLE_DEVICES=0,1,2 SIM_GPUS=3 " SIGNOFF "--device 2,0 --soak 1s --output s");
    assert_contains(ran.err, "PASS: 2 cards on ");
    Table cards = read_table("s/devices.csv");
    Table checks = read_table("s/verify.csv");
    assert_int_equal(count_rows(&cards, COLUMN_VERDICT, "PASS"), 2);
    assert_string_equal(table_get(&cards, 0, COLUMN_UUID), "GPU-abababab-abab-abab-abab-ababababab02");
    assert_string_equal(table_get(&cards, 0, COLUMN_PCI_ADDRESS), "00000000:1C:00.0");
    assert_true(table_is(&cards, 0, COLUMN_CELSIUS_PEAK, "42") && table_is(&cards, 1, COLUMN_CELSIUS_PEAK, "40"));
    assert_true(table_is(&cards, 0, COLUMN_WATTS_BEFORE, "70") && table_is(&cards, 0, COLUMN_WATTS_AFTER, "300"));
    assert_true(table_real(&cards, 0, COLUMN_SOAK_SECONDS) >= 1 && table_real(&cards, 0, COLUMN_SOAK_GBPS) > 50);
    assert_string_equal(
        table_get(&cards, 0, COLUMN_NOTES),
        "--device left out 1 of its host's GPUs; CUDA_VISIBLE_DEVICES is set, and may hide GPUs of its host");
    assert_string_equal(expect_exit(0, "uname -n | tr -d '\\n'").out, table_get(&cards, 0, COLUMN_HOST));
    assert_int_equal(count_rows(&checks, COLUMN_UUID, table_get(&cards, 0, COLUMN_UUID)), checks.rows / 2);
    assert_int_equal(count_rows(&checks, COLUMN_HOST, table_get(&cards, 0, COLUMN_HOST)), checks.rows);
    (void)expect_exit(
        0, "scanscope show s --format html | cmp - s/report.html && scanscope show s --format md | cmp - s/report.md");
    assert_contains(expect_exit(0, "scanscope show s/compare.csv --format json").out, "Device=1 ");
    table_free(&cards);
    table_free(&checks);
}

TEST(each_round_of_a_soak_has_fresh_data) {
    (void)expect_exit(1, "rm -rf s; SIM_GPUS=1 SIM_CARD_0=picky " SIGNOFF "--soak 2m --output s");
    Table soak = read_table("s/soak.csv");
    assert_true(table_is(&soak, 0, COLUMN_ROUND, "1") && table_is(&soak, 0, COLUMN_STATUS, "PASS"));
    assert_true(table_is(&soak, soak.rows - 1, COLUMN_ROUND, "2"));
    assert_true(table_is(&soak, soak.rows - 1, COLUMN_STATUS, "FAIL"));
    table_free(&soak);
}

TEST(each_flaw_fails_its_own_card_and_stops_no_other) {
    (void)expect_exit(
        1, "rm -rf s; SIM_GPUS=8 SIM_CARD_0=hangs SIM_CARD_1=wrong SIM_CARD_2=faults SIM_CARD_3=slow SIM_CARD_4=ecc "
           "SIM_CARD_5=decays SIM_CARD_6=lost " SIGNOFF "--soak 1 --timeout 2 --output s");
    Table cards = read_table("s/devices.csv");
    expect_card(&cards, 0, "FAIL", COLUMN_DETAIL, "given up after 3 faults or hangs");
    expect_card(&cards, 1, "FAIL", COLUMN_DETAIL, "8 of its checks failed");
    expect_card(&cards, 2, "FAIL", COLUMN_DETAIL, "given up after 3 faults or hangs");
    expect_card(&cards, 3, "FAIL", COLUMN_OUTLIER, "against 88 on GPU 4, which is 85% where 90% is needed");
    expect_card(&cards, 4, "FAIL", COLUMN_DETAIL, "new uncorrected ECC errors");
    expect_card(&cards, 5, "FAIL", COLUMN_DETAIL, "the soak failed");
    expect_card(&cards, 6, "FAIL", COLUMN_DETAIL, "NVML lost the card");
    expect_card(&cards, 7, "PASS", COLUMN_DETAIL, "");
    assert_true(table_real(&cards, 7, COLUMN_SOAK_SECONDS) >= 1 && table_is(&cards, 5, COLUMN_FAILED, "0"));
    const char *const page = expect_exit(0, "cat s/report.html").out;
    assert_contains(page, "<b>FAIL</b>\n8 cards on ");
    assert_contains(page, "--case random --seed 1 --device 1 --timeout 2</pre>");
    assert_contains(page, "--soak 1 --seed 1 --device 5 --timeout 2</pre>");
    (void)expect_exit(1, "export SIM_GPUS=8 SIM_CARD_5=decays; " ON_SIM
                         "$(sed -n 's|<pre>\\(scanscope signoff.*\\)</pre>|\\1|p' s/report.html | grep 'device 5')");
    table_free(&cards);
}

TEST(a_card_that_never_answers_is_given_up) {
    assert_contains(expect_exit(1, "SIM_GPUS=1 SIM_CARD_0=mute " SIGNOFF "--timeout 0.05").out,
                    "did not answer for 1.5 s");
}

TEST(a_lone_card_is_held_to_its_rating_and_to_an_earlier_run) {
    assert_contains(expect_exit(1, "SIM_GPUS=1 SIM_CARD_0=crawls " SIGNOFF).out,
                    "44% of the 100 that its memory is rated for");
    (void)expect_exit(0, "SIM_GPUS=1 SIM_CARD_0=slow " SIGNOFF);
    (void)expect_exit(0, "SIM_GPUS=1 " SIGNOFF "--output before");
    (void)expect_exit(0, "SIM_GPUS=1 " SIGNOFF "--expect before");
    assert_contains(expect_exit(1, "SIM_GPUS=1 SIM_CARD_0=slow " SIGNOFF "--expect before/devices.csv").out,
                    "on GPU 0 in the earlier sign-off");
    expect_refusal(2, "SIM_GPUS=1 " SIGNOFF "--expect before --output before", "would overwrite");
    expect_refusal(2, "SIM_GPUS=1 " SIGNOFF "--expect before/verify.csv", "is a verify table");
    expect_refusal(2, "SIM_GPUS=1 " SIGNOFF "--expect .", "not a sign-off's folder");
    expect_refusal(2, "SIM_GPUS=1 " SIGNOFF "--expect " SOURCE_DIR "/profiles/results/h200-signoff",
                   "has no bandwidth for a sound Simulated GPU");
}

TEST(a_first_signoff_is_held_to_the_baseline_of_its_model) {
    (void)expect_exit(0, "sed 's/GPU-/GPU-7/; s/,3050.2,/,2700,/' " SOURCE_DIR
                         "/profiles/results/h100-signoff/devices.csv > slow.csv;"
                         "tail -1 slow.csv | sed 's/GPU-7/GPU-8/; s/H100 80GB HBM3/H100 PCIe/' >> slow.csv");
    Table cards = read_table("slow.csv");
    Table baseline = cards_baseline();
    cards_weigh(&cards, NULL, &baseline);
    expect_card(&cards, 0, "FAIL", COLUMN_OUTLIER, "2700 GB/s against 3050 on the card of scanscope's own baseline");
    expect_card(&cards, 1, "PASS", COLUMN_OUTLIER, "");
    assert_true(cards_know_model(&baseline, "NVIDIA H200"));
    table_free(&cards);
    table_free(&baseline);
}

TEST(a_host_without_a_c_compiler_skips_only_what_needs_one) {
    assert_contains(expect_exit(0, "SIM_GPUS=1 SCANSCOPE_NVRTC=" SIM_LIBRARY " " ON_SIM "PATH=" BINARY_DIR
                                   " scanscope signoff --primitive select,scan --type i32 --n 2^16 --output no-cc")
                        .err,
                    "PASS: 1 card");
    assert_contains(expect_exit(0, "cat no-cc/verify.csv").out, "needs cc, which this machine lacks");
}

TEST(a_log_gets_a_line_for_each_phase) {
    const char *const said = expect_exit(0, "SIM_GPUS=2 " SIGNOFF "--soak 1").err;
    assert_contains(said, " s: GPU 0 soaking");
    assert_lacks(said, "\r");
}

TEST(eight_cards_compile_each_kernel_once_between_them) {
    for (uint32_t cards = 1; cards <= 8; cards += 7) {
        (void)expect_exit(
            0,
            "XDG_CACHE_HOME=$PWD/cache%u SIM_COMPILES=$PWD/compiles%u SIM_GPUS=%u SCANSCOPE_NVRTC=" SIM_LIBRARY
            " " SIGNOFF,
            cards, cards, cards);
    }
    (void)expect_exit(0, "test -s compiles1 && cmp compiles1 compiles8");
}

TEST(a_failed_run_is_no_yardstick_and_a_lost_card_is_missed) {
    (void)expect_exit(1, "SIM_GPUS=2 SIM_CARD_1=slow " SIGNOFF "--output mixed");
    const Ran again = expect_exit(1, "SIM_GPUS=2 SIM_CARD_1=slow " SIGNOFF "--device 1 --expect mixed");
    assert_contains(again.out, "on GPU 0 in the earlier sign-off");
    assert_contains(again.out, "--device left out 1 of");
    const Ran fewer = expect_exit(3, "SIM_GPUS=1 " SIGNOFF "--expect mixed --output fewer");
    assert_contains(fewer.err, "counts 2 cards, and CUDA lists 1");
    assert_contains(fewer.err, "INCOMPLETE: 1 card on ");
    assert_contains(fewer.err, ": 1 passed; unseen GPUs on ");
    assert_contains(expect_exit(3, "SIM_GPUS=1 " SIGNOFF "--expect fewer --output still").err, "counts 2 cards");
    assert_contains(expect_exit(3, "scanscope show still --format json").out, "\"complete\": false");
    assert_contains(expect_exit(0, "SIM_GPUS=2 " SIGNOFF "--expect still --format json").out, "\"complete\": true");
}

typedef struct {
    const char *flaws, *verdict, *reason;
} Flawed;

/* One sign-off of a card for each. A PASS has its reason among the notes. */
static void expect_cards(const Flawed *flawed, size_t count, int32_t status) {
    char setting[1024] = "";
    for (size_t i = 0; i < count; ++i) {
        APPEND(setting, "SIM_CARD_%zu=%s ", i, flawed[i].flaws);
    }
    (void)expect_exit(status, "rm -rf s; SIM_GPUS=%zu %s" SIGNOFF "--output s", count, setting);
    Table cards = read_table("s/devices.csv");
    for (size_t i = 0; i < count; ++i) {
        expect_card(&cards, i, flawed[i].verdict, strcmp(flawed[i].verdict, "PASS") == 0 ? COLUMN_NOTES : COLUMN_DETAIL,
                    flawed[i].reason);
    }
    table_free(&cards);
}

TEST(links_and_xids_are_judged) {
    static const Flawed flawed[] = {{"narrow", "INCOMPLETE", "its PCIe link's width is 8 of 16"},
                                    {"dated", "INCOMPLETE", "its PCIe link's generation is 3 of 5"},
                                    {"frayed", "INCOMPLETE", "active NVLinks is 3 of 4"},
                                    {"alone", "INCOMPLETE", "active NVLinks is 0 of 4"},
                                    {"snaps", "FAIL", "an NVLink went down"},
                                    {"grave", "FAIL", "the driver reported Xid 31 79"},
                                    {"jostled", "PASS", "Xid 31, which a program's own fault can cause"},
                                    {"deaf", "PASS", "does not report its Xid events"}};
    expect_cards(flawed, COUNT_OF(flawed), 1);
    (void)expect_exit(0, "scanscope show s --format html | cmp - s/report.html");
    expect_cards(&(Flawed){"alone", "PASS", "active NVLinks is 0 of 4"}, 1, 0);
}

TEST(a_link_is_held_to_the_cards_own_past) {
    (void)expect_exit(3, "SIM_GPUS=1 SIM_CARD_0=narrow " SIGNOFF "--output x8");
    (void)expect_exit(0, "SIM_GPUS=1 SIM_CARD_0=narrow " SIGNOFF "--expect x8 --output again");
    assert_contains(expect_exit(0, "scanscope show again").out, "8 of 16, as in the earlier sign-off");
    assert_contains(expect_exit(1, "SIM_GPUS=1 SIM_CARD_0=narrow,frayed " SIGNOFF "--expect again").out,
                    "is 3 of 4, and was 4 in the earlier sign-off");
}

TEST(a_slowdown_under_load_fails_and_a_power_cap_does_not) {
    static const Flawed flawed[] = {
        {"hot", "FAIL", "slowed down under load: hw_thermal"},
        {"warm", "FAIL", "slowed down under load: sw_thermal"},
        {"braked", "FAIL", "slowed down under load: power_brake"},
        {"sags", "FAIL", "slowed down under load: hw_slowdown"},
        {"slice,hot", "FAIL", "slowed down under load: hw_thermal"},
        {"capped", "PASS", "power cap"},
        {"set", "PASS", "600 of their rated 1000 MHz throughout; a setting holds its clocks"},
        {"dozes", "PASS", "sw_thermal while idle"},
        {"blips", "PASS", "hw_slowdown while idle or as its clocks changed"}};
    expect_cards(flawed, COUNT_OF(flawed), 1);
    assert_contains(
        expect_exit(3, "SIM_GPUS=1 SIM_CARD_0=hot " ON_SIM
                       "SCANSCOPE_NVML=/absent scanscope signoff --primitive scan --type i32 --op sum --n 2^16")
            .out,
        "600 of their rated 1000 MHz, and the cause could not be read");
}

TEST(a_card_answers_for_its_memory_from_before_the_run) {
    static const Flawed flawed[] = {{"spent", "FAIL", "its row remapping has failed"},
                                    {"pending", "INCOMPLETE", "a row remapping is pending"},
                                    {"paged,pending", "INCOMPLETE", "pages pending retirement"},
                                    {"scarred,mended", "INCOMPLETE", "uncorrected ECC errors from before the run: 2"},
                                    {"aged", "INCOMPLETE", "with no row remapped or page retired: 5"},
                                    {"aged,mended", "PASS", "for earlier uncorrected ECC errors: 1"},
                                    {"paged,aged,mended", "PASS", "for earlier uncorrected ECC errors: 1"},
                                    {"slice", "PASS", "neither its remapped rows nor its retired pages"},
                                    {"inforom", "INCOMPLETE", "the infoROM is corrupted"},
                                    {"unplugged", "INCOMPLETE", "power cables are not attached"}};
    expect_cards(flawed, COUNT_OF(flawed), 1);
}

/* ECC_UNCORRECTABLE, NVLINK_UNCORRECTABLE, CONTAINED and EXTERNAL_DEVICE; then OPERATING_SYSTEM. */
TEST(the_drivers_hardware_errors_fail_the_card) {
    static const Flawed flawed[] = {{"exits=214", "FAIL", ""},
                                    {"exits=220", "FAIL", ""},
                                    {"exits=226", "FAIL", ""},
                                    {"exits=911", "FAIL", ""},
                                    {"exits=304", "INCOMPLETE", "304"}};
    expect_cards(flawed, COUNT_OF(flawed), 1);
}

TEST(an_integrated_gpu_has_no_rating_and_is_held_to_an_earlier_run) {
    static const Flawed flawed[] = {{"integrated,crawls", "PASS", "its memory has no rating"}};
    expect_cards(flawed, COUNT_OF(flawed), 0);
    assert_lacks(expect_exit(0, "cat s/report.md s/report.html").out, "of its rating");
    assert_contains(expect_exit(1, "export SIM_GPUS=1; SIM_CARD_0=integrated " SIGNOFF
                                   "--output sound && SIM_CARD_0=integrated,crawls " SIGNOFF "--expect sound")
                        .out,
                    "in the earlier sign-off");
}

/* The card never answers, so nothing is compiled and the tables list what was planned. */
TEST(every_primitive_is_checked_and_timed_by_default) {
    (void)expect_exit(1, "SIM_GPUS=1 SIM_CARD_0=mute " ON_SIM "scanscope signoff --n 2^10 --timeout 0.01 --output all");
    Table tables[] = {read_table("all/verify.csv"), read_table("all/compare.csv")};
    for (size_t i = 0; i < COUNT_OF(tables); ++i) {
        for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
            assert_true(count_rows(&tables[i], COLUMN_PRIMITIVE, field_choice_name(FIELD_PRIMITIVE, primitive)) > 0);
        }
        table_free(&tables[i]);
    }
}

TEST(only_a_profile_that_is_named_changes_the_rules) {
    (void)expect_exit(0, "mkdir -p personal/scanscope");
    write_text("personal/scanscope/tuned.csv",
               "format_version,primitive,type,algorithm,threads,items\n1,scan,i32,lookback,96,5\n");
    (void)expect_exit(0, "export SIM_GPUS=1 XDG_CONFIG_HOME=$PWD/personal; " SIGNOFF
                         "--soak 0.1 --output shipped && " SIGNOFF
                         "--soak 0.1 --profile personal/scanscope/tuned.csv --expect shipped --output named");
    assert_string_equal(expect_exit(0, USING("shipped")).out, "0\n");
    assert_string_equal(expect_exit(0, USING("named")).out, "4\n");
    const char *const report = expect_exit(0, "cat named/report.md").out;
    assert_contains(report, "--profile 'personal/scanscope/tuned.csv'");
    assert_contains(report, "so only its copy counts");
}

/* A sign-off of an earlier release has no workload_hash, and its mean is of other problems. */
TEST(a_mean_of_other_problems_is_no_yardstick) {
    (void)expect_exit(0, "SIM_GPUS=1 " SIGNOFF "--output once");
    Table cards = read_table("once/devices.csv");
    table_put(&cards, COLUMN_KERNEL_GBPS, "500");
    assert_true(table_save(&cards, FORMAT_CSV, "same.csv", &(Error){0}));
    table_drop_columns(&cards, (const bool[COLUMN_COUNT]){[COLUMN_WORKLOAD_HASH] = true});
    assert_true(table_save(&cards, FORMAT_CSV, "older.csv", &(Error){0}));
    table_free(&cards);
    assert_contains(expect_exit(1, "SIM_GPUS=1 " SIGNOFF "--expect same.csv").out, "its kernels move");
    assert_contains(expect_exit(0, "SIM_GPUS=1 " SIGNOFF "--expect older.csv").out, "so only its copy counts");
    assert_contains(expect_exit(1, "SIM_GPUS=1 SIM_CARD_0=slow " SIGNOFF "--expect older.csv").out, "a copy moves");
}

TEST(what_was_not_shown_is_incomplete) {
    const Ran busy = expect_exit(3, "SIM_GPUS=2 SIM_CARD_1=busy,slow " SIGNOFF "--format html");
    assert_contains(busy.out, "INCOMPLETE GPU 1: the GPU was busy");
    assert_contains(busy.out, "&#60;b&#62;train&#38;.py");
    assert_lacks(busy.out, "OUTLIER");
    assert_contains(
        expect_exit(3, "SIM_GPUS=1 " ON_SIM "scanscope signoff --primitive scan --type i32 --op sum --n 100").out,
        "no size was large enough");
    assert_contains(
        expect_exit(3, "SIM_GPUS=1 " ON_SIM
                       "SCANSCOPE_CUPTI=/absent scanscope signoff --primitive scan --type i32 --op sum --n 100")
            .out,
        "it was not timed: CUPTI is missing");
    assert_contains(expect_exit(3, "SIM_GPUS=1 " SIGNOFF "--n 2^16,2^23").out, "at 2^23 was not timed");
    const Ran emulated = expect_exit(3, "scanscope signoff --device emu --primitive scan --type i32 --op sum --n 100");
    assert_contains(emulated.out, "sign-off: INCOMPLETE");
    assert_contains(emulated.out, "the emulator says nothing about hardware");
    (void)expect_exit(130, "SIM_GPUS=2 timeout --preserve-status -s INT 4 " SIGNOFF "--soak 1h --output cut");
    Table cards = read_table("cut/devices.csv");
    expect_card(&cards, 1, "INCOMPLETE", COLUMN_DETAIL, "it was interrupted");
    table_free(&cards);
}

TEST(without_nvml_it_is_incomplete_and_says_what_it_did_not_read) {
    const Ran ran = expect_exit(
        3, "SIM_GPUS=1 " ON_SIM
           "SCANSCOPE_NVML=/absent scanscope signoff --primitive scan --type i32 --op sum --n 2^16 --soak 0.1");
    assert_contains(ran.out, "ECC counts were not read: NVML is missing");
    assert_lacks(ran.out, "Peak C");
}

TEST(folders_join_into_one_report_with_the_outliers_marked) {
    (void)expect_exit(0, "export SIM_GPUS=3 SIM_CARD_2=slow; for i in 0 1 2; do " SIGNOFF
                         "--device $i --output n$i || exit; done");
    const Ran ran = expect_exit(1, "scanscope show n0 n1 n2/ --output all.html");
    assert_contains(ran.err, "FAIL GPU 2: a copy moves 75 GB/s");
    assert_contains(expect_exit(0, "cat all.html").out, "of its rating: OUTLIER");
    assert_contains(expect_exit(3, "scanscope show n0 n1").out, "has 3 cards, and --device left out 1");
    const char *const odd = expect_exit(1, "cp -r n2 odd && sed -i '2s/,k[0-9a-f]*,/,kold,/; 2s/,8,0,0,/,7,1,0,/' "
                                           "odd/devices.csv && scanscope show n0 n1 odd")
                                .out;
    assert_contains(odd, "only 1 of 3 such cards share its kernels (kold)");
    assert_contains(odd, "its row counts a failed check");
    expect_refusal(2, "scanscope show n0 n1 n0", "give each card once");
    expect_refusal(2, "scanscope show n0 n1/devices.csv", "is not a folder");
    expect_refusal(2, "scanscope show n0 n1 --output n1/verify.csv", "would overwrite");
    expect_refusal(2, "cp n0/verify.csv n1/ && scanscope show n1", "has a card whose host and device_uuid are not in");
}

TEST(bad_flags_are_refused_before_any_work) {
    static const struct {
        const char *text;
        double seconds;
    } times[] = {{"90", 90}, {"90s", 90}, {"10M", 600}, {"1.5 h", 5400}, {"7d", 604800}};
    for (size_t i = 0; i < COUNT_OF(times); ++i) {
        double seconds = 0;
        assert_true(duration_parse(times[i].text, &seconds, &(Error){0}) && seconds == times[i].seconds);
    }
    expect_refusal(2, "scanscope signoff --soak 8d", "up to a week");
    expect_refusal(2, "scanscope signoff --cards 0,1", "is not a count of GPUs");
    expect_refusal(2, "scanscope signoff --cards 0", "is not a count of GPUs");
    expect_refusal(2, "scanscope signoff --cards 2 --device emu", "--cards counts GPUs");
    expect_refusal(2, "scanscope signoff --soak m", "is not a time");
    expect_refusal(2, "scanscope signoff --device 0,emu", "is not all, emu, or");
    expect_refusal(2, "scanscope signoff --device emu --soak 1m", "--soak needs a GPU");
    expect_refusal(2, "scanscope signoff --output d --format md", "every format");
    expect_refusal(2, "scanscope signoff --output node7.html", "looks like a file");
    expect_refusal(3, "SIM_GPUS=2 " SIGNOFF "--device 1,2", "there is no GPU 2");
    expect_refusal(3, "SCANSCOPE_DRIVER=/absent scanscope signoff", "--device emu");
}

TEST(cards_of_machines_with_one_name_are_told_apart) {
    const Ran ran = expect_exit(0, "scanscope show " SOURCE_DIR "/profiles/results/h?00-signoff --format html");
    for (uint32_t model = 100; model <= 200; model += 100) {
        char path[512];
        FORMAT(path, SOURCE_DIR "/profiles/results/h%u-signoff/devices.csv", model);
        Table cards = read_table(path);
        assert_contains(ran.out, short_printf("GPU 0 (%.12s)", table_get(&cards, 0, COLUMN_UUID)).text);
        table_free(&cards);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_cards_pass_with_their_own_identity_and_readings),
        cmocka_unit_test(each_round_of_a_soak_has_fresh_data),
        cmocka_unit_test(each_flaw_fails_its_own_card_and_stops_no_other),
        cmocka_unit_test(a_card_that_never_answers_is_given_up),
        cmocka_unit_test(a_lone_card_is_held_to_its_rating_and_to_an_earlier_run),
        cmocka_unit_test(a_first_signoff_is_held_to_the_baseline_of_its_model),
        cmocka_unit_test(a_host_without_a_c_compiler_skips_only_what_needs_one),
        cmocka_unit_test(a_log_gets_a_line_for_each_phase),
        cmocka_unit_test(eight_cards_compile_each_kernel_once_between_them),
        cmocka_unit_test(a_failed_run_is_no_yardstick_and_a_lost_card_is_missed),
        cmocka_unit_test(links_and_xids_are_judged),
        cmocka_unit_test(a_link_is_held_to_the_cards_own_past),
        cmocka_unit_test(a_slowdown_under_load_fails_and_a_power_cap_does_not),
        cmocka_unit_test(a_card_answers_for_its_memory_from_before_the_run),
        cmocka_unit_test(the_drivers_hardware_errors_fail_the_card),
        cmocka_unit_test(an_integrated_gpu_has_no_rating_and_is_held_to_an_earlier_run),
        cmocka_unit_test(every_primitive_is_checked_and_timed_by_default),
        cmocka_unit_test(only_a_profile_that_is_named_changes_the_rules),
        cmocka_unit_test(a_mean_of_other_problems_is_no_yardstick),
        cmocka_unit_test(what_was_not_shown_is_incomplete),
        cmocka_unit_test(without_nvml_it_is_incomplete_and_says_what_it_did_not_read),
        cmocka_unit_test(folders_join_into_one_report_with_the_outliers_marked),
        cmocka_unit_test(cards_of_machines_with_one_name_are_told_apart),
        cmocka_unit_test(bad_flags_are_refused_before_any_work),
    };
    return RUN_TESTS(tests);
}
