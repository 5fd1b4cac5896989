#pragma once

// The host device's memory is the C library's, so that sanitizers and heap profilers see it.

#include <cstddef>

namespace falx::backends::host {

/// Returns null if there is not enough memory. `alignment` is 0 or a power of two.
void* allocate_memory(std::size_t bytes, std::size_t alignment);

/// `bytes` is the size that was passed to `allocate_memory`.
void release_memory(void* memory, std::size_t bytes);

} // namespace falx::backends::host
