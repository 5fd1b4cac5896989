#pragma once

// Random kernels in neutral IR. They have no data race and no undefined behaviour, so every lowering must agree.

#include <cstdint>
#include <string>

namespace falx::test {

struct random_arguments {
  const std::uint32_t* input; ///< The middle of 2 * `random_input_words`.
  std::uint32_t* output;      ///< `random_output_words` for each work-item.
  std::uint32_t* counters;    ///< `random_counters` of them.
  std::uint32_t uniforms[4];
};

inline constexpr int random_input_words = 1 << 18;
inline constexpr int random_output_words = 24;
inline constexpr int random_counters = 64;
inline constexpr int random_most_group_items = 256;

struct random_kernel {
  std::string text;
  int dimensions = 1;
  bool has_groups = false;
};

random_kernel generate_kernel(std::uint32_t seed);

} // namespace falx::test
