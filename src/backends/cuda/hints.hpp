#pragma once

// Hints about managed memory. Each does nothing for memory or a GPU that takes none. The context must be current.

#include "backends/cuda/driver.hpp"

#include <cstdint>

namespace falx::backends::cuda {

void prefetch_to(CUdevice device, const void* memory, std::uint64_t bytes, CUstream stream);
/// `advice` is a CUmem_advise, or 0 to withdraw all. Any other is ignored.
void advise_for(CUdevice device, const void* memory, std::uint64_t bytes, int advice);

/// Makes the host's memory the preferred place of the page that holds the address, or takes that back.
void prefer_host(const void* memory, bool preferred);

} // namespace falx::backends::cuda
