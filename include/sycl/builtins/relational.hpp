#pragma once

// The relational functions. In a vec, true is all ones, and a lane is taken as true if its top bit is set.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/builtin_types.hpp>

namespace falx::detail::relation {

template <typename T> bool isequal(T x, T y) { return x == y; }
template <typename T> bool isnotequal(T x, T y) { return x != y; }
template <typename T> bool isgreater(T x, T y) { return x > y; }
template <typename T> bool isgreaterequal(T x, T y) { return x >= y; }
template <typename T> bool isless(T x, T y) { return x < y; }
template <typename T> bool islessequal(T x, T y) { return x <= y; }
template <typename T> bool islessgreater(T x, T y) { return x < y || x > y; }
template <typename T> bool isfinite(T x) { return __builtin_isfinite(working_t<T>(x)); }
template <typename T> bool isinf(T x) { return __builtin_isinf(working_t<T>(x)); }
template <typename T> bool isnan(T x) { return __builtin_isnan(working_t<T>(x)); }
template <typename T> bool isunordered(T x, T y) { return relation::isnan(x) || relation::isnan(y); }
template <typename T> bool isordered(T x, T y) { return !relation::isunordered(x, y); }
template <typename T> bool signbit(T x) { return __builtin_bit_cast(signed_of_size_t<sizeof(T)>, x) < 0; }
template <typename T> bool isnormal(T x) {
  return relation::isfinite(x) && __builtin_elementwise_abs(working_t<T>(x)) >= (std::numeric_limits<T>::min)();
}

template <typename T> bool is_set(T x) {
  if constexpr (std::is_same_v<T, bool>)
    return x;
  else
    return relation::signbit(x);
}

template <typename X> std::size_t count_set(const X& x) {
  std::size_t count = 0;
  detail::each_lane<has_lanes_v<X> ? lanes<X>::count : 1>(
      [&](std::size_t i) { count += relation::is_set(detail::lane_of(x, i)); });
  return count;
}

/// The result type of `any` and `all`: int for a vec, and bool for an marray or a scalar.
template <typename X>
using verdict_t = std::enable_if_t<std::is_integral_v<element_t<X>>,
                                   std::conditional_t<std::is_same_v<element_t<truth_t<X>>, bool>, bool, int>>;

template <typename T> T bitselect(T a, T b, T c) {
  using bits = unsigned_of_size_t<sizeof(T)>;
  const auto mask = __builtin_bit_cast(bits, c);
  return __builtin_bit_cast(
      T, static_cast<bits>((__builtin_bit_cast(bits, a) & ~mask) | (__builtin_bit_cast(bits, b) & mask)));
}

} // namespace falx::detail::relation

namespace sycl {

#define FALX_RELATION(name, arity)                                                                                     \
  FALX_LANEWISE(name, (falx::detail::floating_t<arity, X...>), falx::detail::truth_t<V>, falx::detail::value_t,        \
                falx::detail::relation::name)
FALX_RELATION(isequal, 2)
FALX_RELATION(isfinite, 1)
FALX_RELATION(isgreater, 2)
FALX_RELATION(isgreaterequal, 2)
FALX_RELATION(isinf, 1)
FALX_RELATION(isless, 2)
FALX_RELATION(islessequal, 2)
FALX_RELATION(islessgreater, 2)
FALX_RELATION(isnan, 1)
FALX_RELATION(isnormal, 1)
FALX_RELATION(isnotequal, 2)
FALX_RELATION(isordered, 2)
FALX_RELATION(isunordered, 2)
FALX_RELATION(signbit, 1)
#undef FALX_RELATION

FALX_LANEWISE(bitselect, (falx::detail::if_number_t<falx::detail::uniform_t<3, X...>>), V, falx::detail::value_t,
              falx::detail::relation::bitselect)

template <typename X> falx::detail::relation::verdict_t<X> any(X x) {
  return falx::detail::relation::count_set(x) != 0;
}
template <typename X> falx::detail::relation::verdict_t<X> all(X x) {
  return falx::detail::relation::count_set(x) == (falx::detail::has_lanes_v<X> ? falx::detail::lanes<X>::count : 1);
}

template <typename T, std::enable_if_t<!falx::detail::has_lanes_v<T>, int> = 0>
falx::detail::if_number_t<T> select(T a, T b, bool c) {
  return c ? b : a;
}
template <
    typename A, typename B, typename C, typename V = falx::detail::if_number_t<falx::detail::uniform_t<2, A, B>>,
    std::enable_if_t<falx::detail::has_lanes_v<V> && falx::detail::lanes<C>::count == falx::detail::lanes<V>::count &&
                         std::is_integral_v<falx::detail::element_t<C>>,
                     int> = 0>
V select(A a, B b, C c) {
  using T = falx::detail::element_t<V>;
  return falx::detail::map_lanes<V>([](T x, T y, auto mask) { return falx::detail::relation::is_set(mask) ? y : x; }, a,
                                    b, c);
}

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
