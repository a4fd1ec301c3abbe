/* The Tune view's pane for the tuner: the best policy of each algorithm so far, at each size. */
#include "engine/jobs/tune/rows.h"
#include "tui/views/tune/state.h"
#include "tuning/problem/size.h"
#include "tuning/search/score.h"
#include "util/duration.h"

#include <math.h>

enum { LABEL_WIDTH = 8, CELL_WIDTH = 36, LEAST_ROWS_ABOVE = 10 };

/* A slot shows the leader while the search runs, and the pick once it has ended. */
static Slot standing(const Study *study, uint32_t size, Algorithm algorithm) {
    Slot slot = study->slots[size][algorithm];
    if (study->phase != PHASE_DONE) {
        slot.pick = study_leader(study, size, algorithm, NOBODY);
        slot.pick_time.us = slot.pick != NOBODY ? study->candidates[slot.pick].us[size] : (double)INFINITY;
        slot.incumbent_time.us =
            slot.incumbent != NOBODY ? study->candidates[slot.incumbent].us[size] : (double)INFINITY;
    }
    return slot;
}

static void draw_size(const Study *study, uint32_t size, Rect row) {
    const Slot slots[ALGORITHM_COUNT] = {standing(study, size, ALGORITHM_LOOKBACK),
                                         standing(study, size, ALGORITHM_LOOKAHEAD)};
    (void)draw(row, 1, 0, STYLE_PLAIN, "%s", size_text(study->spec.sizes[size]).text);
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; ++algorithm) {
        const Slot *const slot = &slots[algorithm];
        if (slot->pick == NOBODY) {
            continue;
        }
        const ShortText policy = policy_brief(&study->candidates[slot->pick].policy);
        const bool faster = slot->pick_time.us <= slots[1 - algorithm].pick_time.us;
        int32_t x = draw(row, LABEL_WIDTH + (int32_t)algorithm * CELL_WIDTH, 0,
                         faster ? style_of_word(policy.text) : STYLE_FAINT, "%c%-16s", faster ? '*' : ' ', policy.text);
        x = draw(row, x, 0, STYLE_PLAIN, "%10s", time_text(slot->pick_time.us).text);
        if (slot->pick == slot->incumbent) {
            (void)draw(row, x, 0, STYLE_FAINT, "   kept");
        } else if (isfinite(slot->incumbent_time.us)) {
            (void)draw(row, x, 0, STYLE_GOOD, " %+5.1f%%", 100 * (slot->pick_time.us / slot->incumbent_time.us - 1));
        }
    }
}

static void draw_score(const Study *study, uint32_t candidate, Score score, bool picked, Rect row) {
    int32_t x = draw(row, 1, 0, picked ? STYLE_GOOD : STYLE_PLAIN, "%c%6.3f ", picked ? '*' : ' ', score.score);
    x = draw(row, x, 0, score.min < 1 ? STYLE_WARN : STYLE_PLAIN, "%6.3f ", score.min);
    (void)draw(row, x, 0, STYLE_PLAIN, "%6.3f %6.3f  %s", score.mean, score.max, tune_name(study, candidate).text);
}

/* Draws the best at a glance while the search runs, and the duel's leaders once it has ended. */
static void draw_leaders(const Study *study, Rect area) {
    uint32_t ranked[STUDY_MOST_LEADERS];
    const bool done = study->phase == PHASE_DONE;
    const uint32_t count = done ? study->leader_count : score_rank(study, ALGORITHM_COUNT, STUDY_MOST_LEADERS, ranked);
    const int32_t x = draw(area, 1, 0, STYLE_TITLE, "  score    min   mean    max  variant");
    const Leader *const pick = study->leaders;
    for (uint32_t size = 0, at = 0; done && count > 0 && size < study->spec.size_count; ++size) {
        if (pick->times[size].us > score_default_leader(study)->times[size].us) {
            at = (uint32_t)draw(area, at == 0 ? x : (int32_t)at, 0, STYLE_WARN, "%s%s",
                                at == 0 ? "   * is slower than the default at " : ", ",
                                size_text(study->spec.sizes[size]).text);
        }
    }
    for (uint32_t i = 0; i < count && (int32_t)i + 1 < area.height; ++i) {
        draw_score(study, done ? study->leaders[i].candidate : ranked[i],
                   done ? score_of_leader(study, &study->leaders[i]) : score_of_candidate(study, ranked[i]),
                   done && i == 0, rect_rows(area, (int32_t)i + 1, 1));
    }
}

Rect search_draw(const Study *study, Rect body) {
    if (study == NULL) {
        return body;
    }
    const uint32_t sizes = study->spec.size_count;
    const int32_t rows =
        MIN(study->spec.picks_once ? STUDY_MOST_LEADERS + 3 : (int32_t)sizes + 2, body.height - LEAST_ROWS_ABOVE);
    char title[128];
    FORMAT(title, "%s for %s%s", study->phase == PHASE_DONE ? "Winners" : "Best so far",
           study->spec.picks_once ? short_printf("%s's ", ENGINES[study->spec.engine]->title).text : "",
           problem_text(&study->spec.problem).text);
    for (uint32_t size = 0; study->spec.picks_once && size < sizes; ++size) {
        APPEND(title, "%s%s", size == 0 ? ", at " : ", ", size_text(study->spec.sizes[size]).text);
    }
    const Rect area = draw_title(rect_rows(body, body.height - rows, rows), title);
    (void)draw(area, 1, 0, study->failure_count > 0 ? STYLE_BAD : STYLE_FAINT, "%s%s%s", tune_tally_text(study).text,
               study->failure_count > 0 ? "; " : "", study->failure_count > 0 ? study->failures[0].error.message : "");
    if (study->spec.picks_once) {
        draw_leaders(study, rect_rows(area, 1, area.height - 1));
    }
    /* Where there is no room for all sizes, the largest are shown. */
    for (int32_t y = 1; !study->spec.picks_once && y < area.height; ++y) {
        draw_size(study, sizes - (uint32_t)(area.height - y), rect_rows(area, y, 1));
    }
    return rect_rows(body, 0, body.height - rows);
}
