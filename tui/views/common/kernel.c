#include "tui/views/common/kernel.h"

static void put_warps(Text *out, char letter, uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) {
        text_add(out, &letter, 1);
    }
}

static void put_diagram(const Geometry *geometry, Text *out) {
    text_put(out, "warps\t[");
    if (geometry->algorithm == ALGORITHM_LOOKAHEAD) {
        text_put(out, "P]>[");
        put_warps(out, 'R', geometry->warps);
        text_put(out, "]>[L]>[");
        put_warps(out, 'O', geometry->warps);
        text_put(out, "] Produce, Reduce, Look ahead, Output\ntile\t");
        for (uint32_t stage = 0; stage < geometry->stages; ++stage) {
            text_put(out, stage == 0 ? "[#]" : "[ ]");
        }
        text_printf(out, " a ring of %u; each ", geometry->stages);
    } else {
        text_put(out, "L");
        put_warps(out, 'W', geometry->warps - 1);
        text_put(out, "] each Warp reduces and writes; L also Looks back\ntile\t[#] one a block; ");
    }
    text_printf(out, "%u x 32 x %u = %u items\n", geometry->warps, geometry->items, geometry->tile_items);
}

void kernel_describe(App *app, const Selection *selection, Text *out) {
    if (!selection->runnable) {
        return;
    }
    const Geometry *const geometry = &selection->geometry;
    const SmLimits limits = app_limits(app, app->sm);
    const Resources *const resources = &app->lookup.compiled.resources;
    text_printf(out, "resources\t%u threads, %s shared, ", geometry->block_threads,
                bytes_text(geometry->shared_bytes).text);
    if (!lookup_ask(&app->lookup, &(Answer){app_problem(app), limits, .selection = *selection})) {
        text_put(out, "compiling...\n");
    } else if (app->lookup.found) {
        text_printf(out, "%u regs, %u B spills, %u per SM\n", resources->registers, resources->spill_bytes,
                    geometry_blocks_per_sm(geometry, &limits, resources->registers));
    } else {
        text_printf(out, "registers unknown: %s\n", app->lookup.error.message);
    }
    put_diagram(geometry, out);
}
