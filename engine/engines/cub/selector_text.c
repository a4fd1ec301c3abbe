/* The C++ that is printed for a user: a selector for each problem and size that rules answer, with a branch for each
 * SM; or the picks in a tuner's table. */
#include "engine/engines/cub/cpp.h"
#include "engine/engines/cub/parts.h"
#include "engine/engines/notation.h"
#include "engine/jobs/policy/inspect.h"
#include "engine/jobs/tune/table.h"
#include "engine/table/rows.h"
#include "tuning/problem/size.h"

#include <inttypes.h>

static ShortText selector_name(const Answer *answer, bool with_size) {
    ShortText name = problem_text(&answer->problem);
    if (answer->force != FORCE_NOTHING) {
        APPEND(name.text, " %s", names_at(&ALGORITHM_NAMES, answer->selection.policy.algorithm));
    }
    if (with_size) {
        APPEND(name.text, " %" PRIu64, answer->problem.n);
    }
    return cpp_identifier(name.text);
}

static void name_dropped_knobs(const Answer *answer, Text *out) {
    const Policy *const whole = &answer->selection.policy;
    Policy written = engine_policy(ENGINE_CUB, &answer->selection);
    written.lookback.grid = GRID_TICKETED;
    for (KnobId id = 0; id < KNOB_COUNT; ++id) {
        if (KNOBS[id].part == whole->algorithm && knob_get(whole, id) != knob_get(&written, id)) {
            text_printf(out, "// The policy for sm_%u has %s=%s, which CUB lacks, so that is left out.\n",
                        answer->limits.sm, KNOBS[id].name, knob_text(whole, id).text);
        }
    }
}

static bool write_selector(const Inspection *inspection, size_t first, bool with_size, Selectors *selectors,
                           Error *error) {
    Text *const out = &selectors->text;
    const Answer *const answer = inspection_answer(inspection, first);
    const CppCall call = {&answer->problem, cpp_accumulator_bytes(&answer->problem)};
    const char *const given = inspection->request->subject.policy;
    const PolicyText given_extra = policy_extra(given != NULL ? given : "");
    CppBranch branches[AXIS_MOST_VALUES];
    for (size_t sm = 0; sm < inspection->sm_count; ++sm) {
        const Answer *const own = inspection_answer(inspection, first + sm * inspection->size_count);
        size_t place = sm;
        if (!own->selection.runnable) {
            return FAIL(error, ERROR_INPUT, "%s: %s", problem_text(&own->problem).text, own->selection.reason);
        }
        for (; place > 0 && branches[place - 1].sm > own->limits.sm; --place) {
            branches[place] = branches[place - 1];
        }
        branches[place] = (CppBranch){own->limits.sm, engine_policy(ENGINE_CUB, &own->selection),
                                      own->selection.rule != NULL ? own->selection.rule->extra : given_extra.text};
        if (!cub_can_run(&call, &branches[place], error)) {
            return FAIL_IN(error, "%s on sm_%u, from %s", problem_text(&own->problem).text, own->limits.sm,
                           own->selection.rule != NULL ? rule_place(own->selection.rule).text : "--policy");
        }
        const SelectorUse use = {answer->problem, selector_name(answer, with_size), own->limits.sm, CALLED_PLAINLY};
        text_add(&selectors->uses, &use, sizeof use);
    }
    text_printf(out, "\n// %s, as selected for %s items\n", problem_text(&answer->problem).text,
                size_text(answer->problem.n).text);
    for (size_t sm = 0; sm < inspection->sm_count; ++sm) {
        name_dropped_knobs(inspection_answer(inspection, first + sm * inspection->size_count), out);
    }
    return cpp_selector(out, selector_name(answer, with_size).text, &call, branches, inspection->sm_count, error) ||
           FAIL_IN(error, "%s", problem_text(&answer->problem).text);
}

/* Where the user's files hold rules for CUB, only the problems that they cover are wanted. */
static bool is_wanted(const Inspection *inspection, size_t first) {
    if (inspection_on_first_sm(inspection, first) != first) {
        return false;
    }
    const Subject *const subject = &inspection->request->subject;
    bool wanted = subject->engine != ENGINE_CUB || subject->policy != NULL || inspection->layers.given_rules == 0;
    for (size_t sm = 0; sm < inspection->sm_count; ++sm) {
        wanted |= layers_rule_is_given(
            &inspection->layers, inspection_answer(inspection, first + sm * inspection->size_count)->selection.rule);
    }
    return wanted;
}

bool cub_write_answers(const Inspection *inspection, Selectors *selectors, Error *error) {
    text_put(&selectors->text,
             "// For CCCL 3.5 or later: pass cuda::execution::tune(NAME{}) in the call's environment.\n"
             "// Each SM asked for holds up to the next one asked for; --sm all gives every SM that exists.\n"
             "// Older GPUs get the lowest one's policy, which they may be unable to run.\n");
    bool ok = true;
    for (size_t i = 0; ok && i < inspection->answers.count; ++i) {
        ok = !is_wanted(inspection, i) || write_selector(inspection, i, inspection->size_count > 1, selectors, error);
    }
    return ok &&
           (selectors->uses.length > 0 ||
            FAIL(error, ERROR_INPUT,
                 "--profile has no rule for these problems on sm_%u; --sm, --op, --key-type and the like name others",
                 inspection_answer(inspection, 0)->limits.sm));
}

ShortText cub_selector_name(const Problem *problem) {
    Problem kind = problem_usual();
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (FIELDS[id].role == FIELD_ROLE_KIND && FIELDS[id].kind != FIELD_SWITCH) {
            field_set(&kind, id, field_get(problem, id));
        }
    }
    return cpp_identifier(problem_text(&kind).text);
}

void cub_write_picks(const Table *table, Selectors *selectors) {
    Text *const out = &selectors->text;
    text_put(out, "// Pass cuda::execution::tune(NAME{}) in the call's environment.\n");
    for (size_t first = 0; first < table->rows; first = tune_end_of_problem(table, first)) {
        SelectorUse use = {problem_usual(), .called = CALLED_BY_US};
        text_put(out, "\n");
        ranking_put_comments(table, first, out);
        text_put(out, table_get(table, first, COLUMN_SELECTOR));
        if (!table_is(table, first, COLUMN_SELECTOR, "") && row_problem(table, first, &use.problem)) {
            use.name = cub_selector_name(&use.problem);
            use.sm = (uint32_t)table_real(table, first, COLUMN_COMPILED_SM);
            text_add(&selectors->uses, &use, sizeof use);
        }
    }
}
