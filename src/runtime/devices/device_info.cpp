// The answer to each of a device's information descriptors.

#include "errors/fail.hpp"
#include "runtime/devices/device_impl.hpp"
#include "runtime/devices/enumerations.hpp"
#include "runtime/devices/texture_limits.hpp"
#include "runtime/registry/registry.hpp"
#include "selection/sub_group_sizes.hpp"

#include <sycl/kernel_id.hpp>

#include <algorithm>
#include <bit>
#include <limits>

namespace falx::detail {
namespace {

using sycl::aspect;
using sycl::info::partition_affinity_domain;
using sycl::info::partition_property;

/// No image accessor is larger.
constexpr std::size_t image_argument_bytes = 128;

axis_limits to_axis_limits(const std::array<std::uint64_t, 3>& sizes) { return {sizes[0], sizes[1], sizes[2]}; }

std::uint32_t vector_width(const device_impl& d, std::uint32_t element_bytes) {
  return std::max(d.description.limits.vector_bytes / element_bytes, 1U);
}

std::uint32_t most_sub_groups(const selection::device_limits& limits) {
  const std::uint32_t smallest = limits.sub_group_sizes.empty() ? 1 : std::ranges::min(limits.sub_group_sizes);
  return std::max<std::uint32_t>(limits.max_group_size / smallest, 1);
}

/// Libraries ask before each launch, so each thread keeps its last answer until the program's kernels change.
std::vector<std::size_t> sub_group_sizes_of(const device_impl& d) {
  thread_local const device_impl* asked = nullptr;
  thread_local std::uint64_t generation = 0;
  thread_local std::size_t count = 0;
  if (const std::uint64_t current = registry_generation(); asked != &d || generation != current) {
    count = selection::listed_sub_group_sizes(d.description, for_each_kernel).size();
    asked = &d;
    generation = current;
  }
  const auto listed = std::span(d.description.limits.sub_group_sizes).first(count);
  return {listed.begin(), listed.end()};
}

std::vector<sycl::info::fp_config> if_present(const device_impl& d, aspect type,
                                              std::vector<sycl::info::fp_config> configs) {
  if (!d.has(type)) configs.clear();
  return configs;
}

std::vector<aspect> aspects_of(const device_impl& d) {
  std::vector<aspect> found;
  for (const image::named_aspect& each : image::all_aspects)
    if (d.has(each.value)) found.push_back(each.value);
  return found;
}

/// Throws unless the device is an OpenCL one.
backends::device_capabilities::opencl_answers opencl_answers(const device_impl& d, std::string_view descriptor) {
  auto answers = d.backend.capabilities().opencl;
  if (!answers)
    fail(sycl::errc::invalid, "info::device::{} is only for OpenCL devices, and this is {}", descriptor, d.id);
  return std::move(*answers);
}

template <typename Value> Value if_opencl(const device_impl& d, std::string_view descriptor, Value value) {
  opencl_answers(d, descriptor);
  return value;
}

/// Throws unless the device has the aspect. Returns the device, so that the call can start an expression.
device_impl& require(device_impl& d, aspect needed) {
  if (!d.has(needed))
    fail(sycl::errc::feature_not_supported, "{} lacks aspect::{}, which this query needs", d.id,
         image::aspect_names[static_cast<std::size_t>(needed)]);
  return d;
}

std::uint64_t free_memory_of(device_impl& d) {
  const auto bytes = require(d, aspect::ext_intel_free_memory).backend.free_memory();
  if (!bytes) fail(sycl::errc::feature_not_supported, "the driver of {} does not tell its free memory", d.id);
  return *bytes;
}

sycl::device parent_of(const device_impl& d) {
  if (d.parent == nullptr) fail(sycl::errc::invalid, "{} is a root device, so it has no parent_device", d.id);
  return sycl::device(*d.parent);
}

std::vector<partition_property> partition_schemes(device_impl& d) {
  const auto support = d.backend.partitions();
  std::vector<partition_property> schemes;
  if (support.equally) schemes.push_back(partition_property::partition_equally);
  if (support.by_counts) schemes.push_back(partition_property::partition_by_counts);
  if (!support.domains.empty()) schemes.push_back(partition_property::partition_by_affinity_domain);
  return schemes;
}

std::vector<partition_affinity_domain> partition_domains(device_impl& d) {
  std::vector<partition_affinity_domain> domains;
  for (const auto domain : d.backend.partitions().domains) domains.push_back(to_sycl(domain));
  if (!domains.empty()) domains.push_back(partition_affinity_domain::next_partitionable);
  return domains;
}

partition_property origin_scheme(const device_impl& d) {
  using enum partition_property;
  if (d.parent == nullptr) return no_partition;
  return std::array{partition_equally, partition_by_counts,
                    partition_by_affinity_domain}[static_cast<std::size_t>(d.origin.how)];
}

partition_affinity_domain origin_domain(const device_impl& d) {
  if (origin_scheme(d) != partition_property::partition_by_affinity_domain)
    return partition_affinity_domain::not_applicable;
  return to_sycl(d.origin.domain);
}

} // namespace

axis_limits max_local_size(const sycl::device& device) {
  return to_axis_limits(impl_of(device).description.limits.max_local_size);
}

axis_limits max_group_count(const sycl::device& device) {
  return to_axis_limits(impl_of(device).description.limits.max_group_count);
}

} // namespace falx::detail

