/* Finds the few parts of a card that account for its wrong results. A try involves two parts: an SM and a place in
 * memory, or two SMs. They are paired afresh for each try, so a fault stays only with the part that has it. */
#ifndef ENGINE_JOBS_PARTS_BLAME_H
#define ENGINE_JOBS_PARTS_BLAME_H

#include "kernels/apart_abi.h"
#include "util/list.h"

/* An SM's part is its number, and the places follow. */
enum { FIRST_PLACE = SS_MOST_SMS, PART_COUNT = 2 * SS_MOST_SMS };

typedef struct {
    uint32_t parts[2];
    SsSighting seen;
    bool without_scan; /* a plain write and read showed it */
} WrongTry;

typedef enum { BLAME_NOTHING, BLAME_PARTS, BLAME_EVERYWHERE, BLAME_UNCLEAR } Blame;

/* The card has `sms` SMs and as many places. `named` is all false unless it returns BLAME_PARTS. */
Blame blame_assign(const List *wrong, uint32_t sms, bool named[PART_COUNT]);

#endif
