#pragma once

#include "runtime/commands/command.hpp"
#include "runtime/kernels/group_sizes.hpp"

namespace falx::detail {

/// What a launch's properties ask for, and how that meets the runtime values that its kernel asks for.
struct launch_requests {
  /// Whether `check` and `apply` have anything to do. Most launches skip them.
  bool concern(const kernel_record& kernel) const { return root_sync || !kernel.runtime_values.empty(); }

  /// Returns the geometry with a local size in place of the automatic one.
  launch_geometry choose_groups(const device_impl& device, const prepared_kernel& kernel,
                                launch_geometry geometry) const;
  /// Throws if the launch lacks what the kernel needs, or has more work-groups than can be synchronised. The launch has
  /// work-items, and is within the device's limits.
  void check(device_impl& device, const prepared_kernel& kernel, const launch_geometry& geometry,
             std::size_t local_bytes) const;
  /// Writes the runtime values, except the root group's barrier, which belongs to a stream.
  void apply(const device_impl& device, kernel_launch& launch) const;

  std::optional<std::size_t> group_scratch_offset;
  bool root_sync = false;
  group_size_limits automatic_limits{SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};
};

} // namespace falx::detail
