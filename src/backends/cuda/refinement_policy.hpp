#pragma once

// How soon, and how often, a kernel is compiled again for the values of its arguments.

#include "backends/cuda/grid.hpp"

namespace falx::backends::cuda {

/// For each module of a kernel. It is enough for the levels of a multigrid solver, or the layers of a network.
inline constexpr unsigned most_refinements = 24;

/// How many launches like this one must share their values, when the module has had `made` refinements. A small grid
/// gains little from each launch, and a kernel that keeps asking for new versions is trusted less and less.
inline unsigned evidence_for(const grid& shape, unsigned made) {
  constexpr std::uint64_t large_grid_blocks = 128;
  return (shape.block_count() >= large_grid_blocks ? 4U : 32U) << made / 8;
}

/// Whether the calling thread should note a launch of a kernel whose history has long been fruitless. It notes runs of
/// launches, so that it still sees a repetition, but few enough that they cost nothing.
bool is_sampled();

enum class refining : std::uint8_t {
  automatic,
  always, ///< Each launch that has no refinement waits for one.
  stress, ///< Likewise, and the blocks of every kernel that allows it are coarsened, whatever that costs.
};

/// Reads FALX_SPECIALIZE. Throws errc::invalid for a value that it does not know.
refining requested_refining();

} // namespace falx::backends::cuda
