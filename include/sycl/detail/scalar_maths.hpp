#pragma once

// The scalar implementations of the floating-point built-ins. `T` is float or double unless a comment says otherwise.
// The float versions never use double, which some devices lack.

#include <sycl/detail/builtin_types.hpp>

/// X(name, arity) for each function that C has too, with the same meaning.
// clang-format off
#define FALX_C_MATHS(X)                                                                                                \
  X(acos, 1) X(acosh, 1) X(asin, 1) X(asinh, 1) X(atan, 1) X(atan2, 2) X(atanh, 1) X(ceil, 1)                          \
  X(copysign, 2) X(cos, 1) X(cosh, 1) X(erf, 1) X(erfc, 1) X(exp, 1) X(exp10, 1) X(exp2, 1) X(expm1, 1) X(fabs, 1)     \
  X(fdim, 2) X(floor, 1) X(fmax, 2) X(fmin, 2) X(fmod, 2) X(hypot, 2) X(lgamma, 1) X(log, 1) X(log10, 1) X(log1p, 1)   \
  X(log2, 1) X(logb, 1) X(pow, 2) X(remainder, 2) X(rint, 1) X(round, 1) X(sin, 1) X(sinh, 1) X(sqrt, 1) X(tan, 1)     \
  X(tanh, 1) X(tgamma, 1) X(trunc, 1)
// clang-format on

namespace falx::detail::scalar {

#define FALX_FROM_C(name, arity)                                                                                       \
  template <typename T, typename... More> auto name(T x, More... more) {                                               \
    if constexpr (std::is_same_v<T, double>)                                                                           \
      return __builtin_##name(x, more...);                                                                             \
    else                                                                                                               \
      return __builtin_##name##f(x, more...);                                                                          \
  }
FALX_C_MATHS(FALX_FROM_C)
FALX_FROM_C(frexp, 2)
FALX_FROM_C(ilogb, 1)
FALX_FROM_C(ldexp, 2)
#undef FALX_FROM_C

template <typename T> inline constexpr T pi = static_cast<T>(3.14159265358979323846);
template <typename T> inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

inline float cbrt(float x) { return __builtin_cbrtf(x); }
/// glibc's cbrt has an error of up to 4 ulp, and SYCL allows 2. One step of Newton's method brings it below 1.
inline double cbrt(double x) {
  const double root = __builtin_cbrt(x);
  return __falx_is_cpu() && root != 0 && __builtin_isfinite(root) ? root - (root - x / (root * root)) / 3 : root;
}

inline float rsqrt(float x) { return __falx_rsqrt_f32(x); }
inline double rsqrt(double x) { return __falx_rsqrt_f64(x); }

/// Takes any floating-point type. A half is not computed in float, because that would round twice.
template <typename T> T fma(T a, T b, T c) {
  if constexpr (std::is_same_v<T, sycl::half>)
    return __builtin_elementwise_fma(__builtin_bit_cast(_Float16, a), __builtin_bit_cast(_Float16, b),
                                     __builtin_bit_cast(_Float16, c));
  else
    return __builtin_elementwise_fma(working_t<T>(a), working_t<T>(b), working_t<T>(c));
}

template <typename T> T mad(T a, T b, T c) { return a * b + c; }

/// Takes any floating-point type.
template <typename T> T nextafter(T x, T y) {
  if (x < y || x > y) return adjacent(x, x < y);
  return x == y ? y : not_a_number<T>;
}

template <typename T> T maxmag(T x, T y) { return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y); }
template <typename T> T minmag(T x, T y) { return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y); }

template <typename T> T acospi(T x) { return acos(x) / pi<T>; }
template <typename T> T asinpi(T x) { return asin(x) / pi<T>; }
template <typename T> T atanpi(T x) { return atan(x) / pi<T>; }
template <typename T> T atan2pi(T y, T x) { return atan2(y, x) / pi<T>; }

/// sin(pi * x + quarter_turns * pi / 2) for x >= 0. The reduction is exact, and a zero result is positive.
template <typename T> T sin_half_turns(T x, int quarter_turns) {
  const T turn = x - 2 * trunc(x * T(0.5));
  const T quarters = rint(2 * turn);
  const T angle = pi<T> * (turn - quarters * T(0.5));
  const int quadrant = static_cast<int>(fmax(quarters, T(0))) + quarter_turns;
  const T value = (quadrant & 1) != 0 ? cos(angle) : sin(angle);
  return (quadrant & 2) != 0 ? 0 - value : value;
}

