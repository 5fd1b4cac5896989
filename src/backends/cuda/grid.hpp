#pragma once

// How a command's sizes become CUDA grids. Pure functions.

#include "backends/common/grid_plan.hpp"
#include "image/ptx_abi.hpp"

namespace falx::backends::cuda {

/// The most that one multiprocessor holds.
inline constexpr std::uint64_t resident_threads = 2048;

/// One launch.
struct grid {
  std::uint64_t block_count() const { return std::uint64_t{blocks[0]} * blocks[1] * blocks[2]; }
  unsigned threads_per_block() const { return block_size[0] * block_size[1] * block_size[2]; }

  std::array<unsigned, 3> blocks;
  std::array<unsigned, 3> block_size;
  image::ptx_geometry geometry;
};

grid_plan plan_range(const extents& global_size, unsigned items_per_thread, unsigned multiprocessors);

inline constexpr extents max_grid{0x7fffffff, 65535, 65535};

inline bool fits_one_grid(const grid_plan& plan) {
  for (unsigned axis = 0; axis < 3; ++axis)
    if (plan.size[axis] > max_grid[axis] * plan.block_span[axis]) return false;
  return true;
}

/// The launch of the plan that starts at `first`.
grid grid_at(const grid_plan& plan, const extents& first);

void for_each_grid(const grid_plan& plan, auto&& launch) {
  for_each_start(plan, max_grid, [&](const extents& first) { launch(grid_at(plan, first)); });
}

} // namespace falx::backends::cuda
