/* Which parts of a card get the blame, for faults drawn by seed; and sign-offs of simulated cards with faulty parts. */
#include "engine/jobs/parts/blame.h"
#include "engine/jobs/parts/table.h"
#include "tests/support/harness.h"
#include "util/hash.h"

#define SIGNOFF ON_SIM "scanscope signoff --primitive scan --type i32 --op sum --n 2^10,2^16 "

enum { SMS = 132, DRAWS = 200 };

/* A try goes wrong with the first chance if it has a faulty part in it, and else with the second. */
static Blame blame_of_rounds(Random *random, const bool faulty[PART_COUNT], const double chances[2], uint32_t rounds,
                             bool named[PART_COUNT]) {
    List wrong = {0};
    uint32_t sm_at[SMS] = {0};
    for (uint32_t round = 0; round < rounds; ++round) {
        for (uint32_t sm = 0; sm < SMS; ++sm) {
            const uint32_t place = random_below(random, sm + 1);
            sm_at[sm] = sm_at[place];
            sm_at[place] = sm;
        }
        for (uint32_t place = 0; place < SMS; ++place) {
            const WrongTry try = {{sm_at[place], FIRST_PLACE + place}};
            if (random_below(random, 1000000) < 1e6 * chances[!faulty[try.parts[0]] && !faulty[try.parts[1]]]) {
                assert_true(LIST_ADD(&wrong, try, &(Error){0}));
            }
        }
    }
    const Blame blame = blame_assign(&wrong, SMS, named);
    list_free(&wrong);
    return blame;
}

TEST(faulty_sms_and_places_are_named_and_no_other) {
    Random random = {1};
    for (uint32_t draw = 0; draw < DRAWS; ++draw) {
        bool faulty[PART_COUNT] = {false};
        bool named[PART_COUNT];
        for (uint32_t i = 0; i <= draw % 20; ++i) {
            const bool is_place = draw % 3 == 0 || (draw % 3 == 1 && random_below(&random, 2) == 0);
            faulty[(is_place ? FIRST_PLACE : 0) + random_below(&random, SMS)] = true;
        }
        assert_int_equal(blame_of_rounds(&random, faulty, (double[]){1, 0}, 10, named), BLAME_PARTS);
        assert_memory_equal(named, faulty, sizeof named);
    }
}

TEST(a_fault_that_seldom_shows_still_names_its_sm) {
    Random random = {2};
    for (uint32_t draw = 0; draw < DRAWS; ++draw) {
        bool faulty[PART_COUNT] = {false};
        bool named[PART_COUNT];
        faulty[random_below(&random, SMS)] = true;
        assert_int_equal(blame_of_rounds(&random, faulty, (double[]){0.06, 0}, 256, named), BLAME_PARTS);
        assert_memory_equal(named, faulty, sizeof named);
    }
}

TEST(a_fault_of_all_alike_names_no_part_however_rare) {
    static const double chances[] = {0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.75, 0.9, 1};
    Random random = {3};
    for (uint32_t draw = 0; draw < 5 * DRAWS; ++draw) {
        const double chance = chances[draw % COUNT_OF(chances)];
        bool named[PART_COUNT];
        const Blame blame =
            blame_of_rounds(&random, (bool[PART_COUNT]){false}, (double[]){0, chance}, draw % 2 == 0 ? 10 : 32, named);
        assert_int_not_equal(blame, BLAME_PARTS);
        assert_true(chance < 0.1 || blame == BLAME_EVERYWHERE);
    }
}

TEST(ranges_join_and_come_back_from_their_cell) {
    Ranges ranges = {0};
    Ranges read = {0};
    for (uint64_t i = MOST_RANGES + 1; i > 0; --i) {
        ranges_add(&ranges, (Range){i * i << 20, (i * i << 20) + 4});
    }
    ranges_add(&ranges, (Range){(9 << 20) + 100, (9 << 20) + 104});
    Text cell = ranges_cell(&ranges);
    assert_contains(text_string(&cell), "0x100000-0x400003 0x900000-0x900067 0x1000000-0x1000003 ");
    ranges_read(&read, text_string(&cell));
    assert_int_equal(read.count, MOST_RANGES);
    assert_memory_equal(read.ranges, ranges.ranges, MOST_RANGES * sizeof(Range));
    text_free(&cell);
}

