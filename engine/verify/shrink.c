#include "engine/verify/shrink.h"

enum {
    EVERY_SIZE_BELOW = 64, /* an example this small has every smaller size tried */
    NEAR_SIZES = 16,       /* a larger one has this many, which is a vector of the narrowest items */
    WIDEST_STRIDE = 128,
    USUAL_TILE = 1024 /* stands in where the engine does not tell */
};

void shrink_begin(Shrink *shrink, const Case *original, const char *detail, uint32_t repeats) {
    memset(shrink, 0, sizeof *shrink);
    shrink->original = *original;
    shrink->repeats_wanted = repeats;
    shrink->stage = plan_is_of_file(&original->plan) ? SHRINK_ZEROING : SHRINK_SEARCHING;
    shrink->is_making_plainer = plan_is_of_file(&original->plan); /* what it then keeps tells the mistake */
    shrink->size_before = case_largest_size(original);
    shrink->count = 1;
    shrink->attempts[0].failed = true;
    shrink->attempts[0].round = original->failed_round;
    FORMAT(shrink->attempts[0].detail, "%s", detail);
}

static const Edits *best_edits(const Shrink *shrink) {
    return &shrink->attempts[shrink->best].edits;
}

Case shrink_example(const Shrink *shrink) {
    Case item = shrink->original;
    (void)edits_apply(best_edits(shrink), &item, &(Error){0});
    return item;
}

static bool agree_but_for(const Edits *a, const Edits *b, EditId left_out) {
    bool agree = true;
    for (EditId id = 0; agree && id < EDIT_COUNT; ++id) {
        agree = id == left_out || (a->has[id] == b->has[id] && a->values[id] == b->values[id]);
    }
    return agree;
}

/* The search keeps no place of its own. Each time it goes through its proposals in order, and takes the first that is
 * new. So whatever an accepted edit makes possible is tried again. */
typedef struct {
    Shrink *shrink;
    uint64_t n, tile; /* of the example so far */
    Case *item;       /* the proposal that was taken */
} Search;

static bool propose(const Search *search, Edits edits) {
    Shrink *const shrink = search->shrink;
    for (uint32_t i = 1; i < shrink->count; ++i) {
        if (agree_but_for(&shrink->attempts[i].edits, &edits, EDIT_COUNT)) {
            return false;
        }
    }
    *search->item = shrink->original;
    if (!edits_apply(&edits, search->item, &(Error){0}) || case_largest_size(search->item) > search->n) {
        return false;
    }
    if (shrink->count < SHRINK_MOST_ATTEMPTS) {
        shrink->attempts[shrink->count] = (Attempt){edits};
    }
    return true;
}

static bool propose_edit(const Search *search, EditId id, uint64_t value) {
    return propose(search, edits_with(*best_edits(search->shrink), id, value));
}

/* A call on no items takes a path of its own, so a failure there would have another cause. */
static bool propose_size(const Search *search, uint64_t n) {
    return n > 0 && n < search->n && propose_edit(search, EDIT_N, n);
}

/* The original runs once more, to show which round fails. That round is then tried alone, and as the last. */
static bool propose_rounds(const Search *search) {
    const Shrink *const shrink = search->shrink;
    const Edits *const edits = best_edits(shrink);
    const uint32_t round = shrink->attempts[shrink->best].round + 1;
    if (shrink->original.rounds == 1 || edits->has[EDIT_ROUND]) {
        return false;
    }
    Edits all_rounds = *edits;
    all_rounds.has[EDIT_ROUNDS] = false;
    all_rounds.values[EDIT_ROUNDS] = 0;
    return (shrink->count == 1 && propose(search, *edits)) ||
           propose(search, edits_with(all_rounds, EDIT_ROUND, round)) || propose_edit(search, EDIT_ROUNDS, round);
}

/* Failures begin at edges, and small sizes cost least. So these rise: powers of two within a tile, then of tiles. */
static bool propose_edges(const Search *search) {
    const uint64_t tile = search->tile;
    bool found = false;
    for (uint64_t items = 1; !found && items < tile; items *= 2) {
        found = propose_size(search, items) || propose_size(search, items + 1);
    }
    found = found || propose_size(search, tile - 1);
    for (uint64_t edge = tile; !found && edge < search->n; edge *= 2) {
        found = propose_size(search, edge) || propose_size(search, edge + 1);
    }
    return found;
}

/* Many faults need a certain remainder, so a size that passes says little about others. This bisects among the sizes
 * that lie whole strides below the example's. */
static bool propose_halfway(const Search *search, uint64_t stride) {
    const Shrink *const shrink = search->shrink;
    uint64_t strides = search->n / stride + 1; /* down to the largest of them that passed */
    for (uint32_t i = 1; i < shrink->count; ++i) {
        const Edits *const edits = &shrink->attempts[i].edits;
        const uint64_t n = edits->values[EDIT_N];
        if (edits->has[EDIT_N] && n < search->n && (search->n - n) % stride == 0 &&
            agree_but_for(edits, best_edits(shrink), EDIT_N)) {
            strides = MIN(strides, (search->n - n) / stride);
        }
    }
    /* Unless the last gain was of whole strides, one stride shows whether there is any to make. */
    strides = (shrink->size_before - search->n) % stride == 0 ? strides : MIN(strides, 2);
    bool found = false;
    for (strides /= 2; !found && strides > 0; strides /= 2) { /* the case may refuse the lower sizes */
        found = propose_size(search, search->n - strides * stride);
    }
    return found;
}

