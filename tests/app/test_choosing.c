/* Pickers, the : line, completion, and the command that a view stands for. */
#include "tests/support/tmux.h"
#include "tuning/problem/sm.h"

/* Space, at most three characters, and Enter. */
static void expect_reached(const char *name, const char *header) {
    for (size_t length = MIN(strlen(name), 3), at = 0; at + length <= strlen(name); ++at) {
        const ShortText part = short_printf("%.*s", (int32_t)length, name + at);
        (void)expect_exit(0, TMUX "send-keys Space \\; send-keys -l %s", part.text);
        const char *const list = strstr(await_screen(short_printf("anything: %s_", part.text).text), " to choose from");
        const char *const line = strstr(list, "\n>") + 1;
        const ShortText first = short_printf("%.*s ", (int32_t)strcspn(line, "\n"), line);
        if (strstr(first.text, short_printf(" %s ", name).text) != NULL) {
            (void)press("Enter", header);
            return;
        }
        (void)press("Escape", "q quit");
    }
    fail_msg("%s takes more than five keys", name);
}

TEST(any_sm_type_or_primitive_takes_five_keys_at_most) {
    (void)start("", "");
    for (uint32_t i = 0; i < sm_known_count(); ++i) {
        expect_reached(short_printf("%u", sm_known_at(i)).text, short_printf("  sm_%u ", sm_known_at(i)).text);
    }
    for (Type type = 0; type < TYPE_COUNT; ++type) {
        expect_reached(type_info(type)->name, short_printf(" scan %s ", type_info(type)->name).text);
    }
    for (Primitive primitive = PRIMITIVE_COUNT; primitive-- > 0;) {
        const char *const name = names_at(&PRIMITIVE_NAMES, primitive);
        expect_reached(name, short_printf("\n %s i32", name).text);
    }
}

TEST(every_field_has_a_picker) {
    write_text("my op.c", "item identity(void) { return 0; }\nitem combine(item x, item y) { return x | y; }\n");
    (void)start("TERM=xterm-256color", "");
    (void)click(7, 1, "Choose the type:");
    (void)press("u 8 Enter", " scan u8 sum  n");
    (void)press("Space 'out i64' Enter Space incl Enter", "scan u8 to i64 sum inclusive  n");
    (void)press("Space 'initial oth' Enter 7 Enter", "inclusive from 7  n");
    assert_contains(press("Space 'initial oth' Enter abc Enter", "--init: "), "from 7 ");
    (void)press("Space 12345 Enter", "n = 12345 ");
    (void)press("Space 'size oth' Enter 1e6 Enter", "n = 1000000 ");
    (void)press("Space 'out none' Enter Space 'file oth' Enter my Tab", "my op.c_");
    (void)press("Enter", "scan u8 file my");
    (void)press("Space max Enter Space select Enter", "select u8 by flags");
    (void)click(14, 1, "Choose the where predicate:");
    (void)press("'x > 3' Enter", "select u8 where x > 3");
    (void)press("Space rle Enter Space 'run 256' Enter", "rle u8, i32 lengths (runs to 256)");
    (void)press("Space bool Enter", "rle takes no bool");
    (void)press("Space generic Enter", "generic.csv");
    (void)press("Space zzz Enter", "Nothing is called 'zzz'");
    (void)click(70, 0, "the CPU emulator, which verifies");
}

TEST(the_recorded_comparison_is_that_of_the_chosen_primitive) {
    (void)start("", "--primitive partition");
    assert_contains(press("3 r", "Recorded on"), "partition");
}

TEST(a_tree_is_asked_again_about_a_conversion) {
    fake_tree("t", "11 107");
    (void)start("", "");
    (void)press("Space 'tree oth' Enter t Enter", "  cub 3.6.0");
    (void)press("Space 'out i64' Enter", "scan i32 to i64");
    (void)await_screen("policy        lookback:threads=128,items=7");
    (void)press("Space scanscope Enter", "sm_90  scanscope");
}

TEST(the_colon_line_completes_remembers_and_refuses) {
    (void)start("XDG_CACHE_HOME=$PWD/cache", "");
    (void)press("-- : --pri Tab", ":--primitive _");
    assert_contains(press("sca Tab", "2 to choose from"), "scan_by_key");
    (void)press("-- Tab Tab ' --key-type i8 --sm 100' Enter", "scan_by_key i32 by i8 sum  n = 2^24  sm_100");
    (void)press("-- : '--length-type i64' Enter", "--length-type: no effect while the primitive is scan_by_key");
    (void)press("-- : '--sm 42' Enter", "42 is older than sm_75");
    (void)press("-- : '--where $(touch ran)' Enter", "this is no shell");
    assert_false(file_exists("ran"));
    (void)press(": 'verify --output x.csv' Enter", "--output works only from a shell");
    (void)press(": 'policy --explain' Enter", "the screen does not take --explain");
    (void)press(": reset Enter", "scan_by_key i32 by i32 sum");
    (void)press(": q Enter", "restored, status 0");
    (void)start("XDG_CACHE_HOME=$PWD/cache", "");
    (void)press(": Up Up Up", ":policy --explain_");
}

/* What `$` shows is run in a shell, and must write what the view exports. */
static void expect_command_gives_export(const char *which) {
    write_text("page.txt", press(short_printf("e %s C-u seen.csv Enter '$'", which).text, "The same from a shell"));
    (void)press("Escape", "q quit");
    (void)expect_exit(0,
                      "sed -n '/^scanscope /,/^$/p' page.txt | sed '$d' | sed '$s/$/ --output ran.csv/' > page.sh && "
                      "SCANSCOPE_DRIVER=/absent sh page.sh && sed -i 's/,20[-0-9T:]*Z,/,/' seen.csv ran.csv && "
                      "cmp seen.csv ran.csv && rm seen.csv");
}

TEST(the_command_on_show_gives_the_same_rows) {
    (void)start("", "");
    expect_command_gives_export("");
    (void)press("-- : \"--primitive select --where 'x < 7' --profile generic --seed 5\" Enter m", "sm_86");
    expect_command_gives_export("");
    (void)press("-- : '--n 5000' Enter V", "Finished: ");
    expect_command_gives_export("all Enter");
    (void)press(": 'verify --primitive rle --type i16 --n 99 --algorithm lookback --length-type i64' Enter",
                "rle i16, i64 lengths");
    (void)await_screen("Finished: 5 passed");
    expect_command_gives_export("all Enter");
    (void)press("r '$'", "The rows on show were recorded");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_sm_type_or_primitive_takes_five_keys_at_most),
        cmocka_unit_test(every_field_has_a_picker),
        cmocka_unit_test(the_recorded_comparison_is_that_of_the_chosen_primitive),
        cmocka_unit_test(a_tree_is_asked_again_about_a_conversion),
        cmocka_unit_test(the_colon_line_completes_remembers_and_refuses),
        cmocka_unit_test(the_command_on_show_gives_the_same_rows),
    };
    return cmocka_run_group_tests(tests, harness_begin, end_tmux);
}
