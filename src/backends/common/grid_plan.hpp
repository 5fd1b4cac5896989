#pragma once

// How a command's sizes become the blocks and grids of CUDA and HIP. Pure functions.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace falx::backends {

using extents = std::array<std::uint64_t, 3>;

/// All the launches of one command.
struct grid_plan {
  extents size;       ///< Work-groups for an nd_range kernel, and work-items for a range kernel.
  extents block_span; ///< The units that one narrow block covers.
  std::array<unsigned, 3> block_size;
  unsigned items_per_thread = 1;
};

inline std::uint64_t divide_up(std::uint64_t count, std::uint64_t part) { return (count - 1) / part + 1; }

inline grid_plan plan_nd_range(const extents& global_size, const extents& local_size) {
  grid_plan plan{.block_span = {1, 1, 1}};
  for (unsigned axis = 0; axis < 3; ++axis) {
    plan.size[axis] = global_size[axis] / local_size[axis];
    plan.block_size[axis] = local_size[axis];
  }
  return plan;
}

/// Returns the smallest width, in whole warps, that covers the row in as many blocks as a width of `limit` would.
template <std::uint64_t Warp> std::uint64_t block_width(std::uint64_t row, std::uint64_t limit) {
  if (row <= limit) return row;
  return divide_up(divide_up(row, divide_up(row, limit)), Warp) * Warp;
}

/// Plans a range kernel with one work-item for each thread.
template <std::uint64_t Warp, std::uint64_t MaxThreads>
grid_plan plan_blocks(const extents& global_size, unsigned compute_units) {
  constexpr std::uint64_t max_block_depth = 64;
  // Blocks are at most this wide and span several rows, so that the rows that a stencil or a transposition shares stay
  // in the first-level cache.
  constexpr std::uint64_t widest_tile = 64;
  const std::uint64_t rows = global_size[1] * global_size[2];
  // Small ranges get small blocks, so that they reach every compute unit.
  const std::uint64_t threads =
      std::clamp(std::bit_floor(global_size[0] * rows / (2 * compute_units)), Warp, MaxThreads);
  const std::uint64_t x = block_width<Warp>(global_size[0], rows >= 4 ? std::min(threads, widest_tile) : threads);
  const std::uint64_t y = std::min(global_size[1], threads / x);
  const std::uint64_t z = std::min({global_size[2], threads / (x * y), max_block_depth});
  return {.size = global_size,
          .block_span = {x, y, z},
          .block_size = {static_cast<unsigned>(x), static_cast<unsigned>(y), static_cast<unsigned>(z)}};
}

/// Calls `launch` with the start of each launch, given the most blocks that a grid may have along each axis.
void for_each_start(const grid_plan& plan, const extents& max_grid, auto&& launch) {
  extents first{};
  for (first[2] = 0; first[2] < plan.size[2]; first[2] += max_grid[2] * plan.block_span[2])
    for (first[1] = 0; first[1] < plan.size[1]; first[1] += max_grid[1] * plan.block_span[1])
      for (first[0] = 0; first[0] < plan.size[0]; first[0] += max_grid[0] * plan.block_span[0]) launch(first);
}

} // namespace falx::backends
