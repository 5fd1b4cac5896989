#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>

namespace falx::detail {

/// Returns nothing if the product overflows.
inline std::optional<std::size_t> checked_product(std::initializer_list<std::size_t> factors) {
  std::size_t product = 1;
  bool overflowed = false;
  for (const std::size_t factor : factors) {
    if (factor == 0) return 0;
    overflowed |= __builtin_mul_overflow(product, factor, &product);
  }
  return overflowed ? std::nullopt : std::optional(product);
}

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// Returns text such as "{4, 8}".
inline std::string list_text(std::span<const std::size_t> values) {
  std::string text = "{";
  for (const std::size_t value : values) text += (text.size() > 1 ? ", " : "") + std::to_string(value);
  return text + "}";
}

} // namespace falx::detail
