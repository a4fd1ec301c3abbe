/* Sets of SMs and ranges of addresses, and their text in a table. */
#ifndef ENGINE_JOBS_PARTS_SUSPECTS_H
#define ENGINE_JOBS_PARTS_SUSPECTS_H

#include "kernels/apart_abi.h"
#include "util/text.h"

/* By the number that an SM reads from %smid. It starts as {0}. */
typedef struct {
    bool has[SS_MOST_SMS];
} SmSet;

uint32_t sms_count(const SmSet *sms);
void sms_join(SmSet *sms, const SmSet *more);

/* A cell is as "3 17". sms_read adds to the set, and passes over words that name no SM. */
Text sms_cell(const SmSet *sms);
void sms_read(SmSet *sms, const char *cell);

/* Appends "SM 3", or "SMs 3, 17 and 40"; of many, only the first few. */
void sms_put_words(const SmSet *sms, Text *out);

enum { MOST_RANGES = 16 };

typedef struct {
    uint64_t begin, end;
} Range;

/* They ascend. It starts as {0}. */
typedef struct {
    uint32_t count;
    Range ranges[MOST_RANGES + 1];
} Ranges;

/* Ranges that nearly touch become one, as do the nearest two if there would be too many. */
void ranges_add(Ranges *ranges, Range range);

/* A cell has the first and the last byte of each, as "0x7f00-0x7fff 0x9000-0x9003". */
Text ranges_cell(const Ranges *ranges);
void ranges_read(Ranges *ranges, const char *cell);

/* Appends "addresses 0x7f00 to 0x7fff (256 B, 1.0 GiB into what was checked)"; of many, only the first few.
 * With no `start` it gives only the addresses. */
void ranges_put_words(const Ranges *ranges, uint64_t start, Text *out);

/* Reads "0x7f00"; 0 if it is no address. */
uint64_t address_read(const char *cell);

#endif
