#pragma once

// Launch constants are values that few launches of a kernel change, such as the size of its work-groups and the shapes
// of its local accessors. A CUDA program has them as constants in its source. Writing them into the PTX lets the driver
// optimise as much.

#include "backends/cuda/grid.hpp"
#include "image/patch_site.hpp"

#include <cstring>
#include <span>
#include <vector>

namespace falx::backends::cuda {

/// What one launch supplies to a kernel.
struct launch_inputs {
  const void* arguments;
  const grid& shape;

  std::uint64_t read(const image::launch_value& which) const {
    const void* const sources[] = {arguments, &shape.geometry, shape.block_size.data()}; // By `image::value_source`.
    const char* const where = static_cast<const char*>(sources[static_cast<unsigned>(which.source)]) + which.offset;
    std::uint64_t value = 0;
    which.bytes == sizeof value ? std::memcpy(&value, where, 8) : std::memcpy(&value, where, 4);
    return value;
  }
};

/// The values that a module's launch constants had in one launch.
class launch_constants {
public:
  /// Holds no values, and so matches every launch.
  launch_constants() = default;
  launch_constants(std::span<const image::patch_site> sites, const launch_inputs& launch);

  /// Whether that launch has the same values.
  bool match(const launch_inputs& launch) const {
    return std::ranges::all_of(m_values, [&](const auto& known) { return launch.read(known.first) == known.second; });
  }

private:
  std::vector<std::pair<image::launch_value, std::uint64_t>> m_values;
};

/// The PTX instruction that sets the site's register to its value in that launch.
std::string constant_instruction(const image::patch_site& site, const launch_inputs& launch);

} // namespace falx::backends::cuda
