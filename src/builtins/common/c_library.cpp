// The parts of the C library and of the compiler's support library that kernels may call, and that are the same on
// every target. `falx_c_NAME` stands in for NAME. Compiled to bitcode for the host's ABI, as the kernels that call it
// are.

using size = decltype(sizeof 0);

#pragma clang diagnostic ignored "-Wc99-extensions"

namespace {

#define FALX_BOTH_PRECISIONS(name)                                                                                     \
  template <typename... Rest> float name(float x, Rest... rest) { return __builtin_##name##f(x, rest...); }            \
  template <typename... Rest> double name(double x, Rest... rest) { return __builtin_##name(x, rest...); }
FALX_BOTH_PRECISIONS(atan2)
FALX_BOTH_PRECISIONS(copysign)
FALX_BOTH_PRECISIONS(cos)
FALX_BOTH_PRECISIONS(cosh)
FALX_BOTH_PRECISIONS(exp)
FALX_BOTH_PRECISIONS(fabs)
FALX_BOTH_PRECISIONS(hypot)
FALX_BOTH_PRECISIONS(log)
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

  /// For C's rules on infinities: an infinite number's direction, or else the number with zero for each NaN.
  complex direction() const {
    const auto part = [&](T x) {
      return is_infinite() || __builtin_isnan(x) ? copysign(T(__builtin_isinf(x) ? 1 : 0), x) : x;
    };
    return {part(re), part(im)};
  }
};

template <typename T> constexpr T infinity = __builtin_inff();

template <typename T> complex<T> product(complex<T> a, complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <typename T> complex<T> multiply(complex<T> a, complex<T> b) {
  const complex<T> plain = product(a, b);
  if (!plain.is_nan() || !(a.is_infinite() || b.is_infinite())) return plain;
  return product(a.direction(), b.direction()).scaled(infinity<T>);
}

/// Smith's method, which does not overflow on the way.
template <typename T> complex<T> divide(complex<T> a, complex<T> b) {
  if (b.re == 0 && b.im == 0) return a.scaled(copysign(infinity<T>, b.re));
  if (a.is_infinite() && b.is_finite()) return product(a.direction(), b.conjugate()).scaled(infinity<T>);
  if (b.is_infinite() && a.is_finite()) return product(a, b.direction().conjugate()).scaled(0);
  if (fabs(b.re) < fabs(b.im)) {
    a = a.over_i();
    b = b.over_i();
  }
  const T ratio = b.im / b.re;
  const T denominator = b.re + b.im * ratio;
  return {(a.re + a.im * ratio) / denominator, (a.im - a.re * ratio) / denominator};
}

template <typename T> T absolute(complex<T> z) { return hypot(z.re, z.im); }
template <typename T> T argument(complex<T> z) { return atan2(z.im, z.re); }

template <typename T> complex<T> cexp(complex<T> z) {
  if (z.im == 0) return {exp(z.re), z.im};
  return complex<T>{cos(z.im), sin(z.im)}.scaled(exp(z.re));
}

template <typename T> complex<T> clog(complex<T> z) { return {log(absolute(z)), argument(z)}; }

template <typename T> complex<T> csqrt(complex<T> z) {
  if (__builtin_isinf(z.im)) return {infinity<T>, z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  const T larger = sqrt(fabs(z.re) / 2 + absolute(z) / 2);
  const T smaller = fabs(z.im) / (2 * larger);
  return z.re >= 0 ? complex<T>{larger, copysign(smaller, z.im)} : complex<T>{smaller, copysign(larger, z.im)};
}

template <typename T> complex<T> cpow(complex<T> base, complex<T> exponent) {
  if (exponent.re == 0 && exponent.im == 0) return {1, 0};
  if (base.re == 0 && base.im == 0 && exponent.re > 0) return {0, 0};
  return cexp(multiply(exponent, clog(base)));
}

template <typename T> complex<T> csinh(complex<T> z) { return {sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im)}; }
template <typename T> complex<T> ccosh(complex<T> z) { return {cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im)}; }

template <typename T> complex<T> ctanh(complex<T> z) {
  if (fabs(z.re) > 20) return {copysign(T(1), z.re), 4 * sin(z.im) * cos(z.im) * exp(-2 * fabs(z.re))};
  const T denominator = sinh(z.re) * sinh(z.re) + cos(z.im) * cos(z.im);
  return {sinh(z.re) * cosh(z.re) / denominator, sin(z.im) * cos(z.im) / denominator};
}

template <typename T> complex<T> csin(complex<T> z) { return csinh(z.times_i()).over_i(); }
template <typename T> complex<T> ccos(complex<T> z) { return ccosh(z.times_i()); }
template <typename T> complex<T> ctan(complex<T> z) { return ctanh(z.times_i()).over_i(); }

template <typename C> auto from_c(C z) { return complex<__typeof__(+__real__ z)>{__real__ z, __imag__ z}; }
template <typename T> auto to_c(complex<T> z) { return __builtin_complex(z.re, z.im); }

int clamp_exponent(long n) { return n > 65536 ? 65536 : n < -65536 ? -65536 : static_cast<int>(n); }

} // namespace

#define FALX_COMPLEX_UNARY(T, f, name)                                                                                 \
  _Complex T falx_c_##name##f(_Complex T z) { return to_c(name(from_c(z))); }

/// `f` is the precision's suffix in C's names, and `mode` its letter in the compiler's.
#define FALX_MATHS(T, f, mode)                                                                                         \
  _Complex T falx_c___mul##mode##c3(T a, T b, T c, T d) { return to_c(multiply<T>({a, b}, {c, d})); }                  \
  _Complex T falx_c___div##mode##c3(T a, T b, T c, T d) { return to_c(divide<T>({a, b}, {c, d})); }                    \
  _Complex T falx_c_cpow##f(_Complex T a, _Complex T b) { return to_c(cpow(from_c(a), from_c(b))); }                   \
  T falx_c_cabs##f(_Complex T z) { return absolute(from_c(z)); }                                                       \
  T falx_c_carg##f(_Complex T z) { return argument(from_c(z)); }                                                       \
  FALX_COMPLEX_UNARY(T, f, cexp)                                                                                       \
  FALX_COMPLEX_UNARY(T, f, clog)                                                                                       \
  FALX_COMPLEX_UNARY(T, f, csqrt)                                                                                      \
  FALX_COMPLEX_UNARY(T, f, csin)                                                                                       \
  FALX_COMPLEX_UNARY(T, f, ccos)                                                                                       \
  FALX_COMPLEX_UNARY(T, f, ctan)                                                                                       \
  FALX_COMPLEX_UNARY(T, f, csinh)                                                                                      \
  FALX_COMPLEX_UNARY(T, f, ccosh)                                                                                      \
  FALX_COMPLEX_UNARY(T, f, ctanh)                                                                                      \
  T falx_c_nan##f(const char*) { return __builtin_nan##f(""); }                                                        \
  T falx_c_scalbn##f(T x, int n) { return __builtin_ldexp##f(x, n); }                                                  \
  T falx_c_scalbln##f(T x, long n) { return __builtin_ldexp##f(x, clamp_exponent(n)); }                                \
  long falx_c_lround##f(T x) { return static_cast<long>(__builtin_round##f(x)); }                                      \
  long long falx_c_llround##f(T x) { return static_cast<long long>(__builtin_round##f(x)); }                           \
  long falx_c_lrint##f(T x) { return static_cast<long>(__builtin_rint##f(x)); }                                        \
  long long falx_c_llrint##f(T x) { return static_cast<long long>(__builtin_rint##f(x)); }                             \
  void falx_c_sincos##f(T x, T* sine, T* cosine) {                                                                     \
    *sine = sin(x);                                                                                                    \
    *cosine = cos(x);                                                                                                  \
  }

