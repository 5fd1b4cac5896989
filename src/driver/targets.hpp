#pragma once

// The targets to build for, under every name that SYCL compilers give them.

#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace falx::driver {

/// A command line that cannot be followed. The text names the bad part and the remedy.
struct usage_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct target_set {
  bool named = false; ///< With no target named, a build holds them all.
  bool ptx = false;
  bool spirv = false;
  std::set<unsigned> ptx_levels;
  std::set<unsigned> host_levels; ///< Empty for all.

  /// Adds a list separated by commas or semicolons. `origin` is the flag or variable, for messages. A target that Falx
  /// lacks gets a warning. Throws usage_error.
  void add(std::string_view list, std::string_view origin, std::vector<std::string>& warnings);

  /// As lowering/options.hpp reads them.
  std::vector<std::string> plugin_options() const;
};

} // namespace falx::driver
