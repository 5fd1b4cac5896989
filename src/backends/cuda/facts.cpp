#include "backends/cuda/facts.hpp"

#include "backends/common/aspects.hpp"
#include "backends/cuda/diagnosis.hpp"
#include "backends/cuda/driver.hpp"
#include "backends/pci.hpp"
#include "image/ptx_abi.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace falx::backends::cuda {
namespace {

/// Returns 0 if the driver does not tell. A GPU must not be lost for a figure that only describes it.
unsigned optional_attribute(CUdevice device, CUdevice_attribute which) {
  int value = 0;
  return driver().cuDeviceGetAttribute(&value, which, device) == CUDA_SUCCESS ? value : 0;
}

image::aspect_mask aspects_of(CUdevice device, const managed_rules& managed) {
  using enum sycl::aspect;
  image::aspect_mask mask = warp_gpu_aspects;
  const auto add = [&](sycl::aspect aspect, bool present) { mask |= present ? image::bit(aspect) : 0; };
  add(ext_oneapi_mipmap_anisotropy, true);
  const bool has_host_atomics = attribute(device, CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED) != 0;
  add(usm_atomic_shared_allocations, managed.backs_shared_memory ? managed.is_concurrent : has_host_atomics);
  add(usm_atomic_host_allocations, has_host_atomics);
  add(usm_system_allocations, attribute(device, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) != 0);
  return mask;
}

selection::device_limits limits_of(CUdevice device, std::uint64_t memory_bytes, std::uint32_t isa_version) {
  const std::uint64_t parameter_bytes = isa_version >= image::ptx_large_parameters_isa_version
                                            ? image::ptx_large_parameter_bytes
                                            : image::ptx_parameter_bytes;
  return {.max_group_size = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
          .max_local_size = {attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                             attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                             attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
          .max_group_count = {image::ptx_max_group_count, image::ptx_max_group_count, image::ptx_max_group_count},
          .sub_group_sizes = {std::begin(image::ptx_sub_group_sizes), std::end(image::ptx_sub_group_sizes)},
          .local_memory_bytes = std::max(attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                                         attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)),
          .dedicated_local_memory = true,
          .max_allocation_bytes = memory_bytes,
          .max_argument_bytes = image::ptx_argument_room(parameter_bytes),
          .cache_bytes = attribute(device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
          .cache_line_bytes = 128,
          .timer_resolution_ns = 500,
          .error_correction = attribute(device, CU_DEVICE_ATTRIBUTE_ECC_ENABLED) != 0};
}

void locate(CUdevice device, selection::device_description& result) {
  CUuuid uuid{};
  FALX_CUDA(cuDeviceGetUuid_v2, &uuid, device);
  result.uuid = std::to_array(uuid.bytes);
  char address[32] = {};
  if (driver().cuDeviceGetPCIBusId(address, sizeof address - 1, device) != CUDA_SUCCESS) return;
  // A Jetson's GPU that is on no PCI bus has zeros, which Linux may have given to a bridge.
  if (result.integrated && address == std::string_view("0000:00:00.0")) return;
  result.pci_address = support::lower_case(address);
  result.numa_node = numa_node_of(result.pci_address);
}

void describe_hardware(CUdevice device, const driver_release& release, selection::device_description& result) {
  selection::hardware_details& hardware = result.hardware;
  // The driver gives the vendor's ID in the lower half.
  hardware.device_id = std::pair(release.major, release.minor) >= std::pair(12, 8)
                           ? optional_attribute(device, CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID) >> 16
                           : pci_device_id_of(result.pci_address);
  const std::uint64_t kilohertz = optional_attribute(device, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);
  hardware.memory_clock_mhz = kilohertz / 1000;
  hardware.memory_bus_bits = optional_attribute(device, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH);
  // Data moves on both edges of the clock that the driver reports.
  hardware.memory_bytes_per_second = 2 * kilohertz * 1000 * hardware.memory_bus_bits / 8;
  result.aspects |= aspects_for(hardware);
}

std::string reason_against(CUdevice device, const selection::device_description& facts) {
  if (facts.level < image::ptx_oldest_level)
    return fmt::format("the GPU is too old: it has compute capability {}, and Falx needs 7.0", facts.version);
  if (facts.isa_version < image::ptx_oldest_isa_version)
    return fmt::format("the driver ({}) is too old: {}", facts.driver_version, newer_driver_remedy(kind_of_system("")));
  if (attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_PROHIBITED)
    return "its compute mode is \"prohibited\": an administrator can change that with nvidia-smi";
  return {};
}

} // namespace

std::string driver_release::text() const { return fmt::format("CUDA {}.{}", major, minor); }

// PTX 7.0 came with CUDA 11.0, and the two advance together. The exception is CUDA 12.6, which brought no new PTX.
std::uint32_t driver_release::isa_version() const {
  return (major - 4) * 10 + (major == 12 && minor >= 6 ? minor - 1 : minor);
}

selection::device_description describe_device(CUdevice device, const driver_release& release,
                                              const managed_rules& managed) {
  char name[256] = {};
  FALX_CUDA(cuDeviceGetName, name, sizeof name - 1, device);
  std::size_t memory_bytes = 0;
  FALX_CUDA(cuDeviceTotalMem_v2, &memory_bytes, device);
  const unsigned major = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  const unsigned minor = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  selection::device_description result{.name = name,
                                       .vendor = vendor_name,
                                       .vendor_id = nvidia_vendor_id,
                                       .version = fmt::format("{}.{}", major, minor),
                                       .driver_version = release.text(),
                                       .backend_version = release.text(),
                                       .type = selection::device_type::gpu,
                                       .integrated = attribute(device, CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0,
                                       .memory_bytes = memory_bytes,
                                       .compute_units = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                                       .clock_mhz = attribute(device, CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000,
                                       .aspects = aspects_of(device, managed),
                                       .limits = limits_of(device, memory_bytes, release.isa_version()),
                                       .target = &image::ptx_target,
                                       .level = major * 10 + minor,
                                       .isa_version = release.isa_version()};
  locate(device, result);
  describe_hardware(device, release, result);
  result.unusable = reason_against(device, result);
  return result;
}

} // namespace falx::backends::cuda
