/* What each command is for, and the text of --help. */
#include "tui/cli/options.h"

#include <ctype.h>

const Command COMMANDS[COMMAND_COUNT] = {
    [COMMAND_SCREEN] =
        {"", "", "the interactive application",
         "  scanscope\n  scanscope --device emu --sm 86\n  scanscope saved.csv\n  scanscope before.csv after.csv\n"},
    [COMMAND_DEVICES] = {"devices", "", "GPUs, the driver, NVRTC and CUPTI, and what is missing",
                         "  scanscope devices\n"},
    [COMMAND_POLICY] =
        {"policy", "", "which policy is selected, and why; needs no GPU",
         "  scanscope policy --primitive scan --type f32 --sm 107 --explain\n"
         "  scanscope policy --sm 100,107 --differences\n"
         "  scanscope policy --cmp-profile new.csv\n  scanscope policy --cccl cccl/ --sm 100,107 --differences\n"
         "  scanscope policy --primitive rle --type i8 --resources\n"},
    [COMMAND_VERIFY] =
        {"verify", "", "checks the kernels' results against a CPU reference",
         "  scanscope verify\n  scanscope verify --level full --output signoff.csv\n"
         "  scanscope verify --device emu --primitive scan --type i32 --policy lookahead:warps=4,items=79\n"},
    [COMMAND_COMPARE] = {"compare", "", "times contestants against each other with CUPTI",
                         "  scanscope compare --primitive scan --output scan.csv\n"
                         "  scanscope compare --ref cub --cmp selected --n 2^28\n"
                         "  scanscope compare --ref-profile old.csv --cmp-profile new.csv --format md\n"},
    [COMMAND_RUN] =
        {"run", "", "runs one primitive on your data",
         "  scanscope run --inclusive --input values.csv\n  scanscope run --primitive rle --input keys.npy\n"
         "  scanscope run --input mask.npy --out-type i64 --output offsets.npy\n"},
    [COMMAND_TUNE] = {"tune", "", "searches our kernels' policies or CUB's, and saves the winners in a profile",
                      "  scanscope tune\n  scanscope tune --primitive rle --type i8 --max-run 4,64 --budget 30\n"
                      "  scanscope tune --primitive scan --profile generic --output new-gpu.csv\n"
                      "  scanscope tune --cccl cccl/ --primitive scan --type i8 --output mine.csv --format cpp\n"
                      "  scanscope tune --input keys.npy --primitive rle\n"},
    [COMMAND_DIFF] = {"diff", " OLD NEW", "compares two saved results",
                      "  scanscope diff before.csv after.csv --fail-on-slow\n"},
    [COMMAND_REVIEW] =
        {"review", "", "what a change to CUB or to a profile selects, whether it is right, and how fast",
         "  scanscope review --ref-cccl cccl@main --cmp-cccl cccl --output review/\n"
         "  scanscope review --ref-cccl main/ --cmp-cccl mine/ --primitive scan,radix_sort --fail-on-change\n"
         "  scanscope review --bisect --ref-cccl cccl@v3.3.4 --cmp-cccl cccl@main --primitive scan --type f16\n"
         "  scanscope review --cmp-profile new.csv\n"},
    [COMMAND_WHY] = {"why", "", "what bounds each contestant, from hardware counters and a trace",
                     "  scanscope why --primitive rle --type i8 --ref cub --cmp selected\n"
                     "  scanscope why --n 2^26 --policy lookahead:warps=8,items=32 --trace trace.json\n"
                     "  scanscope why --cccl cccl/ --type i8 --output why.csv\n"},
    [COMMAND_SIGNOFF] = {"signoff", "", "checks, times and soaks every GPU at once, and gives each a verdict",
                         "  scanscope signoff --output node7/\n"
                         "  scanscope signoff --soak 10m --expect last-month/ --output today/\n"
                         "  scanscope signoff --device 0,1 --level full\n"},
    [COMMAND_SHOW] = {"show", " FILE | FOLDER...", "writes a saved result in another format, or joins sign-offs",
                      "  scanscope show scan.csv --output scan.html\n"
                      "  scanscope show cluster/*/ --output cluster.html\n"},
};

