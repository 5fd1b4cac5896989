#include "backends/hip/facts.hpp"

#include "backends/common/aspects.hpp"
#include "backends/hip/driver.hpp"
#include "backends/pci.hpp"
#include "image/amdgcn_abi.hpp"
#include "image/amdgcn_levels.hpp"
#include "selection/names.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace falx::backends::hip {
namespace {

using image::amdgcn_level;

/// The processors that are only ever part of an APU. An older HIP calls most of them discrete.
constexpr std::uint16_t integrated_processors[] = {0x902,  0x909,  0x90c,  0x1033, 0x1035, 0x1036,
                                                   0x1103, 0x1150, 0x1151, 0x1152, 0x1153};

unsigned attribute(int device, hipDeviceAttribute_t which) {
  int value = 0;
  FALX_HIP(hipDeviceGetAttribute, &value, which, device);
  return value;
}

/// An older HIP refuses an attribute that it has no answer for.
bool has_feature(int device, hipDeviceAttribute_t which) {
  int value = 0;
  return succeeded(driver().hipDeviceGetAttribute(&value, which, device), "hipDeviceGetAttribute",
                   {hipErrorInvalidValue}) &&
         value != 0;
}

template <typename Properties> std::string target_id_from(hipError_t (*query)(Properties*, int), int device) {
  Properties properties{};
  check(query(&properties, device), "hipGetDeviceProperties");
  return {properties.gcnArchName, strnlen(properties.gcnArchName, sizeof properties.gcnArchName)};
}

/// As in "gfx90a:sramecc+:xnack-". It follows HSA_OVERRIDE_GFX_VERSION, as the loader of code objects does.
std::string target_id_of(int device) {
  return driver().hipGetDevicePropertiesR0600 != nullptr ? target_id_from(driver().hipGetDevicePropertiesR0600, device)
                                                         : target_id_from(driver().hipGetDeviceProperties, device);
}

image::aspect_mask aspects_of(int device) {
  using enum sycl::aspect;
  image::aspect_mask mask = warp_gpu_aspects;
  if (has_feature(device, hipDeviceAttributeHostNativeAtomicSupported))
    mask |= image::bit(usm_atomic_host_allocations) | image::bit(usm_atomic_shared_allocations);
  if (has_feature(device, hipDeviceAttributePageableMemoryAccess)) mask |= image::bit(usm_system_allocations);
  return mask;
}

selection::device_limits limits_of(int device, std::uint64_t memory_bytes, amdgcn_level level) {
  std::span<const std::uint32_t> sizes = image::amdgcn_narrow_sub_group_sizes;
  if (level.wavefront_size() == 64) sizes = image::amdgcn_wide_sub_group_sizes;
  constexpr std::uint64_t groups = image::amdgcn_max_group_count;
  return {.max_group_size =
              std::min(attribute(device, hipDeviceAttributeMaxThreadsPerBlock), image::amdgcn_max_group_size),
          .max_local_size = {attribute(device, hipDeviceAttributeMaxBlockDimX),
                             attribute(device, hipDeviceAttributeMaxBlockDimY),
                             attribute(device, hipDeviceAttributeMaxBlockDimZ)},
          .max_group_count = {groups, groups, groups},
          .sub_group_sizes = {sizes.begin(), sizes.end()},
          .local_memory_bytes = attribute(device, hipDeviceAttributeMaxSharedMemoryPerBlock),
          .dedicated_local_memory = true,
          .max_allocation_bytes = memory_bytes,
          .max_argument_bytes = image::amdgcn_max_argument_bytes,
          .cache_bytes = attribute(device, hipDeviceAttributeL2CacheSize),
          .cache_line_bytes = level.processor < 0x90a ? 64U : 128U,
          .timer_resolution_ns = 1000,
          .error_correction = has_feature(device, hipDeviceAttributeEccEnabled)};
}

/// HIP's 16 bytes are hexadecimal digits, or "XX" for a card that has no id.
std::string unique_id_of(int device) {
  if (driver().hipDeviceGetUuid == nullptr) return {};
  hipUUID id{};
  FALX_HIP(hipDeviceGetUuid, &id, device);
  const std::string text(id.bytes, sizeof id.bytes);
  return selection::uuid_digits(text) == text ? text : "";
}

/// The UUID starts with the digits that ROCm's tools print, so that those work in FALX_DEVICE. Its last byte is the PCI
/// function, which tells apart the partitions of a card that gives them all one id.
selection::uuid uuid_from(std::string_view digits, std::string_view pci_address) {
  selection::uuid bytes{};
  for (std::size_t i = 0; i < digits.size() / 2; ++i) bytes[i] = *selection::whole_number(digits.substr(2 * i, 2), 16);
  bytes.back() = selection::whole_number(pci_address.substr(pci_address.rfind('.') + 1), 16).value_or(0);
  return bytes;
}

void locate(device_facts& facts) {
  selection::device_description& result = facts.description;
  char address[32] = {};
  FALX_HIP(hipDeviceGetPCIBusId, address, sizeof address - 1, facts.ordinal);
  result.pci_address = support::lower_case(address);
  result.numa_node = numa_node_of(result.pci_address);
  facts.unique_id = unique_id_of(facts.ordinal);
  if (!facts.unique_id.empty()) result.uuid = uuid_from(facts.unique_id, result.pci_address);
}

/// The bandwidth is left out, because the transfers in each cycle differ between HBM and the kinds of GDDR.
void describe_hardware(int device, selection::device_description& result) {
  result.hardware = {.device_id = pci_device_id_of(result.pci_address),
                     .memory_clock_mhz = attribute(device, hipDeviceAttributeMemoryClockRate) / 1000,
                     .memory_bus_bits = attribute(device, hipDeviceAttributeMemoryBusWidth)};
  result.aspects |= aspects_for(result.hardware);
}

std::string name_of(int device, const std::string& target_id) {
  char name[256] = {};
  FALX_HIP(hipDeviceGetName, name, sizeof name - 1, device);
  // The name comes from a list of libdrm's, which may be older than the card.
  return name[0] != '\0' ? name : "AMD " + target_id.substr(0, target_id.find(':'));
}

} // namespace

