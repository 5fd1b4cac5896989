#pragma once

// Helpers for the descriptors of targets whose levels are ordered: a device runs code of its own level and all below.

#include "image/targets.hpp"

#include <algorithm>

namespace falx::image::ordered_levels {

inline bool runs_on(code_level code, code_level device) {
  return code.level <= device.level && code.isa_version <= device.isa_version;
}

inline bool is_better(code_level left, code_level right) { return left.level > right.level; }

inline code_level lowest(std::span<const code_level> codes) { return std::ranges::min(codes, {}, &code_level::level); }

/// Turns 78 into "7.8".
inline std::string dotted(std::uint32_t version) {
  return std::to_string(version / 10) + "." + std::to_string(version % 10);
}

} // namespace falx::image::ordered_levels
