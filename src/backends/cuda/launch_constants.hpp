#pragma once

// Launch constants are values that few launches of a kernel change, such as the size of its work-groups and the shapes
// of its local accessors. A CUDA program has them as constants in its source. Writing them into the PTX lets the driver
// optimise as much.

#include "backends/cuda/grid.hpp"
#include "image/patch_site.hpp"

#include <cstring>
#include <optional>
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
    // A copy of a fixed size is one load.
    switch (which.bytes) {
    case 8: std::memcpy(&value, where, 8); break;
    case 4: std::memcpy(&value, where, 4); break;
    case 2: std::memcpy(&value, where, 2); break;
    default: std::memcpy(&value, where, 1);
    }
    return value;
  }
};

/// Values that one launch had, and that code may be compiled for.
class launch_constants {
public:
  /// Holds no values, and so matches every launch.
  launch_constants() = default;
  launch_constants(std::span<const image::launch_value> which, const launch_inputs& launch);

  bool empty() const { return m_values.empty(); }
  std::optional<std::uint64_t> find(const image::launch_value& which) const;
  /// Forgets the values that differ in the other.
  void keep_common(const launch_constants& other);

  /// Whether that launch has the same values.
  bool match(const launch_inputs& launch) const {
    return std::ranges::all_of(m_values, [&](const auto& known) { return launch.read(known.first) == known.second; });
  }

private:
  std::vector<std::pair<image::launch_value, std::uint64_t>> m_values;
};

/// The distinct values that the sites of one kind stand for: launch constants, or stable arguments.
std::vector<image::launch_value> values_of(std::span<const image::patch_site> sites, image::patch_kind kind);

/// The PTX instruction that sets a register of that width to the low bits of the value.
std::string constant_instruction(std::string_view destination, unsigned bits, std::uint64_t value);

} // namespace falx::backends::cuda
