// Corrects the functions of libclc that miss SYCL's bounds. If the maths library is libclc, the compiler calls
// `falx_libclc_NAME` in place of C's NAME. Every NVIDIA GPU has doubles, so the rare cases of floats are computed in
// those.

// Declares libclc's functions. C++ mangles these names as OpenCL C does.
#define FALX_LIBCLC(T)                                                                                                 \
  T asin(T), atan(T), cosh(T), erf(T), erfc(T), exp(T), exp2(T), expm1(T), fmod(T, T), ldexp(T, int), lgamma(T),       \
      pow(T, T), remainder(T, T), remquo(T, T, int*), sin(T), sinh(T), tan(T);
FALX_LIBCLC(float)
FALX_LIBCLC(double)

namespace {

constexpr double pi = 3.14159265358979323846;

template <typename T> T magnitude(T x) { return __builtin_elementwise_abs(x); }
template <typename T> T clamp(T x, T limit) { return x > limit ? limit : x < -limit ? -limit : x; }

template <typename... More> double polynomial(double x, double first, More... more) {
  if constexpr (sizeof...(more) == 0)
    return first;
  else
    return __builtin_fma(polynomial(x, more...), x, first);
}

/// Whether an operand, or a remainder of the two, can be subnormal.
bool is_tiny(float x, float y) { return magnitude(x) < 0x1p-100F || magnitude(y) < 0x1p-100F; }

/// The gamma function, from the Taylor series of 1 / gamma(1 + t) and gamma(x + 1) = x gamma(x). Each factor is exact.
double small_gamma(double x) {
  const double whole = __builtin_rint(x);
  const double t = x - whole;
  double below =
      polynomial(t, 1.0, 0.577215664901532861, -0.655878071520253881, -0.0420026350340952355, 0.16653861138229149,
                 -0.0421977345555443367, -0.00962197152787697356, 0.00721894324666309954, -0.00116516759185906511,
                 -0.000215241674114950973, 0.000128050282388116186, -0.0000201348547807882387, -1.25049348214267066e-6,
                 1.13302723198169588e-6, -2.0563384169776071e-7, 6.11609510448141582e-9, 5.00200764446922293e-9,
                 -1.18127457048702014e-9, 1.04342671169110051e-10, 7.78226343990507125e-12, -3.69680561864220571e-12);
  double above = 1;
  const int n = static_cast<int>(whole);
  for (int k = 1; k < n; ++k) above *= x - k;
  for (int k = 0; k <= -n; ++k) below *= k == 0 ? x : x + k; // -0 + 0 would lose the pole's sign.
  return above / below;
}

/// Replaces libclc's tgamma, which takes the exponential of `lgamma` and is off by hundreds of ulps.
double gamma(double x) {
  if (__builtin_isnan(x) || (x < 0 && x == __builtin_rint(x))) return __builtin_nan("");
  if (magnitude(x) < 12) return small_gamma(x);

  // Stirling's series gives gamma(y) = root * rest. Past 200, gamma(y) overflows and gamma(-y) underflows.
  const double y = clamp(magnitude(x), 200.0);
  const double series =
      polynomial(1 / (y * y), 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188, -691.0 / 360360, 1.0 / 156);
  const double root = pow(y, (y - 0.5) / 2);
  constexpr double root_of_two_pi = 2.50662827463100050242;
  const double rest = __builtin_fma(expm1(series / y), root_of_two_pi, root_of_two_pi) * exp(-y) * root;
  if (x > 0) return root * rest;

  // gamma(x) gamma(-x) = -pi / (x sin(pi x))
  const double whole = __builtin_rint(x);
  const double sine = sin(pi * (x - whole));
  const bool is_odd = whole / 2 != __builtin_rint(whole / 2);
  return (is_odd ? -pi : pi) / (y * sine * rest) / root;
}

} // namespace

/// Returns a zero argument as it is, because libclc loses its sign.
#define FALX_ODD(T, f, name)                                                                                           \
  T falx_libclc_##name##f(T x) { return x == 0 ? x : name(x); }

/// Clamps the argument, because libclc indexes a table with it unchecked.
#define FALX_HYPERBOLIC(T, f, name)                                                                                    \
  T falx_libclc_##name##f(T x) { return __builtin_isnan(x) ? x : name(clamp(x, T(1024))); }

// pow clamps its exponent, because libclc's product of it and a logarithm may overflow.
// All exponents past 2^70 give the same result.
// clang-format off
#define FALX_BOTH_PRECISIONS(T, f)                                                                                     \
  FALX_ODD(T, f, sin) FALX_ODD(T, f, tan) FALX_ODD(T, f, asin) FALX_ODD(T, f, atan) FALX_ODD(T, f, expm1)              \
  FALX_ODD(T, f, erf) FALX_HYPERBOLIC(T, f, sinh) FALX_HYPERBOLIC(T, f, cosh)                                          \
  T falx_libclc_pow##f(T x, T y) { return pow(x, clamp(y, T(0x1p70))); }                                               \
  T falx_libclc_tgamma##f(T x) { return static_cast<T>(gamma(x)); }
// clang-format on

extern "C" {

FALX_BOTH_PRECISIONS(float, f)
FALX_BOTH_PRECISIONS(double, )

/// Clamps the exponent, because libclc's sum of exponents may overflow.
double falx_libclc_ldexp(double x, int n) { return __builtin_isnan(x) ? x : ldexp(x, clamp(n, 4096)); }

double falx_libclc_lgamma(double x) { return __builtin_isinf(x) ? magnitude(x) : lgamma(x); }

/// Avoids libclc's reflection formula near zero, where it underflows and gamma(x) is 1 / x.
float falx_libclc_lgammaf(float x) {
  return __builtin_isinf(x) ? magnitude(x) : lgamma(magnitude(x) < 0x1p-30F ? magnitude(x) : x);
}

// libclc's versions of the remaining functions flush subnormal floats to zero.

float falx_libclc_expf(float x) { return exp(x < -80 ? x + 32 : x) * (x < -80 ? 1.26641655e-14F : 1); }
float falx_libclc_exp2f(float x) { return exp2(x < -120 ? x + 64 : x) * (x < -120 ? 0x1p-64F : 1); }
float falx_libclc_erfcf(float x) { return x > 9 ? static_cast<float>(erfc(double{x})) : erfc(x); }

float falx_libclc_ldexpf(float x, int n) {
  return static_cast<float>(x * __builtin_bit_cast(double, (clamp(n, 300) + 1023L) << 52));
}

float falx_libclc_fmodf(float x, float y) {
  return is_tiny(x, y) ? static_cast<float>(fmod(double{x}, double{y})) : fmod(x, y);
}

float falx_libclc_remainderf(float x, float y) {
  return is_tiny(x, y) ? static_cast<float>(remainder(double{x}, double{y})) : remainder(x, y);
}

float falx_libclc_remquof(float x, float y, int* quotient) {
  return is_tiny(x, y) ? static_cast<float>(remquo(double{x}, double{y}, quotient)) : remquo(x, y, quotient);
}

} // extern "C"
