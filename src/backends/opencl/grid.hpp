#pragma once

// The global and local sizes that the driver gets for a launch.

#include "selection/machine.hpp"

#include <array>
#include <cstddef>

namespace falx::backends::opencl {

using extent = std::array<std::uint64_t, 3>;

struct grid {
  std::array<std::size_t, 3> global{1, 1, 1};
  std::array<std::size_t, 3> local{1, 1, 1};
};

/// Covers a range with groups of a good size, whatever its factors; the kernel skips the work-items beyond it. Group
/// sizes are powers of two, since a driver may compile the kernel again for each one that it meets.
grid cover(const extent& range, std::uint64_t max_group_size, const selection::device_description& device);

/// Returns the same work-groups, with the items of each laid out along axis 0.
grid flatten(const extent& global, const extent& local);

} // namespace falx::backends::opencl
