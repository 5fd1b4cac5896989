#include "backends/pci.hpp"
#include "backends/registry.hpp"
#include "image/amdgcn_levels.hpp"

namespace falx::backends::hip {
namespace {

/// On RDNA, HIP counts each pair of compute units as one.
std::uint32_t lanes_per_unit(const selection::device_description& gpu) {
  const bool paired =
      gpu.level != selection::any_level && image::amdgcn_level::decode(gpu.level).wavefront_size() == 32;
  return paired ? 128 : 64;
}

std::string mask_entry_for(const selection::device_description& gpu) { return gpu.mask_entry; }

} // namespace

constinit const selection::backend_descriptor descriptor{
    .name = "hip",
    .plugin_name = "PI_HIP",
    .sycl_backend = sycl::backend::hip,
    .listing_order = 12,
    .types = {selection::device_type::gpu},
    .target = &image::amdgcn_target,
    .gpu_lanes_per_unit = lanes_per_unit,
    .native_vendor_id = amd_vendor_id,
    .vendor_variables = {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "HSA_OVERRIDE_GFX_VERSION"},
    .vendor_mask = {{.variable = "ROCR_VISIBLE_DEVICES",
                     .entry_for = mask_entry_for,
                     .inner_variable = "HIP_VISIBLE_DEVICES",
                     .only_where_present = true}},
};

} // namespace falx::backends::hip
