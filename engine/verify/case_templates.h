/* The verifier's cases, apart from any kernel. catalogue.c fits them to one. */
#ifndef ENGINE_VERIFY_CASE_TEMPLATES_H
#define ENGINE_VERIFY_CASE_TEMPLATES_H

#include "engine/verify/case.h"

/* What a case's size is counted in. */
typedef enum {
    UNIT_ITEM,
    UNIT_WARP,
    UNIT_TILE,
    UNIT_WINDOW,   /* the tiles that one poll covers, and the tile that polls */
    UNIT_GRID,     /* a tile for every block that can be resident */
    UNIT_RESIDENT, /* the most tiles that the resident path takes */
    UNIT_RING,     /* lookahead: a tile for every stage of every block */
    UNIT_LAYER,    /* a tile for every SM */
    UNIT_SEVERAL,  /* a few tiles for every SM */
    UNIT_WAVES,    /* several waves of blocks; for lookahead, several laps of any ring */
    UNIT_MANY,     /* a thousand tiles on a GPU */
    UNIT_LARGE,    /* 2^26 items on a GPU */
    UNIT_LAUNCH,   /* the most that an engine which cuts its input gives one launch */
    UNIT_4GIB
} Unit;

/* Conditions on where a case applies; all that are set must hold. */
typedef enum {
    IF_FULL = 1 << 0,
    IF_TIME_ALLOWS = 1 << 1, /* full, small tiles, or on a GPU a problem's policy for the largest sizes */
    IF_CHEAP = 1 << 18,      /* full, or small tiles */
    IF_HUGE = 1 << 2,
    IF_JOINS = 1 << 3,
    IF_KEYS = 1 << 4, /* that are compared; or segments */
    IF_FLAGS = 1 << 19,
    IF_SCANS = 1 << 20,
    IF_OFFSETS = 1 << 22,
    IF_TOTAL_PREDICATE = 1 << 23,
    IF_BOOLS = 1 << 24,
    IF_KEYS_APART = 1 << 21, /* keys or flags that the output must not overlap */
    IF_LENGTHS = 1 << 5,
    IF_LOOKAHEAD = 1 << 6,
    IF_FLOAT_VALUES = 1 << 7,
    IF_FLOAT_KEYS = 1 << 8,
    IF_ROUNDS = 1 << 9,
    IF_SAME_BITS = 1 << 10,
    IF_SHORT_LENGTHS = 1 << 11,
    IF_WIDE = 1 << 12,
    IF_LOOKBACK = 1 << 13,
    IF_RESIDENT = 1 << 25,
    IF_ANY_FORM = 1 << 14,
    IF_COMPACTS = 1 << 16,
    IF_ALIASES = 1 << 17,
    IF_SURROUNDINGS = 1 << 26,
    IF_RACED = 1 << 27,   /* results that have one right set of bits, of a kernel that is worth a third of a second */
    IF_FORMS = 1 << 28,   /* each is a compile more: full, or a primitive's first problem */
    IF_WATCHED = 1 << 29, /* a compile more too: the policy for the largest sizes, and a few small ones of ours */
    IF_CUTS = 1 << 30,
    IF_STRESSED = 1 << 15 /* the long repeats: full, less min, max, unsigned types and policies for small sizes */
} When;

typedef enum { FORM_VARIED, FORM_PLAIN, FORM_INCLUSIVE, FORM_INIT_TEN } Form;

typedef struct {
    const char *name;
    Unit unit;
    uint64_t count;
    int32_t extra; /* the size is count units, this many items, and the tiles below */
    uint32_t tiles;
    uint32_t when;
    ValuePattern values;
    KeyPattern keys;
    Form form;
    CallForm call_form; /* the case applies where the engine has it */
    Trial trial;
    Surroundings surroundings;
    RarePath rare_path;
    uint32_t rounds;
    uint32_t limit_tiles; /* stands in for the longest run that a length can hold */
    uint32_t shift;       /* of every array, in items, if it is `shifted` and they are to agree */
    Sentinel sentinel;
    uint64_t density;   /* what its pattern of keys makes of one */
    bool is_asked_for;  /* that density, which may then be 0 */
    bool only_files;    /* it is for a mistake that a first kernel makes */
    bool by_whole_tile; /* its data is laid out by the policy's tile, even where the launch has a smaller one */
    bool only_segments, in_place, shifted, few_runs;
    bool tries_format; /* it is among the few that each of a primitive's `formats` gets */
} CaseTemplate;

#define SIZE(in, units, items) .unit = UNIT_##in, .count = (units), .extra = (items)

extern const CaseTemplate CASE_TEMPLATES[];
extern const size_t CASE_TEMPLATE_COUNT;

#endif
