#include "engine/jobs/policy/text.h"

#include "engine/engines/engine.h"
#include "engine/jobs/policy/tree_rows.h"
#include "tuning/policy/cpp.h"
#include "tuning/problem/size.h"
#include "tuning/profile/explain.h"
#include "util/printable.h"

#include <inttypes.h>

/* Consecutive sizes with the same rules share a paragraph. */
static size_t end_of_like_sizes(const Inspection *inspection, size_t first) {
    const Selection *const selection = &inspection_answer(inspection, first)->selection;
    const TreeAnswer *const cub = inspection_answer(inspection, first)->cub;
    size_t end = first + 1;
    while (end % inspection->size_count != 0 && inspection_answer(inspection, end)->cub == cub &&
           inspection_answer(inspection, end)->selection.rule == selection->rule &&
           inspection_answer(inspection, end)->selection.lookback_rule == selection->lookback_rule) {
        ++end;
    }
    return end;
}

void inspection_explain(const Inspection *inspection, Text *out) {
    for (size_t first = 0, end = 0; first < inspection->answers.count; first = end) {
        const Answer *const answer = inspection_answer(inspection, first);
        end = end_of_like_sizes(inspection, first);
        text_printf(out, "%s%s on sm_%u, n =", first > 0 ? "\n" : "", problem_text(&answer->problem).text,
                    answer->limits.sm);
        for (size_t i = first; i < end; ++i) {
            text_printf(out, "%s %s", i > first ? "," : "",
                        size_text(inspection_answer(inspection, i)->problem.n).text);
        }
        text_put(out, "\n");
        Text lines = {0};
        if (answer->cub != NULL) {
            tree_explain(inspection->tree, inspection->nvcc, &answer->problem, answer->limits.sm, &lines);
        } else {
            explain_selection(&lines, &inspection->layers, &answer->problem, &answer->limits, answer->force,
                              &answer->selection);
        }
        for (char *cursor = lines.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
            const char *const label = strsep(&line, "\t");
            text_printf(out, "  %-15s", label);
            (void)text_put_printable(out, line != NULL ? line : "");
            text_put(out, "\n");
        }
        text_free(&lines);
    }
}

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
        branches[place] =
            (CppBranch){own->limits.sm, engine_policy(ENGINE_CUB, &own->selection),
                        own->selection.rule != NULL ? own->selection.rule->extra : inspection->given_extra.text};
        if (!cub_can_run(&call, &branches[place], error)) {
            return FAIL_IN(error, "%s on sm_%u, from %s", problem_text(&own->problem).text, own->limits.sm,
                           own->selection.rule != NULL ? rule_place(own->selection.rule).text : "--policy");
        }
        const SelectorUse use = {answer->problem, selector_name(answer, with_size), own->limits.sm, CALLED_PLAINLY};
        if (!LIST_ADD(&selectors->uses, use, error)) {
            return false;
        }
    }
    text_printf(out, "\n// %s, as selected for %s items\n", problem_text(&answer->problem).text,
                size_text(answer->problem.n).text);
    for (size_t sm = 0; sm < inspection->sm_count; ++sm) {
        name_dropped_knobs(inspection_answer(inspection, first + sm * inspection->size_count), out);
    }
    return cpp_selector(out, selector_name(answer, with_size).text, &call, branches, inspection->sm_count, error) ||
           FAIL_IN(error, "%s", problem_text(&answer->problem).text);
}

static bool is_wanted(const Inspection *inspection, size_t first) {
    if (inspection_on_first_sm(inspection, first) != first) {
        return false;
    }
    bool wanted = !inspection->only_given || inspection->layers.given_rules == 0;
    for (size_t sm = 0; sm < inspection->sm_count; ++sm) {
        wanted |= layers_rule_is_given(
            &inspection->layers, inspection_answer(inspection, first + sm * inspection->size_count)->selection.rule);
    }
    return wanted;
}

bool inspection_cpp(const Inspection *inspection, Selectors *selectors, Error *error) {
    text_put(&selectors->text,
             "// For CCCL 3.5 or later: pass cuda::execution::tune(NAME{}) in the call's environment.\n"
             "// Each SM asked for holds up to the next one asked for; --sm all gives every SM that exists.\n"
             "// Older GPUs get the lowest one's policy, which they may be unable to run.\n");
    bool ok = true;
    for (size_t i = 0; ok && i < inspection->answers.count; ++i) {
        ok = !is_wanted(inspection, i) || write_selector(inspection, i, inspection->size_count > 1, selectors, error);
    }
    return ok &&
           (selectors->uses.count > 0 ||
            FAIL(error, ERROR_INPUT,
                 "--profile has no rule for these problems on sm_%u; --sm, --op, --key-type and the like name others",
                 inspection_answer(inspection, 0)->limits.sm));
}
