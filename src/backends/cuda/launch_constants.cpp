#include "backends/cuda/launch_constants.hpp"

#include <fmt/core.h>

namespace falx::backends::cuda {

launch_constants::launch_constants(std::span<const image::patch_site> sites, const launch_inputs& launch) {
  for (const image::patch_site& site : sites)
    if (site.kind == image::patch_kind::launch_constant) m_values.emplace_back(site.value, launch.read(site.value));
}

std::string constant_instruction(const image::patch_site& site, const launch_inputs& launch) {
  return fmt::format("mov.b{} {}, {:#x};", 8 * site.value.bytes, site.destination, launch.read(site.value));
}

} // namespace falx::backends::cuda
