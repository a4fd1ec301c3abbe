/* Goes into the namespace of an operator's file, so it has no guard. In C, exp and its like take doubles. C++ overloads
 * them, which would change what exp(x) gives for a float and make fmax(x, 0.5) ambiguous. These hide the overloads. */
// clang-format off
#define SS_OF_ONE(name) __host__ __device__ inline double name(double x) { return ::name(x); }
#define SS_OF_TWO(name) __host__ __device__ inline double name(double x, double y) { return ::name(x, y); }
SS_OF_ONE(fabs) SS_OF_ONE(sqrt) SS_OF_ONE(cbrt) SS_OF_ONE(floor) SS_OF_ONE(ceil) SS_OF_ONE(trunc) SS_OF_ONE(round)
SS_OF_ONE(rint) SS_OF_ONE(exp) SS_OF_ONE(exp2) SS_OF_ONE(expm1) SS_OF_ONE(log) SS_OF_ONE(log2) SS_OF_ONE(log10)
SS_OF_ONE(log1p) SS_OF_ONE(sin) SS_OF_ONE(cos) SS_OF_ONE(tan) SS_OF_ONE(asin) SS_OF_ONE(acos) SS_OF_ONE(atan)
SS_OF_ONE(sinh) SS_OF_ONE(cosh) SS_OF_ONE(tanh) SS_OF_ONE(erf)
SS_OF_TWO(fmin) SS_OF_TWO(fmax) SS_OF_TWO(fmod) SS_OF_TWO(pow) SS_OF_TWO(hypot) SS_OF_TWO(atan2) SS_OF_TWO(copysign)
__host__ __device__ inline double fma(double x, double y, double z) { return ::fma(x, y, z); }
__host__ __device__ inline double ldexp(double x, int exponent) { return ::ldexp(x, exponent); }
// clang-format on
