/* Deals specimens out to units of nvcc, builds those on all cores, and gathers what they show. */
#include "engine/engines/cub/survey.h"

#include "engine/engines/cub/adapter.h"
#include "engine/engines/cub/others.h"
#include "util/memory.h"
#include "util/pool.h"

/* Reading the headers takes as long as several entries, and a host object holds only so many sections. */
enum { LEAST_UNIT_ENTRIES = 16, MOST_UNIT_ENTRIES = 64, HOST_ONLY_TARGET = 100 };

/* How a unit is compiled. */
typedef struct {
    uint32_t sms;       /* as in a Specimen; none for host code alone */
    uint32_t forced_sm; /* the only one of them, if nvcc lacks it */
} Way;

typedef struct {
    Way way;
    Axis targets;
    CubAdapter adapter;
    Text includes;
} Unit;

/* One specimen in one unit. */
typedef struct {
    uint32_t specimen;
    Way way;
    size_t unit, entry;
} Place;

typedef struct {
    const Cccl *cccl;
    const Sources *sources;
    const List *specimens;
    const Axis *sms;
    uint32_t threads;
    List places, units;
} Surveying;

/* 0 if nvcc has none that will do. */
static uint32_t target_for(const Cccl *cccl, uint32_t sm) {
    return sm_nearest_target(sm, cccl->targets.sms, cccl->targets.count);
}

static bool write_entry(const Cccl *cccl, const Specimen *specimen, uint32_t target, Text *entry, CubNeeds *needs,
                        Error *error) {
    if (specimen->family < PRIMITIVE_COUNT) {
        return entry_write(cccl, target, &specimen->plan, CALLED_PLAINLY, entry, needs, error);
    }
    const CubOther *const other = &CUB_OTHERS[specimen->variant];
    needs->has_environment |= other->has_environment;
    return other_write(cccl, other, specimen->plan.problem.type, specimen->plan.wide_offsets, entry, error);
}

static bool can_compile(const Cccl *cccl, const Specimen *specimen, uint32_t target, Error *reason) {
    Text entry = {0};
    const bool ok = target != 0 ? write_entry(cccl, specimen, target, &entry, &(CubNeeds){0}, reason)
                                : FAIL(reason, ERROR_UNAVAILABLE, "this nvcc has no target for its SM");
    text_free(&entry);
    return ok;
}

/* Returns false, with the reason, if it gets no place. */
static bool place_specimen(Surveying *surveying, uint32_t number, List *places, Error *reason) {
    const Specimen *const specimen = LIST_AT(surveying->specimens, const Specimen, number);
    const size_t before = places->count;
    Place native = {number};
    for (uint32_t i = 0; i < surveying->sms->count; ++i) {
        const uint32_t sm = (uint32_t)surveying->sms->values[i];
        const uint32_t target = target_for(surveying->cccl, sm);
        if ((specimen->sms >> i & 1) == 0 || !can_compile(surveying->cccl, specimen, target, reason)) {
            continue;
        }
        if (target == sm) {
            native.way.sms |= 1U << i;
        } else {
            const Place forced = {number, {1U << i, sm}};
            LIST_PUSH(places, forced);
        }
    }
    if (native.way.sms != 0 ||
        (specimen->sms == 0 && can_compile(surveying->cccl, specimen, HOST_ONLY_TARGET, reason))) {
        LIST_PUSH(places, native);
    }
    return places->count > before;
}

static void add_entry(Surveying *surveying, Place *place) {
    const Specimen *const specimen = LIST_AT(surveying->specimens, const Specimen, place->specimen);
    Unit *const unit = LIST_AT(&surveying->units, Unit, place->unit);
    const uint32_t target = unit->targets.count > 0 ? (uint32_t)unit->targets.values[0] : HOST_ONLY_TARGET;
    Text entry = {0};
    (void)write_entry(surveying->cccl, specimen, target, &entry, &unit->adapter.needs, &(Error){0});
    place->entry = adapter_number_of(&unit->adapter, &entry);
    (void)adapter_add(&unit->adapter, &entry);
    text_free(&entry);
    if (specimen->family >= PRIMITIVE_COUNT) {
        text_printf(&unit->includes, "#include <%s>\n", other_header(&CUB_OTHERS[specimen->variant]).text);
    }
}