TEST(each_faulty_part_is_named_with_its_evidence) {
    static const struct {
        const char *flaws, *verdict, *diagnosis, *sms, *words;
    } cards[] = {{"", "PASS", "", "", ""},
                 {"flips=5", "FAIL", "sms", "5", "the fault lies with SM 5, by 7 of 14 tests"},
                 {"stuck=1000000", "FAIL", "addresses", "", "(1.0 KiB, 976.6 KiB into what was checked)"},
                 {"stuck=8,flips=0", "FAIL", "sms addresses", "0", "; and with addresses"},
                 {"traps=3", "FAIL", "sms", "3", "SM 3 broke down when running alone"},
                 {"garbles=7", "FAIL", "sms", "7", "in the ordering test by fences, 15 of 240 tries"},
                 {"link=2", "FAIL", "sms", "2 3", "1 of 240 tries"},
                 {"wrong", "FAIL", "everywhere", "", "probably the software's"},
                 {"faults", "FAIL", "everywhere", "", "3 SMs in turn broke down"},
                 {"wrong,ecc", "FAIL", "everywhere", "", "and the card reports a hardware error"},
                 {"absent=4", "INCOMPLETE", "", "", "only 15 of its 16 SMs ran every test, and not these: 4"},
                 {"wrong,grave", "FAIL", "everywhere", "", "and the card reports a hardware error"},
                 {"flips=3,snaps", "FAIL", "sms", "3", "; an NVLink went down"},
                 {"flips=5,traps=9", "FAIL", "sms", "5 9", "with SM 5; bit 12 was wrong both ways; SM 9 broke down"},
                 {"flips=9,link=3", "FAIL", "sms", "3 4 9", "SMs 3 and 4, which fail only together"},
                 {"flips=5,quits", "FAIL", "unclear", "", "the test was cut short"},
                 {"hogged", "INCOMPLETE", "", "", "only 46.8% of its memory was checked, and 50.0% was free"},
                 {"orderly", "PASS", "", "", ""}};
    char setting[1024] = "";
    for (size_t i = 0; i < COUNT_OF(cards); ++i) {
        APPEND(setting, "SIM_CARD_%zu=sms=16,%s ", i, cards[i].flaws);
    }
    (void)expect_exit(1, "SIM_GPUS=%zu %s" SIGNOFF "--output s", COUNT_OF(cards), setting);
    Table table = read_table("s/devices.csv");
    CardMap map;
    for (size_t i = 0; i < COUNT_OF(cards); ++i) {
        assert_contains(table_get(&table, i, COLUMN_DETAIL), cards[i].words);
        assert_string_equal(table_get(&table, i, COLUMN_VERDICT), cards[i].verdict);
        assert_string_equal(table_get(&table, i, COLUMN_DIAGNOSIS), cards[i].diagnosis);
        assert_string_equal(table_get(&table, i, COLUMN_SUSPECT_SMS), cards[i].sms);
    }
    assert_true(table_is(&table, 0, COLUMN_SMS_CHECKED, "16") && table_real(&table, 0, COLUMN_MEMORY_CHECKED) > 90);
    assert_contains(table_get(&table, 2, COLUMN_DETAIL), "bit 9 was wrong, always as 1");
    assert_contains(table_get(&table, COUNT_OF(cards) - 1, COLUMN_NOTES), "without fences no message was out of order");
    assert_true(card_map(&table, 2, &map) && map.memory[15] == SPOT_SUSPECT && map.memory[14] == SPOT_SOUND);
    assert_true(card_map(&table, 10, &map) && map.sms[4] == SPOT_UNCHECKED && map.sms[5] == SPOT_SOUND);
    assert_contains(expect_exit(0, "cat s/report.html").out, "<title>SM 5: suspect</title>");
    (void)expect_exit(0, "scanscope show s --format html | cmp - s/report.html");
    table_free(&table);
}

TEST(a_kernel_that_failed_is_tried_on_each_sm) {
    (void)expect_exit(1, "SIM_GPUS=1 SIM_CARD_0=decays " SIGNOFF "--soak 1 --output decayed");
    assert_contains(expect_exit(0, "cat decayed/devices.csv").out, "no part of the card was found at fault");
    assert_contains(expect_exit(0, "tail -1 decayed/parts.csv").out, ",arithmetic,");
}

TEST(a_card_that_has_lost_sms_fails) {
    (void)expect_exit(0, "SIM_GPUS=1 SIM_CARD_0=sms=4 " SIGNOFF "--output four");
    assert_contains(expect_exit(1, "SIM_GPUS=1 SIM_CARD_0=sms=3 " SIGNOFF "--expect four").out, "has 3 SMs, and had 4");
}

TEST(a_folder_answers_for_its_parts) {
    static const char *const edits[] = {"2,$d", "$d", "3s/,PASS,/,SKIP,/", "2s/,4,0,2,/,4,0,1,/",
                                        "2s/,4,0,2,/,4,1,2,/"};
    (void)expect_exit(1, "SIM_GPUS=1 SIM_CARD_0=sms=8,flips=1 " SIGNOFF "--output bad");
    (void)expect_exit(0, "SIM_GPUS=1 " SIGNOFF "--soak 0.5 --output good");
    Table soak = read_table("good/soak.csv");
    assert_in_range(table_real(&soak, soak.rows - 1, COLUMN_MEMORY_CHECKED), 85, 100);
    table_free(&soak);
    assert_contains(expect_exit(1, "sed -i '2s/,FAIL,/,PASS,/' bad/devices.csv; scanscope show bad").out,
                    "its row has a diagnosis");
    for (size_t i = 0; i < COUNT_OF(edits); ++i) {
        assert_contains(
            expect_exit(3, "rm -rf e; cp -r good e; sed -i '%s' e/parts.csv; scanscope show e", edits[i]).out,
            "parts.csv does not bear out");
    }
    expect_refusal(2, "rm good/parts.csv; scanscope show good", "parts.csv");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faulty_sms_and_places_are_named_and_no_other),
        cmocka_unit_test(a_fault_that_seldom_shows_still_names_its_sm),
        cmocka_unit_test(a_fault_of_all_alike_names_no_part_however_rare),
        cmocka_unit_test(ranges_join_and_come_back_from_their_cell),
        cmocka_unit_test(each_faulty_part_is_named_with_its_evidence),
        cmocka_unit_test(a_kernel_that_failed_is_tried_on_each_sm),
        cmocka_unit_test(a_card_that_has_lost_sms_fails),
        cmocka_unit_test(a_folder_answers_for_its_parts),
    };
    return RUN_TESTS(tests);
}
