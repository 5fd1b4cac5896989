#include "targets/descriptor.hpp"

#include <algorithm>

namespace falx::targets {

#define FALX_DECLARE(name) descriptor describe_##name();
FALX_TARGETS(FALX_DECLARE)
#undef FALX_DECLARE

std::span<const descriptor> all() {
#define FALX_DESCRIBE(name) describe_##name(),
  static const descriptor list[] = {FALX_TARGETS(FALX_DESCRIBE)};
#undef FALX_DESCRIBE
  return list;
}

const descriptor& descriptor_of(image::target id) { return *std::ranges::find(all(), id, &descriptor::id); }

const descriptor* find(std::string_view name) {
  const auto found = std::ranges::find(all(), name, &descriptor::name);
  return found != all().end() ? &*found : nullptr;
}

} // namespace falx::targets
