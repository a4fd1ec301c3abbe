/* Between two sizes with different picks, it finds where one gives way to another. */
#include "tuning/problem/size.h"
#include "tuning/search/search.h"

#include <math.h>
#include <stdlib.h>

/* What one more rule must gain: so much of the time, over a doubling of the size. */
#define BREAK_COST 0.02
#define LEAST_GAP 1.1 /* between two edges, as a ratio */

enum { EVEN_STEPS = 3, MOST_LAYERS = 4 };

/* Each choice between the two sizes is a number, with a bit for each thing that is already as at the higher one. */
enum { WINNER_BIT = 1 << ALGORITHM_COUNT, CHOICES = 2 * WINNER_BIT };

/* The sizes after which a break may lie, with the two of the ladder at the ends. */
typedef struct {
    uint32_t count;
    uint64_t sizes[STUDY_MOST_STRETCHES + 1];
} Edges;

static void add_edge(Edges *edges, uint64_t n) {
    bool is_apart = edges->count < COUNT_OF(edges->sizes) && n > edges->sizes[0] && n < edges->sizes[1];
    for (uint32_t i = 2; i < edges->count; ++i) {
        is_apart &= (double)MAX(n, edges->sizes[i]) > LEAST_GAP * (double)MIN(n, edges->sizes[i]);
    }
    if (is_apart) {
        edges->sizes[edges->count++] = n;
    }
}

/* A policy's time steps up where its grid stops being resident, and where some SM gets one tile more. */
static void add_edges_of(const Study *study, uint32_t candidate, Edges *edges) {
    const StudySpec *const spec = &study->spec;
    Geometry geometry;
    if (candidate != NOBODY &&
        geometry_derive(&spec->problem, &study->candidates[candidate].policy, &spec->limits, &geometry, &(Error){0})) {
        add_edge(edges, (uint64_t)geometry.tile_items * geometry.resident_tiles);
        for (uint64_t layers = 1; layers <= MOST_LAYERS; ++layers) {
            add_edge(edges, layers * geometry.tile_items * spec->sm_count);
        }
    }
}

/* It is kept to its three highest bits, so that a rule reads well. */
static uint64_t even_edge(const Edges *edges, uint32_t step) {
    const double low = (double)edges->sizes[0];
    const double exact = low * pow((double)edges->sizes[1] / low, (double)step / EVEN_STEPS);
    const double unit = exp2(fmax(floor(log2(exact)) - 2, 0));
    return (uint64_t)(round(exact / unit) * unit) - 1;
}

static Edges edges_after(const Study *study, uint32_t size, const Picks *low, const Picks *high) {
    Edges edges = {2, {study->spec.sizes[size], study->spec.sizes[size + 1]}};
    add_edges_of(study, low->picks[low->winner], &edges);
    add_edges_of(study, high->picks[ALGORITHM_LOOKBACK], &edges);
    for (uint32_t step = 1; step < EVEN_STEPS; ++step) {
        add_edge(&edges, even_edge(&edges, step));
    }
    qsort(edges.sizes, edges.count, sizeof *edges.sizes, size_ascending);
    return edges;
}

static Picks mixed(const Picks *low, const Picks *high, uint32_t number) {
    Picks choice = {.winner = ((number & WINNER_BIT) != 0 ? high : low)->winner};
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
        choice.picks[algorithm] = ((number >> algorithm & 1) != 0 ? high : low)->picks[algorithm];
    }
    return choice;
}

/* Only differences between choices matter. */
static double loss_of(const Picks *choice, const Timing *timings) {
    double loss = 0;
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
        const uint32_t pick = choice->picks[algorithm];
        const double own = pick != NOBODY && isfinite(timings[pick].us) ? log(timings[pick].us) : UNTIMED_LOSS;
        loss += own * (algorithm == choice->winner ? 1 : UNSELECTED_WEIGHT);
    }
    return loss;
}

/* The best of the choices that may come before this one. Nothing changes back, so that noise makes no saw of rules. */
static uint32_t best_before(const double *totals, uint32_t number) {
    uint32_t best = number;
    for (uint32_t before = 0; before < CHOICES; ++before) {
        if ((before & ~number) == 0 && totals[before] + BREAK_COST < totals[best] + (best != number) * BREAK_COST) {
            best = before;
        }
    }
    return best;
}

/* A ragged size's winner is only the faster in the mean around it, where the other may still lead up to some edge. So
 * the one that is selected goes on past such a size, if it leads in the stretch before it, whose `timings` these are.
 */
static uint32_t last_choice(const Picks *low, const Picks *high, const Timing *timings) {
    const uint32_t staying = CHOICES - 1 - WINNER_BIT;
    const Picks stayed = mixed(low, high, staying);
    return loss_of(&stayed, timings) < loss_of(high, timings) ? staying : CHOICES - 1;
}

bool search_find_breaks(Search *search, uint32_t size) {
    Study *const study = search->study;
    Picks low = study_picks(study, size);
    const Picks high = study_picks(study, size + 1);
    low.winner = study->bands[study->band_count - 1].policy.algorithm;
    if (memcmp(&low, &high, sizeof low) == 0) {
        return true;
    }
    const Edges edges = edges_after(study, size, &low, &high);
    CandidateSet set = {0};
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
        set_add(&set, low.picks[algorithm]);
        set_add(&set, high.picks[algorithm]);
    }
    double totals[STUDY_MOST_STRETCHES + 1][CHOICES]; /* of the best way to each choice, up to each edge */
    for (uint32_t number = 0; number < CHOICES; ++number) {
        totals[0][number] = number == 0 ? 0 : (double)INFINITY;
    }
    Timing timings[STUDY_MOST_CANDIDATES];
    for (uint32_t edge = 1; edge < edges.count; ++edge) {
        const SizeRange stretch = {edges.sizes[edge - 1] + 1, edges.sizes[edge]};
        const double doublings = log2((double)stretch.most / (double)edges.sizes[edge - 1]);
        if (!search_time(search, &set, stretch, EFFORT_CLOSE, timings)) {
            return false;
        }
        for (uint32_t number = 0; number < CHOICES; ++number) {
            const Picks choice = mixed(&low, &high, number);
            const uint32_t before = best_before(totals[edge - 1], number);
            totals[edge][number] =
                totals[edge - 1][before] + (before != number) * BREAK_COST + doublings * loss_of(&choice, timings);
        }
    }
    uint32_t numbers[STUDY_MOST_STRETCHES + 2] = {0}; /* of the stretch before each edge, and after the last */
    const bool ends_ragged = study->spec.is_ragged && size + 2 < study->spec.size_count;
    numbers[edges.count] = ends_ragged ? last_choice(&low, &high, timings) : CHOICES - 1;
    for (uint32_t edge = edges.count - 1; edge > 0; --edge) {
        numbers[edge] = best_before(totals[edge], numbers[edge + 1]);
    }
    for (uint32_t edge = 0; edge < edges.count; ++edge) {
        const Picks choice = mixed(&low, &high, numbers[edge + 1]);
        study_start_band(study, edges.sizes[edge] + (ends_ragged || edge + 1 < edges.count), &choice);
    }
    return true;
}
