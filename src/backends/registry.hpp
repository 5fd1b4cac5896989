#pragma once

// The descriptors of Falx's back ends. Using them links no driver code.

#include "backends/list.hpp"
#include "selection/registry.hpp"

namespace falx::backends {

#define FALX_DECLARE(name)                                                                                             \
  namespace name {                                                                                                     \
  extern const selection::backend_descriptor descriptor;                                                               \
  }
FALX_BACKENDS(FALX_DECLARE, FALX_DECLARE)
#undef FALX_DECLARE

/// Every back end and target of this Falx. It is never destroyed.
const selection::registry& registry();

} // namespace falx::backends
