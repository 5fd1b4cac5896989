#pragma once

/// Every aspect. An aspect's position is its bit in built programs' image tables, so add only at the end.
// clang-format off
#define FALX_ASPECTS(X)                                                                                                \
  X(cpu) X(gpu) X(accelerator) X(custom) X(emulated) X(host_debuggable) X(fp16) X(fp64) X(atomic64) X(image)           \
  X(online_compiler) X(online_linker) X(queue_profiling) X(usm_device_allocations) X(usm_host_allocations)             \
  X(usm_atomic_host_allocations) X(usm_shared_allocations) X(usm_atomic_shared_allocations) X(usm_system_allocations)
// clang-format on

namespace sycl {

enum class aspect {
#define FALX_ENUMERATOR(name) name,
  FALX_ASPECTS(FALX_ENUMERATOR)
#undef FALX_ENUMERATOR
};

} // namespace sycl
