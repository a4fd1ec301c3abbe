/* The Tune view's finished trials. */
#include "engine/jobs/compare/compare.h"
#include "engine/jobs/verify/verify.h"
#include "engine/table/rows.h"
#include "tui/views/tune/state.h"
#include "util/duration.h"
#include "util/memory.h"

#include <math.h>

static const LoggedTrial *trial_at(const TrialLog *log, size_t index) {
    return LIST_AT(&log->trials, const LoggedTrial, index);
}

static bool are_rivals(const LoggedTrial *a, const LoggedTrial *b) {
    return a->conditions == b->conditions && problem_same(&a->problem, &b->problem);
}

static void describe_change(LoggedTrial *trial, const LoggedTrial *before, ShortText size_that_ran) {
    const Policy *const policy = &trial->policy.policy;
    if (before == NULL || !are_rivals(trial, before)) {
        FORMAT(trial->change, "%s, n = %s", problem_text(&trial->problem).text, size_that_ran.text);
        return;
    }
    if (before->policy.policy.algorithm != policy->algorithm) {
        FORMAT(trial->change, "the other algorithm");
        return;
    }
    KnobRow rows[KNOB_ROWS_MOST];
    const int32_t count = knob_rows(trial->engine, trial->problem.primitive, policy->algorithm, rows);
    for (const KnobRow *row = rows; row < rows + count; ++row) {
        const ShortText old = knob_row_text(*row, &before->policy);
        const ShortText now = knob_row_text(*row, &trial->policy);
        if (strcmp(old.text, now.text) != 0) {
            APPEND(trial->change, "%s%s %s to %s", trial->change[0] != '\0' ? ", " : "", row->knob.name, old.text,
                   now.text);
        }
    }
    APPEND(trial->change, "%s", trial->change[0] == '\0' ? "the same again" : "");
}

void trial_log_add(TrialLog *log, LoggedTrial trial, const Table *rows) {
    const bool timed = rows->kind == &COMPARE_TABLE;
    Table *const kept = timed ? &log->times : &log->checks;
    const char *const check =
        timed ? table_get(rows, 0, COLUMN_CMP_CHECK) : names_at(&STATUS_NAMES, rows_worst_status(rows, 0, rows->rows));
    trial.status = short_printf("%s", timed && text_same(check, "PASS") ? table_get(rows, 0, COLUMN_STATUS) : check);
    trial.us = table_real(rows, 0, COLUMN_CMP_US);
    trial.percent = table_real(rows, 0, COLUMN_DIFF_PCT);
    describe_change(&trial, log->trials.count > 0 ? trial_at(log, log->trials.count - 1) : NULL, row_size(rows, 0));
    if (kept->width == 0) {
        *kept = table_new(rows->kind);
    }
    for (size_t row = 0; row < rows->rows; ++row) {
        table_copy_row(kept, rows, row);
    }
    LIST_PUSH(&log->trials, trial);
}

const LoggedTrial *trial_log_find(const TrialLog *log, const LoggedTrial *like) {
    for (size_t i = log->trials.count; i-- > 0;) {
        const LoggedTrial *const trial = trial_at(log, i);
        if (strcmp(policy_brief(&trial->policy.policy).text, policy_brief(&like->policy.policy).text) == 0 &&
            are_rivals(trial, like)) {
            return trial;
        }
    }
    return NULL;
}

static bool is_fastest(const TrialLog *log, const LoggedTrial *trial) {
    bool fastest = isfinite(trial->us);
    for (size_t i = 0; fastest && i < log->trials.count; ++i) {
        fastest = !(trial_at(log, i)->us < trial->us) || !are_rivals(trial_at(log, i), trial);
    }
    return fastest;
}

void trial_log_draw(const TrialLog *log, Rect rect) {
    const Rect area = draw_title(rect, log->times.rows > 0 ? "Trials; * is the fastest of its problem" : "Trials");
    const size_t first = log->trials.count - MIN(log->trials.count, (size_t)area.height);
    for (size_t i = first; i < log->trials.count; ++i) {
        const LoggedTrial *const trial = trial_at(log, i);
        const ShortText policy = policy_brief(&trial->policy.policy);
        const int32_t y = (int32_t)(i - first);
        int32_t x = draw(area, 0, y, STYLE_FAINT, "%c%2zu ", is_fastest(log, trial) ? '*' : ' ', i + 1);
        x = draw(area, x, y, style_of_word(policy.text), "%-18s", policy.text);
        if (log->times.rows > 0) {
            x = draw(area, x, y, STYLE_PLAIN, "%10s %7s ", time_text(trial->us).text,
                     isfinite(trial->percent) ? short_printf("%+.1f%%", trial->percent).text : "");
        }
        x = draw(area, x, y, style_of_word(trial->status.text), "%-7s", trial->status.text);
        (void)draw(area, x, y, STYLE_PLAIN, "%s", trial->change);
    }
}
