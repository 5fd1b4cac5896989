#pragma once

// The user's settings for device selection, from the environment and sycl.conf.

#include "selection/allowlist.hpp"
#include "selection/config_file.hpp"
#include "selection/masks.hpp"
#include "selection/request.hpp"

namespace falx::selection {

struct local_rank {
  setting source;
  std::uint32_t rank = 0;
};

struct settings {
  /// The back ends and targets that the settings were read against.
  const registry& known;
  std::optional<selection::allowlist> allowlist;
  std::vector<mask> masks;
  /// The request that steers the default selector.
  std::optional<request> steering;
  /// Nothing outside a launcher, and where mapping is off.
  std::optional<local_rank> launcher;
  /// A rank above 0 in the whole job, where no local rank belongs to it. It cannot be mapped, since a launcher may deal
  /// ranks to machines in any order.
  std::optional<setting> unmapped_rank;
  bool explain = false;
  /// The vendors' variables that only the file sets. They must be exported, since drivers read only the environment.
  std::vector<setting> vendor_masks;

  /// For explanations: each setting that counts, and each that was passed over, with the reason.
  std::vector<std::string> in_force;
  std::vector<std::string> ignored;
};

/// Looks a variable up, as `getenv` does.
using environment = std::function<const char*(const char* name)>;

/// Throws `errc::invalid`.
settings read_settings(const registry& known, const environment& variables, const std::optional<config_file>& file);

} // namespace falx::selection
