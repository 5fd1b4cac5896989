#pragma once

// The entry to each back end: loading its driver and listing its devices.

#include "backends/backend.hpp"
#include "backends/list.hpp"

namespace falx::backends {

struct discovery {
  selection::backend_description description;
  /// By platform and device, as in the description.
  std::vector<std::vector<std::unique_ptr<device>>> devices;
};

// A back end's `discover` neither throws nor opens a context. It reports a missing or broken driver in the
// description's `problems`. The runtime calls it at most once.
#define FALX_DECLARE(name)                                                                                             \
  namespace name {                                                                                                     \
  discovery discover();                                                                                                \
  }
#define FALX_SKIP(name)
FALX_BACKENDS(FALX_DECLARE, FALX_SKIP)
#undef FALX_SKIP
#undef FALX_DECLARE

/// Calls the `discover` of one of `registry().backends()`.
discovery discover(const selection::backend_descriptor& backend);

} // namespace falx::backends
