#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/half_conversion.hpp>
#include <sycl/detail/narrow_float.hpp>

#include <typeindex> // The lightest header that declares std::hash.

namespace sycl {

namespace ext::oneapi {
class bfloat16;
} // namespace ext::oneapi

/// IEEE 754 binary16. With an integer operand the result is a half; with a float or a double, it has that type.
class half : falx::detail::narrow_float_operators<half, true> {
public:
  half() = default;
  constexpr half(float value) noexcept : value_(falx::detail::to_half(value)) {}
  /// Rounds once: a double does not pass through float.
  template <typename T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_same_v<T, _Float16>, int> = 0>
  constexpr half(T value) noexcept : value_(static_cast<_Float16>(value)) {}
  template <typename T, std::enable_if_t<std::is_same_v<T, ext::oneapi::bfloat16>, int> = 0>
  constexpr half(T value) noexcept : half(static_cast<float>(value)) {}

  constexpr operator float() const noexcept { return falx::detail::from_half(value_); }

private:
  _Float16 value_;
};

} // namespace sycl

template <> class std::numeric_limits<sycl::half> : public falx::detail::narrow_float_limits<sycl::half, 11> {};
template <> struct std::hash<sycl::half> : falx::detail::narrow_float_hash<sycl::half> {};

#include <sycl/detail/restore_macros.inc>
