#include "tuning/profile/models.h"

#include "util/memory.h"

#define MODELS_ANY_SM UINT32_MAX

static bool covers(const Rule *rule, uint32_t sm) {
    return sm == MODELS_ANY_SM || (sm >= rule->sm_min && sm <= rule->sm_max);
}

void models_add(const Layers *layers, uint32_t sm, List *models) {
    for (size_t i = 0; i < layers->rules.count; ++i) {
        const Rule *const rule = layers_rule(layers, i);
        bool fresh = rule->model.gbps != 0 && covers(rule, sm);
        for (size_t j = 0; fresh && j < models->count; ++j) {
            fresh = !text_same(rule->model.name, LIST_AT(models, const GpuModel, j)->name);
        }
        if (fresh) {
            LIST_PUSH(models, rule->model);
        }
    }
}

/* A whole name wins over longer ones that hold it. */
static bool find_named(const List *models, const char *text, GpuModel *model, Error *error) {
    size_t found = 0;
    for (size_t i = 0; i < models->count; ++i) {
        const GpuModel *const known = LIST_AT(models, const GpuModel, i);
        if (strcasestr(known->name, text) != NULL) {
            *model = *known;
            ++found;
        }
        if (text_same(known->name, text)) {
            return true;
        }
    }
    error_set(error, ERROR_INPUT, "'%.60s' is %s; give a bandwidth in GB/s", text,
              found == 0 ? "no model that a rule names" : "part of several models' names");
    for (size_t i = 0; i < models->count; ++i) {
        APPEND(error->message, ", or %s", LIST_AT(models, const GpuModel, i)->name);
    }
    return found == 1;
}

bool model_parse(const Layers *layers, const char *text, GpuModel *model, Error *error) {
    double gbps = 0;
    if (text_to_double(text, &gbps) && gbps >= 1 && gbps <= 1e6) {
        *model = (GpuModel){"", (uint32_t)gbps};
        return true;
    }
    List models = {0};
    models_add(layers, MODELS_ANY_SM, &models);
    const bool ok = find_named(&models, text, model, error);
    list_free(&models);
    return ok;
}

ModelNotice model_notice(const Layers *layers, const SmLimits *limits) {
    ModelNotice notice = {""};
    bool measured = limits->model.gbps == 0;
    bool on_another = false;
    for (size_t i = 0; !measured && i < layers->rules.count; ++i) {
        const Rule *const rule = layers_rule(layers, i);
        if (rule->origin == ORIGIN_MEASURED && covers(rule, limits->sm)) {
            measured = rule->model.gbps == 0 || text_same(rule->model.name, limits->model.name);
            on_another = true;
        }
    }
    if (!measured) {
        FORMAT(notice.text, "no rule was measured on the %s, so our kernels run %s and may be slower than they can be",
               limits->model.name, on_another ? "another model's policies" : "untuned policies");
    }
    return notice;
}

bool model_borrows_rule(const SmLimits *limits, const Rule *rule) {
    return limits->model.gbps != 0 && (rule->origin == ORIGIN_DERIVED ||
                                       (rule->model.gbps != 0 && !text_same(rule->model.name, limits->model.name)));
}
