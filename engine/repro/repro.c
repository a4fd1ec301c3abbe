#include "engine/repro/repro.h"

#include "engine/compile/nvcc_path.h"
#include "engine/verify/segments.h"
#include "tuning/problem/predicate.h"
#include "util/printable.h"
#include "util/tool.h"

#include <inttypes.h>

enum {
    RARE_LAUNCHES = 1000, /* for a failure that comes and goes */
    THREAD_BURSTS = 50,
    LATE_LAUNCHES = 4, /* the first loads the kernels, which may wait for the input */
    RUN_SECONDS = 180  /* a program of 2^32 items spends over a minute on the host */
};

/* Names the checks that a program needs beyond those of its results. */
static void set_symptom(const Repro *repro, Showing showing, Values *values) {
    if (showing == SHOWS_HANG) {
        values_set(values, "hang", "%.0f", MAX(repro->timeout_seconds, 1));
    }
    values_set_if(values, "from_scratch",
                  showing == SHOWS_STRAY && strstr(repro->outcome.detail, "from scratch") != NULL);
    values_set_if(values, "outside", showing == SHOWS_OUTSIDE);
}

static bool says(const char *said, Showing showing) {
    static const char *const starts[] = {
        [SHOWS_WRONG_ITEM] = "FAIL: a wrong item",        [SHOWS_FAULT] = "FAIL: the kernel faulted",
        [SHOWS_HANG] = "FAIL: the kernel hangs",          [SHOWS_STRAY] = "FAIL: a stray value",
        [SHOWS_OUTSIDE] = "FAIL: the call wrote outside", [SHOWS_REFUSAL] = "FAIL: the call was refused"};
    return strncmp(said, starts[showing], strlen(starts[showing])) == 0;
}

/* A write that strays harms an item or faults, by what happens to lie beside the arrays. */
bool program_fails_alike(const Program *program, const char *said) {
    const bool may_stray = program->showing == SHOWS_WRONG_ITEM || program->showing == SHOWS_OUTSIDE;
    return says(said, program->showing) || (may_stray && says(said, SHOWS_FAULT));
}

static void set_surroundings(const Repro *repro, const Round *round, Values *values) {
    const Surroundings amid = repro->item.surroundings;
    const DeviceInfo *const device = &repro->device;
    const bool is_unmapped = amid == AMID_UNMAPPED_AFTER || amid == AMID_UNMAPPED_BEFORE;
    const bool is_rare =
        !repro->is_steady || amid == AMID_RACE || amid == AMID_USED_SCRATCH || round->mode == LAUNCH_CONTENDED;
    const bool has_early_trigger = amid == AMID_LATE_INPUT && device->limits.sm >= 90 && round->plan.problem.n > 0;
    if (is_unmapped) {
        values_set(values, "unmapped", amid == AMID_UNMAPPED_AFTER ? "after" : "before");
    }
    if (amid == AMID_OTHER_THREAD) {
        values_set(values, "two_threads", "%" PRIu64, other_threads_size(&round->plan));
    }
    values_set(values, "scratch_offset", "%u", scratch_offset(&round->plan));
    if (round->plan.stated.alignment > 1) {
        values_set(values, "alignment", "%u", round->plan.stated.alignment);
    }
    values_set(values, "allocate", is_unmapped ? "allocate_at_edge" : "allocate");
    values_set_if(values, "at_end", amid == AMID_UNMAPPED_AFTER);
    values_set_if(values, "late", amid == AMID_LATE_INPUT);
    values_set_if(values, "lets_dependents_start", has_early_trigger);
    values_set_if(values, "needs_driver", is_unmapped || amid == AMID_FEW_SMS || has_early_trigger);
    values_set_if(values, "used_scratch", amid == AMID_USED_SCRATCH);
    values_set_if(values, "few_sms", amid == AMID_FEW_SMS);
    values_set_if(values, "race", amid == AMID_RACE);
    values_set_if(values, "graph", repro->item.trial == TRIAL_GRAPH);
    values_set_if(values, "contended", round->mode == LAUNCH_CONTENDED);
    values_set(values, "competing_blocks", "%u", device->sm_count * (device->limits.threads_per_sm / 512));
    values_set(values, "gpu", "%u", device->choice.index);
    values_set(values, "launches", "%u",
               amid == AMID_LATE_INPUT                       ? LATE_LAUNCHES
               : amid == AMID_OTHER_THREAD                   ? THREAD_BURSTS
               : is_rare && round->plan.problem.n < 1U << 26 ? RARE_LAUNCHES
                                                             : repro->round + 1);
}

