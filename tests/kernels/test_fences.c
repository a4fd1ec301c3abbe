/* Every fence, barrier, wait and arrival of a primitive is needed: without any one, `verify` fails on the emulator.
 * They are found in the source, and tried on the small policies that the quick level adds. One copy of the source has
 * a switch at each, so a kernel is compiled once for them all.
 * The sample is the ring and its copies, in scans. SCANSCOPE_TEST_LONG tries every one. */
#include "engine/compile/sources.h"
#include "engine/request/replay.h"
#include "tests/mutation/mutants.h"
#include "tests/support/harness.h"
#include "util/memory.h"

/* It goes before config.h. A switch that is reached leaves a file. */
#define SWITCHES                                                                                                       \
    "#ifndef SS_SITE\n"                                                                                                \
    "#define SS_SITE(number, call) (is_removed(number, \"reached/\" #number) ? (void)0 : (void)call)\n"                \
    "char *getenv(const char *); int atoi(const char *), creat(const char *, unsigned), close(int);\n"                 \
    "__attribute__((no_sanitize_thread)) static int is_removed(int number, const char *mark) {\n"                      \
    "    static char state[1000];\n"                                                                                   \
    "    if (state[number] == 0) {\n"                                                                                  \
    "        close(creat(mark, 0600));\n"                                                                              \
    "        state[number] = number == atoi(getenv(\"REMOVED\")) ? 2 : 1;\n"                                           \
    "    }\n"                                                                                                          \
    "    return state[number] == 2;\n"                                                                                 \
    "}\n"                                                                                                              \
    "#endif\n"

typedef struct {
    const Mutant *removal;
    uint32_t line;
    bool reached, needed;
} Site;

static Sources sources;
static List mutants, sites;
static bool tries_all;

static ShortText callee_of(const Mutant *mutant) {
    const char *call = mutant->source + mutant->offset;
    const size_t length = strspn(call, "abcdefghijklmnopqrstuvwxyz_0123456789");
    const bool is_dropped_call = mutant->replacement[0] == '\0' && call[length] == '(' && call[mutant->length] == ';';
    return short_printf("%.*s", is_dropped_call ? (int32_t)length : 0, call);
}

static bool is_named_as_ordering(const char *name) {
    static const char *const endings[] = {"_fence", "_sync", "_wait", "_arrive"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(endings) && strrchr(name, '_') != NULL; ++i) {
        found |= strcmp(strrchr(name, '_'), endings[i]) == 0;
    }
    return found;
}

/* By its name, or because the function has no statement but such calls. */
static bool only_orders(const char *name) { // NOLINT(misc-no-recursion): the kernels have no recursion
    bool any = false;
    for (size_t i = 0; i < mutants.count && *name != '\0' && !is_named_as_ordering(name); ++i) {
        const Mutant *const mutant = LIST_AT(&mutants, const Mutant, i);
        if (strcmp(mutant->function.text, name) == 0 && strstr(mutant->change, " => ];") != NULL) {
            if (!only_orders(callee_of(mutant).text)) {
                return false;
            }
            any = true;
        }
    }
    return any || is_named_as_ordering(name);
}

static bool is_in_sample(const Mutant *removal) {
    return strcmp(removal->file, "pipelines/ring.h") == 0 || strcmp(removal->file, "pipelines/lookahead_copy.h") == 0;
}

/* A wait that holds a role back so that the kernel runs faster has this comment, and changes no result. */
static bool is_for_speed(const Mutant *removal) {
    static const char mark[] = "; /* only for speed */";
    return strncmp(removal->source + removal->offset + removal->length, mark, strlen(mark)) == 0;
}

static void find_sites(void) {
    Error error;
    for (uint32_t i = 0; i < sources.count; ++i) {
        const char *const name = sources.names[i];
        const bool is_of_primitives = strstr(name, "intrinsics/") != name && strstr(name, "cub_calls/") != name &&
                                      strstr(name, "probes/") != name;
        assert_true(!is_of_primitives || mutants_of(name, sources.texts[i], &mutants, &error));
    }
    for (size_t i = 0; i < mutants.count; ++i) {
        Site site = {LIST_AT(&mutants, const Mutant, i), 1};
        if ((tries_all || is_in_sample(site.removal)) && only_orders(callee_of(site.removal).text) &&
            !is_for_speed(site.removal)) {
            for (size_t at = 0; at < site.removal->offset; ++at) {
                site.line += site.removal->source[at] == '\n';
            }
            LIST_PUSH(&sites, site);
        }
    }
}

