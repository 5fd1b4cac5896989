#include "backends/cuda/grid.hpp"

#include "support/optimisations.hpp"

namespace falx::backends::cuda {

grid_plan plan_range(const extents& global_size, unsigned items_per_thread, unsigned multiprocessors) {
  grid_plan plan =
      plan_blocks<image::ptx_sub_group_size, image::ptx_max_range_block_size>(global_size, multiprocessors);
  const std::uint64_t items = global_size[0] * global_size[1] * global_size[2];
  const bool fills_the_gpu = items / items_per_thread >= resident_threads * multiprocessors;
  if (fills_the_gpu) plan.items_per_thread = items_per_thread;
  return plan;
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
