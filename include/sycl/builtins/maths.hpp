#pragma once

// The maths functions, with their native and half-precision forms. Halves are computed in float.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/scalar_maths.hpp>

namespace falx::detail {

/// Whether `K` can be the integer operand of ldexp, pown or rootn: an int for each lane of `V`, or one int for all.
template <typename V, typename K>
inline constexpr bool counts_for_v = fits_v<with_element_t<V, int>, K> || std::is_convertible_v<K, int>;

/// For functions with two results. Calls `f(second, lanes...)` for each lane, returns the first results, and stores the
/// second results through the pointer.
template <typename V, typename Second, typename F, typename... X> V map_twice(F f, Second* pointer, const X&... x) {
  V first{};
  Second second{};
  if constexpr (has_lanes_v<V>)
    detail::each_lane<lanes<V>::count>(
        [&](std::size_t i) { first[i] = f(second[i], element_t<V>(detail::lane_of(x, i))...); });
  else
    first = f(second, x...);
  *pointer = second;
  return first;
}

template <typename V, typename Second, typename Pointer>
using if_points_to_t = std::enable_if_t<std::is_convertible_v<Pointer, Second*>, V>;

// These overloads map the type of a NaN code to the result type of `nan`.
sycl::half nan_for(unsigned short);
float nan_for(unsigned int);
double nan_for(unsigned long);
double nan_for(unsigned long long);

/// The operand type of a native or half-precision function. Scalars of any type convert to float, as they would for a
/// function with float parameters.
template <std::size_t Arity, typename... X>
using single_t = std::conditional_t<has_lanes_v<floating_t<Arity, X...>>, floating_t<Arity, X...>, float>;
template <typename> using float_t = float;

namespace native {

inline float exp10(float x) { return __falx_native_exp2(x * 3.32192809F); }
inline float log10(float x) { return __falx_native_log2(x) * 0.301029996F; }
inline float powr(float x, float y) { return __falx_native_exp2(y * __falx_native_log2(x)); }
inline float recip(float x) { return __falx_native_divide(1, x); }
inline float tan(float x) { return __falx_native_divide(__falx_native_sin(x), __falx_native_cos(x)); }

} // namespace native

namespace scalar {

inline float divide(float x, float y) { return x / y; }
inline float recip(float x) { return 1 / x; }

} // namespace scalar
} // namespace falx::detail

