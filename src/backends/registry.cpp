#include "backends/registry.hpp"

namespace falx::backends {

const selection::registry& registry() {
#define FALX_ADDRESS(name) &name::descriptor,
  static const auto& known =
      *new selection::registry({FALX_BACKENDS(FALX_ADDRESS, FALX_ADDRESS)}, image::all_targets());
#undef FALX_ADDRESS
  return known;
}

} // namespace falx::backends
