#pragma once

#include <sycl/detail/hide_macros.inc>

#include <cstddef>
#include <functional>
#include <type_traits>

namespace sycl {
template <typename DataT, int NumElements> class vec;
template <typename DataT, std::size_t NumElements> class marray;
} // namespace sycl

namespace falx::detail {

/// `type` is the element of a vec or marray, and any other type itself.
template <typename T> struct operand_element {
  using type = T;
};
template <typename T, int N> struct operand_element<sycl::vec<T, N>> {
  using type = T;
};
template <typename T, std::size_t N> struct operand_element<sycl::marray<T, N>> {
  using type = T;
};
template <typename T> inline constexpr bool has_elements_v = !std::is_same_v<typename operand_element<T>::type, T>;

/// Returns the minimum or maximum, element by element. If the operands are equivalent, it returns the first.
template <bool Greater, typename T> constexpr T extreme(const T& x, const T& y) {
  if constexpr (has_elements_v<T>) {
    T result = x;
    for (int i = 0; i < static_cast<int>(T::size()); ++i) result[i] = detail::extreme<Greater>(x[i], y[i]);
    return result;
  } else if constexpr (Greater) {
    return x < y ? y : x;
  } else {
    return y < x ? y : x;
  }
}

} // namespace falx::detail

namespace sycl {

// These are the standard library's own classes, so both spellings have a known identity.
using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::multiplies;
using std::plus;

template <typename T = void> struct logical_and {
  constexpr T operator()(const T& x, const T& y) const { return static_cast<T>(x && y); }
};
template <> struct logical_and<void> : std::logical_and<> {};

template <typename T = void> struct logical_or {
  constexpr T operator()(const T& x, const T& y) const { return static_cast<T>(x || y); }
};
template <> struct logical_or<void> : std::logical_or<> {};

template <typename T = void> struct minimum {
  constexpr T operator()(const T& x, const T& y) const { return falx::detail::extreme<false>(x, y); }
};
template <> struct minimum<void> {
  using is_transparent = void;
  template <typename T, typename U> constexpr std::common_type_t<T, U> operator()(const T& x, const U& y) const {
    return falx::detail::extreme<false, std::common_type_t<T, U>>(x, y);
  }
};

template <typename T = void> struct maximum {
  constexpr T operator()(const T& x, const T& y) const { return falx::detail::extreme<true>(x, y); }
};
template <> struct maximum<void> {
  using is_transparent = void;
  template <typename T, typename U> constexpr std::common_type_t<T, U> operator()(const T& x, const U& y) const {
    return falx::detail::extreme<true, std::common_type_t<T, U>>(x, y);
  }
};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
