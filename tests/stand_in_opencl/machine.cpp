#include "machine.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

cl_int answers::reply(cl_uint key, size_t size, void* value, size_t* needed) const {
  const auto found = m_values.find(key);
  if (found == m_values.end() || (value != nullptr && size < found->second.size())) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, found->second.data(), found->second.size());
  if (needed != nullptr) *needed = found->second.size();
  return CL_SUCCESS;
}

namespace stand_in {
namespace {

constexpr cl_ulong gibibyte = cl_ulong{1} << 30;

cl_device_id make_device(const std::string& name, cl_device_type type, cl_uint units, cl_ulong memory) {
  auto* device = new _cl_device_id;
  device->units = units;
  device->set_text(CL_DEVICE_NAME, name);
  device->set_text(CL_DEVICE_VENDOR, "Intel(R) Corporation");
  device->set(CL_DEVICE_VENDOR_ID, cl_uint{0x8086});
  device->set_text(CL_DEVICE_VERSION, "OpenCL 3.0");
  device->set_text(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2");
  device->set_text(CL_DEVICE_PROFILE, "FULL_PROFILE");
  device->set(CL_DEVICE_SINGLE_FP_CONFIG, cl_bitfield{CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST});
  device->set_text(CL_DRIVER_VERSION, "1.0");
  device->set_text(CL_DEVICE_EXTENSIONS, "cl_khr_fp64");
  device->set_text(CL_DEVICE_IL_VERSION, "");
  device->set(CL_DEVICE_TYPE, type);
  device->set(CL_DEVICE_MAX_COMPUTE_UNITS, units);
  device->set(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint{1500});
  device->set(CL_DEVICE_GLOBAL_MEM_SIZE, memory);
  device->set(CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->usual_allocation_bytes = memory);
  device->set(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong{65536});
  device->set(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t{1024});
  device->set(CL_DEVICE_MAX_WORK_ITEM_SIZES, std::array<size_t, 3>{1024, 1024, 1024});
  return device;
}

cl_device_id make_usable(const std::string& name, cl_device_type type, cl_uint units, const std::string& extensions) {
  cl_device_id device = make_device(name, type, units, 8 * gibibyte);
  device->set_text(CL_DEVICE_IL_VERSION, "SPIR-V_1.0 SPIR-V_1.4");
  device->set_text(CL_DEVICE_EXTENSIONS, "cl_intel_unified_shared_memory cl_intel_required_subgroup_size "
                                         "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics " +
                                             extensions);
  for (const cl_uint kind : {CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL,
                             CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL})
    device->set(kind, cl_bitfield{CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL});
  device->set(CL_DEVICE_MAX_NUM_SUB_GROUPS, cl_uint{128});
  device->set(CL_DEVICE_SUB_GROUP_SIZES_INTEL, std::array<size_t, 3>{8, 16, 32});
  return device;
}

cl_device_id make_capable(const std::string& name, cl_device_type type, cl_uint units) {
  cl_device_id device = make_usable(
      name, type, units, "cl_khr_fp64 cl_khr_fp16 cl_khr_subgroup_ballot cl_khr_subgroup_shuffle cl_ext_float_atomics");
  constexpr cl_bitfield arithmetic = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;
  device->set(CL_DEVICE_SINGLE_FP_CONFIG, arithmetic | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  device->set(CL_DEVICE_HALF_FP_CONFIG, arithmetic);
  device->set(CL_DEVICE_DOUBLE_FP_CONFIG, arithmetic);
  device->set(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool{CL_TRUE});
  // What cl_ext_float_atomics offers for floats and for doubles.
  for (const cl_uint key : {0x4231, 0x4232}) device->set(key, ~cl_bitfield{0});
  return device;
}

cl_device_id make_accelerator() {
  cl_device_id device = make_usable("A0", CL_DEVICE_TYPE_ACCELERATOR, 1, "");
  constexpr cl_bitfield least = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
  device->set(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, least);
  device->set(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, least | CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
  return device;
}

void place(cl_device_id device, cl_uchar uuid_byte, cl_uint bus) {
  std::array<cl_uchar, CL_UUID_SIZE_KHR> uuid{};
  uuid.fill(uuid_byte);
  device->set(CL_DEVICE_UUID_KHR, uuid);
  device->set(CL_DEVICE_PCI_BUS_INFO_KHR, cl_device_pci_bus_info_khr{0, bus, 0, 0});
  device->set_text(CL_DEVICE_EXTENSIONS,
                   device->text(CL_DEVICE_EXTENSIONS) + " cl_khr_device_uuid cl_khr_pci_bus_info");
}

void give_intel_rules(cl_device_id gpu) {
  gpu->is_intel_gpu = true;
  gpu->set(CL_DEVICE_MAX_MEM_ALLOC_SIZE, gpu->usual_allocation_bytes = 4 * gibibyte);
}

cl_device_id make_tile(cl_device_id card, cl_uchar index) {
  auto* tile = new _cl_device_id(*card);
  tile->tiles.clear();
  tile->set_text(CL_DEVICE_NAME, card->text(CL_DEVICE_NAME) + '.' + std::to_string(index));
  tile->set(CL_DEVICE_MAX_COMPUTE_UNITS, card->units / 2);
  std::array<cl_uchar, CL_UUID_SIZE_KHR> uuid{};
  card->reply(CL_DEVICE_UUID_KHR, sizeof uuid, uuid.data(), nullptr);
  uuid.back() = index + 1;
  tile->set(CL_DEVICE_UUID_KHR, uuid);
  return tile;
}

cl_device_id make_tiled_gpu(unsigned index) {
  cl_device_id device = make_capable("G" + std::to_string(index), CL_DEVICE_TYPE_GPU, 128);
  place(device, 0xb0 + index, 0x20 + index);
  give_intel_rules(device);
  device->set(CL_DEVICE_SUB_GROUP_SIZES_INTEL, std::array<size_t, 2>{16, 32});
  device->tiles = {make_tile(device, 0), make_tile(device, 1)};
  device->set(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint{2});
  device->set(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property{CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN});
  device->set(CL_DEVICE_PARTITION_AFFINITY_DOMAIN,
              cl_bitfield{CL_DEVICE_AFFINITY_DOMAIN_NUMA | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE});
  return device;
}

/// A mask counts the devices of the hierarchy in force. In the composite one, "1.0" is a card's tile.
std::vector<cl_device_id> list_tiled_gpus() {
  static const auto* const cards = new std::vector{make_tiled_gpu(0), make_tiled_gpu(1)};
  const char* hierarchy = std::getenv("ZE_FLAT_DEVICE_HIERARCHY");
  std::vector<cl_device_id> listed = *cards;
  if (hierarchy != nullptr && hierarchy == std::string("FLAT"))
    listed = {listed[0]->tiles[0], listed[0]->tiles[1], listed[1]->tiles[0], listed[1]->tiles[1]};
  const char* mask = std::getenv("ZE_AFFINITY_MASK");
  if (mask == nullptr) return listed;
  cl_device_id chosen = listed.at(std::stoul(mask));
  const char* dot = std::strchr(mask, '.');
  return {dot != nullptr ? chosen->tiles.at(std::stoul(dot + 1)) : chosen};
}

cl_device_id make_laptop_gpu() {
  cl_device_id device = make_usable("L0", CL_DEVICE_TYPE_GPU, 96, "cl_khr_subgroup_ballot cl_khr_subgroup_shuffle");
  device->set_text(CL_DEVICE_IL_VERSION, "SPIR-V_1.2 ");
  device->set(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool{CL_TRUE});
  give_intel_rules(device);
  return device;
}

cl_device_id make_nvidia_gpu(unsigned index) {
  cl_device_id device = make_device("N" + std::to_string(index), CL_DEVICE_TYPE_GPU, 132, 80 * gibibyte);
  device->set_text(CL_DEVICE_VENDOR, "NVIDIA Corporation");
  device->set(CL_DEVICE_VENDOR_ID, cl_uint{0x10de});
  place(device, 0xa0 + index, 0x10 + index);
  return device;
}

/// ROCm's OpenCL gives the PCI address only in a structure of its own, with the bus at byte 21.
cl_device_id make_amd_gpu() {
  cl_device_id device = make_device("gfx90a:xnack-", CL_DEVICE_TYPE_GPU, 104, 64 * gibibyte);
  device->set(CL_DEVICE_VENDOR_ID, cl_uint{0x1002});
  device->set_text(CL_DEVICE_EXTENSIONS, "cl_amd_device_attribute_query");
  std::array<cl_uchar, 24> topology{1};
  topology[21] = 0x40;
  device->set(0x4037, topology);
  return device;
}

cl_device_id make_plain_gpu(const std::string& name, cl_device_svm_capabilities svm) {
  cl_device_id device = make_device(name, CL_DEVICE_TYPE_GPU, 16, 4 * gibibyte);
  device->set_text(CL_DEVICE_IL_VERSION, "SPIR-V_1.2");
  device->set(CL_DEVICE_SVM_CAPABILITIES, svm);
  return device;
}

std::vector<cl_device_id> devices_of(const std::string& kind) {
  if (kind == "cpu") return {make_capable("C0", CL_DEVICE_TYPE_CPU, 8)};
  if (kind == "gpu") return list_tiled_gpus();
  if (kind == "laptop") return {make_laptop_gpu()};
  if (kind == "accelerator") return {make_accelerator()};
  if (kind == "nvidia") return {make_nvidia_gpu(0), make_nvidia_gpu(1), make_nvidia_gpu(2), make_nvidia_gpu(3)};
  if (kind == "amd") return {make_amd_gpu()};
  if (kind == "old") return {make_device("Old CPU", CL_DEVICE_TYPE_CPU, 8, 8 * gibibyte)};
  if (kind == "svm") return {make_plain_gpu("S0", CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)};
  if (kind == "buffers") return {make_plain_gpu("B0", 0)};
  if (kind == "broken" || kind == "empty") return {};
  std::fprintf(stderr, "STAND_IN_OPENCL names no known platform: %s\n", kind.c_str());
  std::abort();
}

std::vector<cl_platform_id> read_platforms() {
  std::atexit(shut_down);
  const char* variable = std::getenv("STAND_IN_OPENCL");
  std::string rest =
      variable == nullptr || variable == std::string("server") ? "cpu,gpu,accelerator,nvidia,old" : variable;
  std::vector<cl_platform_id> result;
  while (!rest.empty()) {
    const std::string kind = rest.substr(0, rest.find(','));
    rest.erase(0, kind.size() + 1);
    auto* platform = result.emplace_back(new _cl_platform_id);
    platform->set_text(CL_PLATFORM_NAME, kind == "nvidia" ? "NVIDIA CUDA" : "Stand-in " + kind);
    platform->set_text(CL_PLATFORM_VENDOR, "Falx's tests");
    platform->set_text(CL_PLATFORM_VERSION, "OpenCL 3.0");
    platform->devices = devices_of(kind);
    platform->broken = kind == "broken";
  }
  return result;
}

} // namespace

const std::vector<cl_platform_id>& platforms() {
  static const auto* const all = new auto(read_platforms());
  return *all;
}

} // namespace stand_in
