#include "engine/jobs/survey/survey.h"

#include "util/memory.h"
#include "util/printable.h"

void survey_free(Survey *survey) {
    list_free(&survey->specimens);
    text_free(&survey->facts[SIDE_REF]);
    text_free(&survey->facts[SIDE_CMP]);
}

bool survey_choose_sms(const Axes *given, Axis *sms, Error *error) {
    Axes axes = *given;
    axes_sweep(&axes, FIELD_SM);
    *sms = axes.axis[FIELD_SM];
    return sms->count <= MOST_SURVEYED_SMS ||
           FAIL(error, ERROR_INPUT, "--sm: a tree's calls are compiled for at most %d SMs", MOST_SURVEYED_SMS);
}

uint32_t survey_sm_bit(const Survey *survey, uint32_t sm) {
    uint32_t bit = 0;
    for (uint32_t i = 0; i < survey->sms.count; ++i) {
        bit |= (uint32_t)(survey->sms.values[i] == sm) << i;
    }
    return bit;
}

void survey_add(Survey *survey, const Specimen *specimen) {
    for (size_t i = 0; i < survey->specimens.count; ++i) {
        if (strcmp(survey_specimen(survey, i)->name, specimen->name) == 0) {
            survey_specimen(survey, i)->sms |= specimen->sms;
            return;
        }
    }
    LIST_PUSH(&survey->specimens, *specimen);
}

/* A specimen's facts lie together. */
Text survey_facts(const Survey *survey, Side side, uint32_t specimen) {
    const Text *const all = &survey->facts[side];
    size_t first = all->length;
    size_t end = all->length;
    for (const Fact *fact = facts_first(all); fact != NULL && end == all->length; fact = facts_next(all, fact)) {
        const size_t place = (size_t)((const char *)fact - all->bytes);
        first = fact->specimen == specimen ? MIN(first, place) : first;
        end = fact->specimen > specimen ? place : end;
    }
    return first < end ? (Text){all->bytes + first, end - first} : (Text){0};
}

const Fact *facts_find(const Text *facts, FactKind kind, uint32_t sm, uint64_t n) {
    const Fact *fact = facts_first(facts);
    while (fact != NULL && (fact->kind != kind || fact->sm != sm || (kind == FACT_LAUNCHES && fact->n != n))) {
        fact = facts_next(facts, fact);
    }
    return fact;
}

void survey_begin_row(const Survey *survey, uint32_t number, uint32_t sm, Table *table) {
    const Specimen *const specimen = survey_specimen(survey, number);
    const Plan *const plan = &specimen->plan;
    if (specimen->family < PRIMITIVE_COUNT) {
        row_begin(table, &plan->problem, sm);
        table_put(table, COLUMN_N, "");
        if (plan->wide_offsets) {
            table_put_count(table, COLUMN_N, survey_ops(survey)->first_wide_size(plan->problem.primitive));
        }
        table_put(table, COLUMN_FORM, plan_form_name(plan));
    } else {
        table_add_row(table);
        table_put_count(table, COLUMN_SM, sm);
        table_put_count(table, COLUMN_FORMAT_VERSION, TABLE_FORMAT_VERSION);
    }
    const Opened *const new = survey->opened[SIDE_CMP];
    table_put(table, COLUMN_CALL, specimen->name);
    table_put(table, COLUMN_ENGINE, ENGINES[new->engine]->name);
    table_put(table, COLUMN_NVCC, new->compiler.text);
    table_put(table, COLUMN_CCCL, new->version.text);
    table_put(table, COLUMN_CCCL_REVISION, new->revision.text);
    table_put(table, COLUMN_CMP_CCCL_REVISION, new->revision.text);
    if (survey->opened[SIDE_REF] != NULL) {
        table_put(table, COLUMN_REF_CCCL_REVISION, survey->opened[SIDE_REF]->revision.text);
    }
}

uint32_t survey_printing_families(const Survey *survey) {
    uint32_t families[SIDE_COUNT] = {survey->opened[SIDE_REF] == NULL ? ~0U : 0};
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        const Text *const facts = &survey->facts[side];
        for (const Fact *fact = facts_first(facts); fact != NULL; fact = facts_next(facts, fact)) {
            families[side] |= (uint32_t)(fact->kind == FACT_POLICY) << survey_specimen(survey, fact->specimen)->family;
        }
    }
    return families[SIDE_REF] & families[SIDE_CMP];
}

/* NULL if the call is known. */
static const char *lack_of(const Survey *survey, Side side, uint32_t specimen) {
    const Text facts = survey_facts(survey, side, specimen);
    const Fact *const first = facts_first(&facts);
    return first != NULL && first->kind == FACT_LACK ? fact_text(first) : NULL;
}

size_t survey_count_lacks(const Survey *survey, Side side) {
    size_t count = 0;
    for (uint32_t i = 0; i < survey->specimens.count; ++i) {
        count += lack_of(survey, side, i) != NULL;
    }
    return count;
}

bool survey_is_broken(const Survey *survey) {
    bool is_broken = false;
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        const Text *const facts = &survey->facts[side];
        const bool took_none = survey_count_lacks(survey, side) == survey->specimens.count;
        for (const Fact *fact = facts_first(facts); took_none && fact != NULL; fact = facts_next(facts, fact)) {
            is_broken |= fact->is_broken;
        }
    }
    return is_broken;
}

/* Empty if both sides know the call. */
static Error lack_in_words(const Survey *survey, uint32_t specimen) {
    const char *const old = lack_of(survey, SIDE_REF, specimen);
    const char *const new = lack_of(survey, SIDE_CMP, specimen);
    Error lack = {ERROR_NONE, ""};
    if (old != NULL || new != NULL) {
        FORMAT(lack.message, "%s%s",
               survey->opened[SIDE_REF] == NULL || (old != NULL && new != NULL) ? ""
               : new != NULL                                                    ? "in the new tree, "
                                                                                : "in the old tree, ",
               new != NULL ? new : old);
    }
    return lack;
}

void survey_list_lacks(const Survey *survey, Text *out) {
    const size_t count = survey->specimens.count;
    Error *const lacks = NEW_ARRAY(Error, count);
    for (uint32_t i = 0; i < count; ++i) {
        lacks[i] = lack_in_words(survey, i);
    }
    for (size_t i = 0; i < count; ++i) {
        const Error lack = lacks[i];
        Text calls = {0};
        for (size_t j = i; lack.message[0] != '\0' && j < count; ++j) {
            if (strcmp(lacks[j].message, lack.message) == 0) {
                text_printf(&calls, "%s%s", calls.length > 0 ? "; " : "", survey_specimen(survey, j)->name);
                lacks[j].message[0] = '\0';
            }
        }
        if (calls.length > 0) {
            text_put_line(out, "%s: %s", text_string(&calls), lack.message);
        }
        text_free(&calls);
    }
    free(lacks);
}