template <typename T> T sinpi(T x) { return copysign(T(1), x) * sin_half_turns(fabs(x), 0); }
template <typename T> T cospi(T x) { return sin_half_turns(fabs(x), 1); }
template <typename T> T tanpi(T x) { return sinpi(x) / cospi(x); }

template <typename T> T pown(T x, int n) {
  // A float cannot hold n exactly above 2^24, so n is split into two parts that it can hold.
  const int rest = std::is_same_v<T, float> && (n > 1 << 24 || n < -(1 << 24)) ? n % 256 : 0;
  const T power = pow(x, static_cast<T>(n - rest));
  return __builtin_expect(rest == 0, 1) ? power : power * pow(x, static_cast<T>(rest));
}

template <typename T> T powr(T x, T y) {
  const bool indeterminate = (y == 0 && (x == 0 || __builtin_isinf(x))) || (x == 1 && __builtin_isinf(y));
  return x >= 0 && !__builtin_isnan(y) && !indeterminate ? pow(fabs(x), y) : not_a_number<T>;
}

template <typename T> T rootn(T x, int n) {
  const bool odd = (n & 1) != 0;
  if (n == 0 || (x < 0 && !odd)) return not_a_number<T>;
  const T degree = static_cast<T>(n);
  const T exponent = 1 / degree;
  T root = pow(fabs(x), exponent);
  // The rounding error of 1 / n is magnified by log(x). This term corrects for it.
  if (root != 0 && __builtin_isfinite(root))
    root = fma(root, fma(-exponent, degree, T(1)) * exponent * log(fabs(x)), root);
  return odd ? copysign(root, x) : root;
}

template <typename T> T degrees(T x) { return x * static_cast<T>(57.295779513082320877); }
template <typename T> T radians(T x) { return x * static_cast<T>(0.017453292519943295769); }
template <typename T> T mix(T x, T y, T a) { return x + (y - x) * a; }
template <typename T> T step(T edge, T x) { return x < edge ? T(0) : T(1); }
template <typename T> T sign(T x) { return x > 0 ? T(1) : x < 0 ? T(-1) : x == 0 ? x : T(0); }

/// Takes any floating-point type, and computes in that type because the specification fixes the formula.
template <typename T> T smoothstep(T low, T high, T x) {
  const T t = fmin(fmax((x - low) / (high - low), T(0)), T(1));
  return t * t * (3 - 2 * t);
}

// Functions with two results. Each takes any floating-point type, returns the first and sets the second.

template <typename T> T sincos(T& cosine, T x) {
  cosine = cos(x);
  return sin(x);
}

template <typename T> T frexp_of(int& exponent, T x) {
  const T mantissa = scalar::frexp(x, &exponent);
  if (!__builtin_isfinite(working_t<T>(x))) exponent = 0;
  return mantissa;
}

template <typename T> T modf(T& whole, T x) {
  whole = trunc(x);
  return copysign(x == whole ? T(0) : x - whole, x);
}

template <typename T> T fract(T& whole, T x) {
  whole = floor(x);
  if (x == 0 || __builtin_isinf(working_t<T>(x))) return copysign(T(0), x);
  const T fraction = x - whole;
  return fraction == 1 ? adjacent(fraction, false) : fraction;
}

template <typename T> T lgamma_r(int& sign_of_gamma, T x) {
  const working_t<T> value = x;
  const working_t<T> below = floor(value) / 2;
  const bool negative = value == 0 ? __builtin_signbit(value) : value < 0 && below != floor(below);
  sign_of_gamma = value < 0 && value == floor(value) ? 0 : negative ? -1 : 1;
  return lgamma(value);
}

/// Computes the quotient itself, because SYCL requires its low seven bits and C's remquo guarantees only three.
template <typename T> T remquo(int& quotient, T x, T y) {
  using W = working_t<T>;
  const W rest = remainder(fabs(x), fabs(y));
  const W count = rint(fmod(fabs(x), 128 * fabs(y)) / fabs(y) - rest / fabs(y));
  const int bits = static_cast<int>(fmax(count, W(0))) & 127;
  quotient = (x < 0) == (y < 0) ? bits : -bits;
  return copysign(W(1), x) * rest;
}

} // namespace falx::detail::scalar
