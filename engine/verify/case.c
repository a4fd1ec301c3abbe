#include "engine/verify/case.h"

#include "engine/verify/high_words.h"
#include "tuning/problem/size.h"
#include "util/hash.h"

#include <inttypes.h>

enum { TINY_SIZES = 34 };

static Plan plan_to_run(const Case *item) {
    return item->placement.in_place && !ENGINES[item->plan.engine]->launches_itself ? plan_in_place(&item->plan)
                                                                                    : item->plan;
}

/* The one whose items have the problem's type. */
static ArrayId swept_input(const Problem *problem) {
    return problem_value_bytes(problem) != 0 ? primitive_values(problem->primitive)
                                             : primitive_keys(problem->primitive);
}

/* The stride is coprime to every sweep's length, so that a short sweep is spread over the long one. */
static void sweep_offsets(Round *round, Trial trial, uint32_t number) {
    const uint32_t step = number * 37;
    const Problem *const problem = &round->plan.problem;
    const uint32_t span = 16 / type_alignment(problem->type);
    const uint32_t output_step = trial == TRIAL_TINY_RANGES ? step : step / span;
    uint32_t *const offsets = round->placement.offsets;
    round->placement.by_members = true;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        if (problem_reads(problem, id)) {
            offsets[id] = id == swept_input(problem) ? step % span : number * 7 % 16;
        } else if (id == primitive_output(problem->primitive, 0)) {
            offsets[id] = output_step % span + (problem_converts(problem) ? number % 16 : 0);
        } else if (primitive_array(problem->primitive, id)->extent != EXTENT_COUNTS) {
            offsets[id] = number % (problem_joins(problem) ? 8 : 4);
        }
    }
    if (trial == TRIAL_TINY_RANGES) {
        round->plan.problem.n = step / span % TINY_SIZES;
    }
}

static void sweep_inits(Problem *problem, uint32_t number, uint64_t random) {
    const Type type = problem_result_type(problem);
    problem->inclusive = number % 2 == 1;
    problem->has_init = true;
    if (!problem_is_plain(problem) && type_has_floats(type)) { /* a special one would leave no single right answer */
        problem->init = item_from_integer(type, (int64_t)(random % 255) - 127);
        return;
    }
    if (type_is_compound(type)) {
        problem->init = item_from_integer(type, (int64_t)random);
        return;
    }
    const Scalar top = scalar_top_bit(type);
    const Scalar bits = random_bits(type, random);
    const Scalar integers[INIT_ROUNDS / 2] = {scalar_mask(type), top, top - 1, bits | top, bits & ~top, top >> 1};
    problem->init = item_of(integers[number / 2]);
    if (type_is_float(type)) { /* -0.0, a negative subnormal, a NaN, the infinities, and every bit of a fraction */
        const Scalar floats[INIT_ROUNDS / 2] = {top,
                                                top | 3,
                                                scalar_mask(type),
                                                scalar_highest(type),
                                                scalar_lowest(type),
                                                scalar_from_real(type, -1e4 / 3)};
        problem->init = item_of(floats[number / 2]);
    }
}

Round case_round(const Case *item, uint32_t number) {
    const uint32_t drawn = item->rounds_dropped + number;
    Round round = {plan_to_run(item), item->data_spec,     item->placement,
                   LAUNCH_PLAIN,      item->rare_path,     hash_at(~item->data_spec.seed, drawn),
                   item->longest_run, item->zeroes_scratch};
    round.data_spec.seed = hash_at(item->data_spec.seed, item->trial == TRIAL_SAME_BITS ? 0 : drawn);
    switch (item->trial) {
    case TRIAL_TINY_RANGES:
    case TRIAL_ALIGNMENTS:
        sweep_offsets(&round, item->trial, number);
        break;
    case TRIAL_INITS:
        sweep_inits(&round.plan.problem, number, round.data_spec.seed);
        round.plan.problem.inclusive &= !item->only_exclusive_inits;
        break;
    case TRIAL_SHARED:
        round.plan = number % 2 == 1 ? item->other : item->plan;
        break;
    case TRIAL_TAG_WRAP: /* several blocks must agree on who wipes */
        round.plan.problem.n =
            number % 2 == 1 ? 2 * (uint64_t)item->plan.geometry.tile_items + 1 : item->plan.problem.n;
        break;
    case TRIAL_SMALL_BETWEEN:
        round.plan.problem.n = number == 1 ? 1 : item->plan.problem.n;
        break;
    case TRIAL_RAGGED:
        round.plan.problem.n =
            number + 2 < item->rounds ? (item->plan.problem.n >> 2 * number) + number : item->rounds - 1 - number;
        break;
    case TRIAL_ROWS:
        round.data_spec.density = drawn;
        break;
    case TRIAL_GRAPH: /* a graph holds the number of segments */
        round.data_spec.segments_seed = item->data_spec.seed;
        round.mode = number == 0 ? LAUNCH_RECORD : LAUNCH_REPLAY;
        break;
    case TRIAL_CONTENDED:
        round.mode = LAUNCH_CONTENDED;
        break;
    case TRIAL_SAME_BITS:
        round.mode = number % 2 == 1 ? LAUNCH_CONTENDED : LAUNCH_PLAIN;
        round.rare_path = number == 0 ? RARE_PATH_NONE : item->rare_path;
        break;
    case TRIAL_PLAIN:
    case TRIAL_OVER_KEYS:
        break;
    }
    round.plan.problem.n = stated_size(&round.plan.stated, round.plan.problem.n);
    return round;
}

