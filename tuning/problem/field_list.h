/* Every field of a problem, and the five that say how it is run. Flags, columns, rule conditions, replay commands,
 * diff keys and the screen's pickers all come from these rows. field.h explains their members. */
#ifndef TUNING_PROBLEM_FIELD_LIST_H
#define TUNING_PROBLEM_FIELD_LIST_H

/* Every primitive: its id, name and aliases. Its row is <ID>_PRIMITIVE, in tuning/primitives. New ones go last. */
#define PRIMITIVE_LIST(X)                                                                                              \
    X(SCAN, "scan", "")                                                                                                \
    X(SCAN_BY_KEY, "scan_by_key", "scan-by-key scanbykey by_key")                                                      \
    X(RLE, "rle", "run_length_encode run-length-encode")                                                               \
    X(UNIQUE, "unique", "")                                                                                            \
    X(SELECT, "select", "")                                                                                            \
    X(PARTITION, "partition", "")                                                                                      \
    X(REDUCE_BY_KEY, "reduce_by_key", "reduce-by-key reducebykey")                                                     \
    X(NON_TRIVIAL_RUNS, "non_trivial_runs", "non-trivial-runs nontrivialruns")                                         \
    X(UNIQUE_BY_KEY, "unique_by_key", "unique-by-key uniquebykey")                                                     \
    X(SEGMENTED_SCAN, "segmented_scan", "segmented-scan segmentedscan")                                                \
    X(THREE_WAY_PARTITION, "three_way_partition", "three-way-partition threewaypartition")

typedef enum {
#define ENUMERATE(id, name, aliases) PRIMITIVE_##id,
    PRIMITIVE_LIST(ENUMERATE)
#undef ENUMERATE
        PRIMITIVE_COUNT
} Primitive;

#define PRIMITIVE_WORD(id, name, aliases) " " name

