#pragma once

#include "backends/host/resources.hpp"

#include <functional>

namespace falx::backends::host {

/// A kernel's private variables are on the stack, once for each vector lane. Only the pages that are touched take
/// memory.
inline constexpr std::size_t kernel_stack_bytes = std::size_t{64} << 20;

/// Starts a detached thread that has a stack for kernels, is bound to `home`, and receives none of the program's
/// signals. Throws if the system refuses.
void start_thread(const cpu_list& home, std::function<void()> body);

} // namespace falx::backends::host
