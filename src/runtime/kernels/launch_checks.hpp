#pragma once

// Checks whether a device can take a kernel, and a launch of it. These are pure functions of plain data.

#include "backends/backend.hpp"

#include <sycl/detail/command_group.hpp>

#include <string>

namespace falx::detail {

/// Names an aspect or size that the kernel requires and the device lacks, in a clause that follows the kernel's name.
/// Empty if there is none.
std::string unmet_requirement(const image::requirements& needed, int dimensions, image::aspect_mask aspects,
                              const selection::device_limits& limits);

/// Throws `errc::nd_range` if a work-group of this size, by axis, is empty or more than the limits allow.
void check_group_size(std::span<const std::size_t, 3> size, int dimensions, const selection::device_limits& limits,
                      std::size_t most_items);

struct launch_facts {
  const image::kernel& kernel;
  const image::requirements& needed;
  const backends::loaded_kernel& loaded;
  const selection::device_limits& limits;
  const launch_geometry& geometry;
  /// The size of all the local accessors together.
  std::size_t local_bytes;
  /// A hierarchical kernel may run with one thread in each group. For one, this has the local size that the user gave.
  const launch_geometry* logical = nullptr;
};

/// Throws the error that the specification names for what is wrong. Returns whether there are any work-items.
bool check_launch(const launch_facts& launch);

} // namespace falx::detail
