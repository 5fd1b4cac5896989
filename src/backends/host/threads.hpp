#pragma once

#include "backends/host/resources.hpp"

#include <functional>

namespace falx::backends::host {

/// A kernel's private variables are on the stack, once for each vector stream. Only what is touched takes memory.
inline constexpr std::size_t kernel_stack_bytes = std::size_t{64} << 20;

/// Starts a detached thread that has room for kernels, keeps to `home`, and takes none of the program's signals.
/// Throws where the system refuses.
void start_thread(const cpu_list& home, std::function<void()> body);

} // namespace falx::backends::host
