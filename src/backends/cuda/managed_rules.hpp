#pragma once

// What a GPU allows of managed memory, and whether SYCL's shared memory is made of it.
//
// Without concurrent managed access, as under WSL 2 and on a Jetson before Thor, the host faults on all managed memory
// while any kernel runs. SYCL forbids only touching what that kernel uses, so shared memory is pinned host memory
// there, unless the user says that the program keeps CUDA's rule. Falx's own host code touches no managed memory.

#include "backends/cuda/declarations.hpp"

#include <cstdint>

namespace falx::backends::cuda {

enum class shared_backing : std::uint8_t { automatic, managed, pinned };

/// Reads FALX_CUDA_MALLOC_SHARED. Throws errc::invalid for an unknown value.
shared_backing requested_backing();

struct managed_rules {
  /// Opens no context.
  managed_rules(CUdevice device, shared_backing requested);

  /// Without this, managed memory also takes no hints, and must all fit in the GPU.
  bool is_concurrent;
  bool backs_shared_memory;
};

} // namespace falx::backends::cuda
