#pragma once

// The geometric functions.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/scalar_maths.hpp>

namespace falx::detail::geometry {

/// Converts an operand to the type that is used for computing: half and bfloat16 become float.
template <typename V, typename X> auto widened(const X& x) {
  using W = working_t<element_t<V>>;
  return detail::map_lanes<with_element_t<V, W>>([](W e) { return e; }, detail::operand_of<V>(x));
}

template <typename V> element_t<V> dot(const V& a, const V& b) {
  element_t<V> sum = detail::lane_of(a, 0) * detail::lane_of(b, 0);
  if constexpr (has_lanes_v<V>)
    detail::each_lane<lanes<V>::count - 1>([&](std::size_t i) { sum += a[i + 1] * b[i + 1]; });
  return sum;
}

/// Whether a sum of squares has overflowed, or lost precision to underflow.
template <typename T> bool out_of_range(T squares) {
  using limits = std::numeric_limits<T>;
  return __builtin_expect(squares < (limits::min)() / limits::epsilon() || squares > (limits::max)(), false);
}

/// Returns a power of two to scale the lanes by, so that their sum of squares is in range.
template <typename T> T rescue_scale(T squares) {
  if constexpr (std::is_same_v<T, float>)
    return squares < 1 ? 0x1p100F : 0x1p-70F;
  else
    return squares < 1 ? 0x1p600 : 0x1p-600;
}

template <typename V> element_t<V> length(const V& p) {
  const auto squares = geometry::dot(p, p);
  if (!geometry::out_of_range(squares)) return scalar::sqrt(squares);
  const V scaled = p * geometry::rescue_scale(squares);
  return scalar::sqrt(geometry::dot(scaled, scaled)) / geometry::rescue_scale(squares);
}

template <typename V> element_t<V> fast_length(const V& p) { return __falx_native_sqrt(geometry::dot(p, p)); }

template <typename V> V fast_normalize(const V& p) {
  const auto squares = geometry::dot(p, p);
  return squares == 0 ? p : p * scalar::rsqrt(squares);
}

template <typename V> V normalize(const V& p) {
  using T = element_t<V>;
  const T squares = geometry::dot(p, p);
  if (!geometry::out_of_range(squares)) return p * scalar::rsqrt(squares);
  V scaled = p * geometry::rescue_scale(squares);
  if (__builtin_isinf(geometry::dot(scaled, scaled)))
    scaled = detail::map_lanes<V>([](T e) { return scalar::copysign(T(__builtin_isinf(e) ? 1 : 0), e); }, p);
  return geometry::fast_normalize(scaled);
}

template <typename V> element_t<V> distance(const V& a, const V& b) { return geometry::length<V>(a - b); }
template <typename V> element_t<V> fast_distance(const V& a, const V& b) { return geometry::fast_length<V>(a - b); }

template <typename V> V cross(const V& a, const V& b) {
  static_assert(lanes<V>::count == 3 || lanes<V>::count == 4, "a cross product needs 3 or 4 elements");
  V product{};
  detail::each_lane<3>(
      [&](std::size_t i) { product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]; });
  return product;
}

} // namespace falx::detail::geometry

namespace sycl {

#define FALX_GEOMETRIC(name, arity, result)                                                                            \
  template <typename... X, typename V = falx::detail::floating_t<arity, X...>> falx::detail::result<V> name(X... x) {  \
    return falx::detail::map_lanes<falx::detail::result<V>>(                                                           \
        [](auto e) { return e; }, falx::detail::geometry::name(falx::detail::geometry::widened<V>(x)...));             \
  }
FALX_GEOMETRIC(cross, 2, value_t)
FALX_GEOMETRIC(distance, 2, element_t)
FALX_GEOMETRIC(dot, 2, element_t)
FALX_GEOMETRIC(fast_distance, 2, element_t)
FALX_GEOMETRIC(fast_length, 1, element_t)
FALX_GEOMETRIC(fast_normalize, 1, value_t)
FALX_GEOMETRIC(length, 1, element_t)
FALX_GEOMETRIC(normalize, 1, value_t)
#undef FALX_GEOMETRIC

/// This overload is more specialised than std::distance, so it wins in programs that use both namespaces.
template <typename T, int N> T distance(vec<T, N> a, vec<T, N> b) { return sycl::length(a - b); }

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