/* Adds an item to a list of the template's, and returns how the names of its values start. */
static ShortText add_item(Values *values, const char *list, const char *name, const char *type) {
    ShortText item;
    uint32_t count = 0;
    do {
        item = short_printf("%s%u", list, count++);
    } while (values_get(values, short_printf("%s.name", item.text).text) != NULL);
    values_set(values, short_printf("%s.name", item.text).text, "%s", name);
    values_set(values, short_printf("%s.type", item.text).text, "%s", type);
    return item;
}

static void add_alias(Values *values, const char *name, Type type) {
    (void)add_item(values, "alias", name, type_is_tuple(type) ? "Tuple" : type_info(type)->cpp);
    values_set_if(values, "complex", type == TYPE_C32);
    values_set_if(values, "halves", type == TYPE_F16 || type == TYPE_BF16);
}

static void set_problem(const Problem *problem, Values *values) {
    static const char *const joins[OP_COUNT] = {[OP_SUM] = "a + b",
                                                [OP_MIN] = "b < a ? b : a",
                                                [OP_MAX] = "b > a ? b : a",
                                                [OP_LAST] = "b == Total(0) ? a : b",
                                                [OP_PROD] = "a * b"};
    const Parts parts = type_parts(problem->type);
    values_set_if(values, names_at(&PRIMITIVE_NAMES, problem->primitive), true);
    values_set_if(values, "inclusive", problem->inclusive);
    values_set_if(values, "has_init", problem->has_init);
    values_set_if(values, "joins", problem_joins(problem));
    values_set_if(values, "tuple", type_is_tuple(problem->type));
    values_set(values, "n", "%" PRIu64, problem->n);
    for (uint32_t i = 0; i < parts.count; ++i) {
        (void)add_item(values, "member", short_printf("%c", 'a' + i).text, type_info(parts.types[i])->cpp);
    }
    if (problem_has_runs(problem)) {
        add_alias(values, "Key", problem_array_type(problem, primitive_keys(problem->primitive)));
    }
    if (problem_value_bytes(problem) != 0) {
        add_alias(values, "Value", problem->type);
    }
    if (problem_joins(problem)) {
        add_alias(values, "Result", problem_result_type(problem));
        add_alias(values, "Total", problem_accumulator(problem));
        values_set(values, "join", "%s", joins[problem->op]);
    }
    if (problem->has_where) {
        values_set(values, "where", "%s", problem->where.text);
        if (problem->has_where_second) {
            values_set(values, "where_second", "%s", problem->where_second.text);
        }
        values_set(values, "operand", "%s", type_info(predicate_operand(problem->type))->cpp);
    }
}

/* Puts the array on each list of the template's whose lines it needs. */
static void add_array(const Repro *repro, const Round *round, ArrayId id, Values *values) {
    const Problem *const problem = &round->plan.problem;
    const Placement *const placement = &round->placement;
    const ArrayInfo *const array = primitive_array(problem->primitive, id);
    const bool reads = problem_reads(problem, id);
    const bool is_overwritten = placement->in_place && id == primitive_alias(problem->primitive);
    const bool is_placed = !placement->in_place || id != primitive_output(problem->primitive, 0);
    const Surroundings amid = repro->item.surroundings;
    const struct {
        const char *name;
        bool has_it;
    } lists[] = {{reads ? "input" : "output", array->content != CONTENT_OFFSETS},
                 {"uploaded", reads},
                 {"placed", is_placed},
                 {"cleared", is_placed && !reads},
                 {"renewed", is_overwritten || (reads && (amid == AMID_LATE_INPUT || amid == AMID_USED_SCRATCH))},
                 {"compared", !reads || (!is_overwritten && strstr(repro->outcome.detail, array->name) != NULL)},
                 {"guarded", is_placed && values_get(values, "unmapped") == NULL}};
    const char *const type = array_cpp_type(problem, id);
    const ShortText room = array->extent == EXTENT_COUNTS
                               ? short_printf("%d", primitive_deals(problem->primitive) ? 2 : 1)
                           : array->extent == EXTENT_OFFSETS ? short_printf("offsets.size()")
                           : array->extent == EXTENT_SELECTED && placement->most_selected != 0
                               ? short_printf("%" PRIu64, placement->most_selected)
                               : short_printf("n");
    for (size_t i = 0; i < COUNT_OF(lists); ++i) {
        if (!lists[i].has_it) {
            continue;
        }
        const ShortText item = add_item(values, lists[i].name, array_identifier(problem, id).text, type);
        Text formula = {0};
        if (problem_reads_items(problem, id)) {
            formula_of_input(round, id, &formula);
        }
        values_set_if(values, "mixes", strstr(text_string(&formula), "mix(") != NULL);
        values_take(values, short_printf("%s.formula", item.text).text, &formula);
        values_set(values, short_printf("%s.host", item.text).text, "%s", /* a vector of bools has no data() */
                   problem_array_type(problem, id) == TYPE_BOOL ? "uint8_t" : type);
        values_set(values, short_printf("%s.room", item.text).text, "%s", room.text);
        values_set(values, short_printf("%s.offset", item.text).text, "%" PRIu64,
                   placement_offset_bytes(placement, problem, id));
    }
}

