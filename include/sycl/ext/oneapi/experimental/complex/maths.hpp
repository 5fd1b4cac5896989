#pragma once

// The functions of one complex number, which are std::complex's.

#include <sycl/detail/hide_macros.inc>

#include <sycl/ext/oneapi/experimental/complex/number.hpp>

#include <complex>
#include <type_traits>

namespace falx::detail {

/// The type of a plain number's parts, when it stands for a complex one. As in C++, an integer counts as a double.
template <typename Number>
using part_t = std::enable_if_t<is_complex_part_v<Number> || std::is_integral_v<Number>,
                                std::conditional_t<std::is_integral_v<Number>, double, Number>>;

/// The parts of a power are the wider of its operands' floating-point types.
template <typename Left, typename Right>
using promoted_part_t =
    std::conditional_t<std::is_integral_v<Left> || (!std::is_integral_v<Right> && sizeof(Right) > sizeof(Left)),
                       part_t<Right>, part_t<Left>>;

template <typename Real>
constexpr working_complex_t<Real> widen(const sycl::ext::oneapi::experimental::complex<Real>& z) {
  return z;
}

} // namespace falx::detail

/// Every function from a complex number to a complex number, other than `pow`.
// clang-format off
#define FALX_COMPLEX_FUNCTIONS(each)                                                                                   \
  each(acos) each(acosh) each(asin) each(asinh) each(atan) each(atanh) each(conj) each(cos) each(cosh) each(exp)       \
  each(log) each(log10) each(proj) each(sin) each(sinh) each(sqrt) each(tan) each(tanh)
// clang-format on

namespace sycl::ext::oneapi::experimental {

template <typename Real> constexpr Real real(const complex<Real>& z) { return z.real(); }
template <typename Real> constexpr Real imag(const complex<Real>& z) { return z.imag(); }

#define FALX_REAL_RESULT(name)                                                                                         \
  template <typename Real> Real name(const complex<Real>& z) {                                                         \
    return static_cast<Real>(std::name(falx::detail::widen(z)));                                                       \
  }
FALX_REAL_RESULT(abs)
FALX_REAL_RESULT(arg)
#undef FALX_REAL_RESULT

template <typename Real> Real norm(const complex<Real>& z) {
  const auto wide = falx::detail::widen(z);
  // An infinite part makes the magnitude infinite, even beside a NaN.
  if (std::isinf(wide.real())) return static_cast<Real>(std::fabs(wide.real()));
  if (std::isinf(wide.imag())) return static_cast<Real>(std::fabs(wide.imag()));
  return static_cast<Real>(wide.real() * wide.real() + wide.imag() * wide.imag());
}

#define FALX_COMPLEX_RESULT(name)                                                                                      \
  template <typename Real> complex<Real> name(const complex<Real>& z) { return std::name(falx::detail::widen(z)); }
FALX_COMPLEX_FUNCTIONS(FALX_COMPLEX_RESULT)
#undef FALX_COMPLEX_RESULT

#define FALX_OF_PLAIN_NUMBER(name)                                                                                     \
  template <typename Number, typename Real = falx::detail::part_t<Number>> constexpr auto name(Number x) {             \
    return experimental::name(complex<Real>(static_cast<Real>(x)));                                                    \
  }
FALX_OF_PLAIN_NUMBER(real)
FALX_OF_PLAIN_NUMBER(imag)
FALX_OF_PLAIN_NUMBER(arg)
FALX_OF_PLAIN_NUMBER(norm)
FALX_OF_PLAIN_NUMBER(conj)
FALX_OF_PLAIN_NUMBER(proj)
#undef FALX_OF_PLAIN_NUMBER

template <typename Real, std::enable_if_t<falx::detail::is_complex_part_v<Real>, int> = 0>
complex<Real> polar(const Real& magnitude, const Real& angle = Real(0)) {
  return std::polar<typename falx::detail::working_complex_t<Real>::value_type>(magnitude, angle);
}

template <typename Left, typename Right, typename Real = falx::detail::promoted_part_t<Left, Right>>
complex<Real> pow(const complex<Left>& base, const complex<Right>& exponent) {
  return std::pow(falx::detail::widen(complex<Real>(base)), falx::detail::widen(complex<Real>(exponent)));
}
template <typename Left, typename Right, typename Real = falx::detail::promoted_part_t<Left, Right>>
complex<Real> pow(const complex<Left>& base, const Right& exponent) {
  return experimental::pow(base, complex<Real>(static_cast<Real>(exponent)));
}
template <typename Left, typename Right, typename Real = falx::detail::promoted_part_t<Left, Right>>
complex<Real> pow(const Left& base, const complex<Right>& exponent) {
  return experimental::pow(complex<Real>(static_cast<Real>(base)), exponent);
}

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
