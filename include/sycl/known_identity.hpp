#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/adl.hpp>
#include <sycl/functional.hpp>

#include <limits>
#include <type_traits>

namespace falx::detail {

enum class operation { other, plus, multiplies, bit_and, bit_or, bit_xor, logical_and, logical_or, minimum, maximum };

/// Which of the standard operations a function object is.
template <typename Op> inline constexpr operation operation_v = operation::other;
template <typename Op> inline constexpr operation operation_v<const Op> = operation_v<Op>;
#define FALX_OPERATION(space, name)                                                                                    \
  template <typename T> inline constexpr operation operation_v<space::name<T>> = operation::name;
FALX_OPERATION(sycl, plus)
FALX_OPERATION(sycl, multiplies)
FALX_OPERATION(sycl, bit_and)
FALX_OPERATION(sycl, bit_or)
FALX_OPERATION(sycl, bit_xor)
FALX_OPERATION(sycl, logical_and)
FALX_OPERATION(sycl, logical_or)
FALX_OPERATION(sycl, minimum)
FALX_OPERATION(sycl, maximum)
FALX_OPERATION(std, logical_and)
FALX_OPERATION(std, logical_or)
#undef FALX_OPERATION

/// `T` is a scalar. The narrow floating-point classes count as numbers by their numeric_limits.
template <operation Op, typename T> constexpr bool has_identity() {
  switch (Op) {
  case operation::other: return false;
  case operation::bit_and:
  case operation::bit_or:
  case operation::bit_xor: return std::is_integral_v<T>;
  case operation::logical_and:
  case operation::logical_or: return std::is_same_v<T, bool>;
  default: return std::is_arithmetic_v<T> || std::numeric_limits<T>::is_iec559;
  }
}

template <operation Op, typename T> constexpr T identity() {
  using limits = std::numeric_limits<T>;
  if constexpr (Op == operation::multiplies || Op == operation::logical_and) {
    return T(1);
  } else if constexpr (Op == operation::bit_and) {
    return static_cast<T>(-1);
  } else if constexpr (Op != operation::minimum && Op != operation::maximum) {
    return T(0);
  } else if constexpr (limits::has_infinity && !__FINITE_MATH_ONLY__) { // Under -ffast-math an infinity is undefined.
    return Op == operation::minimum ? limits::infinity() : -limits::infinity();
  } else {
    return Op == operation::minimum ? (limits::max)() : limits::lowest();
  }
}

} // namespace falx::detail

namespace falx::detail::adl_barrier {

template <typename Op, typename T, typename Element = typename operand_element<T>::type,
          bool Known = detail::has_identity<operation_v<Op>, Element>()>
struct identity_holder {
  using known = std::false_type;
};
template <typename Op, typename T, typename Element> struct identity_holder<Op, T, Element, true> {
  using known = std::true_type;
  static constexpr T value = T(detail::identity<operation_v<Op>, Element>());
};

} // namespace falx::detail::adl_barrier

namespace sycl {

template <typename BinaryOperation, typename AccumulatorT>
struct known_identity : falx::detail::identity_holder<BinaryOperation, std::remove_cv_t<AccumulatorT>> {};
template <typename BinaryOperation, typename AccumulatorT>
inline constexpr AccumulatorT known_identity_v = known_identity<BinaryOperation, AccumulatorT>::value;

template <typename BinaryOperation, typename AccumulatorT>
struct has_known_identity : falx::detail::identity_holder<BinaryOperation, std::remove_cv_t<AccumulatorT>>::known {};
template <typename BinaryOperation, typename AccumulatorT>
inline constexpr bool has_known_identity_v = has_known_identity<BinaryOperation, AccumulatorT>::value;

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
