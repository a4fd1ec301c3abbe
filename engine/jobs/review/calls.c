/* Chooses the calls of two sources that a review compiles, and the SMs that it compiles them for. */
#include "engine/jobs/review/review.h"
#include "util/hash.h"
#include "util/memory.h"

/* Each call takes nvcc a few seconds for each SM. */
enum { USUAL_COMPILES = 24, COMPILES_FOR_TESTS_OF_SM = 48, MOST_CHANGED_CALLS = 24 };

/* A change that is near more families than this is a sweeping one, and none counts as near. */
enum { MOST_NEAR_FAMILIES = 6 };

/* Between them they have every way of copying and launching. */
static const uint32_t TELLING_SMS[] = {100, 80, 90, 120, 75};

typedef struct {
    Specimen specimen;
    uint32_t sm;
    uint64_t hash; /* of what changed */
} Changed;

static void add_changed(List *all, const Changed *changed) {
    bool is_new = all->count < MOST_CHANGED_CALLS;
    for (size_t i = 0; i < all->count; ++i) {
        is_new &= LIST_AT(all, const Changed, i)->hash != changed->hash;
    }
    if (is_new) {
        LIST_PUSH(all, *changed);
    }
}

static Plan plan_of_row(const Table *table, size_t row, const SourceOps *ops) {
    Plan plan = {problem_usual(), .own_choice = true};
    (void)row_problem(table, row, &plan.problem);
    plan.wide_offsets = table_real(table, row, COLUMN_N) >= (double)ops->first_wide_size(plan.problem.primitive);
    while (plan.form + 1 < CALL_FORM_COUNT && !table_is(table, row, COLUMN_FORM, call_form_name(plan.form))) {
        ++plan.form;
    }
    return plan;
}

/* A call and an SM for each distinct change that the selectors, or the host code of many types, have shown. */
static List list_changed(const Review *review, const Survey *sample) {
    const Table *const table = &review->tables[REVIEW_SELECTION];
    const Survey *const wide = &review->surveys[SURVEY_POLICIES];
    List all = {0};
    List changes = {0};
    for (size_t row = 0; row < table->rows; ++row) {
        const Plan plan = plan_of_row(table, row, survey_ops(sample));
        const uint64_t hash = hash_string(hash_string(plan.problem.primitive, table_get(table, row, COLUMN_OLD_POLICY)),
                                          table_get(table, row, COLUMN_NEW_POLICY));
        const Changed changed = {survey_ops(sample)->specimen_of(&plan), (uint32_t)table_real(table, row, COLUMN_SM),
                                 hash};
        if (survey_sm_bit(sample, changed.sm) != 0) {
            add_changed(&all, &changed);
        }
    }
    survey_list_changes(wide, &changes);
    for (size_t i = 0; i < changes.count; ++i) {
        const SurveyChange *const change = LIST_AT(&changes, const SurveyChange, i);
        add_changed(&all, &(Changed){*survey_specimen(wide, change->specimen), change->sm, change->hash});
    }
    list_free(&changes);
    return all;
}

/* With --sm, all of those. Else one whose policy changed, or the most telling; and more while the calls are few. */
static void choose_code_sms(Review *review, const Survey *sample, const List *changed) {
    const Axis *const targets = &sample->opened[SIDE_CMP]->targets;
    Axis *const sms = &review->code_sms;
    size_t compiles = USUAL_COMPILES;
    for (size_t i = 0; i < review->headers.count; ++i) {
        const HeaderChange *const change = LIST_AT(&review->headers, const HeaderChange, i);
        const bool is_of_code = change->owners == 0 && (change->included_by & review->touched) != 0;
        compiles = is_of_code && change->tests_sm ? COMPILES_FOR_TESTS_OF_SM : compiles;
    }
    const size_t wanted = MAX(compiles / MAX(sample->specimens.count, 1), 1);
    if (axes_given(&review->request.axes, FIELD_SM)) {
        *sms = sample->sms;
    } else if (changed->count > 0) {
        *sms = (Axis){1, {LIST_AT(changed, const Changed, 0)->sm}};
    }
    for (size_t i = 0; !axes_given(&review->request.axes, FIELD_SM) && i < COUNT_OF(TELLING_SMS) && sms->count < wanted;
         ++i) {
        sms->values[sms->count] = TELLING_SMS[i];
        sms->count += axis_has(targets, TELLING_SMS[i]) && !axis_has(sms, TELLING_SMS[i]);
    }
}

