#pragma once

// The `image::host_function` that runs a body over its share of a launch.

#include "lowering/host/group_loop.hpp"

#include <vector>

namespace falx::lowering::host {

/// What a body takes for granted about its launch.
struct launch_assumptions {
  unsigned least_row = 1;                    ///< The group's size along axis 0 is at least this...
  unsigned row_multiple = 1;                 ///< ...and a multiple of this.
  bool narrow_ids = false;                   ///< Every global size is below 2^31.
  std::vector<std::uint64_t> zero_arguments; ///< The offsets of 8-byte arguments that are 0.
  Function* otherwise = nullptr;             ///< The entry that takes all other launches.
};

/// The result calls the body, and has no name yet.
Function* make_entry(const image::kernel& description, const gang_code& code, const launch_assumptions& assumed = {});

} // namespace falx::lowering::host
