#pragma once

// Arrays of complex numbers. `marray`'s own operators serve them, and the functions here work element by element.

#include <sycl/detail/hide_macros.inc>

#include <sycl/ext/oneapi/experimental/complex/maths.hpp>
#include <sycl/marray.hpp>

#include <cstddef>
#include <type_traits>

namespace falx::detail {

template <typename Value> inline constexpr bool is_complex_array_v = false;
template <typename Real, std::size_t Count>
inline constexpr bool is_complex_array_v<sycl::marray<sycl::ext::oneapi::experimental::complex<Real>, Count>> = true;

/// Well-formed if one operand is an array of complex numbers, and the other is such an array or converts to its
/// element.
template <typename Left, typename Right>
using if_complex_operands =
    std::enable_if_t<(is_complex_array_v<Left> &&
                      (is_complex_array_v<Right> || std::is_convertible_v<Right, element_t<Left>>)) ||
                     (is_complex_array_v<Right> && std::is_convertible_v<Left, element_t<Right>>)>;

/// Well-formed if one operand is an marray, and the other is a scalar or an marray of the same size. This is that size.
template <typename Left, typename Right,
          std::size_t Count = (has_lanes_v<Left> ? lanes<Left>::count : lanes<Right>::count)>
using common_count_t = std::enable_if_t<Count != 0 && (!has_lanes_v<Right> || lanes<Right>::count == Count),
                                        std::integral_constant<std::size_t, Count>>;

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

// Complex numbers have no order and no bits.
#define FALX_DELETE_BINARY(op)                                                                                         \
  template <typename Left, typename Right>                                                                             \
  falx::detail::if_complex_operands<Left, Right> operator op(const Left&, const Right&) = delete;
#define FALX_DELETE_ASSIGNING(op)                                                                                      \
  FALX_DELETE_BINARY(op)                                                                                               \
  template <typename Real, std::size_t Count, typename Right>                                                          \
  void operator op## = (marray<complex<Real>, Count>&, const Right&) = delete;
// clang-format off
FALX_DELETE_ASSIGNING(%) FALX_DELETE_ASSIGNING(&) FALX_DELETE_ASSIGNING(|) FALX_DELETE_ASSIGNING(^)
FALX_DELETE_ASSIGNING(<<) FALX_DELETE_ASSIGNING(>>) FALX_DELETE_BINARY(&&) FALX_DELETE_BINARY(||)
FALX_DELETE_BINARY(<) FALX_DELETE_BINARY(>) FALX_DELETE_BINARY(<=) FALX_DELETE_BINARY(>=)
#undef FALX_DELETE_BINARY
#undef FALX_DELETE_ASSIGNING
template <typename Real, std::size_t Count> void operator~(const marray<complex<Real>, Count>&) = delete;
// clang-format on
template <typename Real, std::size_t Count> void operator!(const marray<complex<Real>, Count>&) = delete;
template <typename Real, std::size_t Count> void operator++(marray<complex<Real>, Count>&) = delete;
template <typename Real, std::size_t Count> void operator--(marray<complex<Real>, Count>&) = delete;
template <typename Real, std::size_t Count> void operator++(marray<complex<Real>, Count>&, int) = delete;
template <typename Real, std::size_t Count> void operator--(marray<complex<Real>, Count>&, int) = delete;

#define FALX_ELEMENTWISE(name)                                                                                         \
  template <typename Element, std::size_t Count,                                                                       \
            typename Result = decltype(experimental::name(std::declval<Element>()))>                                   \
  marray<Result, Count> name(const marray<Element, Count>& values) {                                                   \
    return falx::detail::map_lanes<marray<Result, Count>>([](const Element& z) { return experimental::name(z); },      \
                                                          values);                                                     \
  }
FALX_COMPLEX_FUNCTIONS(FALX_ELEMENTWISE)
FALX_ELEMENTWISE(real)
FALX_ELEMENTWISE(imag)
FALX_ELEMENTWISE(abs)
FALX_ELEMENTWISE(arg)
FALX_ELEMENTWISE(norm)
#undef FALX_ELEMENTWISE

// One operand may be a scalar, which then stands for every element.
#define FALX_ELEMENTWISE(name)                                                                                         \
  template <typename Left, typename Right, std::size_t Count = falx::detail::common_count_t<Left, Right>::value,       \
            typename Result = decltype(experimental::name(std::declval<falx::detail::element_t<Left>>(),               \
                                                          std::declval<falx::detail::element_t<Right>>()))>            \
  marray<Result, Count> name(const Left& left, const Right& right) {                                                   \
    return falx::detail::map_lanes<marray<Result, Count>>(                                                             \
        [](const auto& x, const auto& y) { return experimental::name(x, y); }, left, right);                           \
  }
FALX_ELEMENTWISE(pow)
FALX_ELEMENTWISE(polar)
#undef FALX_ELEMENTWISE

template <typename Real, std::size_t Count> marray<complex<Real>, Count> polar(const marray<Real, Count>& magnitudes) {
  return experimental::polar(magnitudes, Real(0));
}

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
