#pragma once

// The sub-groups of a tile, whose size differs from one GPU to the next.

#include <sycl/detail/builtins.hpp>

#include <cstdint>

namespace falx::detail {

inline constexpr std::uint32_t min_tile_lanes = 16;
inline constexpr std::uint32_t usual_tile_lanes = 32;
inline constexpr std::uint32_t max_tile_lanes = 64;

/// The size of each of a tile's sub-groups. It is a constant once the kernel is lowered, so loops over it unroll.
inline std::uint32_t tile_lanes() noexcept { return __falx_sub_group_width(); }

// These take masks of lanes, as from a ballot. Each keeps to 32 bits where it can, since GPUs have no wider arithmetic.
inline std::uint32_t last_lane_in(std::uint64_t mask) noexcept {
  return tile_lanes() > 32 ? 63 - __builtin_clzll(mask) : 31 - __builtin_clz(static_cast<std::uint32_t>(mask));
}
inline bool has_lane_from(std::uint64_t mask, std::uint32_t lane) noexcept {
  return tile_lanes() > 32 ? mask >> lane != 0 : static_cast<std::uint32_t>(mask) >> lane != 0;
}
inline bool is_last_lane_in(std::uint64_t mask, std::uint32_t lane) noexcept {
  return tile_lanes() > 32 ? mask >> lane == 1 : static_cast<std::uint32_t>(mask) >> lane == 1;
}
inline std::uint32_t count_lanes_before(std::uint64_t mask, std::uint32_t lane) noexcept {
  return tile_lanes() > 32 ? __builtin_popcountll(mask & ((std::uint64_t{1} << lane) - 1))
                           : __builtin_popcount(static_cast<std::uint32_t>(mask) & ((1U << lane) - 1));
}

} // namespace falx::detail