using namespace falx::detail;

/// Defines a descriptor's answer as an expression of the device `d`, its `facts` and its `limits`.
#define ANSWER(descriptor, ...)                                                                                        \
  descriptor::return_type descriptor::query(const sycl::device& object) {                                              \
    [[maybe_unused]] device_impl& d = impl_of(object);                                                                 \
    [[maybe_unused]] const auto& facts = d.description;                                                                \
    [[maybe_unused]] const auto& limits = facts.limits;                                                                \
    return __VA_ARGS__;                                                                                                \
  }

#define VECTOR_WIDTHS(type, ...)                                                                                       \
  ANSWER(preferred_vector_width_##type, __VA_ARGS__)                                                                   \
  ANSWER(native_vector_width_##type, __VA_ARGS__)

namespace sycl::info::device {

ANSWER(device_type, object.is_gpu() ? sycl::info::device_type::gpu : to_sycl(facts.type))
ANSWER(name, facts.name)
ANSWER(vendor, facts.vendor)
ANSWER(vendor_id, facts.vendor_id)
ANSWER(version, facts.version)
ANSWER(driver_version, facts.driver_version)
ANSWER(backend_version, facts.backend_version)
ANSWER(platform, object.get_platform())
ANSWER(aspects, aspects_of(d))
ANSWER(extensions, facts.extensions)
ANSWER(is_available, true)
ANSWER(is_endian_little, std::endian::native == std::endian::little)
ANSWER(address_bits, 64)
ANSWER(max_clock_frequency, facts.clock_mhz)
ANSWER(profiling_timer_resolution, limits.timer_resolution_ns)

ANSWER(max_compute_units, facts.compute_units)
ANSWER(max_work_item_dimensions, 3)
ANSWER(max_work_group_size, limits.max_group_size)
ANSWER(max_num_sub_groups, most_sub_groups(limits))
ANSWER(sub_group_sizes, sub_group_sizes_of(d))
ANSWER(sub_group_independent_forward_progress, d.backend.capabilities().sub_group_independent_forward_progress)
ANSWER(max_parameter_size, limits.max_argument_bytes)
ANSWER(printf_buffer_size, 1024 * 1024)
ANSWER(built_in_kernels, {})
ANSWER(built_in_kernel_ids, {})

VECTOR_WIDTHS(char, vector_width(d, 1))
VECTOR_WIDTHS(short, vector_width(d, 2))
VECTOR_WIDTHS(int, vector_width(d, 4))
VECTOR_WIDTHS(long, vector_width(d, 8))
VECTOR_WIDTHS(long_long, vector_width(d, 8))
VECTOR_WIDTHS(half, d.has(aspect::fp16) ? vector_width(d, 2) : 0)
VECTOR_WIDTHS(float, vector_width(d, 4))
VECTOR_WIDTHS(double, d.has(aspect::fp64) ? vector_width(d, 8) : 0)

ANSWER(half_fp_config, if_present(d, aspect::fp16, d.backend.capabilities().half_fp))
ANSWER(single_fp_config, d.backend.capabilities().single_fp)
ANSWER(double_fp_config, if_present(d, aspect::fp64, d.backend.capabilities().double_fp))

ANSWER(global_mem_size, facts.memory_bytes)
ANSWER(max_mem_alloc_size, limits.max_allocation_bytes)
ANSWER(mem_base_addr_align, 1024) // In bits: the size of vec<double, 16>.
ANSWER(global_mem_cache_type,
       limits.cache_bytes == 0 ? info::global_mem_cache_type::none : info::global_mem_cache_type::read_write)
ANSWER(global_mem_cache_line_size, limits.cache_line_bytes)
ANSWER(global_mem_cache_size, limits.cache_bytes)
ANSWER(local_mem_type, limits.dedicated_local_memory ? info::local_mem_type::local : info::local_mem_type::global)
ANSWER(local_mem_size, limits.local_memory_bytes)
ANSWER(error_correction_support, limits.error_correction)
ANSWER(host_unified_memory, facts.integrated || d.has(aspect::cpu))
// A constant buffer is global memory, and each takes a pointer among the arguments.
ANSWER(max_constant_buffer_size, limits.max_allocation_bytes)
ANSWER(max_constant_args, limits.max_argument_bytes / sizeof(void*))

ANSWER(atomic_memory_order_capabilities, d.backend.capabilities().atomics.orders)
ANSWER(atomic_fence_order_capabilities, d.backend.capabilities().fences.orders)
ANSWER(atomic_memory_scope_capabilities, d.backend.capabilities().atomics.scopes)
ANSWER(atomic_fence_scope_capabilities, d.backend.capabilities().fences.scopes)

ANSWER(image_support, d.has(aspect::image))
ANSWER(is_compiler_available, d.has(aspect::online_compiler))
ANSWER(is_linker_available, d.has(aspect::online_linker))
ANSWER(queue_profiling, d.has(aspect::queue_profiling))
ANSWER(usm_device_allocations, d.has(aspect::usm_device_allocations))
ANSWER(usm_host_allocations, d.has(aspect::usm_host_allocations))
ANSWER(usm_shared_allocations, d.has(aspect::usm_shared_allocations))
ANSWER(usm_system_allocations, d.has(aspect::usm_system_allocations))

// An image takes nothing but its room among the arguments.
ANSWER(max_read_image_args, limits.max_argument_bytes / image_argument_bytes)
ANSWER(max_write_image_args, limits.max_argument_bytes / image_argument_bytes)
ANSWER(max_samplers, limits.max_argument_bytes / image_argument_bytes)
ANSWER(image_max_buffer_size, texture_limits_of(d).plane[0])
ANSWER(image2d_max_width, texture_limits_of(d).plane[0])
ANSWER(image2d_max_height, texture_limits_of(d).plane[1])
ANSWER(image3d_max_width, texture_limits_of(d).volume[0])
ANSWER(image3d_max_height, texture_limits_of(d).volume[1])
ANSWER(image3d_max_depth, texture_limits_of(d).volume[2])
ANSWER(image_max_array_size, texture_limits_of(d).layers[2])

ANSWER(profile, opencl_answers(d, "profile").profile)
ANSWER(opencl_c_version, opencl_answers(d, "opencl_c_version").c_version)
ANSWER(execution_capabilities, if_opencl(d, "execution_capabilities", std::vector{execution_capability::exec_kernel}))
ANSWER(preferred_interop_user_sync, if_opencl(d, "preferred_interop_user_sync", true))

ANSWER(parent_device, parent_of(d))
ANSWER(partition_max_sub_devices, d.backend.partitions().max_sub_devices)
ANSWER(partition_properties, partition_schemes(d))
ANSWER(partition_affinity_domains, partition_domains(d))
ANSWER(partition_type_property, origin_scheme(d))
ANSWER(partition_type_affinity_domain, origin_domain(d))

} // namespace sycl::info::device

namespace sycl::khr::info::device {

// Each axis has a limit, but their product has none.
ANSWER(max_work_group_range_size, std::numeric_limits<std::size_t>::max())

} // namespace sycl::khr::info::device

namespace sycl::ext::oneapi::experimental::info::device {

ANSWER(image_row_pitch_align, texture_limits_of(d).row_pitch_alignment)
ANSWER(max_image_linear_width, texture_limits_of(d).pitched[0])
ANSWER(max_image_linear_height, texture_limits_of(d).pitched[1])
ANSWER(max_image_linear_row_pitch, texture_limits_of(d).row_pitch)
ANSWER(mipmap_max_anisotropy, static_cast<float>(texture_limits_of(d).anisotropy))

} // namespace sycl::ext::oneapi::experimental::info::device

namespace sycl::ext::intel::info::device {

ANSWER(uuid, require(d, aspect::ext_intel_device_info_uuid).description.uuid.value())
ANSWER(pci_address, require(d, aspect::ext_intel_pci_address).description.pci_address)
ANSWER(free_memory, free_memory_of(d))

#define IF_TOLD(name, fact) ANSWER(name, require(d, aspect::ext_intel_##name).description.fact)
IF_TOLD(device_id, hardware.device_id)
IF_TOLD(gpu_eu_simd_width, hardware.eu_simd_width)
IF_TOLD(gpu_eu_count, compute_units)
IF_TOLD(gpu_slices, hardware.slices)
IF_TOLD(gpu_subslices_per_slice, hardware.subslices_per_slice)
IF_TOLD(gpu_eu_count_per_subslice, hardware.eus_per_subslice)
IF_TOLD(gpu_hw_threads_per_eu, hardware.threads_per_eu)
IF_TOLD(max_mem_bandwidth, hardware.memory_bytes_per_second)
IF_TOLD(memory_clock_rate, hardware.memory_clock_mhz)
IF_TOLD(memory_bus_width, hardware.memory_bus_bits)

} // namespace sycl::ext::intel::info::device
