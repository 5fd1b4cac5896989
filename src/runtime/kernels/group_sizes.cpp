#include "runtime/kernels/group_sizes.hpp"

#include <algorithm>

namespace falx::detail {
namespace {

/// The largest multiple of `step` that divides `size` and is at most `most`, or 0 if there is none.
std::size_t largest_divisor(std::size_t size, std::size_t most, std::size_t step) {
  std::size_t divisor = std::min(size, most) / step * step;
  while (divisor != 0 && size % divisor != 0) divisor -= step;
  return divisor;
}

} // namespace

launch_geometry with_chosen_groups(launch_geometry geometry, const group_size_limits& most,
                                   std::size_t sub_group_size) {
  std::size_t room = most[3];
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t size = geometry.global_size[axis];
    const std::size_t limit = std::min(room, most[axis]);
    const std::size_t whole = axis == 0 ? largest_divisor(size, limit, std::max<std::size_t>(sub_group_size, 1)) : 0;
    geometry.local_size[axis] = whole != 0 ? whole : std::max<std::size_t>(largest_divisor(size, limit, 1), 1);
    room /= geometry.local_size[axis];
  }
  return geometry;
}

std::size_t resident_groups(device_impl& device, backends::loaded_kernel& kernel, std::size_t items,
                            std::size_t local_bytes) {
  return device.description.compute_units * device.backend.groups_per_compute_unit(kernel, items, local_bytes);
}

std::size_t cooperating_groups(device_impl& device, backends::loaded_kernel& kernel, std::size_t items,
                               std::size_t local_bytes) {
  return device.backend.launches_cooperatively() ? resident_groups(device, kernel, items, local_bytes) : 1;
}

} // namespace falx::detail