void case_keep_to_limits(Case *item, bool is_about_size, bool is_about_offsets) {
    const Stated *const stated = &item->plan.stated;
    Problem *const problem = &item->plan.problem;
    const uint64_t n = stated_size(stated, problem->n);
    bool is_too_loose = false;
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        if (problem_has(problem, id) && stated->alignment > type_alignment(problem_array_type(problem, id))) {
            is_too_loose = true;
            item->placement.offsets[id] = 0;
        }
    }
    if (is_about_size && n != problem->n && stated->most_items != 0 && problem->n > stated->most_items) {
        FORMAT(item->skip, "the file states --max-n %s", size_text(stated->most_items).text);
    } else if ((is_about_size && n != problem->n) || (item->trial == TRIAL_TINY_RANGES && stated->multiple > 1)) {
        FORMAT(item->skip, "the file states --multiple %" PRIu64, stated->multiple);
    } else if (is_about_offsets && is_too_loose) {
        FORMAT(item->skip, "the file states --align %u", stated->alignment);
    } else if (item->placement.in_place && stated->needs_apart) {
        FORMAT(item->skip, "the file states --not-in-place");
    } else {
        problem->n = n;
    }
}

bool case_same_kernel(const Case *a, const Case *b) {
    const Problem *const problem = &a->plan.problem;
    return problem_same_kind(problem, &b->plan.problem) && a->sm == b->sm && a->plan.form == b->plan.form &&
           a->plan.wide_offsets == b->plan.wide_offsets &&
           policy_same(&a->plan.policy, &b->plan.policy, problem->primitive);
}

static bool runs_other_kernel(const Case *item, uint32_t number) {
    return item->trial == TRIAL_SHARED && number % 2 == 1;
}

bool case_keep_round(Case *item, uint32_t number) {
    if (runs_other_kernel(item, number)) {
        return false;
    }
    const Round round = case_round(item, number);
    item->plan.problem = round.plan.problem;
    item->placement = round.placement;
    item->rare_path = round.rare_path;
    item->data_spec.density = round.data_spec.density;
    item->data_spec.segments_seed = round.data_spec.segments_seed;
    item->rounds_dropped += item->trial == TRIAL_SAME_BITS ? 0 : number;
    item->trial = round.mode == LAUNCH_CONTENDED ? TRIAL_CONTENDED : TRIAL_PLAIN;
    item->rounds = 1;
    return true;
}

uint64_t case_largest_size(const Case *item) {
    uint64_t n = item->surroundings == AMID_OTHER_THREAD ? other_threads_size(&item->plan) : 0;
    for (uint32_t number = 0; number < item->rounds; ++number) {
        const uint64_t own = runs_other_kernel(item, number) ? 0 : case_round(item, number).plan.problem.n;
        n = MAX(n, own);
    }
    return n;
}

/* The first two rounds between them have every plan of a case. */
bool case_expect_kernels(const Case *item, Engines *engines, size_t task, Error *error) {
    bool ok = true;
    for (uint32_t number = 0; ok && number < MIN(item->rounds, 2); ++number) {
        const Round round = case_round(item, number);
        ok = engines_expect(engines, &round.plan, task, error);
    }
    return ok;
}

static bool check_refused(Round *round, Error *error) {
    const Primitive primitive = round->plan.problem.primitive;
    if (!fixture_place(round->fixture, &round->plan.problem, &round->placement, error)) {
        return false;
    }
    Buffers buffers = fixture_buffers(round->fixture);
    buffers.at[primitive_output(primitive, 0)] = buffers.at[primitive_keys(primitive)];
    return round_bind(round, &buffers, error) ? FAIL(error, ERROR_WRONG, "an output over the keys was accepted")
                                              : error->kind == ERROR_INPUT;
}

