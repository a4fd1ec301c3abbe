#include "engine/engines/kernel_file.h"
#include "engine/jobs/compare/compare.h"

const Names *contestant_names(void) {
    static const Force forces[AS_COUNT] = {[AS_LOOKBACK] = FORCE_LOOKBACK, [AS_LOOKAHEAD] = FORCE_LOOKAHEAD};
    static ContestantSpec named[ENGINE_COUNT * AS_COUNT];
    static Names names = NAMES_OF("contestant", named);
    names.count = 0;
    for (EngineId engine = 0; engine < ENGINE_COUNT; ++engine) {
        for (Entrance as = 0; as < AS_COUNT; ++as) {
            named[names.count] =
                (ContestantSpec){ENGINES[engine]->contestants[as], engine, forces[as], as == AS_RULES_SELECT};
            names.count += named[names.count].name != NULL;
        }
    }
    return &names;
}

static bool add_spec(Contestants *contestants, ContestantSpec spec, Side side) {
    if (side == SIDE_REF && contestants->count > 0) {
        return FAIL(contestants->error, ERROR_INPUT,
                    "there is one reference: give one contestant to --ref, one --ref-policy or one --ref-source");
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
    return engine_chooses_itself(spec->engine) && spec->force == FORCE_NOTHING && spec->policy == NULL &&
           !spec->by_rule;
}

static EngineId engine_named_by(const Request *request, Side side) {
    const SideRequest *const own = &request->sides[side];
    const bool inherits = side == SIDE_CMP && own->subject.engine == ENGINE_DEFAULT;
    EngineId engine = inherits ? request->subject.engine : own->subject.engine;
    for (uint32_t i = 0; own->subject.source == NULL && i < own->policy_count; ++i) {
        (void)engine_take_prefix(own->policies[i], &engine);
    }
    return engine;
}

/* Where a side has a source, a profile or an SM of its own, it is those that compete. */
static const char *usual_contestant(const Request *request, Side side) {
    const bool has_profiles = request->sides[side].subject.profiles.count > 0;
    EngineId engine = engine_named_by(request, side);
    if (engine == ENGINE_DEFAULT && !has_profiles) {
        engine = engine_named_by(request, side == SIDE_REF ? SIDE_CMP : SIDE_REF);
    }
    const char *const *const names = ENGINES[engine]->contestants;
    if (engine_chooses_itself(engine)) {
        return names[has_profiles || (side == SIDE_CMP && request->subject.profiles.count > 0) ? AS_RULES_SELECT
                                                                                               : AS_IT_CHOOSES];
    }
    for (const SideRequest *any = request->sides; any < request->sides + SIDE_COUNT; ++any) {
        if (any->subject.profiles.count > 0 || any->subject.sm != 0 || any->file_count > 0) {
            return names[AS_RULES_SELECT];
        }
    }
    return names[side == SIDE_REF ? AS_LOOKBACK : AS_LOOKAHEAD];
}

static ContestantSpec given_spec(const char *policy, EngineId engine) {
    ContestantSpec spec = {.engine = engine};
    spec.policy = engine_take_prefix(policy, &spec.engine);
    return spec;
}

static bool list_side(Contestants *contestants, Side side) {
    const Request *const request = contestants->request;
    const SideRequest *const own = &request->sides[side];
    const char *const also = side == SIDE_CMP ? request->subject.policy : NULL;
    const char *list = own->contestants;
    if (list == NULL && own->policy_count + own->file_count == 0 && also == NULL) {
        list = usual_contestant(request, side);
    }
    ShortText name;
    bool ok = true;
    Subject subject = request_side(request, side);
    for (subject.engine = 0; ok && subject.engine < ENGINE_COUNT; ++subject.engine) {
        ok = subject_load_layers(&subject, &contestants->layers[side][subject.engine], contestants->error);
    }
    const Names *const names = contestant_names();
    for (uint32_t index = 0; ok && text_split(&list, ",", name.text, sizeof name.text);) {
        ok = names_parse(names, name.text, &index, contestants->error) &&
             add_spec(contestants, ((const ContestantSpec *)names->rows)[index], side);
    }
    for (uint32_t i = 0; ok && i < own->policy_count; ++i) {
        ok = add_spec(contestants, given_spec(own->policies[i], request_engine_of_policy(request, side, false)), side);
    }
    for (uint32_t i = 0; ok && i < own->file_count; ++i) {
        const ContestantSpec spec = {path_name(own->files[i]), engine_of_files(), .file = own->files[i],
                                     request_place_of_file(side, i)};
        ok = add_spec(contestants, spec, side);
    }
    return ok && (also == NULL ||
                  add_spec(contestants, given_spec(also, request_engine_of_policy(request, side, true)), side));
}

/* Plain `cub` chooses for itself, and a policy given outright needs no rule. */
static bool check_tunings_used(const Contestants *contestants) {
    const Request *const request = contestants->request;
    bool by_rule[SIDE_COUNT] = {false};
    bool any_own_choice = false;
    for (uint32_t i = 0; i < contestants->count; ++i) {
        const ContestantSpec *const spec = &contestants->specs[i];
        by_rule[spec->side] |= spec->policy == NULL && spec->file == NULL && !chooses_itself(spec);
        any_own_choice |= chooses_itself(spec);
    }
    const char *idle = request->subject.profiles.count > 0 && any_own_choice && !by_rule[SIDE_REF] && !by_rule[SIDE_CMP]
                           ? "--profile"
                           : NULL;
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        if (request->sides[side].subject.profiles.count > 0 && !by_rule[side]) {
            idle = side == SIDE_REF ? "--ref-profile" : "--cmp-profile";
        }
    }
    return idle == NULL ||
           FAIL(contestants->error, ERROR_INPUT,
                "no contestant would use %s: `cub` chooses its own policy, and one given outright "
                "needs no rule; cub-selected, cub-lookback and cub-lookahead run a profile's policies in CUB",
                idle);
}