namespace sycl {

#define FALX_MATHS_IN(argument, name, arity)                                                                           \
  FALX_LANEWISE(name, (falx::detail::floating_t<arity, X...>), V, falx::detail::argument, falx::detail::scalar::name)
#define FALX_MATHS(name, arity) FALX_MATHS_IN(working_t, name, arity)
FALX_C_MATHS(FALX_MATHS)
FALX_MATHS(acospi, 1)
FALX_MATHS(asinpi, 1)
FALX_MATHS(atan2pi, 2)
FALX_MATHS(atanpi, 1)
FALX_MATHS(cbrt, 1)
FALX_MATHS(cospi, 1)
FALX_MATHS(degrees, 1)
FALX_MATHS(mad, 3)
FALX_MATHS(maxmag, 2)
FALX_MATHS(minmag, 2)
FALX_MATHS(mix, 3)
FALX_MATHS(powr, 2)
FALX_MATHS(radians, 1)
FALX_MATHS(rsqrt, 1)
FALX_MATHS(sign, 1)
FALX_MATHS(sinpi, 1)
FALX_MATHS(step, 2)
FALX_MATHS(tanpi, 1)
FALX_MATHS_IN(value_t, fma, 3)
FALX_MATHS_IN(value_t, nextafter, 2)
FALX_MATHS_IN(value_t, smoothstep, 3)
#undef FALX_MATHS
#undef FALX_MATHS_IN

// In the overloads with scalar edges, an explicit template argument names the type of x, as in the specification.
template <typename X, typename V = falx::detail::floating_t<1, X>>
V step(std::enable_if_t<falx::detail::has_lanes_v<X>, falx::detail::element_t<X>> edge, X x) {
  return sycl::step(V(edge), V(x));
}
template <typename X, typename V = falx::detail::floating_t<1, X>>
V smoothstep(std::enable_if_t<falx::detail::has_lanes_v<X>, falx::detail::element_t<X>> low,
             falx::detail::element_t<X> high, X x) {
  return sycl::smoothstep(V(low), V(high), V(x));
}

template <typename... X, typename V = falx::detail::floating_t<1, X...>>
falx::detail::with_element_t<V, int> ilogb(X... x) {
  return falx::detail::map_lanes<falx::detail::with_element_t<V, int>>(
      [](auto e) { return falx::detail::scalar::ilogb(e); }, falx::detail::operand_of<V>(x)...);
}

template <typename X, typename T = decltype(falx::detail::nan_for(std::declval<falx::detail::element_t<X>>()))>
falx::detail::with_element_t<X, T> nan(X /*code*/) {
  return falx::detail::with_element_t<X, T>(std::numeric_limits<T>::quiet_NaN());
}

// The integer operand is a pack of one element, so that std::ldexp also ranks higher in overload resolution.
#define FALX_WITH_COUNT(name)                                                                                          \
  template <typename X, typename... K, typename V = falx::detail::floating_t<1, X>,                                    \
            std::enable_if_t<sizeof...(K) == 1 && (falx::detail::counts_for_v<V, K> && ...), int> = 0>                 \
  V name(X x, K... k) {                                                                                                \
    using W = falx::detail::working_t<falx::detail::element_t<V>>;                                                     \
    return falx::detail::map_lanes<V>([](W e, int n) { return falx::detail::scalar::name(e, n); },                     \
                                      falx::detail::operand_of<V>(x),                                                  \
                                      falx::detail::operand_of<falx::detail::with_element_t<V, int>>(k)...);           \
  }
FALX_WITH_COUNT(ldexp)
FALX_WITH_COUNT(pown)
FALX_WITH_COUNT(rootn)
#undef FALX_WITH_COUNT

// The second overload lets a scalar call give the pointer's type as its only template argument, as in the
// specification.
#define FALX_TWO_RESULTS(name, function, second)                                                                       \
  template <typename X, typename Pointer, typename V = falx::detail::floating_t<1, X>,                                 \
            typename T = falx::detail::element_t<V>, typename S = falx::detail::with_element_t<V, second>>             \
  falx::detail::if_points_to_t<V, S, Pointer> name(X x, Pointer pointer) {                                             \
    return falx::detail::map_twice<V, S>([](second& s, T e) { return falx::detail::scalar::function(s, e); }, pointer, \
                                         falx::detail::operand_of<V>(x));                                              \
  }                                                                                                                    \
  template <typename Pointer, typename T, std::enable_if_t<falx::detail::is_floating_v<T>, int> = 0>                   \
  falx::detail::if_points_to_t<T, second, Pointer> name(T x, typename falx::detail::is_type<Pointer>::type pointer) {  \
    return sycl::name<T, Pointer>(x, pointer);                                                                         \
  }
FALX_TWO_RESULTS(fract, fract, T)
FALX_TWO_RESULTS(frexp, frexp_of, int)
FALX_TWO_RESULTS(lgamma_r, lgamma_r, int)
FALX_TWO_RESULTS(modf, modf, T)
FALX_TWO_RESULTS(sincos, sincos, T)
#undef FALX_TWO_RESULTS

template <typename X, typename Y, typename Pointer, typename V = falx::detail::floating_t<2, X, Y>,
          typename S = falx::detail::with_element_t<V, int>>
falx::detail::if_points_to_t<V, S, Pointer> remquo(X x, Y y, Pointer pointer) {
  using T = falx::detail::element_t<V>;
  return falx::detail::map_twice<V, S>([](int& s, T a, T b) { return falx::detail::scalar::remquo(s, a, b); }, pointer,
                                       falx::detail::operand_of<V>(x), falx::detail::operand_of<V>(y));
}
template <typename Pointer, typename X, std::enable_if_t<falx::detail::is_floating_v<X>, int> = 0>
falx::detail::if_points_to_t<X, int, Pointer> remquo(X x, X y, typename falx::detail::is_type<Pointer>::type pointer) {
  return sycl::remquo<X, X, Pointer>(x, y, pointer);
}

#define FALX_SINGLE(name, arity, function)                                                                             \
  FALX_LANEWISE(name, (falx::detail::single_t<arity, X...>), V, falx::detail::float_t, function)

namespace native {
FALX_SINGLE(cos, 1, __falx_native_cos)
FALX_SINGLE(divide, 2, __falx_native_divide)
FALX_SINGLE(exp, 1, __falx_native_exp)
FALX_SINGLE(exp10, 1, falx::detail::native::exp10)
FALX_SINGLE(exp2, 1, __falx_native_exp2)
FALX_SINGLE(log, 1, __falx_native_log)
FALX_SINGLE(log10, 1, falx::detail::native::log10)
FALX_SINGLE(log2, 1, __falx_native_log2)
FALX_SINGLE(powr, 2, falx::detail::native::powr)
FALX_SINGLE(recip, 1, falx::detail::native::recip)
FALX_SINGLE(rsqrt, 1, __falx_rsqrt_f32)
FALX_SINGLE(sin, 1, __falx_native_sin)
FALX_SINGLE(sqrt, 1, __falx_native_sqrt)
FALX_SINGLE(tan, 1, falx::detail::native::tan)
} // namespace native

/// These use the precise functions, because near their zeros the native ones exceed even the 8192 ulp allowed here.
namespace half_precision {
#define FALX_PRECISE(name, arity) FALX_SINGLE(name, arity, falx::detail::scalar::name)
// clang-format off
FALX_PRECISE(cos, 1) FALX_PRECISE(divide, 2) FALX_PRECISE(exp, 1) FALX_PRECISE(exp10, 1) FALX_PRECISE(exp2, 1)
FALX_PRECISE(log, 1) FALX_PRECISE(log10, 1) FALX_PRECISE(log2, 1) FALX_PRECISE(powr, 2) FALX_PRECISE(recip, 1)
FALX_PRECISE(rsqrt, 1) FALX_PRECISE(sin, 1) FALX_PRECISE(sqrt, 1) FALX_PRECISE(tan, 1)
// clang-format on
#undef FALX_PRECISE
} // namespace half_precision

#undef FALX_SINGLE

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
