/* A running maximum and where it is, for --type f32+i32. Member a is a value, and b is its index. Of equal values the
 * one with the lower index wins. A NaN wins over every number, as in NumPy. */

item identity(void) {
    return (item){-INFINITY, INT32_MAX};
}

item combine(item earlier, item later) {
    const bool ties = later.a == earlier.a || (isnan(later.a) && isnan(earlier.a));
    return (ties ? later.b < earlier.b : later.a > earlier.a || isnan(later.a)) ? later : earlier;
}

/* Large values are rare and often tie, so the maximum keeps changing. */
item generate(uint64_t random) {
    const float share = (float)((random >> 40) + 1) / (1 << 24);
    return (item){floorf(-4 * log2f(share)), (int32_t)(random % INT32_MAX)};
}
