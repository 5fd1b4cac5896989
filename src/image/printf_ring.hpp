#pragma once

// Where SPIR-V and AMD GPU kernels write what they print. Built programs depend on all of it.

#include "image/format_conversion.hpp"

#include <cstdint>

namespace falx::image {

/// What work-items print, and their failed assertions. The counters only grow, and wrap around.
struct printf_counters {
  std::uint32_t written; ///< Words.
  std::uint32_t lost;    ///< Records that found no room.
  std::uint32_t failed;  ///< Work-items that gave up.
  std::uint32_t unused;
};

/// A ring of records. Each is a word with its length in words and, in the upper half, 1 for a failure; a word with a
/// bit for each argument that is a `float` and not a `double`; the format; and the arguments that the format asks for.
/// A text is its bytes and at least one zero, filling whole words. Any other argument is one word.
struct printf_ring {
  static constexpr std::uint32_t capacity = 1U << 20;
  printf_counters counters;
  std::uint64_t words[capacity];
};

} // namespace falx::image
