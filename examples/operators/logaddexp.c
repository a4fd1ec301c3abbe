/* log(exp(x) + exp(y)), which adds probabilities that are kept as logarithms, for --type f32. */

item identity(void) {
    return -INFINITY;
}

item combine(item earlier, item later) {
    if (isnan(earlier) || isnan(later)) { /* fmaxf and fminf would drop it */
        return NAN;
    }
    const item larger = fmaxf(earlier, later);
    return isinf(larger) ? larger : larger + log1pf(expf(fminf(earlier, later) - larger));
}

item generate(uint64_t random) {
    return (float)(random >> 40) / (1 << 21) - 4;
}
