/* Goes into the namespace of an operator's file, so it has no guard. In C, exp and its like take doubles. C++ overloads
 * them, which would change what exp(x) gives for a float and make fmax(x, 0.5) ambiguous. These hide the overloads.
 * They are templates so that a function of the file's own may have the same name. */
// clang-format off
#define SS_OF_C template <class = void> __host__ __device__ inline
#define SS_GIVES(type, name) SS_OF_C type name(double x) { return ::name(x); }
#define SS_OF_ONE(name) SS_GIVES(double, name)
#define SS_WITH(type, name) SS_OF_C double name(double x, type y) { return ::name(x, y); }
#define SS_OF_TWO(name) SS_WITH(double, name)
SS_OF_ONE(fabs) SS_OF_ONE(sqrt) SS_OF_ONE(cbrt) SS_OF_ONE(floor) SS_OF_ONE(ceil) SS_OF_ONE(trunc) SS_OF_ONE(round)
SS_OF_ONE(rint) SS_OF_ONE(nearbyint) SS_OF_ONE(exp) SS_OF_ONE(exp2) SS_OF_ONE(expm1) SS_OF_ONE(log) SS_OF_ONE(log2)
SS_OF_ONE(log10) SS_OF_ONE(log1p) SS_OF_ONE(logb) SS_OF_ONE(sin) SS_OF_ONE(cos) SS_OF_ONE(tan) SS_OF_ONE(asin)
SS_OF_ONE(acos) SS_OF_ONE(atan) SS_OF_ONE(sinh) SS_OF_ONE(cosh) SS_OF_ONE(tanh) SS_OF_ONE(asinh) SS_OF_ONE(acosh)
SS_OF_ONE(atanh) SS_OF_ONE(erf) SS_OF_ONE(erfc) SS_OF_ONE(lgamma) SS_OF_ONE(tgamma)
SS_OF_ONE(j0) SS_OF_ONE(j1) SS_OF_ONE(y0) SS_OF_ONE(y1)
SS_GIVES(int, ilogb) SS_GIVES(long, lrint) SS_GIVES(long, lround) SS_GIVES(long long, llrint) SS_GIVES(long long, llround)
SS_OF_TWO(fmin) SS_OF_TWO(fmax) SS_OF_TWO(fdim) SS_OF_TWO(fmod) SS_OF_TWO(remainder) SS_OF_TWO(pow) SS_OF_TWO(hypot)
SS_OF_TWO(atan2) SS_OF_TWO(copysign) SS_OF_TWO(nextafter)
SS_WITH(int, ldexp) SS_WITH(int, scalbn) SS_WITH(long, scalbln) SS_WITH(int *, frexp) SS_WITH(double *, modf)
SS_OF_C double fma(double x, double y, double z) { return ::fma(x, y, z); }
SS_OF_C double remquo(double x, double y, int *quotient) { return ::remquo(x, y, quotient); }
SS_OF_C double jn(int order, double x) { return ::jn(order, x); }
SS_OF_C double yn(int order, double x) { return ::yn(order, x); }

/* engine/compile/operator_unit.c has the same for the host. */
#define SS_ABS(type, result) __host__ __device__ inline type ss_abs(type x) { return result; }
SS_ABS(int, (int)(x < 0 ? -(unsigned)x : x)) SS_ABS(long, (long)(x < 0 ? -(unsigned long)x : x))
SS_ABS(long long, ss_abs((long)x)) SS_ABS(__int128_t, (__int128_t)(x < 0 ? -(__uint128_t)x : x))
SS_ABS(float, ::fabsf(x)) SS_ABS(double, ::fabs(x))
    // clang-format on
