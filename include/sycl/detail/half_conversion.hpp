#pragma once

// Conversions between half and float. Baseline x86-64 has no instruction for them, so its host code uses inline bit
// operations instead of a call to the compiler's runtime library.

#include <sycl/detail/builtins.hpp>

#include <cstdint>

namespace falx::detail {

/// The difference between the exponent biases of float and half, in the position of a float's exponent.
inline constexpr std::uint32_t half_rebias = (127 - 15) << 23;

// These two need no `aspect::fp16`, so images use them on every device.

constexpr float from_half_bits(std::uint32_t bits) noexcept {
  const std::uint32_t size = bits & 0x7fff;
  const std::uint32_t widened = size < 0x400 ? __builtin_bit_cast(std::uint32_t, static_cast<float>(size) * 0x1p-24F)
                                             : (size << 13) + (size < 0x7c00 ? half_rebias : 2 * half_rebias);
  return __builtin_bit_cast(float, widened | (bits & 0x8000) << 16);
}

/// Rounds to nearest, with ties to even.
constexpr std::uint16_t to_half_bits(float value) noexcept {
  const auto bits = __builtin_bit_cast(std::uint32_t, value);
  const std::uint32_t size = bits & 0x7fffffff;
  std::uint32_t narrowed = (size - half_rebias + 0xfff + (size >> 13 & 1)) >> 13;
  // Adding 0.5 rounds a subnormal result, because one ulp of a float near 0.5 equals one ulp of a subnormal half.
  if (size < 0x38800000) narrowed = __builtin_bit_cast(std::uint32_t, __builtin_bit_cast(float, size) + 0.5F) & 0x7ff;
  if (size >= 0x47800000) narrowed = size > 0x7f800000 ? 0x7e00 | (size >> 13 & 0x3ff) : 0x7c00;
  return static_cast<std::uint16_t>(narrowed | (bits >> 16 & 0x8000));
}

#ifdef __aarch64__
inline constexpr bool host_converts_half = true;
#else
inline constexpr bool host_converts_half = false;
#endif

constexpr float from_half(_Float16 value) noexcept {
  if (host_converts_half || __builtin_is_constant_evaluated() || __falx_is_device()) return static_cast<float>(value);
  return detail::from_half_bits(__builtin_bit_cast(std::uint16_t, value));
}

constexpr _Float16 to_half(float value) noexcept {
  if (host_converts_half || __builtin_is_constant_evaluated() || __falx_is_device())
    return static_cast<_Float16>(value);
  return __builtin_bit_cast(_Float16, detail::to_half_bits(value));
}

} // namespace falx::detail
