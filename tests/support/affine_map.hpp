#pragma once

#include <cstdint>
#include <ostream>

namespace falx::test {

/// The map x -> scale * x + shift. Composition is associative, does not commute, and has no identity that Falx knows.
struct affine_map {
  std::uint32_t scale;
  std::uint32_t shift;

  /// Scales are odd, so that a product of them never wraps to zero and hides an operand.
  static affine_map numbered(std::size_t n) {
    const auto mixed = static_cast<std::uint32_t>(n * 2654435761U);
    return {(mixed >> 7) | 1, mixed + 1};
  }

  friend bool operator==(const affine_map&, const affine_map&) = default;
  friend std::ostream& operator<<(std::ostream& out, const affine_map& map) {
    return out << map.scale << "x+" << map.shift;
  }
};

struct compose {
  affine_map operator()(const affine_map& first, const affine_map& second) const {
    return {first.scale * second.scale, first.shift * second.scale + second.shift};
  }
};

} // namespace falx::test
