#pragma once

#include <sycl/detail/hide_macros.inc>

#include <type_traits>

/// Lists every aspect. Its position is its bit in the image tables of built programs, so add new ones only at the end.
// clang-format off
#define FALX_ASPECTS(X)                                                                                                \
  X(cpu) X(gpu) X(accelerator) X(custom) X(emulated) X(host_debuggable) X(fp16) X(fp64) X(atomic64) X(image)           \
  X(online_compiler) X(online_linker) X(queue_profiling) X(usm_device_allocations) X(usm_host_allocations)             \
  X(usm_atomic_host_allocations) X(usm_shared_allocations) X(usm_atomic_shared_allocations) X(usm_system_allocations)  \
  X(ext_intel_device_info_uuid) X(ext_intel_pci_address) X(ext_intel_free_memory)                                      \
  X(ext_oneapi_fragment) X(ext_oneapi_chunk) X(ext_oneapi_tangle) X(ext_oneapi_ballot_group)                           \
  X(ext_oneapi_fixed_size_group) X(ext_oneapi_tangle_group) X(ext_oneapi_opportunistic_group)                          \
  X(ext_oneapi_queue_profiling_tag) X(ext_oneapi_async_memory_alloc) X(ext_intel_device_id)                            \
  X(ext_intel_gpu_eu_simd_width) X(ext_intel_gpu_eu_count) X(ext_intel_gpu_slices)                                     \
  X(ext_intel_gpu_subslices_per_slice) X(ext_intel_gpu_eu_count_per_subslice) X(ext_intel_gpu_hw_threads_per_eu)       \
  X(ext_intel_max_mem_bandwidth) X(ext_intel_memory_clock_rate) X(ext_intel_memory_bus_width) X(ext_intel_matrix)
// clang-format on

namespace sycl {

enum class aspect {
#define FALX_ENUMERATOR(name) name,
  FALX_ASPECTS(FALX_ENUMERATOR)
#undef FALX_ENUMERATOR
};

/// A program may run on any device, so the only aspects known at compile time are those that Falx never offers.
template <aspect Aspect>
struct any_device_has
    : std::bool_constant<Aspect != aspect::custom && Aspect != aspect::image && Aspect != aspect::ext_intel_matrix> {};
template <aspect Aspect> struct all_devices_have : std::false_type {};

template <aspect Aspect> inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;
template <aspect Aspect> inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
