#include "backends/opencl/facts.hpp"

#include "backends/opencl/memory.hpp"
#include "backends/opencl/query.hpp"
#include "backends/pci.hpp"
#include "image/spirv_abi.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdio>
#include <limits>

namespace falx::backends::opencl {
namespace {

using image::bit;
using selection::device_type;
using sycl::aspect;

// NVIDIA's driver answers these, which the Khronos headers do not name.
constexpr cl_uint pci_bus_nv = 0x4008;
constexpr cl_uint pci_slot_nv = 0x4009;
constexpr cl_uint pci_domain_nv = 0x400a;

// AMD's driver answers this, without the PCI domain.
constexpr cl_uint topology_amd = 0x4037;
struct amd_topology {
  cl_uint type;
  cl_uchar unused[17];
  cl_uchar bus, device, function;
};

// cl_ext_float_atomics, which is newer than Debian 12's headers.
constexpr cl_uint float_atomics_ext = 0x4231;
constexpr cl_uint double_atomics_ext = 0x4232;
constexpr cl_bitfield global_and_local_add = 1 << 1 | 1 << 17;

constexpr std::uint32_t oldest_spirv = 12;

class reader {
public:
  explicit reader(cl_device_id device) : m_device(device) {}

  device_facts read() && {
    read_identity();
    read_location();
    read_hardware();
    read_limits();
    read_sub_groups();
    read_arithmetic();
    read_memory_kinds();
    read_spirv();
    if (m_facts.intel_usm && m_out.type == device_type::gpu && m_out.vendor_id == intel_vendor_id) read_intel_gpu();
    m_out.unusable = reason_against();
    return std::move(m_facts);
  }

private:
  auto ask() const { return FALX_OPENCL_QUERY(clGetDeviceInfo, m_device); }
  template <typename T> T get(cl_uint key, T otherwise = {}) const { return ask().get_or(key, otherwise); }
  bool has(std::string_view extension) const { return std::ranges::count(m_out.extensions, extension) != 0; }
  void offer(aspect which, bool present) { m_out.aspects |= present ? bit(which) : 0; }

  void read_identity() {
    const auto type = ask().get<cl_device_type>(CL_DEVICE_TYPE);
    m_out.type = type & CL_DEVICE_TYPE_GPU   ? device_type::gpu
                 : type & CL_DEVICE_TYPE_CPU ? device_type::cpu
                                             : device_type::accelerator;
    m_out.name = ask().text(CL_DEVICE_NAME);
    m_out.vendor = ask().text(CL_DEVICE_VENDOR);
    m_out.vendor_id = get<cl_uint>(CL_DEVICE_VENDOR_ID);
    m_out.version = ask().text(CL_DEVICE_VERSION);
    m_out.driver_version = ask().text(CL_DRIVER_VERSION);
    m_out.backend_version = m_out.version;
    m_facts.is_pocl_cpu = m_out.type == device_type::cpu && m_out.version.find("PoCL") != std::string::npos;
    m_out.extensions = ask().words(CL_DEVICE_EXTENSIONS);
    m_out.integrated = m_out.type == device_type::gpu && get<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    m_out.memory_bytes = get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
    m_out.compute_units = get<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS, 1);
    m_out.clock_mhz = get<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  }

  void read_location() {
    if (const auto uuid = get<selection::uuid>(CL_DEVICE_UUID_KHR); uuid != selection::uuid{}) m_out.uuid = uuid;
    cl_device_pci_bus_info_khr pci{};
    if (has("cl_khr_pci_bus_info")) {
      pci = get<cl_device_pci_bus_info_khr>(CL_DEVICE_PCI_BUS_INFO_KHR);
    } else if (has("cl_nv_device_attribute_query")) {
      const auto slot = get<cl_uint>(pci_slot_nv);
      pci = {get<cl_uint>(pci_domain_nv), get<cl_uint>(pci_bus_nv), slot >> 3, slot & 7};
    } else if (has("cl_amd_device_attribute_query") && m_out.type == device_type::gpu) {
      const auto place = get<amd_topology>(topology_amd);
      pci = {0, place.bus, place.device, place.function};
    }
    // The first address of all is the host bridge's, so it stands for "unknown".
    if ((pci.pci_domain | pci.pci_bus | pci.pci_device | pci.pci_function) == 0) return;
    m_out.pci_address =
        fmt::format("{:04x}:{:02x}:{:02x}.{:x}", pci.pci_domain, pci.pci_bus, pci.pci_device, pci.pci_function);
    m_out.numa_node = numa_node_of(m_out.pci_address);
  }

