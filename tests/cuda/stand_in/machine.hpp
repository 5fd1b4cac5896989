#pragma once

// The kinds of system that STAND_IN_CUDA_MACHINE names, and their rule for managed memory. Without concurrent managed
// access, the host faults on all of it from any launch until the program has learnt from the driver that every kernel
// has ended.

#include "backends/cuda/declarations.hpp"

#include <cstdint>
#include <functional>

namespace stand_in_cuda {

enum class machine : std::uint8_t { usual, wsl, orin, thor };

/// As of the latest cuInit.
machine this_machine();
void read_machine();

inline bool is_integrated() { return this_machine() == machine::orin || this_machine() == machine::thor; }
inline bool has_concurrent_managed_access() {
  return this_machine() == machine::usual || this_machine() == machine::thor;
}

/// Returns null if the system refuses.
void* map_guarded(std::size_t bytes);
/// Returns false, having done nothing, for other memory.
bool unmap_guarded(void* memory);
/// Calls the function with the GPU's own access to managed memory.
void run_on_gpu(const std::function<void()>& effect);

// These take streams and events alike, and do nothing on a machine with concurrent managed access.
void start_kernel_in(const void* stream);
/// A wait for `later` now covers what one for `earlier` does. Without `keeps_own`, it covers nothing else.
void order_after(const void* later, const void* earlier, bool keeps_own);
void learn_end_of(const void* waited_for);
void forget_order_of(const void* destroyed);

} // namespace stand_in_cuda
