#pragma once

// How the launch of a user's CUDA or HIP function becomes its parameters and its grid. Pure functions.

#include "backends/common/grid_plan.hpp"
#include "backends/native_objects.hpp"

#include <string_view>

namespace falx::backends {

/// Holds the bytes of each parameter. A local accessor is its offset in dynamic shared memory, in 32 bits.
struct native_parameters {
  /// Throws `errc::kernel_argument` for an argument that was not set. `api` is a name such as "CUDA".
  native_parameters(const native_launch& launch, std::string_view api);
  native_parameters(const native_parameters&) = delete;
  native_parameters& operator=(const native_parameters&) = delete;

  std::vector<std::vector<std::byte>> values;
  std::vector<void*> addresses;
};

/// The kernel has no bounds check of ours, so the blocks cover the range exactly. The plan's size counts them.
grid_plan plan_native(const native_launch& launch, std::size_t most_threads);

/// Throws `errc::nd_range` unless one grid holds the plan.
void expect_one_grid(const grid_plan& plan, const extents& max_grid, std::string_view api);

} // namespace falx::backends