  void read_hardware() {
    selection::hardware_details& hardware = m_out.hardware;
    const bool tells = has("cl_intel_device_attribute_query");
    if (tells)
      hardware.device_id = get<cl_uint>(CL_DEVICE_ID_INTEL);
    else if (!m_out.pci_address.empty())
      hardware.device_id = pci_device_id_of(m_out.pci_address);
    offer(aspect::ext_intel_device_id, hardware.device_id != 0);
    if (!tells || m_out.type != device_type::gpu) return;

    const auto read = [&](aspect which, cl_uint key) {
      const auto value = get<cl_uint>(key);
      offer(which, value != 0);
      return value;
    };
    offer(aspect::ext_intel_gpu_eu_count, true);
    hardware.slices = read(aspect::ext_intel_gpu_slices, CL_DEVICE_NUM_SLICES_INTEL);
    hardware.subslices_per_slice =
        read(aspect::ext_intel_gpu_subslices_per_slice, CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL);
    hardware.eus_per_subslice =
        read(aspect::ext_intel_gpu_eu_count_per_subslice, CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL);
    hardware.threads_per_eu = read(aspect::ext_intel_gpu_hw_threads_per_eu, CL_DEVICE_NUM_THREADS_PER_EU_INTEL);
    hardware.ip_version = get<cl_version>(CL_DEVICE_IP_VERSION_INTEL);
  }

  void read_limits() {
    selection::device_limits& limits = m_out.limits;
    limits.max_group_size = std::min(get<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE, 1), image::spirv_largest_group);
    std::vector<std::size_t> sizes = ask().list<std::size_t>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
    sizes.resize(3, 1);
    std::ranges::copy(sizes, limits.max_local_size.begin());
    // OpenCL states no limit, but drivers count groups in 32 bits.
    limits.max_group_count.fill(std::numeric_limits<std::uint32_t>::max());
    limits.local_memory_bytes = get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
    limits.dedicated_local_memory = get<cl_device_local_mem_type>(CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL;
    limits.max_allocation_bytes = m_facts.usual_allocation_bytes = get<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    // A larger alignment would take padding, for which the largest allocation has no room.
    limits.allocation_alignment = memory::largest_type;
    // Long arguments travel in a buffer, so the driver's limit on parameters does not bind.
    limits.max_argument_bytes = std::min<std::uint64_t>(limits.max_allocation_bytes, 1 << 20);
    limits.cache_bytes = get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    limits.cache_line_bytes = get<cl_uint>(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE);
    const auto floats = get<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    limits.vector_bytes = floats > 1 ? floats * sizeof(float) : 0;
    limits.timer_resolution_ns = get<std::size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION, 1);
    limits.error_correction = get<cl_bool>(CL_DEVICE_ERROR_CORRECTION_SUPPORT) != 0;
  }

  void read_sub_groups() {
    offer(aspect::ext_oneapi_opportunistic_group,
          true); // Such a group has one work-item, so it asks nothing of a driver.
    m_facts.has_sub_groups = get<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0 || has("cl_intel_subgroups");
    if (!m_facts.has_sub_groups) return;
    m_facts.has_collectives = get<cl_bool>(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT) != 0;
    m_facts.can_require_sub_group_size = has("cl_intel_required_subgroup_size");
    const std::vector<std::size_t> offered =
        m_facts.can_require_sub_group_size
            ? ask().list<std::size_t>(CL_DEVICE_SUB_GROUP_SIZES_INTEL)
            : std::vector{get<std::size_t>(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)};
    for (const std::size_t size : offered) {
      if (!std::has_single_bit(size) || size > 64)
        m_facts.imposed_sub_group_size = m_facts.can_require_sub_group_size ? usual_sub_group_size : 0;
      else if (size >= 4 || offered.size() == 1)
        m_out.limits.sub_group_sizes.push_back(size);
    }
  }

