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

void options_help(CommandId command, Text *out) {
    if (command == COMMAND_SCREEN) {
        text_put(out,
                 "Usage: scanscope [COMMAND | SAVED-RESULTS] [FLAGS]\n\nInspects, verifies, times and tunes GPU scan "
                 "and its relatives.\n\nCommands:\n");
        for (CommandId id = 0; id < COMMAND_COUNT; ++id) {
            text_printf(out, "  %-10s%s\n", id == COMMAND_SCREEN ? "(none)" : COMMANDS[id].name, COMMANDS[id].purpose);
        }
        text_put(out, "\n`scanscope COMMAND --help` lists a command's flags. Those of the application:\n");
    } else {
        text_printf(out, "Usage: scanscope %s%s [FLAGS]\n\n%c%s.\n\nFlags (a LIST %s):\n", COMMANDS[command].name,
                    COMMANDS[command].operands, toupper(*COMMANDS[command].purpose), COMMANDS[command].purpose + 1,
                    command == COMMAND_RUN ? "is one value here" : "takes commas, or `all`");
    }
    for (const Flag *flag = FLAGS; flag->name != NULL; ++flag) {
        if (flag_applies(flag, command)) {
            ShortText usage;
            FORMAT(usage.text, "%s %s", flag->name, flag->value != NULL ? flag->value : "");
            text_printf(out, "  %-22s%s\n", usage.text, flag->help);
        }
    }
    text_printf(out, "\nExamples:\n%s\nExit status: " EXIT_STATUS_HELP "\n", COMMANDS[command].examples);
}
