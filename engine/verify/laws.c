#include "engine/verify/laws.h"

#include "engine/verify/general_data.h"
#include "util/hash.h"

#include <math.h>

enum { SAMPLES = 20000, LONGEST_STRETCH = 16 };

typedef struct {
    const UserCalls *user;
    const Problem *problem;
    const void *given; /* NULL for generated values */
    Item identity;
    Random random;
    uint64_t next; /* in `given` */
} Sampler;

static Item next_item(Sampler *sampler) {
    const Problem *const problem = sampler->problem;
    if (sampler->given != NULL && sampler->next >= problem->n) {
        return sampler->identity;
    }
    const Item value = sampler->given != NULL
                           ? item_load(sampler->given, sampler->next++, type_info(problem->type)->bytes)
                           : general_data_for_user(sampler->user, problem->type, random_next(&sampler->random));
    const Type result = problem_result_type(problem);
    return item_convert(result, sampler->user->item, item_convert(problem->type, result, value));
}

/* The first ones are single items, which make the plainest counterexample. Later ones stand for stretches. */
static Item sample(Sampler *sampler, uint32_t number) {
    Item item = next_item(sampler);
    for (uint32_t more = 2 * number < SAMPLES ? 0 : random_below(&sampler->random, LONGEST_STRETCH); more > 0; --more) {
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

static bool identity_holds(const UserCalls *user, const char *name, Item identity, Item x, Error *error) {
    static const char *const calls[] = {"combine(identity(), x)", "combine(x, identity())"};
    const Item results[] = {user_combine(user, identity, x), user_combine(user, x, identity)};
    for (size_t side = 0; side < COUNT_OF(calls); ++side) {
        if (!agree(user, (const Item[]){results[side], x}, 2)) {
            return FAIL(error, ERROR_SOURCE, "%s: identity() gives %s, which is no identity: with x = %s, %s is %s",
                        name, item_text(user->item, &identity).text, item_text(user->item, &x).text, calls[side],
                        item_text(user->item, &results[side]).text);
        }
    }
    return true;
}

static bool grouping_holds(const UserCalls *user, const char *name, const Item operands[3], Error *error) {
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
    return agree(user, all, COUNT_OF(all)) ||
           FAIL(error, ERROR_SOURCE,
                "%s is not associative: with x = %s, y = %s and z = %s, combine(combine(x, y), z) is %s but "
                "combine(x, combine(y, z)) is %s",
                name, item_text(type, &operands[0]).text, item_text(type, &operands[1]).text,
                item_text(type, &operands[2]).text, item_text(type, &all[0]).text, item_text(type, &all[1]).text);
}

bool laws_hold(const UserCalls *user, const Problem *problem, const Recipe *recipe, const char *name, Error *error) {
    Sampler sampler = {
        user, problem, recipe->values == VALUES_GIVEN ? recipe->given[ARRAY_VALUES] : NULL, item_of(0), {1, 0}};
    user->identity(&sampler.identity);
    bool ok = true;
    for (uint32_t number = 0; ok && number < SAMPLES; ++number) {
        Item operands[3];
        sampler.next = random_next(&sampler.random) % MAX(problem->n, 1);
        for (size_t i = 0; i < COUNT_OF(operands); ++i) {
            operands[i] = sample(&sampler, number);
        }
        ok = grouping_holds(user, name, operands, error) &&
             identity_holds(user, name, sampler.identity, operands[0], error);
    }
    return ok && identity_holds(user, name, sampler.identity, sampler.identity, error);
}
