#pragma once

// What the runtime does when the process exits or forks.

#include <functional>

namespace falx::detail {

/// Registers the handlers for exit and fork. Call it after each device's driver is loaded, so that at exit pending work
/// finishes before that driver shuts down.
void watch_process();

/// Waits for the work that devices have been given. While `wanted` returns true, it also waits for the host threads,
/// which may issue more. It does not wait for tasks that the user holds up.
void settle(const std::function<bool()>& wanted) noexcept;

} // namespace falx::detail
