#include "targets/architectures.hpp"
#include "targets/descriptor.hpp"

namespace falx::targets {
namespace {

std::optional<spelling> recognise(std::string_view name) {
  if (name.starts_with("intel_gpu_")) return spelling{};
  const std::string_view architecture = name.substr(0, name.find("-unknown"));
  for (const std::string_view known : {"opencl", "spirv", "spirv64", "spir64", "spir64_x86_64", "spir64_gen"})
    if (architecture == known) return spelling{};
  return std::nullopt;
}

} // namespace

descriptor describe_spirv() {
  return {.id = image::target::spirv,
          .spellings = "opencl (spir64, spir64_x86_64)",
          .recognise = recognise,
          .default_levels = {0},
          .macros = [](unsigned /*level*/) { return macro_values{{"__SPIR__", "1"}, {"__SPIR64__", "1"}}; },
          .dialect = {.header = "sycl/detail/spirv/functions.hpp"},
          .architectures = {only(architecture::unknown), only(architecture::x86_64), only(architecture::aarch64),
                            onwards_from(architecture::intel_gpu_bdw), onwards_from(architecture::amd_gpu_gfx700)}};
}

} // namespace falx::targets
