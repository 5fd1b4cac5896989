#include "backends/pci.hpp"
#include "backends/registry.hpp"
#include "selection/names.hpp"

namespace falx::backends::cuda {
namespace {

/// A compute unit is a streaming multiprocessor.
std::uint32_t lanes_per_unit(const selection::device_description& /*gpu*/) { return 128; }

std::string mask_entry_for(const selection::device_description& gpu) {
  return (gpu.name.find(" MIG ") == std::string::npos ? "GPU-" : "MIG-") + selection::uuid_text(gpu.uuid.value());
}

} // namespace

constinit const selection::backend_descriptor descriptor{
    .name = "cuda",
    .plugin_name = "PI_CUDA",
    .sycl_backend = sycl::backend::cuda,
    .listing_order = 10,
    .types = {selection::device_type::gpu},
    .target = &image::ptx_target,
    .gpu_lanes_per_unit = lanes_per_unit,
    .native_vendor_id = nvidia_vendor_id,
    .vendor_variables = {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"},
    .vendor_mask = {{"CUDA_VISIBLE_DEVICES", mask_entry_for}},
};

} // namespace falx::backends::cuda
