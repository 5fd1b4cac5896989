#pragma once

// The integer functions, and those that serve floating-point types too: abs, max, min and clamp.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/scalar_maths.hpp>

namespace falx::detail::scalar {

template <typename T> inline constexpr int bits_in = 8 * sizeof(T);
/// An unsigned type for arithmetic on `T`, which wraps around where `T` would overflow.
template <typename T> using wrapping_t = std::common_type_t<std::make_unsigned_t<T>, unsigned>;
template <typename T> wrapping_t<T> unsigned_bits(T x) { return static_cast<std::make_unsigned_t<T>>(x); }

template <typename T> T abs(T x) {
  if constexpr (is_floating_v<T>)
    return fabs(x);
  else
    return x < 0 ? static_cast<T>(0 - unsigned_bits(x)) : x;
}

// The result for a NaN is unspecified, so each target uses the form that compiles to one instruction there.
template <typename T> T max(T x, T y) {
  if constexpr (is_floating_v<T>)
    if (!__falx_is_cpu()) return fmax(x, y);
  return x < y ? y : x;
}
template <typename T> T min(T x, T y) {
  if constexpr (is_floating_v<T>)
    if (!__falx_is_cpu()) return fmin(x, y);
  return y < x ? y : x;
}
template <typename T> T clamp(T x, T low, T high) {
  if constexpr (is_floating_v<T>)
    return fmin(fmax(x, low), high);
  else
    return scalar::min(scalar::max(x, low), high);
}

template <typename T> T abs_diff(T x, T y) {
  return static_cast<T>(unsigned_bits(scalar::max(x, y)) - unsigned_bits(scalar::min(x, y)));
}
template <typename T> T add_sat(T x, T y) { return __builtin_elementwise_add_sat(x, y); }
template <typename T> T sub_sat(T x, T y) { return __builtin_elementwise_sub_sat(x, y); }
template <typename T> T hadd(T x, T y) { return static_cast<T>((x & y) + ((x ^ y) >> 1)); }
template <typename T> T rhadd(T x, T y) { return static_cast<T>((x | y) - ((x ^ y) >> 1)); }
template <typename T> int clz(T x) { return __builtin_clzg(static_cast<std::make_unsigned_t<T>>(x), bits_in<T>); }
template <typename T> int ctz(T x) { return __builtin_ctzg(static_cast<std::make_unsigned_t<T>>(x), bits_in<T>); }
template <typename T> int popcount(T x) { return __builtin_popcountg(unsigned_bits(x)); }
template <typename T> T mul24(T x, T y) { return static_cast<T>(unsigned_bits(x) * unsigned_bits(y)); }
template <typename T> T mad24(T x, T y, T z) { return static_cast<T>(unsigned_bits(mul24(x, y)) + unsigned_bits(z)); }

template <typename T> T rotate(T x, T count) {
  constexpr unsigned mask = bits_in<T> - 1;
  const auto left = unsigned_bits(count);
  return static_cast<T>(unsigned_bits(x) << (left & mask) | unsigned_bits(x) >> ((0 - left) & mask));
}

/// Twice as wide as `T`, and of its signedness.
template <typename T>
using doubled_t = std::conditional_t<
    sizeof(T) == 8, std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>,
    std::conditional_t<std::is_signed_v<T>, signed_of_size_t<2 * sizeof(T)>, unsigned_of_size_t<2 * sizeof(T)>>>;

template <typename T> T mul_hi(T x, T y) { return static_cast<T>(doubled_t<T>(x) * doubled_t<T>(y) >> bits_in<T>); }
template <typename T> T mad_hi(T x, T y, T z) { return static_cast<T>(unsigned_bits(mul_hi(x, y)) + unsigned_bits(z)); }

/// Adds the low and high words separately, because devices have no 128-bit addition.
template <typename T> T mad_sat(T x, T y, T z) {
  const T low = mad24(x, y, z);
  const bool carry = unsigned_bits(low) < unsigned_bits(z);
  const auto high = static_cast<T>(mul_hi(x, y) + carry - (z < 0));
  if (high == static_cast<T>(low < 0 ? -1 : 0)) return low;
  return high < 0 ? std::numeric_limits<T>::lowest() : (std::numeric_limits<T>::max)();
}

} // namespace falx::detail::scalar

namespace sycl {

#define FALX_INTEGER_IF(condition, name, arity)                                                                        \
  FALX_LANEWISE(name, (falx::detail::condition<falx::detail::uniform_t<arity, X...>>), V, falx::detail::value_t,       \
                falx::detail::scalar::name)
#define FALX_INTEGER(name, arity) FALX_INTEGER_IF(if_integer_t, name, arity)
FALX_INTEGER(abs_diff, 2)
FALX_INTEGER(add_sat, 2)
FALX_INTEGER(clz, 1)
FALX_INTEGER(ctz, 1)
FALX_INTEGER(hadd, 2)
FALX_INTEGER(mad24, 3)
FALX_INTEGER(mad_hi, 3)
FALX_INTEGER(mad_sat, 3)
FALX_INTEGER(mul24, 2)
FALX_INTEGER(mul_hi, 2)
FALX_INTEGER(popcount, 1)
FALX_INTEGER(rhadd, 2)
FALX_INTEGER(rotate, 2)
FALX_INTEGER(sub_sat, 2)
FALX_INTEGER_IF(if_number_t, abs, 1)
FALX_INTEGER_IF(if_number_t, clamp, 3)
FALX_INTEGER_IF(if_number_t, max, 2)
FALX_INTEGER_IF(if_number_t, min, 2)
#undef FALX_INTEGER
#undef FALX_INTEGER_IF

// std::max, std::min and std::clamp would accept vecs and marrays, and then fail to compile. These overloads are more
// specialised, so they win in programs that use both namespaces.
#define FALX_BEFORE_STD(container, size)                                                                               \
  template <typename T, size N> container<T, N> max(const container<T, N>& x, const container<T, N>& y) {              \
    return sycl::max<container<T, N>, container<T, N>>(x, y);                                                          \
  }                                                                                                                    \
  template <typename T, size N> container<T, N> min(const container<T, N>& x, const container<T, N>& y) {              \
    return sycl::min<container<T, N>, container<T, N>>(x, y);                                                          \
  }                                                                                                                    \
  template <typename T, size N>                                                                                        \
  container<T, N> clamp(const container<T, N>& x, const container<T, N>& low, const container<T, N>& high) {           \
    return sycl::clamp<container<T, N>, container<T, N>>(x, low, high);                                                \
  }
FALX_BEFORE_STD(vec, int)
FALX_BEFORE_STD(marray, std::size_t)
#undef FALX_BEFORE_STD

template <
    typename High, typename Low, typename T = falx::detail::if_integer_t<falx::detail::element_t<High>>,
    std::enable_if_t<sizeof(T) <= 4 && std::is_same_v<falx::detail::value_t<Low>,
                                                      falx::detail::with_element_t<High, std::make_unsigned_t<T>>>,
                     int> = 0>
auto upsample(High high, Low low) {
  using wide = falx::detail::scalar::doubled_t<T>;
  return falx::detail::map_lanes<falx::detail::with_element_t<High, wide>>(
      [](wide h, wide l) { return falx::detail::scalar::unsigned_bits(h) << (8 * sizeof(T)) | l; }, high, low);
}

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
