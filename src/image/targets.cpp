#include "image/targets.hpp"

namespace falx::image {

std::span<const target_descriptor* const> all_targets() {
#define FALX_ADDRESS(name) &name##_target,
  static constexpr const target_descriptor* targets[] = {FALX_TARGETS(FALX_ADDRESS)};
#undef FALX_ADDRESS
  return targets;
}

} // namespace falx::image
