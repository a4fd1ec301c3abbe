/* The table of the tests of a card's parts, what it comes to for the card, and the card's map. */
#ifndef ENGINE_JOBS_PARTS_TABLE_H
#define ENGINE_JOBS_PARTS_TABLE_H

#include "engine/jobs/parts/suspects.h"
#include "engine/report/report.h"

extern const TableKind PARTS_TABLE;
extern const Names TEST_NAMES;

#define PARTS_CONTROL "no fences"

/* For the column `diagnosis`. */
const char *diagnosis_word(bool of_sms, bool of_addresses, bool is_everywhere);

/* In percent, rounded down. */
void row_put_share_of_memory(Table *table, Column column, uint64_t bytes, const DeviceInfo *device);

/* The table is one card's, whose row is the last of `cards`. This fills in what was covered and who is suspected. */
void parts_put_card(const Table *parts, Table *cards);

/* Whether the card's rows in `parts` are all there, and have the figures of its row. */
bool parts_bear_out(const Table *parts, const Table *cards, size_t card);

typedef struct {
    bool has_failed_check, has_hardware_error;
} OtherSigns;

/* Appends the diagnosis of that row with its evidence, if a test or another check failed. */
void parts_diagnose(const Table *parts, const Table *cards, OtherSigns signs, Text *out);

typedef enum { SPOT_SOUND, SPOT_SUSPECT, SPOT_UNCHECKED, SPOT_UNEXPLAINED, SPOT_COUNT } Spot;

enum { MAP_MEMORY_SPOTS = 64 };

/* map.c. The memory that was checked comes first, in the order of its addresses. */
typedef struct {
    uint32_t sm_count;
    Spot sms[SS_MOST_SMS], memory[MAP_MEMORY_SPOTS];
    uint64_t spot_bytes;
} CardMap;

extern const char *const SPOT_WORDS[SPOT_COUNT];

/* False if the card's parts were not tested. */
bool card_map(const Table *cards, size_t row, CardMap *map);

/* Draws the maps of the first few cards. */
void card_maps_put(Report *page, const Table *cards);

#endif