static void set_arrays(const Repro *repro, const Round *round, Values *values) {
    const Problem *const problem = &round->plan.problem;
    Text parameters = {0};
    Text arguments = {0};
    for (ArrayId id = 0; id < MOST_ARRAYS; ++id) {
        if (problem_has(problem, id)) {
            const char *const comma = arguments.length > 0 ? ", " : "";
            text_printf(&parameters, "%s%s *%s", comma, array_cpp_type(problem, id),
                        array_identifier(problem, id).text);
            text_printf(&arguments, "%sd_%s", comma, array_identifier(problem, id).text);
            add_array(repro, round, id, values);
        }
    }
    if (primitive_has_segments(problem->primitive)) {
        Text starts = {0};
        formula_of_segments(&round->data_spec, &starts);
        values_set_if(values, "mixes", strstr(text_string(&starts), "mix(") != NULL);
        values_take(values, "starts", &starts);
        values_set(values, "length", "%s", type_info(problem->length_type)->cpp);
        if (segments_row(&round->data_spec) != 0 && !plan_is_of_file(&round->plan)) {
            values_set(values, "row_items", "%" PRIu64, segments_row(&round->data_spec));
        }
        text_put(&parameters, ", int64_t segments");
        text_put(&arguments, ", offsets.size() - 1");
    }
    values_take(values, "parameters", &parameters);
    values_take(values, "arguments", &arguments);
    values_set(values, "first_output", "%s", array_identifier(problem, primitive_output(problem->primitive, 0)).text);
    values_set(values, "counter", "%s", array_identifier(problem, primitive_counter(problem->primitive)).text);
    if (round->placement.in_place) {
        values_set(values, "in_place", "%s", array_identifier(problem, primitive_alias(problem->primitive)).text);
    }
}

static bool check_writable(const Round *round, Error *error) {
    const Problem *const problem = &round->plan.problem;
    if (problem->has_op_file) {
        return FAIL(error, ERROR_UNAVAILABLE, "none is written for an operator from a file");
    }
    const uint64_t most = primitive_has_segments(problem->primitive) ? (uint64_t)scalar_highest(problem->length_type)
                                                                     : round_longest_run(round);
    return !field_applies(FIELD_LENGTH_TYPE, problem->primitive) || problem->n <= most ||
           FAIL(error, ERROR_UNAVAILABLE, "none is written where a length or an offset may not fit its type");
}

/* A comment must not end in a backslash, which would take in the next line. */
static void set_comment(Values *values, const char *name, const char *text) {
    Text line = {0};
    (void)text_put_printable(&line, text);
    text_put(&line, ".");
    values_take(values, name, &line);
}

/* The name holds a hash of all else, so the text is filled in twice. */
static void finish_text(const Problem *problem, const Path *nvcc, Values *values, Program *program) {
    for (uint32_t pass = 0; pass < 2; ++pass) {
        const uint64_t hash = hash_string(0, pass > 0 ? values_get(values, "text") : "");
        Text command = {0};
        program->name = short_printf("%s-%06" PRIx64, names_at(&PRIMITIVE_NAMES, problem->primitive), hash >> 40);
        text_free(&program->build);
        text_put_quoted(&program->build, nvcc->text);
        text_printf(&program->build, " -std=c++17 -O2 -Xcompiler=-fwrapv%s %s%s %s.cu -o %s",
                    problem->has_where ? " -fmad=false" : "", values_get(values, "nvcc_flags"),
                    values_get(values, "needs_driver") != NULL ? " -lcuda" : "", program->name.text,
                    program->name.text);
        (void)text_put_printable(&command, text_string(&program->build));
        text_printf(&command, " && ./%s", program->name.text);
        values_take(values, "command", &command);
        template_fill(values, "text", "repro/program.cu.in");
    }
    text_printf(&program->text, "%s\n", values_get(values, "text"));
}

