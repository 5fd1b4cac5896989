#pragma once

// A runtime value is something that a kernel asks for through a built-in, and that only the runtime knows. The runtime
// writes it among the arguments, as 8 bytes. The image table records the place as a binding of no bytes.

#include "image/table.hpp"

namespace falx::image {

/// Image tables store these values in a binding's `variable`, so never renumber them.
enum class runtime_value : std::uint8_t {
  group_scratch_offset, ///< Where the work-group's scratch memory starts in the launch's local memory.
  architecture,         ///< The device's `sycl::ext::oneapi::experimental::architecture`.
  root_barrier,         ///< The address of the root group's barrier. It is null if the launch has one work-group.
};
inline constexpr std::uint32_t runtime_value_count = 3;

inline bool is_runtime_value(const binding& bound) { return bound.bytes == 0; }

} // namespace falx::image
