#pragma once

#include <atomic>

namespace falx::detail {

/// The runtime's first exit handler sets it.
inline constinit std::atomic<bool> exit_began{false};

/// While the process exits, nothing is cached any more, and no driver is asked to unload code.
inline bool exiting() noexcept { return exit_began.load(std::memory_order_relaxed); }

} // namespace falx::detail
