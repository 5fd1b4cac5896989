#pragma once

// The host device's memory is the C library's, so that sanitizers and heap profilers see it.

#include <cstddef>

namespace falx::backends::host {

/// Null where there is not enough. `alignment` is 0 or a power of two.
void* allocate_memory(std::size_t bytes, std::size_t alignment);

/// `bytes` is what was asked for.
void release_memory(void* memory, std::size_t bytes);

} // namespace falx::backends::host
