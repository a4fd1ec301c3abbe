/* Writes all of a CCCL tree's answers as a profile, whose rules never overlap. It fails on a policy that our knobs
 * cannot express. */
#include "tuning/profile/profile.h"
#include "engine/engines/cub/members.h"
#include "engine/engines/cub/parts.h"
#include "engine/engines/cub/printed.h"
#include "tuning/problem/size.h"
#include "util/memory.h"

enum { NARROW_OFFSETS = 1, WIDE_OFFSETS = 2 };

/* A rule in the making. Its bytes sort it, so it has no padding and its text is filled with zeros. */
typedef struct {
    uint32_t primitive, sm_descending, sm_max;
    char cells[500];               /* from the algorithm on */
    uint32_t allowed[FIELD_COUNT]; /* as in a Rule; the size's place holds the offsets */
} DraftRule;

/* A lookahead that CUB gives no lookback part gets the one for inputs that rule lookahead out. */
static bool write_cells(const CubTree *tree, Nvcc nvcc, const Problem *problem, uint32_t sm, DraftRule *draft,
                        Error *error) {
    const TreeAnswer *const answer = tree_answer(tree, nvcc, problem, CALLED_PLAINLY, sm);
    const TreeAnswer *const scattered = tree_answer(tree, nvcc, problem, CALLED_SCATTERED, sm);
    const TreeAnswer *const in_use = tree_answer(tree, NVCC_IN_USE, problem, CALLED_PLAINLY, sm);
    Printed own;
    Printed fallback;
    Printed now;
    if (!printed_read(answer->printed, &own, error) || !printed_read(scattered->printed, &fallback, error) ||
        !printed_read(in_use->printed, &now, error)) {
        return false;
    }
    const Printed *const back = policy_has_part(&own.policy, ALGORITHM_LOOKBACK) ? &own : &fallback;
    *error = own.strange.kind != ERROR_NONE ? own.strange : back->strange;
    if (error->kind != ERROR_NONE) {
        return FAIL_IN(error, "a profile cannot hold the policy of %s on sm_%u", problem_text(problem).text, sm);
    }
    draft->sm_max = MIN(tree_last_sm(tree, answer), MIN(tree_last_sm(tree, scattered), tree_last_sm(tree, in_use)));
    FORMAT(draft->cells, "%s", names_at(&ALGORITHM_NAMES, own.policy.algorithm));
    for (KnobId id = 0; id < KNOB_GRID; ++id) { /* no tree has that one */
        APPEND(draft->cells, ",%s", (KNOBS[id].part == ALGORITHM_LOOKBACK ? back : &own)->knobs[id].text);
    }
    APPEND(draft->cells, ",upstream,\"CCCL %s", cccl_version_text(tree->cccl.version).text);
    if (members_differ(answer->printed, in_use->printed, NULL)) {
        APPEND(draft->cells, ", with a newer nvcc; under CUDA %s CUB selects %s", cccl_nvcc_text(&tree->cccl).text,
               now.policy.algorithm != own.policy.algorithm ? names_at(&ALGORITHM_NAMES, now.policy.algorithm)
                                                            : "otherwise");
    }
    APPEND(draft->cells, "\",\"%s\"", own.extra.text);
    return true;
}

/* The profile leaves conversions to the rules of their wider types. */
static bool is_written(FieldId id) {
    return field_is_condition(id) && id != FIELD_OUT_TYPE;
}

static uint32_t every_choice(FieldId id) {
    const uint32_t all = (1U << FIELDS[id].choices->count) - 1;
    return all & (id == FIELD_TYPE ? ~(1U << TYPE_BOOL) : FIELDS[id].only != 0 ? FIELDS[id].only : all);
}

static bool add_drafts(const CubTree *tree, Nvcc nvcc, const Problem *problem, List *drafts, Error *error) {
    const size_t first = drafts->count;
    for (uint32_t sm = SM_OLDEST; sm <= SM_NEWEST;) {
        DraftRule draft = {problem->primitive, SM_NEWEST - sm};
        for (FieldId id = 0; id < FIELD_COUNT; ++id) {
            const bool matters =
                FIELDS[id].selects_by != NULL ? problem_rounds(problem) : field_applies(id, problem->primitive);
            draft.allowed[id] = !is_written(id) ? 0 : matters ? 1U << field_get(problem, id) : every_choice(id);
        }
        draft.allowed[FIELD_N] = cub_offsets_are_wide(problem) ? WIDE_OFFSETS : NARROW_OFFSETS;
        if (!write_cells(tree, nvcc, problem, sm, &draft, error)) {
            return false;
        }
        DraftRule *const last = drafts->count > first ? LIST_AT(drafts, DraftRule, drafts->count - 1) : NULL;
        if (last != NULL && strcmp(last->cells, draft.cells) == 0) {
            last->sm_max = draft.sm_max;
        } else {
            LIST_PUSH(drafts, draft);
        }
        sm = draft.sm_max + 1;
    }
    return true;
}

