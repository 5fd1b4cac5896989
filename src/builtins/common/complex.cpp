// C's complex functions, and the compiler's support functions for complex numbers, on which std::complex is built.
// c_library.cpp says how they are named and compiled.

#pragma clang diagnostic ignored "-Wc99-extensions"

namespace {

#define FALX_BOTH_PRECISIONS(name)                                                                                     \
  template <typename... Rest> float name(float x, Rest... rest) { return __builtin_##name##f(x, rest...); }            \
  template <typename... Rest> double name(double x, Rest... rest) { return __builtin_##name(x, rest...); }
FALX_BOTH_PRECISIONS(asinh)
FALX_BOTH_PRECISIONS(atan2)
FALX_BOTH_PRECISIONS(copysign)
FALX_BOTH_PRECISIONS(cos)
FALX_BOTH_PRECISIONS(cosh)
FALX_BOTH_PRECISIONS(exp)
FALX_BOTH_PRECISIONS(fabs)
FALX_BOTH_PRECISIONS(hypot)
FALX_BOTH_PRECISIONS(log)
FALX_BOTH_PRECISIONS(log1p)
FALX_BOTH_PRECISIONS(sin)
FALX_BOTH_PRECISIONS(sinh)
FALX_BOTH_PRECISIONS(sqrt)

template <typename T> struct complex {
  T re, im;

  bool is_nan() const { return __builtin_isnan(re) && __builtin_isnan(im); }
  bool is_infinite() const { return __builtin_isinf(re) || __builtin_isinf(im); }
  bool is_finite() const { return __builtin_isfinite(re) && __builtin_isfinite(im); }
  complex times_i() const { return {-im, re}; }
  complex over_i() const { return {im, -re}; }
  complex scaled(T factor) const { return {re * factor, im * factor}; }
  complex conjugate() const { return {re, -im}; }

  /// A helper for C's rules on infinities: the direction of an infinite number, or else the number with zero for each
  /// NaN.
  complex direction() const {
    const auto part = [&](T x) {
      return is_infinite() || __builtin_isnan(x) ? copysign(T(__builtin_isinf(x) ? 1 : 0), x) : x;
    };
    return {part(re), part(im)};
  }
};

template <typename T> constexpr T infinity = __builtin_inff();
template <typename T> constexpr T largest = sizeof(T) == 4 ? T(__FLT_MAX__) : T(__DBL_MAX__);
template <typename T> constexpr T least_normal = sizeof(T) == 4 ? T(__FLT_MIN__) : T(__DBL_MIN__);
/// Beyond this, e^x is close to overflow.
template <typename T> constexpr T large_exponent = sizeof(T) == 4 ? 88 : 709;

/// A power of 4 that scales the number so that its sums do not overflow and its parts are not both subnormal.
template <typename T> T scale_for(complex<T> z) {
  const T size = fabs(z.re) > fabs(z.im) ? fabs(z.re) : fabs(z.im);
  return size > largest<T> / 4 ? T(0.25F) : size < least_normal<T> * 4 ? T(0x1p60F) : T(1);
}

template <typename T> complex<T> product(complex<T> a, complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <typename T> complex<T> multiply(complex<T> a, complex<T> b) {
  const complex<T> plain = product(a, b);
  if (!plain.is_nan() || !(a.is_infinite() || b.is_infinite())) return plain;
  return product(a.direction(), b.direction()).scaled(infinity<T>);
}

/// Divides by Smith's method, which forms no square that could overflow.
template <typename T> complex<T> divide(complex<T> a, complex<T> b) {
  if (b.re == 0 && b.im == 0) return a.scaled(copysign(infinity<T>, b.re));
  if (a.is_infinite() && b.is_finite()) return product(a.direction(), b.conjugate()).scaled(infinity<T>);
  if (b.is_infinite() && a.is_finite()) return product(a, b.direction().conjugate()).scaled(0);
  if (fabs(b.re) < fabs(b.im)) {
    a = a.over_i();
    b = b.over_i();
  }
  if (scale_for(a) < 1 || scale_for(b) < 1) {
    a = a.scaled(T(0.5F));
    b = b.scaled(T(0.5F));
  }
  const T ratio = b.im / b.re;
  const T denominator = b.re + b.im * ratio;
  return {(a.re + a.im * ratio) / denominator, (a.im - a.re * ratio) / denominator};
}

template <typename T> T absolute(complex<T> z) { return hypot(z.re, z.im); }
template <typename T> T argument(complex<T> z) { return atan2(z.im, z.re); }

/// z e^x, which may be finite where e^x is not.
template <typename T> complex<T> times_exp(complex<T> z, T x) {
  const bool is_large = x > large_exponent<T>;
  const T factor = exp(is_large ? x / 2 : x);
  return z.scaled(factor).scaled(is_large ? factor : 1);
}

template <typename T> complex<T> cexp(complex<T> z) {
  if (z.im == 0) return {exp(z.re), z.im};
  return times_exp<T>({cos(z.im), sin(z.im)}, z.re);
}

template <typename T> complex<T> clog(complex<T> z) {
  const T scale = scale_for(z);
  const T real = log(absolute(z.scaled(scale)));
  return {scale == 1 ? real : real - log(scale), argument(z)};
}

template <typename T> complex<T> csqrt(complex<T> z) {
  if (__builtin_isinf(z.im)) return {infinity<T>, z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  const T scale = scale_for(z);
  const T larger = sqrt((fabs(z.re) * scale + absolute(z.scaled(scale))) / 2) / sqrt(scale);
  const T smaller = fabs(z.im) / (2 * larger);
  return z.re >= 0 ? complex<T>{larger, copysign(smaller, z.im)} : complex<T>{smaller, copysign(larger, z.im)};
}

template <typename T> complex<T> cpow(complex<T> base, complex<T> exponent) {
  if (exponent.re == 0 && exponent.im == 0) return {1, 0};
  if (base.re == 0 && base.im == 0 && exponent.re > 0) return {0, 0};
  return cexp(multiply(exponent, clog(base)));
}

template <typename T> complex<T> csinh(complex<T> z) {
  if (z.im == 0) return {sinh(z.re), z.im};
  if (fabs(z.re) > large_exponent<T>)
    return times_exp<T>({copysign(T(0.5F), z.re) * cos(z.im), sin(z.im) / 2}, fabs(z.re));
  return {sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im)};
}

template <typename T> complex<T> ccosh(complex<T> z) {
  if (z.im == 0) return {cosh(z.re), copysign(T(1), z.re) * z.im};
  if (fabs(z.re) > large_exponent<T>)
    return times_exp<T>({cos(z.im) / 2, copysign(T(0.5F), z.re) * sin(z.im)}, fabs(z.re));
  return {cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im)};
}

template <typename T> complex<T> ctanh(complex<T> z) {
  if (fabs(z.re) > 20) return {copysign(T(1), z.re), 4 * sin(z.im) * cos(z.im) * exp(-2 * fabs(z.re))};
  const T denominator = sinh(z.re) * sinh(z.re) + cos(z.im) * cos(z.im);
  return {sinh(z.re) * cosh(z.re) / denominator, sin(z.im) * cos(z.im) / denominator};
}

template <typename T> complex<T> csin(complex<T> z) { return csinh(z.times_i()).over_i(); }
template <typename T> complex<T> ccos(complex<T> z) { return ccosh(z.times_i()); }
template <typename T> complex<T> ctan(complex<T> z) { return ctanh(z.times_i()).over_i(); }

// The inverse functions follow Kahan's "Branch cuts for complex elementary functions", which keeps the sign of zero.

/// Beyond this, 1 is negligible beside the number's square, and the formulas for large numbers are used to avoid
/// overflow.
template <typename T> bool is_huge(complex<T> z) { return fabs(z.re) > T(1e9F) || fabs(z.im) > T(1e9F); }

/// log(2 |z|), without overflow.
template <typename T> T log_of_twice(complex<T> z) {
  constexpr T log_of_four = T(1.3862943611198906);
  return log(absolute(z.scaled(T(0.5F)))) + log_of_four;
}

template <typename T> complex<T> casin(complex<T> z) {
  if (is_huge(z)) return {atan2(z.re, fabs(z.im)), copysign(log_of_twice(z), z.im)};
  const complex<T> a = csqrt<T>({1 - z.re, -z.im});
  const complex<T> b = csqrt<T>({1 + z.re, z.im});
  return {atan2(z.re, product(a, b).re), copysign(asinh(product(a.conjugate(), b).im), z.im)};
}

template <typename T> complex<T> cacos(complex<T> z) {
  if (is_huge(z)) return {atan2(fabs(z.im), z.re), copysign(log_of_twice(z), -z.im)};
  const complex<T> a = csqrt<T>({1 - z.re, -z.im});
  const complex<T> b = csqrt<T>({1 + z.re, z.im});
  return {2 * atan2(a.re, b.re), copysign(asinh(product(b.conjugate(), a).im), -z.im)};
}

template <typename T> complex<T> catanh(complex<T> z) {
  const T x = fabs(z.re);
  const T y = z.im;
  if (is_huge(z)) {
    constexpr T right_angle = T(1.5707963267948966);
    const T half = absolute(z.scaled(T(0.5F)));
    return {z.is_infinite() ? copysign(T(0), z.re) : z.re / 4 / half / half,
            __builtin_isnan(y) ? y : copysign(right_angle, y)};
  }
  // At the poles, the square of a small imaginary part would underflow.
  const bool at_pole = x == 1 && fabs(y) < 1;
  const T real = at_pole ? (log(hypot(T(2), y)) - log(fabs(y))) / 2 : log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
  return {copysign(real, z.re), atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

template <typename T> complex<T> casinh(complex<T> z) { return casin(z.times_i()).over_i(); }
template <typename T> complex<T> catan(complex<T> z) { return catanh(z.times_i()).over_i(); }

template <typename T> complex<T> cacosh(complex<T> z) {
  const complex<T> angle = cacos(z);
  return {fabs(angle.im), copysign(angle.re, z.im)};
}

template <typename T> complex<T> cproj(complex<T> z) {
  return z.is_infinite() ? complex<T>{infinity<T>, copysign(T(0), z.im)} : z;
}

template <typename C> auto from_c(C z) { return complex<__typeof__(+__real__ z)>{__real__ z, __imag__ z}; }
template <typename T> auto to_c(complex<T> z) { return __builtin_complex(z.re, z.im); }

} // namespace

#define FALX_COMPLEX_UNARY(T, f, name)                                                                                 \
  _Complex T falxc_##name##f(_Complex T z) { return to_c(name(from_c(z))); }

/// `f` is the precision's suffix in C's names, and `mode` its letter in the compiler's.
#define FALX_MATHS(T, f, mode)                                                                                         \
  _Complex T falxc___mul##mode##c3(T a, T b, T c, T d) { return to_c(multiply<T>({a, b}, {c, d})); }                   \
  _Complex T falxc___div##mode##c3(T a, T b, T c, T d) { return to_c(divide<T>({a, b}, {c, d})); }                     \
  _Complex T falxc_cpow##f(_Complex T a, _Complex T b) { return to_c(cpow(from_c(a), from_c(b))); }                    \
  T falxc_cabs##f(_Complex T z) { return absolute(from_c(z)); }                                                        \
  T falxc_carg##f(_Complex T z) { return argument(from_c(z)); }                                                        \
  FALX_COMPLEX_UNARY(T, f, cexp)                                                                                       \
  FALX_COMPLEX_UNARY(T, f, clog)                                                                                       \
  FALX_COMPLEX_UNARY(T, f, csqrt)                                                                                      \
  FALX_COMPLEX_UNARY(T, f, csin)                                                                                       \
  FALX_COMPLEX_UNARY(T, f, ccos)                                                                                       \
  FALX_COMPLEX_UNARY(T, f, ctan)                                                                                       \
  FALX_COMPLEX_UNARY(T, f, csinh)                                                                                      \
  FALX_COMPLEX_UNARY(T, f, ccosh)                                                                                      \
  FALX_COMPLEX_UNARY(T, f, ctanh)                                                                                      \
  FALX_COMPLEX_UNARY(T, f, casin)                                                                                      \
  FALX_COMPLEX_UNARY(T, f, cacos)                                                                                      \
  FALX_COMPLEX_UNARY(T, f, catan)                                                                                      \
  FALX_COMPLEX_UNARY(T, f, casinh)                                                                                     \
  FALX_COMPLEX_UNARY(T, f, cacosh)                                                                                     \
  FALX_COMPLEX_UNARY(T, f, catanh)                                                                                     \
  FALX_COMPLEX_UNARY(T, f, cproj)

extern "C" {
FALX_MATHS(float, f, s)
FALX_MATHS(double, , d)
}