std::string runtime_release::text() const { return fmt::format("HIP {}.{}", major, minor); }

device_facts describe_device(int ordinal, const runtime_release& release) {
  const std::string target_id = target_id_of(ordinal);
  const amdgcn_level level = amdgcn_level::parse(target_id).value_or(amdgcn_level{});
  std::size_t memory_bytes = 0;
  FALX_HIP(hipDeviceTotalMem, &memory_bytes, ordinal);
  device_facts facts{.ordinal = ordinal,
                     .has_managed_memory = has_feature(ordinal, hipDeviceAttributeManagedMemory),
                     .launches_cooperatively = driver().hipModuleLaunchCooperativeKernel != nullptr &&
                                               has_feature(ordinal, hipDeviceAttributeCooperativeLaunch)};
  facts.description = {.name = name_of(ordinal, target_id),
                       .vendor = vendor_name,
                       .vendor_id = amd_vendor_id,
                       .version = target_id,
                       .driver_version = release.text(),
                       .backend_version = release.text(),
                       .type = selection::device_type::gpu,
                       .integrated = has_feature(ordinal, hipDeviceAttributeIntegrated) ||
                                     std::ranges::count(integrated_processors, level.processor) != 0,
                       .memory_bytes = memory_bytes,
                       .compute_units = attribute(ordinal, hipDeviceAttributeMultiprocessorCount),
                       .clock_mhz = attribute(ordinal, hipDeviceAttributeClockRate) / 1000,
                       .aspects = aspects_of(ordinal),
                       .limits = limits_of(ordinal, memory_bytes, level),
                       .target = &image::amdgcn_target,
                       .level = level.encode(),
                       .isa_version = image::amdgcn_version_for(release.major, release.minor)};
  locate(facts);
  describe_hardware(ordinal, facts.description);
  if (!level.is_known())
    facts.description.unusable = fmt::format("Falx makes no code for {}. If the card can run the code of another "
                                             "processor, name that one in HSA_OVERRIDE_GFX_VERSION",
                                             target_id);
  return facts;
}

} // namespace falx::backends::hip