  void read_arithmetic() {
    offer(aspect::fp16, has("cl_khr_fp16"));
    offer(aspect::fp64, has("cl_khr_fp64") || get<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0);
    offer(aspect::atomic64, has("cl_khr_int64_base_atomics") && has("cl_khr_int64_extended_atomics"));
    offer(aspect::queue_profiling, true);
    m_facts.rounds_division_correctly =
        (get<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    const auto can_add = [&](cl_uint key) {
      return (get<cl_bitfield>(key) & global_and_local_add) == global_and_local_add;
    };
    m_facts.has_float_atomics = has("cl_ext_float_atomics") && can_add(float_atomics_ext) &&
                                ((m_out.aspects & bit(aspect::fp64)) == 0 || can_add(double_atomics_ext));
  }

  void read_memory_kinds() {
    const auto svm = get<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES);
    const bool system = (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
    m_facts.shares_process_memory = system && m_out.type == device_type::cpu;
    offer(aspect::usm_system_allocations, system);
    const auto usm = [&](cl_uint key, cl_bitfield ability) { return (get<cl_bitfield>(key) & ability) != 0; };
    constexpr cl_bitfield access = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL;
    m_facts.intel_usm = has("cl_intel_unified_shared_memory") && usm(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, access);
    if (m_facts.intel_usm) {
      constexpr cl_bitfield atomics = CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;
      constexpr cl_uint shared = CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL;
      offer(aspect::usm_device_allocations, true);
      offer(aspect::usm_host_allocations, usm(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, access));
      offer(aspect::usm_shared_allocations, usm(shared, access));
      offer(aspect::usm_atomic_host_allocations, usm(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, atomics));
      offer(aspect::usm_atomic_shared_allocations, usm(shared, atomics));
      return;
    }
    const bool fine = (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0;
    const bool atomics = fine && (svm & CL_DEVICE_SVM_ATOMICS) != 0;
    offer(aspect::usm_device_allocations, (svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0);
    offer(aspect::usm_host_allocations, fine);
    offer(aspect::usm_shared_allocations, fine);
    offer(aspect::usm_atomic_host_allocations, atomics);
    offer(aspect::usm_atomic_shared_allocations, atomics);
  }

  void read_spirv() {
    m_out.target = &image::spirv_target;
    for (const std::string& language : ask().words(CL_DEVICE_IL_VERSION))
      if (unsigned major = 0, minor = 0; std::sscanf(language.c_str(), "SPIR-V_%2u.%1u", &major, &minor) == 2)
        m_out.level = std::max(m_out.level, major * 10 + minor);
    m_facts.takes_wrap_decorations = m_out.level >= 14 || has("cl_khr_spirv_no_integer_wrap_decoration");
  }

  void read_intel_gpu() {
    m_facts.is_intel_gpu = true;
    m_facts.has_tiles = get<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) > 1;
    m_out.limits.max_allocation_bytes = std::max(m_facts.usual_allocation_bytes, m_out.memory_bytes);
    m_facts.has_old_compiler = m_out.level == oldest_spirv;
    // It takes the instructions of SPIR-V 1.3 that these extensions stand for, which are all that Falx uses of 1.3.
    if (m_facts.has_old_compiler && has("cl_khr_subgroup_shuffle") && has("cl_khr_subgroup_ballot")) m_out.level = 13;
  }

  std::string reason_against() const {
    if (m_out.level == 0) return "its driver takes no SPIR-V";
    if (m_out.level < oldest_spirv)
      return fmt::format("its driver takes SPIR-V only up to {}.{}, and Falx needs 1.2", m_out.level / 10,
                         m_out.level % 10);
    if (get<cl_bool>(CL_DEVICE_AVAILABLE, CL_TRUE) == 0) return "its driver says that it is not available";
    if (get<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE, CL_TRUE) == 0) return "its driver has no compiler for SPIR-V";
    if (get<cl_uint>(CL_DEVICE_ADDRESS_BITS, 64) != 64 || get<cl_bool>(CL_DEVICE_ENDIAN_LITTLE, CL_TRUE) == 0)
      return "its pointers are not 64-bit and little-endian, as the host's are";
    if ((m_out.aspects & bit(aspect::usm_device_allocations)) == 0)
      return "its driver has neither unified shared memory (USM) nor shared virtual memory (SVM)";
    if (get<cl_bool>(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, CL_TRUE) == 0)
      return "its driver has no generic address space";
    if (const std::string_view missing = driver().missing(); !missing.empty())
      return fmt::format("the ICD loader (libOpenCL.so.1) is too old: it lacks {}", missing);
    return {};
  }

  cl_device_id m_device;
  device_facts m_facts;
  selection::device_description& m_out = m_facts.description;
};

} // namespace

device_facts facts_of(cl_device_id device) { return reader(device).read(); }

} // namespace falx::backends::opencl