extern "C" {

FALX_MATHS(float, f, s)
FALX_MATHS(double, , d)

size falx_c_strlen(const char* text) {
  size length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

int falx_c_strncmp(const unsigned char* a, const unsigned char* b, size count) {
  for (size i = 0; i < count; ++i)
    if (a[i] != b[i] || a[i] == '\0') return a[i] - b[i];
  return 0;
}

int falx_c_strcmp(const unsigned char* a, const unsigned char* b) { return falx_c_strncmp(a, b, ~size{0}); }

int falx_c_memcmp(const unsigned char* a, const unsigned char* b, size count) {
  for (size i = 0; i < count; ++i)
    if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}

const void* falx_c_memchr(const unsigned char* bytes, int wanted, size count) {
  for (size i = 0; i < count; ++i)
    if (bytes[i] == static_cast<unsigned char>(wanted)) return bytes + i;
  return nullptr;
}

// What _FORTIFY_SOURCE and -fno-builtin leave as calls.
#define FALX_MEMORY(name, Source)                                                                                      \
  void* falx_c_##name(void* to, Source from, size count) { return __builtin_##name(to, from, count); }                 \
  void* falx_c___##name##_chk(void* to, Source from, size count, size) { return __builtin_##name(to, from, count); }
FALX_MEMORY(memcpy, const void*)
FALX_MEMORY(memmove, const void*)
FALX_MEMORY(memset, int)

int falx_c_abs(int x) { return x < 0 ? -x : x; }
long falx_c_labs(long x) { return x < 0 ? -x : x; }
long long falx_c_llabs(long long x) { return x < 0 ? -x : x; }

int falx_c_puts(const char* text) { return __builtin_printf("%s\n", text); }

[[noreturn]] void __assert_fail(const char* condition, const char* file, unsigned line, const char* function) noexcept;

/// std::__glibcxx_assert_fail
void falx_c__ZSt21__glibcxx_assert_failPKciS0_S0_(const char* file, int line, const char* function,
                                                  const char* condition) {
  __assert_fail(condition, file, line, function);
}

} // extern "C"