const FlagGroup FLAG_GROUPS[] = {
    {"Everyday",
     "--primitive --type --n --sm --level --ref --cmp --input --soak --explain --summary --output --format --device"},
    {"The problem",
     "--op --key-type --length-type --out-type --inclusive --init --deterministic --where --where-second "
     "--op-file --tolerance"},
    {"Its data", "--max-run --keep --segments --random --offset --cache --seed --keys --flags --offsets --key-column "
                 "--flag-column --value-column"},
    {"Whose kernels, and which policy", "--cccl --source --engine --algorithm --policy --profile --model"},
    {"The two sides of a comparison", "--ref-cccl --cmp-cccl --ref-profile --cmp-profile --ref-policy --cmp-policy "
                                      "--ref-source --cmp-source --ref-sm --cmp-sm"},
    {"What to look at",
     "--differences --resources --check --classes --case --repro --trace --also --bisect --expect --cards"},
    {"For scripts", "--fail-fast --fail-on-slow --fail-on-change --threshold --budget --timeout"},
    {"Seldom needed", "--newest-nvcc --kernels --ascii --help --version"},
    {NULL, NULL}};

static void put_commands(Text *out) {
    static const struct {
        const char *heading;
        CommandId commands[4];
    } groups[] = {{"Everyday", {COMMAND_SCREEN, COMMAND_POLICY, COMMAND_VERIFY, COMMAND_COMPARE}},
                  {"Whole jobs", {COMMAND_REVIEW, COMMAND_SIGNOFF, COMMAND_WHY, COMMAND_TUNE}},
                  {"Files and the machine", {COMMAND_RUN, COMMAND_SHOW, COMMAND_DIFF, COMMAND_DEVICES}}};
    _Static_assert(COUNT_OF(groups) * COUNT_OF(groups[0].commands) == COMMAND_COUNT, "each command is in a group");
    for (size_t i = 0; i < COUNT_OF(groups); ++i) {
        text_printf(out, "\n%s:\n", groups[i].heading);
        for (size_t j = 0; j < COUNT_OF(groups[i].commands); ++j) {
            const CommandId id = groups[i].commands[j];
            text_printf(out, "  %-10s%s\n", id == COMMAND_SCREEN ? "(none)" : COMMANDS[id].name, COMMANDS[id].purpose);
        }
    }
}

/* With `names_only`, the flags share wrapped lines. */
static void put_group(const FlagGroup *group, CommandId command, bool names_only, Text *out) {
    enum { WIDTH = 80 };
    const char *names = group->flags;
    size_t line = SIZE_MAX; /* where the last one starts */
    ShortText name;
    while (text_split(&names, " ", name.text, sizeof name.text)) {
        const Flag *const flag = options_find_flag(name.text, command, &(Error){0});
        if (flag == NULL) {
            continue;
        }
        if (line == SIZE_MAX) {
            text_printf(out, "\n%s:", group->heading);
        }
        if (line == SIZE_MAX || !names_only || out->length - line + strlen(flag->name) >= WIDTH) {
            line = out->length;
            text_put(out, "\n ");
        }
        const ShortText usage = short_printf("%s %s", flag->name, flag->value != NULL ? flag->value : "");
        text_printf(out, " %-*s%s", names_only ? 0 : 22, names_only ? flag->name : usage.text,
                    names_only ? "" : flag->help);
    }
    text_put(out, line != SIZE_MAX ? "\n" : "");
}

void options_help(CommandId command, Text *out) {
    if (command == COMMAND_SCREEN) {
        text_put(out,
                 "Usage: scanscope [COMMAND | SAVED-RESULTS] [FLAGS]\n\nInspects, verifies, times and tunes GPU scan "
                 "and its relatives.\n");
        put_commands(out);
        text_put(out, "\n`scanscope COMMAND --help` explains a command's flags. The screen takes these of them:\n");
    } else {
        text_printf(out, "Usage: scanscope %s%s [FLAGS]\n\n%c%s. A LIST %s.\n", COMMANDS[command].name,
                    COMMANDS[command].operands, toupper(*COMMANDS[command].purpose), COMMANDS[command].purpose + 1,
                    command == COMMAND_RUN ? "is one value here" : "takes commas, or `all`");
    }
    for (const FlagGroup *group = FLAG_GROUPS; group->heading != NULL; ++group) {
        put_group(group, command, command == COMMAND_SCREEN && group[1].heading != NULL, out);
    }
    text_printf(out, "\nExamples:\n%s\nExit status: " EXIT_STATUS_HELP "\n", COMMANDS[command].examples);
}
