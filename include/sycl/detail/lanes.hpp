#pragma once

// Traits that treat vec, swizzles, marray and scalars alike, so that each operator and built-in function is written
// once. A lane is one element of a vec or marray.

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace sycl {

template <typename DataT, int NumElements> class vec;
template <typename DataT, std::size_t NumElements> class marray;

} // namespace sycl

namespace falx::detail {

template <std::size_t Bytes>
using signed_of_size_t = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t, std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;
template <std::size_t Bytes> using unsigned_of_size_t = std::make_unsigned_t<signed_of_size_t<Bytes>>;

template <typename T, int N> struct vec_lanes {
  static constexpr std::size_t count = N;
  using element = T;
  template <typename U> using with = sycl::vec<U, N>;
  using value = with<T>;
  using truth = with<signed_of_size_t<sizeof(T)>>;
};

template <typename T, std::size_t N> struct marray_lanes {
  static constexpr std::size_t count = N;
  using element = T;
  template <typename U> using with = sycl::marray<U, N>;
  using value = with<T>;
  using truth = with<bool>;
};

/// Describes the lanes of `X`. `count` is 0 for a scalar. `value` is the type that can hold a copy of an `X`, `truth`
/// is the result type of a comparison, and `with<U>` is the same shape with elements of type `U`.
template <typename X, typename = void> struct lanes {
  static constexpr std::size_t count = 0;
  using element = X;
  template <typename U> using with = U;
  using value = X;
  using truth = bool;
};
template <typename X> struct lanes<X, std::void_t<typename X::falx_lanes>> : X::falx_lanes {};

template <typename X> using element_t = typename lanes<X>::element;
template <typename X> using value_t = typename lanes<X>::value;
template <typename X> using truth_t = typename lanes<X>::truth;
template <typename X, typename U> using with_element_t = typename lanes<X>::template with<U>;
template <typename X> inline constexpr bool has_lanes_v = lanes<X>::count != 0;

/// Returns lane `i` of `x`. A scalar has the same value in every lane.
template <typename X> constexpr decltype(auto) lane_of(const X& x, [[maybe_unused]] std::size_t i) {
  if constexpr (has_lanes_v<X>)
    return x[lanes<X>::count == 1 ? 0 : i];
  else
    return x;
}

template <typename F, std::size_t... I> constexpr void call_with_each(F& f, std::index_sequence<I...>) { (f(I), ...); }

/// Calls `f(0)` to `f(N - 1)`. Up to 16 calls are expanded without a loop, so that LLVM can split the lanes into
/// scalars before it unrolls any loops.
template <std::size_t N, typename F> constexpr void each_lane(F f) {
  if constexpr (N <= 16)
    detail::call_with_each(f, std::make_index_sequence<N>{});
  else
    for (std::size_t i = 0; i != N; ++i) f(i);
}

/// Applies `f` to the operands lane by lane. In a vec of integers, `true` becomes all ones.
template <typename Result, typename F, typename... X> constexpr Result map_lanes(F f, const X&... x) {
  if constexpr (has_lanes_v<Result>) {
    using element = element_t<Result>;
    Result result{};
    detail::each_lane<lanes<Result>::count>([&](std::size_t i) {
      const auto value = f(detail::lane_of(x, i)...);
      if constexpr (std::is_same_v<decltype(value), const bool> && !std::is_same_v<element, bool>)
        result[i] = static_cast<element>(-int{value});
      else
        result[i] = static_cast<element>(value);
    });
    return result;
  } else {
    return static_cast<Result>(f(x...));
  }
}

/// Returns how many lanes of a `Whole` a constructor argument of type `Part` fills. If `Part` is not a valid argument,
/// it returns more lanes than there are.
template <typename Whole, typename Part> constexpr std::size_t lanes_filled() {
  using element = typename Whole::element;
  if (std::is_convertible_v<const Part&, element>) return 1;
  return has_lanes_v<Part> && std::is_same_v<element_t<Part>, element> ? lanes<Part>::count : Whole::count + 1;
}

template <typename T, typename Part> constexpr T* append_lanes(T* out, const Part& part) {
  if constexpr (std::is_convertible_v<const Part&, T>) {
    *out = static_cast<T>(part);
    return out + 1;
  } else {
    detail::each_lane<lanes<Part>::count>([&](std::size_t i) { out[i] = part[i]; });
    return out + lanes<Part>::count;
  }
}

/// A placeholder result type that disables the conversion to a scalar in classes with several lanes. The specification
/// requires that conversion not to be a template, so it cannot be constrained.
struct no_scalar {
  no_scalar() = delete;
};
template <typename T, std::size_t N> using sole_lane_t = std::conditional_t<N == 1, T, no_scalar>;

} // namespace falx::detail
