/* The models of GPU that rules are for. */
#ifndef TUNING_PROFILE_MODELS_H
#define TUNING_PROFILE_MODELS_H

#include "tuning/profile/layers.h"

/* Appends each GpuModel that a rule for this SM names, unless the list has it. */
void models_add(const Layers *layers, uint32_t sm, List *models);

/* The text is a bandwidth in GB/s, or a part of one model's name. */
bool model_parse(const Layers *layers, const char *text, GpuModel *model, Error *error);

/* A sentence that says that no rule was measured on this card's model. It is empty if one was, or no card is meant. */
typedef struct {
    char text[320];
} ModelNotice;

ModelNotice model_notice(const Layers *layers, const SmLimits *limits);

/* Whether the rule was tuned on another model than this card's. */
bool model_borrows_rule(const SmLimits *limits, const Rule *rule);

#endif