static void add_unit(Surveying *surveying, Way way) {
    Unit unit = {way, .adapter.is_mixed = true};
    for (uint32_t i = 0; i < surveying->sms->count; ++i) {
        unit.targets.values[unit.targets.count] = target_for(surveying->cccl, (uint32_t)surveying->sms->values[i]);
        unit.targets.count += way.sms >> i & 1;
    }
    text_put(&unit.includes, "#include \"cub_calls/others.h\"\n");
    LIST_PUSH(&surveying->units, unit);
}

/* The places of one way, from `first` on, are cut into equal runs. */
static void deal_out(Surveying *surveying, size_t first) {
    Place *const places = surveying->places.items;
    const Way way = places[first].way;
    size_t count = 0;
    for (size_t i = first; i < surveying->places.count; ++i) {
        count += places[i].way.sms == way.sms;
    }
    const size_t units = MAX((count - 1) / MOST_UNIT_ENTRIES + 1, MIN(count / LEAST_UNIT_ENTRIES, surveying->threads));
    const size_t before = surveying->units.count;
    for (size_t i = 0; i < units; ++i) {
        add_unit(surveying, way);
    }
    for (size_t i = first, dealt = 0; i < surveying->places.count; ++i) {
        if (places[i].way.sms == way.sms) {
            places[i].unit = before + dealt++ * units / count;
            add_entry(surveying, &places[i]);
        }
    }
}

static void plan_units(Surveying *surveying) {
    for (uint32_t i = 0; i < surveying->specimens->count; ++i) {
        (void)place_specimen(surveying, i, &surveying->places, &(Error){0});
    }
    for (size_t i = 0; i < surveying->places.count; ++i) {
        bool is_dealt = false;
        for (size_t j = 0; j < surveying->units.count; ++j) {
            is_dealt |= LIST_AT(&surveying->units, Unit, j)->way.sms == LIST_AT(&surveying->places, Place, i)->way.sms;
        }
        if (!is_dealt) {
            deal_out(surveying, i);
        }
    }
}

static bool take_facts(const NvccBuild *build, Text *facts, Error *error) {
    const Unit *const unit = build->unit->context;
    return build->built && launches_read(build, facts, error) &&
           (unit->targets.count == 0 ||
            code_read_kernels(build, unit->adapter.entries.count, &unit->targets, facts, error));
}

static void put_settings(const Surveying *surveying, const Unit *unit, Text *out) {
    const Axis *const sms = surveying->sms;
    text_put(out, "#define SS_ARCHITECTURES ");
    for (uint32_t sm = SM_OLDEST, count = 0; sm <= SM_NEWEST; ++sm) {
        if (axis_has(sms, sm) || axis_has(&unit->targets, sm)) {
            text_printf(out, "%s%u0", count++ > 0 ? "," : "", sm);
        }
    }
    text_put(out, "\n#define SS_CARDS");
    for (uint32_t i = 0; i < sms->count; ++i) {
        const SmLimits card = sm_limits((uint32_t)sms->values[i]);
        text_printf(out, " {%u, %u, %u, %u, %u},", card.sm, card.shared_per_sm, card.shared_per_block,
                    card.threads_per_sm, card.blocks_per_sm);
    }
    text_printf(out, "\n#define SS_FORCED_SM %u\n#define SS_HOST_ONLY %d\n#define SS_ENTRY_COUNT %zu\n",
                unit->way.forced_sm, unit->way.sms == 0, unit->adapter.entries.count);
    text_printf(out, "// cached as facts of %zu bytes, by scanscope " SCANSCOPE_VERSION "\n", sizeof(Fact));
}

