#include "backends/cuda/launch_constants.hpp"

#include "image/formula.hpp"

#include <fmt/format.h>

namespace falx::backends::cuda {

launch_constants::launch_constants(std::span<const image::launch_value> which, const launch_inputs& launch) {
  m_values.reserve(which.size());
  for (const image::launch_value& each : which) m_values.emplace_back(each, launch.read(each));
}

std::optional<std::uint64_t> launch_constants::find(const image::launch_value& which) const {
  for (const auto& [place, value] : m_values)
    if (place == which) return value;
  return {};
}

void launch_constants::keep_common(const launch_constants& other) {
  std::erase_if(m_values, [&](const auto& known) { return other.find(known.first) != known.second; });
}

std::vector<image::launch_value> values_of(std::span<const image::patch_site> sites, image::patch_kind kind) {
  std::vector<image::launch_value> values;
  for (const image::patch_site& site : sites) {
    if (site.kind != kind) continue;
    for (const image::launch_value& each :
         site.has_formula() ? image::inputs_of(site.computed.formula) : std::vector{site.value})
      if (std::ranges::count(values, each) == 0) values.push_back(each);
  }
  return values;
}

std::string constant_instruction(std::string_view destination, unsigned bits, std::uint64_t value) {
  return fmt::format("mov.b{} {}, {:#x};", bits, destination, image::zero_extended(value, bits));
}

} // namespace falx::backends::cuda
