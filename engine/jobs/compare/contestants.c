#include "engine/jobs/compare/contestants.h"

static const ContestantSpec named[] = {
    {"lookback", ENGINE_SCANSCOPE, FORCE_LOOKBACK},    {"lookahead", ENGINE_SCANSCOPE, FORCE_LOOKAHEAD},
    {"selected", ENGINE_SCANSCOPE, FORCE_NOTHING},     {"cub", ENGINE_CUB, FORCE_NOTHING},
    {"cub-lookback", ENGINE_CUB, FORCE_LOOKBACK},      {"cub-lookahead", ENGINE_CUB, FORCE_LOOKAHEAD},
    {"cub-selected", ENGINE_CUB, FORCE_NOTHING, true},
};
const Names CONTESTANT_NAMES = NAMES_OF("contestant", named);

static bool add_spec(Contestants *contestants, ContestantSpec spec, Side side) {
    if (side == SIDE_REF && contestants->count > 0) {
        return FAIL(contestants->error, ERROR_INPUT,
                    "there is one reference: give one contestant to --ref, or one --ref-policy");
    }
    if (contestants->count == MATCH_MOST_CONTESTANTS) {
        return FAIL(contestants->error, ERROR_INPUT, "at most %d contestants can be set against the reference",
                    MATCH_MOST_CONTESTANTS - 1);
    }
    spec.side = side;
    contestants->specs[contestants->count++] = spec;
    return true;
}

static bool chooses_itself(const ContestantSpec *spec) {
    return ENGINES[spec->engine]->chooses_itself && spec->force == FORCE_NOTHING && spec->policy == NULL &&
           !spec->by_rule;
}

static bool sets_tunings_apart(const SideRequest *side) {
    return side->profiles.count > 0 || side->sm != 0;
}

static bool side_names_cub(const Request *request, Side side) {
    const SideRequest *const own = &request->sides[side];
    EngineId engine = side == SIDE_CMP && request->engine == ENGINE_CUB ? ENGINE_CUB : own->engine;
    for (uint32_t i = 0; i < own->policy_count; ++i) {
        (void)engine_take_prefix(own->policies[i], &engine);
    }
    return engine == ENGINE_CUB || own->cccl != NULL;
}

/* Where a side has a tree, a profile or an SM of its own, it is those that compete. */
static const char *usual_contestant(const Request *request, Side side) {
    const SideRequest *const own = &request->sides[side];
    const bool in_cub = own->profiles.count > 0
                            ? side_names_cub(request, side)
                            : side_names_cub(request, SIDE_REF) || side_names_cub(request, SIDE_CMP);
    if (in_cub) {
        return own->profiles.count > 0 || (side == SIDE_CMP && request->profiles.count > 0) ? "cub-selected" : "cub";
    }
    return sets_tunings_apart(&request->sides[SIDE_REF]) || sets_tunings_apart(&request->sides[SIDE_CMP])
               ? "selected"
               : named[side].name;
}

static ContestantSpec given_spec(const char *policy, EngineId engine) {
    ContestantSpec spec = {.engine = engine};
    spec.policy = engine_take_prefix(policy, &spec.engine);
    return spec;
}

static bool list_side(Contestants *contestants, Side side) {
    const Request *const request = contestants->request;
    const SideRequest *const own = &request->sides[side];
    const char *const also = side == SIDE_CMP ? request->policy : NULL;
    const char *list = own->contestants;
    if (list == NULL && own->policy_count == 0 && also == NULL) {
        list = usual_contestant(request, side);
    }
    ShortText name;
    bool ok = true;
    for (EngineId engine = 0; ok && engine < ENGINE_COUNT; ++engine) {
        ok = engine_load_layers(engine, own->profiles.count > 0 ? &own->profiles : &request->profiles,
                                &contestants->layers[side][engine], contestants->error);
    }
    for (uint32_t index = 0; ok && text_split(&list, ",", name.text, sizeof name.text);) {
        ok = names_parse(&CONTESTANT_NAMES, name.text, &index, contestants->error) &&
             add_spec(contestants, named[index], side);
    }
    for (uint32_t i = 0; ok && i < own->policy_count; ++i) {
        ok = add_spec(contestants, given_spec(own->policies[i], own->cccl != NULL ? ENGINE_CUB : ENGINE_SCANSCOPE),
                      side);
    }
    return ok && (also == NULL ||
                  add_spec(contestants, given_spec(also, own->cccl != NULL ? ENGINE_CUB : request->engine), side));
}

/* Plain `cub` chooses for itself, and a policy given outright needs no rule. */
static bool check_tunings_used(const Contestants *contestants) {
    const Request *const request = contestants->request;
    bool by_rule[SIDE_COUNT] = {false};
    bool any_own_choice = false;
    for (uint32_t i = 0; i < contestants->count; ++i) {
        const ContestantSpec *const spec = &contestants->specs[i];
        by_rule[spec->side] |= spec->policy == NULL && !chooses_itself(spec);
        any_own_choice |= chooses_itself(spec);
    }
    const char *idle =
        request->profiles.count > 0 && any_own_choice && !by_rule[SIDE_REF] && !by_rule[SIDE_CMP] ? "--profile" : NULL;
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        if (request->sides[side].profiles.count > 0 && !by_rule[side]) {
            idle = side == SIDE_REF ? "--ref-profile" : "--cmp-profile";
        }
    }
    return idle == NULL ||
           FAIL(contestants->error, ERROR_INPUT,
                "no contestant would use %s: `cub` chooses its own policy, and one given outright "
                "needs no rule; cub-selected, cub-lookback and cub-lookahead run a profile's policies in CUB",
                idle);
}

static bool check_trees_used(const Contestants *contestants) {
    bool in_cub[SIDE_COUNT] = {false};
    for (uint32_t i = 0; i < contestants->count; ++i) {
        in_cub[contestants->specs[i].side] |= contestants->specs[i].engine == ENGINE_CUB;
    }
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        const SideRequest *const own = &contestants->request->sides[side];
        if (!in_cub[side] && (own->cccl != NULL || own->engine == ENGINE_CUB)) {
            return FAIL(contestants->error, ERROR_INPUT,
                        "the %s side names CUB, but none of its contestants runs in CUB",
                        COLUMNS[column_of(side, COLUMN_REF)].name);
        }
    }
    return true;
}

void contestants_name(const ContestantSpec *spec, const SideRequest *side, Contestant *contestant) {
    if (spec->policy != NULL) {
        FORMAT(contestant->name, "%s%s", spec->engine == ENGINE_CUB ? "cub:" : "",
               policy_brief(&contestant->plan.policy).text);
        return;
    }
    FORMAT(contestant->name, "%s", spec->name);
    if (side->profiles.count > 0 && !chooses_itself(spec)) {
        APPEND(contestant->name, " (%.32s)", path_name(side->profiles.names[0]));
    }
    if (side->sm != 0 && (!chooses_itself(spec) || side->tree != NULL)) {
        APPEND(contestant->name, " (sm_%u)", side->sm);
    }
}

bool contestants_make(Contestants *contestants, const Request *request, Error *error) {
    *contestants = (Contestants){request, .error = error};
    return list_side(contestants, SIDE_REF) && list_side(contestants, SIDE_CMP) && check_tunings_used(contestants) &&
           check_trees_used(contestants);
}

void contestants_free(Contestants *contestants) {
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        for (EngineId engine = 0; engine < ENGINE_COUNT; ++engine) {
            layers_free(&contestants->layers[side][engine]);
        }
    }
}
