/* Holds our limit on a compacting tile to what a tree's own agents take, for seeded policies on both sides of it. No
 * GPU is needed. tiles CCCL-FOLDER SEED      the tree is CCCL 3.6, whose private types tiles.cuh names */
#include "engine/engines/cub/entries.h"
#include "engine/engines/cub/nvcc.h"
#include "tests/support/harness.h"
#include "tuning/problem/axes.h"
#include "util/hash.h"
#include "util/tool.h"

#include <stdio.h>

enum { SAMPLES = 160 };

typedef struct {
    Problem problem;
    FullPolicy policy;
    Called called;
    bool fits;
} Sample;

static bool fits(const Sample *sample) {
    const PolicyText extra = full_policy_extra(&CUB_KNOBS, &sample->policy, sample->problem.primitive);
    const CppCall call = cpp_call_of(&sample->problem, sample->called);
    return cub_keeps_tile(&call, &(CppBranch){90, sample->policy.policy, extra.text}, &(Error){0});
}

static bool list_problems(Primitive primitive, List *problems, Error *error) {
    Axes axes = {0};
    axes_set(&axes, FIELD_PRIMITIVE, primitive);
    axes_default(&axes, FIELD_TYPE, "all,u8+u8+u8,f32+f32+f32,u8+f64,f64+f64+f64,f64+f64+f64+f64");
    axes_sweep_kinds(&axes);
    return axes_problems(&axes, problems, error);
}

/* The most items that we accept, or one more. */
static Sample draw(const List *problems, bool past, Random *random) {
    Sample sample = {*LIST_AT(problems, const Problem, random_below(random, (uint32_t)problems->count)),
                     {{ALGORITHM_LOOKBACK}, full_policy(&CUB_KNOBS, (Policy){0}, "").own},
                     (Called)random_below(random, 2)};
    LookbackPolicy *const part = &sample.policy.policy.lookback;
    *part = (LookbackPolicy){32 * (6 + random_below(random, 27)), 1, (Access)random_below(random, 2)};
    sample.policy.own.values[CUB_KNOB_SCAN_ALGORITHM] = (int32_t)random_below(random, 3);
    while (fits(&sample)) {
        ++part->items;
    }
    part->items -= !past && part->items > 1;
    sample.fits = fits(&sample);
    return sample;
}

static void put_question(const Sample *sample, Text *out) {
    static const char *const scans[] = {"WARP_SCANS", "RAKING", "RAKING_MEMOIZE"};
    const LookbackPolicy *const part = &sample->policy.policy.lookback;
    text_printf(out, "print_fit<%u, %u, cub::BLOCK_LOAD_%s, cub::BLOCK_SCAN_%s>(", part->threads, part->items,
                part->load == ACCESS_DIRECT ? "DIRECT" : "WARP_TRANSPOSE",
                scans[sample->policy.own.values[CUB_KNOB_SCAN_ALGORITHM]]);
    cub_put_call(out, &sample->problem, false, sample->called);
    text_put(out, "{});\n");
}

static bool run_program(const NvccBuild *build, Text *answers, Error *error) {
    return build->built && tool_run((const char *[]){path_join(build->folder, "output").text, NULL}, answers, error);
}

static bool ask_cub(const Cccl *cccl, const Text *questions, Text *answers, Error *error) {
    Sources sources = {0};
    Text settings = {0};
    Text log = {0};
    text_put(&settings, "#define SS_OLDEST_SM 90\n#define SS_NEWEST_SM 90\n");
    cub_put_settings(&settings, (CubNeeds){(1U << PRIMITIVE_COUNT) - 1, .asks = true});
    text_put(&settings, "#include \"" SOURCE_DIR "/tests/toolkits/tiles.cuh\"\n");
    const NvccUnit unit = {cccl,
                           &sources,
                           "ask.cu",
                           "-O0",
                           {"settings.h", "names.h", "questions.h"},
                           {&settings, &(Text){0}, questions},
                           run_program};
    const bool ok = sources_load(&sources, NULL, error) && nvcc_run(&unit, answers, &log, error);
    text_free(&settings);
    text_free(&log);
    sources_free(&sources);
    return ok;
}

int main(int argc, char **argv) {
    static Sample samples[SAMPLES];
    Random random = {0};
    if (argc != 3 || !text_to_u64(argv[2], &random.seed)) {
        (void)fputs("usage: tiles CCCL-FOLDER SEED\n", stderr);
        return 2;
    }
    Cccl cccl;
    Text questions = {0};
    Text answers = {0};
    Error error;
    bool ok = cccl_open(&cccl, argv[1], &error);
    for (uint32_t i = 0, primitive = 0; ok && i < SAMPLES; primitive = (primitive + 1) % PRIMITIVE_COUNT) {
        List problems = {0};
        ok = list_problems((Primitive)primitive, &problems, &error);
        for (uint32_t past = 0; ok && CUB_CALLS[primitive].tile != CUB_TILE_TRANSPOSED && past < 2; ++past) {
            samples[i] = draw(&problems, past != 0, &random);
            put_question(&samples[i++], &questions);
        }
        list_free(&problems);
    }
    ok = ok && ask_cub(&cccl, &questions, &answers, &error);
    uint32_t agreed = 0;
    char *cursor = answers.bytes;
    for (const Sample *sample = samples; ok && sample < samples + SAMPLES; ++sample) {
        const char *const line = text_take_line(&cursor);
        if (line != NULL && (*line == '1') == sample->fits) {
            ++agreed;
        } else {
            (void)printf("%s, %s: we say %d, and CUB %s\n", problem_text(&sample->problem).text,
                         full_policy_text(&CUB_KNOBS, &sample->policy, sample->problem.primitive).text, sample->fits,
                         line != NULL ? line : "nothing");
        }
    }
    (void)printf("tiles: %u of %d agree with CUB%s%s\n", agreed, SAMPLES, ok ? "" : ": ", ok ? "" : error.message);
    text_free(&questions);
    text_free(&answers);
    return agreed != SAMPLES;
}
