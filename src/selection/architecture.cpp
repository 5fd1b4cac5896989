#include "selection/architecture.hpp"

#include "image/amdgcn_levels.hpp"
#include "image/host_architectures.hpp"
#include "selection/vendors.hpp"

namespace falx::selection {
namespace {

using sycl::ext::oneapi::experimental::architecture;

architecture nvidia_gpu(std::uint32_t compute_capability) {
  switch (compute_capability) {
#define FALX_CASE(level)                                                                                               \
  case level: return architecture::nvidia_gpu_sm_##level;
    FALX_NVIDIA_GPUS(FALX_CASE)
#undef FALX_CASE
  default: return architecture::unknown;
  }
}

/// The revision is left out, because each stepping of a chip has its own.
architecture intel_gpu(std::uint32_t ip_version) {
  switch (ip_version >> 14) {
#define FALX_CASE(name, major, minor, revision)                                                                        \
  case (major) << 8 | (minor): return architecture::intel_gpu_##name;
    FALX_INTEL_GPUS(FALX_CASE)
#undef FALX_CASE
  default: return architecture::unknown;
  }
}

/// AMD's OpenCL driver names a device by its architecture, as in "gfx90a:xnack-".
architecture amd_gpu(std::string_view name) {
  constexpr std::pair<std::string_view, architecture> known[] = {
#define FALX_ENTRY(digits) {"gfx" #digits, architecture::amd_gpu_gfx##digits},
      FALX_AMD_GPUS(FALX_ENTRY)
#undef FALX_ENTRY
  };
  for (const auto& [word, value] : known)
    if (name.find(word) != std::string_view::npos) return value;
  return architecture::unknown;
}

architecture amd_gpu(image::amdgcn_level level) {
  switch (level.processor) {
#define FALX_CASE(digits)                                                                                              \
  case 0x##digits: return architecture::amd_gpu_gfx##digits;
    FALX_AMD_GPUS(FALX_CASE)
#undef FALX_CASE
  default: return architecture::unknown;
  }
}

} // namespace

architecture architecture_of(const device_description& device) {
  if (device.type == device_type::cpu) return image::own_architecture.id;
  if (device.target == &image::ptx_target) return nvidia_gpu(device.level);
  if (device.target == &image::amdgcn_target) return amd_gpu(image::amdgcn_level::decode(device.level));
  if (device.vendor_id == intel_vendor_id) return intel_gpu(device.hardware.ip_version);
  if (device.vendor_id == amd_vendor_id) return amd_gpu(device.name);
  return architecture::unknown;
}

} // namespace falx::selection
