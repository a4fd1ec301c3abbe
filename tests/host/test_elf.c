/* The ELF reader, on an object that the host's cc compiles. */
#include "tests/support/harness.h"
#include "util/elf.h"

#include <stdlib.h>

static Elf compile_object(void) {
    Elf elf;
    Error error;
    write_text("unit.c", "const char greeting[] = \"hello\";\n"
                         "int elsewhere(const char *), ping(int);\n"
                         "int leaf(void) { return elsewhere(greeting); }\n"
                         "int pong(int n) { return n > 0 ? ping(n - 1) : leaf(); }\n"
                         "int ping(int n) { return pong(n); }\n"
                         "int alone(void) { return 1; }\n");
    (void)expect_exit(0, "cc -c -O0 -ffunction-sections -fdata-sections unit.c");
    assert_true(elf_read(&elf, "unit.o", &error));
    return elf;
}

TEST(sections_are_found_by_their_whole_name) {
    Elf elf = compile_object();
    const uint32_t greeting = elf_find(&elf, ".rodata.greeting");
    assert_string_equal(elf_name(&elf, greeting), ".rodata.greeting");
    assert_string_equal(elf_contents(&elf, greeting), "hello");
    assert_int_equal(elf_find(&elf, ".rodata.greet"), 0);
    elf_free(&elf);
}

/* `expected` has a 1 for each of the sections below that is reached. */
static void assert_reaches(const Elf *elf, const char *start, const char *expected) {
    static const char *const names[] = {".text.ping", ".text.pong", ".text.leaf", ".rodata.greeting", ".text.alone"};
    bool *const reached = calloc(elf->count, sizeof *reached);
    ShortText found = {""};
    elf_reach(elf, elf_find(elf, start), reached);
    for (size_t i = 0; i < COUNT_OF(names); ++i) {
        APPEND(found.text, "%d", reached[elf_find(elf, names[i])]);
    }
    assert_string_equal(found.text, expected);
    assert_false(reached[SHN_UNDEF]);
    free(reached);
}

TEST(relocations_are_followed_through_circles_and_only_forwards) {
    Elf elf = compile_object();
    assert_reaches(&elf, ".text.ping", "11110");
    assert_reaches(&elf, ".text.leaf", "00110");
    assert_reaches(&elf, ".text.alone", "00001");
    elf_free(&elf);
}

static void assert_refused(const char *path, const char *cause) {
    Elf elf;
    Error error;
    assert_false(elf_read(&elf, path, &error));
    assert_contains(error.message, cause);
    elf_free(&elf);
}

TEST(a_file_that_is_cut_short_or_is_no_elf_is_refused) {
    Elf whole = compile_object();
    const size_t lengths[] = {0, SELFMAG, sizeof(Elf64_Ehdr), whole.bytes.length / 2, whole.bytes.length - 1};
    for (size_t i = 0; i < COUNT_OF(lengths); ++i) {
        assert_true(file_write("cut.o", whole.bytes.bytes, lengths[i], &(Error){0}));
        assert_refused("cut.o", "cut.o is not an ELF object");
    }
    whole.bytes.bytes[EI_MAG1] = 'X';
    assert_true(file_write("other.o", whole.bytes.bytes, whole.bytes.length, &(Error){0}));
    assert_refused("other.o", "other.o is not an ELF object");
    assert_refused("unit.c", "unit.c is not an ELF object");
    assert_refused("absent.o", "cannot read absent.o");
    elf_free(&whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_are_found_by_their_whole_name),
        cmocka_unit_test(relocations_are_followed_through_circles_and_only_forwards),
        cmocka_unit_test(a_file_that_is_cut_short_or_is_no_elf_is_refused),
    };
    return RUN_TESTS(tests);
}
