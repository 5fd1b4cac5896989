#include "backends/cuda/grid.hpp"

#include "support/optimisations.hpp"

#include <bit>

namespace falx::backends::cuda {
namespace {

constexpr std::uint64_t warp = image::ptx_sub_group_size;
constexpr std::uint64_t max_block_depth = 64;
constexpr std::uint64_t resident_threads = 2048; ///< The most that one multiprocessor holds.
/// Blocks are at most this wide and span several rows, so that the rows that a stencil or a transposition shares stay
/// in the first-level cache.
constexpr std::uint64_t widest_tile = 64;

std::uint64_t divide_up(std::uint64_t count, std::uint64_t part) { return (count - 1) / part + 1; }

/// Small ranges get small blocks, so that they reach every multiprocessor.
std::uint64_t threads_per_block(std::uint64_t items, unsigned multiprocessors) {
  return std::clamp<std::uint64_t>(std::bit_floor(items / (2 * multiprocessors)), warp,
                                   image::ptx_max_range_block_size);
}

/// Returns the smallest width, in whole warps, that covers the row in as many blocks as a width of `limit` would.
std::uint64_t block_width(std::uint64_t row, std::uint64_t limit) {
  if (row <= limit) return row;
  return divide_up(divide_up(row, divide_up(row, limit)), warp) * warp;
}

} // namespace

grid_plan plan_nd_range(const extents& global_size, const extents& local_size) {
  grid_plan plan{.block_span = {1, 1, 1}};
  for (unsigned axis = 0; axis < 3; ++axis) {
    plan.size[axis] = global_size[axis] / local_size[axis];
    plan.block_size[axis] = local_size[axis];
  }
  return plan;
}

grid_plan plan_range(const extents& global_size, unsigned items_per_thread, unsigned multiprocessors) {
  const std::uint64_t rows = global_size[1] * global_size[2];
  const std::uint64_t items = global_size[0] * rows;
  const std::uint64_t threads = threads_per_block(items, multiprocessors);
  const std::uint64_t x = block_width(global_size[0], rows >= 4 ? std::min(threads, widest_tile) : threads);
  const std::uint64_t y = std::min(global_size[1], threads / x);
  const std::uint64_t z = std::min({global_size[2], threads / (x * y), max_block_depth});
  const bool fills_the_gpu = items / items_per_thread >= resident_threads * multiprocessors;
  return {.size = global_size,
          .block_span = {x, y, z},
          .block_size = {static_cast<unsigned>(x), static_cast<unsigned>(y), static_cast<unsigned>(z)},
          .items_per_thread = fills_the_gpu ? items_per_thread : 1};
}

grid grid_at(const grid_plan& plan, const extents& first) {
  grid result{.block_size = plan.block_size};
  // The ids must fit in 32 bits even for the threads that lie past the end.
  const bool fits = std::ranges::max(plan.size) < UINT32_MAX - image::ptx_max_range_block_size;
  result.geometry.id_mask = fits && enabled(support::optimisation::narrow_ids) ? UINT32_MAX : UINT64_MAX;
  extents covered{};
  for (unsigned axis = 0; axis < 3; ++axis) {
    result.geometry.size[axis] = plan.size[axis];
    result.geometry.first[axis] = first[axis];
    covered[axis] = std::min(plan.size[axis] - first[axis], max_grid[axis] * plan.block_span[axis]);
    result.blocks[axis] = plan.block_span[axis] == 1 ? covered[axis] : divide_up(covered[axis], plan.block_span[axis]);
  }
  if (plan.items_per_thread > 1) {
    result.geometry.wide_blocks = covered[0] / (plan.block_span[0] * plan.items_per_thread);
    result.blocks[0] -= result.geometry.wide_blocks * (plan.items_per_thread - 1);
  }
  return result;
}

} // namespace falx::backends::cuda
