#include "tuning/profile/models.h"

static bool covers(const Rule *rule, uint32_t sm) {
    return sm >= rule->sm_min && sm <= rule->sm_max;
}

static bool add_new(const GpuModel *model, List *models, Error *error) {
    bool fresh = model->gbps != 0;
    for (size_t i = 0; fresh && i < models->count; ++i) {
        fresh = !text_same(model->name, LIST_AT(models, const GpuModel, i)->name);
    }
    return !fresh || LIST_ADD(models, *model, error);
}

bool models_add(const Layers *layers, uint32_t sm, List *models, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < layers->rules.count; ++i) {
        ok = !covers(layers_rule(layers, i), sm) || add_new(&layers_rule(layers, i)->model, models, error);
    }
    return ok;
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
    List models = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < layers->rules.count; ++i) {
        ok = add_new(&layers_rule(layers, i)->model, &models, error);
    }
    if (text_to_double(text, &gbps) && gbps >= 1 && gbps <= 1e6) {
        *model = (GpuModel){"", (uint32_t)gbps};
    } else {
        ok = ok && find_named(&models, text, model, error);
    }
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
