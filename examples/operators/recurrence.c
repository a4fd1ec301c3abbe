/* The linear recurrence x[i] = a[i] * x[i - 1] + b[i], for --type f32+f32 or f64+f64. An item is the map from one x to
 * the next, and maps compose. With --inclusive, member b of each result is x[i], starting from x = 0. */

item identity(void) {
    return (item){1, 0};
}

item combine(item earlier, item later) {
    return (item){earlier.a * later.a, earlier.b * later.a + later.b};
}

/* Factors of almost 1 or -1 let an item matter for thousands of steps, so that a lost one shows. */
item generate(uint64_t random) {
    const float factor = 1 - (float)(random % 16) / 65536;
    const float term = (float)(random >> 40) / (1 << 23) - 1;
    return (item){(random & 16) != 0 ? factor : -factor, term};
}
