#pragma once

// Reads lists of targets, as -fsycl-targets and its like give them.

#include "image/host_architectures.hpp"
#include "targets/variants.hpp"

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
  bool named = false;        ///< With no target named, a build holds the default ones.
  bool without_host = false; ///< The list has "no-host". Otherwise CPU code is built whether or not it is named.
  targets::requests requests;

  /// Adds a list separated by commas or semicolons. `origin` is the flag or variable, for messages. A target that Falx
  /// lacks gets a warning. Throws usage_error.
  void add(std::string_view list, std::string_view origin, std::vector<std::string>& warnings);

  /// Drops the CPU's levels that the architecture lacks, so that one list can serve builds for several. If that leaves
  /// none of its vector levels, it warns and takes them all.
  void fit_to(const image::host_architecture& host, std::vector<std::string>& warnings);

  /// The words that pass the set to the plugin; see lowering/options.hpp. Throws usage_error if the set
  /// contradicts itself, or is empty.
  std::vector<std::string> plugin_options() const;
};

} // namespace falx::driver
