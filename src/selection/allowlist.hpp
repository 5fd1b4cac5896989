#pragma once

// SYCL_DEVICE_ALLOWLIST, which hides devices before they are numbered.

#include "selection/pattern.hpp"

#include <functional>

namespace falx::selection {

struct allowlist {
  /// A device must pass every test of one alternative.
  struct alternative {
    std::vector<pattern> kinds; ///< The tests of back end and type, which need no driver.
    std::vector<std::function<bool(const listed_device&)>> tests;
  };

  setting source;
  std::vector<alternative> alternatives;

  bool admits(const listed_device& device) const;
  /// False where it admits no device of that back end and type.
  bool may_admit(const backend_descriptor& backend, device_type type) const;
};

/// Throws `errc::invalid`. Gives nothing for a value that has no tests. No regex that it accepts can hang or overflow
/// the stack.
std::optional<allowlist> parse_allowlist(const setting& source, const registry& known);

} // namespace falx::selection
