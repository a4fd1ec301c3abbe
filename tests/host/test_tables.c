/* Every row of the tables has all of its parts, and none stands in for another's. */
#include "engine/compile/sources.h"
#include "engine/engines/cub/calls.h"
#include "engine/engines/engine.h"
#include "engine/engines/inspector.h"
#include "engine/engines/kernel_file.h"
#include "engine/engines/tuner.h"
#include "tests/support/harness.h"
#include "tuning/primitives/reference.h"
#include "tuning/problem/axes.h"

static void expect_file_with(const char *name, const char *part) {
    Sources sources;
    assert_non_null(name);
    assert_true(sources_load(&sources, NULL, &(Error){0}));
    if (*sources_text(&sources, name) == '\0') {
        fail_msg("kernels/%s is missing", name);
    }
    assert_contains(sources_text(&sources, name), part);
    sources_free(&sources);
}

static void expect_settings_parse(Primitive primitive, const Settings settings) {
    for (FieldId id = 0; id < FIELD_COUNT; ++id) {
        Axes axes = {0};
        Error error = {0};
        if (settings[id] != NULL && !(field_applies(id, primitive) && axes_add(&axes, id, settings[id], &error))) {
            fail_msg("%s %s does not fit %s: %s", FIELDS[id].flag, settings[id], names_at(&PRIMITIVE_NAMES, primitive),
                     error.message);
        }
    }
}

static void expect_arrays(Primitive primitive) {
    const bool keyed = primitive_keys(primitive) != NO_ARRAY;
    const bool flags = primitive_has_flags(primitive);
    assert_true(keyed || primitive_values(primitive) != NO_ARRAY);
    assert_int_not_equal(primitive_output(primitive, 0), NO_ARRAY);
    assert_int_equal(keyed && !flags, field_applies(FIELD_MAX_RUN, primitive));
    assert_true(flags == field_applies(FIELD_KEEP, primitive) &&
                (flags || primitive_deals(primitive)) == field_applies(FIELD_WHERE, primitive));
    assert_int_equal(primitive_offsets(primitive) != NO_ARRAY, primitive_has_segments(primitive));
    assert_int_equal(primitive_output(primitive, 2) != NO_ARRAY, primitive_deals(primitive));
    assert_int_equal(keyed || primitive_has_segments(primitive), PRIMITIVES[primitive]->usual_densities != NULL);
    assert_null(primitive_array(primitive, NO_ARRAY)->name);
    for (ArrayId id = 0; primitive_array(primitive, id)->name != NULL; ++id) {
        const ArrayInfo *const array = primitive_array(primitive, id);
        assert_int_equal(array->direction, id < primitive_output(primitive, 0) ? DIRECTION_IN : DIRECTION_OUT);
        assert_int_equal(array->content != 0, array->direction == DIRECTION_IN);
        assert_int_equal(array->extent == EXTENT_COUNTS, id >= primitive_counter(primitive));
        assert_true(array->extent != 0 && (array->extent != EXTENT_SELECTED || primitive_compacts(primitive)));
        if (array->extent != EXTENT_COUNTS && array->content != CONTENT_FLAGS) {
            assert_true(array->column != NULL ? column_named(array->column) != COLUMN_COUNT
                                              : primitive_deals(primitive));
            assert_true(field_applies(array->typed_by, primitive));
            assert_ptr_equal(FIELDS[array->typed_by].choices, &TYPE_NAMES);
        }
    }
}

TEST(every_primitive_has_its_parts) {
    for (Primitive id = 0; id < PRIMITIVE_COUNT; ++id) {
        const PrimitiveInfo *const row = PRIMITIVES[id];
        const CubCall *const call = &CUB_CALLS[id];
        const char *const name = names_at(&PRIMITIVE_NAMES, id);
        expect_arrays(id);
        assert_string_equal(row->kernel_header, short_printf("primitives/%s.h", name).text);
        assert_string_equal(call->header, short_printf("cub_calls/%s.h", name).text);
        expect_file_with(row->kernel_header, "#include");
        expect_file_with(call->header, "cudaError_t run(");
        assert_true(row->carry != NULL && row->reference != NULL && row->reference->run != NULL);
        assert_int_equal(row->reference->finish != NULL, primitive_compacts(id));
        assert_true(call->policy_type != NULL && call->first_large_version != 0);
        assert_true(row->timed_types != NULL && row->presets[0].settings[FIELD_TYPE] != NULL);
        assert_true(row->varieties[0].policy != NULL && row->classes[0].settings[FIELD_TYPE] != NULL);
        for (const Preset *preset = row->presets; preset->settings[FIELD_TYPE] != NULL; ++preset) {
            expect_settings_parse(id, preset->settings);
        }
        expect_settings_parse(id, row->watched);
        for (const Variety *variety = row->varieties; variety->policy != NULL; ++variety) {
            expect_settings_parse(id, variety->settings);
        }
        for (const TuningClass *class = row->classes; class->settings[FIELD_TYPE] != NULL; ++class) {
            expect_settings_parse(id, class->settings);
        }
    }
}

