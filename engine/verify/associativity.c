#include "engine/verify/associativity.h"

#include "engine/verify/general_data.h"
#include "engine/verify/segments.h"
#include "util/hash.h"

#include <math.h>

enum { SAMPLES = 20000, LONGEST_STRETCH = 16 };

typedef struct {
    const UserCalls *user;
    const Problem *problem;
    const void *values, *keys, *offsets; /* each NULL unless it is given */
    Random random;
    uint64_t first, next; /* of the given items: where the sample starts, and how far it has come */
} Sampler;

/* No kernel joins the items of two runs. */
static bool has_next(const Sampler *sampler) {
    const Problem *const problem = sampler->problem;
    if (sampler->values == NULL || sampler->next >= problem->n) {
        return sampler->values == NULL;
    }
    if (sampler->next != sampler->first && segments_start_at(problem, sampler->offsets, sampler->next)) {
        return false;
    }
    const TypeBits keys = type_bits(problem->key_type, type_info(problem->key_type)->bytes);
    return sampler->keys == NULL || sampler->next == sampler->first ||
           bits_equal(&keys, scalar_load(sampler->keys, sampler->next - 1, keys.bytes),
                      scalar_load(sampler->keys, sampler->next, keys.bytes));
}

static Item next_item(Sampler *sampler) {
    const Problem *const problem = sampler->problem;
    const Item value = sampler->values != NULL
                           ? item_load(sampler->values, sampler->next++, type_info(problem->type)->bytes)
                           : general_data_for_user(sampler->user, problem->type, random_next(&sampler->random));
    const Type result = problem_result_type(problem);
    return item_convert(result, sampler->user->item, item_convert(problem->type, result, value));
}

/* The first ones are single items, which make the plainest counterexample. Later ones stand for stretches. */
static Item sample(Sampler *sampler, uint32_t number) {
    Item item = next_item(sampler);
    uint32_t more = 2 * number < SAMPLES ? 0 : random_below(&sampler->random, LONGEST_STRETCH);
    for (; more > 0 && has_next(sampler); --more) {
        item = user_combine(sampler->user, item, next_item(sampler));
    }
    return item;
}

/* The first two of the items are compared. The others only add to the scale of their floats. */
static bool agree(const UserCalls *user, const Item *items, size_t count) {
    const Parts parts = type_parts(user->item);
    bool same = true;
    for (uint32_t i = 0; same && i < parts.count; ++i) {
        const Type type = parts.types[i];
        same = part_get(&parts, &items[0], i) == part_get(&parts, &items[1], i);
        if (!same && type_is_float(type)) {
            const double a = scalar_to_real(type, part_get(&parts, &items[0], i));
            const double b = scalar_to_real(type, part_get(&parts, &items[1], i));
            double scale = 0;
            for (size_t k = 0; k < count; ++k) {
                const double magnitude = fabs(scalar_to_real(type, part_get(&parts, &items[k], i)));
                scale = isfinite(magnitude) ? MAX(scale, magnitude) : scale;
            }
            same = (isnan(a) && isnan(b)) || fabs(a - b) <= user->tolerance * scale;
        }
    }
    return same;
}

/* Our kernels join no item with the identity, so it need not leave a NaN or an infinity alone, which few can. */
static Soundness try_identity(const UserCalls *user, const char *name, Item identity, Item x, Error *error) {
    static const char *const calls[] = {"combine(identity(), x)", "combine(x, identity())"};
    const Item results[] = {user_combine(user, identity, x), user_combine(user, x, identity)};
    for (size_t side = 0; side < COUNT_OF(calls) && item_is_finite(user->item, &x); ++side) {
        if (!agree(user, (const Item[]){results[side], x}, 2)) {
            error_set(error, ERROR_SOURCE, "%s: identity() gives %s, which is no identity: with x = %s, %s is %s", name,
                      item_text(user->item, &identity).text, item_text(user->item, &x).text, calls[side],
                      item_text(user->item, &results[side]).text);
            return item_is_finite(user->item, &results[side]) ? UNSOUND_IF_NOT_ROUNDING : UNSOUND;
        }
    }
    return SOUND;
}

static Soundness try_grouping(const UserCalls *user, const char *name, const Item operands[3], Error *error) {
    const Type type = user->item;
    const Item first = user_combine(user, operands[0], operands[1]);
    const Item last = user_combine(user, operands[1], operands[2]);
    const Item all[] = {user_combine(user, first, operands[2]),
                        user_combine(user, operands[0], last),
                        first,
                        last,
                        operands[0],
                        operands[1],
                        operands[2]};
    if (agree(user, all, COUNT_OF(all))) {
        return SOUND;
    }
    error_set(error, ERROR_SOURCE,
              "%s is not associative: with x = %s, y = %s and z = %s, combine(combine(x, y), z) is %s but "
              "combine(x, combine(y, z)) is %s",
              name, item_text(type, &operands[0]).text, item_text(type, &operands[1]).text,
              item_text(type, &operands[2]).text, item_text(type, &all[0]).text, item_text(type, &all[1]).text);
    for (size_t i = 0; i < COUNT_OF(all); ++i) {
        if (!item_is_finite(type, &all[i])) {
            APPEND(error->message, "; a NaN or an infinity must come out the same in either grouping");
            return UNSOUND;
        }
    }
    return UNSOUND_IF_NOT_ROUNDING;
}

Soundness associativity_check(const UserCalls *user, const Problem *problem, const DataSpec *data_spec,
                              const char *name, Error *error) {
    const bool has_keys = data_spec->keys == KEYS_GIVEN && problem_has_runs(problem);
    Sampler sampler = {user,
                       problem,
                       data_spec->values == VALUES_GIVEN ? data_spec->given[primitive_values(problem->primitive)]
                                                         : NULL,
                       has_keys ? data_spec->given[primitive_keys(problem->primitive)] : NULL,
                       data_spec->given[primitive_offsets(problem->primitive)],
                       {1, 0}};
    Item identity = item_of(0);
    user->identity(&identity);
    const uint32_t samples = data_spec->values == VALUES_GIVEN && problem->n == 0 ? 0 : SAMPLES;
    Soundness soundness = SOUND;
    for (uint32_t number = 0; soundness == SOUND && number < samples; ++number) {
        Item operands[3];
        size_t count = 0;
        sampler.first = sampler.next = random_next(&sampler.random) % MAX(problem->n, 1);
        do {
            operands[count++] = sample(&sampler, number);
        } while (count < COUNT_OF(operands) && has_next(&sampler));
        soundness = count == COUNT_OF(operands) ? try_grouping(user, name, operands, error) : SOUND;
        soundness = soundness == SOUND ? try_identity(user, name, identity, operands[0], error) : soundness;
    }
    return soundness == SOUND ? try_identity(user, name, identity, identity, error) : soundness;
}
