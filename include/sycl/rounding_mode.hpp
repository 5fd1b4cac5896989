#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/lanes.hpp>

#include <limits>

namespace sycl {

enum class rounding_mode : int { automatic, rte, rtz, rtp, rtn };

} // namespace sycl

namespace falx::detail {

/// The type in which a floating-point type is computed.
template <typename T> using working_t = std::conditional_t<std::is_same_v<T, double>, double, float>;

/// Returns the next representable value above or below `x`, which must not be a NaN.
template <typename T> constexpr T adjacent(T x, bool above) {
  using bits = unsigned_of_size_t<sizeof(T)>;
  constexpr auto sign = static_cast<bits>(bits{1} << (8 * sizeof(T) - 1));
  const auto old = __builtin_bit_cast(bits, x);
  if ((old | sign) == sign) return __builtin_bit_cast(T, static_cast<bits>(above ? 1 : sign | 1));
  return __builtin_bit_cast(T, static_cast<bits>(above == (old < sign) ? old + 1 : old - 1));
}

/// The sign of `rounded - exact`, found without a wider type.
template <typename To, typename From> constexpr int rounding_error(To rounded, From exact) {
  if constexpr (std::is_integral_v<From>) {
    using limits = std::numeric_limits<From>;
    const working_t<To> value = rounded;
    constexpr From top_bit = (limits::max)() / 2 + 1;
    if (value >= working_t<To>(top_bit) * 2) return 1;
    if (value < working_t<To>(limits::lowest())) return -1;
    return (static_cast<From>(value) > exact) - (static_cast<From>(value) < exact);
  } else {
    return (rounded > exact) - (rounded < exact);
  }
}

template <sycl::rounding_mode Mode, typename T> constexpr T round_to_integer(T x) {
  if constexpr (Mode == sycl::rounding_mode::rte || Mode == sycl::rounding_mode::automatic)
    return __builtin_elementwise_rint(x);
  if constexpr (Mode == sycl::rounding_mode::rtp) return __builtin_elementwise_ceil(x);
  if constexpr (Mode == sycl::rounding_mode::rtn) return __builtin_elementwise_floor(x);
  return x;
}

/// Converts one lane for `vec::convert`.
template <typename To, sycl::rounding_mode Mode, typename From> constexpr To convert_rounding(From x) {
  using mode = sycl::rounding_mode;
  if constexpr (std::is_enum_v<From>) {
    return detail::convert_rounding<To, Mode>(static_cast<std::underlying_type_t<From>>(x));
  } else if constexpr (std::is_enum_v<To>) {
    return static_cast<To>(detail::convert_rounding<std::underlying_type_t<To>, Mode>(x));
  } else if constexpr (std::is_same_v<To, From> || (std::is_integral_v<To> && std::is_integral_v<From>)) {
    return static_cast<To>(x);
  } else if constexpr (std::is_integral_v<To>) {
    return static_cast<To>(detail::round_to_integer<Mode, working_t<From>>(x));
  } else {
    const auto nearest = static_cast<To>(static_cast<std::conditional_t<std::is_class_v<From>, float, From>>(x));
    if constexpr (Mode != mode::automatic && Mode != mode::rte && sizeof(To) <= sizeof(From)) {
      const bool upward = Mode == mode::rtp || (Mode == mode::rtz && x < 0);
      if (detail::rounding_error(nearest, x) == (upward ? -1 : 1)) return detail::adjacent(nearest, upward);
    }
    return nearest;
  }
}

} // namespace falx::detail

#include <sycl/detail/restore_macros.inc>
