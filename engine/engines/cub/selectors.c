/* The proof that the C++ which is printed for a user compiles. */
#include "engine/engines/cub/nvcc.h"
#include "engine/engines/cub/parts.h"
#include "util/memory.h"
#include "util/pool.h"

typedef struct {
    uint32_t target;
    CubNeeds needs;
    Text entries;
    bool compiled;
    Error error;
} Unit;

typedef struct {
    const Cccl *cccl;
    const Sources *sources;
    Text text;
    List units;
} Proof;

static bool add_use(Proof *proof, const SelectorUse *use, size_t number, Error *error) {
    Unit fresh = {.needs.tuned = true};
    Text entry = {0};
    size_t place = 0;
    if (!cccl_nearest_target(proof->cccl, use->sm, &fresh.target, error)) {
        return false;
    }
    while (place < proof->units.count && LIST_AT(&proof->units, Unit, place)->target != fresh.target) {
        ++place;
    }
    if (place == proof->units.count) {
        LIST_PUSH(&proof->units, fresh);
    }
    Unit *const unit = LIST_AT(&proof->units, Unit, place);
    unit->needs.primitives |= 1U << use->problem.primitive;
    cub_put_users_code(&entry, &use->problem);
    text_put(&entry, "constexpr auto entry = dispatch_tuned<");
    cub_put_call(&entry, &use->problem, cub_offsets_are_wide(&use->problem), use->called);
    text_printf(&entry, ", Pinned<::%s, %u>>;\n", use->name.text, use->sm);
    entry_export(&unit->entries, text_string(&entry), number);
    text_free(&entry);
    return true;
}

/* Only that it compiled is kept. */
static bool note_success(const NvccBuild *build, Text *result, Error *error) {
    (void)error;
    text_put(result, "compiled");
    return build->built;
}

static void compile_unit(void *context, size_t piece, uint32_t thread) {
    (void)thread;
    const Proof *const proof = context;
    Unit *const own = LIST_AT(&proof->units, Unit, piece);
    const ShortText flags = short_printf("-O3 -arch=sm_%u -c", own->target);
    Text settings = {0};
    Text payload = {0};
    cub_put_settings(&settings, own->needs);
    text_put(&settings, "#include \"printed.h\"\n");
    const NvccUnit unit = {proof->cccl,
                           proof->sources,
                           "adapter.cu",
                           flags.text,
                           {"settings.h", "printed.h", "entries.h"},
                           {&settings, &proof->text, &own->entries},
                           note_success};
    own->compiled = nvcc_fetch(&unit, &payload, &own->error);
    text_free(&settings);
    text_free(&payload);
}

bool cub_compile_selectors(const Cccl *cccl, const Sources *sources, const char *text, const List *uses, Error *error) {
    Proof proof = {cccl, sources};
    bool ok = true;
    text_put(&proof.text, text);
    for (size_t i = 0; ok && i < uses->count; ++i) {
        ok = add_use(&proof, LIST_AT(uses, const SelectorUse, i), i, error);
    }
    pool_run(ok ? proof.units.count : 0, compile_unit, &proof);
    for (size_t i = 0; i < proof.units.count; ++i) {
        Unit *const unit = LIST_AT(&proof.units, Unit, i);
        if (ok && !unit->compiled) {
            *error = unit->error;
            ok = FAIL_IN(error, "the C++ does not compile for sm_%u, so it is not written", unit->target);
        }
        text_free(&unit->entries);
    }
    text_free(&proof.text);
    list_free(&proof.units);
    return ok;
}