static int by_all_but(const void *left, const void *right, void *field) {
    DraftRule a = *(const DraftRule *)left;
    DraftRule b = *(const DraftRule *)right;
    a.allowed[*(const FieldId *)field] = b.allowed[*(const FieldId *)field] = 0;
    return a.primitive != b.primitive           ? (int)a.primitive - (int)b.primitive
           : a.sm_descending != b.sm_descending ? (int)a.sm_descending - (int)b.sm_descending
                                                : memcmp(&a, &b, sizeof a);
}

/* Joins the drafts that differ in that field alone. */
static void merge_along(List *drafts, FieldId field) {
    DraftRule *const all = drafts->items;
    size_t kept = 0;
    if (all == NULL) {
        return;
    }
    qsort_r(all, drafts->count, sizeof *all, by_all_but, &field);
    for (size_t i = 0; i < drafts->count; ++i) {
        if (kept > 0 && by_all_but(&all[kept - 1], &all[i], &field) == 0) {
            all[kept - 1].allowed[field] |= all[i].allowed[field];
        } else {
            all[kept++] = all[i];
        }
    }
    drafts->count = kept;
}

/* By class where it can be, so that a later member of that class matches too. */
static void put_condition(FieldId id, uint32_t allowed, Text *out) {
    static const char *const classes[] = {"1B", "2B", "4B", "8B", "16B", "builtin", "custom"};
    const char *separator = "";
    allowed = allowed == every_choice(id) && id != FIELD_PRIMITIVE ? 0 : allowed;
    for (uint32_t i = 0; i < COUNT_OF(classes) + FIELDS[id].choices->count; ++i) {
        const bool is_class = i < COUNT_OF(classes);
        const uint32_t choice = i - (uint32_t)COUNT_OF(classes);
        const uint32_t members = !is_class                    ? 1U << choice
                                 : FIELDS[id].classes != NULL ? FIELDS[id].classes(classes[i]) & every_choice(id)
                                                              : 0;
        if (members != 0 && (allowed & members) == members) {
            text_printf(out, "%s%s", separator, is_class ? classes[i] : names_at(FIELDS[id].choices, choice));
            allowed &= ~members;
            separator = " ";
        }
    }
    text_put(out, ",");
}

static void put_rule(const DraftRule *draft, Text *out) {
    const uint64_t wide = cub_first_wide_size((Primitive)draft->primitive);
    const uint32_t sm_min = SM_NEWEST - draft->sm_descending;
    text_printf(out, "%d,", PROFILE_FORMAT_VERSION);
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        if (is_written(id)) {
            put_condition(id, draft->allowed[id], out);
        }
    }
    text_printf(out, "%s,%s,%s,%s,%s\n", sm_min > SM_OLDEST ? short_printf("%u", sm_min).text : "",
                draft->sm_max < SM_NEWEST ? short_printf("%u", draft->sm_max).text : "",
                draft->allowed[FIELD_N] == WIDE_OFFSETS ? size_text(wide).text : "",
                draft->allowed[FIELD_N] == NARROW_OFFSETS ? size_text(wide - 1).text : "", draft->cells);
}

static void put_header(Text *out) {
    text_put(out, "format_version,");
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        text_printf(out, "%s%s", is_written(id) ? FIELDS[id].name : "", is_written(id) ? "," : "");
    }
    text_put(out, "sm_min,sm_max,n_min,n_max,algorithm");
    for (KnobId id = 0; id < KNOB_GRID; ++id) { /* no tree has that one */
        text_printf(out, ",%s", KNOBS[id].column);
    }
    text_put(out, ",origin,source,cub_extra\n");
}

bool cub_write_profile(const Subject *subject, Text *out, Error *error) {
    List problems = {0};
    List drafts = {0};
    Profile check;
    bool ok = questions_usual(&problems, error);
    for (size_t i = 0; ok && i < 2 * problems.count; ++i) {
        Problem problem = *LIST_AT(&problems, const Problem, i / 2);
        problem.n = i % 2 == 0 ? 1 : SIZE_MOST;
        ok = problem_converts(&problem) || cub_lacks_primitive(&tree_of(subject->opened)->cccl, problem.primitive) ||
             add_drafts(tree_of(subject->opened), nvcc_of(subject), &problem, &drafts, error);
    }
    for (FieldId id = FIELD_N; ok && id > FIELD_PRIMITIVE; --id) {
        merge_along(&drafts, id);
    }
    put_header(out);
    for (size_t i = 0; ok && i < drafts.count; ++i) {
        put_rule(LIST_AT(&drafts, const DraftRule, i), out);
    }
    ok = ok && profile_parse(&check, "the tree's profile", text_string(out), out->length, error);
    if (ok) {
        profile_free(&check);
    }
    list_free(&problems);
    list_free(&drafts);
    return ok;
}
