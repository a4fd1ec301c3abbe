/* The models of GPU that rules are for. */
#ifndef TUNING_PROFILE_MODELS_H
#define TUNING_PROFILE_MODELS_H

#include "tuning/profile/layers.h"

/* Appends each GpuModel that a rule for this SM names, unless the list has it. */
bool models_add(const Layers *layers, uint32_t sm, List *models, Error *error);

/* A bandwidth in GB/s, or a part of one model's name. */
bool model_parse(const Layers *layers, const char *text, GpuModel *model, Error *error);

/* Empty if some rule was measured on this card's model, or no card is meant. Else a sentence that says so. */
typedef struct {
    char text[320];
} ModelNotice;

ModelNotice model_notice(const Layers *layers, const SmLimits *limits);

/* Whether it was tuned on another model than this card's. */
bool model_borrows_rule(const SmLimits *limits, const Rule *rule);

#endif
