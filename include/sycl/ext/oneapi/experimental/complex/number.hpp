#pragma once

// The complex class. It multiplies and divides through std::complex, so infinities and NaNs behave as they do there.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/adl.hpp>
#include <sycl/half.hpp>
#include <sycl/known_identity.hpp>
#include <sycl/stream.hpp>

#include <complex>
#include <type_traits>

namespace falx::detail {

template <typename Real>
inline constexpr bool is_complex_part_v =
    std::is_same_v<Real, float> || std::is_same_v<Real, double> || std::is_same_v<Real, sycl::half>;

/// What a complex number computes in. std::complex has no `half`, so that one goes through `float`.
template <typename Real>
using working_complex_t = std::complex<std::conditional_t<std::is_same_v<Real, double>, double, float>>;

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

template <typename Real> class complex {
  static_assert(falx::detail::is_complex_part_v<Real>, "the parts of a complex number are float, double or sycl::half");
  using working = falx::detail::working_complex_t<Real>;

public:
  using value_type = Real;

  constexpr complex(Real real_part = Real(0), Real imaginary_part = Real(0))
      : m_real(real_part), m_imaginary(imaginary_part) {}
  template <typename Other>
  constexpr complex(const complex<Other>& other)
      : complex(static_cast<Real>(other.real()), static_cast<Real>(other.imag())) {}
  template <typename Other>
  constexpr complex(const std::complex<Other>& other)
      : complex(static_cast<Real>(other.real()), static_cast<Real>(other.imag())) {}

  template <typename Other> constexpr operator std::complex<Other>() const {
    return {static_cast<Other>(m_real), static_cast<Other>(m_imaginary)};
  }

  constexpr Real real() const { return m_real; }
  constexpr Real imag() const { return m_imaginary; }
  constexpr void real(Real value) { m_real = value; }
  constexpr void imag(Real value) { m_imaginary = value; }

  constexpr complex& operator=(Real value) { return *this = complex(value); }

  friend constexpr complex operator+(const complex& z) { return z; }
  friend constexpr complex operator-(const complex& z) { return {-z.m_real, -z.m_imaginary}; }

  // clang-format off
#define FALX_OPERATOR(op)                                                                                              \
  friend complex operator op(const complex& z, const complex& w) { return z.widened() op w.widened(); }                \
  friend complex operator op(const complex& z, Real y) { return z.widened() op static_cast<typename working::value_type>(y); } \
  friend complex operator op(Real x, const complex& w) { return static_cast<typename working::value_type>(x) op w.widened(); } \
  friend complex& operator op##=(complex& z, Real y) { return z = z op y; }                                            \
  template <typename Other> friend complex& operator op##=(complex& z, const complex<Other>& w) {                      \
    return z = z op complex(w);                                                                                        \
  }
  // clang-format on
  FALX_OPERATOR(+)
  FALX_OPERATOR(-)
  FALX_OPERATOR(*)
  FALX_OPERATOR(/)
#undef FALX_OPERATOR

  friend constexpr bool operator==(const complex& z, const complex& w) {
    return z.m_real == w.m_real && z.m_imaginary == w.m_imaginary;
  }
  friend constexpr bool operator==(const complex& z, Real y) { return z == complex(y); }
  friend constexpr bool operator==(Real x, const complex& w) { return complex(x) == w; }
  friend constexpr bool operator!=(const complex& z, const complex& w) { return !(z == w); }
  friend constexpr bool operator!=(const complex& z, Real y) { return !(z == y); }
  friend constexpr bool operator!=(Real x, const complex& w) { return !(x == w); }

  template <typename Char, typename Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, complex& z) {
    if (working read; in >> read) z = read;
    return in;
  }
  template <typename Char, typename Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const complex& z) {
    return out << z.widened();
  }
  friend const stream& operator<<(const stream& out, const complex& z) {
    return out << '(' << z.m_real << ',' << z.m_imaginary << ')';
  }

private:
  constexpr working widened() const { return *this; }

  Real m_real;
  Real m_imaginary;
};

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail::adl_barrier {

template <typename Operation, typename Value, operation Which = operation_v<Operation>,
          bool Known = Which == operation::plus || Which == operation::multiplies>
struct complex_identity {
  using known = std::false_type;
};
template <typename Operation, typename Value, operation Which> struct complex_identity<Operation, Value, Which, true> {
  using known = std::true_type;
  using number = typename operand_element<Value>::type;
  static constexpr Value value = Value(number(typename number::value_type(Which == operation::multiplies ? 1 : 0)));
};

} // namespace falx::detail::adl_barrier

// Sums and products have identities, for group algorithms and reductions. They are not declared to commute: a product
// that uses fused multiply-adds depends on the order of its operands, and all work-items must get the same total.
namespace sycl {

#define FALX_IDENTITY(...)                                                                                             \
  FALX_PARAMETERS struct known_identity<Operation, __VA_ARGS__>                                                        \
      : falx::detail::complex_identity<Operation, __VA_ARGS__> {};                                                     \
  FALX_PARAMETERS struct has_known_identity<Operation, __VA_ARGS__>                                                    \
      : falx::detail::complex_identity<Operation, __VA_ARGS__>::known {};
#define FALX_PARAMETERS template <typename Operation, typename Real>
FALX_IDENTITY(ext::oneapi::experimental::complex<Real>)
#undef FALX_PARAMETERS
#define FALX_PARAMETERS template <typename Operation, typename Real, std::size_t Count>
FALX_IDENTITY(marray<ext::oneapi::experimental::complex<Real>, Count>)
#undef FALX_PARAMETERS
#undef FALX_IDENTITY

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
