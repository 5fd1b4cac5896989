#pragma once

#include <cstdint>

namespace falx::image {

/// How a hierarchical kernel's code must be launched. Image tables store these values, so never renumber them.
enum class item_threads : std::uint8_t {
  none,       ///< With one thread for each work-group. Code of every other kind of kernel has this value too.
  given_size, ///< With a thread for each work-item.
  /// The same. It runs its work-items only over logical ranges, so if the user gives no size, any will do.
  any_size,
};

} // namespace falx::image
