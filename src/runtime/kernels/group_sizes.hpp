#pragma once

// How large a launch's work-groups should be, and how many of them can run at once.

#include "runtime/devices/device_impl.hpp"

#include <sycl/detail/command_group.hpp>

namespace falx::detail {

/// The most work-items that a work-group may have: on each axis, and then in all.
using group_size_limits = std::array<std::size_t, 4>;

/// Returns the geometry with a local size that divides its global size. It fills axis 0 first, and there prefers whole
/// sub-groups.
launch_geometry with_chosen_groups(launch_geometry geometry, const group_size_limits& most, std::size_t sub_group_size);

/// How many work-groups of the kernel the device holds at once. The sizes are within the limits.
std::size_t resident_groups(device_impl& device, backends::loaded_kernel& kernel, std::size_t items,
                            std::size_t local_bytes);

/// How many of those may wait for each other. That is one, unless the device promises to run them all together.
std::size_t cooperating_groups(device_impl& device, backends::loaded_kernel& kernel, std::size_t items,
                               std::size_t local_bytes);

} // namespace falx::detail
