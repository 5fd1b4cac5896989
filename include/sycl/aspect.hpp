#pragma once

#include <type_traits>

/// Every aspect. An aspect's position is its bit in built programs' image tables, so add only at the end.
// clang-format off
#define FALX_ASPECTS(X)                                                                                                \
  X(cpu) X(gpu) X(accelerator) X(custom) X(emulated) X(host_debuggable) X(fp16) X(fp64) X(atomic64) X(image)           \
  X(online_compiler) X(online_linker) X(queue_profiling) X(usm_device_allocations) X(usm_host_allocations)             \
  X(usm_atomic_host_allocations) X(usm_shared_allocations) X(usm_atomic_shared_allocations) X(usm_system_allocations) \
  X(ext_intel_device_info_uuid) X(ext_intel_pci_address) X(ext_intel_free_memory)
// clang-format on

namespace sycl {

enum class aspect {
#define FALX_ENUMERATOR(name) name,
  FALX_ASPECTS(FALX_ENUMERATOR)
#undef FALX_ENUMERATOR
};

/// A program may meet any device at run time, so only what Falx never offers is known when compiling.
template <aspect Aspect>
struct any_device_has : std::bool_constant<Aspect != aspect::custom && Aspect != aspect::image> {};
template <aspect Aspect> struct all_devices_have : std::false_type {};

template <aspect Aspect> inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;
template <aspect Aspect> inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

} // namespace sycl