static bool propose_tiles(const Search *search) {
    const uint64_t last_edge = (MAX(search->n, 1) - 1) / search->tile * search->tile;
    return propose_halfway(search, search->tile) || propose_size(search, last_edge + 1);
}

static bool propose_items(const Search *search) {
    const uint64_t n = search->n;
    const uint64_t of_thread = MAX(search->shrink->original.plan.geometry.items, 1);
    bool found = propose_halfway(search, 32 * of_thread) || (of_thread > 1 && propose_halfway(search, of_thread));
    for (uint64_t stride = WIDEST_STRIDE; !found && stride > 0; stride /= 2) {
        found = propose_halfway(search, stride);
    }
    for (uint64_t less = n <= EVERY_SIZE_BELOW ? n : NEAR_SIZES; !found && less > 0; --less) {
        found = propose_size(search, n - less);
    }
    return found;
}

/* An edit's words run from the plainest, and those after one that the case has already would be a step back. Watched
 * keys stay, since plain ones hold 0, which is what a key that was never loaded holds in a new process. */
static bool propose_plainer(const Search *search) {
    const Edits *const edits = best_edits(search->shrink);
    const bool keys_stay = search->shrink->original.plan.form == CALL_WATCHED_EQUALITY;
    for (EditId id = 0; id < EDIT_COUNT; ++id) {
        const uint32_t words = id == EDIT_KEYS && keys_stay ? 0 : edit_word_count(id);
        for (uint32_t word = 0; word < words && (!edits->has[id] || word < edits->values[id]); ++word) {
            const Edits plainer = edits_with(*edits, id, word);
            Case item = search->shrink->original;
            if (!edits_apply(&plainer, &item, &(Error){0})) {
                break;
            }
            if (propose(search, plainer)) {
                return true;
            }
        }
    }
    return false;
}

static bool search_next(Shrink *shrink, Case *item) {
    const Case example = shrink_example(shrink);
    const uint32_t tile = example.plan.geometry.tile_items;
    const Search search = {shrink, case_largest_size(&example), tile != 0 ? tile : USUAL_TILE, item};
    /* Sizes are tried anew after a plainer case, so all that make it plainer are tried in one go. */
    const bool is_smaller =
        propose_rounds(&search) || (!shrink->is_making_plainer && (propose_edges(&search) || propose_tiles(&search)));
    shrink->is_making_plainer = !is_smaller && propose_plainer(&search);
    shrink->was_cut_short = is_smaller || shrink->is_making_plainer || propose_edges(&search) ||
                            propose_tiles(&search) || propose_items(&search);
    return shrink->was_cut_short && shrink->count < SHRINK_MOST_ATTEMPTS;
}

bool shrink_next(Shrink *shrink, Case *item) {
    *item = shrink_example(shrink);
    switch (shrink->stage) {
    case SHRINK_ZEROING:
        item->zeroes_scratch = true;
        return shrink->zeroed.failures == 0 && shrink->zeroed.runs < shrink->repeats_wanted;
    case SHRINK_SEARCHING:
        return search_next(shrink, item);
    case SHRINK_REPEATING:
        return shrink->same.runs < shrink->repeats_wanted;
    case SHRINK_RESEEDING:
        item->data_spec.seed = hash_at(item->data_spec.seed, shrink->reseeded.runs + 1);
        return shrink->reseeded.runs < shrink->repeats_wanted;
    case SHRINK_DONE:
        break;
    }
    return false;
}

void shrink_note(Shrink *shrink, const char *detail, uint32_t round) {
    if (shrink->stage != SHRINK_SEARCHING) {
        Repeats *const repeats = shrink->stage == SHRINK_ZEROING     ? &shrink->zeroed
                                 : shrink->stage == SHRINK_REPEATING ? &shrink->same
                                                                     : &shrink->reseeded;
        ++repeats->runs;
        repeats->failures += detail != NULL;
        if (detail != NULL && repeats == &shrink->same && repeats->failures == 1) { /* as a replay would say it */
            FORMAT(shrink->attempts[shrink->best].detail, "%s", detail);
        }
        const char *const first = shrink->attempts[shrink->best].detail;
        repeats->vary |= detail != NULL && strncmp(first, detail, sizeof shrink->attempts->detail - 1) != 0;
        return;
    }
    Attempt *const attempt = &shrink->attempts[shrink->count];
    if (detail != NULL) {
        attempt->failed = true;
        attempt->round = round;
        FORMAT(attempt->detail, "%s", detail);
        if (attempt->edits.values[EDIT_N] != best_edits(shrink)->values[EDIT_N]) {
            const Case before = shrink_example(shrink);
            shrink->size_before = case_largest_size(&before);
        }
        shrink->best = shrink->count;
    }
    ++shrink->count;
}

/* Returns the failed attempt that lies halfway between the original and the example. */
static uint32_t earlier_failure(const Shrink *shrink) {
    uint32_t failures[SHRINK_MOST_ATTEMPTS] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < shrink->best; ++i) {
        failures[count] = i;
        count += shrink->attempts[i].failed;
    }
    return failures[count / 2];
}

void shrink_advance(Shrink *shrink) {
    const bool is_edited = edits_text(best_edits(shrink)).text[0] != '\0';
    if (shrink->stage == SHRINK_REPEATING && is_edited && 2 * shrink->same.failures < shrink->same.runs) {
        shrink->best = earlier_failure(shrink);
        shrink->same = (Repeats){0};
        shrink->stepped_back = true;
    } else if (shrink->stage != SHRINK_DONE) {
        ++shrink->stage;
    }
}