/* id, role, name, heading, flag, the flag's placeholder, help; then members of Field, which only field.c expands. */
// clang-format off
#define FIELD_LIST(X)                                                                                                  \
    X(PRIMITIVE, KIND, "primitive", "Primitive", "--primitive", "LIST", "any of" PRIMITIVE_LIST(PRIMITIVE_WORD),       \
      CHOICE(primitive, PRIMITIVE_NAMES, PRIMITIVE_SCAN), .phrase = {"", ""}, .label = {"", ""},                       \
      .picker = {'p', "primitive"})                                                                                    \
    X(TYPE, KIND, "type", "Type", "--type", "LIST",                                                                    \
      "i8 to i128, u8 to u128, f16 bf16 f32 f64 c32 bool, or a tuple, as f32+i32; of the values, or else the keys",    \
      TYPE_CHOICE(type), .takes_tuples = true, .phrase = {" ", ""}, .label = {" ", ""}, .nvbench = "T{ct}",            \
      .picker = {0, "type", "a tuple, as f32+i32"})                                                                    \
    X(OUT_TYPE, KIND, "out_type", "Out", "--out-type", "LIST", "convert the values to this type, and join them in it", \
      MEMBER(out_type), .kind = FIELD_CHOICE, .choices = &TYPE_NAMES, .usual = TYPE_COUNT, .is_optional = true,        \
      .only = ~(1U << TYPE_BOOL), TYPE_CLASSES, .phrase = {" to ", ""},                                                \
      .label = {" to ", ""}, .nvbench = "OutT{ct}", .picker = {0, "out type"})                                         \
    X(KEY_TYPE, KIND, "key_type", "Key", "--key-type", "LIST", "the keys beside the values (default i32)",             \
      TYPE_CHOICE(key_type), .only = (1U << TYPE_C32) - 1, .phrase = {" by ", ""}, .label = {" by ", ""},              \
      .picker = {'y', "key type"}, .nvbench = "KeyT{ct}")                                                              \
    X(LENGTH_TYPE, KIND, "length_type", "Length", "--length-type", "LIST",                                             \
      "of run lengths and offsets: i32 (default), i64",                                                                \
      TYPE_CHOICE(length_type), .only = 1U << TYPE_I32 | 1U << TYPE_I64, .phrase = {", ", " lengths"},                 \
      .label = {" (", " lengths)", true}, .picker = {'y', "length type"}, .nvbench = "RunLengthT{ct}")                 \
    X(OP, KIND, "op", "Op", "--op", "LIST", "sum (default), prod, min, max, last (the last non-zero)",                 \
      CHOICE(op, OP_NAMES, OP_SUM), .only = ~(1U << OP_FILE), .classes = operator_class,                               \
      .class_names = "builtin, custom", .phrase = {" ", ""}, .label = {" ", "", true}, .picker = {'o', "operator"},    \
      .nvbench = "Op")                                                                                                 \
    X(OP_FILE, KIND, "op_file", "File", "--op-file", "FILE", "your own operator, in C; it runs on the host too",       \
      TEXT(has_op_file, op_file), .read_text = read_label, .label = {" ", ""}, .nvbench = "OpFile",                    \
      .picker = {0, "operator file", "your own operator, in C"})                                                       \
    X(INCLUSIVE, FORM, "inclusive", "Inclusive", "--inclusive", NULL, "include each item in its own result",           \
      SWITCH(inclusive), .nvbench = "Inclusive",                                                                       \
      .picker = {0, "inclusive"})                                                                                      \
    X(INIT, FORM, "init", "Init", "--init", "VALUE", "a value that comes before the first item",                       \
      ITEM(has_init, init), .nvbench = "Init",                                                                         \
      .picker = {0, "initial value", "a number, or a tuple as (1,0)"})                                                 \
    X(DETERMINISTIC, KIND, "deterministic", "Deterministic", "--deterministic", NULL,                                  \
      "float sums give the same bits on every run", SWITCH(deterministic), .selects_by = wants_same_bits,              \
      .phrase = {" ", ""}, .label = {" ", ""}, .nvbench = "Deterministic",                                             \
      .picker = {0, "deterministic"})                                                                                  \
    X(WHERE, KIND, "where", "Where", "--where", "EXPR", "a C expression in x that selects, in place of flags",         \
      TEXT(has_where, where), .read_text = predicate_parse, .sample = "x < 50", .phrase = {" ", ""},                   \
      .label = {" where ", ""}, .picker = {'o', "where predicate", "a C expression in x"},                               \
      .nvbench = "Where")                                                                                              \
    X(WHERE_SECOND, KIND, "where_second", "Second", "--where-second", "EXPR",                                          \
      "of what --where leaves, what goes to the second of three parts",                                                \
      TEXT(has_where_second, where_second), .read_text = predicate_parse, .sample = "x < 66",                          \
      .label = {", else ", ""}, .picker = {0, "second predicate", "a C expression in x"}, .nvbench = "WhereSecond")    \
    X(N, SIZE, "n", "Items", "--n", "LIST", "sizes: 1000, 1e6, 2^20+1, or a range 2^16:2^28:4",                        \
      MEMBER(n), NUMBER(axis_add_sizes), .sweep = "2^16:2^28:4", .picker = {'n', "size", "as 1e6 or 2^20+1"},          \
      .nvbench = "Elements{io}")                                                                                       \
    X(SM, SM, "sm", "SM", "--sm", "LIST", "whose policies: 90, sm_90, 9.0 or 900 (default: the device's, or 90)",      \
      NUMBER(axis_add_sms), .sweep = "all", .picker = {'s', "SM", "any from 75"}, .nvbench = "PolicySM")               \
    X(MAX_RUN, DATA, "max_run", "Max Run", "--max-run", "LIST",                                                        \
      "generated runs of equal keys are 1 to this long (default: by primitive)",                                       \
      NUMBER(axis_add_max_runs), .label = {" (runs to ", ")"}, .nvbench = "MaxSegSize",                                \
      .picker = {0, "longest run", "any length"})                                                                      \
    X(KEEP, DATA, "keep", "Keep", "--keep", "LIST", "the percentage of generated flags that select (default 1,50,99)", \
      NUMBER(axis_add_percent), .label = {" (keeping ", "%)"}, .nvbench = "KeepPct",                                   \
      .picker = {0, "percent to keep", "0 to 100"})                                                                       \
    X(SEGMENTS, DATA, "segments", "Segments", "--segments", "LIST",                                                    \
      "rows of one length, as 256; or generated lengths, as 1..256 or skewed",                                         \
      NUMBER(axis_add_shape), .text = shape_text, .label = {" (segments ", ")"}, .nvbench = "Segments",                \
      .picker = {0, "segments", "as 256, 1..256 or skewed"})                                                           \
    X(ALGORITHM, KERNEL, "algorithm", "Algorithm", "--algorithm", "LIST", "only lookback, or only lookahead",          \
      .kind = FIELD_CHOICE, .choices = &ALGORITHM_NAMES, .sweep = "all")
// clang-format on

typedef enum {
#define ENUMERATE(id, ...) FIELD_##id,
    FIELD_LIST(ENUMERATE)
#undef ENUMERATE
        FIELD_COUNT
} FieldId;

#endif
