#pragma once

// The common parts of half and bfloat16. Both convert to float exactly, and their comparisons use that conversion.

#include <sycl/detail/adl.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <type_traits>

namespace falx::detail::adl_barrier {

template <typename T> inline constexpr bool is_plain_number_v = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// The arithmetic operators of a 16-bit floating-point class. They compute in float, which has more than twice the
/// precision, so rounding twice still gives the correctly rounded result. If `Promotes` is true, a float or double
/// operand makes the result that type, as with the built-in types.
template <typename Self, bool Promotes> class narrow_float_operators {
  template <typename T>
  using mixed =
      std::enable_if_t<is_plain_number_v<T>, std::conditional_t<Promotes && std::is_floating_point_v<T>, T, Self>>;
  template <typename T> using working = std::conditional_t<Promotes && std::is_floating_point_v<T>, T, float>;

  // clang-format off
#define FALX_OPERATOR(op)                                                                                              \
  friend constexpr Self operator op(Self a, Self b) noexcept { return Self(float(a) op float(b)); }                    \
  template <typename T> friend constexpr mixed<T> operator op(Self a, T b) noexcept {                                  \
    return mixed<T>(working<T>(a) op working<T>(b));                                                                   \
  }                                                                                                                    \
  template <typename T> friend constexpr mixed<T> operator op(T a, Self b) noexcept {                                  \
    return mixed<T>(working<T>(a) op working<T>(b));                                                                   \
  }                                                                                                                    \
  friend constexpr Self& operator op##=(Self& a, Self b) noexcept { return a = a op b; }
  // clang-format on
  FALX_OPERATOR(+)
  FALX_OPERATOR(-)
  FALX_OPERATOR(*)
  FALX_OPERATOR(/)
#undef FALX_OPERATOR

  friend constexpr Self operator+(Self a) noexcept { return a; }
  friend constexpr Self operator-(Self a) noexcept { return Self(-float(a)); }
  friend constexpr Self& operator++(Self& a) noexcept { return a = a + 1; }
  friend constexpr Self& operator--(Self& a) noexcept { return a = a - 1; }
  friend constexpr Self operator++(Self& a, int) noexcept {
    const Self before = a;
    ++a;
    return before;
  }
  friend constexpr Self operator--(Self& a, int) noexcept {
    const Self before = a;
    --a;
    return before;
  }

  template <typename Char, typename Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, Self value) {
    return out << float(value);
  }
  template <typename Char, typename Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, Self& value) {
    float read = 0;
    in >> read;
    value = read;
    return in;
  }
};

/// std::numeric_limits of a 16-bit format laid out as IEEE 754's are, with `Digits` bits of precision.
template <typename Self, int Digits> class narrow_float_limits : public std::numeric_limits<float> {
  static constexpr int unit = 1 << (Digits - 1); // The lowest bit of the exponent.
  static constexpr int bias = (1 << (15 - Digits)) - 1;
  static constexpr int all_ones = (2 * bias + 1) * unit;
  static constexpr Self from_bits(int bits) noexcept { return __builtin_bit_cast(Self, std::uint16_t(bits)); }

public:
  static constexpr int digits = Digits;
  static constexpr int digits10 = (Digits - 1) * 301 / 1000;
  static constexpr int max_digits10 = Digits * 301 / 1000 + 2;
  static constexpr int min_exponent = 2 - bias;
  static constexpr int min_exponent10 = (1 - bias) * 301 / 1000;
  static constexpr int max_exponent = bias + 1;
  static constexpr int max_exponent10 = (bias + 1) * 301 / 1000;

  static constexpr Self(min)() noexcept { return from_bits(unit); }
  static constexpr Self(max)() noexcept { return from_bits(all_ones - 1); }
  static constexpr Self lowest() noexcept { return from_bits(0x8000 | (all_ones - 1)); }
  static constexpr Self epsilon() noexcept { return from_bits((bias - Digits + 1) * unit); }
  static constexpr Self round_error() noexcept { return from_bits((bias - 1) * unit); }
  static constexpr Self infinity() noexcept { return from_bits(all_ones); }
  static constexpr Self quiet_NaN() noexcept { return from_bits(all_ones | unit / 2); }
  static constexpr Self signaling_NaN() noexcept { return from_bits(all_ones | unit / 4); }
  static constexpr Self denorm_min() noexcept { return from_bits(1); }
};

/// Gives +0 and -0 the same hash, because they compare equal.
template <typename Self> struct narrow_float_hash {
  std::size_t operator()(Self value) const noexcept {
    return value == 0.0F ? 0 : __builtin_bit_cast(std::uint16_t, value);
  }
};

} // namespace falx::detail::adl_barrier