bool repro_write(const Repro *repro, const Sources *sources, Program *program, Error *error) {
    const Round round = case_round(&repro->item, repro->round);
    const Problem *const problem = &round.plan.problem;
    Values values = {{0}};
    Path nvcc;
    *program = (Program){.showing = showing_of(&repro->outcome)};
    set_symptom(repro, program->showing, &values);
    Text init = {0};
    bool ok = check_writable(&round, error) && nvcc_find(&nvcc, error) &&
              (!problem_joins(problem) || formula_of_init(problem, &init, error));
    values_take(&values, "init", &init);
    if (ok) {
        set_problem(problem, &values);
        set_surroundings(repro, &round, &values);
        set_arrays(repro, &round, &values);
        ok = ENGINES[round.plan.engine]->write_call(repro, sources, &values, error);
    }
    if (ok) {
        char title[ERROR_MESSAGE_BYTES];
        FORMAT(title, "%s, n = %" PRIu64 ", in %s, on %s", problem_text(problem).text, problem->n,
               values_get(&values, "subject"), repro->device.name);
        set_comment(&values, "title", title);
        set_comment(&values, "found", repro->outcome.detail);
        template_fill(&values, "reference", "repro/reference.cu.in");
        finish_text(problem, &nvcc, &values, program);
        ok = strstr(values_get(&values, "command"), text_string(&program->build)) != NULL ||
             FAIL(error, ERROR_INPUT, "its command cannot be printed, since a path holds a control character");
        FORMAT(program->kernels.text, "%s",
               values_get(&values, "kernels") != NULL ? values_get(&values, "kernels") : "");
    }
    values_free(&values);
    return ok;
}

static bool is_unedited(const Program *program, const char *source, const Sources *sources, const char *kernels) {
    Text text = {0};
    Sources found = {0};
    const bool same =
        (!file_exists(source) || (file_read(source, 2 * program->text.length, &text, &(Error){0}) &&
                                  strcmp(text_string(&text), text_string(&program->text)) == 0)) &&
        (program->kernels.text[0] == '\0' || !file_exists(kernels) ||
         (sources_load(&found, kernels, &(Error){0}) && strcmp(found.hash.text, sources->hash.text) == 0));
    text_free(&text);
    sources_free(&found);
    return same;
}

bool program_save(const Program *program, const Sources *sources, const char *folder, Error *error) {
    const Path source = path_join(folder, short_printf("%s.cu", program->name.text).text);
    const Path kernels = path_join(folder, program->kernels.text);
    return (is_unedited(program, source.text, sources, kernels.text) ||
            FAIL(error, ERROR_INPUT, "%s or the kernels beside it were edited, and are left alone", source.text)) &&
           (program->kernels.text[0] == '\0' || sources_write(sources, kernels.text, error)) &&
           file_write(source.text, program->text.bytes, program->text.length, error);
}

bool program_build(const Program *program, const Sources *sources, const char *folder, Error *error) {
    const char *const arguments[] = {"sh", "-c", "cd \"$0\" && eval \"$1\"", folder, text_string(&program->build),
                                     NULL};
    Text log = {0};
    bool ok = program_save(program, sources, folder, error);
    if (ok && !tool_run_within(NVCC_SECONDS, arguments, &log, error)) {
        char complaint[ERROR_MESSAGE_BYTES];
        tool_complaint(text_string(&log), complaint, sizeof complaint);
        ok = FAIL(error, ERROR_SOURCE, "it did not compile: %s", complaint);
    }
    text_free(&log);
    return ok;
}

/* `timeout` ends it, since a tool that is overdue would end the worker. */
bool program_run(const Program *program, const char *folder, char *said, size_t size) {
    const ShortText seconds = short_printf("%d", RUN_SECONDS);
    const Path path = path_join(folder, program->name.text);
    const char *const arguments[] = {
        "sh", "-c", "timeout --foreground --signal=KILL $0 \"$1\"; test $? = 1", seconds.text, path.text, NULL};
    Text output = {0};
    const bool has_failed = tool_run_within(2 * RUN_SECONDS, arguments, &output, &(Error){0});
    const char *cursor = text_string(&output);
    if (output.length == 0 || !text_split(&cursor, "\n", said, size)) {
        format_into(said, size, "nothing, within %d s", RUN_SECONDS);
    }
    text_free(&output);
    return has_failed;
}

void program_free(Program *program) {
    text_free(&program->text);
    text_free(&program->build);
}
