#include "backends/pci.hpp"
#include "backends/registry.hpp"

namespace falx::backends::opencl {
namespace {

/// Each vendor's driver means something different by a compute unit.
std::uint32_t lanes_per_unit(const selection::device_description& gpu) {
  switch (gpu.vendor_id) {
  case nvidia_vendor_id: return 128; // A streaming multiprocessor.
  case amd_vendor_id: return 64;
  case intel_vendor_id: return 8; // An execution unit.
  default: return 32;
  }
}

} // namespace

constinit const selection::backend_descriptor descriptor{
    .name = "opencl",
    .aliases = {"ocl"},
    .plugin_name = "PI_OPENCL",
    .sycl_backend = sycl::backend::opencl,
    .listing_order = 30,
    .types = {selection::device_type::gpu, selection::device_type::cpu, selection::device_type::accelerator},
    .target = &image::spirv_target,
    .cpu_phrase = "an OpenCL CPU",
    .gpu_lanes_per_unit = lanes_per_unit,
    .yields_to_native = true,
};

} // namespace falx::backends::opencl
