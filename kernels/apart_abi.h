/* What the host and the kernels agree on for a launch apart: one block on each SM works alone, at a place in memory
 * that the host gave to that SM. So whatever is wrong there was done by that SM, or by that memory. */
#ifndef SS_APART_ABI_H
#define SS_APART_ABI_H

#include "abi.h"

enum { SS_MOST_SMS = 320, SS_PROBE_THREADS = 1024 };

/* An SM's entry in `places` is one of these or its place. The first block to reach the SM leaves SS_VISITED. */
enum { SS_SITS_OUT = SS_MOST_SMS, SS_VISITED };

/* Words that were wrong. All zeros is none. The bits are those of aligned 64-bit words. */
typedef struct {
    uint64_t count;
    uint64_t inverted_begin, end; /* of their addresses */
    uint64_t raised, lowered;
} SsSighting;

/* A wrong input spoils every later sum, but only its own step. So one of these views shows a fault as it is. */
enum { SS_SEEN_FILLED, SS_SEEN_RESULTS, SS_SEEN_STEPS, SS_VIEWS };

/* What probes/words.cu does. FILL writes the steps between the sums of ss_sum_at, which a scan then turns into them. */
typedef enum {
    SS_WORDS_FILL,
    SS_WORDS_POISON,
    SS_WORDS_CHECK_FILLED,
    SS_WORDS_CHECK_SUMS,
    SS_WORDS_COMPARE
} SsWordsJob;

typedef struct {
    uint64_t start, stride, vectors; /* of the places */
    uint64_t model;                  /* what COMPARE expects at each */
    uint32_t job;
    uint32_t seed, flipped; /* of the sums; POISON writes `flipped` itself */
} SsWords;

typedef enum {
    SS_BY_TAGGED_WORD,
    SS_BY_TAGGED_VECTOR,
    SS_BY_TICKET,
    SS_BY_FENCES,
    SS_BY_RELEASE,
    SS_BY_LAUNCH,
    SS_BY_NOTHING, /* the control: SS_BY_FENCES without them */
    SS_MECHANISMS
} SsMechanism;

/* One SM's mail for another. Rounds use the halves by turns. Each starts with a flag, and has a letter in another line.
 */
enum { SS_MAIL_TICKETS = 32, SS_MAIL_LETTER = 128, SS_MAIL_HALF = 256, SS_MAIL_BYTES = 512 };

/* How many of one SM's messages reached another, and how many of those were wrong. */
typedef struct {
    uint32_t received, wrong;
} SsDelivery;

typedef struct {
    uint64_t mail, deliveries;   /* by sender, then by receiver */
    uint64_t load, load_vectors; /* memory that each SM's spare warps stream through meanwhile */
    uint32_t mechanism;
    uint32_t places;
    uint32_t rounds;
    uint32_t launches_before; /* SS_BY_LAUNCH takes one for each round, and one more */
} SsMessages;

/* The host writes this before each launch. */
typedef struct {
    uint32_t places[SS_MOST_SMS]; /* by the SM's number */
    SsWords words;
    SsMessages messages;
} SsOrders;

/* SsParams.apart points to it. */
typedef struct {
    SsOrders orders;
    SsSighting seen[SS_MOST_SMS][SS_VIEWS]; /* these two are by place */
    SsParams params[SS_MOST_SMS];
} SsApart;

SS_FN uint32_t ss_scramble(uint64_t number, uint32_t seed) {
    uint32_t bits = ((uint32_t)number ^ seed) * 0x9e3779b1U + (uint32_t)(number >> 32) * 0x7f4a7c15U;
    bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    return bits ^ bits >> 16;
}

/* It follows from the address, so two addresses that reach one cell differ. */
SS_FN uint32_t ss_sum_at(const SsWords *words, uint64_t address) {
    return ss_scramble(address / 4, words->seed) ^ words->flipped;
}

SS_FN void ss_sight(SsSighting *seen, uint64_t address, uint32_t actual, uint32_t expected) {
    if (actual != expected) {
        seen->count += 1;
        seen->inverted_begin = ~address > seen->inverted_begin ? ~address : seen->inverted_begin;
        seen->end = address + 4 > seen->end ? address + 4 : seen->end;
        seen->raised |= (uint64_t)(actual & ~expected) << address % 8 * 8;
        seen->lowered |= (uint64_t)(~actual & expected) << address % 8 * 8;
    }
}

/* What a job other than COMPARE writes to a vector, or expects there. */
SS_FN void ss_words_due(const SsWords *words, uint64_t address, bool is_first, uint32_t due[4]) {
    uint32_t before = is_first ? 0 : ss_sum_at(words, address - 4);
    for (uint32_t i = 0; i < 4; ++i) {
        const uint32_t sum = ss_sum_at(words, address + 4 * (uint64_t)i);
        due[i] = words->job == SS_WORDS_POISON       ? words->flipped
                 : words->job == SS_WORDS_CHECK_SUMS ? sum
                                                     : sum - before;
        before = sum;
    }
}

/* For a vector that is not what was due. Each array starts with the word before it, or with 0. */
SS_FN void ss_words_note(uint64_t address, const uint32_t held[5], const uint32_t due[5], SsSighting *items,
                         SsSighting *steps) {
    for (uint32_t i = 0; i < 4; ++i) {
        ss_sight(items, address + 4 * (uint64_t)i, held[i + 1], due[i + 1]);
        ss_sight(steps, address + 4 * (uint64_t)i, held[i + 1] - held[i], due[i + 1] - due[i]);
    }
}

#endif
