/* The accumulator of an operator whose identity can change a value, as 1+0j makes inf+nanj of inf+0j. A stretch with no
 * items is marked as empty, and is joined with nothing. Before it includes this, the operator's header gives:
 *
 *   Joined, SS_ACC_WORDS                what values are combined in, and how many words that takes
 *   joined_from_words, joined_to_words
 *   joined_of, joined_result            from a Result, and to one
 *   joined_start                        what an exclusive scan writes first
 *   joined_combine
 *
 * Words leave the mark out, so that it takes no room in a tile state or a Lead. A tile is never empty, and only lane
 * 0's Lead is. */
#ifndef SS_OPTIONAL_H
#define SS_OPTIONAL_H

#define SS_ACC_IS_OPTIONAL 1
#define SS_ACC_ANY_ORDER 0
#define SS_ACC_ADDS 0
#define SS_ACC_IDENTITY acc_marked(joined_start(), true)

typedef struct {
    Joined joined; /* joined_start(), if it is empty */
    bool is_empty;
} Acc;

SS_FN Acc acc_marked(Joined joined, bool is_empty) {
    Acc acc;
    acc.joined = joined;
    acc.is_empty = is_empty;
    return acc;
}

SS_FN Acc acc_of(Result result) {
    return acc_marked(joined_of(result), false);
}

SS_FN Result acc_result(Acc acc) {
    return joined_result(acc.joined);
}

SS_FN Acc acc_from_words(const uint32_t *words) {
    return acc_marked(joined_from_words(words), false);
}

SS_FN void acc_to_words(uint32_t *words, Acc acc) {
    joined_to_words(words, acc.joined);
}

/* Gives an accumulator that came from words its mark again. */
SS_FN Acc acc_emptied_if(Acc acc, bool condition) {
    return acc_marked(acc.joined, condition);
}

/* For the whole warp. */
SS_FN bool acc_is_empty_in(Acc acc, uint32_t lane) {
    return (warp_ballot(acc.is_empty) >> lane % SS_LANES & 1) != 0;
}

SS_FN Acc acc_join(Acc earlier, Acc later) {
    Joined joined = earlier.is_empty ? later.joined : earlier.joined;
    if (!earlier.is_empty && !later.is_empty) {
        joined = joined_combine(earlier.joined, later.joined);
    }
    return acc_marked(joined, earlier.is_empty && later.is_empty);
}

SS_FN bool acc_hides_earlier(Acc acc) {
    (void)acc;
    return false;
}

#endif