static bool check_engines_used(const Contestants *contestants) {
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        const EngineId named = contestants->request->sides[side].subject.engine;
        bool used = named == ENGINE_DEFAULT;
        for (uint32_t i = 0; i < contestants->count; ++i) {
            used |= contestants->specs[i].side == side && contestants->specs[i].engine == named;
        }
        if (!used) {
            return FAIL(contestants->error, ERROR_INPUT, "the %s side names %s, but none of its contestants runs in %s",
                        COLUMNS[column_of(side, COLUMN_REF)].name, ENGINES[named]->title, ENGINES[named]->title);
        }
    }
    return true;
}

void contestants_name(const ContestantSpec *spec, const Subject *side, Contestant *contestant) {
    if (spec->policy != NULL) {
        FORMAT(contestant->name, "%s%s",
               spec->engine != ENGINE_DEFAULT ? short_printf("%s:", ENGINES[spec->engine]->name).text : "",
               policy_brief(&contestant->plan.policy).text);
        return;
    }
    FORMAT(contestant->name, "%s", spec->name);
    if (spec->file != NULL) {
        return;
    }
    if (side->profiles.count > 0 && !chooses_itself(spec)) {
        APPEND(contestant->name, " (%.32s)", path_name(side->profiles.names[0]));
    }
    if (side->sm != 0 && (!chooses_itself(spec) || side->opened != NULL)) {
        APPEND(contestant->name, " (sm_%u)", side->sm);
    }
}

bool contestants_make(Contestants *contestants, const Request *request, Error *error) {
    *contestants = (Contestants){request, .error = error};
    return list_side(contestants, SIDE_REF) && list_side(contestants, SIDE_CMP) && check_tunings_used(contestants) &&
           check_engines_used(contestants);
}

void contestants_free(Contestants *contestants) {
    for (Side side = 0; side < SIDE_COUNT; ++side) {
        for (EngineId engine = 0; engine < ENGINE_COUNT; ++engine) {
            layers_free(&contestants->layers[side][engine]);
        }
    }
}