static void write_switched(const char *name, const char *source) {
    Text text = {0};
    size_t copied = 0;
    text_put(&text, strcmp(name, "config.h") == 0 ? SWITCHES : "");
    for (size_t number = 0; number < sites.count; ++number) {
        const Mutant *const removal = LIST_AT(&sites, const Site, number)->removal;
        if (removal->source == source) {
            text_add(&text, source + copied, removal->offset - copied);
            text_printf(&text, "SS_SITE(%zu, %.*s)", number, (int32_t)removal->length, source + removal->offset);
            copied = removal->offset + removal->length;
        }
    }
    if (text.length > 0) {
        text_put(&text, source + copied);
        write_text(path_join("switched", name).text, text_string(&text));
    }
    text_free(&text);
}

static int set_up(void **state) {
    const int status = harness_begin(state);
    Error error;
    assert_true(sources_load(&sources, NULL, &error) && sources_write(&sources, "switched", &error));
    tries_all = getenv("SCANSCOPE_TEST_LONG") != NULL;
    find_sites();
    for (uint32_t i = 0; i < sources.count; ++i) {
        write_switched(sources.names[i], sources.texts[i]);
    }
    return status;
}

static int tear_down(void **state) {
    list_free(&sites);
    list_free(&mutants);
    sources_free(&sources);
    return harness_end(state);
}

#define VERIFY "scanscope verify --device emu --kernels switched --fail-fast --output out.csv"

/* The run with nothing removed shows which sites the kernel reaches, and that it passes with them all. */
static void try_variety(Primitive primitive, const Variety *variety) {
    const Problem problem = settings_problem(primitive, variety->settings);
    Text flags = {0};
    replay_put_problem(&flags, &problem, ROLE_KIND);
    replay_put_flag(&flags, "--policy", variety->policy);
    (void)expect_exit(0, "rm -rf reached && mkdir reached && REMOVED=-1 " VERIFY "%s && mv reached all_reached",
                      text_string(&flags));
    for (size_t number = 0; number < sites.count; ++number) {
        Site *const site = LIST_AT(&sites, Site, number);
        if (site->needed || !file_exists(short_printf("all_reached/%zu", number).text)) {
            continue;
        }
        const Ran ran = shell("REMOVED=%zu " VERIFY "%s", number, text_string(&flags));
        assert_in_range(ran.status, 0, 1);
        site->reached = true;
        site->needed = ran.status == 1;
        if (site->needed) {
            Table table = read_table("out.csv");
            size_t row = 0;
            while (table_is(&table, row, COLUMN_STATUS, "PASS") || table_is(&table, row, COLUMN_STATUS, "SKIP")) {
                ++row;
            }
            print_message("without %s:%u %s, %s of%s: %s\n", site->removal->file, site->line,
                          callee_of(site->removal).text, table_get(&table, row, COLUMN_CASE), text_string(&flags),
                          table_get(&table, row, COLUMN_DETAIL));
            table_free(&table);
        }
    }
    (void)expect_exit(0, "rm -r all_reached");
    text_free(&flags);
}

static size_t count_open(void) {
    size_t open = 0;
    for (size_t number = 0; number < sites.count; ++number) {
        open += !LIST_AT(&sites, const Site, number)->needed;
    }
    return open;
}

/* NULL past the last. */
static const Variety *variety_at(Primitive primitive, size_t index) {
    for (const Variety *variety = PRIMITIVES[primitive]->varieties; variety->policy != NULL; ++variety) {
        const bool in_sample = !primitive_compacts(primitive) && strstr(variety->policy, "lookahead") != NULL;
        if ((tries_all || in_sample) && index-- == 0) {
            return variety;
        }
    }
    return NULL;
}

/* The primitives take turns, since their kernels differ most. */
TEST(each_is_needed) {
    assert_true(sites.count > 0);
    for (size_t index = 0, tried = 1; tried > 0; ++index) {
        tried = 0;
        for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT && count_open() > 0; ++primitive) {
            if (variety_at(primitive, index) != NULL) {
                try_variety(primitive, variety_at(primitive, index));
                ++tried;
            }
        }
    }
    for (const Site *site = sites.items; site < LIST_AT(&sites, const Site, sites.count); ++site) {
        if (!site->needed) {
            print_message("%s:%u %s is %s\n", site->removal->file, site->line, callee_of(site->removal).text,
                          site->reached ? "not needed by any case" : "not reached");
        }
    }
    assert_int_equal(count_open(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_is_needed)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