/* Makes the next launch the last before tags repeat. The first round's tags then match the third's. */
static bool age_workspace(const Fixture *fixture, Error *error) {
    const uint64_t ticket = (uint64_t)(SS_LAST_EPOCH - 1) << 32;
    return fixture->device->ops->upload(fixture->device, fixture->workspace.address + SS_WORKSPACE_TICKET, &ticket,
                                        sizeof ticket, error);
}

/* A tag that outlives the wipe would do harm only 2^30 launches later, so no result shows it. */
static bool check_wiped(Device *device, const Workspace *workspace, Error *error) {
    uint64_t words[512];
    for (uint64_t at = SS_WORKSPACE_FINISHED; at < workspace->bytes; at += sizeof words) {
        const size_t bytes = MIN(workspace->bytes - at, sizeof words);
        if (!device->ops->download(device, words, workspace->address + at, bytes, error)) {
            return false;
        }
        for (size_t i = 0; i < bytes / sizeof *words; ++i) {
            if (words[i] != 0) {
                return FAIL(error, ERROR_WRONG,
                            "the word at byte %" PRIu64 " of the workspace was not wiped before tags repeat",
                            at + i * sizeof *words);
            }
        }
    }
    return true;
}

static bool run_round(const Case *item, Round *round, uint32_t number, CaseNotes *notes, Error *error) {
    if (item->trial == TRIAL_OVER_KEYS) {
        return check_refused(round, error);
    }
    if (round->rare_path == RARE_PATH_HIGH_WORDS) {
        return round_set_up(round, error) && high_words_check(round, error);
    }
    const bool wraps = item->trial == TRIAL_TAG_WRAP && number % 2 == 1;
    const bool ok = round_set_up(round, error) && (!wraps || age_workspace(round->fixture, error)) &&
                    surroundings_run(item->surroundings, round, &notes->lacking, error) &&
                    (!wraps || check_wiped(round->fixture->device, &round->fixture->workspace, error)) &&
                    rare_path_check(round->rare_path, round->fixture->device, &round->plan, &round->call.launch,
                                    number + 1, &notes->missed, error);
    notes->missed = notes->lacking.kind != ERROR_NONE ? notes->lacking.message : notes->missed;
    return ok;
}

static void name_round(const Case *item, const Round *round, uint32_t number, Error *error) {
    const Problem *const problem = &round->plan.problem;
    const uint32_t *const offsets = round->placement.offsets;
    if (error->kind == ERROR_UNAVAILABLE || error->kind == ERROR_SOURCE) {
        return;
    }
    if (item->trial == TRIAL_TINY_RANGES || item->trial == TRIAL_ALIGNMENTS) {
        error_prefix(error, "with n = %" PRIu64 ", input offset %u and output offset %u", problem->n,
                     offsets[swept_input(problem)], offsets[primitive_output(problem->primitive, 0)]);
    } else if (item->trial == TRIAL_INITS) {
        error_prefix(error, "%s from %s", problem->inclusive ? "inclusive" : "exclusive",
                     item_text(problem_result_type(problem), &problem->init).text);
    } else if (item->rounds > 1 && error->kind != ERROR_TOO_LARGE) {
        error_prefix(error, "in round %u of %u", number + 1, item->rounds);
    }
}

bool case_run(const Case *item, Fixture *fixture, Engines *engines, CaseNotes *notes, Error *error) {
    uint64_t workspace = plan_workspace_bytes(&item->plan);
    if (item->trial == TRIAL_SHARED) {
        workspace = MAX(workspace, plan_workspace_bytes(&item->other));
    }
    if (!fixture_new_workspace(fixture, workspace, error)) {
        return false;
    }
    uint64_t first_digest = 0;
    for (uint32_t number = 0; number < item->rounds; ++number) {
        Round round = case_round(item, number);
        notes->round = number;
        round.fixture = fixture;
        round.engines = engines;
        bool ok = run_round(item, &round, number, notes, error);
        const CheckSummary summary = round.summary;
        call_release(&round.call);
        notes->around = summary.around;
        first_digest = number == 0 ? summary.digest : first_digest;
        ok = ok && (item->trial != TRIAL_SAME_BITS || summary.digest == first_digest ||
                    FAIL(error, ERROR_WRONG, "the same input gave other bits than in round 1"));
        if (!ok) {
            name_round(item, &round, number, error);
            return false;
        }
    }
    return true;
}
