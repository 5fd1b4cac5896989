#pragma once

// `falx test`: runs self-checking kernels on one device, and reports what they find.

#include "selection/inventory.hpp"

namespace falx::cli {

struct test_options {
  /// In FALX_DEVICE's grammar; empty for the default selector's request.
  std::string device;
  std::uint32_t timeout_seconds = 20; ///< For each check.
  bool json = false;
};

/// Returns the exit status. Throws `errc::runtime` if no device matches.
int test_device(selection::inventory& devices, const test_options& options);

} // namespace falx::cli
