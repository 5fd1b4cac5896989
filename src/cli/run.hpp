#pragma once

// `falx run`: which devices a command gets, and how it is told.

#include "cli/child.hpp"
#include "selection/inventory.hpp"

namespace falx::cli {

struct run_options {
  /// In FALX_DEVICE's grammar; empty for the settings' own request, or else any GPU.
  std::string device;
  std::uint32_t count = 1;
  bool wait = false;
  std::vector<std::string> command;
};

/// The variables that give a command these devices: the vendors' masks, and SYCL's in the numbers that the
/// command will see once the driver has applied those.
variable_list variables_for(const std::vector<const selection::listed_device*>& devices, selection::inventory& machine);

/// Claims the devices and runs the command. Throws `errc::runtime`, saying who holds what, if too few are free.
[[noreturn]] void run(selection::inventory& devices, const run_options& options);

} // namespace falx::cli
