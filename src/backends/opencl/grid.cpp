#include "backends/opencl/grid.hpp"

#include <algorithm>
#include <bit>

namespace falx::backends::opencl {
namespace {

struct group_tuning {
  std::uint64_t smallest;
  std::uint64_t largest;
  std::uint64_t groups_per_unit; ///< Groups shrink until each compute unit has this many, to balance uneven work.
};

constexpr group_tuning cpu_tuning{16, 2048, 16}; // bench/ on Intel's runtime, 2 cores of an AMD EPYC.
constexpr group_tuning gpu_tuning{32, 256, 1};   // Customary values; not measured.

std::uint64_t round_up(std::uint64_t value, std::uint64_t step) { return (value + step - 1) / step * step; }

/// The largest power of two up to `most` that pads the length by no more than an eighth, or else `least`.
std::uint64_t side_for(std::uint64_t length, std::uint64_t least, std::uint64_t most) {
  std::uint64_t side = std::min(std::bit_floor(most), std::bit_ceil(std::min(length, most)));
  while (side > least && round_up(length, side) - length > length / 8) side /= 2;
  return side;
}

} // namespace

grid cover(const extent& range, std::uint64_t max_group_size, const selection::device_description& device) {
  const group_tuning& tuning = device.type == selection::device_type::cpu ? cpu_tuning : gpu_tuning;
  const std::uint64_t share =
      range[0] * range[1] * range[2] / (tuning.groups_per_unit * std::max(device.compute_units, 1U));
  std::uint64_t room = std::min(std::clamp(share, tuning.smallest, tuning.largest), max_group_size);
  grid result;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::uint64_t most = std::min(room, device.limits.max_local_size[axis]);
    result.local[axis] = side_for(range[axis], axis == 0 ? tuning.smallest : 1, most);
    result.global[axis] = round_up(range[axis], result.local[axis]);
    room /= result.local[axis];
  }
  return result;
}

grid flatten(const extent& global, const extent& local) {
  const std::uint64_t items = local[0] * local[1] * local[2];
  return {{global[0] / local[0] * items, global[1] / local[1], global[2] / local[2]}, {items, 1, 1}};
}

} // namespace falx::backends::opencl