TEST(every_primitive_has_rules_for_every_sm) {
    for (Primitive id = 0; id < PRIMITIVE_COUNT; ++id) {
        const char *const name = names_at(&PRIMITIVE_NAMES, id);
        (void)expect_exit(0,
                          "for p in generic cub; do scanscope policy --profile $p --primitive %s --type all "
                          "--sm all --n 2^20 --output $p.csv; done",
                          name);
        static const char *const files[] = {"generic.csv", "cub.csv"};
        for (size_t i = 0; i < COUNT_OF(files); ++i) {
            Table table = read_table(files[i]);
            assert_true(table.rows >= 10 * (size_t)TYPE_C32 && count_rows(&table, COLUMN_POLICY, "") == 0);
            table_free(&table);
        }
    }
}

TEST(every_operator_has_its_parts) {
    for (Op op = 0; op < OP_FILE; ++op) {
        const OperatorInfo *const row = &OPERATORS[op];
        assert_true(row->name != NULL && row->aliases != NULL && row->rule_class != NULL && row->data != 0);
        assert_true(row->identity != NULL && row->start != NULL && row->combine != NULL);
        assert_string_equal(row->kernel_header, short_printf("operators/%s.h", row->name).text);
        expect_file_with(row->kernel_header, "acc_join");
        expect_file_with("cub_calls/operators.h", short_printf(" %s ", row->name).text);
        assert_contains(expect_exit(0, "scanscope policy --help | grep -e '^  --op '").out, row->name);
        for (Op other = 0; other < op; ++other) {
            assert_true(OPERATORS[other].combine != row->combine);
        }
    }
}

TEST(an_operators_identity_changes_nothing) {
    for (uint32_t i = 0; i < OP_FILE * TYPE_C32; ++i) {
        const Problem problem = {PRIMITIVE_SCAN, (Type)(i % TYPE_C32), .op = (Op)(i / TYPE_C32)};
        const OperatorInfo *const op = &OPERATORS[problem.op];
        const TypeBits bits = type_bits(problem.type, type_info(problem.type)->bytes);
        const Scalar identity = op->identity(problem.type);
        assert_true(problem_rounds(&problem) ||
                    (op->combine(&bits, identity, 5) == 5 && op->combine(&bits, 5, identity) == 5));
    }
}

TEST(every_engine_has_its_calls) {
    for (EngineId id = 0; id < ENGINE_COUNT; ++id) {
        const Engine *const engine = ENGINES[id];
        const Inspector *const inspector = engine->inspector;
        const Tuner *const tuner = engine->tuner;
        assert_true(engine->name != NULL && engine->title != NULL && engine->own_knobs != NULL);
        assert_true(engine->select != NULL && engine->open != NULL && engine->expect != NULL && engine->start != NULL &&
                    engine->close != NULL && engine->prepare != NULL && engine->queue != NULL);
        assert_true(tuner->space->propose != NULL && tuner->space->neighbour != NULL && tuner->begin != NULL &&
                    tuner->plan != NULL);
        if (engine->file != NULL) { /* it has no policies */
            assert_true(engine->file->read != NULL && engine->file->observe != NULL && tuner->flags_of != NULL);
            continue;
        }
        assert_true(inspector->answer != NULL && inspector->explain != NULL && inspector->put_answer != NULL &&
                    inspector->compile != NULL && inspector->changes != NULL);
        assert_true(!engine_chooses_itself(id) || (inspector->differ != NULL && inspector->write_profile != NULL));
        assert_true(engine->size_breaks != NULL && tuner->selected != NULL && tuner->can_launch != NULL &&
                    tuner->parse != NULL);
        assert_true(tuner->space->draw != NULL
                        ? tuner->name != NULL && tuner->write_line != NULL && tuner->write_selector != NULL
                        : tuner->space->propose_seeds != NULL);
    }
}

TEST(a_kernel_header_that_lacks_a_part_does_not_compile) {
    plant("operators/max.h", "acc_join(", "acc_joined(");
    expect_refusal(2, "scanscope verify --device emu --kernels planted --primitive scan --type i32 --op max --n 9",
                   "acc_join");
    plant("primitives/rle.h", "void list_finish(", "void list_finished(");
    expect_refusal(2, "scanscope verify --device emu --kernels planted --primitive rle --type i32 --n 9",
                   "list_finish");
}

TEST(every_listed_survivor_is_still_a_mutant) {
    assert_lacks(expect_exit(0, BINARY_DIR "/tests/mutate 1 0").out, "GONE");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_primitive_has_its_parts),
        cmocka_unit_test(every_primitive_has_rules_for_every_sm),
        cmocka_unit_test(every_operator_has_its_parts),
        cmocka_unit_test(an_operators_identity_changes_nothing),
        cmocka_unit_test(every_engine_has_its_calls),
        cmocka_unit_test(every_listed_survivor_is_still_a_mutant),
        cmocka_unit_test(a_kernel_header_that_lacks_a_part_does_not_compile),
    };
    return RUN_TESTS(tests);
}
