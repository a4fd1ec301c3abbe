/* The parts of the policy command that compile a tree's public calls: its other algorithms, and --check. */
#include "engine/jobs/diff/table.h"
#include "engine/jobs/policy/inspect.h"
#include "engine/jobs/survey/survey.h"
#include "tui/cli/commands.h"
#include "util/printable.h"

static bool survey_others(const Request *request, Survey *survey, Error *error) {
    bool ok = true;
    for (uint32_t family = 0; ok && family < MOST_FAMILIES; ++family) {
        ok = (request->other_families >> family & 1) == 0 ||
             survey_ops(survey)->list_specimens(&request->axes, family, BREADTH_POLICIES, &survey->specimens, error);
    }
    return ok && wait_for_survey(survey, "", error);
}

static void warn_of_lacks(const Survey *survey) {
    Text lacks = {0};
    survey_list_lacks(survey, &lacks);
    console_warn(&lacks);
}

bool policy_of_others(const Request *request, uint32_t default_sm, Table *table, Error *error) {
    Survey survey = {{NULL, request->subject.opened}, request_sms(request, default_sm)};
    *table = table_new(&CALL_POLICY_TABLE);
    const bool ok = survey_choose_sms(&request->axes, &(Axis){0}, error) && survey_others(request, &survey, error);
    survey_put_policies(&survey, table);
    survey_free(&survey);
    return ok;
}

bool policy_changes_of_others(const Request *request, Table *diff, Error *error) {
    Survey survey = {{request->sides[SIDE_REF].subject.opened, request->sides[SIDE_CMP].subject.opened}};
    Text silent = {0};
    const bool ok = survey_choose_sms(&request->axes, &survey.sms, error) && survey_others(request, &survey, error);
    const uint32_t unprinted = ok ? request->other_families & ~survey_printing_families(&survey) : 0;
    survey_put_selections(&survey, ~0U, diff);
    for (uint32_t family = 0; family < MOST_FAMILIES; ++family) {
        if ((unprinted >> family & 1) != 0) {
            text_put_line(&silent,
                          "%s is not compared, since a tree does not print its policy; review compares its launches",
                          names_at(survey_ops(&survey)->families, family));
        }
    }
    console_warn(&silent);
    warn_of_lacks(&survey);
    survey_free(&survey);
    return ok;
}

/* The first call and SM that print each policy. */
static void add_distinct_policies(const Survey *wide, Survey *checked) {
    const Text *const facts = &wide->facts[SIDE_CMP];
    for (const Fact *fact = facts_first(facts); fact != NULL; fact = facts_next(facts, fact)) {
        const Fact *first = facts_first(facts);
        while (fact->kind == FACT_POLICY &&
               (first->kind != FACT_POLICY || strcmp(fact_text(first), fact_text(fact)) != 0)) {
            first = facts_next(facts, first);
        }
        if (fact->kind == FACT_POLICY && first == fact) {
            Specimen specimen = *survey_specimen(wide, fact->specimen);
            specimen.sms = survey_sm_bit(checked, fact->sm);
            survey_add(checked, &specimen);
        }
    }
}

static size_t count_compiled(const Survey *survey) {
    size_t count = 0;
    for (uint32_t i = 0; i < survey->specimens.count; ++i) {
        const Text facts = survey_facts(survey, SIDE_CMP, i);
        for (uint32_t j = 0; j < survey->sms.count; ++j) {
            count += facts_find(&facts, FACT_KERNEL, (uint32_t)survey->sms.values[j], 0) != NULL;
        }
    }
    return count;
}

ExitStatus policy_check_source(const Options *options) {
    const Request *const request = &options->request;
    Survey checked = {{NULL, request->subject.opened}};
    Table table = table_new(&MISFIT_TABLE);
    Error error;
    bool ok = survey_choose_sms(&request->axes, &checked.sms, &error);
    Survey wide = checked;
    ok = ok && survey_others(request, &wide, &error) &&
         (!request_has_primitives(request) ||
          survey_ops(&checked)->list_choices(request->subject.opened, &request->axes, &checked.sms, &checked.specimens,
                                             &error));
    add_distinct_policies(&wide, &checked);
    ok = ok && wait_for_survey(&checked, "", &error);
    survey_put_misfits(&checked, &table);
    ok = ok && console_write_table(options, &table, &error);
    const size_t compiled = count_compiled(&checked);
    const bool is_whole = compiled > 0 && survey_count_lacks(&checked, SIDE_CMP) == 0 &&
                          (request->other_families & ~survey_printing_families(&wide)) == 0;
    if (ok) {
        warn_of_lacks(&checked);
        console_say("%zu %s compiled and launched, one for each distinct tile: %zu would not run as written%s",
                    compiled, compiled == 1 ? "call was" : "calls were", table.rows,
                    is_whole ? "" : ". Others could not be checked");
    }
    const ExitStatus status = !ok              ? console_fail(&error)
                              : table.rows > 0 ? EXIT_CHECK_FAILED
                              : is_whole       ? EXIT_FINE
                                               : EXIT_MACHINE_LACKS;
    table_free(&table);
    survey_free(&wide);
    survey_free(&checked);
    return status;
}
