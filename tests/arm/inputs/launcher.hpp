#pragma once

// The least that can launch CPU code. Building all of libfalx again for AArch64 is left to `./dev arm`.

#include <sycl/detail/kernel_entry.hpp>

#include <cstddef>

/// Runs a kernel of one dimension on the calling thread, with its code of the level that FALX_HOST_LEVEL names. Stops
/// the program if there is no such code.
[[gnu::visibility("default")]] void launch(const falx::detail::kernel_slot& kernel, const void* arguments,
                                           std::size_t items, std::size_t group_size);