static void build(void *context, size_t number, uint32_t thread) {
    (void)thread;
    const Surveying *const surveying = context;
    Unit *const unit = LIST_AT(&surveying->units, Unit, number);
    Text flags = {0};
    Text settings = {0};
    text_printf(&flags,
                "-O0 --keep --threads=%u -Xptxas=-v -cudart=none -cudadevrt=none --no-device-link -ldl "
                "-Xcompiler=-ffunction-sections,-fdata-sections,-no-pie "
                "-Xlinker=--export-dynamic,--wrap=dlopen,--unresolved-symbols=ignore-all%s",
                surveying->threads, unit->adapter.needs.users_code ? " -fmad=false" : "");
    for (uint32_t i = 0; i < unit->targets.count; ++i) {
        const uint32_t sm = (uint32_t)unit->targets.values[i];
        text_printf(&flags, " -gencode=arch=compute_%u,code=sm_%u", sm, sm);
    }
    put_settings(surveying, unit, &settings);
    const NvccUnit how = {surveying->cccl,        surveying->sources,      "survey.cu", text_string(&flags),
                          .names[2] = "survey.h", .headers[2] = &settings, take_facts,  unit};
    adapter_build_as(&unit->adapter, &how, text_string(&unit->includes));
    text_free(&flags);
    text_free(&settings);
}

/* Every unit of a specimen has all of its policies and launches, so those are taken from the first. */
static bool gather_place(const Surveying *surveying, const Place *place, bool is_first, Text *own, Error *error) {
    const Unit *const unit = LIST_AT(&surveying->units, const Unit, place->unit);
    const Text *facts = NULL;
    if (!adapter_result(&unit->adapter, place->entry, &facts, error)) {
        return false;
    }
    const Plan *const plan = &LIST_AT(surveying->specimens, const Specimen, place->specimen)->plan;
    for (const Fact *fact = facts_first(facts); fact != NULL; fact = facts_next(facts, fact)) {
        if (fact->kind != FACT_CUBIN && fact->specimen == place->entry && (is_first || fact->kind == FACT_KERNEL) &&
            (fact->n <= INT32_MAX || plan->wide_offsets)) {
            Fact copy = *fact;
            copy.specimen = place->specimen;
            copy.sm = fact->kind == FACT_KERNEL && place->way.forced_sm != 0 ? place->way.forced_sm : fact->sm;
            facts_add(own, copy, fact_text(fact));
        }
    }
    return true;
}

/* It fails only where the machine, and not the tree, is why nothing was built. */
static bool gather(Surveying *surveying, uint32_t number, Text *facts, Error *error) {
    List places = {0};
    Text own = {0};
    Error lack = {0};
    bool is_known = place_specimen(surveying, number, &places, &lack);
    bool ok = true;
    for (size_t i = 0; is_known && i < surveying->places.count; ++i) {
        const Place *const place = LIST_AT(&surveying->places, const Place, i);
        is_known = place->specimen != number || gather_place(surveying, place, own.length == 0, &own, &lack);
        ok = is_known || lack.kind == ERROR_SOURCE || FAIL(error, lack.kind, "%s", lack.message);
    }
    if (is_known) {
        text_add(facts, own.bytes, own.length);
        misfits_find(LIST_AT(surveying->specimens, const Specimen, number), &own, facts);
    } else {
        facts_add(facts, (Fact){FACT_LACK, number, .is_broken = lack.kind == ERROR_SOURCE}, lack.message);
    }
    facts->failed |= own.failed;
    text_free(&own);
    list_free(&places);
    return ok;
}

static bool write_cubins(const Unit *unit, const char *folder, Error *error) {
    bool ok = true;
    for (size_t entry = 0; ok && entry < unit->adapter.entries.count; ++entry) {
        const Text *facts = &(Text){0};
        (void)adapter_result(&unit->adapter, entry, &facts, &(Error){0});
        ok = code_write_cubins(facts, folder, error);
    }
    return ok;
}

bool cub_survey(const Cccl *cccl, const Sources *sources, const List *specimens, const Axis *sms, uint32_t threads,
                const char *folder, Text *facts, Error *error) {
    Surveying surveying = {cccl, sources, specimens, sms, threads};
    plan_units(&surveying);
    pool_run(surveying.units.count, build, &surveying);
    bool ok = true;
    for (uint32_t i = 0; ok && i < specimens->count; ++i) {
        ok = gather(&surveying, i, facts, error);
    }
    for (size_t i = 0; i < surveying.units.count; ++i) {
        Unit *const unit = LIST_AT(&surveying.units, Unit, i);
        ok = ok && write_cubins(unit, folder, error);
        adapter_free(&unit->adapter);
        text_free(&unit->includes);
    }
    list_free(&surveying.places);
    list_free(&surveying.units);
    return ok && (!facts->failed || FAIL_NO_MEMORY(error));
}
