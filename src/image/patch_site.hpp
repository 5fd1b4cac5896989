#pragma once

// The places in a module that a back end may rewrite before it gives the module to the driver. The compiler records
// them in the image table, and patcher.hpp applies them. A module is valid code with none of them rewritten.

#include <cstdint>
#include <string>

namespace falx::image {

/// The number of a kind is stored in tables, so new kinds go at the end.
enum class patch_kind : std::uint8_t {
  /// The register `destination` has just been loaded with `value`. The back end may overwrite it here with the number
  /// that a launch has there, so that the driver compiles for that constant.
  launch_constant,
  /// The start of the kernel's body. The back end may put directives that describe the launch's size before it.
  launch_bounds,
  /// Every thread passes exactly one such site before it ends, and before it does anything that another kernel could
  /// see or affect. The back end may make them all wait for the previous kernel, and then start this one early.
  grid_dependency_wait,
  /// The start of a kernel that has a loop before its wait. The back end may let the next kernel start from here.
  grid_dependency_trigger,
  /// Where the module states its code's `isa_version` and `level`. A back end that needs newer ones raises them.
  isa_version,
  level,
};

/// What a launch supplies, and a launch constant can be read from.
enum class value_source : std::uint8_t {
  arguments,    ///< The kernel's `argument_bytes`.
  ptx_geometry, ///< The structure of that name.
  group_size,   ///< Three 32-bit sizes, by axis.
};

/// An unsigned integer of 4 or 8 bytes within one source.
struct launch_value {
  value_source source = value_source::arguments;
  std::uint32_t offset = 0;
  std::uint8_t bytes = 0;
};

struct patch_site {
  patch_kind kind = patch_kind::launch_constant;
  /// The site is the span of the module that starts at `offset` and holds `placeholder`, which is never empty.
  std::uint32_t offset = 0;
  std::string placeholder;
  /// The operands of a `launch_constant`. No other kind has any.
  launch_value value;
  std::string destination;
};

} // namespace falx::image
