#include "backends/cuda/launch_constants.hpp"

#include <fmt/core.h>

#include <cstring>

namespace falx::backends::cuda {

std::uint64_t launch_inputs::read(const image::launch_value& which) const {
  const void* const sources[] = {arguments, &shape.geometry, shape.block_size.data()}; // By `image::value_source`.
  const char* const where = static_cast<const char*>(sources[static_cast<unsigned>(which.source)]) + which.offset;
  std::uint64_t value = 0;
  which.bytes == sizeof value ? std::memcpy(&value, where, 8) : std::memcpy(&value, where, 4);
  return value;
}

launch_constants::launch_constants(std::span<const image::patch_site> sites, const launch_inputs& launch) {
  for (const image::patch_site& site : sites)
    if (site.kind == image::patch_kind::launch_constant) m_values.emplace_back(site.value, launch.read(site.value));
}

bool launch_constants::match(const launch_inputs& launch) const {
  return std::ranges::all_of(m_values, [&](const auto& known) { return launch.read(known.first) == known.second; });
}

std::string constant_instruction(const image::patch_site& site, const launch_inputs& launch) {
  return fmt::format("mov.b{} {}, {:#x};", 8 * site.value.bytes, site.destination, launch.read(site.value));
}

} // namespace falx::backends::cuda