static void add_kernels(Review *review, Survey *sample) {
    List changed = list_changed(review, sample);
    if (review->code_sms.count == 0) {
        choose_code_sms(review, sample, &changed);
    }
    for (size_t i = 0; i < sample->specimens.count * review->code_sms.count; ++i) {
        survey_specimen(sample, i / review->code_sms.count)->sms |=
            survey_sm_bit(sample, (uint32_t)review->code_sms.values[i % review->code_sms.count]);
    }
    for (size_t i = 0; i < changed.count; ++i) {
        Changed *const own = LIST_AT(&changed, Changed, i);
        own->specimen.sms = survey_sm_bit(sample, own->sm);
        survey_add(sample, &own->specimen);
    }
    list_free(&changed);
}

static uint32_t near_families(const Review *review) {
    uint32_t near = 0;
    for (size_t i = 0; i < review->headers.count; ++i) {
        const uint32_t nearest = LIST_AT(&review->headers, const HeaderChange, i)->nearest;
        near |= axis_of_bits(nearest).count <= MOST_NEAR_FAMILIES ? nearest : 0;
    }
    return request_named_families(&review->request) != 0    ? review->touched
           : axis_of_bits(near).count <= MOST_NEAR_FAMILIES ? near & review->touched
                                                            : 0;
}

/* A glance can miss a change, so it is enough only where the selection has already shown one. */
static uint32_t sampled_families(const Review *review) {
    List changes = {0};
    survey_list_changes(&review->surveys[SURVEY_POLICIES], &changes);
    const bool has_changed = review->tables[REVIEW_SELECTION].rows > 0 || changes.count > 0;
    list_free(&changes);
    return has_changed ? near_families(review) : review->touched;
}

bool review_choose_survey(Review *review, ReviewSurvey which, bool host_only, Error *error) {
    const Request *const request = &review->request;
    Survey *const survey = &review->surveys[which];
    const uint32_t near = near_families(review);
    uint32_t families = review->touched;
    *survey = (Survey){{request->sides[SIDE_REF].subject.opened, request->sides[SIDE_CMP].subject.opened}};
    if (which == SURVEY_FILE) {
        if (request->also != NULL && review->headers.count > 0 && !host_only) {
            Specimen specimen = {MOST_FAMILIES - 1};
            FORMAT(specimen.name, "%s", path_name(request->also));
            survey_add(survey, &specimen);
            survey->file = request->also;
            survey->sms = review->code_sms;
        }
        return true;
    }
    if (which == SURVEY_POLICIES) {
        uint32_t owners = 0;
        for (size_t i = 0; i < review->headers.count; ++i) {
            owners |= LIST_AT(&review->headers, const HeaderChange, i)->owners;
        }
        families &= axes_given(&request->axes, FIELD_TYPE) ? 0 : owners & near & ~review->answered;
    }
    review->sampled = which == SURVEY_SAMPLE ? sampled_families(review) : review->sampled;
    bool ok = survey_choose_sms(&request->axes, &survey->sms, error);
    for (uint32_t family = 0; ok && family < MOST_FAMILIES; ++family) {
        ok = (families >> family & 1) == 0 ||
             survey_ops(survey)->list_specimens(&request->axes, family,
                                                which == SURVEY_POLICIES               ? BREADTH_POLICIES
                                                : (review->sampled >> family & 1) != 0 ? BREADTH_SAMPLE
                                                                                       : BREADTH_GLANCE,
                                                &survey->specimens, error);
    }
    if (ok && which == SURVEY_SAMPLE && !host_only) {
        add_kernels(review, survey);
    }
    return ok;
}
