#include "backends/discovery.hpp"

#include "backends/registry.hpp"
#include "support/check.hpp"

namespace falx::backends {

discovery discover(const selection::backend_descriptor& backend) {
#define FALX_DISCOVER(name)                                                                                            \
  if (&backend == &name::descriptor) return name::discover();
#define FALX_SKIP(name)
  FALX_BACKENDS(FALX_DISCOVER, FALX_SKIP)
#undef FALX_SKIP
#undef FALX_DISCOVER
  FALX_UNREACHABLE();
}

} // namespace falx::backends
